//! YAML as a person would write it, and adding entries to a text without touching the rest.

#[cfg(feature = "cli")]
use crate::schema::yaml::{Kind, Node};

pub(super) const LINE_LENGTH: usize = 100;

/// In hex, unless it is one digit.
pub(super) fn offset(number: u64) -> String {
    if number < 10 { number.to_string() } else { format!("{number:#X}") }
}

#[derive(Clone, Debug)]
#[cfg(feature = "cli")]
pub(crate) enum Yaml {
    Text(String),
    /// Written as it is, such as a number.
    Raw(String),
    /// On one line, if it fits there.
    Map(Vec<(String, Yaml)>),
    /// A line for each entry.
    Block(Vec<(String, Yaml)>),
}

#[cfg(feature = "cli")]
impl Yaml {
    pub(crate) fn text(text: impl ToString) -> Yaml {
        Yaml::Text(text.to_string())
    }

    pub(crate) fn map<'k>(entries: impl IntoIterator<Item = (&'k str, Yaml)>) -> Yaml {
        Yaml::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    pub(super) fn flow(&self) -> String {
        match self {
            Yaml::Text(text) => scalar(text, true),
            Yaml::Raw(text) => text.clone(),
            Yaml::Map(entries) | Yaml::Block(entries) if entries.is_empty() => "{}".to_owned(),
            Yaml::Map(entries) | Yaml::Block(entries) => format!("{{ {} }}", flow_entries(entries)),
        }
    }
}

#[cfg(feature = "cli")]
fn flow_entries(entries: &[(String, Yaml)]) -> String {
    Vec::from_iter(entries.iter().map(|(key, value)| format!("{key}: {}", value.flow()))).join(", ")
}

/// The lines of a map's entries. Keys are written as they are.
#[cfg(feature = "cli")]
pub(super) fn block(entries: &[(String, Yaml)], indent: usize) -> String {
    let mut text = String::new();
    for (index, (key, value)) in entries.iter().enumerate() {
        let flow = value.flow();
        let rest = match value {
            Yaml::Text(text) => format!(" {}\n", scalar(text, false)),
            Yaml::Map(inner) if indent + key.len() + 2 + flow.len() > LINE_LENGTH => {
                format!("\n{}", block(inner, indent + 2))
            }
            Yaml::Block(inner) if !inner.is_empty() => format!("\n{}", block(inner, indent + 2)),
            _ => format!(" {flow}\n"),
        };
        if index > 0 && indent <= 2 && matches!(value, Yaml::Block(_)) {
            text.push('\n');
        }
        text += &format!("{:indent$}{key}:{rest}", "");
    }
    text
}

/// `text` with `entries` added to the end of `map`, which is one of its nodes. Comments and layout stay as they are.
#[cfg(feature = "cli")]
pub(crate) fn with_entries(text: &str, map: &Node, entries: &[(String, Yaml)]) -> String {
    let (start, end) = (map.span.start as usize, map.span.end as usize);
    let last = map.as_map().and_then(<[_]>::last);
    if let Some(indent) = empty_block(text, map).filter(|_| !entries.is_empty()) {
        let end = start + "{}".len();
        let line_end = text[end..].find('\n').map_or(text.len(), |newline| end + newline);
        let (head, comment, rest) =
            (text[..start].trim_end(), &text[end..line_end], &text[text.len().min(line_end + 1)..]);
        return format!("{head}{comment}\n{}{rest}", block(entries, indent + 2));
    }
    let (at, added) = match last {
        _ if entries.is_empty() => (0, String::new()),
        Some((key, _)) if !text[start..].starts_with('{') => {
            let key = key.span.start as usize;
            let indent = key - text[..key].rfind('\n').map_or(0, |newline| newline + 1);
            let at = key + entry_length(&text[key..], indent);
            let spaced = indent <= 2 && matches!(entries[0].1, Yaml::Block(_));
            let newlines = usize::from(!text[..at].ends_with('\n')) + usize::from(spaced);
            (at, "\n".repeat(newlines) + &block(entries, indent))
        }
        _ if map.is_null() => (end, format!(" {{ {} }}", flow_entries(entries))),
        _ => {
            let inside = &text[..start + text[start..end.max(start + 1)].rfind('}').unwrap_or(1)];
            match last {
                // Before the entries' end there may be a comment, and after it a comma.
                Some((_, value)) => (value.span.end as usize, format!(", {}", flow_entries(entries))),
                None => (inside.len(), format!(" {} ", flow_entries(entries))),
            }
        }
    };
    format!("{}{added}{}", &text[..at], &text[at..])
}

/// Like [`with_entries`], but after the first `position` of the map's entries.
#[cfg(feature = "cli")]
pub(super) fn with_entries_at(text: &str, map: &Node, position: usize, entries: &[(String, Yaml)]) -> String {
    let known = map.as_map().unwrap_or_default();
    let Some((first, _)) = known.first().filter(|_| position == 0) else {
        let before = Node { kind: Kind::Map(known[..position].to_vec()), span: map.span };
        return with_entries(text, if known.is_empty() { map } else { &before }, entries);
    };
    let key = first.span.start as usize;
    if text[map.span.start as usize..].starts_with('{') {
        return format!("{}{}, {}", &text[..key], flow_entries(entries), &text[key..]);
    }
    // The comments above the first entry are about it.
    let line = text[..key].rfind('\n').map_or(0, |newline| newline + 1);
    let comments = text[..line].split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with('#'));
    let at = line - comments.map(str::len).sum::<usize>();
    format!("{}{}{}", &text[..at], block(entries, key - line), &text[at..])
}

/// Where `map` is the `{}` of a line such as `fields: {}`, that line's indent.
#[cfg(feature = "cli")]
fn empty_block(text: &str, map: &Node) -> Option<usize> {
    let (before, rest) = text.split_at(map.span.start as usize);
    let (line, after) =
        (before.rsplit('\n').next()?, rest.strip_prefix("{}")?.lines().next().unwrap_or_default().trim());
    let is_key = line.trim().strip_suffix(':')?.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_key && (after.is_empty() || after.starts_with('#'))).then(|| line.len() - line.trim_start().len())
}

/// The length of the lines of the entry that `text` starts with, whose key is `indent` columns in.
#[cfg(feature = "cli")]
fn entry_length(text: &str, indent: usize) -> usize {
    let (mut seen, mut length) = (0, 0);
    for line in text.split_inclusive('\n') {
        let words = line.trim_start();
        let is_inside = seen == 0 || line.len() - words.len() > indent || words.starts_with(['}', ']']);
        seen += line.len();
        match words.chars().next() {
            None => {}
            Some(_) if is_inside => length = seen,
            Some('#') => {}
            Some(_) => break,
        }
    }
    length
}

/// Text as YAML: in quotes only if it would otherwise be read as something else.
pub(super) fn scalar(text: &str, in_braces: bool) -> String {
    let breaks_braces = in_braces && text.contains([',', '[', ']', '{', '}', '?', ':']);
    let is_plain = text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !text.ends_with([':', ' '])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(char::is_control)
        && !breaks_braces
        && !["null", "true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    // Every JSON string is a YAML string too.
    if is_plain { text.into() } else { serde_json::Value::from(text).to_string() }
}
