//! Emitting a stretch of a long array: flat items from their bytes, others by a pass, and what that leaves by reading.

use std::ops::Range;

use super::ancestors::Ancestors;
use super::{Emitter, MOST_STEPS, Sink};
use crate::interp::code::{Halt, Purpose, Runner};
use crate::interp::{ArrayId, Node, Val};

/// A shorter array is not worth the lowering of a pass.
const FEWEST_PASSED_ITEMS: u64 = if cfg!(any(test, fuzzing)) { 0 } else { 128 };
/// A pass is tried only while the items that it gives up on are few beside the others.
const FAILED_PASSES: u64 = 8;

impl<'a, S: Sink> Emitter<'_, 'a, '_, S> {
    /// Gives the sink the items in `range` one by one. After each, `done` hears of the steps so far and of whether
    /// the item is whole, and says whether to go on.
    #[inline]
    pub(crate) fn items(&mut self, parent: &Node, range: Range<u64>, mut done: impl FnMut(&mut S, u64, bool) -> bool) {
        let (Val::Array(array), within) = (parent.val, Ancestors::first(self.trail, parent)) else { return };
        let (site, jumped) = (self.machine.arena[array].site, self.machine.are_items_computed(array));
        let mut index = range.start;
        if let Some(items) = self.flat_items(array).filter(|items| items.item.steps <= MOST_STEPS) {
            let count = (range.end - range.start).min(MOST_STEPS / items.item.steps * 2);
            let is_paid = self.attempt(|this| this.spend(count * items.item.steps, &site));
            while is_paid && index < range.start + count {
                self.sink.begin_item();
                let is_whole = self.flat_item(&items, index).is_some();
                done(self.sink, 0, is_whole);
                index += 1;
            }
            if is_paid {
                return;
            }
        }
        let before = self.machine.spent();
        let (mut runner, mut credit) = ((!jumped).then(|| self.runner(array)).flatten(), FAILED_PASSES);
        while index < range.end && !self.machine.arena.exhausted {
            let (first, mut goes_on) = (index, true);
            let halt = runner.as_mut().filter(|_| credit > 0).and_then(|runner| {
                self.pass(runner, array, index..range.end, |sink, spent| {
                    index += 1;
                    goes_on = done(sink, spent - before, true);
                    goes_on
                })
            });
            credit = (credit + index - first).min(FAILED_PASSES);
            let is_tried = match (halt, &mut runner) {
                (Some(Halt::Finished), _) if goes_on => continue,
                (Some(Halt::Finished), _) => return,
                (Some(Halt::Needs(outer)), Some(runner)) => {
                    self.attempt(|this| {
                        this.machine.supply(runner, outer, &site);
                        Some(())
                    });
                    continue;
                }
                (halt, _) => halt != Some(Halt::TooLarge),
            };
            credit = credit.saturating_sub(1);
            self.sink.begin_item();
            let is_whole = is_tried
                && self.attempt(|this| this.spend(1, &site).and_then(|()| this.item(array, index, jumped, &within)));
            index += 1;
            if !done(self.sink, self.machine.spent() - before, is_whole) {
                return;
            }
        }
    }

    fn runner(&self, array: ArrayId) -> Option<Runner<'a>> {
        let is_wanted = !S::LOCATES && self.machine.arena[array].length > FEWEST_PASSED_ITEMS;
        let runner = is_wanted.then(|| self.machine.runner(array, Purpose::Show))??;
        (!self.trail.may_meet_again(&runner.pass.structs)).then_some(runner)
    }

    /// Gives items by a pass until that halts, or until `done`, which hears of all steps so far, says to stop.
    #[inline(always)]
    fn pass(
        &mut self,
        runner: &mut Runner,
        array: ArrayId,
        range: Range<u64>,
        mut done: impl FnMut(&mut S, u64) -> bool,
    ) -> Option<Halt> {
        let (machine, record) = (&*self.machine, &self.machine.arena[array]);
        let mut left = range.end.min(record.length - record.tail.len() as u64).checked_sub(range.start + 1)?;
        let (cursor, site, mut spent) = (record.places.cursor(range.start)?, record.site, machine.spent());
        let (machine, mut is_refused) = (&mut *self.machine, false);
        self.sink.begin_item();
        let halt = runner.run(self.sink, range.start, cursor, |sink, _, steps| {
            is_refused = machine.spend(steps, &site).is_err();
            if is_refused {
                return false;
            }
            spent += steps;
            let goes_on = done(sink, spent) && left > 0;
            if goes_on {
                left -= 1;
                sink.begin_item();
            }
            goes_on
        });
        if is_refused {
            // The walk must meet the limit in the same place.
            machine.refund_since(spent);
        }
        let halt = if is_refused { Halt::TooLarge } else { halt };
        if halt != Halt::Finished {
            self.sink.drop_item();
        }
        Some(halt)
    }
}
