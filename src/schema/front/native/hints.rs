//! The keys that say how a field is written.

use super::{entries, flag, values};
use crate::error::source::{Diagnostic, Span};
use crate::schema::front::Context;
use crate::schema::syntax::{Expr, ExprKind, Hints};
use crate::schema::yaml::Node;

pub(super) const KEYS: [&str; 7] = ["target_align", "fill", "sorted", "default", "write", "editable", "warn"];

/// The hints of a field's description, if it has any.
pub(super) fn read(node: &Node, cx: &mut Context) -> Option<Hints> {
    KEYS.iter().find_map(|key| node.get(key))?;
    let mut hints = Hints {
        target_align: node.get("target_align").and_then(|align| target_align(align, cx)),
        fill: fill(node, cx),
        sorted: switched_on(node, "sorted", cx),
        default: node.get("default").and_then(|value| default(value, cx)),
        editable: switched_on(node, "editable", cx),
        warn: node.get("warn").and_then(|warning| cx.expr(warning)),
        ..Hints::default()
    };
    match (node.get("write"), node.get("value")) {
        (Some(write), Some(_)) if write.as_map().is_some() => {
            let stores = entries(Some(write), cx).filter_map(|(name, value)| cx.name(name).zip(cx.expr(value)));
            hints.inverse = stores.collect();
        }
        (Some(write), Some(_)) => cx.report(
            Diagnostic::new(write.span, "beside `value`, `write` is a map of the stored fields")
                .with_help("name each field of the `let`, as in `write: { raw: round(_ * 256) }`"),
        ),
        (Some(write), None) => hints.write = alternatives(write, cx),
        (None, _) => {}
    }
    Some(hints)
}

/// The `fill` of a field, a struct or a schema.
pub(super) fn fill(node: &Node, cx: &mut Context) -> Option<u8> {
    let byte = node.get("fill")?;
    cx.expect(byte, "a byte, from 0 to 0xFF", byte.as_int().and_then(|byte| byte.try_into().ok()))
}

fn target_align(node: &Node, cx: &mut Context) -> Option<Expr> {
    if node.as_int().is_some() {
        values::alignment(node, "a number of bytes above 0", cx)?;
    }
    cx.expr(node)
}

fn default(node: &Node, cx: &mut Context) -> Option<Expr> {
    match node.as_str() {
        Some("") => Some(Expr { kind: ExprKind::Text(String::new()), span: node.span }),
        _ => cx.expr(node),
    }
}

fn switched_on(node: &Node, key: &str, cx: &mut Context) -> Option<Span> {
    node.entry(key).filter(|_| flag(node, key, cx)).map(|(key, _)| key.span)
}

/// An expression, or `{ first_of: [a, b] }`.
fn alternatives(node: &Node, cx: &mut Context) -> Vec<Expr> {
    let listed = match (node.as_map(), node.get("first_of")) {
        (None, _) => std::slice::from_ref(node),
        (Some(_), Some(list)) if cx.check_keys(node, &["first_of"]) => cx.list(list).unwrap_or_default(),
        (Some(_), Some(_)) => &[],
        (Some(_), None) => {
            let error = Diagnostic::new(node.span, "a map of fields in `write` needs a typedef with `let` and `value`");
            cx.report(error.with_help("on a stored field, `write` is an expression for its value"));
            &[]
        }
    };
    listed.iter().filter_map(|value| cx.expr(value)).collect()
}
