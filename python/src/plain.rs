//! A whole value as dicts and lists. It is read with the interpreter free, and only then turned into objects.

use std::hash::BuildHasher;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyString};
use rustc_hash::{FxBuildHasher, FxHashMap};
use schema_decode::{Tape, Token};

use crate::error;
use crate::value::Value;

/// A dict with up to so many names is a struct's, and others with the same will come.
const MOST_NAMES_KEPT: usize = 128;
/// A blank dict to copy takes as long to make as some dozens of dicts.
const USES_BEFORE_BLANK: usize = 256;
const LONGEST_TEXT_KEPT: usize = 24;
/// After so many containers, the garbage collector is paused. It would go through them again and again, and find nothing.
const CONTAINERS_BEFORE_PAUSE: usize = 500;

/// With `strict`, the first value that cannot be read is raised.
#[pyfunction]
pub(crate) fn plain<'py>(py: Python<'py>, value: &Value, strict: bool) -> PyResult<Bound<'py, PyAny>> {
    let tape = value.at_length(py, |value| Ok(value.tape()))?;
    match tape.problems.errors.first() {
        Some(error) if strict => Err(error::of_data(error)),
        _ => build(py, &tape),
    }
}

/// A list or a map that has not ended, by where its values and their names start on their stacks.
struct Open {
    is_map: bool,
    values: usize,
    names: usize,
}

fn build<'py>(py: Python<'py>, tape: &Tape) -> PyResult<Bound<'py, PyAny>> {
    let (mut values, mut names, mut open) = (Vec::new(), Vec::new(), Vec::new());
    let (mut dicts, mut containers, mut _pause) = (Dicts { py, tape, shapes: FxHashMap::default() }, 0, None);
    let mut texts = Texts([const { None }; 256]);
    for token in tape.tokens() {
        let value = match token {
            Token::Name(name) => {
                names.push(name);
                continue;
            }
            Token::List | Token::Map => {
                open.push(Open { is_map: matches!(token, Token::Map), values: values.len(), names: names.len() });
                continue;
            }
            Token::End => {
                containers += 1;
                if containers == CONTAINERS_BEFORE_PAUSE {
                    _pause = CollectorPause::start(py)?;
                }
                let start = open.pop().expect("a tape opens what it ends");
                let parts = values.drain(start.values..);
                let whole = match start.is_map {
                    true => dicts.make(&names[start.names..], parts)?.into_any(),
                    false => PyList::new(py, parts)?.into_any(),
                };
                names.truncate(start.names);
                whole
            }
            Token::Null => py.None().into_bound(py),
            Token::Bool(truth) => truth.into_bound_py_any(py)?,
            Token::Int(number) => number.into_bound_py_any(py)?,
            Token::BigInt(digits) => py.get_type::<PyInt>().call1((digits,))?,
            Token::Float(number) => number.into_bound_py_any(py)?,
            Token::Text(text) => texts.make(py, text).into_any(),
            Token::Bytes(bytes) => PyBytes::new(py, bytes).into_any(),
            other => return Err(PyTypeError::new_err(format!("a value is of an unknown kind: {other:?}"))),
        };
        values.push(value);
    }
    Ok(values.pop().expect("a tape has one value"))
}

/// Makes dicts. Many with the same names are copies of one, so that they share their keys and never grow.
struct Dicts<'py, 't> {
    py: Python<'py>,
    tape: &'t Tape,
    shapes: FxHashMap<Box<[u32]>, Shape<'py>>,
}

struct Shape<'py> {
    keys: Vec<Bound<'py, PyString>>,
    uses: usize,
    blank: Option<Bound<'py, PyDict>>,
}

impl<'py> Dicts<'py, '_> {
    fn make(&mut self, names: &[u32], values: impl Iterator<Item = Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyDict>> {
        let py = self.py;
        if let Some(Shape { keys, uses, blank }) = self.shapes.get_mut(names) {
            *uses += 1;
            if *uses == USES_BEFORE_BLANK {
                *blank = Some(py.import("schema_decode._dicts")?.call_method1("blank", (&*keys,))?.cast_into()?);
            }
            return filled(blank.as_ref().map_or_else(|| Ok(PyDict::new(py)), |blank| blank.copy())?, keys, values);
        }
        let keys = Vec::from_iter(names.iter().map(|&name| PyString::new(py, self.tape.name(name))));
        let dict = filled(PyDict::new(py), &keys, values)?;
        if names.len() <= MOST_NAMES_KEPT {
            self.shapes.insert(names.into(), Shape { keys, uses: 1, blank: None });
        }
        Ok(dict)
    }
}

/// Makes strings. A short one that came lately, such as an enum's name, is used again.
struct Texts<'py, 't>([Option<(&'t str, Bound<'py, PyString>)>; 256]);

impl<'py, 't> Texts<'py, 't> {
    fn make(&mut self, py: Python<'py>, text: &'t str) -> Bound<'py, PyString> {
        if text.len() > LONGEST_TEXT_KEPT {
            return PyString::new(py, text);
        }
        match &mut self.0[FxBuildHasher.hash_one(text) as u8 as usize] {
            Some((known, object)) if *known == text => object.clone(),
            slot => slot.insert((text, PyString::new(py, text))).1.clone(),
        }
    }
}

fn filled<'py>(
    dict: Bound<'py, PyDict>,
    keys: &[Bound<'py, PyString>],
    values: impl Iterator<Item = Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    keys.iter().zip(values).try_for_each(|(key, value)| dict.set_item(key, value)).map(|()| dict)
}

/// The `gc` module, which is enabled again when this is dropped.
struct CollectorPause<'py>(Bound<'py, PyModule>);

impl<'py> CollectorPause<'py> {
    fn start(py: Python<'py>) -> PyResult<Option<Self>> {
        let collector = py.import("gc")?;
        if !collector.call_method0("isenabled")?.is_truthy()? {
            return Ok(None);
        }
        collector.call_method0("disable").map(|_| Some(CollectorPause(collector)))
    }
}

impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        _ = self.0.call_method0("enable");
    }
}
