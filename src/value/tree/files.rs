//! `{"$file": PATH}`: bytes that a tree keeps in a file of their own.

use std::fmt;
use std::sync::Arc;

use super::{Tree, TreeBuf};
use crate::error::source::Diagnostic;

type Read = dyn Fn(&str) -> std::io::Result<Vec<u8>> + Send + Sync;

/// What reads the files that an edit names, if it may name any.
#[derive(Clone, Default)]
pub(crate) struct Files(pub(crate) Option<Arc<Read>>);

impl fmt::Debug for Files {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Files").field(&self.0.is_some()).finish()
    }
}

impl Files {
    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let read =
            self.0.as_ref().ok_or_else(|| format!("cannot read `{path}`: this edit was given no way to read files"))?;
        read(path).map_err(|error| format!("cannot read `{path}`: {error}"))
    }
}

impl TreeBuf<'_> {
    /// Puts the bytes of each `{"$file": PATH}` in its place.
    pub(crate) fn load_files(&mut self, files: &Files) -> Result<(), Diagnostic> {
        if !self.texts.contains("$file") {
            return Ok(());
        }
        for group in 0..self.groups.len() {
            for index in 0..self.groups[group].entries.len() {
                let holder = &self.groups[group];
                let part = Tree { buf: self, entry: &holder.entries[index], spans: holder.spans.get(index) };
                let Some(path) = part.get("$file") else { continue };
                let name = path.as_text().filter(|_| part.len() == 1);
                let name =
                    name.ok_or_else(|| Diagnostic::new(part.span(), "`$file` takes a path, and no other key"))?;
                let bytes = files.read(name).map_err(|message| Diagnostic::new(path.span(), message))?;
                let content = self.add_bytes(bytes);
                self.groups[group].entries[index].content = content;
            }
        }
        Ok(())
    }
}
