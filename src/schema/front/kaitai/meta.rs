//! `meta`: the version, the imports, and the defaults that nested types inherit.

use super::Reader;
use super::nodes::{self, Switch};
use crate::error::source::Diagnostic;
use crate::ir::{BinaryOp, Endian};
use crate::schema::front::Context;
use crate::schema::syntax::{ByteOrder, Expr, ExprKind, Import, Name};
use crate::schema::yaml::Node;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "id", "title", "application", "file-extension", "xref", "tags", "license", "imports", "encoding", "endian",
    "bit-endian", "ks-version", "ks-debug", "ks-opaque-types", "ks-zero-copy-substream",
];
const ORDERS: &[(&str, Endian)] = &[("le", Endian::Little), ("be", Endian::Big)];
const OLDEST_VERSION: [u32; 3] = [0, 6, 0];
const NEWEST_VERSION: [u32; 3] = [0, 11, 0];
/// Each case of a calculated byte order nests its expression one level deeper.
const MOST_ORDER_CASES: usize = 64;

/// What a type passes on to its fields and to the types declared inside it.
#[derive(Clone, Default)]
pub(super) struct Defaults {
    pub(super) bit_order: Option<Endian>,
    pub(super) encoding: Option<Name>,
}

impl Reader<'_, '_> {
    /// The defaults inside a type, and the byte order that the type itself sets.
    pub(super) fn meta(&mut self, meta: Option<&Node>, inherited: &Defaults) -> (Defaults, Option<ByteOrder>) {
        let Some(meta) = meta.filter(|meta| self.cx.map(meta).is_some()) else { return (inherited.clone(), None) };
        for path in meta.get("imports").map_or(&[][..], Node::one_or_many) {
            self.imports.extend(self.cx.name(path).map(|path| Import { path, optional: false, module: None }));
        }
        let cx = &mut *self.cx;
        cx.check_keys(meta, KEYS);
        for key in ["ks-debug", "ks-opaque-types", "ks-zero-copy-substream"] {
            nodes::flag(meta, key, cx);
        }
        if let Some(version) = meta.get("ks-version") {
            check_version(version, cx);
        }
        let defaults = Defaults {
            bit_order: meta.get("bit-endian").and_then(|order| cx.choice(order, ORDERS)).or(inherited.bit_order),
            encoding: meta.get("encoding").and_then(|name| cx.name(name)).or_else(|| inherited.encoding.clone()),
        };
        // Any order stands in for a mistaken one, so that the numbers are not reported too.
        let order = meta.get("endian").map(|node| byte_order(node, cx).unwrap_or(ByteOrder::Fixed(Endian::Little)));
        (defaults, order)
    }
}

fn byte_order(node: &Node, cx: &mut Context) -> Option<ByteOrder> {
    if node.as_map().is_none() {
        return cx.choice(node, ORDERS).map(ByteOrder::Fixed);
    }
    let Switch { on, cases, default } = Switch::parse(node, cx)?.read(|case| {
        let word = cx.choice(case, &[("le", "little"), ("be", "big")])?;
        Some(Expr { kind: ExprKind::Text(word.to_owned()), span: case.span })
    })?;
    if let Some((pattern, _)) = cases.get(MOST_ORDER_CASES) {
        cx.error(pattern.span, format!("a calculated byte order can have at most {MOST_ORDER_CASES} cases"));
        return None;
    }
    let otherwise = default.unwrap_or(Expr { kind: ExprKind::Null, span: on.span });
    let chain = cases.into_iter().rfold(otherwise, |otherwise, (pattern, order)| {
        let span = pattern.span;
        let matches = Expr { kind: ExprKind::Binary(BinaryOp::Equal, Box::new(on.clone()), Box::new(pattern)), span };
        Expr { kind: ExprKind::Conditional(Box::new(matches), Box::new(order), Box::new(otherwise)), span: on.span }
    });
    Some(ByteOrder::Computed(chain))
}

fn check_version(node: &Node, cx: &mut Context) {
    let Some(version) = cx.expect(node, "a version such as `0.11`", node.as_str().and_then(version)) else { return };
    let written = node.describe();
    if node.is_plain() && node.as_float().is_some() && version[1] == 10 {
        let error = Diagnostic::new(node.span, format!("to YAML, {written} is a number with no last zero"));
        cx.report(error.with_help("quote the version"));
    } else if version > NEWEST_VERSION {
        let error = Diagnostic::new(node.span, format!("the schema needs version {written} of Kaitai Struct"));
        cx.report(error.with_help("the language is read as of 0.11; lower `ks-version` to try the schema anyway"));
    } else if version < OLDEST_VERSION {
        cx.error(node.span, format!("`ks-version` must be at least 0.6, found {written}"));
    }
}

/// `X.Y` or `X.Y.Z`, with no signs or leading zeros.
fn version(text: &str) -> Option<[u32; 3]> {
    let number = |part: &str| part.parse().ok().filter(|number: &u32| number.to_string() == part);
    match text.split('.').map(number).collect::<Option<Vec<_>>>()?[..] {
        [major, minor] => Some([major, minor, 0]),
        [major, minor, patch] => Some([major, minor, patch]),
        _ => None,
    }
}
