//! `index` pointers: each takes the first run of items in its table that equals its target.

use super::{Wanted, Writer};
use crate::edit::area::Area;
use crate::edit::check::compare::is_equivalent;
use crate::edit::draft::Part;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::solve::{Constraint, Term};
use crate::edit::tree::Tree;
use crate::edit::variable::Variable;
use crate::interp::{ArrayId, Child, Datum, Node, Reading, Site, Val};
use crate::ir::{BinaryOp, Length, Pointer, ShapeKind};
use crate::value::Value;

pub(super) struct IndexedTarget<'a> {
    pub(super) pointer: &'a Pointer,
    pub(super) slot: Reading,
    /// The target on a fragment of its own, which is used only if the table lacks it.
    pub(super) target: Reading,
    pub(super) tree: Tree<'a>,
}

impl<'a> Writer<'a> {
    pub(super) fn place_runs(&mut self, may_add: bool) -> Result<()> {
        for run in std::mem::take(&mut self.runs) {
            self.dropped.insert(run.target.buffer, None);
            if !self.dropped.contains_key(&self.draft.settled(Area::taken(&run.slot)).buffer) {
                let required = self.find_run(&run, may_add)?;
                self.give_number(run.slot, required);
            }
        }
        Ok(())
    }

    /// Whether a pointer holds an item's number, and no offset.
    pub(super) fn is_index(&self, pointer: &Pointer, site: &Site) -> bool {
        let is_null = |index| matches!(self.run(|machine| machine.eval_plain(index, site)), Ok(Datum::Null));
        pointer.index.as_ref().is_some_and(|index| !is_null(index))
    }

    /// Gives a pointer the number of the item that starts at `first`.
    pub(super) fn aim_into_table(&mut self, pointer: &Pointer, slot: Reading, first: Area, tree: Tree) -> Result<()> {
        let (table, id) = self.table(pointer, &slot.site, tree)?;
        let required = match self.stride(id) {
            Some(stride) => self.item_number(first, &table.child.node, id, stride),
            None => {
                let is_first =
                    |item: Value| (item.child.node.buffer, item.child.node.start) == (first.buffer, first.start);
                let found = (0..table.len()).find(|&index| table.item(index).is_some_and(is_first));
                let lost = || Refusal::new("it holds the number of an item, and this is no item of its table");
                Term::Constant(found.ok_or_else(|| self.refuse(&slot.site, Wanted::Given(tree), lost()))?.into())
            }
        };
        self.give_number(slot, required);
        Ok(())
    }

    fn give_number(&mut self, slot: Reading, required: Term) {
        let expression = self.run(|machine| Variable::of(machine, &slot.node, &slot.site)).map(Term::variable);
        self.constraints
            .constraints
            .extend(expression.map(|expression| Constraint::new(expression, required, "item number", slot.site)));
    }

    fn table(&mut self, pointer: &Pointer, site: &Site, tree: Tree) -> Result<(Value<'a>, ArrayId)> {
        let wanted = Wanted::Given(tree);
        let table = pointer
            .index
            .as_ref()
            .map(|index| self.decide(index, site, wanted, |machine| machine.eval_plain(index, site)));
        let Some(Datum::Node(node @ Node { val: Val::Array(id), .. })) = table.transpose()? else {
            return Err(self.refuse(site, wanted, Refusal::new("its `index` is not an array")));
        };
        Ok((self.document.value(Child { stored: node, node, site: *site, jumped: false }), id))
    }

    fn stride(&self, table: ArrayId) -> Option<u64> {
        self.program[self.run(|machine| machine.array_shape(table))?.item].size.filter(|&stride| stride > 0)
    }

    fn item_number(&self, first: Area, table: &Node, id: ArrayId, stride: u64) -> Term {
        let buffer = self.dropped.get(&first.buffer).copied().flatten().unwrap_or(first.buffer);
        let prefix = match self.run(|machine| machine.array_shape(id)).map(|shape| &shape.length) {
            Some(Length::Prefix(prefix)) => self.program[*prefix].size,
            _ => None,
        };
        Term::offset(Area { buffer, is_run: true, ..first }, Area::of(table))
            .and(BinaryOp::Subtract, Term::Constant(prefix.unwrap_or(0).into()))
            .and(BinaryOp::Divide, Term::Constant(stride.into()))
    }

    /// The number of the run's first item.
    fn find_run(&mut self, run: &IndexedTarget<'a>, may_add: bool) -> Result<Term> {
        let (site, wanted) = (run.slot.site, Wanted::Given(run.tree));
        let (table, id) = self.table(run.pointer, &site, run.tree)?;
        let node = table.child.node;
        let items = match self.program[run.pointer.target].kind {
            ShapeKind::Array(_) if run.tree.is_list() => run.tree.parts().collect(),
            _ => vec![run.tree],
        };
        let nulls = self.null_values(run.pointer, &site);
        let mut starts = (0..).filter(|&first| !nulls.contains(&i128::from(first)));
        if items.is_empty() {
            return Ok(Term::Constant(starts.next().unwrap_or(0u64).into()));
        }
        let is_at = |&first: &u64| {
            (first..).zip(&items).all(|(index, &tree)| table.item(index).is_some_and(|item| is_equivalent(item, tree)))
        };
        let found = starts.take_while(|first| first + items.len() as u64 <= table.len()).find(is_at);
        let shape = self.run(|machine| machine.array_shape(id));
        let stride = self.stride(id);
        let area = Area::of(&node);
        let first = match (found, shape.zip(stride)) {
            (Some(first), None) => return Ok(Term::Constant(first.into())),
            (Some(first), Some(_)) => table.item(first).map_or(area, |item| Area::of(&item.child.stored)),
            (None, Some((shape, _))) if may_add => {
                self.dropped.remove(&run.target.buffer);
                self.reshaped.push((area.point(area.end), &self.program[shape.item].label));
                self.draft.splice(area.point(area.end), area, vec![Part::Kept(Area::taken(&run.target))])?;
                Area::taken(&run.target)
            }
            (None, _) => {
                let table = self.run(|machine| machine.path(&machine.array_site(id)));
                let refusal = Refusal::new(format!("it points into `{table}`, which has no such items in a row"))
                    .with_help("make the same edit there, or use the original of `Schema::encode`, with which an edit in one place is enough");
                return Err(self.refuse(&site, wanted, refusal));
            }
        };
        Ok(self.item_number(first, &node, id, stride.unwrap_or(1)))
    }
}
