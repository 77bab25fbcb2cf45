//! Values that have no parts: when two are equal, and how to show that they are not.

use std::fmt::Write;

use crate::bytes::encoding::push_hex;
use crate::value::Kind;
use crate::value::align::first_difference;
use crate::value::text::{counted, push_quoted, push_scalar};

/// How many bytes, or characters, are shown of a long value, and how many of them come before
/// the first that differs.
const SHOWN_BYTES: usize = 16;
const SHOWN_CHARACTERS: usize = 80;
const LEAD: usize = 4;

pub(super) fn float(kind: &Kind) -> Option<f64> {
    match *kind {
        Kind::F32(number) => Some(number.into()),
        Kind::F64(number) => Some(number),
        _ => None,
    }
}

/// Text, and an enum's name, which JSON does not tell from it.
pub(super) fn word<'k>(kind: &'k Kind) -> Option<&'k str> {
    match kind {
        Kind::Text(text) => Some(text),
        Kind::Enum { name, .. } => *name,
        _ => None,
    }
}

pub(super) fn equal(old: &Kind, new: &Kind, tolerance: f64) -> bool {
    let close = |a: f64, b: f64| {
        a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()) || (tolerance > 0.0 && (a - b).abs() <= tolerance)
    };
    match (old, new) {
        (Kind::Null, Kind::Null) | (Kind::Error(_), Kind::Error(_)) => true,
        (Kind::Bool(old), Kind::Bool(new)) => old == new,
        (Kind::Int(old), Kind::Int(new)) => old == new,
        (Kind::BigInt(old), Kind::BigInt(new)) => old == new,
        (Kind::Bytes(old), Kind::Bytes(new)) => old == new,
        (Kind::Flags { names, rest, .. }, Kind::Flags { names: new_names, rest: new_rest, .. }) => {
            (names, rest) == (new_names, new_rest)
        }
        // 0.1 is 0.1 at either width.
        (&Kind::F32(narrow), &Kind::F64(wide)) | (&Kind::F64(wide), &Kind::F32(narrow)) => {
            close(narrow.into(), wide) || narrow.to_string().parse().is_ok_and(|read| close(read, wide))
        }
        _ => match float(old).zip(float(new)) {
            Some((old, new)) => close(old, new),
            None => word(old).is_some() && word(old) == word(new),
        },
    }
}

/// A value for people. Of long bytes or text, it is the part where `other` starts to differ.
pub(in crate::compare) fn show(kind: &Kind, other: Option<&Kind>) -> String {
    let mut line = String::new();
    match (kind, other) {
        (Kind::Bytes(bytes), Some(Kind::Bytes(other))) => return show_bytes(bytes, other),
        (Kind::Bytes(bytes), _) => return show_bytes(bytes, &[]),
        (Kind::Text(text), _) if text.chars().nth(SHOWN_CHARACTERS).is_some() => {
            let same = text.chars().zip(other.and_then(word).unwrap_or_default().chars()).take_while(|(a, b)| a == b);
            let skipped = same.count().saturating_sub(SHOWN_CHARACTERS / LEAD);
            let mut rest = text.chars().skip(skipped);
            line.extend((skipped > 0).then_some('…'));
            push_quoted(&mut line, &String::from_iter(rest.by_ref().take(SHOWN_CHARACTERS)));
            line.extend(rest.next().map(|_| '…'));
        }
        _ => push_scalar(&mut line, kind),
    }
    line
}

pub(in crate::compare) fn show_bytes(bytes: &[u8], other: &[u8]) -> String {
    let is_long = bytes.len().max(other.len()) > SHOWN_BYTES;
    let start = if is_long { first_difference(bytes, other).saturating_sub(LEAD) } else { 0 };
    let end = bytes.len().min(start + SHOWN_BYTES);
    let mut line = String::from(if start > 0 { "… " } else { "" });
    push_hex(&mut line, &bytes[start..end], " ");
    line.push_str(if end < bytes.len() { " …" } else { "" });
    if bytes.is_empty() {
        line.push_str("no bytes");
    } else if is_long {
        _ = write!(line, " ({}", counted(bytes.len() as u64, "byte"));
        if start > 0 {
            _ = write!(line, ", from +0x{start:X}");
        }
        line.push(')');
    }
    line
}
