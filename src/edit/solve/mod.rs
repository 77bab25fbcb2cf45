//! Puts right the counts, sizes and offsets of a draft, and renders it.
//!
//! This is relaxation, as an assembler does it. `data: bytes[n * 2]` gives the constraint `n * 2 == end - start`.
//! The draft is rendered to learn all positions, each constraint that fails is solved for one variable, and that is
//! repeated, since a new number may take more bytes.

mod align;
mod builder;
mod constraints;
mod explain;
mod open;
mod placement;
mod repack;
mod route;
mod solver;
mod survey;
mod targets;
mod term;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::builder::ConstraintBuilder;
pub(super) use self::constraints::{Changes, Constraint, Constraints, Gap, VALUE};
pub(super) use self::open::Context;
pub(super) use self::placement::Placement;
pub(super) use self::repack::codec_given;
pub(super) use self::route::Route;
use self::solver::Solver;
pub(super) use self::term::Term;
use super::draft::{Draft, Part, is_fragment};
use super::refusal::{Refusal, Result};
use super::render::{Packs, Positions, render};
use super::variable::VariableKey;
use crate::interp::BufferId;
use crate::value::Document;

/// Each round may change the length of an integer or of a packed block, and so call for another.
const MOST_ROUNDS: u32 = 64;

impl Constraints {
    /// The variables whose values follow from others.
    pub(super) fn derived(&self) -> FxHashSet<VariableKey> {
        let mut derived = FxHashSet::from_iter(self.fixups.iter().chain(self.sections.keys()).copied());
        for constraint in &self.constraints {
            constraint.expression.for_each_unknown(&mut |variable| _ = derived.insert(variable.key()));
        }
        derived
    }
}

pub(super) struct Solved {
    pub(super) bytes: Vec<u8>,
    /// A constraint that may be broken. It explains a result that does not read back.
    pub(super) doubt: Option<Refusal>,
    /// What was guessed.
    pub(super) guesses: Vec<String>,
    /// For each old buffer in which bytes have moved, the first that has.
    pub(super) moved: FxHashMap<BufferId, u64>,
    /// How far the targets in the original reach, hidden ones too.
    pub(super) reach: u64,
    /// The variables that the constraints look after.
    pub(super) derived: FxHashSet<VariableKey>,
}

/// Renders the buffer `root` so that all constraints hold. A constraint with several variables is solved for a
/// `preferred` one if it has any.
pub(super) fn solve(
    document: &Document,
    draft: &mut Draft,
    mut constraints: Constraints,
    root: BufferId,
    preferred: &FxHashSet<VariableKey>,
) -> Result<Solved> {
    let guesses = arrange(document, draft, &mut constraints)?;
    // A constraint with one unknown leaves no choice, so those come first.
    constraints.constraints.sort_by_cached_key(|constraint| constraint.expression.count_unknowns().0);
    let mut solver =
        Solver { document, draft, preferred, settled: FxHashMap::default(), fillers: FxHashMap::default() };
    let (mut packs, mut restless) = (Packs::default(), None);
    for _ in 0..MOST_ROUNDS {
        let (bytes, positions) = render(solver.draft, root, &mut packs)?;
        if let Some(constraint) =
            constraints.constraints.iter().find(|constraint| leads_nowhere(constraint, solver.draft, &positions))
        {
            let refusal =
                Refusal::new("it leads to an item that the tree has removed").about(&solver.path(constraint.place()));
            return Err(refusal.with_help("remove or change this as well"));
        }
        solver.settled.clear();
        let mut broken: Option<(bool, Refusal)> = None;
        restless = None;
        for (index, constraint) in constraints.constraints.iter().enumerate() {
            match solver.apply(index, &constraints.constraints, &positions) {
                Ok(is_change) => restless = restless.or(is_change.then_some(constraint)),
                // One with a part that was only evaluated may hold after all, so the first without one is kept.
                Err(refusal) => {
                    let is_doubtful = constraint.expression.any(&|term| matches!(term, Term::Found(_)));
                    broken = broken
                        .filter(|(was_doubtful, _)| *was_doubtful <= is_doubtful)
                        .or(Some((is_doubtful, refusal)));
                }
            }
        }
        if restless.is_none() {
            return match broken {
                Some((false, refusal)) => Err(refusal),
                doubt => {
                    let guesses = solver.guessed(&guesses, &positions).into_iter().collect();
                    Ok(Solved {
                        bytes,
                        doubt: doubt.map(|(_, refusal)| refusal),
                        guesses,
                        moved: positions.moved(),
                        reach: align::reach(&constraints.targets, document.schema.program()),
                        derived: constraints.derived(),
                    })
                }
            };
        }
    }
    let (noun, path) =
        restless.map(|constraint| (constraint.noun, solver.path(constraint.place()))).unwrap_or_default();
    Err(Refusal::new(format!("its {noun} cannot be put right without breaking another rule of the schema"))
        .about(&path))
}

/// Drafts all that is not a number: blocks that change their codec, targets that come and go, and padding.
/// Gives the gaps whose alignment is a guess, each with its splice.
fn arrange(document: &Document, draft: &mut Draft, constraints: &mut Constraints) -> Result<Vec<(usize, Gap)>> {
    let program = document.schema.program();
    document.run(|machine| repack::apply(constraints, draft, machine))?;
    constraints
        .targets
        .sort_by_key(|target| (target.data.buffer, target.data.start, target.data.end, target.area.start));
    constraints.gaps.extend(align::gaps(&constraints.targets, program, draft));
    for area in align::garbage(&constraints.targets, program) {
        draft.splice(area, area, Vec::new())?;
    }
    placement::place(constraints, draft)?;
    let changed: FxHashSet<BufferId> = draft.splices.iter().map(|splice| draft.settled(splice.area).buffer).collect();
    let (mut seen, mut guesses) = (FxHashSet::default(), Vec::new());
    for gap @ Gap { area, origin, align, fill, guess } in std::mem::take(&mut constraints.gaps) {
        if (is_fragment(area.buffer) || changed.contains(&area.buffer)) && seen.insert((area, origin)) {
            let splice = draft.splice(area, origin, vec![Part::Align { origin, align, fill }])?;
            guesses.extend(guess.map(|_| (splice, gap)));
        }
    }
    Ok(guesses)
}

fn leads_nowhere(constraint: &Constraint, draft: &Draft, positions: &Positions) -> bool {
    constraint.target.is_some_and(|target| positions.is_removed(target))
        && constraint.expression.unknowns().first().is_some_and(|variable| positions.has(variable, draft))
}
