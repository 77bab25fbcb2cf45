//! Reads a folder's files, and nothing outside it.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{MANIFEST, Manifest, ORIGINAL, Original, Syntax};
use crate::error::Error;
use crate::output::extract::is_reserved;
use crate::schema::load::{Loader, normalized};
use crate::value::Options;

type Read = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Contents {
    /// What messages call the folder.
    name: PathBuf,
    read: Arc<Read>,
    log: Arc<Mutex<Log>>,
    /// How many bytes may be read a second time.
    most_repeated: u64,
}

#[derive(Default)]
struct Log {
    paths: BTreeSet<String>,
    repeated: u64,
}

impl Contents {
    /// `read` is only given plain names with `/` between them. It must follow no link.
    pub(crate) fn new(
        name: &Path,
        most_repeated: u64,
        read: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Contents {
        Contents { name: name.to_owned(), read: Arc::new(read), log: Arc::default(), most_repeated }
    }

    /// The file at a path that the folder itself gives, with either kind of slash.
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = plain(path)?;
        let bytes = (self.read)(&path)?;
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        if !log.paths.insert(path) {
            log.repeated += bytes.len() as u64;
        }
        if log.repeated > self.most_repeated {
            return Err(io::Error::other("the copies of files that are named again are over `Limits::unpacked`"));
        }
        Ok(bytes)
    }

    pub(crate) fn file(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.read(path).map_err(|error| Error::Io { path: self.place_of(path), error })
    }

    fn file_if_any(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        match self.file(path) {
            Err(Error::Io { error, .. }) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            other => other.map(Some),
        }
    }

    /// What messages call one of its files.
    pub(crate) fn place_of(&self, path: &str) -> PathBuf {
        self.name.join(path)
    }

    pub(crate) fn paths_read(&self) -> BTreeSet<String> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner).paths.clone()
    }

    /// A folder that is written by hand needs none.
    pub(crate) fn manifest(&self) -> Result<Manifest, Error> {
        let parse = |bytes: Vec<u8>| Manifest::parse(&self.place_of(MANIFEST).display().to_string(), &bytes);
        self.file_if_any(MANIFEST)?.map_or_else(|| Ok(Manifest::default()), parse)
    }

    /// The tree's file, and its content.
    pub(crate) fn tree(&self, manifest: &Manifest) -> Result<(PathBuf, Vec<u8>), Error> {
        if let Some(path) = &manifest.tree {
            return Ok((self.place_of(path), self.file(path)?));
        }
        let [yaml, json] = [Syntax::Yaml, Syntax::Json].map(Syntax::file_name);
        let name = self.name.display();
        match (self.file_if_any(yaml)?, self.file_if_any(json)?) {
            (Some(text), None) => Ok((self.place_of(yaml), text)),
            (None, Some(text)) => Ok((self.place_of(json), text)),
            (Some(_), Some(_)) => {
                Err(Error::usage(format!("{name} has both {yaml} and {json}"), "remove one".to_owned()))
            }
            (None, None) => {
                let help = "give a folder that `decode unpack` has written".to_owned();
                Err(Error::usage(format!("{name} has neither {yaml} nor {json}"), help))
            }
        }
    }

    pub(crate) fn original(&self, original: &Original) -> Result<Vec<u8>, Error> {
        let problem = match self.file_if_any(ORIGINAL)? {
            Some(bytes) if original.is(&bytes) => return Ok(bytes),
            Some(_) => "is not the file that was unpacked",
            None => "is missing",
        };
        let help = format!("put the original there, or remove `original` from {MANIFEST} to pack the tree alone");
        Err(Error::usage(format!("{} {problem}", self.place_of(ORIGINAL).display()), help))
    }

    /// Knows the folder's own schemas and the bundled ones, and none of this user's.
    pub(crate) fn loader(&self, manifest: &Manifest) -> Loader {
        let contents = self.clone();
        let loader = Loader::new(move |path| contents.read(&normalized(path).to_string_lossy()));
        let loader = loader.with_library(Vec::new(), manifest.library.iter().map(PathBuf::from).collect());
        let loader = loader.with_configs(manifest.configs.iter().map(PathBuf::from).collect());
        manifest.include.iter().fold(loader, Loader::include)
    }

    /// `options`, with the folder to read each `$file` from.
    pub(crate) fn for_tree<'o>(&self, options: Options<'o>) -> Options<'o> {
        let contents = self.clone();
        options.reading_files(move |path| contents.read(path))
    }
}

/// A path that stays inside the folder on every system. Hidden files, such as git's, are not the folder's own.
fn plain(path: &str) -> io::Result<String> {
    let parts = Vec::from_iter(path.split(['/', '\\']).filter(|part| !["", "."].contains(part)));
    let problem = if path.starts_with(['/', '\\']) || path.contains(':') || parts.contains(&"..") {
        "it is not inside the folder"
    } else if parts.iter().any(|part| part.starts_with('.')) {
        "it is hidden, and so no part of the folder"
    } else if parts.iter().any(|part| is_reserved(part)) {
        "Windows reserves that name"
    } else if parts.is_empty() {
        "it names no file"
    } else {
        return Ok(parts.join("/"));
    };
    Err(io::Error::other(problem))
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn a_path_stays_inside() {
        assert_eq!(plain(r"./a\b//c.png").unwrap(), "a/b/c.png");
        for path in ["", "/a", r"\\host\a", "C:a", "../a", r"a\..\..\b", ".git/config", "GIT~1/config", "a/con.txt"] {
            assert!(plain(path).is_err(), "{path}");
        }
    }
}
