//! Fixups: the values that can be worked out only from a finished file. They are its checksums, and the fields
//! with `write`.
//!
//! The file is decoded, each stale fixup is set as an assignment would set it, and that is repeated until none is
//! left: a fixed-point iteration, so that a checksum may cover others and a text may change its length. Of a
//! long array, a round looks first at the items that were edited, and at all only once those are right.

mod editable;
mod finish;
mod focus;
mod sites;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::editable::{Asked, is_editable};
use self::finish::Remarks;
pub(super) use self::finish::finish;
use self::focus::Focus;
use self::sites::{Coverage, Sites};
use super::Edited;
use super::check::compare::{is_same, is_worked_out};
use super::convert::{evaluate, evaluate_about, tree_of, value_at};
use super::guess::Attempt;
use super::refusal::{Refusal, Result};
use super::revise::Reviser;
use super::shapes::{has_codec_switch, may_choose_codec};
use super::tree::TreeBuf;
use crate::interp::{ArrayId, BufferId, Datum, FrameId, Reading};
use crate::ir::{Check, Expr, Program, ShapeId, ShapeKind, StructKind};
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

/// A file whose fixups are right.
pub(super) struct Sealed {
    pub(super) edited: Edited,
    /// None unless sealing has read the file.
    pub(super) remarks: Option<Remarks>,
}

impl Sealed {
    /// Bytes that need no sealing.
    pub(super) fn unread(bytes: Vec<u8>) -> Sealed {
        Sealed { edited: Edited::new(bytes, Vec::new()), remarks: None }
    }

    /// Whether [`finish`] is known to leave its bytes as they are.
    pub(super) fn is_final(&self, program: &Program) -> bool {
        self.remarks.as_ref().map_or_else(|| !program.has_hint(|hints| hints.sorted), |remarks| !remarks.has_disorder)
    }
}

/// Puts right the fixups in `bytes`, which is `source` with the edits that were `asked` for.
pub(super) fn seal(source: &Document, options: &Options, mut bytes: Vec<u8>, asked: &[Asked]) -> Result<Sealed> {
    let program = source.schema.program();
    let is_fixup = |shape| !formulas(program, shape).is_empty();
    let has_editables = program.has_hint(|hints| hints.editable);
    let mut is_original = bytes == source.memory.bytes(BufferId::MAIN);
    if !has_editables && (is_original || !(0..program.shapes.len() as u32).map(ShapeId).any(is_fixup)) {
        return Ok(Sealed::unread(bytes));
    }
    let mut choices = Choices { source, chosen: FxHashMap::default(), warnings: Vec::new() };
    let (mut focus, mut last) = (Focus::on(asked), String::new());
    for _ in 0..MOST_ROUNDS {
        let document = Document::new(source.schema, &bytes, options)?;
        let unmet = editable::apply(&document, source, asked, &focus)?;
        is_original &= unmet.is_none();
        let mut round = if is_original { Round::default() } else { choices.round(&document, &focus)? };
        if round.stale.is_empty() && round.coverage.is_partial {
            round = choices.round(&document, &Focus::everything())?;
        }
        let Round { stale, failed, remarks, coverage } = round;
        let Some((value, _)) = stale.last() else {
            choices.check_failures(failed)?;
            drop(document);
            let (edited, remarks) = (Edited::new(bytes, choices.warnings), (!is_original).then_some(remarks));
            return unmet.map_or(Ok(Sealed { edited, remarks }), Err);
        };
        last = value.path();
        coverage.kept.into_iter().for_each(|(array, index)| focus.add(array, index));
        let attempt = Attempt::default();
        let mut reviser = Reviser::new(&document, &attempt, options.offset);
        for (value, tree) in &stale {
            reviser.value(*value, &value.child.site, tree.root()).map_err(Refusal::placeless)?;
        }
        // Where no bytes move and no block changes its codec, no size or offset can.
        let patches = (!may_repack(&document, &stale)).then(|| reviser.writer.draft.take_mere_patches()).flatten();
        let rendered = if patches.is_none() { Some(reviser.finish(true)?.bytes) } else { None };
        drop(reviser);
        drop(document);
        bytes = rendered.unwrap_or(bytes);
        patches.iter().for_each(|patches| patches.apply(0, &mut bytes));
    }
    Err(Refusal::new("this changes each time that it is recomputed").with_help("it may cover itself").about(&last))
}

/// What one look at a file has found.
#[derive(Default)]
struct Round<'d> {
    stale: Vec<Correction<'d>>,
    /// The fixups whose formulas fail.
    failed: Vec<(ShapeId, Refusal)>,
    /// They are complete only if nothing is stale.
    remarks: Remarks,
    coverage: Coverage,
}

/// Whether setting these values may choose another codec for a block.
fn may_repack(document: &Document, stale: &[Correction]) -> bool {
    let program = document.schema.program();
    let field = |(value, _): &Correction| {
        let site = value.child.site;
        let is_own_field =
            site.array == ArrayId::NONE && site.frame != FrameId::NONE && value.child.node.home == site.frame;
        let id = is_own_field.then(|| document.run(|machine| machine.struct_id(site.frame)))?;
        (program[id].kind == StructKind::Record).then_some((id, site.field))
    };
    let fields = FxHashSet::from_iter(stale.iter().map(field));
    has_codec_switch(program)
        && fields.into_iter().any(|field| field.is_none_or(|(id, field)| may_choose_codec(program, id, field)))
}

type Correction<'d> = (Value<'d>, TreeBuf<'static>);

/// A stale fixup, and the value that it should have. The inner error is that its formula fails.
fn correction<'d>(
    document: &'d Document<'d>,
    reading: &Reading,
    formula: &Expr,
) -> Result<Result<Option<Correction<'d>>>> {
    let value = value_at(document, reading.node, reading.site);
    let seek =
        |to: u64| document.run(|machine| std::mem::replace(&mut machine.stream_mut(reading.site.stream).position, to));
    let position = seek(reading.end);
    // A checksum must see what it sees on reading.
    let is_write = document.schema.program()[reading.shape].hints.as_ref().is_some_and(|hints| !hints.write.is_empty());
    let evaluate = if is_write { evaluate_about } else { evaluate };
    let right = evaluate(document, formula, &reading.site, Datum::Node(reading.node));
    let number = reading.node.val.number();
    let is_plainly_right =
        number.is_some() && right.as_ref().is_ok_and(|right| right.child.node.val.number() == number);
    let right = right.map(|right| (!is_plainly_right).then(|| tree_of(right)));
    seek(position);
    Sites::check_limits(document)?;
    let is_stale = |right: &TreeBuf| !is_worked_out(value) && !is_same(value, right.root());
    Ok(right
        .map(|right| right.filter(is_stale).map(|right| (value, right)))
        .map_err(|refusal| refusal.about(&value.path())))
}

/// Which formula of each `first_of` is used: the first that the original agrees with.
struct Choices<'c> {
    source: &'c Document<'c>,
    chosen: FxHashMap<ShapeId, Option<&'c Expr>>,
    warnings: Vec<String>,
}

impl<'c> Choices<'c> {
    fn round<'d>(&mut self, document: &'d Document<'d>, focus: &Focus) -> Result<Round<'d>> {
        let (program, mut round) = (document.schema.program(), Round::default());
        let is_fixup = |shape| !formulas(program, shape).is_empty();
        let is_sought = |shape| is_fixup(shape) || Remarks::are_about(&program[shape]);
        round.coverage = Sites::search(document, focus, is_sought, &mut |reading| {
            let known = round.stale.len();
            if is_fixup(reading.shape)
                && let Some(formula) = self.formula(reading.shape)?
            {
                match correction(document, &reading, formula)? {
                    Ok(right) => round.stale.extend(right),
                    Err(refusal) => round.failed.push((reading.shape, refusal)),
                }
            }
            if round.stale.is_empty() {
                round.remarks.add(document, &reading);
            }
            Ok(round.stale.len() > known)
        })?;
        Ok(round)
    }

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
