//! Splits data into runs of bytes, from the claims that values make on it.

use std::cmp::Reverse;
use std::ops::Range;

use super::EntryId;

/// Bytes that are all the same thing to the schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) range: Range<u64>,
    pub(crate) usage: Usage,
    /// What reads the bytes; for padding, its struct; for a gap, what comes before it, if anything does.
    pub(crate) entry: Option<EntryId>,
}

#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Gap,
    /// A `pad`, or what alignment skips.
    Padding,
    /// Hidden bytes. Where other fields read in them, only those count.
    Holder,
    /// A packed block. Other fields may read in it too, without overlap.
    Packed,
    Value,
    /// A value that has only some of the bits.
    Bits,
    Pointer,
    /// The count or size before an array or a text.
    Length,
    /// What ends a run of bytes that a struct is read in.
    Terminator,
    /// Where a value could not be read. It claims nothing, but shows that a [`Usage::Holder`] is read in.
    Failure,
    /// Many claims, which an audit has settled and counted.
    Counted,
    /// Read by this entry too.
    Overlap(EntryId),
}

impl Usage {
    pub(super) fn is_reading(self) -> bool {
        !matches!(self, Usage::Gap | Usage::Padding | Usage::Holder | Usage::Packed | Usage::Failure)
    }
}

/// The readings among the `claims` on one region, and the runs, in which the rest of `scope` is gaps. Of the readings
/// that `is_same` takes for one value reached in several ways, only the one with the least `rank` is kept.
pub(super) fn settle(
    mut claims: Vec<Run>,
    scope: Range<u64>,
    rank: impl Fn(&Run) -> u32,
    is_same: impl Fn(&Run, &Run) -> bool,
) -> (Vec<Run>, Vec<Run>) {
    claims.retain(|run| !run.range.is_empty());
    claims.sort_by(|a, b| place(a).cmp(&place(b)).then_with(|| rank(a).cmp(&rank(b))));
    let others = Vec::from_iter(claims.extract_if(.., |run| !run.usage.is_reading()));
    let those = |usages: &[Usage]| Vec::from_iter(others.iter().filter(|run| usages.contains(&run.usage)).cloned());
    let (readings, entered) = (distinct(claims, is_same), those(&[Usage::Packed, Usage::Failure]));
    let is_read_in = |range: &Range<u64>| starts_inside(&readings, range) || starts_inside(&entered, range);
    let mut holders = those(&[Usage::Holder, Usage::Packed]);
    holders.retain(|holder| holder.usage == Usage::Packed || !is_read_in(&holder.range));
    let whole = vec![Run { range: scope, usage: Usage::Gap, entry: None }];
    let layers = [apart(&readings), apart(&holders), apart(&those(&[Usage::Padding])), whole];
    let mut runs = layers.into_iter().fold(read_twice(&readings), fill);
    let mut before = None;
    for run in &mut runs {
        match run.usage {
            Usage::Gap => run.entry = before,
            Usage::Padding => {}
            _ => before = run.entry,
        }
    }
    (readings, runs)
}

fn place(run: &Run) -> (u64, Reverse<u64>) {
    (run.range.start, Reverse(run.range.end))
}

fn starts_inside(sorted: &[Run], range: &Range<u64>) -> bool {
    let first = sorted.partition_point(|run| run.range.start < range.start);
    sorted.get(first).is_some_and(|run| run.range.start < range.end)
}

fn distinct(mut sorted: Vec<Run>, is_same: impl Fn(&Run, &Run) -> bool) -> Vec<Run> {
    /// A unit holds no more bit fields than this, and the bound keeps the search linear.
    const MOST_COMPARED: usize = 64;
    let mut kept = 0;
    for next in 0..sorted.len() {
        let run = &sorted[next];
        let peers = sorted[..kept].iter().rev().take_while(|known| known.range == run.range);
        if !peers.take(MOST_COMPARED).any(|known| is_same(known, run)) {
            sorted.swap(kept, next);
            kept += 1;
        }
    }
    sorted.truncate(kept);
    sorted
}

/// Each run without the bytes that an earlier one has.
fn apart(sorted: &[Run]) -> Vec<Run> {
    let mut reach = 0;
    let trimmed = sorted.iter().map(|run| {
        let range = run.range.start.max(reach)..run.range.end;
        reach = reach.max(run.range.end);
        Run { range, ..*run }
    });
    trimmed.filter(|run| !run.range.is_empty()).collect()
}

fn read_twice(sorted: &[Run]) -> Vec<Run> {
    let Some((mut furthest, rest)) = sorted.split_first() else { return Vec::new() };
    let mut found = Vec::new();
    for run in rest {
        let range = run.range.start..run.range.end.min(furthest.range.end);
        if !range.is_empty() && (run.usage, furthest.usage) != (Usage::Bits, Usage::Bits) {
            found.push(Run { range, usage: Usage::Overlap(furthest.entry.unwrap_or(0)), entry: run.entry });
        }
        if run.range.end > furthest.range.end {
            furthest = run;
        }
    }
    apart(&found)
}

/// `upper`, and as much of `lower` as shows between its runs. Each is in order and has no overlap.
fn fill(upper: Vec<Run>, lower: Vec<Run>) -> Vec<Run> {
    if upper.is_empty() || lower.is_empty() {
        return upper.into_iter().chain(lower).filter(|run| !run.range.is_empty()).collect();
    }
    let mut runs: Vec<Run> = Vec::with_capacity(upper.len() + lower.len());
    let mut upper = upper.into_iter().peekable();
    for below in lower {
        loop {
            let start = below.range.start.max(runs.last().map_or(0, |last| last.range.end));
            let above = upper.next_if(|above| above.range.start < below.range.end);
            let end = above.as_ref().map_or(below.range.end, |above| above.range.start);
            runs.extend((start < end).then_some(Run { range: start..end, ..below }));
            let Some(above) = above else { break };
            runs.push(above);
        }
    }
    runs.extend(upper);
    runs
}

/// Sorts ranges, and joins those that touch.
pub(super) fn merge(ranges: &mut Vec<Range<u64>>) {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
}

pub(super) fn overlaps(merged: &[Range<u64>], range: &Range<u64>) -> bool {
    merged.get(merged.partition_point(|known| known.end <= range.start)).is_some_and(|next| next.start < range.end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn runs_agree_with_a_count_of_each_byte(made in prop::collection::vec((0..40_u64, 0..9_u64, 0..3_usize), 0..12)) {
            let usages = [Usage::Value, Usage::Packed, Usage::Padding];
            let mut claims = Vec::new();
            for (entry, &(start, size, usage)) in (0..).zip(&made) {
                claims.push(Run { range: start..start + size, usage: usages[usage], entry: Some(entry) });
            }
            let (_, runs) = settle(claims, 0..48, |_| 0, |_, _| false);
            let found: Vec<_> = runs.iter().flat_map(|run| run.range.clone().map(|offset| (offset, run.usage))).collect();
            prop_assert_eq!(found.len(), 48);
            for (offset, (at, usage)) in (0..).zip(found) {
                let count = |kind| made.iter().filter(|made| made.2 == kind && (made.0..made.0 + made.1).contains(&offset)).count();
                let strongest = (0..3).find(|&kind| count(kind) > 0).map_or(Usage::Gap, |kind| usages[kind]);
                prop_assert_eq!(at, offset);
                let is_right = if count(0) > 1 { matches!(usage, Usage::Overlap(_)) } else { usage == strongest };
                prop_assert!(is_right, "{:?} at {}", usage, offset);
            }
        }
    }
}
