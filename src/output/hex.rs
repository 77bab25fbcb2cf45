//! A hex dump with a line for each field, in the order of the bytes.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::Style as Colour;

use super::captions::Captions;
use super::theme::{self, paint};
use super::{Out, Style, Subject};
use crate::bytes::encoding::hex_digits;
use crate::value::text::{counted, escaped};
use crate::value::{EntryId, Kind, Outline, Region, Run, Share, Usage, Walk};

const ROW: u64 = 16;
/// How many rows an abridged dump shows of one field, and how many characters any shows of a text.
const ROWS_SHOWN: u64 = 16;
const CHARACTERS_SHOWN: usize = 48;

/// Neighbouring fields take these in turn. Yellow is kept for gaps, and red for errors and overlaps.
const COLOURS: [Colour; 4] = [theme::NUMBER, theme::TEXT, theme::BYTES, theme::TYPE];

pub(super) fn write<'d>(subject: Subject<'_, 'd>, style: Style, walk: &mut Walk<'d>, out: &mut Out) -> io::Result<()> {
    subject.write_heading(style.colour, out)?;
    let (mut captions, mut categories) = (Captions::new(CHARACTERS_SHOWN, style.glossary), Vec::new());
    let outline = Outline::new(subject.value, walk, &mut |value| {
        let kind = value.kind();
        captions.add(value, &kind);
        categories.push(match kind {
            Kind::Error(_) => Category::Error,
            Kind::Bytes(_) => Category::Bytes,
            Kind::Int(_) | Kind::BigInt(_) | Kind::F32(_) | Kind::F64(_) => Category::Number,
            _ => Category::Other,
        });
    });
    let Some(outline) = outline else { return Ok(()) };
    for region in outline.regions().filter(|region| !region.runs.is_empty()) {
        if let Some(name) = region.name {
            writeln!(out, "\n{}", paint(style.colour, theme::TITLE, format_args!("In {}", escaped(name))))?;
        }
        Dump { outline: &outline, region, captions: &captions, categories: &categories, style }.write(out)?;
        writeln!(out, "{}", paint(style.colour, theme::FAINT, Share::of(&region.runs).sentence()))?;
    }
    Ok(())
}

#[derive(Copy, Clone, PartialEq)]
enum Category {
    Number,
    Bytes,
    Error,
    Other,
}

struct Dump<'a, 'd> {
    outline: &'a Outline<'d>,
    region: &'a Region<'d>,
    captions: &'a Captions,
    /// For each entry.
    categories: &'a [Category],
    style: Style,
}

impl Dump<'_, '_> {
    fn write(&self, out: &mut Out) -> io::Result<()> {
        let unread = self
            .region
            .runs
            .iter()
            .filter(|run| matches!(run.usage, Usage::Gap | Usage::Padding | Usage::Holder | Usage::Packed));
        let mut runs: Vec<&Run> = self.region.readings.iter().chain(unread).collect();
        runs.sort_by_key(|run| run.range.start);
        let mut reach = 0;
        for (line, usual) in runs.chunk_by(|a, b| self.share_a_line(a, b)).zip(COLOURS.into_iter().cycle()) {
            let (first, last) = (line[0], line[line.len() - 1]);
            let overlaps = first.range.start < reach && self.is_overlap(first.range.start);
            reach = reach.max(last.range.end);
            let colour = match (first.usage, first.entry) {
                (Usage::Gap, _) => theme::SYMBOL,
                (Usage::Padding, _) => theme::FAINT,
                (_, Some(id)) if overlaps || self.categories[id as usize] == Category::Error => theme::ERROR,
                _ => usual,
            };
            let label = format!("{}{}", self.label(line), if overlaps { "  (overlap)" } else { "" });
            self.write_rows(first.range.start..last.range.end, colour, &label, out)?;
        }
        Ok(())
    }

    fn is_overlap(&self, offset: u64) -> bool {
        let runs = &self.region.runs;
        matches!(
            runs.get(runs.partition_point(|run| run.range.end <= offset)),
            Some(Run { usage: Usage::Overlap(_), .. })
        )
    }

    /// An array's plain numbers go on one line as far as their row goes.
    fn share_a_line(&self, a: &Run, b: &Run) -> bool {
        let array = |run: &Run| {
            let id = run
                .entry
                .filter(|&id| run.usage == Usage::Value && self.categories[id as usize] == Category::Number)?;
            let is_plain_item = self.outline.form(id).name.is_none() && self.captions.parts(id).1.is_none();
            is_plain_item.then(|| self.outline.entry(id).parent)
        };
        let are_neighbours = a.range.end == b.range.start && a.entry.map(|id| id + 1) == b.entry;
        are_neighbours && a.range.start / ROW == b.range.start / ROW && array(a).is_some() && array(a) == array(b)
    }

    fn label(&self, line: &[&Run]) -> String {
        let (run, outline) = (line[0], self.outline);
        let size = || counted(run.range.end - run.range.start, "byte");
        let id = match (run.usage, run.entry) {
            (Usage::Padding, _) => return "(padding)".to_owned(),
            (Usage::Gap, _) | (_, None) => return format!("(gap of {})", size()),
            (_, Some(id)) => id,
        };
        let entry = outline.entry(id);
        if line.len() > 1 {
            let numbers: Vec<&str> = (id..).take(line.len()).map(|id| self.captions.whole(id)).collect();
            let (array, end) = (outline.path(entry.parent), entry.index + line.len() as u64);
            return format!("{}[{}..{end}] = {}", escaped(&array), entry.index, numbers.join(", "));
        }
        let path = escaped(&outline.path(id)).into_owned();
        let target = entry.place.as_ref().filter(|place| place.range != run.range);
        match (run.usage, target) {
            (Usage::Terminator, _) => format!("{path}  (its terminator)"),
            (Usage::Length, _) => format!("{path}  (its length)"),
            (Usage::Pointer, Some(target)) if self.categories[id as usize] != Category::Error => {
                format!("{path} → {:#X}", target.range.start)
            }
            (Usage::Packed, _) => format!("{path}  (packed in {})", size()),
            (Usage::Holder, _) => format!("{path}  ({})", size()),
            _ => self.with_value(path, id),
        }
    }

    fn with_value(&self, path: String, id: EntryId) -> String {
        let (text, note) = self.captions.parts(id);
        match (self.categories[id as usize], note) {
            (Category::Error, _) => format!("{path}: {text}"),
            (Category::Bytes, None) => path,
            (Category::Bytes, Some(note)) => format!("{path}  ({note})"),
            (_, None) => format!("{path} = {text}"),
            (_, Some(note)) => format!("{path} = {text}  ({note})"),
        }
    }

    /// Each byte stands in the column of its offset. Rows that repeat the one above become a `*`.
    fn write_rows(&self, range: Range<u64>, colour: Colour, label: &str, out: &mut Out) -> io::Result<()> {
        let digits = (self.region.bytes.len().max(1).ilog2() as usize / 4 + 1).max(4);
        let (first, last) = (range.start / ROW, (range.end - 1) / ROW);
        let part = |row: u64| (row * ROW).max(range.start)..((row + 1) * ROW).min(range.end);
        let (mut written, mut last_mark) = (0, None);
        for row in first..=last {
            let bytes = self.region.slice(&part(row));
            let is_cut = self.style.abridged && written >= ROWS_SHOWN;
            if row > first && row < last && (is_cut || bytes == self.region.slice(&part(row - 1))) {
                let mark = if is_cut { "… (the unabridged form shows the rest)" } else { "*" };
                if last_mark.replace(mark) != Some(mark) {
                    writeln!(out, "{}", paint(self.style.colour, theme::FAINT, self.style.glossary.reword(mark)))?;
                }
                continue;
            }
            (written, last_mark) = (written + 1, None);
            let offset = part(row).start;
            let mut cells = [b' '; 4 * ROW as usize + 1];
            for (column, &byte) in ((offset % ROW) as usize..).zip(bytes) {
                cells[3 * column..3 * column + 2].copy_from_slice(&hex_digits(byte));
                cells[3 * ROW as usize + 1 + column] = if (b' '..=b'~').contains(&byte) { byte } else { b'.' };
            }
            let cells = String::from_utf8_lossy(&cells);
            let text = if row == first { format!("{cells}  {label}") } else { cells.trim_end().to_owned() };
            let offset = format!("{offset:0digits$X}");
            writeln!(
                out,
                "{}  {}",
                paint(self.style.colour, theme::FAINT, offset),
                paint(self.style.colour, colour, text)
            )?;
        }
        Ok(())
    }
}
