//! Gathers the constraints that a decoded file keeps. Those of a long array's item outlive its records.

use rustc_hash::FxHashMap;

use super::builder::ConstraintBuilder;
use super::constraints::{Changes, Constraint, Constraints};
use super::open::Context;
use crate::edit::draft::Draft;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::revise::{AreaSet, widened};
use crate::edit::shapes::{inert_shapes, isolated_arrays};
use crate::edit::variable::{Format, Variable};
use crate::interp::{Fact, FrameId, Machine, Pruning, Surveyor, Val, Young};
use crate::ir::{ShapeKind, StructKind};
use crate::value::Document;

/// About what a constraint takes with its terms.
const BYTES_PER_CONSTRAINT: usize = 2 * size_of::<Constraint>();

impl Constraints {
    /// The constraints that a decoded file keeps, as they stand after `changes`. Of a long array of isolated items, a
    /// draft that has edits gets only the constraints of the items that it touches.
    pub(in crate::edit) fn survey(
        document: &Document,
        offset: u64,
        draft: &Draft,
        changes: &Changes,
    ) -> Result<Constraints> {
        let (inert, site) = (inert_shapes(document.schema.program()), document.root().child.site);
        let edits = draft.patched.iter().chain(draft.splices.iter().map(|splice| &splice.area));
        let touched = Vec::from_iter(edits.map(|area| (area.buffer, area.start, area.end)));
        let isolated = if touched.is_empty() { FxHashMap::default() } else { isolated_arrays(document, &inert) };
        let spliced = AreaSet::new(draft.splices.iter().map(|splice| widened(splice.area)));
        let context = Context { spliced: Some(spliced), ..Context::default() };
        let mut survey = Survey { draft, changes, context, found: Constraints::default() };
        document.run(|machine| {
            let pruning = Pruning { inert: &inert, isolated, touched: &touched, surveyor: &mut survey };
            let journal = machine.survey(document.root_shape, &site, offset, pruning);
            journal.last.iter().for_each(|root| survey.builder(machine).target(root, None));
            survey.take(machine, &journal.facts);
        });
        if document.is_exhausted() {
            let refusal = Refusal::new("finding all the sizes and offsets in this file passes a limit");
            return Err(refusal.with_help("raise it with `Limits::memory`, `Limits::values` or `Limits::depth`"));
        }
        Ok(survey.found)
    }
}

struct Survey<'s> {
    draft: &'s Draft<'s>,
    changes: &'s Changes,
    context: Context,
    found: Constraints,
}

/// How much had been found at some time.
#[derive(Copy, Clone)]
struct Progress {
    constraints: usize,
    targets: usize,
    sections: usize,
    repacks: usize,
}

impl Survey<'_> {
    fn builder<'r, 'a, 'm>(&'r mut self, machine: &'r mut Machine<'a, 'm>) -> ConstraintBuilder<'r, 'a, 'm> {
        let Survey { draft, changes, context, found } = self;
        ConstraintBuilder { machine, context, draft, changes: Some(changes), found }
    }
}

impl Surveyor for Survey<'_> {
    type Progress = Progress;

    fn take(&mut self, machine: &mut Machine, facts: &[Fact]) {
        for Fact { outer, inner, .. } in facts {
            let ShapeKind::Struct { id, args, .. } = &machine.program[outer.shape].kind else { continue };
            // A typedef's node is its value, which was the last thing to be read in it.
            let frame = match (machine.program[*id].kind, outer.node.val) {
                (StructKind::Alias, _) => inner.map(|inner| inner.site.frame),
                (_, Val::Struct(frame)) => Some(frame),
                _ => None,
            };
            let is_call = |&frame: &FrameId| frame != FrameId::NONE && machine.struct_id(frame) == *id;
            if let Some(frame) = frame.filter(|frame| !args.is_empty() && is_call(frame)) {
                self.context.calls.entry(frame).or_insert(outer.shape);
            }
        }
        let mut builder = self.builder(machine);
        facts.iter().for_each(|fact| _ = builder.add(fact));
    }

    fn progress(&self) -> Progress {
        let Constraints { constraints, targets, sections, repacks, .. } = &self.found;
        Progress {
            constraints: constraints.len(),
            targets: targets.len(),
            sections: sections.len(),
            repacks: repacks.len(),
        }
    }

    fn detach(&mut self, machine: &Machine, since: Progress, young: &Young) -> Option<u64> {
        let Constraints { constraints, targets, sections, repacks, replaced, .. } = &mut self.found;
        let mut is_detached = repacks.len() == since.repacks;
        let mut detach = |variable: &mut Variable| {
            is_detached = is_detached
                && !matches!(variable.format, Format::Typedef(frame) if young.frames.contains(&frame.0))
                && variable.route.detach(&mut variable.site, machine, young).is_some();
        };
        let (constraints, targets) = (&mut constraints[since.constraints..], &mut targets[since.targets..]);
        for constraint in &mut *constraints {
            constraint.expression.for_each_variable(&mut detach);
            constraint.required.for_each_variable(&mut detach);
        }
        sections[since.sections..].values_mut().for_each(|section| detach(&mut section.base));
        is_detached.then_some(())?;
        constraints.iter_mut().try_for_each(|own| own.route.detach(&mut own.site, machine, young))?;
        targets.iter_mut().try_for_each(|own| own.route.detach(&mut own.site, machine, young))?;
        for frame in young.frames.clone().map(FrameId) {
            self.context.calls.remove(&frame);
            replaced.remove(&frame);
        }
        Some((constraints.len() * BYTES_PER_CONSTRAINT + size_of_val(targets)) as u64)
    }
}
