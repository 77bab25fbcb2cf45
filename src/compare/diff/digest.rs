//! Boils an array's items down to hashes, which tell equal ones, and to sketches, which tell alike ones.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::{FixedState, FoldHasher};

use super::node::Node;
use super::scalar::{float, word};
use crate::value::align::Sketch;
use crate::value::{Columns, Kind, Place, Records};

/// How far into an item a hash looks. These bounds also end cycles, in the same way for a file
/// and for its snapshot.
const DEEPEST: u32 = 5;
const MOST_VALUES: u32 = 1024;
const MOST_ITEMS: usize = 64;
/// From this many items on, each side is hashed on a thread of its own.
const WORTH_A_THREAD: usize = 20_000;
/// Floats are sketched in steps this many times the tolerance, so that close ones mostly agree.
const STEPS_PER_TOLERANCE: f64 = 16.0;

/// The hashes of one array's items.
pub(super) struct Digest {
    pub(super) hashes: Vec<u64>,
    /// For hashes of values: whether each item needs no further look once its hash is equal, and where it lies.
    items: Vec<(bool, Option<Place>)>,
    /// What holds for each item where there is no such list.
    is_certain: bool,
}

impl Digest {
    pub(super) fn of_both(old: Node, new: Node, by_key: bool) -> [Digest; 2] {
        if !by_key && let Some(records) = same_records(old, new) {
            return records.map(|records| Digest::of_records(&records, |item| FixedState::default().hash_one(item)));
        }
        if !by_key && let Some(both) = same_columns(old, new) {
            return both.map(|(records, columns)| Digest::of_records(&records, |item| columns.hash(item)));
        }
        let digest = if by_key { Digest::of_keys } else { Digest::of_values };
        match old.value().filter(|_| old.len().min(new.len()) >= WORTH_A_THREAD) {
            Some(old) => old.beside(|old| digest(old.into()), || digest(new)).into(),
            None => [digest(old), digest(new)],
        }
    }

    fn of_records(records: &Records, hash: impl Fn(&[u8]) -> u64) -> Digest {
        Digest {
            hashes: records.bytes.chunks_exact(records.stride).map(hash).collect(),
            items: Vec::new(),
            is_certain: true,
        }
    }

    fn of_keys(array: Node) -> Digest {
        let hash = |index| array.with_item(index, |item| FixedState::default().hash_one(item.key()));
        Digest {
            hashes: (0..array.len()).map(|index| hash(index).unwrap_or(0)).collect(),
            items: Vec::new(),
            is_certain: false,
        }
    }

    fn of_values(array: Node) -> Digest {
        let digest = |item: Node| {
            let mut hasher = FixedState::default().build_hasher();
            let mut scan = Scan::new(|_, kind: &Kind| hash(kind, &mut hasher), true);
            scan.value(item, 0, 0);
            let is_certain = scan.is_whole && item.slot().is_none();
            let names = scan.names.finish();
            (hasher.finish() ^ names.rotate_left(1), (is_certain, item.place()))
        };
        let (hashes, items) = (0..array.len()).map(|index| array.with_item(index, digest).unwrap_or_default()).unzip();
        Digest { hashes, items, is_certain: false }
    }

    /// 1 if an equal hash is proof for this item, else 0; and where it lies.
    pub(super) fn certain_item(&self, index: usize) -> (usize, Option<Place>) {
        self.items.get(index).map_or((self.is_certain.into(), None), |&(is_certain, place)| (is_certain.into(), place))
    }
}

/// How many items from `starts` on, up to `most`, have the same bytes; and where those lie on each side.
pub(super) fn equal_records(records: &[Records; 2], starts: [usize; 2], most: usize) -> [(usize, Option<Place>); 2] {
    let stride = records[0].stride;
    let [olds, news] = [0, 1].map(|side| records[side].bytes[starts[side] * stride..].chunks_exact(stride));
    let count = olds.zip(news).take(most).take_while(|(old, new)| old == new).count();
    [0, 1].map(|side| {
        let start = records[side].place.start + (starts[side] * stride) as u64;
        (count, Some(Place { start, end: start + (count * stride) as u64, ..records[side].place }))
    })
}

/// The items of both as bytes, where equal bytes are equal items.
pub(super) fn same_records<'a>(old: Node<'a>, new: Node<'a>) -> Option<[Records<'a>; 2]> {
    let (old, new) = (old.value()?, new.value()?);
    let both = [old.records()?, new.records()?];
    (std::ptr::eq(old.document.schema, new.document.schema) && both[0].reading == both[1].reading).then_some(both)
}

/// The items of both as bytes, where they hold the same values in different layouts.
fn same_columns<'a>(old: Node<'a>, new: Node<'a>) -> Option<[(Records<'a>, Columns); 2]> {
    let (old, new) = (old.value()?, new.value()?);
    let both = [(old.records()?, Columns::of(old)?), (new.records()?, Columns::of(new)?)];
    (std::ptr::eq(old.document.schema, new.document.schema) && both[0].1.agree(&both[1].1)).then_some(both)
}

pub(super) fn sketch(item: Node, tolerance: f64) -> Sketch {
    let mut sketch = Sketch::default();
    let add = |position, kind: &Kind| {
        let mut hasher = FixedState::default().build_hasher();
        match float(kind).filter(|_| tolerance > 0.0) {
            Some(number) => hasher.write_i64((number / (tolerance * STEPS_PER_TOLERANCE)).round() as i64),
            None if matches!(kind, Kind::Struct | Kind::Array) => return,
            None => hash(kind, &mut hasher),
        }
        sketch.add(position, hasher.finish());
    };
    Scan::new(add, false).value(item, 0, 0);
    sketch
}

#[inline]
fn hash(kind: &Kind, hasher: &mut FoldHasher) {
    match kind {
        Kind::Int(value) => (u8::from(*value < 0), *value as u64).hash(hasher),
        Kind::F32(_) | Kind::F64(_) => (2u8, float(kind).filter(|n| !n.is_nan()).map_or(1, f64::to_bits)).hash(hasher),
        Kind::Text(_) | Kind::Enum { .. } => (3u8, word(kind)).hash(hasher),
        Kind::Bytes(bytes) => (4u8, bytes).hash(hasher),
        Kind::Bool(truth) => (5u8, truth).hash(hasher),
        Kind::Flags { names, rest, .. } => (6u8, names, rest).hash(hasher),
        Kind::BigInt(digits) => (11u8, digits).hash(hasher),
        Kind::Struct => hasher.write_u8(7),
        Kind::Array => hasher.write_u8(8),
        Kind::Null => hasher.write_u8(9),
        _ => hasher.write_u8(10),
    }
}

/// A pass through the first values of an item.
struct Scan<F> {
    /// Is given each value, with a number for its position in the item.
    take: F,
    /// Hashes the names of fields and the lengths of structs and arrays.
    names: FoldHasher,
    wants_names: bool,
    values_left: u32,
    /// Nothing was left out, and nothing lies behind a pointer that needs pairing for its own sake.
    is_whole: bool,
}

impl<F: FnMut(usize, &Kind)> Scan<F> {
    fn new(take: F, wants_names: bool) -> Self {
        let names = FixedState::default().build_hasher();
        Scan { take, names, wants_names, values_left: MOST_VALUES, is_whole: true }
    }

    fn value(&mut self, node: Node, position: usize, depth: u32) {
        if self.values_left == 0 || depth > DEEPEST {
            self.is_whole = false;
            return;
        }
        self.values_left -= 1;
        let kind = node.kind();
        (self.take)(position, &kind);
        let first = position.wrapping_mul(5);
        match kind {
            Kind::Struct => {
                let mut count = 0;
                node.each_field(|name, field| {
                    if self.wants_names {
                        name.hash(&mut self.names);
                    }
                    self.value(field, first.wrapping_add(count), depth + 1);
                    count += 1;
                });
                self.names.write_usize(count);
                self.is_whole &= !node.is_indirect();
            }
            Kind::Array => {
                let length = node.len();
                for index in 0..length.min(MOST_ITEMS) {
                    node.with_item(index, |item| self.value(item, first.wrapping_add(index), depth + 1));
                }
                self.names.write_usize(length);
                self.is_whole &= length <= MOST_ITEMS && !node.is_indirect();
            }
            Kind::Error(_) => self.is_whole = false,
            _ => self.is_whole &= !float(&kind).is_some_and(f64::is_nan),
        }
    }
}
