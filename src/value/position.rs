//! Where a value stands in the tree, as the numbers of the fields and items that lead to it.

use super::Value;
use crate::interp::{ArrayId, FrameId, Keep, Site, Val};
use crate::ir::StructKind;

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
