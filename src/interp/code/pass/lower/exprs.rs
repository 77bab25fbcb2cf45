//! Lowering expressions and checks. What is not known here is a miss, and only its use gives up.

use rustc_hash::FxHashMap;

use super::super::Part;
use super::super::assembler::NONE;
use super::super::op::{Op, Unary};
use super::joins::JoinSite;
use super::value::{Start, Stream, Value};
use super::{Lowering, Place};
use crate::interp::code::Word;
use crate::interp::code::text::constant_content;
use crate::ir::{BinaryOp, Check, Const, Expr, FunctionId, Method, Symbol};

/// A longer list is not compared item by item.
const LONGEST_LIST: usize = 32;

impl Lowering<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, place: Place) -> Value {
        self.part(|this| this.known_expr(expr, place)).unwrap_or(Value::UNKNOWN)
    }

    /// An expression in which `_` is `subject`.
    pub(super) fn about(&mut self, subject: Value, lower: impl FnOnce(&mut Self) -> Value) -> Value {
        self.locals.push(subject);
        let value = lower(self);
        self.locals.pop();
        value
    }

    fn known_expr(&mut self, expr: &Expr, place: Place) -> Option<Value> {
        Some(match expr {
            Expr::Const(value) => Value::Const(Word::of_const(value)),
            &Expr::Slot(slot) => match place.this {
                Value::Record(record) => self.field(record, slot as usize),
                Value::Outer(_) => self.outers.slot(slot),
                _ => return None,
            },
            Expr::This => place.this,
            Expr::Root => place.root,
            Expr::ItemIndex => place.index,
            &Expr::Local(out) => *self.locals.iter().nth_back(out as usize)?,
            Expr::Start => {
                let Value::Record(record) = place.this else { return None };
                let (start, stream) = (self.records[record].start?, self.records[record].place.stream);
                let origin = self.start_of(stream);
                self.binary(BinaryOp::Subtract, Value::Int(start), origin)
            }
            Expr::Member { of, name, fallback } => match self.expr(of, place) {
                Value::Outer(_) if fallback.is_some() => return None,
                of => self.member(of, name)?,
            },
            Expr::Index(of, index) => {
                let (of, index) = (self.expr(of, place), self.expr(index, place));
                self.item_at(of, index)?
            }
            Expr::Method(method, args) => match &**args {
                [] => Value::Stream(place.stream),
                [of] => {
                    let of = self.expr(of, place);
                    self.method(*method, of, place)?
                }
                [Expr::Const(Const::List(list)), of] if *method == Method::Contains => {
                    let (of, list) = (self.expr(of, place), list.iter().cloned().map(Expr::Const));
                    self.is_among(of, &Vec::from_iter(list), place)?
                }
                _ => return None,
            },
            Expr::Call(id, args) => self.call(*id, args, place)?,
            &Expr::ToEnum(id, ref of) => {
                let of = self.expr(of, place);
                self.unary(Unary::ToEnum(id), of)
            }
            &Expr::Unary(op, ref of) => {
                let of = self.expr(of, place);
                self.unary(Unary::Operator(op), of)
            }
            &Expr::Binary(op, ref left, ref right) => {
                let left = self.expr(left, place);
                self.operator(op, left, right, place)?
            }
            Expr::Conditional(condition, then, otherwise) => {
                let condition = self.expr(condition, place);
                self.choose(JoinSite::Expr, condition, |this, truth| {
                    this.expr(if truth { then } else { otherwise }, place)
                })?
            }
            _ => return None,
        })
    }

    fn operator(&mut self, op: BinaryOp, left: Value, right: &Expr, place: Place) -> Option<Value> {
        match op {
            BinaryOp::And | BinaryOp::Or => self.choose(JoinSite::Expr, left, |this, truth| {
                let value = if truth == (op == BinaryOp::Or) {
                    Value::Const(Word::bool(truth))
                } else {
                    this.expr(right, place)
                };
                this.unary(Unary::Truth, value)
            }),
            BinaryOp::OrElse => {
                let is_null = self.unary(Unary::IsNull, left);
                self.choose(
                    JoinSite::Expr,
                    is_null,
                    |this, is_null| if is_null { this.expr(right, place) } else { left },
                )
            }
            _ => Some(match constant_content(right).filter(|_| matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)) {
                Some(content) => self.compare_content(op, left, content),
                None => {
                    let right = self.expr(right, place);
                    self.binary(op, left, right)
                }
            }),
        }
    }

    pub(super) fn compare_content(&mut self, op: BinaryOp, of: Value, content: Box<[u8]>) -> Value {
        let found = self.apply(Op::Lookup(Box::new(FxHashMap::from_iter([(content, 0)]))), of);
        self.binary(op, found, Value::count(0))
    }

    fn is_among(&mut self, of: Value, list: &[Expr], place: Place) -> Option<Value> {
        let (first, rest) = list.split_first().filter(|_| list.len() <= LONGEST_LIST)?;
        let is_first = self.operator(BinaryOp::Equal, of, first, place)?;
        if rest.is_empty() {
            return Some(is_first);
        }
        self.choose(JoinSite::Expr, is_first, |this, is_first| match is_first {
            true => Value::Const(Word::bool(true)),
            false => this.is_among(of, rest, place).unwrap_or(Value::UNKNOWN),
        })
    }

    /// Whether `subject` passes a check.
    pub(super) fn check(&mut self, check: &Check, subject: Value, place: Place) -> Value {
        self.about(subject, |this| {
            let mut bound = |op, bound: &Option<Expr>, so_far| match bound {
                Some(bound) => this.operator(op, subject, bound, place).map(|holds| this.keep(holds, so_far)),
                None => Some(so_far),
            };
            let passes = match check {
                Check::Between { min, max } => bound(BinaryOp::GreaterOrEqual, min, Value::Const(Word::bool(true)))
                    .and_then(|so_far| bound(BinaryOp::LessOrEqual, max, so_far)),
                Check::OneOf(allowed) => this.is_among(subject, allowed, place),
                Check::Condition(condition) => Some(this.expr(condition, place)),
                Check::InEnum | Check::Checksum(_) => None,
            };
            passes.unwrap_or(Value::UNKNOWN)
        })
    }

    /// True where an expression that chooses between the texts of byte orders gives the big one.
    pub(super) fn is_big_endian(&mut self, order: &Expr, place: Place) -> Value {
        let lower = |this: &mut Self| match order {
            Expr::Const(Const::Text(name)) if matches!(&**name, "big" | "be") => Some(Value::Const(Word::bool(true))),
            Expr::Const(Const::Text(name)) if matches!(&**name, "little" | "le") => {
                Some(Value::Const(Word::bool(false)))
            }
            Expr::Conditional(condition, then, otherwise) => {
                let condition = this.expr(condition, place);
                let arm = |this: &mut Self, truth| this.is_big_endian(if truth { then } else { otherwise }, place);
                this.choose(JoinSite::Expr, condition, arm)
            }
            _ => None,
        };
        self.part(lower).unwrap_or(Value::UNKNOWN)
    }

    pub(super) fn arguments(&mut self, args: &[Expr], place: Place) -> Vec<Value> {
        let lower = |arg| {
            let value = self.expr(arg, place);
            self.require(value);
            value
        };
        args.iter().map(lower).collect()
    }

    /// Calls in a function's body are left to the general code, which bounds their recursion.
    fn call(&mut self, id: FunctionId, args: &[Expr], place: Place) -> Option<Value> {
        let body = &self.program[id].body;
        (!body.any(&mut |part| matches!(part, Expr::Call(..)))).then_some(())?;
        let (args, outer) = (self.arguments(args, place), self.locals.len());
        self.locals.extend(args);
        let value = self.expr(body, place);
        self.locals.truncate(outer);
        Some(value)
    }

    pub(super) fn member(&mut self, of: Value, name: &Symbol) -> Option<Value> {
        match of {
            Value::Record(record) => {
                let slot = *self.program[self.records[record].id].slots.get(&name.hash)?;
                Some(self.field(record, slot as usize))
            }
            Value::Joined(id) => self.joined_member(id, name),
            Value::Outer(id) => Some(self.outers.member(id, name)),
            Value::Const(word) if word.is_null() => Some(Value::NULL),
            _ => None,
        }
    }

    fn method(&mut self, method: Method, of: Value, place: Place) -> Option<Value> {
        let is_at_cursor = |stream: Stream| place.is_live && stream.end == place.stream.end;
        Some(match (method, of) {
            (Method::ToInt, _) => self.unary(Unary::ToInt, of),
            (Method::ToFloat, _) => self.unary(Unary::ToFloat, of),
            (Method::Parent, Value::Record(record)) => self.records[record].parent,
            (Method::Root, Value::Record(record)) => self.records[record].place.root,
            (Method::Io, Value::Record(record)) => Value::Stream(self.records[record].place.stream),
            (Method::Eof, Value::Stream(stream)) if is_at_cursor(stream) => {
                Value::Word(self.asm.result(Op::AtEnd, NONE, NONE))
            }
            (Method::Position, Value::Stream(stream)) if is_at_cursor(stream) => {
                let (position, start) = (self.position(), self.start_of(stream));
                self.binary(BinaryOp::Subtract, Value::Int(position), start)
            }
            (Method::Size, Value::Outer(id)) if !self.outers.is_stream(id) => return None,
            (Method::Size, Value::Stream(_) | Value::Outer(_)) => {
                let stream = self.stream_of(of)?;
                let start = self.start_of(stream);
                self.binary(BinaryOp::Subtract, Value::Int(stream.end), start)
            }
            (Method::Size | Method::First | Method::Last, Value::List(list)) => self.about_list(method, list, place)?,
            (Method::Size, _) => self.apply(Op::Length, of),
            (_, Value::Outer(id)) => self.outers.method(id, method)?,
            _ => return None,
        })
    }

    /// The data that a value stands for in an `in`.
    pub(super) fn stream_of(&mut self, value: Value) -> Option<Stream> {
        match value {
            Value::Stream(stream) => Some(stream),
            Value::Record(record) => Some(self.records[record].place.stream),
            Value::Outer(id) => match (self.load_outer(id, Part::Start), self.load_outer(id, Part::End)) {
                (Value::Int(start), Value::Int(end)) => Some(Stream { start: Some(Start::At(start)), end }),
                _ => None,
            },
            _ => None,
        }
    }
}
