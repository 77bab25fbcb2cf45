//! Where a value stands in the tree, as the fields and items that lead to it.

#[cfg(feature = "cli")]
use std::ops::Range;

use super::Value;
use crate::interp::{ArrayId, FrameId, Keep, Site, Val};
use crate::ir::StructKind;

/// One step from a value to a child. Unlike a field's number, its name outlasts a change to the schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Selector {
    Name(String),
    Index(u64),
}

/// A field's name, and its bytes.
#[cfg(feature = "cli")]
type StoredField<'d> = (&'d str, Range<u64>);

impl<'d> Value<'d> {
    /// The steps for [`Value::nth_part`] that lead from the root to a site.
    pub(crate) fn steps_to(&self, site: &Site) -> Vec<u64> {
        let mut steps: Vec<u64> = self.document.run(|machine| {
            let step = |site: Site| match site.frame {
                _ if site.array != ArrayId::NONE => Some(site.index),
                FrameId::NONE => None,
                frame => (machine.def_of(frame).kind != StructKind::Alias).then_some(site.field.into()),
            };
            machine.outwards(site).filter_map(step).collect()
        });
        steps.reverse();
        steps
    }

    /// An item, or a field by its number, even one that is hidden, absent or padding.
    pub(crate) fn nth_part(&self, index: u64) -> Option<Value<'d>> {
        let child = self.document.run(|machine| match self.child.node.val {
            _ if index >= machine.child_count(&self.child.node) => None,
            Val::Struct(frame) => Some(machine.any_field(frame, index as u32, Keep::Yes)),
            _ => machine.child(&self.child.node, index, Keep::Yes),
        })?;
        Some(Value { child, ..*self })
    }

    /// A struct or an array as it is met where it was read, with the steps that lead there.
    pub(crate) fn at_home(&self) -> Option<(Vec<u64>, Value<'d>)> {
        let steps = self.steps_to(&self.document.run(|machine| machine.site_of(&self.child.node))?);
        let found = steps.iter().try_fold(self.document.root(), |parent, &step| parent.nth_part(step))?;
        let is_same = found.place() == Some(self.place()?) && found.child.node.shape == self.child.node.shape;
        is_same.then_some((steps, found))
    }
}

#[cfg(feature = "cli")]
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
    pub(crate) fn stored_fields(&self) -> Option<(&'d str, Vec<StoredField<'d>>)> {
        let Val::Struct(frame) = self.child.node.val else { return None };
        self.document.run(|machine| {
            let def = machine.def_of(frame);
            let stored = (0..).zip(&def.fields).filter(|(_, field)| field.role == crate::ir::Role::Stored);
            let fields = stored.map(|(index, field)| {
                let node = machine.any_field(frame, index, Keep::Yes).stored;
                (field.name.as_str(), node.start..node.end)
            });
            Some((def.name.as_str(), fields.collect()))
        })
    }
}
