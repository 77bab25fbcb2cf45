//! The items of a large array as rows of the tree.

use std::sync::Arc;

use super::row::Row;
use super::sheet::Sheet;
use crate::value::text::escaped;
use crate::value::{Kind, Preview, Printer, Spot};

/// Rows are turned into text once there are this many.
const PAGE: usize = 64;

#[derive(Clone)]
pub(super) struct TreePrinter {
    sheet: Sheet,
    names: Arc<Vec<String>>,
    /// The depth of the items themselves.
    depth: usize,
    is_inside: bool,
    /// The rows of the structs and arrays that are open.
    holders: Vec<usize>,
    /// The offset of the pointer whose target comes next; its type is in `pointer_type`.
    slot: Option<u64>,
    pointer_type: String,
    item_start: usize,
}

impl TreePrinter {
    pub(super) fn new(sheet: Sheet, preview: &Preview, depth: usize, is_inside: bool) -> Self {
        let names = preview.names.rendered(|names| names.all.iter().map(|name| escaped(name).into_owned()).collect());
        TreePrinter {
            sheet,
            names,
            depth,
            is_inside,
            holders: Vec::new(),
            slot: None,
            pointer_type: String::new(),
            item_start: 0,
        }
    }

    #[inline(always)]
    fn add(&mut self, spot: Spot, kind: &Kind) {
        let row: &mut Row = self.sheet.add(self.depth + self.holders.len());
        match spot.step.name() {
            Some(name) => row.name.push_str(&self.names[name]),
            None => row.set_index(spot.step.index),
        }
        row.type_name.push_str(&escaped(if self.slot.is_some() { &self.pointer_type } else { spot.type_name }));
        row.set_value(kind, false);
        row.explain(kind, None);
        row.set_offset(spot.offset, self.slot.take());
        row.is_inside = self.is_inside;
    }
}

impl Printer for TreePrinter {
    const LOCATES: bool = true;

    #[inline]
    fn begin_item(&mut self) {
        if self.sheet.waiting().len() >= PAGE {
            self.sheet.write_all_but(0);
        }
        self.item_start = self.sheet.waiting().len();
    }

    #[inline(always)]
    fn scalar(&mut self, spot: Spot, kind: &Kind) {
        self.add(spot, kind);
    }

    fn open(&mut self, spot: Spot, _: bool) {
        self.add(spot, &Kind::Struct);
        self.holders.push(self.sheet.waiting().len() - 1);
    }

    fn close(&mut self, is_array: bool, children: u64) {
        let depth = self.depth + self.holders.len();
        if let Some(holder) = self.holders.pop().filter(|_| is_array) {
            self.sheet.waiting()[holder].set_length(children);
        }
        self.sheet.join_vector(is_array, children as usize, depth);
    }

    fn pointer(&mut self, slot: Spot) {
        if self.slot.is_none() {
            self.slot = slot.offset;
            slot.type_name.clone_into(&mut self.pointer_type);
        }
    }

    #[inline]
    fn end_item(&mut self, is_whole: bool) -> bool {
        if !is_whole {
            self.sheet.keep_first(self.item_start);
            self.holders.clear();
            self.slot = None;
        }
        is_whole
    }

    fn text(&mut self) -> &mut Vec<u8> {
        self.sheet.write_all_but(0);
        &mut self.sheet.text
    }
}
