//! The texture of bytes that are neither file nor stream: zeros, repeating records and high entropy.

use std::ops::Range;

use super::{Content, Item};

/// Bytes are judged in blocks of this size, or of no less than the smallest.
const BLOCK: usize = 1024;
const SMALLEST_BLOCK: usize = 192;
/// A shorter run of zeros may be part of a record.
const FEWEST_ZEROS: usize = 256;
const LONGEST_STRIDE: usize = 512;

#[derive(Copy, Clone, PartialEq, Eq)]
pub(crate) enum Texture {
    Zeros,
    /// With their stride.
    Records(usize),
    /// Packed or encrypted.
    Noise,
}

pub(super) fn find(data: &[u8], range: Range<usize>) -> Vec<Item> {
    let mut found: Vec<(Range<usize>, Texture)> = Vec::new();
    let (zeros, mut start) = (memchr::memmem::Finder::new(&[0; FEWEST_ZEROS]), range.start);
    while start < range.end {
        let end = zeros.find(&data[start..range.end]).map_or(range.end, |at| start + at);
        while start < end {
            let block = start..if end - start < BLOCK + SMALLEST_BLOCK { end } else { start + BLOCK };
            let last = found.last_mut().filter(|(last, _)| last.end == start);
            match (texture(&data[block.clone()], last.as_ref().map(|last| last.1)), last) {
                (Some(texture), Some(last)) if last.1 == texture => last.0.end = block.end,
                (texture, _) => found.extend(texture.map(|texture| (block.clone(), texture))),
            }
            start = block.end;
        }
        start += data[end..range.end].iter().take_while(|&&byte| byte == 0).count();
        found.extend((end < start).then_some((end..start, Texture::Zeros)));
    }
    // In long data, one block that repeats itself is chance, as in machine code.
    let is_chance = |run: &Range<usize>| run.len() <= 2 * BLOCK && range.len() > 64 * BLOCK;
    found.retain(|(run, texture)| !(matches!(texture, Texture::Records(_)) && is_chance(run)));
    found.into_iter().map(|(range, texture)| Item { range, content: Content::Stretch(texture) }).collect()
}

fn texture(block: &[u8], before: Option<Texture>) -> Option<Texture> {
    if block.len() < SMALLEST_BLOCK {
        return None;
    }
    let mut counts = [0_usize; 256];
    block.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    // The collision entropy is above 7.4 bits if two bytes are equal less than 1.5 times as often as by chance.
    let equal_pairs: usize = counts.iter().map(|count| count * count.saturating_sub(1)).sum();
    if equal_pairs * 256 * 2 < block.len() * (block.len() - 1) * 3 {
        return Some(Texture::Noise);
    }
    let is_text = counts[0x20..0x7F].iter().sum::<usize>() * 10 > block.len() * 9;
    (!is_text).then(|| stride(block, before)).flatten().map(Texture::Records)
}

/// The shortest distance at which bytes repeat far more often than at others: a peak of the autocorrelation.
fn stride(block: &[u8], before: Option<Texture>) -> Option<usize> {
    let longest = LONGEST_STRIDE.min(block.len() / 2);
    let matches = |lag: usize| {
        let equal = block[..longest].iter().zip(&block[lag..]).map(|(a, b)| u16::from(a == b));
        usize::from(equal.fold(0, u16::wrapping_add))
    };
    // A quick look at an odd lag tells whether the records go on.
    if let Some(Texture::Records(stride @ 8..)) = before
        && stride <= longest
        && matches(stride) > matches(stride - 4).max(matches(stride - 1)) + longest / 8
    {
        return Some(stride);
    }
    let scores = Vec::from_iter((1..=longest).map(matches));
    let mean = scores.iter().sum::<usize>() / longest;
    let peak = scores.iter().max()? - mean;
    let first = scores.iter().position(|&score| score >= mean + peak * 4 / 5)?;
    (peak > longest / 6 && first > 0).then_some(first + 1)
}
