//! RefPack, also called QFS, of Electronic Arts' games.
//!
//! Each command copies up to three literals and then a match, or a longer run of literals alone. In these forms, `l` is
//! a bit of the literals' count, `n` of the length and `d` of the distance:
//!
//! ```text
//! 0ddnnnll dddddddd                      length 3 to 10, within 1 KiB
//! 10nnnnnn lldddddd dddddddd             length 4 to 67, within 16 KiB
//! 110dnnll dddddddd dddddddd nnnnnnnn    length 5 to 1028, within 128 KiB
//! 111lllll                               4 to 112 literals; from 0xFC, the last 0 to 3 and the end
//! ```

use super::lz77::{Reach, Token, tokens};
use super::stream::{Input, Output, Stop, damaged, size_field};
use super::{Arguments, Packing};

const MAGIC: u8 = 0xFB;
// The flags in the first byte.
const WIDE_SIZES: u8 = 0x80;
const SMALL_WINDOW: u8 = 0x40;
const PACKED_SIZE: u8 = 0x01;

struct Header {
    flags: u8,
    packed_size: Option<usize>,
    size: usize,
}

impl Header {
    fn read(input: &mut Input) -> Result<Header, Stop> {
        let (flags, magic) = (input.byte()?, input.byte()?);
        if magic != MAGIC {
            return Err(damaged(format!("its second byte is {magic:#04X}, not {MAGIC:#04X}")));
        }
        let packed_size = (flags & PACKED_SIZE != 0).then(|| input.big_endian(width(flags))).transpose()?;
        Ok(Header { flags, packed_size, size: input.big_endian(width(flags))? })
    }
}

fn width(flags: u8) -> usize {
    if flags & WIDE_SIZES == 0 { 3 } else { 4 }
}

pub(super) fn unpack(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    let mut input = Input::new(packed);
    let size = Header::read(&mut input)?.size;
    loop {
        let first = input.big_endian(1)?;
        let (literals, length, distance) = match first {
            ..0x80 => (first & 3, (first >> 2 & 7) + 3, first >> 5 << 8 | input.big_endian(1)?),
            0x80..0xC0 => input.big_endian(2).map(|rest| (rest >> 14, (first & 0x3F) + 4, rest & 0x3FFF))?,
            0xC0..0xE0 => {
                let distance = (first & 0x10) << 12 | input.big_endian(2)?;
                (first & 3, ((first & 0x0C) << 6 | input.big_endian(1)?) + 5, distance)
            }
            0xE0..0xFC => ((first & 0x1F) * 4 + 4, 0, 0),
            _ => (first & 3, 0, 0),
        };
        out.copy(&mut input, literals)?;
        if length > 0 {
            out.repeat(distance + 1, length)?;
        }
        match out.len() {
            found if first >= 0xFC && found == size => return Ok(input.position),
            found if first >= 0xFC || found > size => {
                return Err(damaged(format!("its header gives a size of {size} bytes, and it holds {found}")));
            }
            _ => {}
        }
    }
}

pub(super) fn pack(_: &Arguments, plain: &[u8], old: &[u8]) -> Packing {
    let before = Header::read(&mut Input::new(old)).unwrap_or(Header { flags: 0x10, packed_size: None, size: 0 });
    let flags = before.flags | if plain.len() >> 24 == 0 { 0 } else { WIDE_SIZES };
    let commands = commands(plain, if flags & SMALL_WINDOW == 0 { 1 << 17 } else { 1 << 14 });
    let mut packed = vec![flags, MAGIC];
    if let Some(stated) = before.packed_size {
        // Games differ in whether it counts the header, so it changes by as much as the stream does.
        let length = 2 + 2 * width(flags) + commands.len();
        packed.extend(size_field((stated + length).saturating_sub(old.len()), width(flags))?);
    }
    Ok([packed, size_field(plain.len(), width(flags))?, commands].concat())
}

fn commands(plain: &[u8], farthest: usize) -> Vec<u8> {
    let allows = |distance: usize, length: usize| {
        length >= 3 + usize::from(distance > 1 << 10) + usize::from(distance > 1 << 14)
    };
    let (mut packed, mut literals) = (Vec::new(), Vec::new());
    for token in tokens(plain, Reach { farthest, longest: 1028, allows: &allows }) {
        let (d, n) = match token {
            Token::Literal(byte) => {
                literals.push(byte);
                continue;
            }
            Token::Match { distance, length } => (distance - 1, length),
        };
        let last = long_literals(&literals, &mut packed);
        let l = last.len();
        let command: &[usize] = match (d, n) {
            (..0x400, ..=10) => &[d >> 8 << 5 | (n - 3) << 2 | l, d],
            (..0x4000, ..=67) => &[0x80 | (n - 4), l << 6 | d >> 8, d],
            _ => &[0xC0 | d >> 16 << 4 | (n - 5) >> 8 << 2 | l, d >> 8, d, n - 5],
        };
        packed.extend(command.iter().map(|&bits| bits as u8).chain(last.iter().copied()));
        literals.clear();
    }
    let last = long_literals(&literals, &mut packed);
    packed.push(0xFC | last.len() as u8);
    packed.extend(last);
    packed
}

/// Writes all but the last 0 to 3 literals, and gives those.
fn long_literals<'l>(literals: &'l [u8], packed: &mut Vec<u8>) -> &'l [u8] {
    let (runs, last) = literals.split_at(literals.len() / 4 * 4);
    for run in runs.chunks(112) {
        packed.push(0xE0 | (run.len() / 4 - 1) as u8);
        packed.extend(run);
    }
    last
}
