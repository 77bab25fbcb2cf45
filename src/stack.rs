//! Recursion as deep as the data asks for, on a stack that grows in segments.
//!
//! WebAssembly's call stack belongs to its host and cannot grow. There, [`MOST_LEVELS`] bounds the depth instead.

use std::cell::Cell;

/// How deep values may nest, whatever the limits say.
pub(crate) const MOST_LEVELS: Option<u64> = if cfg!(target_family = "wasm") { Some(200) } else { None };

/// The stack is looked at once in this many levels, each far smaller than its share of the margin.
const LEVELS_PER_CHECK: u64 = 8;
const MARGIN: usize = if cfg!(debug_assertions) { 768 << 10 } else { 192 << 10 };
const SEGMENT: usize = 8 << 20;

thread_local! {
    static ADDED: Cell<u64> = const { Cell::new(0) };
}

/// How many bytes this thread has added to its stack.
pub(crate) fn added() -> u64 {
    ADDED.get()
}

/// Runs `work` at the given level of a recursion, on a new segment if this one is nearly used up.
#[inline]
pub(crate) fn with_stack<R>(level: u64, work: impl FnOnce() -> R) -> R {
    if level % LEVELS_PER_CHECK == LEVELS_PER_CHECK - 1 { with_room(MARGIN, work) } else { work() }
}

/// Runs `work` with at least `size` bytes of stack.
#[inline]
pub(crate) fn with_room<R>(size: usize, work: impl FnOnce() -> R) -> R {
    if remaining().is_none_or(|left| left < size) { on_new_segment(size.max(SEGMENT), work) } else { work() }
}

#[cold]
#[inline(never)]
fn on_new_segment<R>(size: usize, work: impl FnOnce() -> R) -> R {
    let before = ADDED.replace(ADDED.get() + size as u64);
    let result = grow(size, work);
    ADDED.set(before);
    result
}

#[cfg(not(target_family = "wasm"))]
use stacker::{grow, remaining_stack as remaining};

#[cfg(target_family = "wasm")]
fn remaining() -> Option<usize> {
    Some(usize::MAX)
}

#[cfg(target_family = "wasm")]
fn grow<R>(_size: usize, work: impl FnOnce() -> R) -> R {
    work()
}
