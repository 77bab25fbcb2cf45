//! Numbers, bits, padding and magic bytes.

use std::ops::Range;

use crate::bytes::encoding::to_hex;
use crate::interp::arena::{FaultId, Site};
use crate::interp::fault::Cause;
use crate::interp::{Machine, Node, Outcome, Val, number};
use crate::ir::{BitField, Endian, Expr, ShapeId, VarInt};

impl<'a> Machine<'a, '_> {
    /// Moves past `size` bytes, and gives them and their offset.
    #[inline]
    pub(super) fn take(&mut self, id: ShapeId, site: &Site, size: u64) -> Result<(&'a [u8], u64), FaultId> {
        let Range { start, end } = self.advance(id, site, size)?;
        Ok((self.memory.slice(self.arena[site.stream].buffer, start, end), start))
    }

    /// Moves past so many bytes without looking at them.
    #[inline]
    pub(super) fn advance(&mut self, id: ShapeId, site: &Site, size: u64) -> Result<Range<u64>, FaultId> {
        let stream = &mut self.arena[site.stream];
        stream.spare_bits = 0;
        let start = stream.position;
        if size > stream.remaining() {
            return Err(self.overrun(site, &format!("`{}`", self.program[id].label), size));
        }
        stream.position += size;
        Ok(start..start + size)
    }

    #[inline]
    pub(super) fn read_fixed(
        &mut self,
        id: ShapeId,
        site: &Site,
        size: u8,
        value: impl FnOnce(&[u8]) -> Val,
    ) -> Outcome {
        let (bytes, start) = self.take(id, site, size.into())?;
        Ok(self.node(value(bytes), id, site, start))
    }

    /// Reads an integer shape and gives its number a meaning.
    #[inline]
    pub(super) fn read_as(
        &mut self,
        id: ShapeId,
        site: &Site,
        of: ShapeId,
        meaning: impl FnOnce(i128) -> Val,
    ) -> Outcome {
        let node = self.read(of, site)?;
        Ok(node.val.number().map_or(node, |value| Node { val: meaning(value), shape: id, ..node }))
    }

    /// Reads an integer shape that says how many of something follow.
    pub(super) fn read_prefix(&mut self, id: ShapeId, site: &Site) -> Result<u64, FaultId> {
        let node = self.read(id, site).map_err(|stop| stop.fault)?;
        let node = self.need(node)?;
        let number = node.val.number().unwrap_or(-1);
        u64::try_from(number)
            .map_err(|_| self.fault_in(Cause::Other, site, &node, format!("the length is negative: {number}")))
    }

    pub(super) fn read_bit_field(&mut self, id: ShapeId, site: &Site, field: BitField) -> Outcome {
        if field.shared {
            let stream = &mut self.arena[site.stream];
            stream.position = stream.position.saturating_sub(field.unit.size.into());
        }
        self.read_fixed(id, site, field.unit.size, |bytes| number::bit_field(bytes, field, site.endian))
    }

    pub(super) fn read_bits(&mut self, id: ShapeId, site: &Site, count: &Expr, order: Endian) -> Outcome {
        let count = self.eval_size(count, site, "count of bits")?;
        let stream = self.arena[site.stream];
        let fresh = count.saturating_sub(stream.spare_bits.into()).div_ceil(8);
        self.take(id, site, fresh)?;
        let start = stream.position - u64::from(stream.spare_bits > 0);
        if count > 64 {
            self.arena[site.stream].spare_bits = ((fresh * 8 + u64::from(stream.spare_bits)) - count) as u8;
            let place = self.node(Val::Bytes { length: stream.position + fresh - start }, id, site, start);
            return Ok(self.reject(site, place, format!("cannot read {count} bits as one number: the most is 64")));
        }
        let bytes = self.memory.slice(stream.buffer, start, stream.position + fresh);
        let (value, left) = number::bits(bytes, stream.spare_bits, count, order);
        self.arena[site.stream].spare_bits = left;
        Ok(self.node(value, id, site, start))
    }

    pub(super) fn read_varint(&mut self, id: ShapeId, site: &Site, kind: VarInt) -> Outcome {
        let stream = self.arena[site.stream];
        let (value, size) = number::varint(self.memory.slice(stream.buffer, stream.position, stream.end), kind);
        let (_, start) = self.take(id, site, size)?;
        if let Some(value) = value {
            return Ok(self.node(value, id, site, start));
        }
        let place = self.node(Val::Null, id, site, start);
        let message = format!("this `{}` does not fit in 64 bits", self.program[id].label);
        Err(self.fault_in(Cause::Other, site, &place, message).into())
    }

    pub(super) fn read_padding(&mut self, id: ShapeId, site: &Site, size: &Expr) -> Outcome {
        let size = self.eval_size(size, site, "size")?;
        let (_, start) = self.take(id, site, size)?;
        Ok(self.node(Val::Absent, id, site, start))
    }

    pub(super) fn read_magic(&mut self, id: ShapeId, site: &Site, expected: &[u8]) -> Outcome {
        let length = expected.len() as u64;
        let (found, start) = self.take(id, site, length)?;
        let node = self.node(Val::Bytes { length }, id, site, start);
        if found == expected {
            return Ok(node);
        }
        Ok(self.reject(site, node, format!("expected the magic {}, found {}", spell(expected), spell(found))))
    }
}

/// Bytes in hex, with their text where most of them are printable.
fn spell(bytes: &[u8]) -> String {
    let hex = to_hex(bytes, " ");
    let printable = bytes.iter().filter(|byte| byte.is_ascii_graphic() || **byte == b' ').count();
    if printable * 2 >= bytes.len() { format!("\"{}\" ({hex})", bytes.escape_ascii()) } else { hex }
}
