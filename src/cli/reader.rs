//! Brings together a data file, its schema and the options, for any command that decodes.
//!
//! ```text
//! let reader = Reader::new(&args.schema, console)?;
//! let opened = reader.open(path)?;
//! let document = opened.decode()?;
//! ```

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use super::console::Console;
use super::data_file::{DataFile, is_standard};
use super::failure::{Failure, Status};
use super::files::Listed;
use super::idle_options;
use super::schema_args::SchemaArgs;
use crate::error::Error;
use crate::output::Title;
use crate::output::report::Report;
use crate::output::text::counted;
use crate::schema::Schema;
use crate::schema::load::{Origin, bundled};
use crate::value::{Document, InputFile, Options, Problems, Value};

/// How many of a file's errors are shown in full, and how many of its warnings.
const MOST_SHOWN: usize = 10;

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
    enums: Vec<(&'a str, DataFile)>,
    /// The schema of `--schema`. Without it, bundled ones are loaded as files call for them.
    given: Option<Schema>,
    bundled: Vec<OnceLock<Result<Schema, Failure>>>,
}

type ReadFile = fn(&Path) -> Result<DataFile, Failure>;

impl<'a> Reader<'a> {
    pub(super) fn new(args: &'a SchemaArgs, console: Console) -> Result<Self, Failure> {
        Reader::reading_by(DataFile::open, args, console)
    }

    /// A reader that maps no file, for files that are expected to change.
    pub(super) fn copying(args: &'a SchemaArgs, console: Console) -> Result<Self, Failure> {
        Reader::reading_by(DataFile::copy, args, console)
    }

    fn reading_by(read: ReadFile, args: &'a SchemaArgs, console: Console) -> Result<Self, Failure> {
        let read_all = |files: &'a [(String, PathBuf)]| -> Result<Vec<_>, Failure> {
            files.iter().map(|(name, path)| Ok((name.as_str(), read(path)?))).collect()
        };
        let (inputs, enums) = (read_all(&args.inputs)?, read_all(&args.enums)?);
        let bundled = bundled::all().iter().map(|_| OnceLock::new()).collect();
        let mut reader = Reader { args, console, read, inputs, enums, given: None, bundled };
        reader.given = args.schema.as_deref().map(|name| reader.load(name)).transpose()?;
        Ok(reader)
    }

    fn load(&self, name: &Path) -> Result<Schema, Failure> {
        let mut schema = open_schema(name, &self.args.include, self.console)?;
        for (name, file) in &self.enums {
            schema.add_enum_names(name, &file.text(self.console)?).map_err(|error| match error {
                Error::Usage { message, help } => Failure::usage(format!("{}: {message}", file.name), help),
                other => other.into(),
            })?;
        }
        show_notices(&schema, self.console);
        idle_options::with_schema(self.args, &schema, self.console);
        Ok(schema)
    }

    /// The files read so far, other than the data: the schema with its imports, inputs and enums.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        let sources = self.given.iter().flat_map(|schema| schema.sources().iter());
        let named = self.inputs.iter().chain(&self.enums).map(|(_, file)| file.path.as_path());
        sources.filter_map(|source| source.path.as_deref()).chain(named)
    }

    pub(super) fn open(&self, path: &Path) -> Result<Opened<'_>, Failure> {
        let file = (self.read)(path)?;
        let schema = self.schema_for(&file)?.ok_or_else(|| no_schema(&format!("{} is", file.name)))?;
        Ok(Opened { file, schema, reader: self })
    }

    /// Like [`Reader::open`], but a file of no known format gets a schema that reads nothing.
    pub(super) fn open_any(&self, path: &Path) -> Result<Opened<'_>, Failure> {
        static UNKNOWN: LazyLock<Schema> = LazyLock::new(|| {
            Schema::parse("format: unknown format\ntypes: { Unknown: { fields: {} } }").expect("this schema is valid")
        });
        let file = (self.read)(path)?;
        let schema = self.schema_for(&file)?.unwrap_or_else(|| {
            let why = format!("no schema is for {}", file.name);
            idle_options::without_schema(self.args, &["--offset", "--layout", "--type", "--input"], &why, self.console);
            if self.args.offset.is_some() { &UNKNOWN_TAIL } else { &UNKNOWN }
        });
        Ok(Opened { schema, file, reader: self })
    }

    /// Takes a file that has been read, with a schema that is settled already, such as that of another file.
    pub(super) fn adopt_as<'r>(&'r self, file: DataFile, schema: &'r Schema) -> Opened<'r> {
        Opened { file, schema, reader: self }
    }

    /// Like [`Reader::open`], but a folder's file that no schema is for gives none.
    pub(super) fn open_listed(&self, listed: &Listed) -> Result<Option<Opened<'_>>, Failure> {
        if !listed.in_folder {
            return self.open(&listed.path).map(Some);
        }
        let file = (self.read)(&listed.path)?;
        Ok(self.schema_for(&file)?.map(|schema| Opened { file, schema, reader: self }))
    }

    pub(super) fn schema_for(&self, file: &DataFile) -> Result<Option<&Schema>, Failure> {
        self.schema_by(file.file_name().as_deref(), file.bytes())
    }

    /// The schema for a file of this name that starts with `head`.
    pub(super) fn schema_by(&self, file_name: Option<&str>, head: &[u8]) -> Result<Option<&Schema>, Failure> {
        if self.given.is_some() {
            return Ok(self.given.as_ref());
        }
        let name = bundled::detect(file_name, head);
        let found = bundled::all().iter().zip(&self.bundled).find(|(schema, _)| Some(schema.name) == name);
        let loaded = found.map(|(schema, slot)| slot.get_or_init(|| self.load(Path::new(schema.name))).as_ref());
        loaded.transpose().map_err(Failure::clone)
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
        }
    }
}

/// A data file with its schema.
pub(super) struct Opened<'r> {
    pub(super) file: DataFile,
    pub(super) schema: &'r Schema,
    reader: &'r Reader<'r>,
}

impl Opened<'_> {
    pub(super) fn options(&self) -> Options<'_> {
        self.reader.options(self.file.file_name())
    }

    pub(super) fn decode(&self) -> Result<Document<'_>, Failure> {
        Document::new(self.schema, self.file.bytes(), &self.options()).map_err(|error| self.failure(&error))
    }

    /// The answer to `--get`, or without that the root.
    pub(super) fn select<'d>(&self, document: &'d Document, query: Option<&str>) -> Result<Value<'d>, Failure> {
        let is_tail = self.reader.args.offset.is_some() && std::ptr::eq(self.schema, &*UNKNOWN_TAIL);
        let query = query.or(is_tail.then_some("data"));
        query.map_or(Ok(document.root()), |query| document.query(query).map_err(|error| self.failure(&error)))
    }

    pub(super) fn title(&self, document: &Document) -> Title {
        let (schema, layout) = (self.schema.name().to_owned(), document.layout().to_owned());
        Title { file: self.file.name.clone(), schema, layout, summary: document.summary() }
    }

    /// What to say of an error in this file.
    pub(super) fn failure(&self, error: &Error) -> Failure {
        Failure::of(error, &self.file.name, self.schema.sources())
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

/// Loads a schema file or a bundled schema, or for `-` the text on standard input.
pub(super) fn open_schema(name: &Path, include: &[PathBuf], console: Console) -> Result<Schema, Failure> {
    idle_options::missing_folders(include, console);
    if !is_standard(name) {
        return Ok(Schema::open_with(name, include)?);
    }
    let piped = DataFile::copy(name)?;
    Ok(Schema::load(Origin::Text { name: &piped.name, text: &piped.text(console)? }, include)?)
}

pub(super) fn show_notices(schema: &Schema, console: Console) {
    for notice in schema.notices() {
        console.report(&Report::warning(notice));
    }
}

/// `subject` ends in a verb: `a.bin is`.
pub(super) fn no_schema(subject: &str) -> Failure {
    let names: Vec<_> = bundled::all().iter().map(|schema| schema.name).collect();
    let help = format!("give `--schema` a schema file, or one of {}", names.join(", "));
    Failure::usage(format!("cannot tell what format {subject} in"), help)
}
