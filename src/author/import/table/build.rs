//! Builds structs from rows, joins the tables of two widths, and checks the offsets.

use std::collections::HashSet;

use super::bits;
use super::field::{self, FieldBuilder};
use super::page::{Page, Tables};
use super::rows::Row;
use crate::author::import::layout::{Layout, PerWidth, StatedField, TypeSizes};
use crate::author::import::model::{Count, Field, Schema, Struct, Type, Width};
use crate::author::import::names::Scope;

pub(super) fn schema(page: Page) -> Schema {
    let widths = widths(&page);
    let natural = widths.len() == 2;
    let skipped = page.skipped.iter().map(|(line, reason)| format!("line {line}: left out, as the table {reason}"));
    let mut builder = FieldBuilder {
        schema: Schema {
            widths: widths.clone(),
            natural,
            structs: page.structs.keys().map(|name| (name.clone(), Struct::default())).collect(),
            enums: page.enums,
            notes: skipped.chain(page.notes).collect(),
            ..Schema::default()
        },
        layout: Layout { widths, natural, type_sizes: TypeSizes::default() },
        typedefs: page.typedefs,
        type_names: page.type_names,
        used_enums: HashSet::new(),
    };

    // A struct is built after those that it holds, so that their sizes are known.
    let mut pending = page.structs;
    while !pending.is_empty() {
        let waits = |row: &Row| field::held_type(row).is_some_and(|name| pending.contains_key(&name));
        let ready = pending.values().position(|tables| !tables.rows().any(waits));
        let Some((name, tables)) = pending.shift_remove_index(ready.unwrap_or(0)) else { break };
        let def = structure(&mut builder, &name, &tables);
        builder.layout.define(&name, &def);
        builder.schema.structs.insert(name, def);
    }

    // The tables of both widths give rise to the same guesses.
    let mut seen = HashSet::new();
    builder.schema.notes.retain(|note| seen.insert(note.clone()));
    builder.schema
}

/// The widths that the titles name, or else the one that the pointers' lengths show.
fn widths(page: &Page) -> Vec<Width> {
    let is_named = |&width: &Width| page.structs.values().any(|tables| tables.by_width[width as usize].is_some());
    let named: Vec<_> = Width::ALL.into_iter().filter(is_named).collect();
    if !named.is_empty() {
        return named;
    }
    let pointers = page.structs.values().flat_map(Tables::rows).filter(|row| row.ty.ends_with('*'));
    let lengths: Vec<_> = pointers.filter_map(|row| row.length.or(row.room)).collect();
    vec![if lengths.contains(&8) && !lengths.contains(&4) { Width::Bits64 } else { Width::Bits32 }]
}

fn structure(builder: &mut FieldBuilder, name: &str, tables: &Tables) -> Struct {
    let mut sizes = [None; 2];
    let mut read = |rows: &Vec<Row>, width: Width| {
        let (fields, size) = read_table(builder, name, rows, width);
        sizes[width as usize] = size;
        fields
    };
    let fields = match (&tables.by_width, &tables.plain) {
        ([Some(narrow), Some(wide)], _) => join(read(narrow, Width::Bits32), read(wide, Width::Bits64)),
        ([Some(rows), None], _) => read(rows, Width::Bits32),
        ([None, Some(rows)], _) => read(rows, Width::Bits64),
        ([None, None], rows) => {
            let width = builder.layout.widths[0];
            let (fields, size) = read_table(builder, name, rows.as_deref().unwrap_or_default(), width);
            sizes[width as usize] = size;
            fields
        }
    };
    let mut def = builder.layout.fit(Struct { doc: tables.doc.clone(), ..Struct::default() }, &fields, sizes);
    bits::finish_units(&mut def.fields);
    check(builder, name, &def, &fields, sizes);
    def
}

/// The fields of one table, without its padding, and the offset at which it ends.
fn read_table(builder: &mut FieldBuilder, owner: &str, rows: &[Row], width: Width) -> (Vec<StatedField>, Option<u64>) {
    let (mut fields, mut scope) = (Vec::<StatedField>::new(), Scope::default());
    let (mut next, mut end) = (Some(0), Some(0));
    for (index, row) in rows.iter().enumerate() {
        let offset = row.offset.or(next);
        let mut field = builder.field(owner, row, width, &fields);
        if !field.name.is_empty() {
            field.name = scope.claim(&field.name);
        }
        if let Some(bits) = row.bits {
            let last = fields.last_mut().filter(|last| !last.field.bits.is_empty());
            let beside = last.as_ref().filter(|_| field.ty == Type::Bool).map(|last| &last.field.ty);
            let size = builder.integer_size(beside.unwrap_or(&field.ty)).filter(|size| bits <= 8 * size);
            let note = match (size, last) {
                (Some(size), Some(last)) if bits::joins(last, bits, size, row.offset, width) => {
                    last.field.bits.push((field, bits));
                    continue;
                }
                (Some(size), _) => {
                    // Alone, a `bool` would take the unit of the bit fields after it.
                    let ty = if field.ty == Type::Bool { Type::unsigned(size) } else { field.ty.clone() };
                    field = bits::start_unit(Field { ty, ..field }, bits, size);
                    format!("{owner}: took bit fields to start at the lowest bit; if not, write `bits: msb`")
                }
                (None, _) => {
                    format!("{owner}.{}: cannot cut {bits} bits from {}; wrote it whole", field.name, field.ty)
                }
            };
            builder.schema.notes.push(note);
        }
        if matches!(field.ty, Type::Bytes(Count::ToEnd) | Type::Array(_, Count::ToEnd)) && index + 1 < rows.len() {
            let note = format!("{owner}.{}: fill in its length, or the fields after it cannot be read", field.name);
            builder.schema.notes.push(note);
        }
        let size = builder.layout.type_sizes.of(&field.ty, width).size;
        if let Some(gap) = offset.zip(end).and_then(|(offset, end)| offset.checked_sub(end)).filter(|&gap| gap > 0) {
            let start = end.unwrap_or(0);
            builder.schema.notes.push(format!("{owner}: no row covers offset {start:#X}; wrote pad[{gap}]"));
        }
        next = offset.zip(size).map(|(offset, size)| offset + size);
        end = next.zip(end).map(|(next, end)| next.max(end));
        // After a field of unknown size, no offset can stand for the padding.
        if !matches!(field.ty, Type::Pad(_)) || end.is_none() {
            let mut offsets = [None; 2];
            offsets[width as usize] = offset;
            fields.push(StatedField { field, offsets });
        }
    }
    (fields, end)
}

/// Merges the fields of a 32-bit table with those of a 64-bit one.
fn join(narrow: Vec<StatedField>, wide: Vec<StatedField>) -> Vec<StatedField> {
    let only = |mut placed: StatedField, width| {
        placed.field.only = Some(width);
        placed
    };
    let (mut joined, mut wide) = (Vec::new(), wide.into_iter());
    for mut placed in narrow {
        let twin = wide.as_slice().iter().position(|other| {
            other.field.name == placed.field.name && common_type(&placed.field.ty, &other.field.ty).is_some()
        });
        joined.extend(wide.by_ref().take(twin.unwrap_or(0)).map(|other| only(other, Width::Bits64)));
        match twin.and_then(|_| wide.next()) {
            Some(twin) => {
                placed.field.ty = common_type(&placed.field.ty, &twin.field.ty).unwrap_or(twin.field.ty);
                placed.offsets[1] = twin.offsets[1];
                if placed.field.doc.is_empty() {
                    placed.field.doc = twin.field.doc;
                }
                joined.push(placed);
            }
            None => joined.push(only(placed, Width::Bits32)),
        }
    }
    joined.extend(wide.map(|other| only(other, Width::Bits64)));

    let mut scope = Scope::default();
    for placed in joined.iter_mut().filter(|placed| !placed.field.name.is_empty()) {
        let Field { name, bits, .. } = &mut placed.field;
        *name = scope.claim(name);
        for (index, (part, _)) in bits.iter_mut().enumerate() {
            part.name = if index == 0 { name.clone() } else { scope.claim(&part.name) };
        }
    }
    joined
}

fn common_type(narrow: &Type, wide: &Type) -> Option<Type> {
    match (narrow, wide) {
        (Type::Int { size: 4, signed: false }, Type::Int { size: 8, signed: false }) => Some(Type::Usize),
        _ => (narrow == wide).then(|| narrow.clone()),
    }
}

/// Notes each place where the struct, as the schema has it, is not as the tables say.
fn check(builder: &mut FieldBuilder, name: &str, def: &Struct, fields: &[StatedField], sizes: PerWidth<Option<u64>>) {
    let notes = &mut builder.schema.notes;
    for &width in &builder.layout.widths {
        let (offsets, extent) = builder.layout.measure(def, width);
        let table = match builder.layout.widths.len() {
            1 => "the table".to_owned(),
            _ => format!("the {}-bit table", width.bits()),
        };
        let found = def.fields.iter().zip(offsets).filter(|(field, _)| !field.name.is_empty());
        let stated = fields.iter().filter(|placed| !placed.field.name.is_empty());
        for ((field, found), placed) in found.zip(stated) {
            let Some(stated) = placed.offsets[width as usize] else { continue };
            let path = format!("{name}.{}", field.name);
            match found {
                Some(found) if found != stated => {
                    notes.push(format!("{path}: lies at {found:#X}, but {table} says {stated:#X}"))
                }
                _ if field.at.is_some() => {
                    notes.push(format!("{path}: {table} puts it at {stated:#X}, over an earlier field; kept both"))
                }
                _ => {}
            }
        }
        if let Some((found, stated)) = extent.size.zip(sizes[width as usize]).filter(|(found, stated)| found != stated)
        {
            notes.push(format!("{name}: takes {found} bytes once aligned, but {table} ends after {stated}"));
        }
    }
}
