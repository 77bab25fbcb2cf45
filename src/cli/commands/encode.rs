//! `decode encode`: turns the JSON, YAML or CSV that `decode` prints back into a file.

use std::path::{Path, PathBuf};

use crate::cli::change;
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::reader::{Reader, no_schema_to_write};
use crate::cli::save::destination::Destination;
use crate::cli::save::extension::{self, Content};
use crate::cli::save::in_place::InPlace;
use crate::cli::schema_args::SchemaArgs;
use crate::interp::Limits;
use crate::output::Format;
use crate::output::report::Report;
use crate::value::TreeBuf;

/// How many notes about derived and ignored values are shown.
const MOST_NOTES: usize = 10;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The JSON or YAML to encode, or with --like a table in CSV
    tree: PathBuf,

    /// Take the layout from this file, and keep all that the tree does not say
    #[arg(long, value_name = "ORIGINAL")]
    like: Option<PathBuf>,

    /// The array whose rows a table holds [default: the one that `--format csv` prints]
    #[arg(short, long, value_name = "PATH", requires = "like")]
    get: Option<String>,

    /// Write to this file, which may be the original [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    schema: SchemaArgs,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    if is_standard(&args.tree) && args.like.as_deref().is_some_and(is_standard) {
        return Err(Failure::usage("the tree and the original cannot both be standard input", None));
    }
    let reader = Reader::copying(&args.schema, console)?.asking(args.get.as_deref());
    let tree = DataFile::open(&args.tree)?;
    let is_table = args.get.is_some() || extension::is_table(&args.tree);
    if extension::is_workbook(&args.tree) {
        return Err(Failure::usage(format!("{} is a workbook", tree.name), "save its sheet as CSV".to_owned()));
    }
    // A tree in a file of such a name has always been read.
    if is_table && args.like.is_none() && looks_like_table(&tree.borrowed_text(console)?) {
        let help = "name the file that it was printed from with `--like`".to_owned();
        return Err(Failure::usage(format!("{} is a table, which holds only a part of a file", tree.name), help));
    }
    let original = args.like.as_deref().map(|path| reader.open(path)).transpose()?;
    let (schema, options) = match &original {
        Some(original) => (original.schema, original.options()),
        None => {
            let name = args.output.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
            let schema = reader.schema_to_write(name.as_deref())?;
            (schema.ok_or_else(|| no_schema_to_write(&tree))?, reader.options(name))
        }
    };
    let like = original.as_ref().map(|original| original.file.bytes());
    let folder = args.tree.parent().map(Path::to_owned).unwrap_or_default();
    let options = options.reading_files(move |path| std::fs::read(folder.join(path)));
    let text = tree.borrowed_text(console)?;
    let as_tree = || schema.encode_named(&tree.name, &text, like, &options);
    let as_table = |like| schema.encode_csv_named(&tree.name, &text, args.get.as_deref(), like, &options);
    let edited = match like {
        Some(like) if args.get.is_some() => as_table(like),
        Some(like) if is_table && !is_tree(&text) => as_table(like),
        Some(like) if extension::format::<Format>(Some(&args.tree)).is_none() => {
            as_tree().or_else(|error| if looks_like_table(&text) { as_table(like) } else { Err(error) })
        }
        _ => as_tree(),
    };
    let edited = edited.map_err(|error| match &original {
        _ if text.trim().is_empty() => Failure::usage(format!("{} is empty", tree.name), None),
        Some(original) => original.explain(error.into()),
        None => error.into(),
    })?;

    let destination = Destination::open(args.output.as_deref(), reader.paths().chain([args.tree.as_path()]), console)?;
    if destination.is_terminal() && args.output.is_none() {
        return Err(Failure::usage("the result is binary, and this is a terminal", "name a file with `-o`".to_owned()));
    }
    let change = original.as_ref().map(|original| change::of_tree(original, &edited.bytes)).transpose()?;
    // A tree says what every value is to be, so it cannot wait for another edit and then go on top of it.
    let paths = args.like.as_deref().zip(args.output.as_deref());
    match paths.and_then(|(original, output)| InPlace::lock(original, output, console)).zip(like) {
        Some((file, old)) => file.replace(destination, old, &edited.bytes, false)?,
        None => {
            destination.put(&edited.bytes)?;
            extension::check(args.output.as_deref(), Content::Bytes(&edited.bytes), console);
        }
    }
    console.warn_if_idle(args.schema.strict, "--strict", "an edit does not fail on warnings");
    change.iter().flat_map(|change| change.lines()).for_each(|line| console.note(line));
    show_notes(&edited.notes, console);
    edited.warnings.iter().for_each(|warning| console.report(&Report::warning(warning)));
    Ok(Status::Fine)
}

/// Whether a text starts as the JSON or the YAML of a struct or an array does.
fn is_tree(text: &str) -> bool {
    let is_table = |line: &str| line.starts_with("[0]") || !(line.starts_with(['{', '[', '-']) || line.contains(':'));
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    !first.is_none_or(is_table) && TreeBuf::parse(text, &Limits::default()).is_ok_and(|tree| !tree.root().is_scalar())
}

/// For standard input, or a name such as `level.txt`: it is no tree, and has separators but no keys at its start.
fn looks_like_table(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).take(3);
    (text.starts_with("[0]") || !text.trim_start().starts_with(['{', '[', '-']))
        && lines.any(|line| line.contains([',', ';', '\t']) && !line.contains(':') && !line.starts_with(['#', ' ']))
        && !is_tree(text)
}

pub(super) fn show_notes(notes: &[String], console: Console) {
    notes.iter().take(MOST_NOTES).for_each(|note| console.note(note));
    if notes.len() > MOST_NOTES {
        console.report(&Report::warning(format!("{} more values differ from the tree", notes.len() - MOST_NOTES)));
    }
}
