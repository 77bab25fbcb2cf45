//! What the games' LZ77 codecs share: the search for matches, and flag bits that tell them from literals.

use super::stream::Stop;

/// Shorter matches are not looked for.
const SHORTEST_MATCH: usize = 3;

#[derive(Copy, Clone)]
pub(super) enum Token {
    Literal(u8),
    Match { distance: usize, length: usize },
}

/// The matches that a format can store.
#[derive(Copy, Clone)]
pub(super) struct Reach<'a> {
    pub(super) farthest: usize,
    pub(super) longest: usize,
    /// Whether a match with this distance and length, within the bounds above, can be stored.
    pub(super) allows: &'a dyn Fn(usize, usize) -> bool,
}

impl Reach<'_> {
    pub(super) fn new(farthest: usize, longest: usize) -> Self {
        Reach { farthest, longest, allows: &|_, _| true }
    }
}

/// Parses with lazy matching: a literal pays for itself when a clearly longer match starts right after it.
pub(super) fn tokens<'a>(plain: &'a [u8], reach: Reach<'a>) -> impl Iterator<Item = Token> {
    let (mut finder, mut at, mut ahead) = (MatchFinder::new(plain, reach), 0, None);
    std::iter::from_fn(move || {
        let byte = *plain.get(at)?;
        let (distance, length) = ahead.take().unwrap_or_else(|| finder.best(at));
        if length > 0 {
            ahead = Some(finder.best(at + 1)).filter(|&(_, next)| next > length + 1);
            if ahead.is_none() {
                at += length;
                return Some(Token::Match { distance, length });
            }
        }
        at += 1;
        Some(Token::Literal(byte))
    })
}

/// Finds earlier copies of the bytes at a position, through chains of equal three-byte hashes.
struct MatchFinder<'a> {
    plain: &'a [u8],
    reach: Reach<'a>,
    /// The latest position with each hash.
    latest: Vec<Option<usize>>,
    /// For each position in the window, the one before it with the same hash. Its length is a power of two.
    earlier: Vec<Option<usize>>,
    indexed: usize,
}

impl<'a> MatchFinder<'a> {
    const HASH_BITS: u32 = 13;
    /// Bounds the work on repetitive data.
    const MOST_CANDIDATES: usize = 256;

    fn new(plain: &'a [u8], reach: Reach<'a>) -> Self {
        let window = reach.farthest.min(plain.len()).next_power_of_two();
        Self { plain, reach, latest: vec![None; 1 << Self::HASH_BITS], earlier: vec![None; window], indexed: 0 }
    }

    fn hash(&self, at: usize) -> usize {
        let key = u32::from_le_bytes([self.plain[at], self.plain[at + 1], self.plain[at + 2], 0]);
        (key.wrapping_mul(0x9E37_79B1) >> (32 - Self::HASH_BITS)) as usize
    }

    /// The distance and the length of the longest match at `at`, which must not be less than in the call before.
    fn best(&mut self, at: usize) -> (usize, usize) {
        let (reach, mask, mut best) = (self.reach, self.earlier.len() - 1, (0, 0));
        let wanted = &self.plain[at..self.plain.len().min(at + reach.longest)];
        if wanted.len() < SHORTEST_MATCH {
            return best;
        }
        for position in self.indexed..at {
            let hash = self.hash(position);
            self.earlier[position & mask] = self.latest[hash].replace(position);
        }
        self.indexed = at;
        let chain = std::iter::successors(self.latest[self.hash(at)], |from| self.earlier[from & mask]);
        for from in chain.take_while(|from| at - from <= reach.farthest).take(Self::MOST_CANDIDATES) {
            if self.plain[from + best.1] != wanted[best.1] {
                continue;
            }
            let length = wanted.iter().zip(&self.plain[from..]).take_while(|(a, b)| a == b).count();
            if length > best.1.max(SHORTEST_MATCH - 1) && (reach.allows)(at - from, length) {
                best = (at - from, length);
                if length == wanted.len() {
                    break;
                }
            }
        }
        best
    }
}

/// Writes bits into flag bytes, each of which goes before the bytes that its bits are about.
pub(super) struct FlagWriter {
    is_lsb_first: bool,
    at: usize,
    used: u8,
}

impl FlagWriter {
    pub(super) fn msb_first() -> FlagWriter {
        FlagWriter { is_lsb_first: false, at: 0, used: 8 }
    }

    pub(super) fn lsb_first() -> FlagWriter {
        FlagWriter { is_lsb_first: true, ..FlagWriter::msb_first() }
    }

    pub(super) fn push(&mut self, packed: &mut Vec<u8>, bit: bool) {
        if self.used == 8 {
            (self.at, self.used) = (packed.len(), 0);
            packed.push(0);
        }
        packed[self.at] |= u8::from(bit) << if self.is_lsb_first { self.used } else { 7 - self.used };
        self.used += 1;
    }
}

/// Reads what [`FlagWriter`] writes.
pub(super) struct FlagReader {
    is_lsb_first: bool,
    /// The bits that are left, the next one lowest, under a one that marks their end.
    bits: u16,
}

impl FlagReader {
    pub(super) fn msb_first() -> FlagReader {
        FlagReader { is_lsb_first: false, bits: 1 }
    }

    pub(super) fn lsb_first() -> FlagReader {
        FlagReader { is_lsb_first: true, bits: 1 }
    }

    /// The next bit. `byte` gives a flag byte when one is needed.
    #[inline]
    pub(super) fn next(&mut self, byte: impl FnOnce() -> Result<u8, Stop>) -> Result<bool, Stop> {
        if self.bits == 1 {
            self.bits = 0x100 | u16::from(if self.is_lsb_first { byte()? } else { byte()?.reverse_bits() });
        }
        let bit = self.bits & 1 != 0;
        self.bits >>= 1;
        Ok(bit)
    }
}
