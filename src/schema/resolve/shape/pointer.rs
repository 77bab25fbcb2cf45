//! Pointers. All about their targets is evaluated late, so it may use later fields.

use super::built_in::wrapped;
use crate::error::source::Span;
use crate::ir::{self, Const, Expr, ShapeId, ShapeKind, Show};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{BuiltIn, Pointer};

impl<'m> Resolver<'m> {
    pub(super) fn pointer(&mut self, pointer: &'m Pointer, span: Span, scope: &Scope<'m>) -> ShapeId {
        let slot = match &pointer.width {
            Some(width) => self.integer(width, "a pointer's `width`", scope),
            None => self.unsigned(self.pointer_size(scope), span, scope),
        };
        let scope = &scope.afterwards();
        let base = pointer.base.as_ref().map(|base| self.converted(base, &Ty::Int, "`base`", scope));
        let index = pointer.index.as_ref().map(|index| self.converted(index, &Ty::array(Ty::Any), "`index`", scope));
        let none = pointer.none.as_ref().map(|none| {
            let value = self.expr(none, scope);
            self.require(&value, none.span, "a number or a list for `none`", |ty| matches!(ty, Ty::Int | Ty::Array(_)));
            self.as_held_by(slot, value.expr)
        });
        pointer.to.iter().for_each(|to| self.note_amount("offset", to.span, scope));
        let to = pointer.to.as_ref().map(|to| self.expr(to, &scope.binding("_", Ty::Int)));

        let target = match self.as_built_in(&pointer.target, scope) {
            Some((BuiltIn::Char, _)) => self.text(None, "char", pointer.target.span, scope),
            Some((BuiltIn::Void, _)) if to.is_some() => {
                self.add_shape(ShapeKind::Absent, Ty::Any, "void", pointer.target.span)
            }
            Some((BuiltIn::Void, _)) => {
                self.relabel(slot, "void*");
                self.shape_mut(slot).show = Some(Show::Hex);
                return slot;
            }
            _ => self.shape(&pointer.target, scope),
        };
        // What `to` gives in place of an offset is taken to be like the target.
        let (ty, label) = (self.type_of(target), format!("{}*", self.program[target].label));
        let pointer = ir::Pointer { slot, target, base, index, none, to: to.map(|to| to.expr) };
        self.add_shape(ShapeKind::Pointer(Box::new(pointer)), ty, &label, span)
    }

    /// Constant null values as the integer `slot` holds them, so that -1 means all bits set.
    fn as_held_by(&self, slot: ShapeId, none: Expr) -> Expr {
        let ShapeKind::Int(int) = self.program[self.innermost(slot)].kind else { return none };
        let held = |value: &Const| match *value {
            Const::Int(number) => Const::Int(wrapped(number, int.size, int.signed)),
            ref other => other.clone(),
        };
        match none {
            Expr::Const(Const::List(values)) => Expr::Const(Const::List(values.iter().map(held).collect())),
            Expr::Const(value) => Expr::Const(held(&value)),
            other => other,
        }
    }
}
