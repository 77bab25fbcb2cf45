//! Maps data that no schema describes: the files, packed streams and texts in it, and the texture of the rest.

mod embedded;
mod report;
mod stretches;
mod texts;

use std::convert::Infallible;
use std::ops::Range;

pub(crate) use self::embedded::Scanner;
pub(crate) use self::report::{json, list, note};
use self::stretches::Texture;
use crate::bytes::encoding::Encoding;
use crate::pool;
use crate::value::{Kind, Outline, Region, Usage, Value, Walk};

/// Something that lies in the data.
pub(crate) struct Item {
    pub(crate) range: Range<usize>,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    /// A file that the schema of this name reads, with the schema's summary of it.
    File {
        schema: String,
        summary: Option<String>,
        /// It is all of the data, or takes whatever follows its start. So other things are looked for in it.
        is_open: bool,
    },
    /// A stream that this codec unpacks, to so many bytes.
    Stream {
        codec: &'static str,
        unpacked: usize,
    },
    Text(Encoding),
    /// Only a hint: its bounds are rough, and nothing confirms it.
    Stretch(Texture),
}

impl Content {
    fn is_open(&self) -> bool {
        matches!(self, Content::File { is_open: true, .. })
    }
}

impl Item {
    pub(crate) fn kind(&self) -> &str {
        match &self.content {
            Content::File { schema, .. } => schema,
            Content::Stream { codec, .. } => codec,
            Content::Text(_) => "text",
            Content::Stretch(Texture::Zeros) => "zeros",
            Content::Stretch(Texture::Records(_)) => "records",
            Content::Stretch(Texture::Noise) => "high entropy",
        }
    }

    /// What is worth a file of its own: an embedded file as it is, and a stream's content.
    pub(crate) fn extract(&self, data: &[u8]) -> Option<Vec<u8>> {
        let bytes = &data[self.range.clone()];
        match self.content {
            Content::File { .. } => Some(bytes.to_vec()),
            Content::Stream { .. } => super::streams::stream_at(bytes, usize::MAX).map(|(_, stream)| stream.bytes),
            _ => None,
        }
    }
}

/// All that lies in some ranges of `data`, by offset. Stretches are looked for only if `with_stretches`.
pub(crate) fn scan(scanner: &Scanner, data: &[u8], ranges: &[Range<usize>], with_stretches: bool) -> Vec<Item> {
    let (mut items, mut rest) = (Vec::new(), Vec::new());
    for range in ranges {
        let mut start = range.start;
        for item in scanner.embedded(data, range.clone()) {
            rest.push(start..item.range.start);
            start = if item.content.is_open() { item.range.start } else { item.range.end };
            items.push(item);
        }
        rest.push(start..range.end);
    }
    let look = |range: &Range<usize>| {
        let stretches = with_stretches.then(|| stretches::find(data, range.clone()));
        stretches.into_iter().flatten().chain(texts::find(data, range.clone())).collect::<Vec<_>>()
    };
    let Ok(()) = pool::map::<_, _, Infallible>(&rest, look, |_, found| {
        items.extend(found);
        Ok(())
    });
    items.sort_by_key(|item| (item.range.start, std::cmp::Reverse(item.range.end)));
    items
}

/// What a schema makes of each byte of a file, and of the blocks that it unpacks.
pub(crate) struct Described<'d> {
    pub(super) outline: Outline<'d>,
    /// For each entry, whether it is raw bytes.
    is_raw: Vec<bool>,
}

impl<'d> Described<'d> {
    /// There is none where a limit ends the reading, which `walk` is told.
    pub(crate) fn new(root: Value<'d>, walk: &mut Walk<'d>) -> Option<Self> {
        let mut is_raw = Vec::new();
        let outline = Outline::new(root, walk, &mut |value| is_raw.push(matches!(value.kind(), Kind::Bytes(_))))?;
        Some(Described { outline, is_raw })
    }

    /// The gaps and the raw bytes of the file.
    pub(crate) fn opaque_in_file(&self) -> Vec<Range<usize>> {
        self.outline.regions().take(1).flat_map(|file| self.opaque(file)).collect()
    }

    pub(super) fn opaque(&self, region: &Region) -> Vec<Range<usize>> {
        let opaque = region.runs.iter().filter(|run| match run.usage {
            Usage::Gap => true,
            Usage::Value | Usage::Holder => run.entry.is_some_and(|entry| self.is_raw[entry as usize]),
            _ => false,
        });
        opaque.map(|run| run.range.start as usize..run.range.end as usize).collect()
    }

    /// The path of the value that reads a byte of the file, which is region 0, or of a block.
    pub(crate) fn path_at(&self, region: usize, offset: usize) -> Option<String> {
        let (runs, offset) = (&self.outline.regions().nth(region)?.runs, offset as u64);
        let run = runs.get(runs.partition_point(|run| run.range.end <= offset))?;
        let is_read = run.range.start <= offset && !matches!(run.usage, Usage::Gap | Usage::Padding);
        run.entry.filter(|_| is_read).map(|entry| self.outline.path(entry))
    }
}
