//! `pow`, `sqrt`, `floor`, `ceil`, `round` and `log2`.

use super::Typed;
use crate::ir::{Expr, Math, Method};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, Name};

impl<'m> Resolver<'m> {
    pub(super) fn math(&mut self, math: Math, name: &Name, args: &'m [syntax::Expr], scope: &Scope<'m>) -> Typed {
        let wanted = if math == Math::Pow { 2 } else { 1 };
        if args.len() != wanted {
            return self.wrong_count(name, wanted, args.len());
        }
        let mut numbers = Vec::new();
        for arg in args {
            let number = self.expr(arg, scope).numeric(scope);
            self.require(&number, arg.span, &format!("a number for `{}`", name.text), Ty::is_number);
            numbers.push(number);
        }
        let ty = match (math, &numbers[..]) {
            (Math::Floor | Math::Ceil | Math::Round, _) => Ty::Int,
            (Math::Pow, [base, exponent]) if base.ty != Ty::Float && exponent.ty != Ty::Float => {
                // A negative exponent gives a float.
                if base.ty == Ty::Int && exponent.expr.as_u64().is_some() { Ty::Int } else { Ty::Any }
            }
            _ => Ty::Float,
        };
        Typed::new(Expr::Method(Method::Math(math), numbers.into_iter().map(|number| number.expr).collect()), ty)
    }
}
