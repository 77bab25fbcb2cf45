//! Lowering structs: inline, or as routines where they hold themselves or are large.
//!
//! A struct may fork, so that the rest of it is lowered once for each value of something: its byte order, the length of
//! an unrolled array, or a tag byte on which many of its fields depend.

use super::super::assembler::{Label, NONE, Reg};
use super::super::op::{MOST_PASSED, Op, Unary};
use super::joins::{Join, JoinSite, Joined};
use super::outers::Outers;
use super::value::{Stream, Value};
use super::{Lowering, Output, Place};
use crate::interp::code::memo::Inputs;
use crate::interp::code::number::Number;
use crate::interp::code::op::Ranges;
use crate::interp::code::{Visit, Word};
use crate::ir::{Endian, Field, Length, Parent, Role, Root, ShapeId, ShapeKind, Struct, StructId, StructKind};

/// A byte is a tag if it alone decides whether so many fields are there.
const FEWEST_TAGGED_FIELDS: usize = 4;

pub(super) struct Record {
    pub(super) id: StructId,
    /// Where its fields are read.
    pub(super) place: Place,
    pub(super) parent: Value,
    /// Its position, if it was read at the cursor.
    pub(super) start: Option<Reg>,
    pub(super) slots: Vec<Option<Value>>,
}

#[derive(Copy, Clone, PartialEq, Eq)]
struct Signature {
    id: StructId,
    /// What becomes of its fields.
    output: Output,
    endian: Endian,
    root: Option<Root>,
}

pub(super) struct Routine {
    signature: Signature,
    start: Label,
}

/// A record that is being lowered.
#[derive(Copy, Clone)]
struct Body<'j> {
    record: usize,
    output: Output,
    tag: Option<usize>,
    /// Where its forks meet.
    join: Option<&'j Join>,
}

impl Lowering<'_> {
    pub(super) fn structure(&mut self, shape: ShapeId, place: Place, output: Output) -> Option<Value> {
        let ShapeKind::Struct { id, args, parent, root } = &self.program[shape].kind else { return None };
        let (id, def) = (*id, &self.program[*id]);
        let params = def.fields.iter().filter(|field| field.role == Role::Param).count();
        let is_known = def.kind != StructKind::Picture && !def.fields.iter().any(|field| field.at_cursor);
        (is_known && args.len() == params && (place.is_live || def.size == Some(0) || def.kind == StructKind::Alias))
            .then_some(())?;
        let parent = match (parent, place.this) {
            (Parent::Holder, Value::Record(holder))
                if self.program[self.records[holder].id].kind == StructKind::Alias =>
            {
                self.records[holder].parent
            }
            (Parent::Holder, holder) => holder,
            (Parent::None, _) => Value::NULL,
            (Parent::Given(_), _) => return None,
        };
        let (args, tag) = (self.arguments(args, place), self.tag_of(def));
        let is_called = self.open.contains(&id) || tag.is_some();
        if output != Output::None {
            // Only a walk can tell whether such a struct is one of its own ancestors.
            (!place.is_jumped || !(is_called || self.is_in_routine)).then_some(())?;
            self.structs.insert((id, place.is_jumped));
        }
        if def.kind == StructKind::Alias {
            (!is_called && def.endian.is_none()).then_some(())?;
            let record = self.add_record(id, args, parent, *root, place);
            return Some(self.inside(id, |this| this.typedef(record, output)));
        }
        self.open(output, false);
        let fields = if let Output::Show(_) = output { Output::Inline } else { output };
        let value = if is_called {
            let has_root = *root != Root::Outer || matches!(place.root, Value::Outer(_));
            let signature = Signature { id, output: fields, endian: place.endian, root: has_root.then_some(*root) };
            self.call_routine(signature, args).filter(|_| place.is_live)?
        } else {
            let record = self.add_record(id, args, parent, *root, Place { is_optional: false, ..place });
            self.inside(id, |this| this.body(record, JoinSite::Shape(shape), fields, None))
        };
        self.close(output, false);
        Some(value)
    }

    fn inside(&mut self, id: StructId, lower: impl FnOnce(&mut Self) -> Value) -> Value {
        self.open.push(id);
        let value = self.without_locals(lower);
        self.open.pop();
        value
    }

    /// A field does not see the `_` of where it is used.
    fn without_locals(&mut self, lower: impl FnOnce(&mut Self) -> Value) -> Value {
        let locals = std::mem::take(&mut self.locals);
        let value = lower(self);
        self.locals = locals;
        value
    }

    fn add_record(&mut self, id: StructId, args: Vec<Value>, parent: Value, root: Root, place: Place) -> usize {
        let (this, def) = (Value::Record(self.records.len()), &self.program[id]);
        let root = match root {
            Root::Outer => place.root,
            Root::Own => this,
            Root::None => Value::NULL,
        };
        let mut slots = Vec::from_iter(args.into_iter().map(Some));
        slots.resize(def.fields.len(), None);
        let start = place.is_live.then(|| self.position());
        let is_live = place.is_live && (def.size != Some(0) || def.kind == StructKind::Alias);
        self.records.push(Record { id, place: Place { this, root, is_live, ..place }, parent, start, slots });
        self.records.len() - 1
    }

    pub(super) fn fill(&mut self, record: usize, slot: usize, value: Value) {
        let old = self.records[record].slots[slot].replace(value);
        self.filled.push((record, slot, old));
    }

    /// Its value is its last field; those before are its `let`.
    fn typedef(&mut self, record: usize, output: Output) -> Value {
        let Record { id, place, .. } = self.records[record];
        let Some((field, helpers)) = self.program[id].fields.split_last() else { return self.give_up() };
        for (slot, helper) in helpers.iter().enumerate().filter(|(_, helper)| helper.role == Role::Stored) {
            let value = self.shape(helper.shape, place, Output::None);
            self.fill(record, slot, value);
        }
        self.shape(field.shape, place, output)
    }

    /// The slot of a struct's tag byte.
    fn tag_of(&self, def: &Struct) -> Option<usize> {
        let key = |field: &Field| match &self.program[field.shape].kind {
            ShapeKind::If { condition, .. } if field.role == Role::Stored => {
                Inputs::of(self.program, def).key_of(condition)
            }
            _ => None,
        };
        let mut keys = Vec::from_iter(def.fields.iter().filter_map(key));
        keys.sort_unstable();
        let most = keys.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
        let number = Number::of(self.program, def.fields[most[0] as usize].shape)?;
        let is_tag = most.len() >= FEWEST_TAGGED_FIELDS && number.whole_size() == Some(1) && def.size.is_none();
        (is_tag && def.kind == StructKind::Record).then_some(most[0] as usize)
    }

    fn unrolled(&self, field: &Field) -> Option<&crate::ir::Array> {
        let ShapeKind::Array(array) = &self.program[field.shape].kind else { return None };
        let is_unrolled = field.role == Role::Stored && self.wants.unrolled.contains(&field.shape);
        (is_unrolled && matches!(array.length, Length::Until(_))).then_some(array)
    }

    fn body(&mut self, record: usize, site: JoinSite, output: Output, tag: Option<usize>) -> Value {
        let Record { id, place, .. } = self.records[record];
        let def = &self.program[id];
        if def.endian.is_none() && tag.is_none() && def.fields.iter().all(|field| self.unrolled(field).is_none()) {
            self.fields(Body { record, output, tag, join: None }, 0);
            return Value::Record(record);
        }
        self.join(site, |this, join| {
            let body = Body { record, output, tag, join: Some(join) };
            let Some(order) = &def.endian else { return this.fields(body, 0) };
            let is_big = this.is_big_endian(order, place);
            this.fork(is_big, |this, is_big| {
                this.records[record].place.endian = if is_big { Endian::Big } else { Endian::Little };
                this.fields(body, 0);
            });
        })
    }

    /// Lowers a record from the field `first` to its end.
    fn fields(&mut self, body: Body, first: usize) {
        let Record { id, place, start, .. } = self.records[body.record];
        let def = &self.program[id];
        // How far the cursor is into a struct of a fixed size. Its fields are not read until they are asked for.
        let mut passed = (first == 0).then_some(0);
        let fields =
            def.fields.iter().enumerate().skip(first).filter(|_| def.size.is_none() || body.output != Output::None);
        for (slot, field) in fields {
            let output = match (body.output, Visit::of(self.program, field)) {
                (Output::None, _) | (_, Visit::Skip) => Output::None,
                (Output::Inline, Visit::Show) => Output::Show(self.code.first_names[id.0 as usize] + slot as u32),
                (Output::Inline, Visit::Inline) => Output::Inline,
                _ => Output::Check,
            };
            if field.role != Role::Stored {
                self.show_lazy(body.record, slot, output);
                continue;
            }
            if let (Some(_), Some(offset)) = (def.size, field.offset) {
                self.move_in(start, passed, offset, place);
                passed = self.program[field.shape].size.map(|size| offset.saturating_add(size));
            }
            let (rest, place) =
                (|this: &mut Self| this.fields(body, slot + 1), Place { is_optional: field.optional, ..place });
            let is_array = matches!(self.program[field.shape].kind, ShapeKind::Array(_));
            let so_far = if is_array { self.growing(field.shape, &[]) } else { Value::UNKNOWN };
            self.fill(body.record, slot, so_far);
            if let (Some(_), ShapeKind::Array(array)) = (self.unrolled(field), &self.program[field.shape].kind) {
                self.unroll((field.shape, array), (body.record, slot), (place, output), rest);
                self.give_up();
                return;
            }
            if body.tag == Some(slot) {
                return self.fork_on_tag(body.record, slot, output, rest);
            }
            let value = self.shape(field.shape, place, output);
            self.fill(body.record, slot, value);
        }
        match (def.size, &def.stride, start) {
            (Some(size), ..) => self.move_in(start, passed, size, place),
            (_, Some(stride), Some(start)) => {
                let stride = self.expr(stride, place);
                self.seek(Value::Int(start), stride, place.stream);
            }
            (_, _, Some(start)) if def.align > 1 => self.asm.effect(Op::Align(def.align), start, NONE),
            _ => {}
        }
        if let Some(join) = body.join {
            self.leave(join, Value::Record(body.record));
        }
    }

    /// Moves the cursor from one offset in a struct to another.
    fn move_in(&mut self, start: Option<Reg>, from: Option<u64>, to: u64, place: Place) {
        match (from.and_then(|from| to.checked_sub(from)), start) {
            _ if !place.is_live => {}
            (Some(0), _) => {}
            (Some(gap), _) => self.asm.plain(Op::Skip(gap)),
            (None, start) => self.seek(start.map_or(Value::UNKNOWN, Value::Int), Value::count(to), place.stream),
        }
    }

    fn fork_on_tag(&mut self, record: usize, slot: usize, output: Output, mut rest: impl FnMut(&mut Self)) {
        let Record { id, place, .. } = self.records[record];
        let shape = self.program[id].fields[slot].shape;
        let value = |byte: u8| {
            let word = Word::exactly(&Number::of(self.program, shape)?.at(&[byte], 0, place.endian)?);
            Some((word.number()?, word))
        };
        let mut cases = Vec::from_iter((0..=u8::MAX).filter_map(value));
        cases.sort_by_key(|&(number, _)| number);
        cases.dedup_by_key(|&mut (number, _)| number);
        let (labels, failure) = (Vec::from_iter(cases.iter().map(|_| self.asm.label())), self.asm.label());
        let table = cases.iter().zip(&labels).map(|(&(number, _), label)| (number, number, label.0)).collect();
        let tag = self.shape(shape, place, Output::None);
        let tag = self.register(tag);
        self.asm.jump(Op::Switch(Box::new(Ranges::new(table))), tag, failure);
        self.asm.place(failure);
        self.give_up();
        for ((_, word), label) in cases.into_iter().zip(labels) {
            self.asm.place(label);
            self.branch(|this| {
                let value = this.put(Value::Const(word), output);
                this.fill(record, slot, value);
                rest(this);
            });
        }
    }

    fn show_lazy(&mut self, record: usize, slot: usize, output: Output) {
        let Record { id, place, .. } = self.records[record];
        let field = &self.program[id].fields[slot];
        if output == Output::None {
            return;
        }
        if field.role == Role::Param || self.is_scalar(field.shape) {
            let value = self.field(record, slot);
            self.put(value, output);
            return;
        }
        self.fill(record, slot, Value::UNKNOWN);
        let place = Place { is_live: false, is_jumped: true, is_optional: field.optional, ..place };
        let value = self.shape(field.shape, place, output);
        self.fill(record, slot, value);
    }

    /// Whether a shape is no more than an expression.
    fn is_scalar(&self, shape: ShapeId) -> bool {
        match &self.program[shape].kind {
            ShapeKind::If { inner, .. } | ShapeKind::Enum { of: inner, .. } => self.is_scalar(*inner),
            kind => matches!(kind, ShapeKind::Value(_)),
        }
    }

    /// A field for an expression to use. One that is read when asked for is read here.
    pub(super) fn field(&mut self, record: usize, slot: usize) -> Value {
        let Record { id, place, start, ref slots, .. } = self.records[record];
        let (def, Some(None)) = (&self.program[id], slots.get(slot)) else {
            return slots.get(slot).copied().flatten().unwrap_or(Value::UNKNOWN);
        };
        let field = &def.fields[slot];
        let offset = field.offset.filter(|_| def.kind == StructKind::Record).zip(def.size);
        let in_view = offset.zip(start).filter(|_| field.role == Role::Stored);
        if field.role != Role::Lazy && in_view.is_none() {
            return Value::UNKNOWN;
        }
        self.fill(record, slot, Value::UNKNOWN);
        let (is_scalar, mut place) = (self.is_scalar(field.shape), Place { is_live: false, ..place });
        place.is_optional = field.optional && !is_scalar;
        let fits = |offset: u64, size: u64| {
            size <= u32::MAX.into()
                && self.program[field.shape].size.is_some_and(|own| offset.saturating_add(own) <= size)
        };
        let number = Number::of(self.program, field.shape).filter(|_| offset.is_some_and(|(at, size)| fits(at, size)));
        let mut value = self.without_locals(|this| match (in_view, number) {
            (Some(((offset, _), start)), Some(number)) => Value::read(
                &number,
                this.asm.result(Op::Peek(number.in_order(place.endian), offset as u32), start, NONE),
            ),
            (Some(((offset, _), start)), _) => {
                this.away(Value::Int(start), Value::count(offset), field.shape, place, Output::None)
            }
            (None, _) => this.shape(field.shape, place, Output::None),
        });
        if field.optional && is_scalar && !matches!(value, Value::Record(_) | Value::List(_) | Value::Stream(_)) {
            value = self.unary(Unary::NullToAbsent, value);
        }
        self.fill(record, slot, value);
        value
    }

    fn call_routine(&mut self, signature: Signature, args: Vec<Value>) -> Option<Value> {
        let site = JoinSite::Routine(signature.id);
        (args.len().max(self.wanted_at(site).len()) <= MOST_PASSED && self.asm.is_reachable()).then_some(())?;
        let known = self.routines.iter().find(|routine| routine.signature == signature).map(|routine| routine.start);
        let start = known.unwrap_or_else(|| {
            let start = self.asm.label();
            self.routines.push(Routine { signature, start });
            start
        });
        self.give(args);
        self.asm.jump(Op::Call, NONE, start);
        let members = self.receive(self.wanted_at(site).len());
        Some(self.add_joined(Joined { site, own: Value::Const(Word::COMPOUND), members }))
    }

    fn give(&mut self, values: Vec<Value>) {
        for (place, value) in (0..).zip(values) {
            let register = self.register(value);
            self.asm.effect(Op::Give(place), register, NONE);
        }
    }

    fn receive(&mut self, count: usize) -> Vec<Reg> {
        (0..count).map(|place| self.asm.result(Op::Receive(place as u8), NONE, NONE)).collect()
    }

    /// Lowers each routine that is called. One knows nothing of the structs around it but the array's `_root`.
    pub(super) fn lower_routines(&mut self) {
        self.is_in_routine = true;
        let mut done = 0;
        while let Some(&Routine { signature: Signature { id, output, endian, root }, start }) = self.routines.get(done)
        {
            done += 1;
            self.asm.resume_at(start);
            let def = &self.program[id];
            let args = self.receive(def.fields.iter().filter(|field| field.role == Role::Param).count());
            let place = Place {
                this: Value::UNKNOWN,
                root: if root.is_some() { Outers::ROOT } else { Value::UNKNOWN },
                index: Value::UNKNOWN,
                stream: Stream { start: None, end: self.asm.result(Op::End, NONE, NONE) },
                endian,
                is_live: true,
                is_jumped: false,
                is_optional: false,
            };
            let args = args.into_iter().map(Value::Word).collect();
            let record = self.add_record(id, args, Value::UNKNOWN, root.unwrap_or(Root::Outer), place);
            let (site, tag) = (JoinSite::Routine(id), self.tag_of(def));
            let value = self.inside(id, |this| this.body(record, site, output, tag));
            let members = self.exports(site, value);
            self.give(members);
            self.asm.plain(Op::Return);
        }
    }
}
