//! Finds which of an array's old items each item of the tree is, so that it keeps what the tree does not say.
//!
//! 1. Items with one `key`, or one name in a map, belong together.
//! 2. Without a key, equal items are paired by the aligner that `diff` uses.
//! 3. Edited items, which may have moved too, are paired by record `linkage`.
//! 4. The rest are paired by their places.
//!
//! Where a step has a choice between items whose `residue` differs, the edit is refused.

mod features;
mod linkage;
mod residue;

use rustc_hash::FxHashMap;

use self::features::{Features, key_paths};
use self::linkage::Linkage;
pub(super) use self::residue::Residues;
use crate::edit::check::compare::Differences;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::tree::Tree;
use crate::value::Value;
use crate::value::align::{Items, Piece, align, longest_rising};

/// For each item of the tree, the number of its old item, or none if it is new.
pub(super) type Pairs = Vec<Option<usize>>;

pub(super) fn pair(old: Value, tree: Tree, differences: &Differences, residues: &Residues) -> Result<Pairs> {
    let length = old.len() as usize;
    let in_place = || (0..length).map(Some).collect();
    let holds = |index: usize, test: &dyn Fn(Value, Tree) -> bool| {
        old.document
            .scoped(|| old.part(index as u64).zip(tree.part(index)).is_some_and(|(item, part)| test(item, part)))
    };
    // Numbers have no identity, and one edit is no move.
    if length == tree.len() && tree.is_list() {
        let is_same = |item: Value, part: Tree| differences.is_same(item, part);
        let mut edited = (0..length).filter(|&index| !holds(index, &is_same));
        let keeps_key = |item: Value, part: Tree| {
            let mut fields = key_paths(old).into_iter().filter_map(|path| item.get(&path[0]).zip(part.get(&path[0])));
            fields.all(|(field, part)| is_same(field, part))
        };
        if tree.parts().all(Tree::is_scalar)
            || tree.parts().any(Tree::is_left_out)
            || edited.next().is_none_or(|at| holds(at, &keeps_key) && edited.next().is_none())
        {
            return Ok(in_place());
        }
    }
    let features = Features::of(old, tree);
    let mut pairing =
        Pairing { old, tree, features: &features, residues, pairs: vec![None; tree.len()], taken: vec![false; length] };
    let is_keyed = pairing.by_key();
    if pairing.pairs.contains(&None) && pairing.taken.contains(&false) {
        let outcome = pairing.by_content(is_keyed);
        if (outcome.is_err() || pairing.pairs.contains(&None)) && !is_keyed && pairing.is_edited_in_place() {
            return Ok(in_place());
        }
        outcome?;
    }
    Ok(pairing.pairs)
}

struct Pairing<'p, 'd> {
    old: Value<'d>,
    tree: Tree<'p>,
    features: &'p Features,
    residues: &'p Residues<'p>,
    pairs: Pairs,
    taken: Vec<bool>,
}

/// Two edited items that the aligner has put together.
struct Proposal {
    old: usize,
    new: usize,
    /// As many items come as go between the equal ones around them.
    is_even: bool,
}

impl Pairing<'_, '_> {
    fn take(&mut self, old: usize, new: usize) {
        (self.pairs[new], self.taken[old]) = (Some(old), true);
    }

    fn unpaired(&self) -> (Vec<usize>, Vec<usize>) {
        let olds = (0..self.taken.len()).filter(|&old| !self.taken[old]);
        (olds.collect(), (0..self.pairs.len()).filter(|&new| self.pairs[new].is_none()).collect())
    }

    /// Pairs the items whose key each side has once, and says whether all of the tree's have a key.
    fn by_key(&mut self) -> bool {
        let mut holders: FxHashMap<u64, [Vec<usize>; 2]> = FxHashMap::default();
        for (side, keys) in self.features.keys.iter().enumerate() {
            for (index, key) in keys.iter().enumerate() {
                key.iter().for_each(|&key| holders.entry(key).or_default()[side].push(index));
            }
        }
        for [olds, news] in holders.values() {
            if let ([old], [new]) = (&olds[..], &news[..]) {
                self.take(*old, *new);
            }
        }
        !holders.is_empty() && self.features.keys[1].iter().all(Option::is_some)
    }

    fn by_content(&mut self, is_keyed: bool) -> Result<()> {
        let proposals = self.pair_equal();
        let (olds, news) = self.unpaired();
        let linkage = Linkage::new(self.features, &olds, &news);
        let is_look_alike = self.check_look_alikes(&proposals);
        linkage.sure_pairs().for_each(|(old, new)| self.take(old, new));
        let mut doubtful = Vec::new();
        for &Proposal { old, new, is_even } in &proposals {
            if self.taken[old] || self.pairs[new].is_some() {
                continue;
            }
            let is_other = is_keyed && !self.features.shares_half(old, new);
            if is_even && !is_other && linkage.is_among_best(old, new) {
                self.take(old, new);
            } else {
                doubtful.push((old, new));
            }
        }
        is_look_alike?;
        self.settle(&linkage, &doubtful)
    }

    /// Pairs the equal items, and gives the aligner's view of the others.
    fn pair_equal(&mut self) -> Vec<Proposal> {
        let (olds, news) = self.unpaired();
        let (features, sides) = (self.features, [&olds, &news]);
        let hashes = [0, 1].map(|side| Vec::from_iter(sides[side].iter().map(|&item| features.hash(side, item))));
        let sketch = |side: usize, at: usize| features.sketch(side, sides[side][at]);
        let items = match self.tree.parts().all(Tree::is_scalar) {
            true => Items::Scalars,
            false => Items::Containers { sketch: &sketch, may_replace: false },
        };
        let mut proposals = Vec::new();
        let is_run = |piece: &Piece| matches!(piece, Piece::Same { .. });
        for stretch in align(&hashes[0], &hashes[1], &items).chunk_by(|a, b| is_run(a) == is_run(b)) {
            let is_even = !stretch.iter().any(|piece| matches!(piece, Piece::Added(_) | Piece::Removed(_)));
            for &piece in stretch {
                match piece {
                    Piece::Same { old, new, length } => {
                        (0..length).for_each(|at| self.take(olds[old + at], news[new + at]))
                    }
                    Piece::Moved { old, new } => self.take(olds[old], news[new]),
                    Piece::Edited { old, new } => proposals.push(Proposal { old: olds[old], new: news[new], is_even }),
                    Piece::Removed(_) | Piece::Added(_) => {}
                }
            }
        }
        proposals
    }

    /// Refuses to choose among items that the tree shows alike: which of `a a` is left in `a`, or has moved.
    fn check_look_alikes(&self, proposals: &[Proposal]) -> Result<()> {
        let mut places = vec![None; self.taken.len()];
        self.pairs.iter().enumerate().for_each(|(new, old)| old.iter().for_each(|&old| places[old] = Some(new)));
        let kept = Vec::from_iter(places.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))));
        let mut stays = vec![false; places.len()];
        longest_rising(&kept).into_iter().for_each(|(old, _)| stays[old] = true);
        proposals.iter().filter(|proposal| proposal.is_even).for_each(|proposal| stays[proposal.old] = true);
        let hash = |old: usize| self.features.hash(0, old);
        let mut first_gone: FxHashMap<u64, usize> = FxHashMap::default();
        for old in (0..places.len()).filter(|&old| !stays[old]) {
            let first = *first_gone.entry(hash(old)).or_insert(old);
            let any_moved = places[old].or(places[first]).is_some();
            let neighbours = [old.wrapping_sub(1), old + 1].into_iter().filter(|&next| stays.get(next) == Some(&true));
            let rivals = neighbours.filter(|&next| hash(next) == hash(old)).chain(any_moved.then_some(first));
            for rival in rivals.filter(|&rival| rival != old) {
                let step = if rival < old { usize::MAX } else { 1 };
                let row = std::iter::successors(Some(rival), |at| Some(at.wrapping_add(step)));
                let row = row.take_while(|&at| at == rival || (stays.get(at) == Some(&true) && hash(at) == hash(old)));
                self.check_alike(row.chain([old]), self.tree)?;
            }
        }
        Ok(())
    }

    /// What is left is new, or paired where it makes no difference how.
    fn settle(&mut self, linkage: &Linkage, doubtful: &[(usize, usize)]) -> Result<()> {
        let (free, mut news) = self.unpaired();
        news.retain(|&new| linkage.closest(new).is_some());
        if let Some(part) = news.first().and_then(|&new| self.tree.part(new)).filter(|_| !free.is_empty()) {
            self.check_alike(news.iter().filter_map(|&new| linkage.closest(new)).chain(free.iter().copied()), part)?;
        }
        for &(old, new) in doubtful {
            let is_blank = || self.residues.of(self.old, old, self.tree.part(new)) == Residues::BLANK;
            let is_related = linkage.closest(new).is_some();
            if is_related && news.len() > free.len() && linkage.is_contested(old, new) && !is_blank() {
                let message = format!(
                    "cannot tell which item of the tree is the original's item {old}, which holds more than the tree shows"
                );
                return Err(self.refuse(message, self.tree.part(new).unwrap_or(self.tree)));
            } else if is_related || is_blank() {
                self.take(old, new);
            }
        }
        news.retain(|&new| self.pairs[new].is_none());
        self.unpaired().0.into_iter().zip(news).for_each(|(old, new)| self.take(old, new));
        Ok(())
    }

    /// Whether the items that seem to have moved only came to look like others, among many more that were edited.
    fn is_edited_in_place(&self) -> bool {
        let changed = (0..self.pairs.len()).filter(|&at| self.features.hash(0, at) != self.features.hash(1, at));
        let moved = self.pairs.iter().enumerate().filter(|&(new, old)| old.is_some_and(|old| old != new));
        self.pairs.len() == self.taken.len() && 2 * moved.count() < changed.count() && self.features.keeps_identities()
    }

    /// Refuses unless these old items are alike in all that `part` does not say.
    fn check_alike(&self, mut olds: impl Iterator<Item = usize>, part: Tree) -> Result<()> {
        let model = if part.id() == self.tree.id() { part.part(0) } else { Some(part) };
        let residue = |old| self.residues.of(self.old, old, model);
        let Some((first, own)) = olds.next().map(|first| (first, residue(first))) else { return Ok(()) };
        let Some(other) = olds.find(|&other| residue(other) != own) else { return Ok(()) };
        let (first, second) = (first.min(other), first.max(other));
        let message = format!(
            "cannot tell the original's items {first} and {second} apart in the tree, and they differ in what it does not show"
        );
        Err(self.refuse(message, part))
    }

    fn refuse(&self, message: String, part: Tree) -> Refusal {
        let remedy = if part.is_table() { "keep a column that tells the rows apart" } else { "give the array a `key`" };
        let help = format!("{remedy}, or go in steps: first edit items in place, then add, move or remove them");
        Refusal::new(message).with_help(help).about(&self.old.path()).at(part.span())
    }
}
