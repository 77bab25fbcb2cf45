//! Finds a patch's items in a list that others may have changed.
//!
//! An item with a key is found by that. For the rest, each likely place gets a score from how well the item and its
//! neighbours match there, and the best pairs are taken first. An item stays unfound if two places are equally good.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bytes::text_file::integer;
use crate::compare::forest::{Forest, NodeId, Path};
use crate::value::TextId;

/// The score of an exact match. A partial one gets less than half of it.
const EXACT: u32 = 1000;
/// So many items on each side add to a place's score.
const REACH: usize = 3;
/// A value that more items have suggests no place by itself.
const MOST_SUGGESTED: usize = 8;
/// The list is indexed by at most so many paths.
const MOST_INDEXES: usize = 64;
/// So many places are tried in all for items that have no rare value, and so many more for each item.
const SCAN_STEPS: usize = 1 << 20;
const SCAN_STEPS_PER_ITEM: usize = 64;

/// An item as one side of a patch has it.
pub(super) struct Sought {
    pub(super) number: usize,
    pub(super) key: Option<TextId>,
    pub(super) features: Vec<Feature>,
    pub(super) is_repeated: bool,
    pub(super) is_moved: bool,
    /// The patch gives no context, so it is the item of this number.
    pub(super) is_pinned: bool,
}

pub(super) struct Feature {
    pub(super) path: Path,
    /// On this side, and on the other.
    pub(super) values: [NodeId; 2],
}

#[derive(Copy, Clone)]
pub(super) struct Found {
    pub(super) index: usize,
    pub(super) is_exact: bool,
    /// It lies between the items that it did.
    pub(super) is_in_order: bool,
}

/// How well an item matches at one place.
#[derive(Copy, Clone, Default)]
struct Fit {
    score: u32,
    matched: usize,
    is_exact: bool,
    /// Some value is the other side's.
    is_applied: bool,
    /// It has a value that no other item has.
    has_rare: bool,
}

pub(super) struct Locator<'l> {
    forest: &'l Forest,
    list: NodeId,
    /// In the order of their numbers.
    sought: &'l [Sought],
    /// How many items the patch expects.
    length: Option<usize>,
    /// For a path, the items by the hash of their value there.
    indexes: FxHashMap<&'l Path, FxHashMap<u64, Vec<usize>>>,
    /// The items that are just like one that the patch adds. None of them is a sought one that others have edited.
    arrived: FxHashSet<usize>,
}

/// A list's items by their keys, with a number in hex taken as that number. None for a key that several have.
pub(super) struct Keys(FxHashMap<String, Option<usize>>);

impl Keys {
    pub(super) fn of(forest: &Forest, list: NodeId) -> Keys {
        Keys(forest.keys(list).into_iter().map(|(key, index)| (Keys::plain(forest, key), index)).collect())
    }

    fn plain(forest: &Forest, key: TextId) -> String {
        let key = forest.buf.text(key);
        integer(key).filter(|_| key.starts_with("0x")).map_or_else(|| key.to_owned(), |number| number.to_string())
    }

    pub(super) fn get(&self, forest: &Forest, key: TextId) -> Option<Option<usize>> {
        self.0.get(&Keys::plain(forest, key)).copied()
    }
}

impl<'l> Locator<'l> {
    pub(super) fn new(forest: &'l Forest, list: NodeId, sought: &'l [Sought], length: Option<usize>) -> Self {
        Locator { forest, list, sought, length, indexes: FxHashMap::default(), arrived: FxHashSet::default() }
    }

    fn len(&self) -> usize {
        self.forest.tree(self.list).len()
    }

    /// Which side's value the item at `index` has for a feature.
    fn side_at(&self, feature: &Feature, index: usize) -> Option<usize> {
        let forest = self.forest;
        let node = forest.at(forest.part(self.list, index), &feature.path)?;
        // What lies in a content that is not open yet cannot be held against it.
        let is_unknown = |value: NodeId| forest.may_open(node) && forest.bytes(value).is_none();
        feature.values.iter().position(|&value| is_unknown(value) || forest.are_equal([value, node], &|_, _| true))
    }

    /// Whether the item at `index` has each value of a sought one, before or after the patch.
    pub(super) fn is_exact(&self, sought: &Sought, index: usize) -> bool {
        sought.features.iter().all(|feature| self.side_at(feature, index).is_some())
    }

    /// Whether the list has the length and the items that the patch knows, each at its number.
    pub(super) fn is_untouched(&self, keys: &Keys) -> bool {
        self.length.is_none_or(|length| length == self.len())
            && self.sought.iter().all(|sought| {
                sought.number < self.len()
                    && sought.key.is_none_or(|key| keys.get(self.forest, key) == Some(Some(sought.number)))
                    && sought.features.iter().all(|feature| self.side_at(feature, sought.number) == Some(0))
            })
    }

    /// The items that have a feature's value. None if that is not known.
    fn holders(&self, feature: &Feature, side: usize) -> Option<&[usize]> {
        let holders = self.indexes.get(&feature.path)?.get(&self.forest.hash_scalar(feature.values[side], true));
        Some(holders.map_or(&[], Vec::as_slice))
    }

    /// A value weighs less the more items have it.
    fn fit(&self, sought: &Sought, index: usize) -> Fit {
        if let Some(key) = sought.key {
            let is_exact = self.forest.name(self.forest.part(self.list, index)) == Some(key);
            return Fit { score: EXACT * u32::from(is_exact), is_exact, ..Fit::default() };
        }
        let (mut fit, mut weights) = (Fit::default(), [0.0f32; 2]);
        for feature in &sought.features {
            let side = self.side_at(feature, index);
            let count = self.holders(feature, side.unwrap_or(0)).map_or(self.len(), <[usize]>::len);
            weights[usize::from(side.is_some())] += 1.0 / count.max(1) as f32;
            fit.matched += usize::from(side.is_some());
            fit.is_applied |= side == Some(1);
            fit.has_rare |= side.is_some() && count == 1;
        }
        fit.is_exact = fit.matched == sought.features.len();
        fit.score = match fit.is_exact {
            true => EXACT - u32::from(fit.is_applied) * EXACT / 10,
            false => (EXACT as f32 / 2.0 * weights[1] / (weights[0] + weights[1])) as u32,
        };
        fit
    }

    /// The sought items near one, with their distances from it.
    fn around(&self, at: usize) -> impl Iterator<Item = (usize, isize)> {
        let near = at.saturating_sub(REACH)..self.sought.len().min(at + REACH + 1);
        let distances =
            near.map(move |other| (other, self.sought[other].number as isize - self.sought[at].number as isize));
        distances.filter(|(_, distance)| distance.unsigned_abs() <= REACH)
    }

    fn shifted(&self, index: usize, distance: isize) -> Option<usize> {
        index.checked_add_signed(distance).filter(|&index| index < self.len())
    }

    /// The places that an item's own values suggest.
    fn suggestions(&self, sought: &Sought, steps: &mut usize) -> Vec<usize> {
        let mut places = Vec::new();
        for side in [0, 1] {
            let holders = || sought.features.iter().filter_map(|feature| self.holders(feature, side));
            places.extend(holders().filter(|holders| holders.len() <= MOST_SUGGESTED).flatten());
            let rarest = holders().min_by_key(|holders| holders.len()).unwrap_or_default();
            if let Some(left) = steps.checked_sub(rarest.len()).filter(|_| rarest.len() > MOST_SUGGESTED) {
                *steps = left;
                let exact = rarest.iter().filter(|&&index| self.is_exact(sought, index));
                places.extend(exact.take(MOST_SUGGESTED));
            }
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    /// The score of an item at a place, or none if too little speaks for that place.
    fn candidate(&self, at: usize, index: usize) -> Option<Candidate> {
        let (sought, own) = (&self.sought[at], self.fit(&self.sought[at], index));
        let total = sought.features.len();
        if own.matched * 4 < total || (!own.is_exact && self.arrived.contains(&index)) {
            return None;
        }
        let is_last = |number: usize, length: usize| number + 1 == length;
        let mut flanks = [
            sought.number == 0 && index == 0,
            self.length.is_some_and(|length| is_last(sought.number, length)) && is_last(index, self.len()),
        ];
        let (mut score, mut support) =
            (2 * own.score + flanks.map(|edge| u32::from(edge) * EXACT / 2).iter().sum::<u32>(), 0);
        for (other, distance) in self.around(at).filter(|&(other, _)| other != at) {
            let other = &self.sought[other];
            if !own.is_exact && !other.features.is_empty() && self.fit(other, index).is_exact {
                return None;
            }
            let fit = self.shifted(index, distance).map(|index| self.fit(other, index)).unwrap_or_default();
            score += fit.score / distance.unsigned_abs().max(1) as u32;
            support += u32::from(fit.is_exact) * (1 + u32::from(!other.is_repeated));
            flanks[usize::from(distance > 0)] |= fit.is_exact && distance.abs() == 1;
        }
        let is_flanked = flanks == [true; 2] && (support > 0 || own.matched * 2 > total);
        let is_distinct = own.is_exact && !own.is_applied && !sought.is_repeated && total > 0;
        let is_likely = match own.is_exact {
            true => is_distinct || support >= 2 || is_flanked || (!sought.is_repeated && total > 1),
            false => is_flanked || (own.has_rare && own.matched * 2 > total),
        };
        is_likely.then_some(Candidate { score, at, index, is_exact: own.is_exact, is_distinct })
    }

    fn candidates(&mut self, open: &[usize], found: &[Option<Found>], added: &'l [Sought]) -> Vec<Candidate> {
        let (forest, all) = (self.forest, self.sought);
        let added = if open.is_empty() { &[] } else { added };
        for Feature { path, .. } in open.iter().map(|&at| &all[at]).chain(added).flat_map(|sought| &sought.features) {
            if self.indexes.len() < MOST_INDEXES && !self.indexes.contains_key(path) {
                let mut holders = FxHashMap::<u64, Vec<usize>>::default();
                for (index, item) in forest.parts(self.list).enumerate() {
                    let hash = forest.at(item, path).map(|node| forest.hash_scalar(node, true));
                    hash.into_iter().for_each(|hash| holders.entry(hash).or_default().push(index));
                }
                self.indexes.insert(path, holders);
            }
        }
        let mut steps = SCAN_STEPS + SCAN_STEPS_PER_ITEM * (self.len() + all.len());
        let mut suggested = Vec::from_iter(found.iter().map(|found| Vec::from_iter(found.map(|found| found.index))));
        open.iter().for_each(|&at| suggested[at] = self.suggestions(&all[at], &mut steps));
        for item in added {
            let mut places = self.suggestions(item, &mut steps);
            places.retain(|&index| self.is_exact(item, index));
            self.arrived.extend(places);
        }
        let growth = self.length.map_or(0, |length| self.len() as isize - length as isize);
        let mut candidates = Vec::new();
        for &at in open {
            let implied = self
                .around(at)
                .flat_map(|(other, distance)| suggested[other].iter().map(move |&index| (index, -distance)));
            let places = implied.chain([0, growth].map(|shift| (all[at].number, shift)));
            let mut places = Vec::from_iter(places.filter_map(|(index, shift)| self.shifted(index, shift)));
            places.sort_unstable();
            places.dedup();
            candidates.extend(places.into_iter().filter_map(|index| self.candidate(at, index)));
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.score));
        candidates
    }

    /// Where each sought item is. The list may have the `added` ones already.
    pub(super) fn locate(&mut self, keys: &Keys, added: &'l [Sought]) -> Vec<Option<Found>> {
        let all = self.sought;
        let mut assignment = Assignment { found: vec![None; all.len()], ..Assignment::default() };
        // Numbers have no identity but their place.
        let is_table = self.length == Some(self.len()) && self.forest.is_numeric(self.list);
        let mut open = Vec::new();
        for (at, sought) in all.iter().enumerate() {
            let index = match sought.key {
                Some(key) => keys.get(self.forest, key).flatten(),
                None if sought.is_pinned || is_table => self.shifted(sought.number, 0),
                None => {
                    open.push(at);
                    None
                }
            };
            index.into_iter().for_each(|index| assignment.take(at, sought, index, true));
        }
        let mut ambiguous = FxHashSet::default();
        for peers in self.candidates(&open, &assignment.found, added).chunk_by(|one, other| one.score == other.score) {
            let is_allowed = |assignment: &Assignment, &Candidate { at, index, is_distinct, .. }: &Candidate| {
                assignment.is_free(at, index) && (is_distinct || assignment.is_in_order(at, index))
            };
            let peers = Vec::from_iter(
                peers.iter().filter(|peer| !ambiguous.contains(&peer.at) && is_allowed(&assignment, peer)),
            );
            let mut rivals = FxHashMap::<(bool, usize), usize>::default();
            let claims = |peer: &Candidate| [(false, peer.at), (true, peer.index)];
            peers.iter().flat_map(|peer| claims(peer)).for_each(|claim| *rivals.entry(claim).or_default() += 1);
            for peer in peers {
                if claims(peer).iter().any(|claim| rivals[claim] > 1) {
                    ambiguous.insert(peer.at);
                } else if is_allowed(&assignment, peer) {
                    assignment.take(peer.at, &all[peer.at], peer.index, peer.is_exact);
                }
            }
        }
        open.into_iter().for_each(|at| _ = self.interpolate(at, &mut assignment));
        assignment.found
    }

    /// Places an item between two found ones, or the list's ends, that are as far apart as they were.
    fn interpolate(&self, at: usize, assignment: &mut Assignment) -> Option<()> {
        let shift = |(&at, &index): (&usize, &usize)| index as isize - self.sought[at].number as isize;
        let [before, after] = assignment.neighbours(at).map(|neighbour| neighbour.map(shift));
        let shift = after.or(self.length.map(|length| self.len() as isize - length as isize))?;
        let sought = &self.sought[at];
        let index = self.shifted(sought.number, shift).filter(|_| before.unwrap_or(0) == shift)?;
        let fit = self.fit(sought, index);
        let is_alike =
            fit.matched * 2 > sought.features.len() && before.or(after).is_some() && !self.arrived.contains(&index);
        (assignment.is_free(at, index) && (fit.is_exact || is_alike))
            .then(|| assignment.take(at, sought, index, fit.is_exact))
    }
}

struct Candidate {
    score: u32,
    /// Which sought item it is for.
    at: usize,
    index: usize,
    is_exact: bool,
    /// Its values alone identify it, wherever it has been moved.
    is_distinct: bool,
}

#[derive(Default)]
struct Assignment {
    found: Vec<Option<Found>>,
    taken: FxHashSet<usize>,
    /// The places of those that are in order.
    order: BTreeMap<usize, usize>,
}

impl Assignment {
    fn neighbours(&self, at: usize) -> [Option<(&usize, &usize)>; 2] {
        [self.order.range(..at).next_back(), self.order.range(at..).next()]
    }

    fn is_free(&self, at: usize, index: usize) -> bool {
        self.found[at].is_none() && !self.taken.contains(&index)
    }

    fn is_in_order(&self, at: usize, index: usize) -> bool {
        let [before, after] = self.neighbours(at);
        before.is_none_or(|(_, &before)| before < index) && after.is_none_or(|(_, &after)| index < after)
    }

    fn take(&mut self, at: usize, sought: &Sought, index: usize, is_exact: bool) {
        if self.taken.insert(index) {
            let is_in_order = !sought.is_moved && self.is_in_order(at, index);
            self.order.extend(is_in_order.then_some((at, index)));
            self.found[at] = Some(Found { index, is_exact, is_in_order });
        }
    }
}
