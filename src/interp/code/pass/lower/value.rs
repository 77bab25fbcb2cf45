//! What is known of a value while code is being lowered, and the operations on words, which fold constants.

use super::super::Part;
use super::super::assembler::{NONE, Reg};
use super::super::op::{Op, Unary};
use super::outers::Outers;
use super::{Lowering, Output};
use crate::interp::code::number::Number;
use crate::interp::code::{Step, Word};
use crate::ir::{BinaryOp, ShapeId};

#[derive(Copy, Clone)]
pub(super) enum Value {
    /// A miss where nothing is known.
    Const(Word),
    Word(Reg),
    /// A word that is a plain integer or a miss.
    Int(Reg),
    Stream(Stream),
    /// These are places in the tables of the [`Lowering`].
    Record(usize),
    List(usize),
    Joined(usize),
    Outer(usize),
}

impl Value {
    pub(super) const UNKNOWN: Value = Value::Const(Word::MISS);
    pub(super) const ABSENT: Value = Value::Const(Word::ABSENT);
    pub(super) const NULL: Value = Value::Const(Word::NULL);

    pub(super) fn count(number: u64) -> Value {
        Value::Const(Word::unsigned(number))
    }

    /// A number that has been read into `register`.
    pub(super) fn read(number: &Number, register: Reg) -> Value {
        if number.is_integer() { Value::Int(register) } else { Value::Word(register) }
    }

    pub(super) fn constant(self) -> Option<Word> {
        if let Value::Const(word) = self { Some(word) } else { None }
    }

    fn is_unknown(self) -> bool {
        self.constant().is_some_and(Word::is_miss)
    }

    fn is_int(self) -> bool {
        matches!(self, Value::Int(_)) || self.constant().is_some_and(|word| word.integer().is_some())
    }
}

/// Two are the same data if they have the same `end`.
#[derive(Copy, Clone)]
pub(super) struct Stream {
    /// A routine does not know it.
    pub(super) start: Option<Start>,
    pub(super) end: Reg,
}

#[derive(Copy, Clone)]
pub(super) enum Start {
    At(Reg),
    /// That of the data which the array lies in.
    OfArray,
}

pub(super) struct List {
    pub(super) shape: ShapeId,
    /// The items so far of one that is unrolled.
    pub(super) items: Vec<Value>,
    pub(super) last: Value,
    /// Unknown until all items have been read.
    pub(super) length: Value,
    /// The records inside it, which may see it shorter.
    pub(super) records: std::ops::Range<usize>,
}

impl Lowering<'_> {
    /// A value as one word: `Const`, `Word` or `Int`.
    pub(super) fn word(&mut self, value: Value) -> Value {
        match value {
            Value::Const(_) | Value::Word(_) | Value::Int(_) => value,
            Value::Record(_) | Value::List(_) => Value::Const(Word::COMPOUND),
            Value::Stream(_) => Value::UNKNOWN,
            Value::Joined(id) => self.joined[id].own,
            Value::Outer(id) => self.load_outer(id, Part::Value),
        }
    }

    pub(super) fn register(&mut self, value: Value) -> Reg {
        match self.word(value) {
            Value::Word(register) | Value::Int(register) => register,
            other => self.asm.result(Op::Load(other.constant().unwrap_or(Word::MISS)), NONE, NONE),
        }
    }

    pub(super) fn assign(&mut self, dst: Reg, value: Value) {
        match self.word(value) {
            Value::Word(register) | Value::Int(register) => self.asm.add(Op::Move, [dst, register, NONE], None),
            other => self.asm.add(Op::Load(other.constant().unwrap_or(Word::MISS)), [dst, NONE, NONE], None),
        }
    }

    /// The result of an op that gives a miss for a miss.
    pub(super) fn apply(&mut self, op: Op, of: Value) -> Value {
        let of = self.word(of);
        if of.is_unknown() {
            return of;
        }
        let of = self.register(of);
        Value::Word(self.asm.result(op, of, NONE))
    }

    pub(super) fn unary(&mut self, op: Unary, of: Value) -> Value {
        match self.word(of) {
            Value::Const(word) => Value::Const(op.of(word)),
            of @ Value::Int(_) if matches!(op, Unary::ToInt | Unary::NullToAbsent | Unary::NullToMiss) => of,
            of => self.apply(Op::Unary(op), of),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        let (left, right) = (self.word(left), self.word(right));
        let plain = |value: Value| value.constant().filter(|_| value.is_int()).and_then(Word::small);
        let result = match (left, right) {
            (Value::Const(a), Value::Const(b)) => return Value::Const(a.binary(op, b)),
            _ if left.is_unknown() || right.is_unknown() => return Value::UNKNOWN,
            (Value::Int(_), _) if matches!((op, plain(right)), (Add | ShiftLeft, Some(0)) | (Multiply, Some(1))) => {
                return left;
            }
            (Value::Const(_), _) if matches!(op, Add | Multiply | Equal | NotEqual) => {
                return self.binary(op, right, left);
            }
            _ => {
                // To a comparison, an enum's value is a number like any other.
                let with = right.constant().and_then(Word::small).filter(|_| right.is_int() || op.is_comparison());
                let left = self.register(left);
                let (op, right) =
                    with.map_or_else(|| (Op::Binary(op), self.register(right)), |with| (Op::With(op, with), NONE));
                self.asm.result(op, left, right)
            }
        };
        if left.is_int() && right.is_int() && !op.is_comparison() { Value::Int(result) } else { Value::Word(result) }
    }

    /// `value` where `condition` is true, and else a miss.
    pub(super) fn keep(&mut self, value: Value, condition: Value) -> Value {
        let (value, condition) = (self.word(value), self.word(condition));
        if let Value::Const(condition) = condition {
            return if condition.truth() == Some(true) { value } else { Value::UNKNOWN };
        }
        let (a, b) = (self.register(value), self.register(condition));
        let kept = self.asm.result(Op::Keep, a, b);
        if value.is_int() { Value::Int(kept) } else { Value::Word(kept) }
    }

    /// Gives up where the general code may have an error in the place of `value`.
    pub(super) fn require(&mut self, value: Value) {
        match value {
            Value::Stream(_) => {}
            _ => match self.word(value) {
                Value::Word(register) | Value::Int(register) => self.asm.effect(Op::Require, register, NONE),
                word if word.is_unknown() => _ = self.give_up(),
                _ => {}
            },
        }
    }

    /// Does with a scalar what `output` asks.
    pub(super) fn put(&mut self, value: Value, output: Output) -> Value {
        if output == Output::None {
            return value;
        }
        let word = self.word(value);
        match (output, word.constant()) {
            (_, Some(word)) if word.scalar().is_none() => return self.give_up(),
            (Output::Show(name), Some(word)) if word.is_absent() && name != Step::ITEM => {}
            (Output::Show(name), Some(word)) if !word.is_absent() => self.asm.plain(Op::ShowConst(name, word)),
            (Output::Show(name), _) => {
                let register = self.register(word);
                self.asm.effect(Op::Show(name), register, NONE);
            }
            (Output::Check, None) => {
                let register = self.register(word);
                self.asm.effect(Op::Check, register, NONE);
            }
            (Output::Check, Some(_)) => {}
            (_, word) if word.is_some_and(Word::is_null) => {}
            _ => return self.give_up(),
        }
        value
    }

    pub(super) fn position(&mut self) -> Reg {
        self.asm.result(Op::Position, NONE, NONE)
    }

    pub(super) fn start_of(&mut self, stream: Stream) -> Value {
        match stream.start {
            Some(Start::At(start)) => Value::Int(start),
            Some(Start::OfArray) => self.load_outer(Outers::STREAM, Part::Start),
            None => Value::UNKNOWN,
        }
    }

    /// Moves to `distance` bytes past `origin`.
    pub(super) fn seek(&mut self, origin: Value, distance: Value, stream: Stream) {
        let (origin, distance) = (self.register(origin), self.register(distance));
        let position = self.asm.result(Op::Past, origin, distance);
        self.asm.effect(Op::Seek, position, stream.end);
    }
}
