//! What `set`, `encode --like`, `apply` and `merge` say of the change that they make.

use std::sync::atomic::Ordering;

use super::failure::Failure;
use super::reader::Opened;
use crate::compare::diff;
use crate::edit::Edited;
use crate::interp::BufferId;
use crate::output;
use crate::value::text::counted;
use crate::value::{Document, Opening, Options};

/// Of the items that an assignment changes in one array, so many are compared.
const SAMPLED_ITEMS: usize = 1000;

/// The file with the assignments carried out, and the change as text. `permit` may let them read files.
pub(super) fn assign(
    opened: &mut Opened,
    assignments: &[&str],
    permit: fn(Options) -> Options,
    colour: bool,
) -> Result<(Edited, String), Failure> {
    let mut change = Ok(String::new());
    let mut set = |opened: &Opened| {
        let mut review = |before: &Document, after: &Document| change = of_assignments(opened, before, after, colour);
        opened.schema.set_reviewed(opened.file.bytes(), assignments, &permit(opened.options()), &mut review)
    };
    let mut edited = set(opened);
    if edited.is_err() && opened.link_missing_formats()? {
        edited = set(opened);
    }
    Ok((edited.map_err(|error| opened.failure(&error).into_trouble())?, change?))
}

/// The change that `set` has made. An item whose key was set is still the same item.
fn of_assignments(opened: &Opened, before: &Document, after: &Document, colour: bool) -> Result<String, Failure> {
    let options = diff::Options { without_keys: true, sampled_items: Some(SAMPLED_ITEMS), ..Default::default() };
    describe(opened, [before, after], options, colour)
}

pub(super) fn of_tree(opened: &Opened, bytes: &[u8]) -> Result<String, Failure> {
    if bytes == opened.file.bytes() {
        return Ok(String::new());
    }
    let options = with_contents(Options { shared_blocks: Some(Default::default()), ..opened.options() }, bytes);
    let before = Document::new(opened.schema, opened.file.bytes(), &options)?;
    let options = Options { layout: Some(before.layout().to_owned()), ..options.clone() };
    let both = [&before, &Document::new(opened.schema, bytes, &options)?];
    // An item whose key was edited is best paired by its values, and one that is much changed by its key.
    let removed = |changes: &[diff::Change]| changes.iter().filter(|change| change.op == diff::Op::Removed).count();
    let mut changes = compare(opened, both, &diff::Options { without_keys: true, ..Default::default() })?;
    if removed(&changes) > 0 && changes.iter().any(|change| change.op == diff::Op::Added) {
        let by_keys = compare(opened, both, &diff::Options::default())?;
        changes = std::cmp::min_by_key(changes, by_keys, |changes| removed(changes));
    }
    summary(&changes, false)
}

/// People read a change by its fields, also where the edit took them as bytes.
fn with_contents<'o>(options: Options<'o>, bytes: &[u8]) -> Options<'o> {
    let mut options = options.for_edit_of(bytes.len());
    if options.opening == Opening::Closed {
        options.opening = Opening::Named;
    }
    options
}

/// The change from a file to `bytes`, as `diff` would show it.
pub(super) fn of_file(opened: &Opened, bytes: &[u8], colour: bool) -> Result<String, Failure> {
    let mut options = with_contents(opened.options(), bytes);
    let before = Document::new(opened.schema, opened.file.bytes(), &options)?;
    options.layout = Some(before.layout().to_owned());
    describe(opened, [&before, &Document::new(opened.schema, bytes, &options)?], diff::Options::default(), colour)
}

/// The difference, in a summary where that is long.
fn describe(opened: &Opened, both: [&Document; 2], options: diff::Options, colour: bool) -> Result<String, Failure> {
    if both[0].memory.bytes(BufferId::MAIN) == both[1].memory.bytes(BufferId::MAIN) {
        return Ok(String::new());
    }
    let text = summary(&compare(opened, both, &options)?, colour)?;
    Ok(match options.unsampled.load(Ordering::Relaxed) {
        0 => text,
        rest => format!("{text}  … and changes in {}\n", counted(rest as u64, "more item")),
    })
}

/// Bytes that no field shows count only if they are all of it.
fn compare(opened: &Opened, both: [&Document; 2], options: &diff::Options) -> Result<Vec<diff::Change>, Failure> {
    let compare = |fields_only| {
        both.iter().for_each(|document| document.renew_budget());
        let options = diff::Options { fields_only, ..options.clone() };
        diff::compare(both[0].root(), both[1].root(), &options).map_err(|error| opened.failure(&error.into()))
    };
    let fields = compare(true)?;
    if fields.is_empty() { compare(false) } else { Ok(fields) }
}

fn summary(changes: &[diff::Change], colour: bool) -> Result<String, Failure> {
    let mut text = Vec::new();
    output::changes::write_summary(changes, output::changes::Brevity::BRIEF, colour, &mut text)
        .map_err(|error| Failure::writing("the change", &error))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
