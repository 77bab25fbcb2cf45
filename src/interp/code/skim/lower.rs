//! Cutting a shape down to its skim.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::frameless::{Frameless, Type, Usage};
use super::{Array, Envelope, Field, Length, Record, Skim, Step};
use crate::interp::code::Term;
use crate::interp::code::number::Number;
use crate::interp::code::op::{Switch, is_plain_record};
use crate::interp::code::record::Guard;
use crate::ir::{self, Expr, Extent, Parent, Program, Role, Root, ShapeId, ShapeKind, StructId};

/// A skim is made of no more shapes and names than this, and of none nested deeper.
const MOST_PARTS: u32 = 8192;
const DEEPEST: u32 = 48;

#[derive(Default)]
struct Lowering {
    records: Vec<Record>,
    /// By the struct, and by whether it is the item and has the array's `_root`.
    known: FxHashMap<(StructId, bool, bool), usize>,
    depth: u32,
}

impl Skim {
    pub(in crate::interp::code) fn of(program: &Program, array: ShapeId) -> Option<Skim> {
        let ShapeKind::Array(array) = &program[array].kind else { return None };
        let usage = &Usage { budget: Cell::new(MOST_PARTS), varies: Cell::new(false) };
        let place = Frameless { program, id: None, field: 0, is_item: false, has_root: true, subject: None, usage };
        let mut lowering = Lowering::default();
        let (item, until) = match &array.length {
            ir::Length::Until(condition) => {
                let until = Frameless { subject: Some(array.item), ..place }.context().lower(condition)?;
                (lowering.judged_item(array.item, &place), Some(until))
            }
            _ => (lowering.step(array.item, &place, false), None),
        };
        let is_uniform = !usage.varies.get() && until.is_none();
        let envelope = Envelope::of(&item, &lowering.records).filter(|_| until.is_none());
        (!matches!(item, Step::GiveUp)).then_some(Skim { item, until, records: lowering.records, is_uniform, envelope })
    }
}

impl Lowering {
    fn step(&mut self, id: ShapeId, place: &Frameless, is_kept: bool) -> Step {
        self.depth += 1;
        let step =
            place.usage.spend().filter(|()| self.depth <= DEEPEST).and_then(|()| self.known_step(id, place, is_kept));
        self.depth -= 1;
        step.unwrap_or(Step::GiveUp)
    }

    /// An item that `until` looks at, and so opens if it is a link.
    fn judged_item(&mut self, id: ShapeId, place: &Frameless) -> Step {
        match self.step(id, place, true) {
            step @ (Step::Number(_) | Step::Struct { is_kept: true, .. }) => step,
            _ => Step::GiveUp,
        }
    }

    fn known_step(&mut self, id: ShapeId, place: &Frameless, is_kept: bool) -> Option<Step> {
        let program = place.program;
        if let Some(number) = Number::of(program, id) {
            return Some(Step::Number(number));
        }
        let sized =
            |size: &Expr| size.as_u64().map(Step::Bytes).or_else(|| place.context().lower(size).map(Step::Sized));
        let varying = |step| Some(step).inspect(|_| place.usage.varies.set(true));
        Some(match &program[id].kind {
            ShapeKind::Absent => Step::Absent,
            ShapeKind::Value(_) | ShapeKind::At { .. } => Step::Nothing,
            ShapeKind::Magic(bytes) => Step::Bytes(bytes.len() as u64),
            ShapeKind::Padding(size) => sized(size)?,
            ShapeKind::Pointer(pointer) => {
                Step::Bytes(program[pointer.slot].size.filter(|_| Number::of(program, pointer.slot).is_some())?)
            }
            ShapeKind::Checked { check, inner, .. } => match Number::of(program, *inner) {
                Some(number) => {
                    // A check decides no size: a number that fails it is only unknown.
                    let varied = place.usage.varies.get();
                    let passes = Term::of_check(check, Frameless { subject: Some(*inner), ..*place }.context());
                    place.usage.varies.set(varied);
                    Step::Checked(number, passes)
                }
                None => Some(self.step(*inner, place, false))
                    .filter(|step| matches!(step, Step::Bytes(_) | Step::Sized(_)))?,
            },
            ShapeKind::Window(window) if !window.eager => match &window.extent {
                Extent::Size(size) => sized(size)?,
                Extent::Prefix(prefix) => varying(Step::Prefixed(Number::of(program, *prefix)?))?,
                Extent::Until(terminator) => varying(Step::Terminated(Box::new(terminator.clone())))?,
                _ => return None,
            },
            ShapeKind::Switch(switch) => {
                let mut shapes = Vec::from_iter(switch.cases.iter().map(|case| case.1).chain(switch.default));
                shapes.sort_by_key(|shape| shape.0);
                let switch = Box::new(Switch::of(switch, place.context())?);
                Step::Switch(switch, shapes.into_iter().map(|case| (case, self.step(case, place, false))).collect())
            }
            ShapeKind::Struct { id: def, args, parent: parent @ (Parent::Holder | Parent::None), root } => {
                let own = Some(&program[*def]).filter(|def| is_plain_record(def) && def.stride.is_none())?;
                match own.size {
                    Some(0) if !is_kept && args.is_empty() && own.endian.is_none() => Step::Nothing,
                    Some(size) if !is_kept && args.is_empty() && own.endian.is_none() => Step::Bytes(size),
                    _ => {
                        let args = args.iter().map(|arg| place.context().lower(arg)).collect::<Option<Box<[_]>>>()?;
                        let params = own.fields.iter().filter(|field| field.role == Role::Param).count();
                        let is_item = place.id.is_none() && self.depth == 1 && matches!(parent, Parent::Holder);
                        let has_root = place.has_root && *root == Root::Outer;
                        let inside = Frameless { id: Some(*def), is_item, has_root, subject: None, ..*place };
                        Step::Struct {
                            record: (args.len() == params).then(|| self.record(*def, &inside))?,
                            args,
                            is_kept,
                        }
                    }
                }
            }
            ShapeKind::Array(array) => self.array(id, array, place, is_kept)?,
            _ => return None,
        })
    }

    fn array(&mut self, id: ShapeId, array: &ir::Array, place: &Frameless, is_kept: bool) -> Option<Step> {
        let program = place.program;
        let length = match &array.length {
            _ if program[array.item].size == Some(0) => return None,
            ir::Length::Count(count) => Length::Count(place.context().lower(count)?),
            ir::Length::Prefix(prefix) => Length::Prefix(Number::of(program, *prefix)?),
            ir::Length::ToEnd => Length::ToEnd,
            ir::Length::Until(condition) => {
                Length::Until(Frameless { subject: Some(array.item), ..*place }.context().lower(condition)?)
            }
            _ => return None,
        };
        place.usage.varies.set(place.usage.varies.get() || !matches!(length, Length::Count(_)));
        let item = match (&length, program[array.item].size) {
            (Length::Until(_), _) => self.judged_item(array.item, place),
            // Items of a fixed size are not read until they are asked for.
            (_, Some(stride)) => Step::Bytes(stride),
            _ => self.step(array.item, place, false),
        };
        let width = match Type::of(program, id).filter(|_| is_kept) {
            Some(Type::Array(item)) => Some(program[item].fields.len()),
            _ => None,
        };
        Some(Step::Array(Box::new(Array { item, length, width })))
    }

    fn record(&mut self, id: StructId, place: &Frameless) -> usize {
        let (program, index) = (place.program, self.records.len());
        let known = *self.known.entry((id, place.is_item, place.has_root)).or_insert(index);
        if known != index {
            return known;
        }
        self.records.push(Record::default());
        let def = &program[id];
        let stored = (0..).zip(&def.fields).filter(|(_, field)| field.role == Role::Stored);
        let fields = stored.map(|(slot, field): (u32, &ir::Field)| {
            let place = Frameless { field: slot, ..*place };
            let (guard, shape) = match &program[field.shape].kind {
                ShapeKind::If { condition, inner } => {
                    (Some(Guard::of(program, def, condition, place.context())), *inner)
                }
                _ => (None, field.shape),
            };
            let step = self.step(shape, &place, Type::of(program, shape).is_some());
            Field { slot: slot as usize, offset: def.size.and(field.offset), guard, step }
        });
        let fields = fields.collect();
        let order = |order| Term::of_order(order, Frameless { field: 0, ..*place }.context()).unwrap_or(Term::MISS);
        let is_big_endian = def.endian.as_ref().map(order);
        self.records[index] =
            Record { slots: def.fields.len(), is_big_endian, fields, size: def.size, align: def.align };
        index
    }
}
