//! Expressions as written.

use super::{Name, Type};
use crate::error::source::Span;
use crate::ir::{BinaryOp, FormatSpec, UnaryOp};

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Null,
    Bool(bool),
    Int(i128),
    /// An integer of over 64 bits, as spelt, where the language allows one.
    Overflow(String),
    Float(f64),
    Text(String),
    /// `f"{id:08X}"`.
    Format(Vec<Piece>),
    List(Vec<Expr>),
    /// A field, a param, a constant, `_`, `_root`, `_io` and so on.
    Name(String),
    /// `Kind::Name`, `a::b::kind::name`: two parts or more.
    Path(Vec<Name>),
    Member(Box<Expr>, Name),
    /// `a.f(x)`, or with no receiver `f(x)` and `Kind(x)`.
    Call {
        receiver: Option<Box<Expr>>,
        name: Name,
        args: Vec<Expr>,
    },
    Index(Box<Expr>, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `a..b` leaves out `b`; `a..=b` takes it in.
    Range {
        from: Box<Expr>,
        to: Box<Expr>,
        inclusive: bool,
    },
    /// `r => r.id` or `(sum, x) => sum + x`, as an argument or an entry of `functions`.
    Lambda(Vec<Name>, Box<Expr>),
    /// `a.as<T>`.
    Cast(Box<Expr>, Box<Type>),
    /// `sizeof<T>` and `bitsizeof<T>`.
    SizeOf {
        ty: Box<Type>,
        bits: bool,
    },
}

/// A part of an f-string.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Text(String),
    Value(Expr, FormatSpec),
}

/// What is passed to a type: `Row(width)`, `ps3_texture(pixels: block)`.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) name: Option<Name>,
    pub(crate) value: Expr,
}
