//! Snapshots: a value kept apart from its file and its schema, and the text that stores it.
//!
//! A snapshot is a graph. A struct that several paths lead to is one group, and so is a cycle.

mod header;
mod lines;
mod long_array;
mod parse;
mod record;
pub(super) mod scalar;
mod write;

pub(crate) use header::{Header, is_snapshot};
#[cfg(feature = "cli")]
pub(crate) use parse::Malformed;
pub(crate) use parse::parse;
pub(crate) use record::Recording;

use crate::value::{Content, Entry, TextId, TreeBuf};

pub(crate) type Snapshot = TreeBuf<'static>;
