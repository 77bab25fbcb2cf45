//! Single YAML nodes, read as strictly as Kaitai's compiler reads them.

use std::collections::HashSet;

use crate::error::source::{Diagnostic, Span};
use crate::schema::front::Context;
use crate::schema::syntax::{Expr, ExprKind, Name};
use crate::schema::yaml::Node;

const QUOTE_LISTS: &str = "YAML takes `[ ]` for a list of its own; quote the whole expression";

pub(super) fn is_id(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}

/// The name of `what`. One of the wrong form is reported but kept, so that its uses are not.
pub(super) fn id(node: &Node, what: &str, cx: &mut Context) -> Option<Name> {
    if node.is_null() && node.as_str().is_some() {
        let error = Diagnostic::new(node.span, format!("expected the name of {what}, found YAML's null"));
        cx.report(error.with_help("quote it if it is meant as a name"));
        return None;
    }
    let name = cx.name(node)?;
    if !is_id(&name.text) {
        let error = Diagnostic::new(name.span, format!("`{}` cannot be the name of {what}", name.text));
        cx.report(error.with_help("a name in a `.ksy` starts with `a` to `z`, and goes on with those, digits and `_`"));
    }
    Some(name)
}

/// Reports each name that `owner` has already given to something else.
pub(super) fn check_unique<'n>(names: impl Iterator<Item = &'n Name>, owner: &str, cx: &mut Context) {
    let mut seen = HashSet::new();
    for name in names.filter(|name| !name.text.starts_with('_') && !seen.insert(&name.text)) {
        cx.error(name.span, format!("{owner} already has a member named `{}`", name.text));
    }
}

pub(super) fn expr(node: &Node, cx: &mut Context) -> Option<Expr> {
    if node.as_list().is_some() {
        cx.report(Diagnostic::new(node.span, "expected an expression, found a list").with_help(QUOTE_LISTS));
        return None;
    }
    if node.is_null() {
        return cx.expect(node, "an expression", None);
    }
    // YAML has spellings of its own, such as `True` and `+1`.
    let int = || node.as_int().filter(|&value| crate::ir::in_range(value)).map(ExprKind::Int);
    match node.as_bool().map(ExprKind::Bool).or_else(int) {
        Some(kind) if node.is_plain() => Some(Expr { kind, span: node.span }),
        _ => cx.expr(node),
    }
}

/// The boolean under an optional key, in any spelling of YAML 1.1.
pub(super) fn flag(map: &Node, key: &str, cx: &mut Context) -> Option<bool> {
    let node = map.get(key)?;
    match node.as_str() {
        Some("yes" | "Yes" | "YES" | "on" | "On" | "ON") => Some(true),
        Some("no" | "No" | "NO" | "off" | "Off" | "OFF") => Some(false),
        _ => cx.bool(node),
    }
}

/// The byte under an optional key.
pub(super) fn byte(map: &Node, key: &str, cx: &mut Context) -> Option<u8> {
    let node = map.get(key)?;
    cx.expect(node, "an integer from 0 to 255", node.as_int().and_then(|value| u8::try_from(value).ok()))
}

/// The text of `doc`. `doc-ref` is only checked.
pub(super) fn doc(map: &Node, cx: &mut Context) -> Option<String> {
    let mut text = |node: &Node| {
        cx.expect(node, "text", node.as_str().filter(|_| !node.is_null())).map(|text| text.trim_end().to_owned())
    };
    for reference in map.get("doc-ref").map_or(&[][..], Node::one_or_many) {
        text(reference);
    }
    text(map.get("doc")?)
}

/// Where to point for a map as a whole: at its first key.
pub(super) fn heading(map: &Node) -> Span {
    map.as_map().and_then(<[_]>::first).map_or(map.span, |(key, _)| key.span)
}

/// A map of `switch-on` and `cases`.
pub(super) struct Switch<T> {
    pub(super) on: Expr,
    pub(super) cases: Vec<(Expr, T)>,
    pub(super) default: Option<T>,
}

impl<'n> Switch<&'n Node> {
    /// Cases whose patterns have mistakes are left out.
    pub(super) fn parse(node: &'n Node, cx: &mut Context) -> Option<Self> {
        cx.check_keys(node, &["switch-on", "cases"]);
        let on = cx.required(node, "switch-on").and_then(|on| expr(on, cx));
        let entries =
            cx.required(node, "cases").and_then(|cases| cx.expect(cases, "a map of cases", cases.as_map()))?;
        let (mut cases, mut default) = (Vec::new(), None);
        // Kaitai keeps the cases in a map, so the last spelling of a number wins.
        let mut numbers = HashSet::new();
        for (pattern, value) in entries.iter().rev() {
            let Some(pattern) = expr(pattern, cx) else { continue };
            match &pattern.kind {
                ExprKind::Name(name) if name == "_" => default = default.or(Some(value)),
                ExprKind::Int(number) if !numbers.insert(*number) => {}
                _ => cases.push((pattern, value)),
            }
        }
        cases.reverse();
        Some(Switch { on: on?, cases, default })
    }

    /// Reads what each case leads to, all of them even if one has a mistake.
    pub(super) fn read<T>(self, mut read: impl FnMut(&'n Node) -> Option<T>) -> Option<Switch<T>> {
        let cases: Vec<_> = self.cases.into_iter().map(|(pattern, node)| Some((pattern, read(node)?))).collect();
        let default = match self.default {
            Some(node) => Some(read(node)?),
            None => None,
        };
        Some(Switch { on: self.on, cases: cases.into_iter().collect::<Option<_>>()?, default })
    }
}
