//! One line of the tree, and how a value fills it.

use anstyle::Style;

use crate::bytes::encoding::push_hex;
use crate::output::{DEEPEST_INDENT, theme};
use crate::value::Kind;
use crate::value::text::{counted, escaped, push_quoted, push_scalar};

/// How much an abridged tree shows of a byte run and a text.
const BYTES_SHOWN: usize = 16;
const CHARACTERS_SHOWN: usize = 120;

#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) depth: usize,
    pub(super) offset: Option<u64>,
    /// The offset counts in unpacked data or another file.
    pub(super) is_inside: bool,
    pub(super) name: String,
    pub(super) type_name: String,
    pub(super) value: String,
    pub(super) colour: Style,
    pub(super) note: String,
    /// Takes the place of all the columns from the name on.
    pub(super) remark: String,
    /// Its value is a plain number.
    pub(super) is_number: bool,
}

impl Row {
    /// Empties the row, and keeps its strings' memory.
    #[inline]
    pub(super) fn reset(&mut self, depth: usize) {
        (self.depth, self.offset, self.is_inside, self.is_number) = (depth, None, false, false);
        for text in [&mut self.name, &mut self.type_name, &mut self.value, &mut self.note, &mut self.remark] {
            text.clear();
        }
    }

    #[inline]
    pub(super) fn indent(&self) -> usize {
        2 * self.depth.min(DEEPEST_INDENT)
    }

    pub(super) fn add_note(&mut self, note: &str) {
        self.note.extend([if self.note.is_empty() { "" } else { " " }, note]);
    }

    /// Adds another way to say the value.
    pub(super) fn add_aside(&mut self, aside: &str) {
        self.add_note("(");
        self.note.extend([aside, ")"]);
    }

    pub(super) fn set_index(&mut self, index: u64) {
        self.name.push('[');
        self.name.push_str(itoa::Buffer::new().format(index));
        self.name.push(']');
    }

    /// Puts an array's length in its type: `Point[3]`.
    pub(super) fn set_length(&mut self, length: u64) {
        if let Some(at) = self.type_name.as_bytes().windows(2).position(|pair| pair == b"[]") {
            self.type_name.insert_str(at + 1, itoa::Buffer::new().format(length));
        }
    }

    #[inline(always)]
    pub(super) fn set_value(&mut self, kind: &Kind, abridged: bool) {
        self.is_number = matches!(kind, Kind::Int(_) | Kind::BigInt(_) | Kind::F32(_) | Kind::F64(_));
        self.colour = match kind {
            Kind::Int(_) | Kind::BigInt(_) | Kind::F32(_) | Kind::F64(_) | Kind::Enum { name: None, .. } => {
                theme::NUMBER
            }
            Kind::Text(_) => theme::TEXT,
            Kind::Bytes(_) => theme::BYTES,
            Kind::Error(_) => theme::ERROR,
            _ => theme::SYMBOL,
        };
        match kind {
            Kind::Bytes(bytes) if bytes.is_empty() => self.add_aside("empty"),
            Kind::Bytes(bytes) if abridged && bytes.len() > BYTES_SHOWN => {
                push_hex(&mut self.value, &bytes[..BYTES_SHOWN], " ");
                self.value.push_str(" …");
                self.add_aside(&counted(bytes.len() as u64, "byte"));
            }
            Kind::Text(text) if abridged && text.chars().nth(CHARACTERS_SHOWN).is_some() => {
                push_quoted(&mut self.value, &text.chars().take(CHARACTERS_SHOWN).collect::<String>());
                self.value.push('…');
                self.add_aside(&counted(text.chars().count() as u64, "character"));
            }
            _ => push_scalar(&mut self.value, kind),
        }
    }

    /// Adds the schema's note on the value, or else the number behind its names.
    #[inline(always)]
    pub(super) fn explain(&mut self, kind: &Kind, note: Option<&str>) {
        match (note, kind) {
            (Some(note), _) => self.add_aside(&escaped(note)),
            (None, Kind::Enum { value, name: Some(_) }) => self.add_aside(itoa::Buffer::new().format(*value)),
            (None, Kind::Flags { names, value, .. }) if !names.is_empty() => self.add_aside(&format!("{value:#X}")),
            (None, _) => {}
        }
    }

    /// Sets the offset: for a pointer that of its slot, with the target's beside the value.
    #[inline]
    pub(super) fn set_offset(&mut self, start: Option<u64>, slot: Option<u64>) {
        self.offset = slot.or(start);
        match start.filter(|_| self.offset != start) {
            Some(target) if self.value.is_empty() => self.add_note(&format!("→ {target:#X}")),
            Some(target) => self.add_aside(&format!("at {target:#X}")),
            None => {}
        }
    }
}
