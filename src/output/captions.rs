//! A short text for each entry of an outline, all in one buffer.

use super::Glossary;
use crate::bytes::encoding::push_hex;
use crate::value::text::{counted, escaped, push_quoted, push_scalar};
use crate::value::{EntryId, Kind, Value};

const BYTES_SHOWN: usize = 16;

/// Each caption is a value's text, then perhaps a tab and a note. Neither holds a tab.
pub(super) struct Captions {
    pub(super) text: String,
    ends: Vec<usize>,
    /// Longer texts are cut to this many characters.
    longest: usize,
    glossary: Glossary,
}

impl Captions {
    pub(super) fn new(longest: usize, glossary: Glossary) -> Self {
        Captions { text: String::new(), ends: Vec::new(), longest, glossary }
    }

    /// Adds the next entry's caption, and says which entry that is.
    pub(super) fn add(&mut self, value: Value, kind: &Kind) -> EntryId {
        let line = &mut self.text;
        let size = match kind {
            Kind::Bytes(bytes) if bytes.len() > BYTES_SHOWN => {
                push_hex(line, &bytes[..BYTES_SHOWN], " ");
                line.push_str(" …");
                Some(counted(bytes.len() as u64, "byte"))
            }
            Kind::Text(text) if text.chars().nth(self.longest).is_some() => {
                push_quoted(line, &text.chars().take(self.longest).collect::<String>());
                line.push('…');
                Some(counted(text.chars().count() as u64, "character"))
            }
            Kind::Struct | Kind::Array | Kind::Map => {
                line.extend(value.label().as_deref().map(escaped));
                (!matches!(kind, Kind::Struct)).then(|| counted(value.len(), "item"))
            }
            _ => {
                push_scalar(line, kind);
                None
            }
        };
        let note = value.note().or(size).or_else(|| match kind {
            Kind::Enum { value, name: Some(_) } => Some(value.to_string()),
            Kind::Flags { names, value, .. } if !names.is_empty() => Some(format!("{value:#X}")),
            Kind::Error(error) => error.help.as_deref().map(|help| self.glossary.reword(help)),
            _ => None,
        });
        if let Some(note) = note {
            line.extend(["\t", &escaped(&note)]);
        }
        self.ends.push(line.len());
        self.ends.len() as EntryId - 1
    }

    pub(super) fn whole(&self, id: EntryId) -> &str {
        let start = (id as usize).checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[id as usize]]
    }

    /// The value's text, and the note.
    pub(super) fn parts(&self, id: EntryId) -> (&str, Option<&str>) {
        self.whole(id).split_once('\t').map_or((self.whole(id), None), |(text, note)| (text, Some(note)))
    }
}
