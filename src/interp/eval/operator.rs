//! Operators, equality and order.

use std::cmp::Ordering;

use super::{Datum, Evaluated};
use crate::interp::arena::Site;
use crate::interp::{Keep, Machine, Node, Val};
use crate::ir::{BinaryOp, Expr, UnaryOp, in_range};

impl Machine<'_, '_> {
    pub(super) fn eval_unary(&mut self, op: UnaryOp, of: &Expr, site: &Site) -> Evaluated {
        if op == UnaryOp::Not {
            return Ok(Datum::Bool(!self.eval_bool(of, site)?));
        }
        match (op, self.eval_plain(of, site)?) {
            (UnaryOp::Negate, Datum::Float(number)) => Ok(Datum::Float(-number)),
            (UnaryOp::Negate, other) => self.arithmetic(BinaryOp::Subtract, &Datum::Int(0), &other, site),
            (_, other) => {
                let number = self.integer(&other, site)?;
                Ok(Datum::Int(if in_range(!number) { !number } else { number ^ i128::from(u64::MAX) }))
            }
        }
    }

    pub(super) fn eval_binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, site: &Site) -> Evaluated {
        match op {
            BinaryOp::And => return Ok(Datum::Bool(self.eval_bool(left, site)? && self.eval_bool(right, site)?)),
            BinaryOp::Or => return Ok(Datum::Bool(self.eval_bool(left, site)? || self.eval_bool(right, site)?)),
            BinaryOp::OrElse => {
                let left = self.eval(left, site)?;
                return if left.is_null() { self.eval(right, site) } else { Ok(left) };
            }
            _ => {}
        }
        let (left, right) = (self.eval_plain(left, site)?, self.eval_plain(right, site)?);
        match op {
            BinaryOp::Equal => self.equal(&left, &right, site).map(Datum::Bool),
            BinaryOp::NotEqual => self.equal(&left, &right, site).map(|equal| Datum::Bool(!equal)),
            _ if op.is_comparison() => self.compare(&left, &right, site).map(|order| Datum::Bool(op.holds(order))),
            _ => self.arithmetic(op, &left, &right, site),
        }
    }

    /// An arithmetic or bitwise operator on plain values.
    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: &Datum, right: &Datum, site: &Site) -> Evaluated {
        use BinaryOp::*;
        if let (Some(a), Some(b)) = (left.number(), right.number()) {
            let result = op.on_ints(a, b).map_err(|message| self.fault(site, message))?;
            return Ok(match (op, left, right) {
                (BitAnd | BitOr | BitXor, Datum::Enum(a, _), Datum::Enum(b, _)) if a == b => Datum::Enum(*a, result),
                _ => Datum::Int(result),
            });
        }
        if let Some(result) = left.float().zip(right.float()).and_then(|(a, b)| op.on_floats(a, b)) {
            return Ok(Datum::Float(result));
        }
        match (op, left, right) {
            (BitAnd, Datum::Bool(a), Datum::Bool(b)) => Ok(Datum::Bool(a & b)),
            (BitOr, Datum::Bool(a), Datum::Bool(b)) => Ok(Datum::Bool(a | b)),
            (BitXor, Datum::Bool(a), Datum::Bool(b)) => Ok(Datum::Bool(a ^ b)),
            (_, Datum::Null, _) | (_, _, Datum::Null) => {
                Err(self.mismatch(site, &format!("a value on each side of `{}`", op.symbol()), &Datum::Null))
            }
            (Add, Datum::Text(a), Datum::Text(b)) => {
                self.has_room(a.len() + b.len(), site)?;
                self.make_text([&**a, &**b].concat(), site)
            }
            (Add, ..) if self.bytes_in(left).or(self.bytes_in(right)).is_some() => {
                let (a, b) = (self.bytes_of(left, site)?, self.bytes_of(right, site)?);
                self.afford(a.len() + b.len(), site)?;
                Ok(Datum::Bytes([a, b].concat().into()))
            }
            (Add, ..) if is_list(left) && is_list(right) => {
                Ok(Datum::List([self.all_items(left, site)?, self.all_items(right, site)?].concat().into()))
            }
            _ => Err(self.fault(
                site,
                format!("cannot apply `{}` to {} and {}", op.symbol(), self.quote(left), self.quote(right)),
            )),
        }
    }

    /// Whether two plain values are equal. Values of different kinds are not.
    pub(crate) fn equal(&mut self, left: &Datum, right: &Datum, site: &Site) -> Evaluated<bool> {
        if let Some(order) = self.order(left, right, site)? {
            return Ok(order == Some(Ordering::Equal));
        }
        Ok(match (left, right) {
            (Datum::Null, Datum::Null) => true,
            (Datum::Enum(id, value), Datum::Text(name)) | (Datum::Text(name), Datum::Enum(id, value)) => {
                self.program[*id].value_of(name) == Some(*value)
            }
            (Datum::Map(a), Datum::Map(b)) => a == b,
            (Datum::Stream(a), Datum::Stream(b)) => a == b,
            (Datum::Node(a @ Node { val: Val::Struct(x), .. }), Datum::Node(b @ Node { val: Val::Struct(y), .. })) => {
                (self.arena[*x].id, a.buffer, a.start) == (self.arena[*y].id, b.buffer, b.start)
            }
            _ if [left, right].iter().all(|side| is_list(side) || self.bytes_in(side).is_some()) => {
                return self.nested(site, |this| this.equal_items(left, right, site));
            }
            _ => false,
        })
    }

    fn equal_items(&mut self, left: &Datum, right: &Datum, site: &Site) -> Evaluated<bool> {
        let length = self.whole_length(left, site)?;
        if length != self.whole_length(right, site)? {
            return Ok(false);
        }
        for index in 0..length {
            self.spend(1, site)?;
            let (a, b) = (self.item_of(left, index, Keep::No)?, self.item_of(right, index, Keep::No)?);
            if !self.equal(&self.plain(a), &self.plain(b), site)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The order of two plain values; none where one is NaN.
    pub(crate) fn compare(&mut self, left: &Datum, right: &Datum, site: &Site) -> Evaluated<Option<Ordering>> {
        match self.order(left, right, site)? {
            Some(order) => Ok(order),
            None if self.bytes_in(left).or(self.bytes_in(right)).is_some() => {
                Ok(Some(self.bytes_of(left, site)?.cmp(&self.bytes_of(right, site)?)))
            }
            None => Err(self.fault(site, format!("cannot compare {} with {}", self.quote(left), self.quote(right)))),
        }
    }

    /// The order, if the values are of kinds that have one.
    fn order(&mut self, left: &Datum, right: &Datum, site: &Site) -> Evaluated<Option<Option<Ordering>>> {
        if let (Some(a), Some(b)) = (left.number(), right.number()) {
            return Ok(Some(Some(a.cmp(&b))));
        }
        if let (Some(a), Some(b)) = (left.float(), right.float()) {
            return Ok(Some(a.partial_cmp(&b)));
        }
        if let (Some(a), Some(b)) = (wide_order(left), wide_order(right)) {
            return Ok(Some(Some(a.cmp(&b))));
        }
        if let (Datum::Bool(a), Datum::Bool(b)) = (left, right) {
            return Ok(Some(Some(a.cmp(b))));
        }
        let [a, b] = [left, right]
            .map(|side| if let Datum::Text(text) = side { Some(text.as_bytes()) } else { self.bytes_in(side) });
        let Some((a, b)) = a.zip(b) else { return Ok(None) };
        self.spend(a.len().min(b.len()) as u64 / 256, site)?;
        Ok(Some(Some(a.cmp(b))))
    }
}

/// What orders signed and unsigned integers of up to 128 bits: whether one is at least 0, then its bits.
fn wide_order(datum: &Datum) -> Option<(bool, u128)> {
    let signed = |value: i128| (value >= 0, value as u128);
    match datum {
        Datum::BigInt(digits) => digits.parse().map(signed).or(digits.parse().map(|bits| (true, bits))).ok(),
        _ => datum.number().map(signed),
    }
}

pub(super) fn is_list(datum: &Datum) -> bool {
    matches!(datum, Datum::List(_) | Datum::Range(..) | Datum::Node(Node { val: Val::Array(_), .. }))
}
