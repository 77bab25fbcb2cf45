//! From the paths on the command line to the files to read, and the count of those decoded, failed and skipped.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::console::Console;
use super::failure::{Failure, Outcome, Status};
use super::reader::Reader;
use crate::value::text::counted;

pub(super) struct Listed {
    pub(super) path: PathBuf,
    /// It was found in a folder, so it is passed over if no schema is for it.
    pub(super) in_folder: bool,
}

impl AsRef<Path> for Listed {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

/// Each file once, in the order given. A folder stands for all under it that is not hidden, by name.
pub(super) fn list(paths: &[PathBuf]) -> Result<Vec<Listed>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(Listed { path: path.clone(), in_folder: false });
            continue;
        }
        files.extend(under(path)?.into_iter().map(|path| Listed { path, in_folder: true }));
    }
    if let (true, Some(folder)) = (files.is_empty(), paths.first()) {
        return Err(none_in(folder));
    }
    let mut seen = FxHashSet::default();
    files.retain(|file| seen.insert(file.path.clone()));
    Ok(files)
}

pub(super) fn none_in(folder: &Path) -> Failure {
    Failure::usage(format!("there are no files in {}", folder.display()), None)
}

/// The files under a folder that are not hidden, by name.
pub(super) fn under(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| {
            let name = error.path().unwrap_or(folder).display().to_string();
            Failure::reading(&name, &error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()))
        })?;
        if entry.file_type().is_file() || (entry.path_is_symlink() && entry.path().is_file()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// What has become of the files so far.
#[derive(Default)]
pub(super) struct Tally {
    status: Status,
    decoded: u64,
    failed: u64,
    skipped: u64,
    /// The last failure's messages. A bad option or query gives the same for every file.
    last: Vec<String>,
}

impl Tally {
    /// Counts a file and shows its messages. It was decoded with some verdict, skipped, or not decoded.
    pub(super) fn add(&mut self, result: Result<Option<Failure>, Failure>, console: Console) {
        let (count, failure) = match result {
            Ok(Some(verdict)) => (&mut self.decoded, verdict),
            Ok(None) => (&mut self.skipped, Failure::default()),
            Err(failure) => (&mut self.failed, failure),
        };
        *count += 1;
        self.status = self.status.max(failure.status);
        let messages = Vec::from_iter(failure.reports.iter().map(|report| report.message().to_owned()));
        if !messages.is_empty() && messages != self.last {
            console.tell(&failure);
            self.last = messages;
        }
    }

    pub(super) fn any_decoded(&self) -> bool {
        self.decoded > 0
    }

    pub(super) fn finish(self, reader: &Reader, console: Console) -> Outcome {
        if self.decoded + self.failed == 0 {
            return Err(reader.no_schema_for_any());
        }
        if self.skipped > 0 {
            let why = reader.folder_hint().map_or(" that no schema is for".to_owned(), |hint| format!("; {hint}"));
            console.note(&format!("skipped {}{why}", counted(self.skipped, "file")));
        }
        Ok(self.status)
    }
}
