//! `at` and `in`: values that are read away from the cursor, perhaps in other data or in pieces.

use crate::interp::arena::{Cursor, FaultId, Site, Stream, StreamId};
use crate::interp::{Datum, Keep, Machine, Node, Piece, Val};
use crate::ir::{Expr, ShapeId};

impl Machine<'_, '_> {
    pub(super) fn read_elsewhere(
        &mut self,
        offset: Option<&Expr>,
        data: Option<&Expr>,
        inner: ShapeId,
        site: &Site,
    ) -> Node {
        match self.locate(offset, data, site) {
            Ok(Some((stream, cursor))) => self.read_at(cursor, inner, &Site { stream, ..*site }),
            Ok(None) => Node::bare(Val::Null),
            Err(fault) => self.failed(fault),
        }
    }

    /// The place that `at` and `in` name; none where the data to read in is null.
    fn locate(
        &mut self,
        offset: Option<&Expr>,
        data: Option<&Expr>,
        site: &Site,
    ) -> Result<Option<(StreamId, Cursor)>, FaultId> {
        let stream = match data {
            Some(data) => {
                let data = self.eval(data, site)?;
                let Some(stream) = self.stream_of(data, site)? else { return Ok(None) };
                stream
            }
            None => site.stream,
        };
        let offset = offset.map_or(Ok(0), |offset| self.eval_size(offset, site, "offset"))?;
        Ok(Some((stream, self.cursor_at(self.arena[stream].start.saturating_add(offset), &Site { stream, ..*site })?)))
    }

    fn stream_of(&mut self, data: Datum, site: &Site) -> Result<Option<StreamId>, FaultId> {
        let stream = match data {
            Datum::Node(Node { val: Val::Struct(frame), .. }) => return Ok(Some(self.arena[frame].site.stream)),
            Datum::Node(Node { val: Val::Bytes { length }, buffer, start, .. }) => {
                Stream::over(buffer, start, start + length)
            }
            other => match self.plain(other) {
                Datum::Null => return Ok(None),
                Datum::Stream(stream) => return Ok(Some(stream)),
                other if self.is_list_of_pieces(&other, site)? => self.join_pieces(&other, site)?,
                other => {
                    let Piece { buffer, range } = self.computed_piece(&other, site)?;
                    Stream::over(buffer, range.start, range.end)
                }
            },
        };
        Ok(Some(self.arena.add(stream)))
    }

    fn computed_piece(&mut self, value: &Datum, site: &Site) -> Result<Piece, FaultId> {
        let bytes = self.bytes_of(value, site)?.into_owned();
        let range = 0..bytes.len() as u64;
        Ok(Piece { buffer: self.memory.keep(bytes).ok_or_else(|| self.too_much_unpacked(site))?, range })
    }

    /// Whether a plain value is a list of anything but numbers, which are the bytes themselves.
    pub(crate) fn is_list_of_pieces(&mut self, list: &Datum, site: &Site) -> Result<bool, FaultId> {
        let is_list = matches!(list, Datum::List(_) | Datum::Node(Node { val: Val::Array(_), .. }));
        Ok(is_list && (self.length_of(list, site)? == 0 || self.item_of(list, 0, Keep::Yes)?.number().is_none()))
    }

    /// A list of bytes values as one run. Those that are null are left out.
    fn join_pieces(&mut self, list: &Datum, site: &Site) -> Result<Stream, FaultId> {
        let start = self.struct_start(site);
        let (mut pieces, mut empty) =
            (Vec::new(), Piece { buffer: self.arena[site.stream].buffer, range: start..start });
        for index in 0..self.whole_length(list, site)? {
            let mark = self.arena.mark();
            let piece = self.piece(list, index, site);
            if piece.is_ok() {
                self.arena.release(mark)
            } else {
                self.arena.retain(mark)
            }
            let Some(piece) = piece? else { continue };
            let before = pieces.len();
            pieces.extend(self.memory.locate(piece.buffer, piece.range.clone()).filter(|part| part.len() > 0));
            self.spend(1 + (pieces.len() - before) as u64, site)?;
            self.has_room(size_of_val(pieces.as_slice()), site)?;
            empty = piece;
        }
        if let [] | [_] = pieces[..] {
            let Piece { buffer, range } = pieces.pop().unwrap_or(empty);
            return Ok(Stream::over(buffer, range.start, range.end));
        }
        let buffer = self.memory.join(pieces).ok_or_else(|| self.too_much_unpacked(site))?;
        Ok(Stream::over(buffer, 0, self.memory.size(buffer)))
    }

    fn piece(&mut self, list: &Datum, index: u64, site: &Site) -> Result<Option<Piece>, FaultId> {
        let item = self.item_of(list, index, Keep::No)?;
        match self.plain(item) {
            Datum::Null => Ok(None),
            Datum::Node(Node { val: Val::Bytes { length }, buffer, start, .. }) => {
                Ok(Some(Piece { buffer, range: start..start + length }))
            }
            bytes @ Datum::Bytes(_) => self.computed_piece(&bytes, site).map(Some),
            other => {
                let fault = self.mismatch(site, "bytes for each piece in `in`", &other);
                Err(self.advise(fault, "read each piece as `bytes[n]`, or take its `_bytes`"))
            }
        }
    }
}
