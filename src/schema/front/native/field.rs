//! A field's description, and the part of it that says what is there.

use super::{declared_name, doc, entries, flag, hints, values, wrappers};
use crate::bytes::text_file::integer;
use crate::error::source::{Diagnostic, Span};
use crate::ir::PICTURE_PARAMS;
use crate::schema::front::Context;
use crate::schema::grammar;
use crate::schema::syntax::{Case, Expr, ExprKind, Field, Type, TypeKind};
use crate::schema::yaml::Node;

/// A description has exactly one of these keys.
pub(super) const KINDS: [&str; 6] = ["type", "value", "switch", "first_of", "magic", "image"];

const OTHER_KEYS: &[&str] = &[
    "holds", "cases", "if", "offset", "at", "size", "in", "codec", "for", "until", "while", "valid", "checksum",
    "base", "index", "none", "width", "to", "key", "name", "align", "endian", "encoding", "radix", "show", "doc",
];

/// Keys that other languages have, with what does their work here.
const FOREIGN_KEYS: [(&str, &str); 13] = [
    ("contents", "that is Kaitai Struct's; here, use `magic`"),
    ("pos", "that is Kaitai Struct's; here, use `at`"),
    ("io", "that is Kaitai Struct's; here, use `in`"),
    ("process", "that is Kaitai Struct's; here, use `codec`"),
    ("enum", "that is Kaitai Struct's; here, use the enum's name as the `type`"),
    ("repeat", "that is Kaitai Struct's; here, use an array type: `T[count]` or `T[]`"),
    ("repeat-expr", "that is Kaitai Struct's; here, use an array type: `T[count]`"),
    ("repeat-until", "that is Kaitai Struct's; here, use `until`"),
    ("size-eos", "that is Kaitai Struct's; here, use `bytes[]` or `T[]`"),
    ("count", "a count is part of the type: `T[count]`"),
    ("length", "write `T[count]` for a number of items, or `size` for a number of bytes"),
    ("description", "use `doc`"),
    ("fields", "declare the struct under `types`, and give its name here"),
];

pub(super) fn field(key: &Node, node: &Node, cx: &mut Context) -> Option<Field> {
    let number = key.as_str().and_then(|name| name.strip_prefix('_'));
    let nameless = number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
    Some(Field {
        name: if nameless { cx.name(key)? } else { declared_name(key, cx)? },
        ty: description(node, &["inline", "hidden"], cx),
        doc: doc(node, cx),
        hidden: flag(node, "hidden", cx) || nameless,
        inline: flag(node, "inline", cx),
        instance: false,
    })
}

/// A type, or a map of a field's keys and those `extra` ones that the caller reads.
pub(super) fn description(node: &Node, extra: &[&str], cx: &mut Context) -> Type {
    let ty = match node.as_map() {
        Some(_) => described(node, extra, cx),
        None if node.as_list().is_some() => {
            cx.report(Diagnostic::new(node.span, "expected a type, found a list").with_help("an array is `T[count]`"));
            None
        }
        None => cx.ty(node),
    };
    ty.unwrap_or_else(|| placeholder(node.span))
}

/// Stands for a type whose mistake has been reported, and causes no further one.
pub(super) fn placeholder(span: Span) -> Type {
    Type { kind: TypeKind::Value(Expr { kind: ExprKind::Null, span }), span }
}

fn described(node: &Node, extra: &[&str], cx: &mut Context) -> Option<Type> {
    let keys_known = check_keys(node, extra, cx);
    let mut kinds = KINDS.iter().filter_map(|&kind| Some((kind, node.entry(kind)?)));
    let Some((kind, (_, value))) = kinds.next() else {
        if keys_known {
            cx.error(node.span, "a field needs one of `type`, `value`, `switch`, `first_of`, `magic` and `image`");
        }
        return None;
    };
    if let Some((other, (key, _))) = kinds.next() {
        cx.error(key.span, format!("a field cannot have both `{kind}` and `{other}`"));
        return None;
    }
    if let Some((key, _)) = node.entry("cases").filter(|_| kind != "switch") {
        cx.error(key.span, "`cases` needs a `switch`");
    }
    let core = match kind {
        "type" if value.as_map().is_some() => described(value, &[], cx),
        "type" => cx.ty(value),
        _ => match kind {
            "value" => cx.expr(value).map(TypeKind::Value),
            "magic" => values::magic(value, cx).map(TypeKind::Magic),
            "first_of" => first_of(value, cx),
            "image" => picture(value, cx),
            _ => switch(node, value, cx),
        }
        .map(|kind| Type { kind, span: value.span }),
    };
    wrappers::apply(core, node, cx)
}

fn check_keys(node: &Node, extra: &[&str], cx: &mut Context) -> bool {
    let mut known = [&KINDS[..], OTHER_KEYS, &hints::KEYS, extra].concat();
    let mut all_known = true;
    for (word, help) in FOREIGN_KEYS {
        if let Some((key, _)) = node.entry(word) {
            let error = Diagnostic::new(key.span, format!("unknown key `{word}`"));
            cx.report(error.with_help(help));
            known.push(word);
            all_known = false;
        }
    }
    cx.check_keys(node, &known) && all_known
}

fn picture(node: &Node, cx: &mut Context) -> Option<TypeKind> {
    cx.map(node)?;
    let keys_known = cx.check_keys(node, &PICTURE_PARAMS);
    let missing = PICTURE_PARAMS[..4].iter().filter(|key| keys_known && cx.required(node, key).is_none()).count();
    let params: Vec<_> = entries(Some(node), cx).map(|(key, value)| cx.name(key).zip(cx.expr(value))).collect();
    let params = params.into_iter().collect::<Option<_>>()?;
    (keys_known && missing == 0).then_some(TypeKind::Picture(params))
}

fn first_of(node: &Node, cx: &mut Context) -> Option<TypeKind> {
    let choices = cx.expect(node, "a list of types to try in turn", node.as_list().filter(|list| !list.is_empty()))?;
    Some(TypeKind::FirstOf(choices.iter().map(|choice| description(choice, &[], cx)).collect()))
}

fn switch(node: &Node, on: &Node, cx: &mut Context) -> Option<TypeKind> {
    let on = cx.expr(on);
    let Cases { listed, default } = cases(node, cx, |case, cx| Some(description(case, &[], cx)))?;
    let cases = listed.into_iter().map(|(pattern, ty)| Case { pattern, ty }).collect();
    Some(TypeKind::Switch { on: on?, cases, default, exhaustive: true })
}

pub(super) struct Cases<T> {
    pub(super) listed: Vec<(Expr, T)>,
    pub(super) default: Option<Box<T>>,
}

/// The `cases` of a switch. A key that is a list stands for each of its items.
pub(super) fn cases<T: Clone>(
    switch: &Node,
    cx: &mut Context,
    read: impl Fn(&Node, &mut Context) -> Option<T>,
) -> Option<Cases<T>> {
    let node = cx.required(switch, "cases")?;
    if cx.map(node)?.is_empty() {
        cx.error(node.span, "a switch needs at least one case");
        return None;
    }
    let mut cases = Cases { listed: Vec::new(), default: None };
    for (key, value) in entries(Some(node), cx) {
        let Some(outcome) = read(value, cx) else { continue };
        if key.as_str() == Some("_") {
            cases.default = Some(Box::new(outcome));
        } else {
            cases.listed.extend(key.one_or_many().iter().filter_map(|key| Some((pattern(key, cx)?, outcome.clone()))));
        }
    }
    Some(cases)
}

/// A quoted key such as `'fmt '` or `'1234'` is that very text, unless it is plainly an expression.
fn pattern(key: &Node, cx: &mut Context) -> Option<Expr> {
    let is_expression =
        |text: &str| grammar::is_name(text) || text.starts_with(['"', '\'']) || text.contains("::") || is_range(text);
    match key.as_str() {
        Some(text) if !key.is_plain() && !is_expression(text) => {
            Some(Expr { kind: ExprKind::Text(text.to_owned()), span: key.span })
        }
        Some(text) if key.is_plain() && text.contains(',') && !text.contains(['(', '"', '\'']) => {
            cx.report(Diagnostic::new(key.span, "several cases need brackets").with_help(format!("write `[{text}]`")));
            None
        }
        Some(text)
            if text
                .split_once('-')
                .is_some_and(|(from, to)| [from, to].iter().all(|end| integer(end.trim()).is_some())) =>
        {
            let error = Diagnostic::new(key.span, format!("`{text}` is a subtraction"));
            cx.report(error.with_help(format!("for a range, write `{}`", text.replacen('-', "..=", 1))));
            None
        }
        _ => cx.expr(key),
    }
}

fn is_range(text: &str) -> bool {
    text.split_once("..").is_some_and(|(from, to)| !from.is_empty() && !to.is_empty())
}
