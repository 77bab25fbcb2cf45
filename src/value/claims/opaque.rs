//! The bytes that are covered, but only as bytes: no field reads in them, and they are no picture's pixels.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexSet;

use super::coverage::subtract;
use super::runs::merge;
use super::survey::survey;
use super::{Claim, Exposure, Listener, Usage};
use crate::interp::{BufferId, Val, Visible, push_name};
use crate::value::{Place, Records, Value};

/// A deeper path loses its start.
const MOST_STEPS: usize = 16;

/// All such bytes of one field, in every item.
pub(crate) struct Opaque {
    /// With no item numbers: `resources[].data`.
    pub(crate) path: String,
    pub(crate) times: u64,
    pub(crate) size: u64,
}

impl Opaque {
    /// The largest first.
    pub(crate) fn all_in(root: Value) -> Vec<Opaque> {
        let start = Some(root.path()).filter(|path| path != "_root").unwrap_or_default();
        let mut finder = Finder { start, ..Finder::default() };
        if survey(root, &mut finder).is_err() {
            return Vec::new();
        }
        let Finder { paths, mut bytes, mut understood, .. } = finder;
        understood.values_mut().for_each(merge);
        bytes.sort_unstable();
        let mut found = Vec::from_iter(paths.into_iter().map(|path| Opaque { path, times: 0, size: 0 }));
        // Bytes that several values show count for the first.
        let mut reach = (BufferId::NONE, 0);
        for (Place { buffer, start, end }, path) in bytes {
            let start = if buffer == reach.0 { start.max(reach.1) } else { start };
            reach = (buffer, start.max(end));
            let holes = understood.get(&buffer).map_or(&[][..], Vec::as_slice);
            let left = subtract(
                std::slice::from_ref(&(start..end)),
                &holes[holes.partition_point(|hole| hole.end <= start)..],
            );
            let size: u64 = left.iter().map(|range| range.end - range.start).sum();
            found[path].times += u64::from(size > 0);
            found[path].size += size;
        }
        found.retain(|opaque| opaque.size > 0);
        found.sort_by_key(|opaque| std::cmp::Reverse(opaque.size));
        found
    }
}

#[derive(Default)]
struct Finder<'d> {
    start: String,
    /// The values that have been entered, with their names, and whether each is bytes.
    open: Vec<(Option<Cow<'d, str>>, bool)>,
    paths: IndexSet<String>,
    bytes: Vec<(Place, usize)>,
    understood: BTreeMap<BufferId, Vec<Range<u64>>>,
    /// How many `bytes` there were before each record that may be repeated.
    repeats: Vec<usize>,
}

impl Finder<'_> {
    fn understand(&mut self, Place { buffer, start, end }: Place) {
        let ranges = self.understood.entry(buffer).or_default();
        match ranges.last_mut() {
            Some(last) if (last.start..=last.end).contains(&start) => last.end = last.end.max(end),
            _ => ranges.push(start..end),
        }
    }

    fn path(&self) -> String {
        let first = self.open.len().saturating_sub(MOST_STEPS).max(1);
        let mut path = if first > 1 { "…".to_owned() } else { self.start.clone() };
        for (name, _) in &self.open[first..] {
            match name {
                Some(name) => push_name(&mut path, name),
                None => path += if path.is_empty() { "_[]" } else { "[]" },
            }
        }
        if path.is_empty() { "_root".to_owned() } else { path }
    }
}

impl<'d> Listener<'d> for Finder<'d> {
    const VISIBLE: Visible = Visible::All;

    fn enter(&mut self, value: Value<'d>, name: Option<Cow<'d, str>>, _: u64, _: Exposure) {
        if value.picture(|_| ()).is_some() {
            ["data", "palette"]
                .into_iter()
                .filter_map(|key| value.get(key)?.place())
                .for_each(|it| self.understand(it));
        }
        self.open.push((name, matches!(value.child.node.val, Val::Bytes { .. }) && !value.is_magic()));
    }

    fn leave(&mut self) {
        self.open.pop();
    }

    fn claim(&mut self, Claim { place, usage, .. }: Claim) {
        match usage {
            Usage::Value if self.open.last().is_some_and(|(_, is_bytes)| *is_bytes) => {
                let path = self.paths.insert_full(self.path()).0;
                self.bytes.push((place, path));
            }
            Usage::Holder | Usage::Failure => {}
            _ => self.understand(place),
        }
    }

    fn begin_item(&mut self, records: Option<&Records>) -> bool {
        let repeats = records.is_some_and(|records| records.is_plain);
        self.repeats.extend(repeats.then_some(self.bytes.len()));
        repeats
    }

    fn repeat(&mut self, item: Place, most: u64) -> u64 {
        if self.repeats.pop() != Some(self.bytes.len()) {
            return 0;
        }
        self.understand(Place { end: item.end + most * (item.end - item.start), ..item });
        most
    }
}
