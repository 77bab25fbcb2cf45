//! Structs, typedefs with params, and pictures.

use crate::interp::arena::{ArrayId, Cursor, FaultId, Frame, FrameId, Scope, Site, SlotId};
use crate::interp::code::{Op, StructCode, Term};
use crate::interp::fault::Cause;
use crate::interp::{Datum, Machine, Node, Outcome, Stop, Val};
use crate::ir::{Endian, Expr, Parent, Role, Root, ShapeId, ShapeKind, Struct, StructId, StructKind};

/// Making the slots of this many fields counts as one value.
const FIELDS_PER_STEP: u64 = 8;

impl<'a> Machine<'a, '_> {
    /// `terms` are those of its arguments, or none at all.
    pub(in crate::interp) fn read_struct(
        &mut self,
        shape: ShapeId,
        terms: &[Term],
        root: Root,
        site: &Site,
    ) -> Outcome {
        let ShapeKind::Struct { id, args, parent, .. } = &self.program[shape].kind else {
            return self.read(shape, site);
        };
        let (def, code) = (&self.program[*id], self.struct_code(*id));
        self.spend(def.fields.len() as u64 / FIELDS_PER_STEP, site)?;
        let frame = self.open_frame(*id, args, terms, parent, site)?;
        if root != Root::Outer {
            let root = if root == Root::Own { frame } else { FrameId::NONE };
            let scope = Scope { root, ..self.arena[site.scope].clone() };
            self.arena[frame].site.scope = self.arena.add(scope);
        }
        if let Some(order) = &def.endian {
            let inside = self.inside(frame);
            self.arena[frame].site.endian = match self.word(&code.is_big_endian, &inside).truth() {
                Some(true) => Endian::Big,
                Some(false) => Endian::Little,
                None => self.eval_endian(order, &inside)?,
            };
        }
        let start = self.arena[frame].start;
        let mut node = Node { end: start, ..self.node(Val::Struct(frame), shape, site, start) };
        match (def.kind, def.size) {
            (StructKind::Alias, _) => return self.read_typedef(shape, frame, def),
            (StructKind::Picture, _) => return Ok(self.checked_picture(node, site)),
            (_, Some(0)) => self.arena[frame].view = true,
            (_, Some(size)) if size <= self.arena[site.stream].remaining() => {
                self.arena[site.stream].seek(Cursor::at(start + size));
                self.arena[frame].view = true;
            }
            _ => {
                self.publish(site, node);
                if let Err(fault) = self.read_fields(frame, def, code) {
                    return Err(self.cut_short(node, frame, fault, site));
                }
            }
        }
        node.end = self.arena[site.stream].position.max(start);
        self.arena[frame].end = node.end;
        Ok(node)
    }

    /// Its value is its last field; those before are its `let`.
    #[inline]
    fn read_typedef(&mut self, shape: ShapeId, frame: FrameId, def: &Struct) -> Outcome {
        self.arena[frame].typedef = shape;
        let Some((field, helpers)) = def.fields.split_last() else { return Ok(Node::bare(Val::Absent)) };
        for (index, helper) in (0..).zip(helpers) {
            if helper.role == Role::Stored {
                let read = self.read(helper.shape, &self.field_site(frame, index)).map_err(|stop| stop.fault)?;
                self.arena.fill(frame, index, read);
            } else if helper.at_cursor {
                self.keep_cursor(frame, index);
            }
        }
        self.read(field.shape, &self.field_site(frame, helpers.len() as u32))
    }

    /// A frame at the cursor, with its params set and all else unread.
    #[inline(always)]
    fn open_frame(
        &mut self,
        id: StructId,
        args: &[Expr],
        terms: &[Term],
        parent: &Parent,
        site: &Site,
    ) -> Result<FrameId, FaultId> {
        let def = &self.program[id];
        let slots = SlotId(self.arena.slots.len() as u32);
        self.arena.slots.resize(self.arena.slots.len() + def.fields.len(), Node::bare(Val::Unread));
        for (index, arg) in args.iter().enumerate() {
            let value = self.argument_of(terms.get(index).unwrap_or(&Term::MISS), arg, site)?;
            self.arena.slots[slots.0 as usize + index] = value;
        }
        let parent = self.parent_for(parent, site)?;
        let start = self.arena[site.stream].position;
        let born = self.arena.clock;
        Ok(self.arena.add(Frame::opened(id, site, parent, slots, start, born)))
    }

    /// What `_parent` is inside a struct at `site`.
    #[inline]
    pub(in crate::interp) fn parent_for(&mut self, parent: &Parent, site: &Site) -> Result<FrameId, FaultId> {
        Ok(match parent {
            Parent::Holder => self.holder(site.frame),
            Parent::None => FrameId::NONE,
            Parent::Given(parent) => match self.eval(parent, site)? {
                Datum::Node(Node { val: Val::Struct(frame), .. }) => frame,
                _ => FrameId::NONE,
            },
        })
    }

    /// The struct that holds what `frame` holds: a typedef adds no level.
    #[inline]
    fn holder(&self, frame: FrameId) -> FrameId {
        if frame != FrameId::NONE && self.program[self.arena[frame].id].kind == StructKind::Alias {
            self.arena[frame].parent
        } else {
            frame
        }
    }

    #[inline(always)]
    fn read_fields(&mut self, frame: FrameId, def: &Struct, code: &'a StructCode) -> Result<(), FaultId> {
        let (start, slots) = (self.arena[frame].start, self.arena[frame].slots.0 as usize);
        let mut site = self.inside(frame);
        let mut furthest = start;
        for &index in &code.stored {
            let (field, slot) = (&code.fields[index as usize], slots + index as usize);
            if field.at_cursor {
                self.keep_cursor(frame, index);
                continue;
            }
            site.field = index;
            if let Some(offset) = field.offset {
                furthest = furthest.max(self.arena[site.stream].position);
                self.arena[site.stream].seek(Cursor::at(start.saturating_add(offset)));
            }
            self.arena.slots[slot].val = Val::Reading;
            let is_present = field.guard.as_ref().map_or(Some(true), |guard| guard.run(self, &site, slots).truth());
            if is_present == Some(false) {
                self.arena.slots[slot].val = Val::Absent;
                continue;
            }
            if let (Some(true), Op::Number(number)) = (is_present, &field.op)
                && let Some(node) = self.read_number(number, &site)
            {
                self.arena.slots[slot] = node;
                continue;
            }
            furthest = furthest.max(self.arena[site.stream].position);
            let outcome = match is_present {
                Some(_) => self.run(&field.op, field.shape, &site),
                None => self.read_general(def.fields[index as usize].shape, &site),
            };
            match outcome {
                Ok(node) => self.arena.slots[slot] = node,
                Err(stop) => return Err(self.skip_after(stop, code, &site)),
            }
        }
        if furthest > self.arena[site.stream].position {
            self.arena[site.stream].seek(Cursor::at(furthest));
        }
        if def.size.is_some() || def.stride.is_some() || def.align > 1 {
            self.pad_to_size(def, start, &site)?;
        }
        Ok(())
    }

    /// Keeps what there is of the field at `site`, and marks the later ones as never reached.
    #[cold]
    fn skip_after(&mut self, stop: Stop, code: &StructCode, site: &Site) -> FaultId {
        let (fault, slot) = (stop.fault, self.arena.slot(site.frame, site.field));
        self.arena[slot] = self.salvage(Err(stop));
        for &later in code.stored.iter().filter(|&&later| later > site.field && !code.fields[later as usize].at_cursor)
        {
            self.arena.fill(site.frame, later, Node::bare(Val::Skipped(fault)));
        }
        fault
    }

    /// Moves past the padding at a struct's end, which the end of the data may cut off.
    fn pad_to_size(&mut self, def: &Struct, start: u64, site: &Site) -> Result<(), FaultId> {
        let read = self.arena[site.stream].position;
        let stride = def.stride.as_ref().map(|stride| self.eval_size(stride, site, "size")).transpose()?;
        match stride.or(def.size) {
            Some(size) => self.arena[site.stream].seek(Cursor::at(start.saturating_add(size))),
            None => self.arena[site.stream].align(start, def.align),
        }
        let stream = &mut self.arena[site.stream];
        stream.position = stream.position.min(stream.end.max(read));
        Ok(())
    }

    #[cold]
    fn cut_short(&mut self, node: Node, frame: FrameId, fault: FaultId, site: &Site) -> Stop {
        let stream = self.arena[site.stream];
        let def = &self.program[self.arena[frame].id];
        if node.start >= stream.end && matches!(self.arena[fault].cause, Cause::Overrun(_)) {
            self.arena[site.stream].seek(Cursor::at(node.start));
            let name = format!("`{}`", def.name);
            return Stop::from(match def.size {
                Some(size) => self.overrun(site, &name, size),
                None => {
                    let found = if stream.end == 0 { "is empty".into() } else { format!("ends at 0x{:X}", stream.end) };
                    self.fault_of(self.arena[fault].cause, site, format!("expected {name}, but the data {found}"))
                }
            });
        }
        let end = stream.position.min(stream.end).max(node.start);
        self.arena[frame].fault = Some(fault);
        self.arena[frame].end = end;
        Stop { fault, partial: Some(Node { end, ..node }) }
    }

    /// Where one of a struct's fields is read.
    #[inline]
    pub(crate) fn field_site(&self, frame: FrameId, field: u32) -> Site {
        Site { frame, field, array: ArrayId::NONE, index: 0, ..self.arena[frame].site }
    }

    /// Where an expression of the struct itself is evaluated.
    #[inline]
    pub(crate) fn inside(&self, frame: FrameId) -> Site {
        self.field_site(frame, u32::MAX)
    }

    /// Where the struct whose field this is starts.
    pub(in crate::interp) fn struct_start(&self, site: &Site) -> u64 {
        if site.frame == FrameId::NONE { self.arena[site.stream].start } else { self.arena[site.frame].start }
    }
}
