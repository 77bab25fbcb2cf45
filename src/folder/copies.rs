//! The user's own schemas and inputs, of which a folder keeps copies so that it stands alone.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::{Contents, Manifest, SOURCE};
use crate::output::extract::{Names, Stem, safe};
use crate::schema::Schema;
use crate::schema::load::{Loader, Location};

#[derive(Default)]
pub(crate) struct Copies {
    /// By their paths in the folder.
    pub(crate) files: BTreeMap<String, Vec<u8>>,
    /// Where each schema file has gone, by its absolute path.
    schemas: BTreeMap<PathBuf, String>,
    names: Names,
}

impl Copies {
    /// Copies the files of a schema that `loader` has loaded, and has the manifest say where its imports are. They
    /// keep their places relative to each other, since imports go by those.
    pub(crate) fn of_schema(
        schema: &Schema,
        loader: &Loader,
        absolute: impl Fn(&Path) -> PathBuf,
        manifest: &mut Manifest,
    ) -> Copies {
        let in_library = Vec::from_iter(loader.library().iter().filter_map(|entry| match &entry.location {
            Location::File(path) => Some(absolute(path)),
            _ => None,
        }));
        let files = schema.sources().iter().filter_map(|file| Some((absolute(file.path.as_ref()?), &*file.text)));
        let (library, own): (Vec<_>, Vec<_>) = files.partition(|(path, _)| in_library.contains(path));
        let mut copies = Copies::default();
        for (name, files) in [("schema", own), ("library", library)] {
            let has_a_file = |folder: &PathBuf| files.iter().any(|(path, _)| path.starts_with(folder));
            let folders = Vec::from_iter(loader.folders().map(&absolute).filter(has_a_file));
            let parents = files.iter().filter_map(|(path, _)| path.parent());
            let shared = shared_parts(parents.chain(folders.iter().map(PathBuf::as_path)));
            let place = |path: &Path| {
                let below = path.components().skip(shared).filter(|part| *part != Component::RootDir);
                below.fold(format!("{SOURCE}/{name}"), |all, part| {
                    all + "/" + &safe(&part.as_os_str().to_string_lossy())
                })
            };
            manifest.include.extend(folders.iter().map(|folder| place(folder)));
            for (path, text) in &files {
                let below = files.iter().filter(|(other, _)| other != path && other.starts_with(path));
                let configs = Vec::from_iter(below.map(|(other, _)| place(other)));
                if configs.is_empty() {
                    copies.files.insert(place(path), text.as_bytes().to_vec());
                }
                manifest.configs.extend(configs);
                copies.schemas.insert(path.clone(), place(path));
            }
        }
        manifest.configs.sort();
        manifest.configs.dedup();
        manifest.library = in_library.iter().filter_map(|path| copies.schema_at(path)).collect();
        copies
    }

    /// Where the copy of a schema file is, if it has one.
    pub(crate) fn schema_at(&self, absolute: &Path) -> Option<String> {
        self.schemas.get(absolute).cloned()
    }

    /// Adds any other file, and gives its path in the folder.
    pub(crate) fn add(&mut self, name: &str, content: Vec<u8>) -> String {
        let path = self.names.claim_portable(&Stem::default().item(SOURCE).item("input").item(name), None);
        self.files.insert(path.clone(), content);
        path
    }

    /// A folder that has only these.
    pub(crate) fn contents(&self) -> Contents {
        let files = self.files.clone();
        Contents::new(Path::new(""), u64::MAX, move |path| match files.get(path) {
            Some(content) => Ok(content.clone()),
            None if files.keys().any(|file| Path::new(file).starts_with(path)) => Err(ErrorKind::IsADirectory.into()),
            None => Err(ErrorKind::NotFound.into()),
        })
    }
}

/// How many leading parts all the paths have in common.
fn shared_parts<'p>(mut paths: impl Iterator<Item = &'p Path>) -> usize {
    let Some(first) = paths.next() else { return 0 };
    let shared = |other: &Path| first.components().zip(other.components()).take_while(|(a, b)| a == b).count();
    paths.map(shared).min().unwrap_or(first.components().count())
}
