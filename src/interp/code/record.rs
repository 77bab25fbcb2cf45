//! Lowering a struct: what is done for each field, in reading and in a walk.

use super::memo::{Inputs, Memo};
use super::term::{Context, Term};
use super::{Code, Op};
use crate::interp::traversal::is_checked_unseen;
use crate::interp::{Machine, Node, Site, Val};
use crate::ir::{Expr, Field, Program, Role, ShapeId, ShapeKind, Struct, StructId};

/// Making the slots of this many fields counts as one value.
pub(in crate::interp) const FIELDS_PER_STEP: u64 = 8;

pub(in crate::interp) struct StructCode {
    /// By slot.
    pub(in crate::interp) fields: Box<[FieldCode]>,
    /// The fields that are read at the cursor.
    pub(super) stored: Box<[FieldCode]>,
    /// The slots of a struct of which nothing has been read.
    pub(super) blank: Box<[Node]>,
    /// True where the struct's own `endian` is big.
    pub(super) is_big_endian: Option<Term>,
    pub(super) size: Option<u64>,
    /// It has padding at its end.
    pub(super) is_padded: bool,
}

pub(in crate::interp) struct FieldCode {
    pub(super) slot: u32,
    /// The condition of the field's `if`; `op` and `shape` are then what that wraps.
    pub(super) guard: Option<Guard>,
    pub(super) op: Op,
    pub(super) shape: ShapeId,
    /// For a computed field. Null stands for an absent one.
    pub(in crate::interp) memo: Option<Memo>,
    /// Its place in [`Names`](super::Names).
    pub(in crate::interp) name: u32,
    /// Where it is stored in a struct of a fixed size.
    pub(super) offset: Option<u64>,
    pub(in crate::interp) role: Role,
    pub(super) optional: bool,
    /// It is read when asked for, and does not look at the cursor.
    pub(super) is_lazy: bool,
    pub(in crate::interp) visit: Visit,
}

pub(super) struct Guard {
    term: Term,
    memo: Option<Memo>,
}

/// What a walk does with a field.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(in crate::interp) enum Visit {
    Show,
    Inline,
    Check,
    Skip,
}

impl StructCode {
    pub(super) fn of(code: &Code, program: &Program, id: StructId) -> StructCode {
        let def = &program[id];
        let lower = |(slot, field): (u32, &Field)| {
            let (guard, shape) = match program[field.shape].kind {
                ShapeKind::If { ref condition, inner } => {
                    (Some(Guard::of(program, def, condition, Context::VALUE.calling(program))), inner)
                }
                _ => (None, field.shape),
            };
            let is_lazy = field.role == Role::Lazy && !field.at_cursor;
            FieldCode {
                slot,
                guard,
                op: Op::of(program, shape),
                shape,
                memo: is_lazy.then(|| Inputs::of(program, def).memo_of_field(field.shape)).flatten(),
                name: code.first_names[id.0 as usize] + slot,
                offset: def.size.and(field.offset).filter(|_| field.role == Role::Stored),
                role: field.role,
                optional: field.optional,
                is_lazy,
                visit: Visit::of(program, field),
            }
        };
        StructCode {
            fields: (0..).zip(&def.fields).map(lower).collect(),
            stored: (0..).zip(&def.fields).filter(|(_, field)| field.role == Role::Stored).map(lower).collect(),
            blank: vec![Node::bare(Val::Unread); def.fields.len()].into(),
            is_big_endian: def
                .endian
                .as_ref()
                .map(|order| Term::of_order(order, Context::VALUE.calling(program)).unwrap_or(Term::MISS)),
            size: def.size,
            is_padded: def.stride.is_some() || def.align > 1,
        }
    }
}

impl Guard {
    pub(super) fn of(program: &Program, def: &Struct, condition: &Expr, context: Context) -> Guard {
        Guard { term: Term::of(condition, context), memo: Inputs::of(program, def).memo_of_condition(condition) }
    }

    /// None is a miss.
    #[inline(always)]
    pub(super) fn holds(&self, machine: &mut Machine, site: &Site, slots: usize) -> Option<bool> {
        let Some(memo) = &self.memo else { return self.term.run(machine, site, slots).truth() };
        memo.recall(machine, slots).truth().or_else(|| self.learn(memo, machine, site, slots))
    }

    #[cold]
    fn learn(&self, memo: &Memo, machine: &mut Machine, site: &Site, slots: usize) -> Option<bool> {
        let word = self.term.run(machine, site, slots);
        memo.learn(machine, slots, word);
        word.truth()
    }
}

impl Visit {
    pub(super) fn of(program: &Program, field: &Field) -> Visit {
        match field {
            Field { inline: true, .. } => Visit::Inline,
            Field { shown: true, .. } => Visit::Show,
            _ if is_checked_unseen(program, field) => Visit::Check,
            _ => Visit::Skip,
        }
    }
}
