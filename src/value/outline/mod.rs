//! All of a value in one flat list, with what reads each byte: for views that go by offset.

mod build;
mod runs;

use std::borrow::Cow;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use runs::{Run, Usage};

use super::{Value, Walk};
use crate::interp::{BufferId, push_name};

/// A longer path keeps only its end, as in messages.
const MOST_STEPS: usize = 100;

/// An entry's number. They are in tree order, and the value that was outlined is 0.
pub(crate) type EntryId = u32;

pub(crate) struct Outline<'d> {
    /// Every value, hidden ones too. An inline struct has no entry of its own.
    pub(crate) entries: Vec<Entry>,
    pub(crate) forms: IndexSet<Form<'d>, FxBuildHasher>,
    /// Where the pointers that lead to entries are stored.
    pub(crate) slots: FxHashMap<EntryId, Location>,
    /// The file comes first.
    regions: IndexMap<BufferId, Region<'d>, FxBuildHasher>,
    /// The path of entry 0; empty for the root.
    pub(crate) start: String,
}

pub(crate) struct Entry {
    /// 0 for entry 0.
    pub(crate) parent: EntryId,
    pub(crate) form: u32,
    /// Its place in its array.
    pub(crate) index: u64,
    pub(crate) place: Option<Location>,
}

/// What many entries have in common.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Form<'d> {
    /// None for an array's item.
    pub(crate) name: Option<Cow<'d, str>>,
    pub(crate) type_name: Cow<'d, str>,
    /// Other output shows it too.
    pub(crate) shown: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    /// Its place in [`Outline::regions`].
    pub(crate) region: u32,
    pub(crate) range: Range<u64>,
}

/// The file, an input or an unpacked block.
pub(crate) struct Region<'d> {
    /// None for the file.
    pub(crate) name: Option<&'d str>,
    pub(crate) bytes: &'d [u8],
    /// What each entry reads, by offset. They may overlap.
    pub(crate) readings: Vec<Run>,
    /// What each byte is, by offset. Bytes that the value need not account for are in no run: those
    /// of inputs, and those around the answer to a query.
    pub(crate) runs: Vec<Run>,
}

impl<'d> Outline<'d> {
    /// Reads all of `value`, tells `walk` of its problems, and lets `see` see each entry's value in turn.
    ///
    /// There is none where a limit ends the reading, since what was not reached would pass for gaps.
    pub(crate) fn new(value: Value<'d>, walk: &mut Walk<'d>, see: &mut dyn FnMut(Value<'d>)) -> Option<Self> {
        value.document.renew_budget();
        walk.check(value);
        if value.document.is_exhausted() {
            return None;
        }
        value.document.renew_budget();
        build::outline(value, see).map_err(|error| walk.problems.add_last(error)).ok()
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = &Region<'d>> {
        self.regions.values()
    }

    pub(crate) fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id as usize]
    }

    pub(crate) fn form(&self, id: EntryId) -> &Form<'d> {
        &self.forms[self.entry(id).form as usize]
    }

    pub(crate) fn path(&self, id: EntryId) -> String {
        self.spell(id, true)
    }

    /// The path with no item numbers: `objects[].xpos`.
    pub(crate) fn general_path(&self, id: EntryId) -> String {
        self.spell(id, false)
    }

    fn spell(&self, id: EntryId, numbered: bool) -> String {
        let holders = std::iter::successors(Some(id), |&id| Some(self.entry(id).parent));
        let steps: Vec<EntryId> = holders.take_while(|&id| id > 0).take(MOST_STEPS).collect();
        let mut path = if steps.len() == MOST_STEPS { "…".to_owned() } else { self.start.clone() };
        for &step in steps.iter().rev() {
            if let Some(name) = &self.form(step).name {
                push_name(&mut path, name);
                continue;
            }
            let mut digits = itoa::Buffer::new();
            let index = if numbered { digits.format(self.entry(step).index) } else { "" };
            path.extend([if path.is_empty() { "_[" } else { "[" }, index, "]"]);
        }
        if path.is_empty() { "_root".into() } else { path }
    }
}

impl Region<'_> {
    pub(crate) fn slice(&self, range: &Range<u64>) -> &[u8] {
        &self.bytes[range.start as usize..range.end as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schema;
    use crate::value::Coverage;

    /// A diff's coverage is quicker and keeps no names. The two must tell the same story.
    #[test]
    fn gaps_are_those_that_a_diff_sees() {
        for (schema, file) in [
            ("bnd2", "particles-pc.bundle"),
            ("genesys", "genesys-type-be.dat"),
            ("o2r", "course.o2r"),
            ("otr", "heart.otex"),
            ("sadx_set", "SET0100S.BIN"),
            ("vfx", "vfx-le64.dat"),
        ] {
            let schema = Schema::open(schema).unwrap();
            let bytes = std::fs::read(format!("{}/examples/data/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            let document = crate::value::Document::new(&schema, &bytes, &Default::default()).unwrap();
            let outline = Outline::new(document.root(), &mut Walk::new(document.root()), &mut |_| {}).unwrap();
            let runs = outline.regions[0].runs.iter().filter(|run| run.usage == Usage::Gap);
            let in_outline = Vec::from_iter(runs.flat_map(|run| run.range.clone()));
            let in_coverage = Vec::from_iter(Coverage::of(document.root()).file().gaps().into_iter().flatten());
            assert_eq!(in_outline, in_coverage, "{file}");
        }
    }
}
