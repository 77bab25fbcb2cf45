//! The instructions of a pass: three-address code over [`Word`] registers and one cursor.

use rustc_hash::FxHashMap;

use crate::bytes::encoding::Encoding;
use crate::interp::code::Word;
use crate::interp::code::number::{Number, Whole};
use crate::interp::code::op::Ranges;
use crate::ir::{BinaryOp, EnumId, Terminator, Trim, UnaryOp, VarInt};

/// How many arguments or results a routine can have.
pub(super) const MOST_PASSED: usize = 16;

/// Register 0 stands for none. `target` is a label until the code is finished, and then an instruction's place.
pub(super) struct Instruction<R> {
    pub(super) op: Op,
    pub(super) dst: R,
    pub(super) a: R,
    pub(super) b: R,
    pub(super) target: u32,
}

/// An op that only computes gives [`Word::MISS`] where it cannot. Any other gives up on the item.
#[repr(u8)]
pub(super) enum Op {
    // Control.
    GiveUp,
    Done,
    /// The place of `target`. None is left in finished code.
    Label,
    Jump,
    /// Jumps where `a` is false.
    Unless,
    /// Jumps where a comparison of `a` with a constant is false.
    UnlessIs(BinaryOp, i64),
    /// Jumps by the number `a`; `target` is the default.
    Switch(Box<Ranges<u32>>),
    /// Adds 1 to the index `a`.
    Next,
    /// The same, and jumps while it is below `b`.
    NextOf,
    /// The same, and jumps while there is data.
    NextInData,
    Call,
    Return,
    /// Passes an argument or a result, and takes it.
    Give(u8),
    Receive(u8),
    /// Gives up where `a` is a miss.
    Require,
    /// Gives up unless `a` is a scalar that can be shown.
    Check,

    // Computing.
    Load(Word),
    Move,
    Unary(Unary),
    Binary(BinaryOp),
    /// With a constant on the right.
    With(BinaryOp, i64),
    /// `a` where `b` is true.
    Keep,
    /// The position `b` bytes past `a`.
    Past,
    /// The index of the item.
    Index,
    /// One of [`Pass::outers`](super::Pass::outers).
    Outer(u32),
    /// The number that a table has for the content `a`, or -1.
    Lookup(Box<FxHashMap<Box<[u8]>, i64>>),
    Trim(Box<Trim>),
    /// The bytes `a` as text.
    Ascii,
    Length,
    /// A number that lies so far past the position `a`.
    Peek(Number, u32),

    // The cursor.
    Position,
    End,
    /// How many bytes are left.
    Rest,
    AtEnd,
    /// The cursor, to the bit.
    Save,
    /// Goes back to the saved cursor `a`, in data that ends at `b`.
    Restore,
    /// Goes to the position `a`, in data that ends at `b`.
    Seek,
    /// Ends the data `a` bytes on, and gives that end.
    Narrow,
    /// Moves on to a multiple of this from the position `a`.
    Align(u64),
    /// Gives the next so many bytes.
    Skip(u64),
    /// Moves past `a` items of this size.
    SkipItems(u64),
    Read(Number),
    ReadUnsigned(Whole),
    VarInt(VarInt),
    /// Gives the next `a` bytes.
    Take,
    Terminated(Box<Terminator>),

    // Showing, under a field's name or as an item.
    Show(u32),
    ShowConst(u32, Word),
    /// Reads a number and shows it.
    ShowRead(u32, Number),
    ShowUnsigned(u32, Whole),
    ShowSingle(u32, Whole),
    ShowText(u32, Encoding),
    ShowBytes(u32),
    Open(u32, bool),
    Close(bool),
    /// Gives up where contents are shown in place of their bytes.
    Opaque,
}

/// A function of one word.
#[derive(Copy, Clone)]
pub(super) enum Unary {
    Operator(UnaryOp),
    /// A condition as a boolean.
    Truth,
    IsNull,
    ToInt,
    ToFloat,
    ToEnum(EnumId),
    /// A stored number with its enum.
    Named(EnumId),
    NullToAbsent,
    NullToMiss,
}

impl Unary {
    #[inline(always)]
    pub(super) fn of(self, word: Word) -> Word {
        let is_null = word.is_null() && !word.is_absent();
        match self {
            Unary::Operator(op) => word.unary(op),
            Unary::Truth => word.truth().map_or(Word::MISS, Word::bool),
            Unary::IsNull if word.is_miss() => word,
            Unary::IsNull => Word::bool(word.is_null()),
            Unary::ToInt => word.to_int(),
            Unary::ToFloat => word.to_float(),
            Unary::ToEnum(id) => word.to_enum(id),
            Unary::Named(_) if word.is_null() => word,
            Unary::Named(id) => word.named(id),
            Unary::NullToAbsent if is_null => Word::ABSENT,
            Unary::NullToMiss if is_null => Word::MISS,
            Unary::NullToAbsent | Unary::NullToMiss => word,
        }
    }
}

impl Op {
    /// Whether it does nothing but give its result.
    pub(super) fn is_pure(&self) -> bool {
        use Op::*;
        let computes =
            matches!(self, Load(_) | Move | Unary(_) | Binary(_) | With(..) | Keep | Past | Receive(_) | Outer(_));
        computes || self.looks_at_item()
    }

    fn looks_at_item(&self) -> bool {
        use Op::*;
        matches!(self, Index | Lookup(_) | Trim(_) | Ascii | Length | Peek(..) | Position | End | Rest | AtEnd | Save)
    }

    /// Whether what it does is the same for every item.
    pub(super) fn is_invariant(&self) -> bool {
        use Op::*;
        let branches = matches!(self, GiveUp | Done | Jump | Unless | UnlessIs(..) | Switch(_) | Require);
        branches || matches!(self, Skip(_) | Take | SkipItems(_)) || (self.is_pure() && !self.looks_at_item())
    }

    /// Whether the next instruction is reached only by a jump.
    pub(super) fn ends_block(&self) -> bool {
        matches!(self, Op::GiveUp | Op::Done | Op::Jump | Op::Switch(_) | Op::Return)
    }
}
