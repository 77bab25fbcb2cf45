//! Running a pass. It sees only the bytes, and asks its driver for what lies outside the item.

use super::Pass;
use super::op::{MOST_PASSED, Op};
use crate::interp::Val;
use crate::interp::arena::{Cursor, Stream};
use crate::interp::code::{MOST_STEPS, Sink, Spot, Step, Word};
use crate::interp::number::varint;
use crate::interp::trail::BYTES_PER_STEP;

/// With [`MOST_STEPS`], the bounds on one item. The long arrays in a larger one have their own passes.
pub(super) const DEEPEST_CALL: usize = 32;
const DEEPEST_VALUE: usize = 40;
/// Looking through so many bytes counts as one step.
const BYTES_PER_SEARCH: usize = 256;
const REGISTERS: usize = 256;

/// Why a runner has stopped. Unless it has finished, the sink must drop what it has of the item.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(in crate::interp) enum Halt {
    Finished,
    GaveUp,
    TooLarge,
    /// The item can be tried again after [`Machine::supply`](crate::interp::Machine::supply).
    Needs(u32),
}

/// A pass over the items of one array.
pub(in crate::interp) struct Runner<'a> {
    pub(in crate::interp) pass: &'a Pass,
    pub(super) data: &'a [u8],
    pub(super) stream: Stream,
    pub(super) outers: Vec<Option<Word>>,
    pub(super) registers: Vec<Word>,
    /// A walk may show a content in place of some bytes.
    pub(super) shows_contents: bool,
}

/// The registers of the call whose frame starts at `base`.
#[inline(always)]
fn frame(registers: &mut Vec<Word>, base: usize) -> Option<&mut [Word; REGISTERS]> {
    if registers.len() < base + REGISTERS {
        registers.resize(base + 2 * REGISTERS, Word::MISS);
    }
    registers[base..].first_chunk_mut()
}

impl Runner<'_> {
    /// Goes through the items from `index` on, which starts at `cursor`. After each, `next` hears where it has ended
    /// and of its steps, and says whether to go on.
    #[inline(never)]
    pub(in crate::interp) fn run<S: Sink>(
        &mut self,
        sink: &mut S,
        mut index: u64,
        cursor: Cursor,
        mut next: impl FnMut(&mut S, Cursor, u64) -> bool,
    ) -> Halt {
        macro_rules! some {
            ($option:expr) => {
                match $option {
                    Some(value) => value,
                    None => return Halt::GaveUp,
                }
            };
        }
        let (code, data, mut stream) = (&*self.pass.code, self.data, self.stream);
        stream.seek(cursor);
        some!((stream.position <= stream.end).then_some(()));
        let (mut at, mut base, mut steps) = (0, 0, 1);
        let mut registers = some!(frame(&mut self.registers, base));
        let (mut returns, mut calls, mut passed) = ([0; DEEPEST_CALL], 0, [Word::MISS; MOST_PASSED]);
        // How many children each open value has so far.
        let (mut shown, mut outer_shown, mut depth) = (index, [0; DEEPEST_VALUE], 0);

        macro_rules! spend {
            ($steps:expr) => {{
                steps += $steps as u64;
                if steps > MOST_STEPS {
                    return Halt::TooLarge;
                }
            }};
        }
        macro_rules! spot {
            ($name:expr) => {{
                shown += 1;
                Spot::at(Step::field($name, shown - 1))
            }};
        }
        loop {
            let instruction = some!(code.get(at));
            at += 1;
            macro_rules! a {
                () => {
                    registers[usize::from(instruction.a)]
                };
            }
            macro_rules! b {
                () => {
                    registers[usize::from(instruction.b)]
                };
            }
            macro_rules! set {
                ($word:expr) => {
                    registers[usize::from(instruction.dst)] = $word
                };
            }
            macro_rules! jump_if {
                ($truth:expr) => {
                    if $truth {
                        at = instruction.target as usize;
                    }
                };
            }
            macro_rules! next_index {
                () => {{
                    spend!(1);
                    let index = a!().bits().wrapping_add(1);
                    set!(Word::int(index as i64));
                    index
                }};
            }
            match &instruction.op {
                Op::GiveUp | Op::Label => return Halt::GaveUp,
                Op::Done if next(sink, stream.cursor(), steps) => {
                    index += 1;
                    (at, steps, shown) = (0, 1, index);
                }
                Op::Done => return Halt::Finished,
                Op::Jump => jump_if!(true),
                Op::Unless => jump_if!(!some!(a!().truth())),
                &Op::UnlessIs(op, with) => jump_if!(!some!(a!().compare(op, with))),
                Op::Switch(cases) => at = some!(cases.find(a!())).unwrap_or(instruction.target) as usize,
                Op::Next => _ = next_index!(),
                Op::NextOf => jump_if!(some!(b!().size()) > next_index!()),
                Op::NextInData => {
                    next_index!();
                    jump_if!(!stream.is_at_end());
                }
                Op::Call => {
                    spend!(1);
                    *some!(returns.get_mut(calls)) = at;
                    (at, calls, base) = (instruction.target as usize, calls + 1, base + self.pass.frame);
                    registers = some!(frame(&mut self.registers, base));
                }
                Op::Return => {
                    (calls, base) = (calls - 1, base - self.pass.frame);
                    at = *some!(returns.get(calls));
                    registers = some!(frame(&mut self.registers, base));
                }
                &Op::Give(place) => passed[usize::from(place) % MOST_PASSED] = a!(),
                &Op::Receive(place) => set!(passed[usize::from(place) % MOST_PASSED]),
                Op::Require => some!((!a!().is_miss()).then_some(())),
                Op::Check => some!(a!().scalar().map(drop).or_else(|| a!().is_text().then_some(()))),

                &Op::Load(word) => set!(word),
                Op::Move => set!(a!()),
                &Op::Unary(op) => set!(op.of(a!())),
                &Op::Binary(op) => set!(a!().binary(op, b!())),
                &Op::With(op, with) => set!(a!().binary(op, Word::int(with))),
                Op::Keep => set!(if b!().as_bool() == Some(true) { a!() } else { Word::MISS }),
                Op::Past => set!(a!().size().zip(b!().size()).map_or(Word::MISS, |(a, b)| Word::unsigned(a + b))),
                Op::Index => set!(Word::unsigned(index)),
                &Op::Outer(place) => match *some!(self.outers.get(place as usize)) {
                    Some(word) => set!(word),
                    None => return Halt::Needs(place),
                },
                Op::Lookup(numbers) => {
                    let content = a!().content(data).map(|(_, bytes)| bytes);
                    spend!(content.map_or(0, <[u8]>::len) / BYTES_PER_SEARCH);
                    set!(content.map_or(Word::MISS, |bytes| Word::int(numbers.get(bytes).copied().unwrap_or(-1))));
                }
                Op::Trim(trim) => {
                    let (start, bytes) = some!(a!().content(data));
                    spend!(bytes.len() / BYTES_PER_SEARCH);
                    set!(Word::of_bytes(start, trim.kept(bytes) as u64));
                }
                Op::Ascii => {
                    let content = a!().content(data).map(|(_, bytes)| bytes);
                    spend!(content.map_or(0, <[u8]>::len) / BYTES_PER_SEARCH);
                    set!(if content.is_some_and(<[u8]>::is_ascii) { a!().as_text() } else { Word::MISS });
                }
                Op::Length => {
                    set!(a!().content(data).map_or(Word::MISS, |(_, bytes)| Word::unsigned(bytes.len() as u64)))
                }
                Op::Peek(number, offset) => {
                    let start = some!(number.start(a!().bits() + u64::from(*offset)));
                    set!(Word::exactly(&some!(number.at(data, start, crate::ir::Endian::Little))));
                }

                Op::Position => set!(Word::unsigned(stream.position)),
                Op::End => set!(Word::unsigned(stream.end)),
                Op::Rest => set!(Word::unsigned(stream.remaining())),
                Op::AtEnd => set!(Word::bool(stream.is_at_end())),
                Op::Save => set!(Word::unsigned(stream.cursor().0)),
                Op::Restore => {
                    stream.seek(Cursor(a!().bits()));
                    stream.end = b!().bits();
                }
                Op::Seek => {
                    stream.end = some!(b!().size());
                    (stream.position, stream.spare_bits) = (some!(a!().size().filter(|&to| to <= stream.end)), 0);
                }
                Op::Narrow => {
                    let size = some!(a!().size().filter(|&size| size <= stream.remaining()));
                    (stream.end, stream.spare_bits) = (stream.position + size, 0);
                    set!(Word::unsigned(stream.end));
                }
                &Op::Align(align) => {
                    stream.align(a!().bits(), align);
                    some!((stream.position <= stream.end).then_some(()));
                }
                &Op::Skip(size) => set!(some!(take(&mut stream, size))),
                Op::Take => set!(some!(take(&mut stream, some!(a!().size())))),
                &Op::SkipItems(stride) => match some!(a!().size()) {
                    0 => {}
                    count => _ = some!(take(&mut stream, some!(count.checked_mul(stride)))),
                },
                Op::Read(number) => set!(some!(number.word(data, &mut stream))),
                Op::ReadUnsigned(whole) => set!(Word::unsigned(some!(whole.read(data, &mut stream)))),
                &Op::VarInt(kind) => {
                    let (value, size) = varint(some!(data.get(stream.position as usize..stream.end as usize)), kind);
                    some!(take(&mut stream, size));
                    set!(Word::of(&some!(value)));
                }
                Op::Terminated(terminator) => {
                    let (start, rest) =
                        (stream.position, some!(data.get(stream.position as usize..stream.end as usize)));
                    let all = (!terminator.required).then_some((rest.len() as u64, rest.len() as u64));
                    let (length, taken) = some!(terminator.run_in(rest).or(all));
                    spend!(length as usize / BYTES_PER_SEARCH);
                    some!(take(&mut stream, taken));
                    set!(Word::of_bytes(start, length));
                }

                &Op::Show(name) => match a!().scalar() {
                    Some(Val::Absent) if name == Step::ITEM => return Halt::GaveUp,
                    Some(Val::Absent) => {}
                    Some(val) => sink.number(spot!(name), val),
                    None => {
                        let (_, bytes) = some!(a!().content(data));
                        spend!(bytes.len() as u64 / BYTES_PER_STEP);
                        some!((a!().is_text() || !self.shows_contents).then_some(()));
                        if a!().is_text() { sink.ascii(spot!(name), bytes) } else { sink.bytes(spot!(name), bytes) }
                    }
                },
                &Op::ShowConst(name, word) => sink.number(spot!(name), some!(word.scalar())),
                Op::ShowRead(name, number) => {
                    let word = some!(number.word(data, &mut stream));
                    set!(word);
                    sink.number(spot!(*name), some!(word.scalar()));
                }
                &Op::ShowUnsigned(name, whole) => {
                    let bits = some!(whole.read(data, &mut stream));
                    set!(Word::unsigned(bits));
                    sink.number(spot!(name), Val::Int { negative: false, bits });
                }
                &Op::ShowSingle(name, whole) => {
                    let val = Val::F32(f32::from_bits(some!(whole.read(data, &mut stream)) as u32));
                    set!(Word::exactly(&val));
                    sink.number(spot!(name), val);
                }
                &Op::ShowText(name, encoding) => {
                    let (_, bytes) = some!(a!().content(data));
                    spend!(bytes.len() as u64 / BYTES_PER_STEP);
                    some!(sink.encoded(spot!(name), encoding, bytes));
                }
                &Op::ShowBytes(name) => {
                    let (_, bytes) = some!(a!().content(data));
                    spend!(bytes.len() as u64 / BYTES_PER_STEP);
                    sink.bytes(spot!(name), bytes);
                }
                &Op::Open(name, is_array) => {
                    sink.open(spot!(name), is_array);
                    *some!(outer_shown.get_mut(depth)) = shown;
                    (shown, depth) = (0, depth + 1);
                }
                &Op::Close(is_array) => {
                    sink.close(is_array, shown);
                    // The items of an array have been counted.
                    steps += if is_array { 0 } else { shown };
                    depth -= 1;
                    shown = *some!(outer_shown.get(depth));
                }
                Op::Opaque => some!((!self.shows_contents).then_some(())),
            }
        }
    }
}

/// Moves past the next `size` bytes, and gives them.
#[inline(always)]
fn take(stream: &mut Stream, size: u64) -> Option<Word> {
    let start = stream.position;
    (stream.position, stream.spare_bits) = (start.checked_add(size).filter(|&end| end <= stream.end)?, 0);
    Some(Word::of_bytes(start, size))
}
