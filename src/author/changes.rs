//! What changed between two files that have no schema: ranges of bytes, read as the likely numbers.
//!
//! The bytes around a change are split into the numbers that take the fewest bits to write down, as a shortest path.
//! So `78 00 00 00` is one `u32le`, `78 00 05 00` is two `u16le`, and `00 00 C0 3F` is an `f32le`.

use std::ops::Range;

use super::number::{Class, NumberType};
use crate::bytes::Endian;
use crate::bytes::encoding::to_hex;
use crate::compare::diff::{Change, Op, Side};
use crate::value::text::json::quoted;

/// Changes with fewer equal bytes than this between them are read together.
const GAP: usize = 16;
/// A longer range is shown as bytes.
const LONGEST_READ: usize = 1024;
const BYTES_SHOWN: usize = 12;
/// The costs in bits of one more number, and of one that is not aligned to its size.
const PER_NUMBER: u32 = 8;
const UNALIGNED: u32 = 6;
/// The likeliest first, since it wins a tie.
const TYPES: [(Class, usize); 7] = [
    (Class::Unsigned, 4),
    (Class::Float, 4),
    (Class::Signed, 4),
    (Class::Unsigned, 2),
    (Class::Signed, 2),
    (Class::Unsigned, 1),
    (Class::Float, 8),
];

/// Floats that differ by no more than `tolerance` count as equal.
pub(crate) fn changed_ranges(old: &[u8], new: &[u8], tolerance: f64) -> Vec<Change> {
    // Where the sizes differ, bytes are taken to be added or removed at one place.
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (shorter, is_resized) = (old.len().min(new.len()), old.len() != new.len());
    let common = if is_resized { (shorter - same_end).max(same_start) } else { shorter };
    let sides = [&old[..common], &new[..common]];
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for at in (same_start..common).filter(|&at| old[at] != new[at]) {
        match ranges.last_mut() {
            Some(last) if at - last.end < GAP => last.end = at + 1,
            _ => ranges.push(at..at + 1),
        }
    }
    let order = byte_order(sides);
    let mut changes = Vec::from_iter(ranges.into_iter().flat_map(|range| read(sides, range, order, tolerance)));
    if is_resized {
        let [old, new] = [old, new].map(|side| Some(hex(side, common..common + side.len() - shorter)));
        changes.push(Change::new(Op::Bytes, String::new(), old, new));
    }
    changes
}

/// The order in which the start of the files is the cheaper to write down.
fn byte_order(sides: [&[u8]; 2]) -> Endian {
    let cost = |&order: &Endian| split(sides, 0..sides[0].len().min(1 << 16), order).0;
    [Endian::Little, Endian::Big].into_iter().min_by_key(cost).unwrap_or(Endian::Little)
}

fn read(sides: [&[u8]; 2], range: Range<usize>, order: Endian, tolerance: f64) -> Vec<Change> {
    let change = |path: String, side: &dyn Fn(&[u8]) -> Side| {
        let [old, new] = sides.map(|bytes| Some(side(bytes)));
        Change::new(Op::Bytes, path, old, new)
    };
    let is_text = |side: &[u8]| {
        let letters = side[range.clone()].iter().take_while(|byte| matches!(byte, b' '..=b'~')).count();
        letters >= 3 && side[range.start + letters..range.end].iter().all(|&byte| byte == 0)
    };
    if range.len() > 3 && range.len() <= LONGEST_READ && sides.into_iter().all(is_text) {
        let text = |bytes: &[u8]| quoted(String::from_utf8_lossy(&bytes[range.clone()]).trim_end_matches('\0'));
        return vec![change(format!("char[{}]", range.len()), &|bytes| side(text(bytes), None, &range))];
    }
    let around = range.start.saturating_sub(3) / 4 * 4..(range.end + 3).next_multiple_of(4).min(sides[0].len());
    let is_noise = |(cost, _): &(u32, _)| range.len() > 12 && *cost as usize > 17 * range.len() + 17 * 6;
    let numbers = (range.len() <= LONGEST_READ).then(|| split(sides, around, order)).filter(|split| !is_noise(split));
    let Some((_, numbers)) = numbers else { return vec![change(String::new(), &|bytes| hex(bytes, range.clone()))] };
    let differs = |&(at, ty): &(usize, NumberType)| {
        let [old, new] = sides.map(|bytes| ty.bits(&bytes[at..]));
        old != new && (ty.class != Class::Float || (ty.float(old) - ty.float(new)).abs() > tolerance)
    };
    let number = |(at, ty): (usize, NumberType)| {
        change(ty.to_string(), &|bytes| side(ty.show(&bytes[at..]), None, &(at..at + ty.size)))
    };
    numbers.into_iter().filter(differs).map(number).collect()
}

/// The cheapest numbers that fill a range on both sides, each with its offset, and their cost in bits.
fn split(sides: [&[u8]; 2], range: Range<usize>, order: Endian) -> (u32, Vec<(usize, NumberType)>) {
    let types = TYPES.map(|(class, size)| NumberType { class, size, order });
    // For each offset, the cost from there to the end, and the type to read there.
    let mut best = vec![(0, types[0]); range.len() + 1];
    for at in range.clone().rev() {
        let total = |ty: NumberType| {
            let (rest, _) = best.get(at - range.start + ty.size)?;
            let [old, new] = sides.map(|bytes| cost(ty, ty.bits(&bytes[at..])));
            Some((rest + old? + new? + PER_NUMBER + if at % ty.size.min(4) == 0 { 0 } else { UNALIGNED }, ty))
        };
        best[at - range.start] = types.into_iter().filter_map(total).min_by_key(|(cost, _)| *cost).unwrap_or(best[0]);
    }
    let at = |offset: usize| (offset < range.end).then(|| (offset, best[offset - range.start].1));
    (best[0].0, std::iter::successors(at(range.start), |(offset, ty)| at(offset + ty.size)).collect())
}

/// A number's significant bits. None for a float of a size that programs seldom store.
fn cost(ty: NumberType, bits: u64) -> Option<u32> {
    const EXPONENT: u32 = 4;
    let magnitude = 128 - ty.integer(bits).unsigned_abs().leading_zeros();
    let mantissa: u32 = if ty.size == 4 { 23 } else { 52 };
    match ty.class {
        Class::Unsigned => Some(magnitude),
        Class::Signed => Some(magnitude + 2),
        Class::Float if bits == 0 => Some(if ty.size == 4 { 1 } else { PER_NUMBER }),
        Class::Float => (1e-4..1e7)
            .contains(&ty.float(bits).abs())
            .then(|| EXPONENT + mantissa.saturating_sub(bits.trailing_zeros()) + if ty.size == 4 { 0 } else { 6 }),
    }
}

fn hex(bytes: &[u8], range: Range<usize>) -> Side {
    let bytes = &bytes[range.clone()];
    let mut text = to_hex(&bytes[..bytes.len().min(BYTES_SHOWN)], " ");
    match bytes.len() {
        0 => text.push_str("nothing"),
        1..=BYTES_SHOWN => {}
        size => text.push_str(&format!(" … ({size} bytes)")),
    }
    side(quoted(&to_hex(bytes, "")), Some(text), &range)
}

fn side(json: String, text: Option<String>, range: &Range<usize>) -> Side {
    let range = Some(range.start as u64..range.end as u64);
    Side { json: json.into(), text: text.map(Into::into), range, within: None }
}
