//! Record linkage after Fellegi and Sunter: two items are as likely the same as the values that they share are rare.
//!
//! Among 1,024 items, a shared value that only one has is worth about 10 bits, and one that half of them have is worth 1.
//! Two items are paired if each is clearly the other's best.

use rustc_hash::{FxHashMap, FxHashSet};

use super::features::{Feature, Features, column};

/// Scores that differ by fewer bits than this are a tie.
const MARGIN: f32 = 0.4;
/// The search for candidates takes about this many steps in all, or so many for each value. It passes over the
/// commoner values, and then counts each as if some other item shared it.
const STEPS: usize = 1 << 20;
const STEPS_PER_VALUE: usize = 32;

pub(super) struct Linkage<'l> {
    features: &'l Features,
    /// How many old items have each feature.
    counts: FxHashMap<Feature, u32>,
    /// The columns in which two old items have one value.
    repeating: FxHashSet<usize>,
    /// For each item of the two sides.
    best: [Vec<Best>; 2],
}

#[derive(Copy, Clone, Default)]
struct Best {
    item: Option<usize>,
    score: f32,
    /// What any other item scores at most.
    runner_up: f32,
}

impl Best {
    fn offer(&mut self, item: usize, score: f32) {
        self.runner_up = self.runner_up.max(score.min(self.score));
        if score > self.score {
            (self.item, self.score) = (Some(item), score);
        }
    }

    fn winner(self) -> Option<usize> {
        self.item.filter(|_| self.score > self.runner_up + MARGIN)
    }
}

impl<'l> Linkage<'l> {
    /// Scores some of the old items against some of the new.
    pub(super) fn new(features: &'l Features, olds: &[usize], news: &[usize]) -> Self {
        let best = [0, 1].map(|side| vec![Best::default(); features.len(side)]);
        let mut linkage = Linkage { features, counts: FxHashMap::default(), repeating: FxHashSet::default(), best };
        if olds.is_empty() || news.is_empty() {
            return linkage;
        }
        for &feature in (0..features.len(0)).flat_map(|old| features.item(0, old)) {
            let count = linkage.counts.entry(feature).or_default();
            *count += 1;
            linkage.repeating.extend((*count == 2).then(|| column(feature)));
        }
        let mut index: Vec<(Feature, usize)> =
            olds.iter().flat_map(|&old| features.item(0, old).iter().map(move |&feature| (feature, old))).collect();
        index.sort_unstable();
        let values: usize = news.iter().map(|&new| features.item(1, new).len()).sum();
        let most = STEPS_PER_VALUE.max(STEPS / values.max(1));
        let mut candidates = Vec::new();
        for &new in news {
            let mut passed_over = 0.0;
            for &feature in features.item(1, new) {
                let rest = &index[index.partition_point(|&(other, _)| other < feature)..];
                match &rest[..rest.partition_point(|&(other, _)| other == feature)] {
                    holders if holders.len() > most => passed_over += linkage.weight(feature),
                    holders => candidates.extend(holders.iter().map(|&(_, old)| old)),
                }
            }
            candidates.sort_unstable();
            candidates.dedup();
            linkage.best[1][new].runner_up = passed_over;
            for old in candidates.drain(..) {
                let score = linkage.score(old, new);
                linkage.best[0][old].offer(new, score);
                linkage.best[1][new].offer(old, score);
            }
            if linkage.best[1][new].item.is_none() && passed_over > 0.0 {
                let rarest = features.item(1, new).iter().filter_map(|&feature| {
                    let first = index.get(index.partition_point(|&(other, _)| other < feature))?;
                    (first.0 == feature).then(|| (linkage.counts[&feature], first.1))
                });
                linkage.best[1][new].item = rarest.min().map(|(_, old)| old);
            }
        }
        linkage
    }

    fn weight(&self, feature: Feature) -> f32 {
        self.counts.get(&feature).map_or(0.0, |&count| ((self.features.len(0) + 1) as f32 / count as f32).log2())
    }

    fn score(&self, old: usize, new: usize) -> f32 {
        self.features.shared(old, new).map(|feature| self.weight(feature)).sum()
    }

    /// Whether they share a value of a column that tells all items apart, or else half of what marks the old one.
    fn are_related(&self, old: usize, new: usize) -> bool {
        let own: f32 = self.features.item(0, old).iter().map(|&feature| self.weight(feature)).sum();
        self.features.shared(old, new).any(|feature| !self.repeating.contains(&column(feature)))
            || 2.0 * self.score(old, new) >= own
    }

    pub(super) fn sure_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let winners = self.best[1].iter().enumerate().filter_map(|(new, best)| Some((best.winner()?, new)));
        winners.filter(|&(old, new)| self.best[0][old].winner() == Some(new) && self.are_related(old, new))
    }

    /// The old item that a new one is most like, unless it is like none.
    pub(super) fn closest(&self, new: usize) -> Option<usize> {
        self.best[1][new].item.filter(|&old| self.are_related(old, new))
    }

    /// Whether some other new item is as like an old one as this is.
    pub(super) fn is_contested(&self, old: usize, new: usize) -> bool {
        self.best[0][old].winner() != Some(new)
    }

    /// Whether no other old item is clearly more like a new one than this is.
    pub(super) fn is_among_best(&self, old: usize, new: usize) -> bool {
        let best = self.best[1][new];
        self.closest(new).is_none() || self.score(old, new) + MARGIN >= best.score.max(best.runner_up)
    }
}
