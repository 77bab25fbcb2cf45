//! Values that are put together and not read, so that expressions can see a file before it exists.

use super::arena::{
    Array, ArrayId, Cursor, Frame, FrameId, Link, OwnedId, Places, Scope, ScopeId, Site, SlotId, Stream, StreamId,
};
use super::{BufferId, Datum, Machine, Node, Val};
use crate::ir::{Endian, Expr, Parent, Root, ShapeId, StructId, UnitId};

impl Machine<'_, '_> {
    pub(crate) fn new_stream(&mut self, buffer: BufferId, start: u64, end: u64) -> StreamId {
        self.arena.add(Stream::over(buffer, start, end))
    }

    /// The scope of a whole schema that starts on `site.stream`.
    pub(crate) fn new_scope(&mut self, unit: UnitId, layout: u32, inputs: &[Expr], site: &Site) -> ScopeId {
        let given: Vec<Node> = inputs.iter().map(|input| self.argument(input, site)).collect();
        let inputs = (!given.is_empty()).then_some(SlotId(self.arena.slots.len() as u32));
        self.arena.slots.extend(given);
        let (stream, outer) = (site.stream, Some(site.scope));
        self.arena.add(Scope { unit, layout, root: FrameId::NONE, stream, base: 0, inputs, outer, is_unasked: false })
    }

    /// An argument that cannot be worked out is an error only where it is used.
    fn argument(&mut self, expr: &Expr, site: &Site) -> Node {
        self.eval(expr, site).and_then(|value| self.store(value, site)).unwrap_or_else(|fault| self.failed(fault))
    }

    /// A struct at the cursor, with its params set.
    pub(crate) fn new_frame(
        &mut self,
        id: StructId,
        args: &[Expr],
        parent: &Parent,
        root: Root,
        site: &Site,
    ) -> FrameId {
        let mut values: Vec<Node> = args.iter().map(|arg| self.argument(arg, site)).collect();
        values.resize(self.program[id].fields.len(), Node::bare(Val::Unread));
        let parent = self.parent_for(parent, site).unwrap_or(FrameId::NONE);
        let slots = SlotId(self.arena.slots.len() as u32);
        self.arena.slots.extend(values);
        let (start, born) = (self.arena[site.stream].position, self.arena.clock);
        let frame = self.arena.add(Frame::opened(id, site, parent, slots, start, born));
        if root != Root::Outer {
            let root = if root == Root::Own { frame } else { FrameId::NONE };
            let scope = Scope { root, ..self.arena[site.scope].clone() };
            self.arena[frame].site.scope = self.arena.add(scope);
        }
        frame
    }

    /// A copy of a struct whose fields may be set. It was reached at `old`, and the copy is at `new`.
    pub(crate) fn copy_frame(&mut self, frame: FrameId, old: &Site, new: &Site) -> FrameId {
        let mut record = self.arena[frame].clone();
        let first = record.slots.0 as usize;
        record.slots = SlotId(self.arena.slots.len() as u32);
        self.arena.slots.extend_from_within(first..first + self.program[record.id].fields.len());
        record.born = self.arena.clock;
        if record.parent == old.frame {
            record.parent = new.frame;
        }
        let scope = self.arena[record.site.scope].clone();
        let copy = self.arena.add(record);
        if scope.root == frame {
            self.arena[copy].site.scope = self.arena.add(Scope { root: copy, ..scope });
        } else if self.arena[copy].site.scope == old.scope {
            self.arena[copy].site.scope = new.scope;
        }
        copy
    }

    pub(crate) fn stream_mut(&mut self, stream: StreamId) -> &mut Stream {
        &mut self.arena[stream]
    }

    /// Sets the data that a whole schema's addresses count in.
    pub(crate) fn set_data(&mut self, scope: ScopeId, stream: StreamId) {
        self.arena[scope].stream = stream;
    }

    pub(crate) fn set_endian(&mut self, frame: FrameId, endian: Endian) {
        self.arena[frame].site.endian = endian;
    }

    pub(crate) fn set_end(&mut self, frame: FrameId, end: u64) {
        self.arena[frame].end = end;
    }

    /// Keeps text or bytes that lie in no buffer.
    pub(crate) fn own(&mut self, datum: Datum) -> OwnedId {
        self.arena.add(datum)
    }

    pub(crate) fn set_field(&mut self, frame: FrameId, index: u32, node: Node) {
        self.arena.fill(frame, index, node);
    }

    /// Lets some of a struct's fields be read again, if they have failed.
    pub(crate) fn forget_faults(&mut self, frame: FrameId, is_meant: impl Fn(&crate::ir::Field) -> bool) {
        for (index, field) in (0..).zip(&self.program[self.arena[frame].id].fields) {
            let slot = self.arena.slot(frame, index);
            if matches!(self.arena[slot].val, Val::Fault(_)) && is_meant(field) {
                self.arena[slot] = Node::bare(Val::Unread);
            }
        }
    }

    /// An array with no items yet; `source` is what its `for` goes through.
    pub(crate) fn new_array(&mut self, shape: ShapeId, source: Option<Datum>, site: &Site) -> ArrayId {
        let source = source.map(|source| self.arena.add(source));
        self.arena.add(Array { shape, source, ..Array::empty(site, self.arena.clock) })
    }

    pub(crate) fn push_item(&mut self, array: ArrayId, item: Node) {
        let record = &mut self.arena[array];
        if record.head.len() as u64 == record.length {
            record.head.push(item);
        } else {
            record.cache.get_or_insert_default().items.insert(record.length, item);
        }
        record.length += 1;
    }

    /// Has an array give this very item from now on, so that what is set in it shows.
    pub(crate) fn keep_item(&mut self, array: ArrayId, index: u64, item: Node) {
        if self.arena[array].at_hand(index).is_none() && !item.val.is_scalar() {
            self.arena[array].cache.get_or_insert_default().items.insert(index, item);
            self.arena.heap += 2 * size_of::<Node>() as u64;
            self.arena.changed(self.arena[array].born);
        }
    }

    /// Adds an item of another array in the same data, to be read when it is asked for.
    pub(crate) fn push_item_of(&mut self, array: ArrayId, other: ArrayId, index: u64) {
        let cursor = self.arena[other].places.cursor(index).unwrap_or(Cursor::at(0));
        let record = &mut self.arena[array];
        record.length += 1;
        if let Places::Scanning(starts) = &mut record.places {
            starts.resize(record.length as usize, cursor);
        }
    }

    /// A link in the place of `slot`, which cannot be followed until [`Self::fulfil`] is called.
    pub(crate) fn promise(&mut self, shape: ShapeId, slot: Node, site: &Site) -> Node {
        let link = Link { site: *site, stored: slot, target: Node::bare(Val::Reading), born: self.arena.clock };
        Node { val: Val::Link(self.arena.add(link)), shape, ..slot }
    }

    pub(crate) fn fulfil(&mut self, promise: &Node, target: Node) {
        if let Val::Link(link) = promise.val {
            self.arena[link].target = target;
        }
    }
}
