//! Edits, removes, adds and moves the items of a list.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::apply::Applier;
use super::locate::{Feature, Found, Keys, Locator, Sought};
use super::{Change, Field, Item, Ranks};
use crate::compare::forest::{Form, NodeId, Part, Path, Step};

/// So many of an item's changed values help to find it, from at most so deep in it.
const MOST_CHANGED_FEATURES: usize = 32;
const DEEPEST_FEATURE: u64 = 16;
/// A gap is placed by so many items on each side.
const REACH: usize = 3;
/// So many items of a gap are searched for one that was to be removed.
const MOST_SEARCHED: usize = 256;

/// A list of the file, and where the patch's items are in it. Those go by their places in `items`.
struct List<'l> {
    node: NodeId,
    len: usize,
    items: &'l [Item],
    step: fn(usize) -> Step,
    keys: Keys,
    sought: Vec<Sought>,
    found: Vec<Option<Found>>,
    /// The items that stay, by rank, each with its place in `sought`.
    staying: FxHashMap<usize, (usize, usize)>,
    /// By side.
    ranks: [Ranks; 2],
    /// How many items stay, if the patch says.
    staying_count: Option<usize>,
    /// The file's items that are known to be one of the patch's.
    claimed: FxHashSet<usize>,
    /// None for an item that goes.
    parts: Vec<Option<Part>>,
    /// The items that come, by the index that they go before.
    arrivals: BTreeMap<usize, Vec<Part>>,
}

/// What lies between two items that stay and were next to each other.
struct Gap {
    /// The file's items there that are none of the patch's context.
    strangers: Vec<usize>,
    /// Where an item is to be put. None if the context is not found.
    index: Option<usize>,
}

impl Applier<'_> {
    pub(super) fn items(
        &mut self,
        items: &[Item],
        length: Option<usize>,
        node: NodeId,
        step: fn(usize) -> Step,
    ) -> NodeId {
        let (mut list, is_applied) = self.find(items, length, node, step);
        for (at, item) in items.iter().enumerate() {
            self.edit_item(&mut list, at, item);
        }
        if is_applied {
            self.tally.present += items.iter().filter(|item| !item.stays()).count();
        } else {
            self.rearrange(&mut list);
        }
        let mut parts = Vec::with_capacity(list.len);
        for (index, part) in list.parts.into_iter().chain([None]).enumerate() {
            parts.extend(list.arrivals.remove(&index).into_iter().flatten().chain(part));
        }
        self.forest.assemble(node, &parts)
    }

    /// Also says whether the list is just as the patch leaves it.
    fn find<'l>(
        &mut self,
        items: &'l [Item],
        length: Option<usize>,
        node: NodeId,
        step: fn(usize) -> Step,
    ) -> (List<'l>, bool) {
        let (from, keys, len) = (self.from, Keys::of(self.forest, node), self.forest.tree(node).len());
        let ranks = [0, 1].map(|side| Ranks::of(items, side));
        let staying_count = length.map(|length| ranks[0].rank(length));
        let length_of = |side: usize| staying_count.map(|count| count + ranks[side].others.len());
        let (order, sought) = self.sought(items, from, length.is_some());
        let is_at = |this: &mut Self, side: usize, sought: &[Sought]| {
            let mut wholes = items.iter().filter_map(|item| item.value.zip(item.numbers[side]));
            Locator::new(this.forest, node, sought, length_of(side)).is_untouched(&keys)
                && wholes.all(|(value, number)| this.is(value, this.forest.part(node, number)))
        };
        let side = is_at(self, from, &sought).then_some(from).or_else(|| {
            let other = length.map(|_| self.sought(items, 1 - from, true).1)?;
            is_at(self, 1 - from, &other).then_some(1 - from)
        });
        let mut found = vec![None; items.len()];
        if let Some(side) = side {
            for (item, found) in items.iter().zip(&mut found) {
                *found = item.numbers[side].map(|index| Found { index, is_exact: true, is_in_order: true });
                if let Some((value, index)) = item.value.zip(item.numbers[side]) {
                    self.bind(value, self.forest.part(node, index));
                }
            }
        } else {
            let (numbers, others) = self.sought(items, 1 - from, true);
            let added = numbers.into_iter().zip(others).filter(|&(at, _)| items[at].value.is_some());
            let added = Vec::from_iter(added.map(|(_, sought)| sought));
            let places = Locator::new(self.forest, node, &sought, length_of(from)).locate(&keys, &added);
            order.iter().zip(places).for_each(|(&at, place)| found[at] = place);
        }
        let staying = order.iter().enumerate().filter(|&(_, &at)| items[at].stays());
        let staying = staying.map(|(place, &at)| (ranks[from].rank(sought[place].number), (at, place))).collect();
        let kept = items.iter().zip(&found).filter(|(item, _)| item.value.is_none());
        let claimed = kept.filter_map(|(_, found)| found.map(|found| found.index)).collect();
        let parts = self.forest.parts(node).map(|part| Some((self.forest.name(part), part))).collect();
        let arrivals = BTreeMap::new();
        let list = List {
            node,
            len,
            items,
            step,
            keys,
            sought,
            found,
            staying,
            ranks,
            staying_count,
            claimed,
            parts,
            arrivals,
        };
        (list, side == Some(1 - from))
    }

    /// The items that a side has, in order: their places in `items`, and what identifies them.
    fn sought(&self, items: &[Item], side: usize, has_length: bool) -> (Vec<usize>, Vec<Sought>) {
        let mut numbers = Vec::from_iter((0..items.len()).filter_map(|at| Some((items[at].numbers[side]?, at))));
        numbers.sort_unstable();
        let sought = numbers.into_iter().map(|(number, at)| {
            let Item { key, is_repeated, is_moved, ref context, .. } = items[at];
            let features = if key.is_some() { Vec::new() } else { self.features(&items[at], side) };
            let is_pinned = !has_length && context.is_empty();
            (at, Sought { number, key, features, is_repeated, is_moved, is_pinned })
        });
        sought.unzip()
    }

    /// An item's context, and the scalars that the patch changes in its fields.
    fn features(&self, item: &Item, side: usize) -> Vec<Feature> {
        let whole = item.value.filter(|&value| !matches!(self.forest.form(value), Form::Link(_)));
        let leaves = item.context.iter().cloned().chain(whole.into_iter().flat_map(|value| self.forest.leaves(value)));
        let mut features = Vec::from_iter(leaves.map(|leaf| Feature { path: leaf.path, values: [leaf.node; 2] }));
        let most = features.len() + MOST_CHANGED_FEATURES;
        let mut waiting = std::collections::VecDeque::from_iter(item.edit.map(|id| (Path::default(), id)));
        while let Some((path, id)) = waiting.pop_front().filter(|_| features.len() < most) {
            match &self.script[id].change {
                Change::Replace(both) if both.iter().all(|&value| self.forest.form(value) == Form::Scalar) => {
                    features.push(Feature { path, values: [both[side], both[1 - side]] });
                }
                Change::Fields(fields) if path.depth() < DEEPEST_FEATURE => {
                    waiting.extend(fields.iter().filter_map(|(&name, field)| match *field {
                        Field::Edited(id) => Some((path.join(Step::Field(name)), id)),
                        Field::Sole { .. } => None,
                    }));
                }
                _ => {}
            }
        }
        features
    }

    fn edit_item(&mut self, list: &mut List, at: usize, item: &Item) {
        if item.edit.is_none() && !item.is_moved {
            return;
        }
        let Some(Found { index, is_exact, .. }) = list.found[at] else { return self.reject_missing(list, item) };
        self.inside((list.step)(index), |this| {
            let (part, made) = (this.forest.part(list.node, index), this.tally.made);
            list.parts[index] = Some((this.forest.name(part), item.edit.map_or(part, |id| this.edit(id, part))));
            if !is_exact && this.tally.made > made {
                let path = this.path.text(this.forest);
                this.tally
                    .warnings
                    .push(format!("{path} has other changes too; it is taken for the item that the patch means"));
            }
        });
    }

    fn reject_missing(&mut self, list: &List, item: &Item) {
        let cause = match item.key {
            Some(key) if list.keys.get(self.forest, key).is_some() => {
                format!("several items have the key {}", self.forest.buf.text(key))
            }
            Some(key) => format!("no item has the key {}", self.forest.buf.text(key)),
            None if list.staying_count.is_none() && item.context.is_empty() => format!("there are only {}", list.len),
            None if item.is_repeated => "this item is gone, or cannot be told from others like it".to_owned(),
            None => "this item is gone, or has changed too much to be found".to_owned(),
        };
        self.inside((list.step)(item.numbers[self.from].unwrap_or_default()), |this| this.reject(cause));
    }

    fn rearrange(&mut self, list: &mut List) {
        let (items, from, to) = (list.items, self.from, 1 - self.from);
        let mut unremoved = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let Some((value, number)) = item.value.zip(item.numbers[from]) else { continue };
            match list.found[at].map(|found| (found.index, self.forest.part(list.node, found.index))) {
                Some((index, part)) if self.is(value, part) => {
                    self.bind(value, part);
                    self.tally.made += 1;
                    list.parts[index] = None;
                    list.claimed.insert(index);
                }
                _ => unremoved.push((at, value, list.ranks[from].rank(number))),
            }
        }
        let coming = (0..items.len()).filter(|&at| !items[at].stays());
        let mut coming = Vec::from_iter(coming.filter_map(|at| Some((items[at].numbers[to]?, at))));
        coming.sort_unstable();
        let coming = Vec::from_iter(coming.into_iter().map(|(number, at)| (list.ranks[to].rank(number), at)));
        for group in coming.chunk_by(|one, other| one.0 == other.0) {
            self.insert(list, group[0].0, group.iter().map(|&(_, at)| at).collect());
        }
        for group in unremoved.chunk_by(|one, other| one.2 == other.2) {
            let gap = self.gap(list, group[0].2, group.len());
            group.iter().for_each(|&(at, value, _)| self.check_gone(list, at, value, &gap));
        }
    }

    /// Accounts for an item that was to be removed and is not there as the patch has it.
    fn check_gone(&mut self, list: &List, at: usize, value: NodeId, gap: &Gap) {
        let (item, part) = (&list.items[at], |this: &Self, index| this.forest.part(list.node, index));
        if let Some(Found { index, .. }) = list.found[at].filter(|found| !list.claimed.contains(&found.index)) {
            let found = part(self, index);
            let difference = self.forest.mismatch([value, found]).first.filter(|(path, _)| path != "_root");
            return self.inside((list.step)(index), |this| match difference {
                Some((path, [old, new])) => {
                    let (old, new) = (this.forest.show(old, new), this.forest.show(new, old));
                    this.reject(format!("it is to be removed, but its {path} was changed from {old} to {new}"));
                }
                None => this.reject_value(Some(value), Some(found)),
            });
        }
        let is_gone = match item.key {
            Some(key) => list.keys.get(self.forest, key).is_none(),
            None => !gap.strangers.iter().take(MOST_SEARCHED).any(|&index| self.is(value, part(self, index))),
        };
        if is_gone && gap.index.is_some() { self.tally.present += 1 } else { self.reject_missing(list, item) }
    }

    /// The gap before the item of this rank, where `count` items are looked for.
    fn gap(&self, list: &List, rank: usize, count: usize) -> Gap {
        let locator = Locator::new(self.forest, list.node, &list.sought, None);
        let mut lost = Vec::new();
        // The nearest item that was found in order, and how many lie between.
        let mut nearest = |ranks: &mut dyn Iterator<Item = usize>| {
            let neighbours = ranks.map_while(|rank| list.staying.get(&rank));
            neighbours.take(REACH).enumerate().find_map(|(between, &(at, place))| {
                lost.extend(list.found[at].is_none().then_some(&list.sought[place]));
                list.found[at].filter(|found| found.is_in_order).map(|found| (found.index, between))
            })
        };
        let (before, after) = (nearest(&mut (0..rank).rev()), nearest(&mut (rank..)));
        let has_context = [rank.wrapping_sub(1), rank]
            .iter()
            .any(|rank| list.staying.get(rank).is_some_and(|&(_, place)| !list.sought[place].is_pinned));
        let (is_first, is_last, room) = (rank == 0, list.staying_count == Some(rank), count + lost.len());
        let numbered = rank.checked_sub(1).map_or(0, |rank| list.ranks[self.from].number(rank) + 1);
        let (index, range): (_, Range<usize>) = match (before, after) {
            _ if !has_context && is_first && is_last => (Some(list.len), 0..list.len),
            _ if !has_context => (Some(numbered).filter(|&index| index <= list.len), numbered..numbered + room),
            (None, None) => (None, 0..0),
            _ => {
                let start = before.map(|(index, _)| index + 1).or(is_first.then_some(0));
                let end = after.map(|(index, _)| index).or(is_last.then_some(list.len));
                let start = start.unwrap_or_else(|| end.unwrap_or_default().saturating_sub(room));
                let end = end.unwrap_or(start + room).min(list.len);
                let index = match (before, after) {
                    _ if is_last => end,
                    _ if is_first => start,
                    (Some((_, 0)), _) => start,
                    (_, Some((_, between))) => end.saturating_sub(between).max(start),
                    (before, None) => (start + before.map_or(0, |(_, between)| between)).min(end),
                };
                (Some(index), start..end)
            }
        };
        let is_stranger = |&index: &usize| {
            let own = lost.iter().position(|sought| sought.key.is_none() && locator.is_exact(sought, index));
            own.map(|own| lost.swap_remove(own)).is_none()
        };
        let strangers = (range.start..range.end.min(list.len)).filter(|index| !list.claimed.contains(index));
        Gap { strangers: strangers.filter(is_stranger).collect(), index }
    }

    /// Puts added and moved items before the item of this rank, unless they are there.
    fn insert(&mut self, list: &mut List, rank: usize, mut group: Vec<usize>) {
        let items = list.items;
        let gap = self.gap(list, rank, group.len());
        group.retain(|&at| match (items[at].value, items[at].key.and_then(|key| list.keys.get(self.forest, key))) {
            (Some(value), Some(index)) if index.is_none_or(|index| list.parts[index].is_some()) => {
                self.check_present(list, at, value, index);
                false
            }
            (value, _) => value.is_some() || list.found[at].is_some(),
        });
        if let Some(places) = self.places_in(list, &group, &gap, rank) {
            for (&at, index) in group.iter().zip(places) {
                items[at].value.into_iter().for_each(|value| self.bind(value, self.forest.part(list.node, index)));
                list.claimed.insert(index);
            }
            return self.tally.present += group.len();
        }
        let has_keys = group.iter().all(|&at| items[at].key.is_some());
        let Some(index) = gap.index.or(has_keys.then_some(list.len)) else {
            let cause = "the items that it goes between are not there".to_owned();
            let number = items[group[0]].numbers[1 - self.from].unwrap_or_default();
            return self.inside((list.step)(number), |this| this.reject(cause));
        };
        self.tally.made += group.len();
        for at in group {
            let moved = || list.parts[list.found[at]?.index].take();
            let key = items[at].key;
            list.arrivals.entry(index).or_default().extend(items[at].value.map(|value| (key, value)).or_else(moved));
        }
    }

    /// Accounts for an added item whose key the list has.
    fn check_present(&mut self, list: &mut List, at: usize, value: NodeId, index: Option<usize>) {
        let part = index.map(|index| self.forest.part(list.node, index));
        if let Some(part) = part.filter(|&part| self.is(value, part)) {
            self.bind(value, part);
            list.claimed.extend(index);
            return self.tally.present += 1;
        }
        let Item { key, numbers, .. } = list.items[at];
        let cause = format!("another item has the key {}", key.map_or("", |key| self.forest.buf.text(key)));
        self.inside((list.step)(index.or(numbers[1 - self.from]).unwrap_or_default()), |this| this.reject(cause));
    }

    /// Where the items of a group are, if all are in their gap and in order.
    fn places_in(&mut self, list: &List, group: &[usize], gap: &Gap, rank: usize) -> Option<Vec<usize>> {
        let bound = |rank: usize| list.found[list.staying.get(&rank)?.0].map(|found| found.index);
        let (mut strangers, mut last) = (gap.strangers.iter().copied(), rank.checked_sub(1).and_then(bound));
        let has_bounds = (rank == 0 || last.is_some()) && (list.staying_count == Some(rank) || bound(rank).is_some());
        let places = group.iter().map(|&at| {
            let index = match list.items[at].value {
                Some(value) => {
                    strangers.find(|&index| Some(index) > last && self.is(value, self.forest.part(list.node, index)))
                }
                None => list.found[at]
                    .map(|found| found.index)
                    .filter(|&index| has_bounds && Some(index) > last && bound(rank).is_none_or(|end| index < end)),
            };
            last = index;
            index
        });
        places.collect()
    }
}
