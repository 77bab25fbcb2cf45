//! Old pointers that a `$ref` aims.

use super::Reviser;
use crate::edit::reference::{can_be_aimed, starts_alike};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::tree::Tree;
use crate::edit::write::Wanted;
use crate::interp::{Node, Site, Val};
use crate::value::Value;

impl<'a> Reviser<'a> {
    /// Puts a pointer off, since its path may name an item that has not been paired yet.
    pub(super) fn aim(&mut self, old: Value<'a>, site: &Site, tree: Tree<'a>) -> Result<Node> {
        if can_be_aimed(old) || matches!(old.child.node.val, Val::Absent) {
            self.aims.push((old, *site, tree));
            return Ok(old.child.stored);
        }
        let why = if old.pointer().is_some() { "its `to` decides where it leads" } else { "it is not a pointer" };
        Err(self.refuse(old, tree, Refusal::new(format!("it cannot be aimed at another value, since {why}"))))
    }

    /// Writes anew the pointers that are to lead elsewhere than they did.
    pub(in crate::edit) fn aim_pointers(&mut self) -> Result<()> {
        for (old, site, tree) in std::mem::take(&mut self.aims) {
            let referent = tree.reference().and_then(|path| self.writer.referent(path));
            let kept = referent.and_then(|referent| referent.old).filter(|&referent| starts_alike(old, referent));
            if kept.is_none() {
                self.rewrite(old, &site, Wanted::Given(tree))?;
            }
        }
        Ok(())
    }
}
