//! Imports offset tables: finds them in a page, reads their rows, and builds types from them.

mod bits;
mod build;
mod columns;
mod field;
mod markup;
mod page;
mod rows;
mod scan;

use super::model::Schema;
use super::{ImportError, regex};

/// A piece of a page, whatever its markup was.
#[derive(Debug)]
enum Block {
    /// A line that the markup calls a heading.
    Heading(String),
    Text(String),
    Table(Vec<Cells>),
}

/// One row of a table, and its line in the page.
#[derive(Debug)]
struct Cells {
    line: usize,
    cells: Vec<String>,
}

pub(super) fn import(text: &str, name: &str) -> Result<Schema, ImportError> {
    let page = page::read(scan::blocks(text), name);
    if page.structs.is_empty() {
        let (line, message) = match page.skipped.first() {
            Some((line, reason)) => (Some(*line), format!("found no offset table: this table {reason}")),
            None => (None, "found no offset table".into()),
        };
        return Err(ImportError { line, ..ImportError::new(message) }.help(
            "looked for a row of titles such as Offset, Size, Type, Name and Description with a \
             row for each field under it, in Markdown, MediaWiki, HTML or CSV, or split by tabs \
             or spaces",
        ));
    }
    let mut schema = build::schema(page);
    if schema.widths.len() == 1 {
        let says_big = regex!(r"(?i)\bbig[- ]?endian").is_match(text);
        let says_little = regex!(r"(?i)\blittle[- ]?endian").is_match(text);
        schema.big_endian = says_big && !says_little;
        if says_big == says_little {
            schema.notes.push("took the byte order to be little-endian".into());
        }
    }
    Ok(schema)
}
