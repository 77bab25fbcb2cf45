//! The lines of a snapshot, as values come one after another.
//!
//! Lines hold no item numbers, so that an inserted item changes no line but its own.

use std::io::Write;
use std::sync::Arc;

use super::scalar::{push_bytes, push_name, push_scalar};
use crate::value::text::digits;
use crate::value::text::push_quoted;
use crate::value::{Kind, Number, Preview, Printer, Spot};

const BYTES_PER_LINE: usize = 32;
/// A deeper line starts with its level, so that a long linked list's text is linear in its length.
const DEEPEST_INDENT: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Lines {
    pub(super) text: Vec<u8>,
    /// How many groups are open, the root apart.
    pub(super) level: usize,
    state: State,
    scratch: String,
}

/// What the text ends in.
#[derive(Copy, Clone, Default, PartialEq)]
enum State {
    #[default]
    LineEnd,
    /// A bare dash, on whose line the first field of its item goes.
    Dash,
    /// A name or a key.
    Label,
}

impl Lines {
    /// Starts a field, or an item with or without a key.
    pub(super) fn label(&mut self, name: Option<&str>, is_item: bool) {
        self.start(if name.is_some() { State::Label } else { State::Dash });
        self.push(|line| match (is_item, name) {
            (true, None) => line.push('-'),
            (true, Some(key)) => {
                line.push_str("- @");
                push_quoted(line, key);
            }
            (false, name) => {
                push_name(line, name.unwrap_or_default());
                line.push(':');
            }
        });
    }

    #[inline(always)]
    fn start(&mut self, next: State) {
        match std::mem::replace(&mut self.state, next) {
            State::Dash => return self.text.push(b' '),
            State::Label => self.text.push(b'\n'),
            State::LineEnd => {}
        }
        if self.level > DEEPEST_INDENT {
            _ = write!(self.text, "#{} ", self.level);
        } else {
            (0..self.level).for_each(|_| self.text.extend_from_slice(b"  "));
        }
    }

    /// Ends the line with a value that has no parts. Long bytes go in rows below it.
    pub(super) fn scalar(&mut self, kind: &Kind) {
        match kind {
            Kind::Bytes(bytes) if bytes.len() > BYTES_PER_LINE => {
                let below = usize::from(std::mem::take(&mut self.state) != State::LineEnd);
                self.text.extend_from_slice(&b"\n"[..below]);
                self.level += below;
                for row in bytes.chunks(BYTES_PER_LINE) {
                    self.start(State::LineEnd);
                    self.end_with(|line| push_bytes(line, row));
                }
                self.level -= below;
            }
            _ => self.end_with(|line| push_scalar(line, kind)),
        }
    }

    pub(super) fn end_with(&mut self, value: impl FnOnce(&mut String)) {
        self.text.extend((std::mem::take(&mut self.state) != State::LineEnd).then_some(b' '));
        self.push(value);
        self.text.push(b'\n');
    }

    fn push(&mut self, add: impl FnOnce(&mut String)) {
        self.scratch.clear();
        add(&mut self.scratch);
        self.text.extend_from_slice(self.scratch.as_bytes());
    }
}

/// The items of a long array, after the first.
#[derive(Clone)]
pub(super) struct ItemPrinter {
    lines: Lines,
    /// `name:` for each name.
    labels: Arc<Vec<Label>>,
    level: usize,
    item_start: usize,
    /// The item has a NaN of 64 bits, whose text depends on whether it is computed.
    has_nan: bool,
}

/// A type of its own, since rendered names are cached by their type.
struct Label(Vec<u8>);

impl ItemPrinter {
    pub(super) fn new(preview: &Preview, level: usize) -> Self {
        let label = |name: &String| {
            let mut label = String::new();
            push_name(&mut label, name);
            Label((label + ":").into_bytes())
        };
        let labels = preview.names.rendered(|names| names.all.iter().map(label).collect());
        ItemPrinter { lines: Lines { level, ..Lines::default() }, labels, level, item_start: 0, has_nan: false }
    }

    #[inline(always)]
    fn label(&mut self, spot: Spot) {
        match spot.step.name() {
            Some(name) => {
                self.lines.start(State::Label);
                self.lines.text.extend_from_slice(&self.labels[name].0);
            }
            None => {
                self.lines.start(State::Dash);
                self.lines.text.push(b'-');
            }
        }
    }
}

impl Printer for ItemPrinter {
    fn begin_item(&mut self) {
        self.item_start = self.lines.text.len();
    }

    fn scalar(&mut self, spot: Spot, kind: &Kind) {
        self.has_nan |= matches!(kind, Kind::F64(number) if number.is_nan());
        self.label(spot);
        self.lines.scalar(kind);
    }

    #[inline(always)]
    fn number(&mut self, spot: Spot, number: Number) {
        self.label(spot);
        self.lines.text.push(b' ');
        digits::add(&mut self.lines.text, number);
        self.lines.text.push(b'\n');
        self.lines.state = State::LineEnd;
    }

    #[inline]
    fn open(&mut self, spot: Spot, _: bool) {
        self.label(spot);
        self.lines.level += 1;
    }

    #[inline]
    fn close(&mut self, is_array: bool, children: u64) {
        self.lines.level -= 1;
        if children == 0 {
            self.lines.scalar(if is_array { &Kind::Array } else { &Kind::Struct });
        }
    }

    fn end_item(&mut self, is_whole: bool) -> bool {
        let is_kept = !std::mem::take(&mut self.has_nan) && is_whole;
        if !is_kept {
            self.lines.text.truncate(self.item_start);
            (self.lines.level, self.lines.state) = (self.level, State::LineEnd);
        }
        is_kept
    }

    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.lines.text
    }
}
