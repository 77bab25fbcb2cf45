//! MIO0, Yay0 and Yaz0: three arrangements of one LZ77 scheme with a 4 KiB window.
//!
//! A flag bit tells a literal byte from a match. MIO0 and Yay0 keep flags, matches and literals in
//! three streams; Yaz0 interleaves them.

use super::{CodecError, Unpacked, cut_short, damaged};

const HEADER_SIZE: usize = 16;
const WINDOW: usize = 0x1000;
const SHORTEST_MATCH: usize = 3;
/// From this length, Yay0 and Yaz0 give a match's length a byte of its own.
const LONG_MATCH: usize = 18;

struct Dialect {
    magic: &'static str,
    interleaved: bool,
    long_matches: bool,
}

const MIO0: Dialect = Dialect { magic: "MIO0", interleaved: false, long_matches: false };
const YAY0: Dialect = Dialect { magic: "Yay0", interleaved: false, long_matches: true };
const YAZ0: Dialect = Dialect { magic: "Yaz0", interleaved: true, long_matches: true };

pub(super) fn unpack_mio0(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    MIO0.unpack(packed, limit)
}

pub(super) fn unpack_yay0(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    YAY0.unpack(packed, limit)
}

pub(super) fn unpack_yaz0(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    YAZ0.unpack(packed, limit)
}

pub(super) fn pack_mio0(plain: &[u8]) -> Vec<u8> {
    MIO0.pack(plain)
}

pub(super) fn pack_yay0(plain: &[u8]) -> Vec<u8> {
    YAY0.pack(plain)
}

pub(super) fn pack_yaz0(plain: &[u8]) -> Vec<u8> {
    YAZ0.pack(plain)
}

impl Dialect {
    /// The stream numbers of the flags, the matches and the literals.
    fn streams(&self) -> [usize; 3] {
        if self.interleaved { [0, 0, 0] } else { [0, 1, 2] }
    }

    fn unpack(&self, packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
        let mut bytes = Vec::new();
        let consumed = self.unpack_into(packed, limit, &mut bytes).map_err(|error| error.after(bytes.len()))?;
        Ok(Unpacked { bytes, consumed })
    }

    /// Gives how many of the packed bytes it took.
    fn unpack_into(&self, packed: &[u8], limit: usize, bytes: &mut Vec<u8>) -> Result<usize, CodecError> {
        let ([magic, size, matches_at, literals_at, ..], _) = packed.as_chunks::<4>() else {
            return Err(cut_short(packed));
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
            let byte = *packed.get(positions[stream]).ok_or_else(|| cut_short(packed))?;
            positions[stream] += 1;
            consumed = consumed.max(positions[stream]);
            Ok::<u8, CodecError>(byte)
        };

        let [flags, matches, literals] = self.streams();
        let (mut flag_byte, mut mask) = (0, 0u8);
        while bytes.len() < size {
            if mask == 0 {
                (flag_byte, mask) = (next(flags)?, 0x80);
            }
            if flag_byte & mask != 0 {
                bytes.push(next(literals)?);
            } else {
                let code = usize::from(u16::from_be_bytes([next(matches)?, next(matches)?]));
                let length = match code >> 12 {
                    n if !self.long_matches => n + 3,
                    0 => LONG_MATCH + usize::from(next(literals)?),
                    n => n + 2,
                };
                let length = length.min(size - bytes.len());
                repeat(bytes, code % WINDOW + 1, length)?;
            }
            if bytes.len() > limit {
                return Err(CodecError::TooLarge);
            }
            mask >>= 1;
        }
        Ok(consumed)
    }

    fn pack(&self, plain: &[u8]) -> Vec<u8> {
        let [flags, matches, literals] = self.streams();
        let longest = LONG_MATCH + if self.long_matches { 0xFF } else { 0 };
        let mut streams: [Vec<u8>; 3] = Default::default();
        let mut finder = MatchFinder::new(plain, longest);
        let (mut at, mut flag_at, mut mask) = (0, 0, 0u8);
        while at < plain.len() {
            if mask == 0 {
                (flag_at, mask) = (streams[flags].len(), 0x80);
                streams[flags].push(0);
            }
            let Match { distance, length } = finder.best(at);
            // A literal pays for itself when a clearly longer match starts right after it.
            if length < SHORTEST_MATCH || finder.best(at + 1).length > length + 1 {
                streams[flags][flag_at] |= mask;
                streams[literals].push(plain[at]);
                at += 1;
            } else {
                let n = match length {
                    _ if !self.long_matches => length - 3,
                    LONG_MATCH.. => 0,
                    _ => length - 2,
                };
                streams[matches].extend(((n << 12 | (distance - 1)) as u16).to_be_bytes());
                if self.long_matches && length >= LONG_MATCH {
                    streams[literals].push((length - LONG_MATCH) as u8);
                }
                at += length;
            }
            mask >>= 1;
        }
        self.assemble(plain.len(), streams)
    }

    fn assemble(&self, size: usize, mut streams: [Vec<u8>; 3]) -> Vec<u8> {
        let mut header = [size, 0, 0];
        if !self.interleaved {
            // The console reads flags 32 bits at a time.
            let [flags, matches, _] = &mut streams;
            flags.resize(flags.len().next_multiple_of(4), 0);
            header[1] = HEADER_SIZE + flags.len();
            header[2] = header[1] + matches.len();
        }
        let mut packed = self.magic.as_bytes().to_vec();
        packed.extend(header.into_iter().flat_map(|word| (word as u32).to_be_bytes()));
        packed.extend(streams.concat());
        packed
    }
}

/// Appends `length` bytes from `distance` back. The copy may overlap what it appends.
fn repeat(bytes: &mut Vec<u8>, distance: usize, length: usize) -> Result<(), CodecError> {
    let at = bytes.len();
    let start = at.checked_sub(distance).ok_or_else(|| {
        damaged(format!("a match at unpacked offset {at:#X} reaches {distance} bytes back, before the start"))
    })?;
    for from in start..start + length {
        bytes.push(bytes[from]);
    }
    Ok(())
}

#[derive(Default)]
struct Match {
    distance: usize,
    length: usize,
}

/// Finds earlier copies of the bytes at a position, through chains of equal three-byte hashes.
struct MatchFinder<'a> {
    plain: &'a [u8],
    longest: usize,
    /// The latest position with each hash.
    latest: Vec<Option<usize>>,
    /// For each position in the window, the one before it with the same hash.
    earlier: Vec<Option<usize>>,
    indexed: usize,
}

impl<'a> MatchFinder<'a> {
    const HASH_BITS: u32 = 13;
    /// Bounds the work on repetitive data.
    const MOST_CANDIDATES: usize = 256;

    fn new(plain: &'a [u8], longest: usize) -> Self {
        let (latest, earlier) = (vec![None; 1 << Self::HASH_BITS], vec![None; WINDOW]);
        Self { plain, longest, latest, earlier, indexed: 0 }
    }

    fn hash(&self, at: usize) -> usize {
        let key = u32::from_le_bytes([self.plain[at], self.plain[at + 1], self.plain[at + 2], 0]);
        (key.wrapping_mul(0x9E37_79B1) >> (32 - Self::HASH_BITS)) as usize
    }

    /// The longest match at `at`, which must not be less than in the call before.
    fn best(&mut self, at: usize) -> Match {
        let mut best = Match::default();
        let wanted = &self.plain[at..self.plain.len().min(at + self.longest)];
        if wanted.len() < SHORTEST_MATCH {
            return best;
        }
        for position in self.indexed..at {
            let hash = self.hash(position);
            self.earlier[position % WINDOW] = self.latest[hash].replace(position);
        }
        self.indexed = at;
        let chain = std::iter::successors(self.latest[self.hash(at)], |from| self.earlier[from % WINDOW]);
        for from in chain.take_while(|from| at - from <= WINDOW).take(Self::MOST_CANDIDATES) {
            let length = wanted.iter().zip(&self.plain[from..]).take_while(|(a, b)| a == b).count();
            if length > best.length {
                best = Match { distance: at - from, length };
            }
            if length == wanted.len() {
                break;
            }
        }
        best
    }
}
