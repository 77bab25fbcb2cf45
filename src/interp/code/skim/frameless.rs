//! The names in a skim's terms. With no frames, each is resolved by the types that the schema states.
//!
//! A struct's value is the number of its first slot. An array's is that of its first item, with its length above it.

use std::cell::Cell;

use crate::interp::code::op::is_plain_record;
use crate::interp::code::term::{Context, Picks};
use crate::interp::code::{Term, Word};
use crate::interp::{Machine, Site};
use crate::ir::{Const, Expr, Length, Method, Parent, Program, Role, ShapeId, ShapeKind, StructId};

/// The low bits of an array's value, which hold its first slot.
pub(super) const SLOT_BITS: u32 = 40;

/// Where a term of a skim stands.
#[derive(Copy, Clone)]
pub(in crate::interp::code) struct Frameless<'c> {
    pub(super) program: &'c Program,
    /// None for the item itself, whose fields are those of the struct that holds the array.
    pub(super) id: Option<StructId>,
    /// The slot of the field that is being passed. Later ones have no value yet.
    pub(super) field: u32,
    /// The struct is the item, and its `_parent` holds the array.
    pub(super) is_item: bool,
    /// `_root` is the same as for the array.
    pub(super) has_root: bool,
    /// The shape of `_`.
    pub(super) subject: Option<ShapeId>,
    pub(super) usage: &'c Usage,
}

/// What the terms of one skim have used.
pub(super) struct Usage {
    /// How many more names and shapes may be lowered.
    pub(super) budget: Cell<u32>,
    /// Something that differs from item to item.
    pub(super) varies: Cell<bool>,
}

#[derive(Copy, Clone)]
pub(super) enum Type {
    Struct(StructId),
    /// An array of structs that hold no others.
    Array(StructId),
}

impl Type {
    /// The type of a field whose slots stay in use.
    pub(super) fn of(program: &Program, shape: ShapeId) -> Option<Type> {
        match &program[shape].kind {
            ShapeKind::If { inner, .. } => Type::of(program, *inner),
            ShapeKind::Struct { id, parent: Parent::Holder | Parent::None, .. } if is_plain_record(&program[*id]) => {
                Some(Type::Struct(*id))
            }
            ShapeKind::Array(array) if matches!(array.length, Length::Until(_)) => {
                let Type::Struct(id) = Type::of(program, array.item)? else { return None };
                let is_leaf = |shape| {
                    !matches!(program[program.placeless(shape)].kind, ShapeKind::Struct { .. } | ShapeKind::Array(_))
                };
                let is_bare = matches!(program[array.item].kind, ShapeKind::Struct { .. });
                (is_bare && program[id].fields.iter().all(|field| is_leaf(field.shape))).then_some(Type::Array(id))
            }
            _ => None,
        }
    }
}

impl Usage {
    pub(super) fn spend(&self) -> Option<()> {
        self.budget.get().checked_sub(1).map(|left| self.budget.set(left))
    }
}

impl Frameless<'_> {
    pub(super) fn context(&self) -> Context<'_> {
        Context::VALUE.within(self)
    }

    /// A name whose value is a number, a boolean or null.
    pub(in crate::interp::code) fn navigation(&self, context: Context, expr: &Expr) -> Option<Term> {
        (context.picks == Picks::None).then_some(())?;
        if let Some(outer) = self.outer(expr) {
            return outer_term(&outer);
        }
        self.usage.varies.set(true);
        self.typed(context, expr).filter(|(_, of_type)| of_type.is_none()).map(|(term, _)| term)
    }

    /// A path that leads out of the item, as the struct that holds the array would write it.
    fn outer(&self, expr: &Expr) -> Option<Expr> {
        match expr {
            Expr::Root if self.has_root => Some(Expr::Root),
            Expr::Slot(_) if self.id.is_none() => Some(expr.clone()),
            Expr::Method(Method::Parent, of) if matches!(**of, [Expr::This]) => self.is_item.then_some(Expr::This),
            Expr::Method(Method::Parent, of) => Some(Expr::Method(Method::Parent, [self.outer(of.first()?)?].into())),
            Expr::Member { of, name, fallback: None } => {
                Some(Expr::Member { of: Box::new(self.outer(of)?), name: name.clone(), fallback: None })
            }
            _ => None,
        }
    }

    fn typed(&self, context: Context, expr: &Expr) -> Option<(Term, Option<Type>)> {
        self.usage.spend()?;
        let context = context.inner(Picks::None)?;
        let array = |of: &Expr| match self.typed(context, of)? {
            (term, Some(Type::Array(id))) => Some((term, id)),
            _ => None,
        };
        Some(match expr {
            Expr::Slot(slot) => return self.field(context, *slot),
            Expr::ItemIndex => (Term::call(|_, site, _| Word::unsigned(site.index)), None),
            Expr::Local(0) => {
                let of_type = Type::of(self.program, self.subject?);
                (Term::call(|machine, _, _| machine.subject), of_type)
            }
            Expr::Member { of, name, .. } => {
                let (of, Some(Type::Struct(id))) = self.typed(context, of)? else { return None };
                let inside = Frameless {
                    id: Some(id),
                    field: u32::MAX,
                    is_item: false,
                    has_root: false,
                    subject: None,
                    ..*self
                };
                let (member, of_type) =
                    inside.field(context.within(&inside), *self.program[id].slots.get(&name.hash)?)?;
                let term = Term::call(move |machine, site, slots| match of.run(machine, site, slots).size() {
                    Some(first) => member.run(machine, site, first as usize),
                    None => Word::MISS,
                });
                (term, of_type)
            }
            Expr::Method(Method::Size, of) if !self.is_growing(of.first()?) => (
                array(of.first()?)?.0.map(|of| of.size().map_or(Word::MISS, |of| Word::unsigned(of >> SLOT_BITS))),
                None,
            ),
            Expr::Method(Method::Last, of) if !self.is_growing(of.first()?) => self.item(array(of.first()?)?, None),
            Expr::Index(of, index) => self.item(array(of)?, Some(context.operand(index)?)),
            _ => return None,
        })
    }

    /// Whether this is the array that is being passed.
    fn is_growing(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Slot(slot) if *slot == self.field)
    }

    /// An item of an array; with no index, the last.
    fn item(&self, (array, id): (Term, StructId), index: Option<Term>) -> (Term, Option<Type>) {
        let width = self.program[id].fields.len() as u64;
        let find = move |machine: &mut Machine, site: &Site, slots| {
            let array = array.run(machine, site, slots).size()?;
            let (first, length) = (array % (1 << SLOT_BITS), array >> SLOT_BITS);
            let index = index.as_ref().map_or(length.checked_sub(1), |index| index.run(machine, site, slots).size());
            index.filter(|&index| index < length).map(|index| first + index * width)
        };
        let term =
            Term::call(move |machine, site, slots| find(machine, site, slots).map_or(Word::MISS, Word::unsigned));
        (term, Some(Type::Struct(id)))
    }

    fn field(&self, context: Context, slot: u32) -> Option<(Term, Option<Type>)> {
        let field = self.program[self.id?].fields.get(slot as usize)?;
        match (field.role, Type::of(self.program, field.shape)) {
            (Role::Param, _) => Some((Term::Slot(slot), None)),
            (Role::Stored, of_type) if slot < self.field => Some((Term::Slot(slot), of_type)),
            (Role::Stored, of_type @ Some(Type::Array(_))) if slot == self.field => Some((Term::Slot(slot), of_type)),
            (Role::Stored, _) => None,
            (Role::Lazy, _) => {
                // A computed field sees neither the `_` nor the `_index` of where it is used.
                let expr =
                    self.computed(field.shape).filter(|expr| !expr.any(&mut |part| matches!(part, Expr::ItemIndex)))?;
                let own = Frameless { subject: None, ..*self };
                Some((context.within(&own).operand(&expr)?, None))
            }
        }
    }

    /// What a computed field stands for.
    fn computed(&self, shape: ShapeId) -> Option<Expr> {
        Some(match &self.program[shape].kind {
            ShapeKind::Value(expr) => expr.clone(),
            ShapeKind::Enum { id, of } => Expr::ToEnum(*id, Box::new(self.computed(*of)?)),
            ShapeKind::If { condition, inner } => Expr::Conditional(
                Box::new(condition.clone()),
                Box::new(self.computed(*inner)?),
                Box::new(Expr::Const(Const::Null)),
            ),
            _ => return None,
        })
    }
}

/// A number outside the item, which is found by the frames there.
fn outer_term(path: &Expr) -> Option<Term> {
    let term = Context::VALUE.lower(path)?;
    Some(Term::call(move |machine, site, _| {
        let site = Site { frame: machine.skimmed_in, ..*site };
        // Working out a field there may start another skim.
        let word = machine.word(&term, &site);
        machine.skimmed_in = site.frame;
        if word.is_complete() || word.is_null() { word } else { Word::MISS }
    }))
}
