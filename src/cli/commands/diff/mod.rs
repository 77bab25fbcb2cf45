//! `decode diff A B`: what changed, field by field.

mod folders;
mod page;
mod patch;
mod sides;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::sides::Comparer;
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::idle_options;
use crate::cli::save::destination::Destination;
use crate::cli::save::extension::{self, Content};
use crate::cli::schema_args::SchemaArgs;
use crate::compare::diff::{self, Change, Pattern};
use crate::compare::snapshot::is_snapshot;
use crate::output;
use crate::output::buffered;
use crate::output::changes::{Brevity, Tally};
use crate::output::theme::{TITLE, paint};
use crate::value::text::escaped;

#[derive(clap::Args)]
#[group(id = "diff")]
#[command(override_usage = "decode diff [OPTIONS] OLD NEW")]
pub(in crate::cli) struct Args {
    /// The old and the new: each a data file or a snapshot, or both folders
    #[arg(value_name = "OLD NEW", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    schema: SchemaArgs,

    /// Read the new side by this schema; with one file, compare what two schemas make of it
    #[arg(long, value_name = "SCHEMA")]
    schema_b: Option<PathBuf>,

    #[command(flatten)]
    ignored: IgnoreArgs,

    /// Leave out padding and the bytes that no field reads
    #[arg(long)]
    fields_only: bool,

    /// Show every change, where many would be summed up by field
    #[arg(long)]
    all: bool,

    /// How to print [default: that of the extension of -o, or text]
    #[arg(short, long)]
    format: Option<Format>,

    /// Write to a file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Take the arguments that git gives a diff command, and exit with 0
    #[arg(long, conflicts_with_all = ["format", "output"], hide_short_help = true)]
    git: bool,
}

/// The options that say what does not count as a change.
#[derive(clap::Args)]
pub(super) struct IgnoreArgs {
    /// Leave out the changes in a path, such as `xrot` or `objects[*].attrib*`
    #[arg(long, value_name = "PATTERN")]
    ignore: Vec<Pattern>,

    /// Take floats as equal when they differ by no more than this
    #[arg(long, value_name = "X", value_parser = tolerance)]
    tolerance: Option<f64>,
}

impl IgnoreArgs {
    pub(super) fn warn_as_idle(&self, why: &str, console: Console) {
        console.warn_if_idle(!self.ignore.is_empty(), "--ignore", why);
        console.warn_if_idle(self.tolerance.is_some(), "--tolerance", why);
    }

    pub(super) fn options(&self) -> diff::Options {
        diff::Options { ignore: self.ignore.clone(), tolerance: self.tolerance.unwrap_or(0.0), ..Default::default() }
    }
}

pub(super) fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number that is not negative, such as 0.001")
}

#[derive(Copy, Clone, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line for each change, then a count
    Text,
    /// A list of changes
    Json,
    /// A page with both files, and the changes marked
    Html,
    /// The changes with their context, for `decode apply`
    Patch,
}

impl Args {
    fn format(&self) -> Format {
        self.format.or(extension::format(self.output.as_deref())).unwrap_or(Format::Text)
    }

    fn destination<'p>(
        &'p self,
        read: impl Iterator<Item = &'p Path>,
        console: Console,
    ) -> Result<Destination, Failure> {
        let named = self.schema.paths().chain(&self.schema_b).map(PathBuf::as_path);
        extension::check(self.output.as_deref(), Content::Text(&extension::name(&self.format())), console);
        Destination::open(self.output.as_deref(), named.chain(read), console)
    }
}

pub(in crate::cli) fn run(args: &Args, console: Console) -> Outcome {
    if args.git {
        return for_git(args, console);
    }
    let (old, new) = match &args.paths[..] {
        [old, new] => (old, new),
        [only] if args.schema_b.is_some() => (only, only),
        paths => {
            let help = "give the old and the new, or one file and `--schema-b`".to_owned();
            return Err(Failure::usage(format!("expected two paths to compare, found {}", paths.len()), help));
        }
    };
    if args.paths.len() == 2 && is_standard(old) && is_standard(new) {
        return Err(Failure::usage("only one side can be standard input", None));
    }
    if args.format() == Format::Patch {
        return patch::run(args, [old, new], console);
    }
    let new_args = sides::new_side(args);
    let comparer = Comparer::new(args, &new_args, console)?;
    if old.is_dir() && new.is_dir() {
        if args.format() == Format::Html {
            return Err(Failure::usage("a page shows two files, not two folders", None));
        }
        return folders::run(args, &comparer, [old, new], console);
    }
    let mut out = args.destination([old.as_path(), new].into_iter().chain(comparer.paths()), console)?;
    let first = DataFile::open(old)?;
    let second = if old == new { first.clone() } else { DataFile::open(new)? };
    if is_snapshot(second.bytes()) {
        console.warn_if_idle(args.schema_b.is_some(), "--schema-b", "the new side is a snapshot");
        if is_snapshot(first.bytes()) {
            idle_options::without_schema(&args.schema, &[], "both sides are snapshots", console);
        }
    }
    let colour = out.has_colour(console);
    let (changes, warnings) = comparer.compare_and_show([first, second], |sides, changes| {
        let written = match args.format() {
            Format::Text | Format::Patch => write_text(changes, args.all, colour, &mut out),
            Format::Json => write_json(changes, &mut out),
            Format::Html => return page::write(sides, changes, &mut out),
        };
        written.map_err(|error| out.failure(&error))
    })?;
    out.finish()?;
    console.tell(&warnings);
    Ok(if changes.is_empty() { Status::Fine } else { Status::Mismatch })
}

fn write_text(changes: &[Change], all: bool, colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let (out, brevity) = (&mut buffered(out), Brevity::ALONE.unless(all));
    output::changes::write_summary(changes, brevity, colour, out)?;
    writeln!(out, "{}{}", paint(colour, TITLE, Tally::of(changes)), all_hint(brevity.shortens(changes)))?;
    out.flush()
}

/// What follows a count of changes, where some were not shown.
pub(super) fn all_hint(is_shortened: bool) -> &'static str {
    if is_shortened { " (--all shows each)" } else { "" }
}

fn write_json(changes: &[Change], out: &mut dyn Write) -> io::Result<()> {
    let out = &mut buffered(out);
    let (start, end) = if changes.is_empty() { ("[", "]\n") } else { ("[\n", "\n]\n") };
    out.write_all(start.as_bytes())?;
    output::changes::write_json(changes, None, out)?;
    out.write_all(end.as_bytes())?;
    out.flush()
}

/// Git stops at any status but 0, so a version that cannot be read is only reported.
fn for_git(args: &Args, console: Console) -> Outcome {
    let (names, versions) = match &args.paths[..] {
        [name] => return console.print(format!("{} is not merged\n", escaped(&name.to_string_lossy()))),
        [name, old, _, _, new, _, _] => ([name, name], [old, new]),
        [name, old, _, _, new, _, _, new_name, _] => ([name, new_name], [old, new]),
        _ => return Err(Failure::usage("`--git` takes the 7 or 9 arguments that git gives a diff command", None)),
    };
    let colour = console.output_has_colour();
    let [old_name, new_name] = names.map(|name| escaped(&name.to_string_lossy()).into_owned());
    console.print(format!("{}\n", paint(colour, TITLE, format_args!("diff a/{old_name} b/{new_name}"))))?;
    match versions.map(|path| path.as_os_str() == "/dev/null") {
        [true, _] => return console.print("new file\n"),
        [_, true] => return console.print("deleted file\n"),
        _ => {}
    }
    let open = |side: usize| -> Result<DataFile, Failure> {
        let mut file = DataFile::open(versions[side])?;
        (file.path, file.name) = (names[side].clone(), format!("{}/{}", ["a", "b"][side], names[side].display()));
        Ok(file)
    };
    let new_args = sides::new_side(args);
    match Comparer::new(args, &new_args, console)?.compare([open(0)?, open(1)?]) {
        Ok((changes, _)) => {
            let mut text = Vec::new();
            _ = write_text(&changes, args.all, colour, &mut text);
            console.print(text)
        }
        Err(failure) => {
            console.tell(&failure);
            console.print("the two versions cannot be compared\n")
        }
    }
}
