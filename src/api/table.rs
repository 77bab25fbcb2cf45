//! Arrays of fixed records as bytes, for numeric libraries to view in place.

use super::Value;
use crate::value::{Column, Columns};

/// An array whose items have one size, and all their values in the same places.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table<'d> {
    /// All items, as they are stored.
    pub bytes: &'d [u8],
    /// The size of one.
    pub stride: usize,
    /// Each value of an item that the JSON form shows and that holds no others.
    pub columns: Vec<Column>,
}

impl<'d> Value<'d> {
    /// Its items as a table, unless it is empty, is cut short, or has pointers, computed fields or sizes that vary.
    /// Only the first item is read, so a `valid` or a `magic` is not checked in the others.
    pub fn table(&self) -> Option<Table<'d>> {
        self.with(|array| {
            let records = array.records()?;
            Some(Table { bytes: records.bytes, stride: records.stride, columns: Columns::of(array)?.columns })
        })
    }
}
