//! The types that only a `.ksy` has.

use crate::bytes::encoding::Encoding;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Const, Endian, Expr, Extent, Int, Method, Order, ShapeId, ShapeKind};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{Name, Type, TypeKind};

impl<'m> Resolver<'m> {
    pub(super) fn int(
        &mut self,
        size: u8,
        signed: bool,
        endian: Option<Endian>,
        span: Span,
        scope: &Scope<'m>,
    ) -> ShapeId {
        let label = format!("{}{size}", if signed { 's' } else { 'u' });
        let order = self.order(endian, size, &label, span, scope);
        self.add_shape(ShapeKind::Int(Int { size, signed, order }), Ty::Int, &label, span)
    }

    pub(super) fn float(&mut self, size: u8, endian: Option<Endian>, span: Span, scope: &Scope<'m>) -> ShapeId {
        let label = format!("f{size}");
        let order = self.order(endian, size, &label, span, scope);
        self.add_shape(ShapeKind::Float { size, order }, Ty::Float, &label, span)
    }

    fn order(&mut self, own: Option<Endian>, size: u8, name: &str, span: Span, scope: &Scope<'m>) -> Order {
        let order = own.map(Order::Fixed).or(scope.setting.order);
        if order.is_none() && size > 1 {
            let error = Diagnostic::new(span, format!("nothing gives the byte order of `{name}`"));
            self.report(error.with_help(format!("set `endian` under `meta`, or write `{name}le` or `{name}be`")));
        }
        order.unwrap_or(Order::Fixed(Endian::Little))
    }

    pub(super) fn bits(&mut self, count: u32, order: Endian, span: Span) -> ShapeId {
        self.add_shape(ShapeKind::Bits { count: Expr::int(count), order }, Ty::Int, &format!("b{count}"), span)
    }

    pub(super) fn named_by_enum(&mut self, path: &'m [Name], of: &'m Type, scope: &Scope<'m>) -> ShapeId {
        let number = match of.kind {
            TypeKind::Bits { count, order } => self.bits(count, order, of.span),
            TypeKind::Value(ref written) => {
                let value = self.computed(written, scope);
                let (expr, ty) = match value.ty {
                    Ty::Bool | Ty::Enum(_) => (Expr::Method(Method::ToInt, [value.expr].into()), Ty::Int),
                    ty => (value.expr, ty),
                };
                self.add_shape(ShapeKind::Value(expr), ty, "", of.span)
            }
            _ => self.shape(of, scope),
        };
        let found = self.type_of(number);
        if !found.may_be(&Ty::Int) {
            let found = found.describe(&self.program);
            self.error(of.span, format!("only an integer can have an `enum`, and this is {found}"));
        }
        match self.find_enum(path, scope) {
            Some(id) => self.enum_shape(id, number, of.span),
            None => self.mistake(of.span),
        }
    }

    /// Whether a type that was not found may be one that only its author's code can read.
    pub(super) fn is_opaque(&self, path: &[Name], scope: &Scope<'m>) -> bool {
        self.modules[scope.home.module].opaque_types && path.len() == 1
    }

    /// Not even its size is known, so reading it fails as a size that cannot be worked out does.
    pub(super) fn opaque(&mut self, Name { text, span }: &Name) -> ShapeId {
        let message = format!("cannot read the opaque type `{text}`: there is no `{text}.ksy` for it");
        let size = Expr::Method(Method::Fail, [Expr::Const(Const::Text(message.into()))].into());
        let shape = self.bytes(Extent::Size(size), text, *span);
        self.types[shape.0 as usize] = Ty::Any;
        shape
    }
}

/// To Kaitai, a schema with an unknown encoding is valid, and only reading that text fails.
pub(super) fn text(encoding: &str) -> ShapeKind {
    Encoding::named(encoding).map(ShapeKind::Text).unwrap_or_else(|| {
        let args = [Const::Bytes([].into()), Const::Text(encoding.into())].map(Expr::Const);
        ShapeKind::Value(Expr::Method(Method::ToText, args.into()))
    })
}
