//! The last steps of any edit: checksums, and the check that the result reads as was asked.

use rustc_hash::FxHashSet;

use super::cell::CellKey;
use super::compare::{Parts, verify};
use super::draft::Draft;
use super::fixup::{finish, seal};
use super::refusal::Result;
use super::solve::{Changes, Rules, Solved};
use super::tree::Tree;
use super::{Edited, pinned};
use crate::value::{Document, Options};

/// Recomputes the checksums, decodes the result, and checks it against the tree.
pub(super) fn conclude<'a>(
    source: &'a Document<'a>,
    options: &Options,
    solved: Solved,
    tree: Tree<'a>,
    stale: &Parts,
) -> Result<Edited> {
    let options = &pinned(source, options);
    let Edited { bytes, notes } = seal(source, options, solved.bytes, &[(source.root(), tree)])?;
    let adjusted =
        read_back(source, options, &bytes, tree, stale).map_err(|refusal| solved.doubt.unwrap_or(refusal))?;
    finish(source, options, Edited { bytes, notes: [solved.notes, notes, adjusted].concat() })
}

/// Checks a result against the tree, and gives a line for each derived number that differs.
pub(super) fn read_back(
    source: &Document,
    options: &Options,
    bytes: &[u8],
    tree: Tree,
    stale: &Parts,
) -> Result<Vec<String>> {
    let result = Document::new(source.schema, bytes, options)?;
    verify(result.root(), tree, stale, &Default::default())
        .or_else(|_| verify(result.root(), tree, stale, &derived(&result, options)?))
}

/// The cells of a file whose values follow from others.
pub(super) fn derived(document: &Document, options: &Options) -> Result<FxHashSet<CellKey>> {
    Ok(Rules::survey(document, options.offset, &Draft::new(&document.memory), &Changes::default())?.derived())
}
