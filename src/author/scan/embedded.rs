//! Finds files and packed streams by their signatures in one pass (Aho-Corasick), and confirms each by reading it.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::convert::Infallible;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::{Content, Item};
use crate::author::streams::{SIGNATURES, stream_at};
use crate::interp::Limits;
use crate::ir::Detect;
use crate::pool;
use crate::schema::Schema;
use crate::schema::load::{Loader, Origin};
use crate::value::{Document, Kind, Options, Reach};

/// How much one thread searches at a time.
const CHUNK: usize = 4 << 20;
/// Anything smaller is little more than a magic, such as a program holds that reads the format.
const SMALLEST_FILE: usize = 22;
/// How many closing signatures are tried for one start. The first ones may be those of files inside it.
const ENDS_TRIED: usize = 64;
/// A schema may read all that it is given before it can say its `size`, so it gets this much first, and then more.
const FIRST_WINDOW: usize = 256 << 10;

pub(crate) struct Scanner<'l> {
    loader: &'l Loader,
    limits: Limits,
    automaton: AhoCorasick,
    /// What each of the automaton's patterns means.
    signatures: Vec<Signature>,
    /// The library's schemas, each loaded at its first hit.
    schemas: Vec<OnceCell<Option<Schema>>>,
}

#[derive(Copy, Clone)]
enum Signature {
    Stream,
    /// The magic of the library's schema `entry`, which lies `at` this offset in its files.
    Magic {
        entry: usize,
        at: usize,
    },
    /// The closing signature of that schema, which starts this far before the end.
    End {
        entry: usize,
        before: usize,
    },
}

impl<'l> Scanner<'l> {
    pub(crate) fn new(loader: &'l Loader, limits: Limits) -> Self {
        let mut patterns = Vec::from_iter(SIGNATURES.map(|(bytes, _)| (bytes, Signature::Stream)));
        for (entry, detect) in loader.library().iter().map(|entry| loader.detect_of(entry)).enumerate() {
            let magics = detect.magic.iter().filter(|(_, magic)| is_searched(detect, magic));
            patterns.extend(magics.map(|(at, magic)| (&magic[..], Signature::Magic { entry, at: *at as usize })));
            let ends = detect.end.iter().map(|(before, bytes)| (&bytes[..], bytes.len().max(*before as usize)));
            patterns.extend(ends.map(|(bytes, before)| (bytes, Signature::End { entry, before })));
        }
        let (patterns, signatures): (Vec<_>, _) = patterns.into_iter().filter(|(bytes, _)| !bytes.is_empty()).unzip();
        let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(&patterns);
        let automaton = automaton.or_else(|_| AhoCorasick::new(&patterns)).expect("the magics fit in memory");
        let schemas = loader.library().iter().map(|_| OnceCell::new()).collect();
        Scanner { loader, limits, automaton, signatures, schemas }
    }

    /// The files and streams in a range, by offset. What lies inside one is left out, unless that is open.
    pub(super) fn embedded(&self, data: &[u8], range: Range<usize>) -> Vec<Item> {
        let bytes = &data[range.clone()];
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for (offset, signature) in self.hits(bytes) {
            match signature {
                Signature::Stream => starts.push((offset, None)),
                Signature::Magic { entry, at } => starts.extend(offset.checked_sub(at).map(|at| (at, Some(entry)))),
                Signature::End { entry, before } => ends.push((entry, offset.saturating_add(before))),
            }
        }
        starts.sort_unstable();
        starts.dedup();
        ends.sort_unstable();
        let (mut items, mut next) = (Vec::new(), 0);
        for rivals in starts.chunk_by_mut(|a, b| a.0 == b.0) {
            let (start, rest) = (rivals[0].0, &bytes[rivals[0].0..]);
            if start < next {
                continue;
            }
            rivals.sort_by_key(|(_, entry)| entry.map(|entry| Reverse(self.detect(entry).evidence(None, rest))));
            let found = rivals.iter().find_map(|&(_, entry)| {
                let Some(entry) = entry else { return self.stream(rest) };
                let later = ends[ends.partition_point(|&end| end <= (entry, start))..].iter();
                self.file(entry, rest, data.len(), later.take_while(|end| end.0 == entry).map(|(_, end)| end - start))
            });
            if let Some((size, content)) = found {
                next = if content.is_open() { next } else { start + size };
                items.push(Item { range: range.start + start..range.start + start + size, content });
            }
        }
        items
    }

    fn hits(&self, bytes: &[u8]) -> Vec<(usize, Signature)> {
        let (automaton, signatures, mut hits) = (&self.automaton, &self.signatures, Vec::new());
        let search = |chunk: u64| {
            let start = chunk as usize * CHUNK;
            let overlapping = &bytes[start..bytes.len().min(start + CHUNK + automaton.max_pattern_len())];
            let found = automaton.find_overlapping_iter(overlapping).filter(|hit| hit.start() < CHUNK);
            Vec::from_iter(found.map(|hit| (start + hit.start(), signatures[hit.pattern().as_usize()])))
        };
        let Ok(()) = pool::in_order::<_, Infallible>(bytes.len().div_ceil(CHUNK) as u64, search, |found| {
            hits.extend(found);
            Ok(true)
        });
        hits
    }

    fn detect(&self, entry: usize) -> &Detect {
        self.loader.detect_of(&self.loader.library()[entry])
    }

    fn stream(&self, rest: &[u8]) -> Option<(usize, Content)> {
        let (codec, stream) = stream_at(rest, self.limits.unpacked.try_into().unwrap_or(usize::MAX))?;
        Some((stream.consumed, Content::Stream { codec, unpacked: stream.bytes.len() }))
    }

    /// The file that `rest` starts with, in data of `total` bytes. `ends` are the sizes that its closing signatures offer.
    fn file(
        &self,
        entry: usize,
        rest: &[u8],
        total: usize,
        ends: impl Iterator<Item = usize>,
    ) -> Option<(usize, Content)> {
        let schema = self.schemas[entry].get_or_init(|| self.loader.load(Origin::Entry(entry), &[]).ok()).as_ref()?;
        let detect = self.detect(entry);
        let unclosed = detect.end.is_empty().then(|| self.size_in_rest(schema, detect, rest)).flatten();
        let closed = ends.take(ENDS_TRIED).filter_map(|size| self.size(schema, detect, rest.get(..size)?));
        unclosed.into_iter().chain(closed).find_map(|size| {
            let bytes = rest.get(..size).filter(|bytes| bytes.len() >= SMALLEST_FILE)?;
            let document = Document::on_trial(schema, "", bytes).filter(|_| !detect.evidence(None, bytes).is_none())?;
            let (name, summary) = (&self.loader.library()[entry].name, document.summary());
            let half = size / 8 * 4;
            let takes_any_rest = || size == rest.len() && self.size(schema, detect, &rest[..half]) == Some(half);
            let file = || Content::File { schema: name.clone(), summary, is_open: size == total || takes_any_rest() };
            document.fits().then(|| (size, file()))
        })
    }

    /// A size that is found in a part of `rest` counts only if it ends well inside that part.
    fn size_in_rest(&self, schema: &Schema, detect: &Detect, rest: &[u8]) -> Option<usize> {
        let lengths = std::iter::successors(detect.size.as_ref().map(|_| FIRST_WINDOW), |length| length.checked_mul(8));
        let mut windows = lengths.map_while(|length| rest.get(..length));
        let early =
            windows.find_map(|window| self.size(schema, detect, window).filter(|&size| size < window.len() / 2));
        early.or_else(|| self.size(schema, detect, rest))
    }

    /// The size of the file that `window` starts with, if it does start with one.
    fn size(&self, schema: &Schema, detect: &Detect, window: &[u8]) -> Option<usize> {
        let options = Options { limits: self.limits, ..Options::default() };
        let document = Document::new(schema, window, &options).ok()?;
        match &detect.size {
            Some(size) => match document.query(size).map(|size| size.kind()) {
                Ok(Kind::Int(size)) => usize::try_from(size).ok(),
                _ => None,
            },
            None if !detect.end.is_empty() => Some(window.len()),
            None => Reach::of(document.root()).and_then(|reach| least_size(schema, window, &reach)),
        }
    }
}

/// Raw bytes that last to the end of the data count only as far as the file needs them, as a picture does its pixels.
fn least_size(schema: &Schema, window: &[u8], reach: &Reach) -> Option<usize> {
    let fits = |size: usize| Document::on_trial(schema, "", &window[..size]).is_some_and(|document| document.fits());
    let (mut too_small, mut enough) = (window.len().min(reach.end as usize), window.len());
    if !reach.is_open || fits(too_small) {
        return Some(too_small);
    }
    if !fits(enough) {
        return None;
    }
    while enough - too_small > 1 {
        let middle = too_small.midpoint(enough);
        *(if fits(middle) { &mut enough } else { &mut too_small }) = middle;
    }
    Some(enough)
}

/// A short magic turns up all over a large file. It is searched for only where the format has no better one, and says
/// its `size`, which is a quick and strict test.
fn is_searched(detect: &Detect, magic: &[u8]) -> bool {
    let is_long = |magic: &[u8]| magic.len() >= 4 && Detect::is_strong(magic);
    is_long(magic) || (detect.size.is_some() && !detect.magic.iter().any(|(_, other)| is_long(other)))
}
