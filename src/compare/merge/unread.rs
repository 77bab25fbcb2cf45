//! Writes a merged tree, and keeps the changes that no tree holds: those in padding and unread bytes.
//!
//! An edit keeps such bytes from the file that it is written over. So that file is the side that changed them.

use super::{Conflict, Side};
use crate::compare::diff::Change;
use crate::compare::forest::{Forest, InputError, NodeId, Version};
use crate::edit::Edited;

/// Changes of such bytes that cannot be kept are added to `conflicts`.
pub(super) fn write(
    forest: &mut Forest,
    root: NodeId,
    versions: &[Version; 3],
    has_shifted: bool,
    winner: Option<Side>,
    conflicts: &mut Vec<Conflict>,
) -> Result<Edited, InputError> {
    let [base, ours, theirs] = versions;
    let their_changes = base.hidden_changes(theirs)?;
    if their_changes.is_empty() {
        return forest.write(root, ours);
    }
    let our_changes = base.hidden_changes(ours)?;
    let has_one_layout = ours.layout()? == theirs.layout()?;
    let is_theirs = has_one_layout && (our_changes.is_empty() || winner == Some(Side::Theirs));
    let (like, other, changes) = if is_theirs { (theirs, ours, our_changes) } else { (ours, theirs, their_changes) };
    let mut edited = forest.write(root, like)?;
    if changes.is_empty() || (has_one_layout && ours.hidden_changes(theirs)?.is_empty()) {
        return Ok(edited);
    }
    let is_unmoved = !has_shifted && versions.iter().all(|version| version.input.bytes.len() == edited.bytes.len());
    let (mut bytes, mut lost) = (edited.bytes.clone(), Vec::new());
    for change in &changes {
        let is_copied = is_unmoved && has_one_layout && copy(change, [base.input.bytes, other.input.bytes], &mut bytes);
        lost.extend((!is_copied).then_some(change));
    }
    // A checksum may cover them.
    if bytes != edited.bytes {
        match forest
            .record(&mut like.with_bytes(&bytes))
            .is_ok_and(|written| forest.mismatch([root, written]).first.is_none())
        {
            true => edited.bytes = bytes,
            false => lost = changes.iter().collect(),
        }
    }
    conflicts.extend(lost.into_iter().map(|change| conflict(change, like, is_unmoved, is_theirs)));
    Ok(edited)
}

/// Makes a change that lies at one place in all files, unless the result has another there.
fn copy(change: &Change, [base, changed]: [&[u8]; 2], result: &mut [u8]) -> bool {
    let ranges =
        [&change.old, &change.new].map(|side| side.as_ref().filter(|side| side.within.is_none())?.range.clone());
    let [Some(range), Some(new)] = ranges else { return false };
    let places = (range.start as usize..range.end as usize).filter(|&at| base.get(at) != changed.get(at));
    let fits = range == new && places.clone().all(|at| result[at] == base[at] || result[at] == changed[at]);
    places.filter(|_| fits).for_each(|at| result[at] = changed[at]);
    fits
}

/// `like` is the side that the result was written over, and `change` is the other's.
fn conflict(change: &Change, like: &Version, is_unmoved: bool, is_theirs: bool) -> Conflict {
    let located = change.old.as_ref().or(change.new.as_ref());
    let range = located.and_then(|side| side.range.clone()).unwrap_or_default();
    let within = located.and_then(|side| side.within.as_deref());
    let shown = |side: &Option<crate::compare::diff::Side>| {
        side.as_ref().map_or("nothing", |side| side.text.as_deref().unwrap_or(&side.json)).to_owned()
    };
    let own = like.input.bytes.get(range.start as usize..range.end as usize).filter(|_| is_unmoved && within.is_none());
    let own =
        own.map_or("other changes in such bytes".to_owned(), |own| crate::compare::diff::scalar::show_bytes(own, &[]));
    let mut values = [shown(&change.old), own, shown(&change.new)];
    if is_theirs {
        values.swap(1, 2);
    }
    let within = within.map(|data| format!(" in {data}")).unwrap_or_default();
    Conflict { path: format!("(bytes at 0x{:X}{within})", range.start), values }
}
