//! What an emitter gives its values to.

pub(crate) use crate::interp::code::Names;
use crate::interp::{Machine, Node, Val};

/// What a writer may want to know of a value before it is emitted.
pub(crate) struct Preview<'p> {
    /// The names of fields, by [`Step::name`].
    pub(crate) names: &'p Names,
    /// Some values in it may have a `show`, a `to-string` or a `key`. Set only for a sink that locates.
    pub(crate) has_notes: bool,
}

impl<'a> Machine<'a, '_> {
    pub(crate) fn preview(&self, node: &Node, locates: bool) -> Preview<'a> {
        let has_notes = locates && (node.shape == Node::NO_SHAPE || self.has_notes(node.shape));
        Preview { names: self.code().names(self.program), has_notes }
    }
}

/// A value's place in its parent.
#[derive(Copy, Clone)]
pub(crate) struct Step {
    /// [`Step::ITEM`] for an item. With no `Option`, a step is passed in two registers.
    name: u32,
    /// How many values come before it there.
    pub(crate) index: u64,
}

impl Step {
    const ITEM: u32 = u32::MAX;

    #[inline(always)]
    pub(super) fn field(name: u32, index: u64) -> Step {
        Step { name, index }
    }

    #[inline(always)]
    pub(super) fn item(index: u64) -> Step {
        Step { name: Step::ITEM, index }
    }

    /// A field's place in [`Preview::names`].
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
    pub(super) fn at(step: Step) -> Self {
        Spot { step, type_name: "", offset: None }
    }
}

/// Takes values in the order of a walk.
pub(crate) trait Sink {
    /// It wants types and offsets.
    const LOCATES: bool = false;

    fn begin_item(&mut self) {}
    /// A number, a boolean, an enum's value or null.
    fn number(&mut self, _spot: Spot, _value: Val) {}
    fn ascii(&mut self, _spot: Spot, _text: &[u8]) {}
    fn text(&mut self, _spot: Spot, _text: &str) {}
    fn bytes(&mut self, _spot: Spot, _bytes: &[u8]) {}
    fn open(&mut self, _spot: Spot, _is_array: bool) {}
    fn close(&mut self, _is_array: bool, _children: u64) {}
    /// The next value is the target of this pointer.
    fn pointer(&mut self, _slot: Spot) {}
}

/// Takes the values of hidden fields.
pub(super) struct Discard;

impl Sink for Discard {}
