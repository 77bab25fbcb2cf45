//! JSON, indented or on one line.

mod printer;

use std::io::{self, Write};

pub(super) use self::printer::JsonPrinter;
use super::{Out, Style, Subject};
use crate::value::text::json::Json;
pub(crate) use crate::value::text::json::{hex_string, string};
use crate::value::{Key, Kind, Preview, Value, Walk, Writer};

pub(super) fn write<'d>(subject: Subject<'_, 'd>, style: Style, walk: &mut Walk<'d>, out: &mut Out) -> io::Result<()> {
    let is_member = subject.among_others.is_some();
    Json { out: &mut *out, compact: style.compact, depth: is_member.into() }.value(walk, subject.value)?;
    if is_member { Ok(()) } else { out.write_all(b"\n") }
}

/// Writes `value` on one line, with no line break after it.
pub(crate) fn write_compact<'d>(walk: &mut Walk<'d>, value: Value<'d>, out: &mut Out) -> io::Result<()> {
    Json { out, compact: true, depth: 0 }.value(walk, value)
}

impl Json<&mut Out<'_>> {
    fn value<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>) -> io::Result<()> {
        match value.kind() {
            Kind::Array => self.container(walk, value, true),
            Kind::Struct | Kind::Map => self.container(walk, value, false),
            Kind::Error(error) => self.error(walk, &error.message, value.found()),
            scalar => self.scalar(&scalar),
        }
    }

    fn container<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, is_array: bool) -> io::Result<()> {
        self.open(is_array)?;
        let mut members = Members { json: self, is_empty: true };
        walk.write_children(value, 0, &mut members)?;
        let is_empty = members.is_empty;
        self.close(is_array, is_empty)
    }

    fn error<'d>(&mut self, walk: &mut Walk<'d>, message: &str, found: Option<Value<'d>>) -> io::Result<()> {
        self.open_marker("$error", message)?;
        if let Some(found) = found {
            self.separate(false)?;
            self.key("found")?;
            self.value(walk, found)?;
        }
        self.close(false, false)
    }
}

/// The inside of an object or a list.
struct Members<'j, 'w, 'o> {
    json: &'j mut Json<&'w mut Out<'o>>,
    is_empty: bool,
}

impl<'d> Writer<'d> for Members<'_, '_, '_> {
    type Printer = JsonPrinter;
    const TAKES_ALL_AT_ONCE: bool = true;

    fn child(&mut self, walk: &mut Walk<'d>, key: Key, value: Value<'d>) -> io::Result<()> {
        self.json.separate(std::mem::take(&mut self.is_empty))?;
        if let Key::Name(name) = key {
            self.json.key(name)?;
        }
        self.json.value(walk, value)
    }

    fn printer(&mut self, preview: &Preview) -> Option<JsonPrinter> {
        Some(JsonPrinter::for_list(preview, self.json.compact, self.json.depth))
    }

    fn printed(&mut self, text: &[u8]) -> io::Result<()> {
        self.is_empty &= text.is_empty();
        self.json.out.write_all(text)
    }
}
