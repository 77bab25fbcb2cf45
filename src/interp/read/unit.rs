//! Whole schemas: the one that was asked for, its inputs, and those used as types.

use crate::interp::arena::{Array, ArrayId, Cursor, FrameId, Scope, ScopeId, Site, SlotId, Stream};
use crate::interp::{BufferId, Keep, Machine, Node, Outcome, Val};
use crate::ir::{Endian, Expr, Program, Root, ShapeId, UnitId};

/// Where and how to start on a file.
#[derive(Default)]
pub(crate) struct Start {
    /// The layouts to choose from, each with its root. One is taken without a trial.
    pub(crate) candidates: Vec<(u32, ShapeId)>,
    pub(crate) offset: u64,
    pub(crate) base: u64,
    /// For each of the schema's inputs, the files given for it.
    pub(crate) inputs: Vec<Vec<BufferId>>,
}

impl Machine<'_, '_> {
    /// Reads the root, and gives it with its site.
    pub(crate) fn start(&mut self, start: &Start) -> (Node, Site) {
        let stream = self.arena.add(self.whole(BufferId::MAIN));
        let inputs = SlotId(self.arena.slots.len() as u32);
        self.arena.slots.extend(start.inputs.iter().map(|_| Node::bare(Val::Null)));
        let scope = Scope {
            unit: Program::MAIN,
            layout: 0,
            root: FrameId::NONE,
            stream,
            base: start.base,
            inputs: Some(inputs),
            outer: None,
            is_unasked: false,
        };
        let scope = self.arena.add(scope);
        let site = Site {
            frame: FrameId::NONE,
            field: 0,
            array: ArrayId::NONE,
            index: 0,
            stream,
            scope,
            endian: Endian::Little,
        };
        for (index, files) in (0..).zip(&start.inputs).filter(|(_, files)| !files.is_empty()) {
            self.arena[SlotId(inputs.0 + index)] = self.read_input(index as usize, files, &site);
        }
        match self.cursor_at(start.offset, &site) {
            Ok(cursor) => self.arena[stream].seek(cursor),
            Err(fault) => return (self.failed(fault), site),
        }
        let (outcome, site) = self.read_detected(&start.candidates, &site);
        let root = self.salvage(outcome);
        (self.follow(root, Keep::Yes), site)
    }

    fn whole(&self, buffer: BufferId) -> Stream {
        Stream::over(buffer, 0, self.memory.bytes(buffer).len() as u64)
    }

    fn read_input(&mut self, index: usize, files: &[BufferId], site: &Site) -> Node {
        let input = &self.program[Program::MAIN].inputs[index];
        let mut values = Vec::new();
        for &file in files {
            let stream = self.arena.add(self.whole(file));
            values.push(self.read_at(Cursor::at(0), input.shape, &Site { stream, ..*site }));
        }
        match values.last() {
            Some(&only) if !input.many => only,
            _ => self.list(values, site),
        }
    }

    /// An array of values that are at hand.
    pub(in crate::interp) fn list(&mut self, items: Vec<Node>, site: &Site) -> Node {
        self.arena.heap += size_of_val(items.as_slice()) as u64;
        let array = Array { length: items.len() as u64, head: items, ..Array::empty(site, self.arena.clock) };
        Node::bare(Val::Array(self.arena.add(array)))
    }

    pub(super) fn read_unit(&mut self, unit: UnitId, inputs: &[Expr], site: &Site) -> Outcome {
        let mut given = Vec::new();
        for input in inputs {
            let value = self.eval(input, site)?;
            given.push(self.store(value, site)?);
        }
        let inputs = (!given.is_empty()).then_some(SlotId(self.arena.slots.len() as u32));
        self.arena.slots.extend(given);
        let outer = self.arena[site.stream];
        if outer.position > outer.end {
            return Err(self.starts_outside(outer.position, site).into());
        }
        let stream = self.arena.add(Stream::over(outer.buffer, outer.position, outer.end));
        let scope = Scope {
            unit,
            layout: 0,
            root: FrameId::NONE,
            stream,
            base: 0,
            inputs,
            outer: Some(site.scope),
            is_unasked: false,
        };
        let inside = Site { stream, scope: self.arena.add(scope), ..*site };
        let candidates: Vec<_> =
            (0..).zip(&self.program[unit].layouts).map(|(index, layout)| (index, layout.root)).collect();
        let (outcome, _) = self.read_detected(&candidates, &inside);
        let end = self.arena[stream].position;
        self.arena[site.stream].seek(Cursor::at(end));
        outcome
    }

    /// Reads a unit's root in one of its layouts, and gives it with its site.
    pub(in crate::interp) fn read_root(&mut self, (layout, root): (u32, ShapeId), site: &Site) -> (Outcome, Site) {
        let scope = Scope { layout, ..self.arena[site.scope].clone() };
        let site = Site { scope: self.arena.add(scope), ..*site };
        (self.read_struct(root, &site, Root::Own), site)
    }

    /// What was given for an input, by the nearest use of the unit that gave something.
    pub(in crate::interp) fn input(&self, unit: UnitId, index: u32, scope: ScopeId) -> Node {
        self.scopes(scope)
            .filter(|scope| scope.unit == unit)
            .filter_map(|scope| scope.inputs.map(|first| self.arena[SlotId(first.0 + index)]))
            .find(|node| !matches!(node.val, Val::Null))
            .unwrap_or(Node::bare(Val::Null))
    }
}
