//! All of a value in one flat list, with what reads each byte: for views that go by offset.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::runs::{Run, Usage, settle};
use super::survey::survey;
use super::{Claim, Exposure, Listener};
use crate::interp::{BufferId, Piece, Visible, push_name};
use crate::value::{Place, Records, Value, Walk};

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
    pub(super) regions: IndexMap<BufferId, Region<'d>, FxBuildHasher>,
    /// The path of entry 0; empty for the root.
    pub(crate) start: String,
    /// The entries that have been entered and not yet left.
    pub(super) open: Vec<EntryId>,
    root: Value<'d>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    /// 0 for entry 0.
    pub(crate) parent: EntryId,
    pub(crate) form: u32,
    /// Its place in its array.
    pub(crate) index: u64,
    /// It is an item of an array or a map, which may be inline in its parent.
    pub(crate) is_item: bool,
    pub(crate) place: Option<Location>,
    /// How many pointers there are on its path, and whether the last step is one.
    pointers: u32,
    is_target: bool,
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
    pub(crate) buffer: BufferId,
    /// None for the file.
    pub(crate) name: Option<&'d str>,
    pub(crate) bytes: &'d [u8],
    /// The bytes that the value must account for: none of an input's, and none around the answer to a query.
    pub(super) scope: Range<u64>,
    /// What each entry reads, by offset. They may overlap. Until they are settled, these are all claims.
    pub(crate) readings: Vec<Run>,
    /// What each byte is, by offset. Those that nothing claims outside the scope are in no run.
    pub(crate) runs: Vec<Run>,
}

impl<'d> Outline<'d> {
    /// Reads all of `value`, tells `walk` of its problems, and lets `see` see each entry's value in turn.
    ///
    /// There is none where a limit ends the reading.
    pub(crate) fn new(value: Value<'d>, walk: &mut Walk<'d>, see: &mut dyn FnMut(Value<'d>)) -> Option<Self> {
        let mut builder = Builder { outline: Outline::empty(value), see, is_at_item: false };
        walk.check_then(value, || survey(value, &mut builder))?;
        Some(builder.outline.settled())
    }

    /// With the claims on each region settled into runs.
    pub(super) fn settled(mut self) -> Self {
        for index in 0..self.regions.len() {
            let claims = std::mem::take(&mut self.regions[index].readings);
            let settled = self.settle(claims, self.regions[index].scope.clone());
            let region = &mut self.regions[index];
            (region.readings, region.runs) = settled;
        }
        self
    }

    pub(super) fn empty(root: Value<'d>) -> Self {
        let start = Some(root.path()).filter(|path| path != "_root").unwrap_or_default();
        let (entries, forms, slots, regions, open) = Default::default();
        let mut outline = Outline { entries, forms, slots, regions, start, open, root };
        outline.region(BufferId::MAIN);
        outline
    }

    /// Adds an entry inside the open one, and opens it.
    pub(super) fn enter(&mut self, value: Value<'d>, form: Form<'d>, index: u64) -> EntryId {
        let (id, parent) = (self.entries.len() as EntryId, self.open.last().copied());
        let is_target = value.slot().is_some();
        let pointers = parent.map_or(0, |parent| self.entry(parent).pointers) + u32::from(is_target);
        let (form, place) = (self.forms.insert_full(form).0 as u32, value.extent().map(|place| self.locate(place)));
        self.entries.push(Entry {
            parent: parent.unwrap_or(0),
            form,
            index,
            is_item: false,
            place,
            pointers,
            is_target,
        });
        self.open.push(id);
        id
    }

    /// A claim of the open entry as a run, with its region.
    pub(super) fn run(&mut self, claim: Claim) -> (u32, Run) {
        let Location { region, range } = self.locate(claim.place);
        (region, Run { range, usage: claim.usage, entry: self.open.last().copied() })
    }

    fn locate(&mut self, place: Place) -> Location {
        let Piece { buffer, range } = self.root.document.memory.origin(place.buffer, place.start..place.end);
        let region = self.region(buffer);
        let end = range.end.min(self.regions[region].bytes.len() as u64);
        Location { region: region as u32, range: range.start.min(end)..end }
    }

    /// A buffer's region. That of an unpacked block comes after that of the packed bytes.
    pub(super) fn region(&mut self, buffer: BufferId) -> usize {
        if let Some(known) = self.regions.get_index_of(&buffer) {
            return known;
        }
        let (root, memory) = (self.root, &self.root.document.memory);
        let source = |&buffer: &BufferId| memory.packed(buffer).map(|block| memory.origin(block.buffer, 0..0).buffer);
        source(&buffer).map(|packed| self.region(packed));
        let (name, bytes) = (memory.describe(buffer), memory.bytes(buffer));
        let is_whole = self.start.is_empty() && root.range().is_some();
        let scope = match root.extent().filter(|place| place.buffer == buffer) {
            _ if is_whole && std::iter::successors(Some(buffer), source).last() == Some(BufferId::MAIN) => 0..u64::MAX,
            place => place.map_or(0..0, |place| place.start..place.end),
        };
        let scope = scope.start..scope.end.min(bytes.len() as u64);
        self.regions
            .insert_full(buffer, Region { buffer, name, bytes, scope, readings: Vec::new(), runs: Vec::new() })
            .0
    }

    /// The readings and the runs of some claims on one region.
    pub(super) fn settle(&self, claims: Vec<Run>, scope: Range<u64>) -> (Vec<Run>, Vec<Run>) {
        let id = |run: &Run| run.entry.unwrap_or(0);
        // A value goes by its most direct path among those that are shown.
        let rank = |run: &Run| self.entry(id(run)).pointers | u32::from(!self.form(id(run)).shown) << 31;
        let is_same = |a: &Run, b: &Run| {
            let is_target = [a, b].iter().any(|run| self.entry(id(run)).is_target);
            let is_alike = self.form(id(a)).name == self.form(id(b)).name;
            a.usage == b.usage && (is_alike || is_target && a.usage == Usage::Value)
        };
        settle(claims, scope, rank, is_same)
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
        self.path_with(id, 0, 0)
    }

    /// The path of the same part of the item that comes `later` after the entry `item`.
    pub(super) fn path_with(&self, id: EntryId, item: EntryId, later: u64) -> String {
        self.spell(id, |step| Some(self.entry(step).index + if step == item { later } else { 0 }))
    }

    /// The path with no item numbers: `objects[].xpos`.
    pub(crate) fn general_path(&self, id: EntryId) -> String {
        self.spell(id, |_| None)
    }

    fn spell(&self, id: EntryId, number: impl Fn(EntryId) -> Option<u64>) -> String {
        let holders = std::iter::successors(Some(id), |&id| Some(self.entry(id).parent));
        let steps: Vec<EntryId> = holders.take_while(|&id| id > 0).take(MOST_STEPS).collect();
        let mut path = if steps.len() == MOST_STEPS { "…".to_owned() } else { self.start.clone() };
        for &step in steps.iter().rev() {
            if let Some(name) = &self.form(step).name {
                push_name(&mut path, name);
                continue;
            }
            let mut digits = itoa::Buffer::new();
            let index = number(step).map_or("", |index| digits.format(index));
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

pub(super) struct Builder<'d, 's> {
    pub(super) outline: Outline<'d>,
    pub(super) see: &'s mut dyn FnMut(Value<'d>),
    /// The next value to be entered is an item.
    pub(super) is_at_item: bool,
}

impl<'d> Listener<'d> for Builder<'d, '_> {
    const VISIBLE: Visible = Visible::All;

    fn enter(&mut self, value: Value<'d>, name: Option<Cow<'d, str>>, index: u64, exposure: Exposure) {
        let form = Form { name, type_name: value.type_name(), shown: exposure == Exposure::Shown };
        let id = self.outline.enter(value, form, index);
        self.outline.entries[id as usize].is_item = std::mem::take(&mut self.is_at_item);
        if let Some(slot) = value.slot().map(|slot| self.outline.locate(slot)) {
            self.outline.slots.insert(id, slot);
        }
        (self.see)(value);
    }

    fn leave(&mut self) {
        self.outline.open.pop();
    }

    fn begin_item(&mut self, _: Option<&Records>) -> bool {
        self.is_at_item = true;
        false
    }

    fn claim(&mut self, claim: Claim) {
        let (region, run) = self.outline.run(claim);
        self.outline.regions[region as usize].readings.push(run);
    }
}
