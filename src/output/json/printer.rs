//! Emitted values as JSON, with their keys escaped once for all.

use std::sync::Arc;

use crate::value::text::digits;
use crate::value::text::json::{Json, ascii_string};
use crate::value::text::padded::Padded;
use crate::value::{Kind, Number, Preview, Printer, Spot, Step};

#[derive(Clone)]
pub(in crate::output) struct JsonPrinter {
    /// Writing to a `Vec` cannot fail.
    json: Json<Vec<u8>>,
    /// `,"name":` for each name.
    keys: Arc<Vec<Padded>>,
    /// The depth of the items themselves.
    depth: usize,
    /// What goes before and after each item, where they are lines and not a list's.
    line: Option<Arc<[Vec<u8>; 2]>>,
    item_start: usize,
}

impl JsonPrinter {
    pub(super) fn for_list(preview: &Preview, compact: bool, depth: usize) -> Self {
        let key = |name: &String| {
            let mut json = Json { out: b",".to_vec(), compact: true, depth };
            _ = json.key(name);
            Padded::new(&json.out)
        };
        let keys = preview.names.rendered(|names| names.iter().map(key).collect());
        JsonPrinter { json: Json { out: Vec::new(), compact, depth }, keys, depth, line: None, item_start: 0 }
    }

    pub(in crate::output) fn for_lines(preview: &Preview, around: [Vec<u8>; 2]) -> Self {
        JsonPrinter { line: Some(Arc::new(around)), ..JsonPrinter::for_list(preview, true, 0) }
    }

    #[inline(never)]
    fn write(&mut self, kind: &Kind) {
        _ = self.json.scalar(kind);
    }

    /// Writes what comes before a value.
    #[inline(always)]
    fn introduce(&mut self, step: Step) {
        match step.name() {
            Some(name) if self.json.compact => {
                self.keys[name].add_from(usize::from(step.index == 0), &mut self.json.out)
            }
            None if self.json.compact && self.json.depth > 0 => {
                if step.index > 0 {
                    self.json.out.push(b',');
                }
            }
            _ => self.begin_line(step),
        }
    }

    #[inline(never)]
    fn begin_line(&mut self, step: Step) {
        match (step.name(), &self.line) {
            (None, Some(line)) => self.json.out.extend_from_slice(&line[0]),
            _ => _ = self.json.separate(step.index == 0),
        }
        if let Some(name) = step.name() {
            self.keys[name].add_from(1, &mut self.json.out);
            self.json.out.push(b' ');
        }
    }
}

impl Printer for JsonPrinter {
    #[inline]
    fn begin_item(&mut self) {
        self.item_start = self.json.out.len();
    }

    #[inline(always)]
    fn scalar(&mut self, spot: Spot, kind: &Kind) {
        self.introduce(spot.step);
        self.write(kind);
    }

    #[inline(always)]
    fn number(&mut self, spot: Spot, number: Number) {
        self.introduce(spot.step);
        digits::add(&mut self.json.out, number);
    }

    #[inline(always)]
    fn boolean(&mut self, spot: Spot, truth: bool) {
        self.introduce(spot.step);
        let end = self.json.out.len() + 5 - usize::from(truth);
        self.json.out.extend_from_slice(if truth { b"true    " } else { b"false   " });
        self.json.out.truncate(end);
    }

    #[inline(always)]
    fn ascii(&mut self, spot: Spot, text: &[u8]) {
        self.introduce(spot.step);
        _ = ascii_string(&mut self.json.out, text);
    }

    #[inline(always)]
    fn open(&mut self, spot: Spot, is_array: bool) {
        self.introduce(spot.step);
        _ = self.json.open(is_array);
    }

    #[inline]
    fn close(&mut self, is_array: bool, children: u64) {
        _ = self.json.close(is_array, children == 0);
    }

    #[inline]
    fn end_item(&mut self, is_whole: bool) -> bool {
        if !is_whole {
            self.json.out.truncate(self.item_start);
            self.json.depth = self.depth;
        } else if let Some(line) = &self.line {
            line[1].iter().for_each(|&byte| self.json.out.push(byte));
        }
        is_whole
    }

    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.json.out
    }
}
