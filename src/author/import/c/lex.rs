//! Splits C source into tokens and comments.

use super::Result;
use super::comments::Comments;
use crate::author::import::ImportError;

const OPERATORS: [&str; 11] = ["...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "##", "::"];

#[derive(Debug, Clone)]
pub(super) struct Token {
    /// `"\n"` at the end of each line that no backslash continues.
    pub(super) text: String,
    pub(super) line: usize,
    pub(super) follows_space: bool,
    /// It names a macro that may never be expanded here: "painted blue", in the standard's jargon.
    pub(super) is_painted: bool,
    /// The `#pragma pack` in force.
    pub(super) pack: Option<u64>,
}

impl Token {
    pub(super) fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| is_letter(c) && !c.is_ascii_digit())
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub(super) fn lex(source: &str) -> Result<(Vec<Token>, Comments)> {
    let (mut tokens, mut comments) = (Vec::<Token>::new(), Comments::default());
    let (source, line_starts) = splice(source);
    let (mut rest, mut follows_space) = (source.as_str(), false);
    while let Some(first) = rest.chars().next() {
        let line = line_starts.partition_point(|&start| start <= source.len() - rest.len());
        let line_end = || rest.find('\n').unwrap_or(rest.len());
        let (length, is_token) = if let Some(comment) = rest.strip_prefix("/*") {
            let end = comment.find("*/").ok_or_else(|| ImportError::new("this comment is never closed").at(line))?;
            comments.add(line, &comment[..end]);
            (end + 4, false)
        } else if rest.starts_with("//") {
            comments.add(line, &rest[2..line_end()]);
            (line_end(), false)
        } else if first == '"' || first == '\'' {
            (quoted_length(rest, first).unwrap_or(1), true)
        } else if is_letter(first) {
            (rest.find(|c| !is_letter(c)).unwrap_or(rest.len()), true)
        } else if let Some(operator) = OPERATORS.iter().find(|operator| rest.starts_with(*operator)) {
            (operator.len(), true)
        } else {
            (first.len_utf8(), first == '\n' || !first.is_whitespace())
        };
        let (text, after) = rest.split_at(length);
        if is_token {
            if first != '\n' {
                comments.mark_code(line);
            }
            tokens.push(Token { text: text.into(), line, follows_space, is_painted: false, pack: None });
        }
        follows_space = !is_token || first == '\n';
        rest = after;
    }
    Ok((tokens, comments))
}

/// Joins each line that ends in a backslash to the next, even in a comment or a word.
/// Also gives where each line of the source starts in the result.
fn splice(source: &str) -> (String, Vec<usize>) {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for line in source.split_inclusive('\n') {
        starts.push(text.len());
        text.push_str(line.trim_end().strip_suffix('\\').unwrap_or(line));
    }
    (text, starts)
}

/// The tokens as they were written, with single spaces.
pub(super) fn spell(tokens: &[Token]) -> String {
    let words = tokens.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, &token.text]);
    String::from_iter(words).trim_start().to_owned()
}

/// The length of the literal that opens `text`, if it is closed on its line.
fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    let mut rest = text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
    let close = rest.find(|&(_, c)| {
        let closes = c == quote && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    });
    close.map(|(index, _)| index + 1)
}
