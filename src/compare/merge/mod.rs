//! The three-way merge of files, value by value.

mod lists;
mod scalars;
mod unread;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::forest::{
    Forest, Form, Input, InputError, Matching, NodeId, Path, Step, Version, unconverted, with_contents,
};
use crate::edit::Edited;
use crate::stack::with_stack;

/// One of the two versions that are merged, by its place after the base.
#[derive(Copy, Clone, PartialEq)]
pub(crate) enum Side {
    Ours = 1,
    Theirs = 2,
}

/// Something that both sides changed, each in its own way.
pub(crate) struct Conflict {
    /// Items have their numbers in ours, or else in the base.
    pub(crate) path: String,
    /// For people: the base's, ours and theirs.
    pub(crate) values: [String; 3],
}

pub(crate) struct Merged {
    pub(crate) conflicts: Vec<Conflict>,
    /// None if there are conflicts and no side was to win them.
    pub(crate) edited: Option<Edited>,
}

/// Merges the base, ours and theirs. The result has the layout of ours.
pub(crate) fn merge(inputs: &[Input; 3], winner: Option<Side>) -> Result<Merged, InputError> {
    let mut versions = Version::all(inputs);
    let [base, ours, theirs] = inputs.each_ref().map(|input| input.bytes);
    let layouts = [versions[0].layout()?, versions[1].layout()?, versions[2].layout()?];
    let is_theirs = ours == base && layouts[1] == layouts[2];
    if is_theirs || theirs == base || theirs == ours {
        let side = if is_theirs { Side::Theirs } else { Side::Ours } as usize;
        Forest::default().record(&mut versions[side])?;
        return Ok(Merged {
            conflicts: Vec::new(),
            edited: Some(Edited::new(inputs[side].bytes.to_vec(), Vec::new())),
        });
    }
    let (mut forest, roots, (root, mut conflicts, has_shifted)) = with_contents(&mut versions, |forest, roots| {
        // In another layout the same bytes are other values, so every content is merged by its fields.
        if layouts.iter().any(|layout| *layout != layouts[0]) {
            let all = roots.into_iter().flat_map(|root| forest.descendants(root));
            let closed = Vec::from_iter(all.filter(|&node| forest.may_open(node)));
            if !closed.is_empty() {
                return ((roots[1], Vec::new(), false), closed);
            }
        }
        let mut merger = Merger::new(forest, roots, winner.unwrap_or(Side::Ours));
        let root = merger.value(roots);
        ((root, merger.conflicts, merger.has_shifted), merger.wanted)
    })?;
    if winner.is_none() && !conflicts.is_empty() {
        return Ok(Merged { conflicts, edited: None });
    }
    let has_foreign_bytes = layouts[1] != layouts[2] && {
        let runs = |root| forest.descendants(root).filter_map(|node| forest.bytes(node)).filter(|run| run.len() > 1);
        let own = FxHashSet::from_iter(runs(roots[1]));
        runs(root).any(|run| !own.contains(run))
    };
    let mut edited = unread::write(&mut forest, root, &versions, has_shifted, winner, &mut conflicts)?;
    edited.warnings.extend(has_foreign_bytes.then(|| unconverted("theirs", &layouts[2], &layouts[1])));
    Ok(Merged { edited: (winner.is_some() || conflicts.is_empty()).then_some(edited), conflicts })
}

/// In each triple, the base is first, then ours, then theirs.
struct Merger<'m> {
    forest: &'m mut Forest,
    matching: Matching,
    winner: Side,
    path: Path,
    conflicts: Vec<Conflict>,
    /// The contents to open.
    wanted: Vec<NodeId>,
    /// Items have come, gone or moved.
    has_shifted: bool,
}

impl<'m> Merger<'m> {
    fn new(forest: &'m mut Forest, [base, ours, theirs]: [NodeId; 3], winner: Side) -> Self {
        let mut matching = Matching::default();
        matching.add(forest, [base, ours]);
        matching.add(forest, [base, theirs]);
        let (path, conflicts, wanted) = Default::default();
        Merger { forest, matching, winner, path, conflicts, wanted, has_shifted: false }
    }

    fn are_equal(&self, one: NodeId, other: NodeId) -> bool {
        // Both sides may have added the same target.
        let agree = |one, other| {
            let are_new = !self.matching.is_old(one) && !self.matching.is_old(other);
            self.matching.agree()(one, other) || (are_new && self.forest.hash(one) == self.forest.hash(other))
        };
        self.forest.are_equal([one, other], &agree)
    }

    /// Has the links into `old` lead to the same parts of `new`, which is equal.
    fn unify(&mut self, old: NodeId, new: NodeId) {
        let both = Vec::from_iter(self.forest.descendants(old).zip(self.forest.descendants(new)));
        both.into_iter().for_each(|(old, new)| self.forest.forward(old, new));
    }

    fn inside<R>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> R) -> R {
        self.path.push(step);
        let result = with_stack(self.path.depth(), || work(self));
        self.path.pop();
        result
    }

    fn report(&mut self, values: [String; 3]) {
        self.conflicts.push(Conflict { path: self.path.text(self.forest), values });
    }

    /// Records a conflict, and gives the winner's value.
    fn conflict(&mut self, all: [Option<NodeId>; 3]) -> Option<NodeId> {
        self.report([(0, 1), (1, 2), (2, 1)].map(|(side, other)| self.forest.show(all[side], all[other])));
        all[self.winner as usize]
    }

    fn value(&mut self, all: [NodeId; 3]) -> NodeId {
        let merged = match all.map(|node| self.forest.form(node)) {
            [Form::Struct, Form::Struct, Form::Struct] => self.fields(all),
            [Form::List, Form::List, Form::List] => {
                let alignments = [all[1], all[2]].map(|list| self.matching.alignment(self.forest, list));
                self.items(all, [&alignments[0], &alignments[1]], lists::Unit::Item)
            }
            _ => self.whole(all),
        };
        all.into_iter().for_each(|node| self.forest.forward(node, merged));
        merged
    }

    fn whole(&mut self, all @ [base, ours, theirs]: [NodeId; 3]) -> NodeId {
        // Where both sides changed a derived value, it is worked out again.
        if all.iter().any(|&node| self.forest.attributes(node).is_derived) {
            return if self.forest.are_equal_leaves([base, ours], &|_, _| true) == Some(true) { theirs } else { ours };
        }
        if self.are_equal(base, theirs) {
            ours
        } else if self.are_equal(ours, theirs) {
            self.unify(theirs, ours);
            ours
        } else if self.are_equal(base, ours) {
            theirs
        } else if all.iter().all(|&node| self.forest.may_open(node)) {
            self.wanted.extend(all);
            ours
        } else {
            self.scalar(all).or_else(|| self.conflict(all.map(Some))).unwrap_or(ours)
        }
    }

    /// Merges a field or an item that some versions may lack.
    fn part(&mut self, all: [Option<NodeId>; 3]) -> Option<NodeId> {
        match all {
            [Some(base), Some(ours), Some(theirs)] => Some(self.value([base, ours, theirs])),
            [_, None, None] => None,
            [None, added, None] | [None, None, added] => added,
            [None, Some(ours), Some(theirs)] if self.are_equal(ours, theirs) => {
                self.unify(theirs, ours);
                Some(ours)
            }
            [Some(base), Some(kept), None] | [Some(base), None, Some(kept)] if self.are_equal(base, kept) => None,
            _ => {
                let winner = self.conflict(all)?;
                all.into_iter().flatten().for_each(|node| self.forest.forward(node, winner));
                Some(winner)
            }
        }
    }

    /// The fields have the order of ours. One that only theirs has follows the same one as there.
    fn fields(&mut self, all: [NodeId; 3]) -> NodeId {
        let (forest, indexes) = (&*self.forest, all.map(|node| self.forest.fields(node)));
        let (mut theirs_after, mut previous) = (FxHashMap::<_, Vec<_>>::default(), None);
        for name in forest.parts(all[2]).map(|part| forest.name(part)) {
            match indexes[1].get(forest, name) {
                Some(_) => previous = name,
                None => theirs_after.entry(previous).or_default().push(name),
            }
        }
        let mut names = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        for name in [None].into_iter().chain(forest.parts(all[1]).map(|part| forest.name(part))) {
            names.extend([name].into_iter().chain(theirs_after.remove(&name).into_iter().flatten()).flatten());
        }
        let mut parts = Vec::with_capacity(names.len());
        for name in names {
            let own = indexes.each_ref().map(|index| index.get(self.forest, Some(name)));
            parts.extend(self.inside(Step::Field(name), |this| this.part(own)).map(|part| (Some(name), part)));
        }
        self.forest.assemble(all[1], &parts)
    }
}
