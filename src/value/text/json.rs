//! JSON's own spelling of values, and its punctuation.

use std::io::{self, Write};
use std::sync::LazyLock;

use super::buffer::ROOM;
use super::{new_line, non_finite};
use crate::bytes::encoding::hex_digits;
use crate::value::Kind;

/// JSON text being written.
#[derive(Clone)]
pub(crate) struct Json<W> {
    pub(crate) out: W,
    pub(crate) compact: bool,
    pub(crate) depth: usize,
}

impl<W: Write> Json<W> {
    /// Writes a value that holds no others.
    #[inline(always)]
    pub(crate) fn scalar(&mut self, kind: &Kind) -> io::Result<()> {
        match kind {
            Kind::Bool(truth) => self.out.write_all(if *truth { b"true" } else { b"false" }),
            Kind::Int(value) | Kind::Enum { value, name: None } => integer(&mut self.out, *value),
            Kind::BigInt(digits) => self.out.write_all(digits.as_bytes()),
            Kind::F32(number) => float(&mut self.out, *number),
            Kind::F64(number) => float(&mut self.out, *number),
            Kind::Text(text) => string(&mut self.out, text),
            Kind::Bytes(bytes) => hex_string(&mut self.out, bytes),
            Kind::Enum { name: Some(name), .. } => string(&mut self.out, name),
            Kind::Flags { names, rest, .. } => self.flags(names, *rest),
            Kind::Ref(path) => self.open_marker("$ref", path).and_then(|()| self.close(false, false)),
            Kind::Error(error) => self.open_marker("$error", &error.message).and_then(|()| self.close(false, false)),
            _ => self.out.write_all(b"null"),
        }
    }

    /// Starts the object that stands in for a reference or an error. More members may follow.
    pub(crate) fn open_marker(&mut self, key: &str, text: &str) -> io::Result<()> {
        self.open(false)?;
        self.separate(true)?;
        self.key(key)?;
        string(&mut self.out, text)
    }

    fn flags(&mut self, names: &[&str], rest: i128) -> io::Result<()> {
        self.open(true)?;
        for (index, name) in names.iter().enumerate() {
            self.separate(index == 0)?;
            string(&mut self.out, name)?;
        }
        if rest != 0 {
            self.separate(names.is_empty())?;
            integer(&mut self.out, rest)?;
        }
        self.close(true, names.is_empty() && rest == 0)
    }

    #[inline]
    pub(crate) fn open(&mut self, is_array: bool) -> io::Result<()> {
        self.depth += 1;
        self.out.write_all(&[if is_array { b'[' } else { b'{' }])
    }

    #[inline(always)]
    pub(crate) fn close(&mut self, is_array: bool, is_empty: bool) -> io::Result<()> {
        self.depth -= 1;
        if !is_empty && !self.compact {
            self.out.write_all(new_line(self.depth))?;
        }
        self.out.write_all(&[if is_array { b']' } else { b'}' }])
    }

    #[inline(always)]
    pub(crate) fn separate(&mut self, is_first: bool) -> io::Result<()> {
        if !is_first {
            self.out.write_all(b",")?;
        }
        if self.compact { Ok(()) } else { self.out.write_all(new_line(self.depth)) }
    }

    pub(crate) fn key(&mut self, name: &str) -> io::Result<()> {
        string(&mut self.out, name)?;
        self.out.write_all(if self.compact { b":" } else { b": " })
    }
}

#[inline(always)]
fn integer(out: &mut impl Write, value: i128) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    // Narrower numbers are divided faster, and few values are wide.
    match i32::try_from(value) {
        Ok(small) => out.write_all(digits.format(small).as_bytes()),
        Err(_) if value > 0 => out.write_all(digits.format(value as u64).as_bytes()),
        Err(_) => out.write_all(digits.format(value as i64).as_bytes()),
    }
}

#[inline(always)]
fn float(out: &mut impl Write, number: impl zmij::Float + Into<f64> + Copy) -> io::Result<()> {
    match non_finite(number.into()) {
        Some(name) => string(out, name),
        None => out.write_all(zmij::Buffer::new().format_finite(number).as_bytes()),
    }
}

pub(crate) fn hex_string(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(b"\"")?;
    // Arithmetic, unlike a table, is done for many bytes at once.
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
    let mut digits = [[0; 2]; 128];
    for chunk in bytes.chunks(digits.len()) {
        digits.iter_mut().zip(chunk).for_each(|(pair, &byte)| *pair = [digit(byte >> 4), digit(byte & 15)]);
        out.write_all(digits[..chunk.len()].as_flattened())?;
    }
    out.write_all(b"\"")
}

/// The JSON of a value that holds no others.
pub(crate) fn of(kind: &Kind) -> String {
    let mut json = Json { out: Vec::new(), compact: true, depth: 0 };
    _ = json.scalar(kind);
    String::from_utf8(json.out).unwrap_or_default()
}

pub(crate) fn quoted(text: &str) -> String {
    of(&Kind::Text(text.into()))
}

/// Which bytes may start a character that needs an escape. 0xC2 starts the controls from U+0080 on.
static MAY_NEED_ESCAPE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte as u8, ..0x20 | b'"' | b'\\' | 0x7F | 0xC2);
        byte += 1;
    }
    table
};

/// Writes `text` in quotes, with every control character escaped.
pub(crate) fn string<W: Write + ?Sized>(out: &mut W, mut text: &str) -> io::Result<()> {
    out.write_all(b"\"")?;
    while let Some(at) = text.bytes().position(|byte| MAY_NEED_ESCAPE[usize::from(byte)]) {
        out.write_all(&text.as_bytes()[..at])?;
        let mut rest = text[at..].chars();
        match rest.next().unwrap_or_default() {
            c if c.is_ascii() || c.is_control() => escape(out, c as u8)?,
            c => write!(out, "{c}")?,
        }
        text = rest.as_str();
    }
    out.write_all(text.as_bytes())?;
    out.write_all(b"\"")
}

/// [`string`] for text that is known to be ASCII.
#[inline(never)]
pub(crate) fn ascii_string(out: &mut impl Write, mut text: &[u8]) -> io::Result<()> {
    out.write_all(b"\"")?;
    // A test that never stops early is done for many bytes at once.
    let is_plain = |block: &[u8; 16]| {
        block.iter().fold(true, |all, &byte| all & (byte >= b' ') & (byte != b'"') & (byte != b'\\') & (byte != 0x7F))
    };
    let is_plain = text.last_chunk().is_some_and(is_plain) && text.as_chunks().0.iter().all(is_plain);
    while !is_plain && let Some(at) = text.iter().position(|&byte| MAY_NEED_ESCAPE[usize::from(byte)]) {
        out.write_all(&text[..at])?;
        escape(out, text[at])?;
        text = &text[at + 1..];
    }
    out.write_all(text)?;
    out.write_all(b"\"")
}

/// With escapes of six bytes and the padding of the last, this much text fits the room of a buffer.
pub(crate) const SHORT_TEXT: usize = 16;

/// [`ascii_string`] for short text, with no branch on its bytes. It says how many it wrote.
#[inline(always)]
pub(crate) fn short_string(room: &mut [u8; ROOM], text: &[u8]) -> usize {
    /// What stands for each character, with its length in the last byte.
    static SPELLINGS: LazyLock<[[u8; 8]; 128]> = LazyLock::new(|| {
        std::array::from_fn(|code| {
            let mut spelling = [code as u8, 0, 0, 0, 0, 0, 0, 1];
            if MAY_NEED_ESCAPE[code] {
                let mut rest = &mut spelling[..];
                _ = escape(&mut rest, code as u8);
                spelling[7] = 8 - rest.len() as u8;
            }
            spelling
        })
    });
    let (spellings, mut used) = (&*SPELLINGS, 1);
    for &byte in text {
        let spelling = &spellings[usize::from(byte % 128)];
        room[used..][..8].copy_from_slice(spelling);
        used += usize::from(spelling[7]);
    }
    (room[0], room[used]) = (b'"', b'"');
    used + 1
}

/// Writes a quote, a backslash or a control character, all of which lie below U+0100.
#[inline]
fn escape<W: Write + ?Sized>(out: &mut W, code: u8) -> io::Result<()> {
    let [high, low] = hex_digits(code);
    match code {
        b'"' | b'\\' => out.write_all(&[b'\\', code]),
        b'\n' => out.write_all(b"\\n"),
        b'\r' => out.write_all(b"\\r"),
        b'\t' => out.write_all(b"\\t"),
        _ => out.write_all(&[b'\\', b'u', b'0', b'0', high, low]),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_character_reads_back() {
        let text: String = ('\0'..='\u{17f}').chain(['\u{2028}', '🎮']).collect();
        let mut json = Vec::new();
        super::string(&mut json, &text).unwrap();
        assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), text);
        assert!(!String::from_utf8(json).unwrap().contains(char::is_control));
    }
}
