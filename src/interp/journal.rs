//! A record of where each size, count, offset and checksum was used, for those who move bytes.

use super::arena::{Cursor, Site};
use super::{BufferId, Child, Cycles, Flow, Keep, Lifetime, Machine, Node, Outcome, Traversal, Visible};
use crate::ir::{Shape, ShapeId, ShapeKind};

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
}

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
        let node = self.read_unnoted(shape, site)?;
        let stream = self.arena[site.stream];
        self.note(Reading { shape, site: *site, node, buffer: stream.buffer, start, end: stream.position }, false);
        Ok(node)
    }

    pub(super) fn note(&mut self, reading: Reading, opened: bool) {
        let shape = &self.program[reading.shape];
        if self.journal.as_mut().is_some_and(|journal| journal.add(shape, reading, opened)) {
            // A fact refers to records, so none may be freed.
            self.arena.changed(0);
            self.arena.heap += size_of::<Fact>() as u64;
        }
    }

    /// Reads the root at `site` again, and all in it but the shapes that are `inert`. The
    /// journal's last reading is the root's.
    pub(crate) fn survey(&mut self, shape: ShapeId, site: &Site, start: u64, inert: &[bool]) -> Journal {
        self.journal = Some(Box::default());
        self.arena[site.stream].seek(Cursor::at(start));
        let (outcome, site) = self.read_root((self.arena[site.scope].layout, shape), site);
        let stream = self.arena[site.stream];
        let node = self.salvage(outcome);
        let root = Reading { shape, site, node, buffer: stream.buffer, start, end: stream.position };
        self.note(root, false);
        let value = Child::at(self.follow(node, Keep::Yes), site);
        let is_wanted = |shape: ShapeId| !inert[shape.0 as usize];
        Traversal::new(Visible::Stored, Cycles::Cut, Lifetime::Parent).descend(
            self,
            &value,
            &is_wanted,
            &mut |_, _| Flow::Continue,
        );
        Journal { last: Some(root), ..*self.journal.take().unwrap_or_default() }
    }
}
