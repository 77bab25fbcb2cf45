//! What a scan has found: as a short list with a strip chart, and as JSON.

use std::cmp::Reverse;
use std::fmt::Write;

use super::{Content, Described, Item, Texture};
use crate::value::text::json::quoted;
use crate::value::text::{counted, escaped, push_quoted, table};

/// How many texts and how many stretches the short list has, the longest ones.
const MOST_LISTED: usize = 12;
const CHARACTERS_SHOWN: usize = 60;
const CHART_WIDTH: usize = 72;
const LEGEND: [(char, &str); 7] = [
    ('·', "other"),
    ('_', "zeros"),
    ('▒', "high entropy"),
    ('≡', "records"),
    ('t', "text"),
    ('▓', "packed"),
    ('█', "file"),
];

/// An item's place in [`LEGEND`].
fn symbol(item: &Item) -> usize {
    match item.content {
        Content::Stretch(Texture::Zeros) => 1,
        Content::Stretch(Texture::Noise) => 2,
        Content::Stretch(Texture::Records(_)) => 3,
        Content::Text(_) => 4,
        Content::Stream { .. } => 5,
        Content::File { .. } => 6,
    }
}

/// A list of `{offset, size, kind}`, each with what else is known of it. Stretches are left out.
pub(crate) fn json(items: &[Item], data: &[u8], described: Option<&Described>) -> String {
    let object = |item: &Item| {
        let mut more = match &item.content {
            Content::File { summary: Some(summary), .. } => format!(", \"summary\": {}", quoted(summary)),
            Content::File { .. } => String::new(),
            Content::Stream { unpacked, .. } => format!(", \"unpacked_size\": {unpacked}"),
            Content::Text(encoding) => {
                let text = encoding.decode(&data[item.range.clone()]).unwrap_or_default();
                format!(", \"encoding\": \"{}\", \"text\": {}", encoding.name(), quoted(&text))
            }
            Content::Stretch(_) => return None,
        };
        more.extend(path(item, described).map(|path| format!(", \"path\": {}", quoted(&path))));
        let (offset, size, kind) = (item.range.start, item.range.len(), quoted(item.kind()));
        Some(format!("{{\"offset\": {offset}, \"size\": {size}, \"kind\": {kind}{more}}}"))
    };
    crate::author::json_list(items.iter().filter_map(object))
}

/// The chart, and a line for each file and stream, and for the longest texts and stretches or else for `all`.
pub(crate) fn list(items: &[Item], data: &[u8], described: Option<&Described>, all: bool) -> String {
    let (mut listed, mut left_out) = (Vec::new(), Vec::new());
    let groups = [(5..=6, None), (4..=4, Some("shorter text")), (1..=3, Some("shorter run"))];
    for (symbols, noun) in groups {
        let mut group = Vec::from_iter(items.iter().filter(|item| symbols.contains(&symbol(item))));
        if let Some(noun) = noun.filter(|_| !all && group.len() > MOST_LISTED) {
            group.sort_by_key(|item| Reverse(item.range.len()));
            left_out.push(counted(group.drain(MOST_LISTED..).len() as u64, noun));
        }
        listed.extend(group);
    }
    listed.sort_by_key(|item| (item.range.start, Reverse(item.range.end)));
    let row = |item: &&Item| {
        let place = path(item, described).map(|path| format!("in {path}"));
        let notes = Vec::from_iter(note(item, data).into_iter().chain(place)).join("  ");
        [format!("0x{:X}", item.range.start), item.range.len().to_string(), item.kind().into(), escaped(&notes).into()]
    };
    let heading = ["offset", "size", "kind", ""].map(String::from);
    let mut text = chart(items, data.len());
    match listed.is_empty() {
        true => text.push_str("nothing found\n"),
        false => text += &table(&Vec::from_iter([heading].into_iter().chain(listed.iter().map(row))), 2),
    }
    if !left_out.is_empty() {
        _ = writeln!(text, "and {}, which --all lists", left_out.join(" and "));
    }
    text
}

fn path(item: &Item, described: Option<&Described>) -> Option<String> {
    described?.path_at(0, item.range.start)
}

pub(crate) fn note(item: &Item, data: &[u8]) -> Option<String> {
    match &item.content {
        Content::File { summary, .. } => summary.clone(),
        Content::Stream { unpacked, .. } => Some(format!("unpacks to {}", counted(*unpacked as u64, "byte"))),
        Content::Text(encoding) => {
            let (text, mut line) = (encoding.decode(&data[item.range.clone()])?, String::new());
            let end = text.char_indices().nth(CHARACTERS_SHOWN).map_or(text.len(), |(at, _)| at);
            push_quoted(&mut line, &text[..end]);
            Some(format!("{line}{}  {}", if end < text.len() { "…" } else { "" }, encoding.name()))
        }
        Content::Stretch(Texture::Records(stride)) => Some(format!("of {stride} bytes each")),
        Content::Stretch(_) => None,
    }
}

/// Each cell shows a file or a stream if it holds one, and otherwise what fills the most of it.
fn chart(items: &[Item], size: usize) -> String {
    if size == 0 {
        return String::new();
    }
    let step = size.div_ceil(CHART_WIDTH);
    let mut cells = vec![[0; LEGEND.len()]; size.div_ceil(step)];
    for item in items.iter().filter(|item| items.len() == 1 || item.range.len() < size || symbol(item) < 6) {
        for (cell, index) in
            cells[item.range.start / step..item.range.end.div_ceil(step)].iter_mut().zip(item.range.start / step..)
        {
            let covered = item.range.end.min((index + 1) * step) - item.range.start.max(index * step);
            cell[symbol(item)] += if symbol(item) >= 5 { step + covered } else { covered };
        }
    }
    let fullest = |cell: &[usize; LEGEND.len()]| {
        (0..LEGEND.len()).filter(|&at| cell[at] * 3 > step).max_by_key(|&at| cell[at]).unwrap_or(0)
    };
    let symbols = Vec::from_iter(cells.iter().map(fullest));
    let used = (0..LEGEND.len()).rev().filter(|at| symbols.contains(at));
    let legend = Vec::from_iter(used.map(|at| format!("{} {}", LEGEND[at].0, LEGEND[at].1))).join("  ");
    let strip = String::from_iter(symbols.iter().map(|&at| LEGEND[at].0));
    format!("{strip}\n{legend}  ({} to a cell)\n\n", counted(step as u64, "byte"))
}
