//! The bytes of a file or of standard input.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::Console;
use super::failure::Failure;
use super::mapping::Mapping;
use crate::bytes::text_file;

/// Below this size, a copy costs less than a mapping.
const SMALLEST_MAPPED: u64 = 1 << 20;
/// A pipe or a device may never end.
const LONGEST_STREAM: u64 = 2 << 30;

#[derive(Clone)]
pub(super) struct DataFile {
    pub(super) path: PathBuf,
    /// What messages call it.
    pub(super) name: String,
    content: Arc<Content>,
}

enum Content {
    Copied(Vec<u8>),
    Mapped(Mapping),
}

/// Whether `path` stands for standard input or output.
pub(super) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn display_name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

impl DataFile {
    /// Opens a file, and maps it if it is large.
    pub(super) fn open(path: &Path) -> Result<DataFile, Failure> {
        DataFile::load(path, true)
    }

    /// Reads a file into memory, where later changes to it do not show.
    pub(super) fn copy(path: &Path) -> Result<DataFile, Failure> {
        DataFile::load(path, false)
    }

    /// A file that has been read already.
    pub(super) fn holding(path: &Path, bytes: Vec<u8>) -> DataFile {
        DataFile { path: path.to_owned(), name: display_name(path), content: Arc::new(Content::Copied(bytes)) }
    }

    fn load(path: &Path, may_map: bool) -> Result<DataFile, Failure> {
        let name = display_name(path);
        let content = if is_standard(path) { stream(io::stdin().lock()) } else { content(path, &name, may_map) };
        let content = content.map_err(|error| Failure::reading(&name, &error))?;
        Ok(DataFile { path: path.to_owned(), name, content: Arc::new(content) })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        match &*self.content {
            Content::Copied(bytes) => bytes,
            Content::Mapped(mapping) => mapping.as_ref(),
        }
    }

    pub(super) fn text(&self, console: Console) -> Result<String, Failure> {
        self.borrowed_text(console).map(Cow::into_owned)
    }

    pub(super) fn borrowed_text(&self, console: Console) -> Result<Cow<'_, str>, Failure> {
        let text = text_file::borrow(self.bytes());
        let text = text.map_err(|why| Failure::usage(format!("{} is not text: {why}", self.name), None))?;
        if let Some(warning) = text_file::legacy_warning(&self.name, self.bytes()) {
            console.warn(warning);
        }
        Ok(text)
    }

    /// The name without its folder; none for standard input.
    pub(super) fn file_name(&self) -> Option<String> {
        self.path.file_name().filter(|_| !is_standard(&self.path)).map(|name| name.to_string_lossy().into_owned())
    }
}

fn content(path: &Path, name: &str, may_map: bool) -> io::Result<Content> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    if !metadata.is_file() {
        return stream(file);
    }
    // Some file systems cannot map, and can still be read.
    if may_map
        && metadata.len() >= SMALLEST_MAPPED
        && let Ok(mapping) = Mapping::new(&file, name)
    {
        return Ok(Content::Mapped(mapping));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(Content::Copied(bytes))
}

fn stream(source: impl Read) -> io::Result<Content> {
    let mut bytes = Vec::new();
    if source.take(LONGEST_STREAM).read_to_end(&mut bytes)? as u64 == LONGEST_STREAM {
        let limit = LONGEST_STREAM >> 30;
        return Err(io::Error::other(format!("it reaches the limit of {limit} GiB for a stream; save it as a file")));
    }
    Ok(Content::Copied(bytes))
}
