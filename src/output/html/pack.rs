//! One file's outline and bytes in the compact form that `page/data.js` and `page/outline.js` read.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::{Value as Json, json};

use crate::output::Glossary;
use crate::output::captions::Captions;
use crate::pool;
use crate::value::text::escaped;
use crate::value::{EntryId, Kind, Outline, Region, Share, Usage, Value, Walk};

const CHARACTERS_SHOWN: usize = 4096;
/// The most pixels that are drawn on one page.
const MOST_PIXELS: u64 = 64 << 20;

/// A file's outline, and what the page says about each entry.
pub(super) struct Described<'d> {
    pub(super) outline: Outline<'d>,
    captions: Captions,
    /// Each entry's doc, and the class of its text.
    looks: Vec<u32>,
    distinct_looks: IndexSet<(Option<&'d str>, &'static str), FxBuildHasher>,
    references: Vec<EntryId>,
    pictures: Vec<(EntryId, String)>,
}

impl<'d> Described<'d> {
    pub(super) fn new(value: Value<'d>, glossary: Glossary, walk: &mut Walk<'d>) -> Option<Self> {
        let mut captions = Captions::new(CHARACTERS_SHOWN, glossary);
        let (mut looks, mut references, mut pictures) = (Vec::new(), Vec::new(), Vec::new());
        let (mut distinct_looks, mut pixels_left) = (IndexSet::default(), MOST_PIXELS);
        let outline = Outline::new(value, walk, &mut |value| {
            let kind = value.kind();
            let id = captions.add(value, &kind);
            looks.push(distinct_looks.insert_full((value.doc(), class(&kind))).0 as u32);
            references.extend(matches!(kind, Kind::Ref(_)).then_some(id));
            let drawn = value.picture(|picture| (picture.png(pixels_left), picture.width, picture.height));
            if let Some((Ok(png), width, height)) = drawn {
                pixels_left -= u64::from(width) * u64::from(height);
                pictures.push((id, format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))));
            }
        })?;
        Some(Described { outline, captions, looks, distinct_looks, references, pictures })
    }

    pub(super) fn pack(&self, name: &str, about: &str) -> Json {
        let outline = &self.outline;
        let mut forms = IndexSet::<_, FxBuildHasher>::default();
        let (mut numbers, mut open, mut start) = (Numbers::default(), Vec::new(), 0);
        for (id, entry) in (0..).zip(&outline.entries) {
            let holders = open.iter().rposition(|&holder| holder == entry.parent).map_or(0, |at| at + 1);
            numbers.push(open.drain(holders..).len() as u64);
            open.push(id);
            numbers.push(forms.insert_full((entry.form, self.looks[id as usize])).0 as u64);
            numbers.push(self.captions.whole(id).len() as u64);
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
        let forms = forms.into_iter().map(|(form, look)| {
            let (form, (doc, look)) = (&outline.forms[form as usize], self.distinct_looks[look as usize]);
            let (name, type_name) = (form.name.as_deref().map(escaped), escaped(&form.type_name));
            json!({ "name": name, "type": type_name, "doc": doc.unwrap_or_default(), "look": look, "shown": form.shown })
        });
        let captions = self.captions.text.as_bytes();
        let (values, texts) = pool::join(|| squeeze(&numbers.0), || squeeze(captions));
        json!({
            "name": escaped(name),
            "about": escaped(about),
            "path": escaped(&outline.start),
            "count": outline.entries.len(),
            "forms": Vec::from_iter(forms),
            "values": values,
            "texts": texts,
            "regions": Vec::from_iter(outline.regions().map(|region| pack_region(region, name))),
            "references": Vec::from_iter(self.references.iter().filter_map(|&id| Some((id, self.referent(id)?)))),
            "pictures": self.pictures,
        })
    }

    /// The entry that a reference leads back to: the nearest holder that starts where it does.
    fn referent(&self, id: EntryId) -> Option<EntryId> {
        let start = |id| self.outline.entry(id).place.as_ref().map(|place| (place.region, place.range.start));
        let holders = std::iter::successors(Some(id), |&id| (id > 0).then(|| self.outline.entry(id).parent));
        holders.skip(1).find(|&holder| start(holder) == start(id))
    }
}

/// The class in `page/style.css`.
fn class(kind: &Kind) -> &'static str {
    match kind {
        Kind::Int(_) | Kind::BigInt(_) | Kind::F32(_) | Kind::F64(_) | Kind::Enum { name: None, .. } => "number",
        Kind::Text(_) => "text",
        Kind::Bytes(_) => "raw",
        Kind::Error(_) => "error",
        _ => "symbol",
    }
}

fn pack_region(region: &Region, file: &str) -> Json {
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
    }
    let share = Share::of(&region.runs);
    let (bytes, runs) = pool::join(|| squeeze(region.bytes), || squeeze(&numbers.0));
    json!({
        "name": escaped(region.name.unwrap_or(file)),
        "bytes": bytes,
        "runs": runs,
        "runCount": region.runs.len(),
        "share": if region.runs.is_empty() { String::new() } else { format!("{} covered", share.percent()) },
    })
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
fn squeeze(bytes: &[u8]) -> String {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(2));
    let packed = packer.write_all(bytes).and_then(|()| packer.finish());
    BASE64_STANDARD.encode(packed.expect("writing to memory does not fail"))
}
