//! Pointers and their targets.

use super::deferred::Deferred;
use super::runs::IndexedTarget;
use super::{Wanted, Writer};
use crate::edit::area::Area;
use crate::edit::refusal::Result;
use crate::edit::shapes::{fill_at, stated_alignment};
use crate::edit::solve::Placement;
use crate::interp::{Datum, Fact, Node, Reading, Site, Val};
use crate::ir::{Length, Pointer, ShapeId, ShapeKind};

impl<'a> Writer<'a> {
    pub(super) fn pointer(
        &mut self,
        id: ShapeId,
        pointer: &'a Pointer,
        site: &Site,
        wanted: Wanted<'a>,
    ) -> Result<Node> {
        let is_null = match wanted {
            Wanted::Given(tree) => tree.is_null(),
            Wanted::Blank(_) => true,
            _ => return Err(self.lack(site, wanted)),
        };
        let number = if is_null {
            self.null_values(pointer, site).first().copied().unwrap_or(0)
        } else {
            self.stand_in(pointer, site)
        };
        let written = self.put_number(pointer.slot, site, Val::int(number), number);
        let (node, _) = written.map_err(|refusal| self.refuse(site, wanted, refusal))?;
        if is_null {
            if let ShapeKind::Array(array) = &self.program[pointer.target].kind
                && let Length::Count(count) = &array.length
            {
                self.idle_counts.push((count, *site));
            }
            return Ok(Node { val: Val::Null, ..node });
        }
        let link = self.run(|machine| machine.promise(id, node, site));
        let slot = Reading { shape: id, site: *site, node, buffer: node.buffer, start: node.start, end: node.end };
        self.jobs.push(Deferred::Target { pointer, slot, link, wanted });
        Ok(link)
    }

    pub(super) fn null_values(&self, pointer: &Pointer, site: &Site) -> Vec<i128> {
        match pointer.none.as_ref().map(|none| self.run(|machine| machine.eval_plain(none, site))) {
            Some(Ok(Datum::List(values))) => values.iter().filter_map(Datum::number).collect(),
            Some(value) => value.ok().and_then(|value| value.number()).into_iter().collect(),
            None => vec![0],
        }
    }

    pub(super) fn target(&mut self, pointer: &'a Pointer, slot: Reading, wanted: Wanted<'a>) -> Result<Node> {
        let (site, Wanted::Given(tree)) = (&slot.site, wanted) else { return Ok(slot.node) };
        if tree.reference().is_some() {
            return Ok(self.refer(pointer, slot, tree));
        }
        let target = self.apart(pointer.target, site, wanted, 0)?;
        if self.is_index(pointer, site) {
            self.runs.push(IndexedTarget { pointer, slot, target, tree });
            return Ok(target.node);
        }
        self.journal.facts.push(Fact { outer: slot, inner: Some(target), opened: true });
        let to = pointer.to.as_ref().and_then(|to| {
            self.run(|machine| self.context.term(machine, to, (site, Area::taken(&slot)), Some(slot.node)))
        });
        let (stated, fill) = self.run(|machine| (stated_alignment(machine, slot.shape, site), fill_at(machine, site)));
        self.place(site.stream, Placement::new(&target, to.as_ref(), stated, fill, self.program)).map(|()| target.node)
    }

    /// What a slot holds until its target has a place. With `to`, the term of the offset comes from the branch
    /// that this takes, so it is the first of 1 and 0 that leads to an offset.
    fn stand_in(&self, pointer: &Pointer, site: &Site) -> i128 {
        let leads = |to, number| {
            self.run(|machine| machine.with_local(Datum::Int(number), |machine| machine.eval_int(to, site)))
        };
        pointer.to.as_ref().map_or(0, |to| i128::from(leads(to, 1).is_ok() || leads(to, 0).is_err()))
    }
}
