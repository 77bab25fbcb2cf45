//! Memoization of expressions that depend on one byte alone, such as the flags and the kind that a tag stands for.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::Word;
use super::number::Number;
use crate::interp::{Machine, Val};
use crate::ir::{Expr, Program, Role, ShapeId, ShapeKind, Struct};

/// How many terms are looked through for an expression's inputs.
const MOST_TERMS: u32 = 128;

/// The results so far, by the value of the field in the slot `key`.
pub(in crate::interp) struct Memo {
    key: u32,
    results: Box<[AtomicU32; 256]>,
}

/// The search for the stored fields that some expressions use, directly or through computed fields.
pub(super) struct Inputs<'p> {
    program: &'p Program,
    def: &'p Struct,
    key: Option<u32>,
    terms: u32,
}

impl<'p> Inputs<'p> {
    pub(super) fn of(program: &'p Program, def: &'p Struct) -> Self {
        Inputs { program, def, key: None, terms: 0 }
    }

    pub(super) fn memo_of_condition(mut self, condition: &Expr) -> Option<Memo> {
        self.expr(condition).and_then(|()| self.memo())
    }

    /// The slot of the one byte that an expression depends on.
    pub(super) fn key_of(mut self, expr: &Expr) -> Option<u32> {
        self.expr(expr).and(self.key)
    }

    pub(super) fn memo_of_field(mut self, shape: ShapeId) -> Option<Memo> {
        self.computed(shape).and_then(|()| self.memo())
    }

    fn memo(self) -> Option<Memo> {
        Some(Memo { key: self.key?, results: Box::new([const { AtomicU32::new(0) }; 256]) })
    }

    /// None where it uses anything but constants and one stored number of at most eight bits.
    fn expr(&mut self, expr: &Expr) -> Option<()> {
        self.terms = Some(self.terms + 1).filter(|&terms| terms <= MOST_TERMS)?;
        match expr {
            Expr::Const(_) => Some(()),
            Expr::Unary(_, a) | Expr::ToEnum(_, a) => self.expr(a),
            Expr::Binary(_, a, b) => self.expr(a).and_then(|()| self.expr(b)),
            Expr::Conditional(a, b, c) => [a, b, c].into_iter().try_for_each(|part| self.expr(part)),
            &Expr::Slot(slot) => match self.def.fields.get(slot as usize)? {
                field if field.role == Role::Lazy => self.computed(field.shape),
                field if field.role == Role::Stored => {
                    Number::of(self.program, self.program.placeless(field.shape)).filter(Number::is_byte)?;
                    (*self.key.get_or_insert(slot) == slot).then_some(())
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn computed(&mut self, shape: ShapeId) -> Option<()> {
        match &self.program[shape].kind {
            ShapeKind::Value(expr) => self.expr(expr),
            ShapeKind::Enum { of, .. } => self.computed(*of),
            ShapeKind::If { condition, inner } => self.expr(condition).and_then(|()| self.computed(*inner)),
            _ => None,
        }
    }
}

impl Memo {
    #[inline(always)]
    fn entry(&self, machine: &Machine, slots: usize) -> Option<&AtomicU32> {
        match machine.arena.slots.get(slots + self.key as usize)?.val {
            Val::Int { bits, .. } | Val::Enum { bits, .. } => self.results.get(usize::try_from(bits).ok()?),
            _ => None,
        }
    }

    /// The result for the struct whose slots start at `slots`; a miss if it is not known yet.
    #[inline(always)]
    pub(in crate::interp) fn recall(&self, machine: &Machine, slots: usize) -> Word {
        self.entry(machine, slots).map_or(Word::MISS, |entry| Word::unpacked(entry.load(Relaxed)))
    }

    #[inline(never)]
    pub(super) fn learn(&self, machine: &Machine, slots: usize, result: Word) {
        if let Some((entry, packed)) = self.entry(machine, slots).zip(result.packed()) {
            entry.store(packed, Relaxed);
        }
    }
}
