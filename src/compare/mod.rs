//! Comparing values with each other, and with what was stored earlier.

pub(crate) mod diff;
pub(crate) mod snapshot;
