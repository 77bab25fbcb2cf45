//! Which case of a switch, and which codec, a value is written with.

use super::{Wanted, Writer};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::solve::Term;
use crate::edit::tree::Tree;
use crate::interp::{FaultId, Machine, Site};
use crate::ir::{Expr, Holds, Program, Role, ShapeId, ShapeKind, StructKind, Switch};

impl<'a> Writer<'a> {
    /// The case that the switch chooses. A hidden field that chooses may follow from this very value, and so not
    /// be right yet: then, if that case cannot hold the tree, it is the only one that can.
    pub(super) fn case(&mut self, switch: &Switch<ShapeId>, site: &Site, wanted: Wanted<'a>) -> Result<ShapeId> {
        let chosen = self.decide(&switch.on, site, wanted, |machine| machine.choose(switch, site).copied());
        let Wanted::Given(tree) = wanted else { return chosen };
        let can_hold = |&case: &ShapeId| can_hold(self.program, case, tree);
        let is_hidden = |slot| {
            let field = self.run(|machine| machine.field_at(&Site { field: slot, ..*site }));
            field.is_some_and(|field| !field.shown && field.role != Role::Param)
        };
        if chosen.as_ref().is_ok_and(can_hold)
            || !switch.on.any(&mut |part| matches!(*part, Expr::Slot(slot) if is_hidden(slot)))
        {
            return chosen;
        }
        let mut able = switch.cases.iter().map(|case| case.1).chain(switch.default).filter(can_hold);
        match (able.next(), able.next()) {
            (Some(only), None) => Ok(only),
            _ => chosen,
        }
    }

    /// For bytes whose tree is not bytes, the shape of the content that it is.
    pub(super) fn content_shape(&mut self, id: ShapeId, site: &Site, wanted: Wanted<'a>) -> Result<Option<ShapeId>> {
        let is_open = matches!(wanted, Wanted::Given(tree) if !tree.is_scalar());
        let Some(mut holds) = self.program[id].holds.as_deref().filter(|_| is_open) else { return Ok(None) };
        loop {
            match holds {
                Holds::Type(shape) => return Ok(Some(*shape)),
                Holds::Switch(switch) => {
                    holds = self.decide(&switch.on, site, wanted, |machine| machine.choose(switch, site))?
                }
                Holds::Auto | Holds::Nothing => {
                    let refusal = Refusal::new("nothing says what format these new bytes are in");
                    return Err(self.refuse(
                        site,
                        wanted,
                        refusal.with_help(r#"give them as hex digits, or as {"$file": PATH}"#),
                    ));
                }
            }
        }
    }

    /// The outcome of an expression that chooses how a value is written.
    pub(super) fn decide<T>(
        &mut self,
        on: &Expr,
        site: &Site,
        wanted: Wanted,
        work: impl FnOnce(&mut Machine<'a, '_>) -> Result<T, FaultId>,
    ) -> Result<T> {
        if !self.unsaid_numbers.is_empty()
            && let Some(Term::Variable(variable)) = self.term(on, site)
            && let Some(refusal) = self.unsaid_numbers.get(&variable.key())
            && variable.value == 0
        {
            return Err(refusal.clone());
        }
        self.document.try_run(work).map_err(|error| {
            let refusal = Refusal::new(format!("cannot tell how to write it: {}", error.message));
            self.refuse(site, wanted, error.help.iter().fold(refusal, Refusal::with_help))
        })
    }
}

/// Whether a shape's values may have the form of a tree: a map, a list or a scalar.
fn can_hold(program: &Program, shape: ShapeId, tree: Tree) -> bool {
    match &program[program.placeless(shape)].kind {
        ShapeKind::Value(Expr::Const(_) | Expr::List(_)) => tree.len() == 0,
        ShapeKind::Struct { id, .. } if program[*id].kind == StructKind::Record => tree.is_map(),
        ShapeKind::Unit { .. } => tree.is_map(),
        ShapeKind::Array(_) => !tree.is_scalar(),
        ShapeKind::Window(window) => can_hold(program, window.inner, tree),
        ShapeKind::Bytes if matches!(program[shape].holds.as_deref(), Some(Holds::Type(_) | Holds::Switch(_))) => true,
        ShapeKind::Bytes | ShapeKind::Text(_) | ShapeKind::Int(_) | ShapeKind::Float { .. } => tree.is_scalar(),
        ShapeKind::Int128 { .. } | ShapeKind::Digits { .. } => tree.is_scalar(),
        _ => true,
    }
}
