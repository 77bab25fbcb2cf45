//! The user's own schemas: those in the folders of `DECODE_PATH`, and in their configuration folder.

use std::env;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::schema::load::{Loader, schemas_in};

/// A loader that reads files, looks for imports in `include`, and knows the user's schemas by name.
pub(super) fn loader(include: &[PathBuf]) -> Loader {
    Library::list().loader(include)
}

/// The user's schemas at some time. Two are equal if no file has come, gone or been saved in between.
#[derive(PartialEq)]
pub struct Library {
    folders: Vec<PathBuf>,
    files: Vec<(PathBuf, Option<SystemTime>)>,
}

impl Library {
    /// Those that are there now.
    pub fn list() -> Library {
        let folders = folders();
        let dated = |path: PathBuf| {
            let saved = path.metadata().and_then(|metadata| metadata.modified()).ok();
            (path, saved)
        };
        Library { files: folders.iter().flat_map(|folder| schemas_in(folder)).map(dated).collect(), folders }
    }

    /// A loader that knows them by name, and looks for imports in `include`.
    pub fn loader(&self, include: &[PathBuf]) -> Loader {
        let files = self.files.iter().map(|(path, _)| path.clone()).collect();
        include.iter().fold(Loader::file_system().with_library(self.folders.clone(), files), Loader::include)
    }
}

fn folders() -> Vec<PathBuf> {
    let listed = env::var_os("DECODE_PATH").map(|paths| Vec::from_iter(env::split_paths(&paths)));
    let own = configuration().map(|folder| folder.join("decode"));
    listed.into_iter().flatten().filter(|folder| !folder.as_os_str().is_empty()).chain(own).collect()
}

fn configuration() -> Option<PathBuf> {
    let set = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    set("XDG_CONFIG_HOME").or_else(|| if cfg!(windows) { set("APPDATA") } else { Some(set("HOME")?.join(".config")) })
}
