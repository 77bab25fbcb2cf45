//! Keeps the targets of pointers aligned when bytes before them come or go, and drops those of removed items.

use super::constraints::{Gap, Target};
use crate::edit::area::Area;
use crate::edit::draft::Draft;
use crate::edit::guess::ObservedAlignment;
use crate::interp::BufferId;
use crate::ir::{Program, ShapeId, ShapeKind};

fn is_bytes(program: &Program, shape: ShapeId) -> bool {
    match &program[shape].kind {
        ShapeKind::Window(window) => window.unpack.is_some() || matches!(program[window.inner].kind, ShapeKind::Bytes),
        kind => matches!(kind, ShapeKind::Bytes),
    }
}

impl Target {
    /// The greatest power of two that its offset is a multiple of.
    fn alignment(&self) -> u64 {
        1 << self.area.start.saturating_sub(self.data.start).trailing_zeros().min(20)
    }

    /// Whether it is only all of its data as bytes, which says nothing of what lies there.
    fn is_whole_view(&self, program: &Program) -> bool {
        self.area == self.data && is_bytes(program, self.shape)
    }

    /// The alignment that it keeps, and whether that is a guess. It needs no more than it had.
    fn kept_alignment(&self, program: &Program, observed: &ObservedAlignment) -> Option<(u64, bool)> {
        let (step, offset) = (self.step?, self.area.start - self.data.start);
        let natural = program[self.shape].align.min(self.alignment());
        Some(match self.stated {
            Some(stated) if offset.is_multiple_of(stated) => (stated.max(step), false),
            Some(stated) => ((1 << stated.trailing_zeros()).min(self.alignment()).max(step), false),
            None if step > 1 => (step, false),
            None => {
                let guessed = observed.guess(self.shape, is_bytes(program, self.shape)).min(self.alignment());
                (guessed.max(natural), guessed > natural)
            }
        })
    }
}

/// A gap before each target that can move and lies inside no other value. `targets` are in the order of their places.
pub(super) fn gaps(targets: &[Target], program: &Program, draft: &Draft) -> Vec<Gap> {
    let mut observed = ObservedAlignment::default();
    for target in targets.iter().filter(|target| target.step.is_some() && !target.area.is_empty()) {
        observed.observe(target.shape, target.alignment());
    }
    let gap = |used: u64, here: &[Target]| {
        let kept = here.iter().filter_map(|target| Some((target.kept_alignment(program, &observed)?, target)));
        let ((align, is_guess), &Target { area, data, fill, site, route, .. }) =
            kept.max_by_key(|&((align, is_guess), _)| (align, !is_guess))?;
        let before = draft.slice(area.part(used.max(area.start.saturating_sub(align - 1)), area.start));
        let padding = before.iter().rev().take_while(|&&byte| byte == fill).count() as u64;
        let (area, guess) = (area.part(area.start - padding, area.start), is_guess.then_some((site, route)));
        let is_aligned = align > 1 && area.end > data.start && (area.end - data.start).is_multiple_of(align);
        is_aligned.then_some(Gap { area, origin: data, align, fill, guess })
    };
    let mut gaps = Vec::new();
    for in_data in targets.chunk_by(|a, b| a.data == b.data) {
        let mut used = in_data[0].data.start;
        for here in in_data.chunk_by(|a, b| a.area.start == b.area.start) {
            if used <= here[0].area.start && here[0].area.start <= here[0].data.end {
                gaps.extend(gap(used, here));
            }
            let values = here.iter().filter(|target| !target.is_whole_view(program));
            used = values.map(|target| target.area.end).fold(used, u64::max);
        }
    }
    gaps
}

/// The bytes that only removed items had, by hidden fields. `targets` are in the order of their places.
pub(super) fn garbage(targets: &[Target], program: &Program) -> Vec<Area> {
    let mut garbage = Vec::new();
    for in_data in targets.chunk_by(|a, b| a.data == b.data) {
        let mut values =
            in_data.iter().filter(|target| !target.area.is_empty() && !target.is_whole_view(program)).peekable();
        // Targets that overlap stay or go together.
        while let Some(&Target { mut area, mut is_garbage, .. }) = values.next() {
            while let Some(next) = values.next_if(|next| next.area.start < area.end) {
                (area.end, is_garbage) = (area.end.max(next.area.end), is_garbage && next.is_garbage);
            }
            garbage.extend(is_garbage.then_some(area));
        }
    }
    garbage
}

/// The end of the last target in the file itself.
pub(super) fn reach(targets: &[Target], program: &Program) -> u64 {
    let values = targets.iter().filter(|target| target.area.buffer == BufferId::MAIN && !target.is_whole_view(program));
    values.map(|target| target.area.end).max().unwrap_or(0)
}
