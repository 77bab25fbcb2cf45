//! Knows what column titles mean, and how numbers are written in cells.

use crate::author::import::regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Offset,
    Length,
    Type,
    Name,
    Count,
    Value,
    Mask,
    Bit,
    Doc,
}

impl Column {
    pub(super) fn from_title(title: &str) -> Option<Self> {
        let title = regex!(r"\(.*\)|[*`:]").replace_all(title, "").trim().to_lowercase();
        let title = regex!(r"^(?:field|data|member|byte|hex|file) | in bytes$| (?:in )?(?:hex|dec)(?:imal|adecimal)?$")
            .replace_all(&title, "");
        Some(match &*title {
            "offset" | "offs" | "off" | "ofs" | "address" | "addr" | "position" | "pos" | "start" => Self::Offset,
            "length" | "len" | "size" | "bytes" | "width" => Self::Length,
            "type" | "datatype" | "format" => Self::Type,
            "name" | "field" | "member" | "variable" | "identifier" | "label" | "constant" | "symbol" => Self::Name,
            "count" | "elements" => Self::Count,
            "value" | "id" | "code" => Self::Value,
            "mask" | "flag" => Self::Mask,
            "bit" => Self::Bit,
            "description" | "desc" | "comment" | "comments" | "note" | "notes" | "meaning" | "purpose" | "remarks"
            | "details" | "content" | "contents" | "info" | "information" | "more information" => Self::Doc,
            // "C99 type", "Kaitai type".
            other if other.split(' ').count() == 2 && other.ends_with(" type") => Self::Type,
            _ => return None,
        })
    }
}

/// Whether these cells are a table's titles: two or more known ones, and no number.
pub(super) fn is_header(cells: &[impl AsRef<str>]) -> bool {
    let known = cells.iter().filter_map(|cell| Column::from_title(cell.as_ref())).count();
    known >= 2 && 2 * known >= cells.len() && cells.iter().all(|cell| number(cell.as_ref(), 10).is_none())
}

/// Reads `0x1C`, `$1C`, `1Ch` or digits in `radix`, with an optional sign, unit or remark.
pub(super) fn number(text: &str, radix: u32) -> Option<i128> {
    let pattern = regex!(r"(?i)^([-+]?)(0x|\$)?([0-9a-f]+)(h)?(?: *bytes?)?(?: *\(.*\))?$");
    let parts = pattern.captures(text.trim())?;
    let is_hex = parts.get(2).is_some() || parts.get(4).is_some() && text.starts_with(|c: char| c.is_ascii_digit());
    if parts.get(4).is_some() && !is_hex {
        return None;
    }
    let value = i128::from(u64::from_str_radix(&parts[3], if is_hex { 16 } else { radix }).ok()?);
    Some(if &parts[1] == "-" { -value } else { value }).filter(|&value| value >= i64::MIN.into())
}

/// The two ends of a range such as `0x04-0x07`. The second is empty in `0x04-`.
pub(super) fn range(cell: &str) -> Option<(&str, &str)> {
    let (_, [start, end]) = regex!(r"^([\w$]+) *(?:-|–|\.\.+) *([\w$]*)$").captures(cell)?.extract();
    Some((start, end))
}

/// The start of a range, or else the whole cell.
pub(super) fn range_start(cell: &str) -> &str {
    range(cell).map_or(cell, |(start, _)| start)
}

/// Whether a cell holds nothing, or only a mark that stands for nothing.
pub(super) fn is_blank(cell: &str) -> bool {
    cell.chars().all(|c| " -–—?.…".contains(c)) || cell.eq_ignore_ascii_case("n/a")
}
