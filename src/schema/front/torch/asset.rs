//! The type of one entry, from its keys.

use super::entry::Entry;
use super::game::OwnType;
use super::memory::{AddressSpace, Blocks, Location};
use super::palette::Palette;
use super::{as_word, native_type, word};
use crate::error::source::Diagnostic;
use crate::ir::Trim;
use crate::schema::front::Context;
use crate::schema::syntax::{Extent, Name, Type, TypeKind, Unpack, Window};
use crate::schema::yaml::Node;

const ARRAY_TYPES: [&str; 16] = [
    "u8", "s8", "u16", "s16", "u32", "s32", "u64", "f32", "f64", "Vec2f", "Vec3f", "Vec3s", "Vec3i", "Vec3iu", "Vec4f",
    "Vec4s",
];
const TEXTURE_FORMATS: [&str; 11] = ["RGBA32", "RGBA16", "CI4", "CI8", "I4", "I8", "IA1", "IA4", "IA8", "IA16", "TLUT"];
const CODECS: [&str; 4] = ["MIO0", "YAY0", "YAY1", "YAZ0"];

/// What an entry's `type` asks for.
#[derive(Copy, Clone)]
pub(super) enum Kind<'m> {
    /// One value of this native type.
    One(&'static str),
    /// `count` of them.
    Many(&'static str),
    Array,
    Blob,
    DisplayList,
    Texture,
    PackedTexture,
    Own(OwnType<'m>),
}

impl Kind<'_> {
    /// None for a game's own type. `name` is in upper case.
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "ARRAY" => Kind::Array,
            "ASSET_ARRAY" => Kind::Many("n64.Address"),
            "BLOB" => Kind::Blob,
            "COMPRESSED_TEXTURE" => Kind::PackedTexture,
            "F32" => Kind::Many("f32"),
            "GFX" => Kind::DisplayList,
            "LIGHTS" => Kind::One("n64.Lights"),
            "MTX" => Kind::One("n64.Matrix"),
            "TEXTURE" => Kind::Texture,
            "VEC3F" => Kind::Many("garr.Vec3f"),
            "VEC3S" => Kind::Many("garr.Vec3s"),
            "VP" => Kind::One("n64.Viewport"),
            "VTX" => Kind::Many("n64.Vertex"),
            _ => return None,
        })
    }
}

/// The type of `entry`, placed in memory. `palette` finds a texture's.
pub(super) fn read(
    entry: &Entry,
    space: &AddressSpace,
    blocks: &mut Blocks,
    palette: impl FnOnce(&mut Blocks) -> Option<Palette>,
    cx: &mut Context,
) -> Option<Type> {
    let node = entry.node;
    let location = locate(entry, space, blocks, cx);
    let text = match entry.kind {
        Kind::Own(own) => {
            let segment = as_word(entry.offset).and_then(|address| space.translate(address).segment);
            let ty = own.of(entry, segment.unwrap_or(0), cx)?;
            return Some(location?.read(unpacked(entry, ty, cx)?));
        }
        Kind::One(ty) => ty.to_owned(),
        Kind::Many(item) => format!("{item}[{}]", number(node, "count", cx)?),
        Kind::Array => {
            let (item, count) = choice(node, "array_type", &ARRAY_TYPES, cx).zip(number(node, "count", cx))?;
            format!("{}{item}[{count}]", if item.starts_with("Vec") { "garr." } else { "" })
        }
        Kind::DisplayList => match node.get("count") {
            Some(count) => format!("n64.CountedDisplayList({})", word(count, cx)?),
            None => "n64.DisplayList".to_owned(),
        },
        Kind::Blob => match node.get("size") {
            Some(size) => format!("bytes[{}]", word(size, cx)?),
            None => "bytes[]".to_owned(),
        },
        Kind::Texture | Kind::PackedTexture => match choice(node, "format", &TEXTURE_FORMATS, cx)? {
            "TLUT" => format!("n64.Texture('RGBA16', {}, 1, null)", number(node, "colors", cx)?),
            format => {
                let (width, height) = number(node, "width", cx).zip(number(node, "height", cx))?;
                match format.starts_with("CI").then(|| palette(blocks)).flatten() {
                    Some(Palette { bytes, colours }) => {
                        let colours = colours.unwrap_or(0);
                        format!("n64.IndexedTexture('{format}', {width}, {height}, {bytes}, {colours})")
                    }
                    None => format!("n64.Texture('{format}', {width}, {height}, null)"),
                }
            }
        },
    };
    let ty = unpacked(entry, native_type(&text, entry.name.span), cx)?;
    Some(location?.read(ty))
}

impl Entry<'_> {
    /// Whether it is a packed block of its own.
    pub(super) fn is_packed(&self) -> bool {
        matches!(self.kind, Kind::PackedTexture) || self.node.get("mio0").is_some()
    }
}

pub(super) fn locate(entry: &Entry, space: &AddressSpace, blocks: &mut Blocks, cx: &mut Context) -> Option<Location> {
    let location = space.locate(word(entry.offset, cx)?, entry.is_packed(), entry.offset.span, blocks);
    location.map_err(|error| cx.report(error)).ok()
}

/// `inner`, inside the entry's packed block if it is one.
pub(super) fn unpacked(entry: &Entry, inner: Type, cx: &mut Context) -> Option<Type> {
    let codec = match entry.kind {
        Kind::PackedTexture => choice(entry.node, "compression", &CODECS, cx)?,
        _ if entry.is_packed() => "mio0",
        _ => return Some(inner),
    };
    let span = inner.span;
    let unpack = Some(Unpack::Codec { name: Name { text: codec.to_lowercase(), span }, args: Vec::new() });
    let window = Window { extent: Extent::Stream, trim: Trim::default(), unpack, inner };
    Some(Type { kind: TypeKind::Window(Box::new(window)), span })
}

fn number(entry: &Node, key: &str, cx: &mut Context) -> Option<u32> {
    word(cx.required(entry, key)?, cx)
}

/// The one of `words` that `key` gives, in any letter case.
fn choice(entry: &Node, key: &str, words: &[&'static str], cx: &mut Context) -> Option<&'static str> {
    let node = cx.required(entry, key)?;
    let written = cx.str(node)?;
    let chosen = words.iter().copied().find(|word| word.eq_ignore_ascii_case(written));
    if chosen.is_none() {
        let error = Diagnostic::new(node.span, format!("unknown {key} `{written}`"));
        cx.report(error.with_help(format!("it is one of {}", words.join(", "))));
    }
    chosen
}
