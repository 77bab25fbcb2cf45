//! A first schema for files that nobody has described.
//!
//! The one principle is minimum description length: of all schemas, take the one that, together with the data as it
//! codes it, is the shortest. Structure that is not there saves no bits, so noise stays bytes.
//!
//! `layout` goes through the samples from their start. It finds `chunks`, packed blocks (`framed`) and `tables`, whose
//! rows `runs` has found by their period. `record` types the rows' `columns` and follows their `pointers`.

mod checksums;
mod chunks;
mod columns;
mod draft;
mod entropy;
mod evidence;
mod framed;
mod header;
mod layout;
mod leftovers;
mod pointers;
mod record;
mod runs;
mod sample;
mod tables;

use self::draft::{Draft, Field};
use super::yaml_text::{self, Yaml};
use crate::bytes::Endian;
use crate::error::source::FileId;
use crate::schema::yaml::{self, Node};

pub(crate) struct Inferred {
    pub(crate) schema: String,
    /// How many of the bytes that were looked at have a type other than bytes, and how many there are.
    pub(crate) explained: (u64, u64),
}

/// Where a schema that exists has bytes to explain.
pub(crate) enum Opening<'a> {
    /// A gap of the file, and its bytes.
    Gap(u64, &'a [u8]),
    /// The same, with a name for its field.
    Named(&'a str, u64, &'a [u8]),
    /// The expression of a bytes value, or with `true` of a list of them, and those values in all files.
    Value(&'a str, bool, Vec<&'a [u8]>),
}

/// A schema called `name` for `files`. `reads` says whether a schema reads all of them with no error.
pub(crate) fn infer(files: &[&[u8]], name: &str, reads: impl Fn(&str) -> bool) -> Inferred {
    let size = files.iter().map(|file| file.len() as u64).sum();
    let attempt = |is_bold| {
        let (draft, _) = best_draft(files, "Root", is_bold, &[]);
        let mut top = vec![("format".to_owned(), Yaml::text(name)), ("endian".to_owned(), draft.endian_name())];
        top.extend(draft.magic.clone().map(|magic| ("detect".to_owned(), Yaml::map([("magic", magic)]))));
        let sections = [("types", draft.types(false)), ("enums", draft.enums.clone())];
        top.extend(
            sections
                .into_iter()
                .filter(|(_, entries)| !entries.is_empty())
                .map(|(key, entries)| (key.to_owned(), Yaml::Block(entries))),
        );
        Inferred { schema: yaml_text::block(&top, 0), explained: (size - (draft.opaque as u64).min(size), size) }
    };
    let opaque = || {
        let types = "types:\n  Root:\n    fields:\n      rest: bytes[]\n";
        Inferred {
            schema: yaml_text::block(&[("format".to_owned(), Yaml::text(name))], 0) + "\n" + types,
            explained: (0, size),
        }
    };
    [true, false].into_iter().map(attempt).find(|inferred| reads(&inferred.schema)).unwrap_or_else(opaque)
}

/// The native schema `text`, with a field added to its root for each opening that something can be said of.
pub(crate) fn fill_in(text: &str, openings: &[Opening], reads: impl Fn(&str) -> bool) -> Inferred {
    let mut inferred = Inferred { schema: text.to_owned(), explained: (0, 0) };
    for opening in openings {
        let (data, name) = match opening {
            Opening::Gap(at, bytes) => (vec![*bytes], format!("Gap{at:X}")),
            Opening::Named(name, _, bytes) => (vec![*bytes], super::annotate::type_name(name)),
            Opening::Value(_, _, values) => (values.clone(), "Content".to_owned()),
        };
        let size: u64 = data.iter().map(|bytes| bytes.len() as u64).sum();
        let attempt = |is_bold| {
            let root = yaml::parse(&inferred.schema, FileId::default()).ok()?;
            let (draft, ty) = best_draft(&data, &name, is_bold, &declared(&root));
            let field = Field::new(draft.unique(&name).to_lowercase(), ty?);
            let placed = |name, at: u64, bytes: &[u8]| {
                Field { name, ..field.clone() }.with_number("at", at as usize).with_number("size", bytes.len())
            };
            let field = match *opening {
                Opening::Gap(at, bytes) => placed(format!("gap_{at:x}"), at, bytes),
                Opening::Named(name, at, bytes) => placed(name.to_owned(), at, bytes),
                Opening::Value(path, false, _) => Field { name: "content".to_owned(), ..field }.with("in", path),
                Opening::Value(path, true, _) => Field { name: "contents".to_owned(), ..field }
                    .with("for", format!("each in {path}"))
                    .with("in", "each"),
            };
            let schema = joined(&inferred.schema, &draft, &field).filter(|schema| reads(schema))?;
            Some((schema, size - (draft.opaque as u64).min(size)))
        };
        if let Some((schema, explained)) = [true, false].into_iter().find_map(attempt) {
            (inferred.schema, inferred.explained.0) = (schema, inferred.explained.0 + explained);
        }
        inferred.explained.1 += size;
    }
    inferred
}

/// The draft of the byte order that saves more, and the type that it reads `data` as.
fn best_draft(data: &[&[u8]], name: &str, is_bold: bool, taken: &[String]) -> (Draft, Option<String>) {
    let draft = |endian| {
        let mut draft = Draft::new(endian, is_bold, taken);
        let ty = draft.describe(data, name);
        (draft, ty)
    };
    if let Some(endian) = evident_order(data) {
        return draft(endian);
    }
    let [little, big] = [Endian::Little, Endian::Big].map(draft);
    // Most files are little-endian, so a near tie goes to that.
    if big.0.saved > little.0.saved + 16.0 { big } else { little }
}

/// The byte order in which far more of the aligned words are small integers or modest floats, if there is one.
fn evident_order(data: &[&[u8]]) -> Option<Endian> {
    let is_likely = |word: u32| word < 1 << 20 || (1e-3..1e6).contains(&f32::from_bits(word).abs());
    let (mut little, mut big, size) = (0, 0, data[0].len());
    for (index, &word) in data.iter().flat_map(|bytes| bytes.as_chunks::<4>().0.iter().enumerate()) {
        let readings = [u32::from_le_bytes(word), u32::from_be_bytes(word)].map(is_likely);
        // Packed or coded data votes at random, and seldom lies at the start.
        let weight = if index < 256 { 1 + size / 4096 } else { 1 };
        little += weight * usize::from(readings == [true, false]);
        big += weight * usize::from(readings == [false, true]);
    }
    (little.abs_diff(big) > little.min(big) / 2 + 24 * (1 + size / 4096)).then_some(if big > little {
        Endian::Big
    } else {
        Endian::Little
    })
}

pub(super) fn declared(schema: &Node) -> Vec<String> {
    let sections = ["types", "enums", "flags"].into_iter().filter_map(|section| schema.get(section)?.as_map());
    sections.flatten().filter_map(|(name, _)| name.as_str()).map(str::to_owned).collect()
}

/// A schema's text with a draft's types, and with `field` in its root. None if that root is no struct.
fn joined(text: &str, draft: &Draft, field: &Field) -> Option<String> {
    let parse = |text: &str| yaml::parse(text, FileId::default()).ok();
    let top = parse(text)?;
    let types = top.get("types")?;
    let root =
        top.get("root").map_or(types.as_map()?.first().map(|(_, first)| first), |name| types.get(name.as_str()?))?;
    let text = yaml_text::with_entries(text, root.get("fields")?, &[field.entry()]);
    let text = yaml_text::with_entries(&text, parse(&text)?.get("types")?, &draft.types(true));
    let top = parse(&text)?;
    Some(match top.get("enums") {
        None if !draft.enums.is_empty() => {
            yaml_text::with_entries(&text, &top, &[("enums".to_owned(), Yaml::Block(draft.enums.clone()))])
        }
        enums => yaml_text::with_entries(&text, enums.unwrap_or(&top), &draft.enums),
    })
}
