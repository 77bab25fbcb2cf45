//! Finding a value by the steps that lead to it, or by where it lies.

use std::ops::Range;

use super::Value;
use crate::interp::{Keep, Val};
use crate::ir::Role;

/// One step from a value to a child. Unlike a path, it finds a map's item by its number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Selector {
    Name(String),
    Index(u64),
}

impl<'d> Value<'d> {
    pub(crate) fn follow(self, route: &[Selector]) -> Option<Value<'d>> {
        route.iter().try_fold(self, |value, step| match (value.found().unwrap_or(value), step) {
            (value, Selector::Name(name)) => value.get(name),
            (value, Selector::Index(index)) => value.item(*index),
        })
    }

    /// The items of an array that may lie in `bytes`, given that they are stored one after another.
    pub(crate) fn items_over(&self, bytes: &Range<u64>) -> Range<u64> {
        let (node, length) = (self.child.node, self.len());
        let Val::Array(array) = node.val else { return 0..0 };
        if node.end < bytes.start || node.start >= bytes.end {
            return 0..0;
        }
        let first_from = |offset: u64| {
            let (mut low, mut high) = (0, length);
            while low < high {
                let middle = low.midpoint(high);
                let start = self.document.run(|machine| machine.item_start(array, middle));
                (low, high) =
                    if start.is_none_or(|start| start >= offset) { (low, middle) } else { (middle + 1, high) };
            }
            low
        };
        // An item that was cut short has no start, so one more is taken.
        first_from(bytes.start.saturating_add(1)).saturating_sub(1)..length.min(first_from(bytes.end) + 1)
    }

    /// The name of a struct's type, and the fields that it reads in turn, each with its own bytes.
    pub(crate) fn stored_fields(&self) -> Option<(&'d str, Vec<(&'d str, Range<u64>)>)> {
        let Val::Struct(frame) = self.child.node.val else { return None };
        self.document.run(|machine| {
            let def = machine.def_of(frame);
            let stored = (0..).zip(&def.fields).filter(|(_, field)| field.role == Role::Stored);
            let fields = stored.map(|(index, field)| {
                let node = machine.any_field(frame, index, Keep::Yes).stored;
                (field.name.as_str(), node.start..node.end)
            });
            Some((def.name.as_str(), fields.collect()))
        })
    }
}
