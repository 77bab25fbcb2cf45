//! Emitting flat values straight from their bytes.

use super::{Emitter, Sink, Spot, Step};
use crate::interp::code::{Flat, FlatKind};
use crate::interp::{ArrayId, FrameId, Node, Places};
use crate::ir::{Endian, ShapeId};

/// The items of an array that are flat and lie in the data.
pub(super) struct FlatItems<'a> {
    pub(super) item: &'a Flat,
    pub(super) count: u64,
    start: u64,
    stride: u64,
    source: Source<'a>,
}

struct Source<'a> {
    buffer: &'a [u8],
    endian: Endian,
}

impl<'a, S: Sink> Emitter<'_, 'a, '_, S> {
    pub(super) fn flat_items(&self, array: ArrayId) -> Option<FlatItems<'a>> {
        let record = &self.machine.arena[array];
        let Places::Strided { start, stride: stride @ 1.., count } = record.places else { return None };
        let item = self.machine.flat(self.machine.array_shape(array)?.item)?;
        let buffer = self.machine.memory.contiguous(self.machine.arena[record.site.stream].buffer)?;
        Some(FlatItems { item, count, start, stride, source: Source { buffer, endian: record.site.endian } })
    }

    /// Gives a struct of a fixed size if it is flat, and says whether it gave all of it.
    #[inline(never)]
    pub(super) fn flat_struct(&mut self, node: &Node, frame: FrameId, step: Step) -> Option<bool> {
        let flat = (node.shape != Node::NO_SHAPE && !S::LOCATES).then(|| self.machine.flat(node.shape))??;
        let (record, memory) = (&self.machine.arena[frame], self.machine.memory);
        let (site, start) = (record.site, record.start);
        let source = Source { buffer: memory.contiguous(self.machine.arena[site.stream].buffer)?, endian: site.endian };
        Some(self.afford(flat.steps, &site).and_then(|()| self.flat_compound(flat, step, &source, start)).is_some())
    }

    #[inline(always)]
    pub(super) fn flat_item(&mut self, items: &FlatItems, index: u64) -> Option<()> {
        let start = (index < items.count).then(|| items.start + index * items.stride)?;
        self.flat(items.item, Step::item(index), &items.source, start)
    }

    #[inline(always)]
    fn flat(&mut self, flat: &Flat, step: Step, source: &Source, start: u64) -> Option<()> {
        let FlatKind::Number(number) = &flat.kind else { return self.flat_compound(flat, step, source, start) };
        let start = number.start(start)?;
        let spot = self.flat_spot(flat, step, start);
        self.sink.number(spot, number.at(source.buffer, start, source.endian)?);
        Some(())
    }

    #[inline(never)]
    fn flat_compound(&mut self, flat: &Flat, step: Step, source: &Source, start: u64) -> Option<()> {
        let spot = self.flat_spot(flat, step, start);
        match &flat.kind {
            FlatKind::Number(_) => return None,
            FlatKind::Content { size, trim, encoding } => {
                let bytes = source.buffer.get(start as usize..(start + size) as usize)?;
                let bytes = &bytes[..trim.kept(bytes)];
                match encoding {
                    Some(encoding) => self.sink.encoded(spot, *encoding, bytes)?,
                    None => self.bytes(spot, flat.shape, bytes)?,
                }
            }
            FlatKind::Struct(fields) => {
                self.sink.open(spot, false);
                for (index, (name, offset, field)) in fields.iter().enumerate() {
                    self.flat(field, Step::field(*name, index as u64), source, start + offset)?;
                }
                self.sink.close(false, fields.len() as u64);
            }
            FlatKind::Array { count, stride, item } => {
                self.sink.open(spot, true);
                for index in 0..*count {
                    self.flat(item, Step::item(index), source, start + index * stride)?;
                }
                self.sink.close(true, *count);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn flat_spot(&self, flat: &Flat, step: Step, start: u64) -> Spot<'a> {
        match S::LOCATES {
            true => Spot { step, type_name: &self.machine.program[flat.shape].label, offset: Some(start) },
            false => Spot::at(step),
        }
    }

    /// Gives up on bytes whose content a walk may show in their place.
    #[inline]
    pub(super) fn bytes(&mut self, spot: Spot, shape: ShapeId, bytes: &[u8]) -> Option<()> {
        let is_opened = self.machine.memory.contents.are_shown() && self.machine.program.may_hold(shape);
        (!is_opened).then(|| self.sink.bytes(spot, bytes))
    }
}
