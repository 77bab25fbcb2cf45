//! Changes inside long bytes.

use memchr::memmem;

use super::Hunk;
use crate::compare::ranges::{LONGEST_WHOLE, differing};

/// How many bytes of context a hunk has on each side.
const CONTEXT: usize = 8;

/// None where the whole values are shorter to give.
pub(super) fn hunks(old: &[u8], new: &[u8]) -> Option<Vec<Hunk>> {
    /// What a hunk's path and context take, in bytes of a value.
    const OVERHEAD: usize = 48;
    let ranges = (old.len().min(new.len()) > LONGEST_WHOLE).then(|| differing(old, new))?;
    let size: usize = ranges.iter().map(|[olds, news]| olds.len() + news.len() + OVERHEAD).sum();
    let hunk = |(at, [olds, news]): (usize, &[std::ops::Range<usize>; 2])| {
        let start = at.checked_sub(1).map_or(0, |before| ranges[before][0].end).max(olds.start.saturating_sub(CONTEXT));
        let end = ranges.get(at + 1).map_or(old.len(), |[next, _]| next.start).min(olds.end + CONTEXT);
        let context = [old[start..olds.start].to_vec(), old[olds.end..end].to_vec()];
        Hunk { offset: olds.start, bytes: [old[olds.clone()].to_vec(), new[news.clone()].to_vec()], context }
    };
    (size <= old.len() + new.len() + 4 * OVERHEAD).then(|| ranges.iter().enumerate().map(hunk).collect())
}

/// Where a hunk lies in a file's bytes, and which side's bytes are there.
#[derive(Copy, Clone)]
pub(super) struct Found {
    pub(super) start: usize,
    pub(super) side: usize,
}

/// Finds each hunk, with side `first` preferred. The error is the number of one that is not there.
///
/// Bytes of the length that the patch knows go by offsets alone, so another change may lie right beside a hunk.
pub(super) fn locate(bytes: &[u8], hunks: &[Hunk], length: Option<usize>, first: usize) -> Result<Vec<Found>, usize> {
    let (mut growth, sides) = (0isize, [first, 1 - first]);
    let starts = Vec::from_iter(hunks.iter().map(|hunk| {
        let starts = [hunk.offset, hunk.offset.saturating_add_signed(growth)];
        growth += hunk.bytes[1].len() as isize - hunk.bytes[0].len() as isize;
        starts
    }));
    let has = |start: usize, wanted: &[u8]| bytes.get(start..).is_some_and(|rest| rest.starts_with(wanted));
    let has_length =
        |side: usize| length.is_none_or(|old| bytes.len() == old.saturating_add_signed(side as isize * growth));
    let in_place = |at: usize, side: usize| {
        has(starts[at][side], &hunks[at].bytes[side]).then_some(Found { start: starts[at][side], side })
    };
    if hunks.iter().all(|hunk| hunk.bytes[0].len() == hunk.bytes[1].len()) && has_length(0) {
        return (0..hunks.len()).map(|at| sides.into_iter().find_map(|side| in_place(at, side)).ok_or(at)).collect();
    }
    let pattern = |hunk: &Hunk, side: usize| [&hunk.context[0][..], &hunk.bytes[side], &hunk.context[1]].concat();
    for side in sides.into_iter().filter(|&side| has_length(side)) {
        let mut both = hunks.iter().zip(&starts);
        if both.all(|(hunk, starts)| has(starts[side].wrapping_sub(hunk.context[0].len()), &pattern(hunk, side))) {
            return Ok(starts.iter().map(|starts| Found { start: starts[side], side }).collect());
        }
    }
    // Hunks come in order. One that touches the last has no context of its own, and goes by their distance.
    let (mut found, mut end, mut old_end) = (Vec::new(), 0usize, None::<usize>);
    for (at, hunk) in hunks.iter().enumerate() {
        let lead = hunk.context[0].len();
        let search = |side: usize| {
            let pattern = pattern(hunk, side);
            let expected = old_end.map(|old_end| end + (hunk.offset - old_end));
            let start = expected.filter(|start| has(start.wrapping_sub(lead), &pattern)).or_else(|| {
                let first = memmem::find(&bytes[end..], &pattern).filter(|_| !pattern.is_empty())?;
                memmem::find(&bytes[end + first + 1..], &pattern).is_none().then_some(end + first + lead)
            })?;
            Some(Found { start, side })
        };
        // At the end of the bytes, the shorter side is the start of the longer.
        let longer = usize::from(hunk.bytes[1].len() > hunk.bytes[0].len());
        let place = search(longer).or_else(|| search(1 - longer)).ok_or(at)?;
        (end, old_end) = (place.start + hunk.bytes[place.side].len(), Some(hunk.offset + hunk.bytes[0].len()));
        found.push(place);
    }
    Ok(found)
}
