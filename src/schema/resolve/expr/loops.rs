//! `fold` and `chain`.

use super::Typed;
use super::calls::{has_several_variables, lambda};
use crate::error::source::Diagnostic;
use crate::ir::{Expr, Method};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, ExprKind, Name};

impl<'m> Resolver<'m> {
    pub(super) fn fold(
        &mut self,
        of: Typed,
        start: &'m syntax::Expr,
        step: &'m syntax::Expr,
        scope: &Scope<'m>,
    ) -> Typed {
        let start = self.expr(start, scope);
        let (so_far, item, body) = match &step.kind {
            ExprKind::Lambda(variables, body) if variables.len() == 2 => (&variables[0], &variables[1], body),
            _ => {
                let error = Diagnostic::new(step.span, "`fold` takes a function of the result so far and an item");
                return self.refuse(error.with_help("write `.fold(0, (sum, x) => sum + x)`"));
            }
        };
        // The step may change the result's type, as from an integer to a float.
        let step = self.expr(body, &scope.binding(&so_far.text, Ty::Any).binding(&item.text, of.ty.item()));
        Typed::new(Expr::Method(Method::Fold, [of.expr, start.expr, step.expr].into()), Ty::union([start.ty, step.ty]))
    }

    pub(super) fn chain(&mut self, name: &Name, args: &'m [syntax::Expr], scope: &Scope<'m>) -> Typed {
        let [first, next] = args else { return self.wrong_count(name, 2, args.len()) };
        if let Some(span) = has_several_variables(next) {
            return self.refuse(Diagnostic::new(span, "`chain` takes a function of one item"));
        }
        let first = self.expr(first, scope);
        let (variable, body) = lambda(next);
        let next = self.hinted(body, &first.ty, &scope.binding(variable, first.ty.clone()));
        Typed::new(Expr::Chain(first.expr.into(), next.expr.into()), Ty::array(Ty::union([first.ty, next.ty])))
    }
}
