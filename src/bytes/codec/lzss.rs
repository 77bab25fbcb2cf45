//! LZSS as Haruhiko Okumura's program of 1989 has it, which many games took over with other sizes.
//!
//! Flag bits, lowest first, tell a literal (1) from a match. A match is two bytes: the low 8 bits of a position in a
//! ring of the latest bytes, then the position's other bits above the length.

use super::lz77::{FlagReader, FlagWriter, Reach, Token, tokens};
use super::stream::{Input, Output, Stop};
use super::{Arguments, Packing, Param, UNPACKED_SIZE};

const WINDOW: Param = Param::power_of_two("window", 1 << 8, 1 << 15);
const MIN_LENGTH: Param = Param::number("min_length", 1, 16);
const MAX_LENGTH: Param = Param::number("max_length", 1, 271);
/// What the ring holds at first.
const FILL: Param = Param::number("fill", 0, 255);
/// Where in the ring the first byte goes.
const START: Param = Param::number("start", 0, (1 << 15) - 1);
pub(super) const PARAMS: &[Param] = &[WINDOW, MIN_LENGTH, MAX_LENGTH, FILL, START, UNPACKED_SIZE];

struct Dialect {
    window: usize,
    shortest: usize,
    longest: usize,
    length_bits: u32,
    start: usize,
}

impl Dialect {
    fn new(arguments: &Arguments) -> Result<Dialect, String> {
        let window = arguments.number(&WINDOW).unwrap_or(4096);
        let shortest = arguments.number(&MIN_LENGTH).unwrap_or(3);
        let most = shortest + (1 << 16) / window - 1;
        let longest = arguments.number(&MAX_LENGTH).unwrap_or(most);
        if !(shortest..=most).contains(&longest) {
            return Err(format!("with a window of {window}, `max_length` must be from {shortest} to {most}"));
        }
        let length_bits = (longest - shortest + 1).next_power_of_two().ilog2();
        let start = arguments.number(&START).unwrap_or(2 * window - longest) % window;
        Ok(Dialect { window, shortest, longest, length_bits, start })
    }
}

pub(super) fn unpack(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    let Dialect { window, shortest, length_bits, start, .. } = Dialect::new(arguments).map_err(Stop::Damaged)?;
    let (fill, size) = (arguments.number(&FILL).map_or(b' ', |byte| byte as u8), arguments.number(&UNPACKED_SIZE));
    let (mut input, mut flags) = (Input::new(packed), FlagReader::lsb_first());
    while size.map_or(!input.rest().is_empty(), |size| out.len() < size) {
        let is_literal = flags.next(|| input.byte())?;
        if size.is_none() && input.rest().is_empty() {
            break;
        }
        if is_literal {
            out.push(input.byte()?)?;
            continue;
        }
        let (low, high) = (input.big_endian(1)?, input.big_endian(1)?);
        let position = (high >> length_bits << 8 | low) % window;
        let distance = (start + out.len() + window - 1 - position) % window + 1;
        let length = (high % (1 << length_bits) + shortest).min(size.unwrap_or(usize::MAX) - out.len());
        let unwritten = distance.saturating_sub(out.len()).min(length);
        out.fill(fill, unwritten)?;
        if length > unwritten {
            out.repeat(distance, length - unwritten)?;
        }
    }
    Ok(input.position)
}

/// No match reaches into what the ring holds at first, so the result suits any `fill`.
pub(super) fn pack(arguments: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    let Dialect { window, shortest, longest, length_bits, start } = Dialect::new(arguments)?;
    let (mut packed, mut is_literal, mut at) = (Vec::new(), FlagWriter::lsb_first(), start);
    for token in tokens(plain, Reach { farthest: window - 1, longest, allows: &|_, length| length >= shortest }) {
        is_literal.push(&mut packed, matches!(token, Token::Literal(_)));
        match token {
            Token::Literal(byte) => {
                packed.push(byte);
                at += 1;
            }
            Token::Match { distance, length } => {
                let position = (at - distance) % window;
                packed.extend([position as u8, (position >> 8 << length_bits | (length - shortest)) as u8]);
                at += length;
            }
        }
    }
    Ok(packed)
}
