//! Noticing a cycle without a walk's cost for each struct.

use crate::interp::{BufferId, Machine, Node, Trail};

/// The values that an emitter is inside of, as a list on the stack.
///
/// A value can only be an ancestor that starts at the same byte and lies before a jump. A Bloom filter of those
/// starts rules out nearly all values, and only the rest are compared in full.
pub(super) struct Ancestors<'w> {
    node: &'w Node,
    outer: Option<&'w Ancestors<'w>>,
    depth: u32,
    /// How many pointers and computed fields led to `node`.
    jumps: u32,
    /// The filters of all ancestors, and of those before the last jump.
    all: u64,
    before_jump: u64,
}

/// The bit that stands for a value which starts at `start`.
#[inline(always)]
pub(in crate::interp) fn filter_bit(start: u64) -> u64 {
    1 << (start.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 58)
}

impl<'w> Ancestors<'w> {
    /// `node` is the value that the walk is about to enter.
    pub(super) fn first(trail: &Trail, node: &'w Node) -> Self {
        let walked = trail.starts().map_or(u64::MAX, |starts| starts.fold(0, |bits, start| bits | filter_bit(start)));
        let before_jump = if trail.jumps > 0 { walked } else { 0 };
        Ancestors { node, outer: None, depth: 0, jumps: trail.jumps, all: walked | filter_bit(node.start), before_jump }
    }

    #[inline(always)]
    pub(super) fn depth(&self) -> u64 {
        self.depth.into()
    }

    /// The ancestors of what `node` holds; none if that is too deep, or if `node` is met again inside itself.
    #[inline(always)]
    pub(super) fn enter(
        &'w self,
        machine: &Machine,
        trail: &Trail,
        node: &'w Node,
        jumped: bool,
        deepest: u32,
    ) -> Option<Self> {
        let (bit, jumps) = (filter_bit(node.start), self.jumps + u32::from(jumped));
        let before_jump = if jumped { self.all } else { self.before_jump };
        if self.depth == deepest || (before_jump & bit != 0 && self.include(machine, trail, node, jumps)) {
            return None;
        }
        Some(Ancestors { node, outer: Some(self), depth: self.depth + 1, jumps, all: self.all | bit, before_jump })
    }

    #[inline(never)]
    fn include(&self, machine: &Machine, trail: &Trail, node: &Node, jumps: u32) -> bool {
        let Some(identity) = machine.identity(node) else { return false };
        let is_it = |ancestor: &Ancestors| {
            ancestor.node.start == node.start
                && ancestor.jumps < jumps
                && machine.identity(ancestor.node) == Some(identity)
        };
        std::iter::successors(Some(self), |ancestor| ancestor.outer).any(is_it) || trail.includes(identity, jumps)
    }

    /// The data that the innermost one lies in.
    pub(super) fn buffer(&self) -> BufferId {
        self.node.buffer
    }
}
