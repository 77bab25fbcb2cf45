//! Works out offsets by the native language's rules, and pads a struct to match its source.

use std::collections::HashMap;

use super::model::{Count, Field, Struct, Type, Width};

/// The greatest size or offset that is believed. Sums of them, even in bits, stay in range.
pub(super) const MAX_SIZE: u64 = 1 << 40;

/// A value for each [`Width`], indexed by `width as usize`.
pub(super) type PerWidth<T> = [T; 2];

#[derive(Debug, Clone, Copy)]
pub(super) struct SizeAlign {
    /// None if it depends on the data.
    pub(super) size: Option<u64>,
    pub(super) align: u64,
}

/// The sizes and alignments of the user's types.
#[derive(Debug, Default)]
pub(super) struct TypeSizes(HashMap<String, PerWidth<SizeAlign>>);

impl TypeSizes {
    pub(super) fn define(&mut self, name: &str, type_sizes: PerWidth<SizeAlign>) {
        self.0.insert(name.into(), type_sizes);
    }

    pub(super) fn alias(&mut self, name: &str, ty: &Type) {
        self.define(name, Width::ALL.map(|width| self.of(ty, width)));
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(super) fn of(&self, ty: &Type, width: Width) -> SizeAlign {
        let scalar = |size: u64| SizeAlign { size: Some(size), align: if size.is_power_of_two() { size } else { 1 } };
        let unknown = SizeAlign { size: None, align: 1 };
        match ty {
            Type::Int { size, .. } | Type::Float(size) => scalar(*size),
            Type::Ordered(number, _) => self.of(number, width),
            Type::Bool | Type::Char => scalar(1),
            Type::Usize | Type::Pointer(_) => scalar(width.bytes()),
            Type::Bytes(Count::Fixed(size)) | Type::Pad(size) => SizeAlign { size: Some(*size), align: 1 },
            Type::Void | Type::CString | Type::Bytes(_) => unknown,
            Type::Named(name) => self.0.get(name).map_or(unknown, |both| both[width as usize]),
            Type::Array(item, count) => {
                let item = self.of(item, width);
                let size = match count {
                    Count::Fixed(count) => item.size.and_then(|size| size.checked_mul(*count)),
                    _ => None,
                };
                SizeAlign { size: size.filter(|&size| size <= MAX_SIZE), ..item }
            }
        }
    }
}

/// A field, and where its source says that it lies.
pub(super) struct StatedField {
    pub(super) field: Field,
    pub(super) offsets: PerWidth<Option<u64>>,
}

/// Lays out the structs of one schema.
#[derive(Debug)]
pub(super) struct Layout {
    pub(super) widths: Vec<Width>,
    pub(super) natural: bool,
    pub(super) type_sizes: TypeSizes,
}

/// How far a struct has been laid out for one width.
#[derive(Clone, Copy)]
struct Cursor {
    end: Option<u64>,
    align: u64,
}

impl Cursor {
    const START: Self = Self { end: Some(0), align: 1 };

    fn next_offset(self, align: u64) -> Option<u64> {
        self.end.map(|end| end.next_multiple_of(align))
    }

    fn advance(&mut self, extent: SizeAlign) -> Option<u64> {
        let offset = self.next_offset(extent.align);
        self.end = offset.zip(extent.size).map(|(at, size)| at + size).filter(|&end| end <= MAX_SIZE);
        self.align = self.align.max(extent.align);
        offset
    }
}

impl Layout {
    fn size_align_in(&self, def: &Struct, field: &Field, width: Width) -> SizeAlign {
        let extent = self.type_sizes.of(&field.ty, width);
        let limit = if self.natural && !def.packed { def.pack.unwrap_or(u64::MAX) } else { 1 };
        SizeAlign { align: extent.align.min(limit), ..extent }
    }

    /// Each field's offset, and the size and alignment of the whole.
    pub(super) fn measure(&self, def: &Struct, width: Width) -> (Vec<Option<u64>>, SizeAlign) {
        let mut cursor = Cursor { align: def.least_align.unwrap_or(1), ..Cursor::START };
        let offsets = def.fields.iter().map(|field| match field.at {
            _ if !field.is_in(width) => None,
            Some(at) => Some(at),
            None => cursor.advance(self.size_align_in(def, field, width)),
        });
        let offsets = offsets.collect();
        (offsets, SizeAlign { size: def.size.or(cursor.next_offset(cursor.align)), align: cursor.align })
    }

    pub(super) fn define(&mut self, name: &str, def: &Struct) {
        self.type_sizes.define(name, Width::ALL.map(|width| self.measure(def, width).1));
    }

    /// Fills the empty struct `def` so that its fields lie where the source says, and it has at
    /// least the size `sizes`. Where alignment would move a field too far, the struct is packed.
    pub(super) fn fit(&self, def: Struct, fields: &[StatedField], sizes: PerWidth<Option<u64>>) -> Struct {
        let (aligned, overshot) = self.pad(def.clone(), fields, sizes);
        if overshot { self.pad(Struct { packed: true, pack: None, ..def }, fields, sizes).0 } else { aligned }
    }

    fn pad(&self, mut def: Struct, fields: &[StatedField], sizes: PerWidth<Option<u64>>) -> (Struct, bool) {
        let mut cursors = [Cursor::START; 2];
        let mut overshot = false;
        for StatedField { field, offsets } in fields {
            let mut field = field.clone();
            let widths: Vec<_> = self.widths.iter().copied().filter(|&width| field.is_in(width)).collect();
            let mut gaps = [0; 2];
            for &width in &widths {
                let (cursor, wanted) = (cursors[width as usize], offsets[width as usize]);
                let (Some(end), Some(wanted)) = (cursor.end, wanted) else { continue };
                let align = self.size_align_in(&def, &field, width).align;
                if wanted < end {
                    field.at = offsets.iter().flatten().all(|&other| other == wanted).then_some(wanted);
                } else if wanted % align != 0 {
                    overshot = true;
                } else if wanted > end.next_multiple_of(align) {
                    gaps[width as usize] = wanted - end;
                }
            }
            if field.at.is_none() {
                if self.widths.len() == 2 && offsets[1].is_none() && field.only.is_none() {
                    gaps[1] = gaps[0];
                }
                self.push_padding(&mut def, gaps, &mut cursors);
                for width in widths {
                    cursors[width as usize].advance(self.size_align_in(&def, &field, width));
                }
            }
            def.fields.push(field);
        }

        let tails = [0, 1].map(|i| match (cursors[i].end, sizes[i]) {
            (Some(end), Some(size)) if size > end.next_multiple_of(cursors[i].align) => size - end,
            _ => 0,
        });
        if self.widths.len() == 2 && tails[0] != tails[1] && sizes[0] == sizes[1] {
            def.size = sizes[0];
        } else {
            let tails = if self.widths.len() == 2 && sizes[1].is_none() { [tails[0]; 2] } else { tails };
            self.push_padding(&mut def, tails, &mut cursors);
        }
        (def, overshot)
    }

    fn push_padding(&self, def: &mut Struct, gaps: PerWidth<u64>, cursors: &mut PerWidth<Cursor>) {
        let is_shared = self.widths.len() == 1 || gaps[0] == gaps[1];
        for (index, &width) in self.widths.iter().enumerate() {
            let gap = gaps[width as usize];
            cursors[width as usize].advance(SizeAlign { size: Some(gap), align: 1 });
            if gap > 0 && (index == 0 || !is_shared) {
                let only = (!is_shared).then_some(width);
                def.fields.push(Field { only, ..Field::new("", Type::Pad(gap)) });
            }
        }
    }
}
