//! Chunks: a tag and a size, in either order, before each body.
//!
//! Following the sizes from one chunk to the next ends exactly at the end of the data only by a rare chance. Each size
//! that holds saves the bits of a number that would have led outside, and tags save more as they repeat.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::sample::log2;
use crate::bytes::{Endian, unsigned};

/// The bits that it takes to name one framing and its start, with a margin.
const FRAMING_BITS: f32 = 48.0;
/// After this many chunks, their tags must have begun to repeat.
const TAGS_CHECKED: usize = 128;

#[derive(Copy, Clone, Debug)]
pub(super) struct Framing {
    pub(super) tag_width: usize,
    pub(super) size_width: usize,
    pub(super) tag_is_first: bool,
    /// The size counts the tag and itself too.
    pub(super) counts_head: bool,
    /// The bytes after the body, such as a checksum.
    pub(super) trailer: usize,
    pub(super) align: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Chunk<'a> {
    pub(super) tag: &'a [u8],
    pub(super) body: &'a [u8],
    /// All of it but its padding.
    pub(super) whole: &'a [u8],
}

pub(super) struct Chunks<'a> {
    /// The bytes before the first.
    pub(super) skip: usize,
    pub(super) framing: Framing,
    /// Those of all samples.
    pub(super) chunks: Vec<Chunk<'a>>,
    pub(super) saved: f32,
}

impl Framing {
    fn all() -> Vec<Framing> {
        let mut all = Vec::new();
        for (tag_width, size_width) in [(4, 4), (2, 2), (2, 4), (4, 2), (1, 4), (1, 2), (1, 1), (0, 4), (0, 2)] {
            for (trailer, align) in [(0, 1), (0, 2), (0, 4), (0, 16), (4, 1)] {
                for (tag_is_first, counts_head) in [(true, false), (true, true), (false, false), (false, true)] {
                    all.push(Framing { tag_width, size_width, tag_is_first, counts_head, trailer, align });
                }
            }
        }
        all
    }

    pub(super) fn head(&self) -> usize {
        self.tag_width + self.size_width
    }

    pub(super) fn tag_range(&self) -> Range<usize> {
        if self.tag_is_first { 0..self.tag_width } else { self.size_width..self.head() }
    }

    /// Adds the chunks of `data`; none unless they fill it exactly.
    fn follow<'a>(&self, mut data: &'a [u8], endian: Endian, chunks: &mut Vec<Chunk<'a>>) -> Option<()> {
        let size_at = if self.tag_is_first { self.tag_width } else { 0 };
        let mut empty = 0;
        while !data.is_empty() {
            let head = data.get(..self.head())?;
            let size = unsigned(&head[size_at..size_at + self.size_width], endian) as usize;
            let end = if self.counts_head { size } else { size + head.len() };
            let (body, whole) = (data.get(head.len()..end)?, data.get(..end + self.trailer)?);
            // Zeros are a chain of empty chunks in every framing.
            empty = if head.iter().all(|&byte| byte == 0) { empty + 1 } else { 0 };
            (empty < 2).then_some(())?;
            // Sizes that hop through other data meet ever new tags, which no real format has.
            if chunks.len() == TAGS_CHECKED {
                let tags = FxHashSet::from_iter(chunks.iter().map(|chunk| chunk.tag));
                let names = chunks.iter().filter(|chunk| is_name(chunk.tag)).count();
                (tags.len() < TAGS_CHECKED / 4 || names > TAGS_CHECKED / 2).then_some(())?;
            }
            chunks.push(Chunk { tag: &head[self.tag_range()], body, whole });
            data = data.get(whole.len().next_multiple_of(self.align)..).unwrap_or_default();
        }
        Some(())
    }

    fn saved(&self, chunks: &[Chunk], data_size: usize) -> f32 {
        let (mut tags, mut sizes, mut saved) = (FxHashSet::default(), FxHashSet::default(), 0.0);
        let mean_size = chunks.iter().map(|chunk| chunk.whole.len()).sum::<usize>() / chunks.len().max(1);
        let size_bits = 8.0 * self.size_width as f32 - log2(16 * mean_size);
        for chunk in chunks {
            // Equal sizes may be a constant column of a table, and small numbers are everywhere.
            let is_telling = sizes.insert(chunk.body.len()) && !chunk.body.is_empty();
            saved += match (is_name(chunk.tag), tags.insert(chunk.tag)) {
                (true, true) => 10.0 + size_bits,
                _ if !is_telling => -0.5,
                (true, false) => 24.0 - log2(tags.len()),
                (false, false) => size_bits.min(6.0) + (8.0 * self.tag_width as f32 - log2(tags.len())).min(4.0),
                (false, true) => -8.0,
            };
        }
        saved + log2(mean_size.min(data_size)) - log2(self.align) - FRAMING_BITS
    }
}

fn is_name(tag: &[u8]) -> bool {
    tag.len() == 4 && tag.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b' ')
}

/// The chunks that fill each of `rests`, after a header of at most `reach` bytes. `named` asks for tags of letters.
pub(super) fn find<'a>(rests: &[&'a [u8]], reach: usize, named: bool, endian: Endian) -> Option<Chunks<'a>> {
    let mut best: Option<Chunks> = None;
    for framing in Framing::all().into_iter().filter(|framing| !named || framing.tag_width == 4) {
        // Narrow sizes seldom lead outside, so each try would run through all the data.
        let skips = if framing.size_width == 4 { reach.min(128) } else { reach.min(16) };
        for skip in 0..=skips {
            let mut chunks = Vec::new();
            let first_tag = rests[0].get(skip..).and_then(|data| data.get(framing.tag_range())).unwrap_or_default();
            if named && !is_name(first_tag) {
                continue;
            }
            if rests
                .iter()
                .any(|rest| rest.get(skip..).and_then(|data| framing.follow(data, endian, &mut chunks)).is_none())
            {
                continue;
            }
            let saved = framing.saved(&chunks, rests[0].len());
            if chunks.len() > rests.len() && saved > best.as_ref().map_or(0.0, |best| best.saved) {
                let recurs = chunks.iter().filter(|chunk| chunk.tag == first_tag).count() > rests.len();
                best = Some(Chunks { skip, framing, chunks, saved });
                // A name that comes again is no magic, so a later start would only lose chunks.
                if recurs && is_name(first_tag) {
                    break;
                }
            }
        }
    }
    best
}
