//! Integers that are stored as ASCII digits, as in the headers of tar, cpio and ar.

use std::ops::RangeInclusive;

/// How a field spells its number. One of a fixed width keeps the padding that it had:
///
/// ```text
/// "0000644\0"  set to 0o7 gives  "0000007\0"
/// "   644 \0"                    "     7 \0"
/// "644     "                     "7       "
/// ```
#[derive(Copy, Clone)]
pub(crate) struct Numeral {
    radix: u8,
    /// None where the digits are followed by one NUL, however many they are.
    width: Option<usize>,
    alignment: Alignment,
    /// How many bytes at the end hold no digits, whatever the number.
    reserved: usize,
    /// The byte after the digits, and all those after that.
    filler: [u8; 2],
    is_lower_case: bool,
}

#[derive(Copy, Clone, PartialEq)]
enum Alignment {
    Left,
    /// To the right, after this byte.
    Right(u8),
}

/// A field's leading padding, its digits with any sign, and the rest.
fn split(field: &[u8]) -> [&[u8]; 3] {
    let is_padding = |byte: &u8| matches!(byte, b' ' | 0);
    let (lead, rest) = field.split_at(field.iter().position(|byte| !is_padding(byte)).unwrap_or(0));
    let (digits, tail) = rest.split_at(rest.iter().position(is_padding).unwrap_or(rest.len()));
    [lead, digits, tail]
}

/// The number in a field. A blank one holds 0, and as in text, what follows a NUL does not count.
pub(crate) fn parse(field: &[u8], radix: u8) -> Option<i128> {
    let [_, digits, tail] = split(field);
    if tail.iter().take_while(|&&byte| byte != 0).any(|&byte| byte != b' ') {
        return None;
    }
    if digits.is_empty() { Some(0) } else { i128::from_str_radix(str::from_utf8(digits).ok()?, radix.into()).ok() }
}

impl Numeral {
    /// The style of a new field: zeros before the digits, and nothing after them.
    pub(crate) fn new(radix: u8, width: Option<usize>) -> Numeral {
        Numeral { radix, width, alignment: Alignment::Right(b'0'), reserved: 0, filler: [0; 2], is_lower_case: false }
    }

    /// This style, with the padding and the letter case of `field`.
    pub(crate) fn like(self, field: &[u8]) -> Numeral {
        let [lead, digits, tail] = split(field);
        let is_padded = !lead.is_empty() || matches!(digits, [b'-' | b'+', b'0', _, ..] | [b'0', _, ..]);
        let has_nul = tail.contains(&0);
        // Up to two bytes with a NUL are a terminator. More, or spaces alone, are padding.
        let (alignment, reserved) = match tail.len() {
            _ if digits.is_empty() && has_nul => (Alignment::Right(b'0'), usize::from(field.len() > 1)),
            length @ 1.. if !is_padded && (length > 2 || !has_nul) => (Alignment::Left, usize::from(has_nul)),
            length => (Alignment::Right(lead.first().copied().unwrap_or(b'0')), length),
        };
        let filler = [tail.first(), tail.last()].map(|byte| byte.copied().unwrap_or(0));
        Numeral { alignment, reserved, filler, is_lower_case: digits.iter().any(u8::is_ascii_lowercase), ..self }
    }

    /// The numbers of up to 64 bits that fit.
    pub(crate) fn range(&self) -> RangeInclusive<i128> {
        let room = self.width.map_or(u32::MAX, |width| (width - self.reserved).try_into().unwrap_or(u32::MAX));
        let most = |digits: u32| i128::from(self.radix).saturating_pow(digits.min(65)) - 1;
        (-most(room.saturating_sub(1))).max(i64::MIN.into())..=most(room).min(u64::MAX.into())
    }

    /// The field's bytes for a `value` in its [`Self::range`].
    pub(crate) fn spell(&self, value: i128) -> Vec<u8> {
        let radix = u128::from(self.radix);
        let places = std::iter::successors(Some(value.unsigned_abs()), |rest| (*rest >= radix).then(|| rest / radix));
        let mut text: Vec<u8> =
            places.filter_map(|rest| Some(char::from_digit((rest % radix) as u32, radix as u32)? as u8)).collect();
        if !self.is_lower_case {
            text.make_ascii_uppercase();
        }
        // The text is backwards so far. A sign goes before zeros, but after spaces.
        let room = self.width.map_or(0, |width| width - self.reserved);
        if self.alignment == Alignment::Right(b'0') {
            text.resize(text.len().max(room.saturating_sub((value < 0).into())), b'0');
        }
        text.extend((value < 0).then_some(b'-'));
        if let Alignment::Right(padding) = self.alignment {
            text.resize(text.len().max(room), padding);
        }
        text.reverse();
        let Some(width) = self.width else { return [text, vec![0]].concat() };
        text.push(self.filler[usize::from(text.len() + 1 == width)]);
        text.resize(width, self.filler[1]);
        text
    }
}
