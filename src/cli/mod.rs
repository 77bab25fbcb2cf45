//! The `decode` program: a thin layer of options, files and messages on the library.
//!
//! What is public here is for `src/main.rs` and the Python module, and is no part of the library's API.

mod change;
mod commands;
mod console;
mod data_file;
mod failure;
mod files;
mod glossary;
mod idle_options;
mod jq;
mod library;
mod mapping;
mod reader;
mod releases;
mod save;
mod schema_args;
mod schemas;
mod snapshot_file;
mod watch;
#[cfg(windows)]
mod wildcards;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgAction, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::commands::{Command, decode};
use self::console::Console;
pub use self::library::Library;
pub use self::mapping::Mapping;

const LONG_HELP: &str = "\
{about}

  decode photo.png                          a tree, by a bundled schema
  decode photo.png --get 'chunks[0].data'   one value
  decode --schema save.yaml game.sav        by your own schema, or a .ksy
  decode system/ -o levels.json             a whole folder, as JSON

{usage-heading} {usage}

{all-args}";

/// Fits a terminal of 80 by 24 with the prompt, which clap's own list of the commands would not.
const SHORT_HELP: &str = "\
{about}

  decode photo.png                          a tree, by a bundled schema
  decode photo.png --get 'chunks[0].data'   one value
  decode --schema save.yaml game.sav        by your own schema, or a .ksy

{usage-heading} {usage}
{options}

Commands, each with its own -h:
  list      name the bundled schemas     set       change values in a file
  open      browse and edit a file       encode    JSON, YAML or CSV to a file
  extract   write out pictures, bytes    unpack    a file to a folder to edit
  stats     sum up fields over files     pack      such a folder to a file
  scan      map an unknown file          diff      compare files by field
  find      locate a value in files      snapshot  record values as text
  infer     guess a schema from files    apply     make a patch's changes
  import    a schema from C or a wiki    merge     combine two edits of a file
  check     validate a schema            hash      give the ids of names";

/// Read, compare and edit binary files with short YAML schemas
#[derive(Parser)]
#[command(name = "decode", version, help_template = LONG_HELP, arg_required_else_help = true, disable_version_flag = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
#[command(override_usage = "decode [OPTIONS] FILE...  or  decode COMMAND ...")]
#[command(mut_arg("layout", |layout| layout.hide_short_help(true)))]
#[command(mut_arg("schema", |schema| {
    let whole = schema.get_help().cloned().unwrap_or_default();
    schema.long_help(whole).help("A schema file, or a bundled schema's name")
}))]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    decode: decode::Args,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", alias = "colour", hide_short_help = true)]
    color: ColorChoice,

    /// Print version
    #[arg(short = 'V', long, action = ArgAction::Version, hide_short_help = true)]
    version: (),
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os().collect()))
}

/// Runs the program on a command line that starts with its name, and gives its exit status. It may end the process.
pub fn run(words: Vec<OsString>) -> u8 {
    let words = command_first(words);
    #[cfg(windows)]
    let words = match wildcards::expanded(Arguments::command, &words) {
        Ok(words) => words,
        Err(failure) => return Console::new(ColorChoice::Auto).conclude(Err(failure)) as u8,
    };
    let arguments = parse(words);
    let console = Console::new(arguments.color);
    let outcome = match arguments.command {
        Some(command) => command.run(console),
        None => decode::run(&arguments.decode, console),
    };
    console.conclude(outcome) as u8
}

/// Ends the process where the words ask for help, or are wrong.
fn parse(words: Vec<OsString>) -> Arguments {
    let help = if words.iter().any(|word| word == "--help") { LONG_HELP } else { SHORT_HELP };
    let matches = Arguments::command().help_template(help).get_matches_from(words);
    Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// Moves a leading `--color` behind the command's name, where clap takes it.
fn command_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let word = |at: usize| words.get(at).and_then(|word| word.to_str()).unwrap_or_default();
    let command = match word(1).split_once('=').map_or((word(1), 3), |(option, _)| (option, 2)) {
        ("--color" | "--colour", next) if Command::has_subcommand(word(next)) => next,
        _ => return words,
    };
    words[1..=command].rotate_right(1);
    words
}
