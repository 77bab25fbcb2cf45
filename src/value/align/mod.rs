//! Decides which items of two arrays belong together, from their hashes.
//!
//! First come the runs that both share, then the equal items that moved, and last the pairs
//! among the rest that are most alike. Each step takes close to linear time.

mod likeness;
mod runs;

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use likeness::Sketch;
pub(crate) use runs::{common_suffix, first_difference, longest_rising};

use self::runs::Match;

/// What became of some items, by their old and new numbers.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    /// A run whose hashes are equal.
    Same {
        old: usize,
        new: usize,
        length: usize,
    },
    /// Equal hashes, out of order.
    Moved {
        old: usize,
        new: usize,
    },
    Edited {
        old: usize,
        new: usize,
    },
    Removed(usize),
    Added(usize),
}

/// What the hashes are of.
pub(crate) enum Items<'s> {
    /// Items with different keys never belong together.
    Keys,
    /// Numbers and the like, which only their position relates.
    Scalars,
    Containers {
        /// Gives the sketch of an item on side 0, the old, or side 1.
        sketch: &'s dyn Fn(usize, usize) -> Sketch,
        /// Items that share next to nothing are taken as removed and added.
        may_replace: bool,
    },
}

/// The pieces in the new order, with a removed item where it was.
pub(crate) fn align(old: &[u64], new: &[u64], items: &Items) -> Vec<Piece> {
    let (runs, moves) = match runs::sole_move(old, new) {
        Some((runs, moved)) => (runs, vec![moved]),
        None => match_leftovers(old, new, runs::common(old, new), items),
    };
    let moved_from = FxHashMap::from_iter(moves.iter().map(|&(old, new)| (new, old)));
    let moved_to = FxHashMap::from_iter(moves);
    let mut pieces = Vec::new();
    for (olds, news, run) in stretches(&runs, old.len(), new.len()) {
        let arrivals = news.clone().filter_map(|new| Some((*moved_from.get(&new)?, new)));
        let mut arrivals = arrivals.peekable();
        let olds = Vec::from_iter(olds.filter(|old| !moved_to.contains_key(old)));
        let news = Vec::from_iter(news.filter(|new| !moved_from.contains_key(new)));
        for piece in pair_up(&olds, &news, items) {
            if let Piece::Edited { new: next, .. } | Piece::Added(next) = piece {
                while let Some((old, new)) = arrivals.next_if(|&(_, new)| new < next) {
                    pieces.push(Piece::Moved { old, new });
                }
            }
            pieces.push(piece);
        }
        pieces.extend(arrivals.map(|(old, new)| Piece::Moved { old, new }));
        pieces.extend(run.map(|Match { old, new, length }| Piece::Same { old, new, length }));
    }
    if matches!(items, Items::Scalars) && old.len() == new.len() {
        let edits = pieces.iter().filter(|piece| !matches!(piece, Piece::Same { .. })).count();
        if old.iter().zip(new).filter(|(old, new)| old != new).count() < 2 * edits {
            return in_place(old, new);
        }
    }
    if matches!(items, Items::Containers { .. }) {
        join_as_moves(&mut pieces, old, new);
    }
    pieces
}

/// One of many equal items that has turned out to be no edit has moved, if one like it is added.
fn join_as_moves(pieces: &mut Vec<Piece>, old: &[u64], new: &[u64]) {
    let mut removed = FxHashMap::<u64, VecDeque<usize>>::default();
    for piece in pieces.iter() {
        if let Piece::Removed(at) = *piece {
            removed.entry(old[at]).or_default().push_back(at);
        }
    }
    let mut moved = FxHashSet::default();
    for piece in pieces.iter_mut() {
        if let Piece::Added(at) = *piece
            && let Some(from) = removed.get_mut(&new[at]).and_then(VecDeque::pop_front)
        {
            moved.insert(from);
            *piece = Piece::Moved { old: from, new: at };
        }
    }
    pieces.retain(|piece| !matches!(piece, Piece::Removed(at) if moved.contains(at)));
}

/// Pairs each item with the one of the same number.
fn in_place(old: &[u64], new: &[u64]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for at in 0..old.len() {
        match (old[at] == new[at], pieces.last_mut()) {
            (true, Some(Piece::Same { length, .. })) => *length += 1,
            (true, _) => pieces.push(Piece::Same { old: at, new: at, length: 1 }),
            (false, _) => pieces.push(Piece::Edited { old: at, new: at }),
        }
    }
    pieces
}

/// The old and the new items before each run, and those after the last.
fn stretches(
    runs: &[Match],
    olds: usize,
    news: usize,
) -> impl Iterator<Item = (Range<usize>, Range<usize>, Option<Match>)> {
    let starts = [(0, 0)].into_iter().chain(runs.iter().map(|run| (run.old + run.length, run.new + run.length)));
    starts
        .zip(runs.iter().copied().map(Some).chain([None]))
        .map(move |((old, new), run)| (old..run.map_or(olds, |run| run.old), new..run.map_or(news, |run| run.new), run))
}

/// Matches the equal items that no run holds. Gives more runs for those in order, and the moves.
fn match_leftovers(old: &[u64], new: &[u64], mut runs: Vec<Match>, items: &Items) -> (Vec<Match>, Vec<(usize, usize)>) {
    let all = Vec::from_iter(stretches(&runs, old.len(), new.len()));
    let mut arriving = FxHashMap::<u64, Candidates>::default();
    for (stretch, (_, news, _)) in all.iter().enumerate() {
        news.clone().for_each(|at| arriving.entry(new[at]).or_default().places.push_back((at, stretch)));
    }
    if all.iter().all(|(olds, ..)| olds.clone().all(|at| !arriving.contains_key(&old[at]))) {
        return (runs, Vec::new());
    }
    old.iter().for_each(|hash| _ = arriving.get_mut(hash).map(|candidates| candidates.copies += 1));
    // Where as many items came as went, one of many equal items was more likely edited than moved.
    let is_even = |stretch: usize| all[stretch].0.len() == all[stretch].1.len();
    let mut gone = Vec::from_iter(all.iter().flat_map(|(olds, ..)| &old[olds.clone()]));
    let mut come = Vec::from_iter(all.iter().flat_map(|(_, news, _)| &new[news.clone()]));
    [&mut gone, &mut come].into_iter().for_each(|hashes| hashes.sort_unstable());
    let is_only_sorted = gone == come;
    let (mut staying, mut moves) = (Vec::new(), Vec::new());
    for (from, (olds, ..)) in all.iter().enumerate() {
        for at in olds.clone() {
            let Some(Candidates { places, copies }) = arriving.get_mut(&old[at]) else { continue };
            let is_telling =
                matches!(items, Items::Keys) || ((*copies == 1 || is_only_sorted) && !matches!(items, Items::Scalars));
            let Some(&(to, stretch)) = places.front() else { continue };
            if is_telling || !(is_even(from) || is_even(stretch)) {
                places.pop_front();
                if stretch == from { &mut staying } else { &mut moves }.push((at, to));
            }
        }
    }
    let mut in_order = longest_rising(&staying).into_iter().peekable();
    for (old, new) in staying {
        match in_order.next_if_eq(&(old, new)) {
            Some(_) => runs.push(Match { old, new, length: 1 }),
            None => moves.push((old, new)),
        }
    }
    runs.sort_by_key(|run| run.old);
    (runs, moves)
}

/// The new items with one hash that no run holds.
#[derive(Default)]
struct Candidates {
    /// Each one's number, and that of its stretch.
    places: VecDeque<(usize, usize)>,
    /// How many old items have the hash.
    copies: usize,
}

/// Accounts for the items between two runs.
fn pair_up(olds: &[usize], news: &[usize], items: &Items) -> Vec<Piece> {
    let pairs = match items {
        Items::Keys => Vec::new(),
        Items::Containers { sketch, may_replace } if olds.len() * news.len() > 1 => {
            let sketches = |side, items: &[usize]| Vec::from_iter(items.iter().map(|&item| sketch(side, item)));
            likeness::pairs(&sketches(0, olds), &sketches(1, news), *may_replace)
        }
        _ => (0..olds.len().min(news.len())).map(|at| (at, at)).collect(),
    };
    let (mut pieces, mut next) = (Vec::new(), (0, 0));
    for pair in pairs.into_iter().map(Some).chain([None]) {
        let (old, new) = pair.unwrap_or((olds.len(), news.len()));
        pieces.extend(olds[next.0..old].iter().copied().map(Piece::Removed));
        pieces.extend(news[next.1..new].iter().copied().map(Piece::Added));
        pieces.extend(pair.map(|_| Piece::Edited { old: olds[old], new: news[new] }));
        next = (old + 1, new + 1);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Checks that each item is accounted for once and in order, and gives all but the runs.
    fn edits(old: &[u64], new: &[u64], items: &Items) -> Vec<Piece> {
        let (mut olds, mut news) = (Vec::new(), Vec::new());
        let mut pieces = align(old, new, items);
        for &piece in &pieces {
            let (from, to) = match piece {
                Piece::Same { old, new, length } => (old..old + length, new..new + length),
                Piece::Moved { old, new } | Piece::Edited { old, new } => (old..old + 1, new..new + 1),
                Piece::Removed(old) => (old..old + 1, 0..0),
                Piece::Added(new) => (0..0, new..new + 1),
            };
            if matches!(piece, Piece::Same { .. } | Piece::Moved { .. }) {
                assert_eq!(old[from.clone()], new[to.clone()]);
            }
            olds.extend(from);
            news.extend(to);
        }
        olds.sort_unstable();
        assert!(olds.into_iter().eq(0..old.len()) && news.into_iter().eq(0..new.len()));
        pieces.retain(|piece| !matches!(piece, Piece::Same { .. }));
        pieces
    }

    const BLANK: Items = Items::Containers { sketch: &|_, _| Sketch::default(), may_replace: true };

    #[test]
    fn edits_among_equal_items_stay_in_place() {
        let edited = |at| Piece::Edited { old: at, new: at };
        assert_eq!(edits(&[0, 0, 0, 0, 0, 7], &[0, 1, 0, 2, 0, 0], &BLANK), [edited(1), edited(3), edited(5)]);
    }

    #[test]
    fn equal_items_move_too() {
        let count = |old: &[u64], new: &[u64]| {
            let found = edits(old, new, &BLANK);
            let moves = found.iter().filter(|piece| matches!(piece, Piece::Moved { .. })).count();
            (moves, found.len() - moves)
        };
        let old = [8, 9, 8, 1, 2, 3, 9, 4, 5, 6, 7];
        assert_eq!(count(&old, &[8, 9, 9, 1, 2, 3, 8, 4, 5, 6, 7]), (2, 0));
        assert_eq!(count(&old, &[8, 9, 7, 1, 2, 3, 9, 4, 5, 6, 8, 20]), (2, 1));
    }

    #[test]
    fn a_large_block_moves_as_a_whole() {
        let old = Vec::from_iter(0..20_000);
        let mut new = old.clone();
        new[1000..].rotate_left(3000);
        let found = edits(&old, &new, &BLANK);
        assert!(found.len() == 3000 && found.iter().all(|piece| matches!(piece, Piece::Moved { .. })));
    }

    #[test]
    fn thousands_of_insertions_are_found_among_repeated_values() {
        let old =
            Vec::from_iter((0..60_000u64).map(|at| at.wrapping_mul(at).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 59));
        let new = Vec::from_iter(old.chunks(20).flat_map(|chunk| chunk.iter().copied().chain([99])));
        assert_eq!(edits(&old, &new, &Items::Scalars).len(), 3000);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_item_is_accounted_for(
            old in prop::collection::vec(0..12u64, 0..60),
            new in prop::collection::vec(0..12u64, 0..60),
        ) {
            for items in [Items::Keys, Items::Scalars, BLANK] {
                prop_assert_eq!(edits(&old, &new, &items).is_empty(), old == new);
            }
        }
    }
}
