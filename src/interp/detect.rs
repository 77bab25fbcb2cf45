//! Choosing a layout by trying each.

use std::cmp::Reverse;

use super::arena::{FaultId, FrameId, Site};
use super::fault::Cause;
use super::{Child, Cycles, Flow, Keep, Lifetime, Machine, Node, Outcome, Traversal, Val, Visible};
use crate::ir::{Role, ShapeId, ShapeKind};

/// How deep the root's own fields are taken to nest.
const OWN_DEPTH: u32 = 8;
/// Layouts that all fit are told apart by the errors in this many values. A wrong one shows long before.
const TRIAL_STEPS: u64 = 1 << 21;

impl Machine<'_, '_> {
    /// Reads a unit's root in the layout that suits the data best.
    pub(super) fn read_detected(&mut self, candidates: &[(u32, ShapeId)], site: &Site) -> (Outcome, Site) {
        if candidates.len() == 1 || !self.program[self.arena[site.scope].unit].detects_layout {
            return self.read_root(candidates[0], site);
        }
        let mut fitting = Vec::new();
        let mut misfits = Vec::new();
        for &candidate in candidates {
            self.trial(candidate, site, |this, root, _| {
                let mut passed = 0;
                match this.misfit(root, &mut passed, OWN_DEPTH) {
                    None => fitting.push(candidate),
                    Some(fault) => {
                        let overrun = if let Cause::Overrun(by) = this.arena[fault].cause { by } else { 0 };
                        misfits.push((Reverse(passed), overrun, candidate));
                    }
                }
            });
        }
        if let Some(best) = self.with_fewest_errors(&fitting, site) {
            return self.read_root(best, site);
        }
        let closest = misfits
            .iter()
            .min_by_key(|&&(passed, overrun, _)| (passed, overrun))
            .map_or(candidates[0], |misfit| misfit.2);
        let (outcome, inside) = self.read_root(closest, site);
        let root = outcome.as_ref().map_or_else(|stop| stop.partial.unwrap_or(self.failed(stop.fault)), |node| *node);
        if let Some(fault) = self.misfit(root, &mut 0, OWN_DEPTH) {
            let unit = &self.program[self.arena[site.scope].unit];
            let name = |layout: u32| unit.layouts[layout as usize].name.as_str();
            let tried: Vec<&str> = candidates.iter().map(|&(layout, _)| name(layout)).collect();
            let help = format!(
                "no layout of `{}` fits (tried {}); {} came closest",
                unit.name,
                tried.join(", "),
                name(closest.0)
            );
            self.advise(fault, help);
        }
        (outcome, inside)
    }

    /// Reads the root in one layout, lets `judge` look at it, and forgets it.
    fn trial<R>(
        &mut self,
        candidate: (u32, ShapeId),
        site: &Site,
        judge: impl FnOnce(&mut Self, Node, &Site) -> R,
    ) -> R {
        let mark = self.arena.mark();
        let cursor = self.arena[site.stream].cursor();
        let noted = self.journal.as_ref().map_or(0, |journal| journal.facts.len());
        let (outcome, inside) = self.read_root(candidate, site);
        let root = self.salvage(outcome);
        let verdict = judge(self, root, &inside);
        self.arena[site.stream].seek(cursor);
        self.arena.release(mark);
        if let Some(journal) = &mut self.journal {
            journal.facts.truncate(noted);
        }
        verdict
    }

    /// Whether a value's own fields can be read, as they can in a layout that fits.
    pub(super) fn fits(&mut self, node: Node) -> bool {
        self.misfit(node, &mut 0, OWN_DEPTH).is_none()
    }

    /// The first thing wrong with a struct's own fields, counting in `passed` those before it.
    fn misfit(&mut self, node: Node, passed: &mut u32, depth: u32) -> Option<FaultId> {
        match node.val {
            Val::Struct(frame) if depth > 0 => self.misfit_in(frame, passed, depth - 1),
            Val::Link(_) => {
                let own = match &self.program[node.shape].kind {
                    ShapeKind::Pointer(pointer) => pointer.to.is_none(),
                    ShapeKind::Window(window) => window.unpack.is_none(),
                    _ => true,
                };
                let target = own.then(|| self.follow(node, Keep::Yes))?;
                self.fault_behind(&target)
            }
            _ => self.fault_behind(&node),
        }
    }

    fn misfit_in(&mut self, frame: FrameId, passed: &mut u32, depth: u32) -> Option<FaultId> {
        for (index, field) in (0..).zip(&self.program[self.arena[frame].id].fields) {
            let lies_in_data =
                matches!(self.program[field.shape].kind, ShapeKind::At { data: None, .. } | ShapeKind::Checked { .. });
            if field.role == Role::Stored || (field.role == Role::Lazy && lies_in_data && !field.optional) {
                let node = self.field(frame, index, Keep::Yes);
                if let Some(fault) = self.misfit(node, passed, depth) {
                    return Some(fault);
                }
                *passed += 1;
            }
        }
        self.arena[frame].fault
    }

    fn with_fewest_errors(&mut self, fitting: &[(u32, ShapeId)], site: &Site) -> Option<(u32, ShapeId)> {
        let mut best = (u64::MAX, *fitting.first()?);
        for &candidate in fitting.iter().filter(|_| fitting.len() > 1) {
            let errors =
                self.trial(candidate, site, |this, root, site| this.count_errors(Child::at(root, *site), best.0));
            if errors < best.0 {
                best = (errors, candidate);
            }
            if errors == 0 {
                break;
            }
        }
        Some(best.1)
    }

    /// Decodes the first [`TRIAL_STEPS`] of a value, or until it has `enough` errors.
    fn count_errors(&mut self, root: Child, enough: u64) -> u64 {
        let last_step = self.spent() + TRIAL_STEPS;
        let mut errors = u64::from(matches!(root.node.val, Val::Fault(_)));
        Traversal::new(Visible::Checked, Cycles::Cut, Lifetime::Visit).descend(
            self,
            &root,
            &|_| true,
            &mut |machine, child| {
                errors += u64::from(matches!(child.node.val, Val::Fault(_)));
                if errors < enough && machine.spent() < last_step { Flow::Continue } else { Flow::Stop }
            },
        );
        errors
    }
}
