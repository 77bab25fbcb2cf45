//! Lays out a struct or union as gcc does, and describes it so that the schema's rules agree.

use super::Result;
use super::attribute::Attributes;
use super::declare::{Header, unknown_type};
use crate::author::import::ImportError;
use crate::author::import::layout::{MAX_SIZE, SizeAlign, StatedField};
use crate::author::import::model::{Count, Field, Struct, Type};
use crate::author::import::names::Scope;

pub(super) struct Record {
    pub(super) is_union: bool,
    pub(super) attributes: Attributes,
    pub(super) pack: Option<u64>,
    pub(super) doc: String,
    /// The size that a comment gives.
    pub(super) stated_size: Option<u64>,
    pub(super) members: Vec<Member>,
}

pub(super) struct Member {
    pub(super) field: Field,
    pub(super) bits: Option<u64>,
    pub(super) attributes: Attributes,
    pub(super) line: usize,
    /// The offset that a comment gives.
    pub(super) stated_offset: Option<u64>,
}

/// A member, and the bits that the compiler gives it.
struct Placement {
    member: Member,
    start: u64,
    end: u64,
}

impl Header<'_> {
    pub(super) fn define_record(&mut self, key: &str, mut record: Record) -> Result<()> {
        self.size_unknown_members(key, &mut record)?;
        self.name_members(&mut record);
        let is_flexible = |member: &&Member| self.layout.type_sizes.of(&member.field.ty, self.width).size.is_none();
        if let Some(Member { field, .. }) =
            record.members.iter().rev().skip(1).find(is_flexible).filter(|_| !record.is_union)
        {
            let remark =
                format!(".{}: has a flexible array, which takes the bytes of the members after it", field.name);
            self.remarks.push((key.into(), remark));
        }
        let (placements, size, align) = self.place(&mut record)?;
        self.compare_with_comments(key, &placements, size, record.stated_size);

        let packed = record.attributes.packed || record.pack == Some(1);
        let def = Struct { doc: record.doc, packed, pack: record.pack.filter(|_| !packed), ..Struct::default() };
        let def = if record.is_union {
            self.union(key, placements, Struct { size: Some(size), ..def }, align)
        } else {
            let fields = self.fields(key, placements, size);
            let fitted = self.layout.fit(def.clone(), &fields, [Some(size); 2]);
            match self.layout.measure(&fitted, self.width).1.size {
                Some(found) if found != size => {
                    self.layout.fit(Struct { packed: true, pack: None, ..def }, &fields, [Some(size); 2])
                }
                _ => fitted,
            }
        };
        self.c_sizes.define(key, [SizeAlign { size: Some(size), align }; 2]);
        self.layout.define(key, &def);
        self.schema.structs.insert(key.into(), def);
        Ok(())
    }

    /// A flexible array takes no room.
    fn extent(&self, ty: &Type) -> SizeAlign {
        match ty {
            Type::Array(item, Count::ToEnd) => self.extent(&item.clone().array(Count::Fixed(0))),
            _ => self.c_sizes.of(ty, self.width),
        }
    }

    /// Makes bytes of each member whose type is in some other header, if comments give its size.
    fn size_unknown_members(&mut self, key: &str, record: &mut Record) -> Result<()> {
        // Methods take no room.
        record.members.retain(|member| member.field.ty != Type::Void);
        let mut next = record.stated_size;
        for member in record.members.iter_mut().rev() {
            if self.extent(&member.field.ty).size.is_none() {
                let written = member.field.ty.to_string();
                let size = next.zip(member.stated_offset).and_then(|(next, offset)| next.checked_sub(offset));
                let size = size.filter(|&size| size > 0).ok_or_else(|| unknown_type(&written).at(member.line))?;
                (member.field.ty, member.field.inline) = (Type::bytes(size), false);
                let remark = format!(
                    ".{}: `{written}` is not defined here; the comments give it {size} bytes",
                    member.field.name
                );
                self.remarks.push((key.into(), remark));
            }
            next = member.stated_offset;
        }
        Ok(())
    }

    fn name_members(&self, record: &mut Record) {
        let mut scope = Scope::default().reserving(record.members.iter().map(|member| member.field.name.as_str()));
        for Member { field, .. } in &mut record.members {
            if field.inline {
                let inner = field.ty.base_name().and_then(|key| self.schema.structs.get(key));
                field.name = if inner.is_some_and(|def| def.size.is_some()) { "union" } else { "struct" }.into();
            }
            if !field.name.is_empty() {
                field.name = scope.claim_for(&field.name, "unk");
            }
            // A lone `char` is a number far more often than a letter.
            if field.ty == Type::Char {
                field.ty = Type::Int { signed: true, size: 1 };
            }
        }
    }

    /// The System V rules. Gives the members' places, and the size and alignment of the whole.
    fn place(&self, record: &mut Record) -> Result<(Vec<Placement>, u64, u64)> {
        let (mut placements, mut end, mut record_align) = (Vec::new(), 0_u64, record.attributes.align.unwrap_or(1));
        for member in std::mem::take(&mut record.members) {
            let extent = self.extent(&member.field.ty);
            let type_bits = 8 * extent.size.unwrap_or(0);
            // For a bit field, `#pragma pack` overrides the attribute.
            let packed = (record.attributes.packed || member.attributes.packed)
                && (member.bits.is_none() || record.pack.is_none());
            let limit = record.pack.unwrap_or(u64::MAX);
            let align = member.attributes.align.unwrap_or(1).max(if packed { 1 } else { extent.align }).min(limit);
            let next = if record.is_union { 0 } else { end };
            let start = match member.bits {
                None => next.next_multiple_of(8 * align),
                Some(bits) if bits > type_bits || self.integer(&member.field.ty).is_none() => {
                    let message = format!("`{}` cannot hold a bit field of {bits} bits", member.field.ty);
                    return Err(ImportError::new(message).at(member.line));
                }
                Some(0) => next.next_multiple_of(8 * extent.align),
                Some(bits) => {
                    let next =
                        member.attributes.align.map_or(next, |align| next.next_multiple_of(8 * align.min(limit)));
                    let straddles = next % (8 * extent.align) + bits > type_bits;
                    if straddles && !packed && record.pack.is_none() {
                        next.next_multiple_of(8 * extent.align)
                    } else {
                        next
                    }
                }
            };
            let placement = Placement { start, end: start + member.bits.unwrap_or(type_bits), member };
            end = end.max(placement.end);
            if end > 8 * MAX_SIZE {
                return Err(
                    ImportError::new(format!("this struct is larger than {MAX_SIZE} bytes")).at(placement.member.line)
                );
            }
            // A bit field with no name only takes room.
            if !placement.member.field.name.is_empty() {
                record_align = record_align.max(align);
                placements.push(placement);
            }
        }
        Ok((placements, end.div_ceil(8).next_multiple_of(record_align), record_align))
    }

    /// Notes the first offset that differs from its comment, since the rest follow from it.
    fn compare_with_comments(&mut self, key: &str, placements: &[Placement], size: u64, stated_size: Option<u64>) {
        let mut remarks: Vec<String> = Vec::new();
        for Placement { member, start, .. } in placements.iter().filter(|placement| placement.member.bits.is_none()) {
            if let Some(stated) = member.stated_offset.filter(|&stated| stated != start / 8) {
                remarks.push(format!(
                    ".{}: lies at {:#X}, but its comment says {stated:#X}",
                    member.field.name,
                    start / 8
                ));
            }
        }
        if let Some(stated) = stated_size.filter(|&stated| stated != size) {
            remarks.push(format!(": takes {size} bytes, but its comment says {stated}"));
        }
        self.disagreements += remarks.len();
        self.remarks.extend(remarks.into_iter().next().map(|remark| (key.to_owned(), remark)));
    }

    fn union(&mut self, key: &str, placements: Vec<Placement>, mut def: Struct, align: u64) -> Struct {
        def.least_align = Some(align).filter(|&align| align > 1 && !def.packed);
        for Placement { member, end, .. } in placements {
            let mut field = Field { at: Some(0), ..member.field };
            if let Some(bits) = member.bits {
                field.ty = Type::unsigned(end.div_ceil(8).next_power_of_two());
                self.remarks.push((key.into(), format!(".{}: only the low {bits} bits are its own", field.name)));
            }
            def.fields.push(field);
        }
        def
    }

    /// The fields of a struct, with its bit fields gathered into the integers that hold them.
    fn fields(&mut self, key: &str, placements: Vec<Placement>, size: u64) -> Vec<StatedField> {
        let (mut fields, mut rest, mut end) = (Vec::new(), &placements[..], 0);
        while let [first, ..] = rest {
            let run = rest.iter().take_while(|placement| placement.member.bits.is_some()).count();
            let (field, offset, used) = if run == 0 {
                end = first.end / 8;
                (first.member.field.clone(), first.start / 8, 1)
            } else {
                let limit = rest.get(run).map_or(size, |next| next.start / 8);
                let (offset, size, used) = self.unit(&rest[..run], end, limit);
                end = offset + size;
                (self.split_unit(key, &rest[..used], offset, size, used < run), offset, used)
            };
            fields.push(StatedField { field, offsets: [Some(offset); 2] });
            rest = &rest[used..];
        }
        fields
    }

    /// Chooses the bytes between `from` and `limit` that hold the first bit fields of `run`.
    /// Gives the offset and size of this storage unit, and the number of bit fields in it.
    ///
    /// ```text
    /// unsigned a:4, b:8;            a u32, as declared
    /// unsigned a:4, b:8; char c;    a u16, since gcc puts `c` at offset 2
    /// ```
    fn unit(&self, run: &[Placement], from: u64, limit: u64) -> (u64, u64, usize) {
        let first = run[0].start / 8;
        let held = |offset: u64, size: u64| {
            let count = run.iter().take_while(|placement| placement.start < 8 * (offset + size)).count();
            let is_whole = offset >= from && offset + size <= limit && run[count - 1].end <= 8 * (offset + size);
            is_whole.then_some((offset, size, count))
        };
        let declared = self.extent(&run[0].member.field.ty).size.unwrap_or(1);
        let aligned = [declared, 1, 2, 4, 8].into_iter().map(|size| (first - first % size, size));
        let unaligned = [2, 3, 4, 8].into_iter().chain(5..limit - first).map(|size| (first, size));
        let found = aligned.chain(unaligned).find_map(|(offset, size)| held(offset, size));
        found.unwrap_or((first, limit - first, run.len()))
    }

    fn split_unit(&mut self, key: &str, placements: &[Placement], offset: u64, size: u64, fill: bool) -> Field {
        if !matches!(size, 1..=4 | 8) {
            let name = &placements[0].member.field.name;
            let parts = placements
                .iter()
                .map(|placement| format!("{}:{}", placement.member.field.name, placement.end - placement.start));
            let doc = format!("The bit fields {}", parts.collect::<Vec<_>>().join(", "));
            self.remarks
                .push((key.into(), format!(".{name}: these bit fields fit no one integer; wrote bytes[{size}]")));
            return Field { doc, ..Field::new(name, Type::bytes(size)) };
        }
        let mut unit = Field::new("", Type::unsigned(size));
        let spare = |bits| (bits > 0).then(|| (Field::new("", Type::unsigned(size)), bits));
        let mut next = 8 * offset;
        for Placement { member, start, end } in placements {
            let declared = &member.field.ty;
            let is_enum = declared.base_name().is_some_and(|key| self.schema.enums.contains_key(key));
            let ty = match self.integer(declared) {
                Some(Type::Int { size: stored, .. }) if stored == size && (is_enum || *declared == Type::Bool) => {
                    declared.clone()
                }
                stored => Type::Int { signed: matches!(stored, Some(Type::Int { signed: true, .. })), size },
            };
            unit.bits.extend(spare(start - next));
            unit.bits.push((Field { ty, ..member.field.clone() }, end - start));
            next = *end;
        }
        // Spare bits at the end are written only to keep the next bit field out of them.
        unit.bits.extend(spare(8 * (offset + size) - next).filter(|_| fill));
        unit
    }
}
