//! Writing a shape at the cursor, and the choices that wrappers make.

use super::{Wanted, Writer, placed};
use crate::edit::first_of;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::solve::{Constraint, Term, VALUE};
use crate::edit::tree;
use crate::edit::variable::Variable;
use crate::interp::{Node, Site, Val, with_stack};
use crate::ir::{Check, Expr, Method, ShapeId, ShapeKind};

/// Only a schema whose hidden fields hold one another goes this deep within one part of the tree.
const DEEPEST: u64 = 2000;

impl<'a> Writer<'a> {
    /// Writes a value at the cursor of `site.stream`, and moves past it.
    pub(in crate::edit) fn write(&mut self, id: ShapeId, site: &Site, mut wanted: Wanted<'a>) -> Result<Node> {
        if self.program.is_computed(id) {
            return Ok(self.run(|machine| machine.read(id, site).unwrap_or_else(|stop| machine.failed(stop.fault))));
        }
        wanted = self.or_default(id, site, wanted)?;
        if let Wanted::Given(given) = wanted {
            let lost = || self.refuse(site, wanted, Refusal::new("the tree has an error here, and no value"));
            wanted = Wanted::Given(tree::found(given).ok_or_else(lost)?);
        }
        let outer = self.entered;
        match wanted {
            Wanted::Given(given) if given.id() != outer.0 => self.entered = (given.id(), self.depth),
            _ if self.depth - outer.1 < DEEPEST => {}
            _ => {
                let message = format!("hidden values nest deeper than the fixed limit of {DEEPEST} levels");
                return Err(self.refuse(site, wanted, Refusal::new(message)));
            }
        }
        let start = self.cursor(site).start;
        self.depth += 1;
        let node = with_stack(self.depth, || self.write_kind(id, site, wanted));
        (self.depth, self.entered) = (self.depth - 1, outer);
        let node = node?;
        self.note(id, site, node, start);
        self.note_referent(id, site, wanted, node, start);
        Ok(node)
    }

    fn write_kind(&mut self, id: ShapeId, site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        use ShapeKind::*;
        match &self.program[id].kind {
            Int(_)
            | Int128 { .. }
            | Digits { .. }
            | Float { .. }
            | VarInt(_)
            | Bits { .. }
            | BitField(_)
            | Bool(_)
            | Enum { .. } => self.number(id, site, wanted),
            Bytes => self.content(id, None, None, site, wanted),
            Text(encoding) => self.content(id, None, Some(*encoding), site, wanted),
            Padding(size) => {
                let size = self.run(|machine| machine.eval_size(size, site, "size")).unwrap_or(0);
                let here = self.cursor(site);
                let area = here.part(here.start, here.start.saturating_add(size));
                self.pad_to(site, area.end).map(|()| placed(Val::Absent, id, site, area))
            }
            Magic(bytes) => self.put(site, bytes).map(|area| self.owned(id, site, area, bytes, None)),
            Struct { root, .. } => self.record(id, *root, site, wanted),
            Unit { id: unit, inputs } => self.unit(*unit, inputs, site, wanted),
            Array(array) => self.array(id, array, site, wanted),
            Pointer(pointer) => self.pointer(id, pointer, site, wanted),
            Switch(switch) if matches!(switch.on, Expr::FirstFit) => {
                let Wanted::Given(tree) = wanted else { return self.write(switch.cases[0].1, site, wanted) };
                let is_inline = self.run(|machine| first_of::is_inline_at(machine, site));
                let choice = first_of::choose(self.program, switch, tree, is_inline);
                self.write(choice.map_err(|refusal| self.refuse(site, wanted, refusal))?, site, wanted)
            }
            Switch(switch) => {
                let case = self.case(switch, site, wanted)?;
                self.write(case, site, wanted)
            }
            Window(window) => self.window(id, window, site, wanted),
            At { .. } => self.at(id, site, wanted),
            Offset { offset, inner } => {
                let (origin, here) = (self.struct_start(site), self.cursor(site).start);
                let given = self.run(|machine| machine.eval_size(offset, site, "offset")).unwrap_or(0);
                let least = if offset.as_u64().is_some() { 0 } else { here };
                self.pad_to(site, origin.saturating_add(given).max(least))?;
                self.write(*inner, site, wanted)
            }
            Aligned { align, inner } => {
                self.align(site, self.struct_start(site), *align)?;
                self.write(*inner, site, wanted)
            }
            If { condition, inner } if self.is_present(condition, site, wanted)? => self.write(*inner, site, wanted),
            If { .. } | Value(_) | Absent => Ok(Node::bare(Val::Absent)),
            Checked { check, inner, .. } => self.checked(check, *inner, site, wanted),
            Endian { order, inner } => {
                let endian = self.decide(order, site, wanted, |machine| machine.eval_endian(order, site))?;
                self.write(*inner, &Site { endian, ..*site }, wanted)
            }
        }
    }

    /// A value that the tree has is written, since its condition may use a count that is not right yet.
    fn is_present(&mut self, condition: &Expr, site: &Site, wanted: Wanted) -> Result<bool> {
        let is_inline = self.run(|machine| machine.field_at(site)).is_some_and(|field| field.inline);
        Ok(match wanted {
            Wanted::Given(tree) if !tree.is_null() && !is_inline => true,
            // The fragment does not know where it will lie, nor how much will follow it.
            Wanted::Missing(_) if condition.any(&mut |expr| matches!(expr, Expr::Method(Method::Io, _))) => false,
            _ => self.run(|machine| machine.eval_bool(condition, site)).unwrap_or(false),
        })
    }

    /// A number that the tree lacks is the first that `valid` allows.
    fn checked(&mut self, check: &Check, inner: ShapeId, site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        let mut node = self.write(inner, site, wanted)?;
        if let (Check::OneOf(allowed), false) = (check, matches!(wanted, Wanted::Given(_)))
            && let Some(value) =
                allowed.first().and_then(|value| self.run(|machine| machine.eval_int(value, site).ok()))
            && let Some(variable) = self.run(|machine| Variable::of(machine, &node, site))
        {
            self.unsaid_numbers.insert(variable.key(), self.lack(site, wanted));
            self.constraints.constraints.push(Constraint::new(
                Term::variable(variable),
                Term::Constant(value),
                VALUE,
                *site,
            ));
            node.val = if let Val::Enum { id, .. } = node.val { Val::named(id, value) } else { Val::int(value) };
        }
        Ok(node)
    }
}
