//! What is worth listing about a region's runs: gaps, overlaps, and padding that is not zero.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{EntryId, Outline, Region, Run, Usage};

/// How much of some data a schema accounts for.
#[derive(Copy, Clone, Default)]
pub(crate) struct Share {
    pub(crate) size: u64,
    pub(crate) padding: u64,
    /// How many there are, and their bytes.
    pub(crate) gaps: (u64, u64),
    pub(crate) overlaps: (u64, u64),
}

impl Share {
    pub(crate) fn of(runs: &[Run]) -> Share {
        let mut share = Share::default();
        for run in runs {
            let size = run.range.end - run.range.start;
            share.size += size;
            match run.usage {
                Usage::Gap => share.gaps = (share.gaps.0 + 1, share.gaps.1 + size),
                Usage::Overlap(_) => share.overlaps = (share.overlaps.0 + 1, share.overlaps.1 + size),
                Usage::Padding => share.padding += size,
                _ => {}
            }
        }
        share
    }

    pub(crate) fn add(&mut self, other: Share, times: u64) {
        self.size += other.size * times;
        self.padding += other.padding * times;
        for (sum, (count, size)) in [(&mut self.gaps, other.gaps), (&mut self.overlaps, other.overlaps)] {
            *sum = (sum.0 + count * times, sum.1 + size * times);
        }
    }
}

/// All the runs that have the same size and the same place in their structs.
pub(crate) struct Finding {
    /// Such as `gap after objects[].flag`; with item numbers if there is only one.
    pub(crate) what: String,
    pub(crate) times: u64,
    /// The first that is not all zero, or else the first.
    pub(crate) example: Range<u64>,
    pub(crate) is_zero: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) share: Share,
    /// The bytes in counted ranges that are in no run, since they lie outside the scope.
    pub(super) unclaimed: u64,
    /// By their words with no item numbers, and their size.
    found: FxHashMap<(String, u64), Finding>,
}

impl Findings {
    /// Takes note of `count` copies of a run that lie `stride` apart. `exact` describes one of them, by its number.
    pub(super) fn add(
        &mut self,
        outline: &Outline,
        region: &Region,
        run: &Run,
        (count, stride): (u64, u64),
        exact: impl FnOnce(u64) -> Option<String>,
    ) {
        if !matches!(run.usage, Usage::Gap | Usage::Overlap(_) | Usage::Padding) {
            return;
        }
        let nth = |at: u64| run.range.start + at * stride..run.range.end + at * stride;
        let mut filled = (0..count).filter(|&at| region.slice(&nth(at)).iter().any(|&byte| byte != 0));
        let first = filled.next();
        let times = if run.usage == Usage::Padding { first.map_or(0, |_| 1 + filled.count() as u64) } else { count };
        let Some(what) = (times > 0).then(|| describe(run, |id| outline.general_path(id))).flatten() else { return };
        let (example, is_zero) = (nth(first.unwrap_or(0)), first.is_none());
        let known = self.found.entry((what, example.end - example.start)).or_insert_with(|| Finding {
            what: exact(first.unwrap_or(0)).unwrap_or_default(),
            times: 0,
            example: example.clone(),
            is_zero,
        });
        known.times += times;
        if (is_zero, example.start) < (known.is_zero, known.example.start) {
            (known.example, known.is_zero) = (example, is_zero);
        }
    }

    /// In the order of their examples.
    pub(super) fn finish(self) -> Vec<Finding> {
        let named = |((general, _), finding): (_, Finding)| match finding.times {
            1 => finding,
            _ => Finding { what: general, ..finding },
        };
        let mut list = Vec::from_iter(self.found.into_iter().map(named));
        list.sort_by_key(|finding| finding.example.start);
        list
    }
}

pub(super) fn describe(run: &Run, path: impl Fn(EntryId) -> String) -> Option<String> {
    match (run.usage, run.entry) {
        (Usage::Gap, None) => Some("gap at the start".to_owned()),
        (Usage::Gap, Some(before)) => Some(format!("gap after {}", path(before))),
        (Usage::Overlap(other), Some(entry)) => Some(format!("overlap of {} and {}", path(other), path(entry))),
        (Usage::Padding, Some(holder)) => Some(format!("padding that is not zero, in {}", path(holder))),
        _ => None,
    }
}
