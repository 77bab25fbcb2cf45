//! Constant folding. What would fail is left to fail when it is read.

use crate::ir::{BinaryOp, Const, Expr, UnaryOp, in_range};

pub(in crate::schema::resolve) fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    match (op, &left, &right) {
        (BinaryOp::And, Expr::Const(Const::Bool(true)), _)
        | (BinaryOp::Or, Expr::Const(Const::Bool(false)), _)
        | (BinaryOp::OrElse, Expr::Const(Const::Null), _) => right,
        (BinaryOp::And | BinaryOp::Or, Expr::Const(Const::Bool(_)), _) | (BinaryOp::OrElse, Expr::Const(_), _) => left,
        (_, Expr::Const(a), Expr::Const(b)) => match on_constants(op, a, b) {
            Some(value) => Expr::Const(value),
            None => Expr::Binary(op, left.into(), right.into()),
        },
        _ => Expr::Binary(op, left.into(), right.into()),
    }
}

fn on_constants(op: BinaryOp, a: &Const, b: &Const) -> Option<Const> {
    let order = match (a, b) {
        (Const::Int(a), Const::Int(b)) if !op.is_comparison() => return op.on_ints(*a, *b).ok().map(Const::Int),
        (Const::Enum(id, a), Const::Enum(_, b)) if !op.is_comparison() => {
            return op.on_ints(*a, *b).ok().map(|value| Const::Enum(*id, value));
        }
        (Const::Int(a), Const::Int(b)) | (Const::Enum(_, a), Const::Enum(_, b)) => a.cmp(b),
        (Const::Text(a), Const::Text(b)) => a.cmp(b),
        (Const::Bool(a), Const::Bool(b)) => a.cmp(b),
        _ => return None,
    };
    op.is_comparison().then(|| Const::Bool(op.holds(Some(order))))
}

pub(super) fn unary(op: UnaryOp, operand: Expr) -> Expr {
    match (op, &operand) {
        (UnaryOp::Not, Expr::Const(Const::Bool(value))) => Expr::Const(Const::Bool(!value)),
        (UnaryOp::Negate, Expr::Const(Const::Float(value))) => Expr::Const(Const::Float(-value)),
        (UnaryOp::Negate, Expr::Const(Const::Int(value))) if in_range(-value) => Expr::int(-value),
        (UnaryOp::Invert, Expr::Const(Const::Int(value))) if in_range(!value) => Expr::int(!value),
        _ => Expr::Unary(op, operand.into()),
    }
}

pub(super) fn list(items: Vec<Expr>) -> Expr {
    let constants = items.iter().map(|item| if let Expr::Const(value) = item { Some(value.clone()) } else { None });
    match constants.collect() {
        Some(constants) => Expr::Const(Const::List(constants)),
        None => Expr::List(items.into()),
    }
}

pub(super) fn item(whole: &Expr, index: &Expr) -> Option<Const> {
    match (whole, index) {
        (Expr::Const(Const::List(items)), _) => items.get(usize::try_from(index.as_u64()?).ok()?).cloned(),
        (Expr::Const(Const::Map(entries)), Expr::Const(wanted)) => {
            entries.iter().find(|(key, _)| key == wanted).map(|(_, value)| value.clone())
        }
        _ => None,
    }
}

/// A constant text, or list of bytes, as bytes.
pub(in crate::schema::resolve) fn as_bytes(expr: &Expr) -> Option<Const> {
    let byte = |item: &Const| if let Const::Int(value) = item { u8::try_from(*value).ok() } else { None };
    match expr {
        Expr::Const(bytes @ Const::Bytes(_)) => Some(bytes.clone()),
        Expr::Const(Const::Text(text)) => Some(Const::Bytes(text.as_bytes().into())),
        Expr::Const(Const::List(items)) => items.iter().map(byte).collect::<Option<_>>().map(Const::Bytes),
        _ => None,
    }
}
