//! What a front end tells the resolver about its language.

use crate::ir::{Endian, VarInt};

#[derive(Debug)]
pub(crate) struct Rules {
    /// The language's name, for messages.
    pub(crate) language: &'static str,
    /// What stands between the parts of a type's path.
    pub(crate) separator: &'static str,
    pub(crate) prelude: Prelude,
    /// A file is one type with the others nested in it. A type takes names, its byte order and `_root`
    /// from where it is declared, not from where it is used, and an enum may share a type's name.
    pub(crate) lexical: bool,
    /// `_parent`, `_sizeof` and a list of byte literals get their types without the data.
    pub(crate) static_types: bool,
    /// No implicit conversions, no bare words as values, only the core methods, and every branch is
    /// checked. A query is never strict.
    pub(crate) strict: bool,
    /// Some mistakes fail only the values that they spoil; see `resolve/latent.rs`.
    pub(crate) late_errors: bool,
}

/// The types that need no declaration. A declaration of the same name hides one.
#[derive(Debug)]
pub(crate) struct Prelude {
    pub(crate) find: fn(&str) -> Option<BuiltIn>,
    /// The names to suggest for a misspelt one.
    pub(crate) common: &'static [&'static str],
    /// What to write for a name that comes from another language.
    pub(crate) advice: fn(&str) -> Option<String>,
}

/// A type of the prelude. Sizes are in bytes, and with no `endian` the scope's is used.
#[derive(Copy, Clone, PartialEq)]
pub(crate) enum BuiltIn {
    /// With no size, as wide as the layout's pointers.
    Int {
        size: Option<u8>,
        signed: bool,
        endian: Option<Endian>,
    },
    Float {
        size: u8,
        endian: Option<Endian>,
    },
    VarInt(VarInt),
    /// With the byte order of its first three parts.
    Uuid(Endian),
    Bool,
    CString,
    /// With a count, each of these four is one value and not an array.
    Char,
    Bytes,
    Pad,
    Bits,
    /// Only as a pointer's target.
    Void,
}
