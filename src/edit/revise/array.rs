//! Arrays whose items were edited, added, removed or moved.

use rustc_hash::FxHashMap;

use super::Reviser;
use super::pairing::pair;
use super::rewrite::item_area;
use crate::edit::area::Area;
use crate::edit::check::compare::Skimmed;
use crate::edit::draft::Part;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{ValueId, is_run};
use crate::edit::tree::{self, Tree};
use crate::edit::write::{Wanted, check_length};
use crate::interp::{ArrayId, Keep, Machine, Node, Site, Val};
use crate::ir::{self, Length, Role};
use crate::value::{Unchanged, Value};

/// The items of a shorter array are all kept at hand, and all read back.
const FEWEST_SKIMMED: usize = if cfg!(fuzzing) { 4 } else { 1024 };

/// One of the items that an array is to have.
#[derive(Copy, Clone)]
enum Item {
    Old(usize),
    New(Area),
}

impl<'a> Reviser<'a> {
    pub(super) fn array(&mut self, old: Value<'a>, id: ArrayId, site: &Site, tree: Tree<'a>) -> Result<Node> {
        let Some(shape) = self.writer.run(|machine| machine.array_shape(id)) else { return Ok(old.child.stored) };
        let mut inside = self.writer.run(|machine| machine.array_site(id));
        if inside.frame == old.child.site.frame {
            (inside.frame, inside.scope) = (site.frame, site.scope);
        }
        let at = |index: usize| Site { array: id, index: index as u64, ..inside };
        if shape.name.is_some() && self.writer.run(|machine| machine.field_at(site)).is_some_and(|field| field.inline) {
            for (index, (name, item)) in old.entries().into_iter().enumerate() {
                tree.get(&name).map(|part| self.value(item, &at(index), part)).transpose()?;
            }
            return Ok(old.child.stored);
        }
        let trees = tree::items(tree, shape.name.is_some()).map_err(|refusal| self.refuse(old, tree, refusal))?;
        if trees.len() as u64 != old.len() {
            check_length(shape, trees.len()).map_err(|refusal| self.refuse(old, tree, refusal))?;
        }
        let length = old.len() as usize;
        // An item of a `for` is what its place makes it, and items that share bytes cannot be moved singly.
        let shares_bytes =
            old.item(0).is_some_and(|item| self.writer.run(|machine| ends_inside_a_byte(machine, item.child.stored)));
        let is_bound =
            matches!(shape.length, Length::Each(_)) || shares_bytes || self.writer.program[shape.item].size == Some(0);
        let pairs = match (is_bound, tree.is_map()) {
            (true, _) if length != trees.len() => return self.rewrite(old, site, Wanted::Given(tree)),
            (true, true) => {
                let names: FxHashMap<String, usize> =
                    old.entries().into_iter().map(|(name, _)| name).zip(0..).collect();
                let by_name = tree.parts().map(|part| names.get(part.name()?).copied());
                by_name.zip(0..).map(|(found, index)| found.or(Some(index))).collect()
            }
            (true, false) => (0..length).map(Some).collect(),
            (false, _) => pair(old, tree, &self.differences, &self.residues)?,
        };
        let revised = self.writer.run(|machine| machine.new_array(old.child.node.shape, None, &inside));
        let may_skim = length >= FEWEST_SKIMMED && tree.is_list() && !tree.may_hold("$ref");
        let skim = may_skim.then(|| Unchanged::of(old, old)).flatten();
        let (mut order, mut same) = (Vec::new(), Vec::new());
        for (index, (part, paired)) in trees.into_iter().zip(pairs).enumerate() {
            let is_same = |&was: &usize| {
                let is_same = |item| self.differences.is_same(item, part);
                skim.as_ref().is_some_and(|skim| skim.has(was as u64, was as u64))
                    && old.document.scoped(|| old.part(was as u64).is_some_and(is_same))
            };
            let kept = paired.filter(is_same);
            same.push(kept.map(|was| was as u64));
            if let Some(was) = kept {
                self.writer.run(|machine| machine.push_item_of(revised, id, was as u64));
                order.push(Item::Old(was));
                continue;
            }
            let (node, item) = match paired.and_then(|was| Some((was, old.item(was as u64)?))) {
                Some((was, item)) => (self.value(item, &at(was), part)?, Item::Old(was)),
                None => {
                    let written =
                        self.writer.apart(shape.item, &Site { array: revised, ..at(index) }, Wanted::Given(part), 0)?;
                    (written.node, Item::New(Area::taken(&written)))
                }
            };
            self.writer.run(|machine| machine.push_item(revised, node));
            order.push(item);
        }
        self.skimmed.extend(skim.map(|_| Skimmed { old, tree, same }));
        let is_unmoved = order.len() == length
            && order.iter().zip(0..).all(|(item, at)| matches!(item, Item::Old(was) if *was == at));
        if is_unmoved || is_bound {
            self.unmoved.push((old, tree));
        } else {
            self.reshape(old, (id, shape), &order, tree)?;
        }
        Ok(Node { val: Val::Array(revised), ..old.child.node })
    }

    /// Drafts the splices that leave an array with the items in `order`.
    fn reshape(
        &mut self,
        old: Value<'a>,
        (id, shape): (ArrayId, &'a ir::Array),
        order: &[Item],
        tree: Tree<'a>,
    ) -> Result<()> {
        let site = self.writer.run(|machine| machine.array_site(id));
        let areas: Option<Vec<Area>> = self
            .writer
            .run(|machine| (0..machine.array_length(id)).map(|index| item_area(machine, id, index)).collect());
        let areas = areas.ok_or_else(|| {
            self.refuse(old, tree, Refusal::new("items cannot come or go, since one of them cannot be read"))
        })?;
        let (Some(&first), Some(&last)) = (areas.first(), areas.last()) else {
            return self.rewrite(old, &old.child.site, Wanted::Given(tree)).map(drop);
        };
        let owner = self.writer.run(|machine| Area {
            is_run: is_run(machine, &site),
            ..first.part(first.start, last.end).seen_from(machine, &site, true)
        });
        let kept: Vec<usize> =
            order.iter().filter_map(|item| if let Item::Old(was) = item { Some(*was) } else { None }).collect();
        if areas.len() == 1 {
            self.writer.draft.sole_items.insert(first, &self.writer.program[shape.item].label);
        }
        let mut is_kept = vec![false; areas.len()];
        kept.iter().for_each(|&was| is_kept[was] = true);
        self.writer.run(|machine| {
            self.changes.lengths.insert(ValueId::of(machine, &site), order.len() as u64);
            let removed = (0..).zip(&is_kept).filter(|(_, is_kept)| !**is_kept);
            self.changes
                .replaced
                .extend(removed.map(|(index, _)| ValueId::of(machine, &Site { array: id, index, ..site })));
        });
        let area_of = |item: &Item| match *item {
            Item::Old(was) => areas[was],
            Item::New(area) => area,
        };
        let mut splices: Vec<(Area, Vec<Part>)> = Vec::new();
        if kept.is_sorted() {
            splices.extend(
                areas.iter().zip(&is_kept).filter(|(_, is_kept)| !**is_kept).map(|(area, _)| (*area, Vec::new())),
            );
            let mut place = first.start;
            for items in order.chunk_by(|a, b| matches!((a, b), (Item::New(_), Item::New(_)))) {
                match items[0] {
                    Item::Old(was) => place = areas[was].end,
                    Item::New(_) => {
                        splices.push((first.point(place), items.iter().map(area_of).map(Part::Kept).collect()))
                    }
                }
            }
        } else {
            let stays = |(item, at): &(&Item, usize)| matches!(item, Item::Old(was) if was == at);
            let head = order.iter().zip(0..).take_while(stays).count();
            let tail = order.iter().rev().zip((0..areas.len()).rev()).take_while(stays).count();
            let moved = first.part(areas[head].start, areas[areas.len() - tail - 1].end);
            splices.push((moved, order[head..order.len() - tail].iter().map(area_of).map(Part::Kept).collect()));
        }
        let is_in_order = kept.is_sorted();
        for (area, parts) in splices {
            let places = if is_in_order { &mut self.writer.reshaped } else { &mut self.reordered };
            places.push((area, &self.writer.program[shape.item].label));
            self.splice(area, owner, parts, &site, Wanted::Given(tree))?;
        }
        Ok(())
    }
}

fn ends_inside_a_byte(machine: &mut Machine, mut node: Node) -> bool {
    while let Val::Struct(frame) = node.val {
        let fields = &machine.def_of(frame).fields;
        let Some(last) = fields.iter().rposition(|field| field.role == Role::Stored) else { break };
        node = machine.field(frame, last as u32, Keep::Yes);
    }
    node.spare_bits > 0
}
