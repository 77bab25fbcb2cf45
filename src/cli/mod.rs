//! The `decode` program: a thin layer of options, files and messages on the library.
//!
//! What is public here is for `src/main.rs` and the Python module, and is no part of the library's API.

mod change;
mod commands;
mod console;
mod data_file;
mod destination;
mod draft;
mod extension;
mod failure;
mod files;
mod folder;
mod glossary;
mod idle_options;
mod in_place;
mod jq;
mod library;
mod mapping;
mod reader;
mod releases;
mod rewrite;
mod schema_args;
mod schemas;
mod signals;
mod snapshot_file;
mod watch;
#[cfg(windows)]
mod wildcards;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

use self::commands::{Command, decode};
use self::console::Console;
pub use self::library::Library;
pub use self::mapping::Mapping;

const HELP_TEMPLATE: &str = "\
{about}

  decode SET0100S.BIN                       a tree, by a bundled schema
  decode --schema save.yaml game.sav        by your own schema, or a .ksy
  decode SET0100S.BIN --get 'objects[3]'    one value
  decode system/ -o levels.json             a whole folder, as JSON

{usage-heading} {usage}

{all-args}";

/// Read, compare and edit binary files with short YAML schemas
#[derive(Parser)]
#[command(name = "decode", version, help_template = HELP_TEMPLATE, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
#[command(override_usage = "decode [OPTIONS] FILE...  or  decode COMMAND ...")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    decode: decode::Args,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", alias = "colour", hide_short_help = true)]
    color: ColorChoice,
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os().collect()))
}

/// Runs the program on a command line that starts with its name, and gives its exit status. It may end the process.
pub fn run(words: Vec<OsString>) -> u8 {
    let words = command_first(words);
    #[cfg(windows)]
    let words = match wildcards::expanded(<Arguments as clap::CommandFactory>::command, &words) {
        Ok(words) => words,
        Err(failure) => return Console::new(ColorChoice::Auto).conclude(Err(failure)) as u8,
    };
    let arguments = Arguments::parse_from(words);
    let console = Console::new(arguments.color);
    let outcome = match arguments.command {
        Some(command) => command.run(console),
        None => decode::run(&arguments.decode, console),
    };
    console.conclude(outcome) as u8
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
