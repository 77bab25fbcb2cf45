//! Hidden blocks whose codec an edit has changed, as by clearing a container's flag for compression.

use super::constraints::{Constraint, Constraints};
use super::term::Term;
use crate::bytes::codec::Pipeline;
use crate::edit::area::Area;
use crate::edit::draft::{Draft, Packing, Part};
use crate::edit::refusal::Result;
use crate::edit::shapes::ValueId;
use crate::edit::variable::Variable;
use crate::interp::{ArrayId, BufferId, Keep, Machine, Node, Selected, Site, Val};
use crate::ir::{Expr, Unpack};

/// A block that is to be stored in another way.
pub(super) struct Repack {
    pub(super) site: Site,
    pub(super) stored: Area,
    /// What it was unpacked to, if it was packed.
    pub(super) plain: Option<BufferId>,
    pub(super) codec: Pipeline,
}

/// The codec for a window if the numbers that choose it were as `value` gives them.
pub(in crate::edit) fn codec_given(
    machine: &mut Machine,
    unpack: &Unpack,
    site: &Site,
    value: impl Fn(&Variable) -> i128,
) -> Option<Pipeline> {
    let mut saved: Vec<(Site, Node)> = Vec::new();
    if let Unpack::Switch(switch) = unpack {
        switch.on.any(&mut |part| {
            if matches!(part, Expr::Slot(_) | Expr::Member { .. })
                && let Ok(Selected::Part(stored, home)) = machine.select(part, site)
                && let node = machine.follow(stored, Keep::Yes)
                && let Some(variable) = Variable::of(machine, &node, &home).filter(|_| home.array == ArrayId::NONE)
            {
                let val = match node.val {
                    Val::Enum { id, .. } => Val::named(id, value(&variable)),
                    Val::Bool(_) => Val::Bool(value(&variable) != 0),
                    Val::Int { .. } => Val::int(value(&variable)),
                    other => other,
                };
                saved.push((home, stored));
                machine.set_field(home.frame, home.field, Node { val, ..node });
            }
            false
        });
    }
    let codec = machine.pipeline(unpack, site).ok();
    saved.into_iter().rev().for_each(|(home, node)| machine.set_field(home.frame, home.field, node));
    codec
}

pub(super) fn apply(constraints: &mut Constraints, draft: &mut Draft, machine: &Machine) -> Result<()> {
    let mut packed_now = Vec::new();
    let mut packings: rustc_hash::FxHashMap<Area, usize> = (draft.splices.iter().zip(0..))
        .filter(|(splice, _)| matches!(splice.parts[..], [Part::Packed(_)]))
        .map(|(splice, number)| (splice.area.point(splice.area.start), number))
        .collect();
    for Repack { site, stored, plain, codec } in std::mem::take(&mut constraints.repacks) {
        let buffer = match plain {
            Some(plain) => plain,
            None => {
                let (fragment, bytes) = (draft.new_fragment(), draft.slice(stored).to_vec());
                draft.lay(Area::new(fragment, 0, 0), &bytes)?;
                packed_now.push((stored, ValueId::of(machine, &site)));
                fragment
            }
        };
        let parts =
            vec![if codec.is_empty() { Part::Fragment(buffer) } else { Part::Packed(Packing::new(buffer, codec)) }];
        match packings.get(&stored.point(stored.start)) {
            Some(&known) => (draft.splices[known].area, draft.splices[known].parts) = (stored, parts),
            None => _ = packings.insert(stored.point(stored.start), draft.splice(stored, stored, parts)?),
        }
    }
    // What lies in a block that is packed only now has no position in the file, and has not moved in the block.
    packed_now.sort_by_key(|(area, _)| (area.buffer, area.start));
    let is_within = |constraint: &Constraint, area: &Area| {
        let before = packed_now.partition_point(|(block, _)| (block.buffer, block.start) <= (area.buffer, area.start));
        let block = before.checked_sub(1).map(|last| &packed_now[last]);
        block.is_some_and(|(block, value_id)| {
            block.contains(*area) && *value_id != ValueId::of(machine, &constraint.site)
        })
    };
    constraints.constraints.retain(|constraint| {
        !constraint.required.any(&|term| matches!(term, Term::Start(area) if is_within(constraint, area)))
    });
    Ok(())
}
