//! Writing results to the disk, so that no failure, signal or second writer loses a file.

pub(super) mod atomic;
pub(super) mod destination;
pub(super) mod extension;
pub(super) mod folder;
pub(super) mod in_place;
pub(super) mod rewrite;
mod signals;
