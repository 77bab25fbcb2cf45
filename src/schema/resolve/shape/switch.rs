//! Switches, of types and of codecs.

use crate::error::source::Span;
use crate::ir::{Const, Expr, Pattern, ShapeId, ShapeKind, Switch};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::expr::Typed;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, Case, ExprKind, Type};

impl<'m> Resolver<'m> {
    pub(super) fn switch(
        &mut self,
        on: &'m syntax::Expr,
        cases: &'m [Case],
        default: Option<&'m Type>,
        exhaustive: bool,
        span: Span,
        scope: &Scope<'m>,
    ) -> ShapeId {
        let Switch { on, cases, default } =
            self.cases(on, cases.iter().map(|case| (&case.pattern, &case.ty)), default, scope);
        if let Some(chosen) = chosen(&on, &cases, default).filter(|_| !scope.is_strict()) {
            return self.shape(chosen, scope);
        }
        let cases: Vec<_> = cases.into_iter().map(|(pattern, ty)| (pattern, self.shape(ty, scope))).collect();
        let default = default.map(|ty| self.shape(ty, scope));
        let ty = Ty::union(cases.iter().map(|&(_, case)| case).chain(default).map(|case| self.type_of(case)));
        let default = default.or_else(|| (!exhaustive).then(|| self.add_shape(ShapeKind::Absent, Ty::Null, "", span)));
        self.add_shape(ShapeKind::Switch(Box::new(Switch { on, cases, default })), ty, "switch", span)
    }

    /// A switch whose case is found by trying.
    pub(super) fn first_of(&mut self, choices: &'m [Type], span: Span, scope: &Scope<'m>) -> ShapeId {
        let cases: Vec<_> = (0..).zip(choices).map(|(n, ty)| (Pattern::Ints(n, n), self.shape(ty, scope))).collect();
        let ty = Ty::union(cases.iter().map(|&(_, case)| self.type_of(case)));
        let switch = Switch { on: Expr::FirstFit, cases, default: None };
        self.add_shape(ShapeKind::Switch(Box::new(switch)), ty, "first_of", span)
    }

    /// A switch whose outcomes are still as written.
    pub(super) fn cases<T>(
        &mut self,
        on: &'m syntax::Expr,
        cases: impl Iterator<Item = (&'m syntax::Expr, T)>,
        default: Option<T>,
        scope: &Scope<'m>,
    ) -> Switch<T> {
        let on = self.expr(on, scope);
        let cases = cases.map(|(pattern, outcome)| (self.pattern(pattern, &on.ty, scope), outcome)).collect();
        Switch { on: on.expr, cases, default }
    }

    fn pattern(&mut self, pattern: &'m syntax::Expr, on: &Ty, scope: &Scope<'m>) -> Pattern {
        if let ExprKind::Range { from, to, inclusive } = &pattern.kind {
            let [first, last] = [from, to].map(|end| match self.comparable(end, on, scope) {
                Expr::Const(Const::Int(value) | Const::Enum(_, value)) => value,
                _ => {
                    self.error(end.span, "the ends of a case's range must be constant integers");
                    0
                }
            });
            return Pattern::Ints(first, last - i128::from(!inclusive));
        }
        let member = if let ExprKind::Name(word) = &pattern.kind { self.enum_member(word, on, scope) } else { None };
        let value = match (member, &pattern.kind) {
            (Some(member), _) => Expr::Const(member),
            (_, ExprKind::Name(word)) if !scope.is_strict() && self.is_literal_case(word, on, scope) => {
                self.make_comparable(Typed::constant(Const::Text(word.as_str().into())), on, pattern.span, scope)
            }
            _ => self.comparable(pattern, on, scope),
        };
        self.advise_on_word(pattern, "a case is a number, a range, an enum's name, or `_` for all other values");
        match value {
            Expr::Const(Const::Int(value) | Const::Enum(_, value)) if *on != Ty::Float => Pattern::Ints(value, value),
            value => Pattern::Equal(value),
        }
    }

    /// Whether a bare word in a case stands for its own text.
    fn is_literal_case(&mut self, word: &str, on: &Ty, scope: &Scope<'m>) -> bool {
        on.may(|ty| matches!(ty, Ty::Text | Ty::Bytes)) && self.constant(word, scope.home.module).is_none()
    }
}

/// The case that is taken, where that is known without the data.
fn chosen<T: Copy>(on: &Expr, cases: &[(Pattern, T)], default: Option<T>) -> Option<T> {
    let Expr::Const(on) = on else { return None };
    for (pattern, case) in cases {
        let matches = match (pattern, on) {
            (Pattern::Ints(first, last), Const::Int(on) | Const::Enum(_, on)) => (first..=last).contains(&on),
            (Pattern::Equal(Expr::Const(value)), Const::Text(_) | Const::Bool(_)) => value == on,
            _ => return None,
        };
        if matches {
            return Some(*case);
        }
    }
    default
}
