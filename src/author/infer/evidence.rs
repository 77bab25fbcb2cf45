//! A column as a field: its name, its type, and the evidence for it in its `doc`.

use std::collections::BTreeMap;

use super::columns::{Column, Kind, signed};
use super::draft::{Draft, Field};
use crate::author::yaml_text::Yaml;
use crate::bytes::unsigned;

/// An integer column is an enum if it has at most this many values, each in this many rows on average.
const MOST_MEMBERS: usize = 12;
const ROWS_A_MEMBER: usize = 12;

impl Draft {
    /// `cells` are the column's bytes in each row. `may_be_enum` is false for a number that something counts by.
    pub(super) fn field(&mut self, column: &Column, cells: &[&[u8]], may_be_enum: bool) -> Field {
        let name = |kind: &str| format!("{kind}_{:02x}", column.offset);
        let field = |kind: &str| Field::new(name(kind), column.type_name());
        let numbers = cells.iter().map(|cell| unsigned(cell, self.endian));
        match column.kind {
            Kind::Zeros => Field::new("_", column.type_name()),
            Kind::Noise => {
                self.leave(cells.len() * column.size);
                field("unknown")
            }
            Kind::Text => text(field("text"), cells),
            Kind::Float => {
                let float =
                    |bits| if column.size == 4 { f32::from_bits(bits as u32) } else { f64::from_bits(bits) as f32 };
                let floats = numbers.map(float).filter(|float| float.is_finite());
                let ends = [floats.clone().reduce(f32::min), floats.reduce(f32::max)];
                field("float")
                    .with("doc", spread(ends.map(|end| format!("{:?}", end.unwrap_or_default())), cells.len()))
            }
            Kind::Signed | Kind::Unsigned => {
                let value = |bits| {
                    if column.kind == Kind::Signed { signed(bits, column.size).into() } else { i128::from(bits) }
                };
                let values = Vec::from_iter(numbers.map(value));
                let ends = [values.iter().min(), values.iter().max()].map(|end| end.copied().unwrap_or_default());
                if may_be_enum && let Some(members) = members(&values) {
                    let ty = self.unique(&format!("Kind{:02X}", column.offset));
                    let keys = [("type", Yaml::text(column.type_name())), ("values", Yaml::Map(Vec::new()))];
                    self.enums.push((ty.clone(), Yaml::map(keys)));
                    return Field::new(name("kind"), ty).with("doc", members);
                }
                let is_id = ends[1] > 0xFF_FFFF;
                let shown = ends.map(|end| if is_id && end >= 0 { format!("{end:#X}") } else { end.to_string() });
                let rises = values.len() > 3 && values.is_sorted_by(|a, b| a < b);
                let field = field("int").with("doc", spread(shown, cells.len()) + if rises { ", rising" } else { "" });
                if is_id { field.with("show", "hex") } else { field }
            }
        }
    }
}

fn spread([least, greatest]: [String; 2], rows: usize) -> String {
    match rows {
        1 => format!("Seen as {least}"),
        _ if least == greatest => format!("{least} in all {rows}"),
        _ => format!("From {least} to {greatest}"),
    }
}

/// How often each value is there, if there are so few that they look like an enum's.
fn members(values: &[i128]) -> Option<String> {
    let mut counts = BTreeMap::<i128, usize>::new();
    for &value in values {
        *counts.entry(value).or_default() += 1;
        (counts.len() <= MOST_MEMBERS && (-1..=0xFF).contains(&value)).then_some(())?;
    }
    let listed = Vec::from_iter(counts.iter().map(|(value, count)| format!("{value} ({count}×)")));
    (counts.len() > 1 && values.len() >= ROWS_A_MEMBER * counts.len()).then(|| format!("Only {}", listed.join(", ")))
}

/// Adds what the texts in `cells`, each up to its first zero, are like.
pub(super) fn text(field: Field, cells: &[&[u8]]) -> Field {
    let texts = Vec::from_iter(cells.iter().filter_map(|cell| cell.split(|&byte| byte == 0).next()));
    let example = texts.iter().find(|text| !text.is_empty()).copied().unwrap_or_default();
    let example = String::from_iter(String::from_utf8_lossy(example).chars().take(24).filter(|c| !c.is_control()));
    let doc = match texts.iter().filter(|text| !text.is_empty()).count() {
        1 => format!("Seen as '{example}'"),
        count => format!("{count} texts, such as '{example}'"),
    };
    let field = field.with("doc", doc);
    if texts.iter().all(|text| str::from_utf8(text).is_ok()) { field } else { field.with("encoding", "latin1") }
}
