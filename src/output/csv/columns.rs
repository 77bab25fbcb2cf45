//! Which cell each value inside an item goes in.

use std::io;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::push_cell;
use crate::output::{Out, json};
use crate::value::table::{as_read, is_spread};
use crate::value::{Key, Kind, Value, Walk};

/// The columns for one place in an item, and for the places inside it.
#[derive(Default)]
pub(super) struct Columns {
    /// Some item has a value here that goes in one cell.
    has_cell: bool,
    /// Which cell that is, once the columns are numbered.
    cell: Option<usize>,
    fields: IndexMap<String, Columns, FxBuildHasher>,
    items: Vec<Columns>,
}

/// [`Columns`] for an emitter, which knows a field by a number. Slots refer to each other by number too.
#[derive(Default)]
pub(super) struct Slot {
    pub(super) has_cell: bool,
    pub(super) cell: Option<usize>,
    pub(super) fields: Vec<Option<u32>>,
    pub(super) items: Vec<u32>,
}

impl Columns {
    pub(super) fn learn<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, depth: usize) -> io::Result<()> {
        let value = as_read(value);
        let kind = value.kind();
        if !is_spread(value, &kind, depth) {
            self.has_cell |= !matches!(kind, Kind::Null | Kind::Error(_));
            return Ok(());
        }
        let (mut position, mut known) = (0, self.fields.len());
        walk.children(value, |walk, key, child| {
            // New fields go before the next known one, so that an optional field keeps its place.
            if let Key::Name(name) = key
                && self.fields.len() > known
                && let Some(next) = self.fields.get_index_of(name).filter(|&next| next < known)
            {
                (known..self.fields.len()).for_each(|new| self.fields.move_index(new, next + new - known));
                known = self.fields.len();
            }
            position += 1;
            self.inner(key, position - 1).learn(walk, child, depth + 1)
        })
    }

    /// Adds this place and those inside it, and gives its number.
    pub(super) fn add_places(&self, names: &[String], places: &mut Vec<Slot>) -> u32 {
        let own = places.len();
        places.push(Slot { has_cell: self.has_cell, cell: self.cell, ..Slot::default() });
        let fields: Vec<_> = self.fields.values().map(|inner| inner.add_places(names, places)).collect();
        if !fields.is_empty() {
            places[own].fields = names.iter().map(|name| Some(fields[self.fields.get_index_of(name)?])).collect();
        }
        places[own].items = self.items.iter().map(|inner| inner.add_places(names, places)).collect();
        own as u32
    }

    /// The columns of a child. Most items are alike, so a field is first looked for at `position`.
    fn inner(&mut self, key: Key, position: usize) -> &mut Columns {
        match key {
            Key::Name(name) if self.fields.get_index(position).is_some_and(|(known, _)| known == name) => {
                &mut self.fields[position]
            }
            Key::Name(name) => self.fields.entry(name.to_owned()).or_default(),
            Key::Index(_) => {
                self.items.resize_with(self.items.len().max(position + 1), Columns::default);
                &mut self.items[position]
            }
        }
    }

    /// Gives each column its cell, and adds its name to `header`.
    pub(super) fn number(&mut self, path: &str, header: &mut Vec<String>) {
        if self.has_cell || (self.fields.is_empty() && self.items.is_empty() && !path.is_empty()) {
            self.cell = Some(header.len());
            header.push(if path.is_empty() { "value" } else { path }.to_owned());
        }
        for (name, inner) in &mut self.fields {
            inner.number(&format!("{path}{}{name}", if path.is_empty() { "" } else { "." }), header);
        }
        for (index, inner) in self.items.iter_mut().enumerate() {
            inner.number(&format!("{path}[{index}]"), header);
        }
    }

    pub(super) fn fill<'d>(
        &mut self,
        walk: &mut Walk<'d>,
        value: Value<'d>,
        depth: usize,
        cells: &mut Vec<(usize, String)>,
    ) -> io::Result<()> {
        let value = as_read(value);
        let kind = value.kind();
        if is_spread(value, &kind, depth) {
            let mut position = 0;
            return walk.children(value, |walk, key, child| {
                position += 1;
                self.inner(key, position - 1).fill(walk, child, depth + 1, cells)
            });
        }
        let Some(number) = self.cell else { return Ok(()) };
        let mut cell = String::new();
        match kind {
            Kind::Struct | Kind::Array | Kind::Map => {
                let mut text = Vec::new();
                let mut out = Out::with_capacity(256, &mut text);
                json::write_compact(walk, value, &mut out)?;
                out.into_inner()?;
                cell.push_str(&String::from_utf8_lossy(&text));
            }
            _ => push_cell(&mut cell, &kind),
        }
        cells.push((number, cell));
        Ok(())
    }
}
