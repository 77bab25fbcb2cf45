//! Structs, typedefs with params, and whole schemas used as types.

use super::deferred::Deferred;
use super::{Wanted, Writer, placed};
use crate::edit::convert::value_at;
use crate::edit::refusal::Result;
use crate::edit::shapes::{inverse_of, is_stated};
use crate::edit::tree::{self, Tree};
use crate::edit::variable::Variable;
use crate::interp::{FrameId, Node, Site, Val};
use crate::ir::{Expr, Field, Role, Root, ShapeId, ShapeKind, Struct, StructKind, UnitId};

impl<'a> Wanted<'a> {
    /// What the tree has for a field of this struct.
    pub(in crate::edit) fn field(self, field: &Field) -> Wanted<'a> {
        let is_nameless = field.name.is_empty() || field.name.starts_with('_');
        match self {
            _ if field.inline => self,
            Wanted::Given(map) if field.shown => map.get(&field.name).map_or(Wanted::Missing(map), Wanted::Given),
            Wanted::Blank(_) => self,
            _ if is_nameless => Wanted::Blank(self.span()),
            Wanted::Given(tree) | Wanted::Missing(tree) | Wanted::Hidden(tree) => Wanted::Hidden(tree),
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn record(&mut self, shape: ShapeId, root: Root, site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        let ShapeKind::Struct { id, args, parent, .. } = &self.program[shape].kind else {
            return self.write(shape, site, wanted);
        };
        let def = &self.program[*id];
        match wanted {
            _ if def.kind == StructKind::Alias => {}
            Wanted::Given(tree) if !tree.is_map() || tree.reference().is_some() => {
                return Err(self.refuse(site, wanted, tree::expected(&format!("the fields of `{}`", def.name), tree)));
            }
            Wanted::Missing(_) => return Err(self.lack(site, wanted)),
            _ => {}
        }
        let inverse = inverse_of(self.program, def);
        let start = self.cursor(site);
        let frame = self.run(|machine| machine.new_frame(*id, args, parent, root, site));
        self.context.calls.insert(frame, shape);
        if let Some(order) = &def.endian {
            let inside = self.run(|machine| machine.inside(frame));
            let endian = self.decide(order, &inside, wanted, |machine| machine.eval_endian(order, &inside))?;
            self.run(|machine| machine.set_endian(frame, endian));
        }
        self.put_off_lazy_fields(frame, def, wanted);
        let mut last = Node::bare(Val::Absent);
        let mut furthest = start.start;
        for (index, field) in (0..).zip(&def.fields).filter(|(_, field)| field.role == Role::Stored) {
            let here = self.run(|machine| machine.field_site(frame, index));
            if let (Some(_), Some(offset), StructKind::Record) = (def.size, field.offset, def.kind) {
                self.pad_to(&here, start.start.saturating_add(offset))?;
            }
            let is_value = def.kind == StructKind::Alias && index as usize + 1 == def.fields.len();
            let stored = inverse.and_then(|hints| Some((hints, hints.inverse.iter().find(|part| part.0 == index)?)));
            let part = match (stored, wanted) {
                (Some((hints, (_, expr))), Wanted::Given(tree)) => {
                    Wanted::Given(self.stored_part(expr, hints, &here, tree)?)
                }
                (Some(_), _) => Wanted::Blank(wanted.span()),
                _ if is_value => wanted,
                _ => wanted.field(field),
            };
            last = self.write(field.shape, &here, part).map_err(|refusal| refusal.at(wanted.span()))?;
            self.run(|machine| machine.set_field(frame, index, last));
            furthest = furthest.max(self.cursor(site).start);
        }
        match (inverse, wanted) {
            (None, _) | (_, Wanted::Blank(_)) => {}
            (_, Wanted::Given(tree)) => _ = self.check_shown(value_at(self.document, last, *site), tree)?,
            _ => {
                let variable =
                    self.run(|machine| Variable::of(machine, &last, site)).ok_or_else(|| self.lack(site, wanted))?;
                self.unsaid_numbers.insert(variable.key(), self.lack(site, wanted));
            }
        }
        if def.kind == StructKind::Record {
            self.pad_to_size(frame, def, start.start, furthest)?;
        }
        let area = start.part(start.start, self.cursor(site).start);
        self.run(|machine| machine.set_end(frame, area.end));
        Ok(if def.kind == StructKind::Alias { last } else { placed(Val::Struct(frame), shape, site, area) })
    }

    fn pad_to_size(&mut self, frame: FrameId, def: &Struct, start: u64, furthest: u64) -> Result<()> {
        let site = self.run(|machine| machine.inside(frame));
        let stride =
            def.stride.as_ref().and_then(|stride| self.run(|machine| machine.eval_size(stride, &site, "size").ok()));
        let end = stride.or(def.size).map_or(furthest, |size| furthest.max(start.saturating_add(size)));
        // A struct may end in the middle of a byte, and the next one goes on there.
        if end != self.cursor(&site).start {
            self.seek(&site, furthest)?;
            self.pad_to(&site, end)?;
        }
        if stride.or(def.size).is_none() && def.align > 1 { self.align(&site, start, def.align) } else { Ok(()) }
    }

    /// Fields that lie elsewhere are written once their struct is.
    fn put_off_lazy_fields(&mut self, frame: FrameId, def: &'a Struct, wanted: Wanted<'a>) {
        for (index, field) in (0..).zip(&def.fields).filter(|(_, field)| field.role == Role::Lazy) {
            let (site, wanted) = (self.run(|machine| machine.field_site(frame, index)), wanted.field(field));
            let is_record = matches!(self.program[field.shape].kind,
                ShapeKind::Struct { id, .. } if self.program[id].kind == StructKind::Record);
            let is_stated = is_stated(self.program, field);
            let node = match wanted {
                Wanted::Hidden(_) | Wanted::Blank(_) if is_stated || self.implied_length(&site, wanted).is_some() => {
                    self.jobs.push(Deferred::Field { shape: field.shape, site, wanted });
                    Node::bare(Val::Reading)
                }
                Wanted::Hidden(_) if is_record => continue,
                _ if self.program.is_computed(field.shape) => {
                    self.computing.extend((self.computing.last() != Some(&frame)).then_some(frame));
                    continue;
                }
                Wanted::Hidden(_) | Wanted::Blank(_) => self.leave_dormant(field, site, wanted),
                Wanted::Missing(_) if field.optional => Node::bare(Val::Absent),
                Wanted::Given(tree) if field.optional && tree::found(tree).is_none_or(Tree::is_null) => {
                    Node::bare(Val::Absent)
                }
                Wanted::Given(tree)
                    if tree.reference().is_some()
                        && !matches!(self.program[self.program.placeless(field.shape)].kind, ShapeKind::Pointer(_)) =>
                {
                    Node::bare(Val::Absent)
                }
                _ => {
                    self.jobs.push(Deferred::Field { shape: field.shape, site, wanted });
                    self.preview(field.shape, &site, wanted)
                }
            };
            self.run(|machine| machine.set_field(frame, index, node));
        }
    }

    /// What earlier fields see of a field that has not been written: its value, if that is a plain number.
    fn preview(&self, shape: ShapeId, site: &Site, wanted: Wanted) -> Node {
        let core = self.program.placeless(shape);
        match (&self.program[core].kind, wanted) {
            (
                ShapeKind::Int(_)
                | ShapeKind::Digits { .. }
                | ShapeKind::Enum { .. }
                | ShapeKind::Bool(_)
                | ShapeKind::Bits { .. },
                Wanted::Given(tree),
            ) => {
                let val = super::parse_number(self.program, core, tree).map_or(Val::Reading, |(val, _)| val);
                Node { home: site.frame, ..Node::bare(val) }
            }
            _ => Node::bare(Val::Reading),
        }
    }

    /// A schema inside another takes the layout of the same name, or else the first of the same byte order.
    pub(super) fn unit(&mut self, unit: UnitId, inputs: &[Expr], site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        let outer = self.run(|machine| (machine.scope(site.scope).unit, machine.scope(site.scope).layout));
        let (outer, layouts) = (&self.program[outer.0].layouts[outer.1 as usize], &self.program[unit].layouts);
        let same_name = layouts.iter().position(|layout| layout.name == outer.name);
        let layout = same_name.or_else(|| layouts.iter().position(|layout| layout.endian == outer.endian)).unwrap_or(0);
        let (node, area) = self.enclose(self.cursor(site), |this, stream| {
            let site = Site { stream, ..*site };
            let scope = this.run(|machine| machine.new_scope(unit, layout as u32, inputs, &site));
            this.record(layouts[layout].root, Root::Own, &Site { scope, ..site }, wanted)
        })?;
        self.seek(site, area.end).map(|()| node)
    }
}
