//! Expressions lowered to closures (closure compilation).
//!
//! A term makes no errors and allocates nothing. Where it cannot give the value, it gives [`Word::MISS`], and its
//! caller evaluates that one expression the general way. Fields that the term read on the way stay in their slots.

use super::word::Word;
use crate::interp::{Machine, Site};
use crate::ir::{BinaryOp, Check, Const, Expr, Method, UnaryOp};

/// Terms count no levels against the limit on depth, so deeper expressions are left to the general evaluator.
const DEEPEST: u32 = 32;

/// The last argument is the first slot of the site's struct.
type Closure = Box<dyn Fn(&mut Machine, &Site, usize) -> Word + Send + Sync>;

pub(in crate::interp) enum Term {
    Const(Word),
    Slot(u32),
    Call(Closure),
}

/// What a term is lowered for.
#[derive(Copy, Clone)]
pub(super) struct Context {
    /// `Local(0)` is `Machine::subject`, as in a check and in `until`.
    has_subject: bool,
    /// A result that is a field or an item keeps its place and its type: it is [`Word::PICKED`].
    pub(super) picks: bool,
    depth: u32,
}

impl Context {
    pub(super) const VALUE: Context = Context { has_subject: false, picks: false, depth: 0 };
    pub(super) const PICKING: Context = Context { picks: true, ..Context::VALUE };
    pub(super) const SUBJECT: Context = Context { has_subject: true, ..Context::VALUE };

    /// The context of a part of the expression, unless that lies too deep.
    pub(super) fn inner(self, picks: bool) -> Option<Context> {
        (self.depth < DEEPEST).then_some(Context { picks, depth: self.depth + 1, ..self })
    }

    pub(super) fn operand(self, expr: &Expr) -> Option<Term> {
        self.inner(false)?.lower(expr)
    }

    /// A part whose value may become that of the whole.
    fn branch(self, expr: &Expr) -> Option<Term> {
        self.inner(self.picks)?.lower(expr)
    }

    pub(super) fn lower(self, expr: &Expr) -> Option<Term> {
        Some(match expr {
            Expr::Const(value) => Term::Const(Some(Word::of_const(value)).filter(|word| !word.is_miss())?),
            Expr::Local(0) if self.has_subject && !self.picks => Term::call(|machine, _, _| machine.subject),
            Expr::Binary(BinaryOp::OrElse, left, right) => or_else(self.branch(left)?, self.branch(right)?),
            Expr::Binary(op, left, right) => {
                return self.comparison_of_content(*op, left, right).or_else(|| {
                    let (left, right) = (self.operand(left)?, self.operand(right)?);
                    binary(*op, left, right)
                });
            }
            Expr::Unary(op, of) => unary(*op, self.operand(of)?),
            Expr::Conditional(condition, then, otherwise) => {
                conditional(self.operand(condition)?, self.branch(then)?, self.branch(otherwise)?)
            }
            &Expr::ToEnum(id, ref of) => self.operand(of)?.map(move |of| if of.is_null() { of } else { of.named(id) }),
            Expr::Method(Method::ToInt, args) if args.len() == 1 => {
                self.operand(&args[0])?.map(|of| match of.truth() {
                    Some(_) if of.is_null() => of,
                    Some(truth) => Word::int(truth.into()),
                    None => of.number().map_or(Word::MISS, Word::of_number),
                })
            }
            Expr::Method(Method::ToFloat, args) if args.len() == 1 => {
                self.operand(&args[0])?.map(|of| of.float().map_or(Word::MISS, Word::of_float))
            }
            _ => return self.navigation(expr),
        })
    }
}

impl Term {
    /// The term of an expression that is left to the general evaluator.
    pub(in crate::interp) const MISS: Term = Term::Const(Word::MISS);

    pub(super) fn of(expr: &Expr, context: Context) -> Term {
        context.lower(expr).unwrap_or(Term::MISS)
    }

    /// True where the subject passes a check.
    pub(super) fn of_check(check: &Check) -> Term {
        let compare =
            |op, expr: &Expr| binary(op, Context::SUBJECT.operand(&Expr::Local(0))?, Context::SUBJECT.operand(expr)?);
        let lowered = match check {
            Check::OneOf(allowed) if allowed.len() <= DEEPEST as usize => allowed
                .iter()
                .map(|value| compare(BinaryOp::Equal, value))
                .reduce(|a, b| binary(BinaryOp::Or, a?, b?))
                .flatten(),
            Check::Between { min, max } => [(BinaryOp::GreaterOrEqual, min), (BinaryOp::LessOrEqual, max)]
                .into_iter()
                .filter_map(|(op, bound)| Some(compare(op, bound.as_ref()?)))
                .reduce(|a, b| binary(BinaryOp::And, a?, b?))
                .flatten(),
            Check::Condition(condition) => Context::SUBJECT.lower(condition),
            _ => None,
        };
        lowered.unwrap_or(Term::MISS)
    }

    /// True where an expression that chooses between the texts of byte orders gives the big one.
    pub(super) fn of_order(expr: &Expr, context: Context) -> Option<Term> {
        Some(match expr {
            Expr::Const(Const::Text(name)) if matches!(&**name, "big" | "be") => Term::Const(Word::bool(true)),
            Expr::Const(Const::Text(name)) if matches!(&**name, "little" | "le") => Term::Const(Word::bool(false)),
            Expr::Conditional(condition, then, otherwise) => {
                let branch = |expr| context.inner(false).and_then(|inner| Term::of_order(expr, inner));
                conditional(context.operand(condition)?, branch(then)?, branch(otherwise).unwrap_or(Term::MISS))
            }
            _ => return None,
        })
    }

    pub(super) fn call(closure: impl Fn(&mut Machine, &Site, usize) -> Word + Send + Sync + 'static) -> Term {
        Term::Call(Box::new(closure))
    }

    pub(super) fn map(self, then: impl Fn(Word) -> Word + Send + Sync + 'static) -> Term {
        Term::call(move |machine, site, slots| then(self.run(machine, site, slots)))
    }

    /// `slots` is [`Machine::first_slot`] of the site.
    #[inline(always)]
    pub(in crate::interp) fn run(&self, machine: &mut Machine, site: &Site, slots: usize) -> Word {
        match self {
            Term::Const(word) => *word,
            Term::Slot(field) => machine.word_in(site.frame, slots, *field),
            Term::Call(closure) => closure(machine, site, slots),
        }
    }
}

fn conditional(condition: Term, then: Term, otherwise: Term) -> Term {
    Term::call(move |machine, site, slots| match condition.run(machine, site, slots).truth() {
        Some(truth) => if truth { &then } else { &otherwise }.run(machine, site, slots),
        None => Word::MISS,
    })
}

fn or_else(left: Term, right: Term) -> Term {
    Term::call(move |machine, site, slots| {
        let word = left.run(machine, site, slots);
        let value = if word.is_picked() { Word::of(&machine.picked.val) } else { word };
        if value.is_null() { right.run(machine, site, slots) } else { word }
    })
}

fn unary(op: UnaryOp, of: Term) -> Term {
    match op {
        UnaryOp::Not => of.map(|of| of.truth().map_or(Word::MISS, |truth| Word::bool(!truth))),
        UnaryOp::Invert => of.map(|of| of.small().map_or(Word::MISS, |number| Word::int(!number))),
        UnaryOp::Negate => of.map(|of| match of.small().and_then(i64::checked_neg) {
            Some(negated) => Word::int(negated),
            None if of.number().is_some() => Word::int(0).apply(BinaryOp::Subtract, of),
            None => of.float().map_or(Word::MISS, |number| Word::of_float(-number)),
        }),
    }
}

/// Each operator is a closure of its own, in which its work on two `i64` is inline.
fn binary(op: BinaryOp, left: Term, right: Term) -> Option<Term> {
    macro_rules! term {
        (|$a:ident, $b:ident| $result:expr) => {
            on_small(op, left, right, |_, _, $a, $b| $result)
        };
        ($operator:tt) => {
            on_small(op, left, right, |x, y, a, b| Some(x.combined(y, a $operator b)))
        };
    }
    Some(match op {
        BinaryOp::And => short_circuit::<false>(left, right),
        BinaryOp::Or => short_circuit::<true>(left, right),
        BinaryOp::Add => term!(|a, b| a.checked_add(b).map(Word::int)),
        BinaryOp::Subtract => term!(|a, b| a.checked_sub(b).map(Word::int)),
        BinaryOp::Multiply => term!(|a, b| a.checked_mul(b).map(Word::int)),
        BinaryOp::Divide => term!(|a, b| (b > 0).then(|| Word::int(a.div_euclid(b)))),
        BinaryOp::Remainder => term!(|a, b| (b > 0).then(|| Word::int(a.rem_euclid(b)))),
        BinaryOp::ShiftLeft => term!(|a, b| ((0..64).contains(&b) && a << b >> b == a).then(|| Word::int(a << b))),
        BinaryOp::ShiftRight => term!(|a, b| (0..64).contains(&b).then(|| Word::int(a >> b))),
        BinaryOp::BitAnd => term!(&),
        BinaryOp::BitOr => term!(|),
        BinaryOp::BitXor => term!(^),
        BinaryOp::Equal => term!(|a, b| Some(Word::bool(a == b))),
        BinaryOp::NotEqual => term!(|a, b| Some(Word::bool(a != b))),
        BinaryOp::Less => term!(|a, b| Some(Word::bool(a < b))),
        BinaryOp::LessOrEqual => term!(|a, b| Some(Word::bool(a <= b))),
        BinaryOp::Greater => term!(|a, b| Some(Word::bool(a > b))),
        BinaryOp::GreaterOrEqual => term!(|a, b| Some(Word::bool(a >= b))),
        BinaryOp::OrElse => return None,
    })
}

fn on_small(
    op: BinaryOp,
    left: Term,
    right: Term,
    work: impl Fn(Word, Word, i64, i64) -> Option<Word> + Send + Sync + 'static,
) -> Term {
    Term::call(move |machine, site, slots| {
        let x = left.run(machine, site, slots);
        if x.is_miss() {
            return x;
        }
        let y = right.run(machine, site, slots);
        x.small().zip(y.small()).and_then(|(a, b)| work(x, y, a, b)).unwrap_or_else(|| x.apply(op, y))
    })
}

/// `or`, which `true` settles, or `and`, which `false` settles.
fn short_circuit<const SETTLES: bool>(left: Term, right: Term) -> Term {
    Term::call(move |machine, site, slots| {
        let truth = match left.run(machine, site, slots).truth() {
            Some(truth) if truth != SETTLES => right.run(machine, site, slots).truth(),
            settled => settled,
        };
        truth.map_or(Word::MISS, Word::bool)
    })
}
