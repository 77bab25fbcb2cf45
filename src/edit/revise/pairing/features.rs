//! Boils old items and the tree's down to hashes of their values, which can be compared with one another.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::check::compare::is_worked_out;
use crate::edit::table::as_saved;
use crate::edit::tree::{self, Tree};
use crate::interp::Val;
use crate::ir::{Enum, Expr};
use crate::value::align::Sketch;
use crate::value::{Kind, Value};

/// How far into an item its features look. This also ends cycles.
const DEEPEST: u32 = 5;
const VALUE_BITS: u32 = 48;

/// The number of a column in the top bits, and a hash of its value below. An array is one value.
pub(super) type Feature = u64;

pub(super) fn column(feature: Feature) -> usize {
    (feature >> VALUE_BITS) as usize
}

/// Side 0 is the old array, and side 1 the tree.
#[derive(Default)]
pub(super) struct Features {
    /// Each item's, in order of their columns.
    all: [Vec<Feature>; 2],
    ends: [Vec<usize>; 2],
    pub(super) keys: [Vec<Option<u64>>; 2],
}

impl Features {
    pub(super) fn of(old: Value, tree: Tree) -> Features {
        let (mut columns, mut features) = (Columns::default(), Features::default());
        tree.parts().for_each(|part| columns.learn(part, 0, 0));
        let key = key_paths(old);
        for index in 0..old.len() {
            old.document.scoped(|| {
                let item = old.part(index);
                item.into_iter().for_each(|item| columns.scan_value(item, 0, 0, &mut features.all[0]));
                features.keys[0].push(item.and_then(|item| columns.key_of_value(item, &key)));
            });
            features.end_item(0);
        }
        for part in tree.parts() {
            columns.scan_tree(part, 0, 0, &mut features.all[1]);
            features.keys[1].push(columns.key_of_tree(part, &key));
            features.end_item(1);
        }
        if tree.is_map() {
            features.keys[0].clear();
            old.document.scoped(|| old.named_parts(&mut |name, _| features.keys[0].push(Some(hash(&*name)))));
            features.keys[1] = tree.parts().map(|part| part.name().map(hash)).collect();
        }
        features
    }

    fn end_item(&mut self, side: usize) {
        self.all[side][self.ends[side].last().copied().unwrap_or(0)..].sort_unstable();
        self.ends[side].push(self.all[side].len());
    }

    pub(super) fn len(&self, side: usize) -> usize {
        self.ends[side].len()
    }

    pub(super) fn item(&self, side: usize, index: usize) -> &[Feature] {
        let ends = &self.ends[side];
        &self.all[side][index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]]
    }

    pub(super) fn hash(&self, side: usize, index: usize) -> u64 {
        if index < self.len(side) { hash(self.item(side, index)) } else { 0 }
    }

    pub(super) fn sketch(&self, side: usize, index: usize) -> Sketch {
        let mut sketch = Sketch::default();
        self.item(side, index).iter().for_each(|&feature| sketch.add(column(feature), feature));
        sketch
    }

    pub(super) fn shared(&self, old: usize, new: usize) -> impl Iterator<Item = Feature> {
        let had = self.item(0, old);
        self.item(1, new).iter().copied().filter(move |feature| had.binary_search(feature).is_ok())
    }

    pub(super) fn shares_half(&self, old: usize, new: usize) -> bool {
        2 * self.shared(old, new).count() >= self.item(1, new).len()
    }

    /// Whether the columns that are the same at every place are enough to tell the old items apart.
    pub(super) fn keeps_identities(&self) -> bool {
        let is_changed = |at: usize, feature: &Feature| self.item(0, at).binary_search(feature).is_err();
        let changed = (0..self.len(1)).flat_map(|at| self.item(1, at).iter().filter(move |new| is_changed(at, new)));
        let changed: FxHashSet<usize> = changed.copied().map(column).collect();
        let mut seen = FxHashSet::default();
        (0..self.len(1)).all(|at| {
            let kept = self.item(1, at).iter().filter(|&&feature| !changed.contains(&column(feature)));
            seen.insert(kept.fold(0, |sum, feature| hash((sum, feature))))
        })
    }
}

/// The fields that an array's `key` is made of. None if it takes more than the item's fields.
pub(super) fn key_paths(array: Value) -> Vec<Vec<String>> {
    fn path(expr: &Expr) -> Option<Vec<String>> {
        match expr {
            Expr::Local(0) => Some(Vec::new()),
            Expr::Member { of, name, .. } => Some([path(of)?, vec![name.text.to_string()]].concat()),
            _ => None,
        }
    }
    let Val::Array(id) = array.child.node.val else { return Vec::new() };
    let mut paths: Vec<Vec<String>> = Vec::new();
    let key = array.document.run(|machine| machine.array_shape(id)?.key.as_ref());
    let uses_place = key.is_some_and(|key| {
        key.any(&mut |expr| {
            // An expression is met before those inside it.
            paths.extend(path(expr).filter(|new| !new.is_empty() && !paths.iter().any(|known| known.starts_with(new))));
            matches!(expr, Expr::ItemIndex | Expr::Each(_))
        })
    });
    if uses_place { Vec::new() } else { paths }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// The places in an item that the tree has values for, by a hash of their path.
#[derive(Default)]
struct Columns<'d>(FxHashMap<u64, Column<'d>>);

#[derive(Default)]
struct Column<'d> {
    number: u16,
    /// Some old item has a value there that is not computed.
    is_stored: bool,
    enums: Vec<&'d Enum>,
    /// A spreadsheet may have rounded the tree's floats.
    is_table: bool,
    /// The items of a list there that a table has no columns for.
    left_out: FxHashSet<u64>,
}

impl<'d> Columns<'d> {
    fn learn(&mut self, tree: Tree, path: u64, depth: u32) {
        let number = self.0.len() as u16;
        let column =
            self.0.entry(path).or_insert_with(|| Column { number, is_table: tree.is_table(), ..Column::default() });
        if tree.is_table() && tree.is_list() {
            column.left_out.extend((0..).zip(tree.parts()).filter(|(_, part)| part.is_left_out()).map(|(at, _)| at));
        }
        if depth < DEEPEST && tree.reference().is_none() {
            tree.parts().for_each(|part| self.learn(part, hash((path, part.name())), depth + 1));
        }
    }

    fn feature(&self, path: u64, value: u64) -> Feature {
        u64::from(self.0[&path].number) << VALUE_BITS | hash((path, value)) >> (u64::BITS - VALUE_BITS)
    }

    fn scan_value(&mut self, value: Value<'d>, path: u64, depth: u32, out: &mut Vec<Feature>) {
        let Some(column) = self.0.get_mut(&path).filter(|_| !is_worked_out(value)) else { return };
        column.is_stored = true;
        let value = value.found().unwrap_or(value);
        let own = match value.kind() {
            Kind::Struct | Kind::Map | Kind::Array if depth == DEEPEST => return,
            Kind::Struct | Kind::Map => {
                let mut scan = |name: &str, part| self.scan_value(part, hash((path, Some(name))), depth + 1, out);
                return value.named_parts(&mut |name, part| scan(&name, part));
            }
            Kind::Array => (0..value.len()).fold(value.len(), |sum, index| {
                if self.0[&path].left_out.contains(&index) {
                    return sum;
                }
                let (first, path) = (out.len(), hash((path, None::<&str>)));
                value.document.scoped(|| value.part(index).map(|item| self.scan_value(item, path, depth + 1, out)));
                hash((sum, out.drain(first..).fold(0, u64::wrapping_add)))
            }),
            _ => self.scalar_of_value(value, path),
        };
        out.push(self.feature(path, own));
    }

    fn scan_tree(&self, tree: Tree, path: u64, depth: u32, out: &mut Vec<Feature>) {
        let Some(column) = self.0.get(&path).filter(|column| column.is_stored) else { return };
        let tree = tree::found(tree).unwrap_or(tree);
        let own = match self.scalar_of_tree(tree, &column.enums) {
            Some(scalar) => scalar,
            None if depth == DEEPEST || tree.reference().is_some() => return,
            None if tree.is_map() => {
                return tree.parts().for_each(|part| self.scan_tree(part, hash((path, part.name())), depth + 1, out));
            }
            None => (0..).zip(tree.parts()).fold(tree.len() as u64, |sum, (index, item)| {
                if column.left_out.contains(&index) {
                    return sum;
                }
                let first = out.len();
                self.scan_tree(item, hash((path, None::<&str>)), depth + 1, out);
                hash((sum, out.drain(first..).fold(0, u64::wrapping_add)))
            }),
        };
        out.push(self.feature(path, own));
    }

    fn scalar_of_value(&mut self, value: Value<'d>, path: u64) -> u64 {
        if let (Val::Enum { id, .. }, Some(column)) = (value.child.node.val, self.0.get_mut(&path)) {
            let names = &value.document.schema.program()[id];
            column.enums.extend(Some(names).filter(|_| !column.enums.iter().any(|&known| std::ptr::eq(known, names))));
        }
        let is_table = || self.0.get(&path).is_some_and(|column| column.is_table);
        match value.kind() {
            Kind::Bool(truth) => hash(i128::from(truth)),
            Kind::Int(value) | Kind::Enum { value, .. } | Kind::Flags { value, .. } => hash(value),
            Kind::F32(number) => of_float(number, is_table()),
            Kind::F64(number) => of_float(number as f32, is_table()),
            Kind::Text(text) => of_text(&text),
            Kind::Bytes(bytes) => of_bytes(&bytes),
            _ => 0,
        }
    }

    /// The same hash as for the value that it is written from. None for a struct or an array.
    fn scalar_of_tree(&self, tree: Tree, enums: &[&Enum]) -> Option<u64> {
        if let Some(value) = enums.iter().find_map(|names| tree::integer(tree, Some(names)).ok()) {
            return Some(hash(value));
        }
        Some(match tree.kind() {
            Kind::Struct | Kind::Array => return None,
            Kind::Bool(truth) => hash(i128::from(truth)),
            Kind::Int(value) => hash(value),
            Kind::F32(_) | Kind::F64(_) => of_float(tree.as_f32()?, tree.is_table()),
            Kind::Text(text) => of_text(&text),
            Kind::Bytes(bytes) => of_bytes(&bytes),
            _ => 0,
        })
    }

    fn key_of_value(&mut self, item: Value<'d>, paths: &[Vec<String>]) -> Option<u64> {
        paths.iter().try_fold(None, |sum, names| {
            let (mut value, mut path) = (item, 0);
            // A name past a scalar is a method of it.
            for name in names {
                if matches!(value.kind(), Kind::Struct | Kind::Map) {
                    (value, path) = (value.get(name)?, hash((path, Some(name.as_str()))));
                }
            }
            Some(Some(hash((sum, self.scalar_of_value(value, path)))))
        })?
    }

    fn key_of_tree(&self, item: Tree, paths: &[Vec<String>]) -> Option<u64> {
        paths.iter().try_fold(None, |sum, names| {
            let (mut tree, mut path) = (item, 0);
            for name in names {
                if tree.is_map() {
                    (tree, path) = (tree.get(name)?, hash((path, Some(name.as_str()))));
                }
            }
            Some(Some(hash((sum, self.scalar_of_tree(tree, &self.0.get(&path)?.enums)?))))
        })?
    }
}

/// A whole number is the same with and without a `.0`.
fn of_float(number: f32, is_table: bool) -> u64 {
    let number = if is_table { as_saved(number) } else { number };
    match number {
        _ if number.is_nan() => of_text("NaN"),
        _ if number.is_infinite() => of_text(if number > 0.0 { "Infinity" } else { "-Infinity" }),
        _ if number.fract() == 0.0 => hash(number as i128),
        _ => hash(number.to_bits()),
    }
}

/// Text that spells bytes is the same as those.
fn of_text(text: &str) -> u64 {
    tree::hex(text).map_or_else(|| hash(text), |bytes| of_bytes(&bytes))
}

fn of_bytes(bytes: &[u8]) -> u64 {
    hash(bytes)
}
