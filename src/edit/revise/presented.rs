//! Typedefs that show their stored fields as something else, such as a name or a fraction.

use super::Reviser;
use crate::edit::check::compare::is_same;
use crate::edit::convert::value_at;
use crate::edit::guess;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::inverse_of;
use crate::edit::tree::{Tree, TreeBuf};
use crate::edit::variable::Variable;
use crate::interp::{FrameId, Keep, Node, Val};
use crate::ir::{Role, ShapeKind, StructKind};
use crate::value::{Kind, Value};

/// The first stored field that a value is computed from, if it is a typedef's that can be written: by its
/// `write`, or because it stores just one number.
pub(in crate::edit) fn source_of(value: Value) -> Option<Value> {
    let node = value.child.node;
    if node.has_bytes() {
        return None;
    }
    value.document.run(|machine| {
        // A list keeps the site where it was made.
        let list = machine.site_of(&node);
        let home = Some(list.map_or(node.home, |site| site.frame));
        let home = home.filter(|&home| home != FrameId::NONE && home != value.child.site.frame)?;
        let def = machine.def_of(home);
        let (last, helpers) = def.fields.split_last().filter(|_| def.kind == StructKind::Alias)?;
        let mut stored = (0..).zip(helpers).filter(|(_, field)| field.role == Role::Stored);
        let child = machine.any_field(home, stored.next()?.0, Keep::Yes);
        let is_one_number = matches!(machine.program[last.shape].kind, ShapeKind::Value(_))
            && list.is_none()
            && stored.next().is_none()
            && matches!(child.node.val, Val::Int { .. });
        let can_be_written = is_one_number || inverse_of(machine.program, def).is_some();
        (can_be_written && child.node.has_bytes()).then_some(Value { child, ..value })
    })
}

impl<'a> Reviser<'a> {
    pub(super) fn presented(&mut self, old: Value<'a>, source: Value<'a>, tree: Tree<'a>) -> Result<Node> {
        let frame = source.child.site.frame;
        let def = self.writer.run(|machine| machine.def_of(frame));
        let Some(hints) = inverse_of(self.writer.program, def) else {
            self.searched.insert(&def.name);
            return self.search(old, source, tree);
        };
        let mut stored = Vec::new();
        for (slot, expr) in &hints.inverse {
            let child = self.writer.run(|machine| machine.any_field(frame, *slot, Keep::Yes));
            let part = self.writer.stored_part(expr, hints, &child.site, tree)?;
            let node = self.value(Value { child, ..old }, &child.site, part);
            stored.push((*slot, node.map_err(|refusal| refusal.moved_to(tree.span()))?));
        }
        let node = self.writer.check_shown(shown_for(old, frame, &stored), tree)?;
        let variable = self.writer.run(|machine| Variable::of(machine, &old.child.node, &old.child.site));
        variable
            .zip(node.val.number())
            .into_iter()
            .for_each(|(variable, number)| self.writer.draft.assume(&variable, number));
        Ok(node)
    }

    fn search(&mut self, old: Value<'a>, source: Value<'a>, tree: Tree<'a>) -> Result<Node> {
        let (node, site) = (source.child.node, source.child.site);
        let variable = self.writer.run(|machine| Variable::of(machine, &node, &site));
        let storing = |number| shown_for(old, site.frame, &[(site.field, Node { val: Val::int(number), ..node })]);
        let shown = |number| old.document.scoped(|| as_float(storing(number)));
        let scaled =
            tree.as_f64().zip(variable).and_then(|(wanted, variable)| guess::nearest(variable.range(), wanted, shown));
        let found = guess::stored_numbers(tree.as_int(), scaled)
            .filter(|number| variable.is_some_and(|variable| variable.range().contains(number)))
            .find(|&number| old.document.scoped(|| is_same(storing(number), tree)));
        let number = found.ok_or_else(|| {
            let refusal = Refusal::new(format!("no stored number was found that is shown as {}", tree.describe()));
            let help = match scaled.and_then(shown) {
                Some(nearest) => format!("the nearest is {nearest}"),
                None => "give it as it is shown, or say in the typedef's `write` what it stores".to_owned(),
            };
            self.refuse(old, tree, refusal.with_help(help))
        })?;
        self.number(source, TreeBuf::integer_at(number, tree).root())?;
        Ok(storing(number).child.node)
    }
}

fn as_float(value: Value) -> Option<f64> {
    match value.kind() {
        Kind::Int(number) => Some(number as f64),
        Kind::F32(number) => Some(number.into()),
        Kind::F64(number) => Some(number),
        _ => None,
    }
}

/// What a typedef would give if it had other values in some slots.
fn shown_for<'d>(old: Value<'d>, frame: FrameId, stored: &[(u32, Node)]) -> Value<'d> {
    let node = old.document.run(|machine| {
        let site = machine.inside(frame);
        let (program, copy) = (machine.program, machine.copy_frame(frame, &site, &site));
        let fields = &machine.def_of(copy).fields;
        for (index, _) in
            (0..).zip(fields).filter(|(_, field)| field.role == Role::Lazy && program.is_computed(field.shape))
        {
            machine.set_field(copy, index, Node::bare(Val::Unread));
        }
        stored.iter().for_each(|&(slot, node)| machine.set_field(copy, slot, node));
        let last = fields.len() - 1;
        machine
            .read(fields[last].shape, &machine.field_site(copy, last as u32))
            .unwrap_or_else(|stop| machine.failed(stop.fault))
    });
    value_at(old.document, node, old.child.site)
}
