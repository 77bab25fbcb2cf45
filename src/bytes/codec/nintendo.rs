//! MIO0, Yay0 and Yaz0: three arrangements of one LZ77 scheme with a 4 KiB window. Yay1 is Yay0 by another name.
//!
//! A flag bit tells a literal byte from a match. MIO0 and Yay0 keep flags, matches and literals in
//! three streams; Yaz0 interleaves them.

use super::Packing;
use super::lz77::{FlagReader, FlagWriter, Reach, Token, tokens};
use super::stream::{Output, Stop, damaged, size_field};

const HEADER_SIZE: usize = 16;
const WINDOW: usize = 0x1000;
/// From this length, Yay0 and Yaz0 give a match's length a byte of its own.
const LONG_MATCH: usize = 18;

pub(super) struct Dialect {
    magic: &'static str,
    interleaved: bool,
    long_matches: bool,
}

pub(super) const MIO0: Dialect = Dialect { magic: "MIO0", interleaved: false, long_matches: false };
pub(super) const YAY0: Dialect = Dialect { magic: "Yay0", interleaved: false, long_matches: true };
pub(super) const YAY1: Dialect = Dialect { magic: "Yay1", ..YAY0 };
pub(super) const YAZ0: Dialect = Dialect { magic: "Yaz0", interleaved: true, long_matches: true };

impl Dialect {
    /// The stream numbers of the flags, the matches and the literals.
    fn streams(&self) -> [usize; 3] {
        if self.interleaved { [0, 0, 0] } else { [0, 1, 2] }
    }

    pub(super) fn unpack(&self, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
        let ([magic, size, matches_at, literals_at, ..], _) = packed.as_chunks::<4>() else {
            return Err(Stop::Cut);
        };
        if magic != self.magic.as_bytes() {
            let (found, wanted) = (magic.escape_ascii(), self.magic);
            return Err(damaged(format!("it starts with \"{found}\", not \"{wanted}\"")));
        }
        let number = |word: &[u8; 4]| u32::from_be_bytes(*word) as usize;
        let size = number(size);
        let mut positions = [HEADER_SIZE, number(matches_at), number(literals_at)];
        let mut consumed = HEADER_SIZE;
        let mut next = |stream: usize| {
            let byte = *packed.get(positions[stream]).ok_or(Stop::Cut)?;
            positions[stream] += 1;
            consumed = consumed.max(positions[stream]);
            Ok::<u8, Stop>(byte)
        };

        let ([flags, matches, literals], mut is_literal) = (self.streams(), FlagReader::msb_first());
        while out.len() < size {
            if is_literal.next(|| next(flags))? {
                out.push(next(literals)?)?;
                continue;
            }
            let code = usize::from(u16::from_be_bytes([next(matches)?, next(matches)?]));
            let length = match code >> 12 {
                n if !self.long_matches => n + 3,
                0 => LONG_MATCH + usize::from(next(literals)?),
                n => n + 2,
            };
            out.repeat(code % WINDOW + 1, length.min(size - out.len()))?;
        }
        Ok(consumed)
    }

    pub(super) fn pack(&self, plain: &[u8], old: &[u8]) -> Packing {
        let [flags, matches, literals] = self.streams();
        let longest = LONG_MATCH + if self.long_matches { 0xFF } else { 0 };
        let (mut streams, mut is_literal) = (<[Vec<u8>; 3]>::default(), FlagWriter::msb_first());
        for token in tokens(plain, Reach::new(WINDOW, longest)) {
            is_literal.push(&mut streams[flags], matches!(token, Token::Literal(_)));
            match token {
                Token::Literal(byte) => streams[literals].push(byte),
                Token::Match { distance, length } => {
                    let n = match length {
                        _ if !self.long_matches => length - 3,
                        LONG_MATCH.. => 0,
                        _ => length - 2,
                    };
                    streams[matches].extend(((n << 12 | (distance - 1)) as u16).to_be_bytes());
                    if self.long_matches && length >= LONG_MATCH {
                        streams[literals].push((length - LONG_MATCH) as u8);
                    }
                }
            }
        }
        let mut packed = [self.magic.as_bytes(), &size_field(plain.len(), 4)?].concat();
        if self.interleaved {
            // Later games give the alignment of the unpacked data here.
            packed.extend(old.get(8..HEADER_SIZE).unwrap_or(&[0; 8]));
        } else {
            // The console reads flags 32 bits at a time.
            let [flags, matches, _] = &mut streams;
            flags.resize(flags.len().next_multiple_of(4), 0);
            packed.extend(size_field(HEADER_SIZE + flags.len(), 4)?);
            packed.extend(size_field(HEADER_SIZE + flags.len() + matches.len(), 4)?);
        }
        packed.extend(streams.concat());
        Ok(packed)
    }
}
