//! `decode diff --format html`: both files on one page, with the changes marked.

use super::sides::Decoded;
use crate::cli::failure::Failure;
use crate::cli::save::destination::Destination;
use crate::compare::diff::{Change, Op, Side};
use crate::output::changes::Tally;
use crate::output::html::{self, Difference, Extent};
use crate::output::{Subject, WriteError};

pub(super) fn write(sides: Decoded, changes: &[Change], out: &mut Destination) -> Result<(), Failure> {
    let [Some(old), Some(new)] = sides else {
        let help = "compare two data files, or leave out `--format html`".to_owned();
        return Err(Failure::usage("a page shows the bytes of both sides, and a snapshot has none", help));
    };
    if out.is_terminal() {
        return Err(Failure::usage("a page is of no use on a terminal", "add `-o page.html`".to_owned()));
    }
    let titles = [old, new].map(|(opened, document)| opened.title(document));
    let subjects = [(old.1, &titles[0]), (new.1, &titles[1])].map(|(document, title)| Subject {
        value: document.root(),
        title: Some(title),
        among_others: None,
    });
    let differences = Vec::from_iter(changes.iter().map(difference));
    html::write_diff(subjects, &Tally::of(changes).to_string(), &differences, out).map_err(|error| match error {
        WriteError::Io(error) => out.failure(&error),
        WriteError::Unfit(error) => error.into(),
    })
}

fn difference(change: &Change) -> Difference {
    let sides = [&change.old, &change.new].map(Option::as_ref);
    let text = match sides.map(|side| side.map(Side::text)) {
        [Some(old), _] if change.op == Op::Moved => format!("from [{old}]"),
        [Some(old), Some(new)] => format!("{old} → {new}"),
        [old, new] => old.or(new).unwrap_or_default(),
    };
    let spot = |side: &Side| Extent { range: side.range.clone(), within: side.within.as_deref().map(String::from) };
    Difference { kind: change.op.name(), path: change.path.clone(), text, sides: sides.map(|side| side.map(spot)) }
}
