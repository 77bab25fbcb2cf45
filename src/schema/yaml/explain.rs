//! Says what the writer did, where the YAML parser says only what it could not do.
//!
//! The cause is told from the text at the parser's position. Its message is only ever passed on.

use super::build::MAX_DEPTH;
use crate::error::source::{Diagnostic, FileId, Span};

/// A message and its help.
type Cause = (&'static str, &'static str);

const NO_BREAK_SPACES: Cause = ("this line is indented with no-break spaces", "indent with ordinary spaces");
const NO_BREAK_SPACE_AFTER_COLON: Cause = ("a no-break space follows this `:`", "type an ordinary space");
const TAG: Cause =
    ("YAML takes a `!` at a value's start for a tag", "quote the whole expression, as in '!done', or write `not done`");

/// What may follow a backslash in double quotes.
const ESCAPES: &str = "0abtnvfre \t\"/\\N_LPxuU";

/// The likely cause of the parser's complaint `info` at the byte `at`.
pub(super) fn syntax_error(text: &str, file: FileId, at: usize, info: &str, in_flow: bool) -> Diagnostic {
    let span = word_at(text, file, at);
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or("");
    let open_brackets = text[..at].matches(['[', '{']).count().saturating_sub(text[..at].matches([']', '}']).count());
    if open_brackets > MAX_DEPTH {
        return too_deep(span);
    }
    stray_text(&text[..start + line.len()], file).unwrap_or_else(|| {
        match cause(line, at - start, &text[at..], in_flow || (open_brackets > 0 && !text[at..].starts_with(':'))) {
            Some(cause) => caused_by(cause, span),
            None => Diagnostic::new(span, format!("this is not valid YAML: {info}"))
                .with_help("if this is part of a value, quote the whole value"),
        }
    })
}

/// What was pasted in from elsewhere, on one of the last two lines: it is often noticed only on the next.
fn stray_text(text: &str, file: FileId) -> Option<Diagnostic> {
    let mut nearby = lines_back(text).take(2);
    if let Some((start, line)) = nearby.clone().find(|(_, line)| line.starts_with("```")) {
        let span = Span { file, start: start as u32, end: (start + line.len()) as u32 };
        return Some(caused_by(("this line is a Markdown code fence", "remove the lines that start with ```"), span));
    }
    if let Some((start, _)) = nearby.clone().find(|(_, line)| line.starts_with("//") || line.starts_with("/*")) {
        return Some(caused_by(
            ("YAML does not take this for a comment", "start it with `#`"),
            word_at(text, file, start),
        ));
    }
    let colon = nearby.find_map(|(start, line)| Some(start + line.find(":\u{A0}")?))?;
    Some(caused_by(NO_BREAK_SPACE_AFTER_COLON, word_at(text, file, colon)))
}

/// The cause of a complaint at `column` of `line`, where the text goes on with `after`.
fn cause(line: &str, column: usize, after: &str, in_flow: bool) -> Option<Cause> {
    let before = line.get(..column).unwrap_or(line);
    let indentation = &line[..line.len() - line.trim_start().len()];
    let in_braces = before.matches('{').count() > before.matches('}').count();
    let word = before.rsplit([' ', '\t', '[', '{', ',']).next().unwrap_or_default();
    let quoted = Quoted::at_start_of(after);
    Some(if line.contains(": >") && !line.trim_end().ends_with(['>', '-', '+']) {
        ("YAML takes a `>` at a value's start for a block of text", "a condition names its value: `_ > 0`")
    } else if indentation.contains('\t') || after.starts_with('\t') || before.ends_with('\t') {
        ("YAML does not allow a tab as indentation", "indent with spaces")
    } else if indentation.contains('\u{A0}') {
        NO_BREAK_SPACES
    } else if line.contains(['“', '”', '‘', '’']) {
        ("YAML does not take curly quotes as quotes", "quote with the straight ' or \"")
    } else if after.starts_with('!') || word.starts_with('!') {
        TAG
    } else if quoted == Some(Quoted::UnknownEscape) {
        ("YAML does not know this escape inside double quotes", "quote with ' instead, which keeps a `\\` as it is")
    } else if quoted == Some(Quoted::Unclosed) {
        ("a quote is not closed", "close it, and indent every line of the quoted text")
    } else if before.contains(" ? ") && after.trim_start().starts_with(':') {
        ("YAML takes the `:` of `a ? b : c` for the end of a key", "quote the whole expression: 'a ? b : c'")
    } else if in_braces && after.starts_with(['[', ']', '{']) {
        ("inside `{ }`, YAML takes a bracket as its own", "quote the whole value, as in { type: 'u8[n]' }")
    } else if after.starts_with(['*', '&']) {
        (
            "YAML takes `*` and `&` at a value's start for an alias and an anchor",
            "define the anchor first, or quote the value",
        )
    } else if !before.trim().is_empty() && before.trim_end().ends_with(['"', '\'', ']']) {
        (
            "YAML ends the value at its closing quote or bracket, but more follows",
            "quote the whole value, as in '\"a\" + b'",
        )
    } else if in_flow || after.starts_with([']', '}']) {
        (
            "a `,` or a closing bracket is missing here or just before",
            "close each `{` and `[`, and quote a value that holds brackets or `: `",
        )
    } else if after.starts_with(':') && before.contains(": ") {
        ("YAML takes this second `: ` for the end of a key", "quote the whole value, or put each key on its own line")
    } else if (before.trim().is_empty() || after.starts_with([':', '-', '?']))
        && !after.starts_with([',', '%', '@', '`'])
    {
        (
            "this line does not fit the indentation of those above",
            "line up the keys of one map, indent them under their parent, and write each as `key: value`",
        )
    } else {
        return None;
    })
}

/// What is wrong with a quoted scalar on its first line.
#[derive(PartialEq)]
enum Quoted {
    UnknownEscape,
    Unclosed,
}

impl Quoted {
    fn at_start_of(text: &str) -> Option<Quoted> {
        let mut chars = text.lines().next()?.chars().peekable();
        let quote = chars.next().filter(|c| matches!(c, '"' | '\''))?;
        while let Some(c) = chars.next() {
            match (quote, c) {
                ('"', '\\') if chars.next().is_some_and(|code| !ESCAPES.contains(code)) => {
                    return Some(Quoted::UnknownEscape);
                }
                ('\'', '\'') if chars.next_if_eq(&quote).is_some() => {}
                _ if c == quote => return None,
                _ => {}
            }
        }
        Some(Quoted::Unclosed)
    }
}

fn caused_by((message, help): Cause, span: Span) -> Diagnostic {
    Diagnostic::new(span, message).with_help(help)
}

/// The lines that are neither blank nor comments, last first, each with the offset of its first word.
fn lines_back(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let placed = text.rsplit('\n').scan(text.len() + 1, |next, line| {
        *next -= line.len() + 1;
        Some((*next + line.len() - line.trim_start().len(), line.trim()))
    });
    placed.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// Refuses no-break spaces that have made text of a line's indentation, or of its key.
pub(super) fn check_spaces(text: &str, scalar: Span) -> Result<(), Diagnostic> {
    let (before, rest) = text.split_at(scalar.start as usize);
    if before.trim_end_matches([' ', '-']).chars().next_back().is_some_and(|c| c != '\n') {
        return Ok(());
    }
    let word = rest.split([' ', '\n']).next().unwrap_or_default();
    match word.find(":\u{A0}") {
        _ if word.starts_with('\u{A0}') => Err(caused_by(NO_BREAK_SPACES, word_at(text, scalar.file, before.len()))),
        Some(colon) => Err(caused_by(NO_BREAK_SPACE_AFTER_COLON, word_at(text, scalar.file, before.len() + colon))),
        None => Ok(()),
    }
}

pub(super) fn tag(span: Span) -> Diagnostic {
    caused_by(TAG, span)
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("lists and maps nest deeper than YAML's fixed limit of {MAX_DEPTH} levels"))
        .with_help("a tree for `encode` may be deeper if it is valid JSON")
}

/// The span of the word that starts at `at`.
pub(super) fn word_at(text: &str, file: FileId, at: usize) -> Span {
    let mut chars = text[at..].chars();
    let first = chars.next().filter(|&c| c != '\n').map_or(0, char::len_utf8);
    let rest: usize = chars.take_while(|&c| first > 0 && (c.is_alphanumeric() || c == '_')).map(char::len_utf8).sum();
    Span { file, start: at as u32, end: (at + first + rest) as u32 }
}
