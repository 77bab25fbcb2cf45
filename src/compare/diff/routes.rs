//! Keeps changes by the pair of structs or arrays that they are in, and names each by its shortest path.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Change;
use crate::interp::push_name;

/// An old struct or array and the new one that it is compared with.
pub(super) type PairId = usize;

/// What holds the roots.
pub(super) const TOP: PairId = 0;

#[derive(Clone)]
pub(super) enum Step<'a> {
    Root,
    Name(Cow<'a, str>),
    Index(usize),
}

impl Step<'_> {
    pub(super) fn push_to(&self, path: &mut String) {
        match self {
            Step::Root => {}
            Step::Name(name) => push_name(path, name),
            Step::Index(index) => _ = write!(path, "{}[{index}]", if path.is_empty() { "_" } else { "" }),
        }
    }
}

/// What tells that two paths have met the same change.
#[derive(Copy, Clone)]
pub(super) struct Sameness {
    pub(super) hash: u64,
    /// The value may be reached in another way. Bit fields have the same place and are not the same.
    pub(super) may_repeat: bool,
}

enum Target {
    Pair(PairId),
    Change(usize),
}

struct Edge<'a> {
    holder: PairId,
    step: Step<'a>,
    target: Target,
}

#[derive(Default)]
pub(super) struct Routes<'a> {
    /// Those of one holder are in tree order.
    edges: Vec<Edge<'a>>,
    /// Their paths are empty until the end.
    changes: Vec<(Option<Change>, Option<Sameness>)>,
}

impl<'a> Routes<'a> {
    /// Grows with each edge, so it tells whether anything has been added.
    pub(super) fn len(&self) -> usize {
        self.edges.len()
    }

    pub(super) fn add_pair(&mut self, holder: PairId, step: Step<'a>, pair: PairId) {
        self.edges.push(Edge { holder, step, target: Target::Pair(pair) });
    }

    pub(super) fn add_change(&mut self, holder: PairId, step: Step<'a>, change: Change, sameness: Option<Sameness>) {
        self.edges.push(Edge { holder, step, target: Target::Change(self.changes.len()) });
        self.changes.push((Some(change), sameness));
    }

    /// Each change once, in tree order.
    pub(super) fn finish(mut self) -> Vec<Change> {
        self.edges.sort_by_key(|edge| edge.holder);
        let edges = &self.edges;
        let edges_of =
            |pair| edges.partition_point(|edge| edge.holder < pair)..edges.partition_point(|edge| edge.holder <= pair);

        let samenesses = self.changes.iter().filter_map(|(_, sameness)| *sameness);
        let mut repeating =
            FxHashMap::from_iter(samenesses.filter(|same| same.may_repeat).map(|same| (same.hash, true)));
        let mut is_shortest = vec![false; edges.len()];
        let (mut waiting, mut reached) = (VecDeque::from([TOP]), FxHashSet::default());
        while let Some(holder) = waiting.pop_front() {
            for at in edges_of(holder) {
                is_shortest[at] = match edges[at].target {
                    Target::Pair(pair) => reached.insert(pair),
                    Target::Change(change) => {
                        let is_first = self.changes[change].1.and_then(|same| repeating.get_mut(&same.hash));
                        is_first.is_none_or(std::mem::take)
                    }
                };
                if let (true, Target::Pair(pair)) = (is_shortest[at], &edges[at].target) {
                    waiting.push_back(*pair);
                }
            }
        }

        let (mut changes, mut path) = (Vec::with_capacity(self.changes.len()), String::new());
        let mut open = vec![(edges_of(TOP), 0)];
        while let Some((rest, length)) = open.last_mut() {
            let Some(at) = rest.find(|&at| is_shortest[at]) else {
                open.pop();
                continue;
            };
            path.truncate(*length);
            edges[at].step.push_to(&mut path);
            match edges[at].target {
                Target::Pair(pair) => open.push((edges_of(pair), path.len())),
                Target::Change(change) => {
                    let path = if path.is_empty() { "_root".to_owned() } else { path.clone() };
                    changes.extend(self.changes[change].0.take().map(|change| Change { path, ..change }));
                }
            }
        }
        changes
    }
}
