//! A diff's page, with the entries that its changes are about in each of the two files.

use std::io::Write;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::pack::Described;
use super::{pack, write_page};
use crate::output::{Glossary, Subject, WriteError};
use crate::value::text::escaped;
use crate::value::{EntryId, Outline, Walk};

/// One change, as the page lists it.
pub(crate) struct Difference {
    /// `changed`, `added`, `removed`, `moved` or `bytes`.
    pub(crate) kind: &'static str,
    /// Its path in the new file; empty for bytes that no field reads.
    pub(crate) path: String,
    pub(crate) text: String,
    /// The old and the new; none where that file lacks it.
    pub(crate) sides: [Option<Extent>; 2],
}

/// Where a value lies in one file.
pub(crate) struct Extent {
    /// None for a computed value.
    pub(crate) range: Option<Range<u64>>,
    pub(crate) within: Option<String>,
}

/// Writes a page with the old and the new file, and the differences marked in both.
pub(crate) fn write_diff(
    subjects: [Subject; 2],
    summary: &str,
    differences: &[Difference],
    out: &mut dyn Write,
) -> Result<(), WriteError> {
    let (mut files, mut located) = (Vec::new(), Vec::new());
    for (side, subject) in subjects.into_iter().enumerate() {
        let mut walk = Walk::new(subject.value);
        let Some(described) = Described::new(subject.value, Glossary::default(), &mut walk) else {
            let limit = walk.finish().errors.pop().unwrap_or_else(|| subject.value.error("a limit was passed".into()));
            return Err(WriteError::Unfit(limit.into()));
        };
        files.push(pack(subject, &described, &walk)?);
        located.push(sides(&described.outline, differences, side));
    }
    let list = differences.iter().enumerate().map(|(index, Difference { kind, path, text, .. })| {
        json!({ "kind": kind, "path": escaped(path), "text": text, "sides": [located[0][index], located[1][index]] })
    });
    write_page(&json!({ "files": files, "changes": { "summary": summary, "list": Vec::from_iter(list) } }), out)
}

/// Each difference's `Side` in `page/data.js`, for the old file (0) or the new (1).
fn sides(outline: &Outline, differences: &[Difference], side: usize) -> Vec<Json> {
    let regions: FxHashMap<_, u32> = outline.regions().map(|region| region.name).zip(0..).collect();
    let place = |difference: &Difference| {
        let spot = difference.sides[side].as_ref()?;
        Some((*regions.get(&spot.within.as_deref())?, spot.range.clone()?))
    };
    let mut by_place: FxHashMap<_, Vec<EntryId>> =
        differences.iter().filter_map(|difference| Some((place(difference)?, Vec::new()))).collect();
    for (id, entry) in (0..).zip(&outline.entries) {
        let wanted = entry.place.as_ref().and_then(|place| by_place.get_mut(&(place.region, place.range.clone())));
        wanted.into_iter().for_each(|entries| entries.push(id));
    }
    let by_path = entries_on_paths(outline, differences);

    let locate = |difference: &Difference| {
        let (path, place) = (difference.path.as_str(), place(difference));
        let is_present = difference.sides[side].is_some() && !path.is_empty();
        // Items may have other numbers in the old file, so the bytes decide before the path does.
        let there = place.as_ref().filter(|_| is_present).map_or(&[][..], |place| &by_place[place]);
        let named = by_path.get(path).copied().filter(|id| is_present && (there.is_empty() || there.contains(id)));
        let alike = || there.iter().find(|&&id| outline.general_path(id) == without_numbers(path)).or(there.first());
        let own = named.or_else(|| alike().copied());
        let place = place.filter(|_| difference.kind != "moved");
        json!({
            "value": own,
            "place": place.map(|(region, range)| json!({ "region": region, "start": range.start, "end": range.end })),
        })
    };
    differences.iter().map(locate).collect()
}

/// The starts of `path` at which one of its steps may end, from the shortest.
fn holders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices(['.', '[']).map(|(end, _)| &path[..end])
}

fn without_numbers(path: &str) -> String {
    let mut steps = path.split('[');
    let first = steps.next().unwrap_or_default().to_owned();
    steps.fold(first, |path, step| path + "[" + step.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// The entries that the differences' paths lead to or through.
fn entries_on_paths<'p>(outline: &Outline, differences: &'p [Difference]) -> FxHashMap<&'p str, EntryId> {
    let paths = differences.iter().map(|difference| difference.path.as_str());
    let wanted: FxHashSet<&str> = paths.flat_map(|path| holders(path).chain([path])).collect();
    let (mut found, mut on_a_path) = (FxHashMap::default(), FxHashSet::from_iter([0]));
    for (id, entry) in (0..).zip(&outline.entries) {
        if on_a_path.contains(&entry.parent)
            && let Some(&path) = wanted.get(outline.path(id).as_str())
        {
            found.entry(path).or_insert(id);
            on_a_path.insert(id);
        }
    }
    found
}
