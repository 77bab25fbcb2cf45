//! `sizeof<T>` and `_sizeof`: sizes that are needed while fields are still being resolved.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Resolver, deeper};
use crate::ir::{Extent, Length, Role, ShapeId, ShapeKind, StructId};

pub(super) enum Size {
    Bits(u64),
    /// It differs from value to value.
    Varying,
    /// It depends on the very field that asks for it.
    Circular,
}

impl Resolver<'_> {
    pub(super) fn size_of(&mut self, shape: ShapeId, in_bits: bool) -> Size {
        if !self.resolve_stored(shape, &mut FxHashSet::default()) {
            return Size::Circular;
        }
        let bits = match in_bits {
            true => self.count_bits(shape, &mut FxHashMap::default()),
            false => self.measure(shape).0.and_then(|bytes| bytes.checked_mul(8)),
        };
        bits.map_or(Size::Varying, Size::Bits)
    }

    /// Resolves all fields that take bytes in a value of `shape`, unless one is being resolved now.
    fn resolve_stored(&mut self, shape: ShapeId, seen: &mut FxHashSet<StructId>) -> bool {
        let parts: Vec<Option<ShapeId>> = match &self.program[shape].kind {
            &ShapeKind::Struct { id, .. } if seen.insert(id) => {
                let stored = self.stored_slots(id).into_iter().map(|slot| self.field_shape(id, slot)).collect();
                if !self.resolve_stride(id) {
                    return false;
                }
                stored
            }
            ShapeKind::At { .. } => Vec::new(),
            ShapeKind::Array(array) => vec![Some(array.item)],
            ShapeKind::Switch(switch) => {
                switch.cases.iter().map(|&(_, case)| case).chain(switch.default).map(Some).collect()
            }
            _ => self.wrapped(shape).map(Some).into_iter().collect(),
        };
        parts.into_iter().all(|part| part.is_some_and(|part| deeper(|| self.resolve_stored(part, seen))))
    }

    fn stored_slots(&self, id: StructId) -> Vec<u32> {
        (0..)
            .zip(&self.program[id].fields)
            .filter(|(_, field)| field.role == Role::Stored)
            .map(|(slot, _)| slot)
            .collect()
    }

    /// A size in which runs of bits count too.
    fn count_bits(&self, shape: ShapeId, known: &mut FxHashMap<StructId, Option<u64>>) -> Option<u64> {
        let whole_bytes = |bits: u64| bits.checked_next_multiple_of(8);
        match &self.program[shape].kind {
            ShapeKind::Int(int) => Some(u64::from(int.size) * 8),
            ShapeKind::Float { size, .. } => Some(u64::from(*size) * 8),
            ShapeKind::Bits { count, .. } => count.as_u64(),
            ShapeKind::Magic(bytes) => Some(bytes.len() as u64 * 8),
            ShapeKind::Window(window) => match &window.extent {
                Extent::Size(size) => size.as_u64()?.checked_mul(8),
                _ => None,
            },
            ShapeKind::Array(array) => match &array.length {
                Length::Count(count) => count.as_u64()?.checked_mul(self.count_bits(array.item, known)?),
                _ => None,
            },
            &ShapeKind::Struct { id, .. } => {
                if let Some(&bits) = known.get(&id) {
                    return bits;
                }
                known.insert(id, None);
                let mut stored = self.program[id].fields.iter().filter(|field| field.role == Role::Stored);
                let bits = stored.try_fold(0, |before: u64, field| {
                    let start = if self.reads_bits(field.shape) { before } else { whole_bytes(before)? };
                    start.checked_add(deeper(|| self.count_bits(field.shape, known))?)
                });
                known.insert(id, bits);
                bits
            }
            ShapeKind::If { .. } => None,
            _ => self.count_bits(self.underlying(shape)?, known),
        }
    }

    pub(super) fn reads_bits(&self, shape: ShapeId) -> bool {
        match &self.program[self.innermost(shape)].kind {
            ShapeKind::Array(array) => self.reads_bits(array.item),
            kind => matches!(kind, ShapeKind::Bits { .. }),
        }
    }
}
