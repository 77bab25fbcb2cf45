//! A whole file from a tree, afresh or after an original.

use super::check::compare::Exemptions;
use super::check::conclude::{conclude, paint_and_finish};
use super::fixup::Sealed;
use super::guess::attempts;
use super::refusal::{Refusal, Result};
use super::revise::{Footprint, Reviser};
use super::solve::{Constraint, Constraints, solve};
use super::tree::Tree;
use super::write::Writer;
use super::{Edited, errors};
use crate::interp::BufferId;
use crate::ir::Program;
use crate::schema::Schema;
use crate::value::{Document, Options};

/// With no layout given, it takes the first in which the tree can be written as it is.
pub(super) fn afresh(schema: &Schema, tree: Tree, options: &Options) -> Result<Edited> {
    let in_layout = |layout: u32| {
        let name = &schema.program()[Program::MAIN].layouts[layout as usize].name;
        let options = Options { layout: Some(name.clone()), ..options.clone() };
        attempts(|attempt| match Document::new(schema, &[], &options) {
            Ok(document) => {
                let mut writer = Writer::new(&document, attempt);
                (write_all(&mut writer, tree, &options), writer.had_choice)
            }
            Err(error) => (Err(error.into()), false),
        })
    };
    let mut best: Option<Result<Edited>> = None;
    for (layout, _) in schema.candidates(options)? {
        best = Some(match (best, in_layout(layout)) {
            (_, Ok((edited, Conversion::None))) => return Ok(edited),
            (Some(Ok(edited)), _) | (_, Ok((edited, _))) => Ok(edited),
            (Some(Err(earlier)), Err(refusal)) if earlier.progress() >= refusal.progress() => Err(earlier),
            (_, Err(refusal)) => Err(refusal),
        });
    }
    best.unwrap_or_else(|| Err(Refusal::new("the schema has no layout")))
}

/// Whether a number of the tree had to change, to meet its `valid` in a layout.
enum Conversion {
    None,
    Needed,
}

fn write_all<'a>(writer: &mut Writer<'a>, tree: Tree<'a>, options: &Options) -> Result<(Edited, Conversion)> {
    let fragment = writer.root(tree, options.offset)?;
    writer.complete(false)?;
    let mut constraints = Constraints::default();
    let unsaid = writer.add_constraints(&mut constraints)?;
    let converts =
        |constraint: &Constraint| constraint.converted().is_some_and(|variable| !unsaid.contains(&variable.key()));
    if writer.program[Program::MAIN].layouts.len() == 1 {
        constraints.constraints.retain(|constraint| !converts(constraint));
    }
    let was_converted = constraints.constraints.iter().any(converts);
    let solved = solve(writer.document, &mut writer.draft, constraints, fragment, &unsaid)?;
    let edited = conclude(writer.document, options, solved, tree, &Exemptions::default(), &Default::default())?;
    Ok((edited, if was_converted { Conversion::Needed } else { Conversion::None }))
}

pub(super) fn like(schema: &Schema, tree: Tree, original: &[u8], options: &Options) -> Result<Edited> {
    if original.is_empty() {
        return afresh(schema, tree, options);
    }
    check_layout(schema, original, options)?;
    revise(schema, tree, original, [options, options])
}

/// The original is read by the first options, and the result by the second.
pub(super) fn revise(schema: &Schema, tree: Tree, original: &[u8], [before, options]: [&Options; 2]) -> Result<Edited> {
    attempts(|attempt| match Document::new(schema, original, before) {
        Ok(document) => {
            let mut reviser = Reviser::new(&document, attempt, options.offset);
            (revise_all(&mut reviser, tree, options).map(|edited| (edited, ())), reviser.writer.had_choice)
        }
        Err(error) => (Err(error.into()), false),
    })
    .map(|(edited, ())| edited)
}

/// Refuses a layout in which the original is damaged, if it is whole in its own.
fn check_layout(schema: &Schema, original: &[u8], options: &Options) -> Result<()> {
    let Some(asked) = &options.layout else { return Ok(()) };
    let whole = |options: &Options| {
        let document = Document::new(schema, original, options).ok()?;
        errors(&document).is_empty().then(|| document.layout().to_owned())
    };
    match whole(options).is_none().then(|| whole(&Options { layout: None, ..options.clone() })).flatten() {
        Some(own) => Err(Refusal::new(format!("the original has the layout {own}, not {asked}"))
            .with_help("to convert it, leave out the original of `Schema::encode`")),
        None => Ok(()),
    }
}

fn revise_all<'a>(reviser: &mut Reviser<'a>, tree: Tree<'a>, options: &Options) -> Result<Edited> {
    let document = reviser.writer.document;
    reviser.writer.referents.start_from(tree);
    reviser.value(document.root(), &document.root().child.site, tree)?;
    let origins = reviser.origins();
    if reviser.changes_nothing(tree) {
        let sealed = Sealed::unread(document.memory.bytes(BufferId::MAIN).to_vec());
        return paint_and_finish(document, options, tree, &origins, sealed);
    }
    let solved = reviser.finish(false)?;
    let mut edited = conclude(document, options, solved, tree, &Footprint::of(reviser).exemptions(), &origins)?;
    edited.notes.append(&mut reviser.notes);
    Ok(edited)
}
