//! The operations that change a file. Each gives the warnings for its caller to pass on.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use schema_decode::{Bookmark, Edited, Kind};

use crate::error::{self, EditError, caught};
use crate::file::{Settings, Source, State};
use crate::schema::Schema;
use crate::value::{Key, Value};

impl State {
    fn assign(&mut self, changes: &[(Bookmark, &str)]) -> PyResult<Vec<String>> {
        if Arc::strong_count(&self.lent) > 1 {
            self.replace(self.document.bytes().to_vec())?;
        }
        self.document.assign(changes).map_err(error::of_editing)
    }

    /// Goes on with other bytes, and leaves the old ones to the NumPy arrays that view them.
    fn replace(&mut self, bytes: Vec<u8>) -> PyResult<()> {
        let old = self.document.replace(bytes).map_err(error::of_editing)?;
        *std::mem::take(&mut self.lent).lock().unwrap_or_else(PoisonError::into_inner) = Some(old);
        Ok(())
    }

    fn outside_batch(&self, what: &str) -> PyResult<()> {
        if self.batch.is_some() {
            Err(EditError::new_err(format!("{what} must wait for the end of `sd.batch`")))
        } else {
            Ok(())
        }
    }
}

/// Sets a field or an item of `value` to a tree in JSON, or with no key all of it.
#[pyfunction]
pub(crate) fn assign(py: Python, value: &Value, key: Option<Key>, tree: String) -> PyResult<Vec<String>> {
    value.file.at_length(py, |state| {
        let parent = value.within(state)?;
        let target = match &key {
            Some(key) => key.find(parent)?,
            None => state.outside_batch("adding or removing items").map(|()| parent)?,
        };
        let is_replaced = key.is_some() && matches!(target.kind(), Kind::Struct | Kind::Array | Kind::Map);
        let (path, target) = (is_replaced.then(|| target.path()), target.bookmark());
        if let Some(batch) = &mut state.batch {
            batch.push((target, tree));
            return Ok(Vec::new());
        }
        let warnings = state.assign(&[(target, &tree)])?;
        state.replaced.extend(path.map(|path| (path, value.file.replacements.fetch_add(1, Relaxed))));
        Ok(warnings)
    })
}

/// Refuses to write a value that has been replaced since it was taken. A swap would else leave two of one item.
#[pyfunction]
pub(crate) fn check_current(py: Python, value: &Value) -> PyResult<()> {
    value.file.briefly(py, |state| {
        let path = value.within(state)?.path();
        if state.replaced.get(&path).is_some_and(|&before| before >= value.taken_at) {
            let help = "to swap or shuffle items, use copies from `sd.plain`, or an `sd.batch`";
            return Err(EditError::new_err(format!("{path} has been replaced since this value was taken ({help})")));
        }
        Ok(())
    })
}

/// Carries out each `PATH=VALUE`.
#[pyfunction]
pub(crate) fn carry_out(py: Python, value: &Value, assignments: Vec<String>) -> PyResult<Vec<String>> {
    value.file.at_length(py, |state| {
        state.outside_batch("`sd.set`")?;
        let assignments = Vec::from_iter(assignments.iter().map(String::as_str));
        let Edited { bytes, notes, warnings, .. } = state.document.set(&assignments).map_err(error::of_editing)?;
        state.replace(bytes).map(|()| [notes, warnings].concat())
    })
}

#[pyfunction]
pub(crate) fn begin_batch(py: Python, value: &Value) -> PyResult<()> {
    value.file.briefly(py, |state| state.outside_batch("another batch").map(|()| state.batch = Some(Vec::new())))
}

#[pyfunction]
pub(crate) fn end_batch(py: Python, value: &Value, is_kept: bool) -> PyResult<Vec<String>> {
    value.file.at_length(py, |state| match state.batch.take().filter(|batch| is_kept && !batch.is_empty()) {
        Some(batch) => state.assign(&Vec::from_iter(batch.iter().map(|(target, tree)| (*target, tree.as_str())))),
        None => Ok(Vec::new()),
    })
}

#[pyfunction]
pub(crate) fn dumps<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyBytes>> {
    value.file.briefly(py, |state| state.outside_batch("`sd.dumps`").map(|()| PyBytes::new(py, state.document.bytes())))
}

#[pyfunction]
pub(crate) fn encode(
    py: Python,
    tree: String,
    schema: &Schema,
    like: Option<Source>,
    settings: Settings,
) -> PyResult<(Vec<u8>, Vec<String>)> {
    let write = || {
        let (schema, like) = (schema.get(settings.deep)?, like.map(|like| like.open(None)).transpose()?);
        let like = like.as_ref().map(AsRef::as_ref);
        settings.with_options(|options| schema.encode(&tree, like, options).map_err(error::of_editing))
    };
    let Edited { bytes, notes, warnings, .. } = py.detach(|| caught(write))?;
    Ok((bytes, [notes, warnings].concat()))
}
