//! `decode FILE…`: prints what files hold.

mod printer;

use std::path::{Path, PathBuf};

use clap::{CommandFactory, ValueEnum};

use self::printer::Printer;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::{self, Listed};
use crate::cli::reader::Reader;
use crate::cli::save::destination::Destination;
use crate::cli::save::extension::{self, Content};
use crate::cli::schema_args::SchemaArgs;
use crate::cli::{Arguments, watch};
use crate::error::source::closest;
use crate::output::Format;

#[derive(clap::Args)]
#[group(id = "decode")]
pub(in crate::cli) struct Args {
    /// Files or folders; `-` is standard input
    #[arg(value_name = "FILE", required = true, hide_short_help = true)]
    pub(in crate::cli) files: Vec<PathBuf>,

    #[command(flatten)]
    pub(in crate::cli) schema: SchemaArgs,

    /// Print only this path or expression
    #[arg(short, long, value_name = "EXPR", allow_hyphen_values = true)]
    pub(in crate::cli) get: Option<String>,

    /// Run a jq filter on the JSON
    #[arg(long, value_name = "FILTER", allow_hyphen_values = true, hide_short_help = true)]
    jq: Option<String>,

    /// Give the filter of --jq a text as $NAME
    #[arg(long, num_args = 2, value_names = ["NAME", "TEXT"], requires = "jq", allow_hyphen_values = true, hide_short_help = true)]
    arg: Vec<String>,

    /// Print the texts that --jq gives without quotes
    #[arg(short, long, requires = "jq", hide_short_help = true)]
    raw: bool,

    /// How to print: tree, json, yaml, csv, hex, html…
    #[arg(short, long, hide_possible_values = true, long_help = format_help())]
    format: Option<Format>,

    /// List the bytes that no field reads, or several do
    #[arg(long, conflicts_with_all = ["format", "jq"], hide_short_help = true)]
    gaps: bool,

    /// Put JSON on one line
    #[arg(short, long, hide_short_help = true)]
    compact: bool,

    /// Print each value once, and a `$ref` at every other pointer to it
    #[arg(long, conflicts_with = "gaps", hide_short_help = true)]
    refs: bool,

    /// On a terminal, do not cut long arrays, texts and bytes short
    #[arg(short, long, hide_short_help = true)]
    pub(in crate::cli) all: bool,

    /// Show this many levels of the tree; the rest is read only under --strict
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), hide_short_help = true)]
    depth: Option<u32>,

    /// Write to a file, in the format of its extension
    #[arg(short, long, value_name = "OUT")]
    pub(in crate::cli) output: Option<PathBuf>,

    /// Decode again whenever the schema or the data is saved
    #[arg(short, long, hide_short_help = true)]
    watch: bool,
}

fn format_help() -> String {
    let formats = Format::value_variants().iter().filter_map(Format::to_possible_value);
    let line =
        |format: clap::builder::PossibleValue| Some(format!("\n  {:6} {}", format.get_name(), format.get_help()?));
    format!(
        "How to print [default: that of the extension of -o, or tree]{}",
        String::from_iter(formats.filter_map(line))
    )
}

impl Args {
    pub(in crate::cli) fn steer<'a>(&'a self, reader: Reader<'a>) -> Reader<'a> {
        reader
            .for_people(matches!(self.format(), Format::Tree | Format::Hex | Format::Gaps | Format::Html))
            .asking(self.get.as_deref())
    }

    pub(in crate::cli) fn format(&self) -> Format {
        let by_name = extension::format(self.output.as_deref());
        let usual = if self.jq.is_some() || self.compact { Format::Json } else { Format::Tree };
        self.format.or(self.gaps.then_some(Format::Gaps)).or(by_name).unwrap_or(usual)
    }

    fn warn_of_idle_options(&self, console: Console) {
        let (format, name) = (self.format(), extension::name(&self.format()));
        let is_json = matches!(format, Format::Json | Format::Jsonl);
        console.warn_if_idle(self.compact && !is_json, "--compact", &format!("it is for JSON, and this is {name}"));
        let why = format!("it is for the tree, and this is {name}");
        console.warn_if_idle(self.depth.is_some() && format != Format::Tree, "--depth", &why);
        if format == Format::None {
            console.warn_if_idle(self.output.is_some(), "--output", "`--format none` prints nothing, so it is empty");
        } else if !self.raw {
            extension::check(self.output.as_deref(), Content::Text(&name), console);
        } else if !extension::is_text(self.output.as_deref()) {
            extension::check(self.output.as_deref(), Content::Text("from --jq"), console);
        }
    }
}

pub(in crate::cli) fn run(args: &Args, console: Console) -> Outcome {
    refuse_misplaced_command(&args.files[0])?;
    args.warn_of_idle_options(console);
    if args.watch {
        return watch::run(args, console);
    }
    print(args, &args.steer(Reader::new(&args.schema, console)?), console)
}

/// Prints all the files once.
pub(in crate::cli) fn print(args: &Args, reader: &Reader, console: Console) -> Outcome {
    let files = files::list(&args.files)?;
    let out =
        Destination::open(args.output.as_deref(), reader.paths().chain(files.iter().map(Listed::as_ref)), console)?;
    print_to(out, &files, args, reader, console)
}

pub(in crate::cli) fn print_to(
    out: Destination,
    files: &[Listed],
    args: &Args,
    reader: &Reader,
    console: Console,
) -> Outcome {
    let printer = Printer::new(args, &out, console)?;
    match files {
        [file] if args.files.len() == 1 && !file.in_folder => {
            // These show the bytes, which is where work on a new schema starts.
            let open =
                if matches!(args.format(), Format::Hex | Format::Html) { Reader::open_any } else { Reader::open };
            printer.one(&open(reader, &file.path)?, out)
        }
        _ if args.format() == Format::Html => {
            Err(Failure::usage("a page shows one file", "`decode diff --format html` shows two".to_owned()))
        }
        _ => printer.several(reader, files, out),
    }
}

/// A command that is misspelt, or comes after an option, is taken for a file.
fn refuse_misplaced_command(first: &Path) -> Result<(), Failure> {
    let Some(word) = first.to_str().filter(|word| word.chars().all(char::is_alphabetic) && !first.exists()) else {
        return Ok(());
    };
    let program = Arguments::command();
    let help = match closest(word, program.get_subcommands().map(clap::Command::get_name)) {
        Some(command) if command == word => format!("a command comes before its options: `decode {command} …`"),
        Some(command) => format!("did you mean `decode {command}`?"),
        None => "`decode --help` lists the commands".to_owned(),
    };
    Err(Failure::usage(format!("there is no file named `{word}`"), help))
}
