//! From rows of bytes to a struct's fields, and on to what its pointers lead to.

use std::ops::Range;

use super::columns::{self, Column, Kind};
use super::draft::{Draft, Field};
use super::evidence;
use super::pointers::{Pointer, Rows, Target};
use super::sample::{Row, Sample};
use crate::bytes::unsigned;
use crate::value::text::counted;

/// How many pointers, chunks and packed blocks deep types are sought.
pub(super) const DEEPEST: usize = 4;

/// Where offsets in a table's rows may count from, other than the start of the data.
pub(super) struct Base {
    pub(super) expression: String,
    /// Its value in each sample.
    pub(super) offsets: Vec<usize>,
}

/// The rows of one struct.
pub(super) struct Record<'r> {
    pub(super) rows: &'r [Row],
    pub(super) size: usize,
    /// Fields that are known already, with their bytes, in order.
    pub(super) settled: Vec<(Range<usize>, Field)>,
    pub(super) bases: &'r [Base],
    /// It is an item of an array, so bytes that look like noise are likelier to be ids or angles.
    pub(super) is_item: bool,
}

impl Draft {
    /// The type of the items that lie in `ranges`, `stride` bytes apart. It claims them.
    pub(super) fn item_type(
        &mut self,
        samples: &mut [Sample],
        ranges: &[(usize, Range<usize>)],
        stride: usize,
        name: &str,
        bases: &[Base],
    ) -> String {
        let rows = |(sample, range): &(usize, Range<usize>)| {
            let sample = *sample;
            range.clone().step_by(stride).map(move |offset| Row { sample, offset })
        };
        let rows = Vec::from_iter(ranges.iter().flat_map(rows));
        ranges.iter().for_each(|(sample, range)| samples[*sample].claim(range.clone()));
        let (index, name) = self.open_struct(name);
        let mut fields =
            self.fields(samples, Record { rows: &rows, size: stride, settled: Vec::new(), bases, is_item: true });
        let plain = match &fields[..] {
            [only] if only.name != "_" && only.keys.iter().all(|(key, _)| ["type", "doc", "show"].contains(key)) => {
                only.plain_type().filter(|ty| !ty.contains('['))
            }
            _ => None,
        };
        fields.retain(|_| plain.is_none());
        self.close_struct(index, fields);
        plain.unwrap_or(name)
    }

    pub(super) fn fields(&mut self, samples: &mut [Sample], mut record: Record) -> Vec<Field> {
        let rows =
            Vec::from_iter(record.rows.iter().map(|row| &samples[row.sample].bytes[row.offset..][..record.size]));
        let cells = |column: &Column| Vec::from_iter(rows.iter().map(|row| &row[column.range()]));
        let (mut columns, saved) = self.columns(&rows, &record);
        self.saved += saved;
        let pointers = self.pointers(samples, &record, &columns);
        for (column, pointer) in &pointers {
            if let Target::Items { count: Some(count), .. } = pointer.target
                && record.settled.iter().all(|(range, _)| *range != count.range())
            {
                let field = Field { name: count_name(&count), ..self.field(&count, &cells(&count), false) };
                record.settled.push((count.range(), field));
            }
            record.settled.push((column.range(), self.pointer_field(samples, column, pointer, record.bases)));
        }
        if !pointers.is_empty() {
            record.settled.sort_by_key(|(range, _)| range.start);
            columns = self.columns(&rows, &record).0;
        }
        let mut fields = Vec::from_iter(record.settled.into_iter().map(|(range, field)| (range.start, field)));
        fields.extend(columns.iter().map(|column| (column.offset, self.field(column, &cells(column), true))));
        fields.sort_by_key(|(offset, _)| *offset);
        fields.into_iter().map(|(_, field)| field).collect()
    }

    /// The pointers among `columns`. It claims their targets.
    fn pointers(&self, samples: &mut [Sample], record: &Record, columns: &[Column]) -> Vec<(Column, Pointer)> {
        let bases = Vec::from_iter(record.bases.iter().map(|base| base.offsets.clone()));
        let (mut integers, mut found) = (Column::integers_in(columns), Vec::new());
        let mut taken = Vec::new();
        for column in integers.clone().into_iter().filter(|_| self.is_bold && self.depth < DEEPEST) {
            if column.size == 1 || taken.iter().any(|range| column.overlaps(range)) {
                continue;
            }
            let rows = Rows { samples, rows: record.rows, columns: &integers, endian: self.endian };
            let Some(pointer) = rows.pointer(&column, &bases) else { continue };
            pointer.ranges.iter().for_each(|(sample, range)| samples[*sample].claim(range.clone()));
            taken.push(column.range());
            integers.retain(|other| !other.overlaps(&column.range()));
            if let Target::Items { count: Some(count), .. } = pointer.target {
                taken.push(count.range());
                integers.retain(|other| *other == count || !other.overlaps(&count.range()));
            }
            found.push((column, pointer));
        }
        found
    }

    /// The columns between the settled fields, and the bits that they save.
    fn columns(&self, rows: &[&[u8]], record: &Record) -> (Vec<Column>, f32) {
        let tried = columns::representative(rows);
        let starts = [0].into_iter().chain(record.settled.iter().map(|(range, _)| range.end));
        let ends = record.settled.iter().map(|(range, _)| range.start).chain([record.size]);
        let (mut all, mut total) = (Vec::new(), 0.0);
        for span in starts.zip(ends).map(|(start, end)| start..end).filter(|span| !span.is_empty()) {
            let (columns, saved) = columns::split(&tried, span, self.endian);
            total += saved * rows.len() as f32 / tried.len() as f32;
            all.extend(columns);
        }
        let as_integer = |column: Column| {
            let is_word = matches!(column.size, 1 | 2 | 4 | 8) && column.offset.is_multiple_of(column.size.min(4));
            if record.is_item && column.kind == Kind::Noise && is_word {
                Column { kind: Kind::Unsigned, ..column }
            } else {
                column
            }
        };
        // One float saves too little to pay for its field, but several in a row are no chance.
        let as_floats = |column: Column| {
            let words =
                Vec::from_iter(column.range().step_by(4).map(|offset| Column { offset, size: 4, kind: Kind::Float }));
            let is_modest = |word: &Column| {
                let float = |row: &&[u8]| f32::from_bits(unsigned(&row[word.range()], self.endian) as u32).abs();
                tried.iter().map(float).all(|float| float == 0.0 || (1e-6..1e6).contains(&float))
            };
            let are_words =
                column.kind == Kind::Noise && column.size >= 12 && (column.offset | column.size).is_multiple_of(4);
            if are_words && words.iter().all(is_modest) { words } else { vec![column] }
        };
        (all.into_iter().map(as_integer).flat_map(as_floats).collect(), total)
    }

    fn pointer_field(
        &mut self,
        samples: &mut [Sample],
        column: &Column,
        Pointer { target, ranges, saved }: &Pointer,
        bases: &[Base],
    ) -> Field {
        self.saved += saved;
        let contents = Vec::from_iter(ranges.iter().map(|(sample, range)| &samples[*sample].bytes[range.clone()]));
        let name = |kind: &str| format!("{kind}_{:02x}", column.offset);
        let targets = counted(ranges.len() as u64, "target");
        self.depth += 1;
        let field = match *target {
            Target::Text { base: None } => evidence::text(Field::new(name("name"), "char*"), &contents),
            // Where offsets count from a pool's start, 0 is its first text.
            Target::Text { base: Some(base) } => evidence::text(Field::new(name("name"), "char*"), &contents)
                .with("base", &bases[base].expression)
                .with_number("none", (u32::MAX >> (32 - 8 * column.size)) as usize),
            Target::Items { count: Some(count), stride: 1 } => {
                let (size, content) =
                    (count_name(&count), self.content(&contents, &format!("Data{:02X}", column.offset)));
                let field = Field::new(name("data"), format!("bytes[{size}]*"));
                let field = field.with("doc", format!("{targets} of that size, one after another"));
                content.into_iter().fold(field, |field, content| field.with("holds", content))
            }
            Target::Items { count, stride } => {
                let item = self.item_type(samples, ranges, stride, &format!("Target{:02X}", column.offset), &[]);
                let (kind, length) =
                    count.map_or(("target", String::new()), |count| ("items", format!("[{}]", count_name(&count))));
                Field::new(name(kind), format!("{item}{length}*"))
                    .with("doc", format!("{targets} lie one after another, with {stride} bytes to an item"))
            }
        };
        self.depth -= 1;
        if column.size == 4 { field } else { field.with("width", column.type_name()) }
    }
}

fn count_name(count: &Column) -> String {
    format!("count_{:02x}", count.offset)
}
