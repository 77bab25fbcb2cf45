//! Notes where the old values lie that pointers and `at`s lead to, for the sake of those that move, come or go.

use super::builder::ConstraintBuilder;
use super::constraints::Target;
use super::repack::{Repack, codec_given};
use super::term::Term;
use crate::edit::area::Area;
use crate::edit::shapes::{fill_at, is_hidden, stated_alignment};
use crate::interp::Reading;
use crate::ir::{BinaryOp, Expr, ShapeKind, Unpack, Window};

impl ConstraintBuilder<'_, '_, '_> {
    /// `lead` is the pointer or the `at` with the term of its offset; the first value in some data has none.
    pub(super) fn target(&mut self, reading: &Reading, lead: Option<(&Reading, &Term)>) {
        if self.changes.is_none() {
            return;
        }
        let has_addend = |term: &Term| {
            matches!(term, Term::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right)
                if [left, right].iter().any(|side| side.count_unknowns().0 == 0 && !side.has_positions()))
        };
        let (area, data) = (Area::taken(reading), self.context.data(self.machine, reading.site.stream));
        let (expression, site) =
            (lead.map(|(_, expression)| expression), lead.map_or(reading.site, |(lead, _)| lead.site));
        let stated = lead.and_then(|(lead, _)| stated_alignment(self.machine, lead.shape, &site));
        let is_movable = |expression: &&Term| {
            expression.count_unknowns().0 > 0 && (stated.is_some() || !expression.any(&has_addend))
        };
        let is_from_end = |expression: &Term| {
            expression.count_unknowns().0 == 0 && expression.any(&|term| matches!(term, Term::End(end) if *end == data))
        };
        let is_at = lead.is_some_and(|(lead, _)| matches!(self.machine.program[lead.shape].kind, ShapeKind::At { .. }));
        if let Some(base) =
            expression.filter(|_| is_at).and_then(|expression| expression.section_base(self.machine, &site))
        {
            self.found.add_section(base, data, if area.is_empty() { 0 } else { area.end });
        }
        self.found.targets.push(Target {
            area,
            data,
            shape: reading.shape,
            step: expression.filter(is_movable).map(Term::step),
            site,
            route: Default::default(),
            field: lead.map(|(lead, _)| lead.shape),
            stated,
            fill: fill_at(self.machine, &site),
            is_trailer: expression.is_some_and(is_from_end),
            is_garbage: false,
        });
    }

    /// The target of an `at` that is gone. No tree can lead to it again if the schema hides both it and its offset.
    pub(super) fn garbage(&mut self, offset: &Expr, reading: &Reading, target: &Reading) -> Option<()> {
        let expression = self.term(offset, reading).filter(|_| is_hidden(self.machine, &reading.site))?;
        let mut offsets = expression.unknowns().into_iter().map(|variable| variable.site);
        offsets.find(|site| {
            (site.frame == reading.site.frame || self.is_replaced(site)) && is_hidden(self.machine, site)
        })?;
        self.target(target, Some((reading, &expression)));
        self.found.targets.last_mut().map(|target| target.is_garbage = true)
    }

    /// Notes a hidden window for which the edits choose another codec.
    pub(super) fn repack(&mut self, window: &Window, outer: &Reading, inner: &Reading) -> Option<()> {
        let (site, stored) = (outer.site, Area::of(&outer.node));
        let unpack = window.unpack.as_ref().filter(|unpack| matches!(unpack, Unpack::Switch(_)))?;
        if self.changes.is_none() || stored.is_empty() || !is_hidden(self.machine, &site) {
            return None;
        }
        let before = self.machine.pipeline(unpack, &site).ok()?;
        let codec = codec_given(self.machine, unpack, &site, |variable| self.draft.load(variable))?;
        let plain = (!before.is_empty()).then_some(inner.buffer);
        (codec != before).then(|| self.found.repacks.push(Repack { site, stored, plain, codec }))
    }
}
