//! A game's own entry types. `SF64:OBJECT_INIT` is the type `ObjectInit` of the user's schema `sf64`.

use super::entry::{Entry, listed};
use super::{named, number};
use crate::schema::front::Context;
use crate::schema::syntax::{Argument, Expr, ExprKind, Module, Name, Type, TypeDecl};
use crate::schema::yaml::Node;

/// The user's schema for a game.
pub(crate) struct Game<'m> {
    pub(crate) name: String,
    pub(crate) module: &'m Module,
    /// Its place in the list of loaded modules.
    pub(crate) index: usize,
}

#[derive(Copy, Clone)]
pub(super) struct OwnType<'m> {
    game: &'m str,
    declared: &'m TypeDecl,
}

/// The schema's name and the type's.
pub(super) fn split(written: &str) -> Option<(String, &str)> {
    let (game, ty) = written.split_once(':')?;
    game.chars().all(|c| c.is_ascii_alphanumeric() || c == '_').then(|| (game.to_lowercase(), ty))
}

/// The name of the schema for each entry that is of a game's own type.
pub(crate) fn games_of(config: &Node) -> impl Iterator<Item = String> {
    listed(config).filter_map(|(_, entry)| Some(split(entry.get("type")?.as_str()?)?.0))
}

pub(super) fn find<'m>(games: &'m [Game], written: &str) -> Option<OwnType<'m>> {
    let letters = |name: &str| name.replace(['_', ':'], "").to_lowercase();
    let (game, wanted) = split(written).map(|(game, ty)| (game, letters(ty)))?;
    let game = games.iter().find(|known| known.name == game)?;
    // Those of a `.ksy` are inside its one type.
    let mut types = game.module.types.iter().flat_map(|ty| ty.types.iter().chain([ty]));
    Some(OwnType { game: &game.name, declared: types.find(|ty| letters(&ty.name.text) == wanted)? })
}

impl OwnType<'_> {
    /// Each param gets the entry's key of its name; `segment` is the number of the segment that the entry lies in.
    pub(super) fn of(self, entry: &Entry, segment: u32, cx: &mut Context) -> Option<Type> {
        let span = entry.name.span;
        let argument = |name: &str, cx: &mut Context| match entry.node.get(name) {
            None if name == "segment" => Some(number(segment, span)),
            _ => constant(cx.required(entry.node, name)?, cx),
        };
        let params = self.declared.params.iter();
        let args = params.map(|param| Some(Argument { name: None, value: argument(&param.name.text, cx)? }));
        let path = [self.game, &self.declared.name.text].map(|text| Name { text: text.to_owned(), span });
        Some(named(path.into(), args.collect::<Option<_>>()?))
    }
}

fn constant(node: &Node, cx: &mut Context) -> Option<Expr> {
    let kind = match (node.as_list(), node.as_int(), node.as_bool(), node.as_float()) {
        (Some(items), ..) => ExprKind::List(items.iter().map(|item| constant(item, cx)).collect::<Option<_>>()?),
        _ if !node.is_plain() => ExprKind::Text(cx.str(node)?.to_owned()),
        (_, Some(_), ..) => ExprKind::Int(cx.int(node)?),
        (_, _, Some(truth), _) => ExprKind::Bool(truth),
        (_, _, _, Some(float)) => ExprKind::Float(float),
        _ => ExprKind::Text(cx.str(node)?.to_owned()),
    };
    Some(Expr { kind, span: node.span })
}
