//! `show`, which is set on each shape that a field's value may end up with.

use crate::ir::{self, DateFormat, ShapeId, ShapeKind};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, deeper};
use crate::schema::syntax::{Expr, ExprKind, Show};

impl<'m> Resolver<'m> {
    pub(super) fn pass_show_down(&mut self, show: &'m Show, id: ShapeId, scope: &Scope<'m>) {
        let parts = self.outcomes(id);
        let is_run = |&part: &ShapeId| matches!(self.program[part].kind, ShapeKind::Bytes | ShapeKind::Text(_));
        if parts.is_empty() || (matches!(self.program[id].kind, ShapeKind::Window(_)) && parts.iter().all(is_run)) {
            self.shape_mut(id).show = Some(match show {
                Show::Hex => ir::Show::Hex,
                Show::Binary => ir::Show::Binary,
                Show::FourCc => ir::Show::FourCc,
                &Show::Date(format, ref word @ Expr { kind: ExprKind::Name(ref name), .. })
                    if !self.names_a_value(name, scope) =>
                {
                    let ty = self.shown_type(id);
                    if !ty.may(|ty| *ty == Ty::Int || (*ty == Ty::Float && matches!(format, DateFormat::Unix))) {
                        self.error(
                            word.span,
                            format!("`{name}` shows an integer, and this is {}", ty.describe(&self.program)),
                        );
                    }
                    ir::Show::Date(format)
                }
                Show::Expr(shown) | Show::Date(_, shown) => {
                    let value = self.expr(shown, &scope.afterwards().binding("_", self.shown_type(id)));
                    self.advise_on_word(shown, "`show` takes `hex`, `bin`, `fourcc`, `unix_time`, `filetime`, `dos_time`, or an expression of `_`");
                    ir::Show::Expr(value.expr)
                }
            });
        }
        for part in parts {
            deeper(|| self.pass_show_down(show, part, scope));
        }
    }

    /// The shapes that a value of `id`, or an item or a target of it, goes on to.
    pub(super) fn outcomes(&self, id: ShapeId) -> Vec<ShapeId> {
        match &self.program[id].kind {
            ShapeKind::Array(array) => vec![array.item],
            ShapeKind::Pointer(pointer) => vec![pointer.target],
            ShapeKind::Switch(switch) => switch.cases.iter().map(|&(_, case)| case).chain(switch.default).collect(),
            _ => self.wrapped(id).into_iter().collect(),
        }
    }

    /// What `_` is in a `show`. Through a typedef with params, too, it is an array's item.
    fn shown_type(&self, id: ShapeId) -> Ty {
        let mut ty = self.type_of(id);
        while let (ShapeKind::Struct { .. }, Ty::Array(item) | Ty::Map(item)) = (&self.program[id].kind, &ty) {
            ty = Ty::clone(item);
        }
        ty
    }
}
