//! What emitters and passes give their values to.

use crate::bytes::encoding::Encoding;
use crate::interp::Val;

/// The most that is given in one go. This bounds a sink's buffer, and the work that is lost on giving up.
pub(crate) const MOST_STEPS: u64 = 1 << 15;

/// A value's place in its parent.
#[derive(Copy, Clone)]
pub(crate) struct Step {
    /// [`Step::ITEM`] for an item. With no `Option`, a step is passed in two registers.
    name: u32,
    /// How many values come before it there.
    pub(crate) index: u64,
}

impl Step {
    pub(super) const ITEM: u32 = u32::MAX;

    #[inline(always)]
    pub(in crate::interp) fn field(name: u32, index: u64) -> Step {
        Step { name, index }
    }

    #[inline(always)]
    pub(in crate::interp) fn item(index: u64) -> Step {
        Step { name: Step::ITEM, index }
    }

    /// A field's place in [`Names`](super::Names).
    #[inline(always)]
    pub(crate) fn name(self) -> Option<usize> {
        (self.name != Step::ITEM).then_some(self.name as usize)
    }
}

/// A value's place in its parent and, for a sink that locates, where it lies and what its type is called.
#[derive(Copy, Clone)]
pub(crate) struct Spot<'p> {
    pub(crate) step: Step,
    pub(crate) type_name: &'p str,
    /// None for a computed value.
    pub(crate) offset: Option<u64>,
}

impl Spot<'_> {
    #[inline(always)]
    pub(in crate::interp) fn at(step: Step) -> Self {
        Spot { step, type_name: "", offset: None }
    }
}

/// Takes values in the order of a walk.
pub(crate) trait Sink {
    /// It wants types and offsets.
    const LOCATES: bool = false;

    fn begin_item(&mut self) {}
    /// Forgets all since `begin_item`.
    fn drop_item(&mut self) {}
    /// A number, a boolean, an enum's value or null.
    fn number(&mut self, _spot: Spot, _value: Val) {}
    fn ascii(&mut self, _spot: Spot, _text: &[u8]) {}
    fn text(&mut self, _spot: Spot, _text: &str) {}
    /// Gives nothing where the bytes are no such text.
    #[inline(always)]
    fn encoded(&mut self, spot: Spot, encoding: Encoding, bytes: &[u8]) -> Option<()> {
        if encoding.extends_ascii() && bytes.is_ascii() {
            self.ascii(spot, bytes);
        } else {
            self.text(spot, &encoding.decode(bytes)?);
        }
        Some(())
    }
    fn bytes(&mut self, _spot: Spot, _bytes: &[u8]) {}
    fn open(&mut self, _spot: Spot, _is_array: bool) {}
    fn close(&mut self, _is_array: bool, _children: u64) {}
    /// The next value is the target of this pointer.
    fn pointer(&mut self, _slot: Spot) {}
}

/// Takes values that nobody sees.
pub(in crate::interp) struct Discard;

impl Sink for Discard {}
