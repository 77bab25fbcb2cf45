//! The text of a value that has no parts, written and read back.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Content, Snapshot};
use crate::bytes::encoding::push_hex;
use crate::ir::in_range;
use crate::value::Kind;
use crate::value::text::{self, push_quoted};

/// Words that are values of their own, so that an enum's name cannot be one.
const RESERVED: [&str; 6] = ["null", "true", "false", "NaN", "Infinity", "error"];
const USUAL_NAN: u32 = 0x7FC0_0000;

/// Why some text is not what it should be.
pub(in crate::compare) type Complaint = Cow<'static, str>;

/// A struct or an array is taken to be empty.
pub(in crate::compare) fn push_scalar(line: &mut String, kind: &Kind) {
    match *kind {
        Kind::F32(number) if number.is_nan() && number.to_bits() != USUAL_NAN => {
            _ = write!(line, "NaN(0x{:08x})", number.to_bits());
        }
        Kind::F64(number) if number.is_nan() => _ = write!(line, "NaN(0x{:016x})", number.to_bits()),
        Kind::F64(number) => {
            let start = line.len();
            text::push_scalar(line, kind);
            if !line[start..].parse::<f32>().is_ok_and(|narrow| f64::from(narrow) == number) {
                line.push_str("f64");
            }
        }
        Kind::Enum { name: Some(name), .. } if RESERVED.contains(&name) => push_quoted(line, name),
        Kind::Enum { name: Some(name), .. } => push_name(line, name),
        Kind::Bytes(ref bytes) => push_bytes(line, bytes),
        Kind::Flags { ref names, rest, .. } => {
            line.push('(');
            for name in names {
                push_name(line, name);
                line.push_str(" | ");
            }
            match rest {
                0 => line.truncate(line.len() - if names.is_empty() { 0 } else { 3 }),
                rest => line.push_str(itoa::Buffer::new().format(rest)),
            }
            line.push(')');
        }
        Kind::Error(ref error) => {
            line.push_str("error ");
            push_quoted(line, &error.message);
        }
        Kind::Array => line.push_str("[]"),
        Kind::Struct | Kind::Map => line.push_str("{}"),
        _ => text::push_scalar(line, kind),
    }
}

impl Snapshot {
    pub(in crate::compare) fn parse_scalar(&mut self, text: &str) -> Result<Content, Complaint> {
        let inside = |open: &str, close: char| text.strip_prefix(open)?.strip_suffix(close);
        Ok(match text {
            "null" => Content::Null,
            "true" | "false" => Content::Bool(text == "true"),
            "[]" | "{}" => Content::Group(self.add_group(text == "[]")),
            "NaN" => Content::F32(f32::from_bits(USUAL_NAN)),
            "Infinity" => Content::F32(f32::INFINITY),
            "-Infinity" => Content::F32(f32::NEG_INFINITY),
            _ if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => number(text).or_else(|complaint| {
                let digits = text.parse().map(|n: i128| n.to_string()).or(text.parse().map(|n: u128| n.to_string()));
                digits.map(|digits| Content::BigInt(self.intern(&digits))).map_err(|_| complaint)
            })?,
            _ if text.starts_with('"') => Content::Text(self.intern(&whole_text(text)?)),
            _ if text.starts_with('<') => self.add_bytes(bytes(text)?),
            _ if text.starts_with("error \"") => Content::Error(self.intern(&whole_text(&text["error ".len()..])?)),
            _ => match (inside("NaN(0x", ')'), inside("(", ')'), take_name(text)?) {
                (Some(bits), ..) => not_a_number(bits).ok_or_else(|| format!("`{text}` is not a NaN"))?,
                (_, Some(flags), _) => self.parse_flags(flags)?,
                (.., Some((name, ""))) => Content::Symbol(self.intern(&name)),
                _ => return Err("this is not a value".into()),
            },
        })
    }

    fn parse_flags(&mut self, mut text: &str) -> Result<Content, Complaint> {
        let mut names = Vec::new();
        while let Some((name, after)) = take_name(text)? {
            names.push(self.intern(&name));
            text = after.strip_prefix(" | ").unwrap_or(after);
        }
        let rest =
            if text.is_empty() { 0 } else { text.parse().map_err(|_| "expected flags, such as `(a | b | 16)`")? };
        Ok(Content::Flags(self.flags.insert_full((names, rest)).0))
    }
}

pub(super) fn push_bytes(line: &mut String, bytes: &[u8]) {
    line.push('<');
    push_hex(line, bytes, "");
    line.push('>');
}

/// Adds a name as it is if that is a word, and else in quotes.
pub(in crate::compare) fn push_name(line: &mut String, name: &str) {
    if !name.is_empty() && word_length(name) == name.len() && name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        line.push_str(name);
    } else {
        push_quoted(line, name);
    }
}

/// Any character beyond ASCII counts, since which of them are letters changes with Unicode's version.
fn word_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()).count()
}

/// The word or the quoted text that `text` starts with, and what follows it.
pub(in crate::compare) fn take_name(text: &str) -> Result<Option<(Cow<'_, str>, &str)>, Complaint> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (word, rest) = text.split_at(word_length(text));
        return Ok((!word.is_empty()).then_some((word.into(), rest)));
    };
    let mut name = String::new();
    let mut chars = quoted.chars();
    loop {
        name.push(match chars.next().ok_or("the closing quote is missing")? {
            '"' => return Ok(Some((name.into(), chars.as_str()))),
            '\\' => unescape(&mut chars).ok_or("this text has an unknown escape")?,
            c => c,
        });
    }
}

fn unescape(chars: &mut std::str::Chars) -> Option<char> {
    let digits = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        c @ ('"' | '\\') => return Some(c),
        'x' => 2,
        'u' => 4,
        _ => return None,
    };
    char::from_u32((0..digits).try_fold(0, |code, _| Some(code << 4 | chars.next()?.to_digit(16)?))?)
}

/// A quoted text with nothing after it.
pub(super) fn whole_text(text: &str) -> Result<Cow<'_, str>, Complaint> {
    match take_name(text)? {
        Some((text, "")) => Ok(text),
        _ => Err("expected nothing after the closing quote".into()),
    }
}

pub(in crate::compare) fn bytes(text: &str) -> Result<Vec<u8>, Complaint> {
    let digits = text.strip_prefix('<').and_then(|text| text.strip_suffix('>'));
    let digit = |byte: Option<&u8>| char::from(*byte?).to_digit(16);
    let byte = |pair: &[u8]| Some((digit(pair.first())? << 4 | digit(pair.get(1))?) as u8);
    let bytes = digits.and_then(|digits| digits.as_bytes().chunks(2).map(byte).collect());
    bytes.ok_or("expected pairs of hex digits between `<` and `>`".into())
}

fn number(text: &str) -> Result<Content, Complaint> {
    let parsed = match text.strip_suffix("f64") {
        Some(digits) => digits.parse().ok().map(Content::F64),
        None if text.contains(['.', 'e']) => text.parse().ok().map(Content::F32),
        None => text.parse().ok().filter(|&value| in_range(value)).map(Content::integer),
    };
    parsed.ok_or("expected a float, or an integer of at most 128 bits".into())
}

fn not_a_number(bits: &str) -> Option<Content> {
    match bits.len() {
        8 => Some(f32::from_bits(u32::from_str_radix(bits, 16).ok()?)).filter(|n| n.is_nan()).map(Content::F32),
        _ => Some(f64::from_bits(u64::from_str_radix(bits, 16).ok()?)).filter(|n| n.is_nan()).map(Content::F64),
    }
}
