//! From the name of a schema to the place where it is kept.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::{LoadError, Place, bundled};
use crate::error::source::{self, Diagnostic};
use crate::schema::syntax::{Dialect, Import};

/// A file, or else a bundled schema.
pub(super) fn named(path: &Path) -> Result<Place, LoadError> {
    let name = path.to_string_lossy();
    let found = fs::metadata(path);
    let is_file = found.as_ref().is_ok_and(|found| !found.is_dir());
    if let Some(schema) = bundled::get(&name).filter(|_| !is_file) {
        return Ok(Place::Bundled(schema));
    }
    if path.components().count() == 1 && found.is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
        let suggestion = source::closest(name.trim_end_matches(".yaml"), bundled_names());
        return Err(LoadError::Unknown { name: name.into_owned(), suggestion });
    }
    Ok(Place::File(path.to_owned()))
}

/// Finds what a schema in `dialect`, kept at `importer`, imports.
pub(super) fn import(
    import: &Import,
    dialect: Dialect,
    importer: &Place,
    include: &[PathBuf],
) -> Result<Place, Diagnostic> {
    let name = import.path.text.as_str();
    let bundled = bundled::get(name).filter(|_| dialect == Dialect::Native).map(Place::Bundled);
    let beside = match (importer, &bundled) {
        (Place::Bundled(_), Some(neighbour)) => return Ok(neighbour.clone()),
        (Place::File(path), _) => path.parent().map(Path::to_owned),
        _ => None,
    };
    let (relative, folders): (&str, Vec<PathBuf>) = match (dialect, name.strip_prefix('/')) {
        (Dialect::Kaitai, Some(relative)) => (relative, include.iter().cloned().chain(kspath()).collect()),
        (Dialect::Kaitai, None) if !import.optional && beside.is_some() => (name, Vec::from_iter(beside)),
        (Dialect::Kaitai, None) => (name, beside.into_iter().chain(include.iter().cloned()).chain(kspath()).collect()),
        _ => (name, beside.into_iter().chain(include.iter().cloned()).collect()),
    };
    let files = file_names(relative, dialect);
    let mut candidates = folders.iter().flat_map(|folder| files.iter().map(|file| folder.join(file)));
    let found = candidates.find(|path| path.is_file()).map(Place::File);
    found.or(bundled).ok_or_else(|| not_found(import, dialect, &files[0], &folders))
}

fn kspath() -> Vec<PathBuf> {
    env::var_os("KSPATH").map(|paths| env::split_paths(&paths).collect()).unwrap_or_default()
}

fn file_names(name: &str, dialect: Dialect) -> Vec<String> {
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
    Diagnostic::new(import.path.span, format!("cannot find the import `{name}`"))
        .with_help(help)
        .suggesting(name, bundled_names().filter(|_| dialect == Dialect::Native))
}

fn bundled_names() -> impl Iterator<Item = &'static str> {
    bundled::all().iter().map(|schema| schema.name)
}
