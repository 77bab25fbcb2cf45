//! The few lines of a schema around a span, made safe and short enough for a terminal.

use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::value::text::{escaped, needs_escape};

/// How many characters of a line are kept before the span, of it, and after it.
const REACH: usize = 80;

#[derive(Clone, Debug)]
pub(super) struct Snippet {
    pub(super) name: String,
    /// The line of the span, from 1.
    pub(super) line: usize,
    text: String,
    /// The column of the span, from 0.
    column: usize,
    /// The span's first line, in `text`.
    pub(super) marked: Range<usize>,
}

impl Snippet {
    pub(super) fn new(name: &str, whole: &str, span: Range<usize>) -> Option<Snippet> {
        let (before, after) = whole.split_at_checked(span.start)?;
        let (above, head) = before.rsplit_once('\n').map_or((None, before), |(above, head)| (Some(above), head));
        let (line, below) = after.split_once('\n').unwrap_or((after, ""));
        let (marked, tail) = line.split_at_checked(span.len()).unwrap_or((line, ""));

        let mut text = String::new();
        if let Some(above) = above {
            push_start(&mut text, above.rsplit('\n').next().unwrap_or(above), 2 * REACH);
            text.push('\n');
        }
        let column = head.chars().count();
        text.push_str(if column > REACH { "…" } else { "" });
        text.extend(head.chars().skip(column.saturating_sub(REACH)).map(visible));
        let start = text.len();
        push_start(&mut text, marked, REACH);
        let marked = start..text.len();
        push_start(&mut text, tail, REACH);
        text.push('\n');
        if let Some(below) = below.lines().next() {
            push_start(&mut text, below, 2 * REACH);
            text.push('\n');
        }
        let line = before.matches('\n').count() + 1;
        Some(Snippet { name: escaped(name).into_owned(), line, text, column, marked })
    }
}

fn push_start(text: &mut String, line: &str, most: usize) {
    let mut characters = line.chars();
    text.extend(characters.by_ref().take(most).map(visible));
    text.extend(characters.next().map(|_| '…'));
}

fn visible(c: char) -> char {
    if c != '\t' && needs_escape(c) { char::REPLACEMENT_CHARACTER } else { c }
}

impl SourceCode for Snippet {
    /// Gives all of the text when asked for any context, and else the place of the span.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (range, column) =
            if lines_before > 0 { (0..self.text.len(), 0) } else { (self.marked.clone(), self.column) };
        let line = self.line.saturating_sub(2) + self.text[..range.start].matches('\n').count();
        let text = &self.text[range.clone()];
        let (name, lines) = (self.name.clone(), text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(name, text.as_bytes(), range.into(), line, column, lines)))
    }
}
