//! Which bytes the fields of a document read.

use std::collections::BTreeMap;
use std::ops::Range;

use super::tracer::{Mark, trace};
use crate::interp::{BufferId, Node};
use crate::value::Value;

/// Some bytes of the file, of an input or of an unpacked block.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) buffer: BufferId,
    pub(crate) start: u64,
    pub(crate) end: u64,
}

impl Place {
    pub(super) fn of(node: &Node) -> Option<Place> {
        node.has_bytes().then_some(Place { buffer: node.buffer, start: node.start, end: node.end })
    }
}

/// What became of the bytes of the file, and of each input or unpacked block that a field lies in.
pub(crate) struct Coverage {
    pub(crate) buffers: BTreeMap<BufferId, Covered>,
}

/// The ranges of one buffer. Each list is sorted and merged.
#[derive(Clone, Default)]
pub(crate) struct Covered {
    pub(crate) size: u64,
    /// What fields read: hidden ones, pointers' slots, length prefixes and packed blocks too.
    pub(crate) read: Vec<Range<u64>>,
    /// The part of `read` that only hidden numbers and texts take.
    hidden: Vec<Range<u64>>,
    /// What no field reads but the schema expects: `pad`, alignment, and the rest of a text's field.
    pub(crate) padding: Vec<Range<u64>>,
    /// Bits of `read` that no shown value depends on, each with its mask for a byte: those of a
    /// hidden field that nothing uses, and those that bit fields leave over.
    pub(crate) spare: Vec<(Range<u64>, u8)>,
}

impl Coverage {
    /// Reads all that `root` leads to. An array of plain records costs one item's reading.
    pub(crate) fn of(root: Value) -> Coverage {
        let document = root.document;
        let mut buffers = BTreeMap::from([(BufferId::MAIN, Covered::default())]);
        let (mut sources, mut unused) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (Place { buffer, start, end }, mark) in trace(root) {
            let covered = buffers.entry(buffer).or_default();
            match mark {
                Mark::Read => covered.read.push(start..end),
                Mark::Hidden => covered.hidden.push(start..end),
                Mark::Padding => covered.padding.push(start..end),
                Mark::Spare(mask) => covered.spare.push((start..end, mask)),
                Mark::Unused => unused.entry(buffer).or_default().push(start..end),
                Mark::Source => sources.push((buffer, start..end)),
            }
        }
        for unpacked in Vec::from_iter(buffers.keys().copied()) {
            let blocks =
                std::iter::successors(document.memory.packed(unpacked), |block| document.memory.packed(block.buffer));
            blocks.for_each(|block| buffers.entry(block.buffer).or_default().read.push(block.start..block.end));
        }
        for Covered { read, hidden, .. } in buffers.values_mut() {
            merge(read);
            merge(hidden);
            *hidden = subtract(hidden, read);
            read.extend_from_slice(hidden);
            merge(read);
        }
        for (buffer, mut ranges) in unused {
            let covered = buffers.entry(buffer).or_default();
            merge(&mut ranges);
            covered.spare.extend(subtract(&ranges, &covered.read).into_iter().map(|range| (range, 0xFF)));
            covered.read.extend(ranges);
            merge(&mut covered.read);
        }
        sources.retain(|(buffer, range)| !overlaps(&buffers[buffer].read, range));
        sources.into_iter().for_each(|(buffer, range)| buffers.entry(buffer).or_default().read.push(range));
        for (&buffer, covered) in &mut buffers {
            covered.size = document.memory.bytes(buffer).len() as u64;
            merge(&mut covered.read);
            merge(&mut covered.padding);
            covered.padding = subtract(&covered.padding, &covered.read);
            covered.spare.sort_by_key(|(range, _)| range.start);
            covered.spare.dedup();
        }
        Coverage { buffers }
    }

    /// The ranges of the file being decoded.
    #[cfg(test)]
    pub(crate) fn file(&self) -> &Covered {
        &self.buffers[&BufferId::MAIN]
    }
}

impl Covered {
    /// What no field reads, padding included.
    pub(crate) fn unread(&self) -> Vec<Range<u64>> {
        subtract(std::slice::from_ref(&(0..self.size)), &self.read)
    }

    /// Whether only hidden fields read these bytes.
    pub(crate) fn is_hidden(&self, range: Range<u64>) -> bool {
        let next = self.hidden.get(self.hidden.partition_point(|known| known.end <= range.start));
        next.is_some_and(|known| known.start <= range.start && range.end <= known.end)
    }

    /// What is neither read nor padding.
    #[cfg(test)]
    pub(crate) fn gaps(&self) -> Vec<Range<u64>> {
        subtract(&self.unread(), &self.padding)
    }
}

/// Sorts ranges, and joins those that touch.
fn merge(ranges: &mut Vec<Range<u64>>) {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
}

/// What is left of `ranges` without `holes`. Both are merged.
fn subtract(ranges: &[Range<u64>], mut holes: &[Range<u64>]) -> Vec<Range<u64>> {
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

fn overlaps(merged: &[Range<u64>], range: &Range<u64>) -> bool {
    merged.get(merged.partition_point(|known| known.end <= range.start)).is_some_and(|next| next.start < range.end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schema;

    fn covered(fields: &str, types: &str, bytes: &[u8]) -> Covered {
        let schema = Schema::parse(&format!("format: t\ntypes:\n  Root:\n    fields: {fields}\n  {types}")).unwrap();
        Coverage::of(crate::value::Document::new(&schema, bytes, &Default::default()).unwrap().root()).file().clone()
    }

    #[test]
    fn padding_is_told_from_gaps() {
        let item = "Item: { align: natural, fields: { a: u8, b: u16 } }";
        let found = covered("{ items: 'Item[2]', _: 'pad[1]', name: 'char[4]' }", item, b"aaaabbbb-x\0zz??");
        assert_eq!(found.read, [0..1, 2..5, 6..8, 9..11]);
        assert_eq!(found.padding, [1..2, 5..6, 8..9, 11..13]);
        assert_eq!(found.gaps(), vec![13..15]);
    }

    #[test]
    fn slots_prefixes_and_cycles() {
        let found = covered("{ next: 'Root*', list: 'u8[u8]' }", "", &[8, 0, 0, 0, 1, 7, 9, 9, 8, 0, 0, 0, 0]);
        assert_eq!(found.read, [0..6, 8..13]);
    }

    #[test]
    fn hidden_bytes_count_only_as_far_as_fields_read_in_them() {
        let found = covered("{ raw: { type: 'bytes[4]', hidden: true }, a: { type: u8, in: raw } }", "", &[0; 4]);
        assert_eq!(found.gaps(), vec![1..4]);
    }

    #[test]
    fn bits_that_nothing_shows_are_spare() {
        let fields = "{ a: 'u16:12', n: { type: u8, hidden: true }, _: u16, list: 'u8[n]', b: { type: u8, at: 4 } }";
        assert_eq!(covered(fields, "", &[0; 5]).spare, [(1..2, 0xF0), (3..4, 0xFF)]);
    }
}
