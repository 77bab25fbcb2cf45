//! Computed fields with `editable`: the fixups see what was asked for them, and so make it true.
//!
//! A bundle's resource has a `name` that is looked up in a table of text. With the new name in its slot, the
//! table's `write` gives a table that has it.

use super::sites::Sites;
use crate::edit::compare::is_same;
use crate::edit::convert::{datum_of, tree_of};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{field_at, outwards, shape_at};
use crate::edit::tree::{self, Tree};
use crate::interp::{ArrayId, FrameId, Keep, Site, Val};
use crate::ir::{Hints, Program, ShapeId, ShapeKind, StructId, StructKind};
use crate::value::{Document, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A value of the original, and what it is to be.
pub(in crate::edit) type Asked<'a> = (Value<'a>, Tree<'a>);

/// A step of a path, as the JSON form has it.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
enum Step<'p> {
    Field(&'p str),
    Item(u64),
}

pub(in crate::edit) fn is_editable(value: Value) -> bool {
    value
        .document
        .run(|machine| shape_at(machine, &value.child.site).and_then(|shape| hints(machine.program, shape)))
        .is_some()
}

fn hints(program: &Program, shape: ShapeId) -> Option<&Hints> {
    program.hint(shape, |hints| hints.editable.then_some(hints))
}

/// Puts what was asked in the slots of `document`'s editable fields. An edit to another field of a struct asks that
/// they stay as in `source`. Gives the refusal for one that the file does not agree with yet.
pub(super) fn apply(document: &Document, source: &Document, asked: &[Asked]) -> Result<Option<Refusal>> {
    let program = document.schema.program();
    if !program.has_hint(|hints| hints.editable) {
        return Ok(None);
    }
    let trees: FxHashMap<_, _> = asked.iter().map(|(value, tree)| (path(source, &value.child.site), *tree)).collect();
    let edited: FxHashSet<&[Step]> = trees.keys().filter_map(|path| Some(path.split_last()?.1)).collect();
    let mut unmet = Vec::new();
    for value in editables(document)? {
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
        let Some(tree) = tree.filter(|&tree| !is_same(value, tree)) else { continue };
        let scalar = document.run(|machine| hints(program, shape_at(machine, &site)?)).map(|hints| hints.scalar);
        let datum =
            datum_of(program, tree, scalar.unwrap_or_default()).map_err(|refusal| refusal.about(&value.path()))?;
        let refusal = Refusal::new(format!(
            "it would read back as {}, not {}",
            tree_of(value).root().describe(),
            tree.describe()
        ))
        .with_help("it is computed, and the fields that it is computed from cannot give that");
        unmet.push((site, datum, refusal.about(&value.path()).at(tree.span())));
    }
    let mut first = None;
    for (site, datum, refusal) in unmet {
        let stored = document
            .try_run(|machine| machine.store(datum, &site).map(|node| machine.set_field(site.frame, site.field, node)));
        stored.map_err(|error| Refusal::new(error.to_string()))?;
        first = first.or(Some(refusal));
    }
    Ok(first)
}

/// Those that are absent too.
fn editables<'d>(document: &'d Document<'d>) -> Result<Vec<Value<'d>>> {
    let program = document.schema.program();
    let slots =
        |id: StructId| (0..).zip(&program[id].fields).filter(|(_, field)| hints(program, field.shape).is_some());
    let is_holder =
        |shape: ShapeId| matches!(program[shape].kind, ShapeKind::Struct { id, .. } if slots(id).next().is_some());
    let holders = Sites::find(document, is_holder)?.into_iter().map(|reading| reading.node);
    let mut found = Vec::new();
    for node in holders.chain([document.root().child.node]) {
        let Val::Struct(frame) = node.val else { continue };
        document.run(|machine| {
            let children = slots(machine.struct_id(frame)).map(|(index, _)| machine.any_field(frame, index, Keep::Yes));
            found.extend(children.map(|child| Value { document, child }));
        });
    }
    Ok(found)
}

fn path<'d>(document: &'d Document<'d>, site: &Site) -> Vec<Step<'d>> {
    let mut steps: Vec<Step> = document.run(|machine| {
        let step = |site: Site| match site.frame {
            _ if site.array != ArrayId::NONE => Some(Step::Item(site.index)),
            FrameId::NONE => None,
            frame if machine.def_of(frame).kind == StructKind::Alias => None,
            _ => field_at(machine, &site).filter(|field| !field.inline).map(|field| Step::Field(&field.name)),
        };
        outwards(machine, site).filter_map(step).collect()
    });
    steps.reverse();
    steps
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
