//! Where the values of a fixed record lie, so that records can be compared across layouts undecoded.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::quality::{FixedState, FoldHasher};

use crate::interp::number;
use crate::ir::{Endian, ShapeKind};
use crate::value::{Kind, Value};

/// A record with more values than this is not worth listing.
const MOST_COLUMNS: usize = 4096;

pub(crate) struct Columns {
    /// Each value's bytes in the record, with their order if they are a number.
    columns: Vec<(Range<usize>, Option<Endian>)>,
    /// Takes in the names and the types, and not the offsets or the byte orders.
    meaning: FoldHasher,
}

impl Columns {
    /// Those of an array that has [`Value::records`], from its first item.
    pub(crate) fn of(array: Value) -> Option<Columns> {
        let start = array.records().filter(|records| !records.bytes.is_empty())?.place.start;
        let mut columns = Columns { columns: Vec::new(), meaning: FixedState::default().build_hasher() };
        array.document.scoped(|| columns.add(array.part(0)?, start)).map(|()| columns)
    }

    /// Whether, within one schema, records of both are equal where their hashes are.
    pub(crate) fn agree(&self, other: &Columns) -> bool {
        self.meaning.finish() == other.meaning.finish()
    }

    pub(crate) fn hash(&self, record: &[u8]) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        for (range, order) in &self.columns {
            match order {
                Some(endian) => hasher.write_u64(number::unsigned(&record[range.clone()], *endian)),
                None => hasher.write(&record[range.clone()]),
            }
        }
        hasher.finish()
    }

    fn add(&mut self, value: Value, start: u64) -> Option<()> {
        value.type_name().hash(&mut self.meaning);
        match value.kind() {
            _ if self.columns.len() > MOST_COLUMNS => None,
            Kind::Struct => {
                let mut added = Some(());
                value.named_parts(&mut |name, field| {
                    name.hash(&mut self.meaning);
                    added = added.and_then(|()| self.add(field, start));
                });
                added
            }
            Kind::Array => (0..value.len()).try_for_each(|index| self.add(value.part(index)?, start)),
            Kind::Error(_) => None,
            _ => {
                let (range, order) = (value.range()?, self.number_order(value)?);
                (range.end - range.start).hash(&mut self.meaning);
                self.columns.push(((range.start - start) as usize..(range.end - start) as usize, order));
                Some(())
            }
        }
    }

    /// The byte order of a number, and no order for bytes and text.
    fn number_order(&mut self, value: Value) -> Option<Option<Endian>> {
        let (program, mut shape) = (value.document.schema.program(), value.child.node.shape);
        let order = loop {
            let kind = &program.shape(shape)?.kind;
            std::mem::discriminant(kind).hash(&mut self.meaning);
            match kind {
                ShapeKind::Bool(of) | ShapeKind::Enum { of, .. } => shape = *of,
                ShapeKind::Int(int) => break int.order,
                ShapeKind::Float { order, .. } => break *order,
                ShapeKind::BitField(bits) => {
                    (bits.shift, bits.width).hash(&mut self.meaning);
                    break bits.unit.order;
                }
                ShapeKind::Magic(_) => return Some(None),
                ShapeKind::Window(window) => {
                    // A wide encoding may go by the layout's byte order.
                    if let ShapeKind::Text(encoding) = program[window.inner].kind {
                        encoding.name().hash(&mut self.meaning);
                    }
                    return Some(None);
                }
                _ => return None,
            }
        };
        Some(Some(order.or(value.child.site.endian)))
    }
}
