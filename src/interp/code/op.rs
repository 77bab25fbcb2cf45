//! Lowering a shape to an op.

use rustc_hash::FxHashMap;

use super::Word;
use super::number::Number;
use super::term::{Context, Picks, Term};
use super::text::{TextTerm, constant_content};
use crate::bytes::encoding::Encoding;
use crate::ir::{
    self, EnumId, Expr, Extent, Length, Parent, Pattern, Program, Root, ShapeId, ShapeKind, Struct, StructId,
    StructKind, Terminator, Trim,
};

/// A switch finds the cases of the numbers below this in a table.
const TABLE_SIZE: i128 = 256;

/// How to read the [`ShapeKind`] of the same name.
#[repr(u8)]
pub(in crate::interp) enum Op {
    /// Left to `Machine::read_general`.
    General,
    Absent,
    Number(Number),
    /// `number` is set where the check is made at once, on a number.
    Checked {
        passes: Term,
        number: Option<Number>,
    },
    Value(Computed),
    If {
        condition: Term,
        inner: ShapeId,
    },
    Switch(Box<Switch>),
    /// A window that is neither trimmed nor unpacked. With no size, it takes the rest of the data.
    Window {
        size: Option<Term>,
        content: Content,
    },
    /// Bytes or text up to a terminator.
    Terminated(Box<Terminator>, Content),
    At {
        offset: Term,
        data: Option<Term>,
        inner: ShapeId,
    },
    Struct(Box<Call>),
    /// The term gives its count, or its `until`.
    Array(Term),
}

/// A use of a struct.
pub(in crate::interp) struct Call {
    pub(super) shape: ShapeId,
    pub(super) id: StructId,
    pub(super) args: Box<[Term]>,
    /// Its `_parent` is the struct that holds it, and not null.
    pub(super) has_parent: bool,
    pub(super) root: Root,
}

#[repr(u8)]
pub(in crate::interp) enum Computed {
    Term(Term),
    Named(EnumId, Term),
    Text(TextTerm),
}

/// What a window holds.
#[derive(Copy, Clone)]
pub(in crate::interp) enum Content {
    Bytes,
    Text(Encoding),
    /// A value that is read when asked for.
    Deferred,
}

pub(in crate::interp) struct Switch {
    pub(super) on: Term,
    pub(super) cases: Cases,
    pub(super) default: Option<ShapeId>,
}

pub(super) enum Cases {
    Numbers(Ranges<ShapeId>),
    Contents(FxHashMap<Box<[u8]>, ShapeId>),
}

/// The cases of a switch on numbers. `table` has the case of each small number, and `ranges` are all cases in order.
pub(super) struct Ranges<T> {
    table: Box<[Option<T>]>,
    ranges: Box<[(i128, i128, T)]>,
}

impl<T: Copy> Ranges<T> {
    pub(super) fn new(ranges: Box<[(i128, i128, T)]>) -> Self {
        let length = ranges.iter().map(|&(_, last, _)| last.saturating_add(1)).max().unwrap_or(0).clamp(0, TABLE_SIZE);
        let mut table = vec![None; length as usize];
        for &(first, last, case) in ranges.iter().rev() {
            (first.max(0)..=last.min(length - 1)).for_each(|number| table[number as usize] = Some(case));
        }
        Ranges { table: table.into(), ranges }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = T> {
        self.ranges.iter().map(|&(.., case)| case)
    }

    pub(super) fn map(&self, new: impl Fn(T) -> T) -> Self {
        Ranges::new(self.ranges.iter().map(|&(first, last, case)| (first, last, new(case))).collect())
    }

    /// The case for `on`, if it has one; none where that is no number.
    #[inline(always)]
    pub(super) fn find(&self, on: Word) -> Option<Option<T>> {
        let small = on.small().and_then(|number| self.table.get(usize::try_from(number).ok()?));
        small.copied().or_else(|| self.search(on))
    }

    #[inline(never)]
    fn search(&self, on: Word) -> Option<Option<T>> {
        let number = on.number()?;
        Some(self.ranges.iter().find(|(first, last, _)| (first..=last).contains(&&number)).map(|&(.., case)| case))
    }
}

impl Op {
    pub(super) fn of(program: &Program, id: ShapeId) -> Op {
        Number::of(program, id).map(Op::Number).or_else(|| Op::compound(program, id)).unwrap_or(Op::General)
    }

    fn compound(program: &Program, id: ShapeId) -> Option<Op> {
        let term = |expr: &Expr| Context::VALUE.calling(program).lower(expr);
        Some(match &program[id].kind {
            ShapeKind::Absent => Op::Absent,
            ShapeKind::Checked { check, deferred, inner } => Op::Checked {
                passes: Term::of_check(check, Context::SUBJECT.calling(program)),
                number: Number::of(program, *inner).filter(|number| !deferred && !number.is_float()),
            },
            ShapeKind::Value(expr) => Op::Value(
                (Context::VALUE.calling(program).text(expr).map(Computed::Text))
                    .or_else(|| Context::FIELD.calling(program).lower(expr).map(Computed::Term))?,
            ),
            ShapeKind::Enum { id, of } => {
                let ShapeKind::Value(expr) = &program[*of].kind else { return None };
                Op::Value(Computed::Named(*id, term(expr)?))
            }
            ShapeKind::If { condition, inner } => Op::If { condition: term(condition)?, inner: *inner },
            ShapeKind::Switch(switch) => Op::Switch(Box::new(Switch::of(switch, Context::VALUE.calling(program))?)),
            ShapeKind::Window(window) => Op::window(program, window)?,
            ShapeKind::At { offset, data, inner } => Op::At {
                offset: term(offset.as_ref().unwrap_or(&Expr::int(0)))?,
                data: data.as_ref().map_or(Some(None), |data| term(data).map(Some))?,
                inner: *inner,
            },
            ShapeKind::Struct { id: def, args, parent: parent @ (Parent::Holder | Parent::None), root }
                if is_plain_record(&program[*def]) =>
            {
                let args = args.iter().map(|arg| Term::of(arg, Context::PICKING.calling(program))).collect();
                let has_parent = matches!(parent, Parent::Holder);
                Op::Struct(Box::new(Call { shape: id, id: *def, args, has_parent, root: *root }))
            }
            ShapeKind::Array(array) => Op::Array(match &array.length {
                Length::Count(count) => Term::of(count, Context::VALUE.calling(program)),
                Length::Until(condition) => Term::of(condition, Context::SUBJECT.calling(program)),
                _ => Term::MISS,
            }),
            _ => return None,
        })
    }

    fn window(program: &Program, window: &ir::Window) -> Option<Op> {
        let ir::Window { extent, trim, unpack: None, inner, eager: false } = window else { return None };
        let size = match extent {
            _ if *trim != Trim::default() => return None,
            Extent::Size(size) => Some(Context::VALUE.calling(program).lower(size)?),
            Extent::Rest => None,
            Extent::Until(terminator) => {
                let content =
                    Some(Content::of(program, *inner)).filter(|content| !matches!(content, Content::Deferred));
                return Some(Op::Terminated(Box::new(terminator.clone()), content.filter(|_| terminator.consume)?));
            }
            _ => return None,
        };
        Some(Op::Window { size, content: Content::of(program, *inner) })
    }
}

impl Content {
    pub(super) fn of(program: &Program, inner: ShapeId) -> Content {
        match program[inner].kind {
            ShapeKind::Bytes => Content::Bytes,
            ShapeKind::Text(encoding) => Content::Text(encoding),
            _ => Content::Deferred,
        }
    }
}

impl Switch {
    pub(super) fn of(switch: &ir::Switch<ShapeId>, context: Context) -> Option<Switch> {
        let range = |(pattern, case): &(Pattern, ShapeId)| match *pattern {
            Pattern::Ints(first, last) => Some((first, last, *case)),
            Pattern::Equal(_) => None,
        };
        let content = |(pattern, case): &(Pattern, ShapeId)| match pattern {
            Pattern::Equal(value) => Some((constant_content(value)?, *case)),
            Pattern::Ints(..) => None,
        };
        let (context, cases) = match switch.cases.iter().map(range).collect::<Option<Box<[_]>>>() {
            Some(ranges) => (context, Cases::Numbers(Ranges::new(ranges))),
            // Of equal cases the first counts, so it is added last.
            None => (
                context.inner(Picks::All)?,
                Cases::Contents(switch.cases.iter().rev().map(content).collect::<Option<_>>()?),
            ),
        };
        Some(Switch { on: context.lower(&switch.on)?, cases, default: switch.default })
    }
}

/// Whether reading a struct is no more than reading its stored fields.
pub(super) fn is_plain_record(def: &Struct) -> bool {
    def.kind == StructKind::Record && !def.fields.iter().any(|field| field.at_cursor)
}
