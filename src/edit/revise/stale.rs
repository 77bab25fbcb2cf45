//! Which values that nobody edited may read differently afterwards: those that are an edited value by another path,
//! and the counts, sizes and offsets that were worked out again.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::{Reviser, item_area, source_of};
use crate::edit::area::Area;
use crate::edit::check::compare::{Exemption, Exemptions, Skimmed, beside};
use crate::edit::draft::Part;
use crate::edit::shapes::ValueId;
use crate::edit::tree::Tree;
use crate::edit::variable::Variable;
use crate::interp::{BufferId, Node, Val};
use crate::value::{Value, Walk};

/// Areas in order, each with the furthest end so far.
pub(in crate::edit) struct AreaSet(Vec<(BufferId, u64, u64)>);

impl AreaSet {
    pub(in crate::edit) fn new(areas: impl Iterator<Item = Area>) -> AreaSet {
        let mut ranges: Vec<_> = areas.map(|area| (area.buffer, area.start, area.end)).collect();
        ranges.sort_unstable();
        for index in 1..ranges.len() {
            if ranges[index - 1].0 == ranges[index].0 {
                ranges[index].2 = ranges[index].2.max(ranges[index - 1].2);
            }
        }
        AreaSet(ranges)
    }

    pub(in crate::edit) fn overlaps(&self, area: Area) -> bool {
        let before = self.0.partition_point(|&(buffer, start, _)| (buffer, start) < (area.buffer, area.end));
        before.checked_sub(1).is_some_and(|last| self.0[last].0 == area.buffer && self.0[last].2 > area.start)
    }
}

/// An empty area with the byte on either side, so that it overlaps what it touches.
pub(in crate::edit) fn widened(area: Area) -> Area {
    if area.is_empty() { area.part(area.start.saturating_sub(1), area.end + 1) } else { area }
}

/// The old bytes that an edit has changed.
pub(in crate::edit) struct Footprint<'f, 'a> {
    reviser: &'f Reviser<'a>,
    patched: AreaSet,
    /// The part of that which was asked for, and did not only follow.
    edited: AreaSet,
    spliced: AreaSet,
    /// Where arrays have gained or lost items, by the label of the items.
    reshaped: FxHashMap<&'a str, AreaSet>,
    /// The text that was edited, by where it ends.
    texts: FxHashMap<(BufferId, u64), Area>,
}

impl<'f, 'a> Footprint<'f, 'a> {
    pub(in crate::edit) fn of(reviser: &'f Reviser<'a>) -> Self {
        let (draft, reshaped) = (&reviser.writer.draft, &reviser.writer.reshaped);
        let changes = draft.splices.iter().filter(|splice| !matches!(splice.parts[..], [Part::Align { .. }]));
        let mut by_label: FxHashMap<&str, Vec<Area>> = FxHashMap::default();
        reshaped.iter().for_each(|&(area, label)| by_label.entry(label).or_default().push(widened(area)));
        let claims = reviser.claims.values().flatten();
        let texts = claims.filter(|claim| matches!(claim.old.val, Val::Text { .. })).map(|claim| claim.owner);
        Footprint {
            reviser,
            patched: AreaSet::new(draft.patched.iter().copied()),
            edited: AreaSet::new(draft.patched.iter().take(reviser.own_patches).copied()),
            spliced: AreaSet::new(changes.map(|splice| widened(splice.area))),
            reshaped: by_label.into_iter().map(|(label, areas)| (label, AreaSet::new(areas.into_iter()))).collect(),
            texts: texts.map(|area| ((area.buffer, area.end), area)).collect(),
        }
    }

    /// The parts of the tree that need not read back as they stand.
    pub(in crate::edit) fn exemptions(&self) -> Exemptions<'f> {
        let mut found = Exemptions::default();
        if !self.reviser.writer.draft.is_untouched() {
            for &(value, tree) in &self.reviser.unchanged {
                self.visit(&mut Walk::new(value), value, tree, &mut found);
            }
            for skimmed in &self.reviser.skimmed {
                found.skimmed.insert(skimmed.tree.id(), skimmed);
                self.visit_touched(skimmed, &mut found);
            }
            let aliases = self.reviser.unmoved.iter().filter(|(array, _)| self.is_edited(*array));
            found.parts.extend(aliases.map(|&(_, tree)| (tree.id(), Exemption::Alias)));
        }
        found
    }

    /// Visits the items that were left alone, and that an edit has reached by another path.
    fn visit_touched(&self, Skimmed { old, tree, same }: &Skimmed, found: &mut Exemptions) {
        let Val::Array(id) = old.child.node.val else { return };
        for (part, was) in tree.parts().zip(same).filter_map(|(part, was)| Some((part, (*was)?))) {
            let area = old.document.run(|machine| item_area(machine, id, was));
            if area.is_none_or(|area| self.patched.overlaps(area) || self.spliced.overlaps(area)) {
                old.document.scoped(|| old.part(was).map(|item| self.visit(&mut Walk::new(item), item, part, found)));
            }
        }
    }

    fn visit<'d>(&self, walk: &mut Walk<'d>, value: Value<'d>, tree: Tree, found: &mut Exemptions) {
        let stored = value.found().or_else(|| source_of(value)).unwrap_or(value);
        if self.is_edited(stored) || tree.reference().is_some() {
            found.parts.insert(tree.id(), Exemption::Alias);
        } else if self.is_derived(stored) {
            found.parts.insert(tree.id(), Exemption::Derived);
        } else if tree.is_scalar() || matches!(stored.child.node.val, Val::Enum { .. }) {
            found.parts.extend(self.touches(stored).then_some((tree.id(), Exemption::Overlaps)));
        } else {
            let Ok(_) = beside::<Infallible>(walk, value, tree, |walk, child, part| {
                part.into_iter().for_each(|part| self.visit(walk, child, part, found));
                Ok(())
            });
        }
    }

    /// Whether a value was edited, by this path or by another that reads the same bytes in the same way.
    pub(in crate::edit) fn is_edited(&self, value: Value) -> bool {
        let (node, replaced) = (value.child.node, &self.reviser.changes.replaced);
        let area = Area::of(&node);
        value.document.run(|machine| {
            let program = machine.program;
            let label = |node: &Node| program.shape(node.shape).map(|shape| &shape.label);
            let claims = |bit: u32| self.reviser.claims.get(&(area, bit)).into_iter().flatten().map(|claim| claim.old);
            (!replaced.is_empty() && replaced.contains(&ValueId::of(machine, &value.child.site)))
                || match node.val {
                    Val::Struct(_) | Val::Null | Val::Absent => false,
                    Val::Array(array) => machine.array_shape(array).is_some_and(|array| {
                        let label = &*program[array.item].label;
                        // An array that holds only some of the items that moved must still read as it did.
                        let holds = |&(moved, items): &(Area, &str)| items == label && area.contains(moved);
                        self.reshaped.get(label).is_some_and(|places| places.overlaps(area))
                            || self.reviser.reordered.iter().any(holds)
                    }),
                    _ if !self.touches(value) => false,
                    Val::Bytes { .. } => claims(0).any(|old| matches!(old.val, Val::Bytes { .. })),
                    Val::Text { .. } => claims(0).any(|old| matches!(old.val, Val::Text { .. })),
                    _ => Variable::of(machine, &node, &value.child.site)
                        .is_some_and(|variable| claims(variable.key().2).any(|old| label(&old) == label(&node))),
                }
        })
    }

    /// Whether it is a number that was changed to meet a constraint.
    pub(in crate::edit) fn is_derived(&self, value: Value) -> bool {
        let (node, draft) = (value.child.node, &self.reviser.writer.draft);
        let variable = || value.document.run(|machine| Variable::of(machine, &node, &value.child.site));
        let is_claimed = |variable: &Variable| self.reviser.claims.contains_key(&(variable.area, variable.key().2));
        node.val.number().is_some()
            && self.touches(value)
            && match variable() {
                // An edit may have set other bits of the same bytes.
                Some(variable) if draft.load(&variable) != variable.value => {
                    !is_claimed(&variable) && (variable.is_bit_field() || !self.overwrites(value))
                }
                _ => self.patched.overlaps(Area::of(&node)) && !self.overwrites(value),
            }
    }

    /// Whether some of a value's bytes have changed, or bytes have come or gone at its edge.
    pub(in crate::edit) fn touches(&self, value: Value) -> bool {
        let area = Area::of(&value.child.node);
        self.patched.overlaps(area) || self.spliced.overlaps(area)
    }

    /// Whether an edit has written over some of a value's bytes.
    pub(in crate::edit) fn overwrites(&self, value: Value) -> bool {
        self.edited.overlaps(Area::of(&value.child.node))
    }

    pub(in crate::edit) fn spoils_picture(&self, old: Value, new: Option<Value>) -> bool {
        self.reviser.spoils_picture(old, new)
    }

    pub(in crate::edit) fn has_text(&self) -> bool {
        !self.texts.is_empty()
    }

    /// Whether it is text that is stored as the tail of one that was edited, or has such a one for its tail.
    pub(in crate::edit) fn shares_a_tail(&self, value: Value) -> bool {
        let area = Area::of(&value.child.node);
        matches!(value.child.node.val, Val::Text { .. })
            && self.texts.get(&(area.buffer, area.end)).is_some_and(|edited| edited.start != area.start)
    }
}
