//! An item's residue is what it holds beyond what the tree says: hidden fields, fields that the tree leaves out,
//! and padding. Counts, sizes, offsets and checksums are no part of it, since they are worked out again.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use rustc_hash::FxHashSet;

use crate::edit::check::compare::is_worked_out;
use crate::edit::check::conclude::Derived;
use crate::edit::tree::Tree;
use crate::interp::{Keep, Val, with_stack};
use crate::ir::{Role, ShapeKind};
use crate::value::{Document, Identity, Kind, Value};

pub(in crate::edit) struct Residues<'d> {
    derived: Derived<'d>,
}

impl<'d> Residues<'d> {
    /// The residue of an item that holds nothing but zeros beyond the tree.
    pub(super) const BLANK: u64 = 0;

    pub(in crate::edit) fn new(document: &'d Document<'d>, offset: u64) -> Self {
        Residues { derived: Derived::of(document, offset) }
    }

    /// A hash of an item's residue, if the tree has the fields of `model` for it.
    pub(super) fn of(&self, array: Value, index: usize, model: Option<Tree>) -> u64 {
        let expression = Said::As(model);
        let scan = |item| Scan { residues: self, seen: FxHashSet::default() }.value(item, expression, 0);
        array.document.scoped(|| array.part(index as u64).map_or(Self::BLANK, scan))
    }
}

#[derive(Copy, Clone)]
enum Said<'t> {
    /// As far as a model has its fields, or with none, as far as it is shown.
    As(Option<Tree<'t>>),
    Not,
}

struct Scan<'s, 'd> {
    residues: &'s Residues<'d>,
    seen: FxHashSet<Identity>,
}

/// Adds a part to a hash that stays blank for as long as all parts are.
fn mix(sum: u64, place: impl Hash, part: u64) -> u64 {
    if part == Residues::BLANK { sum } else { FixedState::default().hash_one((sum, place, part)) }
}

fn of_bytes(bytes: &[u8]) -> u64 {
    if bytes.iter().all(|&byte| byte == 0) { Residues::BLANK } else { FixedState::default().hash_one(bytes) }
}

impl Scan<'_, '_> {
    fn value(&mut self, value: Value, expression: Said, depth: u64) -> u64 {
        let (node, memory) = (value.child.node, &value.document.memory);
        if is_worked_out(value) || value.identity().is_some_and(|identity| !self.seen.insert(identity)) {
            return Residues::BLANK;
        }
        match (node.val, expression) {
            (Val::Struct(_), _) => with_stack(depth, || self.fields(value, expression, depth)),
            (Val::Array(_), _) => (0..value.len()).fold(Residues::BLANK, |sum, index| {
                let expression = if let Said::As(_) = expression { Said::As(None) } else { expression };
                mix(
                    sum,
                    index,
                    value.part(index).map_or(Residues::BLANK, |item| self.value(item, expression, depth + 1)),
                )
            }),
            (Val::Absent, _) if node.has_bytes() => of_bytes(memory.slice(node.buffer, node.start, node.end)),
            (_, Said::As(_)) => Residues::BLANK,
            _ => match value.kind() {
                Kind::Int(0) | Kind::Null => Residues::BLANK,
                _ if self.residues.derived.has(value) => Residues::BLANK,
                Kind::Int(value) | Kind::Enum { value, .. } | Kind::Flags { value, .. } => {
                    of_bytes(&value.to_le_bytes())
                }
                Kind::Bool(truth) => truth.into(),
                _ if node.has_bytes() => of_bytes(memory.slice(node.buffer, node.start, node.end)),
                _ => Residues::BLANK,
            },
        }
    }

    fn fields(&mut self, value: Value, expression: Said, depth: u64) -> u64 {
        let (node, document) = (value.child.node, value.document);
        let Val::Struct(frame) = node.val else { return Residues::BLANK };
        let def = document.run(|machine| machine.def_of(frame));
        let between = |start: u64, end: u64| of_bytes(document.memory.slice(node.buffer, start, end.max(start)));
        let (mut sum, mut end) = (Residues::BLANK, node.start);
        // A hidden field that lies elsewhere is a view on bytes that stay where they are.
        for (index, field) in (0..).zip(&def.fields).filter(|(_, field)| field.role == Role::Stored || field.shown) {
            let child = document.run(|machine| machine.any_field(frame, index, Keep::Yes));
            let expression = match expression {
                Said::As(_) if field.inline => expression,
                Said::As(Some(model)) if field.shown && model.is_map() && model.reference().is_none() => {
                    let is_conditional = matches!(document.schema.program()[field.shape].kind, ShapeKind::If { .. });
                    if is_conditional || model.get(&field.name).is_some() { Said::As(None) } else { Said::Not }
                }
                Said::As(_) if field.shown => Said::As(None),
                _ => Said::Not,
            };
            if field.role == Role::Stored && child.stored.buffer == node.buffer {
                // What lies before a field that has no fixed size may be its length.
                if document.schema.program()[field.shape].size.is_some() {
                    sum = mix(sum, (index, "before"), between(end, child.stored.start));
                }
                end = end.max(child.stored.end);
            }
            sum = mix(sum, index, self.value(Value { child, ..value }, expression, depth + 1));
        }
        // The rest of a window is not the struct's: the targets of its pointers may lie there.
        mix(sum, "after", between(end, def.size.map_or(end, |size| node.start + size)))
    }
}
