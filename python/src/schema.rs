//! Schemas, and the caches that they come from.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use pyo3::prelude::*;
use rustc_hash::FxHashMap;
use schema_decode::cli::Library;
use schema_decode::{Loader, SchemaCache};

use crate::error::{self, caught};

fn loader(library: &Library, include: &[PathBuf], deep: bool) -> Loader {
    if deep { library.loader(include).with_formats() } else { library.loader(include) }
}

/// The cache for one way of loading. It lasts until the user's own schemas change.
pub(crate) fn cache(include: &[PathBuf], deep: bool) -> Arc<SchemaCache> {
    type Caches = FxHashMap<(Vec<PathBuf>, bool), (Library, Arc<SchemaCache>)>;
    static CACHES: LazyLock<Mutex<Caches>> = LazyLock::new(Mutex::default);
    let (library, key) = (Library::list(), (include.to_vec(), deep));
    let mut caches = CACHES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, cache)) = caches.get(&key).filter(|(known, _)| *known == library) {
        return cache.clone();
    }
    let cache = Arc::new(SchemaCache::new(loader(&library, include, deep)));
    caches.insert(key, (library, cache.clone()));
    cache
}

enum Origin {
    Named(PathBuf),
    Text(String),
}

impl Origin {
    fn load(&self, include: &[PathBuf], deep: bool) -> PyResult<Arc<schema_decode::Schema>> {
        let loaded = match self {
            Origin::Named(name) => cache(include, deep).open(name),
            Origin::Text(text) => loader(&Library::list(), include, deep).parse(text).map(Arc::new),
        };
        loaded.map_err(error::of_reading)
    }
}

/// The description of a format: a native schema, a Kaitai Struct `.ksy` or a Torch config.
///
/// `name` is a path, or the name of a bundled schema or of one in `DECODE_PATH`. `include` lists
/// further folders to look for imports in. Mistakes in the schema raise `SchemaError`.
#[pyclass(frozen, module = "schema_decode")]
pub(crate) struct Schema {
    origin: Origin,
    include: Vec<PathBuf>,
    alone: Arc<schema_decode::Schema>,
    /// With every format linked in.
    deep: OnceLock<Arc<schema_decode::Schema>>,
}

impl Schema {
    fn load(py: Python, origin: Origin, include: Option<Vec<PathBuf>>) -> PyResult<Schema> {
        let include = include.unwrap_or_default();
        let alone = py.detach(|| caught(|| origin.load(&include, false)))?;
        Ok(Schema { origin, include, alone, deep: OnceLock::new() })
    }

    pub(crate) fn get(&self, deep: bool) -> PyResult<Arc<schema_decode::Schema>> {
        match self.deep.get() {
            _ if !deep => Ok(self.alone.clone()),
            Some(known) => Ok(known.clone()),
            None => self.origin.load(&self.include, true).map(|loaded| self.deep.get_or_init(|| loaded).clone()),
        }
    }
}

#[pymethods]
impl Schema {
    #[new]
    #[pyo3(signature = (name, *, include = None))]
    fn new(py: Python, name: PathBuf, include: Option<Vec<PathBuf>>) -> PyResult<Schema> {
        Schema::load(py, Origin::Named(name), include)
    }

    /// Loads a schema from its text.
    #[staticmethod]
    #[pyo3(signature = (text, *, include = None))]
    fn parse(py: Python, text: String, include: Option<Vec<PathBuf>>) -> PyResult<Schema> {
        Schema::load(py, Origin::Text(text), include)
    }

    /// The format's name.
    #[getter]
    fn name(&self) -> &str {
        self.alone.name()
    }

    /// The format's description.
    #[getter]
    fn doc(&self) -> Option<&str> {
        self.alone.doc()
    }

    fn __repr__(&self) -> String {
        format!("<Schema {}>", self.name())
    }
}
