//! Warnings for what a schema cannot know: checksums that a `.ksy` has no way to state, offsets that are described as
//! plain numbers, and bytes that nothing reads.

use std::convert::Infallible;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::is_worked_out;
use crate::edit::area::Area;
use crate::edit::solve::Solved;
use crate::edit::variable::Variable;
use crate::interp::{BufferId, Val};
use crate::ir::StructId;
use crate::value::text::counted;
use crate::value::{Document, Value, Walk};

/// A field is judged by so many items from each end of the arrays that it is in.
const SAMPLED_ITEMS: u64 = 8;
/// A warning names no more fields than this.
const MOST_NAMED: usize = 3;
/// A smaller number is taken for an offset only if its name says so.
const LEAST_TELLING: u64 = 16;
const OFFSET_WORDS: [&str; 9] = ["offset", "offsets", "ofs", "off", "ptr", "pointer", "pointers", "addr", "address"];
const CHECKSUM_WORDS: [&str; 9] = ["crc", "checksum", "chksum", "cksum", "adler", "digest", "hash", "md5", "sha"];

/// What to tell the user of an edit to `original` that gave `solved`.
pub(in crate::edit) fn warnings(original: &Document, solved: &Solved) -> Vec<String> {
    let old = original.memory.bytes(BufferId::MAIN);
    if solved.bytes == old {
        return Vec::new();
    }
    let has_moved = !solved.moved.is_empty() || solved.bytes.len() != old.len();
    let mut warnings = Vec::from_iter(checksums(original, has_moved));
    if has_moved {
        let mut sample = Sample::new(solved);
        original.scoped(|| sample.visit(&mut Walk::new(original.root()), original.root()));
        warnings.extend(sample.offsets(original).into_iter().chain(sample.unread(old)));
    }
    warnings
}

pub(in crate::edit) fn checksums(original: &Document, has_moved: bool) -> Option<String> {
    if !original.schema.has_kaitai() {
        return None;
    }
    let fields = original.schema.program().structs.iter().flat_map(|def| &def.fields);
    let is_checksum = |name: &&str| words(name).any(|word| CHECKSUM_WORDS.iter().any(|stem| word.starts_with(stem)));
    let names: indexmap::IndexSet<&str> = fields.map(|field| field.name.as_str()).filter(is_checksum).collect();
    let such = if names.is_empty() { String::new() } else { format!(", such as {},", listed(names.into_iter())) };
    match (has_moved, such.is_empty()) {
        (true, _) => Some(format!(
            "bytes have moved, and a .ksy cannot say what depends on them: a checksum{such} or an offset that it \
             gives as a plain number was not updated"
        )),
        (false, false) => {
            Some(format!("a .ksy cannot state checksums, so any over the changed bytes{such} is now stale"))
        }
        (false, true) => None,
    }
}

/// The words of `name_offset` or `muNameOffset`, in lower case.
fn words(name: &str) -> impl Iterator<Item = String> {
    let spaced: String = name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c])).collect();
    let spaced = if name.chars().any(char::is_lowercase) { spaced } else { name.to_owned() };
    Vec::from_iter(spaced.to_lowercase().split('_').map(str::to_owned)).into_iter()
}

fn listed<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = Vec::from_iter(names.take(MOST_NAMED).map(|name| format!("`{name}`"))).join(", ");
    if more > 0 { format!("{named} and {more} more") } else { named }
}

/// The plain numbers that one field holds.
struct Column {
    path: String,
    is_named_so: bool,
    /// Each, with the data that it would count in.
    numbers: Vec<(u64, Area)>,
}

struct Sample<'s> {
    solved: &'s Solved,
    columns: IndexMap<(StructId, u32), Column>,
    /// Where structs, arrays, text and bytes start.
    starts: FxHashSet<(BufferId, u64)>,
    /// How far each buffer is read.
    ends: FxHashMap<BufferId, u64>,
}

impl<'s> Sample<'s> {
    fn new(solved: &'s Solved) -> Self {
        Sample { solved, columns: IndexMap::new(), starts: FxHashSet::default(), ends: FxHashMap::default() }
    }

    fn visit<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>) {
        let node = value.child.node;
        if is_worked_out(value) {
            return;
        }
        for place in [node, value.child.stored] {
            self.ends.entry(place.buffer).and_modify(|end| *end = place.end.max(*end)).or_insert(place.end);
        }
        match node.val {
            Val::Int { negative: false, bits } => return self.number(value, bits),
            Val::Bytes { .. } | Val::Text { .. } | Val::Struct(_) | Val::Array(_) => {
                let is_new = self.starts.insert((node.buffer, node.start));
                if !is_new && value.pointer().is_some() {
                    return;
                }
            }
            _ => return,
        }
        let mut ranges = [0..u64::MAX, 0..0];
        if let (Val::Array(_), length) = (node.val, value.len()) {
            ranges = [0..SAMPLED_ITEMS, length.saturating_sub(SAMPLED_ITEMS).max(SAMPLED_ITEMS)..length];
        }
        for range in ranges {
            let Ok(()) = walk.items::<Infallible>(value, range, |walk, _, child| {
                self.visit(walk, child);
                Ok(())
            });
        }
    }

    fn number(&mut self, value: Value, number: u64) {
        let site = value.child.site;
        value.document.run(|machine| {
            let variable = Variable::of(machine, &value.child.node, &site)?;
            let field =
                machine.field_at(&site).filter(|_| number > 0 && !self.solved.derived.contains(&variable.key()))?;
            let column = self.columns.entry((machine.struct_id(site.frame), site.field)).or_insert_with(|| Column {
                path: machine.path(&site),
                is_named_so: words(&field.name).any(|word| OFFSET_WORDS.contains(&word.as_str())),
                numbers: Vec::new(),
            });
            column.numbers.push((number, Area::of_stream(machine, site.stream)));
            Some(())
        });
    }

    /// The warning for fields whose numbers all look like offsets, some of them to bytes that have moved.
    fn offsets(&self, original: &Document) -> Option<String> {
        let size = original.memory.bytes(BufferId::MAIN).len() as u64;
        let has_moved = |&(number, data): &(u64, Area)| match self.solved.moved.get(&data.buffer) {
            _ if data.buffer == BufferId::MAIN && number == size => self.solved.bytes.len() as u64 != size,
            Some(&first) => number <= data.len() && data.start < first && first <= data.start + number,
            None => false,
        };
        let is_start = |&(number, data): &(u64, Area)| {
            let at = data.start.saturating_add(number);
            let is_unread = self.ends.get(&data.buffer).is_some_and(|&end| at == end);
            number >= LEAST_TELLING && (self.starts.contains(&(data.buffer, at)) || is_unread || at == data.end)
        };
        let suspects = self.columns.values().filter(|column| {
            let (first, last) = (column.numbers.first(), column.numbers.last());
            let looks_so = column.numbers.iter().all(|(number, data)| *number <= data.len())
                && first.into_iter().chain(last).all(is_start);
            (column.is_named_so || looks_so) && column.numbers.iter().any(has_moved)
        });
        let paths = Vec::from_iter(suspects.map(|column| column.path.as_str()));
        (!paths.is_empty()).then(|| {
            let paths = listed(paths.into_iter());
            format!(
                "bytes have moved, and {paths} may be an offset: the schema gives a plain number, so it was not updated"
            )
        })
    }

    fn unread(&self, old: &[u8]) -> Option<String> {
        let (&first, &end) = self.solved.moved.get(&BufferId::MAIN).zip(self.ends.get(&BufferId::MAIN))?;
        let end = end.max(self.solved.reach);
        let rest = old.get(end as usize..).filter(|rest| first <= end && rest.iter().any(|&byte| byte != rest[0]))?;
        Some(format!(
            "the {} at 0x{end:X} that the schema does not show have moved, and it cannot know of all offsets to them",
            counted(rest.len() as u64, "byte")
        ))
    }
}
