//! Decides which items of two versions belong together, and so whether two links lead to the same value.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Forest, Form, NodeId};
use crate::value::TextId;
use crate::value::align::{Items, Piece, Sketch, align};

/// What became of an item, with its old and its new number.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Aligned {
    /// It may have been edited.
    Kept([usize; 2]),
    Moved([usize; 2]),
    Removed(usize),
    Added(usize),
}

impl Aligned {
    /// Its old and its new number.
    pub(crate) fn numbers(self) -> [Option<usize>; 2] {
        match self {
            Aligned::Kept(both) | Aligned::Moved(both) => both.map(Some),
            Aligned::Removed(old) => [Some(old), None],
            Aligned::Added(new) => [None, Some(new)],
        }
    }
}

/// Pairs one old version with any number of new ones.
#[derive(Default)]
pub(crate) struct Matching {
    /// By the new list, unless each of its items is the old one in that place.
    lists: FxHashMap<NodeId, Rc<[Aligned]>>,
    /// The old value that a new one was, where a link leads to either.
    origins: FxHashMap<NodeId, NodeId>,
    /// The old version is recorded first.
    last_old_group: u32,
}

impl Matching {
    pub(crate) fn add(&mut self, forest: &Forest, roots: [NodeId; 2]) {
        self.last_old_group = roots[0].group;
        let mut waiting = vec![roots];
        while let Some([old, new]) = waiting.pop() {
            if forest.is_target(old) || forest.is_target(new) {
                self.origins.insert(new, old);
            }
            match (forest.form(old), forest.form(new)) {
                _ if forest.targets.is_empty() && forest.hash(old) == forest.hash(new) => {}
                (Form::Struct, Form::Struct) => {
                    let olds = forest.fields(old);
                    waiting
                        .extend(forest.parts(new).filter_map(|new| Some([olds.get(forest, forest.name(new))?, new])));
                }
                (Form::List, Form::List) => {
                    if forest.hash(old) != forest.hash(new) {
                        self.lists.insert(new, alignment(forest, [old, new]).into());
                    }
                    for aligned in self.alignment(forest, new).iter() {
                        if let Aligned::Kept([from, to]) | Aligned::Moved([from, to]) = *aligned {
                            waiting.push([forest.part(old, from), forest.part(new, to)]);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// For a new list that has an old one. They are in the new order, with a removed item where it was.
    pub(crate) fn alignment(&self, forest: &Forest, new: NodeId) -> Rc<[Aligned]> {
        self.lists.get(&new).cloned().unwrap_or_else(|| in_place(forest.tree(new).len()).collect())
    }

    /// The old value that a target was, or else itself.
    pub(crate) fn origin(&self, target: NodeId) -> NodeId {
        self.origins.get(&target).copied().unwrap_or(target)
    }

    /// Whether a target is an old value, or was one.
    pub(crate) fn is_old(&self, target: NodeId) -> bool {
        self.origins.contains_key(&target) || target.group <= self.last_old_group
    }

    pub(crate) fn agree(&self) -> impl Fn(NodeId, NodeId) -> bool {
        |one, other| self.origin(one) == self.origin(other)
    }
}

fn in_place(length: usize) -> impl Iterator<Item = Aligned> {
    (0..length).map(|at| Aligned::Kept([at, at]))
}

impl Forest {
    /// The items of a list by their keys; none for a key that several have.
    pub(crate) fn keys(&self, list: NodeId) -> FxHashMap<TextId, Option<usize>> {
        let mut keys = FxHashMap::default();
        for (index, key) in self.parts(list).enumerate().filter_map(|(index, item)| Some((index, self.name(item)?))) {
            keys.entry(key).and_modify(|known| *known = None).or_insert(Some(index));
        }
        keys
    }

    /// Whether it has only numbers. Those have no identity but their place.
    pub(crate) fn is_numeric(&self, list: NodeId) -> bool {
        self.parts(list).all(|item| self.is_number(item))
    }
}

/// What became of the items of one list in another.
pub(crate) fn alignment(forest: &Forest, lists: [NodeId; 2]) -> Vec<Aligned> {
    let length = forest.tree(lists[0]).len();
    if length == forest.tree(lists[1]).len() && lists.iter().all(|&list| forest.is_numeric(list)) {
        return in_place(length).collect();
    }
    let keys = lists.map(|list| forest.keys(list));
    let sole_key = |item: NodeId| forest.name(item).filter(|key| keys.iter().all(|keys| keys.get(key) != Some(&None)));
    let hash = |item: NodeId| sole_key(item).map_or_else(|| forest.hash(item), |key| forest.hash_text(key));
    let hashes = lists.map(|list| Vec::from_iter(forest.parts(list).map(hash)));
    let item = |side: usize, at: usize| forest.part(lists[side], at);
    let sketch = |side: usize, at: usize| {
        let (mut sketch, leaves) = (Sketch::default(), forest.leaves(item(side, at)));
        leaves.iter().enumerate().for_each(|(place, leaf)| sketch.add(place, forest.feature(leaf)));
        sketch
    };
    let mut all = lists.iter().flat_map(|&list| forest.parts(list));
    let items = match all.clone().all(|item| sole_key(item).is_some()) {
        true => Items::Keys,
        false if all.all(|item| forest.form(item) == Form::Scalar) => Items::Scalars,
        false => Items::Containers { sketch: &sketch, may_replace: true },
    };
    let mut alignment = Vec::new();
    for piece in align(&hashes[0], &hashes[1], &items) {
        match piece {
            Piece::Same { old, new, length } => {
                alignment.extend((0..length).map(|at| Aligned::Kept([old + at, new + at])))
            }
            Piece::Moved { old, new } => alignment.push(Aligned::Moved([old, new])),
            Piece::Edited { old, new } if forest.name(item(0, old)) == forest.name(item(1, new)) => {
                alignment.push(Aligned::Kept([old, new]));
            }
            Piece::Edited { old, new } => alignment.extend([Aligned::Removed(old), Aligned::Added(new)]),
            Piece::Removed(old) => alignment.push(Aligned::Removed(old)),
            Piece::Added(new) => alignment.push(Aligned::Added(new)),
        }
    }
    alignment
}
