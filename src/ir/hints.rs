//! What a schema says about writing a value. Reading uses none of it.

use super::{EnumId, Expr, Program, ShapeId, ShapeKind};

#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    /// On a pointer or an `at`: its target starts at a multiple of this.
    pub(crate) target_align: Option<Expr>,
    /// The byte of new padding before the value and inside it.
    pub(crate) fill: Option<u8>,
    /// On an array: its items are kept in the order of their keys.
    pub(crate) sorted: bool,
    /// What a new value is, where the tree has none.
    pub(crate) default: Option<Expr>,
    /// What the value is set to after an edit; its present one is `Local(0)`. Of several, the first
    /// that the original agrees with is used.
    pub(crate) write: Vec<Expr>,
    /// On the computed value of a typedef: the slots of its stored fields, and each one's value.
    /// The value to be written is `Local(0)`.
    pub(crate) inverse: Vec<(u32, Expr)>,
    /// On a computed field: the `write` of other fields sees the tree's value in its place.
    pub(crate) editable: bool,
    /// Gives a warning about a written file, or null. The value is `Local(0)`.
    pub(crate) warn: Option<Expr>,
    /// What the scalars of a tree stand for, where it is handed to an expression.
    pub(crate) scalar: Scalar,
}

#[derive(Copy, Clone, Debug, Default)]
pub(crate) enum Scalar {
    /// Whatever it looks like.
    #[default]
    Any,
    Bool,
    Int,
    Float,
    Text,
    Bytes,
    Enum(EnumId),
}

impl Program {
    /// The first hint that `pick` finds on a shape, or on what that shape places, checks or makes optional.
    pub(crate) fn hint<'p, T>(&'p self, id: ShapeId, pick: impl Fn(&'p Hints) -> Option<T>) -> Option<T> {
        let inner = |&id: &ShapeId| match self[id].kind {
            ShapeKind::At { inner, .. }
            | ShapeKind::If { inner, .. }
            | ShapeKind::Checked { inner, .. }
            | ShapeKind::Offset { inner, .. }
            | ShapeKind::Aligned { inner, .. }
            | ShapeKind::Endian { inner, .. } => Some(inner),
            _ => None,
        };
        std::iter::successors(Some(id), inner).find_map(|id| pick(self[id].hints.as_deref()?))
    }

    /// Whether any shape has hints that pass a test.
    pub(crate) fn has_hint(&self, test: impl Fn(&Hints) -> bool) -> bool {
        self.shapes.iter().filter_map(|shape| shape.hints.as_deref()).any(test)
    }
}
