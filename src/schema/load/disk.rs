//! The loader behind `Schema::open`, which is all that the library knows of the file system and the environment.

use std::io::Read;
use std::{env, fs};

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
            kaitai_folders: env::var_os("KSPATH").map(|paths| env::split_paths(&paths).collect()).unwrap_or_default(),
            ..loader
        }
    }
}
