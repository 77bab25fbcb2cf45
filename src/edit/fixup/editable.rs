//! Computed fields with `editable`: the fixups see what was asked for them, and so make it true.
//!
//! A bundle's resource has a `name` that is looked up in a table of text. With the new name in its slot, the
//! table's `write` gives a table that has it.

use super::focus::{Focus, Step, path};
use super::sites::Sites;
use crate::edit::check::compare::is_same;
use crate::edit::convert::{datum_of, tree_of};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::tree::{self, Tree};
use crate::interp::{Keep, Node, Val};
use crate::ir::{Hints, Program, ShapeId, ShapeKind, StructId};
use crate::value::{Document, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A value of the original, and what it is to be.
pub(in crate::edit) type Asked<'a> = (Value<'a>, Tree<'a>);

pub(in crate::edit) fn is_editable(value: Value) -> bool {
    value
        .document
        .run(|machine| machine.shape_at(&value.child.site).and_then(|shape| hints(machine.program, shape)))
        .is_some()
}

fn hints(program: &Program, shape: ShapeId) -> Option<&Hints> {
    program.hint(shape, |hints| hints.editable.then_some(hints))
}

/// Puts what was asked in the slots of `document`'s editable fields. An edit to another field of a struct asks that
/// they stay as in `source`. Gives the refusal for one that the file does not agree with yet.
pub(super) fn apply(document: &Document, source: &Document, asked: &[Asked], focus: &Focus) -> Result<Option<Refusal>> {
    let program = document.schema.program();
    if !program.has_hint(|hints| hints.editable) {
        return Ok(None);
    }
    let trees: FxHashMap<_, _> = asked.iter().map(|(value, tree)| (path(source, &value.child.site), *tree)).collect();
    let edited: FxHashSet<&[Step]> = trees.keys().filter_map(|path| Some(path.split_last()?.1)).collect();
    let mut unmet = Vec::new();
    for_each_editable(document, focus, &mut |value| {
        let site = value.child.site;
        let (path, kept);
        path = self::path(document, &site);
        let given = (0..=path.len()).find_map(|split| Some(descend(*trees.get(&path[..split])?, &path[split..])));
        let tree = match given {
            Some(tree) => tree.and_then(tree::found),
            None if edited.contains(&path[..path.len() - 1]) => {
                kept = value_by(source, &path).map(tree_of);
                kept.as_ref().map(|kept| kept.root()).filter(|kept| !kept.is_null()).and_then(tree::found)
            }
            None => None,
        };
        let Some(tree) = tree.filter(|&tree| !is_same(value, tree)) else { return Ok(false) };
        let scalar = document.run(|machine| hints(program, machine.shape_at(&site)?)).map(|hints| hints.scalar);
        let datum =
            datum_of(program, tree, scalar.unwrap_or_default()).map_err(|refusal| refusal.about(&value.path()))?;
        let refusal = Refusal::new(format!(
            "it would read back as {}, not {}",
            tree_of(value).root().describe(),
            tree.describe()
        ))
        .with_help("it is computed, and the fields that it is computed from cannot give that");
        unmet.push((site, datum, refusal.about(&value.path()).at(tree.span())));
        Ok(true)
    })?;
    let mut first = None;
    for (site, datum, refusal) in unmet {
        let stored = document
            .try_run(|machine| machine.store(datum, &site).map(|node| machine.set_field(site.frame, site.field, node)));
        stored.map_err(|error| Refusal::new(error.to_string()))?;
        first = first.or(Some(refusal));
    }
    Ok(first)
}

/// Those that are absent too. `visit` says whether one has to stay in the arena.
fn for_each_editable<'d>(
    document: &'d Document<'d>,
    focus: &Focus,
    visit: &mut dyn FnMut(Value<'d>) -> Result<bool>,
) -> Result<()> {
    let program = document.schema.program();
    let slots =
        |id: StructId| (0..).zip(&program[id].fields).filter(|(_, field)| hints(program, field.shape).is_some());
    let is_holder =
        |shape: ShapeId| matches!(program[shape].kind, ShapeKind::Struct { id, .. } if slots(id).next().is_some());
    let mut visit_fields = |holder: Node| {
        let Val::Struct(frame) = holder.val else { return Ok(false) };
        slots(document.run(|machine| machine.struct_id(frame))).try_fold(false, |stays, (index, _)| {
            let child = document.run(|machine| machine.any_field(frame, index, Keep::Yes));
            Ok(visit(Value { document, child })? || stays)
        })
    };
    Sites::search(document, focus, is_holder, &mut |reading| visit_fields(reading.node))?;
    visit_fields(document.root().child.node).map(drop)
}

fn descend<'t>(tree: Tree<'t>, path: &[Step]) -> Option<Tree<'t>> {
    path.iter().try_fold(tree, |tree, step| match *step {
        Step::Field(name) => tree.get(name),
        Step::Item(index) => tree.part(index as usize),
    })
}

fn value_by<'d>(document: &'d Document<'d>, path: &[Step]) -> Option<Value<'d>> {
    path.iter().try_fold(document.root(), |value, step| match *step {
        Step::Field(name) => value.entries().into_iter().find(|(known, _)| known == name).map(|(_, field)| field),
        Step::Item(index) => value.item(index),
    })
}
