//! The methods of values.

/// A member of null is null, and so is each of these on null.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    // Any value that was read.
    /// `_offset`, `_end`: counted in the data of the struct that asks.
    Offset,
    End,
    /// `_bytes`.
    RawBytes,
    /// `_sizeof`, where only the data tells.
    SizeOf,
    /// What bytes hold, or else the value itself. It has no name: a path that goes on into bytes implies it.
    Content,
    /// The same, but only where the content was asked for.
    ShownContent,
    // Structs.
    Parent,
    Root,
    /// With no receiver, the window of the field that is being read.
    Io,
    // Streams, which also have `Size`.
    Position,
    Eof,
    /// `peek(n)`: up to so many bytes at the cursor, or all that are left. It moves nothing.
    Peek,
    // Conversions.
    /// Of a float, a boolean, an enum, or text with an optional radix.
    ToInt,
    ToFloat,
    /// Of a number or an enum, or of bytes with the text of an encoding's name.
    ToText,
    /// Of a list of numbers, or of text as UTF-8.
    ToBytes,
    /// An enum value's name, or null.
    Name,
    Abs,
    /// Written as a function, whose first argument is the receiver.
    Math(Math),
    // Text, bytes and arrays.
    /// `size` and `length`.
    Size,
    Reverse,
    /// `substring(from, to)` and `slice(from, to)`; `to` may be left out.
    Slice,
    Contains,
    StartsWith,
    EndsWith,
    /// Every place of a run of text or bytes, or of an item.
    IndexesOf,
    // Text.
    /// `fail(text)`: an error with that message.
    Fail,
    Lower,
    Upper,
    Trim,
    Split,
    /// `replace(from, to)`.
    Replace,
    // Bytes and arrays.
    First,
    Last,
    Min,
    Max,
    Sum,
    Join,
    /// The place of the first equal item, or null.
    IndexOf,
    // Arrays, with a lambda.
    Map,
    FlatMap,
    Filter,
    /// The first item that passes, or null.
    Find,
    /// Its place, or null.
    FindIndex,
    TakeWhile,
    Any,
    All,
    Count,
    SortBy,
    /// `fold(start, step)`: in `step`, the result so far is `Local(1)` and the item `Local(0)`.
    Fold,
}

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Math {
    Pow,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Log2,
}

impl Math {
    pub(crate) const NAMED: [(&str, Math); 6] = [
        ("pow", Math::Pow),
        ("sqrt", Math::Sqrt),
        ("floor", Math::Floor),
        ("ceil", Math::Ceil),
        ("round", Math::Round),
        ("log2", Math::Log2),
    ];
}
