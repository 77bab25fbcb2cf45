//! A value as compiled expressions pass it around: two machine words, which stay in registers.

use crate::interp::{ArrayId, FrameId, StreamId, Val};
use crate::ir::{BinaryOp, Const, EnumId, UnaryOp};

#[derive(Copy, Clone)]
pub(in crate::interp) struct Word {
    tag: u32,
    bits: u64,
}

const MISS: u32 = 0;
const NULL: u32 = 1;
const BOOL: u32 = 2;
const FLOAT: u32 = 3;
const STRUCT: u32 = 4;
const ARRAY: u32 = 5;
const STREAM: u32 = 6;
const PICKED: u32 = 7;
/// These four occur only in a pass, which shows its words. To a term, the first two are `NULL` and `FLOAT`.
const ABSENT: u32 = 8;
const SINGLE: u32 = 9;
/// A range of the data, with its start above its length. Text is ASCII.
const BYTES: u32 = 10;
const TEXT: u32 = 11;
/// An integer from 2^63 to 2^64-1.
const LARGE: u32 = 12;
/// An `i64`, as are all tags after it: one for each enum.
const INT: u32 = 13;

const LENGTH_BITS: u32 = 24;

impl Word {
    /// No result: the general evaluator has to find the value, or the error.
    pub(in crate::interp) const MISS: Word = Word { tag: MISS, bits: 0 };
    pub(super) const NULL: Word = Word { tag: NULL, bits: 0 };
    pub(super) const ABSENT: Word = Word { tag: ABSENT, bits: 0 };
    /// In a pass, any struct or array.
    pub(super) const COMPOUND: Word = Word { tag: STRUCT, bits: 0 };
    /// The result is a field or an item with its place, and lies in `Machine::picked`.
    pub(super) const PICKED: Word = Word { tag: PICKED, bits: 0 };

    #[inline(always)]
    pub(super) fn int(number: i64) -> Word {
        Word { tag: INT, bits: number as u64 }
    }

    #[inline(always)]
    pub(super) fn unsigned(bits: u64) -> Word {
        Word { tag: if bits as i64 >= 0 { INT } else { LARGE }, bits }
    }

    #[inline(always)]
    pub(super) fn bool(truth: bool) -> Word {
        Word { tag: BOOL, bits: truth.into() }
    }

    pub(super) fn of_float(number: f64) -> Word {
        Word { tag: FLOAT, bits: number.to_bits() }
    }

    pub(super) fn of_number(number: i128) -> Word {
        i64::try_from(number).map(Word::int).or(u64::try_from(number).map(Word::unsigned)).unwrap_or(Word::MISS)
    }

    #[inline(always)]
    pub(super) fn of_frame(frame: FrameId) -> Word {
        Word { tag: if frame == FrameId::NONE { NULL } else { STRUCT }, bits: frame.0.into() }
    }

    pub(super) fn of_stream(stream: StreamId) -> Word {
        Word { tag: STREAM, bits: stream.0.into() }
    }

    pub(super) fn of_const(value: &Const) -> Word {
        match value {
            Const::Null => Word::NULL,
            Const::Bool(truth) => Word::bool(*truth),
            Const::Int(number) => Word::of_number(*number),
            Const::Float(number) => Word::of_float(*number),
            Const::Enum(id, number) => Word::of_number(*number).named(*id),
            _ => Word::MISS,
        }
    }

    /// A value that is complete: no link, and no field that is unread.
    #[inline(always)]
    pub(in crate::interp) fn of(val: &Val) -> Word {
        match *val {
            Val::Int { negative, bits } => Word { tag: if negative || bits as i64 >= 0 { INT } else { LARGE }, bits },
            Val::Bool(truth) => Word::bool(truth),
            Val::Enum { id, negative, bits } if negative || bits as i64 >= 0 => Word { tag: INT + 1 + id.0, bits },
            Val::Struct(frame) => Word { tag: STRUCT, bits: frame.0.into() },
            Val::Array(array) => Word { tag: ARRAY, bits: array.0.into() },
            Val::Absent | Val::Null => Word::NULL,
            Val::F32(number) => Word::of_float(number.into()),
            Val::F64(number) => Word::of_float(number),
            Val::Stream(stream) => Word::of_stream(stream),
            _ => Word::MISS,
        }
    }

    /// The same, in a form that [`Word::scalar`] turns back.
    #[inline(always)]
    pub(super) fn exactly(val: &Val) -> Word {
        match *val {
            Val::Absent => Word::ABSENT,
            Val::F32(number) => Word { tag: SINGLE, bits: number.to_bits().into() },
            _ => Word::of(val),
        }
    }

    #[inline(always)]
    pub(super) fn of_bytes(start: u64, length: u64) -> Word {
        let fits = length < 1 << LENGTH_BITS && start < 1 << (64 - LENGTH_BITS);
        if fits { Word { tag: BYTES, bits: start << LENGTH_BITS | length } } else { Word::MISS }
    }

    /// The same bytes as text, which they must be.
    #[inline(always)]
    pub(super) fn as_text(self) -> Word {
        Word { tag: TEXT, ..self }
    }

    #[inline(always)]
    pub(super) fn is_text(self) -> bool {
        self.tag == TEXT
    }

    /// Where in `data` bytes or text start, and what they are.
    #[inline(always)]
    pub(super) fn content(self, data: &[u8]) -> Option<(u64, &[u8])> {
        let (start, length) = (self.bits >> LENGTH_BITS, self.bits as usize % (1 << LENGTH_BITS));
        matches!(self.tag, BYTES | TEXT).then_some(())?;
        Some((start, data.get(usize::try_from(start).ok()?..)?.get(..length)?))
    }

    /// The bits of a word that is known to be a position.
    #[inline(always)]
    pub(super) fn bits(self) -> u64 {
        self.bits
    }

    /// The value, unless it is one that has a place in the data.
    #[inline(always)]
    pub(in crate::interp) fn scalar(self) -> Option<Val> {
        let bits = self.bits;
        Some(if self.tag == INT {
            Val::Int { negative: (bits as i64) < 0, bits }
        } else if self.tag == BOOL {
            Val::Bool(bits != 0)
        } else if self.tag > INT {
            Val::Enum { id: EnumId(self.tag - INT - 1), negative: (bits as i64) < 0, bits }
        } else {
            match self.tag {
                LARGE => Val::Int { negative: false, bits },
                NULL => Val::Null,
                ABSENT => Val::Absent,
                SINGLE => Val::F32(f32::from_bits(bits as u32)),
                FLOAT => Val::F64(f64::from_bits(bits)),
                _ => return None,
            }
        })
    }

    /// A boolean, null or a small number in 32 bits, of which not all are 0.
    pub(super) fn packed(self) -> Option<u32> {
        let fits = matches!(self.tag, NULL | BOOL | INT..256) && self.bits < 1 << 24;
        fits.then_some((self.bits as u32) << 8 | self.tag)
    }

    #[inline(always)]
    pub(super) fn unpacked(packed: u32) -> Word {
        Word { tag: packed & 0xFF, bits: (packed >> 8).into() }
    }

    #[inline(always)]
    pub(in crate::interp) fn as_bool(self) -> Option<bool> {
        (self.tag == BOOL).then_some(self.bits != 0)
    }

    /// Whether it is an integer, an enum's value or a boolean, and so all there is to the value that it came from.
    #[inline(always)]
    pub(super) fn is_complete(self) -> bool {
        self.tag >= LARGE || self.tag == BOOL
    }

    /// The same number as a value of an enum.
    #[inline(always)]
    pub(super) fn named(self, id: EnumId) -> Word {
        if self.tag >= INT { Word { tag: INT + 1 + id.0, ..self } } else { Word::MISS }
    }

    /// The number of an integer or an enum's value that fits an `i64`.
    #[inline(always)]
    pub(super) fn small(self) -> Option<i64> {
        (self.tag >= INT).then_some(self.bits as i64)
    }

    pub(super) fn number(self) -> Option<i128> {
        if self.tag == LARGE { Some(self.bits.into()) } else { self.small().map(i128::from) }
    }

    /// An integer that is no enum's value.
    pub(super) fn integer(self) -> Option<i128> {
        self.number().filter(|_| self.tag <= INT)
    }

    /// A count, a size or an offset.
    #[inline(always)]
    pub(in crate::interp) fn size(self) -> Option<u64> {
        u64::try_from(self.small()?).ok()
    }

    pub(super) fn float(self) -> Option<f64> {
        match self.tag {
            FLOAT => Some(f64::from_bits(self.bits)),
            SINGLE => Some(f32::from_bits(self.bits as u32).into()),
            _ => self.number().map(|number| number as f64),
        }
    }

    /// Null counts as false.
    #[inline(always)]
    pub(in crate::interp) fn truth(self) -> Option<bool> {
        if self.tag == BOOL { Some(self.bits != 0) } else { self.is_null().then_some(false) }
    }

    #[inline(always)]
    pub(super) fn frame(self) -> Option<FrameId> {
        (self.tag == STRUCT).then_some(FrameId(self.bits as u32))
    }

    #[inline(always)]
    pub(super) fn array(self) -> Option<ArrayId> {
        (self.tag == ARRAY).then_some(ArrayId(self.bits as u32))
    }

    #[inline(always)]
    pub(super) fn stream(self) -> Option<StreamId> {
        (self.tag == STREAM).then_some(StreamId(self.bits as u32))
    }

    #[inline(always)]
    pub(super) fn is_miss(self) -> bool {
        self.tag == MISS
    }

    #[inline(always)]
    pub(in crate::interp) fn is_null(self) -> bool {
        matches!(self.tag, NULL | ABSENT)
    }

    #[inline(always)]
    pub(super) fn is_absent(self) -> bool {
        self.tag == ABSENT
    }

    #[inline(always)]
    pub(super) fn is_picked(self) -> bool {
        self.tag == PICKED
    }

    /// `Kind(self)`.
    #[inline(always)]
    pub(super) fn to_enum(self, id: EnumId) -> Word {
        if self.is_null() { Word::NULL } else { self.named(id) }
    }

    pub(super) fn to_int(self) -> Word {
        match self.truth() {
            Some(_) if self.is_null() => Word::NULL,
            Some(truth) => Word::int(truth.into()),
            None => self.number().map_or(Word::MISS, Word::of_number),
        }
    }

    pub(super) fn to_float(self) -> Word {
        self.float().map_or(Word::MISS, Word::of_float)
    }

    #[inline(always)]
    pub(super) fn unary(self, op: UnaryOp) -> Word {
        match op {
            UnaryOp::Not => self.truth().map_or(Word::MISS, |truth| Word::bool(!truth)),
            UnaryOp::Invert => self.small().map_or(Word::MISS, |number| Word::int(!number)),
            UnaryOp::Negate => match self.small().and_then(i64::checked_neg) {
                Some(negated) => Word::int(negated),
                None if self.number().is_some() => Word::int(0).apply(BinaryOp::Subtract, self),
                None => self.float().map_or(Word::MISS, |number| Word::of_float(-number)),
            },
        }
    }

    /// An operator that needs both its operands.
    #[inline(always)]
    pub(super) fn binary(self, op: BinaryOp, other: Word) -> Word {
        self.on_small(op, other).unwrap_or_else(|| self.apply(op, other))
    }

    /// Whether a comparison with a number holds.
    #[inline(always)]
    pub(super) fn compare(self, op: BinaryOp, with: i64) -> Option<bool> {
        self.binary(op, Word::int(with)).as_bool()
    }

    /// The same as [`Word::binary`] where the operands and the result fit an `i64`.
    #[inline(always)]
    pub(super) fn on_small(self, op: BinaryOp, other: Word) -> Option<Word> {
        let (a, b) = (self.small()?, other.small()?);
        // Flags of one enum stay flags.
        let bits = |bits: i64| Word { tag: if self.tag == other.tag { self.tag } else { INT }, bits: bits as u64 };
        Some(match op {
            BinaryOp::Add => Word::int(a.checked_add(b)?),
            BinaryOp::Subtract => Word::int(a.checked_sub(b)?),
            BinaryOp::Multiply => Word::int(a.checked_mul(b)?),
            BinaryOp::Divide if b > 0 => Word::int(a.div_euclid(b)),
            BinaryOp::Remainder if b > 0 => Word::int(a.rem_euclid(b)),
            BinaryOp::ShiftLeft if (0..64).contains(&b) && a << b >> b == a => Word::int(a << b),
            BinaryOp::ShiftRight if (0..64).contains(&b) => Word::int(a >> b),
            BinaryOp::BitAnd => bits(a & b),
            BinaryOp::BitOr => bits(a | b),
            BinaryOp::BitXor => bits(a ^ b),
            BinaryOp::Equal => Word::bool(a == b),
            BinaryOp::NotEqual => Word::bool(a != b),
            BinaryOp::Less => Word::bool(a < b),
            BinaryOp::LessOrEqual => Word::bool(a <= b),
            BinaryOp::Greater => Word::bool(a > b),
            BinaryOp::GreaterOrEqual => Word::bool(a >= b),
            _ => return None,
        })
    }

    /// An operator on operands, or with a result, that no `i64` holds.
    #[inline(never)]
    fn apply(self, op: BinaryOp, other: Word) -> Word {
        if self.tag == BOOL && other.tag == BOOL && op.is_comparison() {
            return Word::bool(op.holds(Some(self.bits.cmp(&other.bits))));
        }
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        let floats = self.float().zip(other.float());
        match (self.number().zip(other.number()), floats) {
            (Some((a, b)), _) if op.is_comparison() => Word::bool(op.holds(Some(a.cmp(&b)))),
            (Some((a, b)), _) => op.on_ints(a, b).map_or(Word::MISS, Word::of_number),
            (_, Some((a, b))) if op.is_comparison() => Word::bool(op.holds(a.partial_cmp(&b))),
            (_, Some((a, b))) => op.on_floats(a, b).map_or(Word::MISS, Word::of_float),
            _ if is_equality && (self.is_null() || other.is_null()) && !self.is_miss() && !other.is_miss() => {
                Word::bool((self.is_null() == other.is_null()) == (op == BinaryOp::Equal))
            }
            _ => Word::MISS,
        }
    }
}
