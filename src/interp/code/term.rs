//! Expressions lowered to closures (closure compilation).
//!
//! A term makes no errors and allocates nothing. Where it cannot give the value, it gives [`Word::MISS`], and its
//! caller evaluates that one expression the general way. Fields that the term read on the way stay in their slots.

use super::word::Word;
use crate::interp::{Machine, Site};
use crate::ir::{BinaryOp, Check, Const, Expr, Function, Method, Program};

/// Terms count no levels against the limit on depth, so deeper expressions are left to the general evaluator.
const DEEPEST: u32 = 32;
/// They count no steps either.
const LONGEST_LIST: usize = 256;

/// The last argument is the first slot of the site's struct.
type Closure = Box<dyn Fn(&mut Machine, &Site, usize) -> Word + Send + Sync>;

#[repr(u8)]
pub(in crate::interp) enum Term {
    Const(Word),
    Slot(u32),
    Call(Closure),
}

/// What a term is lowered for.
#[derive(Copy, Clone)]
pub(super) struct Context<'c> {
    /// `Local(0)` is `Machine::subject`, as in a check and in `until`.
    pub(super) has_subject: bool,
    pub(super) picks: Picks,
    /// The functions whose calls are inlined.
    functions: &'c [Function],
    depth: u32,
}

/// Which results that are a field or an item keep their place and their type, as [`Word::PICKED`].
#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Picks {
    None,
    /// Those that are more than a number or a boolean.
    Wide,
    All,
}

impl<'c> Context<'c> {
    pub(super) const VALUE: Self = Context { has_subject: false, picks: Picks::None, functions: &[], depth: 0 };
    pub(super) const FIELD: Self = Context { picks: Picks::Wide, ..Context::VALUE };
    pub(super) const PICKING: Self = Context { picks: Picks::All, ..Context::VALUE };
    pub(super) const SUBJECT: Self = Context { has_subject: true, ..Context::VALUE };

    pub(super) fn calling(self, program: &'c Program) -> Self {
        Context { functions: &program.functions, ..self }
    }

    /// The context of a part of the expression, unless that lies too deep.
    pub(super) fn inner(self, picks: Picks) -> Option<Self> {
        (self.depth < DEEPEST).then_some(Context { picks, depth: self.depth + 1, ..self })
    }

    pub(super) fn operand(self, expr: &Expr) -> Option<Term> {
        self.inner(Picks::None)?.lower(expr)
    }

    /// A part whose value may become that of the whole.
    fn branch(self, expr: &Expr) -> Option<Term> {
        self.inner(self.picks)?.lower(expr)
    }

    /// A call of a function with one param, which is inlined. Calls in its body are left to the general evaluator.
    fn call(self, function: &Function, argument: &Expr) -> Option<Term> {
        let argument = self.operand(argument)?;
        let body = Context { has_subject: true, functions: &[], ..self }.branch(&function.body)?;
        Some(Term::call(move |machine, site, slots| {
            let argument = argument.run(machine, site, slots);
            machine.word_about(argument, &body, site)
        }))
    }

    /// `[1, 2].contains(x)`.
    fn membership(self, list: &[Const], of: &Expr) -> Option<Term> {
        let numbers = list.iter().map(|item| Word::of_const(item).small()).collect::<Option<Box<[_]>>>()?;
        let of = self.operand(of).filter(|_| numbers.len() <= LONGEST_LIST)?;
        Some(of.map(move |of| of.small().map_or(Word::MISS, |number| Word::bool(numbers.contains(&number)))))
    }

    pub(super) fn lower(self, expr: &Expr) -> Option<Term> {
        Some(match expr {
            Expr::Const(value) => Term::Const(Some(Word::of_const(value)).filter(|word| !word.is_miss())?),
            Expr::Local(0) if self.has_subject && self.picks == Picks::None => {
                Term::call(|machine, _, _| machine.subject)
            }
            Expr::Binary(BinaryOp::OrElse, left, right) => or_else(self.branch(left)?, self.branch(right)?),
            // A part that is not always reached is a miss only when it is.
            Expr::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                binary(*op, self.operand(left)?, self.operand(right).unwrap_or(Term::MISS))?
            }
            Expr::Binary(op, left, right) => {
                return self.comparison_of_content(*op, left, right).or_else(|| {
                    let (left, right) = (self.operand(left)?, self.operand(right)?);
                    binary(*op, left, right)
                });
            }
            &Expr::Unary(op, ref of) => self.operand(of)?.map(move |of| of.unary(op)),
            Expr::Conditional(condition, then, otherwise) => {
                let branch = |expr| self.branch(expr).unwrap_or(Term::MISS);
                conditional(self.operand(condition)?, branch(then), branch(otherwise))
            }
            &Expr::ToEnum(id, ref of) => self.operand(of)?.map(move |of| of.to_enum(id)),
            Expr::Method(Method::ToInt, args) if args.len() == 1 => self.operand(&args[0])?.map(Word::to_int),
            Expr::Method(Method::ToFloat, args) if args.len() == 1 => self.operand(&args[0])?.map(Word::to_float),
            Expr::Call(id, args) if args.len() == 1 => self.call(self.functions.get(id.0 as usize)?, &args[0])?,
            Expr::Method(Method::Contains, args) => {
                let [Expr::Const(Const::List(list)), of] = &**args else { return None };
                self.membership(list, of)?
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
    pub(super) fn of_check(check: &Check, context: Context) -> Term {
        let compare = |op, expr: &Expr| binary(op, context.operand(&Expr::Local(0))?, context.operand(expr)?);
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
            Check::Condition(condition) => context.lower(condition),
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
                let branch = |expr| context.inner(Picks::None).and_then(|inner| Term::of_order(expr, inner));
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

/// Each operator is a closure of its own, in which its work on two `i64` is inline.
fn binary(op: BinaryOp, left: Term, right: Term) -> Option<Term> {
    macro_rules! terms {
        ($($op:ident)*) => {
            match op {
                BinaryOp::And => short_circuit::<false>(left, right),
                BinaryOp::Or => short_circuit::<true>(left, right),
                BinaryOp::OrElse => return None,
                $(BinaryOp::$op => strict(|| BinaryOp::$op, left, right),)*
            }
        };
    }
    Some(terms!(
        Add Subtract Multiply Divide Remainder ShiftLeft ShiftRight BitAnd BitOr BitXor
        Equal NotEqual Less LessOrEqual Greater GreaterOrEqual
    ))
}

fn strict(op: impl Fn() -> BinaryOp + Send + Sync + 'static, left: Term, right: Term) -> Term {
    match (left, right) {
        // The commonest kind makes no call unless it has to, and so saves no registers.
        (Term::Slot(field), Term::Const(y)) => Term::call(move |machine, site, slots| {
            let x = machine.integer_in(slots, field);
            x.on_small(op(), y).unwrap_or_else(|| apply_to_field(machine, site, slots, field, op(), &y))
        }),
        (Term::Call(left), Term::Const(y)) => {
            Term::call(move |machine, site, slots| left(machine, site, slots).binary(op(), y))
        }
        (left, right) => Term::call(move |machine, site, slots| {
            let x = left.run(machine, site, slots);
            if x.is_miss() { x } else { x.binary(op(), right.run(machine, site, slots)) }
        }),
    }
}

#[inline(never)]
fn apply_to_field(machine: &mut Machine, site: &Site, slots: usize, field: u32, op: BinaryOp, right: &Word) -> Word {
    machine.word_in(site.frame, slots, field).binary(op, *right)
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
