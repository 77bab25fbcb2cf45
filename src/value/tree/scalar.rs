//! What a value with no parts can be taken for.
//!
//! Only the schema knows what a scalar is meant to be: `0011` may be a number, text or two bytes, and a 64-bit id
//! may come in quotes. So text is read as a number on request, and a number from a source keeps its spelling.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Content, Tree};
use crate::bytes::encoding::to_hex;
use crate::bytes::text_file::integer;
use crate::error::{DataError, ErrorDetails};
use crate::value::Kind;

/// A longer text is not quoted in a message.
const LONGEST_QUOTED: usize = 60;

impl Content {
    /// What a scalar that is written with no quotes stands for, unless that is text or null.
    pub(crate) fn of_word(word: &str) -> Option<Content> {
        let digits = word.strip_prefix('-').unwrap_or(word);
        match word {
            "true" | "false" => Some(Content::Bool(word == "true")),
            _ if !digits.starts_with(|c: char| c.is_ascii_digit()) => None,
            _ if !digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                // Rounding twice goes wrong only from halfway between two `f32`s, or among the subnormal ones.
                let wide: f64 = word.parse().ok()?;
                let is_safe = wide.to_bits() & 0x0FFF_FFFF != 0 && (wide as f32).is_normal();
                let is_exact = f64::from(wide as f32) == wide;
                Some(Content::Decimal(if is_safe || is_exact { wide as f32 } else { word.parse().ok()? }, wide))
            }
            _ if digits.len() == word.len() => word.parse().ok().map(Content::Natural),
            // `-0` stays text, which is read as an integer or as a float with its sign.
            _ => word.parse().ok().filter(|&value| value < 0).map(Content::Negative),
        }
    }
}

impl<'t> Tree<'t> {
    /// A tree keeps no numbers for the names of enums and flags: those read as 0.
    pub(crate) fn kind(self) -> Kind<'t> {
        let buf = self.buf;
        match self.content() {
            Content::Null => Kind::Null,
            Content::Bool(truth) => Kind::Bool(truth),
            Content::Negative(value) => Kind::Int(value.into()),
            Content::Natural(value) => Kind::Int(value.into()),
            Content::BigInt(digits) => Kind::BigInt(buf.text(digits).into()),
            Content::F32(number) => Kind::F32(number),
            Content::F64(number) | Content::Decimal(_, number) => Kind::F64(number),
            Content::Text(_) | Content::Verbatim(..) => Kind::Text(self.as_text().unwrap_or_default().into()),
            Content::Symbol(name) => Kind::Enum { value: 0, name: Some(buf.text(name)) },
            Content::Bytes(bytes) => Kind::Bytes(buf.bytes[bytes].as_slice().into()),
            Content::Flags(flags) => {
                let (names, rest) = &buf.flags[flags];
                Kind::Flags { names: names.iter().map(|&name| buf.text(name)).collect(), rest: *rest, value: 0 }
            }
            Content::Error(message) => Kind::Error(placeless_error(buf.text(message))),
            Content::Group(group) if buf.groups[group].is_array => Kind::Array,
            Content::Group(_) => Kind::Struct,
        }
    }

    /// Text, or an enum's name.
    pub(crate) fn as_text(self) -> Option<&'t str> {
        match self.content() {
            Content::Text(text) | Content::Symbol(text) => Some(self.buf.text(text)),
            Content::Verbatim(start, end) => Some(self.buf.verbatim(start, end)),
            _ => None,
        }
    }

    pub(crate) fn as_bytes(self) -> Option<&'t [u8]> {
        if let Content::Bytes(bytes) = self.content() { Some(&self.buf.bytes[bytes]) } else { None }
    }

    /// How any scalar is written, even `12` or `NULL`; none where nothing is.
    pub(crate) fn spelling(self) -> Option<Cow<'t, str>> {
        let span = self.span();
        let written = self.buf.source.get(span.start as usize..span.end as usize).filter(|text| !text.is_empty());
        Some(match (self.content(), written) {
            (Content::Text(_) | Content::Symbol(_) | Content::Verbatim(..), _) => self.as_text()?.into(),
            (Content::BigInt(digits), _) => self.buf.text(digits).into(),
            (Content::Group(_) | Content::Flags(_) | Content::Error(_), _) => return None,
            // It is written as the name of a file.
            (Content::Bytes(_), Some(_)) => return None,
            (Content::Null, Some(word)) if word != "~" && !word.eq_ignore_ascii_case("null") => return None,
            (_, Some(word)) => word.into(),
            (Content::Null, None) => "null".into(),
            (Content::Bool(truth), None) => truth.to_string().into(),
            (Content::Negative(_) | Content::Natural(_), None) => self.as_int()?.to_string().into(),
            (Content::F32(number), None) => zmij::Buffer::new().format(number).to_owned().into(),
            (Content::F64(number) | Content::Decimal(_, number), None) => {
                zmij::Buffer::new().format(number).to_owned().into()
            }
            (Content::Bytes(_), None) => to_hex(self.as_bytes()?, "").into(),
        })
    }

    /// An integer, or text such as `-12`, `1_000`, `0x1F`, `0b01` or `0o7`.
    pub(crate) fn as_int(self) -> Option<i128> {
        match self.content() {
            Content::Negative(value) => Some(value.into()),
            Content::Natural(value) => Some(value.into()),
            Content::BigInt(digits) => integer(self.buf.text(digits)),
            _ => integer(self.as_text()?),
        }
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        match (self.content(), self.as_text()) {
            (Content::Bool(truth), _) => Some(truth),
            (_, Some("true" | "True" | "TRUE")) => Some(true),
            (_, Some("false" | "False" | "FALSE")) => Some(false),
            _ => None,
        }
    }

    /// The nearest `f64` to any number.
    pub(crate) fn as_f64(self) -> Option<f64> {
        match self.content() {
            Content::F64(number) | Content::Decimal(_, number) => Some(number),
            // 0.1 is 0.1 at either width.
            Content::F32(number) => zmij::Buffer::new().format(number).parse().ok(),
            _ => self.as_text().and_then(float).or_else(|| Some(self.as_int()? as f64)),
        }
    }

    /// The nearest `f32` to any number.
    pub(crate) fn as_f32(self) -> Option<f32> {
        match self.content() {
            Content::F32(number) | Content::Decimal(number, _) => Some(number),
            Content::F64(number) => Some(number as f32),
            _ => self.as_text().and_then(float).or_else(|| Some(self.as_int()? as f32)),
        }
    }

    /// The path of a `{"$ref": PATH}`.
    pub(crate) fn reference(self) -> Option<&'t str> {
        self.get("$ref").map(|path| path.as_text().unwrap_or_default())
    }

    /// What a message calls it, after "found".
    pub(crate) fn describe(self) -> String {
        match self.spelling().as_deref() {
            _ if self.is_list() => "a list".into(),
            _ if self.is_map() => "a map".into(),
            _ if self.as_bytes().is_some() => "bytes".into(),
            None | Some("") => "nothing".into(),
            Some(text) if text.len() > LONGEST_QUOTED || text.contains('\n') => "a long text".into(),
            Some(text) => format!("`{text}`"),
        }
    }
}

/// A decimal number, or one that is not finite as JSON or YAML spells it.
fn float<F: std::str::FromStr>(text: &str) -> Option<F> {
    match text {
        "NaN" | "nan" | "Infinity" | "inf" | "-Infinity" | "-inf" => text.parse().ok(),
        _ if text.trim_start_matches(['+', '-', '.']).starts_with(|c: char| c.is_ascii_digit()) => {
            text.replace('_', "").parse().ok()
        }
        _ if [".inf", "+.inf", "-.inf", ".nan"].iter().any(|word| word.eq_ignore_ascii_case(text)) => {
            text.replace('.', "").parse().ok()
        }
        _ => None,
    }
}

fn placeless_error(message: &str) -> DataError {
    DataError(Arc::new(ErrorDetails {
        path: String::new(),
        message: message.to_owned(),
        help: None,
        offset: 0,
        length: 0,
        within: None,
        excerpt: (0, Vec::new()),
        span: None,
    }))
}
