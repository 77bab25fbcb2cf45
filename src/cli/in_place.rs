//! Replaces a file by an edit of itself, with no lost update.
//!
//! Edits of one file take turns by an advisory lock. Other programs do not take that lock, so the file
//! is also compared with what was read, just before the rename.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::console::Console;
use super::data_file::{DataFile, is_standard};
use super::destination::{Destination, is_same_file, refuse_read_only};
use super::draft::Draft;
use super::failure::Failure;

/// A file that is being edited. Other edits of it wait until this is dropped.
pub(super) struct InPlace<'p> {
    path: &'p Path,
    console: Console,
    _lock: Option<File>,
}

impl<'p> InPlace<'p> {
    /// Locks `output` if it is the file `original`, under any name.
    pub(super) fn lock(original: &Path, output: &'p Path, console: Console) -> Option<Self> {
        let is_in_place = !is_standard(original) && !is_standard(output) && is_same_file(original, output);
        is_in_place.then(|| InPlace { path: output, console, _lock: lock(output, console) })
    }

    /// Puts `new` in the place of `old`, through `destination`. Any backup is complete before that.
    pub(super) fn replace(self, destination: Destination, old: &[u8], new: &[u8], backup: bool) -> Result<(), Failure> {
        let backup_path = &self.path.with_file_name({
            let mut name = self.path.file_name().unwrap_or_default().to_owned();
            name.push(".bak");
            name
        });
        let failed = |error| Failure::writing(&backup_path.display().to_string(), &error);
        let backup = backup.then(|| self.draft_backup(backup_path, old)).transpose().map_err(failed)?;
        destination.put_if(new, || {
            if DataFile::open(self.path)?.bytes() != old {
                let message = format!("{} was changed by another program during this edit", self.path.display());
                return Err(Failure::usage(message, "nothing was written; edit the file as it is now".to_owned()));
            }
            backup.map_or(Ok(()), Draft::commit).map_err(failed)
        })
    }

    fn draft_backup(&self, path: &Path, old: &[u8]) -> io::Result<Draft> {
        match fs::symlink_metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(_) if self.path.is_symlink() && is_same_file(self.path, path) => {
                return Err(io::Error::other("it is the file that is being edited"));
            }
            Ok(found) if found.is_file() => refuse_read_only(path, &found)?,
            _ => {}
        }
        let mut draft = Draft::new(&std::path::absolute(path)?)?;
        draft.inherit(&fs::metadata(self.path)?, self.console);
        draft.file.write_all(old)?;
        draft.file.sync_all()?;
        Ok(draft)
    }
}

/// Takes `flock` on the file. None where the file system has no locks, or one holder keeps it too long:
/// that may be a parent, as in `flock FILE decode set FILE …`.
#[cfg(unix)]
fn lock(path: &Path, console: Console) -> Option<File> {
    use std::time::{Duration, Instant};

    use rustix::fs::{FlockOperation, flock};
    use same_file::Handle;

    const POLL: Duration = Duration::from_millis(5);
    const PATIENCE: Duration = Duration::from_secs(10);
    loop {
        let (file, start) = (File::open(path).ok()?, Instant::now());
        let identity = Handle::from_file(file.try_clone().ok()?).ok()?;
        loop {
            let locked = flock(&file, FlockOperation::NonBlockingLockExclusive);
            // An edit ends by renaming another file to the path, and the lock on the old one is then worthless.
            if Handle::from_path(path).ok()? != identity {
                break;
            }
            match locked {
                Ok(()) => return Some(file),
                Err(rustix::io::Errno::WOULDBLOCK) if start.elapsed() < PATIENCE => std::thread::sleep(POLL),
                Err(rustix::io::Errno::WOULDBLOCK) => {
                    console.warn(format!("another program keeps {} locked; going on without", path.display()));
                    return None;
                }
                Err(_) => return None,
            }
        }
    }
}

/// A lock on Windows is mandatory, and would keep out readers and the rename.
#[cfg(not(unix))]
fn lock(_: &Path, _: Console) -> Option<File> {
    None
}
