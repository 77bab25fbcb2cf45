//! Replaces a file by an edit of itself, with no lost update.
//!
//! Edits of one file take turns by an advisory lock. Other programs do not take that lock, so the file
//! is also compared with what was read, just before the rename.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::atomic::AtomicFile;
use super::destination::{Destination, is_same_file, refuse_read_only};
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::Failure;

/// How often a lock is tried, and for how long one holder is waited for.
const POLL: Duration = Duration::from_millis(5);
const PATIENCE: Duration = Duration::from_secs(10);

/// A file that is being edited. Other edits of it wait until this is dropped.
pub(in crate::cli) struct InPlace<'p> {
    path: &'p Path,
    console: Console,
    _lock: Option<File>,
}

impl<'p> InPlace<'p> {
    /// Locks `output` if it is the file `original`, under any name.
    pub(in crate::cli) fn lock(original: &Path, output: &'p Path, console: Console) -> Option<Self> {
        let is_in_place = !is_standard(original) && !is_standard(output) && is_same_file(original, output);
        is_in_place.then(|| InPlace { path: output, console, _lock: lock(output, console) })
    }

    /// Puts `new` in the place of `old`, through `destination`. Any backup is complete before that.
    pub(in crate::cli) fn replace(
        self,
        destination: Destination,
        old: &[u8],
        new: &[u8],
        backup: bool,
    ) -> Result<(), Failure> {
        let backup_path = &self.path.with_file_name({
            let mut name = self.path.file_name().unwrap_or_default().to_owned();
            name.push(".bak");
            name
        });
        let failed = |error| Failure::writing(&backup_path.display().to_string(), &error);
        let backup = backup.then(|| self.prepare_backup(backup_path, old)).transpose().map_err(failed)?;
        destination.put_if(new, || {
            if DataFile::open(self.path)?.bytes() != old {
                let message = format!("{} was changed by another program during this edit", self.path.display());
                return Err(Failure::usage(message, "nothing was written; edit the file as it is now".to_owned()));
            }
            backup.map_or(Ok(()), AtomicFile::commit).map_err(failed)
        })
    }

    fn prepare_backup(&self, path: &Path, old: &[u8]) -> io::Result<AtomicFile> {
        match fs::symlink_metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(_) if self.path.is_symlink() && is_same_file(self.path, path) => {
                return Err(io::Error::other("it is the file that is being edited"));
            }
            Ok(found) if found.is_file() => refuse_read_only(path, &found)?,
            _ => {}
        }
        let mut temporary = AtomicFile::new(&std::path::absolute(path)?)?;
        temporary.inherit(&fs::metadata(self.path)?, self.console);
        temporary.file.write_all(old)?;
        temporary.file.sync_all()?;
        Ok(temporary)
    }
}

/// Takes `flock` on the file. None where the file system has no locks, or one holder keeps it too long:
/// that may be a parent, as in `flock FILE decode set FILE …`.
#[cfg(unix)]
fn lock(path: &Path, console: Console) -> Option<File> {
    use rustix::fs::{FlockOperation, flock};
    use same_file::Handle;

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
                Err(rustix::io::Errno::WOULDBLOCK) => return give_up(path, console),
                Err(_) => return None,
            }
        }
    }
}

/// A lock on the file itself is mandatory on Windows, and would keep out readers and the rename. So this opens a hidden
/// file beside it, which nobody else can open meanwhile, and which the system deletes however the program ends.
#[cfg(windows)]
fn lock(path: &Path, console: Console) -> Option<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    /// Access is denied for a moment while the last holder's file is deleted, and for good in a read-only folder.
    const MOST_DENIALS: u32 = 100;
    let path = super::atomic::resolved(path).ok()?;
    let lock_path = path.with_file_name(format!(".decode-{}.lock", path.file_name()?.display()));
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let saved = || fs::metadata(&path).and_then(|metadata| metadata.modified()).ok();
    let (mut start, mut last_saved, mut denials) = (Instant::now(), saved(), 0);
    while start.elapsed() < PATIENCE {
        match options.open(&lock_path) {
            Ok(file) => return Some(file),
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => denials = 0,
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied && denials < MOST_DENIALS => denials += 1,
            Err(_) => return None,
        }
        std::thread::sleep(POLL);
        if saved() != last_saved {
            (start, last_saved) = (Instant::now(), saved());
        }
    }
    give_up(&path, console)
}

#[cfg(not(any(unix, windows)))]
fn lock(_: &Path, _: Console) -> Option<File> {
    None
}

fn give_up(path: &Path, console: Console) -> Option<File> {
    console.warn(format!("another program keeps {} locked; going on without", path.display()));
    None
}
