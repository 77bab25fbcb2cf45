//! The schemas that are known by name: the user's own, and then the bundled ones.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::{Loader, Location, bundled, is_ksy};
use crate::error::source::FileId;
use crate::ir::{Detect, Evidence};
use crate::schema::front::{Context, kaitai, native};
use crate::schema::syntax::Dialect;
use crate::schema::yaml;

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) location: Location,
    detect: OnceLock<Detect>,
}

/// A schema that a file may be of.
#[derive(Copy, Clone, Debug)]
pub(crate) struct Candidate {
    /// Its place in [`Loader::library`].
    pub(crate) entry: usize,
    pub(crate) evidence: Evidence,
    /// It is taken only if the file reads with no error.
    pub(crate) must_fit: bool,
    /// It is taken, if no candidate fits, even though the file has errors.
    pub(crate) is_sure: bool,
}

impl Entry {
    pub(crate) fn is_users(&self) -> bool {
        matches!(self.location, Location::File(_))
    }

    /// Whether it is a bundled format that turns up everywhere, such as PNG.
    pub(crate) fn is_common(&self) -> bool {
        matches!(self.location, Location::Bundled(schema) if schema.family.is_some())
    }

    pub(crate) fn is_ksy(&self) -> bool {
        matches!(&self.location, Location::File(path) if is_ksy(path))
    }

    /// Whether its file names are ones that other formats have too, such as `*.pak`.
    fn has_shared_names(&self) -> bool {
        self.is_common() || self.is_ksy()
    }
}

/// The entries for the user's files, which are named by their stems, and for the bundled schemas.
pub(super) fn entries(files: Vec<PathBuf>) -> Vec<Entry> {
    let stem = |path: &PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let own = files.into_iter().map(|path| (stem(&path), Location::File(path)));
    let bundled = bundled::all().iter().map(|schema| (schema.name.to_owned(), Location::Bundled(schema)));
    own.chain(bundled).map(|(name, location)| Entry { name, location, detect: OnceLock::new() }).collect()
}

impl Loader {
    /// The schema called `vfx` or `vfx.yaml`.
    pub(crate) fn entry(&self, name: &str) -> Option<&Entry> {
        let stem = [".yaml", ".yml", ".ksy"].iter().find_map(|extension| name.strip_suffix(extension));
        let is_named = |entry: &&Entry| match &entry.location {
            Location::File(path) if stem.is_some() => path.file_name().is_some_and(|file| file == name),
            _ => entry.name == name.strip_suffix(".yaml").unwrap_or(name),
        };
        self.library().iter().find(is_named)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn text_of(&self, entry: &Entry) -> Result<String, super::LoadError> {
        match &entry.location {
            Location::File(path) => self.text(path, &mut Vec::new()),
            Location::Bundled(schema) => Ok(schema.text.to_owned()),
            Location::Memory => Ok(String::new()),
        }
    }

    /// How a schema knows its files. One that cannot be parsed knows none.
    pub(crate) fn detect_of<'e>(&self, entry: &'e Entry) -> &'e Detect {
        entry.detect.get_or_init(|| {
            let found = match &entry.location {
                Location::Bundled(schema) => detect_in(schema.detect, false),
                Location::File(path) => {
                    self.text(path, &mut Vec::new()).ok().and_then(|text| detect_in(&text, is_ksy(path)))
                }
                Location::Memory => None,
            };
            found.unwrap_or_default()
        })
    }

    /// The schemas that a file may be of, the likeliest first: the user's own, and then by their evidence.
    pub(crate) fn candidates(
        &self,
        file_name: Option<&str>,
        bytes: &[u8],
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Vec<Candidate> {
        let library = self.library();
        let mut candidates = Vec::new();
        for (index, entry) in library.iter().enumerate().filter(|(_, entry)| is_wanted(entry)) {
            let detect = self.detect_of(entry);
            let evidence = detect.evidence(file_name, bytes);
            let is_sure = evidence.is_sure() || (evidence.has_name() && !entry.has_shared_names());
            if !evidence.is_none() || detect.fit.is_some() {
                candidates.push(Candidate { entry: index, evidence, must_fit: !is_sure, is_sure });
            }
        }
        let rank = |candidate: &Candidate| {
            (!candidate.evidence.is_none() && library[candidate.entry].is_users(), candidate.evidence)
        };
        candidates.sort_by_key(|candidate| Reverse(rank(candidate)));
        for rivals in candidates.chunk_by_mut(|a, b| rank(a) == rank(b)).filter(|rivals| rivals.len() > 1) {
            rivals.iter_mut().for_each(|rival| rival.must_fit = true);
        }
        candidates
    }
}

fn detect_in(text: &str, is_ksy: bool) -> Option<Detect> {
    if is_ksy {
        return Some(kaitai::detect(&yaml::parse_loosely(text, FileId::default()).ok()?, text));
    }
    let root = yaml::parse(text, FileId::default()).ok()?;
    Some(native::detect(root.get("detect")?, &mut Context::new("", text, Dialect::Native)))
}
