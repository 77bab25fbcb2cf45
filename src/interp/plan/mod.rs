//! Plans: the quick way through the items of a large array.
//!
//! A plan is an item's shape, compiled to run straight on the bytes with no arena and so on any
//! thread. It knows only the common features, and no errors: on anything else it gives up on that
//! item, which is then read the plain way. So a plan changes how fast a result comes, never what
//! it is.

mod compile;
mod items;
mod record;
mod run;
mod term;
mod word;

pub(crate) use items::Items;

use self::term::Term;
use super::Val;
use crate::bytes::encoding::Encoding;
use crate::ir::{BitField, Endian, EnumId, Expr, Int, StructId, Terminator, Trim, VarInt};

pub(crate) struct Plan {
    item: Op,
    records: Vec<Record>,
    /// Paths to values outside the item, such as `_root.version`. They are looked up once an array.
    outer: Vec<Expr>,
    pub(crate) preview: Preview,
    /// It reads somewhere other than at the cursor.
    jumps: bool,
    /// A struct in it may hold itself.
    recursive: bool,
}

/// What a writer may want to know of a plan before it runs.
#[derive(Default)]
pub(crate) struct Preview {
    /// The names of the fields, by [`Step::name`].
    pub(crate) names: Vec<String>,
    /// Some values have a `show`, a `to-string` or a `key`.
    pub(crate) has_notes: bool,
    /// Items may differ in which values they hold.
    pub(crate) varies: bool,
}

/// A value's place in its parent.
#[derive(Copy, Clone)]
pub(crate) struct Step {
    /// [`Step::ITEM`] for an item. With no `Option`, a step is passed in two registers.
    name: u32,
    /// How many values come before it there.
    pub(crate) index: u64,
}

impl Step {
    const ITEM: u32 = u32::MAX;

    fn field(name: u32, index: u64) -> Step {
        Step { name, index }
    }

    fn item(index: u64) -> Step {
        Step { name: Step::ITEM, index }
    }

    /// A field's place in [`Preview::names`].
    #[inline]
    pub(crate) fn name(self) -> Option<usize> {
        (self.name != Step::ITEM).then_some(self.name as usize)
    }
}

/// Where a value lies and what its type is called.
#[derive(Copy, Clone)]
pub(crate) struct Spot<'p> {
    pub(crate) step: Step,
    pub(crate) type_name: &'p str,
    /// None for a computed value.
    pub(crate) offset: Option<u64>,
}

/// Takes the values of an item, in order.
pub(crate) trait Sink {
    /// Only the item's end is wanted: whatever does not move the cursor is left out.
    const SKIMS: bool = false;

    /// A number, a boolean, an enum's value or null.
    fn number(&mut self, _spot: Spot, _value: Val) {}
    fn text(&mut self, _spot: Spot, _text: &str) {}
    fn bytes(&mut self, _spot: Spot, _bytes: &[u8]) {}
    fn open(&mut self, _spot: Spot, _is_array: bool) {}
    fn close(&mut self, _is_array: bool, _children: u64) {}
    /// The next value is the target of this pointer.
    fn pointer(&mut self, _slot: Spot) {}
}

/// Reads and checks values, and drops them.
struct Discard;

impl Sink for Discard {}

struct Skim;

impl Sink for Skim {
    const SKIMS: bool = true;
}

struct Op {
    kind: OpKind,
    type_name: Box<str>,
}

/// The plan for a [`ShapeKind`](crate::ir::ShapeKind) of the same name. Byte orders are all fixed.
#[repr(u8)]
enum OpKind {
    Int(Int),
    F32(Endian),
    Number(Number, Meaning),
    /// Bytes, or text in an encoding, up to the end of the data.
    Content(Option<Encoding>),
    Padding(Term),
    Magic(Box<[u8]>),
    Struct {
        record: usize,
        args: Box<[Term]>,
    },
    Array(Box<Array>),
    Pointer {
        slot: Int,
        target: Box<Op>,
        base: Option<Term>,
        none: Box<[i128]>,
    },
    Switch {
        on: Term,
        cases: Box<[(i128, i128, Op)]>,
        default: Box<Op>,
    },
    Window(Box<Window>),
    At {
        offset: Term,
        inner: Box<Op>,
    },
    Aligned {
        align: u64,
        inner: Box<Op>,
    },
    If {
        condition: Term,
        inner: Box<Op>,
    },
    Checked {
        condition: Term,
        inner: Box<Op>,
    },
    Absent,
    /// Something that only the plain way can read.
    GiveUp,
}

#[repr(u8)]
enum Number {
    Int(Int),
    F64(Endian),
    VarInt(VarInt),
    Bits(u64, Endian),
    BitField(BitField),
    Computed(Term),
}

#[derive(Copy, Clone)]
enum Meaning {
    Plain,
    Bool,
    Enum(EnumId),
}

struct Array {
    item: Op,
    length: Length,
    /// The size of each item, where that is fixed and the length does not depend on them.
    stride: Option<u64>,
}

enum Length {
    Count(Term),
    Prefix(Box<Op>),
    ToEnd,
    Until(Term),
}

struct Window {
    extent: Extent,
    trim: Trim,
    inner: Op,
}

enum Extent {
    Size(Term),
    Prefix(Box<Op>),
    Rest,
    Until(Terminator),
}

struct Record {
    id: StructId,
    params: usize,
    /// The fields after the params.
    fields: Vec<Field>,
    size: Option<u64>,
    align: u64,
    /// It has a fixed size, and shows nothing but integers and `f32`s.
    is_flat: bool,
    envelope: Option<Envelope>,
}

/// A struct that is a header of numbers, then a body whose size is one of those. Its end is found at once.
#[derive(Copy, Clone)]
struct Envelope {
    header_size: u64,
    /// Where the header has the body's size.
    size_at: u64,
    size: Int,
}

struct Field {
    op: Op,
    /// Its place in [`Preview::names`].
    name: u32,
    offset: Option<u64>,
    is_stored: bool,
    visit: Visit,
}

#[derive(Copy, Clone, PartialEq, Eq)]
enum Visit {
    Shown,
    Checked,
    OnlyIfUsed,
}
