//! Arithmetic on stored numbers and on positions, which can be solved for one of the numbers.

use crate::edit::area::Area;
use crate::edit::shapes::outwards;
use crate::edit::variable::Variable;
use crate::interp::{FrameId, Machine, Site};
use crate::ir::BinaryOp;

#[derive(Clone)]
pub(in crate::edit) enum Term {
    Constant(i128),
    /// What the interpreter gave for a part that is not arithmetic. An edit may have changed it.
    Found(i128),
    Variable(Box<Variable>),
    /// A number that an edit has changed from the first to the second.
    Changed(i128, i128),
    Start(Area),
    End(Area),
    /// The length of padding, which changes only when a constraint stretches it.
    Filler(Area),
    Binary(BinaryOp, Box<Term>, Box<Term>),
}

impl Term {
    pub(in crate::edit) fn variable(variable: Variable) -> Term {
        Term::Variable(Box::new(variable))
    }

    pub(in crate::edit) fn and(self, op: BinaryOp, right: Term) -> Term {
        Term::Binary(op, Box::new(self), Box::new(right))
    }

    pub(in crate::edit) fn length(area: Area) -> Term {
        Term::End(area).and(BinaryOp::Subtract, Term::Start(area))
    }

    pub(in crate::edit) fn offset(area: Area, data: Area) -> Term {
        Term::Start(area).and(BinaryOp::Subtract, Term::Start(data))
    }

    /// Its value, given those of the terms that are not arithmetic.
    pub(in crate::edit) fn value(&self, leaf: &impl Fn(&Term) -> Option<i128>) -> Option<i128> {
        match self {
            Term::Constant(number) | Term::Found(number) => Some(*number),
            Term::Binary(op, left, right) => op.on_ints(left.value(leaf)?, right.value(leaf)?).ok(),
            other => leaf(other),
        }
    }

    /// Its value before any edit.
    pub(in crate::edit) fn first_value(&self) -> Option<i128> {
        self.value(&|leaf| match leaf {
            Term::Variable(variable) => Some(variable.value),
            Term::Changed(old, _) => Some(*old),
            Term::Start(area) => Some(area.start.into()),
            Term::End(area) => Some(area.end.into()),
            Term::Filler(area) => Some(area.len().into()),
            _ => None,
        })
    }

    pub(in crate::edit) fn any(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self) || matches!(self, Term::Binary(_, left, right) if left.any(test) || right.any(test))
    }

    pub(in crate::edit) fn for_each_area(&mut self, change: &impl Fn(&mut Area)) {
        match self {
            Term::Start(area) | Term::End(area) => change(area),
            Term::Binary(_, left, right) => [left, right].into_iter().for_each(|side| side.for_each_area(change)),
            _ => {}
        }
    }

    pub(in crate::edit) fn has_positions(&self) -> bool {
        self.any(&|term| matches!(term, Term::Start(_) | Term::End(_)))
    }

    /// Which operands of `op` it can be undone for.
    fn open_sides(op: BinaryOp, left: &Term, right: &Term) -> (bool, bool) {
        let is_number = |term: &Term| !term.any(&|part| matches!(part, Term::Variable(_)));
        match op {
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::BitXor => (true, true),
            BinaryOp::Multiply => (is_number(right), is_number(left)),
            BinaryOp::Divide | BinaryOp::ShiftLeft | BinaryOp::ShiftRight => (is_number(right), false),
            BinaryOp::BitAnd => (matches!(right, Term::Constant(mask) if *mask > 0), false),
            _ => (false, false),
        }
    }

    /// The variables that it can be solved for. In `rva - section.address + section.offset`, where `section` is found
    /// in a table, those two only map the address.
    pub(in crate::edit) fn unknowns(&self) -> Vec<&Variable> {
        let mut variables = Vec::new();
        self.for_each_unknown(&mut |variable| variables.push(variable));
        variables
    }

    /// How many there are, and the last.
    pub(super) fn count_unknowns(&self) -> (usize, Option<&Variable>) {
        let mut counted = (0, None);
        self.for_each_unknown(&mut |variable| counted = (counted.0 + 1, Some(variable)));
        counted
    }

    pub(super) fn for_each_unknown<'t>(&'t self, visit: &mut impl FnMut(&'t Variable)) {
        let (mut all, mut looked_up) = (0, 0);
        self.for_each_open(&mut |variable| {
            (all, looked_up) = (all + 1, looked_up + usize::from(variable.is_looked_up))
        });
        let only_map = (2..all).contains(&looked_up);
        self.for_each_open(&mut |variable| {
            if !(only_map && variable.is_looked_up) {
                visit(variable);
            }
        });
    }

    fn for_each_open<'t>(&'t self, visit: &mut impl FnMut(&'t Variable)) {
        match self {
            Term::Variable(variable) => visit(variable),
            Term::Binary(op, left, right) => {
                let (first, second) = Term::open_sides(*op, left, right);
                first
                    .then_some(left)
                    .into_iter()
                    .chain(second.then_some(right))
                    .for_each(|side| side.for_each_open(visit));
            }
            _ => {}
        }
    }

    pub(super) fn for_each_variable(&mut self, change: &mut impl FnMut(&mut Variable)) {
        match self {
            Term::Variable(variable) => change(variable),
            Term::Binary(_, left, right) => [left, right].into_iter().for_each(|side| side.for_each_variable(change)),
            _ => {}
        }
    }

    /// What `unknown` must be for the term to come to `wanted`.
    pub(in crate::edit) fn solve(
        &self,
        unknown: &Variable,
        wanted: i128,
        leaf: &impl Fn(&Term) -> Option<i128>,
    ) -> Option<i128> {
        use BinaryOp::*;
        let Term::Binary(op, left, right) = self else { return Some(wanted) };
        let mut is_left = false;
        left.for_each_open(&mut |variable| is_left |= variable.key() == unknown.key());
        let (side, other) = if is_left { (left, right.value(leaf)?) } else { (right, left.value(leaf)?) };
        let undone = |op: BinaryOp| op.on_ints(wanted, other).ok();
        let inner = match op {
            Add => undone(Subtract),
            Subtract if is_left => undone(Add),
            Subtract => Some(other - wanted),
            Multiply => undone(Divide),
            Divide => undone(Multiply),
            ShiftLeft => undone(ShiftRight),
            // As with a mask, the bits that do not count stay: they may be another field's.
            ShiftRight => Some(undone(ShiftLeft)? | side.value(leaf)? & (ShiftLeft.on_ints(1, other).ok()? - 1)),
            BitXor => undone(BitXor),
            BitAnd => Some(side.value(leaf)? & !other | wanted),
            _ => None,
        }?;
        let check = if is_left { op.on_ints(inner, other) } else { op.on_ints(other, inner) };
        side.solve(unknown, inner, leaf).filter(|_| check == Ok(wanted))
    }

    /// In an `at: base + offset`, the variable that a struct around `site` holds. It is an offset too: a section's.
    pub(in crate::edit) fn section_base(&self, machine: &Machine, site: &Site) -> Option<Variable> {
        let Term::Binary(BinaryOp::Add, left, right) = self else { return None };
        let (Term::Variable(left), Term::Variable(right)) = (&**left, &**right) else { return None };
        let base = match [left, right].map(|variable| is_around(machine, variable.site.frame, site)) {
            [true, false] => left,
            [false, true] => right,
            _ => return None,
        };
        Some(**base)
    }

    /// The step in which it changes with its variables: 512 for `sector * 512`.
    pub(in crate::edit) fn step(&self) -> u64 {
        let step = match self {
            Term::Binary(BinaryOp::Multiply, left, right) => match (&**left, &**right) {
                (Term::Constant(step), _) | (_, Term::Constant(step)) => *step,
                _ => 1,
            },
            Term::Binary(BinaryOp::ShiftLeft, _, right) => 1 << right.first_value().unwrap_or(0).clamp(0, 20),
            _ => 1,
        };
        step.clamp(1, 1 << 20) as u64
    }
}

/// Whether a struct holds the one that `site` is in. An edited struct is a copy, so they are told by their places.
fn is_around(machine: &Machine, frame: FrameId, site: &Site) -> bool {
    let place = |frame: FrameId| {
        (frame != FrameId::NONE).then(|| (machine.struct_id(frame), Area::of_frame(machine, frame).start))
    };
    let is_it = |other: FrameId| place(other) == place(frame);
    !is_it(site.frame)
        && (is_it(machine.scope(site.scope).root) || outwards(machine, site).any(|site| is_it(site.frame)))
}
