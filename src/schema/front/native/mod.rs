//! The front end for native schemas: those with a `format:` key.

mod declarations;
mod field;
mod hints;
#[cfg(test)]
mod json_schema_tests;
mod prelude;
#[cfg(test)]
mod tests;
mod values;
mod wrappers;

pub(crate) use values::detect;

pub(crate) use self::prelude::RULES;
use super::Context;
use crate::error::source::Diagnostic;
use crate::schema::syntax::{Dialect, Import, Input, Layout, Module, Name};
use crate::schema::yaml::Node;

const KEYS: &[&str] = &[
    "format",
    "doc",
    "endian",
    "pointer",
    "layouts",
    "align",
    "pack",
    "bits",
    "fill",
    "resizable",
    "target_align",
    "encoding",
    "root",
    "types",
    "enums",
    "flags",
    "constants",
    "functions",
    "imports",
    "inputs",
    "detect",
    "summary",
];

/// Reads as much of a schema as can be read; its mistakes are left in `cx`.
pub(crate) fn parse(root: &Node, cx: &mut Context) -> Option<Module> {
    cx.map(root)?;
    cx.check_keys(root, KEYS);
    let name = cx.required(root, "format").and_then(|name| cx.name(name));
    let mut enums = declarations::enums(root.get("enums"), false, cx);
    enums.extend(declarations::enums(root.get("flags"), true, cx));
    let imports = root.get("imports").map(Node::one_or_many).unwrap_or_default();
    let mut module = Module {
        name: name.unwrap_or_else(|| Name { text: cx.stem.to_owned(), span: root.span }),
        dialect: Dialect::Native,
        doc: doc(root, cx),
        imports: imports
            .iter()
            .filter_map(|path| Some(Import { path: cx.name(path)?, optional: false, module: None }))
            .collect(),
        layouts: layouts(root, cx),
        detects_layout: true,
        root: root.get("root").and_then(|name| cx.name(name)),
        types: declarations::types(root.get("types"), cx),
        enums,
        constants: values::constants(entries(root.get("constants"), cx), cx),
        functions: declarations::functions(root.get("functions"), cx),
        is_resizable: root.get("resizable").and_then(|flag| cx.bool(flag)).unwrap_or(true),
        inputs: entries(root.get("inputs"), cx).filter_map(|(key, value)| input(key, value, cx)).collect(),
        summary: root.get("summary").and_then(|node| cx.expr(node)),
        defaults: declarations::packing(root, cx),
        encoding: root.get("encoding").and_then(|name| cx.name(name)),
        notices: Vec::new(),
        rules: &RULES,
        opaque_types: false,
    };
    for name in std::mem::take(&mut cx.held) {
        let declared = module.types.iter().map(|ty| &ty.name).chain(module.enums.iter().map(|names| &names.name));
        let mut known = declared.chain(module.imports.iter().map(|import| &import.path));
        if name.text != "auto" && known.all(|known| known.text != name.text) {
            module.imports.push(Import { path: name, optional: true, module: None });
        }
    }
    // Only its mistakes matter here: choosing a bundled schema reads this key by itself.
    if let Some(node) = root.get("detect") {
        detect(node, cx);
    }
    // A schema of enums, constants or functions alone is there to be imported.
    if module.types.is_empty() && module.enums.is_empty() && module.constants.is_empty() && module.functions.is_empty()
    {
        if cx.required(root, "types").is_some_and(|types| types.as_map().is_some()) {
            cx.error(module.name.span, "this schema declares no type");
        }
        return None;
    }
    Some(module)
}

/// The top-level `endian` and `pointer` are the only layout, or the defaults of those named.
fn layouts(root: &Node, cx: &mut Context) -> Vec<Layout> {
    let base = platform(root, &Layout::default(), cx);
    let named: Vec<Layout> = entries(root.get("layouts"), cx)
        .filter_map(|(key, node)| {
            let own = entries(Some(node), cx).filter(|(key, _)| !matches!(key.as_str(), Some("endian" | "pointer")));
            let constants = values::constants(own, cx);
            constants.iter().for_each(|(name, _)| check_not_misspelt(name, node, cx));
            Some(Layout { name: cx.name(key)?.text, constants, ..platform(node, &base, cx) })
        })
        .collect();
    if named.is_empty() { vec![base] } else { named }
}

/// Any other key of a layout is a constant, so a slip in one of its own two would pass unseen.
fn check_not_misspelt(constant: &Name, layout: &Node, cx: &mut Context) {
    let missing = ["endian", "pointer"].into_iter().filter(|key| layout.get(key).is_none());
    if let Some(key) = missing.into_iter().find(|key| strsim::osa_distance(key, &constant.text) == 1) {
        let error = Diagnostic::new(constant.span, format!("unknown key `{}`", constant.text));
        cx.report(error.with_help(format!("did you mean `{key}`?")));
    }
}

fn platform(node: &Node, base: &Layout, cx: &mut Context) -> Layout {
    let endian = node.get("endian").and_then(|endian| cx.choice(endian, &values::ENDIANS));
    let pointer = node.get("pointer").and_then(|width| {
        let bytes = width.as_int().filter(|bytes| (1..=8).contains(bytes));
        cx.expect(width, "a pointer's width in bytes, from 1 to 8", bytes.map(|bytes| bytes as u8))
    });
    Layout { endian: endian.unwrap_or(base.endian), pointer: pointer.unwrap_or(base.pointer), ..base.clone() }
}

fn input(key: &Node, node: &Node, cx: &mut Context) -> Option<Input> {
    let ty = field::description(node, &["many"], cx);
    Some(Input { name: declared_name(key, cx)?, ty, many: flag(node, "many", cx) })
}

/// The entries of a map that may be absent, without the user's own `x-` keys.
fn entries<'n>(map: Option<&'n Node>, cx: &mut Context) -> impl Iterator<Item = &'n (Node, Node)> + use<'n> {
    let all = map.and_then(|map| cx.map(map)).unwrap_or_default();
    all.iter().filter(|(key, _)| !key.as_str().is_some_and(|key| key.starts_with("x-")))
}

/// A key that declares a name. It is kept even if it is a bad one, so that its uses are no further errors.
fn declared_name(key: &Node, cx: &mut Context) -> Option<Name> {
    let name = cx.name(key)?;
    let error = |message: &str| Diagnostic::new(name.span, format!("`{}` {message}", name.text));
    if name.text.starts_with('_') {
        cx.report(
            error("starts with `_`, which is kept for built-in names")
                .with_help("drop the `_`; a field that needs no name is `_`, `_1`, `_2`…"),
        );
    } else if let Some((stem, count)) = name.text.split_once('[') {
        cx.report(error("is not a name").with_help(format!("the brackets follow the type: `{stem}: T[{count}`")));
    } else if !crate::schema::grammar::is_name(&name.text) {
        cx.report(error("is not a name").with_help("a name starts with a letter and has only letters, digits and `_`"));
    }
    Some(name)
}

fn doc(node: &Node, cx: &mut Context) -> Option<String> {
    let doc = node.get("doc").filter(|doc| !doc.is_null())?;
    Some(cx.str(doc)?.trim_end().to_owned())
}

fn flag(node: &Node, key: &str, cx: &mut Context) -> bool {
    node.get(key).and_then(|value| cx.bool(value)).unwrap_or(false)
}
