//! CSV: one row for each item of an array, and one column for each value inside an item.

mod columns;
mod line;
mod printer;

use std::io::{self, Write};

use self::columns::Columns;
use self::line::Lines;
use self::printer::CsvPrinter;
use super::{Out, Subject, WriteError};
use crate::bytes::encoding::push_hex;
use crate::value::table::{push_text, rows_field};
use crate::value::text::{escaped, push_scalar};
use crate::value::{Key, Kind, Preview, Value, Walk, Writer};

pub(super) fn write<'d>(subject: Subject<'_, 'd>, walk: &mut Walk<'d>, out: &mut Out) -> Result<(), WriteError> {
    let field = if subject.title.is_some() { rows_field(subject.value).map_err(WriteError::Unfit)? } else { None };
    let Some(field) = field else { return Ok(table(walk, subject.value, subject.among_others, out)?) };
    walk.children(subject.value, |walk, key, child| match key {
        Key::Name(name) if name == field => table(walk, child, subject.among_others, out),
        _ => {
            walk.check(child);
            Ok(())
        }
    })?;
    Ok(())
}

fn table<'d>(walk: &mut Walk<'d>, rows: Value<'d>, file: Option<&str>, out: &mut Out) -> io::Result<()> {
    let mut columns = survey(rows)?;
    let mut header = Vec::from_iter(file.map(|_| "file".to_owned()));
    if matches!(rows.kind(), Kind::Map) {
        header.push("key".to_owned());
    }
    columns.number("", &mut header);
    if header.is_empty() {
        walk.check(rows);
        return Ok(());
    }
    let mut table = Table { columns, file, cells: Vec::new(), lines: Lines::new(header.len()), out };
    header.iter().for_each(|name| table.add_text(&escaped(name)));
    table.write_row()?;
    match rows.kind() {
        Kind::Array | Kind::Map => walk.write_children(rows, 0, &mut table),
        _ => table.child(walk, Key::Index(0), rows),
    }
}

/// Finds the columns. Where items may differ in their fields, that takes a pass through them all.
fn survey(rows: Value) -> io::Result<Columns> {
    /// So many items show most of the columns, and the items that fit those are quickly passed.
    const SAMPLE: u64 = 256;
    let (mut walk, mut columns) = (Walk::new(rows), Columns::default());
    if !matches!(rows.kind(), Kind::Array | Kind::Map) {
        return columns.learn(&mut walk, rows, 0).map(|()| columns);
    }
    walk.items(rows, 0..SAMPLE, |walk, _, row| columns.learn(walk, row, 0))?;
    if !(walk.is_clean() && rows.has_alike_items()) {
        walk.write_children(rows, SAMPLE, &mut columns)?;
    }
    Ok(columns)
}

impl<'d> Writer<'d> for Columns {
    type Printer = CsvPrinter<false>;

    fn child(&mut self, walk: &mut Walk<'d>, _: Key, row: Value<'d>) -> io::Result<()> {
        self.learn(walk, row, 0)
    }

    fn printer(&mut self, preview: &Preview) -> Option<Self::Printer> {
        Some(CsvPrinter::new(self, preview, 0, None))
    }
}

struct Table<'t, 'o> {
    columns: Columns,
    file: Option<&'t str>,
    /// The cells of a row that are not empty, each with its number.
    cells: Vec<(usize, String)>,
    lines: Lines,
    out: &'t mut Out<'o>,
}

impl<'d> Writer<'d> for Table<'_, '_> {
    type Printer = CsvPrinter<true>;

    fn child(&mut self, walk: &mut Walk<'d>, key: Key, row: Value<'d>) -> io::Result<()> {
        let name = if let Key::Name(name) = key { Some(name) } else { None };
        self.file.into_iter().chain(name).for_each(|text| self.add_text(text));
        self.columns.fill(walk, row, 0, &mut self.cells)?;
        self.write_row()
    }

    fn printer(&mut self, preview: &Preview) -> Option<Self::Printer> {
        Some(CsvPrinter::new(&self.columns, preview, self.lines.width(), self.file))
    }

    fn printed(&mut self, text: &[u8]) -> io::Result<()> {
        self.out.write_all(text)
    }
}

impl Table<'_, '_> {
    fn add_text(&mut self, text: &str) {
        let mut cell = String::new();
        push_text(&mut cell, text);
        self.cells.push((self.cells.len(), cell));
    }

    fn write_row(&mut self) -> io::Result<()> {
        self.cells.sort_by_key(|&(number, _)| number);
        self.lines.text.clear();
        self.lines.begin();
        for (number, cell) in self.cells.drain(..) {
            if self.lines.go_to(number) {
                self.lines.write(&cell);
            }
        }
        self.lines.end();
        self.out.write_all(&self.lines.text)
    }
}

/// Adds a value that holds no others.
fn push_cell(cell: &mut String, kind: &Kind) {
    match kind {
        Kind::Null | Kind::Error(_) => {}
        Kind::Text(text) => push_text(cell, text),
        Kind::Enum { name: Some(name), .. } => push_text(cell, name),
        Kind::Bytes(bytes) => push_hex(cell, bytes, ""),
        _ => push_scalar(cell, kind),
    }
}
