//! What ties a pass to the machine: starting it, giving it what lies outside the item, and skimming by it.

use super::lower::DEEPEST;
use super::run::{DEEPEST_CALL, Halt, Runner};
use super::{Part, Purpose};
use crate::interp::arena::{Cursor, Stream};
use crate::interp::code::{Discard, Word};
use crate::interp::{ArrayId, Datum, Machine, Node, Site, Val};

/// Nearer than this to the limit on depth, only the general code can tell where that is met.
const DEPTH_MARGIN: u64 = DEEPEST as u64 * (DEEPEST_CALL as u64 + 1);
/// A skim looks at the limits after so many steps.
const MOST_SKIMMED_STEPS: u64 = 1 << 16;

impl<'a> Machine<'a, '_> {
    pub(in crate::interp) fn runner(&self, array: ArrayId, purpose: Purpose) -> Option<Runner<'a>> {
        let site = self.arena[array].site;
        (self.holder(site.frame) == site.frame && self.depth + DEPTH_MARGIN < self.memory.limits.depth).then_some(())?;
        let pass = self.pass(self.arena[array].shape, site.endian, purpose)?;
        let stream = self.arena[site.stream];
        (!pass.has_pointers || self.arena[site.scope].base == 0).then_some(Runner {
            pass,
            data: self.memory.contiguous(stream.buffer)?,
            stream,
            outers: vec![None; pass.outers.len()],
            registers: Vec::new(),
            shows_contents: self.memory.contents.are_shown(),
        })
    }

    /// Gives a runner what it [needs](Halt::Needs).
    #[cold]
    pub(in crate::interp) fn supply(&mut self, runner: &mut Runner, outer: u32, site: &Site) {
        let ((path, part), mark) = (&runner.pass.outers[outer as usize], self.arena.mark());
        let value = self.eval(path, site).ok();
        let stream = match value {
            Some(Datum::Stream(stream) | Datum::Node(Node { val: Val::Stream(stream), .. })) => {
                Some(self.arena[stream])
            }
            Some(Datum::Node(Node { val: Val::Struct(frame), .. })) => Some(self.arena[self.arena[frame].site.stream]),
            Some(Datum::Node(Node { val: Val::Bytes { length }, buffer, start, .. })) => {
                Some(Stream::over(buffer, start, start + length))
            }
            _ => None,
        };
        let stream = stream.filter(|stream| stream.buffer == runner.stream.buffer);
        let word = match part {
            Part::Value => value.and_then(|value| self.store(value, site).ok()).map(|node| Word::exactly(&node.val)),
            Part::Start => stream.map(|stream| Word::unsigned(stream.start)),
            Part::End => stream.map(|stream| Word::unsigned(stream.end)),
        };
        self.arena.release(mark);
        runner.outers[outer as usize] = Some(word.unwrap_or(Word::MISS));
    }

    /// Moves past as many as it can of the next `most` items of an array that is being read, and says how many.
    /// It leaves the item that ends the array by `until`.
    #[inline(never)]
    pub(in crate::interp) fn skim_items(&mut self, array: ArrayId, most: u64, site: &Site) -> u64 {
        let Some(mut runner) = (most > 0).then(|| self.runner(array, Purpose::Skim)).flatten() else { return 0 };
        let (first, is_uniform, mut steps) = (self.arena[array].length, runner.pass.is_uniform, 0);
        while !self.arena[site.stream].is_at_end() {
            let (mut stream, index) = (self.arena[site.stream], self.arena[array].length);
            let (most, mut starts) = (most - (index - first), Vec::new());
            let halt = runner.run(&mut Discard, index, stream.cursor(), |_, end, taken| {
                let start = stream.cursor();
                if end == start {
                    return false;
                }
                starts.push(start);
                stream.seek(end);
                steps += taken;
                if is_uniform && start == Cursor::at(start.position()) && stream.spare_bits == 0 {
                    let stride = stream.position - start.position();
                    let count = (most - starts.len() as u64).min(stream.remaining() / stride);
                    starts.extend((0..count).map(|index| Cursor::at(stream.position + index * stride)));
                    (stream.position, steps) = (stream.position + count * stride, steps + count);
                    // The runner's own cursor has stayed behind.
                    return false;
                }
                (starts.len() as u64) < most && steps < MOST_SKIMMED_STEPS && !stream.is_at_end()
            });
            self.arena[site.stream] = stream;
            let record = &mut self.arena[array];
            record.length += starts.len() as u64;
            if let Some(all) = (!starts.is_empty()).then(|| record.places.starts()).flatten() {
                self.arena.heap += starts.iter().map(|&start| all.push(start)).sum::<u64>();
            }
            let Halt::Needs(outer) = halt else { break };
            self.supply(&mut runner, outer, site);
        }
        // Past the limit, the next item fails in its place.
        _ = self.spend(steps, site);
        self.arena[array].length - first
    }
}

#[cfg(test)]
impl Machine<'_, '_> {
    /// How many of an array's items its pass for skimming gets through, and how many its pass for showing.
    pub(crate) fn passed_items(&mut self, node: &Node) -> [usize; 2] {
        let Val::Array(array) = node.val else { return [0; 2] };
        let (site, length) = (self.arena[array].site, self.arena[array].length);
        [Purpose::Skim, Purpose::Show].map(|purpose| {
            let Some(mut runner) = self.runner(array, purpose) else { return 0 };
            let is_passed = |&index: &u64| loop {
                let Some(cursor) = self.arena[array].places.cursor(index) else { return false };
                match runner.run(&mut Discard, index, cursor, |_, _, _| false) {
                    Halt::Needs(outer) => self.supply(&mut runner, outer, &site),
                    halt => return halt == Halt::Finished,
                }
            };
            (0..length).filter(is_passed).count()
        })
    }
}
