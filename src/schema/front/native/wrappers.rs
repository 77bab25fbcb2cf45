//! The keys that say where, when and how a field is read, as wrappers around its type.

use super::field::{self, Cases};
use super::{hints, values};
use crate::error::source::Diagnostic;
use crate::ir::{DateFormat, Trim};
use crate::schema::front::Context;
use crate::schema::syntax::{Check, Expr, Extent, Length, Pointer, Show, Type, TypeKind, Unpack, Window};
use crate::schema::yaml::Node;

/// Applies the keys of the description `node` to `core`, innermost first.
///
/// Where any part is wrong there is no result, but every part is still checked.
pub(super) fn apply(core: Option<Type>, node: &Node, cx: &mut Context) -> Option<Type> {
    let mut wrapping = Wrapping { ty: core, node, cx };
    wrapping.pointer_keys();
    wrapping.ending("until", Length::Until);
    wrapping.ending("while", Length::While);
    if node.get("for").is_none() {
        wrapping.labels();
    }
    wrapping.wrap("radix", radix, |radix, inner| TypeKind::Radix { radix, inner });
    wrapping.window();
    wrapping.wrap("holds", content, |content, inner| TypeKind::Holds { content, inner });
    wrapping.place();
    wrapping.checks();
    wrapping.presentation();
    wrapping.hints();
    if node.get("for").is_some() {
        wrapping.repeat();
        wrapping.labels();
    }
    wrapping.position();
    wrapping.wrap("if", expr, |condition, inner| TypeKind::If { condition, inner });
    wrapping.ty
}

struct Wrapping<'a, 't> {
    /// None after a mistake.
    ty: Option<Type>,
    node: &'a Node,
    cx: &'a mut Context<'t>,
}

impl Wrapping<'_, '_> {
    /// The value of `key`, if it is there and well-formed.
    fn read<T>(&mut self, key: &str, read: impl FnOnce(&Node, &mut Context) -> Option<T>) -> Option<T> {
        let value = read(self.node.get(key)?, self.cx);
        if value.is_none() {
            self.ty = None;
        }
        value
    }

    fn enclose(&mut self, wrapper: impl FnOnce(Box<Type>) -> TypeKind) {
        self.ty = self.ty.take().map(|inner| Type { span: inner.span, kind: wrapper(Box::new(inner)) });
    }

    fn wrap<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&Node, &mut Context) -> Option<T>,
        wrapper: impl FnOnce(T, Box<Type>) -> TypeKind,
    ) {
        if let Some(value) = self.read(key, read) {
            self.enclose(|inner| wrapper(value, inner));
        }
    }

    /// Reports those of `keys` that are given, as having nothing to apply to.
    fn misplaced(&mut self, keys: &[&str], needs: &str, help: &str) {
        for &word in keys.iter().filter(|_| self.ty.is_some()) {
            if let Some((key, _)) = self.node.entry(word) {
                self.cx.report(Diagnostic::new(key.span, format!("`{word}` needs {needs}")).with_help(help));
            }
        }
    }

    fn pointer_keys(&mut self) {
        let [base, index, none, to] = ["base", "index", "none", "to"].map(|key| self.read(key, expr));
        let width = self.read("width", |node, cx| cx.ty(node));
        match self.ty.as_mut().and_then(outermost_pointer) {
            Some(pointer) => {
                pointer.base = base.or(pointer.base.take());
                pointer.index = index.or(pointer.index.take());
                pointer.none = none.or(pointer.none.take());
                pointer.to = to.or(pointer.to.take());
                pointer.width = width.or(pointer.width.take());
            }
            None => self.misplaced(&["base", "index", "none", "to", "width"], "a pointer", "write the type as `T*`"),
        }
    }

    fn ending(&mut self, key: &str, ending: fn(Expr) -> Length) {
        let Some(condition) = self.read(key, expr) else { return };
        match self.ty.as_mut().and_then(outermost_array) {
            Some(TypeKind::Array { length: length @ Length::ToEnd, .. }) => *length = ending(condition),
            Some(TypeKind::Array { length: Length::Until(_), .. }) => {
                self.misplaced(&[key], "an array with no `until`", "keep one of the two")
            }
            _ => self.misplaced(&[key], "an array with no count", "write the type as `T[]`"),
        }
    }

    fn labels(&mut self) {
        let [given_key, given_name] = ["key", "name"].map(|key| self.read(key, expr));
        match self.ty.as_mut().and_then(outermost_array) {
            Some(TypeKind::Array { key, name, .. }) => {
                *key = given_key.or(key.take());
                *name = given_name.or(name.take());
            }
            _ => self.misplaced(&["key", "name"], "an array", "write the type as `T[count]` or `T[]`, or add `for`"),
        }
    }

    fn window(&mut self) {
        let (size, unpack) = (self.read("size", expr), self.read("codec", codec));
        if size.is_some() || unpack.is_some() {
            let extent = size.map_or(Extent::Stream, Extent::Size);
            let trim = Trim { terminator: None, padding: None };
            self.enclose(|inner| TypeKind::Window(Box::new(Window { extent, trim, unpack, inner: *inner })));
        }
    }

    fn place(&mut self) {
        let (offset, data) = (self.read("at", expr), self.read("in", expr));
        if offset.is_some() || data.is_some() {
            self.enclose(|inner| TypeKind::At { offset, data, inner });
        }
    }

    fn checks(&mut self) {
        self.wrap("valid", valid, |valid, inner| TypeKind::Checked { check: Check::Valid(valid), inner });
        self.wrap("checksum", expr, |sum, inner| TypeKind::Checked { check: Check::Checksum(sum), inner });
    }

    fn repeat(&mut self) {
        let clause = |node: &Node, cx: &mut Context| cx.parse(node, "`item in array`", |snippet| snippet.for_clause());
        self.wrap("for", clause, |(variable, source), item| TypeKind::Array {
            item,
            length: Length::Each { variable, source },
            key: None,
            name: None,
        });
    }

    fn presentation(&mut self) {
        self.wrap("encoding", |node, cx| cx.name(node), |encoding, inner| TypeKind::Encoding { encoding, inner });
        self.wrap("endian", values::byte_order, |order, inner| TypeKind::Endian { order, inner });
        self.wrap("show", show, |show, inner| TypeKind::Show { show, inner });
    }

    fn hints(&mut self) {
        if let Some(hints) = hints::read(self.node, self.cx) {
            self.enclose(|inner| TypeKind::Hinted { hints: Box::new(hints), inner });
        }
    }

    fn position(&mut self) {
        if let Some((key, _)) = self.node.entry("offset") {
            for other in ["align", "at", "in"].into_iter().filter(|other| self.node.get(other).is_some()) {
                self.cx.error(key.span, format!("a field cannot have both `offset` and `{other}`"));
            }
        }
        let alignment = |node: &Node, cx: &mut Context| values::alignment(node, "a number of bytes above 0", cx);
        self.wrap("align", alignment, |align, inner| TypeKind::Aligned { align, inner });
        self.wrap("offset", expr, |offset, inner| TypeKind::Offset { offset, inner });
    }
}

fn outermost_pointer(ty: &mut Type) -> Option<&mut Pointer> {
    match &mut ty.kind {
        TypeKind::Pointer(pointer) => Some(pointer),
        TypeKind::Array { item: inner, .. } | TypeKind::Hinted { inner, .. } => outermost_pointer(inner),
        _ => None,
    }
}

fn outermost_array(ty: &mut Type) -> Option<&mut TypeKind> {
    match &mut ty.kind {
        TypeKind::Pointer(pointer) => outermost_array(&mut pointer.target),
        array @ TypeKind::Array { .. } => Some(array),
        _ => None,
    }
}

fn expr(node: &Node, cx: &mut Context) -> Option<Expr> {
    cx.expr(node)
}

/// What `holds` names. A schema needs no import there.
fn content(node: &Node, cx: &mut Context) -> Option<Box<Type>> {
    let content = field::description(node, &[], cx);
    let mut pending = vec![&content];
    while let Some(ty) = pending.pop() {
        match &ty.kind {
            TypeKind::Named { path, .. } => cx.held.extend(path.first().cloned()),
            TypeKind::Switch { cases, default, .. } => {
                pending.extend(cases.iter().map(|case| &case.ty).chain(default.as_deref()));
            }
            _ => {}
        }
    }
    Some(Box::new(content))
}

fn valid(node: &Node, cx: &mut Context) -> Option<Expr> {
    if node.as_map().is_some() {
        let error = Diagnostic::new(node.span, "`valid` takes no map");
        cx.report(error.with_help("write a value, a list, a range such as `1..=9`, or a condition such as `_ > 0`"));
        return None;
    }
    cx.expr(node)
}

fn radix(node: &Node, cx: &mut Context) -> Option<u8> {
    cx.expect(
        node,
        "a radix from 2 to 36",
        node.as_int().filter(|radix| (2..=36).contains(radix)).map(|radix| radix as u8),
    )
}

fn show(node: &Node, cx: &mut Context) -> Option<Show> {
    match node.as_str() {
        Some("hex") => Some(Show::Hex),
        Some("bin") => Some(Show::Binary),
        Some("fourcc") => Some(Show::FourCc),
        Some("unix_time") => Some(Show::Date(DateFormat::Unix, cx.expr(node)?)),
        Some("filetime") => Some(Show::Date(DateFormat::FileTime, cx.expr(node)?)),
        Some("dos_time") => Some(Show::Date(DateFormat::Dos, cx.expr(node)?)),
        _ => cx.expr(node).map(Show::Expr),
    }
}

/// `zlib`, `xor(key)`, a list of codecs, or a map of `switch` and `cases`.
fn codec(node: &Node, cx: &mut Context) -> Option<Unpack> {
    if let Some(links) = node.as_list() {
        let links = Vec::from_iter(links.iter().map(|link| codec(link, cx)));
        return links.into_iter().collect::<Option<_>>().map(Unpack::Chain);
    }
    if node.as_map().is_some() {
        cx.check_keys(node, &["switch", "cases"]);
        let on = cx.required(node, "switch").and_then(|on| cx.expr(on));
        let Cases { listed, default } = field::cases(node, cx, codec)?;
        return Some(Unpack::Switch { on: on?, cases: listed, default });
    }
    // It has the form of a type with arguments.
    match cx.parse(node, "a codec such as `zlib` or `xor(key)`", |snippet| snippet.ty())?.kind {
        TypeKind::Named { mut path, args, .. } if path.len() == 1 => Some(Unpack::Codec { name: path.pop()?, args }),
        _ => cx.expect(node, "a codec such as `zlib` or `xor(key)`", None),
    }
}
