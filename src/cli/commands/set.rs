//! `decode set`: changes values in a file, and prints the change.

use std::path::PathBuf;

use crate::cli::change;
use crate::cli::console::Console;
use crate::cli::failure::{Outcome, Status};
use crate::cli::reader::Reader;
use crate::cli::save::rewrite::RewriteArgs;
use crate::cli::schema_args::SchemaArgs;
use crate::output::report::Report;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The file to change
    file: PathBuf,

    /// Such as `objects[2].xpos=12.5`, `objects[1].type=Spring` or `objects[*].ypos=_ + 10`
    #[arg(value_name = "PATH=VALUE", required = true)]
    assignments: Vec<String>,

    #[command(flatten)]
    rewrite: RewriteArgs,

    #[command(flatten)]
    schema: SchemaArgs,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let reader = Reader::copying(&args.schema, console)?;
    let mut rewrite = args.rewrite.begin(&args.file, console)?;
    let mut opened = reader.open(&args.file)?;
    let assignments: Vec<&str> = args.assignments.iter().map(String::as_str).collect();
    let colour = rewrite.has_colour();
    let (edited, change) =
        change::assign(&mut opened, &assignments, |options| options.reading_files(|path| std::fs::read(path)), colour)
            .map_err(|failure| opened.explain(failure))?;
    rewrite.write(opened.file.bytes(), &edited.bytes, reader.paths())?;
    console.warn_if_idle(args.schema.strict, "--strict", "an edit does not fail on warnings");
    edited.notes.iter().chain(&edited.warnings).for_each(|note| console.report(&Report::warning(note)));
    if edited.bytes == opened.file.bytes() {
        console.note("nothing changes");
    }
    rewrite.show(&change).map(|()| Status::Fine)
}
