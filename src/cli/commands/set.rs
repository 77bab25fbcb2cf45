//! `decode set`: changes values in a file, and prints the change.

use std::path::PathBuf;

use crate::cli::change;
use crate::cli::console::Console;
use crate::cli::data_file::is_standard;
use crate::cli::destination::Destination;
use crate::cli::extension::{self, Content};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::in_place::InPlace;
use crate::cli::reader::Reader;
use crate::cli::schema_args::SchemaArgs;
use crate::output::report::Report;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The file to change
    file: PathBuf,

    /// Such as `objects[2].xpos=12.5`, `objects[1].type=Spring` or `objects[*].ypos=_ + 10`
    #[arg(value_name = "PATH=VALUE", required = true)]
    assignments: Vec<String>,

    /// Write to this file, and leave FILE as it is
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Print the change, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,

    /// Do not keep the old file as FILE.bak
    #[arg(long)]
    no_backup: bool,

    #[command(flatten)]
    schema: SchemaArgs,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    if args.output.is_none() && !args.dry_run && !args.file.is_file() && (is_standard(&args.file) || args.file.exists())
    {
        let message = format!("{} is not a file that can be changed in place", args.file.display());
        return Err(Failure::usage(message, "say where the result goes with `-o`".to_owned()));
    }
    let reader = Reader::copying(&args.schema, console)?;
    let target = args.output.as_ref().unwrap_or(&args.file);
    let in_place = if args.dry_run { None } else { InPlace::lock(&args.file, target, console) };
    let mut opened = reader.open(&args.file)?;
    let assignments: Vec<&str> = args.assignments.iter().map(String::as_str).collect();
    // The change goes to standard error where standard output may be taking the file.
    let is_piped = args
        .output
        .as_deref()
        .is_some_and(|path| is_standard(path) || (path.exists() && !path.is_file()) || path.starts_with("/dev"));
    let is_aside = is_piped && !args.dry_run;
    let colour = !is_aside && console.output_has_colour();
    let (edited, change) =
        change::assign(&mut opened, &assignments, |options| options.reading_files(|path| std::fs::read(path)), colour)?;
    let (old, new) = (opened.file.bytes(), &edited.bytes);
    let open = || Destination::open(Some(target), reader.paths(), console);
    match in_place {
        _ if args.dry_run => {}
        Some(_) if new == old => {}
        Some(file) => file.replace(open()?, old, new, args.output.is_none() && !args.no_backup)?,
        None => {
            open()?.put(new)?;
            extension::check(Some(target), Content::Bytes(new), console);
        }
    }
    console.warn_if_idle(args.schema.strict, "--strict", "an edit does not fail on warnings");
    edited.notes.iter().chain(&edited.warnings).for_each(|note| console.report(&Report::warning(note)));
    if edited.bytes == opened.file.bytes() {
        console.note("nothing changes");
    } else if is_aside {
        change.lines().for_each(|line| console.note(line));
    } else {
        console.print(change)?;
    }
    Ok(Status::Fine)
}
