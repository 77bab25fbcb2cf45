//! Running a plan on one item. Each function gives `None` to give up on it.

use super::record::Frame;
use super::word::Word;
use super::{Array, Discard, Extent, Length, Meaning, Number, Op, OpKind, Plan, Record, Sink, Spot, Step, Window};
use crate::bytes::encoding::Encoding;
use crate::interp::arena::{Cursor, Stream};
use crate::interp::{Val, number};
use crate::ir::{Endian, Program};

/// A larger item is read the plain way, which comes back to plans for the arrays inside it.
/// This also bounds the text that one item can add to a buffer.
const MOST_STEPS: u64 = 1 << 15;
const BYTES_PER_STEP: u64 = 16;

pub(super) struct Run<'r, S> {
    pub(super) program: &'r Program,
    pub(super) plan: &'r Plan,
    /// The whole buffer that the array lies in.
    pub(super) bytes: &'r [u8],
    pub(super) outer: &'r [Word],
    /// The params and the fields so far of each open struct.
    pub(super) registers: Vec<Word>,
    /// How many values the item has had.
    pub(super) steps: u64,
    pub(super) depth: u32,
    /// The data being read, and the address at which it was loaded.
    pub(super) stream: Stream,
    pub(super) address: u64,
    /// What terms see as `_index` and `_`.
    pub(super) index: u64,
    pub(super) subject: Word,
    /// The plain way would come here only after all of the struct's stored fields.
    pub(super) is_deferred: bool,
    pub(super) sink: S,
}

/// The struct that an op is part of; none for the item itself.
pub(super) type Holder<'f> = Option<&'f Frame<'f>>;

impl<'r, S: Sink> Run<'r, S> {
    /// Gives the sink the value at the cursor, and moves past it.
    #[inline(always)]
    pub(super) fn value(&mut self, op: &Op, step: Step, holder: Holder) -> Option<Word> {
        let spot = self.spot(op, step);
        match &op.kind {
            OpKind::Int(int) => {
                let value = number::int(self.take(int.size.into())?, *int, Endian::Little);
                self.sink.number(spot, value);
                Some(value.into())
            }
            OpKind::F32(endian) => {
                let value = number::float(self.take(4)?, *endian);
                self.sink.number(spot, value);
                Some(value.into())
            }
            OpKind::Number(number, meaning) => self.number(op, number, *meaning, step, holder),
            OpKind::Struct { record, args } => match &self.plan.records[*record] {
                Record { envelope: Some(envelope), .. } if S::SKIMS => self.skip(*envelope),
                record => self.record(op, record, args, step, holder),
            },
            OpKind::Array(array) => self.array(op, array, step, holder),
            OpKind::Window(window) => self.window(op, window, step, holder),
            _ => self.wrapper(op, step, holder),
        }
    }

    /// [`Self::value`] as a call: only the loops over fields and items have it inline.
    #[inline(never)]
    pub(super) fn inner(&mut self, op: &Op, step: Step, holder: Holder) -> Option<Word> {
        self.value(op, step, holder)
    }

    /// Reads a value that the sink is not to see.
    pub(super) fn unseen(&mut self, op: &Op, holder: Holder) -> Option<Word> {
        let registers = std::mem::take(&mut self.registers);
        let Run { program, plan, bytes, outer, steps, depth, stream, address, index, subject, is_deferred, .. } = *self;
        let mut run = Run {
            program,
            plan,
            bytes,
            outer,
            registers,
            steps,
            depth,
            stream,
            address,
            index,
            subject,
            is_deferred,
            sink: Discard,
        };
        let value = run.inner(op, Step::field(0, 0), holder);
        (self.registers, self.steps, self.stream) = (run.registers, run.steps, run.stream);
        value
    }

    #[inline(never)]
    fn wrapper(&mut self, op: &Op, step: Step, holder: Holder) -> Option<Word> {
        match &op.kind {
            OpKind::Switch { on, cases, default } => {
                let on = self.eval(on, holder)?.number()?;
                let case = cases.iter().find(|(first, last, _)| (*first..=*last).contains(&on));
                self.inner(case.map_or(default, |(.., case)| case), step, holder)
            }
            OpKind::If { condition, inner } if self.eval(condition, holder)?.truth()? => {
                self.inner(inner, step, holder)
            }
            OpKind::If { .. } | OpKind::Absent => step.name().map(|_| Word::ABSENT),
            _ => self.rare(op, step, holder),
        }
    }

    #[inline(never)]
    fn rare(&mut self, op: &Op, step: Step, holder: Holder) -> Option<Word> {
        let spot = self.spot(op, step);
        match &op.kind {
            OpKind::Content(encoding) => {
                let bytes = self.take(self.stream.end.checked_sub(self.stream.position)?)?;
                self.content(bytes, *encoding, spot)
            }
            OpKind::Padding(size) => {
                let size = self.eval(size, holder)?.size()?;
                self.take(size).and(step.name()).map(|_| Word::ABSENT)
            }
            OpKind::Magic(expected) => {
                let found = self.take(expected.len() as u64).filter(|&found| *found == **expected)?;
                self.content(found, None, spot)
            }
            OpKind::Pointer { slot, target, base, none } => {
                let stored = Word::from(number::int(self.take(slot.size.into())?, *slot, Endian::Little)).number()?;
                if S::SKIMS {
                    return Some(Word::OTHER);
                }
                self.sink.pointer(spot);
                if none.contains(&stored) {
                    self.sink.number(spot, Val::Null);
                    return Some(Word::OTHER);
                }
                self.deferred(|run| {
                    let base = base
                        .as_ref()
                        .map_or(Some(-i128::from(run.address)), |base| run.eval(base, holder)?.number())?;
                    run.elsewhere(target, u64::try_from(base + stored).ok()?, step, holder)
                })
            }
            OpKind::At { .. } if S::SKIMS => Some(Word::OTHER),
            OpKind::At { offset, inner } => {
                let offset = self.eval(offset, holder)?.size()?;
                self.elsewhere(inner, offset, step, holder)
            }
            OpKind::Aligned { align, inner } => {
                self.stream.align(holder?.start, *align);
                self.inner(inner, step, holder)
            }
            OpKind::Checked { condition, inner } => {
                let value = self.inner(inner, step, holder)?;
                self.subject = value;
                self.eval(condition, holder)?.truth()?.then_some(value)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn spot<'o>(&self, op: &'o Op, step: Step) -> Spot<'o> {
        Spot { step, type_name: &op.type_name, offset: Some(self.stream.position) }
    }

    #[inline(always)]
    pub(super) fn take(&mut self, size: u64) -> Option<&'r [u8]> {
        let start = self.stream.position;
        let end = start.checked_add(size).filter(|&end| end <= self.stream.end)?;
        (self.stream.position, self.stream.spare_bits) = (end, 0);
        self.bytes.get(start as usize..end as usize)
    }

    /// Counts values against the most that an item may have.
    #[inline]
    pub(super) fn spend(&mut self, steps: u64) -> Option<()> {
        (steps <= MOST_STEPS - self.steps).then(|| self.steps += steps)
    }

    /// Runs `work` as the plain way does what it has put off, and leaves the cursor where it was.
    #[inline]
    pub(super) fn deferred(&mut self, work: impl FnOnce(&mut Self) -> Option<Word>) -> Option<Word> {
        let before = (self.stream.position, self.stream.spare_bits, std::mem::replace(&mut self.is_deferred, true));
        let value = work(self);
        (self.stream.position, self.stream.spare_bits, self.is_deferred) = before;
        value
    }

    #[inline]
    fn elsewhere(&mut self, op: &Op, offset: u64, step: Step, holder: Holder) -> Option<Word> {
        let before = self.stream.cursor();
        self.stream.seek(Cursor::at(self.stream.start.saturating_add(offset)));
        let value = self.inner(op, step, holder);
        self.stream.seek(before);
        value
    }

    #[inline(never)]
    fn number(&mut self, op: &Op, number: &Number, meaning: Meaning, step: Step, holder: Holder) -> Option<Word> {
        let mut spot = self.spot(op, step);
        let (position, spare) = (self.stream.position, self.stream.spare_bits);
        let word: Word = match number {
            Number::Int(int) => number::int(self.take(int.size.into())?, *int, Endian::Little).into(),
            Number::F64(endian) => number::float(self.take(8)?, *endian).into(),
            Number::VarInt(kind) => {
                let (value, size) = number::varint(self.bytes.get(position as usize..self.stream.end as usize)?, *kind);
                self.take(size).and(value)?.into()
            }
            Number::Bits(count, order) => {
                let start = position - u64::from(spare > 0);
                self.take(count.saturating_sub(spare.into()).div_ceil(8))?;
                let (value, left) =
                    number::bits(self.bytes.get(start as usize..self.stream.position as usize)?, spare, *count, *order);
                (self.stream.spare_bits, spot.offset) = (left, Some(start));
                value.into()
            }
            Number::BitField(field) => {
                self.stream.position = position.checked_sub(if field.shared { field.unit.size.into() } else { 0 })?;
                spot.offset = Some(self.stream.position);
                number::bit_field(self.take(field.unit.size.into())?, *field, Endian::Little).into()
            }
            Number::Computed(term) => {
                spot.offset = None;
                self.eval(term, holder)?
            }
        };
        let value = match meaning {
            Meaning::Plain => word.val()?,
            Meaning::Bool => Val::Bool(word.number()? != 0),
            Meaning::Enum(id) => Val::named(id, word.number()?),
        };
        self.sink.number(spot, value);
        Some(value.into())
    }

    #[inline]
    fn content(&mut self, bytes: &[u8], encoding: Option<Encoding>, spot: Spot) -> Option<Word> {
        if !S::SKIMS {
            self.spend(bytes.len() as u64 / BYTES_PER_STEP)?;
            match encoding {
                Some(Encoding::Utf8) => self.sink.text(spot, str::from_utf8(bytes).ok()?),
                Some(encoding) => self.sink.text(spot, &encoding.decode(bytes)?),
                None => self.sink.bytes(spot, bytes),
            }
        }
        Some(Word::OTHER)
    }

    #[inline(never)]
    fn window(&mut self, op: &Op, window: &Window, step: Step, holder: Holder) -> Option<Word> {
        let (position, end) = (self.stream.position, self.stream.end);
        let (length, taken) = match &window.extent {
            Extent::Size(size) => self.eval(size, holder)?.size().map(|size| (size, size)),
            Extent::Prefix(prefix) => self.unseen(prefix, holder)?.size().map(|size| (size, size)),
            Extent::Rest => end.checked_sub(position).map(|size| (size, size)),
            Extent::Until(terminator) => {
                let reach = end.min(position.saturating_add(MOST_STEPS * BYTES_PER_STEP));
                terminator.run_in(self.bytes.get(position as usize..reach as usize)?)
            }
        }?;
        let (spot, start) = (self.spot(op, step), self.stream.position);
        self.take(taken)?;
        if S::SKIMS {
            return Some(Word::OTHER);
        }
        let bytes = self.bytes.get(start as usize..(start + length) as usize)?;
        let bytes = &bytes[..window.trim.kept(bytes)];
        if let OpKind::Content(encoding) = window.inner.kind {
            return self.content(bytes, encoding, spot);
        }
        let outside = (self.stream.start, self.address);
        (self.stream.start, self.stream.position, self.stream.end, self.address) =
            (start, start, start + bytes.len() as u64, 0);
        let value = self.inner(&window.inner, step, holder);
        (self.stream.start, self.address) = outside;
        (self.stream.position, self.stream.spare_bits, self.stream.end) = (start + taken, 0, end);
        value
    }

    #[inline(never)]
    fn array(&mut self, op: &Op, array: &Array, step: Step, holder: Holder) -> Option<Word> {
        let (spot, outer_index) = (self.spot(op, step), self.index);
        let count = match (&array.length, array.stride) {
            (Length::Count(count), _) => Some(self.eval(count, holder)?.size()?),
            (Length::Prefix(prefix), _) => Some(self.unseen(prefix, holder)?.size()?),
            (Length::ToEnd, _) if self.stream.position > self.stream.end => return None,
            (Length::ToEnd, Some(stride)) => Some(self.stream.remaining().div_ceil(stride)),
            _ => None,
        };
        self.sink.open(spot, true);
        let count = match count.zip(array.stride) {
            Some((0, _)) => 0,
            Some((count, stride)) if S::SKIMS => self.take(count.checked_mul(stride)?).and(Some(count))?,
            Some((count, _)) => {
                self.spend(count)?;
                self.even_items(&array.item, count, holder)?;
                count
            }
            None => self.uneven_items(array, count, holder)?,
        };
        self.index = outer_index;
        self.sink.close(true, count);
        Some(Word::OTHER)
    }

    #[inline(always)]
    fn even_items(&mut self, item: &Op, count: u64, holder: Holder) -> Option<()> {
        if let OpKind::Int(int) = item.kind {
            let (start, size) = (self.stream.position, u64::from(int.size));
            for (index, bytes) in (0..).zip(self.take(count * size)?.chunks_exact(int.size.into())) {
                let spot = Spot { offset: Some(start + index * size), ..self.spot(item, Step::item(index)) };
                self.sink.number(spot, number::int(bytes, int, Endian::Little));
            }
            return Some(());
        }
        for index in 0..count {
            self.index = index;
            self.value(item, Step::item(index), holder)?;
        }
        Some(())
    }

    /// Reads items whose sizes only reading tells, and says how many there were.
    fn uneven_items(&mut self, array: &Array, count: Option<u64>, holder: Holder) -> Option<u64> {
        let mut index = 0;
        while count != Some(index) && !(matches!(array.length, Length::ToEnd) && self.stream.is_at_end()) {
            self.spend(1)?;
            let before = self.stream.cursor();
            self.index = index;
            self.subject =
                self.inner(&array.item, Step::item(index), holder).filter(|_| self.stream.cursor() != before)?;
            index += 1;
            if let Length::Until(condition) = &array.length
                && Some(self.subject)
                    .filter(|item| item.is_usable())
                    .and_then(|_| self.eval(condition, holder)?.truth())?
            {
                break;
            }
        }
        Some(index)
    }
}
