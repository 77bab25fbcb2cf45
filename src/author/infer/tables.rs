//! Tables, and the words of a header that say where they start and how long they are.
//!
//! A table saves the bits that its columns do. It saves more where a word that is there anyway gives its start or its
//! length, or where it ends just as the data does. Of all such guesses, those that do not overlap and save the most
//! together are taken (weighted interval scheduling).

use std::ops::Range;

use super::entropy::saved_as_table;
use super::runs::{Run, keeps_period};
use super::sample::{Sample, is_printable, log2};

/// How many samples a guess is scored on. It has to lie inside all of them.
const SAMPLES_SCORED: usize = 12;
/// A table of up to this many bytes may have too few rows to show a period, so its stride is found by division.
const SMALL_TABLE: usize = 4096;

/// An integer of a header.
#[derive(Clone, Debug)]
pub(super) struct Word {
    /// Which part of the header it is in, and where in that. Tables divide the parts.
    pub(super) part: usize,
    pub(super) offset: usize,
    pub(super) size: usize,
    /// Where it ends in the first sample.
    pub(super) end: usize,
    /// Its value in each sample.
    pub(super) values: Vec<usize>,
}

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(super) enum Start {
    /// This many bytes after the cursor.
    Inline(usize),
    /// At the offset in a word.
    Pointer(usize),
}

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(super) enum Length {
    /// A word has the number of rows.
    Count(usize),
    /// A word has the number of bytes.
    Size(usize),
    ToEnd,
    Fixed(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub(super) start: Start,
    pub(super) length: Length,
    pub(super) stride: usize,
    /// The period of its bytes, which divides the stride or is a multiple of it.
    period: usize,
    /// The share of it that lies in its run. The rest may be another table, whose savings are not its own.
    share: f32,
    /// Its bytes in each sample.
    pub(super) ranges: Vec<Range<usize>>,
    /// The bits that its start and its length save.
    pub(super) evidence: f32,
    saved: f32,
}

impl Table {
    pub(super) fn words(&self) -> impl Iterator<Item = usize> + use<> {
        let start = if let Start::Pointer(word) = self.start { Some(word) } else { None };
        let length = if let Length::Count(word) | Length::Size(word) = self.length { Some(word) } else { None };
        start.into_iter().chain(length)
    }
}

/// A search for tables after the cursors. The first sample is the largest, and the runs are its.
pub(super) struct Search<'s> {
    pub(super) samples: &'s [Sample<'s>],
    pub(super) cursors: &'s [usize],
    pub(super) words: &'s [Word],
    /// How far from the cursors a table may start without a pointer.
    pub(super) reach: usize,
}

impl Search<'_> {
    /// The words whose value in the first sample may be an offset, with that value.
    pub(super) fn pointers(&self) -> impl Iterator<Item = (usize, usize)> {
        let values = self.words.iter().enumerate().filter(|(_, word)| word.size == 4);
        let values = values.filter(|(_, word)| word.values[0] >= word.end.max(self.cursors[0]));
        values.map(|(index, word)| (index, word.values[0])).filter(|&(_, at)| self.samples[0].is_free(at..at + 1))
    }

    /// The best tables, in the order of the first sample.
    pub(super) fn best(&self, runs: &[Run]) -> Vec<Table> {
        let mut guesses = Vec::from_iter(runs.iter().flat_map(|run| self.in_run(run)).chain(self.by_division()));
        guesses.retain(|table| !is_pool(&self.samples[0].bytes[table.ranges[0].clone()]));
        guesses.sort_by_key(|table| (table.ranges[0].end, table.ranges[0].start, table.period));
        // The same rows may be guessed for several reasons.
        for same in guesses.chunk_by_mut(|a, b| (&a.ranges, a.period) == (&b.ranges, b.period)) {
            let saved = self.saved_by_columns(&same[0]);
            same.iter_mut().for_each(|table| {
                table.saved = saved.min(saved * table.share) + table.evidence - 32.0 - table.period as f32
            });
        }
        guesses.retain(|table| table.saved > 0.0);
        // A word is part of the header only if no table starts before it, so each end of the header is tried.
        let mut firsts = Vec::from_iter(guesses.iter().map(|table| table.ranges[0].start));
        firsts.sort_unstable();
        firsts.dedup();
        let after = |first: usize| {
            let fits = |table: &&Table| {
                let is_placed = table.ranges[0].start == first || matches!(table.start, Start::Pointer(_));
                is_placed && table.ranges[0].start >= first && table.words().all(|word| self.words[word].end <= first)
            };
            schedule(&Vec::from_iter(guesses.iter().filter(fits)))
        };
        // Far tables could be found from the first one's pointers, or by their period, so only their words count.
        let is_far = |table: &Table| table.ranges[0].start > self.cursors[0] + self.reach;
        let worth =
            |table: &Table| if is_far(table) { table.saved.min(table.evidence - 24.0).max(1.0) } else { table.saved };
        let total = |tables: &Vec<Table>| tables.iter().map(worth).sum::<f32>();
        let mut tables = firsts.into_iter().map(after).max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default();
        // Two tables may share a count, but a pointer is no other table's word.
        let mut used: Vec<(Range<usize>, bool)> = Vec::new();
        tables.retain(|table| {
            let own = table.words().map(|word| {
                let Word { end, size, .. } = self.words[word];
                (end - size..end, table.start == Start::Pointer(word))
            });
            let own = Vec::from_iter(own);
            let clashes = |(a, is_pointer): &(Range<usize>, bool)| {
                used.iter().any(|(b, was_pointer)| {
                    a.start < b.end && b.start < a.end && (a != b || *is_pointer || *was_pointer)
                })
            };
            let is_free = !own.iter().any(clashes);
            used.extend(own.into_iter().filter(|_| is_free));
            is_free
        });
        tables
    }

    /// The likeliest few tables for each place in a run at which one may start.
    fn in_run(&self, run: &Run) -> Vec<Table> {
        let near = run.range.start.saturating_sub(run.slack())..run.range.start + run.slack();
        let inline = (0..=self.reach).filter(|skip| near.contains(&(self.cursors[0] + skip)));
        let inline = inline.filter(|skip| skip % 2 == 0 || !run.stride.is_multiple_of(2)).map(Start::Inline);
        let pointed = self.pointers().filter(|(_, at)| (near.start..run.range.end).contains(at));
        let mut found = self.likeliest(run, inline.collect(), 5);
        found.extend(pointed.flat_map(|(word, _)| self.likeliest(run, vec![Start::Pointer(word)], 3)));
        found
    }

    fn likeliest(&self, run: &Run, starts: Vec<Start>, most: usize) -> Vec<Table> {
        let (size, mut found) = (self.samples[0].bytes.len(), Vec::new());
        let reached = run.range.start..run.range.end + run.slack();
        let mut ends = Vec::from_iter(self.pointers().map(|(_, at)| at).filter(|at| reached.contains(at)));
        ends.push(run.range.end);
        for start in starts {
            let at = self.offset(start, 0);
            let mut guesses = vec![(Length::ToEnd, run.stride)];
            let rows = ends.iter().map(|end| (end.saturating_sub(at) + run.stride / 2) / run.stride);
            guesses.extend(rows.map(|rows| (Length::Fixed(rows), run.stride)));
            for (index, word) in self.words.iter().enumerate().filter(|(_, word)| word.end <= at) {
                let count @ 2.. = word.values[0] else { continue };
                guesses.extend([(Length::Count(index), run.stride), (Length::Size(index), run.stride)]);
                // A row may have a period of its own, as three floats do, and rows may come in pairs.
                let strides = ends.iter().map(|end| (end.saturating_sub(at) + count / 2) / count);
                let related = |&stride: &usize| stride.max(run.stride) % stride.min(run.stride).max(1) == 0;
                let strides = strides.filter(|&stride| stride >= 2 && stride != run.stride && stride <= 64 * count);
                guesses.extend(strides.filter(related).map(|stride| (Length::Count(index), stride)));
            }
            for (length, stride) in guesses {
                let Some(range) = self.range(start, length, stride, 0).filter(|range| range.end <= size) else {
                    continue;
                };
                let beyond = range.end.saturating_sub(reached.end);
                // A run's model fails where offsets or ids have drifted, though the period goes on.
                let goes_on = || {
                    matches!(length, Length::Count(_))
                        && self.meets_next(&range, 0)
                        && keeps_period(&self.samples[0], reached.end..range.end, run.stride)
                };
                let beyond = if beyond > 0 && goes_on() { 0.0 } else { beyond as f32 };
                let share = 1.0 - beyond / range.len() as f32;
                let mut table = Table {
                    start,
                    length,
                    stride,
                    period: run.stride,
                    share,
                    ranges: vec![range.clone()],
                    evidence: 0.0,
                    saved: 0.0,
                };
                let row_bits = run.saved(run.range.clone()) * run.stride as f32 / run.range.len() as f32;
                // A run's ends are vague, so a word that puts one near there counts for about a row.
                let is_start = matches!(start, Start::Pointer(_)) && at.abs_diff(run.range.start) <= run.slack();
                let is_end = matches!(length, Length::Count(_) | Length::Size(_))
                    && range.end.abs_diff(run.range.end) <= run.slack();
                // Any stretch of a long run has its period, so a word that falls somewhere in one proves nothing.
                if let Start::Pointer(_) = start {
                    let is_aligned = at.is_multiple_of(1 << stride.trailing_zeros().min(2));
                    let ends_well = is_end || self.meets_next(&range, 0) || matches!(length, Length::Fixed(_));
                    let is_exact =
                        matches!(length, Length::Count(_)) && range.len() >= 16 * stride && ends.contains(&range.end);
                    let signs = [is_start, ends_well, is_aligned, is_exact, self.has_neighbouring_words(&table)];
                    if !ends_well || signs.iter().filter(|&&sign| sign).count() < 3 {
                        continue;
                    }
                }
                table.evidence = row_bits.min(128.0) * f32::from(u8::from(is_start) + u8::from(is_end));
                table.saved = run.saved(range) + self.evidence(&table) - beyond.min(32.0);
                found.push(table);
            }
        }
        found.sort_by(|a, b| b.saved.total_cmp(&a.saved));
        found.into_iter().filter_map(|table| self.in_all_samples(table)).take(most).collect()
    }

    /// Small tables, and those with their count beside their pointer, whose count divides the room up to the next pointer, or to the end.
    fn by_division(&self) -> Vec<Table> {
        let size = self.samples[0].bytes.len();
        let inline = (0..=self.reach.min(128)).step_by(4).map(Start::Inline);
        let mut found = Vec::new();
        for start in self.pointers().map(|(word, _)| Start::Pointer(word)).chain(inline) {
            let at = self.offset(start, 0);
            let next = self.pointers().map(|(_, end)| end).filter(|&end| end > at).min().unwrap_or(size);
            let counts = self.words.iter().enumerate().filter(|(_, word)| word.end <= at && word.values[0] >= 2);
            let is_beside =
                |word: &Word| matches!(start, Start::Pointer(own) if self.words[own].end.abs_diff(word.end) <= 4);
            // A directory at the end of a file may have false pointers into it.
            let rooms = counts.flat_map(|(index, word)| {
                let near = (next - at <= SMALL_TABLE || is_beside(word)).then_some(next - at);
                let last = (next < size && is_beside(word)).then_some(size - at);
                near.into_iter().chain(last).map(move |room| (index, word, room))
            });
            for (index, word, room) in rooms {
                let stride = room / word.values[0];
                if (4..=SMALL_TABLE).contains(&stride)
                    && room - stride * word.values[0] < if let Start::Pointer(_) = start { 16 } else { 1 }
                {
                    let (length, ranges) = (Length::Count(index), Vec::new());
                    found.extend(self.in_all_samples(Table {
                        start,
                        length,
                        stride,
                        period: stride,
                        share: 1.0,
                        ranges,
                        evidence: 0.0,
                        saved: 0.0,
                    }));
                }
            }
        }
        found
    }

    fn offset(&self, start: Start, sample: usize) -> usize {
        match start {
            Start::Inline(skip) => self.cursors[sample] + skip,
            Start::Pointer(word) => self.words[word].values[sample],
        }
    }

    fn range(&self, start: Start, length: Length, stride: usize, sample: usize) -> Option<Range<usize>> {
        let at = self.offset(start, sample);
        let size = match length {
            Length::Count(word) => self.words[word].values[sample].checked_mul(stride)?,
            Length::Size(word) => self.words[word].values[sample],
            Length::ToEnd => self.samples[sample].bytes.len().checked_sub(at)?,
            Length::Fixed(rows) => rows * stride,
        };
        let is_one_word = matches!((start, length), (Start::Pointer(a), Length::Count(b) | Length::Size(b))
            if (self.words[a].part, self.words[a].offset / 4) == (self.words[b].part, self.words[b].offset / 4));
        let has_rows = sample > 0 || size >= 2 * stride;
        (size % stride == 0 && has_rows && !is_one_word && (size == 0 || at >= self.cursors[sample]))
            .then_some(at..at.checked_add(size)?)
    }

    /// The guess with its ranges and its evidence, unless it leaves a sample or runs into another field.
    fn in_all_samples(&self, table: Table) -> Option<Table> {
        let range = |(index, sample): (usize, &Sample)| {
            self.range(table.start, table.length, table.stride, index).filter(|range| sample.is_free(range.clone()))
        };
        let table = Table { ranges: self.samples.iter().enumerate().map(range).collect::<Option<_>>()?, ..table };
        Some(Table { evidence: self.evidence(&table), ..table })
    }

    /// A table's evidence so far, with the bits that need not be spent on saying where it starts and ends.
    fn evidence(&self, table: &Table) -> f32 {
        let mut bits = table.evidence;
        for (index, range) in table.ranges.iter().enumerate().take(SAMPLES_SCORED) {
            let is_new = |word: usize| !self.words[word].values[..index].contains(&self.words[word].values[index]);
            let said = |word: usize| {
                if is_new(word) { log2(self.words[word].values[index]) + self.words[word].size as f32 } else { 0.0 }
            };
            bits += table.words().map(said).sum::<f32>() - if let Length::Size(_) = table.length { 6.0 } else { 0.0 };
            if self.meets_next(range, index) && !matches!(table.length, Length::Fixed(_)) {
                bits += log2(table.stride) + 4.0;
            }
        }
        let alignment = [-8.0, -4.0, 4.0, 6.0, 8.0, 10.0][table.ranges[0].start.trailing_zeros().min(5) as usize];
        bits + alignment + if self.has_neighbouring_words(table) { 8.0 } else { 0.0 }
    }

    /// Whether a range ends with its sample, or where a word points, but for padding.
    fn meets_next(&self, range: &Range<usize>, sample: usize) -> bool {
        let next = range.end..=range.end.next_multiple_of(16);
        let rest = &self.samples[sample].bytes[range.end..];
        let is_last = rest.is_empty() || (range.end + rest.len() == *next.end() && rest.iter().all(|&byte| byte == 0));
        is_last || self.words.iter().any(|word| word.size == 4 && next.contains(&word.values[sample]))
    }

    fn has_neighbouring_words(&self, table: &Table) -> bool {
        matches!(Vec::from_iter(table.words())[..], [a, b] if self.words[a].end.abs_diff(self.words[b].end) <= 4)
    }

    fn saved_by_columns(&self, table: &Table) -> f32 {
        let scored = self.samples.iter().zip(&table.ranges).take(SAMPLES_SCORED);
        // Too few rows tell nothing, either way.
        let scored = scored.enumerate().filter(|(index, (_, range))| *index == 0 || range.len() >= 4 * table.period);
        scored
            .map(|(_, (sample, rows))| {
                let saved = |start| saved_as_table(sample.bytes, sample.baseline(), start, rows.end, table.period);
                // A first row is often unlike the others, and in a short table that would outweigh its count.
                if matches!(table.length, Length::Count(_)) && (4..64).contains(&(rows.len() / table.stride)) {
                    saved(rows.start).max(saved(rows.start + table.stride) - 16.0)
                } else {
                    saved(rows.start)
                }
            })
            .sum()
    }
}

/// Whether bytes are texts with nothing between them. Names of like length have a period, but they are no rows.
fn is_pool(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0 || is_printable(byte)) && bytes.windows(2).all(|pair| pair != [0, 0])
}

/// The tables that save the most together, and do not overlap. They come sorted by their ends.
fn schedule(guesses: &[&Table]) -> Vec<Table> {
    let before = |table: &Table| guesses.partition_point(|other| other.ranges[0].end <= table.ranges[0].start);
    let mut best = vec![0.0_f32];
    for (index, table) in guesses.iter().enumerate() {
        best.push(best[index].max(best[before(table)] + table.saved));
    }
    let (mut chosen, mut left) = (Vec::new(), guesses.len());
    while left > 0 {
        if best[left] == best[left - 1] {
            left -= 1;
        } else {
            chosen.push(guesses[left - 1].clone());
            left = before(guesses[left - 1]);
        }
    }
    chosen.reverse();
    chosen
}
