//! Schemas that are loaded once, for a program that reads many files.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::schema::Schema;
use crate::schema::load::{Loader, Location, Origin};

/// A [`Loader`] that keeps the schemas that it has loaded. One is loaded again once any of its files has changed.
pub struct SchemaCache {
    loader: Loader,
    loaded: Mutex<FxHashMap<Location, Arc<Schema>>>,
}

impl SchemaCache {
    /// An empty cache.
    pub fn new(loader: Loader) -> SchemaCache {
        SchemaCache { loader, loaded: Mutex::default() }
    }

    /// Like [`Loader::open`].
    pub fn open(&self, name: impl AsRef<Path>) -> Result<Arc<Schema>, Error> {
        self.get(&self.loader.location_of(name.as_ref()), Origin::Named(name.as_ref()))
    }

    /// Like [`Loader::detect`].
    pub fn detect(&self, file_name: &str, bytes: &[u8]) -> Result<Option<Arc<Schema>>, Error> {
        let candidates = self.loader.candidates(Some(file_name), bytes, |_| true);
        let load = |entry: usize| self.get(&self.loader.library()[entry].location, Origin::Entry(entry));
        Ok(self.loader.pick(&candidates, file_name, bytes, load)?.map(|(_, schema)| schema))
    }

    fn get(&self, location: &Location, origin: Origin) -> Result<Arc<Schema>, Error> {
        let known = self.loaded().get(location).cloned();
        if let Some(schema) = known.filter(|schema| self.loader.still_reads(schema.sources())) {
            return Ok(schema);
        }
        let schema = Arc::new(self.loader.load(origin, &[])?);
        self.loaded().insert(location.clone(), schema.clone());
        Ok(schema)
    }

    fn loaded(&self) -> MutexGuard<'_, FxHashMap<Location, Arc<Schema>>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
