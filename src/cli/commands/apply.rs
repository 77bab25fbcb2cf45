//! `decode apply PATCH FILE`: makes a patch's changes, all of them or none.

use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::reader::Reader;
use crate::cli::save::rewrite::RewriteArgs;
use crate::cli::schema_args::SchemaArgs;
use crate::cli::{change, library};
use crate::compare::patch::{Applied, Direction, Header, Patch};
use crate::output::report::Report;
use crate::value::text::counted;

/// How many changes that do not fit are named, and how many warnings are shown.
const MOST_SHOWN: usize = 20;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// What `decode diff --format patch` wrote
    patch: PathBuf,

    /// The file to change
    file: PathBuf,

    /// Take the patch's changes out again
    #[arg(short = 'R', long)]
    reverse: bool,

    #[command(flatten)]
    rewrite: RewriteArgs,

    #[command(flatten)]
    schema: SchemaArgs,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    if is_standard(&args.patch) && is_standard(&args.file) {
        return Err(Failure::usage("the patch and the file cannot both be standard input", None));
    }
    let source = DataFile::copy(&args.patch)?;
    let order = || "the patch comes first: `decode apply PATCH FILE`".to_owned();
    let text = source.borrowed_text(console).map_err(|failure| failure.with_help(order()))?;
    let patch = Patch::parse(&text).map_err(|malformed| {
        let report = Report::error(format!("cannot read the patch {}: {}", source.name, malformed.message));
        match malformed.span.end {
            0 => report.with_help("`decode diff OLD NEW --format patch` writes one".to_owned()),
            _ => report.pointing_at(&source.name, &text, malformed.span),
        }
    })?;
    let schema = options_of(&patch.header, &args.schema);
    let reader = Reader::copying(&schema, console)?;
    let mut rewrite = args.rewrite.begin(&args.file, console)?;
    let file = DataFile::copy(&args.file)?;
    let choice = reader.pick(&file, false)?.ok_or_else(|| {
        let made_with =
            patch.header.schema.as_ref().map(|name| format!("give `--schema`; the patch was made with {name}"));
        crate::cli::reader::no_schema(&file).with_help(made_with)
    })?;
    let mut opened = reader.adopt_as(file, choice)?;
    opened.link_formats()?;
    let (old, name) = (opened.file.bytes(), &opened.file.name);
    let direction = if args.reverse { Direction::Reverse } else { Direction::Forward };
    let read = reader.paths().chain([args.patch.as_path()]);
    console.warn_if_idle(args.schema.strict, "--strict", "an edit does not fail on warnings");
    let unchanged = match patch
        .apply(&opened.input(), direction)
        .map_err(|failed| opened.failure(&failed.1).into_trouble())?
    {
        Applied::Rejected(rejects) => return Err(rejection(&rejects, &source.name, name)),
        Applied::Empty => format!("{} has no changes", source.name),
        Applied::Already if args.reverse => format!("{} is not applied to {name}, or is reversed already", source.name),
        Applied::Already => format!("{} is already applied to {name}", source.name),
        Applied::Edited { edited, present } => {
            let change = change::of_file(&opened, &edited.bytes, rewrite.has_colour())?;
            rewrite.write(old, &edited.bytes, read)?;
            edited.warnings.iter().take(MOST_SHOWN).for_each(|warning| console.warn(warning.clone()));
            if let more @ 1.. = edited.warnings.len().saturating_sub(MOST_SHOWN) {
                console.warn(counted(more as u64, "more warning"));
            }
            if present > 0 {
                console.note(&format!("{name} already had {} of the patch", counted(present as u64, "change")));
            }
            return rewrite.show(&change).map(|()| Status::Fine);
        }
    };
    rewrite.write(old, old, read)?;
    console.note(&format!("{unchanged}; nothing changes"));
    Ok(Status::Fine)
}

/// A patch comes from others, so it may name a schema of the library and never a file.
fn options_of(header: &Header, given: &SchemaArgs) -> SchemaArgs {
    let mut args = given.clone();
    if args.schema.is_none() {
        let loader = library::loader(&args.include);
        args.schema = header.schema.as_ref().filter(|name| loader.entry(name).is_some()).map(PathBuf::from);
    }
    args.root_type = args.root_type.or(header.root_type.clone());
    args
}

fn rejection(rejects: &[String], patch: &str, file: &str) -> Failure {
    let mut reports = Vec::from_iter(rejects.iter().take(MOST_SHOWN).map(Report::error));
    let count = counted(rejects.len() as u64, "change");
    let verb = if rejects.len() == 1 { "does" } else { "do" };
    let help = "nothing was written; with the file that the patch was made from, `decode merge` can settle this";
    reports.push(Report::error(format!("{count} of {patch} {verb} not fit {file}")).with_help(help.to_owned()));
    Failure { status: Status::Mismatch, reports }
}
