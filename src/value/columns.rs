//! Where the values of a fixed record lie, so that records can be compared across layouts, or viewed, undecoded.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::quality::{FixedState, FoldHasher};

use crate::bytes::unsigned;
use crate::interp::push_name;
use crate::ir::{Endian, ShapeKind};
use crate::value::{Kind, Value};

/// A record with more values than this is not worth listing.
const MOST_COLUMNS: usize = 4096;

/// One value of a fixed record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// Its path in the record, such as `position.x` or `matrix[3]`; empty if it is the whole record.
    pub path: String,
    /// Its bytes in the record.
    pub range: Range<usize>,
    /// What those are. An enum or a boolean is its integer.
    pub storage: Storage,
    /// The byte order of a number.
    pub is_big_endian: bool,
    /// For a bit field, which bits of the integer it has, counted from the lowest.
    pub bits: Option<Range<u32>>,
}

/// How a [`Column`] is stored.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// An unsigned integer.
    Unsigned,
    /// An integer in two's complement.
    Signed,
    /// An IEEE 754 float.
    Float,
    /// Bytes, or text in its encoding and with its padding.
    Bytes,
}

pub(crate) struct Columns {
    pub(crate) columns: Vec<Column>,
    /// Takes in the names and the types, and not the offsets or the byte orders.
    meaning: FoldHasher,
}

impl Columns {
    /// Those of an array that has [`Value::records`], from its first item.
    pub(crate) fn of(array: Value) -> Option<Columns> {
        let start = array.records().filter(|records| !records.bytes.is_empty())?.place.start;
        let mut columns = Columns { columns: Vec::new(), meaning: FixedState::default().build_hasher() };
        array.document.scoped(|| columns.add(array.part(0)?, String::new(), start)).map(|()| columns)
    }

    /// Whether, within one schema, records of both are equal where their hashes are.
    pub(crate) fn agree(&self, other: &Columns) -> bool {
        self.meaning.finish() == other.meaning.finish()
    }

    pub(crate) fn hash(&self, record: &[u8]) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        for column in &self.columns {
            let (bytes, endian) =
                (&record[column.range.clone()], if column.is_big_endian { Endian::Big } else { Endian::Little });
            match column.storage {
                Storage::Bytes => hasher.write(bytes),
                _ => hasher.write_u64(unsigned(bytes, endian)),
            }
        }
        hasher.finish()
    }

    fn add(&mut self, value: Value, path: String, start: u64) -> Option<()> {
        value.type_name().hash(&mut self.meaning);
        match value.kind() {
            _ if self.columns.len() > MOST_COLUMNS => None,
            Kind::Struct => {
                let mut added = Some(());
                value.named_parts(&mut |name, field| {
                    let mut path = path.clone();
                    push_name(&mut path, &name);
                    name.hash(&mut self.meaning);
                    added = added.and_then(|()| self.add(field, path, start));
                });
                added
            }
            Kind::Array => {
                (0..value.len()).try_for_each(|index| self.add(value.part(index)?, format!("{path}[{index}]"), start))
            }
            Kind::Error(_) => None,
            _ => {
                let range = value.range().map(|range| (range.start - start) as usize..(range.end - start) as usize)?;
                range.len().hash(&mut self.meaning);
                let column = self.column(value, path, range)?;
                self.columns.push(column);
                Some(())
            }
        }
    }

    fn column(&mut self, value: Value, path: String, range: Range<usize>) -> Option<Column> {
        let (program, mut shape) = (value.document.schema.program(), value.child.node.shape);
        let integer = |is_signed| if is_signed { Storage::Signed } else { Storage::Unsigned };
        let (storage, order, bits) = loop {
            let kind = &program.shape(shape)?.kind;
            std::mem::discriminant(kind).hash(&mut self.meaning);
            match kind {
                ShapeKind::Bool(of) | ShapeKind::Enum { of, .. } => shape = *of,
                ShapeKind::Int(int) => break (integer(int.signed), Some(int.order), None),
                ShapeKind::Float { order, .. } => break (Storage::Float, Some(*order), None),
                ShapeKind::BitField(field) => {
                    let bits = u32::from(field.shift)..u32::from(field.shift + field.width);
                    bits.hash(&mut self.meaning);
                    break (integer(field.unit.signed), Some(field.unit.order), Some(bits));
                }
                ShapeKind::Magic(_) => break (Storage::Bytes, None, None),
                ShapeKind::Window(window) => {
                    // A wide encoding may go by the layout's byte order.
                    if let ShapeKind::Text(encoding) = program[window.inner].kind {
                        encoding.name().hash(&mut self.meaning);
                    }
                    break (Storage::Bytes, None, None);
                }
                _ => return None,
            }
        };
        let is_big_endian = order.is_some_and(|order| order.or(value.child.site.endian) == Endian::Big);
        (storage == Storage::Bytes || range.len() <= 8).then_some(Column { path, range, storage, is_big_endian, bits })
    }
}
