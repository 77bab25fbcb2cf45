//! The forms of `valid`.

use super::nodes;
use crate::error::source::Diagnostic;
use crate::schema::front::Context;
use crate::schema::syntax::Check;
use crate::schema::yaml::Node;

const KEYS: &[&str] = &["eq", "min", "max", "any-of", "in-enum", "expr"];

/// The check that `node`, the `valid` of `attribute`, asks for.
pub(super) fn parse(node: &Node, attribute: &Node, cx: &mut Context) -> Option<Check> {
    if node.as_list().is_some() {
        let error = Diagnostic::new(node.span, "expected a value or a map, found a list");
        cx.report(error.with_help("list the allowed values under `any-of`, or quote a byte array"));
        return None;
    }
    let Some(entries) = node.as_map() else { return Some(Check::OneOf(vec![nodes::expr(node, cx)?])) };
    let all_known = cx.check_keys(node, KEYS);
    let mut tests = entries.iter().filter_map(|(key, value)| Some((key.as_str()?, key.span, value)));
    let Some((first, _, value)) = tests.find(|(word, ..)| KEYS.contains(word)) else {
        if all_known {
            cx.error(node.span, "`valid` needs one of `eq`, `min`, `max`, `any-of`, `in-enum` and `expr`");
        }
        return None;
    };
    let is_bound = |word| matches!(word, "min" | "max");
    for (word, span, _) in tests.filter(|&(word, ..)| KEYS.contains(&word) && !(is_bound(first) && is_bound(word))) {
        let error = Diagnostic::new(span, format!("`{word}` cannot be used together with `{first}`"));
        cx.report(error.with_help("join the conditions with `and` in one `expr`"));
    }
    match first {
        "eq" => Some(Check::OneOf(vec![nodes::expr(value, cx)?])),
        "expr" => nodes::expr(value, cx).map(Check::Condition),
        "any-of" => Some(Check::OneOf(cx.list(value)?.iter().filter_map(|item| nodes::expr(item, cx)).collect())),
        "in-enum" => {
            let mistake = match nodes::flag(node, first, cx)? {
                false => "`in-enum` can only be `true`; leave out `valid` to accept any value",
                true if attribute.get("enum").is_none() => "`in-enum` needs the field to have an `enum`",
                true => return Some(Check::InEnum),
            };
            cx.error(value.span, mistake);
            None
        }
        _ => {
            let [min, max] = ["min", "max"].map(|key| nodes::expr(node.get(key)?, cx));
            Some(Check::Between { min, max })
        }
    }
}
