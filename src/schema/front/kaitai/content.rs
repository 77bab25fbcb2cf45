//! What one item of an attribute is: its `type` or `contents`, and the bytes marked off for it.

use super::Reader;
use super::meta::Defaults;
use super::nodes::{self, Switch};
use crate::bytes::encoding::Encoding;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Endian, Terminator, Trim};
use crate::schema::front::Context;
use crate::schema::grammar::Snippet;
use crate::schema::syntax::kaitai::number;
use crate::schema::syntax::{Case, Expr, ExprKind, Extent, Name, Type, TypeKind, Unpack, Window};
use crate::schema::yaml::Node;

const ADD_AN_END: &str = "add `size`, `size-eos: true` or `terminator`";

/// The sort of an attribute's `type`, which decides the keys that it may have.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Class {
    Bytes,
    Integer,
    Float,
    Text,
    /// A user type or a switch.
    Composite,
}

impl Class {
    pub(super) fn of(attribute: &Node) -> Class {
        attribute.get("type").map_or(Class::Bytes, Class::of_type)
    }

    fn of_type(ty: &Node) -> Class {
        match ty.as_str() {
            Some("str" | "strz") => Class::Text,
            name => match name.and_then(|name| number(name, None)) {
                Some(TypeKind::Float { .. }) => Class::Float,
                Some(_) => Class::Integer,
                None => Class::Composite,
            },
        }
    }
}

/// The keys of an attribute that mark off and prepare its bytes.
#[derive(Clone)]
struct Framing {
    /// From `size` or `size-eos`.
    extent: Option<Extent>,
    /// Its `bytes` are empty where no `terminator` is given.
    terminator: Terminator,
    padding: Option<u8>,
    process: Option<Unpack>,
}

impl Framing {
    /// Something harmless stands in for each key that has a mistake.
    fn parse(node: &Node, cx: &mut Context) -> Framing {
        let size = node.get("size").map(|size| nodes::expr(size, cx).map_or(Extent::Rest, Extent::Size));
        let to_end = node.entry("size-eos").filter(|_| nodes::flag(node, "size-eos", cx) != Some(false));
        if let Some((key, _)) = to_end.filter(|_| size.is_some()) {
            cx.error(key.span, "`size-eos` cannot be used together with `size`");
        }
        let terminator = Terminator {
            bytes: node
                .get("terminator")
                .map(|_| nodes::byte(node, "terminator", cx).unwrap_or(0))
                .into_iter()
                .collect(),
            include: nodes::flag(node, "include", cx).unwrap_or(false),
            consume: nodes::flag(node, "consume", cx).unwrap_or(true),
            required: nodes::flag(node, "eos-error", cx).unwrap_or(true),
        };
        Framing {
            extent: size.or(to_end.map(|_| Extent::Rest)),
            terminator,
            padding: nodes::byte(node, "pad-right", cx),
            process: node.get("process").and_then(|node| process(node, cx)),
        }
    }

    /// The same extent with no `terminator` or `pad-right`, if it has an extent.
    fn untrimmed(&self) -> Option<Framing> {
        let terminator = Terminator { bytes: Vec::new(), ..self.terminator };
        self.extent.is_some().then(|| Framing { terminator, padding: None, ..self.clone() })
    }

    /// Puts `inner` in its window. Only a user type can do without one.
    fn around(self, inner: Type, cx: &mut Context) -> Option<Type> {
        let span = inner.span;
        let terminator = Some(self.terminator).filter(|terminator| !terminator.bytes.is_empty());
        let (extent, trim) = match (self.extent, terminator) {
            (Some(extent), terminator) => {
                let terminator = terminator.map(|terminator| Terminator { required: false, ..terminator });
                (extent, Trim { terminator, padding: self.padding })
            }
            (None, Some(terminator)) => (Extent::Until(terminator), Trim::default()),
            (None, None) => {
                let error = match inner.kind {
                    TypeKind::Bytes => Diagnostic::new(span, "the field has no `type`, and no end as bytes"),
                    TypeKind::Text { .. } => Diagnostic::new(span, "nothing says where this text ends"),
                    _ if self.process.is_some() => Diagnostic::new(span, "nothing says which bytes to `process`"),
                    _ => return Some(inner),
                };
                cx.report(error.with_help(ADD_AN_END));
                return None;
            }
        };
        Some(Type { kind: TypeKind::Window(Box::new(Window { extent, trim, unpack: self.process, inner })), span })
    }
}

/// What all the types that an attribute may have share.
struct Attribute<'a> {
    framing: Framing,
    encoding: Option<Name>,
    bit_order: Option<Endian>,
    parent: Option<&'a Expr>,
}

impl Reader<'_, '_> {
    pub(super) fn content(&mut self, node: &Node, defaults: &Defaults) -> Option<Type> {
        let parent = node.get("parent").and_then(|parent| nodes::expr(parent, self.cx));
        let attribute = Attribute {
            framing: Framing::parse(node, self.cx),
            encoding: node.get("encoding").and_then(|name| self.cx.name(name)).or_else(|| defaults.encoding.clone()),
            bit_order: defaults.bit_order,
            parent: parent.as_ref(),
        };
        match (node.get("type"), node.get("contents")) {
            (Some(ty), _) if ty.as_map().is_some() => self.switch(ty, &attribute),
            (Some(ty), _) if Class::of_type(ty) == Class::Integer => {
                let ty = self.single(ty, &attribute)?;
                self.with_enum(node, ty)
            }
            (Some(ty), _) => self.single(ty, &attribute),
            (None, Some(contents)) => magic(contents, attribute.framing, self.cx),
            (None, None) => attribute.framing.around(raw_bytes(nodes::heading(node)), self.cx),
        }
    }

    /// A type that is no switch, in its window. A number has none, even as a case beside others.
    fn single(&mut self, node: &Node, attribute: &Attribute) -> Option<Type> {
        let name = self.cx.expect(node, "the name of a type", node.as_str())?;
        match number(name, attribute.bit_order) {
            Some(kind) => Some(Type { kind, span: node.span }),
            None if matches!(name, "str" | "strz") => text(node, attribute, self.cx),
            None => attribute.framing.clone().around(self.user_type(node, attribute)?, self.cx),
        }
    }

    fn user_type(&mut self, node: &Node, attribute: &Attribute) -> Option<Type> {
        let mut ty = self.cx.ty(node)?;
        if let TypeKind::Named { path, parent, .. } = &mut ty.kind {
            self.used.extend(path.first().cloned());
            *parent = attribute.parent.cloned();
        }
        Some(ty)
    }

    fn switch(&mut self, node: &Node, attribute: &Attribute) -> Option<Type> {
        let span = nodes::heading(node);
        let switch = Switch::parse(node, self.cx)?;
        let mut types = switch.cases.iter().map(|&(_, ty)| ty).chain(switch.default);
        // With no size, a switch that has no matching case reads nothing, not even up to its `terminator`.
        let is_always_read = switch.default.is_some() || attribute.framing.extent.is_some();
        // The bytes of a case that does not match are processed, but not trimmed.
        let untrimmed = attribute.framing.untrimmed().filter(|_| switch.default.is_none());
        let is_trimmed = !attribute.framing.terminator.bytes.is_empty() || attribute.framing.padding.is_some();
        let shares_window = is_always_read
            && !(untrimmed.is_some() && is_trimmed)
            && types.all(|ty| Class::of_type(ty) == Class::Composite);
        let Switch { on, cases, mut default } = match shares_window {
            true => switch.read(|ty| self.user_type(ty, attribute))?,
            false => switch.read(|ty| self.single(ty, attribute))?,
        };
        if let Some(framing) = untrimmed {
            let bytes = raw_bytes(span);
            default = if shares_window { Some(bytes) } else { framing.around(bytes, self.cx) };
        }
        let cases = cases.into_iter().map(|(pattern, ty)| Case { pattern, ty }).collect();
        let ty = Type { kind: TypeKind::Switch { on, cases, default: default.map(Box::new), exhaustive: false }, span };
        if shares_window { attribute.framing.clone().around(ty, self.cx) } else { Some(ty) }
    }
}

fn raw_bytes(span: Span) -> Type {
    Type { kind: TypeKind::Bytes, span }
}

fn text(node: &Node, attribute: &Attribute, cx: &mut Context) -> Option<Type> {
    let Some(encoding) = attribute.encoding.clone() else {
        let error = Diagnostic::new(node.span, "this text has no encoding");
        cx.report(error.with_help("add `encoding: UTF-8`, here or under `meta`"));
        return None;
    };
    // Text can meet a `process` only as a case of a switch, and there Kaitai ignores it.
    let mut framing = Framing { process: None, ..attribute.framing.clone() };
    if node.as_str() == Some("strz") && framing.terminator.bytes.is_empty() {
        framing.terminator.bytes = vec![0; Encoding::named(&encoding.text).map_or(1, Encoding::unit)];
    }
    framing.around(Type { kind: TypeKind::Text { encoding }, span: node.span }, cx)
}

/// `contents`: a text, or a list of texts and bytes. In a list, even a quoted number is a byte.
pub(super) fn contents(node: &Node, cx: &mut Context) -> Option<Vec<u8>> {
    const EXPECTED: &str = "a text, or a list of texts and bytes";
    fn as_text(node: &Node) -> Option<&str> {
        let is_other =
            node.is_null() || node.as_bool().is_some() || node.as_int().is_some() || node.as_float().is_some();
        node.as_str().filter(|_| !(node.is_plain() && is_other))
    }
    let mut bytes = Vec::new();
    match node.as_list() {
        None | Some([]) => bytes.extend(cx.expect(node, EXPECTED, as_text(node))?.bytes()),
        Some(items) => {
            for item in items {
                let part = match item.as_int() {
                    Some(value @ -128..=255) => Some(vec![value as u8]),
                    Some(_) => None,
                    None => as_text(item).map(Vec::from),
                };
                bytes.extend(cx.expect(item, "a text or a byte", part).unwrap_or_default());
            }
        }
    }
    Some(bytes)
}

fn magic(node: &Node, framing: Framing, cx: &mut Context) -> Option<Type> {
    let bytes = contents(node, cx)?;
    let size = Expr { kind: ExprKind::Int(bytes.len() as i128), span: node.span };
    let magic = Type { kind: TypeKind::Magic(bytes), span: node.span };
    match framing.process {
        Some(_) => Framing { extent: Some(Extent::Size(size)), ..framing }.around(magic, cx),
        None => Some(magic),
    }
}

/// `zlib`, `xor(key)`, or a custom `some.module.name(arguments)`.
fn process(node: &Node, cx: &mut Context) -> Option<Unpack> {
    let text = node.as_str().unwrap_or_default();
    let (name, arguments) = text.split_at(text.find('(').unwrap_or(text.len()));
    let dotless = name.trim_end().replace('.', "_");
    cx.expect(node, "a process such as `zlib` or `xor(key)`", nodes::is_id(&dotless).then_some(()))?;
    // Without its dots, it has the form of a type with arguments.
    let call = name.replace('.', "_") + arguments;
    let call = cx.parse(node, "a process", |snippet| Snippet { text: &call, ..snippet }.ty())?;
    let TypeKind::Named { path, args, .. } = call.kind else { return None };
    // The processes of Kaitai's own library of compression. With arguments, they are some fork's.
    let text = match name.trim_end().strip_prefix("kaitai.compress.").filter(|_| args.is_empty()) {
        Some("lzma_lzma") => "lzma",
        Some("lzma_xz") => "xz",
        Some("lzma_raw") => "lzma2",
        Some("bz2" | "bzip2") => "bzip2",
        Some(same @ ("brotli" | "lz4" | "snappy" | "zlib" | "zstd")) => same,
        _ => name.trim_end(),
    };
    let name = Name { text: text.to_owned(), span: path.first()?.span };
    Some(Unpack::Codec { name, args })
}
