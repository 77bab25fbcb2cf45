//! Turns a draft into bytes, and tells where each area has gone.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::area::Area;
use super::cell::Cell;
use super::draft::{Draft, Packing, Part, is_sheet};
use super::precedent::Precedents;
use super::refusal::{Refusal, Result};
use crate::interp::{BufferId, with_stack};

/// For each packed buffer, its last plain bytes and what they were packed to.
pub(super) type Packs = FxHashMap<BufferId, (Vec<u8>, Vec<u8>)>;

/// A splice, in the sheet where it has ended up.
#[derive(Copy, Clone)]
struct Joint {
    number: usize,
    area: Area,
    owner: Area,
}

impl Joint {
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
    joints: Vec<Joint>,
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
    let joints = draft.splices.iter().enumerate();
    let mut joints: Vec<Joint> = joints
        .map(|(number, splice)| Joint { number, area: draft.settled(splice.area), owner: draft.settled(splice.owner) })
        .collect();
    joints.sort_by_key(Joint::rank);
    let spliced = vec![None; joints.len()];
    let positions =
        Positions { joints, spliced, copied: BTreeMap::new(), replaced: BTreeMap::new(), ends: FxHashMap::default() };
    let mut renderer = Renderer {
        draft,
        packs,
        precedents: Precedents::new(draft.memory),
        replaced: None,
        positions,
        views: FxHashMap::default(),
        depth: 0,
    };
    let mut bytes = Vec::new();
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
        for index in self.positions.first_joint(area.buffer, area.start)..self.positions.joints.len() {
            let joint = self.positions.joints[index];
            if joint.area.buffer != area.buffer || joint.area.start > area.end {
                break;
            }
            // The padding before a field that is written anew belongs to a struct in the old bytes.
            let is_inside = joint.is_inside(area) || (area.contains(joint.area) && joint.owner.buffer != area.buffer);
            if self.positions.spliced[joint.number].is_none() && joint.area.start >= done && is_inside {
                self.copy(area.part(done, joint.area.start), out);
                self.depth += 1;
                with_stack(self.depth, || self.joint(joint, out))?;
                self.depth -= 1;
                done = joint.area.end;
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
            out.extend_from_slice(self.draft.slice(area));
        }
    }

    fn joint(&mut self, joint: Joint, out: &mut Vec<u8>) -> Result<()> {
        let (draft, start) = (self.draft, out.len() as u64);
        self.positions.spliced[joint.number] = Some((start, start));
        if !joint.area.is_empty() {
            self.positions.replaced.insert((joint.area.buffer, joint.area.end, joint.area.start), joint.number);
        }
        let pad = |kept: &[u8], length: u64, fill: u8, out: &mut Vec<u8>| {
            out.extend(kept.iter().copied().chain(std::iter::repeat(fill)).take(length as usize));
        };
        let outer = self.replaced;
        self.replaced = if is_sheet(joint.area.buffer) { outer } else { Some(joint.area) };
        for part in &draft.splices[joint.number].parts {
            match part {
                Part::Bytes(bytes) => out.extend_from_slice(bytes),
                Part::Kept(area) => self.area(draft.settled(*area), out)?,
                Part::Sheet(sheet) => self.area(draft.whole(*sheet), out)?,
                Part::Packed(packing) => self.pack(packing, joint.area, out)?,
                Part::Share(view, range) => self.share(*view, range, out)?,
                Part::Fill { length, fill } => pad(draft.slice(joint.area), *length, *fill, out),
                Part::Align { origin, align, fill } => {
                    let origin = self.positions.start(draft.settled(*origin)).unwrap_or(out.len() as u64);
                    let distance = (out.len() as u64).saturating_sub(origin);
                    let kept = if is_sheet(joint.area.buffer) { &[] } else { draft.slice(joint.area) };
                    pad(kept, distance.next_multiple_of(*align) - distance, *fill, out);
                }
            }
        }
        self.replaced = outer;
        self.positions.spliced[joint.number] = Some((start, out.len() as u64));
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
    fn first_joint(&self, buffer: BufferId, at: u64) -> usize {
        self.joints.partition_point(|joint| (joint.area.buffer, joint.area.start) < (buffer, at))
    }

    /// Where the splices lie that start at a place and pass a test.
    fn spliced_at(&self, at: Area, test: impl Fn(&Joint) -> bool) -> impl Iterator<Item = (u64, u64)> {
        self.joints[self.first_joint(at.buffer, at.start)..]
            .iter()
            .take_while(move |joint| (joint.area.buffer, joint.area.start) == (at.buffer, at.start))
            .filter_map(move |joint| self.spliced[joint.number].filter(|_| test(joint)))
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
        let own = self.spliced_at(area, |joint| joint.is_inside(area)).map(|(start, _)| start).min();
        own.or_else(|| self.byte(area.buffer, area.start))
            .or_else(|| Some(self.replacement(area.buffer, area.start)?.0))
            .or_else(|| self.ends.get(&area.buffer).copied())
    }

    pub(super) fn end(&self, area: Area) -> Option<u64> {
        let added = self.spliced_at(area.point(area.end), |joint| joint.is_inside(area)).map(|(_, end)| end);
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
        let used = self.joints.iter().filter_map(|joint| Some((joint.area, self.spliced[joint.number]?)));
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
        let moved = self.copied.iter().filter(|&(&(buffer, start), &(_, now))| start != now && !is_sheet(buffer));
        moved.map(|(&place, _)| place).rev().collect()
    }

    /// Whether a cell is part of the file.
    pub(super) fn has(&self, cell: &Cell, draft: &Draft) -> bool {
        let key = draft.key(cell);
        draft.respelled.get(&key).map_or(self.byte(key.0, key.1).is_some(), |&splice| self.spliced[splice].is_some())
    }
}
