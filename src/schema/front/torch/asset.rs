//! The type of one entry, from its keys.

use super::memory::Memory;
use super::{Entry, native_type, word};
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
const CODECS: [&str; 3] = ["MIO0", "YAY0", "YAZ0"];

/// What an entry's `type` asks for.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Kind {
    /// One value of this native type.
    One(&'static str),
    /// `count` of them.
    Many(&'static str),
    Array,
    Blob,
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
            "GFX" => Kind::One("n64.DisplayList"),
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

/// The type of `entry`, placed in memory. `all` are the entries that it may name.
pub(super) fn read(
    entry: &Entry,
    all: &[Entry],
    memory: &mut Memory,
    notices: &mut Vec<String>,
    cx: &mut Context,
) -> Option<Type> {
    let node = entry.node;
    let offset = word(entry.offset, cx);
    let location = offset.and_then(|offset| memory.locate(offset, entry.offset.span).map_err(|e| cx.report(e)).ok());
    let text = match entry.kind {
        Kind::One(ty) => ty.to_owned(),
        Kind::Many(item) => format!("{item}[{}]", number(node, "count", cx)?),
        Kind::Array => {
            let (item, count) = choice(node, "array_type", &ARRAY_TYPES, cx).zip(number(node, "count", cx))?;
            format!("{}{item}[{count}]", if item.starts_with("Vec") { "garr." } else { "" })
        }
        Kind::Blob => match node.get("size") {
            Some(size) => format!("bytes[{}]", word(size, cx)?),
            None => "bytes[]".to_owned(),
        },
        Kind::Texture | Kind::PackedTexture => match choice(node, "format", &TEXTURE_FORMATS, cx)? {
            "TLUT" => format!("n64.Texture('RGBA16', {}, 1, null)", number(node, "colors", cx)?),
            format => {
                let (width, height) = number(node, "width", cx).zip(number(node, "height", cx))?;
                let palette = format.starts_with("CI").then(|| palette(entry, all, memory, notices)).flatten();
                format!("n64.Texture('{format}', {width}, {height}, {})", palette.as_deref().unwrap_or("null"))
            }
        },
    };
    let ty = native_type(&text, entry.name.span);
    let ty = match entry.kind {
        Kind::PackedTexture => packed(choice(node, "compression", &CODECS, cx)?, ty),
        _ if node.get("mio0").is_some() => packed("mio0", ty),
        _ => ty,
    };
    Some(location?.read(ty))
}

/// An expression for the bytes from a texture's palette on. The palette may belong to another
/// config, and then the texture is still worth seeing.
fn palette(texture: &Entry, all: &[Entry], memory: &mut Memory, notices: &mut Vec<String>) -> Option<String> {
    let tlut = texture.node.get("tlut").or(texture.node.get("tlut_symbol"))?;
    let is_named = |entry: &&Entry| {
        let symbol = entry.node.get("symbol").and_then(Node::as_str);
        tlut.as_str().is_some_and(|name| entry.name.text == name || symbol == Some(name))
    };
    let address = tlut.as_int().or_else(|| all.iter().find(is_named)?.offset.as_int());
    let location = address.and_then(|address| memory.locate(address.try_into().ok()?, tlut.span).ok());
    if location.is_none() {
        let (name, tlut) = (&texture.name.text, tlut.describe());
        notices.push(format!("the palette of `{name}`, {tlut}, is not in this config, so it is drawn in greys"));
    }
    location.map(|location| format!("{}.slice({})", location.field, location.position))
}

fn packed(codec: &str, inner: Type) -> Type {
    let span = inner.span;
    let unpack = Some(Unpack::Codec { name: Name { text: codec.to_lowercase(), span }, args: Vec::new() });
    let window = Window { extent: Extent::Stream, trim: Trim::default(), unpack, inner };
    Type { kind: TypeKind::Window(Box::new(window)), span }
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
