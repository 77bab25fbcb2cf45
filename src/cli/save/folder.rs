//! A folder that files are written into, without leaving it or losing what it holds.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::atomic::{AtomicFile, resolved};
use crate::cli::console::Console;
use crate::cli::failure::Failure;

pub(in crate::cli) struct Folder {
    root: PathBuf,
    overwrite: bool,
    /// The files that are being read, which are never replaced.
    read: Vec<PathBuf>,
    console: Console,
}

#[derive(Copy, Clone, PartialEq, Eq)]
pub(in crate::cli) enum Stored {
    Written,
    /// The file was there already, with these very bytes.
    Unchanged,
    /// A different file has that name, and was left alone.
    Kept,
}

impl Folder {
    /// The folder is made with its first file.
    pub(in crate::cli) fn new<'p>(
        root: PathBuf,
        overwrite: bool,
        read: impl Iterator<Item = &'p Path>,
        console: Console,
    ) -> Folder {
        Folder { root, overwrite, read: read.filter_map(|path| resolved(path).ok()).collect(), console }
    }

    pub(in crate::cli) fn path(&self) -> &Path {
        &self.root
    }

    /// Writes a file whole or not at all. `relative` has only plain names.
    pub(in crate::cli) fn put(&self, relative: &Path, content: &[u8]) -> Result<Stored, Failure> {
        let path = self.root.join(relative);
        let stored = self.make_folders(relative).and_then(|()| self.store(&path, content));
        stored.map_err(|error| Failure::writing(&path.display().to_string(), &error))
    }

    fn make_folders(&self, relative: &Path) -> io::Result<()> {
        let mut folder = self.root.clone();
        fs::create_dir_all(&folder)?;
        for name in relative.parent().into_iter().flatten() {
            folder.push(name);
            match fs::symlink_metadata(&folder) {
                Ok(found) if found.is_dir() => {}
                Ok(found) => {
                    let what = if found.is_symlink() { "a link, which may lead outside" } else { "not a folder" };
                    return Err(io::Error::other(format!("{} is {what}", folder.display())));
                }
                Err(_) => fs::create_dir(&folder)?,
            }
        }
        Ok(())
    }

    fn store(&self, path: &Path, content: &[u8]) -> io::Result<Stored> {
        let old = fs::symlink_metadata(path).ok();
        if let Some(old) = &old {
            if old.is_file() && old.len() == content.len() as u64 && fs::read(path)? == content {
                return Ok(Stored::Unchanged);
            } else if !self.overwrite {
                return Ok(Stored::Kept);
            } else if resolved(path).is_ok_and(|path| self.read.contains(&path)) {
                return Err(io::Error::other("it is being read"));
            }
        }
        let mut temporary = AtomicFile::new(path)?;
        old.iter().filter(|old| old.is_file()).for_each(|old| temporary.inherit(old, self.console));
        temporary.file.write_all(content)?;
        if old.is_some() { temporary.commit() } else { temporary.commit_new() }?;
        Ok(Stored::Written)
    }
}
