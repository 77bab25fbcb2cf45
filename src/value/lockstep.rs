//! The items that differ between two versions of a long array, found by reading both in lockstep.
//!
//! This is for items that their own bytes do not decide, such as those with offsets. The answer is remembered, so the
//! checks that follow an edit read the other items once between them.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;

use super::Value;
use crate::interp::{Child, Cycles, Datum, Keep, Lifetime, Machine, Node, Traversal, Val, Visible, with_stack};
use crate::ir::StructKind;

/// A shorter array is as quickly read by each check.
const FEWEST_ITEMS: u64 = if cfg!(fuzzing) { 4 } else { 1024 };
/// An item that is larger counts as differing. These bounds also end cycles.
const MOST_VALUES: u32 = 4096;
const DEEPEST: u64 = 16;

/// The items of `new` that show something else than the old ones in their places, or have an error, even a hidden one.
/// None for short arrays, for those of different lengths, and where many differ.
pub(crate) fn differing_items(old: Value, new: Value) -> Option<Arc<[u64]>> {
    let (before, after) = (old.document, new.document);
    let are_versions = std::ptr::eq(before.schema, after.schema) && !std::ptr::addr_eq(before, after);
    if new.len() < FEWEST_ITEMS || old.len() != new.len() || old.is_map() || new.is_map() || !are_versions {
        return None;
    }
    let key =
        FixedState::default().hash_one((Arc::as_ptr(&before.memory).addr(), old.place(), new.place(), new.path()));
    let mut known = after.differing.borrow_mut();
    let compare = || {
        before.run(|before| {
            after.run(|after| Lockstep::new(before, after).items(&old.child.node, &new.child.node).map(Arc::from))
        })
    };
    known.entry(key).or_insert_with(compare).clone()
}

struct Lockstep<'l, 'a, 'm, 'b, 'n> {
    old: &'l mut Machine<'a, 'm>,
    new: &'l mut Machine<'b, 'n>,
    shown: Traversal,
    checked: Traversal,
    values_left: u32,
}

impl<'l, 'a, 'm, 'b, 'n> Lockstep<'l, 'a, 'm, 'b, 'n> {
    fn new(old: &'l mut Machine<'a, 'm>, new: &'l mut Machine<'b, 'n>) -> Self {
        let [shown, checked] =
            [Visible::Shown, Visible::Checked].map(|visible| Traversal::new(visible, Cycles::Uncut, Lifetime::Parent));
        Lockstep { old, new, shown, checked, values_left: 0 }
    }

    fn items(&mut self, old: &Node, new: &Node) -> Option<Vec<u64>> {
        let mut differing = Vec::new();
        for index in 0..self.new.child_count(new) {
            let marks = (self.old.arena.mark(), self.new.arena.mark());
            self.values_left = MOST_VALUES;
            let both = self.old.child(old, index, Keep::No).zip(self.new.child(new, index, Keep::No));
            if both.and_then(|(old, new)| self.value(Some(&old), &new, 0)).is_none() {
                differing.push(index);
            }
            self.old.arena.release(marks.0);
            self.new.arena.release(marks.1);
            if differing.len() as u64 > 16 + index / 4 {
                return None;
            }
        }
        Some(differing)
    }

    /// Some if `new` has no error and equals `old`. A hidden value has no `old`, since it may differ.
    fn value(&mut self, old: Option<&Child>, new: &Child, depth: u64) -> Option<()> {
        self.values_left = self.values_left.checked_sub(1).filter(|_| depth < DEEPEST)?;
        self.new.spend(1, &new.site).ok()?;
        match new.node.val {
            Val::Fault(_) | Val::Skipped(_) => None,
            Val::Struct(_) | Val::Array(_) => with_stack(depth, || self.children(old, new, depth + 1)),
            _ => old.is_none_or(|old| self.is_same_scalar(&old.node, &new.node)).then_some(()),
        }
    }

    fn children(&mut self, old: Option<&Child>, new: &Child, depth: u64) -> Option<()> {
        let def = match (old.map(|old| old.node.val), new.node.val) {
            (None, Val::Struct(frame)) => Some(self.new.def_of(frame)),
            (Some(Val::Struct(before)), Val::Struct(frame)) => {
                let def = self.new.def_of(frame);
                // What a picture shows is in its hidden fields.
                let is_alike =
                    self.old.struct_id(before) == self.new.struct_id(frame) && def.kind != StructKind::Picture;
                Some(is_alike.then_some(def)?)
            }
            (None | Some(Val::Array(_)), Val::Array(array)) => {
                let is_list = |machine: &Machine, array| machine.array_shape(array).is_none_or(|it| it.name.is_none());
                let was_list = old.is_none_or(|old| matches!(old.node.val, Val::Array(id) if is_list(self.old, id)));
                (was_list && is_list(self.new, array)).then_some(None)?
            }
            _ => return None,
        };
        let mut olds = old.and_then(|old| self.shown.enter(self.old, old, 0..u64::MAX));
        let mut news = self.checked.enter(self.new, new, 0..u64::MAX);
        while let Some((index, child)) = news.as_mut().and_then(|level| self.checked.next(self.new, level)) {
            let field = def.map(|def| &def.fields[index as usize]);
            let twin = match old.is_some() && field.is_none_or(|field| field.shown || field.inline) {
                true => Some(self.shown.next(self.old, olds.as_mut()?).filter(|(at, _)| *at == index)?.1),
                false => None,
            };
            self.value(twin.as_ref(), &child, depth)?;
        }
        olds.as_mut().and_then(|level| self.shown.next(self.old, level)).is_none().then_some(())
    }

    fn is_same_scalar(&self, old: &Node, new: &Node) -> bool {
        let has_same_bytes = || self.old.memory.content(old) == self.new.memory.content(new);
        match (old.val, new.val) {
            (Val::Null, Val::Null) | (Val::Absent, Val::Absent) => true,
            (Val::Bool(before), Val::Bool(after)) => before == after,
            (Val::Int { .. }, Val::Int { .. }) => old.val.number() == new.val.number(),
            (Val::Enum { id, .. }, Val::Enum { id: other, .. }) => id == other && old.val.number() == new.val.number(),
            (Val::F16(before), Val::F16(after)) => before == after,
            (Val::F32(before), Val::F32(after)) => before.to_bits() == after.to_bits(),
            (Val::F64(before), Val::F64(after)) => before.to_bits() == after.to_bits(),
            (Val::Bytes { .. }, Val::Bytes { .. }) => has_same_bytes(),
            (Val::Text { encoding, .. }, Val::Text { encoding: other, .. }) => encoding == other && has_same_bytes(),
            (Val::Owned(before), Val::Owned(after)) => match (&self.old.arena[before], &self.new.arena[after]) {
                (Datum::Text(before), Datum::Text(after)) | (Datum::BigInt(before), Datum::BigInt(after)) => {
                    before == after
                }
                (Datum::Bytes(before), Datum::Bytes(after)) => before == after,
                _ => false,
            },
            _ => false,
        }
    }
}
