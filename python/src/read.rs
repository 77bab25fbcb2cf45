//! The operations that leave a file as it is.

use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use schema_decode::{self as sd, Bookmark, DiffOptions, Format, Kind, OwnedDocument, Storage, Style};

use crate::error;
use crate::file::{File, State};
use crate::value::{Key, Object, Value};

/// A query's answer, which stays what it is when the file is edited.
enum Answer {
    One(Bookmark),
    /// A list that the query has made.
    List(Vec<Answer>),
}

impl Answer {
    fn of(value: sd::Value) -> Answer {
        match value.kind() {
            Kind::Array if value.range().is_none() => Answer::List(value.items().map(Answer::of).collect()),
            Kind::Array | Kind::Struct | Kind::Map => Answer::One(value.anchored().bookmark()),
            _ => Answer::One(value.bookmark()),
        }
    }

    fn object<'py>(&self, py: Python<'py>, file: &Arc<File>, state: &State) -> PyResult<Object<'py>> {
        match self {
            &Answer::One(bookmark) => Object::of(py, file, state.at(bookmark)),
            Answer::List(items) => {
                items.iter().map(|item| item.object(py, file, state)).collect::<PyResult<_>>().map(Object::List)
            }
        }
    }
}

#[pyfunction]
pub(crate) fn query<'py>(py: Python<'py>, value: &Value, expression: &str) -> PyResult<Object<'py>> {
    let answer = value.at_length(py, |value| value.query(expression).map(Answer::of).map_err(error::of_reading))?;
    value.file.briefly(py, |state| answer.object(py, &value.file, state))
}

/// A path, a type's name, a start, an end, and the data that those count in.
type Location = (String, String, Option<(u64, u64)>, Option<String>);

#[pyfunction]
pub(crate) fn locate(py: Python, value: &Value, key: Option<Key>) -> PyResult<Location> {
    value.briefly(py, |parent| {
        let value = key.map_or(Ok(parent), |key| key.find(parent))?;
        let range = value.range().map(|range| (range.start, range.end));
        Ok((value.path(), value.type_name().into_owned(), range, value.within().map(str::to_owned)))
    })
}

#[pyfunction]
pub(crate) fn render(py: Python, value: &Value, format: &str, depth: Option<usize>) -> PyResult<String> {
    let format: Format = format.parse().map_err(|error| PyValueError::new_err(format!("{error}")))?;
    let mut style = Style::default();
    style.depth = depth;
    value.at_length(py, |value| {
        let mut text = Vec::new();
        _ = value.write(format, style, &mut text).map_err(error::of_reading)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    })
}

#[pyfunction]
pub(crate) fn png(py: Python, value: &Value) -> PyResult<Vec<u8>> {
    value.at_length(py, |value| {
        let no_picture = || PyValueError::new_err(format!("{} is not an `image`", value.path()));
        value.png().ok_or_else(no_picture)?.map_err(error::of_reading)
    })
}

/// The changes in JSON, and as lines for people.
#[pyfunction]
pub(crate) fn diff(
    py: Python,
    old: &Value,
    new: &Value,
    ignore: Vec<String>,
    tolerance: f64,
    fields_only: bool,
) -> PyResult<(String, String)> {
    let mut options = DiffOptions::default();
    (options.ignore, options.tolerance, options.fields_only) = (ignore, tolerance, fields_only);
    let compare = |before: &State, after: &State| {
        let diff = old.within(before)?.diff(&new.within(after)?, &options).map_err(error::of_reading)?;
        match diff.problems.iter().find_map(|problems| problems.errors.first()) {
            Some(error) => Err(error::of_data(error)),
            None => Ok((diff.to_json(), diff.to_string())),
        }
    };
    // All threads lock two files in the same order.
    py.detach(|| match Arc::as_ptr(&old.file).cmp(&Arc::as_ptr(&new.file)) {
        std::cmp::Ordering::Equal => old.file.locked(|both| compare(both, both)),
        std::cmp::Ordering::Less => old.file.locked(|before| new.file.locked(|after| compare(before, after))),
        std::cmp::Ordering::Greater => new.file.locked(|after| old.file.locked(|before| compare(before, after))),
    })
}

/// The bytes of an array's records, which NumPy views in place for as long as it keeps this.
#[pyclass(frozen, module = "schema_decode._native")]
pub(crate) struct Loan {
    address: usize,
    length: usize,
    /// One of these two has the document.
    _file: Arc<File>,
    _lent: Arc<Mutex<Option<OwnedDocument>>>,
}

#[pymethods]
impl Loan {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        const IS_READ_ONLY: bool = true;
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "|u1")?;
        interface.set_item("shape", (self.length,))?;
        interface.set_item("data", (self.address, IS_READ_ONLY))?;
        Ok(interface)
    }
}

/// A path, a start, a size, NumPy's letters for the byte order and the kind, and a bit field's bits.
type Column = (String, usize, usize, String, Option<(u32, u32)>);

/// The bytes, the stride and the columns of an array of fixed records.
#[pyfunction]
pub(crate) fn table(py: Python, value: &Value) -> PyResult<Option<(Loan, usize, Vec<Column>)>> {
    let column = |column: sd::Column| {
        let kind = match column.storage {
            Storage::Unsigned => 'u',
            Storage::Signed => 'i',
            Storage::Float => 'f',
            _ => 'V',
        };
        let letters = format!("{}{kind}", if column.is_big_endian { '>' } else { '<' });
        (column.path, column.range.start, column.range.len(), letters, column.bits.map(|bits| (bits.start, bits.end)))
    };
    value.file.briefly(py, |state| {
        let Some(table) = value.within(state)?.table() else { return Ok(None) };
        let (address, length) = (table.bytes.as_ptr().expose_provenance(), table.bytes.len());
        let loan = Loan { address, length, _file: value.file.clone(), _lent: state.lent.clone() };
        Ok(Some((loan, table.stride, table.columns.into_iter().map(column).collect())))
    })
}
