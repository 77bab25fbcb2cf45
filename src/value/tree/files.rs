//! `{"$file": PATH}`: bytes or a picture that a tree keeps in a file of their own.

use std::fmt;
use std::sync::Arc;

use super::{Tree, TreeBuf};
use crate::error::cause;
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
            self.0.as_ref().ok_or_else(|| format!("cannot read {path}: this edit was given no way to read files"))?;
        read(path).map_err(|error| format!("cannot read {path}: {}", cause(&error)))
    }
}

impl TreeBuf<'_> {
    /// Puts the bytes of each `{"$file": PATH}` in its place.
    pub(crate) fn load_files(&mut self, files: &Files) -> Result<(), Diagnostic> {
        if !self.texts.contains("$file") {
            return Ok(());
        }
        if let Some(bytes) = self.root().file(files)? {
            self.root.content = self.add_bytes(bytes);
            return Ok(());
        }
        let (mut parents, mut holders) = (vec![None; self.groups.len()], Vec::new());
        for group in 0..self.groups.len() {
            for index in 0..self.groups[group].entries.len() {
                let holder = &self.groups[group];
                let part = Tree { buf: self, entry: &holder.entries[index], spans: holder.spans.get(index) };
                part.identity().into_iter().for_each(|inner| parents[inner] = Some(group));
                if let Some(bytes) = part.file(files)? {
                    self.groups[group].entries[index].content = self.add_bytes(bytes);
                    holders.push(group);
                }
            }
        }
        while let Some(group) = holders.pop() {
            if self.file_holders.insert(group) {
                holders.extend(parents[group]);
            }
        }
        Ok(())
    }
}

impl Tree<'_> {
    /// Whether it is bytes, as a file gives them, or has a `$file` somewhere below it.
    pub(crate) fn holds_files(self) -> bool {
        self.identity().map_or(self.as_bytes().is_some(), |group| self.buf.file_holders.contains(&group))
    }

    fn file(self, files: &Files) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some(path) = self.get("$file") else { return Ok(None) };
        let name = path.as_text().filter(|_| self.len() == 1);
        let name = name.ok_or_else(|| Diagnostic::new(self.span(), "`$file` takes a path, and no other key"))?;
        files.read(name).map(Some).map_err(|message| Diagnostic::new(path.span(), message))
    }
}
