//! Gathers rows such as `u16:12` into storage units: the integers that bit fields share.

use crate::author::import::layout::StatedField;
use crate::author::import::model::{Field, Type, Width};

/// An integer of `size` bytes whose lowest `bits` are `field`. It goes by that field's name.
pub(super) fn start_unit(field: Field, bits: u64, size: u64) -> Field {
    let unit = Field::new(field.name.clone(), Type::unsigned(size));
    Field { bits: vec![(field, bits)], ..unit }
}

/// Whether a bit field that is cut from `size` bytes, and stated to lie at `offset`, belongs in `unit`.
pub(super) fn joins(unit: &StatedField, bits: u64, size: u64, offset: Option<u64>, width: Width) -> bool {
    let start = unit.offsets[width as usize];
    let is_inside = start.zip(offset).is_none_or(|(start, offset)| (start..start + size).contains(&offset));
    unit.field.ty == Type::unsigned(size) && bits <= spare_bits(&unit.field) && is_inside
}

fn spare_bits(unit: &Field) -> u64 {
    match unit.ty {
        Type::Int { size, .. } if !unit.bits.is_empty() => 8 * size - unit.bits.iter().map(|part| part.1).sum::<u64>(),
        _ => 0,
    }
}

/// Adjusts a finished struct's storage units, so that the schema packs its bit fields as the table does.
pub(super) fn finish_units(fields: &mut [Field]) {
    let mut precedes_bits = false;
    for unit in fields.iter_mut().rev() {
        // A bit field cannot have an `at`, so the integer stays whole.
        if unit.at.is_some() {
            unit.bits.clear();
            continue;
        }
        // Spare bits are written only to keep the next bit field out of them.
        let spare = spare_bits(unit);
        if precedes_bits && spare > 0 {
            unit.bits.push((Field::new("", unit.ty.clone()), spare));
        }
        unit.bits.iter_mut().for_each(|(part, _)| part.only = unit.only);
        precedes_bits = !unit.bits.is_empty();
    }
}
