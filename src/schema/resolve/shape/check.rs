//! `valid` and `checksum`, and whether they can be tested as soon as their value is read.

use crate::ir::{self, BinaryOp, Expr, Role, ShapeId, ShapeKind};
use crate::schema::resolve::expr::{self, mentions};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, Severity};
use crate::schema::syntax::{self, Check, ExprKind, Type};

impl<'m> Resolver<'m> {
    pub(super) fn checked(&mut self, check: &'m Check, inner: &'m Type, scope: &Scope<'m>) -> ShapeId {
        let inner = self.shape(inner, scope);
        let ty = self.type_of(inner);
        let position_uses = self.position_uses;
        let checked = (!scope.in_array).then_some(scope.locals.len());
        let inside = Scope { checked, ..scope.afterwards() }.binding("_", ty.clone());
        let check = self.catching(Severity::Error, scope, |this| this.check(check, &ty, &inside));
        let check = check.unwrap_or_else(ir::Check::Condition);
        let deferred = self.position_uses == position_uses && self.must_wait(&check, scope);
        self.wrap(inner, ShapeKind::Checked { check, deferred, inner })
    }

    fn check(&mut self, check: &'m Check, ty: &Ty, scope: &Scope<'m>) -> ir::Check {
        match check {
            Check::Valid(valid) => self.valid(valid, ty, scope),
            Check::OneOf(allowed) => self.one_of(allowed, ty, scope),
            Check::Between { min, max } => {
                let [min, max] = [min, max].map(|bound| Some(self.comparable(bound.as_ref()?, ty, scope)));
                ir::Check::Between { min, max }
            }
            Check::Condition(condition) => ir::Check::Condition(self.condition(condition, scope)),
            Check::InEnum => ir::Check::InEnum,
            Check::Checksum(sum) => ir::Check::Checksum(self.comparable(sum, ty, scope)),
        }
    }

    fn one_of(&mut self, allowed: &'m [syntax::Expr], ty: &Ty, scope: &Scope<'m>) -> ir::Check {
        let one = |value: &'m syntax::Expr| match self.word_as_text(value, ty, scope) {
            Some(text) => text,
            None => self.comparable(value, ty, scope),
        };
        ir::Check::OneOf(allowed.iter().map(one).collect())
    }

    /// YAML drops the quotes of `valid: "IWAD"`, so for a text, a word that names nothing stands for itself.
    fn word_as_text(&mut self, value: &syntax::Expr, ty: &Ty, scope: &Scope<'m>) -> Option<Expr> {
        let ExprKind::Name(word) = &value.kind else { return None };
        let is_text = *ty == Ty::Text && !scope.is_strict() && !self.names_a_value(word, scope);
        is_text.then(|| Expr::Const(ir::Const::Text(word.as_str().into())))
    }

    fn valid(&mut self, valid: &'m syntax::Expr, ty: &Ty, scope: &Scope<'m>) -> ir::Check {
        let is_whole_value = |items: &[syntax::Expr]| {
            ty.is_sequence() && !items.iter().any(|item| matches!(item.kind, ExprKind::List(_) | ExprKind::Text(_)))
        };
        match &valid.kind {
            _ if mentions(valid, "_") => ir::Check::Condition(self.condition(valid, scope)),
            ExprKind::Range { from, to, inclusive } => {
                let (min, max) = (self.comparable(from, ty, scope), self.comparable(to, ty, scope));
                match (inclusive, ty) {
                    (true, _) => ir::Check::Between { min: Some(min), max: Some(max) },
                    (_, Ty::Int) => ir::Check::Between {
                        min: Some(min),
                        max: Some(expr::binary(BinaryOp::Subtract, max, Expr::int(1))),
                    },
                    _ => {
                        let holds = |op, bound| expr::binary(op, Expr::Local(0), bound);
                        ir::Check::Condition(expr::binary(
                            BinaryOp::And,
                            holds(BinaryOp::GreaterOrEqual, min),
                            holds(BinaryOp::Less, max),
                        ))
                    }
                }
            }
            ExprKind::Name(_) if self.word_as_text(valid, ty, scope).is_some() => {
                self.one_of(std::slice::from_ref(valid), ty, scope)
            }
            ExprKind::List(items) if !is_whole_value(items) => self.one_of(items, ty, scope),
            _ => {
                let value = self.hinted(valid, ty, scope);
                match value.expr {
                    // A condition that calls the value by its field's name.
                    condition
                        if value.ty == Ty::Bool && !ty.may_be(&Ty::Bool) && !matches!(condition, Expr::Const(_)) =>
                    {
                        ir::Check::Condition(condition)
                    }
                    Expr::Const(ir::Const::List(items)) if !ty.is_sequence() => {
                        ir::Check::OneOf(items.iter().cloned().map(Expr::Const).collect())
                    }
                    _ => ir::Check::OneOf(vec![self.make_comparable(value, ty, valid.span, scope)]),
                }
            }
        }
    }

    /// Whether a check may need what is read after its field.
    fn must_wait(&self, check: &ir::Check, scope: &Scope<'m>) -> bool {
        let (Some(owner), Some(unread)) = (scope.owner, scope.unread) else { return false };
        let mut is_ahead = |expr: &Expr| match *expr {
            Expr::Slot(slot) => {
                let field = &self.program[owner].fields[slot as usize];
                let is_plain = self
                    .program
                    .shapes
                    .get(field.shape.0 as usize)
                    .is_some_and(|shape| !matches!(shape.kind, ShapeKind::Pointer(_)));
                slot >= unread || field.role == Role::Lazy || !is_plain
            }
            Expr::Member { ref of, .. } => {
                matches!(**of, Expr::This | Expr::Root | Expr::Method(ir::Method::Parent, _))
            }
            Expr::Call(..) => true,
            _ => false,
        };
        match check {
            ir::Check::OneOf(values) => values.iter().any(|value| value.any(&mut is_ahead)),
            ir::Check::Between { min, max } => min.iter().chain(max).any(|bound| bound.any(&mut is_ahead)),
            ir::Check::Condition(condition) => condition.any(&mut is_ahead),
            ir::Check::InEnum => false,
            ir::Check::Checksum(_) => true,
        }
    }
}
