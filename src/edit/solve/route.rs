//! The way from a site that stays in the arena to one that is freed. It is followed only for a message.

use crate::edit::shapes::outwards;
use crate::interp::{ArrayId, Child, FrameId, Keep, Machine, Site, Val, Young};
use crate::ir::StructKind;

/// Up to eight fields or items, the first in the lowest byte. Each is its number plus one.
#[derive(Copy, Clone, Default)]
pub(in crate::edit) struct Route(u64);

impl Route {
    /// Moves `site` outwards until it is not young, and makes this the way back. None, with neither changed, if that
    /// way cannot be told.
    pub(super) fn detach(&mut self, site: &mut Site, machine: &Machine, young: &Young) -> Option<()> {
        let mut steps = self.0;
        for outer in outwards(machine, site) {
            let step = match outer.frame {
                _ if !young.has(&outer) => {
                    (*site, self.0) = (outer, steps);
                    return Some(());
                }
                _ if outer.array != ArrayId::NONE => outer.index,
                // A typedef stands for its last field, and no step leads into the others.
                frame if machine.def_of(frame).kind == StructKind::Alias => {
                    (steps == 0 || outer.field as usize + 1 == machine.def_of(frame).fields.len()).then_some(())?;
                    continue;
                }
                _ => outer.field.into(),
            };
            steps = steps.checked_mul(256)? | u64::from(u8::try_from(step + 1).ok()?);
        }
        None
    }

    /// Reads the values on the way again, as far as they can be.
    pub(super) fn follow(self, machine: &mut Machine, mut site: Site) -> Site {
        for step in self.0.to_le_bytes().into_iter().map_while(|byte| byte.checked_sub(1)) {
            let stored = match site.frame {
                _ if site.array != ArrayId::NONE => machine.item(site.array, site.index, Keep::Yes),
                FrameId::NONE => break,
                frame => machine.field(frame, site.field, Keep::Yes),
            };
            let child = Child::at(machine.follow(stored, Keep::Yes), site);
            let node = machine.shown(child).node;
            site = match node.val {
                _ if u64::from(step) >= machine.child_count(&node) => break,
                Val::Struct(frame) => machine.field_site(frame, step.into()),
                Val::Array(array) => Site { array, index: step.into(), ..machine.array_site(array) },
                _ => break,
            };
        }
        site
    }
}
