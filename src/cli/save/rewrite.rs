//! Where an edit of a file goes: over the file, with a backup, or to `-o`.

use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::extension::{self, Content};
use super::in_place::InPlace;
use crate::cli::console::Console;
use crate::cli::data_file::{display_name, is_standard};
use crate::cli::failure::Failure;

#[derive(clap::Args)]
pub(in crate::cli) struct RewriteArgs {
    /// Write to this file, and leave the original as it is
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Print the change, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,

    /// Do not keep the old file as FILE.bak
    #[arg(long)]
    no_backup: bool,
}

/// An edit under way. It is begun before the file is read, so that edits of one file take turns.
pub(in crate::cli) struct Rewrite<'r> {
    args: &'r RewriteArgs,
    target: &'r Path,
    in_place: Option<InPlace<'r>>,
    /// Standard output may be taking the file, so the change goes to standard error.
    is_aside: bool,
    console: Console,
}

impl RewriteArgs {
    pub(in crate::cli) fn begin<'r>(&'r self, file: &'r Path, console: Console) -> Result<Rewrite<'r>, Failure> {
        let is_stream = |path: &Path| is_standard(path) || (path.exists() && !path.is_file() && !path.is_dir());
        if self.output.is_none() && !self.dry_run && is_stream(file) {
            let message = format!("{} is not a file that can be changed in place", display_name(file));
            return Err(Failure::usage(message, "say where the result goes with `-o`".to_owned()));
        }
        let target = self.output.as_deref().unwrap_or(file);
        let in_place = if self.dry_run { None } else { InPlace::lock(file, target, console) };
        let is_piped = self.output.as_deref().is_some_and(|path| is_stream(path) || path.starts_with("/dev"));
        Ok(Rewrite { args: self, target, in_place, is_aside: is_piped && !self.dry_run, console })
    }
}

impl Rewrite<'_> {
    /// Whether the text of the change takes colour.
    pub(in crate::cli) fn has_colour(&self) -> bool {
        !self.is_aside && self.console.output_has_colour()
    }

    /// `read` are the other files of the command, none of which may be overwritten.
    pub(in crate::cli) fn write<'p>(
        &mut self,
        old: &[u8],
        new: &[u8],
        read: impl Iterator<Item = &'p Path>,
    ) -> Result<(), Failure> {
        let open = || Destination::open(Some(self.target), read, self.console);
        match self.in_place.take() {
            _ if self.args.dry_run => Ok(()),
            Some(_) if new == old => Ok(()),
            Some(file) => file.replace(open()?, old, new, self.args.output.is_none() && !self.args.no_backup),
            None => open()?.put(new).map(|()| extension::check(Some(self.target), Content::Bytes(new), self.console)),
        }
    }

    pub(in crate::cli) fn show(&self, change: &str) -> Result<(), Failure> {
        if self.is_aside {
            change.lines().for_each(|line| self.console.note(line));
            return Ok(());
        }
        self.console.print(change).map(drop)
    }
}
