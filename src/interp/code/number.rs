//! Numbers of a fixed width. Each is one load of eight bytes and two shifts, whatever its size, order and sign.

use super::Word;
use crate::interp::arena::Stream;
use crate::interp::{Machine, Node, Site, Val};
use crate::ir::{Endian, EnumId, Int, Order, Program, ShapeId, ShapeKind};

/// A load of eight bytes holds this many bits of a bit stream, wherever in a byte they start.
const WIDEST_BITS: u64 = 56;

#[derive(Copy, Clone)]
pub(in crate::interp) struct Number {
    shape: ShapeId,
    meaning: Meaning,
    order: Order,
    /// In bytes; 0 in a bit stream.
    size: u8,
    /// How many bytes before the cursor it starts.
    back: u8,
    /// How many bits it has, and how many with those below it.
    width: u8,
    top: u8,
    signed: bool,
}

/// The bits of a number of whole bytes in a known order: the commonest kind, with the least work.
#[derive(Copy, Clone)]
pub(super) struct Whole {
    size: u8,
    unused: u8,
    is_big: bool,
}

impl Whole {
    #[inline(always)]
    pub(super) fn read(self, buffer: &[u8], stream: &mut Stream) -> Option<u64> {
        let end = Some(stream.position + u64::from(self.size)).filter(|&end| end <= stream.end)?;
        let little = load(buffer, stream.position, Endian::Little)?;
        (stream.position, stream.spare_bits) = (end, 0);
        Some((if self.is_big { little.swap_bytes() } else { little << self.unused }) >> self.unused)
    }
}

#[derive(Copy, Clone)]
enum Meaning {
    Unsigned,
    Signed,
    Bool,
    Enum(EnumId),
    F32,
    F64,
}

impl Number {
    pub(super) fn of(program: &Program, shape: ShapeId) -> Option<Number> {
        let whole = |Int { size, signed, order }, meaning| {
            let number =
                Number { shape, meaning, order, size, back: 0, width: size.min(8) * 8, top: size.min(8) * 8, signed };
            (1..=8).contains(&size).then_some(number)
        };
        let of_sign = |int: Int| if int.signed { Meaning::Signed } else { Meaning::Unsigned };
        let named = |of: ShapeId, meaning| {
            let number = Number::of(program, of)
                .filter(|number| matches!(number.meaning, Meaning::Unsigned | Meaning::Signed))?;
            Some(Number { shape, meaning, ..number })
        };
        match program[shape].kind {
            ShapeKind::Int(int) => whole(int, of_sign(int)),
            ShapeKind::Float { size: 4, order } => whole(Int { size: 4, signed: false, order }, Meaning::F32),
            ShapeKind::Float { size: 8, order } => whole(Int { size: 8, signed: false, order }, Meaning::F64),
            ShapeKind::BitField(field) if field.width > 0 => {
                let back = if field.shared { field.unit.size } else { 0 };
                Some(Number {
                    back,
                    width: field.width,
                    top: field.shift + field.width,
                    ..whole(field.unit, of_sign(field.unit))?
                })
            }
            ShapeKind::Bits { ref count, order } => {
                let width = count.as_u64().filter(|count| (1..=WIDEST_BITS).contains(count))? as u8;
                let byte = whole(Int { size: 1, signed: false, order: Order::Fixed(order) }, Meaning::Unsigned)?;
                Some(Number { size: 0, width, ..byte })
            }
            ShapeKind::Bool(of) => named(of, Meaning::Bool),
            ShapeKind::Enum { id, of } => named(of, Meaning::Enum(id)),
            _ => None,
        }
    }

    pub(super) fn is_byte(&self) -> bool {
        self.width <= 8
    }

    /// How many bytes it takes, unless it shares them with others.
    pub(super) fn whole_size(&self) -> Option<u64> {
        (self.size > 0 && self.back == 0).then_some(self.size.into())
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self.meaning, Meaning::F32 | Meaning::F64)
    }

    pub(super) fn is_integer(&self) -> bool {
        matches!(self.meaning, Meaning::Unsigned | Meaning::Signed)
    }

    /// The same, where the order is known to be `inherited` if it has none of its own.
    pub(super) fn in_order(self, inherited: Endian) -> Number {
        Number { order: Order::Fixed(self.order.or(inherited)), ..self }
    }

    /// Its bits, if it is an unsigned integer of whole bytes, or an `f32`, which the flag tells.
    pub(super) fn as_whole(&self) -> Option<(Whole, bool)> {
        let (Order::Fixed(order), Meaning::Unsigned | Meaning::F32) = (self.order, self.meaning) else { return None };
        let whole = Whole { size: self.size, unused: 64 - self.width, is_big: order == Endian::Big };
        (self.back == 0 && self.width == self.size * 8).then_some((whole, self.is_float()))
    }

    /// Reads it at the cursor and says where it starts, or does nothing.
    #[inline(always)]
    fn read(&self, buffer: &[u8], stream: &mut Stream, inherited: Endian) -> Option<(Val, u64)> {
        let order = self.order.or(inherited);
        // How many bits lie above it, in either order, and where it ends.
        let (start, above, end, spare_bits) = if self.size > 0 {
            let start = stream.position.wrapping_sub(self.back.into());
            (start, self.above(order), start.wrapping_add(self.size.into()), 0)
        } else {
            let (start, used) =
                (stream.position - u64::from(stream.spare_bits > 0), stream.spare_bits.wrapping_neg() % 8);
            let through = used + self.width;
            let above = if order == Endian::Big { used } else { 64 - through };
            (start, above, start + u64::from(through.div_ceil(8)), through.wrapping_neg() % 8)
        };
        let word = load(buffer, start, order).filter(|_| end <= stream.end)?;
        (stream.position, stream.spare_bits) = (end, spare_bits);
        Some((self.value(word << above), start))
    }

    /// The same for a number [in a known order](Self::in_order).
    #[inline(always)]
    pub(super) fn word(&self, buffer: &[u8], stream: &mut Stream) -> Option<Word> {
        self.read(buffer, stream, Endian::Little).map(|(val, _)| Word::exactly(&val))
    }

    /// Where its bytes start if the cursor is at `position`; none for a part of a bit stream.
    #[inline(always)]
    pub(in crate::interp) fn start(&self, position: u64) -> Option<u64> {
        position.checked_sub(self.back.into()).filter(|_| self.size > 0)
    }

    /// Its value, where its bytes are those at `start`.
    #[inline(always)]
    pub(in crate::interp) fn at(&self, buffer: &[u8], start: u64, inherited: Endian) -> Option<Val> {
        let order = self.order.or(inherited);
        Some(self.value(load(buffer, start, order)? << self.above(order)))
    }

    /// How many bits of a load at its start lie above it.
    #[inline(always)]
    fn above(&self, order: Endian) -> u8 {
        (if order == Endian::Big { self.size * 8 } else { 64 }) - self.top
    }

    /// The value of the highest bits of `word`.
    #[inline(always)]
    fn value(&self, word: u64) -> Val {
        let unused = 64 - u32::from(self.width);
        if matches!(self.meaning, Meaning::Unsigned) {
            return Val::Int { negative: false, bits: word >> unused };
        }
        let negative = self.signed & ((word as i64) < 0);
        let bits = if self.signed { (word as i64 >> unused) as u64 } else { word >> unused };
        match self.meaning {
            Meaning::Unsigned | Meaning::Signed => Val::Int { negative, bits },
            Meaning::Bool => Val::Bool(bits != 0),
            Meaning::Enum(id) => Val::Enum { id, negative, bits },
            Meaning::F32 => Val::F32(f32::from_bits(bits as u32)),
            Meaning::F64 => Val::F64(f64::from_bits(bits)),
        }
    }
}

/// The eight bytes at `start`, with zeros for those past the end.
#[inline(always)]
fn load(buffer: &[u8], start: u64, order: Endian) -> Option<u64> {
    #[cold]
    fn padded(last: &[u8]) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|index| last.get(index).copied().unwrap_or(0)))
    }
    let rest = buffer.get(usize::try_from(start).ok()?..)?;
    let little = rest.first_chunk().map_or_else(|| padded(rest), |bytes| u64::from_le_bytes(*bytes));
    Some(if order == Endian::Big { little.swap_bytes() } else { little })
}

impl Machine<'_, '_> {
    /// Reads a number at the cursor and gives it to `put`, or does nothing.
    #[inline(always)]
    pub(in crate::interp) fn read_number(
        &mut self,
        number: &Number,
        site: &Site,
        put: impl FnOnce(&mut Self, Node),
    ) -> bool {
        let stream = &mut self.arena[site.stream];
        let Some((val, start)) =
            self.memory.contiguous(stream.buffer).and_then(|bytes| number.read(bytes, stream, site.endian))
        else {
            return false;
        };
        let Stream { buffer, position: end, spare_bits, .. } = *stream;
        put(self, Node { val, shape: number.shape, home: site.frame, buffer, start, end, spare_bits });
        true
    }
}
