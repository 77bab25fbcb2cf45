//! The types of chunks and of packed blocks, and of what they hold.

use std::collections::BTreeMap;

use super::checksums::hash_of;
use super::chunks::Chunks;
use super::draft::{Draft, Field};
use super::header::checksum_field;
use super::record::DEEPEST;
use super::sample::is_printable;
use crate::author::streams::stream_at;
use crate::author::yaml_text::{Yaml, offset, scalar};
use crate::bytes::unsigned;
use crate::value::text::counted;

/// The bodies of no more tags than this get types.
const MOST_CASES: usize = 32;
/// How many bytes of all samples are unpacked.
const MOST_UNPACKED: usize = 64 << 20;

/// A stream that each sample has in the same place.
pub(super) struct Packed {
    pub(super) skip: usize,
    pub(super) codec: &'static str,
    /// For each sample, its content and how many bytes it takes.
    pub(super) blocks: Vec<(Vec<u8>, usize)>,
}

/// The first stream that starts at most `reach` bytes into each of `rests`.
pub(super) fn packed(rests: &[&[u8]], reach: usize) -> Option<Packed> {
    (0..=reach).find_map(|skip| {
        let mut left = MOST_UNPACKED;
        let mut packed = Packed { skip, codec: "", blocks: Vec::new() };
        for rest in rests {
            let (codec, block) = stream_at(&rest[skip..], left)?;
            (packed.blocks.is_empty() || codec == packed.codec).then_some(())?;
            (packed.codec, left) = (codec, left - block.bytes.len());
            packed.blocks.push((block.bytes, block.consumed));
        }
        Some(packed)
    })
}

impl Draft {
    /// The type of what some bytes values hold, if they are more than bytes.
    pub(super) fn content(&mut self, contents: &[&[u8]], name: &str) -> Option<String> {
        if !self.is_bold || self.depth >= DEEPEST {
            self.leave(contents.iter().map(|content| content.len()).sum());
            return None;
        }
        self.depth += 1;
        let ty = self.describe(contents, name);
        self.depth -= 1;
        ty
    }

    pub(super) fn packed_field(&mut self, name: &str, packed: &Packed) -> Field {
        let contents = Vec::from_iter(packed.blocks.iter().map(|(content, _)| &content[..]));
        let (stored, plain) =
            packed.blocks.iter().fold((0, 0), |sums, block| (sums.0 + block.1, sums.1 + block.0.len()));
        let weight = self.weight;
        self.weight *= stored as f64 / plain as f64;
        let ty = self.content(&contents, "Block").unwrap_or_else(|| "bytes[]".to_owned());
        (self.weight, self.saved) = (weight, self.saved + 32.0);
        Field::new(name, ty).with("codec", packed.codec).with("doc", format!("{stored} bytes unpack to {plain}"))
    }

    pub(super) fn chunks_field(&mut self, Chunks { framing, chunks, saved, .. }: &Chunks) -> Field {
        self.saved += saved + (4 * framing.head() * chunks.len()) as f32;
        let (index, name) = self.open_struct("Chunk");
        let is_text =
            framing.tag_width == 4 && chunks.iter().all(|chunk| chunk.tag.iter().all(|&byte| is_printable(byte)));
        let mut bodies = BTreeMap::<&[u8], Vec<&[u8]>>::new();
        chunks.iter().for_each(|chunk| bodies.entry(chunk.tag).or_default().push(chunk.body));

        let tag_type = if is_text { "char[4]".to_owned() } else { format!("u{}", 8 * framing.tag_width) };
        let tag = Field::new("tag", tag_type).with("doc", counted(bodies.len() as u64, "different tag"));
        let mut fields = vec![Field::new("size", format!("u{}", 8 * framing.size_width))];
        if framing.tag_width > 0 {
            fields.insert(usize::from(!framing.tag_is_first), tag);
        }

        let mut cases = Vec::new();
        for (rank, (tag, bodies)) in bodies.iter().enumerate() {
            let (text, value) = (String::from_utf8_lossy(tag), unsigned(tag, self.endian));
            let word =
                if is_text { text.replace(|c: char| !c.is_ascii_alphanumeric(), "") } else { format!("{value:X}") };
            let key = if is_text { scalar(&format!("{text:?}"), true) } else { offset(value) };
            let key = if is_text && word == text && word.starts_with(char::is_alphabetic) {
                format!("'{text}'")
            } else {
                key
            };
            match rank < MOST_CASES {
                true => cases.extend(
                    self.content(bodies, &format!("Body{}", word.to_uppercase())).map(|ty| (key, Yaml::text(ty))),
                ),
                false => self.leave(bodies.iter().map(|body| body.len()).sum()),
            }
        }
        let size = if framing.counts_head { format!("size - {}", framing.head()) } else { "size".to_owned() };
        fields.push(match &cases[..] {
            [] => Field::new("body", format!("bytes[{size}]")),
            [(_, ty)] if framing.tag_width == 0 => {
                Field { name: "body".to_owned(), keys: vec![("type", ty.clone())] }.with("size", size)
            }
            _ => {
                cases.push(("_".to_owned(), Yaml::text("bytes[]")));
                let keys = vec![("size", Yaml::text(size)), ("switch", Yaml::text("tag")), ("cases", Yaml::Map(cases))];
                Field { name: "body".to_owned(), keys }
            }
        });

        if framing.trailer > 0 {
            let covers = [
                (framing.head(), "body._bytes"),
                (framing.tag_range().start, "tag._bytes, body._bytes"),
                (0, "size, tag._bytes, body._bytes"),
            ];
            let checksum = covers.into_iter().find_map(|(start, fields)| {
                let parts = chunks.iter().map(|chunk| chunk.whole[start..].split_at(chunk.whole.len() - start - 4));
                let hash =
                    hash_of(&Vec::from_iter(parts.map(|(covered, sum)| (unsigned(sum, self.endian), covered))), 4)?;
                let fields = if start == 0 && framing.tag_is_first { "tag._bytes, size, body._bytes" } else { fields };
                Some(format!("{}({fields})", hash.name()))
            });
            fields
                .push(checksum.map_or(Field::new("trailer", "u32"), |checksum| checksum_field(checksum, chunks.len())));
        }
        if framing.align > 1 {
            let padding = format!("min(-(_io.pos - _start) % {}, _io.size - _io.pos)", framing.align);
            fields.push(Field::new("_", format!("pad[{padding}]")));
        }
        self.close_struct(index, fields);
        let doc = format!("The sizes of {} lead exactly to the end", counted(chunks.len() as u64, "chunk"));
        Field::new("chunks", format!("{name}[]")).with("doc", doc)
    }
}
