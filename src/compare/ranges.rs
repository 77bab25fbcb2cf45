//! The ranges in which two long runs of bytes differ.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;

use crate::bytes::encoding::to_hex;
use crate::value::align::{Items, Piece, align, common_suffix, first_difference};

/// Shorter bytes, such as an id or a digest, are one value.
pub(super) const LONGEST_WHOLE: usize = 32;
/// So many bytes of a range are shown.
const SHOWN_BYTES: usize = 12;
/// Changes with fewer equal bytes than this between them are one.
const GAP: usize = 8;
/// The rolling hash ends a chunk once in about 2 to the power of this many bytes.
const CHUNK_BITS: u32 = 6;
const CHUNK_LENGTHS: Range<usize> = 16..1024;

/// A range in which long bytes differ, for people to read.
#[derive(Clone, Debug)]
pub(crate) struct ByteRange {
    /// In the new bytes.
    pub(crate) offset: usize,
    /// The old and the new.
    pub(crate) lengths: [usize; 2],
    /// How each starts.
    heads: [[u8; SHOWN_BYTES]; 2],
    /// The new bytes lie in their file or block as they are, so the offset counts there too.
    pub(crate) is_stored: bool,
}

impl ByteRange {
    /// None for bytes that are short, or differ all over.
    pub(super) fn all(old: &[u8], new: &[u8], is_stored: bool) -> Vec<ByteRange> {
        let ranges = if old.len().min(new.len()) > LONGEST_WHOLE { differing(old, new) } else { Vec::new() };
        let head = |bytes: &[u8]| std::array::from_fn(|at| bytes.get(at).copied().unwrap_or_default());
        let ranges = ranges.into_iter().filter(|[olds, _]| olds.len() < old.len()).map(|[olds, news]| {
            let heads = [head(&old[olds.start..]), head(&new[news.start..])];
            ByteRange { offset: news.start, lengths: [olds.len(), news.len()], heads, is_stored }
        });
        ranges.collect()
    }

    pub(crate) fn texts(&self) -> [String; 2] {
        [0, 1].map(|side| match self.lengths[side] {
            0 => "no bytes".to_owned(),
            length @ ..=SHOWN_BYTES => to_hex(&self.heads[side][..length], " "),
            length => format!("{} … ({length} bytes)", to_hex(&self.heads[side], " ")),
        })
    }
}

/// Each old range and the new one that takes its place, in order. Bytes of one length are compared place by place.
pub(super) fn differing(old: &[u8], new: &[u8]) -> Vec<[Range<usize>; 2]> {
    if old.len() == new.len() {
        return in_place(old, new).into_iter().map(|range| [range.clone(), range]).collect();
    }
    let [olds, news] = trimmed([old, new], [0..old.len(), 0..new.len()]);
    let bounds = [chunks(old, olds), chunks(new, news)];
    let hashes = |bytes: &[u8], bounds: &[usize]| {
        Vec::from_iter(bounds.windows(2).map(|chunk| FixedState::default().hash_one(&bytes[chunk[0]..chunk[1]])))
    };
    let pieces = align(&hashes(old, &bounds[0]), &hashes(new, &bounds[1]), &Items::Keys);
    let runs = pieces.into_iter().filter_map(|piece| match piece {
        Piece::Same { old, new, length } => Some(([old, new], length)),
        _ => None,
    });
    let (mut found, mut next) = (Vec::new(), [0, 0]);
    for (start, length) in runs.chain([(bounds.each_ref().map(|bounds| bounds.len() - 1), 0)]) {
        let [olds, news] = trimmed([old, new], [0, 1].map(|side| bounds[side][next[side]]..bounds[side][start[side]]));
        if olds.len() == news.len() {
            let shifted = |range: &Range<usize>, by: usize| range.start + by..range.end + by;
            let ranges = in_place(&old[olds.clone()], &new[news.clone()]);
            found.extend(ranges.iter().map(|range| [shifted(range, olds.start), shifted(range, news.start)]));
        } else {
            found.push([olds, news]);
        }
        next = start.map(|start| start + length);
    }
    found
}

fn in_place(old: &[u8], new: &[u8]) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for at in (0..old.len()).filter(|&at| old[at] != new[at]) {
        match ranges.last_mut() {
            Some(last) if at - last.end < GAP => last.end = at + 1,
            _ => ranges.push(at..at + 1),
        }
    }
    ranges
}

/// The two ranges without what both start and end with.
fn trimmed([old, new]: [&[u8]; 2], [olds, news]: [Range<usize>; 2]) -> [Range<usize>; 2] {
    let head = first_difference(&old[olds.clone()], &new[news.clone()]);
    let tail = common_suffix(&old[olds.start + head..olds.end], &new[news.start + head..news.end]);
    [olds, news].map(|range| range.start + head..range.end - tail)
}

/// Content-defined chunking by a gear hash: where each chunk starts, and where the last ends. An insertion changes
/// only the chunks around it.
fn chunks(bytes: &[u8], range: Range<usize>) -> Vec<usize> {
    let (mut bounds, mut hash) = (vec![range.start], 0u16);
    for at in range.clone() {
        hash = (hash << 1).wrapping_add((u32::from(bytes[at]).wrapping_mul(0x9E37_79B1) >> 16) as u16);
        let length = at + 1 - bounds[bounds.len() - 1];
        let is_cut = hash >> (u16::BITS - CHUNK_BITS) == 1 && length >= CHUNK_LENGTHS.start;
        if is_cut || length == CHUNK_LENGTHS.end || at + 1 == range.end {
            bounds.push(at + 1);
        }
    }
    bounds
}

#[cfg(test)]
mod tests {
    use super::differing;

    #[test]
    fn an_insertion_does_not_hide_a_later_change() {
        let old = Vec::from_iter((0..50_000u64).map(|at| ((at * at).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as u8));
        let mut new = old.clone();
        new[40_000] ^= 1;
        new.splice(1000..1000, [!old[1000], 7, !old[999]]);
        assert_eq!(differing(&old, &new), [[1000..1000, 1000..1003], [40_000..40_001, 40_003..40_004]]);
    }
}
