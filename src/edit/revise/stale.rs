//! Finds the parts of a tree that were not edited, but show bytes that another part's edit has changed.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::{Reviser, source_of};
use crate::edit::area::Area;
use crate::edit::compare::{Overtaken, Parts, beside};
use crate::edit::draft::Part;
use crate::edit::shapes::Seat;
use crate::edit::tree::Tree;
use crate::interp::{BufferId, Val};
use crate::value::{Value, Walk};

/// Areas in order, each with the furthest end so far.
struct AreaSet(Vec<(BufferId, u64, u64)>);

impl AreaSet {
    fn new(areas: impl Iterator<Item = Area>) -> AreaSet {
        let mut ranges: Vec<_> = areas.map(|area| (area.buffer, area.start, area.end)).collect();
        ranges.sort_unstable();
        for index in 1..ranges.len() {
            if ranges[index - 1].0 == ranges[index].0 {
                ranges[index].2 = ranges[index].2.max(ranges[index - 1].2);
            }
        }
        AreaSet(ranges)
    }

    fn overlaps(&self, area: Area) -> bool {
        let before = self.0.partition_point(|&(buffer, start, _)| (buffer, start) < (area.buffer, area.end));
        before.checked_sub(1).is_some_and(|last| self.0[last].0 == area.buffer && self.0[last].2 > area.start)
    }
}

/// An empty area with the byte on either side, so that it overlaps what it touches.
fn widened(area: Area) -> Area {
    if area.is_empty() { area.part(area.start.saturating_sub(1), area.end + 1) } else { area }
}

struct Finder<'f, 'a> {
    reviser: &'f Reviser<'a>,
    patched: AreaSet,
    /// The part of that which the tree itself has changed.
    edited: AreaSet,
    spliced: AreaSet,
    /// Where arrays have gained or lost items, by the label of the items.
    reshaped: FxHashMap<&'a str, AreaSet>,
    blocks: Vec<BufferId>,
    stale: Parts,
}

pub(super) fn find(reviser: &Reviser, whole_blocks: bool) -> Parts {
    let (draft, reshaped) = (&reviser.writer.draft, &reviser.writer.reshaped);
    let changes = draft.splices.iter().filter(|splice| !matches!(splice.parts[..], [Part::Align { .. }]));
    let mut by_label: FxHashMap<&str, Vec<Area>> = FxHashMap::default();
    reshaped.iter().for_each(|&(area, label)| by_label.entry(label).or_default().push(widened(area)));
    let mut finder = Finder {
        reviser,
        patched: AreaSet::new(draft.patched.iter().copied()),
        edited: AreaSet::new(draft.patched.iter().take(reviser.own_patches).copied()),
        spliced: AreaSet::new(changes.map(|splice| widened(splice.area))),
        reshaped: by_label.into_iter().map(|(label, areas)| (label, AreaSet::new(areas.into_iter()))).collect(),
        blocks: draft
            .patched
            .iter()
            .map(|area| area.buffer)
            .filter(|&buffer| whole_blocks && buffer != BufferId::MAIN)
            .collect(),
        stale: Parts::default(),
    };
    finder.blocks.dedup();
    if !draft.is_untouched() {
        reviser.unchanged.iter().for_each(|&(value, tree)| finder.visit(&mut Walk::new(value), value, tree));
        let overtaken = reviser.unmoved.iter().filter(|(array, _)| finder.is_overtaken(*array));
        let overtaken: Vec<_> = overtaken.map(|&(_, tree)| (tree.id(), Overtaken::ByEdit)).collect();
        finder.stale.extend(overtaken);
    }
    finder.stale
}

impl Finder<'_, '_> {
    fn visit<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, tree: Tree) {
        if self.is_overtaken(value.found().or_else(|| source_of(value)).unwrap_or(value)) {
            self.stale.insert(tree.id(), Overtaken::ByEdit);
        } else if value.child.node.val.number().is_some() && self.patched.overlaps(Area::of(&value.child.node)) {
            self.stale.insert(tree.id(), Overtaken::ByRule);
        } else if !tree.is_scalar() && tree.reference().is_none() {
            let Ok(_) = beside::<Infallible>(walk, value, tree, |walk, child, part| {
                part.into_iter().for_each(|part| self.visit(walk, child, part));
                Ok(())
            });
        }
    }

    fn is_overtaken(&self, value: Value) -> bool {
        let (area, replaced) = (Area::of(&value.child.node), &self.reviser.changes.replaced);
        value.document.run(|machine| {
            let is_replaced = !replaced.is_empty() && replaced.contains(&Seat::of(machine, &value.child.site));
            is_replaced
                || self.blocks.contains(&area.buffer)
                || match value.child.node.val {
                    Val::Struct(_) | Val::Null | Val::Absent => false,
                    Val::Array(array) => machine.array_shape(array).is_some_and(|array| {
                        let label = &*machine.program[array.item].label;
                        // An array that holds only some of the items that moved must still read as it did.
                        self.reshaped.get(label).is_some_and(|places| places.overlaps(area))
                            || self
                                .reviser
                                .reordered
                                .iter()
                                .any(|&(moved, items)| items == label && area.contains(moved))
                    }),
                    Val::Bytes { .. } | Val::Text { .. } => self.patched.overlaps(area) || self.spliced.overlaps(area),
                    _ => self.edited.overlaps(area),
                }
        })
    }
}
