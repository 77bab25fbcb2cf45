//! Puts right the counts, sizes and offsets of a draft, and renders it.

mod align;
mod explain;
mod open;
mod placement;
mod repack;
mod ruler;
mod rules;
mod targets;
mod term;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::open::Context;
pub(super) use self::placement::Placement;
pub(super) use self::repack::codec_given;
pub(super) use self::ruler::Ruler;
pub(super) use self::rules::{Changes, Gap, Rule, Rules, VALUE};
pub(super) use self::term::Term;
use super::area::Area;
use super::cell::{Cell, CellKey, Format};
use super::convert::{evaluate, tree_of};
use super::draft::{Draft, Part, is_sheet};
use super::guess;
use super::refusal::{Refusal, Result};
use super::render::{Packs, Positions, render};
use super::shapes::{inert_shapes, inverse_of, isolated_arrays};
use super::tree;
use crate::interp::{BufferId, Datum, Fact, Keep, Machine, Pruning, Reading, Site, Val};
use crate::ir::ShapeKind;
use crate::value::{Document, Value};

/// Each round may change the length of an integer or of a packed block, and so call for another.
const MOST_ROUNDS: u32 = 64;

impl Rules {
    /// The rules that a decoded file keeps, as they stand after `changes`. Of a long array, a draft that has
    /// edits gets only the rules of the items that it touches.
    pub(super) fn survey(document: &Document, offset: u64, draft: &Draft, changes: &Changes) -> Result<Rules> {
        let (inert, site) = (inert_shapes(document.schema.program()), document.root().child.site);
        let edits = draft.patched.iter().chain(draft.splices.iter().map(|splice| &splice.area));
        let touched = Vec::from_iter(edits.map(|area| (area.buffer, area.start, area.end)));
        let isolated = if touched.is_empty() { FxHashMap::default() } else { isolated_arrays(document, &inert) };
        let mut found = Rules::default();
        let mut context = Context::default();
        let mut take = |machine: &mut Machine, root: Option<Reading>, facts: &[Fact]| {
            for outer in facts.iter().map(|fact| &fact.outer) {
                if let (Val::Struct(frame), ShapeKind::Struct { args, .. }) =
                    (outer.node.val, &machine.program[outer.shape].kind)
                    && !args.is_empty()
                {
                    context.calls.entry(frame).or_insert(outer.shape);
                }
            }
            let mut ruler = Ruler { machine, context: &context, draft, changes: Some(changes), found: &mut found };
            root.iter().for_each(|root| ruler.target(root, None));
            facts.iter().for_each(|fact| _ = ruler.add(fact));
        };
        document.run(|machine| {
            let drain = &mut |machine: &mut Machine, facts: &[Fact]| take(machine, None, facts);
            let pruning = Pruning { inert: &inert, isolated, touched: &touched, drain };
            let journal = machine.survey(document.root_shape, &site, offset, pruning);
            take(machine, journal.last, &journal.facts);
        });
        if document.is_exhausted() {
            let refusal = Refusal::new("finding all the sizes and offsets in this file passes a limit");
            return Err(refusal.with_help("raise it with `Limits::memory`, `Limits::values` or `Limits::depth`"));
        }
        Ok(found)
    }

    /// The cells whose values follow from others.
    pub(super) fn derived(&self) -> FxHashSet<CellKey> {
        let unknowns = self.rules.iter().flat_map(|rule| rule.said.unknowns());
        let bases = self.sections.keys();
        unknowns.map(Cell::key).chain(self.fixups.iter().chain(bases).copied()).collect()
    }
}

pub(super) struct Solved {
    pub(super) bytes: Vec<u8>,
    /// A rule that may be broken. It explains a result that does not read back.
    pub(super) doubt: Option<Refusal>,
    /// What was guessed.
    pub(super) guesses: Vec<String>,
    /// For each old buffer in which bytes have moved, the first that has.
    pub(super) moved: FxHashMap<BufferId, u64>,
    /// How far the targets in the original reach, hidden ones too.
    pub(super) reach: u64,
    /// The cells that the rules look after.
    pub(super) derived: FxHashSet<CellKey>,
}

/// Renders the buffer `root` so that all rules hold. Of several cells, one that is `preferred` gives way first.
pub(super) fn solve(
    document: &Document,
    draft: &mut Draft,
    mut rules: Rules,
    root: BufferId,
    preferred: &FxHashSet<CellKey>,
) -> Result<Solved> {
    let guesses = arrange(document, draft, &mut rules)?;
    // A rule with one unknown leaves no choice, so those come first.
    rules.rules.sort_by_cached_key(|rule| rule.said.unknowns().len());
    let mut solver =
        Solver { document, draft, preferred, settled: FxHashMap::default(), fillers: FxHashMap::default() };
    let (mut packs, mut restless) = (Packs::default(), None);
    for _ in 0..MOST_ROUNDS {
        let (bytes, positions) = render(solver.draft, root, &mut packs)?;
        if let Some(rule) = rules.rules.iter().find(|rule| leads_nowhere(rule, solver.draft, &positions)) {
            let refusal = Refusal::new("it leads to an item that the tree has removed").about(&solver.path(&rule.site));
            return Err(refusal.with_help("remove or change this as well"));
        }
        solver.settled.clear();
        let mut broken: Option<(bool, Refusal)> = None;
        restless = None;
        for (index, rule) in rules.rules.iter().enumerate() {
            match solver.apply(index, &rules.rules, &positions) {
                Ok(is_change) => restless = restless.or(is_change.then_some(rule)),
                // One with a part that was only evaluated may hold after all, so the first without one is kept.
                Err(refusal) => {
                    let is_doubtful = rule.said.any(&|term| matches!(term, Term::Found(_)));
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
                        reach: align::reach(&rules.targets, document.schema.program()),
                        derived: rules.derived(),
                    })
                }
            };
        }
    }
    let (noun, path) = restless.map(|rule| (rule.noun, solver.path(&rule.site))).unwrap_or_default();
    Err(Refusal::new(format!("its {noun} cannot be put right without breaking another rule of the schema"))
        .about(&path))
}

/// Drafts all that is not a number: blocks that change their codec, targets that come and go, and padding.
/// Gives the gaps whose alignment is a guess, each with its splice.
fn arrange(document: &Document, draft: &mut Draft, rules: &mut Rules) -> Result<Vec<(usize, Gap)>> {
    let program = document.schema.program();
    document.run(|machine| repack::apply(rules, draft, machine))?;
    rules.targets.sort_by_key(|target| (target.data.buffer, target.data.start, target.data.end, target.area.start));
    rules.gaps.extend(align::gaps(&rules.targets, program, draft));
    for area in align::garbage(&rules.targets, program) {
        draft.splice(area, area, Vec::new())?;
    }
    placement::place(rules, draft)?;
    let changed: FxHashSet<BufferId> = draft.splices.iter().map(|splice| draft.settled(splice.area).buffer).collect();
    let (mut seen, mut guesses) = (FxHashSet::default(), Vec::new());
    for gap @ Gap { area, origin, align, fill, guess } in std::mem::take(&mut rules.gaps) {
        if (is_sheet(area.buffer) || changed.contains(&area.buffer)) && seen.insert((area, origin)) {
            let splice = draft.splice(area, origin, vec![Part::Align { origin, align, fill }])?;
            guesses.extend(guess.map(|_| (splice, gap)));
        }
    }
    Ok(guesses)
}

fn leads_nowhere(rule: &Rule, draft: &Draft, positions: &Positions) -> bool {
    rule.target.is_some_and(|target| positions.is_removed(target))
        && rule.said.unknowns().first().is_some_and(|cell| positions.has(cell, draft))
}

/// A list of numbers as bytes, if each is one.
fn bytes_of(list: Value) -> Option<Vec<u8>> {
    let list = tree_of(list);
    let bytes = list.root().parts().map(|item| u8::try_from(item.as_int()?).ok());
    bytes.collect::<Option<_>>().filter(|_| list.root().is_list())
}

struct Solver<'s, 'a> {
    document: &'s Document<'s>,
    draft: &'s mut Draft<'a>,
    preferred: &'s FxHashSet<CellKey>,
    /// The rule that has decided each cell in this round.
    settled: FxHashMap<CellKey, usize>,
    /// For each slack that has changed, its splice and its length.
    fillers: FxHashMap<(Area, Area), (usize, u64)>,
}

impl Solver<'_, '_> {
    /// Makes a rule hold, and says whether that took a change.
    fn apply(&mut self, index: usize, rules: &[Rule], positions: &Positions) -> Result<bool> {
        let (rule, draft) = (&rules[index], &*self.draft);
        let leaf = |term: &Term| match term {
            Term::Cell(cell) => positions.has(cell, draft).then(|| draft.load(cell)),
            Term::Changed(_, new) => Some(*new),
            Term::Start(area) => positions.start(draft.settled(*area)).map(i128::from),
            Term::End(area) => positions.end(draft.settled(*area)).map(i128::from),
            Term::Filler(area) => Some(self.fillers.get(&rule.slack?).map_or(area.len(), |filler| filler.1).into()),
            _ => None,
        };
        let (Some(said), Some(real)) = (rule.said.value(&leaf), rule.real.value(&leaf)) else { return Ok(false) };
        let mut unknowns = rule.said.unknowns();
        if said == real {
            if let [only] = unknowns[..] {
                self.settled.entry(draft.key(only)).or_insert(index);
            }
            return Ok(false);
        }
        unknowns.sort_by_key(|cell| (!self.preferred.contains(&cell.key()), cell.site.frame != rule.site.frame));
        // Two rules can share a cell where each has some bits of it.
        let is_free = |&(cell, value): &(Cell, i128)| {
            let leaf = |term: &Term| match term {
                Term::Cell(other) if draft.key(other) == draft.key(&cell) => Some(value),
                _ => leaf(term),
            };
            self.settled
                .get(&draft.key(&cell))
                .map(|&rival| &rules[rival])
                .is_none_or(|rival| rival.said.value(&leaf).is_some_and(|said| rival.real.value(&leaf) == Some(said)))
        };
        let mut solutions = unknowns.iter().filter_map(|cell| Some((**cell, rule.said.solve(cell, real, &leaf)?)));
        if let Some((cell, value)) = solutions.find(is_free) {
            self.settled.insert(draft.key(&cell), index);
            self.store(&cell, value).map_err(|refusal| {
                refusal.about(&self.path(&cell.site)).with_help(format!(
                    "it gives the {} of `{}`",
                    rule.noun,
                    self.path(&rule.site)
                ))
            })?;
            return Ok(true);
        }
        if self.stretch(rule, said - real)? {
            return Ok(true);
        }
        let rival = unknowns.iter().find_map(|cell| Some((cell, &rules[*self.settled.get(&self.draft.key(cell))?])));
        let (noun, number) =
            (rule.noun, |number| if rule.noun == "offset" { format!("{number:#X}") } else { format!("{number}") });
        let reason = match rival {
            Some((cell, rival)) => {
                format!("`{}` also gives the {} of `{}`", self.path(&cell.site), rival.noun, self.path(&rival.site))
            }
            None => explain::unsolved(self.document, rule),
        };
        let message = format!("the {noun} would be {}, but the schema gives {}", number(real), number(said));
        Err(Refusal::new(message).about(&self.path(&rule.site)).with_help(reason))
    }

    /// Puts a number in a cell. A typedef's goes to its stored fields by its `write`.
    fn store(&mut self, cell: &Cell, value: i128) -> Result<()> {
        let (document, program) = (self.document, self.document.schema.program());
        let Format::Typedef(frame) = cell.format else {
            return cell.check(value, &program[cell.shape].label).and_then(|()| self.draft.store(cell, value));
        };
        let hints = inverse_of(program, &program[document.run(|machine| machine.struct_id(frame))]);
        for (slot, expr) in hints.into_iter().flat_map(|hints| &hints.inverse) {
            let child = document.run(|machine| machine.any_field(frame, *slot, Keep::Yes));
            let (old, new) = (Value { document, child }, evaluate(document, expr, &child.site, Datum::Int(value))?);
            let is_run_of_bytes = Area::of(&child.node) == cell.area && old.len() as u64 == cell.area.len();
            match bytes_of(new).filter(|_| is_run_of_bytes && matches!(child.node.val, Val::Array(_))) {
                Some(bytes) => self.draft.spell(cell, bytes)?,
                None => self.store_all(old, new)?,
            }
        }
        self.draft.assume(cell, value);
        Ok(())
    }

    /// Gives a number, or each of an array of them, the value that an expression has for it.
    fn store_all(&mut self, stored: Value, value: Value) -> Result<()> {
        let cell = self.document.run(|machine| Cell::of(machine, &stored.child.node, &stored.child.site));
        match cell {
            Some(cell) => self.store(&cell, tree::integer(tree_of(value).root(), None)?),
            None if matches!(stored.child.node.val, Val::Array(_)) && stored.len() == value.len() => (0..stored.len())
                .filter_map(|index| stored.item(index).zip(value.item(index)))
                .try_for_each(|(stored, value)| self.store_all(stored, value)),
            None => {
                Err(Refusal::new("a count, a size or an offset can be stored only in integers, and arrays of them"))
            }
        }
    }

    /// Lengthens or shortens a rule's slack, if it has enough.
    fn stretch(&mut self, rule: &Rule, by: i128) -> Result<bool> {
        let Some((area, owner)) = rule.slack else { return Ok(false) };
        let known = self.fillers.get(&(area, owner)).copied();
        let now = known.map_or(area.len(), |(_, length)| length);
        let length =
            u64::try_from(i128::from(now) + by).ok().filter(|&length| length <= self.draft.memory.limits.unpacked);
        let Some(length) = length else { return Ok(false) };
        let splice = known.map_or_else(|| self.draft.splice(area, owner, Vec::new()), |(splice, _)| Ok(splice))?;
        self.draft.splices[splice].parts = vec![Part::Fill { length, fill: rule.fill }];
        self.fillers.insert((area, owner), (splice, length));
        Ok(true)
    }

    /// The note on the guessed alignments that have made a difference.
    fn guessed(&self, guesses: &[(usize, Gap)], positions: &Positions) -> Option<String> {
        let mut used =
            guesses.iter().filter(|(splice, gap)| positions.length(*splice).is_some_and(|now| now != gap.area.len()));
        let (_, first) = used.next()?;
        Some(guess::alignment_note(&self.path(&first.guess?), first.align, used.count()))
    }

    fn path(&self, site: &Site) -> String {
        self.document.run(|machine| machine.path(site))
    }
}
