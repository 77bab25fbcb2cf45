//! Where a result goes: standard output, or a file that is replaced whole or not at all.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use anstream::AutoStream;
use same_file::Handle;

use super::atomic::{AtomicFile, resolved};
use crate::cli::console::Console;
use crate::cli::data_file::is_standard;
use crate::cli::failure::Failure;

/// Dropping it without [`Destination::finish`] leaves a file as it was. It does no buffering.
pub(in crate::cli) struct Destination {
    name: String,
    sink: Sink,
}

type Receive = Box<dyn FnOnce(Vec<u8>) -> Result<(), Failure>>;

enum Sink {
    Standard(AutoStream<io::Stdout>),
    /// Standard output, where that is no terminal.
    #[cfg(unix)]
    Redirected(File),
    /// A device or a pipe, which has no content to lose.
    Stream(File),
    /// Kept in memory, and handed over at the end.
    Buffer {
        text: Vec<u8>,
        receive: Receive,
    },
    Replacement(AtomicFile),
}

impl Destination {
    /// Opens the value of `-o`, unless that is one of the files in `read`.
    pub(in crate::cli) fn open(
        path: Option<&Path>,
        read: impl IntoIterator<Item: AsRef<Path>>,
        console: Console,
    ) -> Result<Self, Failure> {
        let Some(path) = path.filter(|path| !is_standard(path)) else {
            return Ok(Destination { name: "the output".into(), sink: standard_output() });
        };
        let name = path.display().to_string();
        if let Some(target) = regular_file(path)
            && read.into_iter().any(|input| regular_file(input.as_ref()).as_ref() == Some(&target))
        {
            let message = format!("the output would overwrite {name}, which is being read");
            return Err(Failure::usage(message, "give `-o` another name".to_owned()));
        }
        let sink = sink(path, console).map_err(|error| Failure::writing(&name, &error))?;
        Ok(Destination { name, sink })
    }

    /// Gathers the result, without colour, and gives it to `receive` once it is whole.
    pub(in crate::cli) fn buffer(receive: impl FnOnce(Vec<u8>) -> Result<(), Failure> + 'static) -> Self {
        Destination { name: "the output".into(), sink: Sink::Buffer { text: Vec::new(), receive: Box::new(receive) } }
    }

    pub(in crate::cli) fn is_terminal(&self) -> bool {
        matches!(self.sink, Sink::Standard(_)) && io::stdout().is_terminal()
    }

    pub(in crate::cli) fn has_colour(&self, console: Console) -> bool {
        match self.sink {
            Sink::Standard(_) => console.output_has_colour(),
            #[cfg(unix)]
            Sink::Redirected(_) => console.output_has_colour(),
            Sink::Buffer { .. } => false,
            _ => console.forces_colour(),
        }
    }

    /// What to say of an error in writing here.
    pub(in crate::cli) fn failure(&self, error: &io::Error) -> Failure {
        Failure::writing(&self.name, error)
    }

    /// Writes the whole result, and finishes.
    pub(in crate::cli) fn put(self, bytes: &[u8]) -> Result<(), Failure> {
        self.put_if(bytes, || Ok(()))
    }

    /// Like [`Destination::put`]. `check` runs just before a file is replaced, and may stop that.
    pub(in crate::cli) fn put_if(
        mut self,
        bytes: &[u8],
        check: impl FnOnce() -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.write_all(bytes).and_then(|()| self.flush()).map_err(|error| self.failure(&error))?;
        let failed = |error| Failure::writing(&self.name, &error);
        match self.sink {
            Sink::Replacement(temporary) => {
                // A full disk may show only now, and must do so before the old file is gone.
                temporary.file.sync_all().map_err(failed)?;
                check()?;
                temporary.commit().map_err(failed)
            }
            Sink::Buffer { text, receive } => receive(text),
            _ => Ok(()),
        }
    }

    pub(in crate::cli) fn finish(self) -> Result<(), Failure> {
        self.put(&[])
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Standard(out) => out,
            #[cfg(unix)]
            Sink::Redirected(file) => file,
            Sink::Stream(file) => file,
            Sink::Buffer { text, .. } => text,
            Sink::Replacement(temporary) => &mut temporary.file,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// The identity of a file. Pipes have none, since opening one may wait.
fn regular_file(path: &Path) -> Option<Handle> {
    if is_standard(path) { Handle::stdin().ok() } else { path.is_file().then(|| Handle::from_path(path).ok())? }
}

fn sink(path: &Path, console: Console) -> io::Result<Sink> {
    // On Windows, `NUL` and pipes have no metadata.
    if cfg!(windows) && is_windows_device(path) {
        return File::options().write(true).open(path).map(Sink::Stream);
    }
    let old = match fs::metadata(path) {
        Ok(old) => Some(old),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    match &old {
        Some(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
        Some(old) if !old.is_file() || is_descriptor => {
            return File::options().append(true).open(path).map(Sink::Stream);
        }
        Some(old) => refuse_read_only(path, old)?,
        None => {}
    }
    // A link stays a link: the file that it leads to is replaced.
    let temporary = AtomicFile::new(&resolved(&link_target(path))?)?;
    old.inspect(|old| temporary.inherit(old, console));
    Ok(Sink::Replacement(temporary))
}

fn is_windows_device(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let is_drive = |name: &OsStr| name.as_encoded_bytes().ends_with(b":");
    matches!(path.components().next(), Some(Component::Prefix(prefix))
        if matches!(prefix.kind(), Prefix::DeviceNS(name) if !is_drive(name)))
}

/// Renaming would get around a protection that holds for this user.
pub(super) fn refuse_read_only(path: &Path, metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.permissions().readonly() && File::options().write(true).open(path).is_err() {
        return Err(io::Error::other("it is read-only"));
    }
    Ok(())
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    // Another edit may replace the file between two looks at one path.
    regular_file(a).is_some_and(|file| a == b || Some(file) == regular_file(b))
}

/// The file that `path` leads to if it is a link, which need not exist yet.
fn link_target(path: &Path) -> PathBuf {
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), target).take(64).last().unwrap_or_default()
}

/// The standard handle searches all that it is given for line ends, which only a terminal needs.
fn standard_output() -> Sink {
    #[cfg(unix)]
    if !io::stdout().is_terminal()
        && let Ok(handle) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()
    {
        return Sink::Redirected(handle.into());
    }
    Sink::Standard(AutoStream::always(io::stdout()))
}
