//! The values that a schema gives where a tree has none: `default`, and the `write` of a typedef.

use super::{Wanted, Writer};
use crate::edit::check::compare::is_same;
use crate::edit::convert::{datum_of, evaluate, tree_of};
use crate::edit::fixup::formulas;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::tree::Tree;
use crate::interp::{Datum, Node, Site};
use crate::ir::{Expr, Hints, ShapeId};
use crate::value::{Kind, Value};

impl<'a> Writer<'a> {
    /// What to write for a value that the tree lacks. A fixup is zeros for now.
    pub(super) fn or_default(&self, id: ShapeId, site: &Site, wanted: Wanted<'a>) -> Result<Wanted<'a>> {
        let default = self.program[id].hints.as_ref().and_then(|hints| hints.default.as_ref());
        match (wanted, default) {
            (Wanted::Given(_), _) => Ok(wanted),
            (_, Some(default)) => self.tree_for(default, site, Datum::Null).map(Wanted::Given).map_err(|refusal| {
                self.refuse(
                    site,
                    wanted,
                    refusal.with_help("that is from its `default`, which sees the fields before it"),
                )
            }),
            _ if formulas(self.program, id).is_empty() => Ok(wanted),
            _ => Ok(Wanted::Blank(wanted.span())),
        }
    }

    /// The value of a typedef's stored field, where the typedef is to show `shown`.
    pub(in crate::edit) fn stored_part(
        &self,
        expr: &Expr,
        hints: &Hints,
        site: &Site,
        shown: Tree<'a>,
    ) -> Result<Tree<'a>> {
        let part = datum_of(self.program, shown, hints.scalar).and_then(|value| self.tree_for(expr, site, value));
        part.map_err(|refusal| self.refuse(site, Wanted::Given(shown), refusal))
    }

    /// Refuses a value that a typedef's `write` could not store exactly.
    pub(in crate::edit) fn check_shown(&self, shown: Value, tree: Tree<'a>) -> Result<Node> {
        if is_same(shown, tree) {
            return Ok(shown.child.node);
        }
        let refusal = Refusal::new(format!("its type cannot store {}", tree.describe()));
        let nearest = match shown.kind() {
            Kind::Array | Kind::Struct => "one of its items would read back differently".to_owned(),
            Kind::Error(error) => error.message.clone(),
            _ => format!("the nearest is {}", tree_of(shown).root().spelling().unwrap_or_default()),
        };
        Err(self.refuse(&shown.child.site, Wanted::Given(tree), refusal.with_help(nearest)))
    }

    fn tree_for(&self, expr: &Expr, site: &Site, local: Datum) -> Result<Tree<'a>> {
        let trees = &self.attempt.trees;
        Ok(trees[trees.push(tree_of(evaluate(self.document, expr, site, local)?))].root())
    }
}
