//! The bytes that no shown value accounts for, as merged ranges.

use std::collections::BTreeMap;
use std::ops::Range;

use super::runs::{merge, settle};
use super::survey::survey;
use super::{Claim, Exposure, Listener, Run, Usage};
use crate::error::DataError;
use crate::interp::{BufferId, Visible};
use crate::value::{Place, Records, Value};

/// What became of the bytes of the file, and of each input or unpacked block that a field lies in.
pub(crate) struct Coverage {
    pub(crate) buffers: BTreeMap<BufferId, Covered>,
}

/// The ranges of one buffer. Each list is sorted.
#[derive(Clone, Default)]
pub(crate) struct Covered {
    /// Gaps and padding, and the rest of a text's field.
    pub(crate) unread: Vec<Range<u64>>,
    /// What only hidden numbers and texts read.
    hidden: Vec<Range<u64>>,
    /// Bits that are read and that no shown value depends on, each with its mask for a byte: those of a
    /// hidden field that nothing uses, and those that bit fields leave over.
    pub(crate) spare: Vec<(Range<u64>, u8)>,
}

impl Coverage {
    /// Reads all that `root` leads to. An array of plain records costs one item's reading.
    pub(crate) fn of(root: Value) -> Result<Coverage, DataError> {
        let mut collector = Collector::default();
        survey(root, &mut collector)?;
        collector.end_unit();
        let mut marks = BTreeMap::from([(BufferId::MAIN, Vec::new())]);
        for (place, mark) in collector.marks {
            marks.entry(place.buffer).or_default().push((place.start..place.end, mark));
        }
        let size = |buffer| root.document.memory.bytes(buffer).len() as u64;
        let buffers = marks.into_iter().map(|(buffer, marks)| (buffer, Covered::new(&marks, size(buffer))));
        Ok(Coverage { buffers: buffers.collect() })
    }
}

impl Covered {
    fn new(marks: &[(Range<u64>, Mark)], size: u64) -> Covered {
        let merged = |is_meant: &dyn Fn(Mark) -> bool| {
            let mut ranges = Vec::from_iter(marks.iter().filter(|mark| is_meant(mark.1)).map(|mark| mark.0.clone()));
            merge(&mut ranges);
            ranges
        };
        let read = |exposure| merged(&|mark| mark == Mark::Read(exposure));
        let (shown, used) = (read(Exposure::Shown), read(Exposure::Used));
        let unused = subtract(&subtract(&read(Exposure::Unused), &shown), &used);
        let mut spare = Vec::from_iter(unused.into_iter().map(|range| (range, 0xFF)));
        let mut claims = Vec::new();
        for (range, mark) in marks.iter().cloned() {
            match mark {
                Mark::Spare(mask) => spare.push((range, mask)),
                Mark::Read(_) => claims.push(Run { range, usage: Usage::Value, entry: None }),
                Mark::Other(usage) => claims.push(Run { range, usage, entry: None }),
            }
        }
        spare.sort_by_key(|(range, _)| range.start);
        spare.dedup();
        let runs = settle(claims, 0..size, |_| 0, |_, _| true).1.into_iter();
        let unread = runs.filter(|run| run.usage == Usage::Gap).map(|run| run.range).collect();
        Covered { unread, hidden: subtract(&used, &shown), spare }
    }

    /// Whether only hidden fields read these bytes.
    pub(crate) fn is_hidden(&self, range: Range<u64>) -> bool {
        let next = self.hidden.get(self.hidden.partition_point(|known| known.end <= range.start));
        next.is_some_and(|known| known.start <= range.start && range.end <= known.end)
    }
}

#[derive(Copy, Clone, PartialEq)]
enum Mark {
    Read(Exposure),
    /// These bits of each byte are left over by bit fields.
    Spare(u8),
    Other(Usage),
}

#[derive(Default)]
struct Collector {
    marks: Vec<(Place, Mark)>,
    /// Where the marks of each record that is to be repeated start. Earlier ones are not extended meanwhile.
    repeats: Vec<usize>,
    /// The integer that the last bit fields share, and which of its bits matter.
    unit: Option<(Place, u64)>,
}

impl Collector {
    fn mark(&mut self, place: Place, mark: Mark) {
        match self.marks[self.repeats.last().copied().unwrap_or(0)..].last_mut() {
            Some((last, known @ Mark::Read(_)))
                if mark == *known && last.buffer == place.buffer && (last.start..=last.end).contains(&place.start) =>
            {
                last.end = last.end.max(place.end);
            }
            _ => self.marks.push((place, mark)),
        }
    }

    fn end_unit(&mut self) {
        let Some((place, taken)) = self.unit.take() else { return };
        for (start, taken) in (place.start..place.end).zip(taken.to_le_bytes()).filter(|&(_, taken)| taken != 0xFF) {
            self.mark(Place { start, end: start + 1, ..place }, Mark::Spare(!taken));
        }
    }
}

impl Listener<'_> for Collector {
    const VISIBLE: Visible = Visible::Stored;

    fn claim(&mut self, Claim { place, usage, mut exposure, significant_end, bits }: Claim) {
        if self.unit.is_some_and(|unit| unit.0 != place) {
            self.end_unit();
        }
        if let Some(bits) = bits {
            self.unit.get_or_insert((place, 0)).1 |= if exposure == Exposure::Unused { 0 } else { bits };
            exposure = exposure.min(Exposure::Used);
        }
        let place = Place { end: significant_end, ..place };
        match (usage, exposure) {
            (Usage::Padding, _) => {}
            (Usage::Holder, Exposure::Used) | (Usage::Failure, _) => self.mark(place, Mark::Other(usage)),
            _ => self.mark(place, Mark::Read(exposure)),
        }
    }

    fn begin_item(&mut self, records: Option<&Records>) -> bool {
        let repeats = records.is_some_and(|records| records.is_plain);
        if repeats {
            self.end_unit();
            self.repeats.push(self.marks.len());
        }
        repeats
    }

    fn repeat(&mut self, item: Place, count: u64) -> u64 {
        self.end_unit();
        let (first, stride) = (self.repeats.pop().unwrap_or(0), item.end - item.start);
        for (place, mark) in self.marks.split_off(first) {
            if place == item {
                self.mark(Place { end: item.end + count * stride, ..item }, mark);
                continue;
            }
            for by in (0..=count).map(|copy| copy * stride) {
                self.mark(Place { start: place.start + by, end: place.end + by, ..place }, mark);
            }
        }
        count
    }
}

/// What is left of `ranges` without `holes`. Both are merged.
pub(super) fn subtract(ranges: &[Range<u64>], mut holes: &[Range<u64>]) -> Vec<Range<u64>> {
    let mut left = Vec::new();
    for range in ranges {
        holes = &holes[holes.iter().take_while(|hole| hole.end <= range.start).count()..];
        let mut start = range.start;
        for hole in holes.iter().take_while(|hole| hole.start < range.end) {
            left.extend((start < hole.start).then_some(start..hole.start));
            start = hole.end;
        }
        left.extend((start < range.end).then_some(start..range.end));
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schema;

    fn covered(fields: &str, types: &str, bytes: &[u8]) -> Covered {
        let schema = Schema::parse(&format!("format: t\ntypes:\n  Root:\n    fields: {fields}\n  {types}")).unwrap();
        let document = crate::value::Document::new(&schema, bytes, &Default::default()).unwrap();
        Coverage::of(document.root()).unwrap().buffers[&BufferId::MAIN].clone()
    }

    #[test]
    fn padding_and_the_rest_of_a_text_are_unread() {
        let item = "Item: { align: natural, fields: { a: u8, b: u16 } }";
        let found = covered("{ items: 'Item[2]', _: 'pad[1]', name: 'char[4]' }", item, b"aaaabbbb-x\0zz??");
        assert_eq!(found.unread, [1..2, 5..6, 8..9, 11..15]);
    }

    #[test]
    fn slots_prefixes_and_cycles() {
        let found = covered("{ next: 'Root*', list: 'u8[u8]' }", "", &[8, 0, 0, 0, 1, 7, 9, 9, 8, 0, 0, 0, 0]);
        assert_eq!(found.unread, vec![6..8]);
    }

    #[test]
    fn hidden_bytes_count_only_as_far_as_fields_read_in_them() {
        let found = covered("{ raw: { type: 'bytes[4]', hidden: true }, a: { type: u8, in: raw } }", "", &[0; 4]);
        assert_eq!(found.unread, vec![1..4]);
    }

    #[test]
    fn bits_that_nothing_shows_are_spare() {
        let fields = "{ a: 'u16:12', n: { type: u8, hidden: true }, _: u16, list: 'u8[n]', b: { type: u8, at: 4 } }";
        assert_eq!(covered(fields, "", &[0; 5]).spare, [(1..2, 0xF0), (3..4, 0xFF)]);
    }
}
