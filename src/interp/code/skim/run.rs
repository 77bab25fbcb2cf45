//! Running a skim. Each function gives `None` to give up on the item.

use super::frameless::SLOT_BITS;
use super::{Array, Length, Record, Skim, Step};
use crate::interp::arena::Cursor;
use crate::interp::code::number::Number;
use crate::interp::code::{Term, Word};
use crate::interp::{ArrayId, FrameId, Machine, Node, Site, Val};
use crate::ir::Endian;

/// The bounds on one item. A larger one is read in full, and the long arrays in it are skimmed by themselves.
const MOST_STEPS: u64 = 1 << 16;
const DEEPEST: u32 = if cfg!(debug_assertions) { 12 } else { 48 };

struct Skimmer<'s, 'a, 'm> {
    machine: &'s mut Machine<'a, 'm>,
    records: &'s [Record],
    /// The first slot that is free, and the end of those that may be used.
    top: usize,
    last_slot: usize,
    steps: u64,
    depth: u32,
}

impl Machine<'_, '_> {
    /// Moves past as many as it can of the next `most` items of an array that is being read, and says how many.
    /// It leaves the item that ends the array by `until`.
    #[inline(never)]
    pub(in crate::interp) fn skim_items(&mut self, array: ArrayId, most: u64, site: &Site) -> u64 {
        let is_usable = most > 0
            && self.holder(site.frame) == site.frame
            && self.depth + 4 * u64::from(DEEPEST) < self.memory.limits.depth;
        let Some(skim) = is_usable.then(|| self.skim_of(self.arena[array].shape)).flatten() else { return 0 };
        let (mark, first_slot) = (self.arena.mark(), self.arena.slots.len());
        self.skimmed_in = site.frame;
        let mut starts = Vec::new();
        if let Some((envelope, buffer)) =
            skim.envelope.as_ref().zip(self.memory.contiguous(self.arena[site.stream].buffer))
        {
            envelope.pass(buffer, &mut self.arena[site.stream], site.endian, most, &mut starts);
        }
        let mut steps = starts.len() as u64;
        let mut at = Site { frame: FrameId::NONE, array, index: self.arena[array].length + steps, ..*site };
        let mut skimmer =
            Skimmer { machine: self, records: &skim.records, top: 0, last_slot: first_slot, steps: 0, depth: 0 };
        while (starts.len() as u64) < most && steps < MOST_STEPS {
            let before = skimmer.machine.arena[site.stream];
            (skimmer.top, skimmer.steps, skimmer.depth) = (first_slot, 1, 0);
            if before.is_at_end() || skimmer.item(skim, &at) != Some(true) || skimmer.cursor(site) == before.cursor() {
                skimmer.machine.arena[site.stream] = before;
                break;
            }
            starts.push(before.cursor());
            (steps, at.index) = (steps + skimmer.steps, at.index + 1);
            let stream = &mut skimmer.machine.arena[site.stream];
            if skim.is_uniform && before.spare_bits == 0 && stream.spare_bits == 0 {
                let (next, stride) = (stream.position, stream.position - before.position);
                let count = (most - starts.len() as u64).min(stream.remaining() / stride);
                starts.extend((0..count).map(|index| Cursor::at(next + index * stride)));
                stream.position += count * stride;
                steps += count;
                break;
            }
        }
        self.arena.release(mark);
        let record = &mut self.arena[array];
        record.length += starts.len() as u64;
        if !starts.is_empty()
            && let Some(all) = record.places.starts()
        {
            self.arena.heap += starts.iter().map(|&start| all.push(start)).sum::<u64>();
        }
        // Past the limit, the next item fails in its place.
        _ = self.spend(steps, site);
        starts.len() as u64
    }
}

impl Skimmer<'_, '_, '_> {
    /// Passes an item, and says whether the array goes on after it.
    #[inline(always)]
    fn item(&mut self, skim: &Skim, site: &Site) -> Option<bool> {
        let slot = self.reserve(1)?;
        self.step(&skim.item, slot, site, slot)?;
        skim.until.as_ref().map_or(Some(true), |until| self.about(slot, until, site, slot).map(|is_last| !is_last))
    }

    #[inline(always)]
    fn cursor(&self, site: &Site) -> Cursor {
        self.machine.arena[site.stream].cursor()
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, val: Val) {
        self.machine.arena.slots[slot].val = val;
    }

    /// The first of `count` free slots.
    #[inline(always)]
    fn reserve(&mut self, count: usize) -> Option<usize> {
        self.top += count;
        if self.top > self.last_slot {
            self.add_slots()?;
        }
        Some(self.top - count)
    }

    /// None where a field outside the item has been read meanwhile, whose slots lie in the way.
    #[cold]
    fn add_slots(&mut self) -> Option<()> {
        let slots = &mut self.machine.arena.slots;
        (slots.len() == self.last_slot).then_some(())?;
        let added = self.top + 16 - self.last_slot;
        self.last_slot += added;
        slots.resize(self.last_slot, Node::bare(Val::Unread));
        self.steps += added as u64;
        Some(())
    }

    /// Passes a value, and leaves what is known of it in `slot`. `slots` are those of its struct.
    #[inline(always)]
    fn step(&mut self, step: &Step, slot: usize, site: &Site, slots: usize) -> Option<()> {
        match step {
            Step::Number(number) => self.number(number, slot, site),
            Step::Struct { record, args, is_kept } => {
                self.record(&self.records[*record], args, *is_kept, slot, site, slots)
            }
            _ => self.other(step, slot, site, slots),
        }
    }

    #[inline(always)]
    fn number(&mut self, number: &Number, slot: usize, site: &Site) -> Option<()> {
        self.machine
            .read_number(
                number,
                site,
                #[inline(always)]
                |machine, node| machine.arena.slots[slot].val = node.val,
            )
            .then_some(())
    }

    #[inline(never)]
    fn other(&mut self, mut step: &Step, slot: usize, site: &Site, slots: usize) -> Option<()> {
        let size = loop {
            match step {
                Step::GiveUp => return None,
                Step::Absent | Step::Nothing => {
                    self.set(slot, if matches!(step, Step::Absent) { Val::Absent } else { Val::Unread });
                    return Some(());
                }
                Step::Number(number) => return self.number(number, slot, site),
                Step::Checked(number, passes) => {
                    self.number(number, slot, site)?;
                    if self.about(slot, passes, site, slots) != Some(true) {
                        self.set(slot, Val::Unread);
                    }
                    return Some(());
                }
                Step::Struct { record, args, is_kept } => {
                    return self.record(&self.records[*record], args, *is_kept, slot, site, slots);
                }
                Step::Array(array) => return self.array(array, slot, site, slots),
                Step::Switch(switch, cases) => {
                    let case = self.machine.case_of(switch, site, slots)?;
                    step = &cases[cases.binary_search_by_key(&case.0, |(shape, _)| shape.0).ok()?].1;
                }
                Step::Bytes(size) => break *size,
                Step::Sized(size) => break size.run(self.machine, site, slots).size()?,
                Step::Prefixed(prefix) => break self.prefix(prefix, slot, site)?,
                Step::Terminated(terminator) => break self.machine.terminated_run(terminator, site)?.1,
            }
        };
        self.set(slot, Val::Unread);
        self.pass(size, site)
    }

    fn prefix(&mut self, prefix: &Number, slot: usize, site: &Site) -> Option<u64> {
        self.number(prefix, slot, site)?;
        Word::of(&self.machine.arena.slots[slot].val).size()
    }

    #[inline(always)]
    fn pass(&mut self, size: u64, site: &Site) -> Option<()> {
        let stream = &mut self.machine.arena[site.stream];
        (stream.position, stream.spare_bits) = (stream.position.checked_add(size).filter(|&end| end <= stream.end)?, 0);
        Some(())
    }

    /// The truth of a term in which `_` is the value in `slot`.
    #[inline(always)]
    fn about(&mut self, slot: usize, term: &Term, site: &Site, slots: usize) -> Option<bool> {
        let outer = std::mem::replace(&mut self.machine.subject, Word::of(&self.machine.arena.slots[slot].val));
        let word = term.run(self.machine, site, slots);
        self.machine.subject = outer;
        word.truth()
    }

    #[inline(never)]
    fn record(
        &mut self,
        record: &Record,
        args: &[Term],
        is_kept: bool,
        slot: usize,
        site: &Site,
        outer: usize,
    ) -> Option<()> {
        (self.steps, self.depth) = (self.steps + 1 + record.fields.len() as u64 / 4, self.depth + 1);
        let slots = self.reserve(record.slots).filter(|_| self.steps <= MOST_STEPS && self.depth <= DEEPEST)?;
        for (index, arg) in args.iter().enumerate() {
            let val = arg.run(self.machine, site, outer).scalar()?;
            self.set(slots + index, val);
        }
        let mut ordered = None;
        if let Some(order) = &record.is_big_endian {
            let endian = if order.run(self.machine, site, slots).as_bool()? { Endian::Big } else { Endian::Little };
            ordered = Some(Site { endian, ..*site });
        }
        let (site, before) = (ordered.as_ref().unwrap_or(site), self.cursor(site));
        for field in &record.fields {
            if let Some(offset) = field.offset {
                self.machine.arena[site.stream].seek(Cursor::at(before.position() + offset));
            }
            match &field.guard {
                Some(guard) if !guard.holds(self.machine, site, slots)? => self.set(slots + field.slot, Val::Absent),
                _ => self.step(&field.step, slots + field.slot, site, slots)?,
            }
        }
        if record.size.is_some() || record.align > 1 {
            self.pad(record, before, site)?;
        }
        self.set(slot, if is_kept { Val::Int { negative: false, bits: slots as u64 } } else { Val::Unread });
        (self.top, self.depth) = (if is_kept { self.top } else { slots }, self.depth - 1);
        Some(())
    }

    #[inline(never)]
    fn pad(&mut self, record: &Record, start: Cursor, site: &Site) -> Option<()> {
        let stream = &mut self.machine.arena[site.stream];
        match record.size {
            Some(0) => stream.seek(start),
            Some(size) => stream.seek(Cursor::at(start.position().saturating_add(size))),
            None => stream.align(start.position(), record.align),
        }
        (stream.position <= stream.end).then_some(())
    }

    #[inline(never)]
    fn array(&mut self, array: &Array, slot: usize, site: &Site, slots: usize) -> Option<()> {
        let count = match &array.length {
            Length::Count(count) => count.run(self.machine, site, slots).size()?,
            Length::Prefix(prefix) => self.prefix(prefix, slot, site)?,
            Length::ToEnd | Length::Until(_) => u64::MAX,
        };
        self.set(slot, Val::Unread);
        if let (Step::Bytes(stride), Length::Count(_) | Length::Prefix(_)) = (&array.item, &array.length) {
            return if count == 0 { Some(()) } else { self.pass(count.checked_mul(*stride)?, site) };
        }
        let (item, mut at) = (self.reserve(1)?, Site { index: 0, ..*site });
        while at.index < count
            && !(matches!(array.length, Length::ToEnd) && self.machine.arena[site.stream].is_at_end())
        {
            let before = self.cursor(site);
            self.top = item + 1 + array.width.map_or(0, |width| width * at.index as usize);
            self.steps += 1;
            self.step(&array.item, item, &at, slots)
                .filter(|()| self.steps <= MOST_STEPS && self.cursor(site) != before)?;
            if array.width.is_some() {
                self.set(slot, Val::Int { negative: false, bits: (at.index + 1) << SLOT_BITS | (item as u64 + 1) });
            }
            let is_last =
                if let Length::Until(until) = &array.length { self.about(item, until, &at, slots)? } else { false };
            at.index = if is_last { count } else { at.index + 1 };
        }
        if array.width.is_none() {
            self.top = item;
        }
        Some(())
    }
}
