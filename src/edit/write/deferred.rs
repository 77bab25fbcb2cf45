//! Writing that is put off until the values that it depends on are there, and hidden fields that are written
//! only if something needs them.

use super::{Wanted, Writer};
use crate::edit::area::Area;
use crate::edit::draft::{Part, is_fragment};
use crate::edit::refusal::Result;
use crate::edit::revise::place_of;
use crate::edit::shapes::{ValueId, is_hidden, wrapped};
use crate::interp::{Datum, FrameId, Keep, Node, Reading, Selected, Site, Val};
use crate::ir::{Expr, Field, Pointer, Role, ShapeId, ShapeKind};

/// It may depend on fields that come later.
#[derive(Copy, Clone)]
pub(super) enum Deferred<'a> {
    Field { shape: ShapeId, site: Site, wanted: Wanted<'a> },
    Target { pointer: &'a Pointer, slot: Reading, link: Node, wanted: Wanted<'a> },
}

impl<'a> Writer<'a> {
    /// Does the jobs after the `earlier` ones, as they get ready; with `must`, in the end all of them.
    pub(super) fn drain(&mut self, earlier: usize, must: bool) -> Result<()> {
        let mut is_forced = false;
        while self.jobs.len() > earlier {
            let mut has_advanced = false;
            for job in self.jobs.split_off(earlier) {
                if is_forced || self.is_ready(&job) {
                    self.carry_out(job)?;
                    has_advanced = true;
                } else {
                    self.jobs.push(job);
                }
            }
            if !has_advanced && !must {
                break;
            }
            is_forced = !has_advanced;
            if must {
                self.computing.iter().for_each(|&frame| self.forget_faults(frame));
            }
        }
        Ok(())
    }

    /// A computed field that failed may have needed one that is written by now.
    fn forget_faults(&self, frame: FrameId) {
        let is_stale = |field: &Field| field.role == Role::Lazy && self.program.is_computed(field.shape);
        self.run(|machine| machine.forget_faults(frame, is_stale));
    }

    /// Whether it can be told how and in which data a job's value is written.
    fn is_ready(&self, job: &Deferred) -> bool {
        let (mut shape, site) = match *job {
            Deferred::Field { shape, site, .. } => (shape, site),
            Deferred::Target { pointer, slot, .. } => (pointer.target, slot.site),
        };
        self.run(|machine| {
            loop {
                let kind = &self.program[shape].kind;
                if let ShapeKind::At { data: Some(data), .. } = kind
                    && let Err(fault) = machine.eval(data, &site)
                {
                    return self.dormant.contains_key(&fault);
                }
                match (kind, wrapped(machine, kind, &site)) {
                    (ShapeKind::Pointer(_), _) => return true,
                    (_, Some(inner)) => shape = inner,
                    (kind, None) => return !matches!(kind, ShapeKind::Switch(_)),
                }
            }
        })
    }

    fn carry_out(&mut self, job: Deferred<'a>) -> Result<()> {
        match job {
            Deferred::Field { shape, site, wanted } => {
                let node = self.apart(shape, &site, wanted, 0)?.node;
                self.run(|machine| machine.set_field(site.frame, site.field, node));
            }
            Deferred::Target { pointer, slot, link, wanted } => {
                let node = self.target(pointer, slot, wanted)?;
                self.run(|machine| machine.fulfil(&link, node));
            }
        }
        Ok(())
    }

    /// The node for a hidden field that lies elsewhere. It is an error until [`Self::wake`] has it written.
    pub(super) fn leave_dormant(&mut self, field: &Field, site: Site, wanted: Wanted<'a>) -> Node {
        let (fault, node) = self.run(|machine| {
            let fault = machine.fault(&site, format!("it needs `{}`, which the schema hides", field.name));
            let fault = machine.advise(fault, super::ONLY_KEPT);
            (fault, machine.failed(fault))
        });
        self.dormant.insert(fault, Deferred::Field { shape: field.shape, site, wanted });
        node
    }

    /// Writes the hidden fields that an expression needs, as long as their shapes pass a test.
    pub(super) fn wake(&mut self, expr: &Expr, site: &Site, may_wake: impl Fn(ShapeId) -> bool) -> Result<()> {
        while !self.dormant.is_empty()
            && let Err(fault) = self.run(|machine| machine.eval(expr, site))
            && let Some(&job @ Deferred::Field { shape, site: home, .. }) = self.dormant.get(&fault)
            && may_wake(shape)
        {
            self.dormant.remove(&fault);
            let known = self.pools.len();
            self.carry_out(job)?;
            // Of the bytes that were made for it, those that nothing comes to lie in stay empty.
            self.pools[known..].values_mut().for_each(|pool| pool.lack = None);
            [home.frame, site.frame].into_iter().for_each(|frame| self.forget_faults(frame));
        }
        Ok(())
    }

    /// Where `data` names hidden bytes that are empty in the original or outdated, writes those anew and gives their node.
    /// Empty bytes have no place of their own to grow at: they may share their offset with any neighbour.
    pub(super) fn renew(&mut self, data: &Expr, site: &Site, wanted: Wanted<'a>) -> Result<Option<Datum>> {
        let found = self.run(|machine| {
            let Selected::Part(node, home) = machine.select(data, site).ok()? else { return None };
            let node = machine.follow(node, Keep::Yes);
            let is_empty = matches!(node.val, Val::Bytes { length: 0 }) && !is_fragment(node.buffer);
            let is_outdated = matches!(node.val, Val::Bytes { .. }) && self.outdated.contains(&Area::of(&node));
            ((is_empty || is_outdated) && is_hidden(machine, &home))
                .then(|| Some((home, ValueId::of(machine, &home), place_of(machine, &home)?)))?
        });
        let (Some((home, value_id, place)), Wanted::Given(tree)) = (found, wanted) else { return Ok(None) };
        if !self.renewed.contains_key(&value_id) {
            let written = self.apart(place.shape, &home, Wanted::Hidden(tree), place.lead)?;
            if !place.area.is_empty() || written.start < written.end {
                self.draft.splice(place.area, place.owner, vec![Part::Kept(Area::taken(&written))])?;
            }
            let node = self.run(|machine| machine.follow(written.node, Keep::Yes));
            self.renewed.insert(value_id, node);
        }
        Ok(self.renewed.get(&value_id).copied().map(Datum::Node))
    }
}
