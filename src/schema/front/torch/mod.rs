//! The front end for Torch's asset configs, which say what lies where in a Nintendo 64 ROM.
//!
//! A config becomes one struct with a field for each entry, and a folder one struct with a field for each config. The
//! entries' types are in the bundled schemas `n64` and `garr`, or in the user's schema for the game.

mod asset;
mod entry;
mod game;
mod memory;
mod notices;
mod palette;
pub(crate) mod project;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::entry::Table;
pub(crate) use self::entry::is_config;
pub(crate) use self::game::{Game, games_of};
use self::memory::Blocks;
use self::notices::Notices;
use super::Context;
use crate::error::source::{Diagnostic, Span};
use crate::ir::Endian;
use crate::schema::grammar::Snippet;
use crate::schema::syntax::{
    Argument, Body, Dialect, Expr, ExprKind, Field, Import, Layout, Module, Name, Struct, Type, TypeDecl, TypeKind,
};
use crate::schema::yaml::Node;

const SETTINGS_KEY: &str = ":config";

/// One file of entries.
pub(crate) struct Config {
    /// Its path in the folder, with `/` and its extension.
    pub(crate) name: String,
    pub(crate) text: Arc<str>,
    pub(crate) root: Node,
    /// The places in [`Assets::configs`] of its `external_files`, or the path of one that could not be read.
    pub(crate) externals: Vec<Result<usize, String>>,
}

/// All that one schema is made of.
pub(crate) struct Assets<'a> {
    pub(crate) name: Name,
    pub(crate) is_folder: bool,
    pub(crate) configs: &'a [Config],
    /// So many of `configs` are read. The others only lend their palettes.
    pub(crate) shown: usize,
    /// The `segments` of the project's config.yml.
    pub(crate) segments: &'a [Node],
    pub(crate) games: Vec<Game<'a>>,
}

/// Reads as much as can be read. One entry does not spoil the others, nor one config a folder; where no entry is left,
/// their mistakes are the schema's.
pub(crate) fn parse(assets: &Assets) -> (Module, Vec<Diagnostic>) {
    let (span, mut notices) = (assets.name.span, Notices::default());
    let tables = Vec::from_iter(assets.configs.iter().map(|config| Table::of(config, assets)));
    let shown = &tables[..assets.shown];
    let names = match assets.is_folder {
        true => field_names(shown),
        false => shown[0].entries.iter().map(|entry| entry.name.text.as_str()).collect(),
    };
    let mut blocks = Blocks::new(&names, assets.is_folder, span);
    let (mut fields, mut types, mut mistakes) = (Vec::new(), Vec::new(), Vec::new());
    if assets.is_folder {
        for (table, name) in shown.iter().zip(names) {
            let own = match table.mistakes.first() {
                Some(mistake) => {
                    notices.mistakes.push((table.config.name.clone(), mistake.clone()));
                    continue;
                }
                None => table.fields(&format!("{name}."), &tables, &mut blocks, &mut notices),
            };
            if !own.is_empty() {
                let ty = Name { text: table.config.name.clone(), span: table.config.root.start() };
                fields.push(field(Name { text: name.to_owned(), span: ty.span }, named(vec![ty.clone()], Vec::new())));
                types.push(declare(ty, own));
            }
        }
    } else {
        fields = shown[0].fields("", &tables, &mut blocks, &mut notices);
        mistakes.clone_from(&shown[0].mistakes);
    }
    if fields.is_empty() {
        mistakes.extend(notices.mistakes.drain(..).map(|(_, mistake)| mistake));
    }
    notices.shared_segments = std::mem::take(&mut blocks.shared_segments);
    fields.extend(blocks.into_fields());

    let name = |text: &str| Name { text: text.to_owned(), span };
    let import = |path: &str, module| Import { path: name(path), optional: false, module };
    let games = assets.games.iter().map(|game| import(&game.name, Some(game.index)));
    let layout = |name: &str, endian| Layout { name: name.to_owned(), endian, ..Layout::default() };
    types.insert(0, declare(name("Assets"), fields));
    let module = Module {
        imports: [import("n64", None), import("garr", None)].into_iter().chain(games).collect(),
        layouts: vec![layout("be32", Endian::Big), layout("le32", Endian::Little)],
        detects_layout: false,
        types,
        notices: notices.into_lines(),
        ..Module::new(assets.name.clone(), Dialect::Native, &super::native::RULES)
    };
    (module, mistakes)
}

/// A config's field is named by its path. That keeps its extension only beside both `a.yaml` and `a.yml`.
fn field_names<'n>(tables: &[Table<'n>]) -> Vec<&'n str> {
    let mut taken = FxHashSet::default();
    let paths = tables.iter().map(|table| table.config.name.as_str());
    paths
        .map(|path| path.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| taken.insert(*stem)).unwrap_or(path))
        .collect()
}

fn declare(name: Name, fields: Vec<Field>) -> TypeDecl {
    let (doc, generics, params, helpers, types, enums) = Default::default();
    let body = Body::Struct(Struct { fields, ..Struct::default() });
    TypeDecl { name, doc, generics, params, helpers, body, types, enums }
}

fn field(name: Name, ty: Type) -> Field {
    Field { name, ty, doc: None, hidden: false, inline: false, instance: false }
}

fn named(path: Vec<Name>, args: Vec<Argument>) -> Type {
    Type { span: path[0].span, kind: TypeKind::Named { path, generics: Vec::new(), args, parent: None } }
}

/// A native type that this front end spelt, placed at `span`.
fn native_type(text: &str, span: Span) -> Type {
    let snippet = Snippet { text, dialect: Dialect::Native, locate: &|_| span };
    snippet.ty().expect("made of fixed words and numbers")
}

fn number(value: u32, span: Span) -> Expr {
    Expr { kind: ExprKind::Int(value.into()), span }
}

fn as_word(node: &Node) -> Option<u32> {
    node.as_int()?.try_into().ok()
}

/// The value of an entry's key, which is an address, a count or a size.
fn word(node: &Node, cx: &mut Context) -> Option<u32> {
    cx.expect(node, "a number from 0 to 0xFFFFFFFF", as_word(node))
}
