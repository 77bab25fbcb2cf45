//! The figures for one field.

use std::cmp::Reverse;
use std::fmt::Write;
use std::hash::BuildHasher;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::bytes::encoding::push_hex;
use crate::value::Kind;
use crate::value::text::push_scalar;

/// Values beyond this many are not told apart, which bounds the memory.
const MOST_DISTINCT: usize = 10_000;
/// A longer value is kept as its start and a hash.
const CHARACTERS_KEPT: usize = 47;

#[derive(Default)]
pub(super) struct Summary {
    pub(super) count: u64,
    /// How many are 0, false, null, empty or all zero bytes.
    pub(super) zeros: u64,
    /// There are more distinct values than were counted.
    pub(super) overflowed: bool,
    types: IndexSet<String, FxBuildHasher>,
    range: Option<(Number, Number)>,
    values: IndexMap<String, u64, FxBuildHasher>,
}

#[derive(Clone)]
struct Number {
    /// The integer decides between those that round to the same float.
    order: (f64, i128),
    text: String,
}

impl Summary {
    pub(super) fn add(&mut self, type_name: &str, kind: &Kind, text: &mut String) {
        let order = match *kind {
            Kind::Int(value) => Some((value as f64, value)),
            Kind::BigInt(ref digits) => {
                digits.parse().ok().zip(digits.parse().or(digits.parse().map(u128::cast_signed)).ok())
            }
            Kind::F32(number) if number.is_finite() => Some((number.into(), 0)),
            Kind::F64(number) if number.is_finite() => Some((number, 0)),
            _ => None,
        };
        self.count += 1;
        self.zeros += u64::from(match kind {
            Kind::Null | Kind::Bool(false) | Kind::Enum { value: 0, .. } | Kind::Flags { value: 0, .. } => true,
            Kind::Text(text) => text.is_empty(),
            Kind::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
            _ => order == Some((0.0, 0)),
        });
        if !self.types.contains(type_name) {
            self.types.insert(type_name.to_owned());
        }
        describe(kind, text);
        order.into_iter().for_each(|order| self.widen(order, text));
        self.count_value(text, 1);
    }

    pub(super) fn merge(&mut self, other: Summary) {
        self.count += other.count;
        self.zeros += other.zeros;
        self.overflowed |= other.overflowed;
        self.types.extend(other.types);
        for end in other.range.into_iter().flat_map(<[Number; 2]>::from) {
            self.widen(end.order, &end.text);
        }
        other.values.iter().for_each(|(value, &count)| self.count_value(value, count));
    }

    fn widen(&mut self, order: (f64, i128), text: &str) {
        let number = || Number { order, text: text.to_owned() };
        match &mut self.range {
            Some((least, _)) if order < least.order => *least = number(),
            Some((_, most)) if order > most.order => *most = number(),
            Some(_) => {}
            None => self.range = Some((number(), number())),
        }
    }

    fn count_value(&mut self, value: &str, count: u64) {
        if let Some(known) = self.values.get_mut(value) {
            *known += count;
        } else if self.values.len() < MOST_DISTINCT {
            self.values.insert(value.to_owned(), count);
        } else {
            self.overflowed = true;
        }
    }

    pub(super) fn type_name(&self) -> String {
        self.types.iter().map(String::as_str).collect::<Vec<_>>().join(" | ")
    }

    pub(super) fn range(&self) -> Option<(&str, &str)> {
        self.range.as_ref().map(|(least, most)| (least.text.as_str(), most.text.as_str()))
    }

    pub(super) fn distinct(&self) -> usize {
        self.values.len()
    }

    /// Of values that are as common as each other, the one met first comes first.
    pub(super) fn most_common(&self, top: usize) -> Vec<(&str, u64)> {
        let shown = self.values.iter().map(|(value, &count)| (value.split('\0').next().unwrap_or(value), count));
        let mut values = Vec::from_iter(shown);
        values.sort_by_key(|&(_, count)| Reverse(count));
        values.truncate(top);
        values
    }
}

/// Sets `text` to what people read of a value; then, if that is not all of it, a NUL and a hash.
fn describe(kind: &Kind, text: &mut String) {
    text.clear();
    match kind {
        Kind::Bytes(bytes) if bytes.is_empty() => text.push_str("(empty)"),
        Kind::Bytes(bytes) => push_hex(text, &bytes[..bytes.len().min(CHARACTERS_KEPT)], " "),
        _ => push_scalar(text, kind),
    }
    if let Some((end, _)) = text.char_indices().nth(CHARACTERS_KEPT) {
        let hash = FxBuildHasher.hash_one(if let Kind::Bytes(bytes) = kind { bytes } else { text.as_bytes() });
        text.truncate(end);
        _ = write!(text, "…\0{hash:x}");
    }
}
