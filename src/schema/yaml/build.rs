//! Builds the tree from the parser's events, within limits and with no recursion.

use std::borrow::Cow;
use std::iter::repeat_n;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::loose::{self, Gap};
use super::{Kind, Node, explain};
use crate::error::source::{Diagnostic, FileId, Span};

pub(crate) const MAX_BYTES: usize = 64 << 20;
pub(crate) const MAX_DEPTH: usize = 128;
/// How many keys and values a schema may have, and a tree of values in YAML.
const MAX_NODES: usize = 1_000_000;
pub(crate) const MAX_TREE_NODES: usize = 8_000_000;
/// The memory that the copies made for anchors and aliases may take.
const MAX_COPIED_BYTES: usize = 16 << 20;
/// How many spaces a loosely written text may lack.
const MAX_MISSING_SPACES: usize = 1 << 20;

const STANDARD_TAGS: &[&str] =
    &["str", "int", "float", "bool", "null", "seq", "map", "binary", "timestamp", "set", "omap", "pairs"];

/// Parses one YAML document. An empty text is a null.
pub(crate) fn parse(text: &str, file: FileId) -> Result<Node, Diagnostic> {
    build(text, &[], file, MAX_NODES)
}

/// Like [`parse`], but the spaces that older parsers do not demand may be missing.
pub(crate) fn parse_loosely(text: &str, file: FileId) -> Result<Node, Diagnostic> {
    parse(text, file).or_else(|error| {
        let gaps = loose::gaps(text);
        if !(1..=MAX_MISSING_SPACES).contains(&gaps.iter().map(|gap| gap.spaces).sum()) {
            return Err(error);
        }
        // A quote or a bracket that is never closed leaves gaps too, and the first error is the nearer to it.
        build(text, &gaps, file, MAX_NODES).map_err(|_| error)
    })
}

/// Like [`parse`], for a tree of values, which may be larger than a schema.
pub(crate) fn parse_values(text: &str, file: FileId) -> Result<Node, Diagnostic> {
    build(text, &[], file, MAX_TREE_NODES)
}

fn build(text: &str, gaps: &[Gap], file: FileId, most_nodes: usize) -> Result<Node, Diagnostic> {
    let start = Span { file, start: 0, end: 0 };
    if text.len() > MAX_BYTES {
        return Err(Diagnostic::new(
            start,
            format!("the text is larger than the fixed limit of {} MiB", MAX_BYTES >> 20),
        ));
    }
    let (filled, offsets) = fill(text, gaps);
    let mut builder = Builder { text, open: Vec::new(), anchors: FxHashMap::default(), copied: 0, root: None };
    let mut nodes = 0;
    for event in Parser::new_from_str(&filled) {
        let (event, range) = event.map_err(|error| {
            let in_flow = builder.open.last().is_some_and(|open| open.flow);
            explain::syntax_error(text, file, offsets.byte(error.marker()) as usize, error.info(), in_flow)
        })?;
        let start = offsets.byte(&range.start);
        let span = Span { file, start, end: offsets.byte(&range.end).max(start) };
        nodes += usize::from(matches!(event, Event::Scalar(..) | Event::SequenceEnd | Event::MappingEnd));
        if nodes > most_nodes {
            let message = format!("the YAML has more keys and values than the fixed limit of {most_nodes}");
            return Err(Diagnostic::new(span, message));
        }
        builder.event(event, span)?;
    }
    Ok(builder.root.unwrap_or(Node { kind: Kind::Null(String::new()), span: start }))
}

/// `text` with spaces in its gaps, and the way back from that.
fn fill<'t>(text: &'t str, gaps: &[Gap]) -> (Cow<'t, str>, Offsets) {
    let mut offsets = Offsets { bytes: Vec::new(), end: text.len() };
    if gaps.is_empty() && text.is_ascii() {
        return (text.into(), offsets);
    }
    let (mut filled, mut gaps) = (String::with_capacity(text.len()), gaps.iter().peekable());
    for (at, c) in text.char_indices() {
        let spaces = gaps.next_if(|gap| gap.at == at).map_or(0, |gap| gap.spaces);
        filled.extend(repeat_n(' ', spaces).chain([c]));
        offsets.bytes.extend(repeat_n(at as u32, spaces + 1));
    }
    (filled.into(), offsets)
}

/// Turns the parser's counts of characters into counts of bytes.
struct Offsets {
    /// Empty where the two agree.
    bytes: Vec<u32>,
    end: usize,
}

impl Offsets {
    fn byte(&self, marker: &Marker) -> u32 {
        if self.bytes.is_empty() {
            return marker.index().min(self.end) as u32;
        }
        self.bytes.get(marker.index()).copied().unwrap_or(self.end as u32)
    }
}

/// A finished node, with what a copy of it would cost.
#[derive(Clone)]
struct Measured {
    node: Node,
    bytes: usize,
    height: usize,
}

/// A list or a map whose end is still to come.
struct Open {
    /// For a map, keys and values in turn.
    children: Vec<Node>,
    span: Span,
    anchor: usize,
    /// It is written in brackets.
    flow: bool,
    bytes: usize,
    height: usize,
}

struct Builder<'t> {
    text: &'t str,
    open: Vec<Open>,
    anchors: FxHashMap<usize, Measured>,
    copied: usize,
    root: Option<Node>,
}

impl Builder<'_> {
    fn event(&mut self, event: Event, span: Span) -> Result<(), Diagnostic> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.check_tag(tag.as_deref(), span)?;
                if tag.as_ref().is_some_and(|tag| tag.suffix == "binary") {
                    let bytes = size_of::<Node>() * text.len();
                    self.count_copy(bytes, span)?;
                    return self.finish(Measured { node: binary(&text, span)?, bytes, height: 1 }, anchor);
                }
                let plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                if plain && text.contains('\u{A0}') {
                    explain::check_spaces(self.text, span)?;
                }
                let bytes = size_of::<Node>() + text.len();
                let quoted = matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted);
                let span = if quoted { self.up_to_closing_quote(span) } else { span };
                self.finish(Measured { node: self.scalar(text.into_owned(), plain, span), bytes, height: 0 }, anchor)
            }
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                self.check_tag(tag.as_deref(), span)?;
                self.check_depth(1, span)?;
                let flow = self.text[span.start as usize..].starts_with(['[', '{'])
                    || self.open.last().is_some_and(|open| open.flow);
                self.open.push(Open { children: Vec::new(), span, anchor, flow, bytes: size_of::<Node>(), height: 1 });
                Ok(())
            }
            Event::SequenceEnd => self.close(span, |items| Ok(Kind::List(items))),
            Event::MappingEnd => self.close(span, map),
            Event::Alias(anchor) => {
                let Some(target) = self.anchors.get(&anchor).cloned() else {
                    return Err(Diagnostic::new(span, "this alias lies inside the very thing that it names"));
                };
                self.check_depth(target.height, span)?;
                self.count_copy(target.bytes, span)?;
                self.finish(target, 0)
            }
            _ => Ok(()),
        }
    }

    fn scalar(&self, text: String, plain: bool, span: Span) -> Node {
        // The parser makes up a `~` where nothing is written.
        let omitted = text.is_empty() || text == "~" && !self.text[span.start as usize..].starts_with('~');
        match text.as_str() {
            _ if plain && omitted => {
                let key = self.open.last().and_then(|open| open.children.last());
                Node { kind: Kind::Null(String::new()), span: key.map_or(span, |key| key.span) }
            }
            "~" | "null" | "Null" | "NULL" if plain => Node { kind: Kind::Null(text), span },
            _ => Node { kind: Kind::Scalar { text, plain }, span },
        }
    }

    /// Leaves out the comment that the parser counts to a quoted scalar.
    fn up_to_closing_quote(&self, span: Span) -> Span {
        let written = &self.text.as_bytes()[span.start as usize..span.end as usize];
        let mut at = 1;
        while at < written.len() {
            match (written[0], &written[at..]) {
                (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
                (quote, [next, ..]) if quote == *next => return Span { end: span.start + at as u32 + 1, ..span },
                _ => at += 1,
            }
        }
        span
    }

    fn close(&mut self, end: Span, kind: fn(Vec<Node>) -> Result<Kind, Diagnostic>) -> Result<(), Diagnostic> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let last = if self.text[open.span.start as usize..].starts_with(['[', '{']) {
            // The parser's span runs on over a comment after the bracket.
            Span { end: end.end.min(end.start + 1), ..end }
        } else {
            open.children.last().map_or(open.span, |child| child.span)
        };
        let node = Node { kind: kind(open.children)?, span: open.span.to(last) };
        self.finish(Measured { node, bytes: open.bytes, height: open.height }, open.anchor)
    }

    fn finish(&mut self, done: Measured, anchor: usize) -> Result<(), Diagnostic> {
        if anchor != 0 {
            self.count_copy(done.bytes, done.node.span)?;
            self.anchors.insert(anchor, done.clone());
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.bytes += done.bytes;
                parent.height = parent.height.max(done.height + 1);
                parent.children.push(done.node);
            }
            None if self.root.is_none() => self.root = Some(done.node),
            None if done.node.is_null() => {}
            None => {
                return Err(Diagnostic::new(done.node.span, "a second YAML document starts here")
                    .with_help("a file holds one; remove the `---` line above"));
            }
        }
        Ok(())
    }

    fn check_tag(&self, tag: Option<&Tag>, span: Span) -> Result<(), Diagnostic> {
        let standard = |tag: &Tag| tag.is_yaml_core_schema() && STANDARD_TAGS.contains(&&*tag.suffix);
        if tag.is_none_or(standard) {
            return Ok(());
        }
        let start = self.text[..span.start as usize].rfind('!').unwrap_or(span.start as usize);
        Err(explain::tag(explain::word_at(self.text, span.file, start)))
    }

    fn check_depth(&self, height: usize, span: Span) -> Result<(), Diagnostic> {
        if self.open.len() + height > MAX_DEPTH { Err(explain::too_deep(span)) } else { Ok(()) }
    }

    fn count_copy(&mut self, bytes: usize, span: Span) -> Result<(), Diagnostic> {
        self.copied += bytes;
        if self.copied > MAX_COPIED_BYTES {
            let message = format!("YAML aliases expand to more than the fixed limit of {} MiB", MAX_COPIED_BYTES >> 20);
            return Err(Diagnostic::new(span, message));
        }
        Ok(())
    }
}

/// The base64 of a `!!binary`, as a list of bytes.
fn binary(text: &str, span: Span) -> Result<Node, Diagnostic> {
    let bytes = BASE64_STANDARD.decode(String::from_iter(text.split_whitespace()));
    let bytes = bytes.map_err(|_| Diagnostic::new(span, "expected base64 after `!!binary`"))?;
    let item = |byte: u8| Node { kind: Kind::Scalar { text: byte.to_string(), plain: true }, span };
    Ok(Node { kind: Kind::List(bytes.into_iter().map(item).collect()), span })
}

/// The keys among a map's children, unless one occurs twice.
fn check_keys(children: &[Node]) -> Result<FxHashSet<String>, Diagnostic> {
    let mut seen = FxHashSet::default();
    for key in children.iter().step_by(2).filter(|key| !is_merge(key)) {
        if let Some(text) = key.as_str().filter(|&text| !seen.insert(text.to_owned())) {
            let help = if text == "_" { "call further nameless fields `_1`, `_2`…" } else { "rename or remove one" };
            return Err(Diagnostic::new(key.span, format!("duplicate key `{text}`")).with_help(help));
        }
    }
    Ok(seen)
}

/// Pairs keys with values. What a `<<` key brings in takes its place, and yields to the map's own keys.
fn map(children: Vec<Node>) -> Result<Kind, Diagnostic> {
    let mut seen = check_keys(&children)?;
    let mut entries = Vec::with_capacity(children.len() / 2);
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        if !is_merge(&key) {
            entries.push((key, value));
            continue;
        }
        for source in value.one_or_many() {
            let merged = source.as_map().ok_or_else(|| {
                Diagnostic::new(key.span, format!("`<<` merges maps, but found {}", source.describe()))
            })?;
            let is_new = |(key, _): &&(Node, Node)| key.as_str().is_none_or(|text| seen.insert(text.to_owned()));
            entries.extend(merged.iter().filter(is_new).cloned());
        }
    }
    Ok(Kind::Map(entries))
}

fn is_merge(key: &Node) -> bool {
    key.is_plain() && key.as_str() == Some("<<")
}
