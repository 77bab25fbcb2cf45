//! Compares two files, each of which is data or a snapshot.

use std::path::Path;

use super::{Args, Format};
use crate::author::changes::changed_ranges;
use crate::cli::console::Console;
use crate::cli::data_file::DataFile;
use crate::cli::failure::{Failure, Status};
use crate::cli::idle_options;
use crate::cli::reader::{Opened, Reader, no_schema};
use crate::cli::schema_args::SchemaArgs;
use crate::cli::snapshot_file;
use crate::compare::diff::{self, Change, Node};
use crate::compare::snapshot::{Header, Snapshot, is_snapshot};
use crate::output::report::Report;
use crate::value::Document;

/// The options for the new side, where it has a schema of its own.
pub(super) fn new_side(args: &Args) -> Option<SchemaArgs> {
    let mut options = args.schema.clone();
    options.schema = Some(args.schema_b.clone()?);
    Some(options)
}

/// The old and the new side; none for a snapshot.
pub(super) type Decoded<'s, 'd> = [Option<(&'s Opened<'d>, &'s Document<'d>)>; 2];

pub(super) struct Comparer<'a> {
    args: &'a Args,
    console: Console,
    options: diff::Options,
    reader: Reader<'a>,
    reader_b: Option<Reader<'a>>,
}

impl<'a> Comparer<'a> {
    pub(super) fn new(args: &'a Args, new_side: &'a Option<SchemaArgs>, console: Console) -> Result<Self, Failure> {
        Ok(Comparer {
            args,
            console,
            options: diff::Options { fields_only: args.fields_only, ..args.ignored.options() },
            reader: Reader::new(&args.schema, console)?,
            reader_b: new_side.as_ref().map(|args| Reader::new(args, console)).transpose()?,
        })
    }

    /// The schemas and their imports.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.reader.paths().chain(self.reader_b.iter().flat_map(Reader::paths))
    }

    pub(super) fn folder_hint(&self) -> Option<&str> {
        self.reader.folder_hint()
    }

    /// Whether a schema is to be had for the two.
    pub(super) fn can_read(&self, files: &[DataFile; 2]) -> bool {
        files.iter().any(|file| is_snapshot(file.bytes()) || !matches!(self.reader.pick(file, true), Ok(None)))
    }

    /// The changes, and any warnings. Damaged data is trouble.
    pub(super) fn compare(&self, files: [DataFile; 2]) -> Result<(Vec<Change>, Failure), Failure> {
        self.compare_and_show(files, |_, _| Ok(()))
    }

    /// Like [`Comparer::compare`], and lets `show` see both sides while they are open.
    pub(super) fn compare_and_show(
        &self,
        files: [DataFile; 2],
        show: impl FnOnce(Decoded, &[Change]) -> Result<(), Failure>,
    ) -> Result<(Vec<Change>, Failure), Failure> {
        self.changes(files, show).map_err(Failure::into_trouble)
    }

    fn changes(
        &self,
        files: [DataFile; 2],
        show: impl FnOnce(Decoded, &[Change]) -> Result<(), Failure>,
    ) -> Result<(Vec<Change>, Failure), Failure> {
        let stored =
            both(|side| is_snapshot(files[side].bytes()).then(|| snapshot_file::read(&files[side])).transpose())?;
        let recorded = self.recorded_options(&files, &stored);
        let recorded = recorded.as_ref().map(|args| Reader::new(args, self.console)).transpose()?;
        let reader = recorded.as_ref().unwrap_or(&self.reader);
        let readers = [reader, self.reader_b.as_ref().unwrap_or(reader)];
        let is_unknown =
            |side: usize| stored[side].is_none() && matches!(readers[side].pick(&files[side], false), Ok(None));
        if self.args.format() != Format::Html && is_unknown(0) && is_unknown(1) {
            let why = "no schema is for these files, so their bytes are compared";
            idle_options::without_schema(&self.args.schema, &[], why, self.console);
            self.console.warn_if_idle(!self.options.ignore.is_empty(), "--ignore", why);
            self.console.warn_if_idle(self.args.fields_only, "--fields-only", why);
            let changes = changed_ranges(files[0].bytes(), files[1].bytes(), self.options.tolerance);
            return show([None, None], &changes).map(|()| (changes, Failure::default()));
        }
        let opened = both(|side| {
            let open = || {
                let schema = readers[side].pick_beside(&files[side], &files[1 - side])?;
                let schema = schema.ok_or_else(|| no_schema(&files[side]))?;
                readers[side].adopt_as(files[side].clone(), schema)
            };
            stored[side].is_none().then(open).transpose()
        })?;
        // A snapshot has contents as bytes, unless it was taken with `--deep`.
        let is_for_people =
            matches!(self.args.format(), Format::Text | Format::Html) && stored.iter().all(Option::is_none);
        let documents = both(|side| opened[side].as_ref().map(|opened| opened.decode_for(is_for_people)).transpose())?;
        let mut verdict = verdict(&opened, &documents);
        if verdict.status != Status::Fine {
            return Err(verdict);
        }
        let [old, new] = [0, 1].map(|side| match (&documents[side], &stored[side]) {
            (Some(document), _) => Node::from(document.root()),
            (None, Some((_, snapshot))) => Node::from(snapshot),
            (None, None) => unreachable!("a side that is no snapshot has been decoded"),
        });
        let changes = diff::compare(old, new, &self.options).map_err(|limit| {
            let side = usize::from(!documents[0].as_ref().is_some_and(Document::is_exhausted));
            opened[side].as_ref().map(|opened| opened.failure(&limit.into())).unwrap_or_default()
        })?;
        show([0, 1].map(|side| opened[side].as_ref().zip(documents[side].as_ref())), &changes)?;
        let drops_nothing = self.options.ignore.is_empty() && self.options.tolerance == 0.0 && !self.args.fields_only;
        if changes.is_empty() && drops_nothing && diff::compares_bytes(old, new) {
            let message = format!("{} and {} hold the same values, stored differently", files[0].name, files[1].name);
            let help = "values lie elsewhere, or are packed or spelt otherwise; `--format hex` shows how".to_owned();
            verdict.reports.push(Report::warning(message).with_help(help));
        }
        Ok((changes, verdict))
    }

    /// How to read data that is compared with a snapshot, where no schema is given for it.
    fn recorded_options(&self, files: &[DataFile; 2], stored: &[Option<(Header, Snapshot)>; 2]) -> Option<SchemaArgs> {
        let (header, snapshot) = match stored {
            [Some((header, _)), None] if self.reader_b.is_none() => (header, &files[0]),
            [None, Some((header, _))] => (header, &files[1]),
            _ => return None,
        };
        self.args.schema.schema.is_none().then(|| snapshot_file::options_of(header, &snapshot.path, &self.args.schema))
    }
}

fn both<T>(make: impl Fn(usize) -> Result<T, Failure>) -> Result<[T; 2], Failure> {
    Ok([make(0)?, make(1)?])
}

/// What there is to say about the data of both sides.
fn verdict(opened: &[Option<Opened>; 2], documents: &[Option<Document>; 2]) -> Failure {
    let mut all = Failure::default();
    for (opened, document) in opened.iter().flatten().zip(documents.iter().flatten()) {
        let own = opened.verdict(&diff::problems(document.root()));
        all.status = all.status.max(own.status);
        all.reports.extend(own.reports);
    }
    all
}
