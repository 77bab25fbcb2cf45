//! LZ10 and LZ11, of the Game Boy Advance, the DS and their successors. `KIND` is the first byte: 0x10 or 0x11.
//!
//! A match is big-endian, and ends in 12 bits of distance. LZ10 has 4 bits of length before them. In LZ11, a first
//! nibble of 0 or 1 says that 8 or 16 bits of length follow it.

use super::lz77::{FlagReader, FlagWriter, Reach, Token, tokens};
use super::stream::{Input, Output, Stop, damaged, size_field};
use super::{Arguments, Packing};

const WINDOW: usize = 0x1000;
/// The lengths from which LZ11 takes three bytes for a match, and four.
const LONG: usize = 0x11;
const VERY_LONG: usize = 0x111;

pub(super) fn unpack<const KIND: u8>(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    walk::<KIND>(packed, out, |_| {})
}

/// Unpacks, and tells `note` each match's distance.
fn walk<const KIND: u8>(packed: &[u8], out: &mut Output, mut note: impl FnMut(usize)) -> Result<usize, Stop> {
    let (mut input, mut is_match) = (Input::new(packed), FlagReader::msb_first());
    let kind = input.byte()?;
    if kind != KIND {
        return Err(damaged(format!("it starts with {kind:#04X}, not {KIND:#04X}")));
    }
    let size = match input.little_endian(3)? {
        0 if KIND == 0x11 && input.rest().len() >= 4 => input.little_endian(4)?,
        size => size,
    };
    while out.len() < size {
        if !is_match.next(|| input.byte())? {
            out.push(input.byte()?)?;
            continue;
        }
        let first = input.big_endian(2)?;
        let (code, least) = match first >> 12 {
            _ if KIND == 0x10 => (first, 3),
            0 => (first << 8 | input.big_endian(1)?, LONG),
            1 => ((first & 0xFFF) << 16 | input.big_endian(2)?, VERY_LONG),
            _ => (first, 1),
        };
        note(code % WINDOW + 1);
        out.repeat(code % WINDOW + 1, (code / WINDOW + least).min(size - out.len()))?;
    }
    Ok(input.position)
}

pub(super) fn pack<const KIND: u8>(_: &Arguments, plain: &[u8], old: &[u8]) -> Packing {
    let mut packed = vec![KIND];
    let is_wide = KIND == 0x11 && !(1..1 << 24).contains(&plain.len());
    packed.extend(if is_wide { &[0; 3][..] } else { &[] });
    packed.extend(size_field(plain.len(), if is_wide { 4 } else { 3 })?.iter().rev());

    // Video memory is written two bytes at a time, so a stream for it cannot copy the byte just before.
    let mut nearest = 2;
    _ = walk::<KIND>(old, &mut Output::new(usize::MAX), |distance| nearest = distance.min(nearest));
    let longest = if KIND == 0x10 { 18 } else { VERY_LONG + 0xFFFF };
    let mut is_match = FlagWriter::msb_first();
    for token in tokens(plain, Reach { farthest: WINDOW, longest, allows: &|distance, _| distance >= nearest }) {
        is_match.push(&mut packed, matches!(token, Token::Match { .. }));
        match token {
            Token::Literal(byte) => packed.push(byte),
            Token::Match { distance, length } => {
                let (code, width) = match length {
                    _ if KIND == 0x10 => (length - 3, 2),
                    ..LONG => (length - 1, 2),
                    LONG..VERY_LONG => (length - LONG, 3),
                    _ => (1 << 16 | (length - VERY_LONG), 4),
                };
                packed.extend(&((code * WINDOW + distance - 1) as u32).to_be_bytes()[4 - width..]);
            }
        }
    }
    Ok(packed)
}
