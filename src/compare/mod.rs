//! Comparing values with each other, and with what was stored earlier; and carrying changes from file to file.

pub(crate) mod diff;
#[cfg(feature = "cli")]
pub(crate) mod forest;
#[cfg(feature = "cli")]
pub(crate) mod merge;
#[cfg(feature = "cli")]
pub(crate) mod patch;
pub(crate) mod ranges;
pub(crate) mod snapshot;
