//! The items that two versions of a file share, told from their bytes alone, with none of them read.

use super::{Key, Value, Walk, differing_items};
use crate::interp::{BufferId, Cursor, Datum, Places, Val};
use crate::ir::StructKind;

/// A shorter array is as quickly read.
const FEWEST_ITEMS: u64 = if cfg!(fuzzing) { 4 } else { 32 };

/// Two arrays in which equal bytes are equal items.
pub(crate) struct Unchanged<'u> {
    sides: [Items<'u>; 2],
    uses_index: bool,
}

struct Items<'i> {
    /// The buffer that they lie in, up to their end.
    bytes: &'i [u8],
    places: Places,
    length: u64,
}

impl<'i> Items<'i> {
    fn of(array: Value<'i>) -> Option<Items<'i>> {
        let (node, Val::Array(id)) = (array.child.node, array.child.node.val) else { return None };
        let (places, length) =
            array.document.run(|machine| (machine.arena[id].places.clone(), machine.arena[id].length));
        let is_whole = node.buffer != BufferId::NONE && length > 0 && places.cursor(length - 1).is_some();
        is_whole.then(|| Items { bytes: array.document.memory.slice(node.buffer, 0, node.end), places, length })
    }

    /// None for an item that starts or ends inside a byte.
    fn get(&self, index: u64) -> Option<&'i [u8]> {
        let byte = |cursor: Cursor| Some(cursor.position() as usize).filter(|&at| Cursor::at(at as u64) == cursor);
        let end = if index + 1 < self.length { byte(self.places.cursor(index + 1)?)? } else { self.bytes.len() };
        self.bytes.get(byte(self.places.cursor(index)?)?..end)
    }
}

fn is_simple(value: &Datum) -> bool {
    matches!(value, Datum::Null | Datum::Bool(_) | Datum::Int(_) | Datum::Enum(..) | Datum::Text(_))
}

impl<'u> Unchanged<'u> {
    /// None for short arrays, and unless their items are isolated and have the same inputs.
    pub(crate) fn of(old: Value<'u>, new: Value<'u>) -> Option<Unchanged<'u>> {
        let (schema, Val::Array(before), Val::Array(after)) =
            (old.document.schema, old.child.node.val, new.child.node.val)
        else {
            return None;
        };
        if old.len() < FEWEST_ITEMS || !std::ptr::eq(schema, new.document.schema) {
            return None;
        }
        let reading = |array: Value, id| {
            array.document.run(|machine| {
                let (item, site) = (machine.array_shape(id)?.item, machine.array_site(id));
                let isolation = schema.dependencies().isolation(machine.program, item)?;
                if !isolation.inputs.is_empty() && machine.def_of(site.frame).kind == StructKind::Alias {
                    return None;
                }
                let input = |input| {
                    let value = machine.eval_plain(input, &site).ok().filter(is_simple)?;
                    Some((value.number(), machine.display(&value)))
                };
                let inputs: Vec<_> = isolation.inputs.iter().map(input).collect::<Option<_>>()?;
                Some((item, site.endian, isolation.uses_index, inputs))
            })
        };
        let (_, _, uses_index, _) = reading(old, before).filter(|own| Some(own) == reading(new, after).as_ref())?;
        Some(Unchanged { sides: [Items::of(old)?, Items::of(new)?], uses_index })
    }

    /// Whether an old item is known to equal a new one.
    pub(crate) fn has(&self, old: u64, new: u64) -> bool {
        (old == new || !self.uses_index)
            && self.sides[0].get(old).is_some_and(|bytes| Some(bytes) == self.sides[1].get(new))
    }

    /// The new items that may differ from the old ones in their places.
    pub(crate) fn others(&self) -> impl Iterator<Item = u64> {
        (0..self.sides[1].length).filter(|&index| !self.has(index, index))
    }
}

impl<'d> Walk<'d> {
    /// Like [`Walk::check`], but items are not read that another version of the file has too.
    pub(crate) fn check_changes(&mut self, value: Value<'d>, other: Value) {
        const MOST_SINGLY: usize = 4096;
        let mut visit = |walk: &mut Self, key: Key, child: Value<'d>| {
            other.document.scoped(|| {
                let twin = match (key, other.child.node.val) {
                    (Key::Name(name), Val::Struct(_)) => other.get(name),
                    (_, Val::Array(_)) if child.child.site.index < other.len() => other.part(child.child.site.index),
                    _ => None,
                };
                match twin {
                    Some(twin) => walk.check_changes(child, twin),
                    None => walk.check(child),
                }
            });
            Ok::<(), std::convert::Infallible>(())
        };
        let changed = Unchanged::of(other, value).map(|same| Vec::from_iter(same.others().take(MOST_SINGLY)));
        let changed = match changed {
            Some(changed) => Some(changed).filter(|changed| changed.len() < MOST_SINGLY),
            None => differing_items(other, value).map(|changed| changed.to_vec()),
        };
        match changed {
            Some(changed) => changed.into_iter().for_each(|index| _ = self.items(value, index..index + 1, &mut visit)),
            None if value.len() >= FEWEST_ITEMS => self.check_fallible(value),
            None => _ = self.children(value, visit),
        }
    }
}
