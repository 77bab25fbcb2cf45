//! Values that are written as YAML, not as expressions: constants, magic bytes and the like.

use super::{declared_name, entries};
use crate::error::source::Diagnostic;
use crate::ir::{Const, Detect, Endian};
use crate::schema::front::Context;
use crate::schema::syntax::{ByteOrder, Name};
use crate::schema::yaml::{Kind, Node};

pub(super) const ENDIANS: [(&str, Endian); 4] =
    [("little", Endian::Little), ("big", Endian::Big), ("le", Endian::Little), ("be", Endian::Big)];

pub(super) fn byte_order(node: &Node, cx: &mut Context) -> Option<ByteOrder> {
    match ENDIANS.iter().find(|(word, _)| node.as_str() == Some(word)) {
        Some(&(_, endian)) => Some(ByteOrder::Fixed(endian)),
        None => cx.expr(node).map(ByteOrder::Computed),
    }
}

pub(super) fn alignment(node: &Node, what: &str, cx: &mut Context) -> Option<u64> {
    let bytes = node.as_int().and_then(|bytes| u32::try_from(bytes).ok()).filter(|&bytes| bytes > 0);
    cx.expect(node, what, bytes.map(u64::from))
}

pub(super) fn constants<'n>(entries: impl Iterator<Item = &'n (Node, Node)>, cx: &mut Context) -> Vec<(Name, Const)> {
    entries.filter_map(|(key, value)| Some((declared_name(key, cx)?, constant(value, cx)))).collect()
}

fn constant(node: &Node, cx: &mut Context) -> Const {
    match &node.kind {
        Kind::Null(spelling) if spelling.starts_with('N') => Const::Text(spelling.as_str().into()),
        Kind::Null(_) => Const::Null,
        Kind::List(items) => Const::List(items.iter().map(|item| constant(item, cx)).collect()),
        Kind::Map(entries) => {
            Const::Map(entries.iter().map(|(key, value)| (constant(key, cx), constant(value, cx))).collect())
        }
        Kind::Scalar { text, plain: false } => Const::Text(text.as_str().into()),
        Kind::Scalar { .. } if cx.refuse_curly_quotes(node).is_none() => Const::Null,
        Kind::Scalar { .. } if node.as_int().is_some() => cx.int(node).map_or(Const::Null, Const::Int),
        Kind::Scalar { text, .. } => match text.parse() {
            Ok(truth) => Const::Bool(truth),
            Err(_) => node.as_float().map_or_else(|| Const::Text(text.as_str().into()), Const::Float),
        },
    }
}

/// Text, a byte, or a list of those.
pub(super) fn magic(node: &Node, cx: &mut Context) -> Option<Vec<u8>> {
    let parts: Vec<_> = node.one_or_many().iter().map(|part| magic_part(part, cx)).collect();
    let bytes = parts.into_iter().collect::<Option<Vec<_>>>()?.concat();
    if bytes.is_empty() {
        cx.error(node.span, "magic needs at least one byte");
        return None;
    }
    Some(bytes)
}

fn magic_part(node: &Node, cx: &mut Context) -> Option<Vec<u8>> {
    let text = cx.expect(node, "text or a byte", node.as_str())?;
    cx.refuse_curly_quotes(node)?;
    let is_hex_byte = |word: &str| word.len() == 2 && u8::from_str_radix(word, 16).is_ok();
    if node.is_plain()
        && text.contains(' ')
        && text.split(' ').map(|word| word.trim_start_matches("0x")).all(is_hex_byte)
    {
        let bytes: Vec<_> = text.split(' ').map(|word| format!("0x{}", word.trim_start_matches("0x"))).collect();
        let error = Diagnostic::new(node.span, "this would be taken for text");
        cx.report(error.with_help(format!("write [{}], or quote it if text is meant", bytes.join(", "))));
        return None;
    }
    let bytes = match number(node) {
        Some(byte) => u8::try_from(byte).ok().map(|byte| vec![byte]),
        // YAML makes "\x89" a character, where one byte is meant.
        None if cx.written(node).starts_with('"') && cx.written(node).contains("\\x") => {
            text.chars().map(|c| u8::try_from(c).ok()).collect()
        }
        None => Some(text.as_bytes().to_vec()),
    };
    if bytes.is_none() {
        cx.report(
            Diagnostic::new(node.span, format!("`{text}` is not a byte"))
                .with_help("list the bytes in the file's order, as in [0xCA, 0xFE], or quote digits that are text"),
        );
    }
    bytes
}

fn number(node: &Node) -> Option<i128> {
    node.as_int().filter(|_| node.is_plain())
}

/// Reads the value of a schema's `detect` key.
pub(crate) fn detect(node: &Node, cx: &mut Context) -> Detect {
    cx.map(node);
    cx.check_keys(node, &["names", "magic", "fit", "end", "size", "in"]);
    let names = node.get("names").map(Node::one_or_many).unwrap_or_default();
    let [magic, end] = ["magic", "end"].map(|key| {
        let signatures = node.get(key).map(alternatives).unwrap_or_default();
        signatures.iter().filter_map(|node| signature(node, cx)).collect()
    });
    let [fit, size] =
        ["fit", "size"].map(|key| node.get(key).and_then(|expr| cx.expr(expr).and(cx.str(expr))).map(str::to_owned));
    Detect {
        names: names.iter().filter_map(|name| cx.str(name).map(str::to_owned)).collect(),
        magic,
        fit,
        end,
        size,
        within: entries(node.get("in"), cx)
            .filter_map(|(container, path)| Some((cx.str(container)?.to_owned(), cx.str(path)?.to_owned())))
            .collect(),
    }
}

/// `[0x89, PNG]`, which holds a byte, is one signature; `[GIF87a, GIF89a]` is two.
fn alternatives(node: &Node) -> &[Node] {
    let items = node.one_or_many();
    if items.iter().any(|item| number(item).is_some()) { std::slice::from_ref(node) } else { items }
}

fn signature(node: &Node, cx: &mut Context) -> Option<(u64, Vec<u8>)> {
    if node.as_map().is_none() {
        return Some((0, magic(node, cx)?));
    }
    cx.check_keys(node, &["at", "bytes"]);
    let at =
        node.get("at").map_or(Some(0), |at| cx.expect(at, "an offset", at.as_int().and_then(|at| at.try_into().ok())));
    at.zip(magic(cx.required(node, "bytes")?, cx))
}
