//! Types as written. A field's keys become wrappers around its type, nested in the order in
//! which its dialect applies them.

use super::{Argument, ByteOrder, Expr, Hints, Name};
use crate::error::source::Span;
use crate::ir::{DateFormat, Endian, Terminator, Trim};

#[derive(Clone, Debug)]
pub(crate) struct Type {
    pub(crate) kind: TypeKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum TypeKind {
    /// A declared type, an enum, an imported schema or a generic's parameter; failing those, a type of the prelude.
    Named {
        path: Vec<Name>,
        generics: Vec<Type>,
        args: Vec<Argument>,
        /// Kaitai's `parent:`; `false` means none.
        parent: Option<Expr>,
    },
    /// A number of `size` bytes. With no order, that of the enclosing types is used; where
    /// they have none and `size` is above 1, that is a mistake.
    Int {
        size: u8,
        signed: bool,
        endian: Option<Endian>,
    },
    Float {
        size: u8,
        endian: Option<Endian>,
    },
    /// Kaitai's `bN`. One bit is a boolean unless it is directly inside `Enum`.
    Bits {
        count: u32,
        order: Endian,
    },
    /// All that is left of the data; usually inside a `Window`.
    Bytes,
    Text {
        encoding: Name,
    },
    /// Kaitai's `enum:`, around an integer, a switch of integers, a `Value` or a param's type.
    Enum {
        path: Vec<Name>,
        of: Box<Type>,
    },
    /// A kind of value with no stored form, in a param or a cast.
    Abstract(Abstract),
    /// `u16:12`.
    BitField {
        of: Box<Type>,
        width: u8,
    },
    /// `f32[3][4]` is an array of 3 whose items are arrays of 4.
    Array {
        item: Box<Type>,
        length: Length,
        key: Option<Expr>,
        name: Option<Expr>,
    },
    Pointer(Box<Pointer>),
    /// With no match and no default: an error if `exhaustive`, else an absent value.
    Switch {
        on: Expr,
        cases: Vec<Case>,
        default: Option<Box<Type>>,
        exhaustive: bool,
    },
    FirstOf(Vec<Type>),
    Window(Box<Window>),
    /// `at` and `in`, or Kaitai's `pos` and `io`: read without moving on. With no offset, from
    /// the start of the data.
    At {
        offset: Option<Expr>,
        data: Option<Expr>,
        inner: Box<Type>,
    },
    /// `offset`.
    Offset {
        offset: Expr,
        inner: Box<Type>,
    },
    /// A field's `align`.
    Aligned {
        align: u64,
        inner: Box<Type>,
    },
    If {
        condition: Expr,
        inner: Box<Type>,
    },
    Value(Expr),
    /// `holds`: the bytes `inner` contain `content`, in which `auto` is a type too.
    Holds {
        content: Box<Type>,
        inner: Box<Type>,
    },
    /// `magic` and `contents`.
    Magic(Vec<u8>),
    Checked {
        check: Check,
        inner: Box<Type>,
    },
    Endian {
        order: ByteOrder,
        inner: Box<Type>,
    },
    /// The encoding of the `char` and `cstring` inside.
    Encoding {
        encoding: Name,
        inner: Box<Type>,
    },
    /// The `char` and `cstring` inside hold a number in this base.
    Radix {
        radix: u8,
        inner: Box<Type>,
    },
    Show {
        show: Show,
        inner: Box<Type>,
    },
    /// The keys about writing.
    Hinted {
        hints: Box<Hints>,
        inner: Box<Type>,
    },
    /// `image`: keys from [`crate::ir::PICTURE_PARAMS`] with their values.
    Picture(Vec<(Name, Expr)>),
}

#[derive(Copy, Clone, Debug)]
pub(crate) enum Abstract {
    Bool,
    Text,
    Struct,
    Stream,
    Any,
}

#[derive(Clone, Debug)]
pub(crate) enum Length {
    /// `T[n]`, and `T[u16]`, where the expression is the name of an integer type.
    Count(Expr),
    /// A count that gives no items where it is negative.
    Clamped(Expr),
    ToEnd,
    /// `_` is the item just read.
    Until(Expr),
    While(Expr),
    /// `for: p in ARRAY` or `for: i in 0..n`.
    Each {
        variable: Name,
        source: Expr,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Pointer {
    pub(crate) target: Type,
    pub(crate) base: Option<Expr>,
    pub(crate) index: Option<Expr>,
    /// A number or a list of them.
    pub(crate) none: Option<Expr>,
    pub(crate) width: Option<Type>,
    pub(crate) to: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// A value or a range. In a native module, a bare `Name` is first a member of the enum
    /// that is switched on, then a constant, and for a switch on text or bytes that very text.
    pub(crate) pattern: Expr,
    pub(crate) ty: Type,
}

/// Bytes that are marked off, trimmed, perhaps unpacked, and then the data for `inner`.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(crate) extent: Extent,
    pub(crate) trim: Trim,
    pub(crate) unpack: Option<Unpack>,
    pub(crate) inner: Type,
}

#[derive(Clone, Debug)]
pub(crate) enum Extent {
    Size(Expr),
    Rest,
    /// As far as the packed stream goes.
    Stream,
    Until(Terminator),
}

#[derive(Clone, Debug)]
pub(crate) enum Unpack {
    /// `zlib`, `xor(key)`. In a Kaitai module, a name that is no codec is a custom process:
    /// the schema is valid, and reading that field is an error.
    Codec {
        name: Name,
        args: Vec<Argument>,
    },
    /// Unpacked by each in turn.
    Chain(Vec<Unpack>),
    Switch {
        on: Expr,
        cases: Vec<(Expr, Unpack)>,
        default: Option<Box<Unpack>>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Check {
    /// A native `valid`: a condition if it mentions `_`, else a range, a list of allowed
    /// values, or the one allowed value. Bare names may be members of the field's enum.
    Valid(Expr),
    OneOf(Vec<Expr>),
    Between {
        min: Option<Expr>,
        max: Option<Expr>,
    },
    Condition(Expr),
    InEnum,
    Checksum(Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Show {
    Hex,
    Binary,
    FourCc,
    /// A date, unless the word that asks for it names a value.
    Date(DateFormat, Expr),
    Expr(Expr),
}
