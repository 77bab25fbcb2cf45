//! Finds the old stream whose form a packed block takes: bare or framed, and with which header.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::area::Area;
use crate::bytes::codec::Pipeline;
use crate::interp::{BufferId, Memory, Packed};

pub(super) struct Precedents<'m> {
    memory: &'m Memory<'m>,
    /// Made when the first new block is packed.
    index: Option<Index<'m>>,
}

#[derive(Default)]
struct Index<'m> {
    /// The old blocks that no new one has taken the place of.
    by_place: BTreeMap<(BufferId, u64), &'m Packed>,
    smallest: FxHashMap<&'m Pipeline, &'m Packed>,
}

impl<'m> Precedents<'m> {
    pub(super) fn new(memory: &'m Memory<'m>) -> Self {
        Precedents { memory, index: None }
    }

    /// The stream that `plain` was unpacked from. For new content, the next one in the bytes that it `replaces`, or
    /// else any in the file, since the same reader takes them all. Empty if there is none with these codecs.
    pub(super) fn find(&mut self, plain: BufferId, pipeline: &Pipeline, replaces: Option<Area>) -> &'m [u8] {
        let memory = self.memory;
        let own = memory.packed(plain).filter(|own| own.pipeline == *pipeline);
        let found = own.or_else(|| {
            let index = self.index.get_or_insert_with(|| Index::new(memory));
            let replaced = replaces.and_then(|area| index.take(area, pipeline));
            replaced.or_else(|| index.smallest.get(pipeline).copied().filter(|_| !pipeline.names_its_content()))
        });
        found.map_or(&[], |old| memory.slice(old.buffer, old.start, old.end))
    }
}

impl<'m> Index<'m> {
    fn new(memory: &'m Memory<'m>) -> Self {
        let mut index = Index::default();
        index.by_place.extend(memory.blocks().filter(|old| !old.is_cut).map(|old| ((old.buffer, old.start), old)));
        for &old in index.by_place.values() {
            let smallest = index.smallest.entry(&old.pipeline).or_insert(old);
            if old.end - old.start < smallest.end - smallest.start {
                *smallest = old;
            }
        }
        index
    }

    fn take(&mut self, area: Area, pipeline: &Pipeline) -> Option<&'m Packed> {
        let (&place, _) = self.by_place.range((area.buffer, area.start)..(area.buffer, area.end)).next()?;
        self.by_place.remove(&place).filter(|old| old.pipeline == *pipeline)
    }
}
