//! Values as short texts for people, with nothing in them that a terminal would act on.

pub(crate) mod buffer;
pub(crate) mod digits;
pub(crate) mod json;

use std::borrow::Cow;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::bytes::encoding::push_hex;
use crate::value::Kind;

/// Control characters, and the invisible ones that break or reorder a line.
pub(crate) fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Such text needs no closer look for what to escape.
#[inline]
pub(crate) fn is_printable_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

#[inline]
pub(crate) fn escaped(text: &str) -> Cow<'_, str> {
    if is_printable_ascii(text) { text.into() } else { escaped_unless_plain(text) }
}

fn escaped_unless_plain(text: &str) -> Cow<'_, str> {
    if !text.contains(needs_escape) {
        return text.into();
    }
    let mut safe = String::new();
    text.chars().for_each(|c| push_char(&mut safe, c));
    safe.into()
}

/// Adds `text` in double quotes. The escapes are also those of YAML.
pub(crate) fn push_quoted(line: &mut String, text: &str) {
    line.push('"');
    let mut written = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| matches!(c, '"' | '\\') || needs_escape(c)) {
        line.push_str(&text[written..at]);
        written = at + c.len_utf8();
        if matches!(c, '"' | '\\') {
            line.push('\\');
        }
        push_char(line, c);
    }
    line.push_str(&text[written..]);
    line.push('"');
}

fn push_char(line: &mut String, c: char) {
    match c {
        '\n' => line.push_str("\\n"),
        '\r' => line.push_str("\\r"),
        '\t' => line.push_str("\\t"),
        c if c.is_control() => _ = write!(line, "\\x{:02x}", u32::from(c)),
        c if needs_escape(c) => _ = write!(line, "\\u{:04x}", u32::from(c)),
        c => line.push(c),
    }
}

/// The name of a float that has no digits.
#[inline]
pub(crate) fn non_finite(number: f64) -> Option<&'static str> {
    match number {
        _ if number.is_finite() => None,
        f64::INFINITY => Some("Infinity"),
        f64::NEG_INFINITY => Some("-Infinity"),
        _ => Some("NaN"),
    }
}

/// Adds a value that has no parts, whole and on one line. Others add nothing.
#[inline]
pub(crate) fn push_scalar(line: &mut String, kind: &Kind) {
    match kind {
        Kind::Null => line.push_str("null"),
        Kind::Bool(truth) => line.push_str(if *truth { "true" } else { "false" }),
        Kind::Int(value) | Kind::Enum { value, name: None } => match i64::try_from(*value) {
            Ok(narrow) => line.push_str(itoa::Buffer::new().format(narrow)),
            Err(_) => line.push_str(itoa::Buffer::new().format(*value)),
        },
        Kind::BigInt(digits) => line.push_str(digits),
        Kind::F32(number) => push_float(line, *number),
        Kind::F64(number) => push_float(line, *number),
        Kind::Text(text) => push_quoted(line, text),
        Kind::Bytes(bytes) => push_hex(line, bytes, " "),
        Kind::Enum { name: Some(name), .. } => line.push_str(&escaped(name)),
        Kind::Flags { names, rest, .. } => push_flags(line, names, *rest),
        Kind::Ref(path) => _ = write!(line, "back to {}", escaped(path)),
        Kind::Error(error) => _ = write!(line, "error: {}", escaped(&error.message)),
        Kind::Struct | Kind::Array | Kind::Map => {}
    }
}

fn push_float(line: &mut String, number: impl zmij::Float + Into<f64> + Copy) {
    match non_finite(number.into()) {
        Some(name) => line.push_str(name),
        None => line.push_str(zmij::Buffer::new().format_finite(number)),
    }
}

fn push_flags(line: &mut String, names: &[&str], rest: i128) {
    line.push_str(&escaped(&names.join(" | ")));
    match (names.is_empty(), rest) {
        (true, 0) => line.push('0'),
        (false, 0) => {}
        (true, _) => _ = write!(line, "{rest:#X}"),
        (false, _) => _ = write!(line, " | {rest:#X}"),
    }
}

/// How many columns of a terminal `text` takes.
#[inline]
pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// `1 item`, `2 items`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rows of cells as aligned lines. The first `numeric` columns are aligned to the right.
pub(crate) fn table<const N: usize>(rows: &[[String; N]], numeric: usize) -> String {
    let widths: [usize; N] = std::array::from_fn(|at| rows.iter().map(|row| width(&row[at])).max().unwrap_or(0));
    let mut lines = String::new();
    for row in rows {
        let start = lines.len();
        for (at, cell) in row.iter().enumerate() {
            let fill = " ".repeat(widths[at] - width(cell));
            lines.extend(if at < numeric { [&fill, cell, "  "] } else { [cell, &fill, "  "] });
        }
        lines.truncate(start + lines[start..].trim_end().len());
        lines.push('\n');
    }
    lines
}

/// Levels deeper than this are indented no further, so that the size of a long linked list's
/// text is linear in its length.
pub(crate) const DEEPEST_INDENT: usize = 64;

/// A line break and the indentation of a value at `depth`.
#[inline]
pub(crate) fn new_line(depth: usize) -> &'static [u8] {
    static LINE: [u8; 1 + 2 * DEEPEST_INDENT] = {
        let mut line = [b' '; 1 + 2 * DEEPEST_INDENT];
        line[0] = b'\n';
        line
    };
    &LINE[..1 + 2 * depth.min(DEEPEST_INDENT)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_reaches_the_terminal_raw() {
        assert_eq!(escaped("a\x1b[2J\u{9b}\u{202e}é\n"), r"a\x1b[2J\x9b\u202eé\n");
    }

    #[test]
    fn tables_align_wide_characters() {
        let rows = [["1", "名前", "a"], ["10", "id", ""]].map(|row| row.map(String::from));
        assert_eq!(table(&rows, 1), " 1  名前  a\n10  id\n");
    }
}
