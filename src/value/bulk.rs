//! Writing many values at a time by an emitter: a small value in one go, and a long array in batches on all cores.

use std::io;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::printer::Printing;
use super::{Key, Kind, Preview, Printer, Value, Walk};
use crate::interp::emit::MOST_STEPS;
use crate::interp::{Machine, Node, Trail, Val};
use crate::pool::in_order;

/// Fewer items than this are not worth a batch. A fuzzer's arrays are short.
const FEWEST_ITEMS: u64 = if cfg!(fuzzing) { 3 } else { 32 };
/// The first items go the plain way, which computes the values outside them that they use.
const PLAIN_ITEMS: u64 = 2;
/// The first batch runs alone, and shows how many items make a batch of [`BATCH_STEPS`].
const FIRST_BATCH: u64 = 256;
const BATCH_STEPS: u64 = 1 << 15;
/// A batch that turns out this much larger stops early, so that its text stays small.
const MOST_BATCH_STEPS: u64 = 2 * BATCH_STEPS;
/// Threads are used for at least so many batches, and where the arena, which each copies, has no more bytes than
/// they have steps.
const FEWEST_SHARED_BATCHES: u64 = 6;
/// An emitter that gives up loses its steps. It is tried only while those stay below the steps that were of use, so
/// at worst the work is doubled. A value that goes the plain way takes as long as several steps.
pub(super) const FIRST_CREDIT: i64 = if cfg!(fuzzing) { 0 } else { 4 * MOST_STEPS as i64 };
const CREDIT_PER_PLAIN_VALUE: i64 = 8;

/// What writes the children of one value: some one by one, and some by a [`Printer`].
pub(crate) trait Writer<'d> {
    type Printer: Printer;
    /// Its printer takes a struct's fields too, and all children as one item.
    const TAKES_ALL_AT_ONCE: bool = false;

    fn child(&mut self, walk: &mut Walk<'d>, key: Key, value: Value<'d>) -> io::Result<()>;

    /// A printer for children of this preview, if they can do without [`Writer::child`].
    fn printer(&mut self, preview: &Preview) -> Option<Self::Printer>;

    /// Takes the text of the next children.
    fn printed(&mut self, _text: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

struct Batch {
    text: Vec<u8>,
    /// The items that are left to the plain way, each with its place in the text.
    holes: Vec<(usize, u64)>,
    items: Range<u64>,
    steps: u64,
    /// It met a limit that ends all reading, which only the plain way can report.
    is_exhausted: bool,
}

impl Value<'_> {
    /// Whether it is known that all of an array's items hold the same values, errors apart.
    pub(crate) fn has_alike_items(&self) -> bool {
        matches!(self.child.node.val, Val::Array(array) if self.document.run(|machine| machine.has_flat_items(array)))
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
        if self.homes.is_some() {
            return self.write_plainly(parent, first..u64::MAX, writer);
        }
        if W::TAKES_ALL_AT_ONCE && first == 0 && self.write_at_once(parent, writer)? {
            return Ok(());
        }
        let (Kind::Array, length @ FEWEST_ITEMS..) = (parent.kind(), parent.len()) else {
            return self.write_plainly(parent, first..u64::MAX, writer);
        };
        self.write_plainly(parent, first..PLAIN_ITEMS, writer)?;
        let rest = first.max(PLAIN_ITEMS)..length;
        match self.printer_for(parent, writer) {
            Some(printer) if !rest.is_empty() => self.write_batches(parent, rest, printer, writer),
            _ => self.write_plainly(parent, rest, writer),
        }
    }

    fn write_plainly<W: Writer<'d>>(&mut self, parent: Value<'d>, range: Range<u64>, writer: &mut W) -> io::Result<()> {
        self.items(parent, range, |walk, key, child| {
            walk.credit += CREDIT_PER_PLAIN_VALUE;
            writer.child(walk, key, child)
        })
    }

    fn printer_for<W: Writer<'d>>(&self, parent: Value<'d>, writer: &mut W) -> Option<W::Printer> {
        let preview = parent.document.run(|machine| {
            machine.can_emit(&self.traversal.trail).then(|| machine.preview(&parent.child.node, W::Printer::LOCATES))
        });
        writer.printer(&preview?)
    }

    /// Writes all children, or none.
    fn write_at_once<W: Writer<'d>>(&mut self, parent: Value<'d>, writer: &mut W) -> io::Result<bool> {
        let Some(printer) = (self.credit > 0).then(|| self.printer_for(parent, writer)).flatten() else {
            return Ok(false);
        };
        let mut sink = Printing { program: parent.document.schema.program(), printer };
        let (is_whole, steps) = parent.document.run(|machine| {
            let before = machine.spent();
            (machine.emitter(&self.traversal.trail, &mut sink).children(&parent.child.node), machine.spent() - before)
        });
        self.credit = (self.credit + if is_whole { steps as i64 } else { -(steps as i64) }).min(FIRST_CREDIT);
        if is_whole {
            writer.printed(sink.printer.text())?;
        }
        Ok(is_whole)
    }

    fn write_batches<W: Writer<'d>>(
        &mut self,
        parent: Value<'d>,
        mut rest: Range<u64>,
        mut printer: W::Printer,
        writer: &mut W,
    ) -> io::Result<()> {
        let (document, mut size, mut may_share) = (parent.document, FIRST_BATCH, true);
        while !rest.is_empty() {
            let range = rest.start..rest.end.min(rest.start + size);
            let mut batch;
            (batch, printer) =
                document.run(|machine| print(machine, &self.traversal.trail, &parent.child.node, printer, range));
            self.write_batch(parent, &batch, writer)?;
            let done = batch.items.end - batch.items.start;
            rest.start = batch.items.end;
            if batch.is_exhausted || (batch.holes.len() as u64 == done && done > 1) || self.has_ended() {
                break;
            }
            size = (done * BATCH_STEPS / batch.steps.max(1)).max(1);
            batch.text.clear();
            *printer.text() = batch.text;
            let batches = (rest.end - rest.start) / size;
            if std::mem::take(&mut may_share)
                && batches >= FEWEST_SHARED_BATCHES
                && document.run(|machine| machine.arena.size()) <= batches.saturating_mul(BATCH_STEPS)
            {
                rest.start = self.write_on_all_cores(parent, rest.clone(), size, &printer, writer)?;
                break;
            }
        }
        self.write_plainly(parent, rest, writer)
    }

    /// Writes items in batches of `size` until a limit is met, and says how far it got.
    fn write_on_all_cores<W: Writer<'d>>(
        &mut self,
        parent: Value<'d>,
        items: Range<u64>,
        size: u64,
        printer: &W::Printer,
        writer: &mut W,
    ) -> io::Result<u64> {
        let (program, memory, node) = (parent.document.schema.program(), &*parent.document.memory, parent.child.node);
        let (trail, original) = (self.traversal.trail.clone(), parent.document.fork());
        let (arenas, texts) = (Pool::default(), Pool::default());
        let make = |range: Range<u64>| {
            let (mut arena, mut printer) = (arenas.take().unwrap_or_else(|| original.clone()), printer.clone());
            *printer.text() = texts.take().unwrap_or_default();
            let (batch, _) =
                print(&mut Machine::new(program, memory, &mut arena), &trail, &node, printer, range.clone());
            if !batch.is_exhausted {
                arenas.put(arena);
            }
            (batch, range.end)
        };
        let nth = |batch: u64| items.start + batch * size..items.end.min(items.start + (batch + 1) * size);
        let mut written = items.start;
        in_order(
            (items.end - items.start).div_ceil(size),
            |batch| make(nth(batch)),
            |(mut batch, end)| {
                loop {
                    self.write_batch(parent, &batch, writer)?;
                    written = batch.items.end;
                    batch.text.clear();
                    texts.put(batch.text);
                    let goes_on = !batch.is_exhausted && !self.has_ended();
                    if written == end || !goes_on {
                        return io::Result::Ok(goes_on);
                    }
                    batch = make(written..end).0;
                }
            },
        )?;
        Ok(written)
    }

    fn write_batch<W: Writer<'d>>(&mut self, parent: Value<'d>, batch: &Batch, writer: &mut W) -> io::Result<()> {
        let mut written = 0;
        for &(at, index) in &batch.holes {
            writer.printed(&batch.text[written..at])?;
            self.write_plainly(parent, index..index + 1, writer)?;
            if self.has_ended() {
                return Ok(());
            }
            written = at;
        }
        writer.printed(&batch.text[written..])
    }
}

/// Prints the items of `array` in `range`, or only the first ones if they are large.
fn print<P: Printer>(machine: &mut Machine, trail: &Trail, array: &Node, printer: P, range: Range<u64>) -> (Batch, P) {
    let (mut sink, before) = (Printing { program: machine.program, printer }, machine.spent());
    let (mut holes, mut end) = (Vec::new(), range.start);
    machine.emitter(trail, &mut sink).items(array, range.clone(), |sink, steps, is_whole| {
        if !sink.printer.end_item(is_whole) {
            holes.push((sink.printer.text().len(), end));
        }
        end += 1;
        steps < MOST_BATCH_STEPS
    });
    let (steps, is_exhausted) = (machine.spent().saturating_sub(before), machine.arena.exhausted);
    (
        Batch { text: std::mem::take(sink.printer.text()), holes, items: range.start..end, steps, is_exhausted },
        sink.printer,
    )
}

/// Things that threads use one at a time, and that are worth using again.
struct Pool<T>(Mutex<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(Mutex::default())
    }
}

impl<T> Pool<T> {
    fn take(&self) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    fn put(&self, thing: T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(thing);
    }
}
