//! PRS, of Sega's games since the Saturn. It has no header.
//!
//! Flag bits come lowest first, and distances are stored as negative numbers:
//!
//! ```text
//! 1       a literal byte
//! 00nn    a match of nn + 2 bytes, with one byte of distance
//! 01      a little-endian word: 13 bits of distance above 3 of length, less 2. If those 3 are 0, a byte follows
//!         with the length, less 1. A word of 0 is the end
//! ```

use super::lz77::{FlagReader, FlagWriter, Reach, Token, tokens};
use super::stream::{Input, Output, Stop};
use super::{Arguments, Packing};

const NEAR: usize = 0x100;
const FAR: usize = 0x2000;

pub(super) fn unpack(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    let (mut input, mut flags) = (Input::new(packed), FlagReader::lsb_first());
    loop {
        let mut bit = || flags.next(|| input.byte());
        if bit()? {
            out.push(input.byte()?)?;
        } else if !bit()? {
            let length = 2 * usize::from(bit()?) + usize::from(bit()?) + 2;
            out.repeat(NEAR - input.little_endian(1)?, length)?;
        } else {
            let word = input.little_endian(2)?;
            let length = match word & 7 {
                _ if word == 0 => return Ok(input.position),
                0 => input.little_endian(1)? + 1,
                short => short + 2,
            };
            out.repeat(FAR - (word >> 3), length)?;
        }
    }
}

pub(super) fn pack(_: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    let (mut packed, mut flags) = (Vec::new(), FlagWriter::lsb_first());
    let mut command = |bits: &[usize], bytes: &[usize]| {
        bits.iter().for_each(|bit| flags.push(&mut packed, bit & 1 != 0));
        packed.extend(bytes.iter().map(|&byte| byte as u8));
    };
    // A long match from the very start of the window would read as the end.
    for token in tokens(plain, Reach::new(FAR - 1, 256)) {
        match token {
            Token::Literal(byte) => command(&[1], &[byte.into()]),
            Token::Match { distance: distance @ ..=NEAR, length: length @ ..=5 } => {
                command(&[0, 0, (length - 2) >> 1, length - 2], &[NEAR - distance]);
            }
            Token::Match { distance, length } => match (FAR - distance) << 3 {
                word if length <= 9 => command(&[0, 1], &[word | (length - 2), word >> 8]),
                word => command(&[0, 1], &[word, word >> 8, length - 1]),
            },
        }
    }
    command(&[0, 1], &[0, 0]);
    Ok(packed)
}
