//! Fixups: the values that can be worked out only from a finished file. They are its checksums, and the fields
//! with `write`.
//!
//! The file is decoded, each stale fixup is set as an assignment would set it, and that is repeated until none is
//! left: a fixed-point iteration, so that a checksum may cover others and a text may change its length.

mod editable;
mod finish;
mod sites;

use rustc_hash::FxHashMap;

pub(super) use self::editable::{Asked, is_editable};
pub(super) use self::finish::finish;
use self::sites::Sites;
use super::Edited;
use super::compare::{is_same, is_worked_out};
use super::convert::{evaluate, tree_of, value_at};
use super::guess::Attempt;
use super::refusal::{Refusal, Result};
use super::revise::Reviser;
use super::tree::TreeBuf;
use crate::interp::{BufferId, Datum, Reading};
use crate::ir::{Check, Expr, Program, ShapeId, ShapeKind};
use crate::value::{Document, Options, Value};

/// A checksum that covers others is right only a round after they are.
const MOST_ROUNDS: u32 = 64;

/// The expressions for a fixup's value: one, or those of a `first_of`. Other shapes have none.
pub(super) fn formulas(program: &Program, shape: ShapeId) -> &[Expr] {
    match (&program[shape].kind, &program[shape].hints) {
        (_, Some(hints)) if !hints.write.is_empty() => &hints.write,
        (ShapeKind::Checked { check: Check::Checksum(sum), .. }, _) => std::slice::from_ref(sum),
        _ => &[],
    }
}

/// Puts right the fixups in `bytes`, which is `source` with the edits that were `asked` for.
pub(super) fn seal(source: &Document, options: &Options, mut bytes: Vec<u8>, asked: &[Asked]) -> Result<Edited> {
    let program = source.schema.program();
    let is_fixup = |shape| !formulas(program, shape).is_empty();
    let has_editables = program.has_hint(|hints| hints.editable);
    let mut is_original = bytes == source.memory.bytes(BufferId::MAIN);
    if !has_editables && (is_original || !(0..program.shapes.len() as u32).map(ShapeId).any(is_fixup)) {
        return Ok(Edited::new(bytes, Vec::new()));
    }
    let mut choices = Choices { source, chosen: FxHashMap::default(), notes: Vec::new() };
    let mut last = String::new();
    for _ in 0..MOST_ROUNDS {
        let document = Document::new(source.schema, &bytes, options)?;
        let unmet = editable::apply(&document, source, asked)?;
        is_original &= unmet.is_none();
        let mut stale = Vec::new();
        if !is_original {
            for reading in Sites::find(&document, is_fixup)? {
                if let Some(formula) = choices.formula(reading.shape)? {
                    stale.extend(correction(&document, &reading, formula)?);
                }
            }
        }
        let Some((value, _)) = stale.last() else {
            drop(document);
            return unmet.map_or(Ok(Edited::new(bytes, choices.notes)), Err);
        };
        last = value.path();
        let attempt = Attempt::default();
        let mut reviser = Reviser::new(&document, &attempt, options.offset);
        for (value, tree) in &stale {
            reviser.value(*value, &value.child.site, tree.root()).map_err(Refusal::placeless)?;
        }
        let sealed = reviser.finish(true)?.bytes;
        drop(reviser);
        drop(document);
        bytes = sealed;
    }
    Err(Refusal::new("this changes each time that it is recomputed").with_help("it may cover itself").about(&last))
}

/// A stale fixup, and the value that it should have. One whose inputs cannot be read is left as it is.
fn correction<'d>(
    document: &'d Document<'d>,
    reading: &Reading,
    formula: &Expr,
) -> Result<Option<(Value<'d>, TreeBuf<'static>)>> {
    let value = value_at(document, reading.node, reading.site);
    document.run(|machine| machine.arena[reading.site.stream].position = reading.end);
    let right = evaluate(document, formula, &reading.site, Datum::Node(reading.node)).ok().map(tree_of);
    Sites::check_limits(document)?;
    Ok(right.filter(|right| !is_worked_out(value) && !is_same(value, right.root())).map(|right| (value, right)))
}

/// Which formula of each `first_of` is used: the first that the original agrees with.
struct Choices<'c> {
    source: &'c Document<'c>,
    chosen: FxHashMap<ShapeId, Option<&'c Expr>>,
    notes: Vec<String>,
}

impl<'c> Choices<'c> {
    fn formula(&mut self, shape: ShapeId) -> Result<Option<&'c Expr>> {
        let all = formulas(self.source.schema.program(), shape);
        if all.len() == 1 {
            return Ok(all.first());
        }
        if let Some(&known) = self.chosen.get(&shape) {
            return Ok(known);
        }
        let readings = Sites::find(self.source, |other| other == shape)?;
        let mut chosen = None;
        for formula in all {
            let mut corrections = readings.iter().map(|reading| correction(self.source, reading, formula));
            if corrections.find_map(Result::transpose).transpose()?.is_none() {
                chosen = Some(formula);
                break;
            }
        }
        if let (None, Some(reading)) = (chosen, readings.first()) {
            let path = self.source.run(|machine| machine.path(&reading.site));
            self.notes.push(format!(
                "{path} is left as it was and may be stale, since the original's fits none of the schema's formulas"
            ));
        }
        self.chosen.insert(shape, chosen);
        Ok(chosen)
    }
}
