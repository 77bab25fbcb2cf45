//! `value.as<T>`.

use super::{Typed, fold};
use crate::error::source::Diagnostic;
use crate::ir::{Expr, Method};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, Severity};
use crate::schema::syntax::{self, ExprKind, Type};

impl<'m> Resolver<'m> {
    /// A cast says what a value is. It converts among numbers, and lists and text to bytes, but reads nothing.
    pub(super) fn cast(&mut self, written: &'m syntax::Expr, ty: &'m Type, scope: &Scope<'m>) -> Typed {
        let wanted = self.value_type(ty, scope);
        let expr = self.or_failure(Severity::Warning, scope, |this| {
            let value = match (&written.kind, &wanted) {
                (ExprKind::List(items), Ty::Array(_) | Ty::Bytes) => this.list(items, &wanted, scope),
                _ => this.expr(written, scope),
            };
            let found = value.ty.clone();
            convert(value, &wanted).unwrap_or_else(|| {
                let [from, to] = [&found, &wanted].map(|ty| ty.describe(&this.program));
                let help = match (&found, &wanted) {
                    (Ty::Bytes, Ty::Text) => Some("write `.to_s(\"utf-8\")`"),
                    (Ty::Bytes, _) => Some("a cast reads nothing; give the field that type, or read it with another"),
                    (Ty::Text, Ty::Int) => Some("write `.to_i`"),
                    (Ty::Int, Ty::Text) => Some("write `.to_s`"),
                    (Ty::Int, Ty::Bool) => Some("compare it, as in `x != 0`"),
                    _ => None,
                };
                let error = Diagnostic::new(ty.span, format!("cannot cast {from} to {to}"));
                this.refuse(Diagnostic { help: help.map(str::to_owned), ..error }).expr
            })
        });
        Typed::new(expr, wanted)
    }
}

/// None where no value of its type could be of the one that is `wanted`.
fn convert(value: Typed, wanted: &Ty) -> Option<Expr> {
    let call = |method, value: Typed| Expr::Method(method, [value.expr].into());
    let is_scalar = |ty: &Ty| matches!(ty, Ty::Int | Ty::Float | Ty::Enum(_) | Ty::Bool);
    Some(match (wanted, &value.ty) {
        _ if *wanted == value.ty => value.expr,
        (Ty::Bytes, Ty::Array(_) | Ty::Text) => {
            fold::as_bytes(&value.expr).map_or_else(|| call(Method::ToBytes, value), Expr::Const)
        }
        (Ty::Array(item), Ty::Bytes) if item.may(Ty::is_number) => value.expr,
        // Where only the data tells the type, these also refuse what is no number.
        (Ty::Float, found) if found.may(Ty::is_number) => call(Method::ToFloat, value),
        (Ty::Int, found) if found.may(is_scalar) => call(Method::ToInt, value),
        (Ty::Enum(id), Ty::Int) => value.into_enum(*id).expr,
        (Ty::Enum(id), Ty::Enum(_)) => Typed::new(call(Method::ToInt, value), Ty::Int).into_enum(*id).expr,
        (_, found) if found.may_be(wanted) => value.expr,
        _ => return None,
    })
}
