//! Expressions about types: `.as<T>`, `sizeof<T>` and `_sizeof`.

use super::{Typed, fold};
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Const, Expr, Method, Parent, Root, ShapeId, ShapeKind, StructId};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::size_of::Size;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::kaitai::BuiltIn;
use crate::schema::syntax::{self, ExprKind, Type, TypeKind};

impl<'m> Resolver<'m> {
    /// A cast says what a value is. It changes only a list, to bytes or back.
    pub(super) fn cast(&mut self, value: &'m syntax::Expr, ty: &'m Type, scope: &Scope<'m>) -> Typed {
        let wanted = self.value_type(ty, scope);
        let value = match (&value.kind, &wanted) {
            (ExprKind::List(items), Ty::Array(_) | Ty::Bytes) => self.list(items, &wanted, scope),
            _ => self.expr(value, scope),
        };
        let expr = match (&wanted, &value.ty) {
            (Ty::Bytes, Ty::Array(_)) => fold::as_bytes(&value.expr)
                .map_or_else(|| Expr::Method(Method::ToBytes, [value.expr].into()), Expr::Const),
            (Ty::Float, Ty::Int) => Expr::Method(Method::ToFloat, [value.expr].into()),
            (Ty::Int, Ty::Float | Ty::Enum(_) | Ty::Bool) => Expr::Method(Method::ToInt, [value.expr].into()),
            (Ty::Enum(id), Ty::Int) => value.into_enum(*id).expr,
            _ => value.expr,
        };
        Typed::new(expr, wanted)
    }

    pub(super) fn size_of_type(&mut self, ty: &'m Type, in_bits: bool, scope: &Scope<'m>) -> Typed {
        let built_in = match &ty.kind {
            TypeKind::Named { path, .. } if scope.is_kaitai() && path.len() == 1 => BuiltIn::named(&path[0].text),
            _ => None,
        };
        let size = match built_in {
            Some(built_in) => built_in.bits().map_or(Size::Varying, Size::Bits),
            None => {
                let shape = match self.value_type(ty, scope) {
                    Ty::Struct(id) if scope.is_kaitai() => self.bare_struct(id, ty.span),
                    _ => self.shape(ty, scope),
                };
                self.size_of(shape, scope.is_kaitai())
            }
        };
        match size {
            Size::Bits(bits) => Typed::constant(Const::Int(if in_bits { bits } else { bits.div_ceil(8) }.into())),
            Size::Varying => self.refuse(Diagnostic::new(ty.span, "this type has no fixed size")),
            Size::Circular => {
                self.refuse(Diagnostic::new(ty.span, "the size of this type is needed to work out that very size"))
            }
        }
    }

    fn bare_struct(&mut self, id: StructId, span: Span) -> ShapeId {
        self.add_shape(
            ShapeKind::Struct { id, args: Box::new([]), parent: Parent::Holder, root: Root::Outer },
            Ty::Struct(id),
            "",
            span,
        )
    }

    /// `of._sizeof`.
    pub(super) fn size_of_value(&mut self, of: &'m syntax::Expr, span: Span, scope: &Scope<'m>) -> Typed {
        let value = self.expr(of, scope);
        match scope.is_kaitai().then(|| self.field_named_by(of, scope)).flatten() {
            Some(shape) if !matches!(self.program[self.core(shape)].kind, ShapeKind::Value(_)) => {
                self.size_of_shape(shape, value, span, scope)
            }
            _ => self.size_of_struct(value, span, scope),
        }
    }

    pub(super) fn size_of_struct(&mut self, value: Typed, span: Span, scope: &Scope<'m>) -> Typed {
        let Ty::Struct(id) = value.ty else { return measured(value) };
        let shape = self.bare_struct(id, span);
        self.size_of_shape(shape, value, span, scope)
    }

    /// Kaitai's `_sizeof` is that of the type, and must be fixed; a native one is that of the value.
    fn size_of_shape(&mut self, mut shape: ShapeId, value: Typed, span: Span, scope: &Scope<'m>) -> Typed {
        if !scope.is_kaitai() {
            return measured(value);
        }
        while let ShapeKind::If { inner, .. } | ShapeKind::At { inner, .. } = self.program[shape].kind {
            shape = inner;
        }
        match self.size_of(shape, true) {
            Size::Bits(bits) => Typed::constant(Const::Int(bits.div_ceil(8).into())),
            Size::Varying if scope.is_strict() => {
                self.refuse(Diagnostic::new(span, "`_sizeof` needs a value of a fixed size"))
            }
            _ => measured(value),
        }
    }
}

fn measured(value: Typed) -> Typed {
    Typed::new(Expr::Method(Method::SizeOf, [value.expr].into()), Ty::Int)
}
