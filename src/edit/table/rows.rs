//! The rows of a table as a tree.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::columns::Column;
use super::number::Numeral;
use super::sheet::{Cell, Sheet};
use super::text::{date_pattern, truth};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::tree::{Content, TreeBuf};
use crate::error::source::Span;
use crate::interp::Limits;
use crate::value::text::counted;
use crate::value::{Kind, Placed, Value};

/// Roughly what a place in a row costs, in the tree or as a [`Blank`].
const BYTES_PER_VALUE: u64 = 48;

/// What the rows are of.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Form {
    List,
    /// The first column holds the keys.
    Map,
    /// Any other value is one row.
    Single,
}

impl Form {
    pub(super) fn of(target: Value) -> Form {
        match target.kind() {
            Kind::Array => Form::List,
            Kind::Map => Form::Map,
            _ => Form::Single,
        }
    }
}

/// An empty cell that the tree has nothing for.
pub(super) struct Blank<'t> {
    pub(super) row: u64,
    pub(super) column: &'t Column<'t>,
    pub(super) span: Span,
}

pub(super) struct Rows<'t> {
    pub(super) tree: TreeBuf<'t>,
    pub(super) blanks: Vec<Blank<'t>>,
    pub(super) warnings: Vec<String>,
}

impl<'t> Rows<'t> {
    pub(super) fn read(sheet: &'t Sheet<'t>, columns: &'t Column<'t>, form: Form, limits: &Limits) -> Result<Rows<'t>> {
        let mut reader = Reader {
            sheet,
            columns,
            limits: *limits,
            tree: TreeBuf::of_table(sheet.source),
            blanks: Vec::new(),
            decimal: OnceCell::new(),
            record: Vec::new(),
            row: 0,
        };
        let places = columns.all().len() as u64;
        let spaces_are_text = sheet.header.len() == 1 && columns.all().iter().any(|column| column.seen.texts.is_seen);
        let (mut records, mut rows, mut keys, mut has_blank_rows) =
            (sheet.records(), Vec::new(), FxHashSet::default(), false);
        while let Some(record) = records.next()? {
            if !spaces_are_text && matches!(&record[..], [only] if !only.text.is_empty() && only.text.trim().is_empty())
            {
                continue;
            }
            reader.record = record;
            reader.check_width()?;
            let mut cells = columns.inner_cells.iter().chain(&columns.cell).chain(&sheet.key);
            let is_blank = cells.all(|&cell| reader.filled(cell).is_none());
            if (is_blank && (form == Form::Map || !columns.seen.has_blanks())) || reader.repeats_header() {
                continue;
            }
            has_blank_rows |= is_blank;
            if (reader.row + 1) * places > limits.memory / BYTES_PER_VALUE {
                let message = format!("the table's values pass the limit of {} bytes of memory", limits.memory);
                return Err(Refusal::new(message)
                    .with_help("if the table is meant to be like this, raise the limit with `Limits::memory`"));
            }
            let mut row = reader.item(columns, true)?;
            if let Some(cell) = sheet.key {
                let (text, span) = (reader.filled(cell).map_or("", |cell| &cell.text), reader.span_of(cell));
                let key = columns.keys.read(text).map_err(|refusal| refusal.about("key").at(span))?.into_owned();
                row.name = Some((reader.tree.intern(&key), span));
                if !keys.insert(key) {
                    return Err(Refusal::new("an earlier row has this key too").at(span));
                }
            }
            rows.push(row);
            reader.row += 1;
        }
        let Reader { mut tree, blanks, .. } = reader;
        let root = match (form, &rows[..]) {
            (Form::Single, &[only]) => only,
            (Form::Single, _) => {
                let refusal = Refusal::new(format!("expected 1 row, found {}", rows.len()));
                return Err(refusal
                    .with_help("the table is of one value, and not of an array")
                    .at(rows.get(1).map(|row| row.span)));
            }
            _ => Placed::new(tree.add_placed(form == Form::List, &rows), sheet.header[0].span),
        };
        tree.place_root(root);
        let may_have_lost = form == Form::List && columns.seen.has_blanks() && !has_blank_rows;
        let lost = "the original has items that print as empty rows, and the table has none, so they are removed";
        Ok(Rows { tree, blanks, warnings: Vec::from_iter(may_have_lost.then(|| lost.to_owned())) })
    }
}

struct Reader<'t> {
    sheet: &'t Sheet<'t>,
    columns: &'t Column<'t>,
    limits: Limits,
    tree: TreeBuf<'t>,
    blanks: Vec<Blank<'t>>,
    /// The table's decimal mark, which is looked for once a number leaves that open.
    decimal: OnceCell<Option<char>>,
    record: Vec<Cell<'t>>,
    /// How many rows came before it.
    row: u64,
}

impl<'t> Reader<'t> {
    fn filled(&self, cell: usize) -> Option<&Cell<'t>> {
        self.record
            .get(cell)
            .filter(|cell| !if self.sheet.is_padded { cell.text.trim() } else { &cell.text }.is_empty())
    }

    /// For a cell that a short record lacks, its end.
    fn span_of(&self, cell: usize) -> Span {
        let end = self.record.last().map_or(Span::default(), |last| Span { start: last.span.end, ..last.span });
        self.record.get(cell).map_or(end, |cell| cell.span)
    }

    fn repeats_header(&self) -> bool {
        let header = &self.sheet.header;
        let is_same = |(name, cell): (&Cell, &Cell)| name.text == cell.text;
        header.len() > 1 && self.record.len() >= header.len() && header.iter().zip(&self.record).all(is_same)
    }

    fn check_width(&self) -> Result<()> {
        let header = &self.sheet.header;
        let has_no_name = |index: usize| header.get(index).is_none_or(|name| name.text.trim().is_empty());
        let Some((index, cell)) =
            self.record.iter().enumerate().find(|(index, cell)| has_no_name(*index) && !cell.text.trim().is_empty())
        else {
            return Ok(());
        };
        let help = match self.sheet.separator {
            b',' if index >= header.len() => "a decimal comma, or a comma in a text, needs quotes around its cell",
            _ => "a column whose name starts with `#` is passed over",
        };
        Err(Refusal::new(format!("the header has no name for column {}", index + 1)).with_help(help).at(cell.span))
    }

    fn has_inner(&self, column: &Column) -> bool {
        column.inner_cells.iter().any(|&cell| self.filled(cell).is_some())
    }

    fn is_filled(&self, column: &Column) -> bool {
        column.cell.is_some_and(|cell| self.filled(cell).is_some()) || self.has_inner(column)
    }

    /// What the record has for a place. It `is_sure` to be there if the original has it in every row.
    fn value(&mut self, column: &'t Column<'t>, is_sure: bool) -> Result<Option<Placed>> {
        let mut cells = column.cell.iter().chain(&column.inner_cells);
        let Some(&first) = cells.next() else { return Ok(None) };
        let (seen, mut span) = (&column.seen, self.span_of(first));
        let own = column
            .cell
            .filter(|&cell| self.filled(cell).is_some_and(|cell| seen.texts.is_seen || !cell.text.trim().is_empty()));
        let is_sure = is_sure && seen.values > 0 && !seen.has_error;
        let content = match (own, self.has_inner(column)) {
            (Some(_), true) => {
                let refusal = Refusal::new("the row has both this cell and cells for its parts");
                return Err(refusal.about(&column.name()).at(span));
            }
            (Some(cell), false) => self.cell(column, cell).map_err(|refusal| refusal.about(&column.name()).at(span))?,
            (None, true) => self.group(column)?,
            (None, false) if is_sure && seen.has_null && !seen.has_empty && column.is_wholly_given() => {
                return Ok(Some(Placed::new(Content::Null, Span { end: span.start, ..span })));
            }
            (None, false) if is_sure && !seen.has_null && seen.groups == seen.values => self.group(column)?,
            (None, false)
                if is_sure && !seen.has_null && seen.texts.is_seen && !seen.has_numbers() && seen.groups == 0 =>
            {
                self.tree.add_text("")
            }
            (None, false) => {
                for column in column.all() {
                    let blank = column.cell.map(|cell| Blank { row: self.row, column, span: self.span_of(cell) });
                    self.blanks.extend(blank);
                }
                return Ok(None);
            }
        };
        if own.is_none() {
            span = cells.fold(span, |span, &cell| span.to(self.span_of(cell)));
        }
        if !seen.has_failed {
            return Ok(Some(Placed::new(content, span)));
        }
        let named = |name, content| Placed { name: Some((name, span)), content, span };
        let parts = [named(self.tree.intern("$error"), Content::Null), named(self.tree.intern("found"), content)];
        Ok(Some(Placed::new(self.tree.add_placed(false, &parts), span)))
    }

    /// A list has no way to leave out an item, as a map leaves out a field.
    fn item(&mut self, column: &'t Column<'t>, is_sure: bool) -> Result<Placed> {
        let span = self.span_of(column.cell.or(column.inner_cells.first().copied()).unwrap_or(0));
        Ok(self.value(column, is_sure)?.unwrap_or_else(|| Placed::new(self.tree.add_left_out(), span)))
    }

    fn group(&mut self, column: &'t Column<'t>) -> Result<Content> {
        let has_items = !column.items.is_empty() || !column.seen.lengths.is_empty();
        let has_fields = column.fields.values().any(|field| self.is_filled(field));
        if has_fields && column.items.iter().any(|item| self.is_filled(item)) {
            let refusal = Refusal::new("the row has cells both for its fields and for its items");
            return Err(refusal.about(&column.name()).at(self.span_of(column.inner_cells[0])));
        }
        let mut parts = Vec::new();
        if has_items && !has_fields {
            for item in &column.items[..self.length(column)?] {
                parts.push(self.item(item, true)?);
            }
            return Ok(self.tree.add_placed(true, &parts));
        }
        for (name, field) in &column.fields {
            let part = self.value(field, field.seen.values == column.seen.groups)?;
            parts.extend(part.map(|part| Placed { name: Some((self.tree.intern(name), field.heading)), ..part }));
        }
        Ok(self.tree.add_placed(false, &parts))
    }

    /// How many items an array has in this row. Empty cells at its end may be items, or the lack of them.
    fn length(&self, column: &Column) -> Result<usize> {
        let filled = column.items.iter().rposition(|item| self.is_filled(item)).map_or(0, |last| last + 1);
        let (lengths, is_whole) = (&column.seen.lengths, column.items.iter().all(Column::is_given));
        let usual = lengths
            .values()
            .next()
            .copied()
            .flatten()
            .filter(|&usual| lengths.values().all(|&other| other == Some(usual)));
        let length = match (usual, lengths.get(&filled)) {
            (Some(usual), _) if !column.seen.has_free_length || !is_whole => Some(usual.max(filled)),
            _ if !is_whole => None,
            (_, known) => known.copied().unwrap_or(Some(filled)),
        };
        length.ok_or_else(|| {
            let (why, help) = match is_whole {
                true => (
                    format!("empty cells may be items behind its first {}", counted(filled as u64, "item")),
                    "leave out its columns, or edit it as JSON or YAML",
                ),
                false => ("the table has only some of its columns".to_owned(), "give all of its columns, or none"),
            };
            let refusal = Refusal::new(format!("cannot tell how long it is, since {why}")).with_help(help);
            refusal.about(&column.name()).at(column.inner_cells.first().map(|&cell| self.span_of(cell)))
        })
    }

    /// The value of a cell that is not empty. Only the schema knows its type in this row, so a number keeps its spelling.
    fn cell(&mut self, column: &Column, index: usize) -> Result<Content> {
        let (seen, whole) = (&column.seen, &*self.record[index].text);
        let is_text = seen.texts.is_seen && !seen.has_numbers() && !seen.has_bool;
        let cell = if seen.texts.is_seen && !self.sheet.is_padded { whole } else { whole.trim() };
        let may_be_json =
            seen.has_json || seen.groups > 0 || !(seen.texts.is_seen || seen.has_numbers() || seen.values == 0);
        if !seen.texts.has(cell) {
            if may_be_json && cell.starts_with(['[', '{']) {
                let json = TreeBuf::parse(cell, &self.limits).map_err(|mistake| Refusal::new(mistake.message))?;
                return Ok(self.tree.add_json(json.root(), 0));
            } else if let Some(path) = cell.strip_prefix("back to ").filter(|_| seen.has_reference) {
                return Ok(self.tree.add_reference(path));
            } else if cell == "null" && (seen.has_null || !seen.texts.is_seen) && seen.enums.is_empty() {
                return Ok(Content::Null);
            } else if let Some(truth) = truth(cell).filter(|_| seen.has_bool) {
                return Ok(Content::Bool(truth));
            }
        }
        let text = seen.texts.read(cell);
        let is_name = |text: &str| seen.enums.iter().any(|names| names.value_of(text).is_some());
        let is_plain = text.as_ref().is_ok_and(|text| is_text || is_name(text) || seen.texts.has(cell));
        let unguarded = if seen.texts.is_seen { cell } else { cell.strip_prefix('\'').unwrap_or(cell) };
        if let Some(numeral) = Numeral::parse(unguarded).filter(|_| !is_plain && !is_text) {
            let plain =
                || seen.numbers.read(&numeral, || *self.decimal.get_or_init(|| decimal_mark(self.sheet, self.columns)));
            if numeral.unit.is_empty() {
                let plain = plain()?;
                let number = Content::of_word(&plain).filter(|_| unguarded == whole);
                return Ok(number.unwrap_or_else(|| self.tree.add_text(&plain)));
            } else if cell.contains(',') && !seen.texts.is_seen && seen.has_numbers() {
                let measure = plain()? + numeral.unit;
                return Ok(self.tree.add_text(&measure));
            }
        }
        let text = text?;
        if seen.numbers.has_floats && !seen.texts.is_seen && date_pattern(&text).is_some() {
            let help = "a spreadsheet that expects decimal commas takes `12.5` for one, so open the table as English";
            return Err(Refusal::new(format!("expected a number, found the date `{text}`")).with_help(help));
        }
        // A spreadsheet writes `True` in capitals, and people write any name in any case.
        let members = seen.enums.iter().filter(|_| !is_plain).flat_map(|names| names.members());
        let mut alike = members.map(|(name, _)| name).filter(|name| name.eq_ignore_ascii_case(&text));
        let name = alike.next().filter(|_| alike.next().is_none());
        Ok(self.tree.add_text(name.unwrap_or(&text)))
    }
}

/// The one mark that the table's numbers show to be decimal; with no such numbers, the one that goes with its separator.
fn decimal_mark(sheet: &Sheet, columns: &Column) -> Option<char> {
    let numeric = columns.all().into_iter().filter(|column| !column.seen.texts.is_seen);
    let numeric = Vec::from_iter(numeric.filter_map(|column| column.cell));
    let (mut records, mut marks) = (sheet.records(), FxHashSet::default());
    while let Ok(Some(record)) = records.next() {
        marks.extend(numeric.iter().filter_map(|&cell| Numeral::parse(&record.get(cell)?.text)?.evidence()));
    }
    match (marks.len(), sheet.separator) {
        (1, _) => marks.into_iter().next(),
        (0, b',') => Some('.'),
        (0, b';') => Some(','),
        _ => None,
    }
}
