//! Takes a snapshot of a decoded value.

use rustc_hash::FxHashMap;

use super::{Content, Entry, Snapshot};
use crate::error::DataError;
use crate::interp::with_stack;
use crate::value::{Identity, Kind, Value};

impl Snapshot {
    /// Values that cannot be read are kept as errors. It fails only where a limit ends all reading.
    pub(crate) fn of(value: Value) -> Result<Snapshot, DataError> {
        let mut recorder = Recorder::default();
        let root = recorder.content(value, 0);
        recorder.snapshot.set_root(root);
        recorder.limit.map_or(Ok(recorder.snapshot), Err)
    }
}

#[derive(Default)]
struct Recorder {
    snapshot: Snapshot,
    groups: FxHashMap<Identity, usize>,
    /// The maps and arrays that are being recorded inside the innermost struct.
    open: FxHashMap<Identity, usize>,
    limit: Option<DataError>,
}

impl Recorder {
    fn content(&mut self, value: Value, depth: u64) -> Content {
        let snapshot = &mut self.snapshot;
        match value.kind() {
            Kind::Null => Content::Null,
            Kind::Bool(truth) => Content::Bool(truth),
            Kind::Int(value) | Kind::Enum { value, name: None } => Content::integer(value),
            Kind::BigInt(digits) => Content::BigInt(snapshot.intern(&digits)),
            Kind::F32(number) => Content::F32(number),
            // The bits of a NaN that arithmetic gives depend on the processor.
            Kind::F64(number) if number.is_nan() && value.range().is_none() => Content::F32(f32::NAN),
            Kind::F64(number) => Content::F64(number),
            Kind::Text(text) => Content::Text(snapshot.intern(&text)),
            Kind::Ref(path) => Content::Text(snapshot.intern(&path)),
            Kind::Bytes(bytes) => snapshot.add_bytes(bytes.into_owned()),
            Kind::Enum { name: Some(name), .. } => Content::Symbol(snapshot.intern(name)),
            Kind::Flags { names, rest, .. } => {
                let names = names.iter().map(|name| snapshot.intern(name)).collect();
                Content::Flags(snapshot.flags.insert_full((names, rest)).0)
            }
            Kind::Error(error) => {
                let message = snapshot.intern(&error.message);
                if value.document.is_exhausted() {
                    self.limit.get_or_insert(error);
                }
                Content::Error(message)
            }
            Kind::Array => Content::Group(with_stack(depth, || self.group(value, true, depth))),
            Kind::Struct | Kind::Map => Content::Group(with_stack(depth, || self.group(value, false, depth))),
        }
    }

    fn group(&mut self, value: Value, is_array: bool, depth: u64) -> usize {
        let next = self.snapshot.groups.len();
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
        self.snapshot.add_group(is_array);
        if self.limit.is_some() {
            return group;
        }
        // A cycle through a struct ends at that struct.
        let outer = identity.map(|_| std::mem::take(&mut self.open));
        let mut entries = Vec::new();
        let mut add = |name: Option<&str>, part: Value| {
            let name = name.map(|name| self.snapshot.intern(name));
            entries.push(Entry { name, content: self.content(part, depth + 1) });
        };
        if is_array {
            let has_key = value.has_key();
            for index in 0..value.len() {
                value.document.scoped(|| {
                    if let Some(item) = value.part(index) {
                        add(has_key.then(|| item.key().unwrap_or_default()).as_deref(), item);
                    }
                });
            }
        } else {
            value.named_parts(&mut |name, part| add(Some(&name), part));
        }
        if let Some(outer) = outer {
            self.open = outer;
        } else if let Some(key) = cycle_key {
            self.open.remove(&key);
        }
        entries.shrink_to_fit();
        self.snapshot.groups[group].entries = entries;
        group
    }
}
