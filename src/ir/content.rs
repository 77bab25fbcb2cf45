//! Formats inside formats: what a bytes value contains.

use super::{Detect, ShapeId, Switch};

/// A field's `holds`.
#[derive(Clone, Debug)]
pub(crate) enum Holds {
    Type(ShapeId),
    /// Whichever of [`Contents::formats`] has its magic there.
    Auto,
    /// A value that matches no case holds nothing.
    Switch(Box<Switch<Holds>>),
    Nothing,
}

/// The schemas that were linked into a program to read its contents, apart from those that it imports.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// What `auto` picks from. They are linked only on request, since that loads every schema.
    pub(crate) formats: Vec<Format>,
    pub(crate) overlays: Vec<Overlay>,
    /// Some field has a `holds`.
    pub(crate) are_declared: bool,
    pub(crate) has_auto: bool,
}

impl Contents {
    pub(crate) fn are_possible(&self) -> bool {
        self.are_declared || !self.overlays.is_empty()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Format {
    pub(crate) detect: Detect,
    /// A format of the user's own comes before the bundled ones.
    pub(crate) is_users: bool,
    pub(crate) shape: ShapeId,
}

/// A schema that is laid on the bytes which a path names, as if their field held it.
#[derive(Clone, Debug)]
pub(crate) struct Overlay {
    pub(crate) path: String,
    /// It was asked for by name, as against found in the user's library. So it is always opened.
    pub(crate) is_asked_for: bool,
    pub(crate) shape: ShapeId,
}
