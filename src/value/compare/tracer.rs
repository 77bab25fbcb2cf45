//! Visits every field that reads bytes, hidden or not, and notes which bytes those are.

use rustc_hash::FxHashSet;

use super::{Identity, Place};
use crate::interp::{BufferId, Child, FrameId, Keep, Node, Site, Val, with_stack};
use crate::ir::{Endian, Extent, Length, Program, Role, ShapeId, ShapeKind, StructKind, Window};
use crate::value::{Document, Value};

#[derive(Copy, Clone, PartialEq)]
pub(super) enum Mark {
    Read,
    Padding,
    /// Read by a hidden field that an expression uses, or that is checked.
    Hidden,
    /// Read by a hidden field that nothing uses.
    Unused,
    /// These bits of each byte are left over by bit fields.
    Spare(u8),
    /// Hidden bytes that other fields may be read `in`.
    Source,
}

/// Whether a value makes a difference to the output.
#[derive(Copy, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Sight {
    Shown,
    /// Hidden, but used by an expression or checked.
    Used,
    Unused,
}

pub(super) fn trace(root: Value) -> Vec<(Place, Mark)> {
    let (document, program) = (root.document, root.document.schema.program());
    let mut tracer = Tracer { document, program, marks: Vec::new(), sealed: 0, seen: FxHashSet::default(), depth: 0 };
    document.scoped(|| tracer.value(root.child.stored, &root.child.site, Sight::Shown, false));
    tracer.marks
}

struct Tracer<'d> {
    document: &'d Document<'d>,
    program: &'d Program,
    marks: Vec<(Place, Mark)>,
    /// So many marks are never extended.
    sealed: usize,
    /// The structs behind pointers and offsets that have been visited.
    seen: FxHashSet<(Identity, Sight)>,
    depth: u64,
}

impl<'d> Tracer<'d> {
    fn mark(&mut self, buffer: BufferId, start: u64, end: u64, mark: Mark) {
        match self.marks[self.sealed..].last_mut() {
            _ if start >= end || buffer == BufferId::NONE => {}
            Some((last, known @ (Mark::Read | Mark::Hidden)))
                if mark == *known && last.buffer == buffer && (last.start..=last.end).contains(&start) =>
            {
                last.end = last.end.max(end);
            }
            _ => self.marks.push((Place { buffer, start, end }, mark)),
        }
    }

    fn kind(&self, id: ShapeId) -> Option<&'d ShapeKind> {
        self.program.shape(id).map(|shape| &shape.kind)
    }

    /// `far` is set once a pointer or an offset has been followed.
    fn value(&mut self, mut node: Node, site: &Site, mut sight: Sight, mut far: bool) {
        let (document, program) = (self.document, self.program);
        while let Val::Link(link) = node.val {
            let stored = document.run(|machine| machine.arena[link].stored);
            match (&program[node.shape].kind, stored.val) {
                (ShapeKind::Checked { .. }, _) => {
                    (node, sight) = (stored, sight.min(Sight::Used));
                    continue;
                }
                (ShapeKind::Window(window), Val::Bytes { length }) => self.window(window, &stored, length),
                _ => {
                    self.mark(stored.buffer, stored.start, stored.end, Mark::Read);
                    far = true;
                }
            }
            node = document.run(|machine| machine.follow_once(node));
        }
        if self.depth > document.memory.limits.depth {
            return;
        }
        self.depth += 1;
        with_stack(self.depth, || {
            let value = Value { document, child: Child { stored: node, node, site: *site, jumped: far } };
            match node.val {
                Val::Struct(_) if far && value.identity().is_some_and(|id| !self.seen.insert((id, sight))) => return,
                Val::Struct(frame) => self.fields(frame, sight, far),
                Val::Array(_) if far && value.cycle_key().is_some_and(|id| !self.seen.insert((id, sight))) => return,
                Val::Array(_) => self.items(value, sight, far),
                Val::Fault(_) => value.found().into_iter().for_each(|found| self.leaf(&found.child.node, sight)),
                _ => self.leaf(&node, sight),
            }
            let is_typedef =
                |frame: FrameId| document.run(|machine| program[machine.arena[frame].id].kind == StructKind::Alias);
            if node.home != site.frame && node.home != FrameId::NONE && is_typedef(node.home) {
                self.fields(node.home, sight, far);
            }
        });
        self.depth -= 1;
    }

    fn leaf(&mut self, node: &Node, sight: Sight) {
        let (mut end, mut mark) = (node.end, Mark::Read);
        match node.val {
            Val::Absent => mark = Mark::Padding,
            Val::Bytes { length } | Val::Text { length, .. } => {
                if let Some(ShapeKind::Window(window)) = self.kind(node.shape) {
                    self.window(window, node, length);
                    end = node.start + length;
                }
                let is_magic = matches!(self.kind(node.shape), Some(ShapeKind::Magic(_)));
                if sight == Sight::Used && matches!(node.val, Val::Bytes { .. }) && !is_magic {
                    mark = Mark::Source;
                }
            }
            _ => {}
        }
        if sight == Sight::Unused && mark == Mark::Read && self.program.bit_field(node.shape).is_none() {
            mark = Mark::Unused;
        } else if sight != Sight::Shown && mark == Mark::Read {
            mark = Mark::Hidden;
        }
        self.mark(node.buffer, node.start, end, mark);
    }

    /// Marks what a window takes beside its `length` bytes of content.
    fn window(&mut self, window: &Window, node: &Node, length: u64) {
        if let Extent::Prefix(prefix) = window.extent {
            let size = self.program.prefix_size(prefix, node.end - node.start);
            self.mark(node.buffer, node.start.saturating_sub(size), node.start, Mark::Read);
        }
        let terminator = match (&window.extent, &window.trim.terminator) {
            (Extent::Until(_), _) => u64::MAX,
            (_, Some(terminator)) if !terminator.include => terminator.bytes.len() as u64,
            _ => 0,
        };
        let padding = (node.start + length).saturating_add(terminator).min(node.end);
        self.mark(node.buffer, node.start + length, padding, Mark::Read);
        self.mark(node.buffer, padding, node.end, Mark::Padding);
    }

    fn fields(&mut self, frame: FrameId, sight: Sight, far: bool) {
        let (document, program) = (self.document, self.program);
        let record = document.run(|machine| machine.arena[frame].clone());
        let (def, buffer) = (&program[record.id], document.run(|machine| machine.arena[record.site.stream].buffer));
        // A typedef's last field is the value that led here.
        let count = def.fields.len() - usize::from(def.kind == StructKind::Alias);
        let (mut reached, mut unit) = (record.start, Unit::default());
        for (index, field) in (0..).zip(&def.fields[..count]) {
            let is_pixels = def.kind == StructKind::Picture && matches!(&*field.name, "data" | "palette");
            if !is_pixels && (field.role == Role::Param || program.is_computed(field.shape)) {
                continue;
            }
            let is_checked = matches!(self.kind(field.shape), Some(ShapeKind::Checked { .. } | ShapeKind::Magic(_)));
            let sight = sight.max(match field.shown || field.inline || is_pixels {
                true => Sight::Shown,
                false if is_checked || document.schema.dependencies().is_used(record.id, index) => Sight::Used,
                false => Sight::Unused,
            });
            document.scoped(|| {
                let (node, site) =
                    document.run(|machine| (machine.field(frame, index, Keep::No), machine.field_site(frame, index)));
                if field.role == Role::Stored && node.buffer == buffer {
                    let asked =
                        if let ShapeKind::Aligned { align, .. } = program[field.shape].kind { align } else { 1 };
                    if node.start.saturating_sub(reached) < def.align.max(asked) {
                        self.mark(buffer, reached, node.start, Mark::Padding);
                    }
                    reached = reached.max(node.end);
                }
                if let Some(bits) = program.bit_field(node.shape) {
                    if !bits.shared {
                        self.close(std::mem::replace(&mut unit, Unit::at(&node, bits.unit.order.or(site.endian))));
                    }
                    if sight != Sight::Unused {
                        unit.taken |= u64::MAX >> (64 - bits.width.clamp(1, 64)) << bits.shift;
                    }
                }
                self.value(node, &site, sight, far || field.role != Role::Stored);
            });
        }
        self.close(unit);
        if record.end.saturating_sub(reached) < def.align {
            self.mark(buffer, reached, record.end, Mark::Padding);
        }
    }

    /// Marks the bits that a unit's fields have left.
    fn close(&mut self, unit: Unit) {
        let Some((Place { buffer, start, end }, endian)) = unit.place else { return };
        for offset in start..end {
            let byte = if endian == Endian::Big { end - 1 - offset } else { offset - start };
            if let mask @ 1.. = !(unit.taken >> (8 * byte.min(7))) as u8 {
                self.mark(buffer, offset, offset + 1, Mark::Spare(mask));
            }
        }
    }

    fn items(&mut self, array: Value, sight: Sight, far: bool) {
        let (document, node) = (self.document, array.child.node);
        let Val::Array(id) = node.val else { return };
        let (Some(shape), record_site, length, first) = document.run(|machine| {
            let record = &machine.arena[id];
            (machine.array_shape(id), record.site, record.length, record.places.cursor(0))
        }) else {
            return;
        };
        if let Length::Prefix(prefix) = shape.length {
            let end = self.program[prefix].size.map(|size| node.start + size);
            self.mark(node.buffer, node.start, end.or(first.map(|at| at.position())).unwrap_or(node.end), Mark::Read);
        }
        if self.program.is_computed(shape.item) {
            return;
        }
        let far = far || self.program[shape.item].size == Some(0);
        let visit = |this: &mut Self, index: u64, far: bool| {
            document.scoped(|| {
                let item = document.run(|machine| machine.item(id, index, Keep::No));
                this.value(item, &Site { array: id, index, ..record_site }, sight, far);
            });
        };
        let Some(records) = array.records().filter(|records| records.is_plain && length > 1) else {
            return (0..length).take_while(|_| !document.is_exhausted()).for_each(|index| visit(self, index, far));
        };
        let (Place { buffer, start, end }, stride) = (records.place, records.stride as u64);
        let sealed = std::mem::replace(&mut self.sealed, self.marks.len());
        visit(self, 0, false);
        let pattern = self.marks.split_off(std::mem::replace(&mut self.sealed, sealed));
        for (place, mark) in pattern {
            if place.end - place.start == stride {
                self.mark(buffer, start, end, mark);
            } else if document.run(|machine| machine.spend(length, &record_site)).is_ok() {
                (0..length).for_each(|at| self.mark(buffer, place.start + at * stride, place.end + at * stride, mark));
            }
        }
    }
}

/// The integer that some bit fields share, and which of its bits matter.
#[derive(Default)]
struct Unit {
    place: Option<(Place, Endian)>,
    taken: u64,
}

impl Unit {
    fn at(node: &Node, endian: Endian) -> Unit {
        Unit { place: Place::of(node).map(|place| (place, endian)), taken: 0 }
    }
}
