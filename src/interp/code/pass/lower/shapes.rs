//! Lowering shapes. One that is not known here becomes a place to give up.

use super::super::assembler::NONE;
use super::super::op::{Op, Unary};
use super::joins::JoinSite;
use super::value::{Start, Stream, Value};
use super::{Lowering, Output, Place};
use crate::interp::code::Word;
use crate::interp::code::number::Number;
use crate::interp::code::op::{Content, Ranges};
use crate::interp::code::text::constant_content;
use crate::ir::{BinaryOp, Expr, Extent, Pattern, Pointer, ShapeId, ShapeKind, Switch, Trim, Window};

impl Lowering<'_> {
    pub(super) fn shape(&mut self, id: ShapeId, place: Place, output: Output) -> Value {
        self.part(|this| this.known_shape(id, place, output)).unwrap_or_else(|| self.give_up())
    }

    fn known_shape(&mut self, id: ShapeId, place: Place, output: Output) -> Option<Value> {
        if let Some(number) = Number::of(self.program, id).filter(|_| place.is_live) {
            let register = self.asm.result(Op::Read(number.in_order(place.endian)), NONE, NONE);
            return Some(self.put(Value::read(&number, register), output));
        }
        let scalar = match &self.program[id].kind {
            ShapeKind::Absent => Value::ABSENT,
            ShapeKind::Value(expr) => {
                let value = self.expr(expr, place);
                if place.is_optional { self.unary(Unary::NullToMiss, value) } else { value }
            }
            ShapeKind::If { condition, inner } => {
                let condition = self.expr(condition, place);
                return self.choose(JoinSite::Shape(id), condition, |this, truth| match truth {
                    true => this.shape(*inner, place, output),
                    false => this.put(Value::ABSENT, output),
                });
            }
            ShapeKind::Switch(switch) => return self.switch(id, switch, place, output),
            ShapeKind::At { offset, data, inner } => {
                let data = data.as_ref().map_or(Value::Stream(place.stream), |data| self.expr(data, place));
                let stream = self.stream_of(data)?;
                let offset = offset.as_ref().map_or(Value::count(0), |offset| self.expr(offset, place));
                let start = self.start_of(stream);
                return Some(self.away(start, offset, *inner, Place { stream, ..place }, output));
            }
            ShapeKind::Struct { .. } => return self.structure(id, place, output),
            ShapeKind::Checked { check, deferred, inner } => {
                let value = self.shape(*inner, place, Output::None);
                let is_bytes = matches!(self.program[self.program.placeless(*inner)].kind, ShapeKind::Window(_));
                match *deferred {
                    true if output == Output::None => Value::UNKNOWN,
                    _ if is_bytes && output != Output::None && self.program.may_hold(*inner) => return None,
                    _ => {
                        let passes = self.check(check, value, Place { is_live: place.is_live && !deferred, ..place });
                        self.keep(value, passes)
                    }
                }
            }
            ShapeKind::Enum { id, of } => {
                let number = self.shape(*of, place, Output::None);
                self.unary(Unary::Named(*id), number)
            }
            _ if place.is_live => return self.at_cursor(id, place, output),
            _ => return None,
        };
        Some(self.put(scalar, output))
    }

    /// The shapes that take bytes, apart from numbers and structs.
    fn at_cursor(&mut self, id: ShapeId, place: Place, output: Output) -> Option<Value> {
        let scalar = match &self.program[id].kind {
            ShapeKind::VarInt(kind) => Value::Int(self.asm.result(Op::VarInt(*kind), NONE, NONE)),
            ShapeKind::Padding(size) => {
                let size = self.expr(size, place);
                self.take(size);
                Value::ABSENT
            }
            ShapeKind::Magic(expected) => {
                let found = self.take(Value::count(expected.len() as u64));
                let is_right = self.compare_content(BinaryOp::Equal, found, expected.clone());
                let found = self.keep(found, is_right);
                return self.content(id, Content::Bytes, found, output);
            }
            ShapeKind::Bytes | ShapeKind::Text(_) => {
                let size = self.rest();
                let bytes = self.take(size);
                return self.content(id, Content::of(self.program, id), bytes, output);
            }
            ShapeKind::Window(window) => return self.window(id, window, place, output),
            ShapeKind::Array(array) => return self.array(id, array, place, output),
            ShapeKind::Pointer(pointer) => return self.pointer(id, pointer, place, output),
            ShapeKind::Aligned { align, inner } => {
                let Value::Record(record) = place.this else { return None };
                self.asm.effect(Op::Align(*align), self.records[record].start?, NONE);
                return Some(self.shape(*inner, place, output));
            }
            _ => return None,
        };
        Some(self.put(scalar, output))
    }

    fn rest(&mut self) -> Value {
        Value::Int(self.asm.result(Op::Rest, NONE, NONE))
    }

    fn take(&mut self, size: Value) -> Value {
        let (op, size) = match size.constant().and_then(Word::size) {
            Some(size) => (Op::Skip(size), NONE),
            None => (Op::Take, self.register(size)),
        };
        Value::Word(self.asm.result(op, size, NONE))
    }

    /// Reads `shape` at `distance` bytes past `origin`, and comes back.
    pub(super) fn away(
        &mut self,
        origin: Value,
        distance: Value,
        shape: ShapeId,
        place: Place,
        output: Output,
    ) -> Value {
        let (cursor, end) = (self.asm.result(Op::Save, NONE, NONE), self.asm.result(Op::End, NONE, NONE));
        self.seek(origin, distance, place.stream);
        let value = self.shape(shape, Place { is_live: true, is_jumped: true, ..place }, output);
        self.asm.effect(Op::Restore, cursor, end);
        value
    }

    fn switch(&mut self, id: ShapeId, switch: &Switch<ShapeId>, place: Place, output: Output) -> Option<Value> {
        let on = self.expr(&switch.on, place);
        let range = |(pattern, case): &(Pattern, ShapeId)| match *pattern {
            Pattern::Ints(first, last) => Some((first, last, *case)),
            Pattern::Equal(_) => None,
        };
        let (on, ranges) = match switch.cases.iter().map(range).collect::<Option<Vec<_>>>() {
            Some(ranges) => (self.word(on), ranges),
            None => {
                let content = |(number, (pattern, _)): (usize, &(Pattern, ShapeId))| match pattern {
                    Pattern::Equal(value) => Some((constant_content(value)?, number as i64)),
                    Pattern::Ints(..) => None,
                };
                // Of equal cases the first counts, so it is added last.
                let numbers = switch.cases.iter().enumerate().rev().map(content).collect::<Option<_>>()?;
                let ranges = (0..).zip(&switch.cases).map(|(number, &(_, case))| (number, number, case));
                (self.apply(Op::Lookup(Box::new(numbers)), on), ranges.collect())
            }
        };
        if let Value::Const(on) = on {
            let on = on.number()?;
            let case = ranges.iter().find(|(first, last, _)| (*first..=*last).contains(&on));
            return Some(self.shape(case.map(|&(.., case)| case).or(switch.default)?, place, output));
        }
        let mut cases = Vec::from_iter(ranges.iter().map(|&(.., case)| case).chain(switch.default));
        cases.sort_by_key(|case| case.0);
        cases.dedup();
        let (labels, failure) = (Vec::from_iter(cases.iter().map(|_| self.asm.label())), self.asm.label());
        let label = |case: ShapeId| cases.binary_search_by_key(&case.0, |case| case.0).map_or(failure, |at| labels[at]);
        let table = Ranges::new(ranges.iter().map(|&(first, last, case)| (first, last, label(case).0)).collect());
        Some(self.join(JoinSite::Shape(id), |this, join| {
            let on = this.register(on);
            this.asm.jump(Op::Switch(Box::new(table)), on, switch.default.map_or(failure, label));
            this.asm.place(failure);
            this.give_up();
            for (&case, &label) in cases.iter().zip(&labels) {
                this.asm.place(label);
                this.branch(|this| {
                    let value = this.shape(case, place, output);
                    this.leave(join, value);
                });
            }
        }))
    }

    fn window(&mut self, id: ShapeId, window: &Window, place: Place, output: Output) -> Option<Value> {
        let content = if window.unpack.is_some() { Content::Deferred } else { Content::of(self.program, window.inner) };
        let is_entered = matches!(content, Content::Deferred) && (output != Output::None || window.eager);
        let size = match &window.extent {
            Extent::Size(size) => self.expr(size, place),
            Extent::Prefix(prefix) => self.shape(*prefix, Place { is_optional: false, ..place }, Output::None),
            Extent::Rest => self.rest(),
            Extent::Until(terminator) if !is_entered => {
                let bytes = self.asm.result(Op::Terminated(Box::new(terminator.clone())), NONE, NONE);
                return self.trimmed(id, window, content, Value::Word(bytes), output);
            }
            _ => return None,
        };
        if !is_entered {
            let bytes = self.take(size);
            return self.trimmed(id, window, content, bytes, output);
        }
        (window.unpack.is_none() && window.trim == Trim::default() && output != Output::None).then_some(())?;
        let size = self.register(size);
        let end = self.asm.result(Op::Narrow, size, NONE);
        let stream = Stream { start: Some(Start::At(self.position())), end };
        let value = self.shape(window.inner, Place { stream, ..place }, output);
        self.asm.effect(Op::Seek, end, place.stream.end);
        Some(value)
    }

    fn trimmed(
        &mut self,
        id: ShapeId,
        window: &Window,
        content: Content,
        bytes: Value,
        output: Output,
    ) -> Option<Value> {
        let is_whole = window.trim == Trim::default();
        let bytes = if is_whole { bytes } else { self.apply(Op::Trim(Box::new(window.trim.clone())), bytes) };
        self.content(id, content, bytes, output)
    }

    fn content(&mut self, id: ShapeId, content: Content, bytes: Value, output: Output) -> Option<Value> {
        let register = self.register(bytes);
        let value = match content {
            Content::Text(encoding) if encoding.extends_ascii() => self.apply(Op::Ascii, bytes),
            Content::Text(_) | Content::Deferred => Value::UNKNOWN,
            Content::Bytes => bytes,
        };
        if matches!(content, Content::Bytes) && output != Output::None && self.program.may_hold(id) {
            self.asm.plain(Op::Opaque);
        }
        match (output, content) {
            (Output::None, _) => {}
            (Output::Check, _) => self.require(value),
            (Output::Show(name), Content::Text(encoding)) => {
                self.asm.effect(Op::ShowText(name, encoding), register, NONE)
            }
            (Output::Show(name), Content::Bytes) => self.asm.effect(Op::ShowBytes(name), register, NONE),
            _ => return None,
        }
        Some(value)
    }

    fn pointer(&mut self, id: ShapeId, pointer: &Pointer, place: Place, output: Output) -> Option<Value> {
        let stored = self.shape(pointer.slot, place, Output::None);
        if output == Output::None {
            return Some(Value::UNKNOWN);
        }
        (pointer.to.is_none() && pointer.index.is_none()).then_some(())?;
        let place = Place { is_live: false, ..place };
        let none = self.expr(pointer.none.as_ref().unwrap_or(&Expr::int(0)), place);
        none.constant()?.integer()?;
        let is_null = self.binary(BinaryOp::Equal, stored, none);
        self.has_pointers |= pointer.base.is_none();
        self.choose(JoinSite::Shape(id), is_null, |this, is_null| {
            if is_null {
                return this.put(Value::NULL, output);
            }
            let base = pointer.base.as_ref().map_or(Value::count(0), |base| this.expr(base, place));
            let (start, offset) = (this.start_of(place.stream), this.binary(BinaryOp::Add, stored, base));
            this.away(start, offset, pointer.target, place, output)
        })
    }
}
