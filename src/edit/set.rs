//! Assignments to single values of a file.

use indexmap::IndexSet;

use super::assignment::{Assignment, check_settable};
use super::check::caution;
use super::check::compare::{Exemptions, verify};
use super::check::conclude::Derived;
use super::check::preserve::{self, Scope};
use super::draft::Part;
use super::fixup::{Sealed, finish, seal};
use super::guess::Attempt;
use super::refusal::{Refusal, Result};
use super::revise::{Footprint, Reviser};
use super::shapes::layers;
use super::sweep::{Swept, reads_back, sweep};
use super::tree::{Tree, TreeBuf};
use super::variable::Variable;
use super::{Edited, pictures, pinned};
use crate::error::{DataError, Error};
use crate::interp::BufferId;
use crate::ir::{Check, ShapeKind};
use crate::schema::Schema;
use crate::value::{Document, Options, Value, Walk};

/// Is shown the original and the result, while both are at hand.
pub(crate) type Review<'r> = &'r mut dyn FnMut(&Document, &Document);

/// Is shown a result once that has passed all checks. Unless that [is final](Sealed::is_final), it may yet be sorted.
type Then<'t> = &'t mut dyn FnMut(&Document, &Sealed);

/// Finds values in a document that it is given.
pub(crate) type Targets<'t> = &'t dyn for<'d> Fn(&'d Document<'d>) -> Result<Vec<Value<'d>>, Error>;

#[derive(Copy, Clone)]
pub(super) enum Request<'r> {
    /// `PATH=VALUE`.
    Text(&'r str),
    /// Values that are set at once, and a list in JSON with an item for each.
    Trees(Targets<'r>, &'r str),
}

/// Carries out the assignments in turn, each on the result of those before it.
pub(super) fn set(
    schema: &Schema,
    original: &[u8],
    assignments: &[Request],
    options: &Options,
    review: Review,
) -> Result<Edited, Error> {
    let options = &options.for_paths();
    let before = Document::new(schema, original, options)?;
    let options = &pinned(&before, options);
    let mut complaint = None;
    let mut conclude = |result: &Document| {
        complaint = new_error(&before, result);
        review(&before, result);
    };
    let (mut last, mut notes, mut warnings) = (None::<Sealed>, Vec::new(), IndexSet::new());
    for (index, assignment) in assignments.iter().enumerate() {
        let is_last = index + 1 == assignments.len();
        let document = last.as_ref().map(|last| Document::new(schema, &last.edited.bytes, options)).transpose()?;
        let then = &mut |result: &Document, sealed: &Sealed| {
            if is_last && sealed.is_final(schema.program()) {
                conclude(result);
            }
        };
        let mut sealed = match (document.as_ref().unwrap_or(&before), *assignment) {
            (document, Request::Text(text)) => carry_out(document, text, options, then),
            (document, Request::Trees(targets, list)) => assign_list(document, targets(document)?, list, options, then),
        }?;
        drop(document);
        notes.append(&mut sealed.edited.notes);
        warnings.extend(sealed.edited.warnings.drain(..));
        last = Some(sealed);
    }
    let mut sealed = last.unwrap_or_else(|| Sealed::unread(original.to_vec()));
    sealed.edited.warnings.extend(warnings);
    let is_concluded = sealed.is_final(schema.program());
    let edited = finish(&before, options, sealed).map_err(|refusal| refusal.into_error(None))?;
    if !is_concluded {
        conclude(&Document::new(schema, &edited.bytes, options)?);
    }
    notes.extend(complaint.map(|error| format!("the file no longer fits its schema: {error}")));
    Ok(Edited { notes, ..edited })
}

/// The first error of the result that the original does not have.
pub(super) fn new_error(before: &Document, result: &Document) -> Option<DataError> {
    let errors = |document: &Document, other: &Document| {
        document.renew_budget();
        let mut walk = Walk::new(document.root());
        walk.check_changes(document.root(), other.root());
        walk.finish().errors
    };
    let new = errors(result, before);
    let old = if new.is_empty() { Vec::new() } else { errors(before, result) };
    new.into_iter().find(|error| old.iter().all(|known| known.path != error.path))
}

fn carry_out<'a>(document: &'a Document<'a>, text: &str, options: &Options, then: Then) -> Result<Sealed, Error> {
    let assignment = Assignment::parse(document, text, &options.files)?;
    if let Some(Swept { bytes, places }) = assignment.path.has_star().then(|| sweep(document, &assignment)).flatten() {
        let warning = caution::checksums(document, false).filter(|_| bytes != document.memory.bytes(BufferId::MAIN));
        let mut sealed = seal(document, options, bytes, &[]).map_err(|refusal| refusal.into_error(None))?;
        sealed.edited.warnings.extend(warning);
        let result = Document::new(document.schema, &sealed.edited.bytes, options)?;
        if reads_back(&result, &assignment, places) {
            then(&result, &sealed);
            drop(result);
            return Ok(sealed);
        }
    }
    assign(document, &assignment.resolve(document)?.pairs(), options, then).map_err(|refusal| refusal.into_error(None))
}

fn assign_list<'a>(
    document: &'a Document<'a>,
    targets: Vec<Value<'a>>,
    list: &str,
    options: &Options,
    then: Then,
) -> Result<Sealed, Error> {
    targets.iter().try_for_each(|&target| check_settable(target, list))?;
    let trees =
        TreeBuf::parse(list, &options.limits).and_then(|mut trees| trees.load_files(&options.files).map(|()| trees));
    let trees = trees.map_err(|mistake| Error::usage(mistake.message, mistake.help))?;
    if trees.root().len() != targets.len() {
        return Err(Error::usage("each new value must be one value in JSON", None));
    }
    let pairs = Vec::from_iter(targets.into_iter().zip(trees.root().parts()));
    assign(document, &pairs, options, then).map_err(|refusal| refusal.into_error(None))
}

/// Makes each value read as its tree.
pub(super) fn assign<'a>(
    document: &'a Document<'a>,
    pairs: &[(Value<'a>, Tree<'a>)],
    options: &Options,
    then: Then,
) -> Result<Sealed> {
    let attempt = Attempt::default();
    let reviser = Reviser::new(document, &attempt, options.offset);
    if !pairs.iter().any(|(_, tree)| tree.holds_files()) {
        return complete(reviser, pairs, options, then);
    }
    let sealed = complete(reviser, pairs, options, &mut |_, _| {})?;
    let sealed = pictures::paint(pairs, None, options, sealed)?;
    then(&Document::new(document.schema, &sealed.edited.bytes, options)?, &sealed);
    Ok(sealed)
}

/// Adds `pairs` to what has been drafted, and writes and checks the file.
pub(super) fn complete<'a>(
    mut reviser: Reviser<'a>,
    pairs: &[(Value<'a>, Tree<'a>)],
    options: &Options,
    then: Then,
) -> Result<Sealed> {
    let document = reviser.writer.document;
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
    let mut sealed = seal(document, options, std::mem::take(&mut solved.bytes), pairs)?;
    sealed.edited.notes = std::mem::take(&mut reviser.notes);
    sealed.edited.warnings.splice(..0, warnings.into_iter().chain(solved.guesses));
    let bytes = &sealed.edited.bytes;
    let scope = match bytes.len() == document.memory.bytes(BufferId::MAIN).len() {
        _ if has_resized => Scope::All,
        false => Scope::OutsideBlocks,
        true => Scope::SharedText,
    };
    let result = Document::new(document.schema, bytes, options)?;
    let (derived, none) = (Derived::of(&result, options.offset), Derived::none(&result));
    reviser.check_pictures(&result)?;
    preserve::check(document.root(), result.root(), &Footprint::of(&reviser), scope, &derived)
        .map_err(|refusal| solved.doubt.unwrap_or(refusal))?;
    for &(target, tree) in pairs {
        let lost = || Refusal::new("it would not be there in the result").about(&target.path());
        let value = counterpart(target, &result).ok_or_else(lost)?;
        // A struct or an array may have counts and sizes inside it that follow from the rest.
        let is_number = result.run(|machine| Variable::of(machine, &value.child.node, &value.child.site)).is_some();
        verify(value, tree, &Exemptions::default(), if is_number { &none } else { &derived })?;
    }
    drop(reviser);
    then(&result, &sealed);
    drop(result);
    Ok(sealed)
}

/// The value at the same path in another document.
pub(super) fn counterpart<'d>(value: Value, other: &'d Document<'d>) -> Option<Value<'d>> {
    value.steps_to(&value.child.site).into_iter().try_fold(other.root(), |parent, step| parent.nth_part(step))
}
