//! Turns a value into a tree, and hands out its pictures and its longer bytes as files.

use std::borrow::Cow;
use std::convert::Infallible;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use rustc_hash::FxHashMap;

use super::labels::label_references;
use super::{MANIFEST, SOURCE};
use crate::edit::is_ignored;
use crate::interp::with_stack;
use crate::output::extract::{Names, PictureFormat, Stem, item_name};
use crate::output::owned;
use crate::schema::yaml;
use crate::value::text::DEEPEST_INDENT;
use crate::value::{Content, Entry, Key, Kind, Place, Problems, TextId, Tree, TreeBuf, Value, Walk};

/// So many bytes stay in the tree as hex digits, unless they are the content of an item with a name.
const MOST_INLINE_BYTES: usize = 32;

#[derive(Copy, Clone, PartialEq, Eq)]
pub(crate) enum Syntax {
    Yaml,
    Json,
}

impl Syntax {
    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Syntax::Yaml => "tree.yaml",
            Syntax::Json => "tree.json",
        }
    }
}

pub(crate) struct Unpacked {
    pub(crate) tree: Vec<u8>,
    /// JSON, whatever was asked for, where YAML could not be read back.
    pub(crate) syntax: Syntax,
    pub(crate) problems: Problems,
    /// No limit has cut the tree short.
    pub(crate) is_whole: bool,
}

type Put<'p, E> = &'p mut dyn FnMut(&str, &[u8]) -> Result<(), E>;

/// Gives `put` each file that the tree names, with its path in the folder.
pub(crate) fn unpack<E>(root: Value, syntax: Syntax, pictures: PictureFormat, put: Put<E>) -> Result<Unpacked, E> {
    let names = Names::without([MANIFEST, SOURCE, Syntax::Yaml.file_name(), Syntax::Json.file_name()]);
    let (buf, known, notes) = Default::default();
    let mut unpacker = Unpacker { buf, pictures, names, known, notes, deepest: 0, put };
    let mut walk = Walk::sharing(root);
    root.document.renew_budget();
    let content = unpacker.value(&mut walk, root, &Stem::default(), Role::Other, 0)?;
    let Unpacker { mut buf, notes, deepest, .. } = unpacker;
    buf.set_root(content);
    label_references(&mut buf);

    // Half of each of YAML's limits is left for the edits.
    let values: usize = buf.groups.iter().map(|group| group.entries.len()).sum();
    let suits_yaml = syntax == Syntax::Yaml && deepest + 2 < DEEPEST_INDENT as u64 && 4 * values < yaml::MAX_TREE_NODES;
    let note = |map: Tree, name: &str| {
        let found = notes.get(&map.identity()?)?.iter().find(|(field, _)| buf.text(*field) == name);
        found.map(|(_, note)| note.as_str())
    };
    let (tree, syntax) = match suits_yaml.then(|| owned::commented_yaml(buf.root(), &note)) {
        Some(text) if 2 * text.len() < yaml::MAX_BYTES => (text, Syntax::Yaml),
        _ => (owned::json(buf.root()), Syntax::Json),
    };
    Ok(Unpacked { tree, syntax, is_whole: !walk.has_ended(), problems: walk.finish() })
}

#[derive(Copy, Clone, PartialEq, Eq)]
enum Role {
    /// An item with a name or a key, or the only bytes in one. Its file is named as the item is.
    Entry,
    Other,
}

struct Unpacker<'p, E> {
    buf: TreeBuf<'static>,
    pictures: PictureFormat,
    names: Names,
    /// The files so far, by the bytes that they show and how. What several paths show is one file.
    known: FxHashMap<(Place, Option<u64>), String>,
    /// What `show` says of a group's numbers, such as a type's name or a date, and which of its fields are computed.
    notes: FxHashMap<usize, Vec<(TextId, String)>>,
    deepest: u64,
    put: Put<'p, E>,
}

impl<E> Unpacker<'_, E> {
    fn value<'d>(
        &mut self,
        walk: &mut Walk<'d>,
        value: Value<'d>,
        stem: &Stem,
        role: Role,
        depth: u64,
    ) -> Result<Content, E> {
        self.deepest = self.deepest.max(depth);
        Ok(match value.kind() {
            Kind::Bytes(bytes) if is_file(value, &bytes, role) => {
                let (key, extension) =
                    (value.place().map(|place| (place, None)), (role != Role::Entry).then_some("bin"));
                self.file(key, stem, extension, || Some(bytes))?.unwrap_or_default()
            }
            Kind::Struct | Kind::Map | Kind::Array => match self.picture(value, stem)? {
                Some(file) => file,
                None => with_stack(depth, || self.group(walk, value, stem, role, depth))?,
            },
            Kind::Error(error) => {
                let message = self.buf.add_text(&error.message);
                let found = value.found().map(|found| self.value(walk, found, stem, role, depth + 1)).transpose()?;
                self.buf.add_map([("$error", message)].into_iter().chain(found.map(|found| ("found", found))))
            }
            Kind::Ref(path) => self.buf.add_reference(&path),
            Kind::Int(number @ 0..) if value.is_shown_in_hex() => self.buf.add_hex(number),
            scalar => self.buf.add_scalar(scalar),
        })
    }

    fn group<'d>(
        &mut self,
        walk: &mut Walk<'d>,
        parent: Value<'d>,
        stem: &Stem,
        role: Role,
        depth: u64,
    ) -> Result<Content, E> {
        let (kind, mut entries, mut notes) = (parent.kind(), Vec::new(), Vec::new());
        let is_struct = matches!(kind, Kind::Struct);
        walk.children(parent, |walk, key, child| {
            if is_struct && is_left_out(walk, child) {
                return Ok(());
            }
            let (stem, role) = match (key, child.kind()) {
                (Key::Name(_), Kind::Bytes(_)) if is_struct && role == Role::Entry && is_only_bytes(child, parent) => {
                    (Cow::Borrowed(stem), Role::Entry)
                }
                (_, Kind::Bytes(_) | Kind::Struct | Kind::Map | Kind::Array | Kind::Error(_)) => match key {
                    Key::Name(name) if is_struct => (Cow::Owned(stem.field(name)), Role::Other),
                    Key::Name(name) => (Cow::Owned(stem.item(name)), Role::Entry),
                    Key::Index(index) => match entry_name(child) {
                        Some(name) => (Cow::Owned(stem.item(&name)), Role::Entry),
                        None => (Cow::Owned(stem.item(&index.to_string())), Role::Other),
                    },
                },
                _ => (Cow::Borrowed(stem), Role::Other),
            };
            let name = if let Key::Name(name) = key { Some(self.buf.intern(name)) } else { None };
            notes.extend(name.filter(|_| is_struct).and_then(|name| Some((name, note_of(child)?))));
            entries.push(Entry { name, content: self.value(walk, child, &stem, role, depth + 1)? });
            Ok(())
        })?;
        let group = self.buf.add_group(matches!(kind, Kind::Array));
        self.notes.extend((!notes.is_empty()).then_some((group, notes)));
        entries.shrink_to_fit();
        self.buf.groups[group].entries = entries;
        Ok(Content::Group(group))
    }

    /// None for any other value, and for a picture that cannot be drawn.
    fn picture(&mut self, value: Value, stem: &Stem) -> Result<Option<Content>, E> {
        let facts = value.picture(|picture| (FixedState::default().hash_one(picture), picture.faces));
        let Some((hash, faces)) = facts else { return Ok(None) };
        let key = value.get("data").and_then(|data| data.place()).map(|place| (place, Some(hash)));
        let max_pixels = value.document.memory.limits.pixels;
        // A PNG would have only the first face of a cube.
        if (self.pictures == PictureFormat::Dds || faces > 1)
            && let Some(file) = self.file(key, stem, Some("dds"), || value.picture(|it| it.dds(max_pixels))?.ok())?
        {
            return Ok(Some(file));
        }
        self.file(key, stem, Some("png"), || value.picture(|picture| picture.png(max_pixels))?.ok())
    }

    /// `{"$file": PATH}`, unless `content` gives none.
    fn file<C: AsRef<[u8]>>(
        &mut self,
        key: Option<(Place, Option<u64>)>,
        stem: &Stem,
        extension: Option<&str>,
        content: impl FnOnce() -> Option<C>,
    ) -> Result<Option<Content>, E> {
        let path = match key.and_then(|key| self.known.get(&key)) {
            Some(path) => path.clone(),
            None => {
                let Some(content) = content() else { return Ok(None) };
                let path = self.names.claim_portable(stem, extension);
                (self.put)(&path, content.as_ref())?;
                self.known.extend(key.map(|key| (key, path.clone())));
                path
            }
        };
        let path = self.buf.add_text(&path);
        Ok(Some(self.buf.add_map([("$file", path)])))
    }
}

/// An archive's key may be the whole `path`, where the stored `name` is cut short or padded.
fn entry_name(item: Value) -> Option<String> {
    match item.get("path").map(|path| path.kind()) {
        Some(Kind::Text(path)) if item.label().as_deref() == Some(&path) => Some(path.into_owned()),
        _ => item_name(item),
    }
}

fn note_of(value: Value) -> Option<String> {
    let is_word = matches!(value.kind(), Kind::Text(_) | Kind::Bool(_) | Kind::Enum { .. });
    if (is_word || matches!(value.kind(), Kind::Int(_) | Kind::F32(_) | Kind::F64(_))) && is_ignored(value) {
        return Some("computed".to_owned());
    }
    let is_bare = matches!(value.kind(), Kind::Int(_) | Kind::Enum { name: None, .. }) && !value.is_shown_in_hex();
    is_bare.then(|| value.note()).flatten().filter(|note| !note.is_empty())
}

fn is_file(value: Value, bytes: &[u8], role: Role) -> bool {
    bytes.len() > if role == Role::Entry { 0 } else { MOST_INLINE_BYTES } && !value.is_magic()
}

fn is_only_bytes(field: Value, item: Value) -> bool {
    let is_content = |value: Value| match value.kind() {
        Kind::Bytes(bytes) => is_file(value, &bytes, Role::Entry) && !is_ignored(value),
        _ => false,
    };
    let mut count = 0;
    item.named_parts(&mut |_, part| count += usize::from(is_content(part)));
    count == 1 && is_content(field)
}

/// A computed field cannot be edited, so it is only shown if it is short, or has pictures.
fn is_left_out<'d>(walk: &mut Walk<'d>, field: Value<'d>) -> bool {
    let is_long = match field.kind() {
        Kind::Bytes(bytes) => bytes.len() > MOST_INLINE_BYTES,
        Kind::Array | Kind::Map => !field.is_empty(),
        Kind::Struct | Kind::Ref(_) => true,
        _ => false,
    };
    is_long && is_ignored(field) && !has_picture(walk, field, 0)
}

fn has_picture<'d>(walk: &mut Walk<'d>, value: Value<'d>, depth: u64) -> bool {
    let mut is_found = value.picture(|_| ()).is_some();
    let Ok(()) = walk.children::<Infallible>(value, |walk, _, child| {
        is_found = is_found || with_stack(depth, || has_picture(walk, child, depth + 1));
        Ok(())
    });
    is_found
}
