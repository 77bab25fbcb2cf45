//! Keeps parsing, and every later walk over the tree, from running out of stack.

use super::{Parsed, Snippet};
use crate::error::source::{Diagnostic, Span};
use crate::schema::syntax::{Expr, ExprKind, Length, Piece, Type, TypeKind};

const MAX_DEPTH: usize = 200;
const MAX_OPERATORS: usize = 2000;
const STACK_PER_OPERATOR: usize = 48 << 10;

/// Runs `parse` with enough stack even if every operator in the text nests in the one before.
pub(super) fn with_room_for<T>(snippet: Snippet, parse: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    let text = snippet.text;
    let symbols = text.bytes().filter(|byte| b"([{<>?!~+-*/%&|^=.".contains(byte)).count();
    let operators = symbols + ["if", "not", "and", "or"].iter().map(|word| text.matches(word).count()).sum::<usize>();
    if operators > MAX_OPERATORS {
        let message = format!("this has more brackets and operators than the fixed limit of {MAX_OPERATORS}");
        return Err(Diagnostic::new((snippet.locate)(0..text.chars().next().map_or(0, char::len_utf8)), message));
    }
    let stack = (operators + 2) * STACK_PER_OPERATOR;
    crate::stack::with_room(stack, parse)
}

pub(super) fn check(depth: usize, span: Span) -> Parsed<()> {
    if depth <= MAX_DEPTH {
        return Ok(());
    }
    Err(Diagnostic::new(span, format!("this nests deeper than the fixed limit of {MAX_DEPTH} levels"))
        .with_help("move a part of it to a field or a type of its own"))
}

pub(super) fn of_expr(expr: &Expr) -> usize {
    use ExprKind::*;
    1 + match &expr.kind {
        Null | Bool(_) | Int(_) | Overflow(_) | Float(_) | Text(_) | Name(_) | Path(_) => 0,
        Member(inner, _) | Unary(_, inner) | Lambda(_, inner) => of_expr(inner),
        Index(a, b) | Binary(_, a, b) | Range { from: a, to: b, .. } => of_expr(a).max(of_expr(b)),
        Conditional(a, b, c) => of_expr(a).max(of_expr(b)).max(of_expr(c)),
        List(items) => deepest(items),
        Call { receiver, args, .. } => deepest(args.iter().chain(receiver.as_deref())),
        Format(pieces) => deepest(pieces.iter().filter_map(|piece| match piece {
            Piece::Value(value, _) => Some(value),
            Piece::Text(_) => None,
        })),
        Cast(inner, ty) => of_expr(inner).max(of_type(ty)),
        SizeOf { ty, .. } => of_type(ty),
    }
}

/// Covers the kinds of type that the grammar makes.
pub(super) fn of_type(ty: &Type) -> usize {
    1 + match &ty.kind {
        TypeKind::Named { generics, args, .. } => {
            generics.iter().map(of_type).fold(deepest(args.iter().map(|arg| &arg.value)), usize::max)
        }
        TypeKind::Array { item, length: Length::Count(count), .. } => of_type(item).max(of_expr(count)),
        TypeKind::Array { item: inner, .. } | TypeKind::BitField { of: inner, .. } => of_type(inner),
        TypeKind::Pointer(pointer) => of_type(&pointer.target),
        _ => 0,
    }
}

fn deepest<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> usize {
    exprs.into_iter().map(of_expr).max().unwrap_or(0)
}
