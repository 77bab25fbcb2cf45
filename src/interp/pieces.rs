//! Data in pieces: a buffer that is a view on stretches of others, as a file is on a disk's clusters.
//!
//! A read within one stretch borrows its bytes. Only a value that straddles two is copied.

use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::{BufferId, Memory};

/// Straddling values up to this size are copied one by one. For a larger one, the whole view is.
const LONGEST_SEAM: u64 = 4096;

/// Some bytes of a buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    pub(crate) buffer: BufferId,
    pub(crate) range: Range<u64>,
}

impl Piece {
    pub(crate) fn len(&self) -> u64 {
        self.range.end - self.range.start
    }
}

/// Pieces as one run of bytes. None is empty, and none lies in another view.
#[derive(Default)]
pub(crate) struct View {
    /// Each piece with its offset in the view.
    pub(crate) pieces: Vec<(u64, Piece)>,
    /// The same, with neighbours that touch in their buffer merged.
    extents: Vec<(u64, Piece)>,
    pub(crate) size: u64,
    whole: OnceLock<Vec<u8>>,
    seams: boxcar::Vec<Vec<u8>>,
    /// The place in `seams` of each range that was copied, and their bytes in all.
    known_seams: Mutex<(FxHashMap<Range<u64>, usize>, u64)>,
}

impl View {
    pub(super) fn new(pieces: &[Piece]) -> View {
        let mut view = View::default();
        for piece in pieces {
            view.pieces.push((view.size, piece.clone()));
            match view.extents.last_mut() {
                Some((_, last)) if (last.buffer, last.range.end) == (piece.buffer, piece.range.start) => {
                    last.range.end = piece.range.end;
                }
                _ => view.extents.push((view.size, piece.clone())),
            }
            view.size += piece.len();
        }
        view
    }

    pub(super) fn is_contiguous(&self) -> bool {
        self.extents.len() == 1 || self.whole.get().is_some()
    }

    /// Where a range lies. One that is empty, or past the end, gives one empty piece.
    fn locate(&self, Range { start, end }: Range<u64>) -> impl Iterator<Item = Piece> {
        let first = self.extents.partition_point(|(offset, _)| *offset <= start).saturating_sub(1);
        let touched = self.extents[first..].iter().take_while(move |(offset, _)| *offset < end || *offset <= start);
        touched.map(move |(offset, extent)| {
            let place = |at: u64| extent.range.start + at.saturating_sub(*offset).min(extent.len());
            Piece { buffer: extent.buffer, range: place(start)..place(end.max(start)) }
        })
    }

    pub(super) fn slice<'m>(&'m self, memory: &'m Memory, start: u64, end: u64) -> &'m [u8] {
        let end = end.min(self.size);
        let range = start.min(end)..end;
        let Some(first) = self.locate(range.clone()).next() else { return &[] };
        if first.len() == end - range.start {
            return memory.slice(first.buffer, first.range.start, first.range.end);
        }
        let seam = (end - start <= LONGEST_SEAM && self.whole.get().is_none()).then(|| self.seam(memory, start..end));
        seam.flatten().unwrap_or_else(|| {
            &self.whole.get_or_init(|| self.copy(memory, 0..self.size))[start as usize..end as usize]
        })
    }

    /// A copy of a short range, unless such copies have come to outweigh the view.
    fn seam(&self, memory: &Memory, range: Range<u64>) -> Option<&[u8]> {
        let (known, size) = &mut *self.known_seams.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&range) && *size < self.size {
            *size += range.end - range.start;
            known.insert(range.clone(), self.seams.push(self.copy(memory, range.clone())));
        }
        Some(&self.seams[*known.get(&range)?])
    }

    fn copy(&self, memory: &Memory, range: Range<u64>) -> Vec<u8> {
        let parts = self.locate(range).map(|piece| memory.slice(piece.buffer, piece.range.start, piece.range.end));
        parts.collect::<Vec<_>>().concat()
    }
}

impl Memory<'_> {
    /// Where a range really lies: in the pieces if its buffer is a view, and else where it says.
    pub(crate) fn locate(&self, buffer: BufferId, range: Range<u64>) -> impl Iterator<Item = Piece> {
        let view = self.view(buffer);
        let own = view.is_none().then(|| Piece { buffer, range: range.clone() });
        view.into_iter().flat_map(move |view| view.locate(range.clone())).chain(own)
    }

    /// The first of the pieces that [`Self::locate`] gives.
    #[inline]
    pub(crate) fn origin(&self, buffer: BufferId, range: Range<u64>) -> Piece {
        let first = self.view(buffer).and_then(|view| view.locate(range.clone()).next());
        first.unwrap_or(Piece { buffer, range })
    }
}
