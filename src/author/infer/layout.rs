//! The struct that reads each of some samples: parts of a header, with tables, chunks or packed blocks between them.

use std::ops::Range;

use super::checksums::hash_of;
use super::columns::{self, Kind};
use super::draft::{Draft, Field};
use super::record::{Base, Record};
use super::runs::{Run, find_runs};
use super::sample::{Row, Sample, is_printable};
use super::tables::{Length, Search, Start, Table, Word};
use super::{chunks, framed, header};
use crate::bytes::unsigned;
use crate::value::text::counted;

/// The most bytes in one part of a header.
const LONGEST_PART: usize = 512;
const MOST_PARTS: usize = 24;
/// How many of a header's offsets a table is looked for at.
const MOST_SEEDS: usize = 64;
/// The bits that fields must save where nothing else says that they are a header.
const HEADER_BITS: f32 = 20.0;

/// Some bytes of the header, and the field that follows them.
struct Part {
    /// Where it starts in each sample.
    starts: Vec<usize>,
    size: usize,
    settled: Vec<(Range<usize>, Field)>,
    next: Option<Field>,
}

pub(super) struct Layout<'l, 'a> {
    pub(super) draft: &'l mut Draft,
    /// The largest comes first.
    pub(super) samples: Vec<Sample<'a>>,
    pub(super) cursors: Vec<usize>,
    parts: Vec<Part>,
    words: Vec<Word>,
    tables: usize,
}

impl Draft {
    /// The type that reads each of `data`, if there is anything to say of it.
    pub(super) fn describe(&mut self, data: &[&[u8]], name: &str) -> Option<String> {
        let mut data = data.to_vec();
        data.sort_by_key(|bytes| std::cmp::Reverse(bytes.len()));
        let (index, name) = self.open_struct(name);
        let mut fields = self.with_trailing_checksum(&data).unwrap_or_else(|| {
            let samples = Vec::from_iter(data.iter().map(|bytes| Sample::new(bytes)));
            let cursors = vec![0; samples.len()];
            Layout { draft: self, samples, cursors, parts: Vec::new(), words: Vec::new(), tables: 0 }.fields()
        });
        let is_bare = |only: &Field| self.depth > 0 && only.name == "rest" && only.keys.len() == 1;
        let bare = if let [only] = &fields[..] { only.plain_type().filter(|_| is_bare(only)) } else { None };
        fields.retain(|_| bare.is_none());
        let ty = if fields.is_empty() { bare.filter(|ty| ty != "bytes[]") } else { Some(name) };
        self.close_struct(index, fields);
        ty
    }

    fn with_trailing_checksum(&mut self, data: &[&[u8]]) -> Option<Vec<Field>> {
        let parts = data.iter().map(|bytes| bytes.split_last_chunk::<4>().filter(|(body, _)| !body.is_empty()));
        let pairs = parts
            .map(|parts| parts.map(|(body, sum)| (unsigned(sum, self.endian), body)))
            .collect::<Option<Vec<_>>>()?;
        let hash = hash_of(&pairs, 4)?;
        self.saved += 32.0;
        let body = self.describe(&Vec::from_iter(pairs.iter().map(|&(_, body)| body)), "Body");
        let body = Field::new("body", body.as_deref().unwrap_or("bytes[]")).with("size", "_io.size - 4");
        Some(vec![body, header::checksum_field(format!("{}(body._bytes)", hash.name()), data.len())])
    }
}

impl<'a> Layout<'_, 'a> {
    fn fields(mut self) -> Vec<Field> {
        let mut landmarks = self.draft.landmarks(&self.samples);
        while self.parts.len() < MOST_PARTS && self.add_part(std::mem::take(&mut landmarks)) {}
        let mut fields = Vec::new();
        for (number, mut part) in std::mem::take(&mut self.parts).into_iter().enumerate() {
            let rows = Vec::from_iter(part.starts.iter().enumerate().map(|(sample, &offset)| Row { sample, offset }));
            part.settled.retain(|(range, _)| range.end <= part.size);
            part.settled.sort_by_key(|(range, _)| range.start);
            let settled = Vec::from_iter(part.settled.iter().map(|(_, field)| field.name.clone()));
            let record = Record { rows: &rows, size: part.size, settled: part.settled, bases: &[], is_item: false };
            let mut own = self.draft.fields(&mut self.samples, record);
            // Offsets name the fields, and start again in each part.
            if number > 0 {
                own.iter_mut()
                    .filter(|field| field.name != "_" && !settled.contains(&field.name))
                    .for_each(|field| field.name += &format!("_{}", number + 1));
            }
            fields.extend(own.into_iter().chain(part.next));
        }
        fields.extend(self.leftovers());
        if fields.iter().any(|field| field.name == "checksum") {
            let all = Field::new("all", "bytes[]").with_number("at", 0);
            fields.push(Field {
                keys: [all.keys, vec![("hidden", crate::author::yaml_text::Yaml::Raw("true".into()))]].concat(),
                ..all
            });
        }
        fields
    }

    pub(super) fn rests(&self) -> Vec<&'a [u8]> {
        self.samples.iter().zip(&self.cursors).map(|(sample, &cursor)| &sample.bytes[cursor..]).collect()
    }

    /// Adds the next part of the header and what follows it, and says whether more may follow that.
    fn add_part(&mut self, settled: Vec<(Range<usize>, Field)>) -> bool {
        let free =
            self.samples.iter().zip(&self.cursors).map(|(sample, &cursor)| sample.free_after(cursor, LONGEST_PART));
        let (rests, reach) = (self.rests(), free.min().unwrap_or(0));
        if self.samples[0].free_after(self.cursors[0], 1) == 0 {
            return false;
        }
        self.parts.push(Part { starts: self.cursors.clone(), size: 0, settled, next: None });
        self.add_words(reach);
        let is_untouched =
            self.samples.iter().zip(&self.cursors).all(|(sample, &at)| sample.is_free(at..sample.bytes.len()));
        if is_untouched && self.add_chunks(reach, true) {
            return false;
        }
        if let Some(packed) = is_untouched.then(|| framed::packed(&rests, reach.min(128))).flatten() {
            let (name, sizes) = (self.numbered("block"), Vec::from_iter(packed.blocks.iter().map(|block| block.1)));
            let mut field = self.draft.packed_field(&name, &packed);
            let end = self.cursors[0] + packed.skip;
            if let Some(word) = self.words.iter().position(|word| word.values == sizes && word.end <= end) {
                field =
                    field.with("size", self.name_word(word, &format!("{name}_size"), "The size of the packed bytes"));
            }
            self.close_part(packed.skip, Some(field), sizes);
            return true;
        }
        let search = Search { samples: &self.samples, cursors: &self.cursors, words: &self.words, reach };
        let tables = search.best(&self.runs(&search));
        // Numbers are in every table, so chunks with those for tags give way to a table that the header names.
        let is_named = tables.iter().any(|table| table.words().next().is_some());
        (is_named || !is_untouched || !self.add_chunks(reach, false)) && self.add_tables(tables, reach)
    }

    fn add_chunks(&mut self, reach: usize, named: bool) -> bool {
        let rests = self.rests();
        let Some(chunks) = chunks::find(&rests, reach, named, self.draft.endian) else { return false };
        let field = self.draft.chunks_field(&chunks);
        self.close_part(chunks.skip, Some(field), rests.iter().map(|rest| rest.len() - chunks.skip).collect());
        true
    }

    /// Takes note of each integer in the next `reach` bytes that is small enough to be a count or an offset.
    fn add_words(&mut self, reach: usize) {
        let (rests, part) = (self.rests(), self.parts.len() - 1);
        for size in [4, 2] {
            for offset in (0..reach.saturating_sub(size - 1)).step_by(size) {
                let values = Vec::from_iter(
                    rests.iter().map(|rest| unsigned(&rest[offset..offset + size], self.draft.endian) as usize),
                );
                let is_small = values.iter().zip(&self.samples).all(|(&value, sample)| value <= sample.bytes.len());
                let is_half = |word: &Word| {
                    (word.part, word.offset / 4) == (part, offset / 4) && word.size == 4 && word.values == values
                };
                let is_settled = self.parts[part].settled.iter().any(|(range, _)| range.contains(&offset));
                if values[0] > 0 && is_small && !is_settled && !self.words.iter().any(is_half) {
                    self.words.push(Word { part, offset, size, end: self.cursors[0] + offset + size, values });
                }
            }
        }
    }

    fn add_tables(&mut self, tables: Vec<Table>, reach: usize) -> bool {
        let inline = tables.first().filter(|table| matches!(table.start, Start::Inline(_))).cloned();
        let pointed = Vec::from_iter(tables.into_iter().filter(|table| matches!(table.start, Start::Pointer(_))));
        let size = match (inline.as_ref().map(|table| table.start), pointed.is_empty()) {
            (Some(Start::Inline(skip)), _) => skip,
            (_, true) => self.plain_header(reach),
            _ => {
                let starts = pointed.iter().flat_map(|table| table.ranges.iter().zip(&self.cursors));
                starts
                    .filter(|(range, _)| !range.is_empty())
                    .map(|(range, cursor)| range.start - cursor)
                    .fold(reach, usize::min)
            }
        };
        // All is claimed first, so that no pointer in a row is taken to lead into it.
        for (index, sample) in self.samples.iter_mut().enumerate() {
            sample.claim(self.cursors[index]..self.cursors[index] + size);
            inline.iter().chain(&pointed).for_each(|table| sample.claim(table.ranges[index].clone()));
        }
        let next = inline.as_ref().map(|table| self.table_field(table));
        for table in &pointed {
            let (field, Start::Pointer(word)) = (self.table_field(table), table.start) else { continue };
            let Word { part, offset, size, .. } = self.words[word];
            self.parts[part].settled.push((offset..offset + size, field));
        }
        let sizes = inline.as_ref().map(|table| table.ranges.iter().map(Range::len).collect());
        self.close_part(size, next, sizes.unwrap_or_else(|| vec![0; self.samples.len()]));
        inline.is_some()
    }

    /// The runs of the first sample that start near the cursor, or where a word points.
    fn runs(&self, search: &Search) -> Vec<Run> {
        let (sample, cursor, mut runs) = (&self.samples[0], self.cursors[0], Vec::new());
        let mut seeds = Vec::from_iter(search.pointers().map(|(_, at)| at).take(MOST_SEEDS));
        seeds.extend([cursor, cursor + 64, cursor + LONGEST_PART]);
        seeds.sort_unstable();
        seeds.dedup();
        let mut end = 0;
        for seed in seeds {
            // Inside a long run, the same would be found again.
            let is_known = |run: &Run| run.range.start + run.slack() < seed && seed + 16 * run.slack() < run.range.end;
            if end <= seed {
                end = seed + sample.free_after(seed, usize::MAX);
            }
            if seed < end && !runs.iter().any(is_known) {
                find_runs(sample, seed, cursor..end, &mut runs);
            }
        }
        runs
    }

    /// How many bytes at the cursors are worth typing where no table follows them.
    fn plain_header(&mut self, reach: usize) -> usize {
        let rests = self.rests();
        let part = &self.parts[self.parts.len() - 1];
        let landmarks = part.settled.iter().map(|(range, _)| range.end).max().unwrap_or(0);
        let is_small = rests[0].len() == reach && reach <= 256;
        let span = if is_small || rests.len() >= 4 { reach.min(256) } else { reach.min(64) };
        if span == 0
            || (landmarks == 0
                && rests.iter().all(|rest| text_type(rest).is_some() || rest.iter().all(|&byte| byte == 0)))
        {
            return 0;
        }
        let rows = columns::representative(&Vec::from_iter(rests.iter().map(|rest| &rest[..span])));
        let (mut columns, saved) = columns::split(&rows, 0..span, self.draft.endian);
        if let Some(noise) = columns.iter().position(|column| column.kind == Kind::Noise && column.size >= 16) {
            columns.truncate(noise);
        }
        // The last field may have been cut off by the span, and zeros may belong to what follows.
        while !is_small && columns.last().is_some_and(|last| matches!(last.kind, Kind::Noise | Kind::Zeros)) {
            columns.pop();
        }
        let typed = columns.last().filter(|_| saved > HEADER_BITS).map_or(0, |last| last.range().end);
        typed.max(landmarks)
    }

    fn close_part(&mut self, size: usize, next: Option<Field>, next_sizes: Vec<usize>) {
        let last = self.parts.len() - 1;
        (self.parts[last].size, self.parts[last].next) = (size, next);
        self.words.retain(|word| word.part < last || word.offset + word.size <= size);
        for ((sample, cursor), next) in self.samples.iter_mut().zip(&mut self.cursors).zip(next_sizes) {
            sample.claim(*cursor..*cursor + size + next);
            *cursor += size + next;
        }
    }

    /// `items`, `items2` and so on.
    pub(super) fn numbered(&mut self, name: &str) -> String {
        self.tables += 1;
        if self.tables == 1 { name.to_owned() } else { format!("{name}{}", self.tables) }
    }

    /// Makes a word a field, unless it is one already, and gives its name.
    fn name_word(&mut self, word: usize, name: &str, doc: &str) -> String {
        let Word { part, offset, size, .. } = self.words[word];
        let settled = &mut self.parts[part].settled;
        if let Some((_, known)) = settled.iter().find(|(range, _)| range.contains(&offset)) {
            return known.name.clone();
        }
        settled.push((offset..offset + size, Field::new(name, format!("u{}", 8 * size)).with("doc", doc)));
        name.to_owned()
    }

    fn table_field(&mut self, table: &Table) -> Field {
        self.draft.saved += table.evidence;
        let name = self.numbered("items");
        let ranges = Vec::from_iter(table.ranges.iter().cloned().enumerate());
        let after = Base {
            expression: format!("_parent.{name}._end"),
            offsets: table.ranges.iter().map(|range| range.end).collect(),
        };
        let item =
            self.draft.item_type(&mut self.samples, &ranges, table.stride, &name.replace("items", "Item"), &[after]);
        let rows = table.ranges[0].len() / table.stride;
        let length = match table.length {
            Length::Count(word) => {
                self.name_word(word, &name.replace("items", "count"), &format!("The number of `{name}`"))
            }
            Length::Size(word) => {
                let size = self.name_word(word, &format!("{name}_size"), &format!("The bytes of `{name}`"));
                format!("{size} / {}", table.stride)
            }
            Length::Fixed(rows) => rows.to_string(),
            Length::ToEnd => String::new(),
        };
        let pointer = if let Start::Pointer(_) = table.start { "*" } else { "" };
        let doc = format!("{} of {} bytes, at {:#X}", counted(rows as u64, "row"), table.stride, table.ranges[0].start);
        Field::new(name, format!("{item}[{length}]{pointer}")).with("doc", doc)
    }
}

/// The type of bytes that are all text: one text, or several that each end with a zero.
pub(super) fn text_type(bytes: &[u8]) -> Option<&'static str> {
    let text = str::from_utf8(bytes).ok()?;
    let letters = text.bytes().filter(|&byte| byte != 0);
    let words = text.split('\0').filter(|word| !word.is_empty()).count();
    let is_text = letters.clone().all(|byte| is_printable(byte) || byte >= 0x80) && letters.count() >= 4 * words.max(1);
    match words {
        _ if !is_text => None,
        1 if bytes[0] != 0 => Some("char[]"),
        _ => text.ends_with('\0').then_some("cstring[]"),
    }
}
