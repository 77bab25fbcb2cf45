//! Finds places in old data for new targets.
//!
//! A target goes at the end of its data, but before a trailer. That of a hidden field goes after the last that the
//! field has in the original, and one with `at: base + offset` at the end of the section that starts at `base`.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::constraints::{Constraint, Constraints};
use super::term::Term;
use crate::edit::area::Area;
use crate::edit::draft::{Draft, Part};
use crate::edit::refusal::Result;
use crate::edit::variable::{Variable, VariableKey};
use crate::interp::{BufferId, Reading};
use crate::ir::{Program, ShapeId};

/// A new target, on a fragment of its own, and what decides where it goes.
#[derive(Copy, Clone)]
pub(in crate::edit) struct Placement {
    pub(in crate::edit) fragment: BufferId,
    /// The old data that it is for.
    pub(in crate::edit) data: Area,
    /// Where it must lie.
    pub(in crate::edit) offset: Option<u64>,
    pub(in crate::edit) align: u64,
    pub(in crate::edit) fill: u8,
    /// The `base` of an `at: base + offset`.
    pub(in crate::edit) section: Option<Variable>,
    /// The `at` that leads to it; none for a pointer.
    pub(in crate::edit) field: Option<ShapeId>,
    pub(in crate::edit) is_hidden: bool,
    /// It is bytes that run to the end of the data.
    pub(in crate::edit) is_rest: bool,
    /// The pool that it is.
    pub(in crate::edit) pool: Option<BufferId>,
    /// That pool has stayed empty, so it needs no room.
    pub(in crate::edit) is_hollow: bool,
}

impl Placement {
    /// `offset` is the term that leads to the target, and `stated` its `target_align`.
    pub(in crate::edit) fn new(
        target: &Reading,
        offset: Option<&Term>,
        stated: Option<u64>,
        fill: u8,
        program: &Program,
    ) -> Self {
        Placement {
            fragment: target.buffer,
            data: Area::taken(target),
            offset: None,
            align: offset.map_or(1, Term::step).max(stated.unwrap_or(program[target.shape].align)),
            fill,
            section: None,
            field: None,
            is_hidden: false,
            is_rest: false,
            pool: None,
            is_hollow: false,
        }
    }

    fn parts(&self, fragment: BufferId) -> [Part; 2] {
        [Part::Align { origin: self.data, align: self.align, fill: self.fill }, Part::Fragment(fragment)]
    }
}

/// The targets that count from one stored `base`.
pub(super) struct Section {
    pub(super) base: Variable,
    pub(super) data: Area,
    /// The end of its last old target.
    pub(super) end: u64,
}

impl Section {
    fn start(&self) -> Area {
        self.data.point(self.data.start + self.base.value as u64)
    }
}

/// Splices in the new targets, and adds the constraint for the base of each section.
pub(super) fn place(constraints: &mut Constraints, draft: &mut Draft) -> Result<()> {
    let (mut last, mut trailers): (FxHashMap<_, u64>, FxHashMap<Area, u64>) = Default::default();
    for target in constraints.targets.iter().filter(|target| !target.area.is_empty()) {
        last.entry((target.field, target.data))
            .and_modify(|end| *end = target.area.end.max(*end))
            .or_insert(target.area.end);
        if target.is_trailer {
            trailers.entry(target.data).or_insert(target.area.start);
        }
    }
    let end_of = |data: Area| trailers.get(&data).copied().unwrap_or(data.end);
    // What is to be put in at each place, in order.
    let mut insertions: IndexMap<(Area, u64), Vec<Part>> = IndexMap::new();
    let mut members: FxHashMap<VariableKey, Vec<Placement>> = FxHashMap::default();
    for placement in std::mem::take(&mut constraints.placements) {
        let data = placement.data;
        if let Some(base) = placement.section.filter(|base| constraints.add_section(*base, data, 0).is_some()) {
            members.entry(base.key()).or_default().push(placement);
            continue;
        }
        let sibling = last.get(&(placement.field, data)).filter(|_| placement.is_hidden);
        let at = sibling.copied().unwrap_or(end_of(data));
        insertions.entry((data, at)).or_default().extend(placement.parts(placement.fragment));
    }
    // Empty sections may all start at one place. Where any grows, a marker for each keeps them apart.
    constraints.sections.sort_by(|a_key, a, b_key, b| (a.base.value, a_key).cmp(&(b.base.value, b_key)));
    let has_markers = !members.is_empty();
    for (key, section) in &constraints.sections {
        // A base of 0 with nothing there says that the section has had no place so far.
        let is_new = section.base.value == 0 && section.end == 0 && members.contains_key(key);
        let (data, mut start) =
            (section.data, if is_new { section.data.point(end_of(section.data)) } else { section.start() });
        if has_markers {
            let (hollow, solid): (Vec<_>, Vec<_>) =
                members.remove(key).into_iter().flatten().partition(|member| member.is_hollow);
            let (marker, is_empty) = (draft.new_fragment(), section.end <= start.start);
            let front = insertions.entry((data, start.start)).or_default();
            match solid.first().or(hollow.first()).filter(|_| is_empty) {
                Some(first) => front.extend(first.parts(marker)),
                None => {
                    let align = constraints.gaps.iter().find(|gap| gap.area.point(gap.area.end) == start);
                    front.extend(align.map(|gap| Part::Align { origin: data, align: gap.align, fill: gap.fill }));
                    front.push(Part::Fragment(marker));
                }
            }
            front.extend(hollow.iter().map(|member| Part::Fragment(member.fragment)));
            let back = insertions.entry((data, section.end.max(start.start))).or_default();
            back.extend(solid.iter().flat_map(|member| member.parts(member.fragment)));
            start = Area::new(marker, 0, 0);
        }
        let (base, offset) = (section.base, Term::offset(start, data));
        let constraint = Constraint::new(Term::variable(base), offset, "offset", base.site);
        constraints.constraints.push(Constraint { route: base.route, ..constraint });
    }
    insertions.into_iter().try_for_each(|((data, at), parts)| draft.splice(data.point(at), data, parts).map(drop))
}

impl Constraints {
    /// Notes that a section reaches to `end`, unless its base lies outside the data.
    pub(super) fn add_section(&mut self, base: Variable, data: Area, end: u64) -> Option<()> {
        u64::try_from(base.value).ok().filter(|&offset| offset <= data.len())?;
        let section = self.sections.entry(base.key()).or_insert(Section { base, data, end });
        section.end = section.end.max(end);
        Some(())
    }
}
