//! Printers: what turns the values that an emitter gives into text.

use super::Kind;
use crate::interp::Val;
use crate::interp::emit::Sink;
pub(crate) use crate::interp::emit::{Names, Preview, Spot, Step};
use crate::ir::{Enum, Program};

/// Turns values with no errors into the text that [`Writer::child`](super::Writer::child) would write. Each batch
/// has a clone of the printer as the first batch left it.
pub(crate) trait Printer: Clone + Sync {
    /// It uses the types and the offsets in a [`Spot`].
    const LOCATES: bool = false;

    fn begin_item(&mut self) {}
    fn scalar(&mut self, _spot: Spot, _kind: &Kind) {}
    #[inline(always)]
    fn number(&mut self, spot: Spot, number: Number) {
        self.scalar(spot, &number.into());
    }
    #[inline(always)]
    fn boolean(&mut self, spot: Spot, truth: bool) {
        self.scalar(spot, &Kind::Bool(truth));
    }
    #[inline(always)]
    fn ascii(&mut self, spot: Spot, text: &[u8]) {
        self.scalar(spot, &Kind::Text(String::from_utf8_lossy(text)));
    }
    /// A value of `names`, which is the program's enum `id`.
    #[inline(always)]
    fn named(&mut self, spot: Spot, _id: usize, names: &Enum, value: i128) {
        self.scalar(spot, &Kind::named(names, value));
    }
    #[inline(always)]
    fn bytes(&mut self, spot: Spot, bytes: &[u8]) {
        self.scalar(spot, &Kind::Bytes(bytes.into()));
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
    fn ascii(&mut self, _: Spot, _: &[u8]) {}

    fn named(&mut self, _: Spot, _: usize, _: &Enum, _: i128) {}

    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }
}

/// Gives a printer what an emitter reads.
pub(super) struct Printing<'p, P> {
    pub(super) program: &'p Program,
    pub(super) printer: P,
}

impl<P: Printer> Sink for Printing<'_, P> {
    const LOCATES: bool = P::LOCATES;

    #[inline(always)]
    fn begin_item(&mut self) {
        self.printer.begin_item();
    }

    fn drop_item(&mut self) {
        self.printer.end_item(false);
    }

    #[inline(always)]
    fn ascii(&mut self, spot: Spot, text: &[u8]) {
        self.printer.ascii(spot, text);
    }

    #[inline(always)]
    fn number(&mut self, spot: Spot, value: Val) {
        match value {
            Val::Int { negative, bits } => {
                let magnitude = if negative { bits.wrapping_neg() } else { bits };
                self.printer.number(spot, Number::Int { negative, magnitude });
            }
            Val::Bool(truth) => self.printer.boolean(spot, truth),
            Val::Enum { id, .. } => {
                self.printer.named(spot, id.0 as usize, &self.program[id], value.number().unwrap_or_default())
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
        self.printer.bytes(spot, bytes);
    }

    #[inline(always)]
    fn open(&mut self, spot: Spot, is_array: bool) {
        self.printer.open(spot, is_array);
    }

    #[inline(always)]
    fn close(&mut self, is_array: bool, children: u64) {
        self.printer.close(is_array, children);
    }

    #[inline]
    fn pointer(&mut self, slot: Spot) {
        self.printer.pointer(slot);
    }
}
