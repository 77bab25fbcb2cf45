//! A record of where each size, count, offset and checksum was used, for those who move bytes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arena::{ArrayId, Cursor, Site};
use super::{BufferId, Child, Cycles, Flow, Keep, Lifetime, Machine, Node, Outcome, Traversal, Val, Visible};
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
}

/// What a survey may leave out.
pub(crate) struct Pruning<'p> {
    /// For each shape, whether nothing in it ties one value to another.
    pub(crate) inert: &'p [bool],
    pub(crate) isolated: FxHashMap<ShapeId, Vec<Expr>>,
    /// The buffer, the start and the end of all that an edit touches.
    pub(crate) touched: &'p [(BufferId, u64, u64)],
    /// Takes the facts so far whenever there are many, so that they need not all be kept.
    pub(crate) drain: &'p mut dyn FnMut(&mut Machine, &[Fact]),
}

const MOST_FACTS_KEPT: usize = 1 << 16;
/// A shorter array is surveyed whole.
const FEWEST_PASSED_OVER: u64 = 1024;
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
        if self.journal.as_mut().is_some_and(|journal| journal.add(shape, reading, opened)) {
            // A fact refers to records, so none may be freed.
            self.arena.changed(0);
            self.arena.heap += size_of::<Fact>() as u64;
        }
    }

    /// Reads the root at `site` again, and all in it that is not pruned. The journal's last reading is the root's.
    pub(crate) fn survey(&mut self, shape: ShapeId, site: &Site, start: u64, mut pruning: Pruning) -> Journal {
        self.journal =
            Some(Box::new(Journal { isolated: std::mem::take(&mut pruning.isolated), ..Journal::default() }));
        self.arena[site.stream].seek(Cursor::at(start));
        let (outcome, site) = self.read_root((self.arena[site.scope].layout, shape), site);
        let stream = self.arena[site.stream];
        let node = self.salvage(outcome);
        let root = Reading { shape, site, node, buffer: stream.buffer, start, end: stream.position };
        self.note(root, false);
        let value = Child::at(self.follow(node, Keep::Yes), site);
        self.survey_inside(&value, &mut pruning);
        Journal { last: Some(root), ..*self.journal.take().unwrap_or_default() }
    }

    fn survey_inside(&mut self, parent: &Child, pruning: &mut Pruning) {
        let inert = pruning.inert;
        let is_wanted = |shape: ShapeId| !inert[shape.0 as usize];
        let mut visit = |machine: &mut Machine, child: &Child| match child.node.val {
            Val::Array(id) if machine.journal.as_ref().is_some_and(|journal| journal.passed_over.contains(&id)) => {
                machine.survey_touched(id, &child.node, pruning);
                Flow::Skip
            }
            _ => {
                if let Some(journal) = machine.journal.as_mut().filter(|journal| journal.facts.len() > MOST_FACTS_KEPT)
                {
                    let facts = std::mem::take(&mut journal.facts);
                    machine.arena.heap = machine.arena.heap.saturating_sub(size_of_val(&facts[..]) as u64);
                    (pruning.drain)(machine, &facts);
                }
                Flow::Continue
            }
        };
        if visit(self, parent) == Flow::Continue {
            Traversal::new(Visible::Stored, Cycles::Cut, Lifetime::Parent)
                .descend(self, parent, &is_wanted, &mut visit);
        }
    }

    /// Surveys the items that an edit touches, and the first for all the others.
    fn survey_touched(&mut self, array: ArrayId, node: &Node, pruning: &mut Pruning) {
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
            self.survey_inside(&item, pruning);
        }
    }
}
