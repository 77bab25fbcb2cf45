//! Which arrays a snapshot can stream: those that no link leads out of or into.

use rustc_hash::FxHashSet;

use crate::ir::{Field, Length, ShapeKind, Struct, StructKind};
use crate::schema::Schema;
use crate::value::{Place, Value};

/// An array that shows only what lies in its own bytes, and each part of that once.
#[derive(Copy, Clone)]
pub(super) struct LongArray<'d> {
    pub(super) value: Value<'d>,
    /// It or an array inside it has a `key`.
    pub(super) has_keys: bool,
}

impl<'d> LongArray<'d> {
    pub(super) fn new(value: Value<'d>) -> Option<Self> {
        let (schema, program, shape) = (value.document.schema, value.document.schema.program(), value.child.node.shape);
        if !matches!(program.shape(shape)?.kind, ShapeKind::Array(_)) || value.document.memory.contents.are_shown() {
            return None;
        }
        let (mut waiting, mut seen, mut has_keys) = (vec![shape], FxHashSet::default(), false);
        while let Some(id) = waiting.pop() {
            match &program[id].kind {
                _ if !seen.insert(id) || schema.resolved.gives_scalars(id) => {}
                ShapeKind::Padding(_) | ShapeKind::Absent => {}
                ShapeKind::If { inner, .. }
                | ShapeKind::Checked { inner, .. }
                | ShapeKind::Aligned { inner, .. }
                | ShapeKind::Offset { inner, .. }
                | ShapeKind::Endian { inner, .. } => waiting.push(*inner),
                ShapeKind::Window(window) if window.unpack.is_none() => waiting.push(window.inner),
                ShapeKind::Switch(switch) => {
                    waiting.extend(switch.cases.iter().map(|case| case.1).chain(switch.default))
                }
                ShapeKind::Array(array) if array.name.is_none() && !matches!(array.length, Length::Each(_)) => {
                    has_keys |= array.key.is_some();
                    waiting.push(array.item);
                }
                &ShapeKind::Struct { id, .. } if program[id].kind == StructKind::Alias => {
                    waiting.extend(program[id].fields.last().map(|field| field.shape));
                }
                &ShapeKind::Struct { id, .. } if program[id].kind == StructKind::Record => {
                    let shown = program[id].fields.iter().filter(|field| field.shown || field.inline);
                    waiting.extend(
                        lie_apart(schema, &program[id], shown.clone()).then_some(shown)?.map(|field| field.shape),
                    );
                }
                _ => return None,
            }
        }
        Some(LongArray { value, has_keys })
    }
}

/// Whether those fields that hold other values come one after another, inside their struct. Otherwise two may be one
/// value.
fn lie_apart<'p>(schema: &Schema, def: &Struct, fields: impl Iterator<Item = &'p Field>) -> bool {
    let mut end = 0;
    let are_apart = fields.filter(|field| !schema.resolved.gives_scalars(field.shape)).all(|field| {
        let is_apart = !field.states_offset || field.offset.is_some_and(|offset| offset >= end);
        end =
            field.offset.zip(schema.program()[field.shape].size).map_or(u64::MAX, |(at, size)| at.saturating_add(size));
        is_apart
    });
    are_apart && (end == 0 || def.size.map_or(def.stride.is_none(), |size| end <= size))
}

/// The places of those `arrays` that overlap another, or that hold one of the `groups`.
pub(super) fn entered<'a, 'd: 'a>(arrays: impl Iterator<Item = &'a LongArray<'d>>, groups: &[Place]) -> Vec<Place> {
    // The items of an array that has an identity are numbers, which are never shared.
    let mut arrays =
        Vec::from_iter(arrays.filter(|array| array.value.identity().is_none()).filter_map(|array| array.value.place()));
    arrays.sort();
    let overlapping = arrays.windows(2).filter(|pair| pair[0].buffer == pair[1].buffer && pair[1].start < pair[0].end);
    let holding = groups.iter().filter(|group| group.start < group.end).filter_map(|group| {
        let before =
            &arrays[..arrays.partition_point(|array| (array.buffer, array.start) <= (group.buffer, group.start))];
        before.last().filter(|array| array.buffer == group.buffer && group.end <= array.end)
    });
    overlapping.flatten().chain(holding).copied().collect()
}
