//! Stretches of bytes that repeat with a period: where tables lie, give or take a row.
//!
//! A period is guessed by autocorrelation in a window. A model of the columns is then fitted there, the stretch grows
//! for as long as that model beats the baseline, and the two steps are repeated.

use std::ops::Range;

use super::entropy::{RowModel, class, saved_as_table};
use super::sample::Sample;

const WINDOWS: [usize; 4] = [128, 512, 2048, 16384];
const LONGEST_STRIDE: usize = 4096;
/// How many bytes are compared for each lag.
const BYTES_COMPARED: usize = 3072;
/// A run grows no further than this. A longer table is found by its count.
const LONGEST_RUN: usize = 16 << 20;

pub(super) struct Run {
    pub(super) range: Range<usize>,
    pub(super) stride: usize,
    /// The bits saved from `first` up to each offset, which reach a little beyond `range`.
    saved: Vec<f64>,
    first: usize,
}

impl Run {
    /// The bits that this run's model saves in a range, as far as it has been tried there.
    pub(super) fn saved(&self, range: Range<usize>) -> f32 {
        let up_to = |offset: usize| self.saved[offset.saturating_sub(self.first).min(self.saved.len() - 1)];
        (up_to(range.end) - up_to(range.start)) as f32
    }

    /// How far off its ends may be.
    pub(super) fn slack(&self) -> usize {
        slack(self.stride)
    }
}

fn slack(stride: usize) -> usize {
    2 * stride + 64
}

/// Adds the runs that are found from `seed` on, within `bounds`, unless `runs` has them.
pub(super) fn find_runs(sample: &Sample, seed: usize, bounds: Range<usize>, runs: &mut Vec<Run>) {
    let mut tried = 0;
    for window in WINDOWS {
        let window = seed..bounds.end.min(seed + window);
        if window.len() <= std::mem::replace(&mut tried, window.len()) {
            break;
        }
        let Some(stride) = best_stride(sample, window.clone()) else { continue };
        let middle = (window.start + window.end) / 2;
        if runs.iter().all(|run| run.stride != stride || !run.range.contains(&middle)) {
            runs.extend(grow(sample, window, stride, &bounds));
        }
    }
}

/// Whether `stride` is the period at the start, in the middle and at the end of a range.
pub(super) fn keeps_period(sample: &Sample, range: Range<usize>, stride: usize) -> bool {
    let size = (32 * stride).clamp(WINDOWS[2], WINDOWS[3]).min(range.len());
    let starts = [2, 1, 0].map(|half| range.start + (range.len() - size) * half / 2);
    size >= 8 * stride && starts.into_iter().all(|start| best_stride(sample, start..start + size) == Some(stride))
}

fn best_stride(sample: &Sample, window: Range<usize>) -> Option<usize> {
    let bytes = &sample.bytes[window.clone()];
    let classes = Vec::from_iter(bytes.iter().map(|&byte| class(byte) as u8));
    let likeness = |lag: usize| {
        let equal = |of: &[u8]| {
            let later = &of[lag..of.len().min(lag + BYTES_COMPARED)];
            usize::from(of.iter().zip(later).fold(0_u16, |equal, (a, b)| equal.wrapping_add(u16::from(a == b))))
        };
        1024 * (equal(bytes) + equal(&classes)) / (bytes.len() - lag).min(BYTES_COMPARED)
    };
    // Long records are all but always a whole number of words.
    let lags = (2..=LONGEST_STRIDE.min(bytes.len() / 3)).filter(|lag| *lag < 256 || lag % 4 == 0);
    let mut lags = Vec::from_iter(lags.map(|lag| (std::cmp::Reverse(likeness(lag)), lag)));
    lags.sort_unstable();
    // In noise, no lag stands out by more than a few standard deviations.
    if bytes.len() >= 2048 && lags[0].0.0 < lags[lags.len() / 2].0.0 + 56 {
        return None;
    }
    let divisors = |lag: usize| (2..=lag).filter(move |divisor| lag.is_multiple_of(*divisor));
    let mut strides = Vec::from_iter(lags.iter().take(3).flat_map(|&(_, lag)| divisors(lag)));
    strides.sort_unstable();
    strides.dedup();
    let saved =
        |stride| saved_as_table(sample.bytes, sample.baseline(), window.start, window.end, stride) - stride as f32;
    let savings = Vec::from_iter(strides.into_iter().map(|stride| (saved(stride), stride)));
    let most = savings.iter().map(|&(saved, _)| saved).reduce(f32::max).filter(|&most| most > 16.0)?;
    // The low bits of rising offsets come round again every few rows, so a multiple of the stride saves a little more.
    savings.into_iter().find(|&(saved, _)| saved >= 0.8 * most).map(|(_, stride)| stride)
}

fn grow(sample: &Sample, mut range: Range<usize>, stride: usize, bounds: &Range<usize>) -> Option<Run> {
    const ROUNDS: usize = 8;
    for round in 1.. {
        let model = RowModel::fit(sample.bytes, range.start, range.end, stride);
        let saved = |offset: usize| f64::from(sample.baseline().at(offset) - model.cost(offset, sample.bytes[offset]));
        let middle = (range.start + range.end) / 2;
        let patience = 12.0 * slack(stride) as f64;
        let start = middle - reach((bounds.start..middle).rev().map(saved), patience);
        let end = middle + reach((middle..bounds.end).map(saved), patience);
        if end - start < 2 * stride {
            break;
        }
        if round == ROUNDS || start.abs_diff(range.start) + end.abs_diff(range.end) <= stride {
            let tried = start.saturating_sub(slack(stride))..sample.bytes.len().min(end + slack(stride));
            let sums = tried.clone().scan(0.0, |sum, offset| {
                *sum += saved(offset);
                Some(*sum)
            });
            return Some(Run {
                range: start..end,
                stride,
                saved: [0.0].into_iter().chain(sums).collect(),
                first: tried.start,
            });
        }
        range = start..end;
    }
    None
}

/// The length of the start of `savings` with the greatest sum. It gives up once the sum has fallen by `patience`.
fn reach(savings: impl Iterator<Item = f64>, patience: f64) -> usize {
    let (mut sum, mut best) = (0.0, (0.0, 0));
    for (before, saved) in savings.take(LONGEST_RUN).enumerate() {
        sum += saved;
        if sum > best.0 {
            best = (sum, before + 1);
        } else if sum < best.0 - patience {
            break;
        }
    }
    best.1
}
