//! Read-back verification: a result is decoded again, and refused or warned of unless it is what was asked.

pub(super) mod caution;
pub(super) mod compare;
pub(super) mod conclude;
mod explain;
pub(super) mod preserve;
