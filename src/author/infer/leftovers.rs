//! The bytes that no header leads to. They stay bytes, unless they are text or a table of their own.

use std::ops::Range;

use super::draft::Field;
use super::layout::{Layout, text_type};
use super::runs::find_runs;
use crate::value::text::counted;

/// A shorter gap is taken for padding.
const SHORTEST_GAP: usize = 16;
/// Each of so many gaps gets a field. More than that lie between the targets of pointers.
const MOST_GAPS: usize = 16;
/// How many places in the gaps a table is looked for at.
const MOST_PROBES: usize = 32;
/// With nothing that points to it, a table needs this many rows.
const FEWEST_ROWS: usize = 16;

impl Layout<'_, '_> {
    pub(super) fn leftovers(&mut self) -> Vec<Field> {
        let is_one_file = self.samples.len() == 1 && self.draft.depth == 0;
        let mut fields = if is_one_file { self.loose_tables() } else { Vec::new() };
        let rests = self.rests();
        let is_tail =
            self.samples.iter().zip(&self.cursors).all(|(sample, &at)| sample.is_free(at..sample.bytes.len()));
        if is_tail && rests.iter().any(|rest| !rest.is_empty()) {
            let mut texts = rests.iter().filter(|rest| !rest.is_empty()).map(|rest| text_type(rest));
            let text = texts.next().flatten().filter(|&first| texts.all(|other| other == Some(first)));
            if text.is_none() {
                self.draft.leave(rests.iter().filter(|rest| !is_zero(rest)).map(|rest| rest.len()).sum());
            }
            fields.push(Field::new("rest", text.unwrap_or("bytes[]")));
            return fields;
        }
        for sample in &self.samples {
            let mut gaps = sample.gaps();
            gaps.retain(|gap| !is_zero(&sample.bytes[gap.clone()]));
            self.draft.leave(gaps.iter().map(Range::len).sum());
            gaps.retain(|gap| gap.len() >= SHORTEST_GAP);
            // Where they lie in another file is not known.
            if is_one_file && gaps.len() <= MOST_GAPS {
                let field = |gap: Range<usize>| {
                    Field::new(format!("unknown_at_{:x}", gap.start), format!("bytes[{}]", gap.len()))
                        .with_number("at", gap.start)
                };
                fields.extend(gaps.into_iter().map(field));
            }
        }
        fields
    }

    /// The tables that only their period tells of.
    fn loose_tables(&mut self) -> Vec<Field> {
        let mut fields = Vec::new();
        let mut gaps = self.samples[0].gaps();
        gaps.retain(|gap| gap.len() >= 512);
        let step = gaps.iter().map(Range::len).sum::<usize>().div_ceil(MOST_PROBES).max(2048);
        for (gap, seed) in
            gaps.iter().flat_map(|gap| gap.clone().step_by(step).map(move |seed| (gap, seed))).take(2 * MOST_PROBES)
        {
            let (sample, mut runs) = (&self.samples[0], Vec::new());
            let taken_before = (gap.start..seed).rev().find(|&at| !sample.is_free(at..at + 1));
            let bounds = taken_before.map_or(gap.start, |at| at + 1)..seed + sample.free_after(seed, usize::MAX);
            find_runs(sample, seed, bounds.clone(), &mut runs);
            let Some(run) = runs.iter().max_by(|a, b| a.saved(a.range.clone()).total_cmp(&b.saved(b.range.clone())))
            else {
                continue;
            };
            // A table is likeliest to start where the field before it ends.
            let is_at_start = run.range.start < bounds.start + run.slack();
            let start = if is_at_start { bounds.start } else { run.range.start }
                .next_multiple_of(1 << run.stride.trailing_zeros().min(2));
            let (stride, rows) = (run.stride, run.range.end.saturating_sub(start) / run.stride);
            if rows < FEWEST_ROWS || run.saved(run.range.clone()) < (256 + run.range.len() / 2) as f32 {
                continue;
            }
            let name = self.numbered("items");
            let ranges = [(0, start..start + rows * stride)];
            let item = self.draft.item_type(&mut self.samples, &ranges, stride, &name.replace("items", "Item"), &[]);
            let doc = format!(
                "{} of {stride} bytes. No word was found for their start or count",
                counted(rows as u64, "row")
            );
            fields.push(Field::new(name, format!("{item}[{rows}]")).with_number("at", start).with("doc", doc));
        }
        fields
    }
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}
