//! Turns a draft into bytes, and tells where each area has gone.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::area::Area;
use super::draft::{Draft, Packing, Part, is_fragment};
use super::precedent::Precedents;
use super::refusal::{Refusal, Result};
use super::variable::Variable;
use crate::interp::{BufferId, with_stack};

/// For each packed buffer, its last plain bytes and what they were packed to.
pub(super) type Packs = FxHashMap<BufferId, (Vec<u8>, Vec<u8>)>;

/// A splice, in the fragment where it has ended up.
#[derive(Copy, Clone)]
struct PlacedSplice {
    number: usize,
    area: Area,
    owner: Area,
}

impl PlacedSplice {
    fn is_inside(&self, area: Area) -> bool {
        let is_at_edge = self.area.is_empty() && (self.area.start == area.start || self.area.start == area.end);
        area.contains(self.area) && (!is_at_edge || area.grows_with(self.owner))
    }

    /// At one place, first comes what ends a value, from the inside out; last what starts one.
    fn rank(&self) -> (BufferId, u64, u8, Reverse<u64>, u8) {
        let (at, owner) = (self.area.start, if self.area.is_empty() { self.owner } else { self.area });
        let level = owner.level.unwrap_or(u8::MAX);
        let (side, reach, level) = match (owner.start == at, owner.end == at) {
            (false, true) => (0, owner.start, u8::MAX - level),
            (true, false) => (2, owner.end, level),
            _ => (1, 0, 0),
        };
        (self.area.buffer, at, side, Reverse(reach), level)
    }
}

/// Where a draft's bytes lie in the file, or in the block that they are packed from.
pub(super) struct Positions {
    splices: Vec<PlacedSplice>,
    /// For each splice that was used, where its parts start and end.
    spliced: Vec<Option<(u64, u64)>>,
    /// For the start of each stretch that was copied, its end and its new start.
    copied: BTreeMap<(BufferId, u64), (u64, u64)>,
    /// The splices that replace bytes, by their end and then their start.
    replaced: BTreeMap<(BufferId, u64, u64), usize>,
    ends: FxHashMap<BufferId, u64>,
}

/// The bytes of the buffer `root`.
pub(super) fn render(draft: &Draft, root: BufferId, packs: &mut Packs) -> Result<(Vec<u8>, Positions)> {
    let splices = draft.splices.iter().enumerate();
    let mut splices: Vec<PlacedSplice> = splices
        .map(|(number, splice)| PlacedSplice {
            number,
            area: draft.settled(splice.area),
            owner: draft.settled(splice.owner),
        })
        .collect();
    splices.sort_by_key(PlacedSplice::rank);
    let spliced = vec![None; splices.len()];
    let positions =
        Positions { splices, spliced, copied: BTreeMap::new(), replaced: BTreeMap::new(), ends: FxHashMap::default() };
    let mut renderer = Renderer {
        draft,
        packs,
        precedents: Precedents::new(draft.memory),
        replaced: None,
        positions,
        views: FxHashMap::default(),
        depth: 0,
    };
    let mut bytes = Vec::with_capacity(draft.estimate(root));
    renderer.area(draft.whole(root), &mut bytes)?;
    Ok((bytes, renderer.positions))
}

struct Renderer<'r> {
    draft: &'r Draft<'r>,
    packs: &'r mut Packs,
    precedents: Precedents<'r>,
    /// The old bytes in whose place it is writing.
    replaced: Option<Area>,
    positions: Positions,
    /// The new bytes of data that lies in pieces.
    views: FxHashMap<BufferId, Vec<u8>>,
    depth: u64,
}

impl Renderer<'_> {
    fn area(&mut self, area: Area, out: &mut Vec<u8>) -> Result<()> {
        let mut done = area.start;
        for index in self.positions.first_splice(area.buffer, area.start)..self.positions.splices.len() {
            let placed = self.positions.splices[index];
            if placed.area.buffer != area.buffer || placed.area.start > area.end {
                break;
            }
            // The padding before a field that is written anew belongs to a struct in the old bytes.
            let is_inside =
                placed.is_inside(area) || (area.contains(placed.area) && placed.owner.buffer != area.buffer);
            if self.positions.spliced[placed.number].is_none() && placed.area.start >= done && is_inside {
                self.copy(area.part(done, placed.area.start), out);
                self.depth += 1;
                with_stack(self.depth, || self.placed(placed, out))?;
                self.depth -= 1;
                done = placed.area.end;
            }
        }
        self.copy(area.part(done, area.end), out);
        if area.end == self.draft.whole(area.buffer).end {
            self.positions.ends.insert(area.buffer, out.len() as u64);
        }
        Ok(())
    }

    fn copy(&mut self, area: Area, out: &mut Vec<u8>) {
        if !area.is_empty() {
            self.positions.copied.insert((area.buffer, area.start), (area.end, out.len() as u64));
            self.draft.copy(area, out);
        }
    }

    fn placed(&mut self, placed: PlacedSplice, out: &mut Vec<u8>) -> Result<()> {
        let (draft, start) = (self.draft, out.len() as u64);
        self.positions.spliced[placed.number] = Some((start, start));
        if !placed.area.is_empty() {
            self.positions.replaced.insert((placed.area.buffer, placed.area.end, placed.area.start), placed.number);
        }
        let pad = |kept: &[u8], length: u64, fill: u8, out: &mut Vec<u8>| {
            out.extend(kept.iter().copied().chain(std::iter::repeat(fill)).take(length as usize));
        };
        let outer = self.replaced;
        self.replaced = if is_fragment(placed.area.buffer) { outer } else { Some(placed.area) };
        for part in &draft.splices[placed.number].parts {
            match part {
                Part::Bytes(bytes) => out.extend_from_slice(bytes),
                Part::Kept(area) => self.area(draft.settled(*area), out)?,
                Part::Fragment(fragment) => self.area(draft.whole(*fragment), out)?,
                Part::Packed(packing) => self.pack(packing, placed.area, out)?,
                Part::Share(view, range) => self.share(*view, range, out)?,
                Part::Fill { length, fill } => pad(&draft.slice(placed.area), *length, *fill, out),
                Part::Align { origin, align, fill } => {
                    let origin = self.positions.start(draft.settled(*origin)).unwrap_or(out.len() as u64);
                    let distance = (out.len() as u64).saturating_sub(origin);
                    let kept =
                        if is_fragment(placed.area.buffer) { Default::default() } else { draft.slice(placed.area) };
                    pad(&kept, distance.next_multiple_of(*align) - distance, *fill, out);
                }
            }
        }
        self.replaced = outer;
        self.positions.spliced[placed.number] = Some((start, out.len() as u64));
        Ok(())
    }

    fn share(&mut self, view: BufferId, range: &Range<u64>, out: &mut Vec<u8>) -> Result<()> {
        if !self.views.contains_key(&view) {
            let mut bytes = Vec::new();
            self.area(self.draft.whole(view), &mut bytes)?;
            self.views.insert(view, bytes);
        }
        let bytes = &self.views[&view];
        let [start, end] = [range.start, range.end].map(|at| at.min(bytes.len() as u64) as usize);
        out.extend_from_slice(&bytes[start..end]);
        Ok(())
    }

    fn pack(&mut self, packing: &Packing, place: Area, out: &mut Vec<u8>) -> Result<()> {
        let Packing { buffer, pipeline, room: (least, most), omits_empty } = packing;
        let mut plain = Vec::new();
        self.area(self.draft.whole(*buffer), &mut plain)?;
        if plain.is_empty() && *omits_empty {
            return Ok(());
        }
        let old = self.precedents.find(*buffer, pipeline, self.replaced);
        if self.packs.get(buffer).is_none_or(|(known, _)| *known != plain) {
            let packed = pipeline.pack(&plain, old).map_err(|cause| match self.draft.memory.describe(*buffer) {
                Some(block) => Refusal::new(format!("in {block}: {cause}")),
                None => Refusal::new(cause),
            })?;
            self.packs.insert(*buffer, (plain, packed));
        }
        let packed = &self.packs[buffer].1;
        if packed.len() as u64 > *most {
            let (start, size) = (place.start, packed.len());
            let message =
                format!("the {pipeline} block at 0x{start:X} now takes {size} bytes, and there is room for {most}");
            return Err(
                Refusal::new(message).with_help("other data follows it, and the schema has no way to move that")
            );
        }
        out.extend_from_slice(packed);
        out.resize(out.len() + (*least as usize).saturating_sub(packed.len()), 0);
        Ok(())
    }
}

/// Areas must be settled. One that is not part of the file has no position.
impl Positions {
    fn first_splice(&self, buffer: BufferId, at: u64) -> usize {
        self.splices.partition_point(|placed| (placed.area.buffer, placed.area.start) < (buffer, at))
    }

    /// Where the splices lie that start at a place and pass a test.
    fn spliced_at(&self, at: Area, test: impl Fn(&PlacedSplice) -> bool) -> impl Iterator<Item = (u64, u64)> {
        self.splices[self.first_splice(at.buffer, at.start)..]
            .iter()
            .take_while(move |placed| (placed.area.buffer, placed.area.start) == (at.buffer, at.start))
            .filter_map(move |placed| self.spliced[placed.number].filter(|_| test(placed)))
    }

    fn byte(&self, buffer: BufferId, at: u64) -> Option<u64> {
        let (&(_, start), &(end, moved)) = self.copied.range((buffer, 0)..=(buffer, at)).next_back()?;
        (at < end).then(|| moved + (at - start))
    }

    /// Where the splice lies that has replaced a byte.
    fn replacement(&self, buffer: BufferId, at: u64) -> Option<(u64, u64)> {
        let (&(_, _, start), &number) = self.replaced.range((buffer, at + 1, 0)..(buffer, u64::MAX, 0)).next()?;
        self.spliced[number].filter(|_| start <= at)
    }

    pub(super) fn start(&self, area: Area) -> Option<u64> {
        let own = self.spliced_at(area, |placed| placed.is_inside(area)).map(|(start, _)| start).min();
        own.or_else(|| self.byte(area.buffer, area.start))
            .or_else(|| Some(self.replacement(area.buffer, area.start)?.0))
            .or_else(|| self.ends.get(&area.buffer).copied())
    }

    pub(super) fn end(&self, area: Area) -> Option<u64> {
        let added = self.spliced_at(area.point(area.end), |placed| placed.is_inside(area)).map(|(_, end)| end);
        let replacing = self.replaced.range((area.buffer, area.end, area.start)..=(area.buffer, area.end, area.end));
        let own = added.chain(replacing.filter_map(|(_, &number)| Some(self.spliced[number]?.1))).max();
        if area.is_empty() {
            return own.or_else(|| self.start(area));
        }
        own.or_else(|| Some(self.byte(area.buffer, area.end - 1)? + 1))
            .or_else(|| Some(self.replacement(area.buffer, area.end - 1)?.1))
    }

    /// How many bytes a splice came to, if it is part of the file.
    pub(super) fn length(&self, splice: usize) -> Option<u64> {
        self.spliced[splice].map(|(start, end)| end - start)
    }

    /// The areas whose splices have another length than they, each with that length.
    pub(super) fn resized(&self) -> impl Iterator<Item = (Area, u64)> {
        let used = self.splices.iter().filter_map(|placed| Some((placed.area, self.spliced[placed.number]?)));
        used.map(|(area, (start, end))| (area, end - start)).filter(|(area, length)| area.len() != *length)
    }

    /// Whether an area's bytes are gone, with nothing in their place.
    pub(super) fn is_removed(&self, area: Area) -> bool {
        [area.start, area.end - 1]
            .into_iter()
            .all(|at| self.replacement(area.buffer, at).is_some_and(|(start, end)| start == end))
    }

    /// For each old buffer in which bytes have moved, the first that has.
    pub(super) fn moved(&self) -> FxHashMap<BufferId, u64> {
        let moved = self.copied.iter().filter(|&(&(buffer, start), &(_, now))| start != now && !is_fragment(buffer));
        moved.map(|(&place, _)| place).rev().collect()
    }

    /// Whether a variable is part of the file.
    pub(super) fn has(&self, variable: &Variable, draft: &Draft) -> bool {
        let key = draft.key(variable);
        draft.respelled.get(&key).map_or(self.byte(key.0, key.1).is_some(), |&splice| self.spliced[splice].is_some())
    }
}
