//! How far a format's claims reach into data that goes on after it.

use std::borrow::Cow;

use super::survey::survey;
use super::{Claim, Exposure, Listener, Usage};
use crate::interp::{BufferId, Val, Visible};
use crate::value::{Place, Records, Value};

/// Where a file may end. Only reading it again, cut to that size, tells whether it does.
#[derive(Default)]
pub(crate) struct Reach {
    /// The end of the last claim, but for raw bytes that last to the end of the data. If a value failed, the end of
    /// what came before the outermost item that holds it: a list that is read to the end of the data stops so.
    pub(crate) end: u64,
    /// Raw bytes last to the end of the data. They are either a catch-all, or the true end of the file.
    pub(crate) is_open: bool,
    size: u64,
    depth: usize,
    is_in_bytes: bool,
    /// The depth of the outermost item that is being read, and `end` before it.
    item: Option<(usize, u64)>,
    has_failed: bool,
}

impl Reach {
    /// Reads up to the first failure. There is none where a limit ends the reading.
    pub(crate) fn of(root: Value) -> Option<Reach> {
        let mut reach = Reach { size: root.document.memory.bytes(BufferId::MAIN).len() as u64, ..Reach::default() };
        survey(root, &mut reach).ok().map(|()| reach)
    }
}

impl<'d> Listener<'d> for Reach {
    const VISIBLE: Visible = Visible::Stored;

    fn enter(&mut self, value: Value<'d>, name: Option<Cow<'d, str>>, _: u64, _: Exposure) {
        self.depth += 1;
        self.item = self.item.or(name.is_none().then_some((self.depth, self.end)));
        self.is_in_bytes = matches!(value.child.node.val, Val::Bytes { .. }) && self.item.is_none();
        if matches!(value.child.node.val, Val::Fault(_)) && !self.has_failed {
            (self.has_failed, self.end) = (true, self.item.map_or(self.end, |(_, before)| before));
        }
    }

    fn leave(&mut self) {
        self.item.take_if(|(depth, _)| *depth == self.depth);
        (self.depth, self.is_in_bytes) = (self.depth - 1, false);
    }

    fn claim(&mut self, Claim { place, usage, .. }: Claim) {
        if self.has_failed || place.buffer != BufferId::MAIN {
            return;
        }
        let is_raw = matches!(usage, Usage::Holder) || (usage == Usage::Padding && self.item.is_none());
        match place.end >= self.size && (is_raw || (self.is_in_bytes && usage == Usage::Value)) {
            true => self.is_open = true,
            false => self.end = self.end.max(place.end),
        }
    }

    fn is_done(&self) -> bool {
        self.has_failed
    }

    fn begin_item(&mut self, records: Option<&Records>) -> bool {
        records.is_some_and(|records| records.is_plain)
    }

    fn repeat(&mut self, item: Place, most: u64) -> u64 {
        if item.buffer == BufferId::MAIN && !self.has_failed {
            self.end = self.end.max(item.end + most * (item.end - item.start));
        }
        most
    }
}
