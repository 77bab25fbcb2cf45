//! The front end for Kaitai Struct's `.ksy` files, as of its version 0.11.

mod attribute;
mod content;
mod detect;
mod enums;
mod meta;
mod nodes;
#[cfg(test)]
mod tests;
mod valid;

use std::collections::HashSet;

use self::attribute::Section;
pub(crate) use self::detect::detect;
use self::meta::Defaults;
use super::Context;
use crate::error::source::Diagnostic;
use crate::schema::grammar::Snippet;
use crate::schema::syntax::{
    Body, Dialect, Field, Import, Length, Module, Name, Param, Prelude, Rules, Struct, Type, TypeDecl, TypeKind, kaitai,
};
use crate::schema::yaml::Node;

const TYPE_KEYS: &[&str] = &["meta", "params", "seq", "instances", "types", "enums", "to-string", "doc", "doc-ref"];
const PARAM_KEYS: &[&str] = &["id", "type", "enum", "doc", "doc-ref"];

static RULES: Rules = Rules {
    language: "Kaitai Struct",
    separator: "::",
    // No declaration hides a built-in type, so those are lowered before the resolver sees them.
    prelude: Prelude {
        find: |_| None,
        common: &["u1", "u2", "u4", "u8", "s1", "s2", "s4", "s8", "f4", "f8", "str", "strz"],
        advice,
    },
    lexical: true,
    static_types: true,
    strict: true,
    late_errors: true,
};

/// Reads a whole `.ksy`. Parts with mistakes are reported to `cx` and left out.
pub(crate) fn parse(root: &Node, cx: &mut Context) -> Option<Module> {
    cx.expect(root, "a map with `meta` and `seq`", root.as_map())?;
    let meta = cx.required(root, "meta").filter(|meta| meta.as_map().is_some());
    let name = meta.and_then(|meta| cx.required(meta, "id")).and_then(|id| nodes::id(id, "a schema", cx));
    let name = name.unwrap_or_else(|| Name { text: cx.stem.to_owned(), span: root.span });

    let mut reader = Reader { cx, imports: Vec::new(), declared: HashSet::new(), used: Vec::new() };
    let top = reader.type_decl(name.clone(), root, &Defaults::default())?;
    let opaque_types = meta.and_then(|meta| meta.get("ks-opaque-types")).and_then(Node::as_bool);
    if opaque_types != Some(false) {
        reader.import_opaque_types();
    }
    Some(Module {
        doc: meta.and_then(|meta| meta.get("title")?.as_str()).map(str::to_owned).or_else(|| top.doc.clone()),
        imports: reader.imports,
        types: vec![top],
        opaque_types: opaque_types == Some(true),
        ..Module::new(name, Dialect::Kaitai, &RULES)
    })
}

/// What to write for a number whose size is given in bits.
fn advice(name: &str) -> Option<String> {
    let stem = name.strip_suffix("le").or(name.strip_suffix("be")).unwrap_or(name);
    match stem.split_at_checked(1).and_then(|(letter, bits)| Some((letter, bits.parse::<u32>().ok()?)))? {
        (letter @ ("u" | "s" | "f"), bits @ (16 | 32 | 64)) => {
            Some(format!("sizes are in bytes in a `.ksy`: write `{letter}{}{}`", bits / 8, &name[stem.len()..]))
        }
        _ => None,
    }
}

/// What is gathered from all over one file.
struct Reader<'c, 't> {
    cx: &'c mut Context<'t>,
    imports: Vec<Import>,
    /// The name of every type, however deeply nested.
    declared: HashSet<String>,
    /// The first part of every reference to a type.
    used: Vec<Name>,
}

impl Reader<'_, '_> {
    fn type_decl(&mut self, name: Name, node: &Node, inherited: &Defaults) -> Option<TypeDecl> {
        self.declared.insert(name.text.clone());
        self.cx.map(node)?;
        self.cx.check_keys(node, TYPE_KEYS);
        let (defaults, endian) = self.meta(node.get("meta"), inherited);

        let params = self.items(node, "params").filter_map(|(at, param)| self.param(at, param)).collect::<Vec<_>>();
        let mut fields = Vec::new();
        for (at, attribute) in self.items(node, "seq") {
            let name = self.optional_id(at, attribute, "a field");
            fields.extend(self.field(name, attribute, Section::Seq, &defaults));
        }
        for (key, instance) in self.entries(node, "instances") {
            let name = nodes::id(key, "an instance", self.cx);
            fields.extend(self.field(name, instance, Section::Instance, &defaults));
        }
        let names = params.iter().map(|param| &param.name).chain(fields.iter().map(|field| &field.name));
        nodes::check_unique(names, &format!("the type `{}`", name.text), self.cx);

        let types = self.entries(node, "types").iter().filter_map(|(key, nested)| {
            let name = nodes::id(key, "a type", self.cx)?;
            self.type_decl(name, nested, &defaults)
        });
        let types = types.collect();
        let enums = self.entries(node, "enums").iter().filter_map(|(key, members)| enums::parse(key, members, self.cx));
        let enums = enums.collect();
        let show = node.get("to-string").and_then(|text| nodes::expr(text, self.cx));
        let body = Body::Struct(Struct { fields, endian, show, ..Struct::default() });
        Some(TypeDecl {
            name,
            doc: nodes::doc(node, self.cx),
            generics: Vec::new(),
            params,
            helpers: Vec::new(),
            body,
            types,
            enums,
        })
    }

    fn field(&mut self, name: Option<Name>, node: &Node, section: Section, defaults: &Defaults) -> Option<Field> {
        self.cx.map(node)?;
        let doc = nodes::doc(node, self.cx);
        let ty = self.attribute(node, section, defaults);
        let instance = section == Section::Instance;
        Some(Field {
            name: name?,
            ty: ty?,
            doc,
            hidden: !instance && node.get("id").is_none(),
            inline: false,
            instance,
        })
    }

    fn param(&mut self, at: usize, node: &Node) -> Option<Param> {
        self.cx.map(node)?;
        self.cx.check_keys(node, PARAM_KEYS);
        nodes::doc(node, self.cx);
        let name = self.optional_id(at, node, "a param");
        let ty = match node.get("type") {
            Some(ty) => self.param_type(ty)?,
            None => Type { kind: TypeKind::Bytes, span: node.span },
        };
        Some(Param { name: name?, ty: self.with_enum(node, ty)? })
    }

    /// A type's name, with `[]` after it for an array.
    fn param_type(&mut self, node: &Node) -> Option<Type> {
        let (mut item, is_array) = self.cx.parse(node, "a type", |snippet| {
            let item = snippet.text.trim_end().strip_suffix("[]");
            Ok((Snippet { text: item.unwrap_or(snippet.text), ..snippet }.ty()?, item.is_some()))
        })?;
        if let TypeKind::Named { args, .. } = &item.kind
            && let Some(first) = args.first()
        {
            self.cx.report(Diagnostic::new(first.value.span, "the type of a param takes no arguments"));
        }
        kaitai::lower(&mut item);
        if let TypeKind::Named { path, .. } = &item.kind {
            self.used.extend(path.first().cloned());
        }
        if !is_array {
            return Some(item);
        }
        let kind = TypeKind::Array { item: Box::new(item), length: Length::ToEnd, key: None, name: None };
        Some(Type { kind, span: node.span })
    }

    /// The `id` of a list's item, or the name that Kaitai makes up from its place.
    fn optional_id(&mut self, at: usize, node: &Node, what: &str) -> Option<Name> {
        match node.get("id") {
            Some(id) => nodes::id(id, what, self.cx),
            None => Some(Name { text: format!("_unnamed{at}"), span: nodes::heading(node) }),
        }
    }

    /// The numbered items of the list under an optional key.
    fn items<'n>(&mut self, node: &'n Node, key: &str) -> impl Iterator<Item = (usize, &'n Node)> + use<'n> {
        node.get(key).and_then(|list| self.cx.list(list)).unwrap_or_default().iter().enumerate()
    }

    /// The entries of the map under an optional key.
    fn entries<'n>(&mut self, node: &'n Node, key: &str) -> &'n [(Node, Node)] {
        node.get(key).and_then(|map| self.cx.map(map)).unwrap_or_default()
    }

    /// Has each type that is neither declared nor imported looked for as a file.
    fn import_opaque_types(&mut self) {
        let stems = self.imports.iter().filter_map(|import| import.path.text.rsplit('/').next());
        self.declared.extend(stems.map(str::to_owned));
        for path in self.used.drain(..) {
            if self.declared.insert(path.text.clone()) {
                self.imports.push(Import { path, optional: true, module: None });
            }
        }
    }
}
