//! The commands, one to a file. Each has its `Args` and a `run`.

mod apply;
mod check;
mod completions;
pub(super) mod decode;
mod diff;
mod encode;
mod extract;
mod find;
mod hash;
mod import;
mod infer;
mod list;
mod man;
mod merge;
mod open;
mod pack;
mod scan;
mod set;
mod snapshot;
mod stats;
mod unpack;

use super::console::Console;
use super::failure::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Say whether schemas are valid, and where their fields lie
    Check(check::Args),
    /// List the bundled schemas, or print one to start from
    List(list::Args),
    /// Work on a file and its schema in the browser
    Open(open::Args),
    /// Change values in a file
    Set(set::Args),
    /// Turn JSON, YAML or CSV back into a file
    Encode(encode::Args),
    /// Turn a file into a folder to edit: a tree, pictures and bytes
    Unpack(unpack::Args),
    /// Turn an unpacked folder back into a file
    Pack(pack::Args),
    /// Show what changed between two files, snapshots or folders
    Diff(diff::Args),
    /// Make a patch's changes in a file
    Apply(apply::Args),
    /// Combine two edits of one file
    Merge(merge::Args),
    /// Record what files hold as text, or check them against it
    Snapshot(snapshot::Args),
    /// Write pictures and bytes to files
    Extract(extract::Args),
    /// Sum up each field's values over many files
    Stats(stats::Args),
    /// Map the files, packed streams and texts that lie in a file
    Scan(scan::Args),
    /// Find where a number, a text or some bytes are stored
    Find(find::Args),
    /// Write a first schema from a wiki's tables or a C header
    Import(import::Args),
    /// Write a first schema from files that nobody has described
    Infer(infer::Args),
    /// Hash names, to find out which ids they stand for
    Hash(hash::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Print the manual page
    Man,
}

impl Command {
    pub(super) fn run(self, console: Console) -> Outcome {
        match self {
            Command::Check(args) => check::run(&args, console),
            Command::List(args) => list::run(&args, console),
            Command::Open(args) => open::run(&args, console),
            Command::Set(args) => set::run(&args, console),
            Command::Encode(args) => encode::run(&args, console),
            Command::Unpack(args) => unpack::run(&args, console),
            Command::Pack(args) => pack::run(&args, console),
            Command::Diff(args) => diff::run(&args, console),
            Command::Apply(args) => apply::run(&args, console),
            Command::Merge(args) => merge::run(&args, console),
            Command::Snapshot(args) => snapshot::run(&args, console),
            Command::Extract(args) => extract::run(&args, console),
            Command::Stats(args) => stats::run(&args, console),
            Command::Scan(args) => scan::run(&args, console),
            Command::Find(args) => find::run(&args, console),
            Command::Import(args) => import::run(&args, console),
            Command::Infer(args) => infer::run(&args, console),
            Command::Hash(args) => hash::run(&args, console),
            Command::Completions(args) => completions::run(&args, console),
            Command::Man => man::run(console),
        }
    }
}
