//! The values of numbers, strings and f-strings.

use super::{Pair, Parsed, Rule, Snippet, next};
use crate::bytes::text_file;
use crate::error::source::Diagnostic;
use crate::ir::{self, FormatSpec};
use crate::schema::syntax::Piece;

impl Snippet<'_> {
    pub(super) fn integer(self, pair: &Pair) -> Parsed<i128> {
        text_file::integer(pair.as_str()).filter(|&value| ir::in_range(value)).ok_or_else(|| {
            Diagnostic::new(self.span(pair), format!("`{}` is not an integer that fits in 64 bits", pair.as_str()))
        })
    }

    pub(super) fn float(self, pair: &Pair) -> Parsed<f64> {
        let text = pair.as_str();
        text.replace('_', "").parse().map_err(|_| Diagnostic::new(self.span(pair), format!("`{text}` is not a number")))
    }

    /// The text of a run of strings, or of any part of one.
    pub(super) fn string(self, pair: Pair) -> Parsed<String> {
        let text = pair.as_str();
        match pair.as_rule() {
            Rule::strings | Rule::quoted => pair.into_inner().map(|part| self.string(part)).collect(),
            Rule::raw => Ok(text[1..text.len() - 1].to_owned()),
            Rule::brace => Ok(text[1..].to_owned()),
            Rule::escape => unescape(&text[1..]).map(String::from).ok_or_else(|| {
                Diagnostic::new(self.span(&pair), format!("unknown escape `{text}`"))
                    .with_help("write `\\\\` for a backslash, or use single quotes, which take no escapes")
            }),
            _ => Ok(text.to_owned()),
        }
    }

    pub(super) fn piece(self, pair: Pair) -> Parsed<Piece> {
        if pair.as_rule() != Rule::hole {
            return self.string(pair).map(Piece::Text);
        }
        let mut parts = pair.into_inner();
        let value = self.build_expr(next(&mut parts))?;
        let Some(spec) = parts.next() else { return Ok(Piece::Value(value, FormatSpec::default())) };
        self.native_only(&spec, "formats in f-strings", "remove the `:` and what follows it")?;
        let spec = format_spec(spec.as_str()).ok_or_else(|| {
            Diagnostic::new(self.span(&spec), format!("unknown format `{}`", spec.as_str()))
                .with_help("write a width, a precision and one of `d x X b o f`, each optional: `08X`, `.2f`")
        })?;
        Ok(Piece::Value(value, spec))
    }
}

/// The character for what follows a backslash.
fn unescape(code: &str) -> Option<char> {
    let numbered = |digits, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    match code.chars().next()? {
        'a' => Some('\x07'),
        'b' => Some('\x08'),
        't' => Some('\t'),
        'n' => Some('\n'),
        'v' => Some('\x0B'),
        'f' => Some('\x0C'),
        'r' => Some('\r'),
        'e' => Some('\x1B'),
        itself @ ('"' | '\'' | '\\') => Some(itself),
        'u' | 'x' => numbered(&code[1..], 16),
        _ => numbered(code, 8),
    }
}

fn format_spec(text: &str) -> Option<FormatSpec> {
    let style = text.chars().last().filter(|&last| "dxXbof".contains(last));
    let numbers = &text[..text.len() - usize::from(style.is_some())];
    if !numbers.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return None;
    }
    let (width, precision) = match numbers.split_once('.') {
        Some((width, precision)) => (width, Some(precision.parse().ok()?)),
        None => (numbers, None),
    };
    let zero_padded = width.starts_with('0');
    Some(FormatSpec { zero_padded, width: if width.is_empty() { 0 } else { width.parse().ok()? }, precision, style })
}
