//! What the page says about each entry of an outline.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::error::source::Span;
use crate::output::Glossary;
use crate::output::captions::Captions;
use crate::value::{Bits, EntryId, Kind, Value};

const CHARACTERS_SHOWN: usize = 4096;

/// What many entries have in common, beside their name and type.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(super) struct Traits<'d> {
    /// A `Kind` of `page/data.js`.
    pub(super) kind: &'static str,
    pub(super) doc: Option<&'d str>,
    pub(super) span: Option<Span>,
    pub(super) bits: Option<Bits>,
    /// It has items, or is bytes, and so has a number in [`Descriptions::lengths`].
    pub(super) has_length: bool,
}

/// Each list is in the order of the entries.
pub(super) struct Descriptions<'d> {
    pub(super) captions: Captions,
    pub(super) traits: Vec<u32>,
    pub(super) distinct_traits: IndexSet<Traits<'d>, FxBuildHasher>,
    pub(super) lengths: Vec<u64>,
    pub(super) references: Vec<EntryId>,
    pub(super) pictures: Vec<(EntryId, String)>,
    /// Each error once, though all that depends on it repeats it: its entry, and whether the data was cut off there.
    pub(super) faults: IndexMap<(String, u64, String), (EntryId, bool), FxBuildHasher>,
    pixels_left: u64,
}

impl<'d> Descriptions<'d> {
    /// Pictures are drawn as long as `pixels` lasts.
    pub(super) fn new(glossary: Glossary, pixels: u64) -> Self {
        let (traits, distinct_traits, lengths, references, pictures, faults) = Default::default();
        let captions = Captions::new(CHARACTERS_SHOWN, glossary);
        Descriptions { captions, traits, distinct_traits, lengths, references, pictures, faults, pixels_left: pixels }
    }

    pub(super) fn add(&mut self, value: Value<'d>) {
        let (kind, read) = (value.kind(), value.found().unwrap_or(value));
        let id = self.captions.add(value, &kind);
        let mut name = kind_name(&kind);
        let mut length = if let Kind::Array | Kind::Map | Kind::Error(_) = kind { read.len() } else { 0 };
        match kind {
            Kind::Bytes(bytes) => {
                length = bytes.len() as u64;
                name = if value.has_content() { "content" } else { name };
            }
            Kind::Ref(_) => self.references.push(id),
            Kind::Error(error) => {
                let fault = (id, value.is_cut_off());
                let known =
                    self.faults.entry((error.path.clone(), error.offset, error.message.clone())).or_insert(fault);
                if known.0 != id && value.path() == error.path {
                    *known = fault;
                }
            }
            Kind::Struct if self.draw(id, value) => name = "picture",
            _ => {}
        }
        self.lengths.extend(Some(length).filter(|&length| length > 0));
        let traits =
            Traits { kind: name, doc: value.doc(), span: value.span(), bits: read.bits(), has_length: length > 0 };
        self.traits.push(self.distinct_traits.insert_full(traits).0 as u32);
    }

    /// Says whether the value is a picture.
    fn draw(&mut self, id: EntryId, value: Value) -> bool {
        let drawn = value.picture(|picture| {
            let Ok(png) = picture.png(self.pixels_left) else { return };
            self.pixels_left -= u64::from(picture.width) * u64::from(picture.height);
            self.pictures.push((id, format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))));
        });
        drawn.is_some()
    }
}

fn kind_name(kind: &Kind) -> &'static str {
    match kind {
        Kind::Int(_) | Kind::BigInt(_) | Kind::Enum { name: None, .. } => "integer",
        Kind::F32(_) | Kind::F64(_) => "float",
        Kind::Null | Kind::Bool(_) => "literal",
        Kind::Enum { .. } => "enum",
        Kind::Flags { .. } => "flags",
        Kind::Text(_) => "text",
        Kind::Bytes(_) => "raw",
        Kind::Struct => "struct",
        Kind::Array => "array",
        Kind::Map => "map",
        Kind::Ref(_) => "reference",
        Kind::Error(_) => "error",
    }
}
