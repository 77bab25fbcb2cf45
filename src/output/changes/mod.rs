//! Changes as lines for people, and as JSON.

#[cfg(feature = "cli")]
mod summary;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

#[cfg(feature = "cli")]
pub(crate) use self::summary::{Brevity, Tally, write_summary};
use crate::compare::diff::{Change, Op, Side};
use crate::compare::ranges::ByteRange;
use crate::output::theme::{FAINT, SYMBOL, paint};
use crate::value::text::json::quoted;
use crate::value::text::{counted, escaped, width};

const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();
/// Paths are padded to the longest one, but to no more than this.
const WIDEST_PATH: usize = 48;
/// How many ranges of one bytes value are shown, unless the caller says.
const USUAL_RANGES: usize = 4;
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
    write_lines(changes, USUAL_RANGES, colour, out)
}

/// Long bytes get a line for each range that differs, up to `most_ranges`.
fn write_lines(changes: &[Change], most_ranges: usize, colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let subject = |change: &Change, range: Option<&ByteRange>| match range {
        Some(range) => format!("{}[+0x{:X}]", change.path, range.offset),
        None => change.subject().to_owned(),
    };
    let widths =
        changes.iter().map(|change| width(&subject(change, change.ranges.iter().take(most_ranges).next_back())));
    let column = widths.filter(|&width| width <= WIDEST_PATH).max().unwrap_or(0);
    for change in changes {
        let (sign, style) = match change.op {
            Op::Changed | Op::Bytes => ('~', SYMBOL),
            Op::Added => ('+', NEW),
            Op::Removed => ('-', OLD),
            Op::Moved => ('>', SYMBOL),
        };
        let (shown, rest) = change.ranges.split_at(change.ranges.len().min(most_ranges));
        for range in shown.iter().map(Some).chain(shown.is_empty().then_some(None)) {
            let subject = subject(change, range);
            let fill = column.saturating_sub(width(&subject));
            write!(out, "{} {}{:fill$}  ", paint(colour, style, sign), escaped(&subject), "")?;
            let whole = || [&change.old, &change.new].map(|side| side.as_ref().map(Side::text));
            match range.map_or_else(whole, |range| range.texts().map(Some)) {
                [Some(old), _] if change.op == Op::Moved => write!(out, "moved from [{old}]")?,
                [Some(old), Some(new)] => write!(out, "{} → {}", paint(colour, OLD, old), paint(colour, NEW, new))?,
                [old, new] => write!(out, "{}", paint(colour, style, old.or(new).unwrap_or_default()))?,
            }
            if let Some((offset, within)) = change.located() {
                let offset = offset + range.filter(|range| range.is_stored).map_or(0, |range| range.offset as u64);
                let within = within.map(|data| format!(" in {}", escaped(data))).unwrap_or_default();
                write!(out, "  {}", paint(colour, FAINT, format_args!("at 0x{offset:X}{within}")))?;
            }
            writeln!(out)?;
        }
        if let Some(last) = rest.last() {
            let size = counted(rest.iter().map(|range| range.lengths[0].max(range.lengths[1]) as u64).sum(), "byte");
            let (more, end) = (counted(rest.len() as u64, "more range"), last.offset + last.lengths[1]);
            writeln!(out, "  … and {more} of {}, with {size}, up to +0x{end:X}", escaped(&change.path))?;
        }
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
