//! One value: what it is and where it lies.

use super::arena::{ArrayId, FaultId, FrameId, LinkId, OwnedId, StreamId};
use super::memory::BufferId;
use crate::bytes::encoding::Encoding;
use crate::ir::{EnumId, ShapeId};

#[derive(Copy, Clone, Debug)]
pub(crate) struct Node {
    pub(crate) val: Val,
    /// The shape that gave it; [`Node::NO_SHAPE`] for what an expression made.
    pub(crate) shape: ShapeId,
    /// The struct in which that shape's expressions are evaluated.
    pub(crate) home: FrameId,
    /// [`BufferId::NONE`] for a value that lies in no bytes.
    pub(crate) buffer: BufferId,
    pub(crate) start: u64,
    pub(crate) end: u64,
    /// How many bits of its last byte come after it in a bit stream.
    pub(crate) spare_bits: u8,
}

#[derive(Copy, Clone, Debug)]
pub(crate) enum Val {
    /// A field whose `if` is false, or padding.
    Absent,
    Null,
    Bool(bool),
    /// An integer from -2^63 to 2^64-1, in half the room of an `i128`.
    Int {
        negative: bool,
        bits: u64,
    },
    Enum {
        id: EnumId,
        negative: bool,
        bits: u64,
    },
    F16(u16),
    F32(f32),
    F64(f64),
    /// The first `length` bytes of the node's range.
    Bytes {
        length: u64,
    },
    Text {
        encoding: Encoding,
        length: u64,
    },
    /// Text, bytes or a map that an expression made.
    Owned(OwnedId),
    Struct(FrameId),
    Array(ArrayId),
    Stream(StreamId),
    /// A pointer, a window or a check whose value is read on demand.
    Link(LinkId),
    /// A value that is met again inside itself; the text is its path.
    Ref(OwnedId),
    Fault(FaultId),
    /// A field that was never reached, because one before it failed.
    Skipped(FaultId),
    Unread,
    Reading,
}

impl Val {
    pub(crate) fn int(value: i128) -> Val {
        Val::Int { negative: value < 0, bits: value as u64 }
    }

    pub(crate) fn named(id: EnumId, value: i128) -> Val {
        Val::Enum { id, negative: value < 0, bits: value as u64 }
    }

    /// The number of an integer or an enum value.
    #[inline]
    pub(crate) fn number(self) -> Option<i128> {
        match self {
            Val::Int { negative, bits } | Val::Enum { negative, bits, .. } => {
                Some(if negative { i128::from(bits as i64) } else { i128::from(bits) })
            }
            _ => None,
        }
    }

    /// Any number, as a float.
    #[inline]
    pub(super) fn float(self) -> Option<f64> {
        match self {
            Val::F16(bits) => Some(half::f16::from_bits(bits).to_f64()),
            Val::F32(number) => Some(number.into()),
            Val::F64(number) => Some(number),
            other => other.number().map(|number| number as f64),
        }
    }

    /// Whether it is complete in itself, and refers to no record in the arena.
    #[inline]
    pub(crate) fn is_scalar(self) -> bool {
        use Val::*;
        matches!(
            self,
            Absent | Null | Bool(_) | Int { .. } | Enum { .. } | F16(_) | F32(_) | F64(_) | Bytes { .. } | Text { .. }
        )
    }
}

impl Node {
    pub(crate) const NO_SHAPE: ShapeId = ShapeId(u32::MAX);

    /// A value that lies in no bytes.
    pub(crate) const fn bare(val: Val) -> Node {
        Node {
            val,
            shape: Node::NO_SHAPE,
            home: FrameId::NONE,
            buffer: BufferId::NONE,
            start: 0,
            end: 0,
            spare_bits: 0,
        }
    }

    /// Whether it keeps its place and its type as the value of a computed field.
    #[inline]
    pub(super) fn keeps_its_place(&self) -> bool {
        match self.val {
            Val::Bytes { .. } | Val::Text { .. } => self.has_bytes(),
            val => matches!(val, Val::Struct(_) | Val::Array(_)),
        }
    }

    #[inline]
    pub(crate) fn has_bytes(&self) -> bool {
        self.buffer != BufferId::NONE
    }
}
