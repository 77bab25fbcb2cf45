//! Lowering a struct: what is done for each field, in reading and in a walk.

use super::term::{Context, Term};
use super::{Code, Op};
use crate::interp::traversal::is_checked_unseen;
use crate::ir::{Field, Program, Role, ShapeId, ShapeKind, StructId};

pub(in crate::interp) struct StructCode {
    /// By slot.
    pub(in crate::interp) fields: Box<[FieldCode]>,
    /// The slots of the fields that are read at the cursor, or that ask where it stands.
    pub(in crate::interp) stored: Box<[u32]>,
    /// True where the struct's own `endian` is big.
    pub(in crate::interp) is_big_endian: Term,
}

pub(in crate::interp) struct FieldCode {
    /// The condition of the field's `if`; `op` and `shape` are then what that wraps.
    pub(in crate::interp) guard: Option<Term>,
    pub(in crate::interp) op: Op,
    pub(in crate::interp) shape: ShapeId,
    /// Its place in [`Names`](super::Names).
    pub(in crate::interp) name: u32,
    /// Where it is stored in a struct of a fixed size.
    pub(in crate::interp) offset: Option<u64>,
    pub(in crate::interp) role: Role,
    pub(in crate::interp) optional: bool,
    pub(in crate::interp) at_cursor: bool,
    pub(in crate::interp) visit: Visit,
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
        let lower = |(name, field): (u32, &Field)| {
            let (guard, op, shape) = match program[field.shape].kind {
                _ if !code.is_compiled() => (None, Op::General, field.shape),
                ShapeKind::If { ref condition, inner } => {
                    (Some(Term::of(condition, Context::VALUE)), Op::of(program, inner), inner)
                }
                _ => (None, Op::of(program, field.shape), field.shape),
            };
            let offset = def.size.and(field.offset).filter(|_| field.role == Role::Stored);
            let (role, optional, visit) = (field.role, field.optional, Visit::of(program, field));
            FieldCode { guard, op, shape, name, offset, role, optional, at_cursor: field.at_cursor, visit }
        };
        let order = def.endian.as_ref().filter(|_| code.is_compiled());
        StructCode {
            fields: (code.first_names[id.0 as usize]..).zip(&def.fields).map(lower).collect(),
            stored: (0..)
                .zip(&def.fields)
                .filter(|(_, field)| field.role == Role::Stored || field.at_cursor)
                .map(|(at, _)| at)
                .collect(),
            is_big_endian: order.and_then(|order| Term::of_order(order, Context::VALUE)).unwrap_or(Term::MISS),
        }
    }
}

impl Visit {
    fn of(program: &Program, field: &Field) -> Visit {
        match field {
            Field { inline: true, .. } => Visit::Inline,
            Field { shown: true, .. } => Visit::Show,
            _ if is_checked_unseen(program, field) => Visit::Check,
            _ => Visit::Skip,
        }
    }
}
