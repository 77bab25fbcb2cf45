//! The types of the prelude, and text and bytes of a given extent.

use crate::bytes::encoding::Encoding;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Endian, Expr, Extent, Int, Order, ShapeId, ShapeKind, Terminator, Trim, Window};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::declarations::{Item, ItemKind};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{Body, BuiltIn, Name, Rules, Type, TypeKind};

/// `value` as the built-in integer type `ty` would hold it: as in C, -1 and 0xFF are the same byte.
pub(in crate::schema::resolve) fn as_stored(value: i128, ty: &Type, rules: &Rules) -> i128 {
    let TypeKind::Named { path, .. } = &ty.kind else { return value };
    match path.last().and_then(|name| (rules.prelude.find)(&name.text)) {
        Some(BuiltIn::Int { size: Some(size @ ..=8), signed, .. }) => wrapped(value, size, signed),
        _ => value,
    }
}

/// The number with the same bits in an integer of `size` bytes, or `value` itself if they do not fit.
pub(super) fn wrapped(value: i128, size: u8, signed: bool) -> i128 {
    let half = 1 << (8 * size - 1);
    match signed {
        true if (half..2 * half).contains(&value) => value - 2 * half,
        false if (-half..0).contains(&value) => value + 2 * half,
        _ => value,
    }
}

pub(super) fn unknown_encoding(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("unknown encoding `{name}`"))
        .with_help(format!("some known ones are {}", Encoding::COMMON.join(", ")))
        .suggesting(name, Encoding::COMMON)
}

impl<'m> Resolver<'m> {
    pub(super) fn built_in(&mut self, name: &str, span: Span, scope: &Scope<'m>) -> Option<ShapeId> {
        let order = |own: Option<Endian>| own.map_or(scope.order(), Order::Fixed);
        let (kind, ty) = match (scope.rules.prelude.find)(name)? {
            BuiltIn::Int { size: Some(16), signed, endian } => {
                (ShapeKind::Int128 { signed, order: order(endian) }, Ty::Int)
            }
            BuiltIn::Uuid(endian) => {
                return Some(self.sized(
                    Extent::Size(Expr::int(16)),
                    ShapeKind::Text(Encoding::Uuid(endian)),
                    Ty::Text,
                    name,
                    span,
                ));
            }
            BuiltIn::Int { size, signed, endian } => {
                let size = size.unwrap_or(self.pointer_size(scope));
                (ShapeKind::Int(Int { size, signed, order: order(endian) }), Ty::Int)
            }
            BuiltIn::Float { size, endian } => (ShapeKind::Float { size, order: order(endian) }, Ty::Float),
            BuiltIn::VarInt(kind) => (ShapeKind::VarInt(kind), Ty::Int),
            BuiltIn::Bool => (ShapeKind::Bool(self.unsigned(1, span, scope)), Ty::Bool),
            BuiltIn::Char => return Some(self.text(Some(Extent::Size(Expr::int(1))), name, span, scope)),
            BuiltIn::CString => return Some(self.text(None, name, span, scope)),
            BuiltIn::Bytes => return Some(self.bytes(Extent::Rest, name, span)),
            incomplete @ (BuiltIn::Pad | BuiltIn::Bits | BuiltIn::Void) => {
                let suffix = if incomplete == BuiltIn::Void { "*" } else { "[n]" };
                let error = Diagnostic::new(span, format!("`{name}` cannot stand alone"));
                self.report(error.with_help(format!("write `{name}{suffix}`")));
                return Some(self.mistake(span));
            }
        };
        Some(self.add_shape(kind, ty, name, span))
    }

    pub(super) fn pointer_size(&self, scope: &Scope<'m>) -> u8 {
        self.modules[scope.setting.unit].layouts[scope.setting.layout].pointer
    }

    pub(super) fn unsigned(&mut self, size: u8, span: Span, scope: &Scope<'m>) -> ShapeId {
        let int = Int { size, signed: false, order: scope.order() };
        self.add_shape(ShapeKind::Int(int), Ty::Int, &format!("u{}", size * 8), span)
    }

    /// The type of the prelude, and its name, that `ty` is or stands for as a generic's parameter or a plain typedef.
    pub(super) fn as_built_in(&self, ty: &'m Type, scope: &Scope<'m>) -> Option<(BuiltIn, &'m str)> {
        let TypeKind::Named { path, generics, args, .. } = &ty.kind else { return None };
        if let Some(binding) = scope.as_generic(ty) {
            let (argument, written) = binding.argument.as_ref()?;
            return self.as_built_in(argument, written);
        }
        if !generics.is_empty() || !args.is_empty() {
            return None;
        }
        match (self.declarations.find(path, ItemKind::Type, scope.home), &path[..]) {
            (None, [name]) => Some(((scope.rules.prelude.find)(&name.text)?, &name.text)),
            (Some(Item::Type(decl)), _)
                if scope.typedefs.len() < 8 && self.declarations.syntax(decl).helpers.is_empty() =>
            {
                let Body::Alias(body) = &self.declarations.syntax(decl).body else { return None };
                let typedefs = [&scope.typedefs[..], &[decl]].concat();
                self.as_built_in(
                    body,
                    &Scope { typedefs, ..Scope::new(self.declarations.inside(decl), scope.rules, scope.setting) },
                )
            }
            _ => None,
        }
    }

    /// `inner`, with its text read as numbers.
    pub(super) fn with_radix(&mut self, radix: u8, inner: &'m Type, scope: &Scope<'m>) -> ShapeId {
        let first = self.program.shapes.len();
        let shape = self.shape(inner, &Scope { radix: Some(radix), ..scope.clone() });
        let has_digits =
            self.program.shapes[first..].iter().any(|shape| matches!(shape.kind, ShapeKind::Digits { .. }));
        if !has_digits && self.type_of(shape) != Ty::Any {
            let error =
                Diagnostic::new(inner.span, format!("`radix` needs text, found `{}`", self.program[shape].label));
            self.report(error.with_help("it reads a number that is stored as digits, in `char[n]` or `cstring`"));
        }
        shape
    }

    /// Text that is cut at its first NUL; with no `extent`, that NUL ends it.
    pub(super) fn text(&mut self, extent: Option<Extent>, label: &str, span: Span, scope: &Scope<'m>) -> ShapeId {
        let usual = self.modules[scope.home.module].encoding.as_ref();
        let encoding = match scope.setting.encoding.or_else(|| usual.map(|name| self.encoding(name))) {
            Some(encoding) if scope.order() == Order::Fixed(Endian::Big) => encoding.in_big_endian_data(),
            encoding => encoding.unwrap_or(Encoding::Utf8),
        };
        let nul = |required| Terminator { bytes: vec![0; encoding.unit()], include: false, consume: true, required };
        let (extent, trim) = match extent {
            Some(extent) => (extent, Trim { terminator: Some(nul(false)), padding: None }),
            None => (Extent::Until(nul(true)), Trim::default()),
        };
        if let Some(radix) = scope.radix {
            if encoding.unit() > 1 || matches!(extent, Extent::Prefix(_)) {
                self.error(span, "`radix` needs a byte for each digit, and a size or a NUL after them");
            }
            return self.add_shape(ShapeKind::Digits { radix, extent }, Ty::Int, label, span);
        }
        let inner = self.add_shape(ShapeKind::Text(encoding), Ty::Text, label, span);
        self.wrap(inner, ShapeKind::Window(Box::new(Window { extent, trim, unpack: None, inner, eager: false })))
    }

    pub(super) fn bytes(&mut self, extent: Extent, label: &str, span: Span) -> ShapeId {
        self.sized(extent, ShapeKind::Bytes, Ty::Bytes, label, span)
    }

    /// `content` in a window that is not trimmed.
    fn sized(&mut self, extent: Extent, content: ShapeKind, ty: Ty, label: &str, span: Span) -> ShapeId {
        let inner = self.add_shape(content, ty, label, span);
        let window = Window { extent, trim: Trim::default(), unpack: None, inner, eager: false };
        self.wrap(inner, ShapeKind::Window(Box::new(window)))
    }

    pub(in crate::schema::resolve) fn encoding(&mut self, Name { text, span }: &Name) -> Encoding {
        Encoding::named(text).unwrap_or_else(|| {
            self.report(unknown_encoding(text, *span));
            Encoding::Utf8
        })
    }
}

impl Scope<'_> {
    /// The byte order of a number that names none.
    fn order(&self) -> Order {
        self.setting.order.unwrap_or(Order::Fixed(Endian::Little))
    }
}
