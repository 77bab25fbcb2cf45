//! Linking in the schemas that read a container's contents, which it does not import.

use std::path::PathBuf;

use super::{LoadError, Loading, Location};
use crate::error::source::SourceFile;
use crate::schema::grammar;
use crate::schema::syntax::{Body, Dialect, Linked, Name, Purpose, TypeDecl};

/// What to link into a schema as it is loaded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linking {
    /// The places in the library of the formats that `holds: auto` picks from.
    pub(crate) formats: Vec<usize>,
    /// Paths of bytes values, each with the schema to lay on them.
    pub(crate) overlays: Vec<(String, PathBuf)>,
    /// The places in the library of the user's schemas whose `detect` may claim bytes in this one.
    pub(crate) claimants: Vec<usize>,
    /// A type expression that is to be read in place of the root.
    pub(crate) root_type: Option<String>,
}

impl Loading<'_> {
    /// Runs once the main schema is loaded. The user's claims come first, so that what was asked for replaces them.
    pub(super) fn link(&mut self, linking: &Linking) -> Result<(), LoadError> {
        let (loader, Some(main)) = (self.loader, self.loaded.modules.first()) else { return Ok(()) };
        let container = main.name.text.clone();
        linking.root_type.iter().for_each(|text| self.declare_type(text));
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

    /// Adds a typedef named `(text)` to the main schema, unless `text` names one of its types.
    fn declare_type(&mut self, text: &str) {
        let main = &mut self.loaded.modules[0];
        if declares(&main.types, text.rsplit("::").next().unwrap_or(text)) {
            return;
        }
        let file = self.loaded.sources.add(SourceFile { name: "type".into(), path: None, text: text.into() });
        let ty = match grammar::ty(text, file, Dialect::Native) {
            Ok(ty) => ty,
            Err(mistake) => return self.loaded.diagnostics.push(mistake),
        };
        let (name, body) = (Name { text: format!("({text})"), span: ty.span }, Body::Alias(ty));
        let (doc, generics, params, helpers, types, enums) = Default::default();
        let typedef = TypeDecl { name, doc, generics, params, helpers, body, types, enums };
        match main.types.first_mut() {
            Some(root) if main.dialect == Dialect::Kaitai => root.types.push(typedef),
            _ => main.types.push(typedef),
        }
    }

    fn link_one(&mut self, location: Location, purpose: Purpose) -> Result<(), LoadError> {
        let module = self.open(location)?;
        self.loaded.linked.extend(module.map(|module| Linked { module, purpose }));
        Ok(())
    }
}

fn declares(types: &[TypeDecl], name: &str) -> bool {
    types.iter().any(|ty| ty.name.text == name || declares(&ty.types, name))
}
