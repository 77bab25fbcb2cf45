//! Finds texts in UTF-8, UTF-16 and Shift JIS.
//!
//! One pass looks for seeds: four bytes that are typical of an encoding. Each is grown both ways into a run of
//! characters, which is scored in bits against chance. The larger the data, the more bits a text needs.

use std::ops::Range;

use super::{Content, Item};
use crate::bytes::Endian;
use crate::bytes::encoding::Encoding;

const FEWEST_CHARACTERS: usize = 4;
const SHORTEST: usize = 6;
/// The bits for a NUL before a text, and for one after it.
const DELIMITER: u32 = 6;

// What a byte may be in a seed.
const WORD: u32 = 1;
const UTF8_LEAD: u32 = 2;
const UTF8_TAIL: u32 = 4;
const KANA_LEAD: u32 = 8;
const UTF16_HIGH: u32 = 16;
const UTF16_LOW: u32 = 32;

const fn seed([a, b, c, d]: [u32; 4]) -> u32 {
    a << 24 | b << 16 | c << 8 | d
}

const NARROW_SEEDS: [u32; 4] = [
    seed([WORD; 4]),
    seed([UTF8_LEAD, UTF8_TAIL, UTF8_LEAD, UTF8_TAIL]),
    seed([UTF8_LEAD, UTF8_TAIL, UTF8_TAIL, UTF8_LEAD]),
    seed([KANA_LEAD, 0, KANA_LEAD, 0]),
];
const WIDE_SEED: u32 = seed([UTF16_LOW, UTF16_HIGH, UTF16_LOW, UTF16_HIGH]);

fn roles(byte: u8) -> u32 {
    let roles = [
        (byte.is_ascii_alphanumeric() || byte == b' ', WORD),
        (matches!(byte, 0xC3..=0xEF), UTF8_LEAD),
        (matches!(byte, 0x80..=0xBF), UTF8_TAIL),
        (matches!(byte, 0x82 | 0x83), KANA_LEAD),
        (matches!(byte, 0 | 3 | 4 | 0x30), UTF16_HIGH),
        (byte >= 0x10 && byte != 0x30, UTF16_LOW),
    ];
    roles.iter().filter(|(has, _)| *has).map(|(_, role)| role).sum()
}

#[derive(Copy, Clone, PartialEq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Space,
    Symbol,
    /// A letter of another alphabet.
    Letter,
    Kana,
    Ideograph,
}

impl Class {
    fn of(character: char) -> Option<Class> {
        Some(match character {
            'a'..='z' => Class::Lower,
            'A'..='Z' => Class::Upper,
            '0'..='9' => Class::Digit,
            ' ' => Class::Space,
            '!'..='~' | '\t' | '\n' | '\r' | '\u{2010}'..='\u{2026}' | '\u{FF01}'..='\u{FF5E}' => Class::Symbol,
            '\u{C0}'..='\u{17F}' | '\u{386}'..='\u{3CE}' | '\u{400}'..='\u{45F}' => Class::Letter,
            '\u{3000}'..='\u{3011}' | '\u{3041}'..='\u{30FC}' => Class::Kana,
            '\u{4E00}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' => Class::Ideograph,
            _ => return None,
        })
    }

    /// About how much likelier it is after `before` in a text than in other data, in bits.
    fn bits(self, before: Option<Class>, size: usize) -> u32 {
        match (before, self) {
            (_, Class::Kana) | (_, Class::Ideograph) if size == 3 => 8,
            (_, Class::Kana) => 7,
            (_, Class::Letter) => 4,
            (_, Class::Ideograph) => 1,
            (_, Class::Symbol) | (Some(Class::Space), Class::Space) => 0,
            (Some(Class::Space), _) | (_, Class::Space) | (Some(Class::Upper), Class::Lower) => 2,
            (Some(before), _) if before == self => 3,
            _ => 0,
        }
    }
}

#[derive(Copy, Clone, PartialEq)]
enum Charset {
    Utf8,
    ShiftJis,
    /// Any two letters of ASCII look like an ideograph, so those count only in Japanese, which has kana too.
    Utf16 {
        order: Endian,
        is_japanese: bool,
    },
}

impl Charset {
    /// The size and the class of the character that `bytes` start with.
    fn next(self, bytes: &[u8]) -> Option<(usize, Class)> {
        match (self, bytes) {
            (Charset::Utf16 { order, is_japanese }, &[a, b, ..]) => {
                let unit = if order == Endian::Big { u16::from_be_bytes([a, b]) } else { u16::from_le_bytes([a, b]) };
                let class = Class::of(char::from_u32(unit.into())?)?;
                (is_japanese || class != Class::Ideograph).then_some((2, class))
            }
            (Charset::Utf16 { .. }, _) => None,
            (_, &[byte @ ..0x80, ..]) => Some((1, Class::of(byte.into())?)),
            (Charset::Utf8, &[lead @ 0xC2..=0xF4, ..]) => {
                let size = lead.leading_ones() as usize;
                let character = str::from_utf8(bytes.get(..size)?).ok()?.chars().next()?;
                (!character.is_control()).then(|| (size, Class::of(character).unwrap_or(Class::Symbol)))
            }
            (Charset::ShiftJis, &[lead, trail @ (0x40..=0x7E | 0x80..=0xFC), ..]) => match (lead, trail) {
                (0x82, 0x9F..=0xF1) | (0x83, ..=0x96) | (0x81, ..=0x5B) => Some((2, Class::Kana)),
                (0x81, ..=0xAC) | (0x82, 0x4F..=0x58 | 0x60..=0x79 | 0x81..=0x9A) => Some((2, Class::Symbol)),
                (0x88, 0x9F..) | (0x89..=0x97, _) | (0x98, ..=0x72) => Some((2, Class::Ideograph)),
                _ => None,
            },
            _ => None,
        }
    }

    fn encoding(self) -> Encoding {
        match self {
            Charset::Utf8 => Encoding::Utf8,
            Charset::ShiftJis => Encoding::named("shift_jis").unwrap_or(Encoding::Utf8),
            Charset::Utf16 { order, .. } => Encoding::Utf16(order),
        }
    }
}

struct Run {
    range: Range<usize>,
    charset: Charset,
    characters: usize,
    bits: u32,
}

/// The run of characters around `seed` that starts no earlier than `floor`.
fn grow(bytes: &[u8], floor: usize, seed: usize, charset: Charset) -> Option<Run> {
    let mut start = seed;
    let ends_at = |end: usize, size: usize| {
        end >= floor + size && charset.next(&bytes[end - size..]).is_some_and(|(found, _)| found == size)
    };
    while let Some(size) = [2, 1, 3, 4].into_iter().find(|&size| ends_at(start, size)) {
        start -= size;
    }
    let (mut run, mut before, mut kana) = (Run { range: start..start, charset, characters: 0, bits: 0 }, None, 0);
    let mut last: &[u8] = &[];
    while let Some((size, class)) = charset.next(&bytes[run.range.end..]) {
        let character = &bytes[run.range.end..][..size];
        // One character over and over is filler.
        run.bits = run.bits.saturating_add(if character == last { 0 } else { class.bits(before, size) });
        (run.range.end, run.characters) = (run.range.end + size, run.characters + 1);
        (before, last, kana) = (Some(class), character, kana + usize::from(class == Class::Kana));
    }
    let is_japanese = matches!(charset, Charset::ShiftJis | Charset::Utf16 { is_japanese: true, .. });
    (run.range.end > seed && (!is_japanese || kana >= (run.characters / 16).max(2))).then_some(run)
}

pub(super) fn find(data: &[u8], range: Range<usize>) -> Vec<Item> {
    let (bytes, needed) = (&data[range.clone()], data.len().max(1 << 12).ilog2() + 6);
    let roles: [u32; 256] = std::array::from_fn(|byte| roles(byte as u8));
    let (mut texts, mut floor, mut next, mut recent) = (Vec::new(), 0, 0, 0_u32);
    while let Some(&byte) = bytes.get(next) {
        (recent, next) = (recent << 8 | roles[usize::from(byte)], next + 1);
        let is_wide = recent & WIDE_SEED == WIDE_SEED;
        if !NARROW_SEEDS.iter().fold(is_wide, |any, &seed| any | (recent & seed == seed)) {
            continue;
        }
        let seed = next - 4;
        let wide = [(Endian::Little, seed), (Endian::Big, seed + 1)].into_iter().filter(|_| is_wide);
        let wide =
            wide.flat_map(|(order, at)| [false, true].map(|is_japanese| (Charset::Utf16 { order, is_japanese }, at)));
        let runs = [(Charset::ShiftJis, seed), (Charset::Utf8, seed)].into_iter().chain(wide);
        let runs = runs.filter_map(|(charset, at)| grow(bytes, floor, at, charset));
        // ASCII in UTF-16 reads the same in the other order, one byte on.
        let Some(run) = runs.max_by_key(|run| (run.bits, (range.start + run.range.start).is_multiple_of(2))) else {
            continue;
        };
        let (before, after) = (&data[..range.start + run.range.start], &data[range.start + run.range.end..]);
        let delimiters = [before.last(), after.first()].iter().filter(|byte| matches!(byte, None | Some(0))).count();
        let is_long = run.characters >= FEWEST_CHARACTERS && run.range.len() >= SHORTEST;
        if is_long && run.bits.saturating_add(delimiters as u32 * DELIMITER) >= needed {
            texts.push(Item {
                range: before.len()..data.len() - after.len(),
                content: Content::Text(run.charset.encoding()),
            });
        }
        if is_long {
            (floor, next, recent) = (run.range.end, next.max(run.range.end), 0);
        }
    }
    texts
}
