//! Lowering the arrays inside an item: as loops, or unrolled where expressions pick their items by index.

use super::super::assembler::NONE;
use super::super::op::Op;
use super::value::{List, Value};
use super::{Lowering, Output, Place};
use crate::interp::code::{Step, Word};
use crate::ir::{Array, BinaryOp, Expr, Length, Method, ShapeId};

/// Enough for a 64-bit number in groups of seven bits.
const UNROLLED_ITEMS: u64 = 10;

impl Output {
    /// What becomes of an array's items.
    fn of_items(self) -> Option<Output> {
        match self {
            Output::Show(_) => Some(Output::Show(Step::ITEM)),
            Output::Inline => None,
            _ => Some(self),
        }
    }
}

impl Lowering<'_> {
    /// Where its items are read, and what becomes of them.
    fn items(&self, array: &Array, place: Place, output: Output) -> Option<(Place, Output)> {
        let is_plain = self.program[array.item].size != Some(0) && (array.name.is_none() || output == Output::None);
        is_plain.then_some((Place { is_optional: false, ..place }, output.of_items()?))
    }

    pub(super) fn open(&mut self, output: Output, is_array: bool) {
        if let Output::Show(name) = output {
            self.asm.plain(Op::Open(name, is_array));
        }
    }

    pub(super) fn close(&mut self, output: Output, is_array: bool) {
        if let Output::Show(_) = output {
            self.asm.plain(Op::Close(is_array));
        }
    }

    fn add_list(&mut self, list: List) -> Value {
        self.lists.push(list);
        Value::List(self.lists.len() - 1)
    }

    /// An array of which nothing has been read.
    pub(super) fn growing(&mut self, shape: ShapeId, items: &[Value]) -> Value {
        let (last, length) = (Value::UNKNOWN, Value::UNKNOWN);
        self.add_list(List { shape, items: items.to_vec(), last, length, records: 0..0 })
    }

    pub(super) fn until(&mut self, condition: &Expr, item: Value, place: Place) -> Value {
        self.require(item);
        self.about(item, |this| this.expr(condition, place))
    }

    pub(super) fn array(&mut self, shape: ShapeId, array: &Array, place: Place, output: Output) -> Option<Value> {
        let (inside, each) = self.items(array, place, output)?;
        let count = match &array.length {
            Length::Count(count) => Some(self.expr(count, place)),
            Length::Prefix(prefix) => Some(self.shape(*prefix, inside, Output::None)),
            Length::ToEnd | Length::Until(_) => None,
            Length::While(_) | Length::Each(_) => return None,
        };
        let (first_record, mut last) = (self.records.len(), Value::UNKNOWN);
        let length = match (count, self.program[array.item].size) {
            // Items of a fixed size are not read until they are asked for.
            (Some(count), Some(stride)) if output == Output::None => {
                let register = self.register(count);
                self.asm.effect(Op::SkipItems(stride), register, NONE);
                self.unary(super::Unary::ToInt, count)
            }
            _ => {
                self.open(output, true);
                let (count, index) = (count.map(|count| self.register(count)), self.asm.register());
                self.assign(index, Value::Const(Word::int(-1)));
                let (body, inside) = (self.asm.label(), Place { index: Value::Int(index), ..inside });
                let is_reached = self.asm.is_reachable().then_some(());
                let length = if let Length::Until(condition) = &array.length {
                    is_reached.map(|()| self.asm.resume_at(body))?;
                    self.asm.add(Op::Next, [index, index, NONE], None);
                    last = self.shape(array.item, inside, each);
                    let is_last = self.until(condition, last, inside);
                    let is_last = self.register(is_last);
                    self.asm.jump(Op::Unless, is_last, body);
                    self.binary(BinaryOp::Add, Value::Int(index), Value::count(1))
                } else {
                    let test = self.asm.label();
                    self.asm.jump(Op::Jump, NONE, test);
                    is_reached.map(|()| self.asm.resume_at(body))?;
                    self.branch(|this| _ = this.shape(array.item, inside, each));
                    self.asm.place(test);
                    let op = if count.is_some() { Op::NextOf } else { Op::NextInData };
                    self.asm.add(op, [index, index, count.unwrap_or(NONE)], Some(body));
                    Value::Int(index)
                };
                self.close(output, true);
                length
            }
        };
        let records = first_record..self.records.len();
        Some(self.add_list(List { shape, items: Vec::new(), last, length, records }))
    }

    /// Lowers the array in a record's `slot` item by item, and `rest` once for each length that it may have.
    pub(super) fn unroll(
        &mut self,
        (shape, array): (ShapeId, &Array),
        (record, slot): (usize, usize),
        (place, output): (Place, Output),
        mut rest: impl FnMut(&mut Self),
    ) -> Option<()> {
        let Length::Until(condition) = &array.length else { return None };
        let (inside, each) = self.items(array, place, output).filter(|_| place.is_live)?;
        let (first_record, mut items) = (self.records.len(), Vec::new());
        self.open(output, true);
        for index in 0..UNROLLED_ITEMS {
            let inside = Place { index: Value::count(index), ..inside };
            let last = self.shape(array.item, inside, each);
            items.push(last);
            let so_far = self.growing(shape, &items);
            self.fill(record, slot, so_far);
            let is_last = self.until(condition, last, inside);
            let (is_last, next) = (self.register(is_last), self.asm.label());
            self.asm.jump(Op::Unless, is_last, next);
            self.branch(|this| {
                this.close(output, true);
                let (length, records) = (Value::count(index + 1), first_record..this.records.len());
                let whole = this.add_list(List { shape, items: items.clone(), last, length, records });
                this.fill(record, slot, whole);
                rest(this);
            });
            self.asm.place(next);
        }
        None
    }

    pub(super) fn item_at(&mut self, of: Value, index: Value) -> Option<Value> {
        let Value::List(list) = of else { return None };
        let shape = self.lists[list].shape;
        if !self.wants.unrolled.contains(&shape) {
            self.more_wants().unrolled.insert(shape);
        }
        let index = self.word(index).constant()?.size()?;
        self.lists[list].items.get(usize::try_from(index).ok()?).copied()
    }

    pub(super) fn about_list(&mut self, method: Method, id: usize, place: Place) -> Option<Value> {
        let list = &self.lists[id];
        match method {
            _ if matches!(place.this, Value::Record(record) if list.records.contains(&record)) => None,
            Method::Size => Some(list.length),
            Method::Last => Some(list.last),
            _ => self.item_at(Value::List(id), Value::count(0)),
        }
    }
}
