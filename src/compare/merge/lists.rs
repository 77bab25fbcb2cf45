//! Merges the items of arrays, and the lines of texts.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Merger, Side};
use crate::compare::forest::{Aligned, NodeId, Part, Step};
use crate::value::TextId;

#[derive(Copy, Clone, PartialEq)]
pub(super) enum Unit {
    Item,
    /// Different lines that are added in one place are a conflict, where items are all kept.
    Line,
}

/// What one side did to a list. Gap `n` lies before the base's item `n`.
#[derive(Default)]
struct Edits {
    /// Each base item's number on this side.
    numbers: Vec<Option<usize>>,
    /// For a moved item, the gap that it went to.
    moves: FxHashMap<usize, usize>,
    /// By gap, the items that come: each one's number in the base, if it has one, and on this side.
    arrivals: BTreeMap<usize, Vec<(Option<usize>, usize)>>,
    /// For a removed item with no key, which of the `replacements` stands in its place.
    replaced: FxHashMap<usize, usize>,
    replacements: Vec<Vec<usize>>,
}

impl Edits {
    fn of(alignment: &[Aligned], length: usize) -> Edits {
        let (mut edits, mut gap) = (Edits { numbers: vec![None; length], ..Edits::default() }, 0);
        for stretch in alignment.split_inclusive(|pair| matches!(pair, Aligned::Kept(_))) {
            let (mut removed, mut added) = (Vec::new(), Vec::new());
            for &pair in stretch {
                match pair {
                    Aligned::Kept([old, new]) => (edits.numbers[old], gap) = (Some(new), old + 1),
                    Aligned::Removed(old) => removed.push(old),
                    Aligned::Added(new) => {
                        added.push(new);
                        edits.arrivals.entry(gap).or_default().push((None, new));
                    }
                    Aligned::Moved([old, new]) => {
                        edits.numbers[old] = Some(new);
                        edits.moves.insert(old, gap);
                        edits.arrivals.entry(gap).or_default().push((Some(old), new));
                    }
                }
            }
            if !added.is_empty() && !removed.is_empty() {
                edits.replaced.extend(removed.into_iter().map(|old| (old, edits.replacements.len())));
                edits.replacements.push(added);
            }
        }
        edits
    }
}

impl Merger<'_> {
    pub(super) fn items(&mut self, lists: [NodeId; 3], alignments: [&[Aligned]; 2], unit: Unit) -> NodeId {
        let length = self.forest.tree(lists[0]).len();
        let step = if unit == Unit::Line { Step::Line } else { Step::Item };
        let edits = alignments.map(|alignment| Edits::of(alignment, length));
        self.has_shifted |= alignments.iter().any(|pairs| pairs.iter().any(|pair| !matches!(pair, Aligned::Kept(_))));
        let mut merged = Vec::with_capacity(length);
        let mut dropped = self.same_keys(lists, &edits);
        let mut compared = FxHashSet::default();
        for old in 0..length {
            let numbers = [Some(old), edits[0].numbers[old], edits[1].numbers[old]];
            let all = [0, 1, 2].map(|side| numbers[side].map(|number| self.forest.part(lists[side], number)));
            let name = self.forest.name(self.forest.part(lists[0], old));
            merged.push(self.inside(step(numbers[1].unwrap_or(old)), |this| {
                let replaced = edits[0].replaced.get(&old).zip(edits[1].replaced.get(&old));
                if let Some((&ours, &theirs)) = replaced.filter(|&both| name.is_none() && compared.insert(both)) {
                    let both = [&edits[0].replacements[ours], &edits[1].replacements[theirs]];
                    let both = [0, 1].map(|side| {
                        Vec::from_iter(both[side].iter().map(|&new| this.forest.part(lists[side + 1], new)))
                    });
                    dropped.extend(this.rivals(all[0], both));
                }
                let mover = this.mover(&edits, old, numbers);
                (this.part(all).map(|part| (name, part)), mover)
            }));
        }
        let mut parts: Vec<Part> = Vec::with_capacity(length);
        for gap in 0..=length {
            let arrivals = edits.each_ref().map(|edits| edits.arrivals.get(&gap).map_or(&[][..], Vec::as_slice));
            if arrivals.iter().all(|arrivals| !arrivals.is_empty()) {
                let added = [0, 1].map(|side| {
                    let added = arrivals[side].iter().filter(|(old, _)| old.is_none());
                    let added = added.map(|&(_, new)| self.forest.part(lists[side + 1], new));
                    Vec::from_iter(added.filter(|node| !dropped.contains(node)))
                });
                dropped.extend(match unit {
                    Unit::Line => self.inside(step(arrivals[0][0].1), |this| this.rivals(None, added)),
                    Unit::Item => self.duplicates(added),
                });
            }
            for (side, arrivals) in [Side::Ours, Side::Theirs].into_iter().zip(arrivals) {
                parts.extend(arrivals.iter().filter_map(|&(old, new)| match old {
                    Some(old) => merged[old].0.filter(|_| merged[old].1 == Some(side)),
                    None => {
                        let node = self.forest.part(lists[side as usize], new);
                        (!dropped.contains(&node)).then(|| (self.forest.name(node), node))
                    }
                }));
            }
            parts.extend(merged.get(gap).and_then(|&(part, mover)| part.filter(|_| mover.is_none())));
        }
        self.forest.assemble(lists[1], &parts)
    }

    /// The side whose move of an item counts.
    fn mover(&mut self, edits: &[Edits; 2], old: usize, numbers: [Option<usize>; 3]) -> Option<Side> {
        match edits.each_ref().map(|edits| edits.moves.get(&old)) {
            [Some(ours), Some(theirs)] if ours != theirs => {
                self.report(numbers.map(|number| format!("at [{}]", number.unwrap_or_default())));
                Some(self.winner)
            }
            [Some(_), _] => Some(Side::Ours),
            [None, theirs] => theirs.map(|_| Side::Theirs),
        }
    }

    /// Of two items with one key that the sides have added, the one to leave out.
    fn same_keys(&mut self, lists: [NodeId; 3], edits: &[Edits; 2]) -> FxHashSet<NodeId> {
        let [ours, theirs] = [0, 1].map(|side| {
            let added = edits[side].arrivals.values().flatten().filter(|(old, _)| old.is_none());
            let added = added.map(|&(_, new)| (new, self.forest.part(lists[side + 1], new)));
            Vec::from_iter(added.filter_map(|(new, node)| Some((self.forest.name(node)?, (new, node)))))
        });
        let mut theirs = FxHashMap::<TextId, _>::from_iter(theirs);
        let both = ours.into_iter().filter_map(|(key, (number, ours))| Some((number, ours, theirs.remove(&key)?.1)));
        let losers = both.map(|(number, ours, theirs)| {
            let kept = self.inside(Step::Item(number), |this| this.part([None, Some(ours), Some(theirs)]));
            if kept == Some(ours) { theirs } else { ours }
        });
        losers.collect()
    }

    /// Takes what the sides put in one place, where only one's can stay. Gives the items to leave out.
    fn rivals(&mut self, base: Option<NodeId>, [ours, theirs]: [Vec<NodeId>; 2]) -> Vec<NodeId> {
        let differing = (0..ours.len().max(theirs.len()))
            .map(|at| [ours.get(at).copied(), theirs.get(at).copied()])
            .find(|both| !matches!(*both, [Some(ours), Some(theirs)] if self.are_equal(ours, theirs)));
        match differing {
            _ if ours.is_empty() || theirs.is_empty() => Vec::new(),
            Some([one, other]) => {
                self.conflict([base, one, other]);
                if self.winner == Side::Ours { theirs } else { ours }
            }
            None => self.duplicates([ours, theirs]),
        }
    }

    /// Those of their new items that we have added in the same place.
    fn duplicates(&mut self, [ours, mut theirs]: [Vec<NodeId>; 2]) -> Vec<NodeId> {
        let mut by_hash = FxHashMap::<u64, Vec<NodeId>>::default();
        ours.into_iter().for_each(|node| by_hash.entry(self.forest.hash(node)).or_default().push(node));
        theirs.retain(|&node| {
            let twin = by_hash
                .get_mut(&self.forest.hash(node))
                .and_then(|twins| twins.pop_if(|twin| self.are_equal(*twin, node)));
            twin.inspect(|&twin| self.unify(node, twin)).is_some()
        });
        theirs
    }
}
