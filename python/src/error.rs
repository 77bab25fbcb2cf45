//! The library's errors as Python's exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use schema_decode::Error;

pyo3::import_exception!(schema_decode._errors, DataError);
pyo3::import_exception!(schema_decode._errors, EditError);
pyo3::import_exception!(schema_decode._errors, SchemaError);

/// The module's words for what the library's messages call by their names in Rust or on the command line.
const GLOSSARY: &[(&str, &str)] = &[
    ("`Limits::", "`sd.Limits."),
    ("`-I`", "`include=`"),
    ("`Format::Hex` and `Format::Gaps`", "the formats `hex` and `gaps`"),
    ("the original of `Schema::encode`", "`like=`"),
    ("an original for `Schema::encode`", "`like=`"),
];

fn reworded(text: impl ToString) -> String {
    GLOSSARY.iter().fold(text.to_string(), |text, (ours, theirs)| text.replace(ours, theirs))
}

fn with_help(message: impl ToString, help: Option<&str>) -> String {
    reworded(message.to_string() + &help.map(|help| format!(" ({help})")).unwrap_or_default())
}

pub(crate) fn of_data(error: &schema_decode::DataError) -> PyErr {
    let message = with_help(error, error.help.as_deref());
    DataError::new_err((message, error.path.clone(), error.offset, error.length, error.within.clone()))
}

/// For a failure to load a schema, or to ask something of one.
pub(crate) fn of_reading(error: Error) -> PyErr {
    match error {
        Error::Data(error) => of_data(&error),
        Error::Io { path, error } => of_file(&path, &error),
        Error::Write(error) => error.into(),
        other => SchemaError::new_err(reworded(other)),
    }
}

/// For a refused edit. A place in its tree is left out, since that is a text that the user has never seen.
pub(crate) fn of_editing(error: Error) -> PyErr {
    EditError::new_err(match &error {
        Error::Schema(error) => {
            Vec::from_iter(error.mistakes().map(|mistake| with_help(mistake.message, mistake.help))).join("\n")
        }
        other => reworded(other),
    })
}

/// The subclass of `OSError` that `open` would raise, with the file's name.
pub(crate) fn of_file(path: &Path, error: &std::io::Error) -> PyErr {
    let (text, path) = (error.to_string(), path.as_os_str().to_owned());
    let Some(code) = error.raw_os_error() else {
        return std::io::Error::new(error.kind(), format!("cannot read {}: {text}", path.display())).into();
    };
    let reason = text.split(" (os error").next().unwrap_or_default().to_owned();
    // The fourth argument is the number of an error on Windows, and is ignored elsewhere.
    PyOSError::new_err((code, reason, path, cfg!(windows).then_some(code)))
}

/// Turns a panic into an ordinary exception. PyO3's own would pass an `except Exception`.
pub(crate) fn caught<R>(work: impl FnOnce() -> PyResult<R>) -> PyResult<R> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(PyRuntimeError::new_err(format!("a bug in schema_decode: {}", message.unwrap_or("it panicked"))))
    })
}
