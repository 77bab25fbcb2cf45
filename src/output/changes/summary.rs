//! Many changes in a few lines: the first of each kind, and how many more there are.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::{self, Write};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHasher};

use super::{write_lines, write_text};
use crate::compare::diff::{Change, Op};
use crate::output::theme::{SYMBOL, paint};
use crate::value::text::{counted, escaped};

/// A summary has at most so many groups.
const MOST_GROUPS: usize = 40;
/// So many changes are written for each.
const EXAMPLES: usize = 2;

/// How much of a list of changes is written.
#[derive(Copy, Clone)]
pub(crate) struct Brevity {
    /// More changes than this are summed up.
    changes: usize,
    /// How many ranges of one bytes value are shown.
    ranges: usize,
}

impl Brevity {
    /// For changes that are all that a command prints.
    pub(crate) const ALONE: Brevity = Brevity { changes: 500, ranges: 32 };
    /// For one of many files, or the report of an edit.
    pub(crate) const BRIEF: Brevity = Brevity { changes: 40, ranges: 4 };
    const WHOLE: Brevity = Brevity { changes: usize::MAX, ranges: usize::MAX };

    pub(crate) fn unless(self, all: bool) -> Brevity {
        if all { Brevity::WHOLE } else { self }
    }

    /// Whether [`write_summary`] leaves anything out.
    pub(crate) fn shortens(self, changes: &[Change]) -> bool {
        changes.len() > self.changes || changes.iter().any(|change| change.ranges.len() > self.ranges)
    }
}

/// The changes of one kind whose paths differ only in their items' numbers.
#[derive(Default)]
struct Group {
    examples: Vec<Change>,
    count: usize,
    /// A hash of all its values, each with the path of the struct that holds it.
    values: FxHasher,
}

/// Like [`write_text`], but a long list is grouped by its paths without their numbers: `objects[*].ypos`.
pub(crate) fn write_summary(changes: &[Change], brevity: Brevity, colour: bool, out: &mut dyn Write) -> io::Result<()> {
    if changes.len() <= brevity.changes {
        return write_lines(changes, brevity.ranges, colour, out);
    }
    let mut groups: IndexMap<(String, Op), Group> = IndexMap::new();
    for change in changes {
        let group = groups.entry((pattern(&change.path), change.op)).or_default();
        group.examples.extend((group.count < EXAMPLES).then(|| change.clone()));
        group.count += 1;
        let value = change.new.as_ref().or(change.old.as_ref()).map(|side| &side.json);
        (last_field(&change.path).map(|(holder, _)| holder), value).hash(&mut group.values);
    }
    let renames = renames(&mut groups);
    for (pattern, name, count) in renames.iter().take(MOST_GROUPS) {
        let (sign, places) = (paint(colour, SYMBOL, '~'), counted(*count as u64, "place"));
        writeln!(
            out,
            "{sign} {}  is now called {}, with the same values, in {places}",
            escaped(pattern),
            escaped(name)
        )?;
    }
    for ((pattern, op), Group { examples, count, .. }) in groups.iter().take(MOST_GROUPS) {
        write_text(examples, colour, out)?;
        match (count - examples.len(), op) {
            (0, _) => {}
            (more, Op::Bytes) => writeln!(out, "  … and {more} more runs of bytes")?,
            (more, _) => writeln!(out, "  … and {more} more {} at {}", op.name(), escaped(pattern))?,
        }
    }
    let rest = groups.values().skip(MOST_GROUPS).map(|group| group.count);
    match rest.chain(renames.iter().skip(MOST_GROUPS).map(|(.., count)| 2 * count)).sum::<usize>() {
        0 => Ok(()),
        rest => writeln!(out, "  … and {rest} more elsewhere"),
    }
}

/// Takes out each field that went while another came with the same values. Gives its pattern, its new name, and how
/// many structs have it.
fn renames(groups: &mut IndexMap<(String, Op), Group>) -> Vec<(String, String, usize)> {
    let mut added = FxHashMap::<u64, Vec<&str>>::default();
    for ((pattern, _), group) in groups.iter().rev().filter(|((_, op), _)| *op == Op::Added) {
        added.entry(group.values.finish()).or_default().push(pattern);
    }
    let removed = groups.iter().filter(|((pattern, op), _)| *op == Op::Removed && last_field(pattern).is_some());
    let pairs = Vec::from_iter(removed.filter_map(|((old, _), group)| {
        Some((old.clone(), added.get_mut(&group.values.finish())?.pop()?.to_owned(), group.count))
    }));
    for (old, new, _) in &pairs {
        groups[&(old.clone(), Op::Removed)].count = 0;
        groups[&(new.clone(), Op::Added)].count = 0;
    }
    groups.retain(|_, group| group.count > 0);
    let name = |pattern: &str| last_field(pattern).unwrap_or_default().1.to_owned();
    pairs.into_iter().map(|(old, new, count)| (old, name(&new), count)).collect()
}

/// The path of the struct and the name, for a path that ends in a field.
fn last_field(path: &str) -> Option<(&str, &str)> {
    (!path.ends_with(']')).then(|| path.rsplit_once('.').unwrap_or(("", path)))
}

/// A path with `[*]` for each item's number or key.
fn pattern(path: &str) -> String {
    let mut parts = path.split('[');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.filter_map(|part| part.rsplit_once(']')).fold(start, |pattern, (_, rest)| pattern + "[*]" + rest)
}

/// How many changes there are of each kind. It prints as `3 changed, 1 added`.
#[derive(Copy, Clone, Default)]
pub(crate) struct Tally([u64; 5]);

impl Tally {
    pub(crate) fn of(changes: &[Change]) -> Tally {
        let mut tally = Tally::default();
        tally.add(changes);
        tally
    }

    pub(crate) fn add(&mut self, changes: &[Change]) {
        changes.iter().for_each(|change| self.0[change.op as usize] += 1);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0 == [0; 5]
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ops = [Op::Changed, Op::Added, Op::Removed, Op::Moved, Op::Bytes];
        let parts = ops.into_iter().filter_map(|op| match (op, self.0[op as usize]) {
            (_, 0) => None,
            (Op::Bytes, count) => Some(format!("{} of other bytes", counted(count, "run"))),
            (_, count) => Some(format!("{count} {}", op.name())),
        });
        f.write_str(&if self.is_empty() { "no changes".to_owned() } else { Vec::from_iter(parts).join(", ") })
    }
}
