//! Picks what is to identify a changed item in another file: its key, or its rarest values and its neighbours'.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Item, Ranks};
use crate::compare::forest::{Aligned, Forest, Leaf, NodeId, Step};

/// How many values are given for a changed item, and for a neighbour.
const OWN_VALUES: usize = 6;
const NEIGHBOUR_VALUES: usize = 3;
/// How many neighbours are given on each side of an item that looks like others.
const MOST_NEIGHBOURS: usize = 3;

/// Takes the changed items by their rows in the alignment. Gives them in order among their neighbours, and the old
/// length unless it is of no use.
pub(super) fn add(
    forest: &Forest,
    lists: [NodeId; 2],
    aligned: &[Aligned],
    changed: FxHashMap<usize, Item>,
) -> (Vec<Item>, Option<usize>) {
    let mut rows = BTreeMap::from_iter(changed);
    if forest.attributes(lists[0]).is_fixed && forest.is_numeric(lists[0]) && rows.values().all(Item::stays) {
        return (rows.into_values().collect(), None);
    }
    let describer = Describer { forest, lists, keys: lists.map(|list| forest.keys(list)), census: OnceCell::new() };
    rows.values_mut().for_each(|item| describer.describe(item, OWN_VALUES));
    let needs_length = rows.values().any(|item| item.key.is_none() || !item.stays());
    let (own_rows, items): (Vec<usize>, Vec<Item>) = rows.into_iter().unzip();
    let staying = Vec::from_iter((0..aligned.len()).filter(|&row| matches!(aligned[row], Aligned::Kept(_))));
    let ranks = [0, 1].map(|side| Ranks::of(&items, side));
    let mut neighbours = Vec::new();
    for item in &items {
        let reach = match item {
            Item { key: Some(_), .. } => usize::from(!item.stays()),
            Item { is_repeated: true, .. } => MOST_NEIGHBOURS,
            _ => 1 + usize::from(!item.stays()),
        };
        for rank in [0, 1].into_iter().filter_map(|side| Some(ranks[side].rank(item.numbers[side]?))) {
            let end = staying.len().min(rank + reach + usize::from(item.stays()));
            neighbours.extend(&staying[rank.saturating_sub(reach)..end]);
        }
    }
    let mut rows = BTreeMap::from_iter(own_rows.into_iter().zip(items));
    for row in neighbours {
        rows.entry(row).or_insert_with(|| {
            let mut item = Item { numbers: aligned[row].numbers(), ..Item::default() };
            describer.describe(&mut item, NEIGHBOUR_VALUES);
            item
        });
    }
    (rows.into_values().collect(), needs_length.then(|| forest.tree(lists[0]).len()))
}

struct Describer<'d> {
    forest: &'d Forest,
    lists: [NodeId; 2],
    keys: [FxHashMap<crate::value::TextId, Option<usize>>; 2],
    /// How many items of each side have a feature, or a signature.
    census: OnceCell<FxHashMap<u64, [u32; 2]>>,
}

impl Describer<'_> {
    /// A hash of all of an item's leaves.
    fn signature(&self, leaves: &[Leaf]) -> u64 {
        leaves.iter().fold(1, |sum, leaf| sum.wrapping_add(self.forest.feature(leaf)))
    }

    fn counts(&self, hash: u64) -> [u32; 2] {
        let census = self.census.get_or_init(|| {
            let mut census = FxHashMap::<u64, [u32; 2]>::default();
            for side in [0, 1] {
                for leaves in self.forest.parts(self.lists[side]).map(|item| self.forest.leaves(item)) {
                    let features = leaves.iter().map(|leaf| self.forest.feature(leaf));
                    features
                        .chain([self.signature(&leaves)])
                        .for_each(|hash| census.entry(hash).or_default()[side] += 1);
                }
            }
            census
        });
        census.get(&hash).copied().unwrap_or_default()
    }

    fn describe(&self, item: &mut Item, most: usize) {
        let forest = self.forest;
        let nodes = [0, 1].map(|side| item.numbers[side].map(|number| forest.part(self.lists[side], number)));
        let key = nodes.iter().flatten().find_map(|&node| forest.name(node));
        item.key = key.filter(|key| self.keys.iter().all(|keys| keys.get(key) != Some(&None)));
        if item.key.is_some() {
            return;
        }
        let leaves = nodes.map(|node| node.map(|node| forest.leaves(node)));
        let is_unique =
            |side: usize, leaves: &[Leaf]| !leaves.is_empty() && self.counts(self.signature(leaves))[side] == 1;
        item.is_repeated = !(0..2).all(|side| leaves[side].as_ref().is_none_or(|leaves| is_unique(side, leaves)));
        let ([Some(olds), _], [_, Some(new)]) = (leaves, nodes) else { return };
        let counts = |leaf: &Leaf| self.counts(forest.feature(leaf));
        let (mut has_rare, mut has_unstated) = (false, false);
        for leaf in olds {
            match forest.at(new, &leaf.path) {
                Some(now) if forest.are_equal([leaf.node, now], &|_, _| true) => item.context.push(leaf),
                // The change itself gives both values.
                Some(node) if item.edit.is_some() && leaf.path.0.iter().all(|step| matches!(step, Step::Field(_))) => {
                    has_rare |= counts(&leaf)[0] == 1 && counts(&Leaf { node, ..leaf })[1] == 1;
                }
                _ => has_unstated = true,
            }
        }
        let frequency = |leaf: &Leaf| counts(leaf).into_iter().max().unwrap_or_default() as usize;
        let mut rarest = Vec::from_iter(item.context.iter().map(frequency).zip(0..));
        rarest.sort_unstable();
        has_rare |= rarest.first().is_some_and(|&(frequency, _)| frequency == 1);
        item.is_repeated |= !has_rare && has_unstated;
        // With no rare value, it takes all those that vary to tell it from the others.
        let longest = self.lists.map(|list| forest.tree(list).len()).into_iter().max().unwrap_or_default();
        let varying = rarest.partition_point(|&(frequency, _)| frequency < longest);
        rarest.truncate(if has_rare || item.is_repeated { most } else { most.max(varying) });
        rarest.sort_unstable_by_key(|&(_, place): &(usize, usize)| place);
        item.context = rarest.into_iter().map(|(_, place)| item.context[place].clone()).collect();
    }
}
