//! YAML that reads back as the same values as the JSON, under YAML 1.1 and 1.2 alike.

use std::io::{self, Write};

use super::{DEEPEST_INDENT, Out, Subject, json, new_line};
use crate::value::text::{non_finite, push_quoted, push_scalar};
use crate::value::{Key, Kind, Value, Walk};

/// YAML allows at most 1024 characters in a key that is not marked with `?`.
const LONGEST_PLAIN_KEY: usize = 1000;

pub(super) fn write<'d>(subject: Subject<'_, 'd>, walk: &mut Walk<'d>, out: &mut Out) -> io::Result<()> {
    let mut yaml = Yaml::new(out);
    match subject.among_others {
        Some(file) => yaml.entry(walk, Key::Name(file), subject.value)?,
        None => yaml.value(walk, subject.value, Position::LineStart)?,
    }
    out.write_all(b"\n")
}

#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Position {
    /// At the start of the text or after a dash, where a block may begin.
    LineStart,
    /// After a key's colon.
    AfterKey,
}

pub(super) struct Yaml<'w, 'o> {
    pub(super) out: &'w mut Out<'o>,
    pub(super) depth: usize,
    scratch: String,
}

impl<'w, 'o> Yaml<'w, 'o> {
    pub(super) fn new(out: &'w mut Out<'o>) -> Self {
        Yaml { out, depth: 0, scratch: String::new() }
    }

    fn value<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, place: Position) -> io::Result<()> {
        let kind = value.kind();
        let is_block = matches!(kind, Kind::Struct | Kind::Map | Kind::Array | Kind::Error(_));
        if !is_block || self.depth >= DEEPEST_INDENT {
            self.stay_on_line(place)?;
            return if is_block { json::write_compact(walk, value, self.out) } else { self.scalar(&kind) };
        }
        if let Kind::Error(error) = &kind {
            self.start_entry(place)?;
            self.out.write_all(b"$error: ")?;
            self.string(&error.message)?;
            let Some(found) = value.found() else { return Ok(()) };
            self.start_entry(Position::AfterKey)?;
            return self.entry(walk, Key::Name("found"), found);
        }
        let mut first = Some(place);
        walk.children(value, |walk, key, child| {
            self.start_entry(first.take().unwrap_or(Position::AfterKey))?;
            self.entry(walk, key, child)
        })?;
        if first.is_some() {
            self.stay_on_line(place)?;
            self.out.write_all(if matches!(kind, Kind::Array) { b"[]" } else { b"{}" })?;
        }
        Ok(())
    }

    fn entry<'d>(&mut self, walk: &mut Walk<'d>, key: Key, child: Value<'d>) -> io::Result<()> {
        let place = match key {
            Key::Name(name) => self.key(name).map(|()| Position::AfterKey)?,
            Key::Index(_) => self.out.write_all(b"- ").map(|()| Position::LineStart)?,
        };
        self.depth += 1;
        self.value(walk, child, place)?;
        self.depth -= 1;
        Ok(())
    }

    pub(super) fn key(&mut self, name: &str) -> io::Result<()> {
        // An escape is at most four times as long as what it stands for.
        if name.len() * 4 > LONGEST_PLAIN_KEY {
            self.out.write_all(b"? ")?;
            self.string(name)?;
            self.out.write_all(new_line(self.depth))?;
        } else {
            self.string(name)?;
        }
        self.out.write_all(b":")
    }

    pub(super) fn start_entry(&mut self, place: Position) -> io::Result<()> {
        self.out.write_all(if place == Position::AfterKey { new_line(self.depth) } else { b"" })
    }

    pub(super) fn stay_on_line(&mut self, place: Position) -> io::Result<()> {
        self.out.write_all(if place == Position::AfterKey { b" " } else { b"" })
    }

    pub(super) fn scalar(&mut self, kind: &Kind) -> io::Result<()> {
        match kind {
            Kind::Text(text) => self.string(text),
            Kind::Enum { name: Some(name), .. } => self.string(name),
            Kind::Bytes(bytes) => json::hex_string(self.out, bytes),
            Kind::F32(number) => self.float(*number),
            Kind::F64(number) => self.float(*number),
            Kind::Flags { names, rest, .. } => self.flags(names, *rest),
            Kind::Ref(path) => {
                self.out.write_all(b"{$ref: ")?;
                self.string(path)?;
                self.out.write_all(b"}")
            }
            _ => {
                self.scratch.clear();
                push_scalar(&mut self.scratch, kind);
                self.out.write_all(self.scratch.as_bytes())
            }
        }
    }

    fn flags(&mut self, names: &[&str], rest: i128) -> io::Result<()> {
        self.out.write_all(b"[")?;
        for (index, name) in names.iter().enumerate() {
            self.out.write_all(if index == 0 { b"" } else { b", " })?;
            self.string(name)?;
        }
        if rest != 0 {
            write!(self.out, "{}{rest}", if names.is_empty() { "" } else { ", " })?;
        }
        self.out.write_all(b"]")
    }

    fn float(&mut self, number: impl zmij::Float + Into<f64> + Copy) -> io::Result<()> {
        if let Some(name) = non_finite(number.into()) {
            return json::string(self.out, name);
        }
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(number);
        let Some((digits, exponent)) = text.split_once('e') else { return self.out.write_all(text.as_bytes()) };
        // YAML 1.1 takes it for text unless it has a point and the exponent has a sign.
        let point = if digits.contains('.') { "" } else { ".0" };
        let sign = if exponent.starts_with(['-', '+']) { "" } else { "+" };
        write!(self.out, "{digits}{point}e{sign}{exponent}")
    }

    fn string(&mut self, text: &str) -> io::Result<()> {
        if is_plain(text) {
            return self.out.write_all(text.as_bytes());
        }
        self.scratch.clear();
        push_quoted(&mut self.scratch, text);
        self.out.write_all(self.scratch.as_bytes())
    }
}

/// Whether every YAML reader takes `text` for text, without quotes.
fn is_plain(text: &str) -> bool {
    const WORDS: [&str; 7] = ["null", "true", "false", "yes", "no", "on", "off"];
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '/' | '-' | ' '))
        && !text.ends_with(' ')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

#[cfg(test)]
mod tests {
    use super::is_plain;

    #[test]
    fn text_that_looks_like_something_else_is_quoted() {
        for text in ["", "No", "NULL", "12", "1e3", "a: b", "a #b", "- a", "a ", "*a", "a,b", "a\n"] {
            assert!(!is_plain(text), "{text:?}");
        }
        assert!(is_plain("Emerald Coast") && is_plain("Dust54.lef") && is_plain("größe"));
    }
}
