//! Numbers that stay where they are. Those of a `[*]` are overwritten as they are met, so that memory does not grow
//! with their count. Whatever else an assignment does is left to the general way, which also explains a refusal.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::assignment::Assignment;
use super::check::caution;
use super::fixup::formulas;
use super::shapes::has_codec_switch;
use super::tree::{Tree, TreeBuf};
use super::variable::{Format, Variable};
use super::write::parse_number;
use crate::error::Error;
use crate::interp::{ArrayId, BufferId, FrameId, Keep, Val};
use crate::ir::{Array, Grade, Length, ShapeId, StructKind};
use crate::value::{Document, Value};

pub(super) struct Swept {
    pub(super) bytes: Vec<u8>,
    /// A hash of where the numbers lie, if the schema's expressions use any, so that setting one may move the next.
    pub(super) places: Option<u64>,
}

struct GaveUp;

impl From<Error> for GaveUp {
    fn from(_: Error) -> GaveUp {
        GaveUp
    }
}

pub(super) fn sweep<'d>(document: &'d Document<'d>, assignment: &Assignment) -> Option<Swept> {
    let (program, dependencies) = (document.schema.program(), document.schema.dependencies());
    let (mut bytes, mut places, mut is_used) = (Vec::new(), FxHasher::default(), false);
    let (mut source, mut value) = (assignment.source(document), TreeBuf::default());
    let mut overwrite = |target: Value<'d>| {
        let (node, site) = (target.child.node, target.child.site);
        let variable = plain_number(target)?;
        is_used |= site.array != ArrayId::NONE
            || document.run(|machine| dependencies.is_used(machine.struct_id(site.frame), site.field));
        let content = source.content(target, &mut value).ok()??;
        value.set_root(content);
        if bytes.is_empty() {
            bytes = document.memory.bytes(BufferId::MAIN).to_vec();
        }
        put(target, &variable, value.root(), bytes.get_mut(node.start as usize..node.end as usize)?)?;
        (node.start, node.shape).hash(&mut places);
        Some(())
    };
    assignment.path.visit(document, Keep::No, &mut |target| overwrite(target).ok_or(GaveUp)).ok()?;
    let repacks = is_used && has_codec_switch(program);
    (!bytes.is_empty() && !repacks).then(|| Swept { bytes, places: is_used.then(|| places.finish()) })
}

/// The variable of a number that lies in the file itself, has a fixed size, and is checked by nothing.
fn plain_number(target: Value) -> Option<Variable> {
    let (schema, node, site) = (target.document.schema, target.child.node, target.child.site);
    let (variable, shape) =
        target.document.run(|machine| Variable::of(machine, &node, &site).zip(machine.shape_at(&site)))?;
    let is_plain = schema.dependencies().grade(shape) == Grade::Plain && schema.program()[shape].hints.is_none();
    (is_plain && node.buffer == BufferId::MAIN && matches!(variable.format, Format::Fixed { .. })).then_some(variable)
}

/// Writes `tree` into the `bytes` of a plain number, if it fits.
fn put(target: Value, variable: &Variable, tree: Tree, bytes: &mut [u8]) -> Option<()> {
    let old = target.child.node;
    let (val, bits) = parse_number(target.document.schema.program(), old.shape, tree).ok()?;
    variable.range().contains(&bits).then_some(())?;
    // Equal values keep their bytes: the payload of a NaN, or a `true` that is not 1.
    let is_nan = |val| super::tree::float_bits(val).is_some_and(|(_, _, is_nan)| is_nan);
    let is_equal = (is_nan(val) && is_nan(old.val)) || matches!((val, old.val), (Val::Bool(true), Val::Bool(true)));
    if !is_equal {
        variable.put(bytes, bits);
    }
    Some(())
}

/// The whole edit for one plain number on which nothing else in the file depends.
pub(crate) struct Overwrite {
    pub(crate) start: usize,
    pub(crate) bytes: Vec<u8>,
    pub(crate) warning: Option<String>,
}

impl Overwrite {
    /// None where setting `target` to `json` may do more, or is refused.
    pub(crate) fn of(target: Value, json: &str) -> Option<Overwrite> {
        let (document, node, program) = (target.document, target.child.node, target.document.schema.program());
        let variable = plain_number(target).filter(|_| !is_depended_on(target))?;
        let has_fixups = (0..program.shapes.len() as u32).any(|shape| !formulas(program, ShapeId(shape)).is_empty());
        let is_checked_whole = program.has_hint(|hints| hints.editable || hints.sorted || hints.warn.is_some());
        (!has_fixups && !is_checked_whole && program.contents.overlays.is_empty()).then_some(())?;
        let old = document.memory.slice(node.buffer, node.start, node.end);
        let mut bytes = old.to_vec();
        put(target, &variable, TreeBuf::parse(json, &document.memory.limits).ok()?.root(), &mut bytes)?;
        let warning = caution::checksums(document, false).filter(|_| bytes != old);
        Some(Overwrite { start: node.start as usize, bytes, warning })
    }
}

/// Whether an expression may use a value, by the name of its field or as an item of its arrays.
fn is_depended_on(value: Value) -> bool {
    let schema = value.document.schema;
    value.document.run(|machine| {
        let uses_items = |array: &Array| {
            array.key.is_some()
                || array.name.is_some()
                || !matches!(array.length, Length::Count(_) | Length::Prefix(_) | Length::ToEnd)
        };
        for site in machine.outwards(&value.child.site) {
            if site.array == ArrayId::NONE && site.frame != FrameId::NONE {
                return machine.def_of(site.frame).kind != StructKind::Record
                    || schema.dependencies().is_used(machine.struct_id(site.frame), site.field);
            } else if site.array != ArrayId::NONE && machine.array_shape(site.array).is_none_or(uses_items) {
                return true;
            }
        }
        false
    })
}

/// Whether the path names the same numbers in the result, which then hold what was written there.
pub(super) fn reads_back<'d>(result: &'d Document<'d>, assignment: &Assignment, places: Option<u64>) -> bool {
    let Some(places) = places else { return true };
    let mut found = FxHasher::default();
    let outcome = assignment.path.visit::<GaveUp>(result, Keep::No, &mut |value| {
        (value.child.node.start, value.child.node.shape).hash(&mut found);
        Ok(())
    });
    outcome.is_ok() && found.finish() == places
}
