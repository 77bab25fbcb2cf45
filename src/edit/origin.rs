//! For trees that a program makes of a file's values: which values they need, and how they are written back.

use super::check::compare::is_worked_out;
use super::check::conclude::Derived;
use super::fixup::is_editable;
use super::{Edited, encode, with_room};
use crate::error::Error;
use crate::schema::Schema;
use crate::value::{Document, Kind, Options, TreeBuf, Value};

/// Where a value comes from when a file is written.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(crate) enum Origin {
    /// From the tree.
    Given,
    /// It is stored, and worked out again: a count, a size, an offset or a checksum.
    Derived,
    /// It is not stored.
    Computed,
}

pub(crate) struct Origins<'d>(Derived<'d>);

impl<'d> Origins<'d> {
    pub(crate) fn new(document: &'d Document<'d>, options: &Options) -> Self {
        Origins(Derived::of(document, options.offset))
    }

    pub(crate) fn of(&self, value: Value, kind: &Kind) -> Origin {
        match kind {
            // A switch may have an empty list for one case, and stored items for another.
            Kind::Array if value.is_empty() => Origin::Given,
            _ if is_worked_out(value) && !is_editable(value) => Origin::Computed,
            Kind::Int(_) | Kind::Enum { .. } | Kind::Bytes(_) | Kind::Text(_) if self.0.has(value) => Origin::Derived,
            _ => Origin::Given,
        }
    }
}

impl Options<'_> {
    /// With the limits that an edit of so many bytes has.
    pub(crate) fn for_edit_of(&self, size: usize) -> Self {
        with_room(self, size)
    }
}

impl Schema {
    /// Like [`Schema::encode`] with an original. That is read by the first options and the result by the second,
    /// since the contents that they open may have other paths.
    pub(crate) fn revise(&self, tree: &TreeBuf, original: &[u8], options: [&Options; 2]) -> Result<Edited, Error> {
        let [before, after] = options.map(|options| with_room(options, tree.size() + original.len()));
        encode::revise(self, tree.root(), original, [&before, &after]).map_err(|refusal| refusal.into_error(None))
    }
}
