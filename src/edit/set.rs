//! Assignments to single values of a file.

use indexmap::IndexSet;

use super::assignment::resolve;
use super::cell::Cell;
use super::compare::{Exemptions, verify};
use super::conclude::Derived;
use super::draft::Part;
use super::fixup::{finish, seal};
use super::guess::Attempt;
use super::preserve::{self, Scope};
use super::refusal::{Refusal, Result};
use super::revise::{Footprint, Reviser};
use super::shapes::{layers, outwards};
use super::tree::Tree;
use super::{Edited, caution, errors, pinned};
use crate::error::Error;
use crate::interp::{ArrayId, BufferId, FrameId, Keep, Site, Val};
use crate::ir::{Check, ShapeKind, StructKind};
use crate::schema::Schema;
use crate::value::{Document, Options, Value};

/// Carries out the assignments in turn, each on the result of those before it.
pub(super) fn set(schema: &Schema, original: &[u8], assignments: &[&str], options: &Options) -> Result<Edited, Error> {
    let options = &options.for_paths();
    let before = Document::new(schema, original, options)?;
    let options = pinned(&before, options);
    let (mut bytes, mut notes, mut warnings) = (original.to_vec(), Vec::new(), IndexSet::new());
    for assignment in assignments {
        let document = Document::new(schema, &bytes, &options)?;
        let result = assign(&document, &resolve(&document, assignment, &options.files)?.pairs(), &options);
        drop(document);
        let edited = result.map_err(|refusal| refusal.into_error(None))?;
        bytes = edited.bytes;
        notes.extend(edited.notes);
        warnings.extend(edited.warnings);
    }
    let Edited { bytes, warnings, .. } = finish(&before, &options, Edited::new(bytes, Vec::from_iter(warnings)))
        .map_err(|refusal| refusal.into_error(None))?;
    let mut new = errors(&Document::new(schema, &bytes, &options)?);
    if !new.is_empty() {
        let old = errors(&before);
        new.retain(|error| old.iter().all(|known| known.path != error.path));
    }
    notes.extend(new.first().map(|error| format!("the file no longer fits its schema: {error}")));
    Ok(Edited { bytes, notes, warnings })
}

fn assign<'a>(document: &'a Document<'a>, pairs: &[(Value<'a>, Tree<'a>)], options: &Options) -> Result<Edited> {
    let attempt = Attempt::default();
    let mut reviser = Reviser::new(document, &attempt, options.offset);
    for &(target, tree) in pairs {
        let is_checksum = |layer: &&ShapeKind| matches!(layer, ShapeKind::Checked { check: Check::Checksum(_), .. });
        if document.run(|machine| layers(machine, &target.child.site)).iter().any(is_checksum)
            && target.found().is_none()
        {
            return Err(Refusal::new("it is a checksum, and is recomputed from the other fields").about(&target.path()));
        }
        reviser.value(target, &target.child.site, tree)?;
    }
    reviser.aim_pointers()?;
    let has_resized = reviser.writer.draft.splices.iter().any(|splice| !matches!(splice.parts[..], [Part::Packed(_)]));
    let mut solved = reviser.finish(true)?;
    let warnings = caution::warnings(document, &solved);
    let Edited { bytes, warnings: stale_sums, .. } = seal(document, options, std::mem::take(&mut solved.bytes), pairs)?;
    let (notes, warnings) =
        (std::mem::take(&mut reviser.notes), [warnings, std::mem::take(&mut solved.guesses), stale_sums].concat());
    let scope = match bytes.len() == document.memory.bytes(BufferId::MAIN).len() {
        _ if has_resized => Scope::All,
        false => Scope::OutsideBlocks,
        true => Scope::SharedText,
    };
    let result = Document::new(document.schema, &bytes, options)?;
    let (derived, none) = (Derived::of(&result, options.offset), Derived::none(&result));
    preserve::check(document.root(), result.root(), &Footprint::of(&reviser), scope, &derived)
        .map_err(|refusal| solved.doubt.unwrap_or(refusal))?;
    for &(target, tree) in pairs {
        let lost = || Refusal::new("it would not be there in the result").about(&target.path());
        let value = counterpart(target, &result).ok_or_else(lost)?;
        // A struct or an array may have counts and sizes inside it that follow from the rest.
        let is_number = result.run(|machine| Cell::of(machine, &value.child.node, &value.child.site)).is_some();
        verify(value, tree, &Exemptions::default(), if is_number { &none } else { &derived })?;
    }
    drop(result);
    Ok(Edited { bytes, notes, warnings })
}

/// The value at the same path in another document.
fn counterpart<'d>(value: Value, other: &'d Document<'d>) -> Option<Value<'d>> {
    let steps: Vec<u64> = value.document.run(|machine| {
        let step = |site: Site| match site.frame {
            _ if site.array != ArrayId::NONE => Some(site.index),
            FrameId::NONE => None,
            frame => (machine.def_of(frame).kind != StructKind::Alias).then_some(site.field.into()),
        };
        outwards(machine, &value.child.site).filter_map(step).collect()
    });
    let child = steps.into_iter().rev().try_fold(other.root().child, |parent, step| {
        other.run(|machine| match parent.node.val {
            _ if step >= machine.child_count(&parent.node) => None,
            Val::Struct(frame) => Some(machine.any_field(frame, step as u32, Keep::Yes)),
            _ => machine.child(&parent.node, step, Keep::Yes),
        })
    })?;
    Some(Value { document: other, child })
}
