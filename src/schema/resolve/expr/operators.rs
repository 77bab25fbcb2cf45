//! The types that operators take and give.

use super::{Typed, fold};
use crate::error::source::{Diagnostic, Span};
use crate::ir::{BinaryOp, Const, Expr, UnaryOp};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, ExprKind};

/// An expression, and the scope to resolve it in.
pub(super) type Operand<'a, 'm> = (&'m syntax::Expr, &'a Scope<'m>);

impl<'m> Resolver<'m> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &'m syntax::Expr, hint: &Ty, scope: &Scope<'m>) -> Typed {
        if op == UnaryOp::Not {
            return Typed::new(fold::unary(op, self.condition(operand, scope)), Ty::Bool);
        }
        let value = self.hinted(operand, hint, scope).numeric(scope);
        let fits = match op {
            UnaryOp::Negate => self.require(&value, operand.span, "a number after `-`", Ty::is_number),
            _ => self.require(&value, operand.span, "an integer after `~`", |ty| *ty == Ty::Int),
        };
        if fits { Typed::new(fold::unary(op, value.expr), value.ty) } else { Typed::mistake() }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &'m syntax::Expr,
        right: &'m syntax::Expr,
        span: Span,
        hint: &Ty,
        scope: &Scope<'m>,
    ) -> Typed {
        let (left, right, ty) = match op {
            BinaryOp::And | BinaryOp::Or => (self.condition(left, scope), self.condition(right, scope), Ty::Bool),
            BinaryOp::OrElse => {
                let (left, right) = self.pair((left, scope), (right, scope), hint);
                (left.expr, right.expr, Ty::union([left.ty, right.ty]))
            }
            _ if op.is_comparison() => {
                let (left, right) = self.compared(op, (left, scope), (right, scope), span);
                (left, right, Ty::Bool)
            }
            _ => {
                let (left, right) =
                    self.pair((left, scope), (right, scope), if hint == &Ty::Any { &Ty::Null } else { hint });
                if let Some(ty) = self.mask_result(op, &left.ty, &right.ty).filter(|_| !scope.is_strict()) {
                    return Typed::new(fold::binary(op, left.expr, right.expr), ty);
                }
                // With static types, a switch between integers and floats gives a float.
                let [left, right] = [left, right].map(|side| {
                    let ty = if scope.rules.static_types { side.ty.clone().promoted() } else { Ty::Any };
                    side.widened_to(&ty).numeric(scope)
                });
                let Some(ty) = arithmetic(op, &left.ty, &right.ty, scope) else {
                    let are_numbers = left.ty.is_number() && right.ty.is_number();
                    let [left, right] = [left, right].map(|operand| operand.ty.describe(&self.program));
                    let error = Diagnostic::new(span, format!("cannot apply `{}` to {left} and {right}", op.symbol()));
                    return if are_numbers {
                        Typed::new(self.report_late(error, scope), Ty::Any)
                    } else {
                        self.refuse(error)
                    };
                };
                (left.expr, right.expr, ty)
            }
        };
        Typed::new(fold::binary(op, left, right), ty)
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'m syntax::Expr,
        [then, otherwise]: [&'m syntax::Expr; 2],
        span: Span,
        hint: &Ty,
        scope: &Scope<'m>,
    ) -> Typed {
        let condition = self.condition(condition, scope);
        let (then, otherwise) = self.pair((then, scope), (otherwise, scope), hint);
        self.check_alike(&then.ty, &otherwise.ty, span, scope);
        let ty = Ty::union([then.ty.clone(), otherwise.ty.clone()]).promoted();
        let [then, otherwise] = [then, otherwise].map(|branch| branch.widened_to(&ty).expr);
        match condition {
            Expr::Const(Const::Bool(holds)) => Typed::new(if holds { then } else { otherwise }, ty),
            _ => Typed::new(Expr::Conditional(condition.into(), then.into(), otherwise.into()), ty),
        }
    }

    /// `&`, `|` and `^` make flags from flags, and a boolean from booleans.
    fn mask_result(&self, op: BinaryOp, left: &Ty, right: &Ty) -> Option<Ty> {
        let is_mask = *left == Ty::Bool || matches!(left, Ty::Enum(id) if self.program[*id].flags);
        (matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor) && is_mask && left == right)
            .then(|| left.clone())
    }

    /// Two values that meet, so that either may be a bare member of the other's enum.
    pub(super) fn pair(
        &mut self,
        (a, a_scope): Operand<'_, 'm>,
        (b, b_scope): Operand<'_, 'm>,
        hint: &Ty,
    ) -> (Typed, Typed) {
        let hint_from = |other: &Typed| match other.ty {
            Ty::Enum(_) | Ty::Array(_) => other.ty.clone(),
            Ty::Any if *hint == Ty::Null => Ty::Any,
            _ => hint.clone(),
        };
        if matches!(&a.kind, ExprKind::Name(name) if !self.names_a_value(name, a_scope)) {
            let b = self.hinted(b, hint, b_scope);
            (self.hinted(a, &hint_from(&b), a_scope), b)
        } else {
            let a = self.hinted(a, hint, a_scope);
            let b = self.hinted(b, &hint_from(&a), b_scope);
            (a, b)
        }
    }

    /// The operands of a comparison.
    pub(super) fn compared(
        &mut self,
        op: BinaryOp,
        a: Operand<'_, 'm>,
        b: Operand<'_, 'm>,
        span: Span,
    ) -> (Expr, Expr) {
        let scope = a.1;
        let (mut left, mut right) = self.pair(a, b, &Ty::Null);
        if matches!(left.expr, Expr::Const(_)) {
            left = self.adapted(left, &right.ty, a.0.span, scope);
        }
        right = self.adapted(right, &left.ty, b.0.span, scope);
        self.check_comparable(&left.ty, &right.ty, span, scope);
        let has_parts = |ty: &Ty| ty.is_struct() || matches!(ty, Ty::Array(_));
        if !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) || (scope.is_strict() && has_parts(&left.ty)) {
            (left, right) = (left.numeric(scope), right.numeric(scope));
            if !left.ty.may(|ty| ty.is_number() || matches!(ty, Ty::Text | Ty::Bytes)) {
                self.error(span, format!("cannot apply `{}` to {}", op.symbol(), left.ty.describe(&self.program)));
            }
        }
        (left.expr, right.expr)
    }
}

/// The type of an arithmetic or bitwise operator's result, if it takes such operands.
fn arithmetic(op: BinaryOp, left: &Ty, right: &Ty, scope: &Scope) -> Option<Ty> {
    use BinaryOp::*;
    let is_int = |ty: &Ty| *ty == Ty::Int || (matches!(ty, Ty::Enum(_)) && !scope.is_strict());
    let takes_floats = matches!(op, Add | Subtract | Multiply | Divide | Remainder);
    let on = |a: &Ty, b: &Ty| match (a, b) {
        _ if is_int(a) && is_int(b) => Some(Ty::Int),
        _ if a.is_number() && b.is_number() && takes_floats => Some(Ty::Float),
        (Ty::Text, Ty::Text) if op == Add => Some(Ty::Text),
        (Ty::Bytes, Ty::Bytes) if op == Add && !scope.is_strict() => Some(Ty::Bytes),
        (Ty::Array(_), Ty::Array(_)) if op == Add && !scope.is_strict() => {
            Some(Ty::array(Ty::union([a.item(), b.item()])))
        }
        _ => None,
    };
    let is_unknown = |ty: &Ty| matches!(ty, Ty::Any | Ty::Null);
    let results: Vec<_> = match (is_unknown(left), is_unknown(right)) {
        (true, true) => return Some(if takes_floats { Ty::Any } else { Ty::Int }),
        (false, false) => {
            left.alternatives().iter().flat_map(|a| right.alternatives().iter().filter_map(|b| on(a, b))).collect()
        }
        (_, right_is_unknown) => {
            let known = if right_is_unknown { left } else { right };
            let results = known.alternatives().iter().filter_map(|ty| on(ty, ty));
            results
                .map(|ty| if (ty == Ty::Int && takes_floats) || matches!(ty, Ty::Array(_)) { Ty::Any } else { ty })
                .collect()
        }
    };
    (!results.is_empty()).then(|| Ty::union(results))
}
