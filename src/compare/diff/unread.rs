//! Compares the bytes that no shown value accounts for: padding, gaps and spare bits.
//!
//! A gap goes with the one that lies by the same value on the other side, wherever that has shifted to.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::scalar::show_bytes;
use super::{Change, Op, Side};
use crate::error::DataError;
use crate::interp::BufferId;
use crate::value::align::{common_suffix, first_difference};
use crate::value::text::json;
use crate::value::{Coverage, Kind, Place, Value};

/// What writers fill room with.
const FILLERS: [u8; 4] = [0x00, 0xFF, 0xCC, 0xCD];
/// How many of the values that start or end nearest to a gap are asked where it has gone.
const ANCHORS_TRIED: usize = 4;

/// Whether the two are whole files that differ and are laid out alike.
pub(super) fn applies(old: Value, new: Value) -> bool {
    let [before, after] = [old, new].map(|value| value.document.memory.bytes(BufferId::MAIN));
    std::ptr::eq(old.document.schema, new.document.schema)
        && old.document.root_shape == new.document.root_shape
        && old.document.layout() == new.document.layout()
        && [old, new].iter().all(|value| value.path() == "_root")
        && before != after
}

/// What comparing the values has shown about their bytes.
#[derive(Default)]
pub(super) struct Pairing {
    /// The old and the new place of each value.
    links: Vec<[Place; 2]>,
    /// For each side, the places of values that are reported already.
    settled: [Vec<Place>; 2],
    /// Equal values whose bytes may differ.
    doubtful: Vec<[Place; 2]>,
}

impl Pairing {
    pub(super) fn link(&mut self, old: Option<Place>, new: Option<Place>) {
        let both = old.zip(new).map(<[Place; 2]>::from);
        self.links.extend(both.filter(|both| both.iter().all(|place| place.start < place.end)));
    }

    /// Like [`Pairing::link`], for equal items: those that lie side by side make one link.
    pub(super) fn link_run(&mut self, old: Option<Place>, new: Option<Place>) {
        let follows = |last: &Place, next: &Place| (last.buffer, last.end) == (next.buffer, next.start);
        let size = |place: &Place| place.end - place.start;
        match (self.links.last_mut(), old.zip(new)) {
            (Some([before, after]), Some((old, new)))
                if follows(before, &old)
                    && follows(after, &new)
                    && (size(before), size(&old)) == (size(after), size(&new)) =>
            {
                (before.end, after.end) = (old.end, new.end);
            }
            _ => self.link(old, new),
        }
    }

    pub(super) fn settle(&mut self, side: usize, places: &[Place]) {
        self.settled[side].extend(places);
    }

    pub(super) fn compare_bytes(&mut self, old: Option<Place>, new: Option<Place>) {
        self.doubtful.extend(old.zip(new).map(<[Place; 2]>::from));
    }
}

/// A place in a buffer.
type Point = (BufferId, u64);

#[derive(Copy, Clone)]
struct Gap {
    place: Place,
    /// Which bits of each byte count.
    mask: u8,
}

pub(super) fn compare(
    old: Value,
    new: Value,
    mut pairing: Pairing,
    are_values_equal: bool,
) -> Result<Vec<Change>, DataError> {
    let file = |value: Value| value.document.memory.bytes(BufferId::MAIN).len() as u64;
    pairing.links.push([old, new].map(|value| Place { buffer: BufferId::MAIN, start: 0, end: file(value) }));
    let (olds, news) = old.beside(|old| gaps(old, &pairing, 0), || gaps(new, &pairing, 1));
    let (olds, news) = (olds?, news?);
    let mut comparer = Comparer { roots: [old, new], found: Vec::new() };
    let mut claimed = vec![false; news.len()];
    let mut lone = [Vec::new(), Vec::new()];
    let anchors = if olds.is_empty() { Vec::new() } else { anchors(&pairing.links) };
    for gap in olds {
        match counterpart(gap, &anchors, &news, &claimed) {
            Some(at) => {
                claimed[at] = true;
                comparer.gaps(gap, news[at]);
            }
            None => lone[0].push(gap),
        }
    }
    lone[1].extend(news.iter().zip(claimed).filter(|(_, claimed)| !claimed).map(|(gap, _)| *gap));
    comparer.lone_gaps(lone);
    for [old, new] in pairing.doubtful {
        comparer.gaps(Gap { place: old, mask: 0xFF }, Gap { place: new, mask: 0xFF });
    }
    if are_values_equal && comparer.found.is_empty() {
        comparer.hidden_fields()?;
    }
    Ok(comparer.changes())
}

/// One side's gaps in order, cut where a value starts or ends, and without what is settled.
fn gaps(root: Value, pairing: &Pairing, side: usize) -> Result<Vec<Gap>, DataError> {
    let mut whole = Vec::new();
    for (buffer, covered) in Coverage::of(root)?.buffers {
        let ranges = covered.unread.into_iter().map(|range| (range, 0xFF)).chain(covered.spare);
        whole.extend(
            ranges.map(|(range, mask)| Gap { place: Place { buffer, start: range.start, end: range.end }, mask }),
        );
    }
    if whole.is_empty() {
        return Ok(whole);
    }
    whole.sort_by_key(|gap| gap.place);
    let mut settled = pairing.settled[side].clone();
    settled.sort();
    let places = pairing.links.iter().map(|link| &link[side]).chain(&settled);
    let mut cuts = Vec::from_iter(places.flat_map(|place| [(place.buffer, place.start), (place.buffer, place.end)]));
    cuts.sort();
    cuts.dedup();

    let (mut gaps, mut settled, mut settled_to) = (Vec::new(), settled.into_iter().peekable(), (BufferId::MAIN, 0));
    for Gap { place: Place { buffer, mut start, end }, mask } in whole {
        let inside = cuts[cuts.partition_point(|&cut| cut <= (buffer, start))..].iter();
        for end in inside.take_while(|&&cut| cut < (buffer, end)).map(|cut| cut.1).chain([end]) {
            while let Some(place) = settled.next_if(|place| (place.buffer, place.start) <= (buffer, start)) {
                settled_to = settled_to.max((place.buffer, place.end));
            }
            gaps.extend((settled_to <= (buffer, start)).then_some(Gap { place: Place { buffer, start, end }, mask }));
            start = end;
        }
    }
    Ok(gaps)
}

/// Where each old value starts and ends, in order, and where it does now. Ends come before starts.
fn anchors(links: &[[Place; 2]]) -> Vec<(Point, Point)> {
    let ends = links.iter().map(|[old, new]| ((old.buffer, old.end), (new.buffer, new.end)));
    let starts = links.iter().map(|[old, new]| ((old.buffer, old.start), (new.buffer, new.start)));
    let mut anchors = Vec::from_iter(ends.chain(starts));
    anchors.sort_by_key(|anchor| anchor.0);
    anchors.dedup();
    anchors
}

/// The new gap that starts as far from a value before it, or else ends as far from one after it.
fn counterpart(gap: Gap, anchors: &[(Point, Point)], news: &[Gap], claimed: &[bool]) -> Option<usize> {
    let Place { buffer, start, end } = gap.place;
    let (before, after) = anchors.split_at(anchors.partition_point(|anchor| anchor.0 <= (buffer, start)));
    let find = |anchor: &(Point, Point), offset: u64, edge: fn(&Place) -> u64| {
        let &((from_buffer, from), (to_buffer, to)) = anchor;
        let wanted = (to_buffer, (offset + to).checked_sub(from).filter(|_| from_buffer == buffer)?);
        let at = news.binary_search_by_key(&wanted, |new| (new.place.buffer, edge(&new.place))).ok()?;
        (!claimed[at] && news[at].mask == gap.mask).then_some(at)
    };
    let nearest = |anchors: &mut dyn Iterator<Item = &(Point, Point)>, offset, edge| {
        let first = anchors.next()?;
        let beside = anchors.take(ANCHORS_TRIED).take_while(|anchor| anchor.0 == first.0);
        [first].into_iter().chain(beside).find_map(|anchor| find(anchor, offset, edge))
    };
    nearest(&mut before.iter().rev(), start, |place| place.start)
        .or_else(|| nearest(&mut after.iter(), end, |place| place.end))
}

struct Comparer<'d> {
    roots: [Value<'d>; 2],
    /// The old and the new place of each run that differs.
    found: Vec<[Option<Place>; 2]>,
}

impl<'d> Comparer<'d> {
    fn bytes(&self, side: usize, place: Place) -> &'d [u8] {
        self.roots[side].document.memory.slice(place.buffer, place.start, place.end)
    }

    fn masked(&self, side: usize, Gap { place, mask }: Gap) -> Cow<'d, [u8]> {
        let bytes = self.bytes(side, place);
        if mask == 0xFF { bytes.into() } else { bytes.iter().map(|byte| byte & mask).collect() }
    }

    fn ends_the_file(&self, side: usize, place: Place) -> bool {
        place.buffer == BufferId::MAIN && place.end == self.roots[side].document.memory.bytes(place.buffer).len() as u64
    }

    fn gaps(&mut self, old: Gap, new: Gap) {
        if self.bytes(0, old.place) == self.bytes(1, new.place) {
            return;
        }
        let (before, after) = (self.masked(0, old), self.masked(1, new));
        let part = |gap: Gap, start: usize, end: usize| {
            Some(Place { start: gap.place.start + start as u64, end: gap.place.start + end as u64, ..gap.place })
        };
        if before.len() == after.len() {
            let mut start = first_difference(&before, &after);
            while start < before.len() {
                let end = start + before[start..].iter().zip(&after[start..]).take_while(|(a, b)| a != b).count();
                self.found.push([part(old, start, end), part(new, start, end)]);
                start = end + first_difference(&before[end..], &after[end..]);
            }
            return;
        }
        // Room that values have taken or left is no change, but a file that only grew or shrank is one.
        let is_resized = old.place.start == new.place.start && self.ends_the_file(1, new.place);
        if is_resized || core(&before) != core(&after) {
            let head = first_difference(&before, &after);
            let tail = common_suffix(&before[head..], &after[head..]);
            self.found.push([part(old, head, before.len() - tail), part(new, head, after.len() - tail)]);
        }
    }

    /// Reports the gaps that only one side has, unless they are filler or have just moved.
    fn lone_gaps(&mut self, lone: [Vec<Gap>; 2]) {
        let contents = [0, 1].map(|side| Vec::from_iter(lone[side].iter().map(|&gap| self.masked(side, gap))));
        let mut surplus = FxHashMap::<&[u8], isize>::default();
        for (contents, weight) in contents.iter().zip([1, -1]) {
            contents.iter().for_each(|content| *surplus.entry(core(content)).or_default() += weight);
        }
        for (side, weight) in [(0, 1), (1, -1)] {
            let other_size = self.roots[1 - side].document.memory.bytes(BufferId::MAIN).len() as u64;
            for (gap, content) in lone[side].iter().zip(&contents[side]) {
                let is_resized = gap.place.start == other_size && self.ends_the_file(side, gap.place);
                let left = surplus.entry(core(content)).or_default();
                if is_resized || (!core(content).is_empty() && *left * weight > 0) {
                    *left -= weight;
                    self.found.push([0, 1].map(|at| (at == side).then_some(gap.place)));
                }
            }
        }
    }

    /// Reports the bytes of hidden fields, if the files differ in no others. Where they do, values have
    /// moved or been packed anew, and hidden offsets and sizes have only followed them.
    fn hidden_fields(&mut self) -> Result<(), DataError> {
        let [old, new] = self.roots.map(|root| root.document.memory.bytes(BufferId::MAIN));
        if old.len() != new.len() {
            return Ok(());
        }
        let whole = Gap { place: Place { buffer: BufferId::MAIN, start: 0, end: old.len() as u64 }, mask: 0xFF };
        self.gaps(whole, whole);
        let coverage = Coverage::of(self.roots[1])?;
        let is_hidden = |place: &Place| coverage.buffers[&place.buffer].is_hidden(place.start..place.end);
        if !self.found.iter().flatten().flatten().all(is_hidden) {
            self.found.clear();
        }
        Ok(())
    }

    fn changes(mut self) -> Vec<Change> {
        self.found.sort_by_key(|[old, new]| new.or(*old));
        self.found.dedup();
        let change = |places: &[Option<Place>; 2]| {
            let [old, new] = [0, 1].map(|side| {
                let bytes = places[side].map_or(&[][..], |place| self.bytes(side, place));
                let within = places[side].and_then(|place| self.roots[side].document.memory.describe(place.buffer));
                Some(Side {
                    json: json::of(&Kind::Bytes(bytes.into())).into(),
                    text: Some(show_bytes(bytes, &[]).into()),
                    range: places[side].map(|place| place.start..place.end),
                    within: within.map(Into::into),
                })
            });
            Change::new(Op::Bytes, String::new(), old, new)
        };
        self.found.iter().map(change).collect()
    }
}

/// The bytes without the filler at either end.
fn core(mut bytes: &[u8]) -> &[u8] {
    if let Some(first) = bytes.first().filter(|byte| FILLERS.contains(byte)) {
        bytes = &bytes[bytes.iter().take_while(|&byte| byte == first).count()..];
    }
    if let Some(last) = bytes.last().filter(|byte| FILLERS.contains(byte)) {
        bytes = &bytes[..bytes.len() - bytes.iter().rev().take_while(|&byte| byte == last).count()];
    }
    bytes
}
