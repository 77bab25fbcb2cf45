//! C's integer types at work: literals, promotions, the usual arithmetic conversions, and wrapping.

use super::Result;
use crate::author::import::model::Type;
use crate::author::import::{ImportError, regex};

/// A value after the integer promotions, so of 4 or 8 bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Integer {
    pub(super) value: i128,
    pub(super) signed: bool,
    pub(super) size: u64,
}

impl Integer {
    /// `value` converted to a type, and then promoted.
    pub(super) fn new(value: i128, signed: bool, size: u64) -> Integer {
        Integer { value: Type::Int { signed, size }.wrap(value), signed: signed || size < 4, size: size.max(4) }
    }

    pub(super) fn int(value: impl Into<i128>) -> Integer {
        Integer::new(value.into(), true, 4)
    }

    pub(super) fn with(self, value: i128) -> Integer {
        Integer::new(value, self.signed, self.size)
    }

    /// An `int` if the value fits one, which is the rule for an enum's constants.
    pub(super) fn narrowed(self) -> Integer {
        i32::try_from(self.value).map_or(self, Integer::int)
    }

    /// Converted to the common type of both: the wider one, or of two as wide, the unsigned one.
    pub(super) fn to_common_type(self, other: Integer) -> Integer {
        let (size, unsigned) = (self.size, !self.signed).max((other.size, !other.signed));
        Integer::new(self.value, !unsigned, size)
    }

    /// None for a division by zero, or a shift by more than the type has bits.
    pub(super) fn apply(self, operator: &str, other: Integer) -> Option<Integer> {
        let distance = || u64::try_from(other.value).ok().filter(|&bits| bits < 8 * self.size);
        let common = self.to_common_type(other);
        let (left, right) = (common.value, other.to_common_type(self).value);
        Some(match operator {
            "<<" => self.with(self.value << distance()?),
            ">>" => self.with(self.value >> distance()?),
            "+" => common.with(left + right),
            "-" => common.with(left - right),
            "*" => common.with(left.wrapping_mul(right)),
            "/" => common.with(left.checked_div(right)?),
            "%" => common.with(left.checked_rem(right)?),
            "&" => common.with(left & right),
            "|" => common.with(left | right),
            "^" => common.with(left ^ right),
            "==" => Integer::int(left == right),
            "!=" => Integer::int(left != right),
            "<" => Integer::int(left < right),
            ">" => Integer::int(left > right),
            "<=" => Integer::int(left <= right),
            ">=" => Integer::int(left >= right),
            "&&" | "||" => Integer::int(right != 0),
            _ => return None,
        })
    }
}

/// A number has the first type that holds it, of those that its suffix and radix allow.
pub(super) fn literal(text: &str, long: u64) -> Result<Integer> {
    let lower = text.to_lowercase();
    let digits = lower.trim_end_matches(['u', 'l']);
    let suffix = &lower[digits.len()..];
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = u64::from_str_radix(digits, radix).map(i128::from);
    let value = value.map_err(|_| ImportError::new(format!("`{text}` is not an integer of 64 bits or fewer")))?;
    let least = [4, long, 8][suffix.matches('l').count().min(2)];
    let is_allowed = |signed: bool| if suffix.contains('u') { !signed } else { signed || radix != 10 };
    let types = [(true, least), (false, least), (true, 8)].into_iter().filter(|&(signed, _)| is_allowed(signed));
    let mut typed = types.map(|(signed, size)| Integer::new(value, signed, size));
    Ok(typed.find(|typed| typed.value == value).unwrap_or(Integer::new(value, false, 8)))
}

/// `'a'`, `'\n'` or `'RIFF'`. One `char` is signed; of several, the last four make an `int`.
pub(super) fn character(text: &str) -> Result<Integer> {
    let bytes = unescape(&text[1..text.len() - 1]).ok_or_else(|| ImportError::new(format!("cannot read {text}")))?;
    let value = bytes.iter().fold(0_u32, |value, &byte| value << 8 | u32::from(byte));
    Ok(Integer::new(value.into(), true, if bytes.len() == 1 { 1 } else { 4 }))
}

/// The bytes between a literal's quotes.
pub(super) fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for part in regex!(r"\\x[0-9a-fA-F]+|\\[0-7]{1,3}|\\.|[^\\]+").find_iter(text) {
        match part.as_str().strip_prefix('\\') {
            None => bytes.extend(part.as_str().bytes()),
            Some(escape) => bytes.push(match escape.as_bytes()[0] {
                b'x' => u8::from_str_radix(&escape[1..], 16).ok()?,
                b'0'..=b'7' => u8::from_str_radix(escape, 8).ok()?,
                letter => {
                    b"\x07\x08\x1B\x0C\n\r\t\x0B\\'\"?"[b"abefnrtv\\'\"?".iter().position(|&known| known == letter)?]
                }
            }),
        }
    }
    Some(bytes)
}
