//! CSV's own syntax: commas, quotes and line ends.

use std::sync::LazyLock;

/// Lines of cells, each written from left to right.
#[derive(Clone)]
pub(super) struct Lines {
    pub(super) text: Vec<u8>,
    /// How many cells a line has.
    width: usize,
    /// Where the open line starts, and the first of its cells that has not been reached.
    start: usize,
    next: usize,
}

impl Lines {
    pub(super) fn new(width: usize) -> Lines {
        Lines { text: Vec::new(), width, start: 0, next: 0 }
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub(super) fn begin(&mut self) {
        (self.start, self.next) = (self.text.len(), 0);
    }

    /// Moves on to a cell, and leaves those before it empty. False if it has been passed.
    #[inline(always)]
    pub(super) fn go_to(&mut self, cell: usize) -> bool {
        let Some(skipped) = cell.checked_sub(self.next) else { return false };
        if self.next > 0 {
            self.text.push(b',');
        }
        if skipped > 0 {
            self.text.resize(self.text.len() + skipped, b',');
        }
        self.next = cell + 1;
        true
    }

    pub(super) fn write(&mut self, cell: &str) {
        static DIALECT: LazyLock<csv_core::Writer> = LazyLock::new(csv_core::Writer::new);
        if !DIALECT.should_quote(cell.as_bytes()) {
            return self.text.extend_from_slice(cell.as_bytes());
        }
        // Room for the opening quote, and for every byte doubled.
        let start = self.text.len() + 1;
        self.text.resize(start + 2 * cell.len(), b'"');
        let (_, _, written) = csv_core::quote(cell.as_bytes(), &mut self.text[start..], b'"', b'\\', true);
        self.text.truncate(start + written);
        self.text.push(b'"');
    }

    /// An empty cell that is alone in its line is quoted, since an empty line is no row.
    #[inline]
    pub(super) fn end(&mut self) {
        self.go_to(self.width - 1);
        if self.text.len() == self.start {
            self.text.extend_from_slice(b"\"\"");
        }
        self.text.push(b'\n');
    }

    #[inline]
    pub(super) fn abandon(&mut self) {
        self.text.truncate(self.start);
    }
}
