//! Finds the runs that two lists of hashes share, in order.
//!
//! An edit in place costs the same as an insertion here. The usual line diff charges it twice,
//! and so would shift a row of equal records rather than see that one of them was edited.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// The search is exact up to this many edits, and takes time and memory by their square.
const MOST_EXACT_EDITS: usize = 1500;
/// It also gives up after this many comparisons for each item.
const STEPS_PER_ITEM: usize = 16;
/// Past that, it looks this many edits ahead at a time.
const EDITS_AHEAD: usize = 48;

#[derive(Copy, Clone, Debug)]
pub(super) struct Match {
    pub(super) old: usize,
    pub(super) new: usize,
    pub(super) length: usize,
}

#[derive(Default)]
struct Runs(Vec<Match>);

impl Runs {
    fn add(&mut self, old: usize, new: usize, length: usize) {
        match self.0.last_mut() {
            _ if length == 0 => {}
            Some(last) if (last.old + last.length, last.new + last.length) == (old, new) => last.length += length,
            _ => self.0.push(Match { old, new, length }),
        }
    }
}

pub(crate) fn first_difference<T: PartialEq>(old: &[T], new: &[T]) -> usize {
    old.iter().zip(new).take_while(|(old, new)| old == new).count()
}

/// How many items are the same at the ends of both.
pub(crate) fn common_suffix<T: PartialEq>(old: &[T], new: &[T]) -> usize {
    old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count()
}

/// The lengths of what both start with, and of what the rest of both ends with.
fn common_ends(old: &[u64], new: &[u64]) -> (usize, usize) {
    let head = first_difference(old, new);
    (head, common_suffix(&old[head..], &new[head..]))
}

/// The runs and the move, where moving one item is all that it takes.
pub(super) fn sole_move(old: &[u64], new: &[u64]) -> Option<(Vec<Match>, (usize, usize))> {
    let (first, tail) = common_ends(old, new);
    let last = (old.len() - tail).checked_sub(1).filter(|&last| old.len() == new.len() && last > first)?;
    let is_forward = |old: &[u64], new: &[u64]| old[first] == new[last] && old[first + 1..=last] == new[first..last];
    let (between, moved) = match is_forward(old, new) {
        true => ((first + 1, first), (first, last)),
        false => is_forward(new, old).then_some(((first, first + 1), (last, first)))?,
    };
    let mut runs = Runs::default();
    runs.add(0, 0, first);
    runs.add(between.0, between.1, last - first);
    runs.add(last + 1, last + 1, tail);
    Some((runs.0, moved))
}

pub(super) fn common(old: &[u64], new: &[u64]) -> Vec<Match> {
    let (head, tail) = common_ends(old, new);
    let (olds, news) = (head..old.len() - tail, head..new.len() - tail);
    let mut runs = Runs::default();
    runs.add(0, 0, head);
    let search = Search::run(&old[olds.clone()], &new[news.clone()], MOST_EXACT_EDITS);
    if search.is_done {
        search.trace((head, head), &mut runs);
    } else {
        let mut next = (head, head);
        for (from, to) in unique_pairs(old, new, olds.clone(), news.clone()) {
            step_through(&old[..from], &new[..to], next, &mut runs);
            runs.add(from, to, 1);
            next = (from + 1, to + 1);
        }
        step_through(&old[..olds.end], &new[..news.end], next, &mut runs);
    }
    runs.add(olds.end, news.end, tail);
    runs.0
}

/// Goes from `at` to the end of either, each time as far as a few edits can take it.
fn step_through(old: &[u64], new: &[u64], mut at: (usize, usize), runs: &mut Runs) {
    while at.0 < old.len() && at.1 < new.len() {
        at = Search::run(&old[at.0..], &new[at.1..], EDITS_AHEAD).trace(at, runs);
    }
}

/// The most pairs in order among the items that each side has just once.
fn unique_pairs(old: &[u64], new: &[u64], olds: Range<usize>, news: Range<usize>) -> Vec<(usize, usize)> {
    const NOWHERE: usize = usize::MAX;
    const SEVERAL: usize = usize::MAX - 1;
    let note = |place: &mut usize, at| *place = if *place == NOWHERE { at } else { SEVERAL };
    let mut places = FxHashMap::with_capacity_and_hasher(olds.len(), Default::default());
    olds.for_each(|at| note(&mut places.entry(old[at]).or_insert((NOWHERE, NOWHERE)).0, at));
    news.for_each(|at| _ = places.get_mut(&new[at]).map(|(_, place)| note(place, at)));
    let mut pairs = Vec::from_iter(places.into_values().filter(|&(old, new)| old.max(new) < SEVERAL));
    pairs.sort_unstable();
    longest_rising(&pairs)
}

/// The most of these pairs whose second numbers rise.
pub(crate) fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::with_capacity(pairs.len()));
    for (at, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let mut rising = Vec::from_iter(std::iter::successors(ends.last().copied(), |&at| before[at]).map(|at| pairs[at]));
    rising.reverse();
    rising
}

/// Ukkonen's search for the fewest edits. A diagonal is a new number less an old one.
struct Search {
    lengths: (isize, isize),
    /// For each count of edits `e`, and each diagonal from `-e` to `e`, the old number reached.
    reached: Vec<isize>,
    edits: isize,
    /// The diagonal on which it ended, or else got furthest.
    diagonal: isize,
    is_done: bool,
}

impl Search {
    const UNREACHED: isize = isize::MIN / 4;

    fn run(old: &[u64], new: &[u64], most_edits: usize) -> Search {
        let lengths = (old.len() as isize, new.len() as isize);
        let mut search = Search { lengths, reached: Vec::new(), edits: 0, diagonal: 0, is_done: false };
        let mut steps_left = (old.len() + new.len()) * STEPS_PER_ITEM + most_edits * most_edits;
        loop {
            for diagonal in -search.edits..=search.edits {
                let mut at = search.start(search.edits, diagonal).0;
                if at >= 0 {
                    let same = first_difference(&old[at as usize..], &new[(at + diagonal) as usize..]);
                    steps_left = steps_left.saturating_sub(same);
                    at += same as isize;
                }
                search.reached.push(at);
            }
            search.is_done = search.at(search.edits, lengths.1 - lengths.0) == lengths.0;
            if search.is_done || search.edits as usize == most_edits || steps_left == 0 {
                let progress = |&diagonal: &isize| (2 * search.at(search.edits, diagonal) + diagonal, -diagonal.abs());
                search.diagonal = (-search.edits..=search.edits).max_by_key(progress).unwrap_or(0);
                return search;
            }
            search.edits += 1;
        }
    }

    #[inline]
    fn at(&self, edits: isize, diagonal: isize) -> isize {
        if diagonal.abs() > edits { Self::UNREACHED } else { self.reached[(edits * (edits + 1) + diagonal) as usize] }
    }

    /// How far the last of so many edits gets on a diagonal, and which diagonal it comes from.
    #[inline]
    fn start(&self, edits: isize, diagonal: isize) -> (isize, isize) {
        let mut best = (if edits == 0 { 0 } else { Self::UNREACHED }, 0);
        for (from, step) in [(diagonal, 1), (diagonal + 1, 1), (diagonal - 1, 0)] {
            let at = self.at(edits - 1, from) + step;
            if at > best.0.max(-1) && at <= self.lengths.0 && at + diagonal <= self.lengths.1 {
                best = (at, from);
            }
        }
        best
    }

    /// Adds the runs on its way, counted from `origin`, and gives the place where that ends.
    fn trace(&self, origin: (usize, usize), runs: &mut Runs) -> (usize, usize) {
        let place = |at: isize, diagonal: isize| (origin.0 + at as usize, origin.1 + (at + diagonal) as usize);
        let (mut diagonal, mut found) = (self.diagonal, Vec::new());
        for edits in (0..=self.edits).rev() {
            let (start, from) = self.start(edits, diagonal);
            found.push((place(start, diagonal), (self.at(edits, diagonal) - start) as usize));
            diagonal = from;
        }
        found.into_iter().rev().for_each(|((old, new), length)| runs.add(old, new, length));
        place(self.at(self.edits, self.diagonal), self.diagonal)
    }
}
