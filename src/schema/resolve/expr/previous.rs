//! `_previous`. An array carries forward only what expressions take of the item before, so each
//! use is made as narrow as it can be: `_previous.pos.x` carries one number, not the item.

use std::sync::Arc;

use crate::ir::{BinaryOp, Expr, Method};
use crate::schema::resolve::Resolver;

impl Resolver<'_> {
    /// `part` of the previous item, which is its `Local(0)`.
    pub(super) fn of_previous(&mut self, part: Expr) -> Expr {
        Expr::Previous(self.carried.entry(format!("{part:?}")).or_insert_with(|| Arc::new(part)).clone())
    }

    /// Moves a step that needs nothing but the previous item into [`Expr::Previous`].
    pub(super) fn narrow_previous(&mut self, mut expr: Expr) -> Expr {
        let operand = match &mut expr {
            Expr::Member { of, .. } => &mut **of,
            Expr::Index(of, constant) | Expr::Binary(BinaryOp::Equal | BinaryOp::NotEqual, of, constant)
                if matches!(**constant, Expr::Const(_)) =>
            {
                &mut **of
            }
            Expr::Method(Method::First | Method::Last | Method::Size | Method::SizeOf, args) => &mut args[0],
            _ => return expr,
        };
        let Expr::Previous(part) = operand else { return expr };
        *operand = Expr::clone(part);
        self.of_previous(expr)
    }
}
