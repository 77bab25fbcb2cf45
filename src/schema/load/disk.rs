//! The loader behind `Schema::open`, which is all that the library knows of the file system and the environment.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

use super::Loader;
use crate::schema::yaml;

impl Loader {
    /// A loader that reads from the file system, and looks in `KSPATH` for a `.ksy`'s imports, as Kaitai Struct does.
    pub fn file_system() -> Loader {
        let loader = Loader::new(|path| {
            let mut bytes = Vec::new();
            if path.is_dir() {
                return Err(std::io::ErrorKind::IsADirectory.into());
            }
            fs::File::open(path)?.take(yaml::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Ok(bytes)
        });
        Loader {
            canonical: |path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
            list: Arc::new(schemas_in),
            kaitai_folders: env::var_os("KSPATH").map(|paths| env::split_paths(&paths).collect()).unwrap_or_default(),
            ..loader
        }
    }
}

/// The schemas under a folder, the shallowest first. What cannot be read is passed over.
pub(crate) fn schemas_in(folder: &Path) -> Vec<PathBuf> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_schema = |entry: &DirEntry| {
        let extension = entry.path().extension().unwrap_or_default();
        entry.file_type().is_file() && ["yaml", "yml", "ksy"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown);
    let mut schemas = Vec::from_iter(entries.flatten().filter(is_schema));
    schemas.sort_by_key(DirEntry::depth);
    schemas.into_iter().map(DirEntry::into_path).collect()
}
