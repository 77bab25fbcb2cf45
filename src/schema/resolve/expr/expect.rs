//! Type checks and implicit conversions, for expressions in places that need a certain type.

use super::{Typed, fold};
use crate::bytes::text_file;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Const, EnumId, Expr, Method};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax;

impl Typed {
    /// An enum as its number, where the rules let one stand for the other.
    pub(super) fn numeric(self, scope: &Scope) -> Typed {
        match (self.expr, self.ty) {
            (Expr::Const(Const::Enum(_, value)), _) if !scope.is_strict() => Typed::constant(Const::Int(value)),
            (expr, Ty::Enum(_)) if !scope.is_strict() => {
                Typed::new(Expr::Method(Method::ToInt, [expr].into()), Ty::Int)
            }
            (expr, ty) => Typed::new(expr, ty),
        }
    }

    /// A constant that was written as a number in quotes, where only a number will do.
    fn unquoted(self, scope: &Scope) -> Typed {
        match &self.expr {
            Expr::Const(Const::Text(text)) if !scope.is_strict() => {
                text_file::integer(text).map_or(self, |number| Typed::constant(Const::Int(number)))
            }
            _ => self,
        }
    }

    /// An integer as a float, if `ty` is that.
    pub(super) fn widened_to(self, ty: &Ty) -> Typed {
        match self.expr {
            _ if *ty != Ty::Float || self.ty == Ty::Float || !self.ty.alternatives().iter().all(Ty::is_number) => self,
            Expr::Const(Const::Int(value)) => Typed::constant(Const::Float(value as f64)),
            expr => Typed::new(Expr::Method(Method::ToFloat, [expr].into()), Ty::Float),
        }
    }

    pub(super) fn into_enum(self, id: EnumId) -> Typed {
        match self.expr {
            Expr::Const(Const::Int(value)) => Typed::constant(Const::Enum(id, value)),
            expr => Typed::new(Expr::ToEnum(id, expr.into()), Ty::Enum(id)),
        }
    }
}

impl<'m> Resolver<'m> {
    /// Reports a value that cannot pass `test`, and says whether it can.
    pub(in crate::schema::resolve) fn require(
        &mut self,
        value: &Typed,
        span: Span,
        expected: &str,
        test: impl Fn(&Ty) -> bool,
    ) -> bool {
        let passes = value.ty.may(test);
        if !passes {
            self.error(span, format!("expected {expected}, found {}", value.ty.describe(&self.program)));
        }
        passes
    }

    pub(in crate::schema::resolve) fn condition(&mut self, condition: &'m syntax::Expr, scope: &Scope<'m>) -> Expr {
        let value = self.expr(condition, scope);
        if !value.ty.may_be(&Ty::Bool) {
            let error = Diagnostic::new(
                condition.span,
                format!("expected a condition, found {}", value.ty.describe(&self.program)),
            );
            self.report(if value.ty == Ty::Int { error.with_help("compare it, as in `x != 0`") } else { error });
        }
        value.expr
    }

    /// A count, a size or an offset.
    pub(in crate::schema::resolve) fn amount(
        &mut self,
        amount: &'m syntax::Expr,
        noun: &str,
        scope: &Scope<'m>,
    ) -> Expr {
        self.note_amount(noun, amount.span, scope);
        let expr = self.converted(amount, &Ty::Int, &format!("the {noun}"), scope);
        if let (Expr::Const(Const::Int(value @ ..0)), false) = (&expr, scope.rules.late_errors) {
            self.error(amount.span, format!("the {noun} cannot be negative, and this is {value}"));
        }
        expr
    }

    pub(in crate::schema::resolve) fn note_amount(&mut self, noun: &str, span: Span, scope: &Scope<'m>) {
        if let Some((owner, slot)) = scope.owner.zip(scope.field) {
            self.program.structs[owner.0 as usize].fields[slot as usize].amounts.push((noun.into(), span));
        }
    }

    /// The value for `purpose`, which takes values of the type `wanted`.
    pub(in crate::schema::resolve) fn converted(
        &mut self,
        expr: &'m syntax::Expr,
        wanted: &Ty,
        purpose: &str,
        scope: &Scope<'m>,
    ) -> Expr {
        let value = self.hinted(expr, wanted, scope);
        let value = match (wanted, &value.ty) {
            (Ty::Int, _) => value.numeric(scope).unquoted(scope),
            (Ty::Float, _) if !scope.is_strict() => value.widened_to(wanted),
            (Ty::Enum(id), Ty::Int) if !scope.is_strict() => value.into_enum(*id),
            (Ty::Bytes, Ty::Array(_)) => fold::as_bytes(&value.expr).map_or(value, Typed::constant),
            (Ty::Array(item), Ty::Bytes) if item.may(Ty::is_number) && !scope.is_strict() => return value.expr,
            _ => value,
        };
        let is_other_struct =
            matches!((wanted, &value.ty), (Ty::Struct(a), Ty::Struct(b)) if a != b && scope.is_strict());
        if !value.ty.may_be(wanted) || is_other_struct {
            let [wanted, found] = [wanted, &value.ty].map(|ty| ty.describe(&self.program));
            self.error(expr.span, format!("expected {wanted} for {purpose}, found {found}"));
        }
        value.expr
    }

    /// A value that one of the type `other` will be compared with.
    pub(in crate::schema::resolve) fn comparable(
        &mut self,
        expr: &'m syntax::Expr,
        other: &Ty,
        scope: &Scope<'m>,
    ) -> Expr {
        let value = self.hinted(expr, other, scope);
        self.make_comparable(value, other, expr.span, scope)
    }

    pub(in crate::schema::resolve) fn make_comparable(
        &mut self,
        value: Typed,
        other: &Ty,
        span: Span,
        scope: &Scope<'m>,
    ) -> Expr {
        let value = self.adapted(value, other, span, scope);
        self.check_comparable(other, &value.ty, span, scope);
        value.expr
    }

    /// Brings a value to the type of one that it is compared with, where the rules allow that.
    pub(super) fn adapted(&mut self, value: Typed, other: &Ty, span: Span, scope: &Scope<'m>) -> Typed {
        match (other, &value.ty, &value.expr) {
            (Ty::Bytes, Ty::Array(_), _) => fold::as_bytes(&value.expr).map_or(value, Typed::constant),
            _ if scope.is_strict() => value,
            (Ty::Bytes, Ty::Text, _) => fold::as_bytes(&value.expr).map_or(value, Typed::constant),
            (Ty::Enum(id), Ty::Int, _) => value.into_enum(*id),
            (Ty::Enum(id), _, Expr::Const(Const::Text(name))) => self.member_of_enum(*id, name, span),
            (Ty::Int, Ty::Enum(_) | Ty::Text, _) => value.numeric(scope).unquoted(scope),
            _ => value,
        }
    }

    /// A strict language needs one type for both branches of a conditional, and for all items of a list.
    pub(super) fn check_alike(&mut self, a: &Ty, b: &Ty, span: Span, scope: &Scope<'m>) {
        if scope.is_strict() && !a.may_be(b) && !(a.may(Ty::is_number) && b.may(Ty::is_number)) {
            let [a, b] = [a, b].map(|ty| ty.describe(&self.program));
            self.error(span, format!("expected values of one type, found {a} and {b}"));
        }
    }

    pub(super) fn check_comparable(&mut self, a: &Ty, b: &Ty, span: Span, scope: &Scope<'m>) {
        let both = |test: fn(&Ty) -> bool| a.may(test) && b.may(test);
        let loosely = both(|ty| matches!(ty, Ty::Int | Ty::Enum(_))) && !matches!((a, b), (Ty::Enum(_), Ty::Enum(_)));
        if !(a.may_be(b) || both(Ty::is_number) || (!scope.is_strict() && (loosely || both(Ty::is_sequence)))) {
            let error = Diagnostic::new(
                span,
                format!("cannot compare {} with {}", a.describe(&self.program), b.describe(&self.program)),
            );
            self.report(if loosely {
                error.with_help("name a member of the enum, or take its number with `.to_i`")
            } else {
                error
            });
        }
    }
}
