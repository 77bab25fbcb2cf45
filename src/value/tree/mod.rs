//! The owned tree: values kept apart from any file or schema, as a snapshot holds them and an edit asks for them.
//!
//! [`TreeBuf`] owns the values, and a [`Tree`] is a handle on one of them, as `Path` is to `PathBuf`. Lists and maps
//! refer to one another by number, so one may be shared or lie in a cycle, and none is dropped by recursion.

mod build;
mod files;
mod json;
mod labels;
mod scalar;
mod table;
mod yaml;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub(crate) use self::files::Files;
#[cfg(feature = "cli")]
pub(crate) use self::labels::LABEL;
pub(crate) use self::table::Placed;
use crate::error::source::{FileId, Span};

#[derive(Default)]
pub(crate) struct TreeBuf<'s> {
    root: Entry,
    root_spans: Spans,
    pub(crate) groups: Vec<Group>,
    /// Names, keys and texts, each once.
    pub(crate) texts: IndexSet<Box<str>, FxBuildHasher>,
    pub(crate) bytes: Vec<Vec<u8>>,
    /// The names that are set, and the bits that have none.
    pub(crate) flags: IndexSet<(Vec<TextId>, i128), FxBuildHasher>,
    /// The groups that have a `$file` somewhere below them.
    file_holders: FxHashSet<usize>,
    /// The JSON or YAML that it was read from, if any. Spans count in this, as the first file of its `Sources`.
    source: &'s str,
    /// The source is CSV.
    is_table: bool,
}

#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(crate) struct TextId(pub(crate) u32);

/// A list or a map.
pub(crate) struct Group {
    pub(crate) is_array: bool,
    pub(crate) entries: Vec<Entry>,
    /// One for each entry, or none if the tree has no source.
    spans: Box<[Spans]>,
}

#[derive(Copy, Clone, Default)]
pub(crate) struct Entry {
    /// A field's name, or an item's key if its array has one.
    pub(crate) name: Option<TextId>,
    pub(crate) content: Content,
}

/// Where an entry is written in the source.
#[derive(Copy, Clone, Default)]
struct Spans {
    key: [u32; 2],
    value: [u32; 2],
}

#[derive(Copy, Clone, Default)]
pub(crate) enum Content {
    #[default]
    Null,
    Bool(bool),
    Negative(i64),
    Natural(u64),
    /// The digits of an integer of over 64 bits, or of one that is to be written in hex.
    BigInt(TextId),
    F32(f32),
    F64(f64),
    /// Decimal digits, rounded once to each width. Rounding twice could give a neighbour of the nearest `f32`.
    Decimal(f32, f64),
    Text(TextId),
    /// Text that stands in the source as it is, from one offset to another.
    Verbatim(u32, u32),
    /// The name of an enum's value.
    Symbol(TextId),
    Bytes(usize),
    Flags(usize),
    Error(TextId),
    Group(usize),
}

/// One value of a [`TreeBuf`], with all that is below it.
#[derive(Copy, Clone)]
pub(crate) struct Tree<'t> {
    buf: &'t TreeBuf<'t>,
    entry: &'t Entry,
    spans: Option<&'t Spans>,
}

/// Tells one place in a tree from all others, for as long as the tree lives.
#[derive(Copy, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct TreeId(usize);

impl TreeBuf<'_> {
    pub(crate) fn root(&self) -> Tree<'_> {
        Tree { buf: self, entry: &self.root, spans: Some(&self.root_spans) }
    }

    /// A part of one of its lists or maps.
    #[cfg(feature = "cli")]
    pub(crate) fn entry(&self, group: usize, index: usize) -> Tree<'_> {
        Tree { buf: self, entry: &self.groups[group].entries[index], spans: None }
    }

    /// About how many bytes of text its values would take.
    pub(crate) fn size(&self) -> usize {
        let values: usize = self.groups.iter().map(|group| group.entries.len()).sum();
        self.source.len().max(8 * values + self.bytes.iter().map(Vec::len).sum::<usize>())
    }

    pub(crate) fn text(&self, id: TextId) -> &str {
        &self.texts[id.0 as usize]
    }

    pub(crate) fn verbatim(&self, start: u32, end: u32) -> &str {
        &self.source[start as usize..end as usize]
    }
}

impl<'t> Tree<'t> {
    pub(crate) fn id(self) -> TreeId {
        TreeId(std::ptr::from_ref(self.entry).addr())
    }

    pub(crate) fn content(self) -> Content {
        self.entry.content
    }

    /// The number of a list or a map in its [`TreeBuf`], which is the same by every path to it.
    pub(crate) fn identity(self) -> Option<usize> {
        if let Content::Group(group) = self.entry.content { Some(group) } else { None }
    }

    /// A field's name, or an item's key.
    pub(crate) fn name(self) -> Option<&'t str> {
        self.entry.name.map(|name| self.buf.text(name))
    }

    pub(crate) fn span(self) -> Span {
        span_of(self.spans.map(|spans| spans.value))
    }

    pub(crate) fn key_span(self) -> Span {
        span_of(self.spans.map(|spans| spans.key))
    }

    pub(crate) fn is_null(self) -> bool {
        matches!(self.entry.content, Content::Null)
    }

    pub(crate) fn is_list(self) -> bool {
        self.group().is_some_and(|group| group.is_array)
    }

    pub(crate) fn is_map(self) -> bool {
        self.group().is_some_and(|group| !group.is_array)
    }

    pub(crate) fn is_scalar(self) -> bool {
        self.identity().is_none()
    }

    /// How many parts it has.
    pub(crate) fn len(self) -> usize {
        self.group().map_or(0, |group| group.entries.len())
    }

    /// A map's values or a list's items.
    pub(crate) fn parts(self) -> impl ExactSizeIterator<Item = Tree<'t>> + Clone + use<'t> {
        let (entries, spans) = self.group().map_or((&[][..], &[][..]), |group| (&group.entries, &group.spans));
        entries.iter().enumerate().map(move |(index, entry)| Tree { entry, spans: spans.get(index), ..self })
    }

    pub(crate) fn part(self, index: usize) -> Option<Tree<'t>> {
        let group = self.group()?;
        Some(Tree { entry: group.entries.get(index)?, spans: group.spans.get(index), ..self })
    }

    /// A map's value.
    pub(crate) fn get(self, name: &str) -> Option<Tree<'t>> {
        let entries = &self.group().filter(|group| !group.is_array)?.entries;
        let name = TextId(self.buf.texts.get_index_of(name)? as u32);
        self.part(entries.iter().position(|entry| entry.name == Some(name))?)
    }

    /// False if nothing in its whole [`TreeBuf`] has this name.
    pub(crate) fn may_hold(self, name: &str) -> bool {
        self.buf.texts.contains(name)
    }

    fn group(self) -> Option<&'t Group> {
        self.identity().map(|group| &self.buf.groups[group])
    }
}

fn span_of(range: Option<[u32; 2]>) -> Span {
    let [start, end] = range.unwrap_or_default();
    Span { file: FileId::default(), start, end }
}
