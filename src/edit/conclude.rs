//! The last steps of any edit: checksums, and the check that the result reads as was asked.

use rustc_hash::FxHashSet;

use super::cell::CellKey;
use super::checksum::seal;
use super::compare::{Parts, verify};
use super::draft::Draft;
use super::refusal::Result;
use super::solve::{Changes, Rules, Solved};
use super::tree::Tree;
use super::{Edited, pinned};
use crate::interp::BufferId;
use crate::value::{Document, Options};

/// Recomputes the checksums, decodes the result, and checks it against the tree.
pub(super) fn conclude(
    source: &Document,
    options: &Options,
    solved: Solved,
    tree: Tree,
    stale: &Parts,
) -> Result<Edited> {
    let (schema, options) = (source.schema, pinned(source, options));
    let is_original = solved.bytes == source.memory.bytes(BufferId::MAIN);
    let bytes = if is_original { solved.bytes } else { seal(schema, &options, solved.bytes)? };
    let result = Document::new(schema, &bytes, &options)?;
    let notes = verify(result.root(), tree, stale, &Default::default())
        .or_else(|_| verify(result.root(), tree, stale, &derived(&result, &options)?));
    let notes = notes.map_err(|refusal| solved.doubt.unwrap_or(refusal))?;
    drop(result);
    Ok(Edited { bytes, notes })
}

/// The cells of a file whose values follow from others.
pub(super) fn derived(document: &Document, options: &Options) -> Result<FxHashSet<CellKey>> {
    Ok(Rules::survey(document, options.offset, &Draft::new(&document.memory), &Changes::default())?.derived())
}
