//! The types that the native language has built in.

use crate::bytes::encoding::Encoding;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Endian, Expr, Extent, Int, Order, ShapeId, ShapeKind, Terminator, Trim, VarInt, Window};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::declarations::{Item, Wanted};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{Body, Name, Type, TypeKind};

#[derive(Copy, Clone)]
enum Number {
    Unsigned,
    Signed,
    Float,
}

/// `value` as the built-in integer type `ty` would hold it: as in C, -1 and 0xFF are the same byte.
pub(in crate::schema::resolve) fn as_stored(value: i128, ty: &Type) -> i128 {
    let TypeKind::Named { path, .. } = &ty.kind else { return value };
    match path.last().and_then(|name| number(&name.text, 0)) {
        Some((kind, size @ 1.., _)) => wrapped(value, size, matches!(kind, Number::Signed)),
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

/// The kind, size and own byte order of `u32be`, `int16_t`, `float` and their like.
fn number(name: &str, pointer: u8) -> Option<(Number, u8, Option<Endian>)> {
    let suffixed =
        |suffix, endian| unsuffixed(name.strip_suffix(suffix)?, pointer).map(|(kind, size)| (kind, size, Some(endian)));
    let plain = unsuffixed(name, pointer).map(|(kind, size)| (kind, size, None));
    plain.or_else(|| suffixed("le", Endian::Little)).or_else(|| suffixed("be", Endian::Big))
}

fn unsuffixed(name: &str, pointer: u8) -> Option<(Number, u8)> {
    let name = name.strip_suffix("_t").unwrap_or(name);
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
    let bytes = digits.parse::<u8>().ok().filter(|bits| bits % 8 == 0 && !digits.starts_with('0')).map(|bits| bits / 8);
    Some(match (letters, bytes) {
        ("u" | "uint", Some(size @ 1..=8)) => (Number::Unsigned, size),
        ("s" | "i" | "int" | "sint", Some(size @ 1..=8)) => (Number::Signed, size),
        ("f" | "float", Some(size @ (2 | 4 | 8))) => (Number::Float, size),
        _ => match name {
            "byte" | "uchar" => (Number::Unsigned, 1),
            "short" => (Number::Signed, 2),
            "ushort" => (Number::Unsigned, 2),
            "int" => (Number::Signed, 4),
            "uint" => (Number::Unsigned, 4),
            "half" => (Number::Float, 2),
            "float" => (Number::Float, 4),
            "double" => (Number::Float, 8),
            "usize" | "uintptr" => (Number::Unsigned, pointer),
            "isize" | "ssize" | "intptr" | "ptrdiff" => (Number::Signed, pointer),
            _ => return None,
        },
    })
}

impl<'m> Resolver<'m> {
    pub(super) fn built_in(&mut self, name: &str, span: Span, scope: &Scope<'m>) -> Option<ShapeId> {
        if scope.is_kaitai() {
            return None;
        }
        let spelling = if name == "size_t" { "usize" } else { name };
        if let Some((kind, size, endian)) = number(spelling, self.pointer_size(scope)) {
            let order = endian.map_or(scope.order(), Order::Fixed);
            let (kind, ty) = match kind {
                Number::Float => (ShapeKind::Float { size, order }, Ty::Float),
                _ => (ShapeKind::Int(Int { size, signed: matches!(kind, Number::Signed), order }), Ty::Int),
            };
            return Some(self.add_shape(kind, ty, name, span));
        }
        let variable = |this: &mut Self, kind| this.add_shape(ShapeKind::VarInt(kind), Ty::Int, name, span);
        Some(match name {
            "uleb128" => variable(self, VarInt::Uleb128),
            "sleb128" => variable(self, VarInt::Sleb128),
            "vlq" => variable(self, VarInt::Vlq),
            "bool" => {
                let byte = self.unsigned(1, span, scope);
                self.add_shape(ShapeKind::Bool(byte), Ty::Bool, name, span)
            }
            "char" => self.text(Some(Extent::Size(Expr::int(1))), name, span, scope),
            "cstring" => self.text(None, name, span, scope),
            "bytes" => self.bytes(Extent::Rest, name, span),
            "pad" | "bits" | "void" => {
                let usage = if name == "void" { "void*".to_owned() } else { format!("{name}[n]") };
                self.report(
                    Diagnostic::new(span, format!("`{name}` cannot stand alone")).with_help(format!("write `{usage}`")),
                );
                self.mistake(span)
            }
            _ => return None,
        })
    }

    pub(super) fn pointer_size(&self, scope: &Scope<'m>) -> u8 {
        self.modules[scope.setting.unit].layouts[scope.setting.layout].pointer
    }

    pub(super) fn unsigned(&mut self, size: u8, span: Span, scope: &Scope<'m>) -> ShapeId {
        let int = Int { size, signed: false, order: scope.order() };
        self.add_shape(ShapeKind::Int(int), Ty::Int, &format!("u{}", size * 8), span)
    }

    /// The built-in name that `ty` is, or that it stands for as a generic's parameter or a plain typedef.
    pub(super) fn built_in_name(&self, ty: &'m Type, scope: &Scope<'m>) -> Option<&'m str> {
        let TypeKind::Named { path, generics, args, .. } = &ty.kind else { return None };
        if let Some(binding) = scope.as_generic(ty) {
            let (argument, written) = binding.argument.as_ref()?;
            return self.built_in_name(argument, written);
        }
        if scope.is_kaitai() || !generics.is_empty() || !args.is_empty() {
            return None;
        }
        match (self.declarations.find(path, Wanted::Type, scope.home), &path[..]) {
            (None, [name]) => Some(&name.text),
            (Some(Item::Type(decl)), _)
                if scope.typedefs.len() < 8 && self.declarations.syntax(decl).helpers.is_empty() =>
            {
                let Body::Alias(body) = &self.declarations.syntax(decl).body else { return None };
                let typedefs = [&scope.typedefs[..], &[decl]].concat();
                self.built_in_name(
                    body,
                    &Scope { typedefs, ..Scope::new(self.declarations.inside(decl), scope.dialect, scope.setting) },
                )
            }
            _ => None,
        }
    }

    /// Text that is cut at its first NUL; with no `extent`, that NUL ends it.
    pub(super) fn text(&mut self, extent: Option<Extent>, label: &str, span: Span, scope: &Scope<'m>) -> ShapeId {
        let usual = self.modules[scope.home.module].encoding.as_ref();
        let encoding = match scope.setting.encoding.or_else(|| usual.map(|name| self.encoding(name))) {
            Some(Encoding::Utf16(None)) if scope.order() == Order::Fixed(Endian::Big) => {
                Encoding::Utf16(Some(Endian::Big))
            }
            encoding => encoding.unwrap_or(Encoding::Utf8),
        };
        let nul = |required| Terminator { bytes: vec![0; encoding.unit()], include: false, consume: true, required };
        let (extent, trim) = match extent {
            Some(extent) => (extent, Trim { terminator: Some(nul(false)), padding: None }),
            None => (Extent::Until(nul(true)), Trim::default()),
        };
        let inner = self.add_shape(ShapeKind::Text(encoding), Ty::Text, label, span);
        self.wrap(inner, ShapeKind::Window(Box::new(Window { extent, trim, unpack: None, inner, eager: false })))
    }

    pub(super) fn bytes(&mut self, extent: Extent, label: &str, span: Span) -> ShapeId {
        let inner = self.add_shape(ShapeKind::Bytes, Ty::Bytes, label, span);
        let window = Window { extent, trim: Trim::default(), unpack: None, inner, eager: false };
        self.wrap(inner, ShapeKind::Window(Box::new(window)))
    }

    pub(in crate::schema::resolve) fn encoding(&mut self, Name { text, span }: &Name) -> Encoding {
        Encoding::named(text).unwrap_or_else(|| {
            let error = Diagnostic::new(*span, format!("unknown encoding `{text}`"));
            let error = error.with_help(format!("some known ones are {}", Encoding::COMMON.join(", ")));
            self.report(error.suggesting(text, Encoding::COMMON));
            Encoding::Utf8
        })
    }
}

impl Scope<'_> {
    /// The byte order of a native number.
    fn order(&self) -> Order {
        self.setting.order.unwrap_or(Order::Fixed(Endian::Little))
    }
}
