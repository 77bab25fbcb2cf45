//! From expressions as written to resolved ones, with their types checked and constants folded.

mod calls;
mod casts;
mod expect;
mod fields;
mod fold;
mod functions;
mod loops;
mod math;
mod members;
mod methods;
mod names;
mod operators;
mod previous;
mod size_of;
mod unknown;

pub(super) use fold::as_bytes;

pub(super) use fold::binary;

use super::scope::Scope;
use super::ty::Ty;
use super::{MOST_TERMS, Resolver, Severity, deeper};
use crate::error::source::Diagnostic;
use crate::ir::{self, BinaryOp, Const, Expr};
use crate::schema::syntax::{self, ExprKind, Piece};

#[derive(Clone)]
pub(super) struct Typed {
    pub(super) expr: Expr,
    pub(super) ty: Ty,
}

impl Typed {
    fn new(expr: Expr, ty: Ty) -> Typed {
        Typed { expr, ty }
    }

    pub(super) fn constant(value: Const) -> Typed {
        Typed { ty: Ty::of(&value), expr: Expr::Const(value) }
    }

    /// Stands for an expression whose mistake has been reported.
    fn mistake() -> Typed {
        Typed::new(Expr::This, Ty::Any)
    }
}

impl<'m> Resolver<'m> {
    pub(super) fn expr(&mut self, expr: &'m syntax::Expr, scope: &Scope<'m>) -> Typed {
        self.hinted(expr, &Ty::Null, scope)
    }

    /// An expression whose mistakes may be latent.
    pub(super) fn lenient(&mut self, expr: &'m syntax::Expr, scope: &Scope<'m>) -> Typed {
        let value = self.catching(Severity::Warning, scope, |this| this.expr(expr, scope));
        value.unwrap_or_else(|failure| Typed::new(failure, Ty::Any))
    }

    /// `hint` is the type that the value will meet; it tells which enum a bare name belongs to.
    pub(super) fn hinted(&mut self, expr: &'m syntax::Expr, hint: &Ty, scope: &Scope<'m>) -> Typed {
        if self.terms > MOST_TERMS {
            let message = format!("the schema's expressions expand past the fixed limit of {MOST_TERMS} terms");
            let help = "a typedef is copied to each of its uses; a struct is not";
            self.give_up(Diagnostic::new(expr.span, message).with_help(help));
            return Typed::mistake();
        }
        let Typed { expr: resolved, ty } = deeper(|| self.expr_of_kind(expr, hint, scope));
        let typed = Typed::new(self.narrow_previous(resolved), ty);
        self.terms += match (&expr.kind, &typed.expr) {
            (ExprKind::Name(_) | ExprKind::Member(..), Expr::Const(Const::List(items))) => 1 + items.len() / 64,
            (ExprKind::Name(_) | ExprKind::Member(..), Expr::Const(Const::Map(entries))) => 1 + entries.len() / 64,
            (ExprKind::Text(_) | ExprKind::Format(_), _) => {
                1 + expr.span.end.saturating_sub(expr.span.start) as usize / 64
            }
            _ => 1,
        };
        typed
    }

    fn expr_of_kind(&mut self, expr: &'m syntax::Expr, hint: &Ty, scope: &Scope<'m>) -> Typed {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Null => Typed::constant(Const::Null),
            ExprKind::Bool(value) => Typed::constant(Const::Bool(*value)),
            ExprKind::Int(value) => Typed::constant(Const::Int(*value)),
            ExprKind::Overflow(digits) => {
                let error = Diagnostic::new(span, format!("`{digits}` is not an integer that fits in 64 bits"));
                Typed::new(self.report_late(error, scope), Ty::Int)
            }
            ExprKind::Float(value) => Typed::constant(Const::Float(*value)),
            ExprKind::Text(text) => Typed::constant(Const::Text(text.as_str().into())),
            ExprKind::Format(pieces) => {
                Typed::new(Expr::Format(pieces.iter().map(|piece| self.piece(piece, scope)).collect()), Ty::Text)
            }
            ExprKind::List(items) if items.is_empty() && scope.is_strict() => {
                let error = Diagnostic::new(span, "an empty list has no type");
                self.refuse(error.with_help("write `[].as<bytes>`, or for an array `[].as<u4[]>`"))
            }
            ExprKind::List(items) => {
                let list = self.list(items, hint, scope);
                let is_literal = items.iter().all(|item| matches!(item.kind, ExprKind::Int(_)));
                let bytes = fold::as_bytes(&list.expr).filter(|_| scope.rules.static_types && is_literal);
                bytes.map_or(list, Typed::constant)
            }
            ExprKind::Name(name) => self.name(name, span, hint, scope),
            ExprKind::Path(path) => self.enum_path(path, scope),
            ExprKind::Member(of, name) => self.member(of, name, scope),
            ExprKind::Call { receiver, name, args } => self.call(receiver.as_deref(), name, args, scope),
            ExprKind::Index(of, index) => self.index(of, index, scope),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, hint, scope),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, span, hint, scope),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(condition, [then, otherwise], span, hint, scope)
            }
            ExprKind::Range { from, to, inclusive } => {
                let [from, to] = [from, to].map(|end| self.converted(end, &Ty::Int, "the end of a range", scope));
                let to = if *inclusive { binary(BinaryOp::Add, to, Expr::int(1)) } else { to };
                Typed::new(Expr::Range(from.into(), to.into()), Ty::array(Ty::Int))
            }
            ExprKind::Lambda(..) => {
                self.refuse(Diagnostic::new(span, "`=>` belongs in the argument of a method such as `map`"))
            }
            ExprKind::Cast(value, ty) => self.cast(value, ty, scope),
            ExprKind::SizeOf { ty, bits } => self.size_of_type(ty, *bits, scope),
        }
    }

    fn refuse(&mut self, error: Diagnostic) -> Typed {
        self.report(error);
        Typed::mistake()
    }

    /// A part of an f-string.
    fn piece(&mut self, piece: &'m Piece, scope: &Scope<'m>) -> ir::Piece {
        match piece {
            Piece::Text(text) => ir::Piece::Text(text.as_str().into()),
            Piece::Value(written, spec) => {
                let value = self.expr(written, scope);
                if scope.is_strict() {
                    let is_shown = |ty: &Ty| matches!(ty, Ty::Int | Ty::Text);
                    self.require(&value, written.span, "an integer or text in an f-string", is_shown);
                }
                ir::Piece::Value(value.expr, *spec)
            }
        }
    }

    fn list(&mut self, items: &'m [syntax::Expr], hint: &Ty, scope: &Scope<'m>) -> Typed {
        let hint = if hint.is_sequence() { hint.item() } else { Ty::Null };
        let (spans, items): (Vec<_>, Vec<_>) =
            items.iter().map(|item| (item.span, self.hinted(item, &hint, scope))).unzip();
        for (span, item) in spans.into_iter().zip(&items) {
            self.check_alike(&items[0].ty, &item.ty, span, scope);
        }
        let ty = Ty::union(items.iter().map(|item| item.ty.clone())).promoted();
        Typed::new(fold::list(items.into_iter().map(|item| item.widened_to(&ty).expr).collect()), Ty::array(ty))
    }

    fn index(&mut self, of: &'m syntax::Expr, index: &'m syntax::Expr, scope: &Scope<'m>) -> Typed {
        let whole = self.receiver(of, !matches!(index.kind, ExprKind::Text(_)), scope);
        let by_name = |ty: &Ty| !scope.is_strict() && (ty.is_struct() || matches!(ty, Ty::Map(_)));
        self.require(&whole, of.span, "an array, bytes or a map before `[`", |ty| ty.is_sequence() || by_name(ty));
        let index = match whole.ty.may(by_name) {
            true => self.expr(index, scope).expr,
            false => self.converted(index, &Ty::Int, "an index", scope),
        };
        let ty = if whole.ty.may(Ty::is_struct) { Ty::Any } else { whole.ty.item() };
        match fold::item(&whole.expr, &index) {
            Some(item) => Typed::constant(item),
            None => Typed::new(Expr::Index(whole.expr.into(), index.into()), ty),
        }
    }
}

/// Whether `expr` uses the variable `name` of the scope around it.
pub(super) fn mentions(expr: &syntax::Expr, name: &str) -> bool {
    let has = |expr: &syntax::Expr| deeper(|| mentions(expr, name));
    match &expr.kind {
        ExprKind::Name(own) => own == name,
        ExprKind::Lambda(variables, body) => variables.iter().all(|variable| variable.text != name) && has(body),
        ExprKind::Call { receiver, name: method, args } => {
            let rebinds = |arg: &syntax::Expr| {
                name == "_" && methods::takes_lambda(&method.text) && !matches!(arg.kind, ExprKind::Lambda(..))
            };
            // The step of `chain(first, _.next)` has a `_` of its own, too.
            let is_chain = receiver.is_none() && method.text == "chain" && name == "_";
            let outer = args.iter().take(if is_chain { 1 } else { args.len() });
            receiver.as_deref().is_some_and(has) || outer.filter(|arg| !rebinds(arg)).any(has)
        }
        ExprKind::Format(pieces) => pieces.iter().any(|piece| matches!(piece, Piece::Value(value, _) if has(value))),
        ExprKind::List(items) => items.iter().any(has),
        ExprKind::Member(a, _) | ExprKind::Unary(_, a) | ExprKind::Cast(a, _) => has(a),
        ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) | ExprKind::Range { from: a, to: b, .. } => has(a) || has(b),
        ExprKind::Conditional(a, b, c) => has(a) || has(b) || has(c),
        _ => false,
    }
}
