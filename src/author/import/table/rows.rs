//! Reads the rows of one table, by what its columns hold.

use super::Cells;
use super::columns::{self, Column, is_blank, number};
use crate::author::import::layout::MAX_SIZE;
use crate::author::import::{names, regex};

/// What a table says of one field.
#[derive(Debug, Default)]
pub(super) struct Row {
    pub(super) offset: Option<u64>,
    pub(super) length: Option<u64>,
    /// The length where it is no number, such as the name of another field.
    pub(super) length_text: String,
    /// The distance to the next row.
    pub(super) room: Option<u64>,
    pub(super) ty: String,
    /// The width of a bit field.
    pub(super) bits: Option<u64>,
    pub(super) name: String,
    /// Descriptions and comments, a line each.
    pub(super) remarks: Vec<String>,
}

pub(super) struct Table {
    pub(super) header: Cells,
    /// None where a title is not known. Of two columns of one kind, only the first is read, unless they are docs.
    columns: Vec<Option<Column>>,
    pub(super) rows: Vec<Cells>,
}

impl Table {
    pub(super) fn new(mut rows: Vec<Cells>) -> Self {
        let header = rows.remove(0);
        let columns = header.cells.iter().map(|title| Column::from_title(title)).collect();
        let mut table = Self { header, columns, rows };
        if let Some(index) = table.index_of(Column::Length).filter(|_| table.has_ranges_for_lengths()) {
            table.columns[index] = Some(Column::Offset);
        }
        table
    }

    /// Whether a title such as "Bytes" stands over `0-3`, `4-5`… and so means offsets.
    fn has_ranges_for_lengths(&self) -> bool {
        let first = self.rows.first().map_or("", |row| self.cell(row, Column::Length));
        !self.has(Column::Offset)
            && number(columns::range_start(first), 10) == Some(0)
            && self.rows.iter().any(|row| columns::range(self.cell(row, Column::Length)).is_some())
    }

    fn index_of(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|&other| other == Some(column))
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.index_of(column).is_some()
    }

    pub(super) fn cell<'a>(&self, row: &'a Cells, column: Column) -> &'a str {
        self.index_of(column).and_then(|index| row.cells.get(index)).map_or("", |cell| cell.trim())
    }

    /// The column that names an enum's values: that of names, or an untitled one of single words, or the docs.
    pub(super) fn label_column(&self) -> Option<usize> {
        let is_word = |cell: &String| regex!(r"^[A-Za-z_]\w*$").is_match(cell.trim());
        let holds_words = |&index: &usize| {
            self.columns[index].is_none() && self.rows.iter().all(|row| row.cells.get(index).is_some_and(is_word))
        };
        self.index_of(Column::Name).or_else(|| (0..self.columns.len()).find(holds_words)).or(self.index_of(Column::Doc))
    }

    /// Offsets with no prefix are hex if the title, a letter or a leading zero shows it.
    fn offset_radix(&self) -> u32 {
        let is_hex = |row| {
            let start = columns::range_start(self.cell(row, Column::Offset));
            regex!(r"(?i)^(?:0[0-9a-f]+|\d+[a-f][0-9a-f]*|[a-f]\d*)$").is_match(start)
        };
        let title = self.cell(&self.header, Column::Offset).to_lowercase();
        let is_hex = title.contains("hex") || !title.contains("dec") && self.rows.iter().any(is_hex);
        if is_hex { 16 } else { 10 }
    }

    fn remarks(&self, row: &Cells) -> Vec<String> {
        let is_remark = |index: usize| match self.columns.get(index) {
            None | Some(None | Some(Column::Doc | Column::Value)) => true,
            // The same numbers again, in another radix.
            Some(Some(Column::Offset | Column::Length)) => false,
            Some(&Some(column)) => self.index_of(column) != Some(index),
        };
        let cells = row.cells.iter().enumerate().filter(|&(index, _)| is_remark(index));
        let lines = cells.flat_map(|(_, cell)| cell.lines()).filter(|line| !is_blank(line));
        lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    fn row(&self, cells: &Cells, radix: u32) -> Row {
        let size = |text, radix| u64::try_from(number(text, radix)?).ok().filter(|&size| size <= MAX_SIZE);
        let text = |column| Some(self.cell(cells, column)).filter(|cell| !is_blank(cell)).unwrap_or("");
        let ((ty, type_bits), (name, name_bits)) = (split_bits(text(Column::Type)), split_bits(text(Column::Name)));
        let ty = regex!(r"^(\d+) *(?:×| x ) *(.+)$").replace(ty, "$2[$1]");
        let ty = regex!(r"^(.+?) *(?:×| x ) *(\w+)$").replace(&ty, "$1[$2]");
        Row {
            offset: size(columns::range_start(text(Column::Offset)), radix),
            length: size(text(Column::Length), 10),
            length_text: regex!(r"(?i) +bytes$").replace(text(Column::Length), "").into(),
            room: None,
            ty: match text(Column::Count) {
                "" | "1" => ty.into(),
                count => format!("{ty}[{count}]"),
            },
            bits: type_bits.or(name_bits),
            name: name.into(),
            remarks: self.remarks(cells),
        }
    }

    pub(super) fn fields(&self) -> Vec<Row> {
        let radix = self.offset_radix();
        let mut rows: Vec<Row> = Vec::new();
        for cells in self.rows.iter().filter(|cells| !self.is_subheading(cells)) {
            let mut row = self.row(cells, radix);
            let is_field = row.offset.is_some() || row.length.is_some() || !row.ty.is_empty() || !row.name.is_empty();
            let repeats = |last: &Row| {
                row.offset.is_some() && (last.offset, &last.name, &last.ty) == (row.offset, &row.name, &row.ty)
            };
            let is_field = is_field && !rows.last().is_some_and(repeats);
            match rows.last_mut() {
                Some(last) if is_field => {
                    last.room =
                        row.offset.zip(last.offset).and_then(|(next, at)| next.checked_sub(at)).filter(|&room| room > 0)
                }
                Some(last) => last.remarks.append(&mut row.remarks),
                None => {}
            }
            rows.extend(is_field.then_some(row));
        }
        rows
    }

    /// Whether a row has only words in its first cell, where the other rows have offsets.
    fn is_subheading(&self, row: &Cells) -> bool {
        self.has(Column::Offset)
            && self.columns[0] == Some(Column::Name)
            && row.cells.iter().skip(1).all(|cell| cell.trim().is_empty())
    }

    /// Whether it lists fields, though it gives neither offsets nor lengths.
    pub(super) fn has_known_types(&self) -> bool {
        let is_known = |cells: &&Cells| {
            let ty = self.row(cells, 10).ty;
            let base = ty.split(['[', '*']).next().unwrap_or("");
            names::builtin_type(&base.split_whitespace().collect::<Vec<_>>(), 4).is_some()
        };
        2 * self.rows.iter().filter(is_known).count() > self.rows.len()
    }
}

/// Takes the width off `u16:12` or `kind : 12`.
fn split_bits(text: &str) -> (&str, Option<u64>) {
    let split = text.rsplit_once(':').and_then(|(before, bits)| Some((before.trim(), bits.trim().parse().ok()?)));
    split.filter(|(_, bits)| (1..=64).contains(bits)).map_or((text, None), |(before, bits)| (before, Some(bits)))
}
