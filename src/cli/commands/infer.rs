//! `decode infer`: writes a first schema for files that have none, or fills in what one leaves open.

use std::path::{Path, PathBuf};

use crate::author::infer::{self, Inferred, Opening};
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::files::{self, Listed};
use crate::cli::reader::{Opened, Reader};
use crate::cli::save::destination::Destination;
use crate::cli::save::extension::{self, Content};
use crate::cli::schema_args::SchemaArgs;
use crate::cli::{idle_options, library};
use crate::compare::diff;
use crate::schema::Schema;
use crate::value::text::counted;
use crate::value::{Document, Kind, Outline, Usage, Value, Walk};

/// How many of a schema's gaps are filled in, the largest first, and the least size of one.
const MOST_GAPS: usize = 32;
const SHORTEST_GAP: u64 = 4;

#[derive(clap::Args)]
#[command(mut_arg("schema", |schema| schema.help("Fill in the gaps of this native schema, and print it whole")))]
pub(in crate::cli) struct Args {
    /// Files of one format, or folders of them. More files give a better schema
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// With --schema: explain this bytes value, or this list of them, and not the gaps
    #[arg(short, long, value_name = "EXPR", requires = "schema")]
    get: Option<String>,

    /// Write the schema to a file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    schema: SchemaArgs,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let listed = files::list(&args.files)?;
    let reader = Reader::new(&args.schema, console)?.asking(args.get.as_deref());
    let inferred = match args.schema.schema {
        Some(_) => {
            fill_in(args, &listed.iter().map(|file| reader.open(&file.path)).collect::<Result<Vec<_>, _>>()?, console)?
        }
        None => {
            idle_options::without_schema(&args.schema, &[], "there is no `--schema`", console);
            afresh(args, &listed)?
        }
    };
    Destination::open(args.output.as_deref(), listed.iter().map(Listed::as_ref), console)?
        .put(inferred.schema.as_bytes())?;
    extension::check(args.output.as_deref(), Content::Text("yaml"), console);
    let (explained, size) = inferred.explained;
    match (100 * explained).checked_div(size) {
        Some(share) => console.note(&format!("explained {explained} of {} ({share}%)", counted(size, "byte"))),
        None => console.note("there is nothing to fill in"),
    }
    Ok(Status::Fine)
}

fn afresh(args: &Args, listed: &[Listed]) -> Result<Inferred, Failure> {
    let files = listed.iter().map(|file| DataFile::open(&file.path)).collect::<Result<Vec<_>, _>>()?;
    let data = Vec::from_iter(files.iter().map(DataFile::bytes).filter(|bytes| !bytes.is_empty()));
    if data.is_empty() {
        return Err(Failure::usage(format!("{} is empty, so there is nothing to infer from", files[0].name), None));
    }
    let stem =
        args.output.iter().chain(&args.files).filter(|path| !is_standard(path)).find_map(|path| path.file_stem());
    let name = stem.map(|stem| stem.to_string_lossy().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_"));
    let name = name.filter(|name| name.starts_with(char::is_alphabetic)).unwrap_or_else(|| "unknown".to_owned());
    let reads = |text: &str| {
        let is_clean = |document: Document| diff::problems(document.root()).errors.is_empty();
        let options = crate::value::Options { limits: args.schema.limits(), ..Default::default() }.deep();
        Schema::parse(text)
            .is_ok_and(|schema| data.iter().all(|bytes| Document::new(&schema, bytes, &options).is_ok_and(is_clean)))
    };
    Ok(infer::infer(&data, &name, reads))
}

fn fill_in(args: &Args, opened: &[Opened], console: Console) -> Result<Inferred, Failure> {
    let source = opened[0].schema.sources().iter().next().filter(|_| opened[0].schema.is_native());
    let source = source.ok_or_else(|| {
        let help = "`decode extract --get` writes a value's bytes to a file, which needs no schema".to_owned();
        Failure::usage("only a native schema can be filled in", help)
    })?;
    let documents = opened.iter().map(Opened::decode).collect::<Result<Vec<_>, _>>()?;
    let (mut values, mut is_list) = (Vec::new(), false);
    for (opened, document) in opened.iter().zip(&documents).filter(|_| args.get.is_some()) {
        let value = opened.select(document, args.get.as_deref())?;
        is_list = matches!(value.kind(), Kind::Array);
        let items =
            if is_list { Vec::from_iter((0..value.len()).filter_map(|index| value.item(index))) } else { vec![value] };
        for item in items {
            let Kind::Bytes(bytes) = item.kind() else {
                return Err(Failure::usage(format!("`--get` must give bytes, and {} is not", item.path()), None));
            };
            values.push(bytes);
        }
    }
    let openings = match &args.get {
        Some(path) if values.is_empty() => return Err(Failure::usage(format!("`{path}` gives no bytes"), None)),
        Some(path) => vec![Opening::Value(path, is_list, values.iter().map(|bytes| &bytes[..]).collect())],
        None => gaps(documents[0].root(), opened[0].file.bytes()),
    };
    let beside = source.path.as_deref().and_then(Path::parent).map(Path::to_owned);
    let loader = library::loader(&Vec::from_iter(beside.into_iter().chain(args.schema.include.iter().cloned())));
    let errors = |document: &Document| diff::problems(document.root()).errors.len();
    let mut before = Vec::new();
    for (opened, document) in opened.iter().zip(&documents) {
        let problems = diff::problems(document.root());
        opened.misfit(&problems).inspect(|warning| console.report(warning));
        before.push(problems.errors.len());
    }
    let reads = |text: &str| {
        let Ok(schema) = loader.parse(text) else { return false };
        let after = |opened: &Opened| {
            Document::new(&schema, opened.file.bytes(), &opened.options()).map(|document| errors(&document)).ok()
        };
        opened.iter().zip(&before).all(|(opened, &before)| after(opened).is_some_and(|after| after <= before))
    };
    Ok(infer::fill_in(&source.text, &openings, reads))
}

/// The largest gaps of a file that are not all zeros, in order.
fn gaps<'a>(root: Value, file: &'a [u8]) -> Vec<Opening<'a>> {
    let Some(outline) = Outline::new(root, &mut Walk::new(root), &mut |_| {}) else { return Vec::new() };
    let runs = outline.regions().take(1).flat_map(|region| &region.runs).filter(|run| matches!(run.usage, Usage::Gap));
    let mut gaps =
        Vec::from_iter(runs.map(|run| (run.range.start, &file[run.range.start as usize..run.range.end as usize])));
    gaps.retain(|(_, bytes)| bytes.len() as u64 >= SHORTEST_GAP && bytes.iter().any(|&byte| byte != 0));
    gaps.sort_by_key(|(_, bytes)| std::cmp::Reverse(bytes.len()));
    gaps.truncate(MOST_GAPS);
    gaps.sort_by_key(|(start, _)| *start);
    gaps.into_iter().map(|(start, bytes)| Opening::Gap(start, bytes)).collect()
}
