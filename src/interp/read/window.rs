//! Windows: bytes that are marked off, trimmed and perhaps unpacked, and text and bytes in them.

use std::ops::Range;

use super::packed::Content;
use crate::bytes::encoding::to_hex;
use crate::interp::arena::{Cursor, FaultId, Site, Stream};
use crate::interp::fault::Cause;
use crate::interp::{Machine, Node, Outcome, Val};
use crate::ir::{Extent, ShapeId, ShapeKind, Terminator, Trim, Window};

impl Machine<'_, '_> {
    pub(super) fn read_window(&mut self, id: ShapeId, window: &Window, site: &Site) -> Outcome {
        let first = self.arena[site.stream].position;
        let Range { start, end } = match &window.extent {
            Extent::Size(size) => {
                let size = self.eval_size(size, site, "size")?;
                self.advance(id, site, size)?
            }
            Extent::Prefix(prefix) => {
                let size = self.read_prefix(*prefix, site)?;
                self.advance(id, site, size)?
            }
            Extent::Rest | Extent::Stream => {
                let stream = self.arena[site.stream];
                if first > stream.end {
                    return Err(self.starts_outside(first, site).into());
                }
                let unpack = window.unpack.as_ref().filter(|_| matches!(window.extent, Extent::Stream));
                let length = unpack.and_then(|unpack| self.stream_length(unpack, site));
                self.advance(id, site, length.unwrap_or(stream.remaining()))?
            }
            Extent::Until(terminator) => {
                let (length, taken) = self.find_end(terminator, site)?;
                self.advance(id, site, taken)?;
                first..first + length
            }
        };
        let mut length = end - start;
        if window.trim.terminator.is_some() || window.trim.padding.is_some() {
            self.spend(length / 256, site)?;
            length = window.trim.kept(self.memory.slice(self.arena[site.stream].buffer, start, end)) as u64;
        }
        let place = self.node(Val::Bytes { length }, id, site, start);
        let place = Node { end: place.end.max(start + length), ..place };
        if window.unpack.is_none() && matches!(self.program[window.inner].kind, ShapeKind::Bytes | ShapeKind::Text(_)) {
            return Ok(self.content(window.inner, place, site));
        }
        let link = self.defer(id, site, place, place);
        if window.eager {
            self.follow(link, crate::interp::Keep::Yes);
        }
        Ok(link)
    }

    /// The length of the run before a terminator, and how far to move on.
    pub(super) fn find_end(&mut self, terminator: &Terminator, site: &Site) -> Result<(u64, u64), FaultId> {
        let stream = self.arena[site.stream];
        let rest = self.memory.slice(stream.buffer, stream.position, stream.end);
        let found = terminator.run_in(rest);
        self.spend(found.map_or(rest.len() as u64, |(length, _)| length) / 256, site)?;
        match found {
            Some(run) => Ok(run),
            None if terminator.required => {
                let hex = to_hex(&terminator.bytes, "");
                let message =
                    format!("expected the terminator {hex}, but the data ends without one, at 0x{:X}", stream.end);
                Err(self.fault_of(Cause::Overrun(1), site, message))
            }
            None => Ok((rest.len() as u64, rest.len() as u64)),
        }
    }

    /// All that is left of the data, as bytes or text.
    pub(super) fn read_rest(&mut self, id: ShapeId, site: &Site) -> Node {
        let stream = self.arena[site.stream];
        self.arena[site.stream].seek(Cursor::at(stream.end.max(stream.position)));
        let place = self.node(Val::Bytes { length: stream.remaining() }, id, site, stream.position);
        self.content(id, place, site)
    }

    /// `place`, a bytes value, as the `Bytes` or `Text` shape `id` takes it.
    #[inline]
    fn content(&mut self, id: ShapeId, place: Node, site: &Site) -> Node {
        let ShapeKind::Text(encoding) = self.program[id].kind else { return place };
        let bytes = self.memory.content(&place);
        if let Err(fault) = self.spend(bytes.len() as u64 / 256, site) {
            return Node { val: Val::Fault(fault), ..place };
        }
        if encoding.is_valid(bytes) {
            return Node { val: Val::Text { encoding, length: bytes.len() as u64 }, ..place };
        }
        let rejected = self.reject(site, place, format!("these bytes are not {} text", encoding.name()));
        if let Val::Fault(fault) = rejected.val {
            self.advise(fault, "name the text's encoding with `encoding:`; `latin1` takes any bytes");
        }
        rejected
    }

    pub(super) fn open_window(
        &mut self,
        window: &Window,
        place: &Node,
        stored: Node,
        site: &Site,
    ) -> Result<Node, FaultId> {
        let Val::Bytes { length } = stored.val else { return Ok(stored) };
        let content = match &window.unpack {
            Some(unpack) => self.unpack(unpack, &stored, length, site)?,
            None => Content::Stored,
        };
        let (stream, end) = match content {
            Content::Stored => (Stream::over(stored.buffer, stored.start, stored.start + length), place.end),
            Content::Whole(buffer) | Content::Cut(buffer, _) => {
                let end = self.memory.bytes(buffer).len() as u64;
                (Stream::over(buffer, 0, end), end)
            }
        };
        let node = self.read_all_of(stream, end, window.inner, site);
        let Content::Cut(_, message) = content else { return Ok(node) };
        let fault = self.fault_in(Cause::Other, site, &stored, message);
        let found = self.follow(node, crate::interp::Keep::Yes);
        self.arena[fault].found = Some(found).filter(|found| !matches!(found.val, Val::Fault(_)));
        Err(fault)
    }

    /// Reads `inner` with `stream` as its data. A struct or an array there is taken to reach to `end`.
    pub(super) fn read_all_of(&mut self, stream: Stream, end: u64, inner: ShapeId, site: &Site) -> Node {
        let inside = Site { stream: self.arena.add(stream), ..*site };
        let outcome = self.read(inner, &inside);
        let mut node = self.salvage(outcome);
        if node.buffer == stream.buffer
            && node.start == stream.start
            && matches!(node.val, Val::Struct(_) | Val::Array(_))
        {
            node.end = end;
            if let Val::Struct(frame) = node.val {
                self.arena[frame].end = end;
            }
        }
        node
    }
}

impl Terminator {
    /// The length of the run that it ends in `bytes`, and how far to move on.
    #[inline]
    pub(in crate::interp) fn run_in(&self, bytes: &[u8]) -> Option<(u64, u64)> {
        let at = self.find(bytes)?;
        let through = |wanted: bool| (at + if wanted { self.bytes.len() } else { 0 }) as u64;
        Some((through(self.include), through(self.consume)))
    }

    #[inline]
    fn find(&self, bytes: &[u8]) -> Option<usize> {
        match *self.bytes {
            [] => None,
            [byte] => memchr::memchr(byte, bytes),
            ref wide => bytes.chunks_exact(wide.len()).position(|unit| unit == wide).map(|index| index * wide.len()),
        }
    }
}

impl Trim {
    /// How many of the bytes are left after trimming.
    #[inline]
    pub(crate) fn kept(&self, bytes: &[u8]) -> usize {
        if let Some(terminator) = &self.terminator
            && let Some(at) = terminator.find(bytes)
        {
            return at + if terminator.include { terminator.bytes.len() } else { 0 };
        }
        match self.padding {
            Some(padding) => bytes.iter().rposition(|&byte| byte != padding).map_or(0, |last| last + 1),
            None => bytes.len(),
        }
    }
}
