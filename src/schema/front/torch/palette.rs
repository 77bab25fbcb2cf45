//! Finds a texture's palette, in its own config or in one of that config's `external_files`.

use rustc_hash::FxHashMap;

use super::asset::{locate, unpacked};
use super::entry::{Entry, Table, foreign_packing, listed};
use super::memory::{AddressSpace, Blocks, Location, Position};
use super::notices::Grey;
use super::{as_word, native_type};
use crate::schema::yaml::Node;

/// What a `tlut` may say.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
enum Key<'n> {
    Name(&'n str),
    At(Position),
}

/// A config's entries by their keys, their symbols and their addresses. None is one that only Torch unpacks.
pub(super) struct Index<'n>(FxHashMap<Key<'n>, Option<usize>>);

impl<'n> Index<'n> {
    pub(super) fn of(root: &'n Node, entries: &[Entry<'n>], space: &AddressSpace) -> Index<'n> {
        let (mut index, mut readable) = (FxHashMap::default(), entries.iter().enumerate().peekable());
        for (key, node) in listed(root) {
            let place = readable.next_if(|(_, entry)| std::ptr::eq(entry.node, node)).map(|(place, _)| place);
            let names = key.into_iter().chain(node.get("symbol")).filter_map(Node::as_str).map(Key::Name);
            let address = node.get("offset").and_then(as_word).map(|address| Key::At(space.translate(address)));
            for key in names.chain(address) {
                if foreign_packing(node).is_some() {
                    index.insert(key, None);
                } else if place.is_some() {
                    index.entry(key).or_insert(place);
                }
            }
        }
        Index(index)
    }
}

pub(super) struct Palette {
    /// An expression for the bytes from its first colour on.
    pub(super) bytes: String,
    /// As its entry says, if it has one.
    pub(super) colours: Option<u32>,
}

/// A texture's palette, if it names one. Without that, it is still worth seeing.
pub(super) fn find(texture: &Entry, own: &Table, all: &[Table], blocks: &mut Blocks) -> Option<Result<Palette, Grey>> {
    let tlut = texture.node.get("tlut").or(texture.node.get("tlut_symbol"))?;
    let address = as_word(tlut);
    let key = match address {
        Some(address) => Key::At(own.space.translate(address)),
        None => Key::Name(tlut.as_str().unwrap_or_default()),
    };
    let externals = own.config.externals.iter().flatten().map(|&place| &all[place]);
    let mut tables = [own].into_iter().chain(externals.filter(|table| table.mistakes.is_empty()));
    let grey = |cause: String| Grey { palette: tlut.describe(), cause };
    let (location, count) = match tables.find_map(|table| Some((table, *table.index.0.get(&key)?))) {
        Some((_, None)) => return Some(Err(grey("can only be unpacked by Torch".to_owned()))),
        Some((table, Some(place))) => {
            let entry = &table.entries[place];
            (colours(entry, table, blocks), entry.node.get("colors").and_then(as_word))
        }
        None => (address.and_then(|address| own.space.locate(address, false, tlut.span, blocks).ok()), None),
    };
    let missing = || match own.config.externals.iter().find_map(|external| external.as_ref().err()) {
        Some(path) => format!("is not in this config, and its external file {path} cannot be read"),
        None if own.config.externals.is_empty() => "is not in this config".to_owned(),
        None => "is not in this config or its external files".to_owned(),
    };
    Some(location.map(|location| Palette { bytes: location.rest(), colours: count }).ok_or_else(|| grey(missing())))
}

/// Where the colours of the entry `palette` start.
fn colours(palette: &Entry, table: &Table, blocks: &mut Blocks) -> Option<Location> {
    let cx = &mut table.config.context();
    let location = locate(palette, &table.space, blocks, cx)?;
    if !palette.is_packed() {
        return Some(location);
    }
    let bytes = unpacked(palette, native_type("bytes[]", palette.name.span), cx)?;
    Some(blocks.hold(location, bytes))
}
