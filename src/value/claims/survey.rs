//! Goes through a value, hidden fields and padding too, and tells which bytes each part claims.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Claim, Exposure, Listener, Usage};
use crate::error::DataError;
use crate::interp::{
    BufferId, Child, Cycles, FrameId, Level, Lifetime, Node, Piece, Traversal, Val, Visible, with_stack,
};
use crate::ir::{Endian, Extent, Field, Length, Program, Role, ShapeKind, StructKind, Window};
use crate::value::walk::Names;
use crate::value::{Document, Identity, Place, Value};

/// Tells `listener` of all in `value`. It fails where a limit ends the reading, since the rest would pass for gaps.
pub(super) fn survey<'d>(value: Value<'d>, listener: &mut impl Listener<'d>) -> Result<(), DataError> {
    let mut survey = Survey::new(value.document, listener);
    value.document.renew_budget();
    value.document.scoped(|| {
        value.document.run(|machine| survey.traversal.retrace(machine, value.child.stored));
        let context = Context { exposure: Exposure::Shown, reads: true, in_helper: false };
        survey.value(value, Some("_root".into()), 0, context);
    });
    match value.document.is_exhausted() {
        true => Err(survey.limit.unwrap_or_else(|| value.error("reading its hidden fields passes a limit".into()))),
        false => Ok(()),
    }
}

struct Survey<'d, 'l, L> {
    document: &'d Document<'d>,
    program: &'d Program,
    listener: &'l mut L,
    traversal: Traversal,
    /// The buffers that values have been met in.
    buffers: FxHashSet<BufferId>,
    /// The values behind pointers and offsets that have been visited, if each is visited only once.
    visited: FxHashSet<(Identity, Exposure)>,
    /// The error of the last limit that was passed.
    limit: Option<DataError>,
}

/// What a value takes over from those that hold it.
#[derive(Copy, Clone)]
struct Context {
    exposure: Exposure,
    /// False inside a computed field, which only shows what others read.
    reads: bool,
    /// Inside a typedef's `let`, which may be of that very typedef.
    in_helper: bool,
}

impl<'d, 'l, L: Listener<'d>> Survey<'d, 'l, L> {
    fn new(document: &'d Document<'d>, listener: &'l mut L) -> Self {
        let traversal = Traversal::new(L::VISIBLE, Cycles::Cut, Lifetime::Visit);
        let (buffers, visited, limit) = Default::default();
        Survey { document, program: document.schema.program(), listener, traversal, buffers, visited, limit }
    }

    fn value(&mut self, value: Value<'d>, name: Option<Cow<'d, str>>, index: u64, context: Context) {
        self.listener.enter(value, name, index, context.exposure);
        // A value that failed its check has still been read.
        let read = value.found().unwrap_or(value);
        if let Some(place) = value.extent() {
            self.touch(place.buffer);
        }
        self.content(read, context);
        if context.reads && ![FrameId::NONE, value.child.site.frame].contains(&read.child.node.home) {
            self.helpers(read.child.node.home, context);
        }
        self.listener.leave();
    }

    /// A value's own claims, and then its children.
    fn content(&mut self, value: Value<'d>, mut context: Context) {
        if context.reads {
            for at in 0..self.traversal.links.len() {
                self.claim_link(self.traversal.links[at], &mut context);
            }
            self.claim_own(value, context.exposure);
        }
        if L::VISIBLE == Visible::Stored
            && self.traversal.trail.jumps > 0
            && let Some(identity) = value.identity().or_else(|| value.cycle_key())
            && !self.visited.insert((identity, context.exposure))
        {
            return;
        }
        let wanted = self.listener.children(value, context.reads);
        self.children(&value.child, wanted, |this, level| match value.child.node.val {
            Val::Struct(frame) => this.fields(&value.child.node, frame, level, context),
            _ => this.items(value, level, context),
        });
    }

    fn children(&mut self, parent: &Child, range: Range<u64>, visit: impl FnOnce(&mut Self, &mut Level)) {
        if let Some(mut level) = self.document.run(|machine| self.traversal.enter(machine, parent, range)) {
            with_stack(self.traversal.trail.depth(), || visit(self, &mut level));
            self.document.run(|machine| self.traversal.leave(machine, level));
        }
    }

    fn next(&mut self, level: &mut Level) -> Option<(u64, Value<'d>)> {
        if self.listener.is_done() {
            return None;
        }
        let (index, child) = self.document.run(|machine| {
            let (index, child) = (!machine.arena.exhausted).then(|| self.traversal.next(machine, level))??;
            if let Val::Fault(fault) = child.node.val
                && machine.arena[fault].is_limit()
            {
                self.limit = Some(machine.arena[fault].error.clone());
            }
            Some((index, child))
        })?;
        Some((index, self.document.value(child)))
    }

    fn items(&mut self, array: Value<'d>, level: &mut Level, context: Context) {
        let is_one_run = !array.is_map() && self.document.memory.view(array.child.node.buffer).is_none();
        let (records, mut names) = (is_one_run.then(|| array.records()).flatten(), Names::default());
        while let Some((index, item)) = self.next(level) {
            let repeats = self.listener.begin_item(records.as_ref());
            let name = (L::VISIBLE == Visible::All).then(|| names.of(array, index, &item.child, |_| {})).flatten();
            self.value(item, name.map(Cow::Owned), index, context);
            if let Some(records) = records.filter(|_| repeats) {
                let start = records.place.start + index * records.stride as u64;
                let item = Place { start, end: start + records.stride as u64, ..records.place };
                level.indexes.start += self.listener.repeat(item, level.indexes.end - level.indexes.start);
            }
        }
    }

    fn fields(&mut self, record: &Node, frame: FrameId, level: &mut Level, context: Context) {
        let def = &self.program[self.document.run(|machine| machine.arena[frame].id)];
        // Where the stored fields so far end. After one that failed, nobody knows.
        let mut end = Some(record.start).filter(|_| context.reads);
        while let Some((index, value)) = self.next(level) {
            let (field, stored) = (&def.fields[index as usize], value.child.stored);
            let is_unread = matches!(stored.val, Val::Fault(_)) && stored.start == stored.end;
            if context.reads && field.role == Role::Stored && stored.buffer == record.buffer {
                if let Some(end) = end.filter(|_| !field.states_offset && !is_unread) {
                    self.claim(record.buffer, end..stored.start, Usage::Padding, context.exposure);
                }
                let is_whole = !is_unread && self.document.run(|machine| machine.is_whole(&stored));
                end = is_whole.then(|| stored.end.max(end.unwrap_or(0)));
            }
            let inner = self.inside(frame, index, field, context);
            match value.child.node.val {
                Val::Absent if inner.reads => self.claim(stored.buffer, range(&stored), Usage::Padding, inner.exposure),
                Val::Absent | Val::Skipped(_) => {}
                // A hidden field's failure shows in those that need it.
                Val::Fault(_)
                    if !field.shown && !field.inline && field.role == Role::Lazy && value.found().is_none() => {}
                _ if field.inline && value.is_spliced() => self.content(value, inner),
                _ => self.value(value, Some(field.name.as_str().into()), 0, inner),
            }
        }
        if let Some(end) = end {
            let aligned =
                record.start.saturating_add(end.saturating_sub(record.start).next_multiple_of(def.align.max(1)));
            self.claim(record.buffer, end..aligned.min(record.end), Usage::Padding, context.exposure);
        }
    }

    /// The `let` fields that read bytes, if `frame` is a typedef's. Its last field is its value.
    fn helpers(&mut self, frame: FrameId, context: Context) {
        let (id, site) = self.document.run(|machine| (machine.arena[frame].id, machine.arena[frame].site));
        let Some((_, helpers)) = self.program[id].fields.split_last() else { return };
        let is_wanted = |field: &Field| !context.in_helper || field.role == Role::Stored;
        for (index, field) in (0..).zip(helpers).filter(|_| self.program[id].kind == StructKind::Alias) {
            if self.program.reads_bytes(field) && is_wanted(field) {
                let inner = Context { in_helper: true, ..self.inside(frame, index, field, context) };
                let inner = Context { exposure: inner.exposure.max(Exposure::Used), ..inner };
                self.children(&Child::at(Node::bare(Val::Struct(frame)), site), index..index + 1, |this, level| {
                    let Some((_, value)) = this.next(level) else { return };
                    match value.child.node {
                        node if node.has_bytes() => this.value(value, Some(field.name.as_str().into()), 0, inner),
                        Node { home, .. } if home != frame && home != FrameId::NONE => this.helpers(home, inner),
                        _ => {}
                    }
                });
            }
        }
    }

    fn inside(&self, frame: FrameId, index: u64, field: &Field, context: Context) -> Context {
        let is_used = || {
            let id = self.document.run(|machine| machine.arena[frame].id);
            matches!(self.program[field.shape].kind, ShapeKind::Checked { .. } | ShapeKind::Magic(_))
                || self.document.schema.dependencies().is_used(id, index as u32)
        };
        let exposure = match field.shown || field.inline {
            true => Exposure::Shown,
            false if is_used() => Exposure::Used,
            false => Exposure::Unused,
        };
        let reads = context.reads && self.program.reads_bytes(field);
        Context { exposure: exposure.max(context.exposure), reads, ..context }
    }

    fn claim_link(&mut self, link: Node, context: &mut Context) {
        match (&self.program[link.shape].kind, link.val) {
            (ShapeKind::Checked { .. }, _) => context.exposure = context.exposure.min(Exposure::Used),
            (ShapeKind::Window(window), Val::Bytes { length }) => {
                let end = self.claim_prefix(window, &link, length);
                self.claim(link.buffer, link.start + length..end, Usage::Terminator, Exposure::Shown);
            }
            _ => self.claim(link.buffer, range(&link), Usage::Pointer, Exposure::Shown),
        }
    }

    /// Claims a window's length prefix, and says where its `length` bytes of content and their terminator end.
    fn claim_prefix(&mut self, window: &Window, node: &Node, length: u64) -> u64 {
        if let Extent::Prefix(prefix) = window.extent {
            let size = self.program.prefix_size(prefix, node.end - node.start);
            self.claim(node.buffer, node.start.saturating_sub(size)..node.start, Usage::Length, Exposure::Shown);
        }
        let terminator = match (&window.extent, &window.trim.terminator) {
            (Extent::Until(_), _) => u64::MAX,
            (_, Some(terminator)) if !terminator.include => terminator.bytes.len() as u64,
            _ => 0,
        };
        (node.start + length).saturating_add(terminator).min(node.end)
    }

    /// Claims the bytes that a value reads other than through its children.
    fn claim_own(&mut self, value: Value<'d>, exposure: Exposure) {
        let node = value.child.node;
        let shape = self.program.shape(node.shape).map(|shape| &shape.kind);
        let significant_end = match (node.val, shape) {
            (Val::Bytes { length } | Val::Text { length, .. }, Some(ShapeKind::Window(window))) => {
                self.claim_prefix(window, &node, length)
            }
            _ => node.end,
        };
        let bit_field = self.program.bit_field(node.shape);
        let usage = match (node.val, shape) {
            (Val::Array(id), Some(ShapeKind::Array(array))) => {
                let Length::Prefix(prefix) = array.length else { return };
                let first_item = || Some(self.document.run(|machine| machine.arena[id].places.cursor(0))?.position());
                let end = self.program[prefix].size.map(|size| node.start + size).or_else(first_item);
                return self.claim(node.buffer, node.start..end.unwrap_or(node.end), Usage::Length, Exposure::Shown);
            }
            (Val::Fault(_), _) => {
                let Some(Place { buffer, start, .. }) = value.extent() else { return };
                return self.claim(buffer, start..start.saturating_add(1), Usage::Failure, exposure);
            }
            (Val::Absent, _) => Usage::Padding,
            (Val::Null, _) => return,
            (Val::Bytes { .. }, Some(ShapeKind::Magic(_))) => Usage::Value,
            (Val::Bytes { .. }, _) if exposure != Exposure::Shown => Usage::Holder,
            (_, Some(ShapeKind::Int128 { .. })) => Usage::Value,
            _ if !node.val.is_scalar() => return,
            _ if shape.is_some_and(|shape| is_bits(self.program, shape)) => Usage::Bits,
            _ => Usage::Value,
        };
        let bits = bit_field.map(|field| {
            let mask = u64::MAX >> (64 - field.width.clamp(1, 64)) << field.shift;
            let is_big = field.unit.order.or(value.child.site.endian) == Endian::Big;
            if is_big { mask.swap_bytes() >> (64 - 8 * field.unit.size.clamp(1, 8)) } else { mask }
        });
        if let Some(place) = value.place() {
            self.tell(Claim { place, usage, exposure, significant_end, bits });
        }
    }

    fn claim(&mut self, buffer: BufferId, Range { start, end }: Range<u64>, usage: Usage, exposure: Exposure) {
        self.tell(Claim { place: Place { buffer, start, end }, usage, exposure, significant_end: end, bits: None });
    }

    fn tell(&mut self, claim: Claim) {
        if claim.place.start < claim.place.end && claim.place.buffer != BufferId::NONE {
            let (Place { buffer, start, end }, mut passed) = (claim.place, 0);
            for Piece { buffer, range } in self.document.memory.locate(buffer, start..end) {
                let significant = claim.significant_end.saturating_sub(start + passed).min(range.end - range.start);
                let bits = claim.bits.map(|bits| bits >> (8 * passed));
                let place = Place { buffer, start: range.start, end: range.end };
                self.touch(buffer);
                self.listener.claim(Claim { place, significant_end: range.start + significant, bits, ..claim });
                passed += range.end - range.start;
            }
        }
    }

    /// The first value to lie in an unpacked block claims the packed bytes, as far as the codec read them.
    fn touch(&mut self, buffer: BufferId) {
        if buffer != BufferId::MAIN
            && self.buffers.insert(buffer)
            && let Some(packed) = self.document.memory.packed(buffer)
        {
            self.claim(packed.buffer, packed.start..packed.end, Usage::Packed, Exposure::Shown);
        }
    }
}

fn range(node: &Node) -> Range<u64> {
    node.start..node.end
}

fn is_bits(program: &Program, kind: &ShapeKind) -> bool {
    match kind {
        ShapeKind::Bool(of) | ShapeKind::Enum { of, .. } => is_bits(program, &program[*of].kind),
        _ => matches!(kind, ShapeKind::BitField(_) | ShapeKind::Bits { .. }),
    }
}
