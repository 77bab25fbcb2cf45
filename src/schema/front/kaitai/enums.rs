//! The entries of `enums`.

use std::collections::HashSet;

use super::nodes;
use crate::schema::front::Context;
use crate::schema::syntax::{EnumDecl, Name};
use crate::schema::yaml::Node;

pub(super) fn parse(key: &Node, node: &Node, cx: &mut Context) -> Option<EnumDecl> {
    let name = nodes::id(key, "an enum", cx)?;
    let mut members = Vec::new();
    let mut values = HashSet::new();
    for (key, member) in cx.map(node).unwrap_or_default() {
        let value = cx.int(key);
        if let Some(value) = value.filter(|&value| !values.insert(value)) {
            cx.error(key.span, format!("the enum `{}` already has a name for {value}", name.text));
        }
        members.extend(member_name(member, cx).zip(value));
    }
    nodes::check_unique(members.iter().map(|(name, _)| name), &format!("the enum `{}`", name.text), cx);
    Some(EnumDecl { name, ty: None, flags: false, members })
}

/// A member is its name, or a map with an `id`.
fn member_name(node: &Node, cx: &mut Context) -> Option<Name> {
    let id = match node.as_map() {
        None => node,
        Some(_) => {
            cx.check_keys(node, &["id", "doc", "doc-ref"]);
            nodes::doc(node, cx);
            cx.required(node, "id")?
        }
    };
    match id.as_bool() {
        Some(word) if id.is_plain() => Some(Name { text: word.to_string(), span: id.span }),
        _ => nodes::id(id, "an enum's member", cx),
    }
}
