//! The bytes around a data error, as a few lines of hex with the place marked.

use std::fmt::Write;

use crate::bytes::encoding::hex_digits;
use crate::output::theme::{self, paint};

const ROW: u64 = 16;
const ROWS_BEFORE: u64 = 1;
const MOST_ROWS: u64 = 3;

#[derive(Clone, Debug)]
pub(super) struct Dump {
    /// The offset of the first of `bytes`.
    pub(super) start: u64,
    pub(super) bytes: Vec<u8>,
    /// The bytes to mark, which may reach past the end of the data.
    pub(super) offset: u64,
    pub(super) length: u64,
}

impl Dump {
    /// Each line starts with a line break. Bytes that were needed and are not there show as `--`.
    pub(super) fn render(&self, colour: bool) -> String {
        let mut text = String::new();
        let end = self.start + self.bytes.len() as u64;
        if self.bytes.is_empty() || !(self.start..=end).contains(&self.offset) {
            return text;
        }
        let marked = self.offset..self.offset.saturating_add(self.length.max(1));
        let first = (self.offset / ROW).saturating_sub(ROWS_BEFORE).max(self.start / ROW);
        let last = ((marked.end - 1).min(end - 1).max(self.offset) / ROW).min(first + MOST_ROWS - 1);
        let width = format!("{:#X}", last * ROW).len();
        for row in (first..=last).map(|row| row * ROW) {
            let (mut hex, mut letters, mut marks) = (String::new(), String::new(), String::new());
            for at in row..row + ROW {
                let byte = at.checked_sub(self.start).and_then(|index| self.bytes.get(index as usize)).copied();
                let is_marked = marked.contains(&at);
                let digits = byte.map_or(if is_marked { *b"--" } else { *b"  " }, hex_digits).map(char::from);
                _ = write!(hex, " {}", paint(colour && is_marked, theme::ERROR, String::from_iter(digits)));
                letters.push(byte.map_or(' ', |byte| if byte.is_ascii_graphic() { byte.into() } else { '.' }));
                marks.push_str(if is_marked { " ^^" } else { "   " });
            }
            let offset = paint(colour, theme::FAINT, format!("{row:>#width$X}"));
            text.push_str(format!("\n{offset} {hex}  {letters}").trim_end());
            if !colour && marks.contains('^') {
                _ = write!(text, "\n{:width$} {}", "", marks.trim_end());
            }
        }
        text
    }
}
