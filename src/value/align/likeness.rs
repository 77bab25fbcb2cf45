//! Pairs edited items with what they were, by how many of their values they share.

const SLOTS: usize = 32;
/// Items are paired in a window of this many on each side, or in a wide one where that fails.
const WINDOW: usize = 16;
const WIDE_WINDOW: usize = 1024;
/// Wide windows may take this many comparisons in all, and so many more for each item.
const WIDE_STEPS: usize = 4 * WIDE_WINDOW * WIDE_WINDOW;
const WIDE_STEPS_PER_ITEM: usize = 16;
/// Any pair is worth this much, so that items with nothing to go by are paired in order.
const PAIR_WORTH: f32 = 0.1;
/// An item with fewer values may well have had all of them edited.
const FEWEST_TO_TELL: u8 = 6;

/// A byte of hash for each of an item's values, by position; 0 where it has none.
#[derive(Copy, Clone, Default)]
pub(crate) struct Sketch([u8; SLOTS]);

impl Sketch {
    pub(crate) fn add(&mut self, position: usize, hash: u64) {
        let slot = &mut self.0[position % SLOTS];
        *slot = (slot.rotate_left(3) ^ hash as u8).max(1);
    }

    /// How many values the two share, and how many either has.
    #[inline]
    fn shared(&self, other: &Sketch) -> (u8, u8) {
        let (mut equal, mut unused) = (0, 0);
        for (a, b) in self.0.iter().zip(&other.0) {
            equal += u8::from(a == b);
            unused += u8::from(a | b == 0);
        }
        (equal - unused, SLOTS as u8 - unused)
    }

    #[inline]
    fn likeness(&self, other: &Sketch) -> f32 {
        let (shared, used) = self.shared(other);
        f32::from(shared) / f32::from(used.max(1))
    }

    fn is_unrelated(&self, other: &Sketch) -> bool {
        let (shared, used) = self.shared(other);
        used >= FEWEST_TO_TELL && shared * 4 <= used
    }
}

/// The numbers of the items that belong together, rising on both sides.
pub(super) fn pairs(old: &[Sketch], new: &[Sketch], may_replace: bool) -> Vec<(usize, usize)> {
    let (mut pairs, mut at) = (Vec::new(), (0, 0));
    let mut wide_steps = WIDE_STEPS + WIDE_STEPS_PER_ITEM * (old.len() + new.len());
    while at.0 < old.len() && at.1 < new.len() {
        let (old, new) = (&old[at.0..], &new[at.1..]);
        let fits_wide = old.len().max(new.len()) <= WIDE_WINDOW;
        let (mut found, mut end) = best_pairs(old, new, WINDOW);
        let alike = found.iter().filter(|&&(a, b)| old[a].likeness(&new[b]) > 0.5).count();
        let steps = old.len().min(WIDE_WINDOW) * new.len().min(WIDE_WINDOW);
        if (fits_wide || alike * 2 <= found.len()) && steps <= wide_steps {
            wide_steps -= steps;
            (found, end) = best_pairs(old, new, WIDE_WINDOW);
        }
        found.retain(|&(a, b)| !(may_replace && old[a].is_unrelated(&new[b])));
        pairs.extend(found.into_iter().map(|(a, b)| (at.0 + a, at.1 + b)));
        at = (at.0 + end.0, at.1 + end.1);
    }
    pairs
}

/// The best pairs among the first `window` items, and how many items of each side they settle.
/// Where more items follow, only the first half is settled.
fn best_pairs(old: &[Sketch], new: &[Sketch], window: usize) -> (Vec<(usize, usize)>, (usize, usize)) {
    let settled = if old.len().max(new.len()) <= window { window } else { window / 2 };
    let (old, new) = (&old[..old.len().min(window)], &new[..new.len().min(window)]);
    let worth = |a: usize, b: usize| PAIR_WORTH + old[a].likeness(&new[b]).powi(3);
    // The worth of the best pairs among the items from each old and each new one on.
    let width = new.len() + 1;
    let mut best = vec![0f32; (old.len() + 1) * width];
    for a in (0..old.len()).rev() {
        for b in (0..new.len()).rev() {
            let cell = a * width + b;
            best[cell] = (worth(a, b) + best[cell + width + 1]).max(best[cell + width]).max(best[cell + 1]);
        }
    }
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
    while a < old.len().min(settled) && b < new.len().min(settled) {
        let cell = a * width + b;
        if best[cell] == worth(a, b) + best[cell + width + 1] {
            pairs.push((a, b));
            (a, b) = (a + 1, b + 1);
        } else if best[cell] == best[cell + width] {
            a += 1;
        } else {
            b += 1;
        }
    }
    (pairs, (a, b))
}
