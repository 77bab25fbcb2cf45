//! An outline in the compact form that `page/data.js` and `page/outline.js` read.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::{Value as Json, json};

use super::describe::{Descriptions, Traits};
use crate::output::Glossary;
use crate::pool;
use crate::value::text::escaped;
use crate::value::{Document, EntryId, Outline, Problems, Region, Share, Usage, Value, Walk};

/// The most pixels that are drawn on one page.
const MOST_PIXELS: u64 = 64 << 20;
/// How much of a line of the schema is shown.
const LONGEST_LINE: usize = 400;

/// An outline, and what the page says about each entry.
pub(super) struct Described<'d> {
    pub(super) document: &'d Document<'d>,
    pub(super) outline: Outline<'d>,
    pub(super) descriptions: Descriptions<'d>,
}

impl<'d> Described<'d> {
    pub(super) fn new(value: Value<'d>, glossary: Glossary, walk: &mut Walk<'d>) -> Option<Self> {
        let mut descriptions = Descriptions::new(glossary, MOST_PIXELS);
        let outline = Outline::new(value, walk, &mut |value| descriptions.add(value))?;
        Some(Described { document: value.document, outline, descriptions })
    }

    /// A `PackedOutline`. A region goes by the number that `region_id` gives for it and its place among the regions.
    pub(super) fn pack(&self, region_id: fn(&Region, u32) -> u32) -> Json {
        let Described { outline, descriptions, .. } = self;
        let mut forms = IndexSet::<_, FxBuildHasher>::default();
        let (mut numbers, mut start, mut lengths) = (Numbers::default(), 0, descriptions.lengths.iter());
        // Each entry that is open, and the number of its next item.
        let mut open: Vec<(EntryId, u64)> = Vec::new();
        for (id, entry) in (0..).zip(&outline.entries) {
            let holders = open.iter().rposition(|holder| holder.0 == entry.parent).map_or(0, |at| at + 1);
            numbers.push(open.drain(holders..).len() as u64);
            let is_item = entry.is_item && self.traits(entry.parent).has_length;
            numbers.push(forms.insert_full((entry.form, descriptions.traits[id as usize], is_item)).0 as u64);
            if let Some((_, next)) = open.last_mut().filter(|_| is_item) {
                numbers.push(entry.index - std::mem::replace(next, entry.index + 1));
            }
            open.push((id, 0));
            if self.traits(id).has_length {
                numbers.push(lengths.next().copied().unwrap_or(0));
            }
            numbers.push(descriptions.captions.whole(id).len() as u64);
            numbers.push(entry.place.as_ref().map_or(0, |place| u64::from(place.region) + 1));
            if let Some(place) = &entry.place {
                numbers.push_step(&mut start, place.range.start);
                numbers.push(place.range.end - place.range.start);
            }
            match outline.slots.get(&id) {
                Some(slot) => [u64::from(slot.region) + 1, slot.range.start, slot.range.end - slot.range.start]
                    .into_iter()
                    .for_each(|number| numbers.push(number)),
                None => numbers.push(0),
            }
        }
        let forms = forms.into_iter().map(|(form, traits, is_item)| {
            let form = &outline.forms[form as usize];
            json!([form.name.as_deref().map(escaped), escaped(&form.type_name), form.shown, is_item, traits])
        });
        let captions = descriptions.captions.text.as_bytes();
        let (values, texts) = pool::join(|| squeeze(&numbers.0), || squeeze(captions));
        let regions = (0..).zip(outline.regions()).map(|(at, region)| self.pack_region(region, region_id(region, at)));
        let references = descriptions.references.iter().filter_map(|&id| Some((id, self.referent(id)?)));
        json!({
            "path": escaped(&outline.start),
            "count": outline.entries.len(),
            "forms": Vec::from_iter(forms),
            "traits": Vec::from_iter(descriptions.distinct_traits.iter().map(|traits| self.pack_traits(traits))),
            "values": values,
            "texts": texts,
            "regions": Vec::from_iter(regions),
            "references": Vec::from_iter(references),
            "faults": Vec::from_iter(descriptions.faults.values()),
            "pictures": descriptions.pictures,
        })
    }

    fn traits(&self, id: EntryId) -> &Traits<'d> {
        &self.descriptions.distinct_traits[self.descriptions.traits[id as usize] as usize]
    }

    /// The entry that a reference leads back to: the nearest holder that starts where it does.
    fn referent(&self, id: EntryId) -> Option<EntryId> {
        let start = |id| self.outline.entry(id).place.as_ref().map(|place| (place.region, place.range.start));
        let holders = std::iter::successors(Some(id), |&id| (id > 0).then(|| self.outline.entry(id).parent));
        holders.skip(1).find(|&holder| start(holder) == start(id))
    }

    fn pack_traits(&self, traits: &Traits) -> Json {
        let line = traits.span.and_then(|span| {
            let place = self.document.schema.sources().locate(span)?;
            let text = String::from_iter(place.text.lines().nth(place.line - 1)?.trim().chars().take(LONGEST_LINE));
            Some(json!({ "source": span.file.0, "file": base_name(place.file), "number": place.line, "text": text }))
        });
        let bits =
            traits.bits.map(|bits| json!({ "shift": bits.shift, "width": bits.width, "isBig": bits.is_big_endian }));
        let doc = traits.doc.unwrap_or_default();
        json!({ "kind": traits.kind, "doc": doc, "line": line, "bits": bits, "hasLength": traits.has_length })
    }

    fn pack_region(&self, region: &Region, id: u32) -> Json {
        let (mut numbers, mut end, mut entry) = (Numbers::default(), 0, 1);
        for run in &region.runs {
            numbers.push(run.range.start - std::mem::replace(&mut end, run.range.end));
            numbers.push(run.range.end - run.range.start);
            numbers.push(match run.usage {
                Usage::Gap => 0,
                Usage::Padding => 1,
                Usage::Overlap(_) => 3,
                _ => 2,
            });
            // Counted from 1 here and from 0 on the page, where no entry is -1.
            numbers.push_step(&mut entry, run.entry.map_or(0, |id| u64::from(id) + 1));
            if let Usage::Overlap(other) = run.usage {
                numbers.push(other.into());
            }
        }
        let memory = &self.document.memory;
        let name = region.name.unwrap_or(memory.file_name());
        json!({
            "id": id,
            "name": if memory.packed(region.buffer).is_some() { escaped(name) } else { base_name(name) },
            "size": region.bytes.len(),
            "runs": squeeze(&numbers.0),
            "runCount": region.runs.len(),
            "share": if region.runs.is_empty() { String::new() } else { Share::of(&region.runs).percent() },
        })
    }
}

/// A `Counts`: as many errors and warnings as the command reports.
pub(super) fn count(problems: &Problems) -> Json {
    json!({ "errors": problems.errors.len() as u64 + problems.more_errors, "warnings": problems.warnings.len() })
}

/// A page is passed around, and its author's folders are no part of it.
pub(super) fn base_name(file: &str) -> Cow<'_, str> {
    escaped(Path::new(file).file_name().and_then(|name| name.to_str()).unwrap_or(file))
}

/// LEB128 numbers.
#[derive(Default)]
struct Numbers(Vec<u8>);

impl Numbers {
    fn push(&mut self, mut number: u64) {
        while number > 0x7F {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    /// Adds the distance from `last`, with its sign in the lowest bit.
    fn push_step(&mut self, last: &mut u64, next: u64) {
        self.push(if next >= *last { (next - *last) * 2 } else { (*last - next) * 2 - 1 });
        *last = next;
    }
}

/// Packed with zlib, which browsers unpack themselves, in base64.
pub(super) fn squeeze(bytes: &[u8]) -> String {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(2));
    let packed = packer.write_all(bytes).and_then(|()| packer.finish());
    BASE64_STANDARD.encode(packed.expect("writing to memory does not fail"))
}
