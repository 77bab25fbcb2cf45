//! Terms on text and bytes: comparing what was read with a constant, and putting text together.

use std::sync::Arc;

use super::term::{Context, Picks, Term};
use super::word::Word;
use crate::bytes::encoding::Encoding;
use crate::interp::{Machine, Site, Val};
use crate::ir::{BinaryOp, Const, Expr, FormatSpec, Method, Piece};

/// An expression that makes text of constants and integers.
pub(in crate::interp) enum TextTerm {
    Const(Arc<str>),
    Decimal(Term),
    Joined(Box<[TextTerm]>),
    Conditional(Term, Box<[TextTerm; 2]>),
}

impl Context<'_> {
    /// `tag == "IEND"`, which needs no copy of the text.
    pub(super) fn comparison_of_content(self, op: BinaryOp, left: &Expr, right: &Expr) -> Option<Term> {
        let wanted = constant_content(right).filter(|_| matches!(op, BinaryOp::Equal | BinaryOp::NotEqual))?;
        let found = self.inner(Picks::All)?.lower(left)?;
        Some(Term::call(move |machine, site, slots| {
            let found = found.run(machine, site, slots);
            machine
                .picked_bytes(found)
                .map_or(Word::MISS, |found| Word::bool((*found == *wanted) == (op == BinaryOp::Equal)))
        }))
    }

    pub(super) fn text(self, expr: &Expr) -> Option<TextTerm> {
        let part = |expr: &Expr| self.inner(Picks::None)?.text(expr);
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => Some(TextTerm::Const(Arc::from(&**text))),
            Piece::Value(value, spec) if *spec == FormatSpec::default() => self.operand(value).map(TextTerm::Decimal),
            Piece::Value(..) => None,
        };
        Some(match expr {
            Expr::Const(Const::Text(text)) => TextTerm::Const(text.clone()),
            Expr::Method(Method::ToText, args) if args.len() == 1 => TextTerm::Decimal(self.operand(&args[0])?),
            Expr::Binary(BinaryOp::Add, left, right) => TextTerm::Joined([part(left)?, part(right)?].into()),
            Expr::Format(pieces) => TextTerm::Joined(pieces.iter().map(piece).collect::<Option<_>>()?),
            Expr::Conditional(condition, then, otherwise) => {
                TextTerm::Conditional(self.operand(condition)?, Box::new([part(then)?, part(otherwise)?]))
            }
            _ => return None,
        })
    }
}

/// The bytes of a constant that is text or bytes.
pub(super) fn constant_content(expr: &Expr) -> Option<Box<[u8]>> {
    match expr {
        Expr::Const(Const::Text(text)) => Some(text.as_bytes().into()),
        Expr::Const(Const::Bytes(bytes)) => Some(Box::from(&**bytes)),
        _ => None,
    }
}

impl TextTerm {
    /// Adds the text to `Machine::text`; none is a miss.
    pub(super) fn run(&self, machine: &mut Machine, site: &Site, slots: usize) -> Option<()> {
        match self {
            TextTerm::Const(text) => machine.text.push_str(text),
            TextTerm::Decimal(term) => {
                let number = i64::try_from(term.run(machine, site, slots).integer()?).ok()?;
                machine.text.push_str(itoa::Buffer::new().format(number));
            }
            TextTerm::Joined(parts) => return parts.iter().try_for_each(|part| part.run(machine, site, slots)),
            TextTerm::Conditional(condition, branches) => {
                let truth = condition.run(machine, site, slots).truth()?;
                return branches[usize::from(!truth)].run(machine, site, slots);
            }
        }
        Some(())
    }
}

impl<'a> Machine<'a, '_> {
    /// The bytes of a picked value that is bytes, or text that is stored as UTF-8.
    #[inline]
    pub(super) fn picked_bytes(&self, word: Word) -> Option<&'a [u8]> {
        let is_content =
            matches!(self.picked.val, Val::Bytes { .. } | Val::Text { encoding: Encoding::Utf8 | Encoding::Ascii, .. });
        (word.is_picked() && is_content).then(|| self.memory.content(&self.picked))
    }
}
