//! Writing a large array's items in batches, on all cores, by its plan.

use std::io;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::{Key, Kind, Value, Walk};
use crate::interp::Val;
use crate::interp::plan::{Items, Sink};
pub(crate) use crate::interp::plan::{Preview, Spot, Step};
use crate::ir::Program;
use crate::pool::in_order;

/// Fewer items than this are not worth a plan.
const FEWEST_ITEMS: u64 = 32;
/// The first items go the plain way, which computes the values outside them that they use.
const PLAIN_ITEMS: u64 = 2;
/// The first batch runs alone, and shows how many items make a batch of [`BATCH_STEPS`].
const FIRST_BATCH: u64 = 256;
const BATCH_STEPS: u64 = 1 << 14;
/// A batch that turns out this much larger stops early, so that its text stays small.
const MOST_BATCH_STEPS: u64 = 8 * BATCH_STEPS;

/// What writes the children of one value: some one by one, and some by a [`Printer`].
pub(crate) trait Writer<'d> {
    type Printer: Printer;

    fn child(&mut self, walk: &mut Walk<'d>, key: Key, value: Value<'d>) -> io::Result<()>;

    /// A printer for items of this preview, if they can do without [`Writer::child`].
    fn printer(&mut self, preview: &Preview) -> Option<Self::Printer>;

    /// Takes the text of the next items.
    fn printed(&mut self, _text: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

/// Turns items with no errors into the text that [`Writer::child`] would write. Each batch has
/// a clone of the printer as the first batch left it.
pub(crate) trait Printer: Clone + Sync {
    fn begin_item(&mut self) {}
    fn scalar(&mut self, _spot: Spot, _kind: &Kind) {}
    #[inline(always)]
    fn number(&mut self, spot: Spot, number: Number) {
        self.scalar(spot, &number.into());
    }
    fn open(&mut self, _spot: Spot, _is_array: bool) {}
    fn close(&mut self, _is_array: bool, _children: u64) {}
    /// The next value is the target of this pointer.
    fn pointer(&mut self, _slot: Spot) {}

    /// Keeps the item if it is whole and could be printed, and says so. Else drops all of it.
    fn end_item(&mut self, is_whole: bool) -> bool {
        is_whole
    }

    /// The text of the items that were kept.
    fn text(&mut self) -> &mut Vec<u8>;
}

/// The commonest scalars, in a form that stays in registers.
#[derive(Copy, Clone)]
pub(crate) enum Number {
    Int {
        negative: bool,
        magnitude: u64,
    },
    /// A finite one.
    F32(f32),
}

impl From<Number> for Kind<'_> {
    #[inline]
    fn from(number: Number) -> Self {
        match number {
            Number::Int { negative, magnitude } => Kind::Int(i128::from(magnitude) * if negative { -1 } else { 1 }),
            Number::F32(number) => Kind::F32(number),
        }
    }
}

/// Prints nothing.
#[derive(Clone, Default)]
pub(crate) struct Silent(Vec<u8>);

impl Printer for Silent {
    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }
}

struct Batch {
    text: Vec<u8>,
    /// The items that are left to the plain way, each with its place in the text.
    holes: Vec<(usize, u64)>,
    items: Range<u64>,
    steps: u64,
}

impl Value<'_> {
    /// Whether it is known that all of a large array's items hold the same values, errors apart.
    pub(crate) fn has_alike_items(&self) -> bool {
        let (Val::Array(array), FEWEST_ITEMS..) = (self.child.node.val, self.len()) else { return false };
        self.document.run(|machine| machine.plan_of(array)).is_some_and(|plan| !plan.preview.varies)
    }
}

impl<'d> Walk<'d> {
    /// Has `writer` write the children from `first` on.
    pub(crate) fn write_children<W: Writer<'d>>(
        &mut self,
        parent: Value<'d>,
        first: u64,
        writer: &mut W,
    ) -> io::Result<()> {
        let (Val::Array(array), length @ FEWEST_ITEMS..) = (parent.child.node.val, parent.len()) else {
            return self.write_plainly(parent, first..u64::MAX, writer);
        };
        if matches!(parent.kind(), Kind::Map) || parent.document.memory.contents.are_shown() {
            return self.write_plainly(parent, first..length, writer);
        }
        self.write_plainly(parent, first..PLAIN_ITEMS, writer)?;
        let rest = first.max(PLAIN_ITEMS)..length;
        let items = parent.document.run(|machine| machine.planned_items(array, &self.traversal.trail));
        match items.and_then(|items| Some((writer.printer(items.preview())?, items))) {
            Some((printer, items)) => self.write_planned(parent, rest, &items, printer, writer),
            None => self.write_plainly(parent, rest, writer),
        }
    }

    fn write_plainly<W: Writer<'d>>(&mut self, parent: Value<'d>, range: Range<u64>, writer: &mut W) -> io::Result<()> {
        self.items(parent, range, |walk, key, child| writer.child(walk, key, child))
    }

    fn write_planned<W: Writer<'d>>(
        &mut self,
        parent: Value<'d>,
        range: Range<u64>,
        items: &Items,
        printer: W::Printer,
        writer: &mut W,
    ) -> io::Result<()> {
        let program = parent.document.schema.program();
        let (first, printer) =
            print_batch(program, items, printer, range.start..range.end.min(range.start + FIRST_BATCH));
        let (done, rest) = (first.items.end - first.items.start, first.items.end..range.end);
        self.write_batch(parent, &first, writer)?;
        if first.holes.len() as u64 == done {
            return self.write_plainly(parent, rest, writer);
        }
        let size = (done * BATCH_STEPS / first.steps.max(1)).max(1);
        let batches = (rest.end - rest.start).div_ceil(size);
        let spare_texts = Mutex::new(vec![first.text]);
        let spare_texts = || spare_texts.lock().unwrap_or_else(PoisonError::into_inner);
        let print = |range: Range<u64>| {
            let mut printer = printer.clone();
            *printer.text() = spare_texts().pop().unwrap_or_default();
            printer.text().clear();
            (print_batch(program, items, printer, range.clone()).0, range.end)
        };
        let nth = |batch: u64| rest.start + batch * size..rest.end.min(rest.start + (batch + 1) * size);
        in_order(
            batches,
            |batch| print(nth(batch)),
            |(mut batch, end)| {
                loop {
                    self.write_batch(parent, &batch, writer)?;
                    spare_texts().push(batch.text);
                    if batch.items.end == end || self.has_ended() {
                        return Ok(!self.has_ended());
                    }
                    batch = print(batch.items.end..end).0;
                }
            },
        )
    }

    fn write_batch<W: Writer<'d>>(&mut self, parent: Value<'d>, batch: &Batch, writer: &mut W) -> io::Result<()> {
        if parent.document.run(|machine| machine.spend(batch.steps, &parent.child.site)).is_err() {
            // The plain way puts the limit's error in its place.
            return self.write_plainly(parent, batch.items.clone(), writer);
        }
        let mut written = 0;
        for &(at, index) in &batch.holes {
            writer.printed(&batch.text[written..at])?;
            self.write_plainly(parent, index..index + 1, writer)?;
            written = at;
        }
        writer.printed(&batch.text[written..])
    }
}

fn print_batch<P: Printer>(program: &Program, items: &Items, printer: P, range: Range<u64>) -> (Batch, P) {
    let (mut runner, mut holes, mut end) = (items.runner(Printing { program, printer }), Vec::new(), range.start);
    for (spot, value) in items.floats(range.clone()).into_iter().flatten() {
        let sink = runner.sink();
        sink.printer.begin_item();
        sink.number(spot, value);
        if !sink.printer.end_item(true) {
            break;
        }
        (end, runner.steps) = (end + 1, runner.steps + 1);
    }
    while end < range.end && runner.steps < MOST_BATCH_STEPS {
        runner.sink().printer.begin_item();
        let is_whole = runner.item(end);
        if !runner.sink().printer.end_item(is_whole) {
            holes.push((runner.sink().printer.text().len(), end));
        }
        end += 1;
    }
    let (steps, mut printer) = (runner.steps, runner.into_sink().printer);
    (Batch { text: std::mem::take(printer.text()), holes, items: range.start..end, steps }, printer)
}

/// Gives a printer what a plan reads.
struct Printing<'p, P> {
    program: &'p Program,
    printer: P,
}

impl<P: Printer> Sink for Printing<'_, P> {
    #[inline(always)]
    fn number(&mut self, spot: Spot, value: Val) {
        match value {
            Val::Int { negative, bits } => {
                let magnitude = if negative { bits.wrapping_neg() } else { bits };
                self.printer.number(spot, Number::Int { negative, magnitude });
            }
            Val::F32(number) if number.is_finite() => self.printer.number(spot, Number::F32(number)),
            _ => self.printer.scalar(spot, &Kind::number(self.program, value)),
        }
    }

    #[inline]
    fn text(&mut self, spot: Spot, text: &str) {
        self.printer.scalar(spot, &Kind::Text(text.into()));
    }

    fn bytes(&mut self, spot: Spot, bytes: &[u8]) {
        self.printer.scalar(spot, &Kind::Bytes(bytes.into()));
    }

    #[inline(always)]
    fn open(&mut self, spot: Spot, is_array: bool) {
        self.printer.open(spot, is_array);
    }

    #[inline]
    fn close(&mut self, is_array: bool, children: u64) {
        self.printer.close(is_array, children);
    }

    #[inline]
    fn pointer(&mut self, slot: Spot) {
        self.printer.pointer(slot);
    }
}
