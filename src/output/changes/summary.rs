//! Many changes in a few lines: the first of each kind, and how many more there are.

use std::fmt;
use std::io::{self, Write};

use indexmap::IndexMap;

use super::write_text;
use crate::compare::diff::{Change, Op};
use crate::value::text::{counted, escaped};

/// So many changes are all written.
const MOST_LISTED: usize = 40;
/// Of more, so many are written for each field.
const EXAMPLES: usize = 2;

/// Like [`write_text`], but a long list is grouped by its paths without their numbers: `objects[*].ypos`.
pub(crate) fn write_summary(changes: &[Change], colour: bool, out: &mut dyn Write) -> io::Result<()> {
    if changes.len() <= MOST_LISTED {
        return write_text(changes, colour, out);
    }
    let mut groups: IndexMap<(String, Op), (Vec<Change>, usize)> = IndexMap::new();
    for change in changes {
        let (examples, count) = groups.entry((pattern(&change.path), change.op)).or_default();
        examples.extend((examples.len() < EXAMPLES).then(|| change.clone()));
        *count += 1;
    }
    for ((pattern, op), (examples, count)) in groups.iter().take(MOST_LISTED) {
        write_text(examples, colour, out)?;
        match (count - examples.len(), op) {
            (0, _) => {}
            (more, Op::Bytes) => writeln!(out, "  … and {more} more runs of bytes")?,
            (more, _) => writeln!(out, "  … and {more} more {} at {}", op.name(), escaped(pattern))?,
        }
    }
    let rest: usize = groups.values().skip(MOST_LISTED).map(|(_, count)| count).sum();
    if rest > 0 {
        writeln!(out, "  … and {rest} more elsewhere")?;
    }
    Ok(())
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
