//! Recomputes the checksums of a finished file.

use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::refusal::{Refusal, Result};
use super::solve::{Changes, Rules, solve};
use crate::interp::{BufferId, Datum};
use crate::ir::{Check, ShapeKind};
use crate::schema::Schema;
use crate::value::{Document, Options};

/// A checksum that covers others is right only a round after they are.
const MOST_ROUNDS: u32 = 64;

pub(super) fn seal(schema: &Schema, options: &Options, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let program = schema.program();
    if !program.shapes.iter().any(|shape| matches!(shape.kind, ShapeKind::Checked { check: Check::Checksum(_), .. })) {
        return Ok(bytes);
    }
    let mut last = String::new();
    for _ in 0..MOST_ROUNDS {
        let document = Document::new(schema, &bytes, options)?;
        let mut draft = Draft::new(&document.memory);
        let rules = Rules::survey(&document, options.offset, &draft, &Changes::default())?;
        for (cell, reading) in &rules.checksums {
            let ShapeKind::Checked { check: Check::Checksum(sum), .. } = &program[reading.shape].kind else { continue };
            let right = document.run(|machine| {
                machine.arena[reading.site.stream].position = reading.end;
                machine.with_local(Datum::Node(reading.node), |machine| machine.eval_int(sum, &reading.site).ok())
            });
            if let Some(right) = right.filter(|&right| right != cell.value) {
                last = document.run(|machine| machine.path(&reading.site));
                let stored = cell.check(right, &program[cell.shape].label).and_then(|()| draft.store(cell, right));
                stored.map_err(|refusal| refusal.about(&last))?;
            }
        }
        if draft.is_untouched() {
            drop(document);
            return Ok(bytes);
        }
        let rules = if draft.splices.is_empty() { Rules::default() } else { rules };
        let sealed = solve(&document, &mut draft, rules, BufferId::MAIN, &FxHashSet::default())?.bytes;
        drop(document);
        bytes = sealed;
    }
    Err(Refusal::new("this checksum changes each time that it is recomputed")
        .with_help("it may cover itself")
        .about(&last))
}
