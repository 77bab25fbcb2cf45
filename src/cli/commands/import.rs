//! `decode import`: writes a first schema from a wiki's offset tables or a C header.

use std::path::PathBuf;

use crate::author::import::{self, ImportError, Width};
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Outcome, Status};
use crate::cli::save::destination::Destination;
use crate::cli::save::extension::{self, Content};
use crate::output::report::Report;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// What the file holds
    kind: Kind,

    /// The page or the header; `-` is standard input
    file: PathBuf,

    /// The format's name [default: that of the output, or else of the file]
    #[arg(long)]
    name: Option<String>,

    /// The width of a C header's pointers and `long` [default: 32, unless 64 fits its comments and assertions better]
    #[arg(long, value_name = "N", value_parser = ["32", "64"])]
    bits: Option<String>,

    /// Write the schema to a file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Copy, Clone, clap::ValueEnum)]
enum Kind {
    /// Offset tables, as copied from a wiki
    Table,
    /// A C header
    C,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let file = DataFile::copy(&args.file)?;
    let text = file.text(console)?;
    let stem =
        args.output.iter().chain([&args.file]).filter(|path| !is_standard(path)).find_map(|path| path.file_stem());
    let name = args.name.clone().unwrap_or_else(|| stem.unwrap_or_default().to_string_lossy().into_owned());
    let width = args.bits.as_deref().map(|bits| if bits == "32" { Width::Bits32 } else { Width::Bits64 });
    console.warn_if_idle(width.is_some() && matches!(args.kind, Kind::Table), "--bits", "it is for C headers");
    let imported = match args.kind {
        Kind::Table => import::table(&text, &name),
        Kind::C => import::c(&text, &name, width),
    };
    let imported = imported.map_err(|error| report(error, &file.name, &text))?;
    Destination::open(args.output.as_deref(), [&args.file], console)?.put(imported.schema.as_bytes())?;
    extension::check(args.output.as_deref(), Content::Text("yaml"), console);
    imported.notes.iter().for_each(|note| console.note(&format!("note: {note}")));
    Ok(Status::Fine)
}

fn report(error: ImportError, name: &str, text: &str) -> Report {
    let report = Report::error(format!("cannot import {name}: {}", error.message)).with_help(error.help);
    let Some(number) = error.line else { return report };
    let start: usize = text.split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum();
    let line = text[start..].lines().next().unwrap_or_default();
    report.pointing_at(name, text, start + line.len() - line.trim_start().len()..start + line.len())
}
