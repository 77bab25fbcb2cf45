//! Decides what each table describes, and what it is called.

use indexmap::IndexMap;

use super::Block;
use super::columns::{Column, is_header, number};
use super::rows::{Row, Table};
use super::scan::looks_like_title;
use crate::author::import::layout::PerWidth;
use crate::author::import::model::{Enum, Type, Width};
use crate::author::import::names::{self, Scope};
use crate::author::import::regex;

#[derive(Default)]
pub(super) struct Page {
    pub(super) structs: IndexMap<String, Tables>,
    pub(super) enums: IndexMap<String, Enum>,
    /// The text of the type that each typedef stands for.
    pub(super) typedefs: IndexMap<String, String>,
    /// The line of each table or row that was not used, and why.
    pub(super) skipped: Vec<(usize, String)>,
    pub(super) notes: Vec<String>,
    pub(super) type_names: Scope,
}

/// The tables of one struct.
#[derive(Default)]
pub(super) struct Tables {
    pub(super) doc: String,
    /// A table whose title names no width.
    pub(super) plain: Option<Vec<Row>>,
    pub(super) by_width: PerWidth<Option<Vec<Row>>>,
}

impl Tables {
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.by_width.iter().chain([&self.plain]).flatten().flatten()
    }
}

pub(super) fn read(blocks: Vec<Block>, file_name: &str) -> Page {
    let mut page = Page { type_names: Scope::of_types(), ..Page::default() };
    let mut title = Title::default();
    let mut before = Vec::new();
    for block in blocks {
        let Block::Table(mut rows) = block else {
            before.push(block);
            continue;
        };
        let Some(start) = rows.iter().position(|row| is_header(&row.cells)) else {
            let reason = || "has no row of column titles".to_owned();
            page.skipped.extend(rows.first().map(|row| (row.line, reason())));
            continue;
        };
        let captions = rows.drain(..start).filter_map(|row| row.cells.into_iter().next());
        before.extend(captions.map(Block::Heading));
        title = Title::find(&std::mem::take(&mut before), title);
        let table = Table::new(rows);
        page.add(&table, &title, file_name);
    }
    page
}

/// What the text above a table says of it.
#[derive(Default)]
struct Title {
    name: Option<String>,
    width: Option<Width>,
    doc: String,
}

impl Title {
    fn find(blocks: &[Block], previous: Self) -> Self {
        let has_headings = blocks.iter().any(|block| matches!(block, Block::Heading(_)));
        let width_label = regex!(r"(?i)\b(32|64)[- ]?bits?\b");
        let generic = regex!(r"(?i)^(?:layout|structures?|fields|members|values|format|enum(?:eration)?s?|version)?$");
        let mut title = Self::default();
        for block in blocks.iter().rev() {
            let (text, is_marked) = match block {
                Block::Heading(text) => (text, true),
                Block::Text(text) if looks_like_title(text) => (text, !has_headings),
                Block::Text(text) => {
                    title.doc = text.split_inclusive(". ").next().unwrap_or(text).trim().to_owned();
                    continue;
                }
                Block::Table(_) => continue,
            };
            if let Some(bits) = width_label.captures(text) {
                title.width.get_or_insert(if &bits[1] == "32" { Width::Bits32 } else { Width::Bits64 });
            }
            let text = width_label.replace(text, "");
            let text = regex!(r"\(.*\)|\[.*\]|^[\d.]+ |^(?:struct|enum|class) |[ :-]+$").replace_all(&text, "");
            if is_marked && !generic.is_match(text.trim()) {
                title.name = names::type_name(&text);
                break;
            }
        }
        if title.name.is_none() && title.width.is_some() {
            title.name = previous.name;
        }
        if !title.doc.ends_with('.') {
            title.doc.clear();
        }
        title
    }
}

impl Page {
    fn add(&mut self, table: &Table, title: &Title, file_name: &str) {
        let fallback = || names::identifier(&names::pascal_case(file_name), "Type");
        let name = title.name.clone().or_else(fallback).unwrap_or_else(|| "Root".into());
        let values = [Column::Value, Column::Mask, Column::Bit].into_iter().find(|&column| table.has(column));
        let is_typedef = !table.has(Column::Offset)
            && table.has(Column::Type)
            && (name.eq_ignore_ascii_case("typedefs")
                || matches!(&table.rows[..], [row] if table.cell(row, Column::Name) == name));
        if is_typedef {
            for row in &table.rows {
                let name = names::type_name(table.cell(row, Column::Name));
                self.typedefs.extend(name.map(|name| (name, table.cell(row, Column::Type).to_owned())));
            }
        } else if let Some(column) = values.filter(|_| !table.has(Column::Offset) && !table.has_known_types()) {
            self.add_enum(table, column, &name);
        } else if table.has(Column::Offset) || table.has(Column::Length) || table.has_known_types() {
            self.add_struct(table, title, name);
        } else {
            self.skipped.push((table.header.line, "has no offsets, lengths or known types".into()));
        }
    }

    fn add_struct(&mut self, table: &Table, title: &Title, mut name: String) {
        let mut rows = table.fields();
        if rows.iter().all(|row| row.offset.is_none() && row.length.is_none()) && !table.has_known_types() {
            return self.skipped.push((table.header.line, "has no row with a number for its offset or length".into()));
        }
        let completes = |tables: &Tables| {
            tables.plain.is_none() && title.width.is_some_and(|width| tables.by_width[width as usize].is_none())
        };
        if !self.structs.get(&name).is_some_and(completes) {
            name = self.type_names.claim(&name);
        }
        if let Some(lead) = self.continued_struct(&rows).filter(|_| title.width.is_none()) {
            self.notes.push(format!("{name}: its offsets go on from those of {}, so it starts with one", lead.ty));
            rows.insert(0, lead);
        }
        let tables = self.structs.entry(name).or_default();
        if tables.doc.is_empty() {
            tables.doc.clone_from(&title.doc);
        }
        match title.width {
            Some(width) => tables.by_width[width as usize] = Some(rows),
            None => tables.plain = Some(rows),
        }
    }

    /// A row for the last struct, if `rows` start where that one ends.
    fn continued_struct(&self, rows: &[Row]) -> Option<Row> {
        let (name, tables) = self.structs.last()?;
        let last = tables.plain.as_ref()?.last()?;
        let end = last.offset? + last.length?;
        let field = names::stems(name).join("_");
        (end > 0 && rows.first()?.offset == Some(end)).then(|| Row {
            offset: Some(0),
            length: Some(end),
            ty: name.clone(),
            name: field,
            ..Row::default()
        })
    }

    fn add_enum(&mut self, table: &Table, column: Column, name: &str) {
        let (mut values, mut scope, mut hex) = (IndexMap::new(), Scope::default(), false);
        let labels = table.label_column();
        for row in &table.rows {
            let text = table.cell(row, column);
            let value = number(text, 10).and_then(|value| match column {
                Column::Bit => (0..64).contains(&value).then(|| 1 << value),
                _ => Some(value),
            });
            let label = labels.and_then(|index| row.cells.get(index));
            match value.zip(label.and_then(|label| names::identifier(label, name))) {
                Some((value, label)) => values.extend([(scope.claim(&label), value)]),
                None => self.skipped.push((row.line, "has a row with no name or no number".into())),
            }
            hex |= text.contains(['x', '$']);
        }
        let are_masks = values.values().all(|&value| value >= 0 && value.count_ones() <= 1);
        let flags = column != Column::Value || are_masks && name.to_lowercase().contains("flag");
        if !values.is_empty() {
            let ty = Type::holding(&values, 4);
            self.enums.insert(self.type_names.claim(name), Enum { ty, flags, hex, values });
        }
    }
}
