//! Stretches of bytes, in the file as it was or in what has been written for it.

use super::shapes::outwards;
use crate::interp::{ArrayId, BufferId, FrameId, Machine, Node, Reading, Site, StreamId};

/// So many levels of arrays and structs that have the very same bytes are told apart. A mistake beyond that is
/// found when the result is read back.
const DEEPEST_NESTING: usize = 16;

#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Area {
    pub(super) buffer: BufferId,
    pub(super) start: u64,
    pub(super) end: u64,
    /// It is the target of an `index` pointer. Items that its table gains at its edges stay outside.
    pub(super) is_run: bool,
    /// Tells an array from its only item, which has the same bytes: the item's is higher.
    pub(super) level: Option<u8>,
}

impl Area {
    pub(super) fn new(buffer: BufferId, start: u64, end: u64) -> Area {
        Area { buffer, start, end: end.max(start), is_run: false, level: None }
    }

    pub(super) fn of(node: &Node) -> Area {
        Area::new(node.buffer, node.start, node.end)
    }

    pub(super) fn taken(reading: &Reading) -> Area {
        Area::new(reading.buffer, reading.start, reading.end)
    }

    pub(super) fn of_stream(machine: &Machine, stream: StreamId) -> Area {
        let stream = machine.stream(stream);
        Area::new(stream.buffer, stream.start, stream.end)
    }

    pub(super) fn of_frame(machine: &Machine, frame: FrameId) -> Area {
        let (buffer, start, end) = machine.frame_extent(frame);
        Area::new(buffer, start, end)
    }

    /// The same bytes, as those of a value at `site`, or with `as_items`, of the items of the array there.
    pub(super) fn seen_from(self, machine: &Machine, site: &Site, as_items: bool) -> Area {
        let arrays = outwards(machine, site).take(DEEPEST_NESTING).filter(|site| site.array != ArrayId::NONE);
        let sole = arrays.filter(|site| {
            machine.array_length(site.array) == 1 && machine.item_start(site.array, 0) == Some(self.start)
        });
        Area { level: Some(2 * sole.count() as u8 + u8::from(as_items)), ..self }
    }

    /// Whether what is added to `owner` at its edge is added to this too.
    pub(super) fn grows_with(self, owner: Area) -> bool {
        let is_item = self.len() == owner.len() && self.level.zip(owner.level).is_some_and(|(own, other)| own > other);
        self.contains(owner) && !is_item && (owner.is_run || !self.is_run)
    }

    /// Other bytes of the same buffer.
    pub(super) fn part(self, start: u64, end: u64) -> Area {
        Area::new(self.buffer, start, end)
    }

    pub(super) fn point(self, at: u64) -> Area {
        self.part(at, at)
    }

    pub(super) fn len(self) -> u64 {
        self.end - self.start
    }

    pub(super) fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub(super) fn contains(self, other: Area) -> bool {
        self.buffer == other.buffer && self.start <= other.start && other.end <= self.end
    }
}
