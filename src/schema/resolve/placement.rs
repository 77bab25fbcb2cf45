//! Struct layout: sizes, alignments and the offsets of fields.

use rustc_hash::FxHashSet;

use super::{Resolver, deeper};
use crate::bytes::encoding::Encoding;
use crate::ir::{Endian, Expr, Extent, Length, Role, ShapeId, ShapeKind, StructId};
use crate::schema::syntax::Packing;

/// What has been measured, or is being measured.
#[derive(Default)]
pub(super) struct Sizes {
    shapes: FxHashSet<ShapeId>,
    structs: FxHashSet<StructId>,
}

/// A size where that is fixed, and an alignment.
type SizeAndAlign = (Option<u64>, u64);

impl Resolver<'_> {
    pub(super) fn place_all(&mut self) {
        for id in 0..self.program.structs.len() as u32 {
            self.place_fields(StructId(id));
        }
        for id in 0..self.program.shapes.len() as u32 {
            self.measure(ShapeId(id));
            if let ShapeKind::Window(window) = &mut self.program.shapes[id as usize].kind {
                window.eager |= self.foreign_position;
            }
        }
    }

    /// Every stored field of the structs in `id` must have been resolved.
    pub(super) fn measure(&mut self, id: ShapeId) -> SizeAndAlign {
        if self.sizes.shapes.insert(id) {
            let measure = deeper(|| self.measure_anew(id));
            let shape = self.shape_mut(id);
            (shape.size, shape.align) = measure;
        }
        (self.program[id].size, self.program[id].align)
    }

    fn measure_anew(&mut self, id: ShapeId) -> SizeAndAlign {
        let number = |size: u8| (Some(u64::from(size)), if size.is_power_of_two() { size.into() } else { 1 });
        match &self.program[id].kind {
            ShapeKind::Int(int) => number(int.size),
            ShapeKind::Float { size, .. } => number(*size),
            ShapeKind::Int128 { .. } => number(16),
            ShapeKind::Digits { extent: Extent::Size(size), .. } => (size.as_u64(), 1),
            // Its first part is a `u32`.
            ShapeKind::Text(Encoding::Uuid(Endian::Little)) => (None, 4),
            ShapeKind::BitField(field) if field.shared => (Some(0), 1),
            ShapeKind::BitField(field) => number(field.unit.size),
            ShapeKind::VarInt(_)
            | ShapeKind::Digits { .. }
            | ShapeKind::Bits { .. }
            | ShapeKind::Bytes
            | ShapeKind::Text(_)
            | ShapeKind::Unit { .. } => (None, 1),
            ShapeKind::Value(_) | ShapeKind::At { .. } | ShapeKind::Absent => (Some(0), 1),
            ShapeKind::Padding(size) => (size.as_u64(), 1),
            ShapeKind::Magic(bytes) => (Some(bytes.len() as u64), 1),
            &ShapeKind::Bool(inner)
            | &ShapeKind::Enum { of: inner, .. }
            | &ShapeKind::Checked { inner, .. }
            | &ShapeKind::Endian { inner, .. } => self.measure(inner),
            ShapeKind::Pointer(pointer) => self.measure(pointer.slot),
            &ShapeKind::Offset { inner, .. } => (None, self.measure(inner).1),
            &ShapeKind::Aligned { align, inner } => (None, self.measure(inner).1.max(align)),
            &ShapeKind::If { inner, .. } => {
                let (size, align) = self.measure(inner);
                (size.filter(|&size| size == 0), align)
            }
            &ShapeKind::Struct { id, .. } => {
                self.place_fields(id);
                let def = &self.program[id];
                (def.size.or(def.stride.as_ref().and_then(Expr::as_u64)), def.align)
            }
            ShapeKind::Array(array) => {
                let (count, prefix) = match &array.length {
                    Length::Count(count) => (count.as_u64(), None),
                    Length::Each(Expr::Range(from, to)) => {
                        (to.as_u64().zip(from.as_u64()).map(|(to, from)| to.saturating_sub(from)), None)
                    }
                    Length::Prefix(prefix) => (None, Some(*prefix)),
                    _ => (None, None),
                };
                let is_each = matches!(array.length, Length::Each(_));
                let (size, align) = self.measure(array.item);
                let total = size.zip(count).and_then(|(size, count)| size.checked_mul(count));
                let align = prefix.map_or(align, |prefix| self.measure(prefix).1);
                (if is_each && size == Some(0) { size } else { total }, align)
            }
            ShapeKind::Window(window) => {
                let (size, first) = match &window.extent {
                    Extent::Size(size) => (size.as_u64(), window.unpack.is_none().then_some(window.inner)),
                    Extent::Prefix(prefix) => (None, Some(*prefix)),
                    _ => (None, None),
                };
                (size, first.map_or(1, |first| self.measure(first).1))
            }
            ShapeKind::Switch(switch) => {
                let cases: Vec<_> = switch.cases.iter().map(|&(_, case)| case).chain(switch.default).collect();
                let measures = cases.into_iter().map(|case| self.measure(case));
                measures.reduce(|a, b| (a.0.filter(|_| a.0 == b.0), a.1.max(b.1))).unwrap_or((None, 1))
            }
        }
    }

    fn place_fields(&mut self, id: StructId) {
        let Some(instance) = self.instances.get(&id) else { return };
        if !self.sizes.structs.insert(id) {
            return;
        }
        let (packing, uses_position) = (instance.packing, instance.uses_position);
        self.group_bit_fields(id, packing.bits);
        let (mut cursor, mut end) = (Some(0), Some(0));
        let mut align = packing.least.unwrap_or(1);
        let mut padded = Vec::new();
        for slot in 0..self.program[id].fields.len() {
            let field = &self.program[id].fields[slot];
            if field.role != Role::Stored {
                continue;
            }
            let shape = field.shape;
            let (start, content) = match &self.program[shape].kind {
                ShapeKind::Offset { offset, inner } => (offset.as_u64(), *inner),
                &ShapeKind::Aligned { align, inner } => (round_up(cursor, align), inner),
                _ => (cursor, shape),
            };
            let (size, natural) = self.measure(content);
            let natural = required_alignment(natural, packing);
            align = align.max(natural);
            if let (&ShapeKind::Aligned { align: own, .. }, Some(true)) = (&self.program[shape].kind, packing.natural) {
                align = align.max(own);
            }
            // A field that says where it lies is taken at its word.
            let offset = if content == shape { round_up(start, natural) } else { start };
            if content == shape && natural > 1 && (offset.is_none() || offset != start) {
                padded.push((slot, natural));
            }
            let states_offset = self.states_offset(shape);
            let field = &mut self.program.structs[id.0 as usize].fields[slot];
            (field.offset, field.states_offset) = (offset, states_offset);
            cursor = offset.zip(size).and_then(|(offset, size)| offset.checked_add(size));
            end = end.zip(cursor).map(|(end, cursor)| end.max(cursor));
        }
        let size = match &self.program[id].stride {
            Some(stride) => end.and(stride.as_u64()),
            None => round_up(end, align),
        };
        let def = &mut self.program.structs[id.0 as usize];
        (def.size, def.align) = (size.filter(|_| !uses_position), align);
        if def.size.is_some() {
            self.drop_placing_wrappers(id);
            return;
        }
        for (slot, align) in padded {
            let shape = self.aligned(self.program[id].fields[slot].shape, align);
            self.program.structs[id.0 as usize].fields[slot].shape = shape;
        }
    }

    fn states_offset(&self, shape: ShapeId) -> bool {
        match self.program[shape].kind {
            ShapeKind::If { inner, .. } => self.states_offset(inner),
            ref kind => matches!(kind, ShapeKind::Offset { .. }),
        }
    }

    /// Where every field has its offset, nothing has to move the cursor.
    fn drop_placing_wrappers(&mut self, id: StructId) {
        let crate::ir::Program { structs, shapes, .. } = &mut *self.program;
        let def = &mut structs[id.0 as usize];
        for field in def.fields.iter_mut().filter(|field| field.role == Role::Stored) {
            if let ShapeKind::Offset { inner, .. } | ShapeKind::Aligned { inner, .. } =
                shapes[field.shape.0 as usize].kind
                && def.kind == crate::ir::StructKind::Record
            {
                field.shape = inner;
            }
        }
    }

    /// `shape`, after padding. A field that is absent has none.
    fn aligned(&mut self, shape: ShapeId, align: u64) -> ShapeId {
        match &self.program[shape].kind {
            ShapeKind::If { condition, inner } => {
                let (condition, inner) = (condition.clone(), *inner);
                let inner = deeper(|| self.aligned(inner, align));
                self.wrap(inner, ShapeKind::If { condition, inner })
            }
            ShapeKind::Offset { .. } | ShapeKind::Aligned { .. } => shape,
            _ => self.wrap(shape, ShapeKind::Aligned { align, inner: shape }),
        }
    }
}

fn required_alignment(natural: u64, packing: Packing) -> u64 {
    if packing.natural == Some(true) { natural.min(packing.greatest.unwrap_or(natural)) } else { 1 }
}

fn round_up(offset: Option<u64>, align: u64) -> Option<u64> {
    offset?.checked_next_multiple_of(align)
}
