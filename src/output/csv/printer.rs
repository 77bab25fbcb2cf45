//! The items of a large array as rows, where their values all have known columns.

use std::sync::Arc;

use super::columns::{Columns, Slot};
use super::line::Lines;
use super::push_cell;
use crate::value::table::{DEEPEST, MOST_ITEMS, push_text};
use crate::value::text::digits;
use crate::value::{Kind, Number, Preview, Printer, Spot, Step};

/// With `WRITES` off, it only tells which items fit the columns.
#[derive(Clone)]
pub(super) struct CsvPrinter<const WRITES: bool> {
    lines: Lines,
    /// The cell that each row starts with.
    file: Option<String>,
    /// The first is the item's own.
    places: Arc<[Slot]>,
    /// The place of each struct and array that is open.
    open: Vec<usize>,
    /// The item needs a new column, or has a struct or an array that goes in one cell.
    is_odd: bool,
    cell: String,
}

impl<const WRITES: bool> CsvPrinter<WRITES> {
    pub(super) fn new(columns: &Columns, preview: &Preview, width: usize, file: Option<&str>) -> Self {
        let mut places = Vec::new();
        columns.add_places(&preview.names.all, &mut places);
        let file = file.map(|name| {
            let mut cell = String::new();
            push_text(&mut cell, name);
            cell
        });
        let lines = Lines::new(width);
        CsvPrinter { lines, file, places: places.into(), open: Vec::new(), is_odd: false, cell: String::new() }
    }

    #[inline(always)]
    fn place(&mut self, step: Step) -> usize {
        let Some(&holder) = self.open.last() else { return 0 };
        let place = match step.name() {
            Some(name) => self.places[holder].fields.get(name).copied().flatten(),
            None => self.places[holder].items.get(step.index as usize).copied(),
        };
        self.is_odd |= place.is_none();
        place.unwrap_or(0) as usize
    }

    /// Says whether the value is to be written.
    #[inline(always)]
    fn go_to_cell(&mut self, step: Step) -> bool {
        let place = self.place(step);
        let place = &self.places[place];
        let fits = if WRITES { place.cell.is_some_and(|cell| self.lines.go_to(cell)) } else { place.has_cell };
        self.is_odd |= !fits;
        fits && WRITES
    }

    fn write(&mut self, kind: &Kind) {
        self.cell.clear();
        push_cell(&mut self.cell, kind);
        self.lines.write(&self.cell);
    }
}

impl<const WRITES: bool> Printer for CsvPrinter<WRITES> {
    #[inline]
    fn begin_item(&mut self) {
        self.open.clear();
        self.is_odd = false;
        self.lines.begin();
        if let Some(file) = &self.file {
            self.lines.go_to(0);
            self.lines.write(file);
        }
    }

    #[inline(always)]
    fn scalar(&mut self, spot: Spot, kind: &Kind) {
        if matches!(kind, Kind::Null) {
            self.place(spot.step);
        } else if self.go_to_cell(spot.step) {
            self.write(kind);
        }
    }

    #[inline(always)]
    fn number(&mut self, spot: Spot, number: Number) {
        if self.go_to_cell(spot.step) {
            digits::add(&mut self.lines.text, number);
        }
    }

    #[inline]
    fn open(&mut self, spot: Spot, _: bool) {
        let place = self.place(spot.step);
        self.open.push(place);
        self.is_odd |= self.open.len() > DEEPEST;
    }

    #[inline]
    fn close(&mut self, is_array: bool, children: u64) {
        self.open.pop();
        self.is_odd |= is_array && children > MOST_ITEMS;
    }

    #[inline]
    fn end_item(&mut self, is_whole: bool) -> bool {
        let is_kept = is_whole && !self.is_odd;
        if is_kept && WRITES {
            self.lines.end()
        } else {
            self.lines.abandon()
        }
        is_kept
    }

    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.lines.text
    }
}
