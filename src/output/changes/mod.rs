//! Changes as lines for people, and as JSON.

#[cfg(feature = "cli")]
mod summary;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

#[cfg(feature = "cli")]
pub(crate) use self::summary::{Tally, write_summary};
use crate::compare::diff::{Change, Op, Side};
use crate::output::theme::{FAINT, SYMBOL, paint};
use crate::value::text::json::quoted;
use crate::value::text::{escaped, width};

const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();
/// Paths are padded to the longest one, but to no more than this.
const WIDEST_PATH: usize = 48;
/// How much of a whole struct or array is shown.
const LONGEST_OUTLINE: usize = 200;

impl Op {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Op::Changed => "changed",
            Op::Added => "added",
            Op::Removed => "removed",
            Op::Moved => "moved",
            Op::Bytes => "bytes",
        }
    }
}

impl Side {
    /// The value for people, on one line and cut short if it is long.
    pub(crate) fn text(&self) -> String {
        escaped(&self.text.as_deref().map_or_else(|| outline(&self.json), str::to_owned)).into_owned()
    }
}

impl Change {
    /// The side whose offset is reported: the new one, unless only the old one has bytes.
    fn located(&self) -> Option<(u64, Option<&str>)> {
        let locate = |side: &'_ Side| Some(side.range.as_ref()?.start);
        [&self.new, &self.old].into_iter().flatten().find_map(|side| Some((locate(side)?, side.within.as_deref())))
    }

    fn subject(&self) -> &str {
        if self.op == Op::Bytes && self.path.is_empty() { "(bytes)" } else { &self.path }
    }
}

/// Writes a line for each change: its path, the old and the new value, and its offset.
pub(crate) fn write_text(changes: &[Change], colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let widths = changes.iter().map(|change| width(change.subject()));
    let column = widths.filter(|&width| width <= WIDEST_PATH).max().unwrap_or(0);
    for change in changes {
        let (sign, style) = match change.op {
            Op::Changed | Op::Bytes => ('~', SYMBOL),
            Op::Added => ('+', NEW),
            Op::Removed => ('-', OLD),
            Op::Moved => ('>', SYMBOL),
        };
        let (path, fill) = (escaped(change.subject()), column.saturating_sub(width(change.subject())));
        write!(out, "{} {path}{:fill$}  ", paint(colour, style, sign), "")?;
        match [&change.old, &change.new].map(|side| side.as_ref().map(Side::text)) {
            [Some(old), _] if change.op == Op::Moved => write!(out, "moved from [{old}]")?,
            [Some(old), Some(new)] => write!(out, "{} → {}", paint(colour, OLD, old), paint(colour, NEW, new))?,
            [old, new] => write!(out, "{}", paint(colour, style, old.or(new).unwrap_or_default()))?,
        }
        if let Some((offset, within)) = change.located() {
            let within = within.map(|data| format!(" in {}", escaped(data))).unwrap_or_default();
            write!(out, "  {}", paint(colour, FAINT, format_args!("at 0x{offset:X}{within}")))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The start of some JSON, with spaces added and the quotes around names dropped.
fn outline(json: &str) -> String {
    let (mut line, mut rest) = (String::new(), json);
    while let Some(first) = rest.chars().next() {
        let mut is_escaped = false;
        let closes = |c: char| {
            let ends = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            ends
        };
        let length = match first {
            '"' => rest[1..].find(closes).map_or(rest.len(), |at| at + 2),
            '{' | '}' | '[' | ']' | ',' | ':' => 1,
            _ => rest.find([',', '}', ']']).unwrap_or(rest.len()),
        };
        let (token, after) = rest.split_at(length);
        if line.len() + length > LONGEST_OUTLINE {
            line.extend(token.chars().take(if length > 32 { 32 } else { 0 }));
            return line + "…";
        }
        line.push_str(if after.starts_with(':') { &token[1..length - 1] } else { token });
        line.extend(matches!(first, ',' | ':').then_some(' '));
        rest = after;
    }
    line
}

/// Writes each change as a JSON object on a line of its own, with commas between them.
/// Each names `file`, if that is given.
pub(crate) fn write_json(changes: &[Change], file: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    let file = file.map(|file| format!("\"file\": {}, ", quoted(file))).unwrap_or_default();
    for (index, change) in changes.iter().enumerate() {
        write!(out, "{}  {{{file}\"op\": \"{}\", ", if index > 0 { ",\n" } else { "" }, change.op.name())?;
        match change.located().filter(|_| change.op == Op::Bytes) {
            Some((offset, None)) => write!(out, "\"offset\": {offset}")?,
            Some((offset, Some(within))) => write!(out, "\"offset\": {offset}, \"within\": {}", quoted(within))?,
            None => write!(out, "\"path\": {}", quoted(&change.path))?,
        }
        if change.op == Op::Bytes && !change.path.is_empty() {
            write!(out, ", \"type\": {}", quoted(&change.path))?;
        }
        for (name, side) in [("old", &change.old), ("new", &change.new)] {
            side.iter().try_for_each(|side| write!(out, ", \"{name}\": {}", side.json))?;
        }
        out.write_all(b"}")?;
    }
    Ok(())
}
