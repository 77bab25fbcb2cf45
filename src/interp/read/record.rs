//! Structs, typedefs with params, and pictures.

use crate::interp::arena::{ArrayId, Cursor, FaultId, Frame, FrameId, Scope, Site, SlotId};
use crate::interp::code::FIELDS_PER_STEP;
use crate::interp::fault::Cause;
use crate::interp::{Datum, Machine, Node, Outcome, Stop, Val};
use crate::ir::{Expr, Parent, Role, Root, ShapeId, ShapeKind, Struct, StructId, StructKind};

impl Machine<'_, '_> {
    pub(super) fn read_struct(&mut self, shape: ShapeId, site: &Site, root: Root) -> Outcome {
        let ShapeKind::Struct { id, args, parent, .. } = &self.program[shape].kind else {
            return self.read(shape, site);
        };
        let def = &self.program[*id];
        self.spend(def.fields.len() as u64 / FIELDS_PER_STEP, site)?;
        let frame = self.open_frame(*id, args, parent, site)?;
        if root != Root::Outer {
            let root = if root == Root::Own { frame } else { FrameId::NONE };
            let scope = Scope { root, ..self.arena[site.scope].clone() };
            self.arena[frame].site.scope = self.arena.add(scope);
        }
        if let Some(order) = &def.endian {
            self.arena[frame].site.endian = self.eval_endian(order, &self.inside(frame))?;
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
                if let Err(fault) = self.read_fields(frame, def) {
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
    #[inline]
    fn open_frame(&mut self, id: StructId, args: &[Expr], parent: &Parent, site: &Site) -> Result<FrameId, FaultId> {
        let def = &self.program[id];
        let slots = SlotId(self.arena.slots.len() as u32);
        self.arena.slots.resize(self.arena.slots.len() + def.fields.len(), Node::bare(Val::Unread));
        for (slot, arg) in (slots.0..).zip(args) {
            let value = self.eval(arg, site)?;
            self.arena[SlotId(slot)] = self.store(value, site)?;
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
    #[inline(always)]
    pub(in crate::interp) fn holder(&self, frame: FrameId) -> FrameId {
        if frame != FrameId::NONE && self.program[self.arena[frame].id].kind == StructKind::Alias {
            self.arena[frame].parent
        } else {
            frame
        }
    }

    fn read_fields(&mut self, frame: FrameId, def: &Struct) -> Result<(), FaultId> {
        let start = self.arena[frame].start;
        let mut site = self.inside(frame);
        let mut furthest = start;
        for (index, field) in (0..).zip(&def.fields).filter(|(_, field)| field.role == Role::Stored || field.at_cursor)
        {
            if field.at_cursor {
                self.keep_cursor(frame, index);
                continue;
            }
            site.field = index;
            if let (Some(_), Some(offset)) = (def.size, field.offset) {
                self.arena[site.stream].seek(Cursor::at(start.saturating_add(offset)));
            }
            let slot = self.arena.slot(frame, index);
            self.arena[slot].val = Val::Reading;
            match self.read(field.shape, &site) {
                Ok(node) => self.arena[slot] = node,
                Err(stop) => return Err(self.skip_after(stop, &site)),
            }
            furthest = furthest.max(self.arena[site.stream].position);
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
    pub(in crate::interp) fn skip_after(&mut self, stop: Stop, site: &Site) -> FaultId {
        let (fault, slot) = (stop.fault, self.arena.slot(site.frame, site.field));
        self.arena[slot] = self.salvage(Err(stop));
        let fields = (0..).zip(&self.program[self.arena[site.frame].id].fields).skip(site.field as usize + 1);
        for (later, _) in fields.filter(|(_, field)| field.role == Role::Stored) {
            self.arena.fill(site.frame, later, Node::bare(Val::Skipped(fault)));
        }
        fault
    }

    /// Moves past the padding at a struct's end, which the end of the data may cut off.
    pub(in crate::interp) fn pad_to_size(&mut self, def: &Struct, start: u64, site: &Site) -> Result<(), FaultId> {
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
    pub(in crate::interp) fn cut_short(&mut self, node: Node, frame: FrameId, fault: FaultId, site: &Site) -> Stop {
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
