//! How values lie in a table, which writing CSV and reading it back must agree on.

use std::convert::Infallible;
use std::fmt::Write;

use super::text::{escaped, is_printable_ascii, needs_escape};
use super::{Key, Kind, Value, Walk};
use crate::error::Error;

/// An array with more items than this goes in one cell, as JSON. So does a value nested deeper.
pub(crate) const MOST_ITEMS: u64 = 16;
pub(crate) const DEEPEST: usize = 8;

/// The field of a root that holds the rows: its one array of structs, or else its one array.
pub(crate) fn rows_field(root: Value) -> Result<Option<String>, Error> {
    if !matches!(root.kind(), Kind::Struct) {
        return Ok(None);
    }
    let (mut of_structs, mut others) = (Vec::new(), Vec::new());
    let Ok(()) = Walk::new(root).children::<Infallible>(root, |_, key, child| {
        if let (Key::Name(name), Kind::Array | Kind::Map) = (key, child.kind()) {
            let holds_structs = child.item(0).is_none_or(|item| matches!(item.kind(), Kind::Struct));
            if holds_structs { &mut of_structs } else { &mut others }.push(name.to_owned());
        }
        Ok(())
    });
    let mut candidates = if of_structs.is_empty() { others } else { of_structs };
    if candidates.len() <= 1 {
        return Ok(candidates.pop());
    }
    Err(Error::Usage {
        message: format!("CSV holds one array, and there are several: {}", candidates.join(", ")),
        help: Some(format!("choose one, as in the query `{}`", candidates[0])),
    })
}

/// What was read, even where it then failed a check.
pub(crate) fn as_read(value: Value) -> Value {
    value.found().unwrap_or(value)
}

/// Whether the parts of a value that lies so deep in its row have columns of their own.
pub(crate) fn is_spread(value: Value, kind: &Kind, depth: usize) -> bool {
    match kind {
        Kind::Struct => depth < DEEPEST,
        Kind::Array => depth < DEEPEST && value.len() <= MOST_ITEMS,
        Kind::Map => depth == 0 || (depth < DEEPEST && value.len() <= MOST_ITEMS),
        _ => false,
    }
}

#[inline]
pub(crate) fn starts_like_a_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t')
}

/// Adds text from the data. An apostrophe keeps a spreadsheet from running it as a formula.
pub(crate) fn push_text(cell: &mut String, text: &str) {
    if starts_like_a_formula(text) {
        cell.push('\'');
    }
    if is_printable_ascii(text) {
        return cell.push_str(text);
    }
    for c in text.chars() {
        if needs_escape(c) && !matches!(c, '\n' | '\t') {
            _ = write!(cell, "{}", escaped(c.encode_utf8(&mut [0; 4])));
        } else {
            cell.push(c);
        }
    }
}
