//! Structs and arrays as Python objects. Each is a bookmark in its file, and reads only what it is asked for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyAttributeError, PyIndexError, PyKeyError, PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyList, PySlice, PyString, PyTuple};
use schema_decode::{self as sd, Bookmark, Kind};

use crate::error;
use crate::file::{File, State};
use crate::plain::plain;

/// A `repr` shows so many fields or items, and so many characters or bytes of each.
const PARTS_SHOWN: usize = 16;
const LENGTH_SHOWN: usize = 40;

/// A struct or an array of a loaded file: a place, whose content follows the file's edits.
#[pyclass(frozen, subclass, module = "schema_decode")]
pub(crate) struct Value {
    pub(crate) file: Arc<File>,
    bookmark: Bookmark,
    /// Its file's count of replacements when it was taken.
    pub(crate) taken_at: u64,
}

/// What a value is in Python. A list is made only once the file is unlocked.
#[derive(IntoPyObject)]
pub(crate) enum Object<'py> {
    One(Bound<'py, PyAny>),
    List(Vec<Object<'py>>),
}

impl<'py> Object<'py> {
    pub(crate) fn of(py: Python<'py>, file: &Arc<File>, value: sd::Value) -> PyResult<Object<'py>> {
        let taken_at = file.replacements.load(Relaxed);
        let base = || PyClassInitializer::from(Value { file: file.clone(), bookmark: value.bookmark(), taken_at });
        let integer = |value: i128| match i64::try_from(value) {
            Ok(small) => small.into_bound_py_any(py),
            Err(_) => value.into_bound_py_any(py),
        };
        Ok(Object::One(match value.kind() {
            Kind::Bool(truth) => truth.into_bound_py_any(py)?,
            Kind::Int(value) | Kind::Enum { value, name: None } => integer(value)?,
            Kind::BigInt(digits) if digits.starts_with('-') => digits.parse::<i128>()?.into_bound_py_any(py)?,
            Kind::BigInt(digits) => digits.parse::<u128>()?.into_bound_py_any(py)?,
            Kind::F32(number) => number.into_bound_py_any(py)?,
            Kind::F64(number) => number.into_bound_py_any(py)?,
            Kind::Text(text) => text.into_bound_py_any(py)?,
            Kind::Enum { name: Some(name), .. } => name.into_bound_py_any(py)?,
            Kind::Bytes(bytes) => PyBytes::new(py, &bytes).into_any(),
            Kind::Flags { names, rest, .. } => {
                let names = names.iter().map(|name| name.into_bound_py_any(py));
                let flags = names.chain((rest != 0).then(|| integer(rest)));
                return flags.map(|flag| flag.map(Object::One)).collect::<PyResult<_>>().map(Object::List);
            }
            Kind::Struct | Kind::Map => Bound::new(py, base().add_subclass(Struct))?.into_any(),
            Kind::Array => Bound::new(py, base().add_subclass(Array))?.into_any(),
            Kind::Error(error) => return Err(error::of_data(&error)),
            Kind::Null => py.None().into_bound(py),
            other => return Err(PyTypeError::new_err(format!("{} is of an unknown kind: {other:?}", value.path()))),
        }))
    }
}

/// What a value is called in its parent.
#[derive(FromPyObject)]
pub(crate) enum Key {
    Index(i64),
    Name(String),
}

impl Key {
    pub(crate) fn find<'d>(&self, parent: sd::Value<'d>) -> PyResult<sd::Value<'d>> {
        match self {
            Key::Name(name) => field(parent, name).ok_or_else(|| PyKeyError::new_err(name.clone())),
            &Key::Index(index) => item(parent, index),
        }
    }
}

fn field<'d>(parent: sd::Value<'d>, name: &str) -> Option<sd::Value<'d>> {
    // A name that a map has twice is told apart only among all its entries: `name#2`.
    let numbered = || parent.entries().into_iter().find(|(known, _)| known == name).map(|(_, entry)| entry);
    parent.get(name).or_else(|| name.contains('#').then(numbered)?)
}

fn item(parent: sd::Value, index: i64) -> PyResult<sd::Value> {
    let place = u64::try_from(index).ok().or_else(|| parent.len().checked_add_signed(index));
    place.and_then(|place| parent.item(place)).ok_or_else(|| match parent.kind() {
        Kind::Struct => PyTypeError::new_err(format!("{} is a struct, whose fields go by name", parent.path())),
        _ => PyIndexError::new_err(format!("{} has {} items, and no [{index}]", parent.path(), parent.len())),
    })
}

fn index_of(key: &Bound<PyAny>) -> PyResult<i64> {
    key.extract().map_err(|error: PyErr| match error.is_instance_of::<PyOverflowError>(key.py()) {
        true => PyIndexError::new_err(format!("no array has an item [{key}]")),
        false => error,
    })
}

fn no_field(parent: sd::Value, name: &str) -> PyErr {
    PyAttributeError::new_err(format!("{} has no field `{name}`", parent.path()))
}

impl Value {
    /// It is an error only where an edit has taken it away.
    pub(crate) fn within<'s>(&self, state: &'s State) -> PyResult<sd::Value<'s>> {
        let value = state.at(self.bookmark);
        if let Kind::Error(error) = value.kind() { Err(error::of_data(&error)) } else { Ok(value) }
    }

    pub(crate) fn briefly<R>(&self, py: Python, work: impl FnOnce(sd::Value) -> PyResult<R>) -> PyResult<R> {
        self.file.briefly(py, |state| work(self.within(state)?))
    }

    pub(crate) fn at_length<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(sd::Value) -> PyResult<R> + Send,
    ) -> PyResult<R> {
        self.file.at_length(py, |state| work(self.within(state)?))
    }

    fn part<'py>(
        &self,
        py: Python<'py>,
        find: impl for<'d> FnOnce(sd::Value<'d>) -> PyResult<sd::Value<'d>>,
    ) -> PyResult<Object<'py>> {
        self.briefly(py, |value| Object::of(py, &self.file, find(value)?))
    }

    fn names(&self, py: Python) -> PyResult<Vec<String>> {
        self.briefly(py, |value| Ok(value.entries().into_iter().map(|(name, _)| name).collect()))
    }
}

#[pymethods]
impl Value {
    /// Values are equal if their contents are.
    fn __eq__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = other.py();
        match other.cast::<Value>() {
            Ok(other) => plain(py, self, true)?.eq(plain(py, other.get(), true)?)?.into_bound_py_any(py),
            Err(_) if other.is_instance_of::<PyList>() || other.is_instance_of::<pyo3::types::PyDict>() => {
                plain(py, self, true)?.eq(other)?.into_bound_py_any(py)
            }
            Err(_) => Ok(py.NotImplemented().into_bound(py)),
        }
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        self.file.briefly(py, |state| {
            let Ok(value) = self.within(state) else { return Ok("<a value that an edit has removed>".into()) };
            let (mut shown, is_array) = (Vec::new(), matches!(value.kind(), Kind::Array));
            let items =
                value.items().take(if is_array { PARTS_SHOWN + 1 } else { 0 }).map(|item| (String::new(), item));
            let parts = items.chain(value.entries().into_iter().map(|(name, part)| (name + "=", part)));
            for (index, (name, part)) in parts.take(PARTS_SHOWN + 1).enumerate() {
                shown.push(if index < PARTS_SHOWN { name + &self.outline(py, part)? } else { "…".into() });
            }
            let colon = if shown.is_empty() { "" } else { ": " };
            let is_root = value.path() == state.document.root().path();
            let place = if is_root { String::new() } else { format!(" at {}", value.path()) };
            Ok(format!("<{}{place}{colon}{}>", label(value), shown.join(", ")))
        })
    }
}

impl Value {
    /// One of its parts in a few words.
    fn outline(&self, py: Python, part: sd::Value) -> PyResult<String> {
        Ok(match part.kind() {
            Kind::Struct | Kind::Array | Kind::Map | Kind::Ref(_) => format!("<{}>", label(part)),
            Kind::Error(_) => "<error>".into(),
            Kind::Bytes(bytes) if bytes.len() > LENGTH_SHOWN => format!("<{} bytes>", bytes.len()),
            Kind::Text(text) if text.len() > LENGTH_SHOWN => {
                let start = String::from_iter(text.chars().take(LENGTH_SHOWN));
                format!("{}{}", PyString::new(py, &start).repr()?, if start.len() < text.len() { "…" } else { "" })
            }
            _ => Object::of(py, &self.file, part)?.repr()?,
        })
    }
}

impl Object<'_> {
    fn repr(&self) -> PyResult<String> {
        match self {
            Object::One(object) => Ok(object.repr()?.to_string()),
            Object::List(items) => {
                Ok(format!("[{}]", items.iter().map(Object::repr).collect::<PyResult<Vec<_>>>()?.join(", ")))
            }
        }
    }
}

/// `Point`, or `Point[3]`.
fn label(value: sd::Value) -> String {
    let name = value.type_name();
    let name = name.trim_end_matches('*');
    match value.kind() {
        Kind::Array | Kind::Map => format!("{}[{}]", name.strip_suffix("[]").unwrap_or(name), value.len()),
        _ => name.to_owned(),
    }
}

/// Calls a function of `_editing.py`, where Python's values become trees.
fn editing<'py>(
    py: Python<'py>,
    name: &str,
    arguments: impl pyo3::call::PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("schema_decode._editing")?.call_method1(name, arguments)
}

/// A struct, or an array whose items have names.
///
/// Read and set its fields as `value.name` or `value["name"]`. Iterating gives their names. It has
/// no methods, so that no field is hidden by one.
#[pyclass(frozen, mapping, extends = Value, module = "schema_decode")]
pub(crate) struct Struct;

#[pymethods]
impl Struct {
    fn __getattribute__<'py>(this: &Bound<'py, Self>, name: &Bound<'py, PyString>) -> PyResult<Object<'py>> {
        let (py, text) = (this.py(), name.to_cow()?);
        if text.starts_with("__") && text.ends_with("__") {
            return py.get_type::<PyAny>().call_method1("__getattribute__", (this, name)).map(Object::One);
        }
        this.as_super().get().part(py, |parent| field(parent, &text).ok_or_else(|| no_field(parent, &text)))
    }

    /// PyO3 comes here after an `AttributeError`, and would otherwise raise one with no more than the name.
    fn __getattr__(this: &Bound<Self>, name: &str) -> PyResult<()> {
        this.as_super().get().briefly(this.py(), |parent| Err(no_field(parent, name)))
    }

    fn __getitem__<'py>(this: &Bound<'py, Self>, key: Key) -> PyResult<Object<'py>> {
        this.as_super().get().part(this.py(), |parent| key.find(parent))
    }

    fn __setattr__(this: &Bound<Self>, name: &str, new: &Bound<PyAny>) -> PyResult<()> {
        let exists = |parent: sd::Value| field(parent, name).map(drop).ok_or_else(|| no_field(parent, name));
        this.as_super().get().briefly(this.py(), exists)?;
        editing(this.py(), "assign", (this, name, new)).map(drop)
    }

    fn __setitem__(this: &Bound<Self>, key: &Bound<PyAny>, new: &Bound<PyAny>) -> PyResult<()> {
        editing(this.py(), "assign", (this, key, new)).map(drop)
    }

    fn __delitem__(this: &Bound<Self>, key: &Bound<PyAny>) -> PyResult<()> {
        editing(this.py(), "remove_entry", (this, key)).map(drop)
    }

    fn __contains__(this: &Bound<Self>, name: &Bound<PyAny>) -> PyResult<bool> {
        let Ok(name) = name.extract::<String>() else { return Ok(false) };
        this.as_super().get().briefly(this.py(), |parent| Ok(field(parent, &name).is_some()))
    }

    fn __len__(this: &Bound<Self>) -> PyResult<usize> {
        this.as_super().get().briefly(this.py(), |value| {
            Ok(if matches!(value.kind(), Kind::Map) { value.len() as usize } else { value.entries().len() })
        })
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
        PyList::new(this.py(), Struct::__dir__(this)?)?.try_iter()
    }

    fn __dir__(this: &Bound<Self>) -> PyResult<Vec<String>> {
        this.as_super().get().names(this.py())
    }
}

/// An array. It is indexed, sliced, iterated and edited like a list, and each item is read when it is reached.
#[pyclass(frozen, sequence, extends = Value, module = "schema_decode")]
pub(crate) struct Array;

impl Array {
    /// Applies a list's method to a copy of the items, and makes the result the array's content.
    fn as_list<'py>(
        this: &Bound<'py, Self>,
        method: &str,
        arguments: &[&Bound<'py, PyAny>],
    ) -> PyResult<Bound<'py, PyAny>> {
        editing(this.py(), "as_list", (this, method, PyTuple::new(this.py(), arguments)?))
    }
}

#[pymethods]
impl Array {
    fn __len__(this: &Bound<Self>) -> PyResult<usize> {
        this.as_super().get().briefly(this.py(), |array| Ok(array.len().try_into()?))
    }

    fn __getitem__<'py>(this: &Bound<'py, Self>, key: &Bound<'py, PyAny>) -> PyResult<Object<'py>> {
        let (py, array) = (this.py(), this.as_super().get());
        let Ok(slice) = key.cast::<PySlice>() else {
            let index = index_of(key)?;
            return array.part(py, |array| item(array, index));
        };
        let slice = slice.indices(Array::__len__(this)?.try_into()?)?;
        let indexes = (0..slice.slicelength as i64).map(|nth| slice.start as i64 + nth * slice.step as i64);
        indexes.map(|index| array.part(py, |array| item(array, index))).collect::<PyResult<_>>().map(Object::List)
    }

    fn __iter__(this: Bound<Self>) -> Items {
        Items { array: this.into_super().unbind(), next: AtomicU64::new(0) }
    }

    fn __setitem__(this: &Bound<Self>, key: &Bound<PyAny>, new: &Bound<PyAny>) -> PyResult<()> {
        match key.is_instance_of::<PySlice>() {
            true => Array::as_list(this, "__setitem__", &[key, new]).map(drop),
            false => editing(this.py(), "assign", (this, index_of(key)?, new)).map(drop),
        }
    }

    fn __delitem__(this: &Bound<Self>, key: &Bound<PyAny>) -> PyResult<()> {
        Array::as_list(this, "__delitem__", &[key]).map(drop)
    }

    /// Adds an item at the end. The array's count follows.
    #[pyo3(signature = (item, /))]
    fn append(this: &Bound<Self>, item: &Bound<PyAny>) -> PyResult<()> {
        Array::as_list(this, "append", &[item]).map(drop)
    }

    /// Adds items at the end, in one edit.
    #[pyo3(signature = (items, /))]
    fn extend(this: &Bound<Self>, items: &Bound<PyAny>) -> PyResult<()> {
        Array::as_list(this, "extend", &[items]).map(drop)
    }

    /// Adds an item before the one at `index`.
    #[pyo3(signature = (index, item, /))]
    fn insert(this: &Bound<Self>, index: isize, item: &Bound<PyAny>) -> PyResult<()> {
        Array::as_list(this, "insert", &[PyInt::new(this.py(), index).as_any(), item]).map(drop)
    }
}

/// The iterator of an [`Array`].
#[pyclass(frozen, module = "schema_decode._native")]
struct Items {
    array: Py<Value>,
    next: AtomicU64,
}

#[pymethods]
impl Items {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let (array, index) = (self.array.get(), self.next.fetch_add(1, Relaxed));
        array.briefly(py, |value| value.item(index).map(|item| Object::of(py, &array.file, item)).transpose())
    }
}
