//! Reading a struct by its code.

use super::op::Call;
use super::record::{FIELDS_PER_STEP, FieldCode, StructCode};
use super::{Op, Word};
use crate::interp::arena::{Cursor, Frame, Scope, SlotId};
use crate::interp::{ArrayId, FaultId, FrameId, Machine, Node, Site, Stop, Val};
use crate::ir::{Endian, Root, ShapeId, ShapeKind};

/// What came of reading a struct, in two registers.
#[derive(Copy, Clone)]
pub(super) enum Opened {
    Whole(FrameId),
    /// A field failed, and the frame has its fault.
    Cut(FrameId),
    Failed(FaultId),
    /// Nothing was done.
    Declined,
}

impl From<FaultId> for Opened {
    fn from(fault: FaultId) -> Opened {
        Opened::Failed(fault)
    }
}

impl<'a> Machine<'a, '_> {
    #[inline(always)]
    pub(super) fn read_record(&mut self, call: &'a Call, site: &Site) -> Opened {
        self.one_level_in(site, |this| this.open_record(call, site), Opened::Failed)
    }

    #[inline(never)]
    fn open_record(&mut self, call: &'a Call, site: &Site) -> Opened {
        let code = self.struct_code(call.id);
        if code.size.is_some_and(|size| size > self.arena[site.stream].remaining()) {
            return Opened::Declined;
        }
        let slots = self.arena.slots.len();
        self.arena.slots.extend_from_slice(&code.blank);
        let passed = if call.args.is_empty() { Ok(()) } else { self.pass_arguments(call, slots, site) };
        if let Err(fault) = passed.and_then(|()| self.spend(1 + code.blank.len() as u64 / FIELDS_PER_STEP, site)) {
            return Opened::Failed(fault);
        }
        let (frame, start) = (FrameId(self.arena.frames.len() as u32), self.arena[site.stream].position);
        let parent = if call.has_parent { self.holder(site.frame) } else { FrameId::NONE };
        let mut record = Frame::opened(call.id, site, parent, SlotId(slots as u32), start, self.arena.clock);
        if call.root != Root::Outer {
            let root = if call.root == Root::Own { frame } else { FrameId::NONE };
            record.site.scope = self.arena.add(Scope { root, ..self.arena[site.scope].clone() });
        }
        self.arena.frames.push(record);
        if code.is_big_endian.is_some()
            && let Err(fault) = self.choose_order(frame, code)
        {
            return Opened::Failed(fault);
        }
        if let Some(size) = code.size {
            if size > 0 {
                self.arena[site.stream].seek(Cursor::at(start + size));
            }
            let record = &mut self.arena[frame];
            (record.view, record.end) = (true, start + size);
            return Opened::Whole(frame);
        }
        if site.array == ArrayId::NONE {
            self.publish(site, Node { end: start, ..self.node(Val::Struct(frame), call.shape, site, start) });
        }
        self.read_stored(frame, code, slots)
    }

    #[inline(never)]
    fn read_stored(&mut self, frame: FrameId, code: &'a StructCode, slots: usize) -> Opened {
        let mut site = self.inside(frame);
        let mut furthest = 0;
        for field in &code.stored {
            let slot = slots + field.slot as usize;
            site.field = field.slot;
            let mut is_compiled = true;
            if let Some(guard) = &field.guard {
                self.arena.slots[slot].val = Val::Reading;
                match guard.holds(self, &site, slots) {
                    Some(false) => {
                        self.arena.slots[slot].val = Val::Absent;
                        continue;
                    }
                    holds => is_compiled = holds.is_some(),
                }
            }
            if let (Op::Number(number), true) = (&field.op, is_compiled)
                && self.read_number(
                    number,
                    &site,
                    #[inline(always)]
                    |this, node| this.arena.slots[slot] = node,
                )
            {
                continue;
            }
            furthest = furthest.max(self.arena[site.stream].position);
            if !self.read_compound(field, is_compiled, slot, &site) {
                return Opened::Cut(frame);
            }
        }
        if furthest > self.arena[site.stream].position {
            self.arena[site.stream].seek(Cursor::at(furthest));
        }
        if code.is_padded {
            let record = &self.arena[frame];
            if let Err(fault) = self.pad_to_size(&self.program[record.id], record.start, &site) {
                self.arena[frame].fault = Some(fault);
                return Opened::Cut(frame);
            }
        }
        let position = self.arena[site.stream].position;
        let record = &mut self.arena[frame];
        record.end = position.max(record.start);
        Opened::Whole(frame)
    }

    /// Reads a field that is no plain number, and says whether reading can go on.
    #[inline(never)]
    fn read_compound(&mut self, field: &'a FieldCode, is_compiled: bool, slot: usize, site: &Site) -> bool {
        self.arena.slots[slot].val = Val::Reading;
        let (op, shape) = match &field.op {
            _ if !is_compiled => {
                (&Op::General, self.program[self.arena[site.frame].id].fields[site.field as usize].shape)
            }
            Op::Checked { passes, number: Some(number) } => {
                let (before, mut subject) = (self.arena[site.stream].cursor(), Word::MISS);
                self.read_number(
                    number,
                    site,
                    #[inline(always)]
                    |this, node| {
                        (subject, this.arena.slots[slot]) = (Word::of(&node.val), Node { val: Val::Reading, ..node });
                    },
                );
                if let (Some(true), Some(val)) = (self.word_about(subject, passes, site).truth(), subject.scalar()) {
                    self.arena.slots[slot].val = val;
                    return true;
                }
                self.arena[site.stream].seek(before);
                (&Op::General, field.shape)
            }
            op => (op, field.shape),
        };
        self.run_into(
            op,
            shape,
            site,
            #[inline(always)]
            |this, node| this.arena.slots[slot] = node,
            |this, stop| {
                this.arena[site.frame].fault = Some(this.skip_after(stop, site));
            },
        )
    }

    #[inline(never)]
    fn pass_arguments(&mut self, call: &Call, slots: usize, site: &Site) -> Result<(), FaultId> {
        let outer = self.first_slot(site);
        for (index, term) in call.args.iter().enumerate() {
            let word = term.run(self, site, outer);
            match word.scalar() {
                Some(val) => self.arena.slots[slots + index].val = val,
                None if word.is_picked() => self.arena.slots[slots + index] = self.picked,
                None => self.pass_any_argument(call.shape, index, slots, site)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn pass_any_argument(&mut self, shape: ShapeId, index: usize, slots: usize, site: &Site) -> Result<(), FaultId> {
        if let ShapeKind::Struct { args, .. } = &self.program[shape].kind {
            let value = self.eval(&args[index], site)?;
            self.arena.slots[slots + index] = self.store(value, site)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn choose_order(&mut self, frame: FrameId, code: &StructCode) -> Result<(), FaultId> {
        let (site, order) = (self.inside(frame), &self.program[self.arena[frame].id].endian);
        let is_big = code.is_big_endian.as_ref().and_then(|term| self.word(term, &site).truth());
        self.arena[frame].site.endian = match (is_big, order) {
            (Some(true), _) => Endian::Big,
            (None, Some(order)) => self.eval_endian(order, &site)?,
            _ => Endian::Little,
        };
        Ok(())
    }

    /// What stopped a struct of the shape `shape`, with all that there is of it.
    #[cold]
    pub(super) fn stop_of(&mut self, failed: Opened, shape: ShapeId, site: &Site) -> Stop {
        match failed {
            Opened::Cut(frame) if self.arena[frame].fault.is_some() => {
                let record = &mut self.arena[frame];
                let (start, fault) = (record.start, record.fault.take().expect("it was just seen"));
                let node = Node { spare_bits: 0, ..self.node(Val::Struct(frame), shape, site, start) };
                self.cut_short(node, frame, fault, site)
            }
            Opened::Failed(fault) => fault.into(),
            _ => unreachable!("the struct did not fail"),
        }
    }
}
