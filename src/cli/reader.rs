//! Brings together a data file, its schema and the options, for any command that decodes.
//!
//! ```text
//! let reader = Reader::new(&args.schema, console)?;
//! let opened = reader.open(path)?;
//! let document = opened.decode()?;
//! ```

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::console::Console;
use super::data_file::DataFile;
use super::failure::{Failure, Status};
use super::files::Listed;
use super::schema_args::SchemaArgs;
use super::schemas::{Choice, Schemas};
use super::{idle_options, library};
use crate::compare::diff;
use crate::compare::forest::Input;
use crate::error::Error;
use crate::output::Title;
use crate::output::report::Report;
use crate::schema::Schema;
use crate::schema::load::Loader;
use crate::value::text::counted;
use crate::value::{Document, InputFile, Opening, Options, PathLog, Problems, Value};

/// How many of a file's errors are shown in full, and how many of its warnings.
const MOST_SHOWN: usize = 10;

/// For a file of no known format.
static UNKNOWN: LazyLock<Schema> = LazyLock::new(|| {
    Schema::parse("format: unknown format\ntypes: { Unknown: { fields: {} } }").expect("this schema is valid")
});

/// For a file of no known format with `--offset`: the bytes from there on.
static UNKNOWN_TAIL: LazyLock<Schema> = LazyLock::new(|| {
    let text = "format: unknown format\ntypes: { Unknown: { fields: { data: 'bytes[]' } } }";
    Schema::parse(text).expect("this schema is valid")
});

/// Loads each schema and each input once, however many files and threads use them.
pub(super) struct Reader<'a> {
    args: &'a SchemaArgs,
    console: Console,
    read: ReadFile,
    inputs: Vec<(&'a str, DataFile)>,
    schemas: Schemas<'a>,
    is_for_people: bool,
    opening: Opening,
    /// The expression of `--get`.
    query: Option<&'a str>,
}

type ReadFile = fn(&Path) -> Result<DataFile, Failure>;

impl<'a> Reader<'a> {
    pub(super) fn new(args: &'a SchemaArgs, console: Console) -> Result<Self, Failure> {
        Reader::reading_by(DataFile::open, library::loader(&args.include), args, console)
    }

    /// A reader that maps no file, for files that are expected to change.
    pub(super) fn copying(args: &'a SchemaArgs, console: Console) -> Result<Self, Failure> {
        Reader::reading_by(DataFile::copy, library::loader(&args.include), args, console)
    }

    /// A reader whose schemas come from `loader`, in place of the user's.
    pub(super) fn loading_by(loader: Loader, args: &'a SchemaArgs, console: Console) -> Result<Self, Failure> {
        Reader::reading_by(DataFile::copy, loader, args, console)
    }

    fn reading_by(read: ReadFile, loader: Loader, args: &'a SchemaArgs, console: Console) -> Result<Self, Failure> {
        let read_all = |files: &'a [(String, PathBuf)]| -> Result<Vec<_>, Failure> {
            files.iter().map(|(name, path)| Ok((name.as_str(), read(path)?))).collect()
        };
        let (inputs, enums) = (read_all(&args.inputs)?, read_all(&args.enums)?);
        Ok(Reader {
            args,
            console,
            read,
            inputs,
            schemas: Schemas::new(loader, args, enums, console)?,
            is_for_people: false,
            opening: if args.deep { Opening::Deep } else { Opening::Closed },
            query: None,
        })
    }

    pub(super) fn for_people(self, is_for_people: bool) -> Self {
        Reader { is_for_people, ..self }
    }

    /// Says which contents are shown in place of their bytes.
    pub(super) fn opening(self, opening: Opening) -> Self {
        Reader { opening, ..self }
    }

    /// Has each file opened so that `query` can be asked of it.
    pub(super) fn asking(self, query: Option<&'a str>) -> Self {
        Reader { query, ..self }
    }

    /// The files read so far, other than the data: the schema with its imports, inputs and enums.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.schemas.paths().chain(self.inputs.iter().map(|(_, file)| file.path.as_path()))
    }

    pub(super) fn open(&self, path: &Path) -> Result<Opened<'_>, Failure> {
        let file = (self.read)(path)?;
        let choice = self.pick(&file, false)?.ok_or_else(|| no_schema(&file))?;
        self.adopt_as(file, choice)
    }

    /// Like [`Reader::open`], but a file of no known format gets a schema that reads nothing.
    pub(super) fn open_any(&self, path: &Path) -> Result<Opened<'_>, Failure> {
        let file = (self.read)(path)?;
        match self.pick(&file, false)? {
            Some(choice) => self.adopt_as(file, choice),
            None => {
                let (idle, why) =
                    (["--offset", "--layout", "--type", "--input"], format!("no schema is for {}", file.name));
                idle_options::without_schema(self.args, &idle, &why, self.console);
                let schema = if self.args.offset.is_some() { &UNKNOWN_TAIL } else { &UNKNOWN };
                Ok(Opened { file, schema, choice: Choice::Given, reader: self, log: Arc::default() })
            }
        }
    }

    /// A file with a schema that reads nothing, whatever its format.
    pub(super) fn open_blank(&self, path: &Path) -> Result<Opened<'_>, Failure> {
        let file = (self.read)(path)?;
        Ok(Opened { file, schema: &UNKNOWN, choice: Choice::Given, reader: self, log: Arc::default() })
    }

    /// Takes a file that has been read, with a schema that is settled already, such as that of another file.
    pub(super) fn adopt_as(&self, file: DataFile, choice: Choice) -> Result<Opened<'_>, Failure> {
        let schema = self.schemas.get(choice, false)?;
        let mut opened = Opened { file, schema, choice, reader: self, log: Arc::default() };
        // Only trying tells whether a path goes into a `holds: auto`.
        if schema.program().contents.has_auto && (self.query.is_some() || !self.args.overlays.is_empty()) {
            if let Ok(document) = opened.decode() {
                _ = opened.select(&document, self.query);
            }
            opened.link_missing_formats()?;
        }
        Ok(opened)
    }

    /// Like [`Reader::open`], but a folder's file that no schema is for gives none.
    pub(super) fn open_listed(&self, listed: &Listed) -> Result<Option<Opened<'_>>, Failure> {
        if !listed.in_folder {
            return self.open(&listed.path).map(Some);
        }
        let file = (self.read)(&listed.path)?;
        self.pick(&file, true)?.map(|choice| self.adopt_as(file, choice)).transpose()
    }

    pub(super) fn pick(&self, file: &DataFile, in_folder: bool) -> Result<Option<Choice>, Failure> {
        self.schemas.pick(file, in_folder)
    }

    /// How to have the files read that were passed over in a folder, if an option would do that.
    pub(super) fn folder_hint(&self) -> Option<&'static str> {
        self.schemas.passed_over_common().then_some(ALL_FORMATS)
    }

    /// For folders all of whose files were passed over.
    pub(super) fn no_schema_for_any(&self) -> Failure {
        match self.folder_hint() {
            Some(hint) => Failure::usage("none of the files was read", hint.to_owned()),
            None => Failure::usage("cannot tell what format any of the files is in", NAME_A_SCHEMA.to_owned()),
        }
    }

    pub(super) fn pick_beside(&self, file: &DataFile, other: &DataFile) -> Result<Option<Choice>, Failure> {
        self.schemas.pick_beside(file, other)
    }

    /// The schema for a file that is yet to be written.
    pub(super) fn schema_to_write(&self, file_name: Option<&str>) -> Result<Option<&Schema>, Failure> {
        self.schemas.pick_by_name(file_name).map(|choice| self.schemas.get(choice, false)).transpose()
    }

    /// The options for decoding a file of this name.
    pub(super) fn options(&self, file_name: Option<String>) -> Options<'_> {
        let inputs = self.inputs.iter().map(|(input, file)| InputFile {
            input: (*input).to_owned(),
            file_name: file.name.clone(),
            bytes: file.bytes(),
        });
        Options {
            layout: self.args.layout.clone(),
            root_type: self.args.root_type.clone(),
            offset: self.args.offset.unwrap_or(0),
            base: self.args.base.unwrap_or(0),
            file_name: file_name.unwrap_or_default(),
            inputs: inputs.collect(),
            limits: self.args.limits(),
            opening: self.opening,
            ..Options::default()
        }
    }
}

/// A data file with its schema.
pub(super) struct Opened<'r> {
    pub(super) file: DataFile,
    pub(super) schema: &'r Schema,
    choice: Choice,
    reader: &'r Reader<'r>,
    log: Arc<PathLog>,
}

impl Opened<'_> {
    pub(super) fn options(&self) -> Options<'_> {
        Options { path_log: self.log.clone(), ..self.reader.options(self.file.file_name()) }
    }

    /// Takes the schema with every format linked in, if a path has needed that. It says whether one has.
    pub(super) fn link_missing_formats(&mut self) -> Result<bool, Failure> {
        let lacks_formats = std::mem::take(&mut self.log).lacks_formats();
        if lacks_formats {
            self.link_formats()?;
        }
        Ok(lacks_formats)
    }

    /// Takes the schema with every format linked in, so that a `holds: auto` can be opened.
    pub(super) fn link_formats(&mut self) -> Result<(), Failure> {
        if self.schema.program().contents.has_auto {
            self.schema = self.reader.schemas.get(self.choice, true)?;
        }
        Ok(())
    }

    /// Whether no schema is for the file.
    pub(super) fn is_unknown(&self) -> bool {
        [&UNKNOWN, &UNKNOWN_TAIL].iter().any(|blank| std::ptr::eq(self.schema, &***blank))
    }

    /// The file for a patch or a merge.
    pub(super) fn input(&self) -> Input<'_> {
        Input { schema: self.schema, bytes: self.file.bytes(), options: self.options() }
    }

    /// The name by which the schema is found in the library, if it came from there.
    pub(super) fn name_in_library(&self) -> Option<&str> {
        self.reader.schemas.name_in_library(self.choice)
    }

    pub(super) fn decode(&self) -> Result<Document<'_>, Failure> {
        self.decode_for(self.reader.is_for_people)
    }

    /// People are shown the contents whose type the schema names.
    pub(super) fn decode_for(&self, people: bool) -> Result<Document<'_>, Failure> {
        let mut options = self.options();
        if people && options.opening == Opening::Closed {
            options.opening = Opening::Named;
        }
        Document::new(self.schema, self.file.bytes(), &options).map_err(|error| self.failure(&error))
    }

    /// The answer to `--get`, or without that the root.
    pub(super) fn select<'d>(&self, document: &'d Document, query: Option<&str>) -> Result<Value<'d>, Failure> {
        let is_tail = self.reader.args.offset.is_some() && std::ptr::eq(self.schema, &*UNKNOWN_TAIL);
        let query = query.or(is_tail.then_some("data"));
        query.map_or(Ok(document.root()), |query| document.query(query).map_err(|error| self.failure(&error)))
    }

    pub(super) fn title(&self, document: &Document) -> Title {
        Title::of(document, &self.file.name)
    }

    /// What to say of an error in this file.
    pub(super) fn failure(&self, error: &Error) -> Failure {
        Failure::of(error, &self.file.name, self.schema.sources())
    }

    /// Warns of the first error in the file, for a command that goes on in spite of it.
    pub(super) fn misfit(&self, problems: &Problems) -> Option<Report> {
        let (first, file, schema) = (problems.errors.first()?, &self.file.name, self.schema.name());
        Some(Report::warning(format!("{file} does not fit `{schema}` at {}: {}", first.path, first.message)))
    }

    /// Adds the file's own first error to a failed edit of it, as the likely cause.
    pub(super) fn explain(&self, mut failure: Failure) -> Failure {
        failure.reports.extend(self.decode().ok().and_then(|document| self.misfit(&diff::problems(document.root()))));
        failure
    }

    /// What to say of all that a walk met. With no problems it is empty, and its status is fine.
    pub(super) fn verdict(&self, problems: &Problems) -> Failure {
        let Problems { errors, warnings, more_errors } = problems;
        let (name, strict) = (&self.file.name, self.reader.args.strict);
        let report = |error| Report::data(error, name, self.schema.sources());
        let soften = |report: Report| if strict { report } else { report.into_warning() };
        let left_out =
            |count: u64, noun| (count > 0).then(|| Report::error(format!("{name}: {}", counted(count, noun))));

        let mut reports = Vec::from_iter(warnings.iter().take(MOST_SHOWN).map(report).map(soften));
        reports.extend(left_out(warnings.len().saturating_sub(MOST_SHOWN) as u64, "more warning").map(soften));
        // The last error is always shown, since it may be the limit that ended all reading.
        let earlier = errors.split_last().map_or(&[][..], |(_, earlier)| earlier);
        reports.extend(earlier.iter().take(MOST_SHOWN - 1).chain(errors.last()).map(report));
        reports.extend(left_out(errors.len().saturating_sub(MOST_SHOWN) as u64 + more_errors, "more error"));
        let fails = !errors.is_empty() || (strict && !warnings.is_empty());
        Failure { status: if fails { Status::Mismatch } else { Status::Fine }, reports }
    }
}

const NAME_A_SCHEMA: &str = "give `--schema` a schema file, or one of the names that `decode list` shows";
const ALL_FORMATS: &str = "in a folder, common formats such as PNG are read only with `--all-formats`";

/// For a file that no schema is picked for.
pub(super) fn no_schema(file: &DataFile) -> Failure {
    let message = format!("cannot tell what format {} is in", file.name);
    if file.bytes().is_empty() {
        return Failure::usage(format!("{message}: it is empty"), None);
    }
    Failure::usage(message, format!("{NAME_A_SCHEMA};\n`decode scan`, `decode infer` and `decode open` need none"))
}

pub(super) fn no_schema_to_write(tree: &DataFile) -> Failure {
    Failure::usage(format!("cannot tell what format to write {} in", tree.name), NAME_A_SCHEMA.to_owned())
}
