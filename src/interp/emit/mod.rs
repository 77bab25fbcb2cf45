//! Giving all that a value holds to a [`Sink`] in one go: what a walk would visit, with no stop at each value.
//!
//! The emitter reads by the same code as a walk, but shows only values that are small and sound. At an error, a
//! cycle, a map or too many values it gives up, and what it gave must be dropped. The walk then goes one level in by
//! itself, and tries again on each part. So the emitter changes how fast a result comes, never what it is.

mod ancestors;
mod flat;
mod items;
mod preview;

use self::ancestors::Ancestors;
pub(crate) use self::preview::Preview;
use super::code::{Discard, FieldCode, Visit};
pub(crate) use super::code::{MOST_STEPS, Names, Sink, Spot, Step};
use super::trail::BYTES_PER_STEP;
use super::{ArrayId, Datum, FrameId, Keep, Machine, Node, Places, Site, Trail, Val};
use crate::ir::{Role, ShapeKind, StructKind};
use crate::stack::with_stack;

const DEEPEST: u32 = 40;
/// A window of more bytes is left unopened, as opening it may take a pass through them all.
const LARGEST_WINDOW: u64 = 1 << 14;
/// Nearer than this to the limit on depth, only a walk can tell where that is met.
const DEPTH_MARGIN: u64 = 2048;

pub(crate) struct Emitter<'e, 'a, 'm, S> {
    pub(crate) machine: &'e mut Machine<'a, 'm>,
    pub(crate) sink: &'e mut S,
    /// The values that the walk is inside of.
    trail: &'e Trail,
    /// [`Machine::spent`] at which it gives up.
    last_step: u64,
    /// Structs that were made from this time on are freed afterwards, so their slots may be filled.
    fresh_from: u64,
}

impl<'a, 'm> Machine<'a, 'm> {
    /// Whether an emitter may take over from a walk that is at the end of `trail`.
    pub(crate) fn can_emit(&self, trail: &Trail) -> bool {
        self.code().is_compiled() && !self.arena.exhausted && trail.depth() + DEPTH_MARGIN < self.memory.limits.depth
    }

    pub(crate) fn emitter<'e, S>(&'e mut self, trail: &'e Trail, sink: &'e mut S) -> Emitter<'e, 'a, 'm, S> {
        Emitter { machine: self, sink, trail, last_step: 0, fresh_from: 0 }
    }

    /// Whether all of an array's items hold the same values, errors apart.
    pub(crate) fn has_flat_items(&self, array: ArrayId) -> bool {
        self.array_shape(array).is_some_and(|array| self.flat(array.item).is_some())
    }
}

/// Each function gives `None` to give up.
impl<'a, S: Sink> Emitter<'_, 'a, '_, S> {
    /// Gives the sink the fields or the items of `parent`, and says whether it gave them all.
    pub(crate) fn children(&mut self, parent: &Node) -> bool {
        let within = Ancestors::first(self.trail, parent);
        self.attempt(|this| match parent.val {
            _ if parent.end.saturating_sub(parent.start) > MOST_STEPS * BYTES_PER_STEP => None,
            Val::Struct(frame) => this.fields(frame, &within, 0).map(drop),
            Val::Array(array) => this.all_items(array, &within).map(drop),
            _ => None,
        })
    }

    /// Frees what `work` read. If it meets a limit, its steps are given back, so that the walk meets the limit in
    /// the same place.
    #[inline(always)]
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let (mark, spent) = (self.machine.arena.mark(), self.machine.spent());
        (self.last_step, self.fresh_from) = (spent + MOST_STEPS, self.machine.arena.clock);
        let is_whole = work(self).is_some();
        self.machine.arena.release(mark);
        if self.machine.arena.exhausted {
            self.machine.refund_since(spent);
        }
        is_whole && !self.machine.arena.exhausted
    }

    #[inline(always)]
    fn spend(&mut self, steps: u64, site: &Site) -> Option<()> {
        self.machine.spend(steps, site).ok()
    }

    /// Counts the steps of values that are to come, unless there are too many.
    #[inline(always)]
    fn afford(&mut self, steps: u64, site: &Site) -> Option<()> {
        (self.machine.spent().saturating_add(steps) <= self.last_step).then(|| self.spend(steps, site))?
    }

    /// Gives the fields that are shown, after `shown` others, and says how many there are then.
    #[inline(never)]
    fn fields(&mut self, frame: FrameId, within: &Ancestors, mut shown: u64) -> Option<u64> {
        let record = &self.machine.arena[frame];
        let (code, slots) = (self.machine.struct_code(record.id), record.slots.0 as usize);
        let (mut site, is_fresh) = (self.machine.inside(frame), record.born >= self.fresh_from);
        self.afford(code.fields.len() as u64, &site)?;
        for (index, field) in code.fields.iter().enumerate() {
            let is_plain = !S::LOCATES && field.visit == Visit::Show;
            let spot = Spot::at(Step::field(field.name, shown));
            if let Some(memo) = &field.memo {
                let known = memo.recall(self.machine, slots);
                if let (Some(truth), true) = (known.as_bool(), is_plain) {
                    self.sink.number(spot, Val::Bool(truth));
                    shown += 1;
                    continue;
                } else if known.is_null() {
                    continue;
                }
            }
            site.field = index as u32;
            let mut is_read = true;
            if matches!(self.machine.arena.slots[slots + index].val, Val::Unread) {
                is_read = is_fresh && field.visit != Visit::Skip && self.machine.try_fill(field, slots, &site);
            }
            match self.machine.arena.slots[slots + index].val {
                Val::Int { negative, bits } if is_plain => self.sink.number(spot, Val::Int { negative, bits }),
                Val::Bool(truth) if is_plain => self.sink.number(spot, Val::Bool(truth)),
                Val::Absent => continue,
                val @ (Val::Enum { .. } | Val::F32(_) | Val::F64(_)) if is_plain => self.number(spot.step, val),
                Val::Bytes { .. } | Val::Text { .. } if is_plain => {
                    let node = self.machine.arena.slots[slots + index];
                    self.content(&node, spot, &site)?;
                }
                _ if field.visit == Visit::Skip => continue,
                Val::Struct(_) | Val::Array(_) if is_plain => {
                    let node = self.machine.arena.slots[slots + index];
                    self.container(&node, spot, field.role != Role::Stored, within)?;
                }
                _ => {
                    shown = self.field(field, is_read, &site, within, shown)?;
                    continue;
                }
            }
            shown += 1;
        }
        Some(shown)
    }

    #[inline(never)]
    fn field(&mut self, field: &FieldCode, is_read: bool, site: &Site, within: &Ancestors, shown: u64) -> Option<u64> {
        let stored = match is_read {
            true => self.machine.arena[self.machine.arena.slot(site.frame, site.field)],
            false => self.machine.read_field(site.frame, site.field, Keep::No),
        };
        let step = Step::field(field.name, shown);
        let (node, jumped) = self.follow(stored, step, field.visit == Visit::Show)?;
        let jumped = jumped || field.role != Role::Stored;
        match (field.visit, node.val) {
            (_, Val::Absent) if !S::LOCATES || !matches!(stored.val, Val::Link(_)) => Some(shown),
            (Visit::Show, _) => self.value(&node, step, jumped, site, within).map(|()| shown + 1),
            (Visit::Inline, Val::Null) => Some(shown),
            (Visit::Inline, Val::Struct(frame)) if !S::LOCATES => {
                let within = within.enter(self.machine, self.trail, &node, jumped, DEEPEST)?;
                with_stack(within.depth(), || self.fields(frame, &within, shown))
            }
            (Visit::Check, _) => {
                let mut unseen = Emitter {
                    machine: &mut *self.machine,
                    sink: &mut Discard,
                    trail: self.trail,
                    last_step: self.last_step,
                    fresh_from: self.fresh_from,
                };
                unseen.value(&node, step, jumped, site, within).map(|()| shown)
            }
            _ => None,
        }
    }

    /// The value that a link leads to, and whether that was by a pointer.
    #[inline(always)]
    fn follow(&mut self, stored: Node, step: Step, is_shown: bool) -> Option<(Node, bool)> {
        let Val::Link(_) = stored.val else { return Some((stored, false)) };
        let slot = self.machine.pointer_in(&stored);
        if let Some(slot) = slot.filter(|_| S::LOCATES && is_shown) {
            let shape = &self.machine.program[slot.shape];
            // The name of such a pointer's type depends on its target.
            let is_typedef = |kind: &ShapeKind| matches!(kind, ShapeKind::Struct { id, .. } if self.machine.program[*id].kind == StructKind::Alias);
            let ShapeKind::Pointer(pointer) = &shape.kind else { return None };
            let target = &self.machine.program[self.machine.program.placeless(pointer.target)];
            if shape.label.is_empty() || pointer.to.is_some() || is_typedef(&target.kind) {
                return None;
            }
            self.sink.pointer(Spot { step, type_name: &shape.label, offset: Some(slot.start) });
        }
        if stored.end.saturating_sub(stored.start) > LARGEST_WINDOW {
            return None;
        }
        Some((self.machine.follow(stored, Keep::No), slot.is_some()))
    }

    #[inline(always)]
    fn value(&mut self, node: &Node, step: Step, jumped: bool, site: &Site, within: &Ancestors) -> Option<()> {
        let spot = if S::LOCATES { self.locate(node, step, site, within)? } else { Spot::at(step) };
        match node.val {
            Val::Struct(_) | Val::Array(_) => self.container(node, spot, jumped, within),
            _ => self.scalar(node, spot, site),
        }
    }

    #[inline(always)]
    fn container(&mut self, node: &Node, spot: Spot, jumped: bool, within: &Ancestors) -> Option<()> {
        if let Val::Struct(frame) = node.val
            && self.machine.arena[frame].view
            && let Some(is_whole) = self.flat_struct(node, frame, spot.step)
        {
            return is_whole.then_some(());
        }
        let within = within.enter(self.machine, self.trail, node, jumped, DEEPEST)?;
        let is_array = matches!(node.val, Val::Array(_));
        self.sink.open(spot, is_array);
        let children = with_stack(within.depth(), || match node.val {
            Val::Struct(frame) => self.fields(frame, &within, 0),
            Val::Array(array) => self.all_items(array, &within),
            _ => None,
        })?;
        self.sink.close(is_array, children);
        Some(())
    }

    #[inline(never)]
    fn number(&mut self, step: Step, val: Val) {
        self.sink.number(Spot::at(step), val);
    }

    /// Bytes or text that lie in the data.
    #[inline(never)]
    fn content(&mut self, node: &Node, spot: Spot, site: &Site) -> Option<()> {
        let (Val::Bytes { length } | Val::Text { length, .. }) = node.val else { return None };
        self.afford(length / BYTES_PER_STEP, site)?;
        let bytes = self.machine.memory.slice(node.buffer, node.start, node.start + length);
        match node.val {
            Val::Text { encoding, .. } => self.sink.encoded(spot, encoding, bytes),
            _ => self.bytes(spot, node.shape, bytes),
        }
    }

    #[inline(never)]
    fn scalar(&mut self, node: &Node, spot: Spot, site: &Site) -> Option<()> {
        match node.val {
            Val::Bytes { .. } | Val::Text { .. } => self.content(node, spot, site)?,
            Val::Owned(id) => {
                self.afford(self.machine.arena[id].footprint() as u64 / BYTES_PER_STEP, site)?;
                match &self.machine.arena[id] {
                    Datum::Text(text) if text.is_ascii() => self.sink.ascii(spot, text.as_bytes()),
                    Datum::Text(text) => self.sink.text(spot, text),
                    Datum::Bytes(bytes) => self.sink.bytes(spot, bytes),
                    _ => return None,
                }
            }
            val if val.is_scalar() && S::LOCATES => self.sink.number(spot, val),
            val if val.is_scalar() => self.number(spot.step, val),
            _ => return None,
        }
        Some(())
    }

    /// Gives all items, and says how many there are.
    #[inline(never)]
    fn all_items(&mut self, array: ArrayId, within: &Ancestors) -> Option<u64> {
        let record = &self.machine.arena[array];
        let (length, site, is_strided) = (record.length, record.site, matches!(record.places, Places::Strided { .. }));
        if self.machine.array_shape(array).is_some_and(|shape| shape.name.is_some()) {
            return None;
        }
        if let Some(items) = is_strided.then(|| self.flat_items(array)).flatten().filter(|items| items.count == length)
        {
            self.afford(length.saturating_mul(items.item.steps), &site)?;
            return (0..length).try_for_each(|index| self.flat_item(&items, index)).map(|()| length);
        }
        self.afford(length, &site)?;
        let jumped = self.machine.are_items_computed(array);
        (0..length).try_for_each(|index| self.item(array, index, jumped, within)).map(|()| length)
    }

    #[inline(always)]
    fn item(&mut self, array: ArrayId, index: u64, is_computed: bool, within: &Ancestors) -> Option<()> {
        if let (Some(&node @ Node { val: Val::Struct(_), .. }), false) =
            (self.machine.arena[array].head.get(index as usize), S::LOCATES)
        {
            return self.container(&node, Spot::at(Step::item(index)), is_computed, within);
        }
        if let (Some(&Node { val: val @ Val::Int { .. }, .. }), false) =
            (self.machine.arena[array].head.get(index as usize), S::LOCATES)
        {
            self.number(Step::item(index), val);
            return Some(());
        }
        self.any_item(array, index, is_computed, within)
    }

    #[inline(never)]
    fn any_item(&mut self, array: ArrayId, index: u64, is_computed: bool, within: &Ancestors) -> Option<()> {
        let (stored, step) = (self.machine.item(array, index, Keep::No), Step::item(index));
        let (node, jumped) = self.follow(stored, step, true)?;
        let site = Site { array, index, ..self.machine.arena[array].site };
        self.value(&node, step, jumped || is_computed, &site, within)
    }

    /// A value's type and offset. For one from another struct or from other data, only a walk can tell them.
    fn locate(&self, node: &Node, step: Step, site: &Site, within: &Ancestors) -> Option<Spot<'a>> {
        let (program, arena) = (self.machine.program, &self.machine.arena);
        let is_typedef = |frame: FrameId| frame != FrameId::NONE && arena[frame].typedef != Node::NO_SHAPE;
        if node.home != site.frame || is_typedef(node.home) || (node.has_bytes() && node.buffer != within.buffer()) {
            return None;
        }
        let shape = program.shape(node.shape)?;
        let type_name = match (node.val, &shape.kind) {
            (_, ShapeKind::Array(array)) if matches!(program[array.item].kind, ShapeKind::Struct { id, .. } if program[id].kind == StructKind::Alias) =>
            {
                return None;
            }
            _ if !shape.label.is_empty() => &*shape.label,
            (Val::Enum { id, .. }, _) => &program[id].name,
            (Val::Struct(_) | Val::Array(_) | Val::Bytes { .. }, _) => return None,
            _ => "",
        };
        Some(Spot { step, type_name, offset: node.has_bytes().then_some(node.start) })
    }
}
