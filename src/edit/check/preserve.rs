//! Checks that an assignment has left the other values as they were, by walking the old file beside the new.

use super::compare::is_worked_out;
use super::conclude::Derived;
use super::explain;
use crate::edit::reference::shown_field;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::revise::{Footprint, source_of};
use crate::interp::{ArrayId, BufferId, Val};
use crate::value::{Key, Kind, Unchanged, Value, Walk, differing_items};

/// Which values must have stayed.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(in crate::edit) enum Scope {
    /// No bytes have moved, so a value differs only where it depends on what was set. But text is stored as the
    /// tail of other text only to save room.
    SharedText,
    /// A packed block has changed its length, and nothing has moved inside it.
    OutsideBlocks,
    All,
}

pub(in crate::edit) fn check<'d>(
    old: Value<'d>,
    new: Value,
    footprint: &Footprint,
    scope: Scope,
    derived: &Derived,
) -> Result<()> {
    if scope == Scope::SharedText && !footprint.has_text() {
        return Ok(());
    }
    Check { footprint, scope, derived }.value(&mut Walk::new(old), old, Some(new))
}

struct Check<'c, 'a> {
    footprint: &'c Footprint<'c, 'a>,
    scope: Scope,
    /// Those of the new file.
    derived: &'c Derived<'c>,
}

impl Check<'_, '_> {
    fn value<'d>(&self, walk: &mut Walk<'d>, old: Value<'d>, new: Option<Value>) -> Result<()> {
        let stored = old.found().or_else(|| source_of(old)).unwrap_or(old);
        if self.footprint.spoils_picture(old, new) {
            let refusal = Refusal::new("it has its size in common with a picture that gets another");
            return Err(refusal.with_help("give both the new size in one tree").about(&old.path()));
        }
        if is_worked_out(old) || self.footprint.is_edited(stored) {
            return Ok(());
        }
        let before = old.kind();
        let is_same = match (&before, new.map(|new| (new, new.kind()))) {
            (Kind::Ref(_) | Kind::Error(_), _) | (Kind::Null, None) => true,
            (Kind::Struct, Some((new, Kind::Struct))) => return self.children(walk, old, new),
            (Kind::Array | Kind::Map, Some((new, Kind::Array | Kind::Map))) if new.len() == old.len() => {
                return self.children(walk, old, new);
            }
            (_, Some((_, after))) => is_same_scalar(&before, &after),
            (_, None) => false,
        };
        if is_same || self.may_differ(stored, new) {
            return Ok(());
        }
        Err(explain::side_effect(old, new, self.footprint.shares_a_tail(old)))
    }

    fn children<'d>(&self, walk: &mut Walk<'d>, old: Value<'d>, new: Value) -> Result<()> {
        let mut visit = |walk: &mut Walk<'d>, key: Key, child: Value<'d>| {
            new.document.scoped(|| {
                // An entry of a map is known by its place, since its name may be what was set.
                let other = match (key, new.child.node.val) {
                    (Key::Name(name), Val::Struct(_)) => shown_field(new, name).or_else(|| inline_entry(child, new)),
                    _ => new.part(child.child.site.index),
                };
                self.value(walk, child, other)
            })
        };
        let changed = Unchanged::of(old, new).map(|same| same.others().collect()).or_else(|| differing_items(old, new));
        match changed {
            Some(changed) => changed.iter().try_for_each(|&index| walk.items(old, index..index + 1, &mut visit)),
            None => walk.children(old, visit),
        }
    }

    fn may_differ(&self, old: Value, new: Option<Value>) -> bool {
        let (footprint, node) = (self.footprint, old.child.node);
        let is_derived = || new.is_some_and(|new| self.derived.has(new));
        match self.scope {
            _ if footprint.shares_a_tail(old) => false,
            Scope::SharedText => true,
            Scope::OutsideBlocks if node.has_bytes() && node.buffer != BufferId::MAIN => true,
            // A typedef may store a size in an array of digits.
            _ if matches!(node.val, Val::Array(_)) => {
                new.is_some_and(|new| new.child.node.val.number().is_some()) && is_derived()
            }
            _ if matches!(node.val, Val::Struct(_) | Val::Null) => false,
            _ if matches!(node.val, Val::Bytes { .. } | Val::Text { .. }) => footprint.touches(old) || is_derived(),
            _ => footprint.overwrites(old) || footprint.is_derived(old) || is_derived(),
        }
    }
}

/// The entry at the same place of a map that is `inline` in a struct.
fn inline_entry<'d>(old: Value, holder: Value<'d>) -> Option<Value<'d>> {
    let (site, Val::Struct(frame)) = (old.child.site, holder.child.node.val) else { return None };
    let field = (site.array != ArrayId::NONE).then_some(site.field)?;
    let count = holder.document.run(|machine| machine.def_of(frame).fields.len());
    let map = ((field as usize) < count).then(|| holder.part(field.into()))??;
    (site.index < map.len()).then(|| map.part(site.index))?
}

fn is_same_scalar(before: &Kind, after: &Kind) -> bool {
    match (before, after) {
        (Kind::Null, Kind::Null) => true,
        (Kind::Bool(before), Kind::Bool(after)) => before == after,
        (Kind::Int(before), Kind::Int(after))
        | (Kind::Enum { value: before, .. }, Kind::Enum { value: after, .. })
        | (Kind::Flags { value: before, .. }, Kind::Flags { value: after, .. }) => before == after,
        (Kind::F32(before), Kind::F32(after)) => before.to_bits() == after.to_bits(),
        (Kind::F64(before), Kind::F64(after)) => before.to_bits() == after.to_bits(),
        (Kind::Text(before), Kind::Text(after)) | (Kind::BigInt(before), Kind::BigInt(after)) => before == after,
        (Kind::Bytes(before), Kind::Bytes(after)) => before == after,
        _ => false,
    }
}
