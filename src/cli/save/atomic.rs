//! Atomic replacement: a temporary file that is renamed once it is whole, and removed on any other way out.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use super::signals;
use crate::cli::console::Console;

/// On Windows, a rename fails while a virus scanner or another edit has the target open for a moment.
const RENAMES_TRIED: u32 = 100;
const RENAME_PAUSE: Duration = Duration::from_millis(20);

/// The paths of all temporary files. Making, renaming and removing one all hold this lock.
static PENDING: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn pending() -> MutexGuard<'static, Vec<PathBuf>> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file, for an exit that runs no destructors. From then on, a thread that touches one blocks.
pub(in crate::cli) fn discard_all() {
    let pending = pending();
    pending.iter().for_each(|path| _ = fs::remove_file(path));
    std::mem::forget(pending);
}

/// The canonical path, or else an absolute one: some of Windows' file systems, such as RAM disks, can give no other.
pub(super) fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

pub(super) struct AtomicFile {
    pub(super) file: File,
    path: PathBuf,
    target: PathBuf,
}

impl AtomicFile {
    /// A hidden file beside `target`, with the permissions that any new file gets.
    pub(super) fn new(target: &Path) -> io::Result<AtomicFile> {
        signals::before_termination(discard_all);
        let mut pending = pending();
        let folder = target.parent().unwrap_or(target);
        // tempfile's `keep` would fail for a path of over 260 characters on Windows.
        let mut builder = tempfile::Builder::new();
        let made = builder.prefix(".decode-").disable_cleanup(true).make_in(folder, |path| File::create_new(path))?;
        let (path, file) = (made.path().to_owned(), made.into_file());
        pending.push(path.clone());
        Ok(AtomicFile { file, path, target: target.to_owned() })
    }

    /// Takes the owner, the group and the permissions of another file.
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub(super) fn inherit(&self, model: &Metadata, console: Console) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but anyone may choose among their own groups.
            _ = fchown(&self.file, None, Some(model.gid()));
            _ = fchown(&self.file, Some(model.uid()), None);
            let (uid, gid) = (model.uid(), model.gid());
            if self.file.metadata().is_ok_and(|own| (own.uid(), own.gid()) != (uid, gid)) {
                console.warn(format!("{} cannot keep the owner and group {uid}:{gid}", self.target.display()));
            }
        }
        // This comes last, since a change of owner clears the set-id bits. Some file systems keep no permissions.
        _ = self.file.set_permissions(model.permissions());
    }

    /// Renames it to its target. A symbolic link there is itself replaced, and never what it leads to.
    pub(super) fn commit(self) -> io::Result<()> {
        self.rename(|path, target| {
            for _ in 0..RENAMES_TRIED {
                match fs::rename(path, target) {
                    // Access is denied, or sharing is violated.
                    Err(error) if cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32)) => sleep(RENAME_PAUSE),
                    outcome => return outcome,
                }
            }
            Err(io::Error::other("another program may have it open"))
        })
    }

    /// Like [`AtomicFile::commit`], but fails if the target exists.
    pub(super) fn commit_new(self) -> io::Result<()> {
        self.rename(|path, target| {
            // tempfile gives Windows the paths as they are, and only canonical ones may have over 260 characters.
            let path = if cfg!(windows) { resolved(path)? } else { path.to_owned() };
            let target = path.with_file_name(target.file_name().unwrap_or_default());
            Ok(tempfile::TempPath::try_from_path(path)?.persist_noclobber(target)?)
        })
    }

    fn rename(self, rename: impl FnOnce(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
        let mut pending = pending();
        rename(&self.path, &self.target)?;
        pending.retain(|path| *path != self.path);
        Ok(())
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        let mut pending = pending();
        if let Some(index) = pending.iter().position(|path| *path == self.path) {
            _ = fs::remove_file(pending.swap_remove(index));
        }
    }
}
