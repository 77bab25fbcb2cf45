//! Finding the bytes values that a schema is laid on.

use super::{Document, Kind, Value};
use crate::error::Error;
use crate::interp::{Keep, Val};

impl Document<'_> {
    /// Marks the values of each overlay in turn, so that a later path may go through an earlier one's content.
    pub(super) fn lay_overlays(&self) -> Result<(), Error> {
        for (index, overlay) in self.schema.program().contents.overlays.iter().enumerate() {
            let laid = self.query(&as_list(&overlay.path)).map(|values| self.lay(index, values));
            match laid {
                Ok(0) if overlay.is_asked_for => {
                    let help = "a schema is laid on bytes, such as `resources[*].data`".to_owned();
                    return Err(Error::usage(format!("`{}` names no bytes in this file", overlay.path), help));
                }
                // A file that has no such entries is still a container.
                Err(Error::Data(_)) if !overlay.is_asked_for => {}
                other => _ = other?,
            }
        }
        Ok(())
    }

    /// Marks all bytes in a list of lists, and counts them.
    fn lay(&self, overlay: usize, values: Value) -> u64 {
        let lay_item = |index| {
            let (stored, item) = self.run(|machine| {
                let child = machine.child(&values.child.node, index, Keep::Yes)?;
                Some((machine.follow(child.stored, Keep::Yes), Value { child, ..values }))
            })?;
            if let Val::Bytes { .. } = stored.val {
                self.memory.contents.lay(overlay, &stored);
                return Some(1);
            }
            matches!(item.kind(), Kind::Array).then(|| self.lay(overlay, item))
        };
        (0..values.len()).filter_map(lay_item).sum()
    }
}

/// An expression for all that a path names: `a[*].b` is `[a.map(each => each.b)]`.
fn as_list(path: &str) -> String {
    let steps = Vec::from_iter(path.split("[*]"));
    format!("[{}{}]", steps.join(".map(each => each"), ")".repeat(steps.len() - 1))
}
