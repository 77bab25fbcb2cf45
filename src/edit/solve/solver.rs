//! One round of constraint propagation: each constraint in turn is solved for a variable that no earlier one has decided.

use super::{Constraint, Gap, Route, Term, explain};
use crate::edit::area::Area;
use crate::edit::convert::{evaluate, tree_of};
use crate::edit::draft::{Draft, Part};
use crate::edit::guess;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::render::Positions;
use crate::edit::shapes::inverse_of;
use crate::edit::tree;
use crate::edit::variable::{Format, Variable, VariableKey};
use crate::interp::{Datum, Keep, Site, Val};
use crate::value::{Document, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Solver<'s, 'a> {
    pub(super) document: &'s Document<'s>,
    pub(super) draft: &'s mut Draft<'a>,
    pub(super) preferred: &'s FxHashSet<VariableKey>,
    /// The constraint that has decided each variable in this round.
    pub(super) settled: FxHashMap<VariableKey, usize>,
    /// For each slack that has changed, its splice and its length.
    pub(super) fillers: FxHashMap<(Area, Area), (usize, u64)>,
}

impl Solver<'_, '_> {
    /// Makes a constraint hold, and says whether that took a change.
    pub(super) fn apply(&mut self, index: usize, constraints: &[Constraint], positions: &Positions) -> Result<bool> {
        let (constraint, draft) = (&constraints[index], &*self.draft);
        let leaf = |term: &Term| match term {
            Term::Variable(variable) => positions.has(variable, draft).then(|| draft.load(variable)),
            Term::Changed(_, new) => Some(*new),
            Term::Start(area) => positions.start(draft.settled(*area)).map(i128::from),
            Term::End(area) => positions.end(draft.settled(*area)).map(i128::from),
            Term::Filler(area) => {
                Some(self.fillers.get(&constraint.slack?).map_or(area.len(), |filler| filler.1).into())
            }
            _ => None,
        };
        let (Some(expression), Some(required)) = (constraint.expression.value(&leaf), constraint.required.value(&leaf))
        else {
            return Ok(false);
        };
        if expression == required {
            if let (1, Some(only)) = constraint.expression.count_unknowns() {
                self.settled.entry(draft.key(only)).or_insert(index);
            }
            return Ok(false);
        }
        let mut unknowns = constraint.expression.unknowns();
        unknowns.sort_by_key(|variable| (!self.preferred.contains(&variable.key()), !variable.is_near));
        // Two constraints can share a variable where each has some bits of it.
        let is_free = |&(variable, value): &(Variable, i128)| {
            let leaf = |term: &Term| match term {
                Term::Variable(other) if draft.key(other) == draft.key(&variable) => Some(value),
                _ => leaf(term),
            };
            self.settled.get(&draft.key(&variable)).map(|&rival| &constraints[rival]).is_none_or(|rival| {
                rival.expression.value(&leaf).is_some_and(|expression| rival.required.value(&leaf) == Some(expression))
            })
        };
        let mut solutions = unknowns
            .iter()
            .filter_map(|variable| Some((**variable, constraint.expression.solve(variable, required, &leaf)?)));
        if let Some((variable, value)) = solutions.find(is_free) {
            self.settled.insert(draft.key(&variable), index);
            self.store(&variable, value).map_err(|refusal| {
                refusal.about(&self.path(variable.place())).with_help(format!(
                    "it gives the {} of `{}`",
                    constraint.noun,
                    self.path(constraint.place())
                ))
            })?;
            return Ok(true);
        }
        if self.stretch(constraint, expression - required)? {
            return Ok(true);
        }
        let rival = unknowns
            .iter()
            .find_map(|variable| Some((variable, &constraints[*self.settled.get(&self.draft.key(variable))?])));
        let (noun, number) =
            (
                constraint.noun,
                |number| if constraint.noun == "offset" { format!("{number:#X}") } else { format!("{number}") },
            );
        let reason = match rival {
            Some((variable, rival)) => {
                format!(
                    "`{}` also gives the {} of `{}`",
                    self.path(variable.place()),
                    rival.noun,
                    self.path(rival.place())
                )
            }
            None => explain::unsolved(self.document, constraint),
        };
        let message = format!("the {noun} would be {}, but the schema gives {}", number(required), number(expression));
        Err(Refusal::new(message).about(&self.path(constraint.place())).with_help(reason))
    }

    /// Puts a number in a variable. A typedef's goes to its stored fields by its `write`.
    fn store(&mut self, variable: &Variable, value: i128) -> Result<()> {
        let (document, program) = (self.document, self.document.schema.program());
        let Format::Typedef(frame) = variable.format else {
            return variable
                .check(value, &program[variable.shape].label)
                .and_then(|()| self.draft.store(variable, value));
        };
        let hints = inverse_of(program, &program[document.run(|machine| machine.struct_id(frame))]);
        for (slot, expr) in hints.into_iter().flat_map(|hints| &hints.inverse) {
            let child = document.run(|machine| machine.any_field(frame, *slot, Keep::Yes));
            let (old, new) = (Value { document, child }, evaluate(document, expr, &child.site, Datum::Int(value))?);
            let is_run_of_bytes = Area::of(&child.node) == variable.area && old.len() == variable.area.len();
            match bytes_of(new).filter(|_| is_run_of_bytes && matches!(child.node.val, Val::Array(_))) {
                Some(bytes) => self.draft.spell(variable, bytes)?,
                None => self.store_all(old, new)?,
            }
        }
        self.draft.assume(variable, value);
        Ok(())
    }

    /// Gives a number, or each of an array of them, the value that an expression has for it.
    fn store_all(&mut self, stored: Value, value: Value) -> Result<()> {
        let variable = self.document.run(|machine| Variable::of(machine, &stored.child.node, &stored.child.site));
        match variable {
            Some(variable) => self.store(&variable, tree::integer(tree_of(value).root(), None)?),
            None if matches!(stored.child.node.val, Val::Array(_)) && stored.len() == value.len() => (0..stored.len())
                .filter_map(|index| stored.item(index).zip(value.item(index)))
                .try_for_each(|(stored, value)| self.store_all(stored, value)),
            None => {
                Err(Refusal::new("a count, a size or an offset can be stored only in integers, and arrays of them"))
            }
        }
    }

    /// Lengthens or shortens a constraint's slack, if it has enough.
    fn stretch(&mut self, constraint: &Constraint, by: i128) -> Result<bool> {
        let Some((area, owner)) = constraint.slack else { return Ok(false) };
        let known = self.fillers.get(&(area, owner)).copied();
        let now = known.map_or(area.len(), |(_, length)| length);
        let length =
            u64::try_from(i128::from(now) + by).ok().filter(|&length| length <= self.draft.memory.limits.unpacked);
        let Some(length) = length else { return Ok(false) };
        let splice = known.map_or_else(|| self.draft.splice(area, owner, Vec::new()), |(splice, _)| Ok(splice))?;
        self.draft.splices[splice].parts = vec![Part::Fill { length, fill: constraint.fill }];
        self.fillers.insert((area, owner), (splice, length));
        Ok(true)
    }

    /// The note on the guessed alignments that have made a difference.
    pub(super) fn guessed(&self, guesses: &[(usize, Gap)], positions: &Positions) -> Option<String> {
        let mut used =
            guesses.iter().filter(|(splice, gap)| positions.length(*splice).is_some_and(|now| now != gap.area.len()));
        let (_, first) = used.next()?;
        Some(guess::alignment_note(&self.path(first.guess?), first.align, used.count()))
    }

    pub(super) fn path(&self, place: (Site, Route)) -> String {
        explain::path(self.document, place)
    }
}

/// A list of numbers as bytes, if each is one.
fn bytes_of(list: Value) -> Option<Vec<u8>> {
    let list = tree_of(list);
    let bytes = list.root().parts().map(|item| u8::try_from(item.as_int()?).ok());
    bytes.collect::<Option<_>>().filter(|_| list.root().is_list())
}
