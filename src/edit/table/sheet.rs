//! The text of a table: its separator, its header and its cells.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder};
use rustc_hash::FxHashMap;

use super::columns::{Column, Step, parse_path};
use super::number::Numeral;
use super::rows::Form;
use crate::edit::refusal::{Refusal, Result};
use crate::error::source::Span;
use crate::value::table::push_text;
use crate::value::text::{counted, escaped};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for among so many records.
const MOST_SEARCHED: usize = 100;
/// As in Excel.
const MOST_COLUMNS: usize = 16_384;

pub(super) struct Cell<'s> {
    pub(super) text: Cow<'s, str>,
    /// Inside its quotes.
    pub(super) span: Span,
}

/// Splits by `csv_core`, which tells where each cell lies; `csv`'s own reader tells that only of a record.
pub(super) struct Records<'s> {
    reader: csv_core::Reader,
    source: &'s str,
    at: usize,
    unquoted: Vec<u8>,
}

impl<'s> Records<'s> {
    fn new(source: &'s str, at: usize, separator: u8) -> Self {
        Records { reader: ReaderBuilder::new().delimiter(separator).build(), source, at, unquoted: vec![0; 256] }
    }

    /// The next record. Empty lines are none.
    pub(super) fn next(&mut self) -> Result<Option<Vec<Cell<'s>>>> {
        let mut cells = Vec::new();
        while let Some((cell, is_last)) = self.cell()? {
            cells.push(cell);
            if is_last {
                return Ok(Some(cells));
            }
        }
        Ok(None)
    }

    fn cell(&mut self) -> Result<Option<(Cell<'s>, bool)>> {
        let (first, mut length) = (self.at, 0);
        let (end, is_last) = loop {
            let (result, read, written) =
                self.reader.read_field(&self.source.as_bytes()[self.at..], &mut self.unquoted[length..]);
            (self.at, length) = (self.at + read, length + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * self.unquoted.len(), 0),
                ReadFieldResult::Field { record_end } => break (self.at - read.min(1), record_end),
                ReadFieldResult::End => return Ok(None),
            }
        };
        let raw = self.source[first..end].trim_start_matches(['\r', '\n']);
        let span = |start: usize, end: usize| Span { start: start as u32, end: end as u32, ..Span::default() };
        let start = end - raw.len();
        let Some(rest) = raw.strip_prefix('"') else {
            return Ok(Some((Cell { text: raw.into(), span: span(start, end) }, is_last)));
        };
        let inside = rest.trim_end_matches(' ').strip_suffix('"');
        let Some(inside) = inside.filter(|inside| inside.split("\"\"").all(|piece| !piece.contains('"'))) else {
            let refusal = Refusal::new("this cell starts with a quote, and does not end with one");
            return Err(refusal.with_help("inside quotes, a quote is written twice").at(span(start, start + 1)));
        };
        let unquoted = &self.unquoted[..length - (rest.len() - inside.len() - 1)];
        let text =
            if inside.contains('"') { String::from_utf8_lossy(unquoted).into_owned().into() } else { inside.into() };
        Ok(Some((Cell { text, span: span(start + 1, start + 1 + inside.len()) }, is_last)))
    }
}

pub(super) struct Sheet<'s> {
    pub(super) source: &'s str,
    pub(super) separator: u8,
    /// Without the empty cells at its end.
    pub(super) header: Vec<Cell<'s>>,
    /// Where the rows start.
    start: usize,
    /// The cell that holds a map's keys.
    pub(super) key: Option<usize>,
    /// The header has spaces around its names, so those around a text are no part of it either.
    pub(super) is_padded: bool,
    /// What was passed over.
    pub(super) note: Option<String>,
}

/// The places that the original has columns for, by their names as they are printed and in lower case.
struct Names(FxHashMap<String, Vec<Step>>);

impl Names {
    fn of(columns: &Column) -> Names {
        let mut names = FxHashMap::default();
        for column in columns.all().into_iter().filter(|column| column.is_printed()) {
            let mut printed = String::new();
            push_text(&mut printed, &escaped(&column.name()));
            names.entry(printed.trim().to_lowercase()).or_insert_with(|| column.path.clone());
            names.insert(printed, column.path.clone());
        }
        Names(names)
    }

    fn get(&self, name: &str) -> Option<&Vec<Step>> {
        self.0.get(name).or_else(|| self.0.get(name.trim())).or_else(|| self.0.get(&name.trim().to_lowercase()))
    }

    /// How many of a record's cells name columns. An empty array has none to tell, so there any word does.
    fn count_in(&self, record: &[Cell]) -> usize {
        let is_word = |name: &str| {
            name.starts_with(|c: char| c.is_alphabetic() || "_[".contains(c))
                && name.chars().all(|c| c.is_alphanumeric() || "_.[]".contains(c))
        };
        let is_name = |name: &str| if self.0.is_empty() { is_word(name.trim()) } else { self.get(name).is_some() };
        record.iter().filter(|cell| is_name(&cell.text)).count()
    }
}

impl<'s> Sheet<'s> {
    /// Finds the header, and gives each place in `columns` that it names its cell.
    pub(super) fn open(source: &'s str, columns: &mut Column, form: Form) -> Result<Sheet<'s>> {
        if u32::try_from(source.len()).is_err() {
            return Err(Refusal::new("the text is larger than the fixed limit of 4 GiB"));
        }
        let names = Names::of(columns);
        let (first, stated) = stated_separator(source);
        let separators = SEPARATORS.into_iter().filter(|_| stated.is_none()).chain(stated);
        let candidates = separators.filter_map(|separator| find_header(source, first, separator, &names));
        let best = candidates.min_by_key(|(rank, _)| *rank).map(|(_, sheet)| sheet);
        let mut sheet = best.ok_or_else(|| no_header(source, first, columns))?;
        sheet.assign_cells(columns, &names, form)?;
        sheet.check_title(first, columns)?;
        Ok(sheet)
    }

    pub(super) fn records(&self) -> Records<'s> {
        Records::new(self.source, self.start, self.separator)
    }

    fn assign_cells(&mut self, columns: &mut Column, names: &Names, form: Form) -> Result<()> {
        if self.header.len() > MOST_COLUMNS {
            return Err(Refusal::new(format!("the table has more than the fixed limit of {MOST_COLUMNS} columns")));
        }
        for (index, cell) in self.header.iter().enumerate() {
            let name = cell.text.trim();
            let path = match names.get(&cell.text) {
                _ if form == Form::Map && self.key.is_none() && name.eq_ignore_ascii_case("key") => {
                    self.key = Some(index);
                    continue;
                }
                Some(path) => path.clone(),
                None if name.is_empty() || name.starts_with('#') => continue,
                None if name == "value" && self.header.len() == 1 && columns.seen.groups == 0 => Vec::new(),
                None => parse_path(name)
                    .ok_or_else(|| Refusal::new(format!("`{name}` is no name of a column")).at(cell.span))?,
            };
            self.is_padded |= name != cell.text && !names.0.contains_key(&*cell.text);
            if !columns.assign(&path, index, cell.span) {
                return Err(Refusal::new(format!("the table has the column `{name}` twice")).at(cell.span));
            }
        }
        if form == Form::Map && self.key.is_none() {
            return Err(Refusal::new("the table has no column `key`, which names each row").at(self.header[0].span));
        }
        Ok(())
    }

    /// What stands above the header is a title, unless it is a row that was sorted there.
    fn check_title(&mut self, first: usize, columns: &Column) -> Result<()> {
        let numeric =
            columns.all().into_iter().filter(|column| column.seen.has_numbers() && column.seen.enums.is_empty());
        let numeric = Vec::from_iter(numeric.filter_map(|column| column.cell));
        let (mut records, mut titles) = (Records::new(self.source, first, self.separator), 0);
        while let Some(record) = records.next()?.filter(|_| records.at < self.start) {
            let filled = record.iter().filter(|cell| !cell.text.trim().is_empty()).count();
            let is_number = |&cell: &usize| record.get(cell).is_some_and(|cell| Numeral::is_one(&cell.text));
            let is_row = match numeric.iter().filter(|cell| is_number(cell)).count() {
                0 => numeric.is_empty() && filled >= self.header.len().min(2) && record.len() >= self.header.len(),
                numbers => 2 * numbers >= numeric.len(),
            };
            if is_row {
                let refusal = Refusal::new("this looks like a row, and it stands above the header");
                return Err(refusal.with_help("move the header to the top, or remove this line").at(record[0].span));
            }
            titles += u64::from(filled > 0);
        }
        self.note = (titles > 0).then(|| format!("passed over {} above the header", counted(titles, "line")));
        Ok(())
    }
}

/// Where the table starts behind a byte order mark and Excel's `sep=;` line, and the separator that this gives.
fn stated_separator(source: &str) -> (usize, Option<u8>) {
    let text = source.trim_start_matches('\u{FEFF}');
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    match line.trim_start_matches('"').as_bytes().split_at_checked("sep=".len()) {
        Some((word, &[separator, ..]))
            if word.eq_ignore_ascii_case(b"sep=") && separator.is_ascii() && !b"\"\r".contains(&separator) =>
        {
            (source.len() - rest.len(), Some(separator))
        }
        _ => (source.len() - text.len(), None),
    }
}

/// The first record that names the most columns. The lowest rank has the most, and then the fewest rows that are too wide.
fn find_header<'s>(source: &'s str, first: usize, separator: u8, names: &Names) -> Option<((isize, usize), Sheet<'s>)> {
    let mut records = Records::new(source, first, separator);
    let (mut best, mut named, mut too_wide) = (None::<Sheet>, 0, 0);
    for _ in 0..MOST_SEARCHED {
        let Ok(Some(mut record)) = records.next() else { break };
        record.truncate(record.iter().rposition(|cell| !cell.text.trim().is_empty()).map_or(0, |last| last + 1));
        let count = names.count_in(&record);
        if count > named {
            (named, too_wide) = (count, 0);
            let start = records.at;
            best = Some(Sheet { source, separator, header: record, start, key: None, is_padded: false, note: None });
        } else {
            too_wide += usize::from(best.as_ref().is_some_and(|best| record.len() > best.header.len()));
        }
    }
    Some(((-(named as isize), too_wide), best?))
}

fn no_header(source: &str, first: usize, columns: &Column) -> Refusal {
    const MOST_LISTED: usize = 12;
    let mut names = Vec::from_iter(columns.all().into_iter().filter(|column| column.is_printed()).map(Column::name));
    if names.len() > MOST_LISTED {
        names.splice(MOST_LISTED.., ["…".to_owned()]);
    }
    let line = source[first..].lines().next().unwrap_or_default();
    let refusal =
        Refusal::new(if source[first..].trim().is_empty() { "the table is empty" } else { "the table has no header" });
    let help = match &names[..] {
        [] => "start it with a line that names the fields of a row".to_owned(),
        _ => format!("start it with a line that names its columns, from these: {}", names.join(", ")),
    };
    refusal.with_help(help).at(Span { start: first as u32, end: (first + line.len()) as u32, ..Span::default() })
}
