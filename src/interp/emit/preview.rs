//! What a writer may want to know of a value before it is emitted.

use super::Names;
use crate::interp::{Machine, Node};

pub(crate) struct Preview<'p> {
    /// The names of fields, by [`Step::name`](super::Step::name).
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
