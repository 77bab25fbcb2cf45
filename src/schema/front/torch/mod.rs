//! The front end for Torch's asset configs, which say what lies where in a Nintendo 64 ROM.
//!
//! A config becomes one struct with a field for each entry. The types of those fields are in the
//! bundled schemas `n64` and `garr`.

mod asset;
mod memory;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use self::asset::Kind;
use self::memory::AddressSpace;
use super::Context;
use crate::error::source::{Diagnostic, Span};
use crate::ir::Endian;
use crate::schema::grammar::Snippet;
use crate::schema::syntax::{
    Body, Dialect, Expr, ExprKind, Field, Import, Layout, Module, Name, Struct, Type, TypeDecl,
};
use crate::schema::yaml::Node;

const SETTINGS_KEY: &str = ":config";
/// Keys that mark an entry as packed in a way that only Torch unpacks.
const FOREIGN_PACKINGS: [&str; 2] = ["tkmk00", "bkzip"];

/// An entry that can be read.
struct Entry<'n> {
    name: Name,
    kind: Kind,
    node: &'n Node,
    offset: &'n Node,
}

/// Whether `root` has the shape of a config: a list or a map of entries with `type` and `offset`.
pub(crate) fn is_config(root: &Node) -> bool {
    let is_entry = |node: &Node| node.get("type").and(node.get("offset")).is_some();
    root.get(SETTINGS_KEY).is_some() || listed(root).any(|(_, node)| is_entry(node))
}

/// Whether `root` is a project's config.yml, which lists ROMs and no assets.
pub(crate) fn is_project(root: &Node) -> bool {
    listed(root).any(|(_, rom)| rom.get("path").and(rom.get("config")).is_some())
}

/// Reads as much of a config as can be read; its mistakes are left in `cx`.
pub(crate) fn parse(root: &Node, cx: &mut Context) -> Option<Module> {
    let span = Span { end: root.span.start, ..root.span };
    let (entries, skipped) = entries(root, cx);
    let mut memory = AddressSpace::new(root.get(SETTINGS_KEY), &entries, span, cx);
    let mut notices = Vec::from_iter(skipped);
    let (mut fields, mut unreadable) = (Vec::new(), Vec::new());
    for entry in &entries {
        match cx.attempt(|cx| asset::read(entry, root, &entries, &mut memory, &mut notices, cx)) {
            Ok(ty) => fields.push(field(entry.name.clone(), ty)),
            Err(mistakes) => unreadable.extend(mistakes.into_iter().map(|mistake| (&entry.name, mistake))),
        }
    }
    // One entry does not spoil the others. Where none is left, its mistakes are the config's.
    if fields.is_empty() {
        unreadable.into_iter().for_each(|(_, mistake)| cx.report(mistake));
    } else {
        notices.extend(skipped_for_mistakes(unreadable));
    }
    fields.extend(memory.into_fields());

    let name = |text: &str| Name { text: text.to_owned(), span };
    let layout = |name: &str, endian| Layout { name: name.to_owned(), endian, ..Layout::default() };
    let assets = TypeDecl {
        name: name("Assets"),
        doc: None,
        generics: Vec::new(),
        params: Vec::new(),
        helpers: Vec::new(),
        body: Body::Struct(Struct { fields, ..Struct::default() }),
        types: Vec::new(),
        enums: Vec::new(),
    };
    Some(Module {
        imports: ["n64", "garr"].map(|path| Import { path: name(path), optional: false, module: None }).into(),
        layouts: vec![layout("be32", Endian::Big), layout("le32", Endian::Little)],
        types: vec![assets],
        notices,
        ..Module::new(name(cx.stem), Dialect::Native, &super::native::RULES)
    })
}

/// One notice for each distinct mistake.
fn skipped_for_mistakes(unreadable: Vec<(&Name, Diagnostic)>) -> impl Iterator<Item = String> {
    let mut by_cause = IndexMap::<_, Vec<_>>::new();
    for (name, Diagnostic { message, help, .. }) in unreadable {
        by_cause.entry(message + &help.map(|help| format!("; {help}")).unwrap_or_default()).or_default().push(name);
    }
    by_cause.into_iter().map(|(cause, names)| match names.len() - 1 {
        0 => format!("skipped `{}`: {cause}", names[0].text),
        more => format!("skipped `{}` and {more} more: {cause}", names[0].text),
    })
}

/// Each entry, with its key if the config is a map.
fn listed(root: &Node) -> impl Iterator<Item = (Option<&Node>, &Node)> {
    let items = root.as_list().unwrap_or_default().iter().map(|node| (None, node));
    let pairs = root.as_map().unwrap_or_default().iter().filter(|(key, _)| key.as_str() != Some(SETTINGS_KEY));
    items.chain(pairs.map(|(key, node)| (Some(key), node)))
}

/// The entries that can be read, and a notice of the others.
fn entries<'n>(root: &'n Node, cx: &mut Context) -> (Vec<Entry<'n>>, Option<String>) {
    let (mut entries, mut names) = (Vec::new(), FxHashSet::default());
    let (mut skipped, mut reasons) = (0, BTreeSet::new());
    for (key, node) in listed(root) {
        let written = node.get("type").and_then(Node::as_str).unwrap_or("no type").to_uppercase();
        let (kind, offset) = match (Kind::named(&written), node.get("offset")) {
            (Some(kind), Some(offset)) => (kind, offset),
            (kind, _) => {
                skipped += 1;
                reasons.insert(if kind.is_some() { format!("{written} with no offset") } else { written });
                continue;
            }
        };
        if let Some(packing) = FOREIGN_PACKINGS.iter().find(|&key| node.get(key).is_some()) {
            skipped += 1;
            reasons.insert(format!("{written} packed as {packing}"));
            continue;
        }
        let name = match key.or(node.get("symbol")) {
            Some(name) => cx.name(name),
            None => {
                cx.int(offset).map(|at| Name { text: format!("{}_{at:X}", written.to_lowercase()), span: offset.span })
            }
        };
        let Some(name) = name else { continue };
        if names.insert(name.text.clone()) {
            entries.push(Entry { name, kind, node, offset });
        } else {
            let error = Diagnostic::new(name.span, format!("two entries are named `{}`", name.text));
            cx.report(error.with_help("give this one a `symbol` of its own"));
        }
    }
    let noun = if skipped == 1 { "entry" } else { "entries" };
    let reasons = Vec::from_iter(reasons).join(", ");
    (entries, (skipped > 0).then(|| format!("skipped {skipped} {noun} that only Torch can read: {reasons}")))
}

fn field(name: Name, ty: Type) -> Field {
    Field { name, ty, doc: None, hidden: false, inline: false, instance: false }
}

/// A native type that this front end spelt, placed at `span`.
fn native_type(text: &str, span: Span) -> Type {
    let snippet = Snippet { text, dialect: Dialect::Native, locate: &|_| span };
    snippet.ty().expect("made of fixed words and numbers")
}

fn number(value: u32, span: Span) -> Expr {
    Expr { kind: ExprKind::Int(value.into()), span }
}

/// The value of an entry's key, which is an address, a count or a size.
fn word(node: &Node, cx: &mut Context) -> Option<u32> {
    cx.expect(node, "a number from 0 to 0xFFFFFFFF", node.as_int().and_then(|value| value.try_into().ok()))
}
