//! Types that a front end has already lowered, and types that cannot be read.

use super::built_in::unknown_encoding;
use crate::bytes::encoding::Encoding;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Const, Endian, Expr, Extent, Int, Method, Order, ShapeId, ShapeKind};
use crate::schema::resolve::declarations::ItemKind;
use crate::schema::resolve::latent::failure;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, Severity};
use crate::schema::syntax::{self, Name, Type, TypeKind};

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
                let number = self.or_failure(Severity::Error, scope, |this| this.number_of_enum(written, scope));
                self.add_shape(ShapeKind::Value(number), Ty::Int, "", of.span)
            }
            _ => self.integer(of, "an enum", scope),
        };
        match self.find_enum(path, scope) {
            Some(id) => self.enum_shape(id, number, of.span),
            None => self.mistake(of.span),
        }
    }

    fn number_of_enum(&mut self, written: &'m syntax::Expr, scope: &Scope<'m>) -> Expr {
        let value = self.computed(written, scope);
        if matches!(value.ty, Ty::Bool | Ty::Enum(_)) {
            return Expr::Method(Method::ToInt, [value.expr].into());
        }
        if !value.ty.may_be(&Ty::Int) {
            let found = value.ty.describe(&self.program);
            self.error(written.span, format!("only an integer can have an `enum`, and this is {found}"));
        }
        value.expr
    }

    /// The rest of the data as text. An unknown encoding fails only when the text is read.
    pub(super) fn rest_as_text(&mut self, Name { text, span: named_at }: &Name, span: Span) -> ShapeId {
        let kind = Encoding::named(text).map(ShapeKind::Text).unwrap_or_else(|| {
            self.note_latent(Severity::Warning, unknown_encoding(text, *named_at));
            let args = [Const::Bytes([].into()), Const::Text(text.as_str().into())].map(Expr::Const);
            ShapeKind::Value(Expr::Method(Method::ToText, args.into()))
        });
        self.add_shape(kind, Ty::Text, "str", span)
    }

    /// Whether a type that was not found may be one that only its author's code can read.
    pub(super) fn is_opaque(&self, path: &[Name], scope: &Scope<'m>) -> bool {
        self.modules[scope.home.module].opaque_types
            && self.declarations.find(&path[..1], ItemKind::Type, scope.home).is_none()
    }

    pub(super) fn opaque(&mut self, Name { text, span }: &Name) -> ShapeId {
        let message = format!("cannot read the opaque type `{text}`: there is no `{text}.ksy` for it");
        let shape = self.unreadable(failure(&message), text, *span);
        self.note_latent(Severity::Warning, Diagnostic::new(*span, message));
        shape
    }

    /// A stored value of which not even the size is known, so reading stops at it with `failure`.
    pub(in crate::schema::resolve) fn unreadable(&mut self, failure: Expr, label: &str, span: Span) -> ShapeId {
        let shape = self.bytes(Extent::Size(failure), label, span);
        self.types[shape.0 as usize] = Ty::Any;
        shape
    }
}
