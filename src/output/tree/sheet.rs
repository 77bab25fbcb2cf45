//! Aligns the tree's columns while it streams, by holding back a page of rows.

use anstyle::Style;

use super::row::Row;
use crate::output::theme;
use crate::value::text::width;

/// The most numbers that share a line in an array, and in a struct.
pub(super) const LONGEST_VECTOR: usize = 16;
const MOST_COORDINATES: usize = 4;
const WIDEST_VECTOR: usize = 72;

/// A longer name or type pushes its own line out, and leaves the column as it is.
const WIDEST_NAME: usize = 48;
const WIDEST_TYPE: usize = 28;

/// The columns only ever widen, so that they seldom move between pages.
#[derive(Copy, Clone, Default)]
struct Widths {
    digits: usize,
    name: usize,
    type_name: usize,
}

#[derive(Clone, Default)]
pub(super) struct Sheet {
    /// The lines that are done.
    pub(super) text: Vec<u8>,
    colour: bool,
    /// The first `used` are waiting; the rest are spare.
    rows: Vec<Row>,
    used: usize,
    widths: Widths,
}

impl Sheet {
    pub(super) fn new(colour: bool) -> Sheet {
        Sheet { colour, ..Sheet::default() }
    }

    /// An empty sheet with the same columns.
    pub(super) fn next(&self) -> Sheet {
        Sheet { colour: self.colour, widths: self.widths, ..Sheet::default() }
    }

    /// Makes room for offsets up to `offset`, so that the columns need not move later.
    pub(super) fn expect_offset(&mut self, offset: u64) {
        self.widths.digits = self.widths.digits.max(digits(offset));
    }

    #[inline]
    pub(super) fn add(&mut self, depth: usize) -> &mut Row {
        if self.used == self.rows.len() {
            self.rows.push(Row::default());
        }
        let row = &mut self.rows[self.used];
        self.used += 1;
        row.reset(depth);
        row
    }

    #[inline]
    pub(super) fn waiting(&mut self) -> &mut [Row] {
        &mut self.rows[..self.used]
    }

    pub(super) fn keep_first(&mut self, count: usize) {
        self.used = count;
    }

    /// Moves the last `count` rows into the row above them, if they are a few plain numbers.
    pub(super) fn join_vector(&mut self, is_array: bool, count: usize, depth: usize) {
        let most = if is_array { LONGEST_VECTOR } else { MOST_COORDINATES };
        let Some(first) = self.used.checked_sub(count + 1).filter(|_| count <= most) else { return };
        let [holder, parts @ ..] = &mut self.rows[first..self.used] else { return };
        let fits = |part: &Row| {
            part.is_number && part.note.is_empty() && part.depth == depth && (is_array || part.name.len() == 1)
        };
        if holder.depth + 1 != depth || !holder.value.is_empty() || !parts.iter().all(fits) {
            return;
        }
        let line = &mut holder.value;
        line.push(if is_array { '[' } else { '{' });
        for (index, part) in parts.iter().enumerate() {
            line.push_str(if index == 0 { "" } else { ", " });
            if !is_array {
                line.extend([&part.name, ": "]);
            }
            line.push_str(&part.value);
        }
        line.push(if is_array { ']' } else { '}' });
        if line.len() > WIDEST_VECTOR {
            return line.clear();
        }
        holder.colour = theme::NUMBER;
        self.used -= count;
    }

    /// Turns the waiting rows into text, but for the last `kept`.
    pub(super) fn write_all_but(&mut self, kept: usize) {
        let count = self.used.saturating_sub(kept);
        let widths = &mut self.widths;
        for row in &self.rows[..count] {
            widths.digits = widths.digits.max(row.offset.map_or(0, digits));
            // No text is wider than it is long, and most rows need no closer look.
            if row.indent() + row.name.len() > widths.name || row.type_name.len() > widths.type_name {
                widths.name = widths.name.max((row.indent() + width(&row.name)).min(WIDEST_NAME));
                widths.type_name = widths.type_name.max(width(&row.type_name).min(WIDEST_TYPE));
            }
        }
        for row in &self.rows[..count] {
            Line { text: &mut self.text, colour: self.colour, blanks: 0 }.write(row, self.widths);
        }
        self.rows[..self.used].rotate_left(count);
        self.used -= count;
    }
}

#[inline]
fn digits(offset: u64) -> usize {
    offset.checked_ilog2().unwrap_or(0) as usize / 4 + 1
}

/// A line being written. Blanks wait for text to follow them, so that none trail.
struct Line<'t> {
    text: &'t mut Vec<u8>,
    colour: bool,
    blanks: usize,
}

impl Line<'_> {
    #[inline]
    fn write(mut self, row: &Row, widths: Widths) {
        if widths.digits > 0 {
            self.offset(row, widths.digits);
        }
        self.blanks += row.indent();
        self.cell(&theme::FAINT, &row.remark);
        self.cell(&theme::PLAIN, &row.name);
        self.blanks += widths.name.saturating_sub(row.indent() + width(&row.name)) + 2;
        self.cell(&theme::TYPE, &row.type_name);
        self.blanks += widths.type_name.saturating_sub(width(&row.type_name)) + 2;
        self.cell(&row.colour, &row.value);
        self.blanks += usize::from(!row.value.is_empty());
        self.cell(&theme::FAINT, &row.note);
        self.text.push(b'\n');
    }

    /// Writes the offset, right-aligned, and after it a `*` if it does not count in the file.
    #[inline]
    fn offset(&mut self, row: &Row, most_digits: usize) {
        let Some(offset) = row.offset else {
            self.blanks += most_digits + "0x  ".len();
            return;
        };
        let digits = digits(offset);
        let mut text = *b"0x________________*";
        for (place, digit) in text[2..2 + digits].iter_mut().rev().enumerate() {
            *digit = b"0123456789ABCDEF"[(offset >> (4 * place)) as usize & 15];
        }
        text[2 + digits] = b'*';
        self.blanks += most_digits - digits;
        self.cell(&theme::FAINT, &text[..2 + digits + usize::from(row.is_inside)]);
        self.blanks += 2 - usize::from(row.is_inside);
    }

    #[inline(always)]
    fn cell(&mut self, style: &Style, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        if text.is_empty() {
            return;
        }
        // Copies of a fixed size are the quick ones.
        let start = self.text.len() + std::mem::take(&mut self.blanks);
        while self.text.len() < start {
            self.text.extend_from_slice(&[b' '; 16]);
        }
        self.text.truncate(start);
        if self.colour { self.paint(style, text) } else { self.text.extend_from_slice(text) }
    }

    fn paint(&mut self, style: &Style, text: &[u8]) {
        _ = style.write_to(self.text);
        self.text.extend_from_slice(text);
        _ = style.write_reset_to(self.text);
    }
}
