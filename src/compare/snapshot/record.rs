//! Takes a snapshot of a decoded value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Snapshot;
use super::long_array::{self, LongArray};
use crate::error::DataError;
use crate::stack::with_stack;
use crate::value::{Content, Entry, Identity, Kind, Place, Value};

/// A shorter array is not worth streaming.
const FEWEST_STREAMED: u64 = if cfg!(fuzzing) { 4 } else { 256 };

/// A value, ready to be written.
///
/// Where a shared group is written is known only once all paths to it are, so values are gathered in a graph first.
/// Long arrays stay out of that, and are streamed. If a path turns out to lead into one, it is gathered after all.
pub(crate) struct Recording<'d> {
    pub(super) graph: Snapshot,
    /// By their groups, which are empty.
    pub(super) long_arrays: FxHashMap<usize, LongArray<'d>>,
}

impl<'d> Recording<'d> {
    /// Values that cannot be read are kept as errors. It fails only where a limit ends all reading.
    pub(crate) fn of(value: Value<'d>) -> Result<Self, DataError> {
        Recording::by(FEWEST_STREAMED, |recorder| {
            value.document.renew_budget();
            recorder.content(value, 0)
        })
    }

    /// A list that has only `item` of `array`.
    pub(super) fn of_item(array: Value<'d>, item: Value<'d>) -> Result<Self, DataError> {
        Recording::by(FEWEST_STREAMED, |recorder| {
            let (group, entry) = (recorder.graph.add_group(true), recorder.item(item, array.has_key(), 0));
            recorder.graph.groups[group].entries.push(entry);
            Content::Group(group)
        })
    }

    fn by(fewest_streamed: u64, record: impl Fn(&mut Recorder<'d>) -> Content) -> Result<Self, DataError> {
        let mut entered = FxHashSet::default();
        loop {
            let mut recorder = Recorder { fewest_streamed, entered, ..Recorder::default() };
            let root = record(&mut recorder);
            recorder.graph.set_root(root);
            recorder.limit.map_or(Ok(()), Err)?;
            let more = long_array::entered(recorder.long_arrays.values(), &recorder.places);
            if more.is_empty() {
                return Ok(Recording { graph: recorder.graph, long_arrays: recorder.long_arrays });
            }
            entered = recorder.entered;
            entered.extend(more);
        }
    }
}

#[derive(Default)]
struct Recorder<'d> {
    graph: Snapshot,
    groups: FxHashMap<Identity, usize>,
    /// The maps and arrays that are being recorded inside the innermost struct.
    open: FxHashMap<Identity, usize>,
    fewest_streamed: u64,
    long_arrays: FxHashMap<usize, LongArray<'d>>,
    /// Where the groups lie that could also be met inside a long array.
    places: Vec<Place>,
    /// The long arrays that other paths lead into.
    entered: FxHashSet<Place>,
    limit: Option<DataError>,
}

impl<'d> Recorder<'d> {
    fn content(&mut self, value: Value<'d>, depth: u64) -> Content {
        match value.kind() {
            // The bits of a NaN that arithmetic gives depend on the processor.
            Kind::F64(number) if number.is_nan() && value.range().is_none() => Content::F32(f32::NAN),
            Kind::Error(error) if value.document.is_exhausted() => {
                self.limit.get_or_insert(error.clone());
                self.graph.add_scalar(Kind::Error(error))
            }
            Kind::Array => Content::Group(with_stack(depth, || self.group(value, true, depth))),
            Kind::Struct | Kind::Map => Content::Group(with_stack(depth, || self.group(value, false, depth))),
            scalar => self.graph.add_scalar(scalar),
        }
    }

    fn group(&mut self, value: Value<'d>, is_array: bool, depth: u64) -> usize {
        let next = self.graph.groups.len();
        let identity = value.identity();
        let cycle_key = identity.is_none().then(|| value.cycle_key()).flatten();
        let group = match (identity, cycle_key) {
            (Some(identity), _) => *self.groups.entry(identity).or_insert(next),
            (_, Some(key)) => *self.open.entry(key).or_insert(next),
            _ => next,
        };
        if group != next {
            return group;
        }
        self.graph.add_group(is_array);
        // A cycle through a struct ends at that struct.
        let (outer, long_arrays) = (identity.map(|_| std::mem::take(&mut self.open)), self.long_arrays.len());
        let is_long =
            value.len() >= self.fewest_streamed && value.place().is_some_and(|it| !self.entered.contains(&it));
        if let Some(array) = is_long.then(|| LongArray::new(value)).flatten() {
            self.long_arrays.insert(group, array);
        } else if self.limit.is_none() {
            self.graph.groups[group].entries = self.entries(value, is_array, depth);
        }
        if let Some(outer) = outer {
            self.open = outer;
            self.places.extend(value.place().filter(|_| self.long_arrays.len() == long_arrays));
        } else if let Some(key) = cycle_key {
            self.open.remove(&key);
        }
        group
    }

    fn entries(&mut self, value: Value<'d>, is_array: bool, depth: u64) -> Vec<Entry> {
        let mut entries = Vec::new();
        if is_array {
            let has_key = value.has_key();
            for index in 0..value.len() {
                let long_arrays = self.long_arrays.len();
                value.document.scoped_unless(|| {
                    entries.extend(value.part(index).map(|item| self.item(item, has_key, depth)));
                    self.long_arrays.len() > long_arrays
                });
            }
        } else {
            value.named_parts(&mut |name, part| {
                entries.push(Entry { name: Some(self.graph.intern(&name)), content: self.content(part, depth + 1) });
            });
        }
        entries.shrink_to_fit();
        entries
    }

    fn item(&mut self, item: Value<'d>, has_key: bool, depth: u64) -> Entry {
        let name = has_key.then(|| self.graph.intern(&item.key().unwrap_or_default()));
        Entry { name, content: self.content(item, depth + 1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Schema;
    use crate::value::{Document, Options};

    #[test]
    fn a_streamed_array_reads_as_a_gathered_one() {
        let item = "{ a: 'u8:3', b: f32, c: f64, d: 'bytes[34]', e: 'Pair[a % 3]', f: 'char[1]', g: 'u8[2][2]', h: { value: c * 0 } }";
        let cases = [
            (item, "{ items: 'Item[]' }", 1),
            (item, "{ items: { type: 'Item[60]', key: a }, numbers: 's16[40]', again: { value: numbers } }", 2),
            (item, "{ items: 'Item[60]', second: { value: 'items[1]' } }", 0),
            (item, "{ items: 'Item[60]', again: { type: 'Item[40]', at: 0 } }", 0),
            ("{ a: Pair, b: { type: Pair, offset: 0 } }", "{ items: 'Item[60]' }", 0),
            ("{ a: u8, b: { type: Pair, offset: 4 } }", "{ lists: 'Item[3][40]' }", 3),
        ];
        let bytes = Vec::from_iter((0..5000_u32).map(|n| if n % 97 < 20 { 0xFF } else { (n * n / 7) as u8 }));
        for (item, root, streamed) in cases {
            let types = format!(
                "Root: {{ fields: {root} }}\n  Item: {{ fields: {item} }}\n  Pair: {{ fields: {{ x: u8, y: s8 }} }}"
            );
            let schema = Schema::parse(&format!("format: t\ntypes:\n  {types}")).unwrap();
            let document = Document::new(&schema, &bytes, &Options::default()).unwrap();
            let [quick, plain] = [35, u64::MAX].map(|fewest| {
                let (recording, mut text) =
                    (Recording::by(fewest, |it| it.content(document.root(), 0)).unwrap(), Vec::new());
                recording.write(&mut text).unwrap();
                (recording.long_arrays.len(), String::from_utf8(text).unwrap())
            });
            assert_eq!(quick, (streamed, plain.1), "{types}");
        }
    }
}
