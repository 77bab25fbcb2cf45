//! Snapshots: a value kept apart from its file and its schema, and the text that stores it.
//!
//! A snapshot is a graph. A struct that several paths lead to is one [`Group`], and so is a cycle.

mod header;
mod parse;
mod record;
mod scalar;
mod write;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(crate) use header::{Header, is_snapshot};
pub(crate) use parse::{Malformed, parse};

use crate::error::{DataError, ErrorDetails};
use crate::value::Kind;

#[derive(Default)]
pub(crate) struct Snapshot {
    root: Content,
    groups: Vec<Group>,
    /// Names, keys and texts, each once.
    texts: IndexSet<Box<str>, FxBuildHasher>,
    bytes: Vec<Vec<u8>>,
    /// The names that are set, and the bits that have none.
    flags: IndexSet<(Vec<TextId>, i128), FxBuildHasher>,
}

#[derive(Copy, Clone, PartialEq, Eq, Hash)]
struct TextId(u32);

/// A struct, a map or an array.
struct Group {
    is_array: bool,
    entries: Vec<Entry>,
}

#[derive(Copy, Clone)]
struct Entry {
    /// A field's name, or an item's key if its array has one.
    name: Option<TextId>,
    content: Content,
}

#[derive(Copy, Clone, Default)]
enum Content {
    #[default]
    Null,
    Bool(bool),
    Negative(i64),
    Natural(u64),
    F32(f32),
    F64(f64),
    Text(TextId),
    /// The name of an enum's value.
    Symbol(TextId),
    Bytes(usize),
    Flags(usize),
    Error(TextId),
    Group(usize),
}

/// One value of a [`Snapshot`].
#[derive(Copy, Clone)]
pub(crate) struct Stored<'s> {
    snapshot: &'s Snapshot,
    entry: Entry,
}

impl Snapshot {
    pub(crate) fn root(&self) -> Stored<'_> {
        Stored { snapshot: self, entry: Entry { name: None, content: self.root } }
    }

    fn intern(&mut self, text: &str) -> TextId {
        TextId(self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0) as u32)
    }

    fn text(&self, id: TextId) -> &str {
        &self.texts[id.0 as usize]
    }

    fn add_group(&mut self, is_array: bool) -> usize {
        self.groups.push(Group { is_array, entries: Vec::new() });
        self.groups.len() - 1
    }

    fn add_bytes(&mut self, bytes: Vec<u8>) -> Content {
        self.bytes.push(bytes);
        Content::Bytes(self.bytes.len() - 1)
    }
}

impl Content {
    /// `value` is from -2^63 to 2^64-1.
    fn integer(value: i128) -> Content {
        u64::try_from(value).map_or(Content::Negative(value as i64), Content::Natural)
    }
}

impl<'s> Stored<'s> {
    /// A snapshot keeps no numbers for the names of enums and flags: those read as 0.
    pub(crate) fn kind(&self) -> Kind<'s> {
        let snapshot = self.snapshot;
        match self.entry.content {
            Content::Null => Kind::Null,
            Content::Bool(truth) => Kind::Bool(truth),
            Content::Negative(value) => Kind::Int(value.into()),
            Content::Natural(value) => Kind::Int(value.into()),
            Content::F32(number) => Kind::F32(number),
            Content::F64(number) => Kind::F64(number),
            Content::Text(text) => Kind::Text(snapshot.text(text).into()),
            Content::Symbol(name) => Kind::Enum { value: 0, name: Some(snapshot.text(name)) },
            Content::Bytes(bytes) => Kind::Bytes(snapshot.bytes[bytes].as_slice().into()),
            Content::Flags(flags) => {
                let (names, rest) = &snapshot.flags[flags];
                Kind::Flags { names: names.iter().map(|&name| snapshot.text(name)).collect(), rest: *rest, value: 0 }
            }
            Content::Error(message) => Kind::Error(placeless_error(snapshot.text(message))),
            Content::Group(group) if snapshot.groups[group].is_array => Kind::Array,
            Content::Group(_) => Kind::Struct,
        }
    }

    /// What tells a struct or an array from all others of its snapshot.
    pub(crate) fn identity(&self) -> Option<usize> {
        if let Content::Group(group) = self.entry.content { Some(group) } else { None }
    }

    /// A field's name, or an item's key.
    pub(crate) fn name(&self) -> Option<&'s str> {
        self.entry.name.map(|name| self.snapshot.text(name))
    }

    /// A struct's fields or an array's items.
    pub(crate) fn parts(&self) -> impl ExactSizeIterator<Item = Stored<'s>> + use<'s> {
        let snapshot = self.snapshot;
        self.entries().iter().map(move |&entry| Stored { snapshot, entry })
    }

    pub(crate) fn part(&self, index: usize) -> Option<Stored<'s>> {
        self.entries().get(index).map(|&entry| Stored { entry, ..*self })
    }

    fn entries(&self) -> &'s [Entry] {
        self.identity().map_or(&[], |group| &self.snapshot.groups[group].entries)
    }
}

fn placeless_error(message: &str) -> DataError {
    DataError(Arc::new(ErrorDetails {
        path: String::new(),
        message: message.to_owned(),
        help: None,
        offset: 0,
        length: 0,
        within: None,
        excerpt: (0, Vec::new()),
        span: None,
    }))
}
