//! A struct that shows hidden bytes both whole and in part, as a bundle's resource does its data and its imports.
//!
//! Where a tree changes both, neither edit can be placed in the old bytes. So those are made anew, and the part
//! lies where the whole has it.

use super::Reviser;
use crate::edit::area::Area;
use crate::edit::shapes::layers;
use crate::edit::tree::Tree;
use crate::interp::{Child, Val};
use crate::ir::{Field, Role, ShapeKind};
use crate::value::Value;

impl<'a> Reviser<'a> {
    /// The places among `fields` of the whole and its parts, if they are to be written anew.
    pub(super) fn overlaid(&mut self, old: Value<'a>, fields: &[(&Field, Child)], tree: Tree<'a>) -> Vec<usize> {
        let is_edited = |(field, child): &(&Field, Child)| {
            let is_view = field.role == Role::Lazy && field.shown;
            is_view
                && tree
                    .get(&field.name)
                    .is_some_and(|part| !self.differences.is_same(Value { child: *child, ..old }, part))
        };
        let is_whole = |(_, child): &(&Field, Child)| {
            let is_all = |layer: &&ShapeKind| matches!(layer, ShapeKind::At { offset: None, data: Some(_), .. });
            matches!(child.node.val, Val::Bytes { .. })
                && self.writer.run(|machine| layers(machine, &child.site)).iter().any(is_all)
        };
        let Some(whole) = fields.iter().position(|field| is_whole(field) && is_edited(field)) else {
            return Vec::new();
        };
        let area = Area::of(&fields[whole].1.node);
        // A part that was empty may have had no place.
        let is_part = |(field, child): &(&Field, Child)| match child.node.val {
            Val::Array(_) if !child.node.has_bytes() => !self.writer.program.is_computed(field.shape),
            _ => !area.is_empty() && area.contains(Area::of(&child.node)),
        };
        let views = Vec::from_iter((0..fields.len()).filter(|&index| index == whole || is_part(&fields[index])));
        let are_all_given = views.iter().all(|&index| tree.get(&fields[index].0.name).is_some());
        if !are_all_given || !views.iter().any(|&index| index != whole && is_edited(&fields[index])) {
            return Vec::new();
        }
        self.writer.outdated.insert(area);
        views
    }
}
