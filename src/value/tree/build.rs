//! Building a tree in memory, from the leaves up.

use std::convert::Infallible;

use super::{Content, Entry, Group, Spans, TextId, Tree, TreeBuf};
use crate::interp::{Val, with_stack};
use crate::value::{Key, Kind, Value, Walk};

impl Content {
    /// `value` is from -2^63 to 2^64-1.
    pub(crate) fn integer(value: i128) -> Content {
        u64::try_from(value).map_or(Content::Negative(value as i64), Content::Natural)
    }
}

impl<'s> TreeBuf<'s> {
    /// A tree whose root is what `build` gives.
    pub(crate) fn build(build: impl FnOnce(&mut Self) -> Content) -> Self {
        let mut buf = TreeBuf::default();
        buf.root.content = build(&mut buf);
        buf
    }

    /// A number that stands in for a value of another tree, so that a complaint about it points there.
    pub(crate) fn integer_at(value: i128, place: Tree) -> Self {
        let root_spans = place.spans.copied().unwrap_or_default();
        TreeBuf { root_spans, ..TreeBuf::build(|_| Content::integer(value)) }
    }

    pub(crate) fn set_root(&mut self, content: Content) {
        self.root.content = content;
    }

    pub(crate) fn intern(&mut self, text: &str) -> TextId {
        TextId(self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0) as u32)
    }

    pub(crate) fn add_text(&mut self, text: &str) -> Content {
        Content::Text(self.intern(text))
    }

    #[cfg(feature = "cli")]
    pub(crate) fn add_hex(&mut self, number: i128) -> Content {
        Content::BigInt(self.intern(&format!("0x{number:X}")))
    }

    pub(crate) fn add_bytes(&mut self, bytes: Vec<u8>) -> Content {
        self.bytes.push(bytes);
        Content::Bytes(self.bytes.len() - 1)
    }

    /// A value that has no parts, with enums and flags by their names. Any other is null.
    pub(crate) fn add_scalar(&mut self, kind: Kind) -> Content {
        match kind {
            Kind::Null | Kind::Struct | Kind::Array | Kind::Map => Content::Null,
            Kind::Bool(truth) => Content::Bool(truth),
            Kind::Int(value) | Kind::Enum { value, name: None } => Content::integer(value),
            Kind::BigInt(digits) => Content::BigInt(self.intern(&digits)),
            Kind::F32(number) => Content::F32(number),
            Kind::F64(number) => Content::F64(number),
            Kind::Text(text) => self.add_text(&text),
            Kind::Ref(path) => self.add_text(&path),
            Kind::Bytes(bytes) => self.add_bytes(bytes.into_owned()),
            Kind::Enum { name: Some(name), .. } => Content::Symbol(self.intern(name)),
            Kind::Flags { names, rest, .. } => {
                let names = names.iter().map(|name| self.intern(name)).collect();
                Content::Flags(self.flags.insert_full((names, rest)).0)
            }
            Kind::Error(error) => Content::Error(self.intern(&error.message)),
        }
    }

    /// An empty list or map, for entries to be added to.
    pub(crate) fn add_group(&mut self, is_array: bool) -> usize {
        self.groups.push(Group { is_array, entries: Vec::new(), spans: Box::default() });
        self.groups.len() - 1
    }

    pub(crate) fn add_list(&mut self, items: impl IntoIterator<Item = Content>) -> Content {
        self.add_entries(true, items.into_iter().map(|content| Entry { name: None, content }).collect(), Box::default())
    }

    pub(crate) fn add_map<'n>(&mut self, fields: impl IntoIterator<Item = (&'n str, Content)>) -> Content {
        let entries = fields.into_iter().map(|(name, content)| Entry { name: Some(self.intern(name)), content });
        let entries = entries.collect();
        self.add_entries(false, entries, Box::default())
    }

    /// `{"$ref": PATH}`.
    pub(crate) fn add_reference(&mut self, path: &str) -> Content {
        let path = self.add_text(path);
        self.add_map([("$ref", path)])
    }

    pub(super) fn add_entries(&mut self, is_array: bool, entries: Vec<Entry>, spans: Box<[Spans]>) -> Content {
        self.groups.push(Group { is_array, entries, spans });
        Content::Group(self.groups.len() - 1)
    }

    /// A decoded value as its JSON has it, but with enums as numbers and bytes as bytes.
    pub(crate) fn add_value(&mut self, value: Value) -> Content {
        match value.child.node.val {
            Val::F32(number) => Content::F32(number),
            Val::F64(number) => Content::F64(number),
            _ => self.copy(&mut Walk::new(value), value, 0),
        }
    }

    fn copy<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, depth: u64) -> Content {
        match value.kind() {
            Kind::Null => Content::Null,
            Kind::Bool(truth) => Content::Bool(truth),
            Kind::Int(value) | Kind::Enum { value, .. } | Kind::Flags { value, .. } => Content::integer(value),
            Kind::BigInt(digits) => Content::BigInt(self.intern(&digits)),
            Kind::F32(number) => Content::F32(number),
            Kind::F64(number) => Content::F64(number),
            Kind::Text(text) => self.add_text(&text),
            Kind::Bytes(bytes) => self.add_bytes(bytes.into_owned()),
            Kind::Ref(path) => self.add_reference(&path),
            Kind::Error(error) => {
                let message = self.add_text(&error.message);
                let found = value.found().map(|found| ("found", self.copy(walk, found, depth + 1)));
                self.add_map([("$error", message)].into_iter().chain(found))
            }
            kind @ (Kind::Struct | Kind::Array | Kind::Map) => {
                let mut entries = Vec::new();
                let Ok(()) = walk.children::<Infallible>(value, |walk, key, child| {
                    let name = if let Key::Name(name) = key { Some(self.intern(name)) } else { None };
                    entries.push(Entry { name, content: with_stack(depth, || self.copy(walk, child, depth + 1)) });
                    Ok(())
                });
                entries.shrink_to_fit();
                self.add_entries(matches!(kind, Kind::Array), entries, Box::default())
            }
        }
    }
}
