//! What is said of the entries that are not read in full, once for each cause.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::game;
use crate::error::source::Diagnostic;

#[derive(Default)]
pub(super) struct Notices {
    /// The type of each entry that cannot be read.
    pub(super) skipped: Vec<String>,
    /// Textures without their palettes.
    pub(super) greys: Vec<(String, Grey)>,
    /// Entries and configs with their mistakes.
    pub(super) mistakes: Vec<(String, Diagnostic)>,
    pub(super) shared_segments: BTreeSet<u32>,
}

pub(super) struct Grey {
    pub(super) palette: String,
    pub(super) cause: String,
}

impl Notices {
    pub(super) fn into_lines(self) -> Vec<String> {
        let mut lines = Vec::from_iter(skipped(&self.skipped));
        let greys = self.greys.into_iter().map(|(name, grey)| (grey.cause, format!("`{name}`, {}", grey.palette)));
        lines.extend(by_cause(greys).map(|(cause, first, more)| match more {
            0 => format!("the palette of {first}, {cause}, so it is drawn in greys"),
            _ => format!("the palette of {first}, {cause}, so it is drawn in greys, as are {more} more textures"),
        }));
        let mistakes = self.mistakes.into_iter().map(|(name, Diagnostic { message, help, .. })| {
            (message + &help.map(|help| format!("; {help}")).unwrap_or_default(), name)
        });
        lines.extend(by_cause(mistakes).map(|(cause, first, more)| match more {
            0 => format!("skipped `{first}`: {cause}"),
            _ => format!("skipped `{first}` and {more} more: {cause}"),
        }));
        if !self.shared_segments.is_empty() {
            let numbers = Vec::from_iter(self.shared_segments.iter().map(|number| format!("0x{number:X}"))).join(", ");
            lines.push(format!("took segment {numbers} from config.yml, whose first item is segment 1, as for Torch"));
        }
        lines
    }
}

fn skipped(types: &[String]) -> Option<String> {
    let noun = if types.len() == 1 { "entry" } else { "entries" };
    let distinct = Vec::from_iter(BTreeSet::from_iter(types.iter().map(String::as_str)));
    let mut line = format!("skipped {} {noun} that only Torch can read: {}", types.len(), distinct.join(", "));
    if let Some((game, ty)) = distinct.iter().filter(|written| !written.contains(' ')).find_map(|ty| game::split(ty)) {
        line += &format!("; a type `{}` in a schema {game}.yaml of yours would be used", ty.replace(':', "_"));
    }
    (!types.is_empty()).then_some(line)
}

/// Each cause, with the first thing that has it and the number of the others.
fn by_cause(pairs: impl Iterator<Item = (String, String)>) -> impl Iterator<Item = (String, String, usize)> {
    let mut causes = IndexMap::<String, (String, usize)>::new();
    for (cause, name) in pairs {
        causes.entry(cause).and_modify(|(_, more)| *more += 1).or_insert((name, 0));
    }
    causes.into_iter().map(|(cause, (first, more))| (cause, first, more))
}
