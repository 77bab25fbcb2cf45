//! Numbers of a fixed width. Each is one load of eight bytes and two shifts, whatever its size, order and sign.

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
    /// The bits that it has, and how many come below them.
    width: u8,
    shift: u8,
    signed: bool,
}

#[derive(Copy, Clone)]
enum Meaning {
    Int,
    Bool,
    Enum(EnumId),
    F32,
    F64,
}

impl Number {
    pub(super) fn of(program: &Program, shape: ShapeId) -> Option<Number> {
        let whole = |Int { size, signed, order }, meaning| {
            let number = Number { shape, meaning, order, size, back: 0, width: size.min(8) * 8, shift: 0, signed };
            (1..=8).contains(&size).then_some(number)
        };
        let named = |of: ShapeId, meaning| {
            let number = Number::of(program, of).filter(|number| matches!(number.meaning, Meaning::Int))?;
            Some(Number { shape, meaning, ..number })
        };
        match program[shape].kind {
            ShapeKind::Int(int) => whole(int, Meaning::Int),
            ShapeKind::Float { size: 4, order } => whole(Int { size: 4, signed: false, order }, Meaning::F32),
            ShapeKind::Float { size: 8, order } => whole(Int { size: 8, signed: false, order }, Meaning::F64),
            ShapeKind::BitField(field) if field.width > 0 => {
                let back = if field.shared { field.unit.size } else { 0 };
                Some(Number { back, width: field.width, shift: field.shift, ..whole(field.unit, Meaning::Int)? })
            }
            ShapeKind::Bits { ref count, order } => {
                let width = count.as_u64().filter(|count| (1..=WIDEST_BITS).contains(count))? as u8;
                let byte = whole(Int { size: 1, signed: false, order: Order::Fixed(order) }, Meaning::Int)?;
                Some(Number { size: 0, width, ..byte })
            }
            ShapeKind::Bool(of) => named(of, Meaning::Bool),
            ShapeKind::Enum { id, of } => named(of, Meaning::Enum(id)),
            _ => None,
        }
    }

    /// Where its bytes start if the cursor is at `position`; none for a part of a bit stream.
    #[inline(always)]
    pub(in crate::interp) fn start(&self, position: u64) -> Option<u64> {
        position.checked_sub(self.back.into()).filter(|_| self.size > 0)
    }

    /// Its value, where its bytes are those at `start`.
    #[inline(always)]
    pub(in crate::interp) fn at(&self, buffer: &[u8], start: u64, inherited: Endian) -> Option<Val> {
        let bytes = eight_bytes(buffer, start)?;
        let top = u32::from(self.shift + self.width);
        Some(self.value(match self.order.or(inherited) {
            Endian::Big => u64::from_be_bytes(bytes) << (u32::from(self.size) * 8 - top),
            Endian::Little => u64::from_le_bytes(bytes) << (64 - top),
        }))
    }

    /// The value of the highest bits of `word`.
    #[inline(always)]
    fn value(&self, word: u64) -> Val {
        let unused = 64 - u32::from(self.width);
        let negative = self.signed & ((word as i64) < 0);
        let bits = if self.signed { (word as i64 >> unused) as u64 } else { word >> unused };
        match self.meaning {
            Meaning::Int => Val::Int { negative, bits },
            Meaning::Bool => Val::Bool(bits != 0),
            Meaning::Enum(id) => Val::Enum { id, negative, bits },
            Meaning::F32 => Val::F32(f32::from_bits(bits as u32)),
            Meaning::F64 => Val::F64(f64::from_bits(bits)),
        }
    }
}

/// The eight bytes at `start`, with zeros for those past the end.
#[inline(always)]
fn eight_bytes(buffer: &[u8], start: u64) -> Option<[u8; 8]> {
    #[cold]
    fn padded(last: &[u8]) -> [u8; 8] {
        std::array::from_fn(|index| last.get(index).copied().unwrap_or(0))
    }
    let rest = buffer.get(usize::try_from(start).ok()?..)?;
    Some(rest.first_chunk().copied().unwrap_or_else(|| padded(rest)))
}

impl Machine<'_, '_> {
    /// Reads a number at the cursor, or does nothing.
    #[inline(always)]
    pub(in crate::interp) fn read_number(&mut self, number: &Number, site: &Site) -> Option<Node> {
        let stream = &mut self.arena[site.stream];
        let (buffer, bytes) = (stream.buffer, self.memory.contiguous(stream.buffer)?);
        let (val, start, end, spare_bits) = if number.size > 0 {
            let start = number.start(stream.position)?;
            (number.at(bytes, start, site.endian)?, start, start + u64::from(number.size), 0)
        } else {
            let start = stream.position - u64::from(stream.spare_bits > 0);
            let (bytes, used) = (eight_bytes(bytes, start)?, stream.spare_bits.wrapping_neg() % 8);
            let through = used + number.width;
            let word = match number.order.or(site.endian) {
                Endian::Big => u64::from_be_bytes(bytes) << used,
                Endian::Little => u64::from_le_bytes(bytes) << (64 - through),
            };
            (number.value(word), start, start + u64::from(through.div_ceil(8)), through.wrapping_neg() % 8)
        };
        if end > stream.end {
            return None;
        }
        (stream.position, stream.spare_bits) = (end, spare_bits);
        Some(Node { val, shape: number.shape, home: site.frame, buffer, start, end, spare_bits })
    }
}
