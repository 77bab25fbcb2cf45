//! `first_of`: reading each of several types in turn, and backtracking from those that fail.

use crate::interp::arena::{FaultId, Site};
use crate::interp::traversal::is_checked_unseen;
use crate::interp::{Keep, Machine, Node, Outcome, Val};
use crate::ir::{Expr, ShapeId, ShapeKind, Switch};

impl Machine<'_, '_> {
    pub(super) fn read_first_of(&mut self, choices: &Switch<ShapeId>, site: &Site) -> Outcome {
        let (cursor, waiting) = (self.arena[site.stream].cursor(), self.waiting(site));
        let noted = self.journal.as_ref().map_or(0, |journal| journal.facts.len());
        let mut misfits = Vec::new();
        for &(_, choice) in &choices.cases {
            let mark = self.arena.mark();
            let fault = match self.read(choice, site) {
                Ok(node) => match self.first_error_in(node, site) {
                    Ok(()) => {
                        self.arena.retain(mark);
                        return Ok(node);
                    }
                    Err(fault) => fault,
                },
                Err(stop) => stop.fault,
            };
            if self.arena[fault].is_limit() {
                self.arena.retain(mark);
                return Err(fault.into());
            }
            misfits.push((choice, self.arena[fault].error.clone()));
            self.arena[site.stream].seek(cursor);
            self.show_partial(&waiting, site, Node::bare(Val::Reading));
            self.arena.release(mark);
            if let Some(journal) = &mut self.journal {
                journal.facts.truncate(noted);
            }
        }
        let causes =
            misfits.iter().map(|(choice, error)| format!("`{}`: {}", self.program[*choice].label, error.message));
        let help = causes.collect::<Vec<_>>().join("\n");
        let fault = self.fault(site, "none of the types in `first_of` fits");
        Err(self.advise(fault, help).into())
    }

    /// Looks at a value's own bytes and its checks, but not at what its pointers lead to.
    fn first_error_in(&mut self, stored: Node, site: &Site) -> Result<(), FaultId> {
        if self.pointer_in(&stored).is_some() {
            return Ok(());
        }
        let node = self.need(stored)?;
        self.fault_behind(&node).map_or(Ok(()), Err)?;
        match node.val {
            Val::Struct(frame) => self.nested(site, |this| {
                for (index, field) in (0..).zip(&this.program[this.arena[frame].id].fields) {
                    if is_checked_unseen(this.program, field) && !this.is_sound_once_read(field.shape) {
                        let field = this.field(frame, index, Keep::Yes);
                        this.first_error_in(field, site)?;
                    }
                }
                Ok(())
            }),
            Val::Array(array) if self.array_shape(array).is_some_and(|array| !self.is_sound_once_read(array.item)) => {
                (0..self.arena[array].length).try_for_each(|index| {
                    let mark = self.arena.mark();
                    let item = self.item(array, index, Keep::No);
                    let verdict = self.nested(site, |this| this.first_error_in(item, site));
                    if verdict.is_ok() {
                        self.arena.release(mark)
                    } else {
                        self.arena.retain(mark)
                    }
                    verdict
                })
            }
            _ => Ok(()),
        }
    }

    /// Whether a value of this shape can hold no error if reading got past it.
    fn is_sound_once_read(&self, id: ShapeId) -> bool {
        match &self.program[id].kind {
            ShapeKind::Int(_) | ShapeKind::Float { .. } | ShapeKind::BitField(_) => true,
            ShapeKind::Switch(switch) => matches!(switch.on, Expr::FirstFit) && self.program[id].size.is_none(),
            _ => false,
        }
    }
}
