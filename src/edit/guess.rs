//! All that the writer guesses, where a schema lacks `target_align` or `write`.
//!
//! Nothing else in `edit` guesses. A guess that has a bearing on the file is reported, with the key that would
//! make it needless, and its outcome is read back as any other is.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::Edited;
use super::refusal::Result;
use super::tree::TreeBuf;
use crate::ir::ShapeId;

/// One try at writing a tree: which of its own numbers are taken at their word, where they could also be worked out.
#[derive(Default)]
pub(super) struct Attempt {
    /// A field with `at` stays at the offset that the tree gives.
    pub(super) keeps_offsets: bool,
    /// A window that is larger than its content keeps the size that the tree gives.
    pub(super) keeps_sizes: bool,
    /// The trees that the schema's `default` and `write` give during it.
    pub(super) trees: boxcar::Vec<TreeBuf<'static>>,
}

/// Writes with the tree's offsets, since other values may rely on them in ways that the schema does not say.
/// If that fails, it gives up the offsets, and then keeps the sizes too. `write` also says whether another
/// attempt could turn out otherwise.
pub(super) fn attempts<T>(mut write: impl FnMut(&Attempt) -> (Result<(Edited, T)>, bool)) -> Result<(Edited, T)> {
    let mut attempt = |keeps_offsets, keeps_sizes| write(&Attempt { keeps_offsets, keeps_sizes, ..Attempt::default() });
    let noting = |note: &str, (mut edited, rest): (Edited, T)| {
        edited.warnings.insert(0, note.to_owned());
        (edited, rest)
    };
    const MOVED: &str = "the values do not fit at the offsets that the tree gives, so where they lie is a guess; \
        `target_align` in the schema would say";
    const PADDED: &str = "the values fit only with the sizes that the tree gives, so it is a guess that they are \
        padded to those";
    match attempt(true, false) {
        (Err(_), true) => attempt(false, false)
            .0
            .map(|done| noting(MOVED, done))
            .or_else(|refusal| attempt(true, true).0.map(|done| noting(PADDED, done)).map_err(|_| refusal)),
        (outcome, _) => outcome,
    }
}

/// The most that is taken for intended in the offset of a struct, and in that of raw bytes.
const MOST_FOR_VALUES: u64 = 16;
const MOST_FOR_BYTES: u64 = 128;
/// Offsets that are only even may well be so by chance.
const LEAST_MEANT: u64 = 4;

/// For each shape, the alignment that all its targets have in the original.
#[derive(Default)]
pub(super) struct ObservedAlignment(FxHashMap<ShapeId, u64>);

impl ObservedAlignment {
    pub(super) fn observe(&mut self, shape: ShapeId, align: u64) {
        self.0.entry(shape).and_modify(|common| *common = align.min(*common)).or_insert(align);
    }

    /// The most that a target of this shape is taken to need.
    pub(super) fn guess(&self, shape: ShapeId, is_bytes: bool) -> u64 {
        match self.0.get(&shape).filter(|&&common| common >= LEAST_MEANT) {
            Some(_) if is_bytes => MOST_FOR_BYTES,
            Some(&common) => common.min(MOST_FOR_VALUES),
            None => 1,
        }
    }
}

pub(super) fn alignment_note(path: &str, align: u64, others: usize) -> String {
    let others = if others == 0 { String::new() } else { format!(", as for {others} more") };
    format!(
        "{path} was kept at a multiple of {align}, which is a guess from where it lay{others}; \
         `target_align` in the schema would say"
    )
}

/// The numbers below this are tried for a typedef with no `write`.
const MOST_TRIED: i128 = 1 << 12;

/// The stored numbers to try for a typedef with no `write`: the one that the tree spells, the one that a scale
/// gives, and the small ones, which names tend to have.
pub(super) fn stored_numbers(spelt: Option<i128>, scaled: Option<i128>) -> impl Iterator<Item = i128> {
    spelt.into_iter().chain(scaled).chain(0..MOST_TRIED)
}

/// Bisection: the number that is shown nearest to `wanted`, if what is shown only rises or only falls with it.
pub(super) fn nearest(range: RangeInclusive<i128>, wanted: f64, shown: impl Fn(i128) -> Option<f64>) -> Option<i128> {
    let (mut low, mut high) = range.into_inner();
    let rises = shown(low)? < shown(high)?;
    while high - low > 1 {
        let middle = low.midpoint(high);
        if (shown(middle)? < wanted) == rises { low = middle } else { high = middle }
    }
    Some(if (shown(low)? - wanted).abs() <= (shown(high)? - wanted).abs() { low } else { high })
}

pub(super) fn search_note(typedef: &str) -> String {
    format!(
        "the number that a `{typedef}` stores was found by trying, which is a guess; `write` in the schema would say"
    )
}
