//! Shapes: the ways to read a value.

use super::{EnumId, Expr, Hints, ShapeId, StructId, UnitId};
pub(crate) use crate::bytes::Endian;
use crate::bytes::codec::Codec;
use crate::bytes::encoding::Encoding;
use crate::error::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(crate) kind: ShapeKind,
    /// How many bytes it takes at the cursor, where that is always the same and it starts and
    /// ends on a whole byte. It is 0 for `Value` and `At`, and none for `Bits`, `Offset`,
    /// `Aligned`, and an `If` around anything that takes bytes.
    pub(crate) size: Option<u64>,
    /// Its natural alignment.
    pub(crate) align: u64,
    /// The type as people read it: `u16:12`, `char[60]`, `Kind`, `Point*`, `Point[]`. A wrapper
    /// has the label of what it wraps, and a `Value` that of its type, or none.
    pub(crate) label: Box<str>,
    /// Set on the shape that a value ends up with: a number, an `Enum`, a `Value`, a `Struct`,
    /// or the `Window` around bytes or text. A field's `show` is passed down to those.
    pub(crate) show: Option<Show>,
    /// What its values contain. It is set on `Bytes`, and on the `Window` around that.
    pub(crate) holds: Option<Box<super::Holds>>,
    pub(crate) hints: Option<Box<Hints>>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ShapeKind {
    Int(Int),
    Float {
        size: u8,
        order: Order,
    },
    VarInt(VarInt),
    /// An integer of 16 bytes.
    Int128 {
        signed: bool,
        order: Order,
    },
    /// An integer as ASCII digits. The extent is no prefix, and only a NUL terminates it.
    Digits {
        radix: u8,
        extent: Extent,
    },
    /// Up to 64 bits of a bit stream; big takes each byte's highest bit first.
    Bits {
        count: Expr,
        order: Endian,
    },
    BitField(BitField),
    /// An integer shape, taken as true where it is not 0.
    Bool(ShapeId),
    /// An integer shape or `Value`, named by an enum or by flags.
    Enum {
        id: EnumId,
        of: ShapeId,
    },
    /// All that is left of the data.
    Bytes,
    Text(Encoding),
    /// So many bytes, skipped.
    Padding(Expr),
    Magic(Box<[u8]>),
    Struct {
        id: StructId,
        args: Box<[Expr]>,
        parent: Parent,
        root: Root,
    },
    /// A whole schema, on the rest of the data. `inputs` has one expression for each of the
    /// unit's inputs, or none at all.
    Unit {
        id: UnitId,
        inputs: Box<[Expr]>,
    },
    Array(Box<Array>),
    Pointer(Box<Pointer>),
    Switch(Box<Switch<ShapeId>>),
    Window(Box<Window>),
    /// Read at an offset (else 0) in some data (else the current), without moving on.
    At {
        offset: Option<Expr>,
        data: Option<Expr>,
        inner: ShapeId,
    },
    /// Move to this distance from the struct's start first.
    Offset {
        offset: Expr,
        inner: ShapeId,
    },
    /// Move on to a multiple of this from the struct's start first. In a struct whose fields
    /// all have their `offset`, that has been done already and this wrapper is not needed.
    Aligned {
        align: u64,
        inner: ShapeId,
    },
    If {
        condition: Expr,
        inner: ShapeId,
    },
    Value(Expr),
    /// No value and no bytes: the default of a switch that need not match.
    Absent,
    /// A `deferred` check runs when the value is asked for, so it may use later fields.
    Checked {
        check: Check,
        deferred: bool,
        inner: ShapeId,
    },
    /// Sets the order that [`Order::Inherited`] means inside.
    Endian {
        order: Expr,
        inner: ShapeId,
    },
}

/// A byte order that may depend on the data.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Order {
    Fixed(Endian),
    Inherited,
}

impl Order {
    pub(crate) fn or(self, inherited: Endian) -> Endian {
        match self {
            Order::Fixed(endian) => endian,
            Order::Inherited => inherited,
        }
    }
}

/// An integer of 1 to 8 bytes.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Int {
    pub(crate) size: u8,
    pub(crate) signed: bool,
    pub(crate) order: Order,
}

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum VarInt {
    Uleb128,
    Sleb128,
    /// Groups of 7 bits, the highest first.
    Vlq,
}

/// Some bits of an integer. `unit.signed` is the field's own sign.
#[derive(Copy, Clone, Debug)]
pub(crate) struct BitField {
    pub(crate) unit: Int,
    /// From the unit's lowest bit.
    pub(crate) shift: u8,
    pub(crate) width: u8,
    /// An earlier field has moved past the unit: this one has size 0, and the unit lies just
    /// before its offset.
    pub(crate) shared: bool,
}

/// What `_root` is inside a struct.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    /// The same as around it.
    Outer,
    /// The struct itself: a whole Kaitai schema that another uses.
    Own,
    /// Null: a type that is nested in another Kaitai schema.
    None,
}

/// What `_parent` is inside a struct.
#[derive(Clone, Debug)]
pub(crate) enum Parent {
    Holder,
    None,
    Given(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub(crate) item: ShapeId,
    pub(crate) length: Length,
    /// Both see the item as `Local(0)`, and its `_index` and `for` variable. A bare name in
    /// them is first a field of the item.
    pub(crate) key: Option<Expr>,
    pub(crate) name: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Length {
    Count(Expr),
    /// An integer shape, read first.
    Prefix(ShapeId),
    ToEnd,
    /// The item just read is `Local(0)`.
    Until(Expr),
    /// Tested before each item.
    While(Expr),
    /// One item for each of an array's or a range's; [`Expr::Each`] is that one.
    Each(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Pointer {
    /// An integer shape.
    pub(crate) slot: ShapeId,
    pub(crate) target: ShapeId,
    pub(crate) base: Option<Expr>,
    /// An array, or null for a plain offset.
    pub(crate) index: Option<Expr>,
    /// A number or a list; 0 if not given.
    pub(crate) none: Option<Expr>,
    /// The stored number is `Local(0)`.
    pub(crate) to: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Switch<T> {
    pub(crate) on: Expr,
    pub(crate) cases: Vec<(Pattern, T)>,
    /// With none, a value that matches no case is an error.
    pub(crate) default: Option<T>,
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    /// Integers and enum values in this range, both ends included.
    Ints(i128, i128),
    Equal(Expr),
}

/// Bytes that are marked off, trimmed, perhaps unpacked, and then the data for `inner`.
/// Text and bytes of a known length are windows around `Text` and `Bytes`.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(crate) extent: Extent,
    pub(crate) trim: Trim,
    pub(crate) unpack: Option<Unpack>,
    pub(crate) inner: ShapeId,
    /// The expressions inside use a stream's position, so reading cannot be put off.
    pub(crate) eager: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Extent {
    Size(Expr),
    /// An integer shape, read first, gives the size.
    Prefix(ShapeId),
    Rest,
    /// As far as the packed stream goes, if it marks its own end; else the rest.
    Stream,
    Until(Terminator),
}

/// Bytes that end a run; found only at multiples of their own length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Terminator {
    pub(crate) bytes: Vec<u8>,
    /// It is part of the value.
    pub(crate) include: bool,
    /// Reading goes on after it.
    pub(crate) consume: bool,
    /// The end of the data will not do in its place.
    pub(crate) required: bool,
}

/// What is cut from the end of a window: all from the terminator on, or where there is none,
/// any padding bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trim {
    pub(crate) terminator: Option<Terminator>,
    pub(crate) padding: Option<u8>,
}

#[derive(Clone, Debug)]
pub(crate) enum Unpack {
    /// With an argument, or none, for each of its parameters.
    Codec(Codec, Box<[Option<Expr>]>),
    /// Unpacked by each in turn.
    Chain(Vec<Unpack>),
    /// A Kaitai process that only the user's own code could run.
    Custom(String),
    Switch(Box<Switch<Unpack>>),
}

/// In each expression here, the value being checked is `Local(0)`.
#[derive(Clone, Debug)]
pub(crate) enum Check {
    OneOf(Vec<Expr>),
    /// Both ends are included.
    Between {
        min: Option<Expr>,
        max: Option<Expr>,
    },
    Condition(Expr),
    InEnum,
    Checksum(Expr),
}

/// How a number counts time.
#[derive(Copy, Clone, Debug)]
pub(crate) enum DateFormat {
    /// Seconds since 1970.
    Unix,
    /// Windows' tenths of microseconds since 1601.
    FileTime,
    /// MS-DOS's bit fields: the date in the high 16 bits, and the time of day in the low ones.
    Dos,
}

#[derive(Clone, Debug)]
pub(crate) enum Show {
    Hex,
    Binary,
    FourCc,
    Date(DateFormat),
    /// The value is `Local(0)`.
    Expr(Expr),
}
