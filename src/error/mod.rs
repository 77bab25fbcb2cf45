//! What can go wrong: a bad schema, data that does not fit it, a bad request, or a file.

pub(crate) mod source;

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use crate::error::source::{Diagnostic, Location, Sources, Span};

/// Why a schema could not be loaded or used.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The schema or the query has mistakes.
    Schema(SchemaError),
    /// The data does not fit the schema.
    Data(DataError),
    /// The request names something that is not there, or cannot be met.
    Usage {
        /// What is wrong.
        message: String,
        /// A likely fix.
        help: Option<String>,
    },
    /// A file could not be read.
    Io {
        /// The file.
        path: PathBuf,
        /// The cause.
        error: io::Error,
    },
    /// The output could not be written.
    Write(io::Error),
}

/// Every mistake in a schema or a query. It prints as one `file:line:column: message` line for each.
#[derive(Debug)]
pub struct SchemaError {
    pub(crate) sources: Sources,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// One mistake of a [`SchemaError`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake<'e> {
    /// What is wrong.
    pub message: &'e str,
    /// A likely fix.
    pub help: Option<&'e str>,
    /// Where it is written.
    pub location: Option<Location<'e>>,
}

/// One value that could not be read.
#[derive(Clone, Debug)]
pub struct DataError(pub(crate) Arc<ErrorDetails>);

/// What a [`DataError`] says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ErrorDetails {
    /// The value's path.
    pub path: String,
    /// What was expected and found.
    pub message: String,
    /// A likely fix.
    pub help: Option<String>,
    /// Where the bytes in question start.
    pub offset: u64,
    /// How many there are.
    pub length: u64,
    /// The data that the offset counts in, unless that is the file being decoded.
    pub within: Option<String>,
    /// Where some bytes around the offset start, and those bytes.
    pub excerpt: (u64, Vec<u8>),
    /// The field in the schema.
    pub(crate) span: Option<Span>,
}

impl Deref for DataError {
    type Target = ErrorDetails;

    fn deref(&self) -> &ErrorDetails {
        &self.0
    }
}

impl Error {
    pub(crate) fn usage(message: impl Into<String>, help: impl Into<Option<String>>) -> Error {
        Error::Usage { message: message.into(), help: help.into() }
    }

    /// The error for a name that is none of `known`, which `what` says the kind of.
    pub(crate) fn unknown<'k>(what: &str, name: &str, owner: &str, known: impl IntoIterator<Item = &'k str>) -> Error {
        let known: Vec<&str> = known.into_iter().filter(|known| !known.is_empty()).collect();
        let list = if known.is_empty() { "it has none".to_owned() } else { format!("it has {}", known.join(", ")) };
        let help = match crate::error::source::closest(name, known) {
            Some(best) => format!("did you mean `{best}`? In all, {list}"),
            None => list,
        };
        Error::usage(format!("`{owner}` has no {what} `{name}`"), help)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Schema(error) => error.fmt(f),
            Error::Data(error) => error.fmt(f),
            Error::Usage { message, help: None } => f.write_str(message),
            Error::Usage { message, help: Some(help) } => write!(f, "{message}: {help}"),
            Error::Io { path, error } => write!(f, "cannot read {}: {error}", path.display()),
            Error::Write(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}

impl SchemaError {
    /// The mistakes, in the order of the text.
    pub fn mistakes(&self) -> impl Iterator<Item = Mistake<'_>> {
        self.diagnostics.iter().map(|diagnostic| Mistake::new(diagnostic, &self.sources))
    }
}

impl<'e> Mistake<'e> {
    pub(crate) fn new(Diagnostic { span, message, help }: &'e Diagnostic, sources: &'e Sources) -> Self {
        Mistake { message, help: help.as_deref(), location: sources.locate(*span) }
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.mistakes().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            if let Some(Location { file, line, column, .. }) = diagnostic.location {
                write!(f, "{file}:{line}:{column}: ")?;
            }
            f.write_str(diagnostic.message)?;
            if let Some(help) = &diagnostic.help {
                write!(f, " ({help})")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at 0x{:X}", self.path, self.offset)?;
        if let Some(data) = &self.within {
            write!(f, " in {data}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}
impl std::error::Error for SchemaError {}
impl std::error::Error for DataError {}

impl From<DataError> for Error {
    fn from(error: DataError) -> Error {
        Error::Data(error)
    }
}

/// What went wrong, without the system's number for it.
pub(crate) fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    let text = text.split(" (os error").next().unwrap_or(&text);
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect()
}
