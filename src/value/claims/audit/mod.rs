//! Finds the gaps and overlaps of a large file in little memory.
//!
//! Claims are settled in batches, on the guess that nothing else claims the same bytes. Each dense cluster is counted,
//! and one [`Usage::Counted`] claim takes its place:
//!
//! ```text
//! a 0..4, b 4..6, a 8..12, b 12..14    becomes    Counted 0..14, and "gap after b" once
//! ```
//!
//! If another claim turns out to touch a counted range, the survey is made again, and that range is kept claim by claim.

use std::borrow::Cow;
use std::ops::Range;

use super::findings::{Findings, describe};
use super::outline::Form;
use super::runs::{merge, overlaps};
use super::survey::survey;
use super::{Claim, EntryId, Exposure, Finding, Listener, Outline, Run, Share, Usage};
use crate::error::DataError;
use crate::interp::{Val, Visible};
use crate::value::{Place, Records, Value, Walk};

/// What a schema leaves open in the file, an input or an unpacked block.
pub(crate) struct Audit<'d> {
    /// None for the file.
    pub(crate) name: Option<&'d str>,
    pub(crate) bytes: &'d [u8],
    pub(crate) share: Share,
    pub(crate) findings: Vec<Finding>,
    /// Some value, in any region, is bytes.
    pub(crate) has_bytes: bool,
}

#[derive(Copy, Clone)]
struct Sizes {
    /// How many entries make a batch, and the most records that are counted as copies of one.
    batch: usize,
    /// The fewest claims in a cluster, and the fewest records in an array, that are worth counting.
    fewest: usize,
    /// A longer claim is in no cluster, and a longer gap ends one.
    longest: u64,
}

const SIZES: Sizes = Sizes { batch: 8192, fewest: 32, longest: 1 << 16 };

impl<'d> Audit<'d> {
    /// One for each region, the file first. Tells `walk` of the value's problems; none where a limit ends the reading.
    pub(crate) fn of(value: Value<'d>, walk: &mut Walk<'d>) -> Option<Vec<Audit<'d>>> {
        walk.check_then(value, || audit(value, SIZES))
    }
}

fn audit(value: Value<'_>, mut sizes: Sizes) -> Result<Vec<Audit<'_>>, DataError> {
    let mut contested: Vec<Vec<Range<u64>>> = Vec::new();
    loop {
        let (young, counted, repeats, first_young, has_bytes) = Default::default();
        let outline = Outline::empty(value);
        let mut auditor =
            Auditor { outline, sizes, contested: &contested, young, counted, repeats, first_young, has_bytes };
        survey(value, &mut auditor)?;
        let clashes = match auditor.finish() {
            Ok(audits) => return Ok(audits),
            Err(clashes) => clashes,
        };
        // After two wrong guesses, make none.
        sizes.fewest = if contested.is_empty() { sizes.fewest } else { usize::MAX };
        contested = clashes;
    }
}

struct Auditor<'d, 'c> {
    /// Has the claims of earlier batches that were not counted, and only the entries that are still needed.
    outline: Outline<'d>,
    sizes: Sizes,
    /// For each region, the ranges that must not be counted.
    contested: &'c [Vec<Range<u64>>],
    /// This batch's claims with their regions, and its first entry.
    young: Vec<(u32, Run)>,
    first_young: usize,
    /// For each region.
    counted: Vec<Findings>,
    /// The records being visited that may be repeated, the innermost last.
    repeats: Vec<Repeat>,
    has_bytes: bool,
}

struct Repeat {
    entry: EntryId,
    first_claim: usize,
    /// Nothing in it has been counted that would have to be counted again for each copy.
    is_whole: bool,
}

impl<'d> Auditor<'d, '_> {
    fn is_contested(&self, region: u32, range: &Range<u64>) -> bool {
        self.contested.get(region as usize).is_some_and(|contested| overlaps(contested, range))
    }

    fn settle(&self, region: u32, claims: Vec<Run>, span: &Range<u64>) -> Vec<Run> {
        let scope = &self.outline.regions[region as usize].scope;
        self.outline.settle(claims, span.start.max(scope.start)..span.end.min(scope.end)).1
    }

    /// Counts runs once each, or with `copies` of a record, that often and as if its entry's number went up.
    fn count(&mut self, region: u32, runs: &[Run], copies: Option<(EntryId, u64, u64)>) -> Share {
        self.counted.resize_with(self.counted.len().max(region as usize + 1), Findings::default);
        let (findings, outline) = (&mut self.counted[region as usize], &self.outline);
        let (record, count, stride) = copies.unwrap_or((0, 1, 0));
        for run in runs {
            let exact = |copy: u64| describe(run, |id| outline.path_with(id, record, copy + u64::from(stride > 0)));
            findings.add(outline, &outline.regions[region as usize], run, (count, stride), exact);
        }
        let share = Share::of(runs);
        findings.share.add(Share { size: 0, ..share }, count);
        share
    }

    /// Counts the batch's clusters, and drops the entries that nothing needs any more.
    fn end_batch(&mut self) {
        let mut young = std::mem::take(&mut self.young);
        young.sort_by_key(|(region, run)| (*region, run.range.start));
        let (mut kept, mut cluster, mut reach) = (Vec::new(), Vec::new(), (0, 0));
        for (region, run) in young {
            if run.range.end - run.range.start > self.sizes.longest || self.is_contested(region, &run.range) {
                kept.push((region, run));
                continue;
            }
            if region != reach.0 || run.range.start > reach.1 + self.sizes.longest {
                kept.extend(self.count_cluster(reach.0, std::mem::take(&mut cluster)).map(|run| (reach.0, run)));
                reach = (region, 0);
            }
            reach.1 = reach.1.max(run.range.end);
            cluster.push(run);
        }
        kept.extend(self.count_cluster(reach.0, cluster).map(|run| (reach.0, run)));
        self.keep(kept);
    }

    /// Gives the claims that are left of a cluster. Those at its edges that read nothing are, since gaps may go on there.
    fn count_cluster(&mut self, region: u32, mut claims: Vec<Run>) -> std::vec::IntoIter<Run> {
        let readings = claims.iter().filter(|run| run.usage.is_reading()).map(|run| run.range.clone());
        let span = readings.reduce(|span, next| span.start..span.end.max(next.end)).unwrap_or_default();
        let is_inside = |run: &Run| span.start <= run.range.start && run.range.end <= span.end;
        let is_astride = |run: &Run| !is_inside(run) && run.range.start < span.end && span.start < run.range.end;
        let is_open = span.is_empty() || self.is_contested(region, &span) || claims.iter().any(is_astride);
        if claims.len() >= self.sizes.fewest && !is_open && clashes(&claims).is_empty() {
            let inside = claims.extract_if(.., |run| is_inside(run)).collect();
            let runs = self.settle(region, inside, &span);
            let unclaimed = span.end - span.start - self.count(region, &runs, None).size;
            self.counted[region as usize].unclaimed += unclaimed;
            claims.push(Run { range: span, usage: Usage::Counted, entry: runs.last().and_then(|run| run.entry) });
        }
        claims.into_iter()
    }

    /// Hands claims to the outline, and compacts the batch's entries to theirs, the open ones, and those that hold these.
    fn keep(&mut self, claims: Vec<(u32, Run)>) {
        let (first, outline) = (self.first_young, &mut self.outline);
        let mut numbers = vec![None; outline.entries.len() - first];
        for mut id in claims.iter().filter_map(|(_, run)| run.entry).chain(outline.open.iter().copied()) {
            while let Some(number @ None) = (id as usize).checked_sub(first).map(|at| &mut numbers[at]) {
                (*number, id) = (Some(0), outline.entries[id as usize].parent);
            }
        }
        (first as EntryId..).zip(numbers.iter_mut().flatten()).for_each(|(id, number)| *number = id);
        let renumbered = |id: EntryId| (id as usize).checked_sub(first).and_then(|at| numbers[at]).unwrap_or(id);
        let mut is_needed = numbers.iter();
        let needed = outline.entries.drain(first..).filter(|_| is_needed.next().is_some_and(Option::is_some));
        for mut entry in Vec::from_iter(needed) {
            entry.parent = renumbered(entry.parent);
            outline.entries.push(entry);
        }
        outline.open.iter_mut().for_each(|id| *id = renumbered(*id));
        for (region, run) in claims {
            outline.regions[region as usize].readings.push(Run { entry: run.entry.map(renumbered), ..run });
        }
        self.first_young = outline.entries.len();
    }

    /// Fails with the counted ranges of each region that other claims touch.
    fn finish(mut self) -> Result<Vec<Audit<'d>>, Vec<Vec<Range<u64>>>> {
        let young = std::mem::take(&mut self.young);
        self.keep(young);
        let found = Vec::from_iter(self.outline.regions().map(|region| clashes(&region.readings)));
        if found.iter().any(|clashes| !clashes.is_empty()) {
            return Err(found);
        }
        let audit = |index: usize| {
            let claims = std::mem::take(&mut self.outline.regions[index].readings);
            let runs = self.settle(index as u32, claims, &(0..u64::MAX));
            let size = self.count(index as u32, &runs, None).size;
            let (region, findings) = (&self.outline.regions[index], std::mem::take(&mut self.counted[index]));
            let share = Share { size: size - findings.unclaimed, ..findings.share };
            Audit {
                name: region.name,
                bytes: region.bytes,
                share,
                findings: findings.finish(),
                has_bytes: self.has_bytes,
            }
        };
        Ok((0..found.len()).map(audit).collect())
    }
}

impl<'d> Listener<'d> for Auditor<'d, '_> {
    const VISIBLE: Visible = Visible::All;

    fn enter(&mut self, value: Value<'d>, name: Option<Cow<'d, str>>, index: u64, exposure: Exposure) {
        self.has_bytes |= exposure == Exposure::Shown && matches!(value.child.node.val, Val::Bytes { .. });
        self.outline.enter(value, Form { name, type_name: "".into(), shown: exposure == Exposure::Shown }, index);
    }

    fn leave(&mut self) {
        self.outline.open.pop();
    }

    fn claim(&mut self, claim: Claim) {
        self.young.push(self.outline.run(claim));
    }

    fn begin_item(&mut self, records: Option<&Records>) -> bool {
        if self.repeats.is_empty() && self.outline.entries.len() - self.first_young >= self.sizes.batch {
            self.end_batch();
        }
        let repeats = records.is_some_and(|records| records.bytes.len() / records.stride >= self.sizes.fewest);
        let (entry, first_claim) = (self.outline.entries.len() as EntryId, self.young.len());
        self.repeats.extend(repeats.then_some(Repeat { entry, first_claim, is_whole: true }));
        repeats
    }

    fn repeat(&mut self, item: Place, most: u64) -> u64 {
        let Some(Repeat { entry, first_claim, is_whole: true }) = self.repeats.pop() else {
            self.repeats.iter_mut().for_each(|outer| outer.is_whole = false);
            return 0;
        };
        let Some(&(region, _)) = self.young.get(first_claim) else { return most };
        // The last item is visited, so that what follows the array has an entry to come after.
        let (count, stride) = (most.saturating_sub(1).min(self.sizes.batch as u64), item.end - item.start);
        let span = item.end..item.end + count * stride;
        if count == 0 || self.is_contested(region, &span) {
            return 0;
        }
        let next = |(_, run): &(u32, Run)| Run { range: run.range.start + stride..run.range.end + stride, ..*run };
        let (claims, copy) = (Vec::from_iter(self.young[first_claim..].iter().map(next)), item.end..item.end + stride);
        let is_inside = |run: &Run| copy.start <= run.range.start && run.range.end <= copy.end;
        let is_own = self.young[first_claim..].iter().all(|claim| claim.0 == region) && claims.iter().all(is_inside);
        if !is_own || !clashes(&claims).is_empty() {
            return 0;
        }
        // A gap at the start would join one at the end of the item before.
        let runs = self.settle(region, claims, &copy);
        if !runs.first().is_some_and(|run| run.usage.is_reading()) || Share::of(&runs).size < stride {
            return 0;
        }
        let share = self.count(region, &runs, Some((entry, count, stride)));
        if share.padding + share.gaps.0 + share.overlaps.0 > 0 {
            self.repeats.iter_mut().for_each(|outer| outer.is_whole = false);
        }
        self.young.push((region, Run { range: span, usage: Usage::Counted, entry: Some(entry) }));
        count
    }
}

/// The counted ranges that another claim touches. Hidden bytes that start no later only hold them.
fn clashes(claims: &[Run]) -> Vec<Range<u64>> {
    if !claims.iter().any(|run| run.usage == Usage::Counted) {
        return Vec::new();
    }
    let mut sorted = Vec::from_iter(claims.iter().filter(|run| !run.range.is_empty()));
    sorted.sort_by_key(|run| (run.range.start, run.usage != Usage::Holder));
    let (mut found, mut reach) = (Vec::new(), 0);
    for (at, run) in sorted.iter().enumerate().filter(|(_, run)| run.usage != Usage::Holder) {
        let next = sorted.get(at + 1).map_or(u64::MAX, |next| next.range.start);
        if run.usage == Usage::Counted && (reach > run.range.start || next < run.range.end) {
            found.push(run.range.clone());
        }
        reach = reach.max(run.range.end);
    }
    merge(&mut found);
    found
}

#[cfg(test)]
mod tests;
