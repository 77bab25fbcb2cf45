//! Syntax errors in the writer's terms, never the grammar's.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Rule, Snippet};
use crate::error::source::Diagnostic;

/// Explains a failure to parse `snippet` from the rule `entry`.
pub(super) fn syntax_error(snippet: Snippet, entry: Rule, error: &Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let tried: &[Rule] = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        ErrorVariant::CustomError { .. } => &[],
    };
    let text = snippet.text;
    let is_type = is_type(entry);
    let rest = text[at..].trim_ascii_start();
    let at = text.len() - rest.len();
    let found = token(rest);
    let span = (snippet.locate)(at..at + found.len());

    if found.starts_with(['“', '”', '‘', '’']) {
        return Diagnostic::new(span, "a curly quote is not a quote").with_help("quote with the straight ' or \"");
    }
    if found.starts_with(char::is_whitespace) {
        return Diagnostic::new(span, "this is a no-break or other special space").with_help("type an ordinary space");
    }
    let open = unclosed(text);
    if let Some((at, opener)) = open.filter(|&(_, opener)| found.is_empty() || matches!(opener, '"' | '\'')) {
        return Diagnostic::new((snippet.locate)(at..at + 1), format!("this `{opener}` is not closed"));
    }
    let inside = unclosed(&text[..at]).map(|(_, opener)| opener);
    let expected = if is_type && at == 0 { "a type" } else { expectation(tried, is_type, inside) };
    let error = if found.is_empty() {
        let whole = if is_type { "type" } else { "expression" };
        Diagnostic::new(
            (snippet.locate)(0..text.trim_end().len()),
            format!("expected {expected}, but the {whole} ends"),
        )
    } else {
        Diagnostic::new(span, format!("expected {expected}, found `{found}`"))
    };
    Diagnostic { help: advice(snippet, entry, at, inside), ..error }
}

/// What to write in place of a habit from another language, which fails at the byte `at`.
fn advice(snippet: Snippet, entry: Rule, at: usize, inside: Option<char>) -> Option<String> {
    let (before, rest) = snippet.text.split_at(at);
    let (first, found) = (token(snippet.text), token(rest));
    let is_native_type = entry == Rule::native_type;
    let is_native_expr = snippet.is_native() && !is_type(entry);
    let is_comment =
        rest.starts_with("//") || rest.starts_with("/*") || before.ends_with('/') && rest.starts_with(['/', '*']);
    let advice = match found {
        _ if entry == Rule::for_clause => "write `item in array` or `i in 0..count`",
        "=" => "compare with `==`",
        "–" | "—" | "−" => "that is a dash; type a `-`",
        _ if is_comment || found == "#" => "a comment starts with a space and `#`",
        ";" => "drop the `;`",
        "." if at == 0 => "a path starts with a field's name, unlike jq's filters",
        "in" if is_native_expr => "write `list.contains(value)`",
        ":" if is_native_expr && inside == Some('[') => "for a part, write `.slice(from, to)`",
        _ if is_native_type && matches!(first, "unsigned" | "signed" | "long" | "short") => {
            "give the size in bits: `u8`, `s16`, `u32`, `s64`"
        }
        _ if is_native_type && matches!(first, "const" | "volatile" | "struct" | "enum" | "class") => {
            return Some(format!("drop the `{first}`"));
        }
        "if" => "put `if … then … else …` in brackets",
        _ if !snippet.is_native() && snippet.text.starts_with("if ") => "write `condition ? a : b`",
        _ if is_native_type && super::is_name(found) => {
            "a type is one word and what follows it, such as `u32`, `Point[4]` or `char*`"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}

fn is_type(entry: Rule) -> bool {
    matches!(entry, Rule::native_type | Rule::kaitai_type | Rule::type_heading)
}

fn expectation(tried: &[Rule], is_type: bool, inside: Option<char>) -> &'static str {
    let any = |rules: &[Rule]| rules.iter().any(|rule| tried.contains(rule));
    match inside {
        _ if any(&[Rule::in_word]) => "`in`",
        _ if any(&[Rule::then_word]) => "`then`",
        _ if any(&[Rule::else_word]) => "`else`",
        _ if any(&[Rule::colon]) => "the `:` of `a ? b : c`",
        Some('(') if any(&[Rule::sum]) => "an operator or `)`",
        Some('[') if any(&[Rule::sum]) => "an operator or `]`",
        Some(_) if any(&[Rule::sum]) => "an operator or `}`",
        None if any(&[Rule::sum]) => "an operator",
        _ if any(&[Rule::ternary, Rule::chain, Rule::negate, Rule::type_argument, Rule::hole]) => "a value",
        _ if any(&[Rule::ty, Rule::named]) => "a type",
        _ if any(&[Rule::name]) => "a name",
        _ if any(&[Rule::integer]) => "a number of bits",
        _ if any(&[Rule::pointer]) && !any(&[Rule::EOI]) => "`>`",
        _ if is_type => "the end of the type",
        _ => "a value",
    }
}

/// The word or the one symbol that `text` starts with.
fn token(text: &str) -> &str {
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    &text[..word.max(text.chars().next().map_or(0, char::len_utf8))]
}

/// The innermost bracket or quote that is still open at the end of `text`.
fn unclosed(text: &str) -> Option<(usize, char)> {
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match (open.last().map(|&(_, opener)| opener), c) {
            (Some('"'), '\\') => _ = chars.next(),
            (Some('"'), '"') | (Some('\''), '\'') | (Some('('), ')') | (Some('['), ']') => _ = open.pop(),
            (Some('"' | '\''), _) => {}
            (_, '"' | '\'' | '(' | '[') => open.push((at, c)),
            _ => {}
        }
    }
    open.pop()
}
