//! Choosing a schema for a file: by its magic, then by its name, then by its fit.

use std::borrow::Borrow;

use super::{Document, Kind, Options, Walk};
use crate::error::Error;
use crate::interp::Limits;
use crate::schema::Schema;
use crate::schema::load::{Candidate, Loader, Origin};

/// A file that has read this many values, or unpacked this many bytes, with no error is taken to fit.
const VALUES_TRIED: u64 = 200_000;
const BYTES_TRIED: u64 = 16 << 20;

impl Loader {
    /// The schema for a file, if the loader knows one. `file_name` has no folder, and may be empty.
    pub fn detect(&self, file_name: &str, bytes: &[u8]) -> Result<Option<Schema>, Error> {
        let candidates = self.candidates(Some(file_name), bytes, |_| true);
        let picked = self.pick(&candidates, file_name, bytes, |entry| self.load(Origin::Entry(entry), &[]))?;
        Ok(picked.map(|(_, schema)| schema))
    }

    /// The first candidate that fits, or else the first that is sure, with its place in the library.
    ///
    /// A schema that `load` fails on is passed over, and its error is given only if no other will do.
    pub(crate) fn pick<S: Borrow<Schema>, E>(
        &self,
        candidates: &[Candidate],
        file_name: &str,
        bytes: &[u8],
        mut load: impl FnMut(usize) -> Result<S, E>,
    ) -> Result<Option<(usize, S)>, E> {
        let (mut damaged, mut broken) = (None, None);
        for candidate in candidates {
            // A damaged file gives way only to a rival with the same evidence.
            if damaged.is_some() && !(candidate.must_fit && candidate.is_sure) {
                break;
            }
            match load(candidate.entry) {
                Ok(schema) if !candidate.must_fit || self.fits(candidate, schema.borrow(), file_name, bytes) => {
                    return Ok(Some((candidate.entry, schema)));
                }
                Ok(schema) if candidate.is_sure => damaged = damaged.or(Some((candidate.entry, schema))),
                Err(error) if candidate.is_sure => broken = broken.or(Some(error)),
                _ => {}
            }
        }
        damaged.map(Ok).or(broken.map(Err)).transpose()
    }

    /// Whether a file reads with no error. With no other evidence, it must also meet the schema's `fit`.
    fn fits(&self, candidate: &Candidate, schema: &Schema, file_name: &str, bytes: &[u8]) -> bool {
        let Some(document) = Document::on_trial(schema, file_name, bytes) else { return false };
        if let Some(condition) = &self.detect_of(&self.library()[candidate.entry]).fit
            && candidate.evidence.is_none()
            && !document.query(condition).is_ok_and(|met| matches!(met.kind(), Kind::Bool(true)))
        {
            return false;
        }
        document.fits()
    }
}

impl<'d> Document<'d> {
    /// A document with the low limits that are enough to tell whether it [fits](Document::fits).
    pub(crate) fn on_trial(schema: &'d Schema, file_name: &str, bytes: &'d [u8]) -> Option<Self> {
        let limits = Limits { values: Some(VALUES_TRIED), unpacked: BYTES_TRIED, ..Limits::default() };
        Document::new(schema, bytes, &Options { file_name: file_name.to_owned(), limits, ..Options::default() }).ok()
    }

    /// Whether it reads with no error, as far as its limits allow.
    pub(crate) fn fits(&self) -> bool {
        let mut walk = Walk::new(self.root());
        walk.check(self.root());
        let is_cut_short = walk.has_ended() || self.is_exhausted();
        walk.finish().errors.len() <= usize::from(is_cut_short)
    }
}
