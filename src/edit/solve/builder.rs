//! Finds the constraints in the facts of how values were read or written.

use super::constraints::{Changes, Constraint, Constraints, Gap, VALUE};
use super::open::Context;
use super::term::Term;
use crate::edit::area::Area;
use crate::edit::draft::Draft;
use crate::edit::fixup::formulas;
use crate::edit::revise::widened;
use crate::edit::shapes::{ValueId, content_of, fill_at, is_run, outwards};
use crate::edit::variable::{Variable, key_of_bytes};
use crate::interp::{ArrayId, Datum, Fact, FrameId, Keep, Machine, Node, Reading, Site, Val};
use crate::ir::{self, BinaryOp, Check, Expr, Extent, Length, ShapeId, ShapeKind, Unpack};

/// No varint that can be read has more bytes.
const LONGEST_VARINT: u64 = 32;

pub(in crate::edit) struct ConstraintBuilder<'r, 'a, 'm> {
    pub(in crate::edit) machine: &'r mut Machine<'a, 'm>,
    pub(in crate::edit) context: &'r Context,
    pub(in crate::edit) draft: &'r Draft<'r>,
    /// None for facts about values that have just been written.
    pub(in crate::edit) changes: Option<&'r Changes>,
    pub(in crate::edit) found: &'r mut Constraints,
}

impl ConstraintBuilder<'_, '_, '_> {
    pub(in crate::edit) fn add(&mut self, fact: &Fact) -> Option<()> {
        let Fact { outer, inner, opened } = fact;
        let (program, area) = (self.machine.program, Area::taken(outer));
        let wrapped =
            |shape: ShapeId| inner.filter(|inner| inner.shape == shape && inner.site.frame == outer.site.frame);
        if self.is_replaced(&outer.site) {
            let ShapeKind::At { offset: Some(offset), inner, .. } = &program[outer.shape].kind else { return None };
            return self.garbage(offset, outer, &wrapped(*inner)?);
        }
        if !formulas(program, outer.shape).is_empty() {
            self.fixup(outer);
        }
        match &program[outer.shape].kind {
            ShapeKind::Array(array) => self.count(array, outer),
            ShapeKind::Window(window) => self.size(window, fact, wrapped(window.inner)),
            ShapeKind::Pointer(pointer) => self.pointer(pointer, outer, &wrapped(pointer.target)?),
            ShapeKind::At { offset, inner, .. } => self.at(offset.as_ref(), outer, &wrapped(*inner)?),
            ShapeKind::Offset { offset, inner } => {
                let (value, holder) = (Area::taken(&wrapped(*inner)?), self.holder(outer));
                let slack = (value.start >= area.start).then(|| (area.part(area.start, value.start), holder));
                let expression = self.term(offset, outer)?;
                self.constraint(expression, Term::offset(value, holder), "offset", outer, slack)
            }
            ShapeKind::Aligned { align, inner } => {
                self.gap(area.part(area.start, wrapped(*inner)?.start), self.holder(outer), *align, outer)
            }
            ShapeKind::Padding(size) => {
                let expression = self.term(size, outer)?;
                self.constraint(expression, Term::Filler(area), "size", outer, Some((area, self.holder(outer))))
            }
            ShapeKind::Struct { .. } => self.record(outer, *inner),
            ShapeKind::Checked { check, deferred, .. } if opened == deferred => self.check(check, outer),
            _ => None,
        }
    }

    /// Whether the value at a site, or any around it, was removed or written anew.
    pub(super) fn is_replaced(&mut self, site: &Site) -> bool {
        let Some(changes) = self.changes.filter(|changes| !changes.replaced.is_empty()) else { return false };
        let mut passed = Vec::new();
        let is_replaced = outwards(self.machine, site).find_map(|site| {
            if changes.replaced.contains(&ValueId::of(self.machine, &site)) {
                return Some(true);
            }
            let is_field = site.array == ArrayId::NONE;
            passed.extend(is_field.then_some(site.frame));
            self.found.replaced.get(&site.frame).copied().filter(|_| is_field)
        });
        self.found.replaced.extend(passed.into_iter().map(|frame| (frame, is_replaced == Some(true))));
        is_replaced == Some(true)
    }

    pub(super) fn term(&mut self, expr: &Expr, reading: &Reading) -> Option<Term> {
        self.context.term(self.machine, expr, (&reading.site, Area::taken(reading)), None)
    }

    /// The struct that a value is a field of.
    fn holder(&self, reading: &Reading) -> Area {
        match reading.site.frame {
            FrameId::NONE => self.context.data(self.machine, reading.site.stream),
            frame => Area::of_frame(self.machine, frame),
        }
    }

    /// Adds a constraint, unless the file broke it already.
    fn constraint(
        &mut self,
        expression: Term,
        required: Term,
        noun: &'static str,
        of: &Reading,
        slack: Option<(Area, Area)>,
    ) -> Option<()> {
        let holds = self.changes.is_none() || expression.first_value()? == required.first_value()?;
        let fill = slack.map_or(0, |_| self.fill_behind(of));
        let mut constraint = Constraint { slack, fill, ..Constraint::new(expression, required, noun, of.site) };
        let locate = |area: &mut Area| *area = area.seen_from(self.machine, &of.site, false);
        constraint.expression.for_each_area(&locate);
        constraint.required.for_each_area(&locate);
        constraint.slack.iter_mut().for_each(|(_, owner)| locate(owner));
        holds.then(|| self.found.constraints.push(constraint))
    }

    /// Adds the constraint of something that leads to `target`.
    fn lead(
        &mut self,
        expression: Term,
        required: Term,
        noun: &'static str,
        of: &Reading,
        target: &Reading,
    ) -> Option<()> {
        self.constraint(expression, required, noun, of, None)?;
        let (own, label) = (Area::taken(target), &*self.machine.program[target.shape].label);
        if self.draft.sole_items.get(&own) == Some(&label) {
            let is_own = |area: &Area| (area.buffer, area.start, area.end) == (own.buffer, own.start, own.end);
            let mark = |area: &mut Area| area.level = if is_own(area) { Some(u8::MAX) } else { area.level };
            self.found.constraints.last_mut()?.required.for_each_area(&mark);
        }
        let area =
            Some(Area::taken(target)).filter(|area| matches!(target.node.val, Val::Struct(_)) && !area.is_empty());
        self.found.constraints.last_mut().map(|constraint| constraint.target = area)
    }

    fn gap(&mut self, area: Area, origin: Area, align: u64, of: &Reading) -> Option<()> {
        let origin = origin.seen_from(self.machine, &of.site, false);
        let holds = self.changes.is_none() || area.end.checked_sub(origin.start)?.is_multiple_of(align);
        (holds && align > 1)
            .then(|| self.found.gaps.push(Gap { area, origin, align, fill: self.fill_behind(of), guess: None }))
    }

    /// The byte of the padding that a reading has. That at the end of a struct lies inside it.
    fn fill_behind(&self, reading: &Reading) -> u8 {
        match (&self.machine.program[reading.shape].kind, reading.node.val) {
            (ShapeKind::Struct { .. }, Val::Struct(frame)) => fill_at(self.machine, &self.machine.inside(frame)),
            _ => fill_at(self.machine, &reading.site),
        }
    }

    /// The variable of the length that a value starts with.
    fn prefix(&mut self, shape: ShapeId, reading: &Reading, value: u64) -> Option<Variable> {
        let area = Area::taken(reading);
        let head = area.part(area.start, area.end.min(area.start + LONGEST_VARINT));
        let groups = || self.draft.slice(head).iter().take_while(|&&byte| byte >= 0x80).count() as u64 + 1;
        let end = area.start + self.machine.program[shape].size.unwrap_or_else(groups);
        let (buffer, home) = (area.buffer, reading.site.frame);
        let node = Node { shape, home, buffer, start: area.start, end, ..Node::bare(Val::int(value.into())) };
        Variable::of(self.machine, &node, &reading.site)
    }

    fn count(&mut self, array: &ir::Array, reading: &Reading) -> Option<()> {
        let Val::Array(id) = reading.node.val else { return None };
        let (length, mut area) = (self.machine.array_length(id), Area::taken(reading));
        let expression = match &array.length {
            Length::Count(count) => self.term(count, reading)?,
            Length::Each(Expr::Range(from, to)) => {
                self.term(to, reading)?.and(BinaryOp::Subtract, self.term(from, reading)?)
            }
            Length::Prefix(prefix) => Term::variable(self.prefix(*prefix, reading, length)?),
            _ => return None,
        };
        if self.stays_as_fixed(&expression, reading) {
            return None;
        }
        area.is_run = self.changes.is_some() && is_run(self.machine, &reading.site);
        let required = match (self.changes, self.machine.program[array.item].size, &expression) {
            (None, ..) => Term::Constant(length.into()),
            // Such a count is measured, and so follows edits that were made through another path.
            (_, Some(stride @ 1..), _) if !matches!(array.length, Length::Prefix(_)) => {
                Term::length(area).and(BinaryOp::Divide, Term::Constant(stride.into()))
            }
            (Some(changes), ..) => {
                let now = changes.lengths.get(&ValueId::of(self.machine, &reading.site));
                Term::Changed(length.into(), now.copied().unwrap_or(length).into())
            }
        };
        self.constraint(expression, required, "count", reading, None)
    }

    /// Whether the schema fixes the count of an old array, and no edit has come near it.
    fn stays_as_fixed(&self, count: &Term, reading: &Reading) -> bool {
        let (Some(changes), Some(spliced)) = (self.changes, &self.context.spliced) else { return false };
        !count.any(&|term| !matches!(term, Term::Constant(_) | Term::Binary(..)))
            && !spliced.overlaps(widened(Area::taken(reading)))
            && (changes.lengths.is_empty() || !changes.lengths.contains_key(&ValueId::of(self.machine, &reading.site)))
    }

    fn size(&mut self, window: &ir::Window, fact: &Fact, inner: Option<Reading>) -> Option<()> {
        let (reading, area) = (&fact.outer, Area::of(&fact.outer.node));
        let inner = inner.filter(|_| fact.opened);
        if let Some(inner) = &inner {
            self.target(inner, None);
            self.repack(window, reading, inner);
            window.unpack.as_ref().and_then(|unpack| self.unpacked_size(unpack, reading, inner));
        }
        match &window.extent {
            // Such bytes cannot have been resized, though they may be a view on some that were.
            Extent::Size(size) if size.as_u64().is_some() && !fact.opened => None,
            Extent::Size(size) if fact.opened != content_of(self.machine.program, window).is_some() => {
                let rest = inner.map(|inner| Area::taken(&inner)).filter(|inner| area.contains(*inner));
                let slack = rest.map(|inner| (area.part(inner.end, area.end), area));
                let expression = self.term(size, reading)?;
                // New text and bytes stay as they are, even if empty and next to data that grows.
                // Hidden bytes are made of the values that lie `in` them.
                let is_shown = self.machine.field_at(&reading.site).is_none_or(|field| field.shown);
                let is_content = matches!(reading.node.val, Val::Link(_));
                let is_final = self.changes.is_none() && !fact.opened && !is_content && (is_shown || !area.is_empty());
                let required = if is_final { Term::Constant(area.len().into()) } else { Term::length(area) };
                self.constraint(expression, required, "size", reading, slack)
            }
            Extent::Prefix(prefix) if !fact.opened => {
                let variable = self.prefix(*prefix, reading, if self.changes.is_some() { area.len() } else { 0 })?;
                // With its prefix it may have the very bytes of its struct, and so seem to grow with that one's padding.
                let required = match area.is_empty() {
                    true => Term::length(Area::taken(reading)).and(BinaryOp::Subtract, Term::length(variable.area)),
                    false => Term::length(area),
                };
                self.constraint(Term::variable(variable), required, "size", reading, None)
            }
            _ => None,
        }
    }

    /// A codec's argument that gives the size of the content.
    fn unpacked_size(&mut self, unpack: &Unpack, reading: &Reading, inner: &Reading) -> Option<()> {
        let size = match unpack {
            Unpack::Codec(codec, arguments) => arguments[codec.size_param()?].as_ref()?,
            Unpack::Chain(links) => return self.unpacked_size(links.last()?, reading, inner),
            Unpack::Switch(switch) => {
                let chosen = self.machine.choose(switch, &reading.site).ok()?;
                return self.unpacked_size(chosen, reading, inner);
            }
            Unpack::Custom(_) => return None,
        };
        let (expression, content) =
            (self.term(size, reading)?, self.draft.whole(self.machine.stream(inner.site.stream).buffer));
        self.constraint(expression, Term::length(content), "unpacked size", reading, None)
    }

    fn at(&mut self, offset: Option<&Expr>, reading: &Reading, target: &Reading) -> Option<()> {
        let expression = offset.and_then(|offset| self.term(offset, reading));
        self.target(target, expression.as_ref().map(|expression| (reading, expression)));
        let data = self.context.data(self.machine, target.site.stream);
        self.lead(expression?, Term::offset(Area::taken(target), data), "offset", reading, target)
    }

    fn pointer(&mut self, pointer: &ir::Pointer, slot: &Reading, target: &Reading) -> Option<()> {
        let site = &slot.site;
        let mut expression = match &pointer.to {
            Some(to) => self.context.term(self.machine, to, (site, Area::taken(slot)), Some(slot.node))?,
            None => Term::variable(Variable::of(self.machine, &slot.node, site)?),
        };
        let table = pointer.index.as_ref().and_then(|index| self.machine.eval_plain(index, site).ok());
        if let Some(Datum::Node(Node { val: Val::Array(table), buffer, .. })) = table {
            let stride = self.machine.program[self.machine.array_shape(table)?.item].size.filter(|&size| size > 0)?;
            let start = self.machine.item_start(table, 0)?;
            let table = Area::new(buffer, start, start + self.machine.array_length(table) * stride);
            let run = Area { is_run: true, ..Area::taken(target) };
            let required = Term::offset(run, table).and(BinaryOp::Divide, Term::Constant(stride.into()));
            return self.lead(expression, required, "item number", slot, target);
        }
        self.target(target, Some((slot, &expression)));
        let scope = self.machine.scope(site.scope);
        let loaded_at = if scope.stream == self.context.host(site.stream) { scope.base } else { 0 };
        if let Some(base) = &pointer.base {
            expression = expression.and(BinaryOp::Add, self.term(base, slot)?);
        } else if loaded_at > 0 {
            expression = expression.and(BinaryOp::Subtract, Term::Constant(loaded_at.into()));
        }
        let data = self.context.data(self.machine, site.stream);
        self.lead(expression, Term::offset(Area::taken(target), data), "offset", slot, target)
    }

    /// The padding at the end of a struct that has no fixed size.
    fn record(&mut self, reading: &Reading, last: Option<Reading>) -> Option<()> {
        let Val::Struct(frame) = reading.node.val else { return None };
        let (def, area) = (self.machine.def_of(frame), Area::taken(reading));
        let last = last.filter(|last| last.site.frame == frame && area.contains(Area::taken(last)));
        let rest = last.map(|last| area.part(last.end, area.end));
        match &def.stride {
            _ if def.size.is_some() || reading.node.shape != reading.shape => None,
            Some(stride) => {
                let expression = self.term(stride, &Reading { site: self.machine.inside(frame), ..*reading })?;
                self.constraint(expression, Term::length(area), "size", reading, rest.map(|rest| (rest, area)))
            }
            None => self.gap(rest?, area, def.align, reading),
        }
    }

    /// A value with its links followed, even if it fails its check.
    fn found_at(&mut self, reading: &Reading) -> Option<Node> {
        match self.machine.follow(reading.node, Keep::Yes) {
            Node { val: Val::Fault(fault), .. } => self.machine.found(fault),
            node => Some(node),
        }
    }

    fn fixup(&mut self, reading: &Reading) -> Option<()> {
        let node = self.found_at(reading)?;
        let key =
            Variable::of(self.machine, &node, &reading.site).map_or(key_of_bytes(&node), |variable| variable.key());
        self.found.fixups.push(key);
        Some(())
    }

    fn check(&mut self, check: &Check, reading: &Reading) -> Option<()> {
        let node = self.found_at(reading)?;
        match check {
            Check::Condition(Expr::Binary(BinaryOp::Equal, left, right)) => {
                let place = (&reading.site, Area::taken(reading));
                let mut term = |side| self.context.term(self.machine, side, place, Some(node));
                let (left, right) = (term(left)?, term(right)?);
                let (expression, required) = if left.unknowns().is_empty() { (right, left) } else { (left, right) };
                // Two stored numbers that must agree leave open which of them is right.
                let is_derived = required.has_positions() || matches!(required, Term::Constant(_));
                is_derived.then(|| self.constraint(expression, required, VALUE, reading, None))?
            }
            _ => None,
        }
    }
}
