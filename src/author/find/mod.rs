//! Finds where a value is stored: in any form, in a file and in the blocks that are packed in it.

mod needle;

use std::borrow::Cow;
use std::ops::Range;

use aho_corasick::AhoCorasick;

pub(crate) use self::needle::Needle;
use self::needle::{Form, Pattern};
use super::scan::Described;
use super::streams::{SIGNATURES, stream_at};
use crate::bytes::encoding::to_hex;
use crate::value::text::json::quoted;
use crate::value::text::{escaped, table};

/// How many places are gathered for one file. The wider forms come first.
pub(crate) const MOST_PLACES: usize = 100_000;
/// How deep streams in streams are unpacked.
const DEEPEST: usize = 4;

/// A file's bytes, and all that is packed in it.
pub(crate) struct Haystack<'d> {
    /// The regions of `described` come first, in its order.
    blocks: Vec<Block<'d>>,
    described: Option<&'d Described<'d>>,
}

struct Block<'d> {
    /// None for the file.
    name: Option<String>,
    bytes: Cow<'d, [u8]>,
    /// Where streams may lie that no schema knows of.
    opaque: Vec<Range<usize>>,
    depth: usize,
}

impl<'d> Block<'d> {
    fn undescribed(name: Option<String>, bytes: Cow<'d, [u8]>, depth: usize) -> Self {
        Block { name, opaque: std::iter::once(0..bytes.len()).collect(), bytes, depth }
    }
}

impl<'d> Haystack<'d> {
    /// Streams are unpacked up to `limit` bytes in all.
    pub(crate) fn new(file: &'d [u8], described: Option<&'d Described<'d>>, mut limit: usize) -> Self {
        let mut blocks = match described {
            None => vec![Block::undescribed(None, file.into(), 0)],
            Some(described) => Vec::from_iter(described.outline.regions().map(|region| {
                let (name, opaque) = (region.name.map(str::to_owned), described.opaque(region));
                Block { name, bytes: region.bytes.into(), opaque, depth: 0 }
            })),
        };
        let signatures = AhoCorasick::new(SIGNATURES.map(|(bytes, _)| bytes)).expect("there are few signatures");
        let mut next = 0;
        while let Some(block) = blocks.get(next).filter(|block| block.depth < DEEPEST) {
            let mut streams = Vec::new();
            for Range { mut start, end } in block.opaque.iter().cloned() {
                while let Some(hit) = signatures.find(&block.bytes[start..end]) {
                    let offset = start + hit.start();
                    start = offset + 1;
                    let Some((codec, stream)) = stream_at(&block.bytes[offset..end], limit) else { continue };
                    let outer = block.name.as_ref().map(|outer| format!(" in {outer}")).unwrap_or_default();
                    let name = format!("the {codec} stream at 0x{offset:X}{outer}");
                    (start, limit) = (offset + stream.consumed, limit - stream.bytes.len());
                    streams.push(Block::undescribed(Some(name), stream.bytes.into(), block.depth + 1));
                }
            }
            blocks.extend(streams);
            next += 1;
        }
        Haystack { blocks, described }
    }
}

/// Where a value is stored, and how.
pub(crate) struct Place {
    pub(crate) file: Option<String>,
    within: Option<String>,
    offset: usize,
    ty: String,
    encoding: Option<&'static str>,
    /// What lies there, as JSON.
    value: String,
    path: Option<String>,
}

/// The places at which each haystack holds its needle, in one and the same form. Blocks are paired by their order.
pub(crate) fn find(needles: &[Needle], haystacks: &[Haystack], tolerance: f64) -> Vec<Place> {
    let (mut hits, mut texts) = (Vec::new(), Vec::new());
    for form in needle::forms(needles, tolerance) {
        let patterns = needles.iter().map(|needle| needle.pattern(form, tolerance)).collect::<Option<Vec<Pattern>>>();
        // Most encodings agree on ASCII.
        let Some(patterns) = patterns.filter(|patterns| !texts.contains(patterns)) else { continue };
        for (index, block) in haystacks[0].blocks.iter().enumerate() {
            let is_in_others = |&offset: &usize| {
                patterns.iter().zip(haystacks).skip(1).all(|(pattern, other)| {
                    other.blocks.get(index).is_some_and(|block| pattern.is_at(form, &block.bytes, offset))
                })
            };
            let offsets = patterns[0].offsets(form, &block.bytes).filter(is_in_others).take(MOST_PLACES - hits.len());
            hits.extend(offsets.map(|offset| (index, offset, patterns[0].size(form), form)));
        }
        texts.extend(matches!(form, Form::Text(_)).then_some(patterns));
    }
    hits.sort_by_key(|&(index, offset, ..)| (index, offset));
    let place = |(index, offset, size, form): (usize, usize, usize, Form)| {
        let block = &haystacks[0].blocks[index];
        let bytes = &block.bytes[offset..offset + size];
        let (ty, encoding, value) = match form {
            Form::Number(ty) => (ty.to_string(), None, ty.show(bytes)),
            Form::Text(encoding) => {
                let text = quoted(&encoding.decode(bytes).unwrap_or_default());
                (format!("char[{}]", size / encoding.unit()), Some(encoding.name()), text)
            }
            Form::Hex => (format!("bytes[{size}]"), None, quoted(&to_hex(bytes, ""))),
        };
        let path = haystacks[0].described.and_then(|described| described.path_at(index, offset));
        Place { file: None, within: block.name.clone(), offset, ty, encoding, value, path }
    };
    hits.into_iter().map(place).collect()
}

/// A list of `{offset, type, value}`, each with what else is known of it.
pub(crate) fn json(places: &[Place]) -> String {
    super::json_list(places.iter().map(|Place { file, within, offset, ty, encoding, value, path }| {
        let more = [
            ("encoding", *encoding),
            ("path", path.as_deref()),
            ("within", within.as_deref()),
            ("file", file.as_deref()),
        ];
        let more =
            String::from_iter(more.iter().filter_map(|(key, text)| Some(format!(", \"{key}\": {}", quoted((*text)?)))));
        format!("{{\"offset\": {offset}, \"type\": \"{ty}\", \"value\": {value}{more}}}")
    }))
}

/// A line for each offset and value, with all the types that give it.
pub(crate) fn list(places: &[Place]) -> String {
    let is_same =
        |a: &Place, b: &Place| (&a.file, &a.within, a.offset, &a.value) == (&b.file, &b.within, b.offset, &b.value);
    let row = |same: &[Place]| {
        let Place { file, within, offset, value, path, .. } = &same[0];
        let types = Vec::from_iter(same.iter().flat_map(|place| [place.ty.as_str()].into_iter().chain(place.encoding)));
        let holders = within.iter().chain(file).map(|name| format!("in {name}"));
        let notes = Vec::from_iter(path.iter().cloned().chain(holders)).join("  ");
        [format!("0x{offset:X}"), types.join(" "), escaped(value).into(), escaped(&notes).into()]
    };
    table(&Vec::from_iter(places.chunk_by(is_same).map(row)), 1)
}
