//! The places in a row, with what the original has in each, and the column that a table has for it.

use std::convert::Infallible;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::number::Numbers;
use super::rows::Form;
use super::text::Texts;
use crate::bytes::encoding::to_hex;
use crate::edit::refusal::{Refusal, Result};
use crate::error::source::Span;
use crate::interp::Val;
use crate::ir::{Enum, Length};
use crate::value::table::{as_read, is_spread};
use crate::value::{Key, Kind, Value, Walk};

/// Bounds on a column's name that the original does not have.
const MOST_STEPS: usize = 32;
const MOST_ITEMS: usize = 256;

#[derive(Clone)]
pub(super) enum Step {
    Field(String),
    Item(usize),
}

/// One place in a row. The row itself is the outermost.
#[derive(Default)]
pub(super) struct Column<'d> {
    pub(super) path: Vec<Step>,
    pub(super) fields: IndexMap<String, Column<'d>, FxBuildHasher>,
    pub(super) items: Vec<Column<'d>>,
    pub(super) seen: Seen<'d>,
    /// For a table of a map: what its keys are like.
    pub(super) keys: Texts,
    /// The number of its cell in a record.
    pub(super) cell: Option<usize>,
    /// The cells of the places inside it.
    pub(super) inner_cells: Vec<usize>,
    /// Where the header names it, or the first place inside it.
    pub(super) heading: Span,
}

/// What the rows of the original have in one place.
#[derive(Default)]
pub(super) struct Seen<'d> {
    /// How often there is a value, and how often one whose parts have columns.
    pub(super) values: u64,
    pub(super) groups: u64,
    /// The three things that print as empty cells: null, an error, and a value such as `""` or `[]`.
    pub(super) has_null: bool,
    pub(super) has_error: bool,
    pub(super) has_empty: bool,
    /// A value that failed a check, and is printed as it was found.
    pub(super) has_failed: bool,
    pub(super) has_reference: bool,
    pub(super) has_json: bool,
    pub(super) has_bool: bool,
    pub(super) enums: Vec<&'d Enum>,
    pub(super) numbers: Numbers,
    pub(super) texts: Texts,
    /// The lengths of arrays, by the number of items up to the last that does not print as empty. None where they differ.
    pub(super) lengths: FxHashMap<usize, Option<usize>>,
    pub(super) has_free_length: bool,
}

impl Seen<'_> {
    pub(super) fn has_numbers(&self) -> bool {
        self.numbers.has_integers || self.numbers.has_floats
    }

    pub(super) fn has_blanks(&self) -> bool {
        self.has_null || self.has_error || self.has_empty
    }
}

impl<'d> Column<'d> {
    pub(super) fn survey(target: Value<'d>, form: Form) -> Result<Column<'d>> {
        let (mut walk, mut row) = (Walk::new(target), Column::default());
        if form == Form::Single {
            row.learn(&mut walk, target);
        } else {
            let Ok(()) = walk.children::<Infallible>(target, |walk, key, item| {
                if let Key::Name(name) = key {
                    row.keys.learn(name);
                }
                row.learn(walk, item);
                Ok(())
            });
        }
        walk.limit().map_or(Ok(row), |limit| Err(Refusal::new(limit.to_string())))
    }

    /// Says whether the value prints as empty cells.
    fn learn(&mut self, walk: &mut Walk<'d>, value: Value<'d>) -> bool {
        self.seen.values += 1;
        self.seen.has_failed |= value.found().is_some();
        let (value, seen) = (as_read(value), &mut self.seen);
        let (kind, program) = (value.kind(), value.document.schema.program());
        if let Val::Enum { id, .. } = value.child.node.val
            && !seen.enums.iter().any(|&known| std::ptr::eq(known, &program[id]))
        {
            seen.enums.push(&program[id]);
        }
        let mut is_empty = false;
        match &kind {
            Kind::Null => seen.has_null = true,
            Kind::Error(_) => seen.has_error = true,
            Kind::Ref(_) => seen.has_reference = true,
            Kind::Bool(_) => seen.has_bool = true,
            Kind::Text(text) => {
                seen.texts.learn(text);
                is_empty = text.is_empty();
            }
            Kind::Bytes(bytes) => {
                let size = program.shape(value.child.node.shape).and_then(|shape| shape.size);
                seen.texts.learn_hex(&to_hex(bytes, ""), size.is_some());
                is_empty = bytes.is_empty();
            }
            _ if is_spread(value, &kind, self.path.len()) => is_empty = self.learn_parts(walk, value),
            Kind::Struct | Kind::Array | Kind::Map => seen.has_json = true,
            number => seen.numbers.learn(number),
        }
        self.seen.has_empty |= is_empty;
        is_empty || matches!(kind, Kind::Null | Kind::Error(_))
    }

    fn learn_parts(&mut self, walk: &mut Walk<'d>, value: Value<'d>) -> bool {
        self.seen.groups += 1;
        let (mut length, mut filled) = (0, 0);
        let Ok(()) = walk.children::<Infallible>(value, |walk, key, child| {
            let inner = match key {
                Key::Name(name) => self.field(name),
                Key::Index(_) => self.item(length),
            };
            length += 1;
            filled = if inner.learn(walk, child) { filled } else { length };
            Ok(())
        });
        if let Kind::Array = value.kind() {
            let known = self.seen.lengths.entry(filled).or_insert(Some(length));
            *known = known.filter(|&known| known == length);
            let shape = match value.child.node.val {
                Val::Array(id) => value.document.run(|machine| machine.array_shape(id)),
                _ => None,
            };
            self.seen.has_free_length |=
                !shape.is_some_and(|shape| matches!(&shape.length, Length::Count(count) if count.as_u64().is_some()));
        }
        filled == 0
    }

    fn inside(&self, step: Step) -> Column<'d> {
        Column { path: self.path.iter().cloned().chain([step]).collect(), ..Column::default() }
    }

    fn field(&mut self, name: &str) -> &mut Column<'d> {
        let known = self.fields.get_index_of(name);
        let index =
            known.unwrap_or_else(|| self.fields.insert_full(name.into(), self.inside(Step::Field(name.into()))).0);
        &mut self.fields[index]
    }

    fn item(&mut self, index: usize) -> &mut Column<'d> {
        while self.items.len() <= index {
            self.items.push(self.inside(Step::Item(self.items.len())));
        }
        &mut self.items[index]
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Column<'d>> {
        self.fields.values().chain(&self.items)
    }

    /// It, and all the places inside it.
    pub(super) fn all(&self) -> Vec<&Column<'d>> {
        let mut all = vec![self];
        self.parts().for_each(|part| all.extend(part.all()));
        all
    }

    /// Whether `--format csv` prints a column for it.
    pub(super) fn is_printed(&self) -> bool {
        let seen = &self.seen;
        let has_cell = seen.has_numbers() || seen.texts.is_seen || seen.has_bool || seen.has_json || seen.has_reference;
        has_cell || (self.parts().next().is_none() && !self.path.is_empty())
    }

    /// Whether the table has a column for it, or for a place inside it.
    pub(super) fn is_given(&self) -> bool {
        self.cell.is_some() || !self.inner_cells.is_empty()
    }

    pub(super) fn is_wholly_given(&self) -> bool {
        (self.cell.is_some() || !self.is_printed()) && self.parts().all(Column::is_wholly_given)
    }

    /// Its name in a header.
    pub(super) fn name(&self) -> String {
        let spell = |name: String, step: &Step| match step {
            Step::Field(field) if name.is_empty() => field.clone(),
            Step::Field(field) => format!("{name}.{field}"),
            Step::Item(index) => format!("{name}[{index}]"),
        };
        if self.path.is_empty() { "value".to_owned() } else { self.path.iter().fold(String::new(), spell) }
    }

    /// Gives the place at `path` its cell. False if it has one already.
    pub(super) fn assign(&mut self, path: &[Step], cell: usize, heading: Span) -> bool {
        if !self.is_given() {
            self.heading = heading;
        }
        let Some((first, rest)) = path.split_first() else { return self.cell.replace(cell).is_none() };
        self.inner_cells.push(cell);
        match first {
            Step::Field(name) => self.field(name),
            Step::Item(index) => self.item(*index),
        }
        .assign(rest, cell, heading)
    }

    pub(super) fn value_in<'v>(&self, row: Value<'v>) -> Option<Value<'v>> {
        self.path.iter().try_fold(row, |value, step| match (step, as_read(value)) {
            (Step::Field(name), value) => matches!(value.kind(), Kind::Struct | Kind::Map).then(|| value.get(name))?,
            (Step::Item(index), value) => value.item(*index as u64),
        })
    }
}

/// The place that a name such as `points[1].x` stands for.
pub(super) fn parse_path(name: &str) -> Option<Vec<Step>> {
    let mut path = Vec::new();
    for part in name.split('.') {
        let mut pieces = part.split('[');
        path.extend(pieces.next().filter(|field| !field.is_empty()).map(|field| Step::Field(field.to_owned())));
        for index in pieces {
            path.push(Step::Item(index.strip_suffix(']')?.parse().ok().filter(|&index| index < MOST_ITEMS)?));
        }
    }
    (1..=MOST_STEPS).contains(&path.len()).then_some(path)
}
