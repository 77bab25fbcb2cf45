//! The entries of one config.

use rustc_hash::FxHashSet;

use super::asset::{self, Kind};
use super::memory::{AddressSpace, Blocks};
use super::notices::Notices;
use super::palette::{self, Index};
use super::{Assets, Config, SETTINGS_KEY, field, game};
use crate::error::source::Diagnostic;
use crate::schema::front::Context;
use crate::schema::syntax::{Dialect, Field, Name};
use crate::schema::yaml::Node;

/// Keys that mark an entry as packed in a way that only Torch unpacks.
const FOREIGN_PACKINGS: [&str; 2] = ["tkmk00", "bkzip"];

/// An entry that can be read.
pub(super) struct Entry<'n> {
    pub(super) name: Name,
    pub(super) kind: Kind<'n>,
    pub(super) node: &'n Node,
    pub(super) offset: &'n Node,
}

/// A config, with its entries and its settings read.
pub(super) struct Table<'n> {
    pub(super) config: &'n Config,
    pub(super) entries: Vec<Entry<'n>>,
    pub(super) space: AddressSpace,
    pub(super) index: Index<'n>,
    /// For each entry that cannot be read, its type and what else is the cause.
    skipped: Vec<String>,
    /// Those that are not of one entry alone.
    pub(super) mistakes: Vec<Diagnostic>,
}

/// Whether `root` has the shape of a config: a list or a map of entries with `type` and `offset`.
pub(crate) fn is_config(root: &Node) -> bool {
    let is_entry = |node: &Node| node.get("type").and(node.get("offset")).is_some();
    root.get(SETTINGS_KEY).is_some() || listed(root).any(|(_, node)| is_entry(node))
}

/// Each entry, with its key if the config is a map.
pub(super) fn listed(root: &Node) -> impl Iterator<Item = (Option<&Node>, &Node)> {
    let items = root.as_list().unwrap_or_default().iter().map(|node| (None, node));
    let pairs = root.as_map().unwrap_or_default().iter().filter(|(key, _)| key.as_str() != Some(SETTINGS_KEY));
    items.chain(pairs.map(|(key, node)| (Some(key), node)))
}

pub(super) fn foreign_packing(entry: &Node) -> Option<&'static str> {
    FOREIGN_PACKINGS.into_iter().find(|key| entry.get(key).is_some())
}

impl<'n> Table<'n> {
    pub(super) fn of(config: &'n Config, assets: &'n Assets) -> Table<'n> {
        let mut cx = config.context();
        let (entries, skipped) = entries(&config.root, assets, &mut cx);
        let space = AddressSpace::new(config.root.get(SETTINGS_KEY), assets.segments, &mut cx);
        let index = Index::of(&config.root, &entries, &space);
        Table { config, entries, space, index, skipped, mistakes: cx.finish() }
    }

    /// A field for each entry that has no mistake. Notices have `prefix` before an entry's name.
    pub(super) fn fields(&self, prefix: &str, all: &[Table], blocks: &mut Blocks, notices: &mut Notices) -> Vec<Field> {
        let (mut fields, mut cx) = (Vec::new(), self.config.context());
        notices.skipped.extend_from_slice(&self.skipped);
        for entry in &self.entries {
            let name = || format!("{prefix}{}", entry.name.text);
            let palette = |blocks: &mut Blocks| {
                let found = palette::find(entry, self, all, blocks)?;
                found.map_err(|cause| notices.greys.push((name(), cause))).ok()
            };
            match cx.attempt(|cx| asset::read(entry, &self.space, blocks, palette, cx)) {
                Ok(ty) => fields.push(field(entry.name.clone(), ty)),
                Err(mistakes) => notices.mistakes.extend(mistakes.into_iter().map(|mistake| (name(), mistake))),
            }
        }
        fields
    }
}

impl Config {
    pub(super) fn context(&self) -> Context<'_> {
        Context::new(&self.name, &self.text, Dialect::Native)
    }
}

fn entries<'n>(root: &'n Node, assets: &'n Assets, cx: &mut Context) -> (Vec<Entry<'n>>, Vec<String>) {
    let (mut entries, mut skipped, mut names) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (key, node) in listed(root) {
        let written = node.get("type").and_then(Node::as_str).unwrap_or("no type").to_uppercase();
        let kind = Kind::named(&written).or_else(|| game::find(&assets.games, &written).map(Kind::Own));
        let (Some(kind), Some(offset), None) = (kind, node.get("offset"), foreign_packing(node)) else {
            skipped.push(match (kind, node.get("offset").and(foreign_packing(node))) {
                (None, _) => written,
                (Some(_), None) => format!("{written} with no offset"),
                (Some(_), Some(packing)) => format!("{written} packed as {packing}"),
            });
            continue;
        };
        let name = match key.or(node.get("symbol")) {
            Some(name) => cx.name(name),
            None => cx.int(offset).map(|at| {
                let text = format!("{}_{at:X}", written.to_lowercase().replace(':', "_"));
                Name { text, span: offset.span }
            }),
        };
        let Some(name) = name else { continue };
        if names.insert(name.text.clone()) {
            entries.push(Entry { name, kind, node, offset });
        } else {
            let error = Diagnostic::new(name.span, format!("two entries are named `{}`", name.text));
            cx.report(error.with_help("give this one a `symbol` of its own"));
        }
    }
    (entries, skipped)
}
