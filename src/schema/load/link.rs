//! Linking in the schemas that read a container's contents, which it does not import.

use std::path::PathBuf;

use super::{LoadError, Loading, Location};
use crate::schema::syntax::{Linked, Purpose};

/// What to link into a schema as it is loaded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linking {
    /// The places in the library of the formats that `holds: auto` picks from.
    pub(crate) formats: Vec<usize>,
    /// Paths of bytes values, each with the schema to lay on them.
    pub(crate) overlays: Vec<(String, PathBuf)>,
    /// The places in the library of the user's schemas whose `detect` may claim bytes in this one.
    pub(crate) claimants: Vec<usize>,
}

impl Loading<'_> {
    /// Runs once the main schema is loaded. The user's claims come first, so that what was asked for replaces them.
    pub(super) fn link(&mut self, linking: &Linking) -> Result<(), LoadError> {
        let (loader, Some(main)) = (self.loader, self.loaded.modules.first()) else { return Ok(()) };
        let container = main.name.text.clone();
        for entry in linking.claimants.iter().map(|&index| &loader.library()[index]) {
            for (_, path) in loader.detect_of(entry).within.iter().filter(|(name, _)| *name == container) {
                self.link_one(entry.location.clone(), Purpose::Overlay { path: path.clone(), is_asked_for: false })?;
            }
        }
        for (path, schema) in &linking.overlays {
            let purpose = Purpose::Overlay { path: path.clone(), is_asked_for: true };
            let module = self.open_named(schema)?;
            self.loaded.linked.extend(module.map(|module| Linked { module, purpose }));
        }
        for entry in linking.formats.iter().map(|&index| &loader.library()[index]) {
            let purpose = Purpose::Format { detect: loader.detect_of(entry).clone(), is_users: entry.is_users() };
            self.link_one(entry.location.clone(), purpose)?;
        }
        Ok(())
    }

    fn link_one(&mut self, location: Location, purpose: Purpose) -> Result<(), LoadError> {
        let module = self.open(location)?;
        self.loaded.linked.extend(module.map(|module| Linked { module, purpose }));
        Ok(())
    }
}
