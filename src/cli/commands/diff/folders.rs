//! Compares two folders, file by file.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::sides::Comparer;
use super::{Args, Format, all_hint};
use crate::cli::console::Console;
use crate::cli::data_file::DataFile;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::{files, snapshot_file};
use crate::compare::diff::{Change, Op};
use crate::output;
use crate::output::changes::{Brevity, Tally};
use crate::output::theme::{TITLE, paint};
use crate::output::{Out, buffered, json};
use crate::pool;
use crate::value::text::{counted, escaped};

/// A name within the folders, and the file that each has for it.
type Pair = (PathBuf, [Option<PathBuf>; 2]);

enum FileDiff {
    Fields(Vec<Change>),
    /// The file came or went, or it differs and no schema is for it.
    Whole(Op),
}

pub(super) fn run(args: &Args, comparer: &Comparer, folders: [&Path; 2], console: Console) -> Outcome {
    let pairs = pair_up(folders)?;
    let read = pairs.iter().flat_map(|(_, paths)| paths.iter().flatten().map(PathBuf::as_path));
    let mut destination = args.destination(read.chain(comparer.paths()), console)?;
    let (format, colour) = (args.format(), destination.has_colour(console));
    let (out, brevity, tally) = (buffered(&mut destination), Brevity::BRIEF.unless(args.all), Tally::default());
    let mut listing = Listing { out, format, colour, brevity, is_shortened: false, files: 0, tally };
    let mut status = Status::Fine;
    let work = |(_, paths): &Pair| compare_pair(args, comparer, paths);
    let written = pool::map(&pairs, work, |(name, _), result| match result {
        Ok((difference, warnings)) => {
            console.tell(&warnings);
            listing.add(name, &difference)
        }
        Err(failure) => {
            status = status.max(console.tell(&failure));
            Ok(())
        }
    });
    let differing = listing.files;
    let written = listing.finish(pairs.len() as u64).and(written);
    written.map_err(|error| destination.failure(&error))?;
    destination.finish()?;
    comparer.folder_hint().into_iter().for_each(|hint| console.note(hint));
    Ok(status.max(if differing > 0 { Status::Mismatch } else { Status::Fine }))
}

/// `NAME.snap` stands for `NAME` where its folder has no such file.
fn pair_up(folders: [&Path; 2]) -> Result<Vec<Pair>, Failure> {
    let mut pairs = BTreeMap::<PathBuf, [Option<PathBuf>; 2]>::new();
    for (side, folder) in folders.into_iter().enumerate() {
        for path in files::under(folder)? {
            let name = path.strip_prefix(folder).unwrap_or(&path);
            if snapshot_file::has_extension(name) {
                pairs.entry(name.with_extension("")).or_default()[side].get_or_insert(path);
            } else {
                pairs.entry(name.to_owned()).or_default()[side] = Some(path.clone());
            }
        }
    }
    Ok(pairs.into_iter().collect())
}

fn compare_pair(
    args: &Args,
    comparer: &Comparer,
    paths: &[Option<PathBuf>; 2],
) -> Result<(FileDiff, Failure), Failure> {
    let [Some(old), Some(new)] = paths else {
        return Ok((FileDiff::Whole(if paths[0].is_some() { Op::Removed } else { Op::Added }), Failure::default()));
    };
    let files = [DataFile::open(old)?, DataFile::open(new)?];
    let is_same = files[0].bytes() == files[1].bytes();
    if (!is_same || args.schema_b.is_some()) && comparer.can_read(&files) {
        return comparer.compare(files).map(|(changes, warnings)| (FileDiff::Fields(changes), warnings));
    }
    Ok((if is_same { FileDiff::Fields(Vec::new()) } else { FileDiff::Whole(Op::Changed) }, Failure::default()))
}

struct Listing<'o> {
    out: Out<'o>,
    format: Format,
    colour: bool,
    brevity: Brevity,
    is_shortened: bool,
    /// How many files differ.
    files: u64,
    tally: Tally,
}

impl Listing<'_> {
    fn add(&mut self, name: &Path, difference: &FileDiff) -> io::Result<()> {
        if matches!(difference, FileDiff::Fields(changes) if changes.is_empty()) {
            return Ok(());
        }
        let name = Vec::from_iter(name.iter().map(|part| part.to_string_lossy())).join("/");
        let (out, title) = (&mut self.out, paint(self.colour, TITLE, escaped(&name)));
        if self.format == Format::Json {
            out.write_all(if self.files == 0 { b"[\n" } else { b",\n" })?;
        }
        self.files += 1;
        match (self.format, difference) {
            (Format::Json, FileDiff::Fields(changes)) => output::changes::write_json(changes, Some(&name), out),
            (Format::Json, FileDiff::Whole(op)) => {
                out.write_all(b"  {\"file\": ")?;
                json::string(out, &name)?;
                write!(out, ", \"op\": \"{}\"}}", op.name())
            }
            (_, FileDiff::Fields(changes)) => {
                self.tally.add(changes);
                writeln!(out, "{title}")?;
                self.is_shortened |= self.brevity.shortens(changes);
                output::changes::write_summary(changes, self.brevity, self.colour, out)?;
                writeln!(out)
            }
            (_, FileDiff::Whole(Op::Changed)) => writeln!(out, "{title} differs, and no schema was picked for it\n"),
            (_, FileDiff::Whole(op)) => writeln!(out, "{title} was {}\n", op.name()),
        }
    }

    fn finish(mut self, total: u64) -> io::Result<()> {
        if self.format == Format::Json {
            writeln!(self.out, "{}]", if self.files == 0 { "[" } else { "\n" })?;
        } else {
            let fields = if self.tally.is_empty() { String::new() } else { format!(": {}", self.tally) };
            let count = format!("changes in {} of {}{fields}", self.files, counted(total, "file"));
            writeln!(self.out, "{}{}", paint(self.colour, TITLE, count), all_hint(self.is_shortened))?;
        }
        self.out.flush()
    }
}
