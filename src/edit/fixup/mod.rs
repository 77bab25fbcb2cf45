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
    let mut choices = Choices { source, chosen: FxHashMap::default(), warnings: Vec::new() };
    let mut last = String::new();
    for _ in 0..MOST_ROUNDS {
        let document = Document::new(source.schema, &bytes, options)?;
        let unmet = editable::apply(&document, source, asked)?;
        is_original &= unmet.is_none();
        let (mut stale, mut failed) = (Vec::new(), Vec::new());
        if !is_original {
            for reading in Sites::find(&document, is_fixup)? {
                if let Some(formula) = choices.formula(reading.shape)? {
                    match correction(&document, &reading, formula)? {
                        Ok(right) => stale.extend(right),
                        Err(refusal) => failed.push((reading.shape, refusal)),
                    }
                }
            }
        }
        let Some((value, _)) = stale.last() else {
            choices.check_failures(failed)?;
            drop(document);
            return unmet.map_or(Ok(Edited::new(bytes, choices.warnings)), Err);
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

type Correction<'d> = (Value<'d>, TreeBuf<'static>);

/// A stale fixup, and the value that it should have. The inner error is that its formula fails.
fn correction<'d>(
    document: &'d Document<'d>,
    reading: &Reading,
    formula: &Expr,
) -> Result<Result<Option<Correction<'d>>>> {
    let value = value_at(document, reading.node, reading.site);
    document.run(|machine| machine.stream_mut(reading.site.stream).position = reading.end);
    let right = evaluate(document, formula, &reading.site, Datum::Node(reading.node)).map(tree_of);
    Sites::check_limits(document)?;
    let is_stale = |right: &TreeBuf| !is_worked_out(value) && !is_same(value, right.root());
    Ok(right.map(|right| is_stale(&right).then_some((value, right))).map_err(|refusal| refusal.about(&value.path())))
}

/// Which formula of each `first_of` is used: the first that the original agrees with.
struct Choices<'c> {
    source: &'c Document<'c>,
    chosen: FxHashMap<ShapeId, Option<&'c Expr>>,
    warnings: Vec<String>,
}

impl<'c> Choices<'c> {
    /// A fixup over data that cannot be read, such as an encrypted entry, is left as it is. Refuses more of those
    /// than the original had.
    fn check_failures(&mut self, mut failed: Vec<(ShapeId, Refusal)>) -> Result<()> {
        failed.sort_by_key(|(shape, _)| shape.0);
        for alike in failed.chunk_by(|a, b| a.0 == b.0) {
            let (shape, refusal) = &alike[alike.len() - 1];
            let Some(formula) = self.formula(*shape)? else { continue };
            let readings = Sites::find(self.source, |other| other == *shape)?;
            let before =
                readings.iter().filter(|reading| matches!(correction(self.source, reading, formula), Ok(Err(_))));
            if before.count() < alike.len() {
                return Err(refusal.clone().with_help("the schema works this field out from others, and that fails"));
            }
        }
        Ok(())
    }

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
            let mut corrections =
                readings.iter().map(|reading| correction(self.source, reading, formula).map(Result::unwrap_or_default));
            if corrections.find_map(Result::transpose).transpose()?.is_none() {
                chosen = Some(formula);
                break;
            }
        }
        if let (None, Some(reading)) = (chosen, readings.first()) {
            let path = self.source.run(|machine| machine.path(&reading.site));
            self.warnings.push(format!(
                "{path} is left as it was and may be stale, since the original's fits none of the schema's formulas"
            ));
        }
        self.chosen.insert(shape, chosen);
        Ok(chosen)
    }
}
