//! A record of where each size, count, offset and checksum was used, for those who move bytes.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arena::{ArrayId, Cursor, FrameId, Site};
use super::{
    BufferId, Child, Cycles, Keep, Level, Lifetime, Machine, Node, Outcome, Traversal, Val, Visible, with_stack,
};
use crate::ir::{Expr, Length, Shape, ShapeId, ShapeKind};

/// One use of a shape, and the bytes that it took at the cursor.
#[derive(Copy, Clone)]
pub(crate) struct Reading {
    pub(crate) shape: ShapeId,
    pub(crate) site: Site,
    pub(crate) node: Node,
    pub(crate) buffer: BufferId,
    pub(crate) start: u64,
    pub(crate) end: u64,
}

#[derive(Copy, Clone)]
pub(crate) struct Fact {
    pub(crate) outer: Reading,
    /// The reading that ended last before it: for a wrapper, what it wraps.
    pub(crate) inner: Option<Reading>,
    /// It is the opening of a link, and `outer` is what the link stored.
    pub(crate) opened: bool,
}

#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) facts: Vec<Fact>,
    pub(crate) last: Option<Reading>,
    /// The shapes of arrays whose items need no facts unless an edit touches them, each with its items' inputs.
    isolated: FxHashMap<ShapeId, Vec<Expr>>,
    /// The long ones of those that were read.
    passed_over: FxHashSet<ArrayId>,
    /// How many such arrays turned out short, and are being read again.
    rereading: u32,
    /// When the survey began on the item that it may free. The facts since then keep no older records.
    epoch: u64,
}

/// What a survey may leave out.
pub(crate) struct Pruning<'p, S> {
    /// For each shape, whether nothing in it ties one value to another.
    pub(crate) inert: &'p [bool],
    pub(crate) isolated: FxHashMap<ShapeId, Vec<Expr>>,
    /// The buffer, the start and the end of all that an edit touches.
    pub(crate) touched: &'p [(BufferId, u64, u64)],
    pub(crate) surveyor: &'p mut S,
}

/// Takes the facts as a survey goes on, so that neither they nor the items of long arrays need all be kept.
pub(crate) trait Surveyor {
    type Progress: Copy;

    fn take(&mut self, machine: &mut Machine, facts: &[Fact]);

    fn progress(&self) -> Self::Progress;

    /// Makes what it has found `since` do without the young records, and says how many bytes that keeps. None if it
    /// cannot.
    fn detach(&mut self, machine: &Machine, since: Self::Progress, young: &Young) -> Option<u64>;
}

/// The records that are about to be freed.
pub(crate) struct Young {
    pub(crate) frames: Range<u32>,
    arrays: Range<u32>,
}

impl Young {
    pub(crate) fn has(&self, site: &Site) -> bool {
        let (FrameId(frame), ArrayId(array)) = (site.frame, site.array);
        self.frames.contains(&frame) || self.arrays.contains(&array)
    }
}

const MOST_FACTS_KEPT: usize = 1 << 16;
/// A shorter array is surveyed whole, and its items are kept.
const FEWEST_PASSED_OVER: u64 = if cfg!(fuzzing) { 4 } else { 1024 };
/// Arrays that lie in so many short ones are surveyed whole too, or each level would read all below it again.
const MOST_REREAD: u32 = 4;

impl Journal {
    /// Takes note of a reading, and keeps it if its kind can tie one value to another.
    pub(crate) fn add(&mut self, shape: &Shape, outer: Reading, opened: bool) -> bool {
        use ShapeKind::*;
        let inner = self.last.replace(outer);
        let ties = match &shape.kind {
            _ if shape.hints.as_ref().is_some_and(|hints| !hints.write.is_empty()) => true,
            Pointer(_) => opened,
            Array(_) | Window(_) | At { .. } | Offset { .. } | Aligned { .. } | Checked { .. } => true,
            Padding(size) => size.as_u64().is_none(),
            Struct { .. } => true,
            _ => false,
        };
        if ties {
            self.facts.push(Fact { outer, inner, opened });
        }
        ties
    }
}

impl Machine<'_, '_> {
    #[cold]
    pub(super) fn read_noting(&mut self, shape: ShapeId, site: &Site) -> Outcome {
        let start = self.arena[site.stream].position;
        let inputs = self.journal.as_ref().filter(|journal| journal.rereading < MOST_REREAD);
        let node = match inputs.and_then(|journal| journal.isolated.get(&shape).cloned()) {
            Some(inputs) => self.read_isolated(shape, site, &inputs)?,
            None => self.read_unnoted(shape, site)?,
        };
        let stream = self.arena[site.stream];
        self.note(Reading { shape, site: *site, node, buffer: stream.buffer, start, end: stream.position }, false);
        Ok(node)
    }

    /// Reads an array with no facts for its items, unless it turns out short.
    fn read_isolated(&mut self, shape: ShapeId, site: &Site, inputs: &[Expr]) -> Outcome {
        // What the items use is cached by the first that does, so it is read while facts are still kept.
        inputs.iter().for_each(|input| _ = self.eval_plain(input, site));
        if let ShapeKind::Array(array) = &self.program[shape].kind
            && let Length::Count(count) = &array.length
        {
            _ = self.eval_plain(count, site);
        }
        let (cursor, journal) = (self.arena[site.stream].cursor(), self.journal.take());
        let outcome = self.read_unnoted(shape, site);
        self.journal = journal;
        if let (Ok(Node { val: Val::Array(id), .. }), Some(journal)) = (&outcome, &mut self.journal)
            && self.arena[*id].length >= FEWEST_PASSED_OVER
        {
            journal.passed_over.insert(*id);
            return outcome;
        }
        self.arena[site.stream].seek(cursor);
        self.journal.iter_mut().for_each(|journal| journal.rereading += 1);
        let outcome = self.read_unnoted(shape, site);
        self.journal.iter_mut().for_each(|journal| journal.rereading -= 1);
        outcome
    }

    pub(super) fn note(&mut self, reading: Reading, opened: bool) {
        let shape = &self.program[reading.shape];
        if let Some(journal) = &mut self.journal
            && journal.add(shape, reading, opened)
        {
            // A fact refers to records, so none may be freed before it is taken.
            self.arena.changed(journal.epoch);
            self.arena.heap += size_of::<Fact>() as u64;
        }
    }

    /// Reads the root at `site` again, and all in it that is not pruned. The journal's last reading is the root's.
    pub(crate) fn survey(
        &mut self,
        shape: ShapeId,
        site: &Site,
        start: u64,
        mut pruning: Pruning<impl Surveyor>,
    ) -> Journal {
        self.journal =
            Some(Box::new(Journal { isolated: std::mem::take(&mut pruning.isolated), ..Journal::default() }));
        self.arena[site.stream].seek(Cursor::at(start));
        let (outcome, site) = self.read_root((self.arena[site.scope].layout, shape), site);
        let stream = self.arena[site.stream];
        let node = self.salvage(outcome);
        let root = Reading { shape, site, node, buffer: stream.buffer, start, end: stream.position };
        self.note(root, false);
        let value = Child::at(self.follow(node, Keep::Yes), site);
        self.survey_inside(&value, &mut survey_traversal(), &mut pruning);
        Journal { last: Some(root), ..*self.journal.take().unwrap_or_default() }
    }

    fn survey_inside(&mut self, parent: &Child, traversal: &mut Traversal, pruning: &mut Pruning<impl Surveyor>) {
        let Some(journal) = &self.journal else { return };
        let (inert, array) = (pruning.inert, if let Val::Array(id) = parent.node.val { Some(id) } else { None });
        if let Some(id) = array.filter(|id| journal.passed_over.contains(id)) {
            return self.survey_touched(id, &parent.node, pruning);
        }
        if journal.facts.len() > MOST_FACTS_KEPT {
            self.hand_over_facts(pruning.surveyor);
        }
        let Some(mut level) = traversal.enter(self, parent, 0..u64::MAX) else { return };
        with_stack(traversal.trail.depth(), || {
            if array.is_some_and(|id| self.arena[id].length >= FEWEST_PASSED_OVER) {
                while !self.arena.exhausted && self.survey_next_item(&mut level, traversal, pruning) {}
                return;
            }
            while !self.arena.exhausted
                && let Some((_, child)) = traversal.next_of(self, &mut level, |shape| !inert[shape.0 as usize])
            {
                self.survey_inside(&child, traversal, pruning);
            }
        });
        traversal.leave(self, level);
    }

    /// Surveys an item of a long array, and then frees it unless something needs it. False after the last.
    fn survey_next_item(
        &mut self,
        level: &mut Level,
        traversal: &mut Traversal,
        pruning: &mut Pruning<impl Surveyor>,
    ) -> bool {
        let began_clear = self.hand_over_facts(pruning.surveyor);
        let (inert, progress, mark) = (pruning.inert, pruning.surveyor.progress(), self.arena.mark());
        let (frames, arrays, now) = (self.arena.frames.len() as u32, self.arena.arrays.len() as u32, self.arena.clock);
        let epoch = self.journal.as_mut().map_or(0, |journal| std::mem::replace(&mut journal.epoch, now));
        let item = traversal.next_uncached(self, level, |shape| !inert[shape.0 as usize]);
        item.iter().for_each(|(_, item)| self.survey_inside(item, traversal, pruning));
        let is_free = self.hand_over_facts(pruning.surveyor) && began_clear && self.arena.can_release(&mark);
        let young =
            Young { frames: frames..self.arena.frames.len() as u32, arrays: arrays..self.arena.arrays.len() as u32 };
        let kept = is_free.then(|| pruning.surveyor.detach(self, progress, &young)).flatten();
        if let Some(journal) = &mut self.journal {
            journal.epoch = epoch;
            if kept.is_some() {
                journal.last = None;
                young.arrays.for_each(|array| _ = journal.passed_over.remove(&ArrayId(array)));
            }
        }
        match kept {
            Some(size) => {
                self.arena.release(mark);
                self.arena.heap += size;
            }
            None => self.arena.retain(mark),
        }
        item.is_some()
    }

    /// Says whether none are left, since taking facts may read values that have more.
    fn hand_over_facts(&mut self, surveyor: &mut impl Surveyor) -> bool {
        let Some(journal) = self.journal.as_mut().filter(|journal| !journal.facts.is_empty()) else { return true };
        let mut facts = std::mem::take(&mut journal.facts);
        self.arena.heap = self.arena.heap.saturating_sub(size_of_val(&facts[..]) as u64);
        surveyor.take(self, &facts);
        facts.clear();
        let journal = self.journal.as_mut().filter(|journal| journal.facts.is_empty());
        journal.map(|journal| journal.facts = facts).is_some()
    }

    /// Surveys the items that an edit touches, and the first for all the others.
    fn survey_touched(&mut self, array: ArrayId, node: &Node, pruning: &mut Pruning<impl Surveyor>) {
        let (record, mut indexes) = (&self.arena[array], vec![0]);
        // How many items start before a position.
        let before = |position: u64| {
            let (mut low, mut high) = (0, record.length);
            while low < high {
                let middle = low.midpoint(high);
                let is_before = record.places.cursor(middle).is_some_and(|cursor| cursor.position() < position);
                (low, high) = if is_before { (middle + 1, high) } else { (low, middle) };
            }
            low
        };
        for &(buffer, start, end) in pruning.touched {
            if buffer == node.buffer && start <= node.end && node.start <= end {
                indexes.extend(before(start).saturating_sub(1)..before(end + 1));
            }
        }
        indexes.sort_unstable();
        indexes.dedup();
        let site = record.site;
        for index in indexes {
            let stored = self.reread_item(array, index);
            let item = Child::at(self.follow(stored, Keep::Yes), Site { array, index, ..site });
            self.survey_inside(&item, &mut survey_traversal(), pruning);
        }
    }
}

fn survey_traversal() -> Traversal {
    Traversal::new(Visible::Stored, Cycles::Cut, Lifetime::Parent)
}
