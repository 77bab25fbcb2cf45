//! Loop-invariant code motion for `[*]`: in `_ - objects.map(_.y).min`, the minimum is worked out once.

use std::sync::Arc;

use crate::interp::Val;
use crate::ir::{Const, Expr, Method};
use crate::value::Document;

/// Replaces each number that does not depend on `_` by its value.
pub(super) fn hoist(document: &Document, expr: &mut Expr) {
    if !uses_old(expr, 0) {
        let value = document.evaluate(&Arc::new(expr.clone()), Some(document.root()));
        *expr = Expr::Const(match value.map(|value| value.child.node.val) {
            Ok(Val::Bool(truth)) => Const::Bool(truth),
            Ok(val @ Val::Int { .. }) => Const::Int(val.number().unwrap_or_default()),
            Ok(val @ Val::Enum { id, .. }) => Const::Enum(id, val.number().unwrap_or_default()),
            Ok(Val::F32(number)) => Const::Float(number.into()),
            Ok(Val::F64(number)) => Const::Float(number),
            _ => return,
        });
        return;
    }
    let operands: Vec<&mut Expr> = match expr {
        Expr::Unary(_, a) | Expr::ToEnum(_, a) | Expr::Member { of: a, .. } => vec![a],
        Expr::Binary(_, a, b) | Expr::Index(a, b) => vec![a, b],
        Expr::Conditional(a, b, c) => vec![a, b, c],
        Expr::Method(method, args) if !binds(*method) && *method != Method::Fold => args.iter_mut().collect(),
        Expr::Call(_, args) | Expr::List(args) => args.iter_mut().collect(),
        _ => Vec::new(),
    };
    operands.into_iter().for_each(|operand| hoist(document, operand));
}

/// Whether its last argument is a lambda with one variable.
fn binds(method: Method) -> bool {
    use Method::*;
    matches!(method, Map | FlatMap | Filter | Find | FindIndex | TakeWhile | Any | All | Count | SortBy)
}

/// Whether it may use the `_` of the assignment, from inside so many lambdas.
pub(super) fn uses_old(expr: &Expr, lambdas: u32) -> bool {
    let uses = |operand: &Expr| uses_old(operand, lambdas);
    match expr {
        Expr::Local(out) => *out == lambdas,
        Expr::Unary(_, a) | Expr::ToEnum(_, a) | Expr::Member { of: a, .. } => uses(a),
        Expr::Binary(_, a, b) | Expr::Index(a, b) => uses(a) || uses(b),
        Expr::Conditional(a, b, c) => uses(a) || uses(b) || uses(c),
        Expr::Method(method, args) if *method != Method::Fold => match &args[..] {
            [receiver, lambda] if binds(*method) => uses(receiver) || uses_old(lambda, lambdas + 1),
            _ => args.iter().any(uses),
        },
        other => other.any(&mut |part| matches!(part, Expr::Local(out) if *out >= lambdas)),
    }
}
