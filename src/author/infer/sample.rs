//! One of the byte strings that a type is sought for: a file, a chunk's body or an unpacked block.

use std::cell::OnceCell;
use std::ops::Range;

use super::entropy::Baseline;

pub(super) struct Sample<'a> {
    pub(super) bytes: &'a [u8],
    baseline: OnceCell<Baseline>,
    /// For each byte, whether a field reads it.
    claimed: Vec<bool>,
}

/// Where a struct lies: in which sample, and at which offset.
#[derive(Copy, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    pub(super) sample: usize,
    pub(super) offset: usize,
}

impl<'a> Sample<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Sample { bytes, baseline: OnceCell::new(), claimed: vec![false; bytes.len()] }
    }

    pub(super) fn baseline(&self) -> &Baseline {
        self.baseline.get_or_init(|| Baseline::of(self.bytes))
    }

    pub(super) fn claim(&mut self, range: Range<usize>) {
        self.claimed[range].fill(true);
    }

    /// Whether all of a range is there, and no field reads any of it.
    pub(super) fn is_free(&self, range: Range<usize>) -> bool {
        self.claimed.get(range).is_some_and(|claimed| !claimed.contains(&true))
    }

    /// How many bytes from `start` on no field reads, counting no further than `most`.
    pub(super) fn free_after(&self, start: usize, most: usize) -> usize {
        self.claimed.iter().skip(start).take(most).take_while(|&&claimed| !claimed).count()
    }

    pub(super) fn gaps(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let spans = self.claimed.chunk_by(|a, b| a == b).map(|span| {
            end += span.len();
            (span[0], end - span.len()..end)
        });
        spans.filter(|(claimed, _)| !claimed).map(|(_, range)| range).collect()
    }
}

pub(super) fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r')
}

pub(super) fn log2(number: usize) -> f32 {
    (number.max(1) as f32).log2()
}
