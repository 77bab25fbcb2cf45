//! `[*]` over numbers that stay where they are. They are overwritten as they are met, so that memory does not grow
//! with their count. Whatever else an assignment does is left to the general way, which also explains a refusal.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::assignment::Assignment;
use super::shapes::{has_codec_switch, shape_at};
use super::tree::TreeBuf;
use super::variable::{Format, Variable};
use super::write::parse_number;
use crate::error::Error;
use crate::interp::{ArrayId, BufferId, Keep, Val};
use crate::ir::Grade;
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
        let (variable, shape) = document.run(|machine| {
            is_used |= site.array != ArrayId::NONE || dependencies.is_used(machine.struct_id(site.frame), site.field);
            Variable::of(machine, &node, &site).zip(shape_at(machine, &site))
        })?;
        let is_plain = dependencies.grade(shape) == Grade::Plain && program[shape].hints.is_none();
        (is_plain && node.buffer == BufferId::MAIN && matches!(variable.format, Format::Fixed { .. })).then_some(())?;
        let content = source.content(target, &mut value).ok()??;
        value.set_root(content);
        let (val, bits) = parse_number(program, node.shape, value.root()).ok()?;
        variable.range().contains(&bits).then_some(())?;
        if bytes.is_empty() {
            bytes = document.memory.bytes(BufferId::MAIN).to_vec();
        }
        // Equal values keep their bytes: the payload of a NaN, or a `true` that is not 1.
        let is_nan = |val| super::tree::float_bits(val).is_some_and(|(_, _, is_nan)| is_nan);
        let is_equal =
            (is_nan(val) && is_nan(node.val)) || matches!((val, node.val), (Val::Bool(true), Val::Bool(true)));
        if !is_equal {
            variable.put(bytes.get_mut(node.start as usize..node.end as usize)?, bits);
        }
        (node.start, node.shape).hash(&mut places);
        Some(())
    };
    assignment.path.visit(document, Keep::No, &mut |target| overwrite(target).ok_or(GaveUp)).ok()?;
    let repacks = is_used && has_codec_switch(program);
    (!bytes.is_empty() && !repacks).then(|| Swept { bytes, places: is_used.then(|| places.finish()) })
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
