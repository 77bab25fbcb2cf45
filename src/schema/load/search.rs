//! From the name of a schema to the place where it is kept.

use std::path::{Path, PathBuf};

use super::{LoadError, Loading, Location, bundled};
use crate::error::source::{self, Diagnostic};
use crate::schema::syntax::{Dialect, Import};

impl Loading<'_> {
    /// Opens a file, or else the library's schema of that name, or else a folder of Torch configs.
    pub(super) fn open_named(&mut self, path: &Path) -> Result<Option<usize>, LoadError> {
        let error = match self.open(Location::File(path.to_owned())) {
            Err(error) if error.is_absence() => error,
            opened => return opened,
        };
        let name = path.to_string_lossy();
        match (self.loader.entry(&name), &error) {
            (Some(entry), _) => self.open(entry.location.clone()),
            (None, LoadError::Io { error, .. })
                if path.components().count() == 1 && error.kind() == std::io::ErrorKind::NotFound =>
            {
                // A short file name, such as `my.yaml`, is one letter away from some schema by chance.
                let stem = name.strip_suffix(".yaml").filter(|stem| stem.len() > 2).unwrap_or(&name);
                let suggestion = source::closest(stem, self.known_names()).map(str::to_owned);
                Err(LoadError::Unknown { name: name.into_owned(), suggestion })
            }
            (None, LoadError::Io { error, .. }) if error.kind() == std::io::ErrorKind::IsADirectory => {
                match self.loader.project_at(path) {
                    Some((file, _)) => self.open(Location::File(file)),
                    None => self.open_folder(path),
                }
            }
            _ => Err(error),
        }
    }

    /// Opens what the module `importer` imports: beside it, in the loader's folders, or else from the library.
    pub(super) fn open_import(&mut self, importer: usize, import: &Import) -> Result<Option<usize>, Diagnostic> {
        let (name, dialect) = (import.path.text.as_str(), self.loaded.modules[importer].dialect);
        let (relative, folders) = self.folders_for(importer, import);
        let files = file_names(relative, dialect);
        let on_disk = folders.iter().flat_map(|folder| files.iter().map(|file| Location::File(folder.join(file))));
        let by_name = self.loader.entry(name).filter(|_| dialect == Dialect::Native);
        let locations = match (&self.locations[importer], bundled::get(name)) {
            (Location::Bundled(_), Some(neighbour)) => vec![Location::Bundled(neighbour)],
            _ => on_disk.chain(by_name.map(|entry| entry.location.clone())).collect(),
        };
        for location in locations {
            match self.open(location) {
                Err(error) if error.is_absence() => {}
                opened => return opened.map_err(|error| Diagnostic::new(import.path.span, error.to_string())),
            }
        }
        if import.optional {
            return Ok(None);
        }
        let error = not_found(import, dialect, &files[0], &folders);
        Err(error.suggesting(name, self.known_names().filter(|_| dialect == Dialect::Native)))
    }

    /// An import's path without the `/` that makes it absolute for Kaitai Struct, and the folders that it may be in.
    fn folders_for<'i>(&self, importer: usize, import: &'i Import) -> (&'i str, Vec<PathBuf>) {
        let (name, loader) = (import.path.text.as_str(), self.loader);
        let beside = match &self.locations[importer] {
            Location::File(path) => path.parent().map(Path::to_owned),
            _ => None,
        };
        let include = loader.include.iter().cloned();
        let for_kaitai = include.clone().chain(loader.kaitai_folders.iter().cloned());
        match (self.loaded.modules[importer].dialect, name.strip_prefix('/')) {
            (Dialect::Kaitai, Some(relative)) => (relative, for_kaitai.collect()),
            (Dialect::Kaitai, None) if !import.optional && beside.is_some() => (name, Vec::from_iter(beside)),
            (Dialect::Kaitai, None) => (name, beside.into_iter().chain(for_kaitai).collect()),
            _ => (name, beside.into_iter().chain(include).collect()),
        }
    }

    fn known_names(&self) -> impl Iterator<Item = &str> {
        self.loader.library().iter().map(|entry| entry.name.as_str())
    }
}

pub(super) fn file_names(name: &str, dialect: Dialect) -> Vec<String> {
    let extensions: &[&str] = if dialect == Dialect::Kaitai { &[".ksy"] } else { &[".yaml", ".yml", ".ksy"] };
    if extensions.iter().any(|extension| name.ends_with(extension)) {
        return vec![name.to_owned()];
    }
    extensions.iter().map(|extension| format!("{name}{extension}")).collect()
}

fn not_found(import: &Import, dialect: Dialect, file: &str, folders: &[PathBuf]) -> Diagnostic {
    let name = &import.path.text;
    let shown =
        |folder: &PathBuf| if folder.as_os_str().is_empty() { ".".into() } else { folder.display().to_string() };
    let tried = folders.iter().map(shown).collect::<Vec<_>>().join(", ");
    let help = match dialect {
        _ if folders.is_empty() => format!("give the folder that holds {file} with `-I`"),
        Dialect::Kaitai if !name.starts_with('/') => format!("there is no {file} in {tried}"),
        _ => format!("there is no {file} in {tried}; give its folder with `-I`"),
    };
    Diagnostic::new(import.path.span, format!("cannot find the import `{name}`")).with_help(help)
}
