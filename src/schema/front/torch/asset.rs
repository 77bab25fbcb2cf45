//! The type of one entry, from its keys.

use super::memory::{AddressSpace, Location};
use super::{Entry, FOREIGN_PACKINGS, listed, native_type, word};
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
#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Kind {
    /// One value of this native type.
    One(&'static str),
    /// `count` of them.
    Many(&'static str),
    Array,
    Blob,
    DisplayList,
    Texture,
    PackedTexture,
}

impl Kind {
    /// None for a game's own type. `name` is in upper case.
    pub(super) fn named(name: &str) -> Option<Kind> {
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

/// The type of `entry`, placed in memory. `all` are the readable entries of `config`.
pub(super) fn read(
    entry: &Entry,
    config: &Node,
    all: &[Entry],
    memory: &mut AddressSpace,
    notices: &mut Vec<String>,
    cx: &mut Context,
) -> Option<Type> {
    let node = entry.node;
    let location = locate(entry, memory, cx);
    let text = match entry.kind {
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
                let palette =
                    format.starts_with("CI").then(|| palette(entry, config, all, memory, notices, cx)).flatten();
                format!("n64.Texture('{format}', {width}, {height}, {})", palette.as_deref().unwrap_or("null"))
            }
        },
    };
    let ty = unpacked(entry, native_type(&text, entry.name.span), cx)?;
    Some(location?.read(ty))
}

impl Entry<'_> {
    /// Whether it is a packed block of its own.
    fn is_packed(&self) -> bool {
        self.kind == Kind::PackedTexture || self.node.get("mio0").is_some()
    }
}

fn locate(entry: &Entry, memory: &mut AddressSpace, cx: &mut Context) -> Option<Location> {
    let location = memory.locate(word(entry.offset, cx)?, entry.is_packed(), entry.offset.span);
    location.map_err(|error| cx.report(error)).ok()
}

/// `inner`, inside the entry's packed block if it is one.
fn unpacked(entry: &Entry, inner: Type, cx: &mut Context) -> Option<Type> {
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

/// An expression for the bytes from a texture's palette on. The palette may belong to another
/// config, and then the texture is still worth seeing.
fn palette(
    texture: &Entry,
    config: &Node,
    all: &[Entry],
    memory: &mut AddressSpace,
    notices: &mut Vec<String>,
    cx: &mut Context,
) -> Option<String> {
    let tlut = texture.node.get("tlut").or(texture.node.get("tlut_symbol"))?;
    let address = tlut.as_int().and_then(|address| u32::try_from(address).ok());
    let is_meant = |name: Option<&str>, node: &Node, memory: &AddressSpace| match address {
        Some(address) => {
            let own = node.get("offset").and_then(|offset| u32::try_from(offset.as_int()?).ok());
            own.is_some_and(|own| memory.are_same(own, address))
        }
        None => tlut
            .as_str()
            .is_some_and(|wanted| [name, node.get("symbol").and_then(Node::as_str)].contains(&Some(wanted))),
    };
    let is_foreign = listed(config).any(|(key, node)| {
        FOREIGN_PACKINGS.iter().any(|key| node.get(key).is_some()) && is_meant(key.and_then(Node::as_str), node, memory)
    });
    let location = match all.iter().find(|entry| is_meant(Some(&entry.name.text), entry.node, memory)) {
        _ if is_foreign => None,
        Some(entry) => cx.attempt(|cx| palette_in(entry, memory, cx)).ok(),
        None => address.and_then(|address| memory.locate(address, false, tlut.span).ok()),
    };
    if location.is_none() {
        let (name, tlut) = (&texture.name.text, tlut.describe());
        let reason = if is_foreign { "can only be unpacked by Torch" } else { "is not in this config" };
        notices.push(format!("the palette of `{name}`, {tlut}, {reason}, so it is drawn in greys"));
    }
    location.map(|location| format!("{}.slice({})", location.field, location.position))
}

/// Where the colours of the entry `palette` start.
fn palette_in(palette: &Entry, memory: &mut AddressSpace, cx: &mut Context) -> Option<Location> {
    let location = locate(palette, memory, cx)?;
    if !palette.is_packed() {
        return Some(location);
    }
    let bytes = unpacked(palette, native_type("bytes[]", palette.name.span), cx)?;
    Some(memory.hold(location, bytes))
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
