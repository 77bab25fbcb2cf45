//! Columns that hold offsets: of texts, of structs, or of arrays whose length another column has.

use std::ops::Range;

use super::columns::{Column, letter_bits};
use super::sample::{Row, Sample, log2};
use crate::bytes::{Endian, unsigned};

/// The bits that a column's targets must save for it to be a pointer.
const POINTER_BITS: f32 = 24.0;
/// Targets may be padded to a multiple of this.
const ALIGNMENT: usize = 16;

pub(super) enum Target {
    /// `base` is a place in the list of those that were offered.
    Text { base: Option<usize> },
    /// So many items of `stride` bytes as the column `count` says, or else one.
    Items { count: Option<Column>, stride: usize },
}

/// A column that holds offsets, with the bytes that each leads to.
pub(super) struct Pointer {
    pub(super) target: Target,
    pub(super) ranges: Vec<(usize, Range<usize>)>,
    pub(super) saved: f32,
}

pub(super) struct Rows<'r> {
    pub(super) samples: &'r [Sample<'r>],
    pub(super) rows: &'r [Row],
    /// The integers that the rows may have. They overlap.
    pub(super) columns: &'r [Column],
    pub(super) endian: Endian,
}

impl Rows<'_> {
    fn values(&self, column: &Column) -> impl Iterator<Item = (usize, usize)> {
        self.rows.iter().map(move |row| {
            let bytes = &self.samples[row.sample].bytes[row.offset..][column.range()];
            (row.sample, unsigned(bytes, self.endian) as usize)
        })
    }

    /// The places that a column leads to, in order, if all of them are there and nearly all are free.
    fn places(&self, column: &Column) -> Option<Vec<Row>> {
        if column.size != 4 || self.values(column).any(|(sample, offset)| offset > self.samples[sample].bytes.len()) {
            return None;
        }
        let places =
            self.values(column).filter(|&(_, offset)| offset > 0).map(|(sample, offset)| Row { sample, offset });
        let mut places = Vec::from_iter(places);
        places.sort_unstable();
        places.dedup();
        let taken = places.iter().filter(|at| !self.samples[at.sample].is_free(at.offset..at.offset + 1)).count();
        (taken <= places.len() / 4).then_some(places)
    }

    /// What a column points to, if anything. `bases` are what offsets of texts may count from, for each sample.
    pub(super) fn pointer(&self, column: &Column, bases: &[Vec<usize>]) -> Option<Pointer> {
        let bases = [None].into_iter().chain((0..bases.len()).map(Some).zip(bases).map(Some));
        let texts =
            bases.filter_map(|base| self.texts(column, base.and_then(|(index, _)| index), base.map(|(_, at)| &at[..])));
        let guesses = texts.chain(self.items(column)).filter(|pointer| pointer.saved > POINTER_BITS);
        guesses.reduce(|best, other| if other.saved > best.saved { other } else { best })
    }

    fn texts(&self, column: &Column, base: Option<usize>, offsets: Option<&[usize]>) -> Option<Pointer> {
        let mut ranges = Vec::new();
        for (index, value) in self.values(column).filter(|&(_, value)| value > 0 || base.is_some()) {
            let start = value + offsets.map_or(0, |offsets| offsets[index]);
            let rest = self.samples[index].bytes.get(start..)?;
            let length = rest.iter().position(|&byte| letter_bits(byte).is_none())?;
            (rest[length] == 0 && str::from_utf8(&rest[..length]).is_ok()).then_some(())?;
            ranges.push((index, start..start + length + 1));
        }
        ranges.sort_unstable_by_key(|(index, range)| (*index, range.start));
        ranges.dedup();
        // It is chance that any offset into a pool finds letters, but not that it finds the first of a text.
        let saved = |(index, range): &(usize, Range<usize>)| {
            let sample = &self.samples[*index];
            let follows_a_field = range.start == 0 || !sample.is_free(range.start - 1..range.start);
            match (follows_a_field || sample.bytes[range.start - 1] == 0) && sample.is_free(range.clone()) {
                true if range.len() > 1 => 3.0 * range.len().min(12) as f32,
                true => 0.0,
                false => -24.0,
            }
        };
        let saved = ranges.iter().map(saved).sum::<f32>() - if base.is_some() { 8.0 } else { 0.0 };
        Some(Pointer { target: Target::Text { base }, ranges, saved })
    }

    /// Targets are packed closely, so the room up to the next one is what a count and a stride must explain.
    fn items(&self, column: &Column) -> Vec<Pointer> {
        if self.places(column).is_none_or(|places| places.len() < 3) {
            return Vec::new();
        }
        let is_pointer_like =
            |other: &&Column| self.values(other).all(|(_, offset)| offset % 4 == 0) || *other == column;
        let mut bounds = Vec::from_iter(
            self.columns.iter().filter(is_pointer_like).filter_map(|other| self.places(other)).flatten(),
        );
        bounds.sort_unstable();
        let room = |(sample, offset): (usize, usize)| {
            let next = bounds.get(bounds.partition_point(|bound| *bound <= Row { sample, offset }));
            let most = next.filter(|next| next.sample == sample).map_or(usize::MAX, |next| next.offset - offset);
            (Row { sample, offset }, if offset == 0 { 0 } else { self.samples[sample].free_after(offset, most) })
        };
        let rooms = Vec::from_iter(self.values(column).map(room));
        let counts = self.columns.iter().filter(|count| !count.overlaps(&column.range()));
        let counted = counts.filter_map(|count| {
            self.spaced(&rooms, &Vec::from_iter(self.values(count).map(|(_, count)| count)), Some(*count))
        });
        counted.chain(self.spaced(&rooms, &vec![1; rooms.len()], None)).collect()
    }

    fn spaced(&self, rooms: &[(Row, usize)], counts: &[usize], count: Option<Column>) -> Option<Pointer> {
        let targets = rooms.iter().zip(counts).filter(|((place, _), count)| place.offset > 0 && **count > 0);
        let mut targets = Vec::from_iter(targets.map(|(&(place, room), &count)| (place, room, count)));
        targets.sort_unstable();
        targets.dedup();
        let mut strides = Vec::from_iter(targets.iter().map(|&(_, room, count)| room / count));
        strides.sort_unstable();
        // A few targets may be cut short by a number that only looks like an offset.
        let stride = *strides.get(strides.len() / 16)?;
        let varies = targets.iter().any(|target| target.2 != targets[0].2);
        if stride < if count.is_some() { 1 } else { 4 } || (count.is_some() && !varies) {
            return None;
        }
        let saved = |&(_, room, count): &(Row, usize, usize)| match room.checked_sub(count * stride) {
            Some(0) => log2(room),
            Some(padding) if padding < ALIGNMENT && room % 4 == 0 => log2(room / ALIGNMENT),
            Some(_) => -log2(room),
            None => -16.0,
        };
        let saved = targets.iter().map(saved).sum::<f32>() - if count.is_some() { 0.0 } else { targets.len() as f32 };
        let ranges =
            Vec::from_iter(targets.iter().map(|&(at, _, count)| (at.sample, at.offset..at.offset + count * stride)));
        let is_inside = |(sample, range): &(usize, Range<usize>)| range.end <= self.samples[*sample].bytes.len();
        ranges.iter().all(is_inside).then_some(Pointer { target: Target::Items { count, stride }, ranges, saved })
    }
}
