//! What changed between two values, field by field.
//!
//! [`compare`] takes decoded values or snapshots, and gives a list of [`Change`]s.

mod copy;
mod digest;
mod ignore;
mod node;
mod routes;
pub(super) mod scalar;
mod tree;
mod unread;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub(crate) use ignore::Pattern;
pub(crate) use node::Node;

use super::ranges::ByteRange;
use crate::error::DataError;
use crate::value::{Problems, Value, Walk};

/// What does not count as a change.
#[derive(Clone, Default)]
pub(crate) struct Options {
    pub(crate) ignore: Vec<Pattern>,
    /// How far apart two floats may be.
    pub(crate) tolerance: f64,
    /// Leave out padding and the bytes that no field reads.
    pub(crate) fields_only: bool,
    /// Align all arrays by their content, even those with a `key`.
    pub(crate) without_keys: bool,
    /// Take the items of a longer array to be edited in their places, and compare only so many of those that differ.
    pub(crate) sampled_items: Option<usize>,
    /// Counts the rest.
    pub(crate) unsampled: Arc<AtomicUsize>,
}

/// What kind a [`Change`] is of.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// A value is another.
    Changed,
    /// Only the new side has this field or item.
    Added,
    /// Only the old side has it.
    Removed,
    /// An item is in another place. Each side's value is the item's number there.
    Moved,
    /// A run of bytes that no shown value accounts for. It has no path; between files with no schema, it has
    /// its likely type in place of one.
    Bytes,
}

/// One difference between two values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// Its kind.
    pub op: Op,
    /// The shortest path in the new value. That of a removed item ends in its old number.
    pub path: String,
    /// None for what was added.
    pub old: Option<Side>,
    /// None for what was removed.
    pub new: Option<Side>,
    /// Where long bytes differ.
    pub(crate) ranges: Box<[ByteRange]>,
}

impl Change {
    pub(crate) fn new(op: Op, path: String, old: Option<Side>, new: Option<Side>) -> Change {
        Change { op, path, old, new, ranges: Box::default() }
    }
}

/// A value before or after a change.
#[derive(Clone, Debug)]
pub struct Side {
    /// All of it, as one line of JSON.
    pub json: Box<str>,
    /// What people read, where that is not just the JSON.
    pub(crate) text: Option<Box<str>>,
    /// Its bytes. None for a computed value, and for one from a snapshot.
    pub range: Option<Range<u64>>,
    /// The input or the unpacked block that `range` counts in, unless that is the file.
    pub within: Option<Box<str>>,
}

/// The changes from `old` to `new` in tree order, and then those in unread bytes.
///
/// Unread bytes are compared where both are the roots of documents that have the same schema and
/// layout. Two values that cannot be read are equal, so look at [`problems`] first. It fails only
/// where a limit ends all reading.
pub(crate) fn compare<'a>(
    old: impl Into<Node<'a>>,
    new: impl Into<Node<'a>>,
    options: &Options,
) -> Result<Vec<Change>, DataError> {
    let (old, new) = (old.into(), new.into());
    let roots = old.value().zip(new.value()).filter(|&(old, new)| !options.fields_only && unread::applies(old, new));
    let (mut changes, pairing) = tree::compare(old, new, options, roots.is_some())?;
    let are_values_equal = changes.is_empty();
    changes.retain(|change| !options.ignore.iter().any(|pattern| pattern.matches(&change.path)));
    if let Some(((old, new), pairing)) = roots.zip(pairing) {
        changes.extend(unread::compare(old, new, pairing, are_values_equal)?);
    }
    Ok(changes)
}

/// Whether the two are whole files with one schema and layout, whose bytes differ.
#[cfg(feature = "cli")]
pub(crate) fn compares_bytes(old: Node, new: Node) -> bool {
    old.value().zip(new.value()).is_some_and(|(old, new)| unread::applies(old, new))
}

/// The errors in a value. Arrays of records that cannot fail are not read.
pub(crate) fn problems(value: Value) -> Problems {
    let mut walk = Walk::new(value);
    walk.check_fallible(value);
    walk.finish()
}
