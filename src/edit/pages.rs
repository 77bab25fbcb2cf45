//! Copy-on-write for old bytes, so that a patch to a large file copies only the pages that it touches.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

const PAGE: usize = 4096;

/// The pages of one buffer that have been written to, by where they start.
#[derive(Default)]
pub(super) struct Pages(BTreeMap<usize, Box<[u8]>>);

impl Pages {
    /// Writes as much as `original` has room for.
    pub(super) fn write(&mut self, original: &[u8], mut at: usize, mut bytes: &[u8]) {
        while !bytes.is_empty() && at < original.len() {
            let start = at - at % PAGE;
            let page = self.0.entry(start).or_insert_with(|| original[start..original.len().min(start + PAGE)].into());
            let (own, rest) = bytes.split_at(bytes.len().min(page.len() - (at - start)));
            page[at - start..][..own.len()].copy_from_slice(own);
            (at, bytes) = (at + own.len(), rest);
        }
    }

    /// Brings a copy of the original's bytes from `at` on up to date.
    pub(super) fn apply(&self, at: usize, copy: &mut [u8]) {
        for (&start, page) in self.overlapping(at..at + copy.len()) {
            let (from, to) = (start.max(at), (start + page.len()).min(at + copy.len()));
            copy[from - at..to - at].copy_from_slice(&page[from - start..to - start]);
        }
    }

    /// The same for borrowed bytes, which are copied only if they must be.
    pub(super) fn over<'b>(&self, at: usize, old: &'b [u8]) -> Cow<'b, [u8]> {
        let mut bytes = Cow::Borrowed(old);
        if self.overlapping(at..at + old.len()).next().is_some() {
            self.apply(at, bytes.to_mut());
        }
        bytes
    }

    fn overlapping(&self, range: Range<usize>) -> impl Iterator<Item = (&usize, &Box<[u8]>)> {
        self.0.range(range.start - range.start % PAGE..range.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_as_a_whole_copy_would() {
        let original = Vec::from_iter((0..3 * PAGE + 10).map(|at| at as u8));
        let (mut pages, mut whole) = (Pages::default(), original.clone());
        for (at, length) in [(0, 1), (PAGE - 2, 4), (3 * PAGE + 8, 5)] {
            pages.write(&original, at, &vec![0xEE; length]);
            whole.iter_mut().skip(at).take(length).for_each(|byte| *byte = 0xEE);
        }
        let edges = [0, 1, PAGE - 1, PAGE, PAGE + 3, 2 * PAGE, 3 * PAGE + 9, original.len()];
        for (from, to) in edges.iter().flat_map(|&from| edges.map(|to| (from, to.max(from)))) {
            assert_eq!(*pages.over(from, &original[from..to]), whole[from..to], "{from}..{to}");
        }
    }
}
