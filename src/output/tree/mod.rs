//! The tree for people: one line for each value, with its offset, name and type.

mod printer;
mod row;
mod sheet;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Write};

use self::printer::TreePrinter;
use self::row::Row;
use self::sheet::{LONGEST_VECTOR, Sheet};
use super::{Out, Style, Subject};
use crate::bytes::encoding::push_hex;
use crate::value::text::{escaped, push_scalar};
use crate::value::{Key, Kind, Preview, Value, Walk, Writer};

/// How many of an array's items an abridged tree shows.
const ITEMS_SHOWN: u64 = 16;
/// How many rows are held back to align them.
const PAGE: usize = 1024;
/// More bytes than this are not held as text. Their row has a zero byte in their place, which nothing else gives.
const MOST_BYTES_HELD: usize = 1024;

pub(super) fn write<'d>(subject: Subject<'_, 'd>, style: Style, walk: &mut Walk<'d>, out: &mut Out) -> io::Result<()> {
    let Subject { value, title, among_others } = subject;
    let kind = value.kind();
    match among_others {
        Some(file) if title.is_none() && !is_container(&kind) => write!(out, "{}: ", escaped(file))?,
        _ => subject.write_heading(style.colour, out)?,
    }
    if title.is_none() && !is_container(&kind) {
        match &kind {
            Kind::Bytes(bytes) => write_hex(bytes, out)?,
            _ => out.write_all(bare(&kind).as_bytes())?,
        }
        return writeln!(out);
    }
    let is_whole = title.is_some() && style.depth.is_none();
    let mut tree = Tree { sheet: Sheet::new(style.colour), long_runs: VecDeque::new(), out, style, is_whole };
    if is_container(&kind) {
        let within = value.within();
        if let Some(data) = within {
            tree.sheet.add(0).remark = format!("in {}", escaped(data));
        }
        tree.children(walk, value, Nesting { depth: 0, within })?;
    } else {
        tree.value(walk, Key::Name("value"), value, Nesting { depth: 0, within: None })?;
    }
    tree.write_all_but(0)
}

/// The answer to a query, with no quotes for a script to strip.
fn bare(kind: &Kind) -> String {
    let mut text = String::new();
    match kind {
        Kind::Text(whole) => text = whole.split('\n').map(escaped).collect::<Vec<_>>().join("\n"),
        _ => push_scalar(&mut text, kind),
    }
    text
}

fn write_hex(bytes: &[u8], out: &mut Out) -> io::Result<()> {
    let mut text = String::new();
    bytes.chunks(MOST_BYTES_HELD).try_for_each(|chunk| {
        push_hex(&mut text, chunk, " ");
        out.write_all(text.as_bytes())?;
        text.replace_range(.., " ");
        Ok(())
    })
}

fn is_container(kind: &Kind) -> bool {
    matches!(kind, Kind::Struct | Kind::Array | Kind::Map)
}

/// Whether it is an array of several structs whose own rows say what they are, by a `key` and a `show`.
fn has_summaries(value: Value) -> bool {
    let has_summary =
        |item: Value| matches!(item.kind(), Kind::Struct) && item.label().is_some() && item.note().is_some();
    matches!(value.kind(), Kind::Array) && value.len() > 1 && value.nth_part(0).is_some_and(has_summary)
}

#[derive(Copy, Clone)]
struct Nesting<'p> {
    depth: usize,
    /// The unpacked data that the line above counts its offset in.
    within: Option<&'p str>,
}

struct Tree<'w, 'o, 'd> {
    sheet: Sheet,
    /// The bytes that the sheet's rows leave out.
    long_runs: VecDeque<Cow<'d, [u8]>>,
    out: &'w mut Out<'o>,
    style: Style,
    /// It shows a file from its root, to any depth.
    is_whole: bool,
}

impl<'d> Tree<'_, '_, 'd> {
    fn add_row(&mut self, depth: usize) -> io::Result<&mut Row> {
        if self.sheet.waiting().len() == PAGE {
            // The last rows may yet be joined into one.
            self.write_all_but(LONGEST_VECTOR + 1)?;
        }
        Ok(self.sheet.add(depth))
    }

    fn write_all_but(&mut self, kept: usize) -> io::Result<()> {
        self.sheet.write_all_but(kept);
        let mut rest = &self.sheet.text[..];
        while let Some(at) = self.long_runs.front().and_then(|_| memchr::memchr(0, rest)) {
            self.out.write_all(&rest[..at])?;
            write_hex(&self.long_runs.pop_front().unwrap_or_default(), self.out)?;
            rest = &rest[at + 1..];
        }
        self.out.write_all(rest)?;
        self.sheet.text.clear();
        Ok(())
    }

    fn value(&mut self, walk: &mut Walk<'d>, key: Key, value: Value<'d>, place: Nesting) -> io::Result<()> {
        let (mut kind, style) = (value.kind(), self.style);
        let is_long = matches!(&kind, Kind::Bytes(bytes) if bytes.len() > MOST_BYTES_HELD && !style.abridged);
        if let (Kind::Bytes(bytes), true) = (&mut kind, is_long) {
            self.long_runs.push_back(std::mem::replace(bytes, Cow::Borrowed(&[0])));
        }
        let row = self.add_row(place.depth)?;
        match key {
            Key::Name(name) => row.name.push_str(&escaped(name)),
            Key::Index(index) => row.set_index(index),
        }
        describe(row, value, &kind, style.abridged);
        if is_long {
            row.value = "\0".into();
        }
        let inside = Nesting { depth: place.depth + 1, within: locate(row, &value, place) };
        if let Some(found) = value.found() {
            return self.value(walk, Key::Name("found"), found, inside);
        }
        if !is_container(&kind) {
            return Ok(());
        }
        if style.depth.is_some_and(|most| inside.depth >= most) {
            row.add_note("…");
            if style.reads_folded {
                walk.check(value)
            } else {
                walk.pass_over(value)
            }
            return Ok(());
        }
        if self.is_whole && place.depth == 0 && has_summaries(value) {
            self.table_of_contents(value, inside)?;
        }
        let count = self.children(walk, value, inside)?;
        self.sheet.join_vector(matches!(kind, Kind::Array), count, inside.depth);
        Ok(())
    }

    /// Adds one folded row for each item. Their errors are left to the rows that show them in full.
    fn table_of_contents(&mut self, array: Value<'d>, place: Nesting) -> io::Result<()> {
        let style = self.style;
        self.style = Style { depth: Some(place.depth + 1), reads_folded: false, ..style };
        Walk::new(array).items(array, 0..array.len(), |walk, key, item| self.value(walk, key, item, place))?;
        self.style = style;
        self.add_row(place.depth)?.remark = "and each in full:".to_owned();
        Ok(())
    }

    /// Adds the rows of what `value` holds, and says how many children were shown.
    fn children(&mut self, walk: &mut Walk<'d>, value: Value<'d>, place: Nesting) -> io::Result<usize> {
        // Hiding a few items would save too little to be worth asking again.
        let is_cut = self.style.abridged && matches!(value.kind(), Kind::Array) && value.len() > ITEMS_SHOWN + 4;
        if !is_cut {
            let mut branch = Branch { tree: self, holder: value, place, shown: 0 };
            walk.write_children(value, 0, &mut branch)?;
            return Ok(branch.shown);
        }
        walk.items(value, 0..ITEMS_SHOWN, |walk, key, child| self.value(walk, key, child, place))?;
        self.add_row(place.depth)?.remark = self.style.left_out(value.len() - ITEMS_SHOWN, "more item");
        walk.check_from(value, ITEMS_SHOWN);
        Ok(ITEMS_SHOWN as usize)
    }
}

/// The rows under one value.
struct Branch<'b, 'w, 'o, 'd> {
    tree: &'b mut Tree<'w, 'o, 'd>,
    holder: Value<'d>,
    place: Nesting<'b>,
    shown: usize,
}

impl<'d> Writer<'d> for Branch<'_, '_, '_, 'd> {
    type Printer = TreePrinter;

    fn child(&mut self, walk: &mut Walk<'d>, key: Key, value: Value<'d>) -> io::Result<()> {
        self.shown += 1;
        self.tree.value(walk, key, value, self.place)
    }

    fn printer(&mut self, preview: &Preview) -> Option<TreePrinter> {
        // A short array is written with its neighbours, in their columns.
        let is_long = self.holder.len() >= PAGE as u64;
        if !is_long || preview.has_notes || self.tree.style.depth.is_some() || self.holder.within() != self.place.within
        {
            return None;
        }
        self.shown = PAGE;
        self.tree.sheet.expect_offset(self.holder.range()?.end.saturating_sub(1));
        self.tree.sheet.write_all_but(0);
        Some(TreePrinter::new(self.tree.sheet.next(), preview, self.place.depth, self.place.within.is_some()))
    }

    fn printed(&mut self, text: &[u8]) -> io::Result<()> {
        self.tree.write_all_but(0)?;
        self.tree.out.write_all(text)
    }
}

fn describe(row: &mut Row, value: Value, kind: &Kind, abridged: bool) {
    row.type_name.push_str(&escaped(&value.type_name()));
    if matches!(kind, Kind::Array | Kind::Map) {
        row.set_length(value.len());
    }
    row.set_value(kind, abridged);
    if let Some(key) = value.label() {
        if is_container(kind) { row.value.push_str(&escaped(&key)) } else { row.add_note(&escaped(&key)) }
    }
    row.explain(kind, value.note().as_deref());
}

/// Sets the row's offset, and returns the data that the value's own offsets count in.
fn locate<'v>(row: &mut Row, value: &'v Value, above: Nesting<'v>) -> Option<&'v str> {
    let (start, slot) = (value.range().map(|range| range.start), value.pointer().map(|slot| slot.start));
    let within = if start.is_some() { value.within() } else { above.within };
    row.set_offset(start, slot);
    row.is_inside = if slot.is_some() { above.within } else { within }.is_some();
    if let Some(data) = within.filter(|_| within != above.within) {
        row.add_note(&format!("in {}", escaped(data)));
    }
    within
}
