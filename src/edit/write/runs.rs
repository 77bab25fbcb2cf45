//! `index` pointers: each takes the first run of items in its table that equals its target.

use super::{Wanted, Writer};
use crate::edit::area::Area;
use crate::edit::cell::Cell;
use crate::edit::compare::is_equivalent;
use crate::edit::draft::Part;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::solve::{Rule, Term};
use crate::edit::tree::Tree;
use crate::interp::{Child, Datum, Node, Reading, Val};
use crate::ir::{BinaryOp, Expr, Length, Pointer, ShapeKind};
use crate::value::Value;

pub(super) struct Run<'a> {
    pub(super) pointer: &'a Pointer,
    pub(super) index: &'a Expr,
    pub(super) slot: Reading,
    /// The target on a sheet of its own, which is used only if the table lacks it.
    pub(super) target: Reading,
    pub(super) tree: Tree<'a>,
}

impl<'a> Writer<'a> {
    pub(super) fn place_runs(&mut self, may_add: bool) -> Result<()> {
        for run in std::mem::take(&mut self.runs) {
            self.dropped.insert(run.target.buffer, None);
            if !self.dropped.contains_key(&self.draft.settled(Area::taken(&run.slot)).buffer) {
                let real = self.find_run(&run, may_add)?;
                let said = self.run(|machine| Cell::of(machine, &run.slot.node, &run.slot.site)).map(Term::cell);
                let rule = |said| Rule::new(said, real, "item number", run.slot.site);
                self.rules.rules.extend(said.map(rule));
            }
        }
        Ok(())
    }

    /// The number of the run's first item.
    fn find_run(&mut self, run: &Run<'a>, may_add: bool) -> Result<Term> {
        let (site, wanted) = (run.slot.site, Wanted::Given(run.tree));
        let table = self.decide(run.index, &site, wanted, |machine| machine.eval_plain(run.index, &site))?;
        let Datum::Node(node @ Node { val: Val::Array(id), .. }) = table else {
            return Err(self.refuse(&site, wanted, Refusal::new("its `index` is not an array")));
        };
        let table = Value { document: self.document, child: Child { stored: node, node, site, jumped: false } };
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
        let stride = shape.and_then(|shape| self.program[shape.item].size).filter(|&stride| stride > 0);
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
                let table = self.run(|machine| machine.path(&machine.arena[id].site));
                let refusal = Refusal::new(format!("it points into `{table}`, which has no such items in a row"))
                    .with_help("make the same edit there, or use `--like`, with which an edit in one place is enough");
                return Err(self.refuse(&site, wanted, refusal));
            }
        };
        let buffer = self.dropped.get(&first.buffer).copied().flatten().unwrap_or(first.buffer);
        let prefix = shape
            .and_then(|shape| if let Length::Prefix(prefix) = shape.length { self.program[prefix].size } else { None });
        Ok(Term::offset(Area { buffer, is_run: true, ..first }, area)
            .and(BinaryOp::Subtract, Term::Constant(prefix.unwrap_or(0).into()))
            .and(BinaryOp::Divide, Term::Constant(stride.unwrap_or(1).into())))
    }
}
