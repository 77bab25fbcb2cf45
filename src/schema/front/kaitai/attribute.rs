//! The entries of `seq` and `instances`: which keys go together, and the wrappers that they make.

use super::content::Class;
use super::meta::Defaults;
use super::{Reader, nodes, valid};
use crate::error::source::Diagnostic;
use crate::schema::syntax::{Expr, ExprKind, Length, Name, Type, TypeKind};
use crate::schema::yaml::Node;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "id", "type", "contents", "size", "size-eos", "terminator", "include", "consume", "eos-error", "pad-right",
    "process", "encoding", "enum", "parent", "repeat", "repeat-expr", "repeat-until", "valid", "if", "pos", "io",
    "value", "doc", "doc-ref",
];
const VALUE_KEYS: &[&str] = &["value", "enum", "if", "doc", "doc-ref"];

#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Section {
    Seq,
    Instance,
}

impl Reader<'_, '_> {
    pub(super) fn attribute(&mut self, node: &Node, section: Section, defaults: &Defaults) -> Option<Type> {
        self.check_attribute_keys(node, section);
        let condition = node.get("if").and_then(|condition| nodes::expr(condition, self.cx));
        let ty = match node.get("value").filter(|_| section == Section::Instance) {
            Some(value) => {
                let kind = TypeKind::Value(nodes::expr(value, self.cx)?);
                self.with_enum(node, Type { kind, span: value.span })?
            }
            None => self.stored(node, section, defaults)?,
        };
        Some(match condition {
            Some(condition) => wrap(ty, |inner| TypeKind::If { condition, inner }),
            None => ty,
        })
    }

    /// An attribute that reads bytes.
    fn stored(&mut self, node: &Node, section: Section, defaults: &Defaults) -> Option<Type> {
        let content = self.content(node, defaults);
        let check = node.get("valid").and_then(|check| valid::parse(check, node, self.cx));
        let length = self.repeat(node);
        let [offset, data] = ["pos", "io"].map(|key| nodes::expr(node.get(key)?, self.cx));

        let mut ty = content?;
        if let Some(check) = check {
            ty = wrap(ty, |inner| TypeKind::Checked { check, inner });
        }
        if let Some(length) = length {
            ty = wrap(ty, |item| TypeKind::Array { item, length, key: None, name: None });
        }
        if section == Section::Instance {
            let offset = Some(offset.unwrap_or_else(|| current_position(data.clone(), &ty)));
            ty = wrap(ty, |inner| TypeKind::At { offset, data, inner });
        }
        Some(ty)
    }

    fn repeat(&mut self, node: &Node) -> Option<Length> {
        let kind = node.get("repeat")?;
        let key =
            self.cx.choice(kind, &[("eos", None), ("expr", Some("repeat-expr")), ("until", Some("repeat-until"))]);
        let Some(key) = key? else { return Some(Length::ToEnd) };
        let Some(value) = node.get(key) else {
            self.cx.error(kind.span, format!("this kind of `repeat` needs a `{key}`"));
            return Some(Length::ToEnd);
        };
        let length = if key == "repeat-expr" { Length::Clamped } else { Length::Until };
        Some(nodes::expr(value, self.cx).map_or(Length::ToEnd, length))
    }

    /// `ty`, as the enum that `node` names, if it names one.
    pub(super) fn with_enum(&mut self, node: &Node, ty: Type) -> Option<Type> {
        let Some(name) = node.get("enum") else { return Some(ty) };
        match self.cx.parse(name, "the name of an enum", |snippet| snippet.ty())?.kind {
            TypeKind::Named { path, args, .. } if args.is_empty() => Some(wrap(ty, |of| TypeKind::Enum { path, of })),
            _ => self.cx.expect(name, "the name of an enum", None),
        }
    }

    fn check_attribute_keys(&mut self, node: &Node, section: Section) {
        self.cx.check_keys(node, KEYS);
        let class = Class::of(node);
        for (key, _) in node.as_map().unwrap_or_default() {
            let Some(word) = key.as_str().filter(|word| KEYS.contains(word)) else { continue };
            if let Some(reason) = misplaced(word, node, section, class) {
                self.cx.report(Diagnostic::new(key.span, format!("`{word}` cannot be used here")).with_help(reason));
            }
        }
    }
}

/// Why a known key does not belong in this attribute, if it does not.
fn misplaced(key: &str, node: &Node, section: Section, class: Class) -> Option<&'static str> {
    if section == Section::Instance && node.get("value").is_some() {
        return (!VALUE_KEYS.contains(&key)).then_some("beside `value` stand only `enum`, `if`, `doc` and `doc-ref`");
    }
    let repeat = node.get("repeat").and_then(Node::as_str);
    let is_number = matches!(class, Class::Integer | Class::Float);
    Some(match key {
        "pos" | "io" | "value" if section == Section::Seq => "move the field from `seq` to `instances`",
        "repeat-expr" if repeat != Some("expr") => "it goes with `repeat: expr`",
        "repeat-until" if repeat != Some("until") => "it goes with `repeat: until`",
        "enum" if class != Class::Integer => "only a field whose `type` is an integer can have an `enum`",
        "encoding" if class != Class::Text => "only `str` and `strz` have an encoding; a switch takes that of `meta`",
        "size" | "size-eos" | "pad-right" | "process" if is_number => "a number's type gives its size and its form",
        "process" if class == Class::Text => "read bytes, then convert them with `to_s` in an instance",
        "parent" if is_number || class == Class::Text => "only a user type has a parent",
        "contents" if class != Class::Bytes => "`contents` takes the place of `type`",
        "valid" if node.get("contents").is_some() => "`contents` already says what the bytes must be",
        _ => return None,
    })
}

fn wrap(inner: Type, kind: impl FnOnce(Box<Type>) -> TypeKind) -> Type {
    Type { span: inner.span, kind: kind(Box::new(inner)) }
}

/// Where an instance with no `pos` is read: wherever its stream stands.
fn current_position(stream: Option<Expr>, Type { span, .. }: &Type) -> Expr {
    let stream = stream.unwrap_or(Expr { kind: ExprKind::Name("_io".to_owned()), span: *span });
    let span = stream.span;
    Expr { kind: ExprKind::Member(Box::new(stream), Name { text: "pos".to_owned(), span }), span }
}
