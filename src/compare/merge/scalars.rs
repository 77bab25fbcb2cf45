//! Merges inside a value that both sides changed: flags by name, text by line, and long bytes by range.

use std::ops::Range;

use super::Merger;
use super::lists::Unit;
use crate::compare::diff::scalar::show_bytes;
use crate::compare::forest::{NodeId, Step, alignment};
use crate::compare::ranges::{LONGEST_WHOLE, differing};
use crate::value::Content;

impl Merger<'_> {
    /// None for a value that cannot be taken apart.
    pub(super) fn scalar(&mut self, all: [NodeId; 3]) -> Option<NodeId> {
        let content = if self.forest.have_lines(&all) {
            let lists = all.map(|text| self.forest.lines(text));
            let alignments = [1, 2].map(|side| alignment(self.forest, [lists[0], lists[side]]));
            let lines = self.items(lists, [&alignments[0], &alignments[1]], Unit::Line);
            let text = self.forest.join(lines, all[1]);
            self.forest.content(text)
        } else {
            self.flags(all).or_else(|| self.bytes(all))?
        };
        let merged = self.forest.add(content);
        self.forest.supersede(all[1], merged);
        Some(merged)
    }

    fn flags(&mut self, all: [NodeId; 3]) -> Option<Content> {
        let flags = |node| {
            if let Content::Flags(id) = self.forest.content(node) { Some(&self.forest.buf.flags[id]) } else { None }
        };
        let [(base, base_rest), (ours, our_rest), (theirs, their_rest)] =
            [flags(all[0])?, flags(all[1])?, flags(all[2])?];
        // Bits without names may be one number.
        let rest = *[(our_rest, their_rest), (their_rest, our_rest)]
            .iter()
            .find(|(own, other)| *other == base_rest || own == other)?
            .0;
        let kept = ours.iter().filter(|name| theirs.contains(name) || !base.contains(name));
        let names =
            kept.chain(theirs.iter().filter(|name| !base.contains(name) && !ours.contains(name))).copied().collect();
        Some(Content::Flags(self.forest.buf.flags.insert_full((names, rest)).0))
    }

    /// Ranges that overlap or touch are taken together, as diff3 does with lines.
    fn bytes(&mut self, all: [NodeId; 3]) -> Option<Content> {
        let long = |node| self.forest.bytes(node).filter(|bytes| bytes.len() > LONGEST_WHOLE);
        let bytes = [long(all[0])?, long(all[1])?, long(all[2])?];
        let mut changes = Vec::from_iter([1, 2].into_iter().flat_map(|side| {
            differing(bytes[0], bytes[side]).into_iter().map(move |[old, new]| (old, side, new.len()))
        }));
        changes.sort_by_key(|(old, ..)| old.start);
        let (mut merged, mut conflicts, mut ends) = (Vec::new(), Vec::new(), [0; 3]);
        let mut changes = changes.into_iter().peekable();
        while let Some(start) = changes.peek().map(|(old, ..)| old.start) {
            let (mut end, mut growth) = (start, [0; 3]);
            while let Some((old, side, length)) = changes.next_if(|(old, ..)| old.start <= end) {
                growth[side] += length as isize - old.len() as isize;
                end = end.max(old.end);
            }
            let ranges: [Range<usize>; 3] = [0, 1, 2].map(|side| {
                let own = ends[side] + (start - ends[0]);
                own..own + (end - start).saturating_add_signed(growth[side])
            });
            let parts @ [base, ours, theirs] = [0, 1, 2].map(|side| &bytes[side][ranges[side].clone()]);
            merged.extend_from_slice(&bytes[0][ends[0]..start]);
            if ours == base || theirs == base || ours == theirs {
                merged.extend_from_slice(if ours == base { theirs } else { ours });
            } else {
                merged.extend_from_slice(parts[self.winner as usize]);
                conflicts.push((ranges[1].start, parts.map(|part| show_bytes(part, &[]))));
            }
            ends = ranges.map(|range| range.end);
        }
        merged.extend_from_slice(&bytes[0][ends[0]..]);
        self.has_shifted |= bytes.iter().any(|own| own.len() != merged.len());
        conflicts
            .into_iter()
            .for_each(|(offset, values)| self.inside(Step::Offset(offset), |this| this.report(values)));
        Some(self.forest.buf.add_bytes(merged))
    }
}
