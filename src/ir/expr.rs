//! Expressions with their names resolved.

use std::sync::Arc;

use regex_lite::Regex;

use super::{BinaryOp, EnumId, FunctionId, Method, StructId, UnaryOp, UnitId};
use crate::bytes::hash::{Hash, Sum};

/// A value that is known without the data.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Const {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Enum(EnumId, i128),
    Text(Arc<str>),
    Bytes(Arc<[u8]>),
    List(Arc<[Const]>),
    /// Indexing by a key that it lacks gives null.
    Map(Arc<[(Const, Const)]>),
}

impl From<Sum> for Const {
    fn from(sum: Sum) -> Const {
        match sum {
            Sum::Number(number) => Const::Int(number.into()),
            Sum::Digest(bytes) => Const::Bytes(bytes.into()),
        }
    }
}

/// A field's name with its hash, so that finding the field compares no text.
#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub(crate) text: Box<str>,
    pub(crate) hash: u64,
}

impl Symbol {
    pub(crate) fn new(text: &str) -> Symbol {
        Symbol { text: text.into(), hash: Symbol::hash(text) }
    }

    pub(crate) fn hash(text: &str) -> u64 {
        use std::hash::{DefaultHasher, Hasher};
        let mut hasher = DefaultHasher::new();
        hasher.write(text.as_bytes());
        hasher.finish()
    }
}

/// "The struct" is the one whose field is being read; in a typedef with params, that typedef.
#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Const(Const),
    /// A field or param of the struct.
    Slot(u32),
    /// The struct itself.
    This,
    /// The `_` or lambda variable bound this many bindings out; 0 is the innermost.
    Local(u32),
    /// The variable of the `for` this many `for`s out, within the field; 0 is the innermost.
    Each(u32),
    /// The nearest value of this struct or typedef that the struct was reached from: the one in
    /// which a generic argument was written.
    Enclosing(StructId),
    /// The variable of one of the `for`s by which it was reached from there; 0 is the outermost.
    EachOf(StructId, u32),
    /// `_index`.
    ItemIndex,
    /// Something of `_previous`, which is `Local(0)` here; it uses nothing else. Equal ones are one `Arc`.
    Previous(Arc<Expr>),
    /// What a `first_of` switches on: the number of the first case that reads without an error.
    FirstFit,
    /// `_start`.
    Start,
    /// `_slot`.
    SlotOffset,
    /// `_root`. Bare `_parent` and `_io` are methods of `This`.
    Root,
    /// `_file.name`.
    FileName,
    /// What `--input` or an importer gave for a unit's input; else null.
    Input(UnitId, u32),
    /// A struct's field (inlined ones too), a map's entry, or whether a flag is set. A value
    /// that has no such member runs `fallback` if there is one: so `x.size` works where only
    /// the data tells what `x` is.
    Member {
        of: Box<Expr>,
        name: Symbol,
        fallback: Option<Method>,
    },
    Index(Box<Expr>, Box<Expr>),
    /// The receiver is `args[0]`. A lambda is the last argument, with its item as `Local(0)`.
    Method(Method, Box<[Expr]>),
    /// `array.find(x => KEY == WANTED)`, where `key` uses nothing but the item (`Local(0)`)
    /// and `wanted` does not use the item and is outside its binding. It is served by an index.
    Lookup {
        array: Box<Expr>,
        key: Box<Expr>,
        wanted: Box<Expr>,
    },
    /// `text.match('…')`: the groups, 0 being the whole match, or null.
    Match(Box<Expr>, Arc<Regex>),
    /// The hash of the arguments' bytes, one after another.
    Hash(Hash, Box<[Expr]>),
    /// One of the schema's `functions`, with an argument for each param.
    Call(FunctionId, Box<[Expr]>),
    /// `chain(first, next)`: `next` gives the item that follows `Local(0)`, or null.
    Chain(Box<Expr>, Box<Expr>),
    /// `Kind(n)`.
    ToEnum(EnumId, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The integers from the first up to but without the second.
    Range(Box<Expr>, Box<Expr>),
    List(Box<[Expr]>),
    Format(Box<[Piece]>),
}

/// A part of an f-string.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Text(Box<str>),
    Value(Expr, FormatSpec),
}

/// What follows the colon in `f"{id:08X}"` or `f"{x:.2f}"`.
#[derive(Copy, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FormatSpec {
    pub(crate) zero_padded: bool,
    pub(crate) width: u8,
    pub(crate) precision: Option<u8>,
    /// One of `d x X b o f`.
    pub(crate) style: Option<char>,
}

impl Expr {
    pub(crate) fn int(value: impl Into<i128>) -> Expr {
        Expr::Const(Const::Int(value.into()))
    }

    /// The value, if this is a constant integer that is not negative.
    pub(crate) fn as_u64(&self) -> Option<u64> {
        match self {
            Expr::Const(Const::Int(value)) => u64::try_from(*value).ok(),
            _ => None,
        }
    }

    /// Whether `test` holds for this expression or any inside it.
    pub(crate) fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self)
            || match self {
                Expr::Member { of: a, .. } | Expr::Match(a, _) | Expr::ToEnum(_, a) | Expr::Unary(_, a) => a.any(test),
                Expr::Previous(a) => a.any(test),
                Expr::Index(a, b) | Expr::Binary(_, a, b) | Expr::Range(a, b) | Expr::Chain(a, b) => {
                    a.any(test) || b.any(test)
                }
                Expr::Conditional(a, b, c) | Expr::Lookup { array: a, key: b, wanted: c } => {
                    a.any(test) || b.any(test) || c.any(test)
                }
                Expr::Method(_, args) | Expr::Hash(_, args) | Expr::Call(_, args) | Expr::List(args) => {
                    args.iter().any(|arg| arg.any(test))
                }
                Expr::Format(pieces) => {
                    pieces.iter().any(|piece| matches!(piece, Piece::Value(value, _) if value.any(test)))
                }
                _ => false,
            }
    }
}
