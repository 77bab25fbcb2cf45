//! The entries of `types`, `functions`, `enums` and `flags`.

use super::{declared_name, doc, entries, field, hints, values};
use crate::error::source::Diagnostic;
use crate::ir::Endian;
use crate::schema::front::Context;
use crate::schema::syntax::{Body, EnumDecl, Field, Function, Name, Packing, Param, Struct, Type, TypeDecl, TypeKind};
use crate::schema::yaml::Node;

const STRUCT_KEYS: [&str; 10] = ["fields", "doc", "params", "endian", "bits", "size", "align", "pack", "fill", "show"];

pub(super) fn types(node: Option<&Node>, cx: &mut Context) -> Vec<TypeDecl> {
    entries(node, cx).filter_map(|(key, node)| type_declaration(key, node, cx)).collect()
}

fn type_declaration(key: &Node, node: &Node, cx: &mut Context) -> Option<TypeDecl> {
    let body = body(key, node, cx);
    let params = entries(node.get("params"), cx)
        .filter_map(|(key, ty)| Some(Param { ty: field::description(ty, &[], cx), name: declared_name(key, cx)? }))
        .collect();
    let helpers = entries(node.get("let").filter(|_| matches!(body, Body::Alias(_))), cx)
        .filter_map(|(key, node)| Some(Field { hidden: true, ..field::field(key, node, cx)? }))
        .collect();
    let (name, generics) = cx.parse(key, "a type's name", |snippet| snippet.type_heading())?;
    Some(TypeDecl { name, doc: doc(node, cx), generics, params, helpers, body, types: Vec::new(), enums: Vec::new() })
}

fn body(key: &Node, node: &Node, cx: &mut Context) -> Body {
    if node.get("fields").is_some() {
        return Body::Struct(structure(node, cx));
    }
    if node.as_str().is_some() || field::KINDS.iter().any(|kind| node.get(kind).is_some()) {
        return Body::Alias(field::description(node, &["params", "let"], cx));
    }
    let mut keys = node.as_map().unwrap_or_default().iter().filter_map(|(key, _)| key.as_str());
    let help = match keys.find(|key| crate::error::source::closest(key, ["fields"]).is_some()) {
        Some(slip) => format!("did you mean `fields` for `{slip}`?"),
        None => "indent a struct's fields under `fields:`; to name another type, give `type:`".to_owned(),
    };
    cx.report(Diagnostic::new(key.span, format!("the type {} has no `fields`", key.describe())).with_help(help));
    Body::Alias(field::placeholder(key.span))
}

fn structure(node: &Node, cx: &mut Context) -> Struct {
    cx.check_keys(node, &STRUCT_KEYS);
    Struct {
        fields: entries(node.get("fields"), cx).filter_map(|(key, node)| field::field(key, node, cx)).collect(),
        packing: packing(node, cx),
        endian: node.get("endian").and_then(|order| values::byte_order(order, cx)),
        size: node.get("size").and_then(|size| cx.expr(size)),
        show: node.get("show").and_then(|show| cx.expr(show)),
    }
}

/// The `align`, `pack`, `bits` and `fill` of a struct or of the whole schema.
pub(super) fn packing(node: &Node, cx: &mut Context) -> Packing {
    let mut packing = Packing {
        greatest: node.get("pack").and_then(|pack| values::alignment(pack, "a number of bytes above 0", cx)),
        bits: node.get("bits").and_then(|bits| cx.choice(bits, &[("lsb", Endian::Little), ("msb", Endian::Big)])),
        fill: hints::fill(node, cx),
        target_align: node
            .get("target_align")
            .and_then(|align| values::alignment(align, "a number of bytes above 0", cx)),
        ..Packing::default()
    };
    if let Some(align) = node.get("align") {
        match align.as_str() {
            Some("natural") => packing.natural = Some(true),
            Some("packed") => packing.natural = Some(false),
            _ => packing.least = values::alignment(align, "`natural`, `packed` or a number of bytes above 0", cx),
        }
    }
    packing
}

pub(super) fn functions(node: Option<&Node>, cx: &mut Context) -> Vec<Function> {
    entries(node, cx).filter_map(|(key, node)| function(key, node, cx)).collect()
}

fn function(key: &Node, node: &Node, cx: &mut Context) -> Option<Function> {
    let name = declared_name(key, cx)?;
    if !node.as_str().is_some_and(|text| text.contains("=>")) {
        let error = Diagnostic::new(node.span, format!("the function `{}` needs its params and `=>`", name.text));
        cx.report(error.with_help("write it in quotes, as in '(w, h) => w * h'"));
        return None;
    }
    let (params, body) = cx.parse(node, "a function", |snippet| snippet.function())?;
    Some(Function { name, params, body })
}

pub(super) fn enums(node: Option<&Node>, flags: bool, cx: &mut Context) -> Vec<EnumDecl> {
    entries(node, cx).filter_map(|(key, node)| enum_declaration(key, node, flags, cx)).collect()
}

fn enum_declaration(key: &Node, node: &Node, flags: bool, cx: &mut Context) -> Option<EnumDecl> {
    let (mut ty, mut members) = (None, Vec::new());
    if node.get("type").or(node.get("values")).is_some() {
        cx.check_keys(node, &["type", "values", "doc"]);
        ty = cx.required(node, "type").and_then(|ty| cx.ty(ty));
        members = cx.required(node, "values").map(|values| enum_members(values, flags, cx)).unwrap_or_default();
    } else {
        let error = Diagnostic::new(key.span, format!("{} needs a `type` and `values`", key.describe()));
        cx.report(error.with_help("write { type: u8, values: { first: 1, second: 2 } }"));
    }
    let stand_in =
        Type { kind: TypeKind::Int { size: 8, signed: false, endian: Some(Endian::Little) }, span: key.span };
    Some(EnumDecl { name: declared_name(key, cx)?, ty: Some(ty.unwrap_or(stand_in)), flags, members })
}

/// A map of names to numbers, or a list of names for the values, or the bits, from 0 up.
fn enum_members(values: &Node, flags: bool, cx: &mut Context) -> Vec<(Name, i128)> {
    let Some(names) = values.as_list() else {
        return entries(Some(values), cx).filter_map(|(key, value)| enum_member(key, value, cx)).collect();
    };
    if let Some(extra) = names.get(64).filter(|_| flags) {
        cx.error(extra.span, "flags have at most 64 bits");
        return Vec::new();
    }
    (0..).zip(names).filter_map(|(n, name)| Some((cx.name(name)?, if flags { 1 << n } else { n }))).collect()
}

fn enum_member(key: &Node, value: &Node, cx: &mut Context) -> Option<(Name, i128)> {
    if let (Some(number), Some(name), None) = (key.as_int(), value.as_str(), value.as_int()) {
        let error = Diagnostic::new(key.span.to(value.span), "a member's name comes before its value");
        cx.report(error.with_help(format!("write `{name}: {number}`")));
        return Some((cx.name(value)?, number));
    }
    Some((cx.name(key)?, cx.int(value).unwrap_or(0)))
}
