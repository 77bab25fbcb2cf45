//! Finds which of an array's old items each item of the tree is.

use crate::edit::compare::{Differences, is_same};
use crate::edit::tree::Tree;
use crate::value::Value;

/// Searching stops after so many comparisons, and this many more for each item.
const MOST_COMPARISONS: usize = 200_000;
const COMPARISONS_PER_ITEM: usize = 8;

/// For each of `trees`, the place of its old item, or none if it is new.
pub(super) fn pair(old: &[Value], trees: &[Tree], differences: &Differences) -> Vec<Option<usize>> {
    let budget = MOST_COMPARISONS + COMPARISONS_PER_ITEM * old.len();
    let mut pairing =
        Pairing { old, trees, differences, pairs: vec![None; trees.len()], taken: vec![false; old.len()], budget };
    if old.len() == trees.len() {
        (0..old.len()).for_each(|index| _ = pairing.take_if_same(index, index));
    } else {
        let shorter = old.len().min(trees.len());
        let head = (0..shorter).take_while(|&index| pairing.take_if_same(index, index)).count();
        _ = (1..=shorter - head).all(|back| pairing.take_if_same(trees.len() - back, old.len() - back));
    }
    // Numbers have no identity, and edits to them are not moves.
    if old.len() != trees.len() || trees.iter().any(|tree| !tree.is_scalar()) {
        pairing.find_moved();
    }
    pairing.find_edited();
    pairing.pairs
}

struct Pairing<'p, 'd> {
    old: &'p [Value<'d>],
    trees: &'p [Tree<'p>],
    differences: &'p Differences,
    pairs: Vec<Option<usize>>,
    taken: Vec<bool>,
    budget: usize,
}

impl Pairing<'_, '_> {
    fn take(&mut self, tree: usize, old: usize) {
        (self.pairs[tree], self.taken[old]) = (Some(old), true);
    }

    fn take_if_same(&mut self, tree: usize, old: usize) -> bool {
        let is_match = !self.taken[old] && self.differences.is_same(self.old[old], self.trees[tree]);
        if is_match {
            self.take(tree, old);
        }
        is_match
    }

    fn unpaired(&self) -> (Vec<usize>, Vec<usize>) {
        let trees = (0..self.trees.len()).filter(|&index| self.pairs[index].is_none());
        (trees.collect(), (0..self.old.len()).filter(|&index| !self.taken[index]).collect())
    }

    /// Items that are as they were. The search for each goes on from where the last was found.
    fn find_moved(&mut self) {
        let (trees, free) = self.unpaired();
        let mut next = 0;
        for tree in trees {
            let reach = free.len().min(self.budget.max(COMPARISONS_PER_ITEM));
            let found = (next..next + reach).position(|at| self.take_if_same(tree, free[at % free.len()]));
            self.budget = self.budget.saturating_sub(found.unwrap_or(reach));
            next += found.map_or(0, |steps| steps + 1);
        }
    }

    /// What is left is paired in order where the numbers agree, and else by the fields that are alike.
    fn find_edited(&mut self) {
        let (trees, free) = self.unpaired();
        if trees.len() == free.len() || trees.len().saturating_mul(free.len()) > MOST_COMPARISONS / 10 {
            trees.into_iter().zip(free).for_each(|(tree, old)| self.take(tree, old));
            return;
        }
        let mut likeness = Vec::new();
        for &old in &free {
            let fields = self.old[old].entries();
            for &tree in &trees {
                let is_alike = |(name, field): &&(String, Value)| {
                    self.trees[tree].get(name).is_some_and(|part| is_same(*field, part))
                };
                likeness.push((
                    std::cmp::Reverse(fields.iter().filter(is_alike).count()),
                    tree.abs_diff(old),
                    tree,
                    old,
                ));
            }
        }
        likeness.sort_unstable();
        for (_, _, tree, old) in likeness {
            if self.pairs[tree].is_none() && !self.taken[old] {
                self.take(tree, old);
            }
        }
    }
}
