//! Which type of a `first_of` a tree is written as: the first whose form it has.
//!
//! The bytes might still read as an earlier type. Reading the result back finds that.

use super::refusal::{Refusal, Result};
use super::shapes::layers;
use super::tree::{self, Tree};
use super::write::parse_number;
use crate::interp::{ArrayId, Machine, Node, Site};
use crate::ir::{Check, Const, Expr, Field, Int, Length, Program, ShapeId, ShapeKind, StructKind, Switch};
use crate::value::Value;

/// Forms are compared to this depth, and taken to be alike below it.
const DEEPEST: u32 = 12;

/// The tree of an `inline` field is the map of the struct around it.
pub(super) fn choose(program: &Program, choices: &Switch<ShapeId>, tree: Tree, is_inline: bool) -> Result<ShapeId> {
    let shapes = choices.cases.iter().map(|&(_, shape)| shape);
    let labels = shapes.clone().map(|shape| format!("`{}`", program[shape].label));
    // Text may spell a number, but is first of all text.
    let is_far_fetched = |&shape: &ShapeId| {
        let kind = &program[program.placeless(shape)].kind;
        tree.as_text().is_some() && matches!(kind, ShapeKind::Int(_) | ShapeKind::Float { .. } | ShapeKind::VarInt(_))
    };
    shapes.filter(|&shape| has_form(program, shape, tree, DEEPEST, is_inline)).min_by_key(is_far_fetched).ok_or_else(
        || {
            let help = format!("the types are {}", labels.collect::<Vec<_>>().join(", "));
            Refusal::new(format!("{} has the form of no type in its `first_of`", tree.describe())).with_help(help)
        },
    )
}

/// Whether `old` was read by a `first_of`, and the tree has the form of another of its types only.
pub(super) fn takes_another_type(old: Value, tree: Tree) -> bool {
    let (program, node) = (old.document.schema.program(), old.child.node);
    let Some(ShapeKind::Switch(switch)) = old.document.run(|machine| layers(machine, &old.child.site).pop()) else {
        return false;
    };
    let is_inline = old.document.run(|machine| is_inline_at(machine, &old.child.site));
    matches!(switch.on, Expr::FirstFit)
        && node.shape != Node::NO_SHAPE
        && !has_form(program, node.shape, tree, 1, is_inline)
        && choose(program, switch, tree, is_inline).is_ok()
}

pub(super) fn is_inline_at(machine: &Machine, site: &Site) -> bool {
    site.array == ArrayId::NONE && machine.field_at(site).is_some_and(|field| field.inline)
}

fn has_form(program: &Program, id: ShapeId, tree: Tree, depth: u32, is_inline: bool) -> bool {
    use ShapeKind::*;
    let same_tree = |inner: &ShapeId| depth == 0 || has_form(program, *inner, tree, depth - 1, is_inline);
    let inside = |inner: ShapeId, part: Tree| depth <= 1 || has_form(program, inner, part, depth - 1, false);
    match &program[id].kind {
        Int(int) => tree::integer(tree, None).is_ok_and(|number| holds(*int, number)),
        Enum { .. } => parse_number(program, id, tree).is_ok(),
        Bool(_) => tree.as_bool().is_some(),
        Float { .. } => parse_number(program, id, tree).is_ok(),
        Bytes => tree.as_bytes().is_some() || (tree.as_text().is_some() && tree::content(tree, None).is_ok()),
        Magic(bytes) => tree::content(tree, None).is_ok_and(|given| *given == **bytes),
        Text(_) => tree.as_text().is_some(),
        Struct { id, .. } if program[*id].kind == StructKind::Alias => {
            program[*id].fields.last().is_none_or(|value| same_tree(&value.shape))
        }
        Struct { id, .. } => tree.is_map() && has_fields(program, &program[*id].fields, tree, is_inline, inside),
        Array(array) => {
            let count = if let Length::Count(count) = &array.length { count.as_u64() } else { None };
            (if array.name.is_some() { tree.is_map() } else { tree.is_list() })
                && count.is_none_or(|count| count == tree.len() as u64)
                && tree.parts().take(1).all(|item| inside(array.item, item))
        }
        Pointer(pointer) => tree.is_null() || tree.reference().is_some() || same_tree(&pointer.target),
        Switch(switch) => switch.cases.iter().map(|(_, case)| case).chain(&switch.default).any(same_tree),
        Checked { check, inner, .. } => may_pass(program, check, *inner, tree) && same_tree(inner),
        Window(window) => same_tree(&window.inner),
        At { inner, .. } | Offset { inner, .. } | Aligned { inner, .. } | Endian { inner, .. } => same_tree(inner),
        If { inner, .. } => tree.is_null() || same_tree(inner),
        Padding(_) | Absent => tree.is_null(),
        Unit { .. } | Value(_) => true,
        _ => tree::integer(tree, None).is_ok(),
    }
}

/// Whether a map has no other keys than a struct's fields, and at least one of those that it stores.
fn has_fields(
    program: &Program,
    fields: &[Field],
    map: Tree,
    is_inline: bool,
    fits: impl Fn(ShapeId, Tree) -> bool,
) -> bool {
    let is_open = is_inline || fields.iter().any(|field| field.inline);
    let shown = || fields.iter().filter(|field| field.shown && !field.inline);
    let is_known = |part: Tree| match shown().find(|field| Some(field.name.as_str()) == part.name()) {
        Some(field) => program.is_computed(field.shape) || tree::found(part).is_none_or(|part| fits(field.shape, part)),
        None => is_open,
    };
    let is_needed =
        |field: &Field| !program.is_computed(field.shape) && !matches!(program[field.shape].kind, ShapeKind::If { .. });
    map.parts().all(is_known) && (shown().any(|field| map.get(&field.name).is_some()) || !shown().any(is_needed))
}

/// False where a `valid` of constants constraints the tree out.
fn may_pass(program: &Program, check: &Check, inner: ShapeId, tree: Tree) -> bool {
    let number = || parse_number(program, inner, tree).ok().map(|(_, number)| number);
    let constant = |expr: &Expr| match expr {
        Expr::Const(Const::Int(value) | Const::Enum(_, value)) => Some(*value),
        _ => None,
    };
    match check {
        Check::OneOf(allowed) => allowed.iter().any(|value| match (value, constant(value)) {
            (Expr::Const(Const::Text(text)), _) => tree.spelling().is_some_and(|given| *given == **text),
            (_, Some(value)) => number().is_none_or(|number| number == value),
            _ => true,
        }),
        Check::Between { min, max } => number().is_none_or(|number| {
            let [min, max] = [min, max].map(|bound| constant(bound.as_ref()?));
            min.is_none_or(|min| min <= number) && max.is_none_or(|max| number <= max)
        }),
        _ => true,
    }
}

fn holds(int: Int, number: i128) -> bool {
    let bits = u32::from(int.size) * 8 - u32::from(int.signed);
    number.checked_shr(bits).is_none_or(|rest| rest == 0 || (int.signed && rest == -1))
}
