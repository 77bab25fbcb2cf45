//! Typedefs that show one stored number as something else, such as a name or a fraction. The number is found by trying.

use std::ops::RangeInclusive;

use super::Reviser;
use crate::edit::cell::Cell;
use crate::edit::compare::is_same;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::is_computed;
use crate::edit::tree::{Tree, TreeBuf};
use crate::interp::{Child, FrameId, Keep, Node, Val};
use crate::ir::{Role, ShapeKind, StructKind};
use crate::value::{Kind, Value};

/// The numbers below this are tried, after the one that the tree may spell and the one that a scale gives.
const MOST_TRIED: i128 = 1 << 12;

/// The stored number that a value is computed from, if it is a typedef's only one.
pub(in crate::edit) fn source_of(value: Value) -> Option<Value> {
    let node = value.child.node;
    if node.has_bytes() || node.home == FrameId::NONE || node.home == value.child.site.frame {
        return None;
    }
    let child = value.document.run(|machine| {
        let def = &machine.program[machine.arena[node.home].id];
        let (last, helpers) = def.fields.split_last().filter(|_| def.kind == StructKind::Alias)?;
        let mut stored = (0..).zip(helpers).filter(|(_, field)| field.role == Role::Stored);
        let (index, _) = stored.next().filter(|_| matches!(machine.program[last.shape].kind, ShapeKind::Value(_)))?;
        stored.next().is_none().then(|| machine.any_field(node.home, index, Keep::Yes))
    })?;
    (child.node.has_bytes() && matches!(child.node.val, Val::Int { .. })).then_some(Value { child, ..value })
}

impl<'a> Reviser<'a> {
    pub(super) fn presented(&mut self, old: Value<'a>, source: Value<'a>, tree: Tree<'a>) -> Result<Node> {
        let cell = self.writer.run(|machine| Cell::of(machine, &source.child.node, &source.child.site));
        let fits = |number: &i128| cell.is_some_and(|cell| cell.range().contains(number));
        let gives_tree = |&number: &i128| old.document.scoped(|| is_same(shown_for(old, source, number), tree));
        let shown = |number| old.document.scoped(|| as_float(shown_for(old, source, number)));
        let scaled = tree.as_f64().zip(cell);
        let scaled = scaled.and_then(|(wanted, cell)| bisect(cell.range(), wanted, shown));
        let found = tree.as_int().into_iter().chain(scaled).chain(0..MOST_TRIED).filter(fits).find(gives_tree);
        let number = found.ok_or_else(|| {
            let refusal = Refusal::new(format!("no stored number was found that is shown as {}", tree.describe()));
            let help = match scaled.and_then(shown) {
                Some(nearest) => format!("the nearest is {nearest}"),
                None => "give it as it is shown: by its name, if it has one".to_owned(),
            };
            self.refuse(old, tree, refusal.with_help(help))
        })?;
        self.number(source, TreeBuf::integer_at(number, tree).root())?;
        Ok(shown_for(old, source, number).child.node)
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

/// The number that is shown nearest to `wanted`, if what is shown only rises or only falls with it.
fn bisect(range: RangeInclusive<i128>, wanted: f64, shown: impl Fn(i128) -> Option<f64>) -> Option<i128> {
    let (mut low, mut high) = range.into_inner();
    let rises = shown(low)? < shown(high)?;
    while high - low > 1 {
        let middle = low.midpoint(high);
        if (shown(middle)? < wanted) == rises { low = middle } else { high = middle }
    }
    Some(if (shown(low)? - wanted).abs() <= (shown(high)? - wanted).abs() { low } else { high })
}

/// What a typedef would give if it stored another number.
fn shown_for<'d>(old: Value<'d>, source: Value, number: i128) -> Value<'d> {
    let site = source.child.site;
    let node = old.document.run(|machine| {
        let (program, copy) = (machine.program, machine.copy_frame(site.frame, &site, &site));
        let fields = &program[machine.arena[copy].id].fields;
        for (index, _) in
            (0..).zip(fields).filter(|(_, field)| field.role == Role::Lazy && is_computed(program, field.shape))
        {
            machine.set_field(copy, index, Node::bare(Val::Unread));
        }
        machine.set_field(copy, site.field, Node { val: Val::int(number), ..source.child.node });
        let last = fields.len() - 1;
        machine
            .read(fields[last].shape, &machine.field_site(copy, last as u32))
            .unwrap_or_else(|stop| machine.failed(stop.fault))
    });
    Value { child: Child { stored: node, node, ..old.child }, ..old }
}
