//! Making the record of a value that could not be read.

use std::sync::Arc;

use super::arena::{Cursor, FaultId, FrameId, Site};
use super::memory::BufferId;
use super::{Machine, Node, Val};
use crate::error::{DataError, ErrorDetails};

/// How many bytes an error keeps for its hex dump: three rows.
const EXCERPT: u64 = 48;

#[derive(Clone)]
pub(crate) struct Fault {
    pub(crate) error: DataError,
    /// What was read, where it failed a check.
    pub(crate) found: Option<Node>,
    pub(super) cause: Cause,
    pub(super) buffer: BufferId,
}

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// The value would end this many bytes past the end of the data.
    Overrun(u64),
    Limit,
    Other,
}

impl Fault {
    /// The bytes in question.
    pub(crate) fn place(&self) -> (BufferId, std::ops::Range<u64>) {
        (self.buffer, self.error.offset..self.error.offset.saturating_add(self.error.length))
    }

    pub(crate) fn is_overrun(&self) -> bool {
        matches!(self.cause, Cause::Overrun(_))
    }

    pub(crate) fn is_limit(&self) -> bool {
        self.cause == Cause::Limit
    }
}

/// Reading stopped, and the cursor no longer says where the next value starts.
pub(crate) struct Stop {
    pub(crate) fault: FaultId,
    /// The struct or array so far.
    pub(super) partial: Option<Node>,
}

impl From<FaultId> for Stop {
    fn from(fault: FaultId) -> Stop {
        Stop { fault, partial: None }
    }
}

/// What reading a shape gives. A value can be `Ok` and yet a [`Val::Fault`]: reading goes on after it.
pub(crate) type Outcome = Result<Node, Stop>;

impl Machine<'_, '_> {
    /// An error at the cursor.
    #[cold]
    pub(crate) fn fault(&mut self, site: &Site, message: impl Into<String>) -> FaultId {
        self.fault_of(Cause::Other, site, message.into())
    }

    #[cold]
    pub(super) fn fault_of(&mut self, cause: Cause, site: &Site, message: String) -> FaultId {
        let stream = self.arena[site.stream];
        let place =
            Node { buffer: stream.buffer, start: stream.position, end: stream.position, ..Node::bare(Val::Null) };
        self.fault_in(cause, site, &place, message)
    }

    /// An error about the bytes of `place`.
    #[cold]
    pub(super) fn fault_in(&mut self, cause: Cause, site: &Site, place: &Node, message: String) -> FaultId {
        if !place.has_bytes() {
            return self.fault_of(cause, site, message);
        }
        let origin = self.memory.origin(place.buffer, place.start..place.end);
        let place = &Node { buffer: origin.buffer, start: origin.range.start, end: origin.range.end, ..*place };
        let last = (self.memory.bytes(place.buffer).len() as u64).saturating_sub(1);
        let first = (place.start.min(last) & !15).saturating_sub(16);
        let span = (site.frame != FrameId::NONE)
            .then(|| self.program[self.arena[site.frame].id].fields.get(site.field as usize).map(|field| field.span));
        let details = ErrorDetails {
            path: self.path(site),
            message,
            help: None,
            offset: place.start,
            length: place.end.saturating_sub(place.start),
            within: self.memory.describe(place.buffer).map(str::to_owned),
            excerpt: (first, self.memory.slice(place.buffer, first, first + EXCERPT).to_vec()),
            span: span.flatten(),
        };
        self.arena.heap += (size_of::<ErrorDetails>() + details.path.len() + details.message.len()) as u64 + EXCERPT;
        self.arena.add(Fault { error: DataError(Arc::new(details)), found: None, cause, buffer: place.buffer })
    }

    /// The error for `what`, which needs `size` bytes at the cursor and does not have them.
    #[cold]
    pub(super) fn overrun(&mut self, site: &Site, what: &str, size: u64) -> FaultId {
        let stream = self.arena[site.stream];
        let whole = stream.start == 0 && stream.end == self.memory.size(stream.buffer);
        let data =
            if whole { "the data".to_owned() } else { format!("its window of {}", bytes(stream.end - stream.start)) };
        let last = self.memory.origin(stream.buffer, stream.end.saturating_sub(1)..stream.end).range.end;
        let found = match stream.remaining() {
            _ if stream.end == 0 => "the data is empty".to_owned(),
            0 => format!("{data} ends at 0x{last:X}"),
            left => format!("{data} ends after {left}, at 0x{last:X}"),
        };
        let end = stream.position.saturating_add(size);
        let place = Node { buffer: stream.buffer, start: stream.position, end, ..Node::bare(Val::Null) };
        let message = format!("expected {} for {what}, but {found}", bytes(size));
        self.fault_in(Cause::Overrun(end.saturating_sub(stream.end)), site, &place, message)
    }

    /// The value in place of one that was read but is not what the schema asks for.
    #[cold]
    pub(super) fn reject(&mut self, site: &Site, found: Node, message: String) -> Node {
        let fault = self.fault_in(Cause::Other, site, &found, message);
        self.arena[fault].found = Some(found);
        Node { val: Val::Fault(fault), ..found }
    }

    /// The same error, about the bytes of `place` if it has any.
    #[cold]
    pub(crate) fn moved_to(&mut self, fault: FaultId, site: &Site, place: &Node) -> FaultId {
        let Fault { error, cause, .. } = self.arena[fault].clone();
        let moved = self.fault_in(cause, site, place, error.message.clone());
        error.help.iter().fold(moved, |moved, help| self.advise(moved, help))
    }

    /// The cursor at `position`, which may lie past the end of the data unless no cursor reaches it.
    #[inline]
    pub(super) fn cursor_at(&mut self, position: u64, site: &Site) -> Result<Cursor, FaultId> {
        let cursor = Cursor::at(position);
        if cursor.position() == position { Ok(cursor) } else { Err(self.starts_outside(position, site)) }
    }

    #[cold]
    pub(super) fn starts_outside(&mut self, position: u64, site: &Site) -> FaultId {
        let stream = self.arena[site.stream];
        let place = Node { buffer: stream.buffer, start: position, end: position, ..Node::bare(Val::Null) };
        let message = format!("this starts past the end of the data, which is at 0x{:X}", stream.end);
        self.fault_in(Cause::Overrun(position - stream.end), site, &place, message)
    }

    pub(crate) fn advise(&mut self, fault: FaultId, help: impl Into<String>) -> FaultId {
        Arc::make_mut(&mut self.arena[fault].error.0).help = Some(help.into());
        fault
    }

    /// The value that stands for an error.
    pub(crate) fn failed(&self, fault: FaultId) -> Node {
        let record = &self.arena[fault];
        let start = record.error.0.offset;
        Node { buffer: record.buffer, start, end: start, ..Node::bare(Val::Fault(fault)) }
    }

    /// All that there is to show of an outcome.
    #[inline]
    pub(super) fn salvage(&self, outcome: Outcome) -> Node {
        outcome.unwrap_or_else(|stop| stop.partial.unwrap_or_else(|| self.failed(stop.fault)))
    }

    /// False for a struct or an array that was cut short.
    pub(crate) fn is_whole(&self, node: &Node) -> bool {
        !matches!(node.val, Val::Struct(_) | Val::Array(_)) || self.fault_behind(node).is_none()
    }

    /// What stopped a value, or stopped it short.
    pub(crate) fn fault_behind(&self, node: &Node) -> Option<FaultId> {
        match node.val {
            Val::Fault(fault) | Val::Skipped(fault) => Some(fault),
            Val::Struct(frame) => self.arena[frame].fault,
            Val::Array(array) => self.arena[array].fault,
            _ => None,
        }
    }
}

/// "1 byte", "2 bytes".
pub(super) fn bytes(count: u64) -> String {
    if count == 1 { "1 byte".into() } else { format!("{count} bytes") }
}
