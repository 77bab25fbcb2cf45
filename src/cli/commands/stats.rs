//! `decode stats`: sums up each field's values over many files.

use std::path::PathBuf;

use indexmap::IndexMap;

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::{self, Listed, Tally};
use crate::cli::reader::{Opened, Reader};
use crate::cli::save::destination::Destination;
use crate::cli::save::extension::{self, Content};
use crate::cli::schema_args::SchemaArgs;
use crate::output::stats::Stats;
use crate::pool;
use crate::value::Walk;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Files or folders; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    schema: SchemaArgs,

    /// Sum up only this path or expression
    #[arg(short, long, value_name = "EXPR")]
    get: Option<String>,

    /// How many of each field's most common values to show
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,

    /// How to print
    #[arg(short, long, default_value = "table")]
    format: Format,

    /// Write to a file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Copy, Clone, clap::ValueEnum)]
enum Format {
    /// One line for each field
    Table,
    /// An object keyed by the fields' paths
    Json,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let reader = Reader::new(&args.schema, console)?.asking(args.get.as_deref());
    let files = files::list(&args.files)?;
    let out =
        Destination::open(args.output.as_deref(), reader.paths().chain(files.iter().map(Listed::as_ref)), console)?;
    extension::check(args.output.as_deref(), Content::Text(&extension::name(&args.format)), console);
    let (mut by_schema, mut tally) = (IndexMap::<String, Stats>::new(), Tally::default());
    let work = |file: &Listed| reader.open_listed(file)?.map(|file| gather(&file, args)).transpose();
    pool::map(&files, work, |_, result| {
        let merge = |(schema, stats, verdict)| {
            by_schema.entry(schema).or_default().merge(stats);
            verdict
        };
        tally.add(result.map(|gathered| gathered.map(merge)), console);
        Ok::<_, Failure>(())
    })?;
    if tally.any_decoded() {
        let all = Stats::side_by_side(by_schema);
        let text = match args.format {
            Format::Table => all.table(args.top),
            Format::Json => all.json(args.top),
        };
        out.put(text.as_bytes())?;
    }
    tally.finish(&reader, console)
}

/// One file's schema and figures, and the verdict on its data.
fn gather(opened: &Opened, args: &Args) -> Result<(String, Stats, Failure), Failure> {
    let document = opened.decode()?;
    let value = opened.select(&document, args.get.as_deref())?;
    let mut walk = Walk::new(value);
    let stats = Stats::of(value, &mut walk);
    Ok((opened.schema.name().to_owned(), stats, opened.verdict(&walk.finish())))
}
