//! Picks out the declarations that define types, so that one that cannot be read spoils no other.

use super::lex::{Token, spell};
use super::{Pair, Result};
use crate::author::import::model::MAX_DEPTH;
use crate::author::import::{ImportError, regex};

const TAG_KINDS: [&str; 4] = ["struct", "union", "enum", "class"];
pub(super) const ASSERTIONS: [&str; 2] = ["_Static_assert", "static_assert"];

/// One declaration at file scope, as text for the grammar.
pub(super) struct Declaration {
    pub(super) text: String,
    /// Each token, and where it starts in the text.
    tokens: Vec<(usize, Token)>,
}

impl Declaration {
    /// `(T) - 1` is a cast or a subtraction, as `T` is a type or not. The grammar cannot know, so a type gets `const`.
    pub(super) fn new(tokens: &[Token], is_type: impl Fn(&str) -> bool) -> Self {
        let is_type_name = |index: usize| match tokens.get(index.wrapping_sub(2)..index + 2) {
            Some([before, open, name, close]) if open.text == "(" && [")", "*"].contains(&close.text.as_str()) => {
                // In `int (size_t)` and `__attribute__((word))` it is no type.
                let is_operand = !before.is_name()
                    && !tokens[..index - 1].iter().rev().take(2).any(|word| word.text.starts_with("__attr"));
                (is_operand || before.text.ends_with("lignas")) && is_type(&name.text)
            }
            _ => false,
        };
        let mut text = String::new();
        let tokens = tokens.iter().enumerate().map(|(index, token)| {
            let start = text.len();
            text.extend([if is_type_name(index) { "const " } else { "" }, &token.text, " "]);
            (start, token.clone())
        });
        let tokens = tokens.collect();
        text.push(';');
        Self { text, tokens }
    }

    pub(super) fn token_at(&self, position: usize) -> &Token {
        let after = self.tokens.partition_point(|(start, _)| *start <= position);
        &self.tokens[after.saturating_sub(1)].1
    }

    pub(super) fn first_line(&self, pair: &Pair) -> usize {
        self.token_at(pair.as_span().start()).line
    }

    pub(super) fn last_token(&self, pair: &Pair) -> &Token {
        self.token_at(pair.as_span().end().saturating_sub(1))
    }
}

/// The tokens of each type definition and static assertion.
pub(super) fn declarations(tokens: Vec<Token>, notes: &mut Vec<String>) -> Result<Vec<Vec<Token>>> {
    let (mut found, mut current) = (Vec::new(), Vec::<Token>::new());
    // The index in `current` of each open bracket.
    let mut open = Vec::new();
    let (mut after_parameters, mut in_function) = (false, false);
    for token in tokens {
        let mut closes_parameters = false;
        match token.text.as_str() {
            "{" if open.is_empty() && opens_scope(&current) => {
                current.clear();
                continue;
            }
            "(" | "[" | "{" => {
                in_function |= open.is_empty() && token.text == "{" && after_parameters;
                open.push(current.len());
            }
            ")" | "]" | "}" => {
                let Some(start) = open.pop() else { continue };
                let is_attribute = |word: &Token| regex!("^__attribute|^__declspec$|lignas$").is_match(&word.text);
                // `struct ALIGN(4) {` opens no function.
                let is_tag = matches!(&current[..start], [.., kind, _] if TAG_KINDS.contains(&kind.text.as_str()));
                closes_parameters = token.text == ")" && !is_tag && !current[..start].last().is_some_and(is_attribute);
                if open.is_empty() && std::mem::take(&mut in_function) {
                    current.clear();
                    continue;
                }
            }
            ";" if open.is_empty() => {
                notes.extend(skipped_prefix(&current));
                if let Some(tokens) = type_definition(&current) {
                    check_nesting(tokens)?;
                    found.push(tokens.to_vec());
                }
                current.clear();
                continue;
            }
            _ => {}
        }
        after_parameters = closes_parameters;
        current.push(token);
    }
    if let Some(bracket) = open.first().map(|&index| &current[index]) {
        return Err(ImportError::new(format!("this `{}` is never closed", bracket.text)).at(bracket.line));
    }
    found.extend(type_definition(&current).filter(|tokens| check_nesting(tokens).is_ok()).map(<[_]>::to_vec));
    Ok(found)
}

/// Whether a `{` after these tokens opens `extern "C"` or a namespace.
fn opens_scope(tokens: &[Token]) -> bool {
    let mut last = tokens.iter().rev().take(2);
    last.any(|token| token.text == "namespace" || token.text == "\"C\"")
}

fn definition_start(tokens: &[Token]) -> Option<usize> {
    let starts = |word: &str| word == "typedef" || TAG_KINDS.contains(&word) || ASSERTIONS.contains(&word);
    tokens.iter().position(|token| starts(&token.text))
}

/// A note on what stands before a definition, or alone, and may be meant to pack or align.
fn skipped_prefix(tokens: &[Token]) -> Option<String> {
    let is_harmless =
        |word: &Token| regex!("^(?:static|extern|const|volatile|__extension__)$|_DECLS$").is_match(&word.text);
    let skipped = match type_definition(tokens) {
        Some(_) => Some(&tokens[..definition_start(tokens)?]).filter(|before| !before.iter().all(is_harmless))?,
        None => tokens.get(..1).filter(|first| regex!("^[A-Z_]*PACK(?:ED)?(?:_|$)").is_match(&first[0].text))?,
    };
    Some(format!("line {}: ignored `{}`, which may be meant to change the layout", skipped[0].line, spell(skipped)))
}

/// The part of a declaration that defines a type: no macros before it, and no initializer.
fn type_definition(tokens: &[Token]) -> Option<&[Token]> {
    let find = |tokens: &[Token], words: &[&str]| tokens.iter().position(|token| words.contains(&token.text.as_str()));
    let tokens = &tokens[definition_start(tokens)?..];
    if !TAG_KINDS.contains(&tokens[0].text.as_str()) {
        return Some(tokens);
    }
    let body = find(tokens, &["{", "="]).filter(|&index| tokens[index].text == "{")?;
    let mut depth = 0;
    let end = tokens[body..].iter().position(|token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        depth == 0 && token.text == "="
    });
    Some(end.map_or(tokens, |end| &tokens[..body + end]))
}

/// Refuses tokens that would take the parser too deep.
pub(super) fn check_nesting(tokens: &[Token]) -> Result<()> {
    let (mut brackets, mut choices) = (0_usize, 0_usize);
    for token in tokens {
        match token.text.as_str() {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets = brackets.saturating_sub(1),
            "?" => choices += 1,
            ":" => choices = choices.saturating_sub(1),
            _ => {}
        }
        if brackets + choices > MAX_DEPTH {
            return Err(ImportError::new(format!("brackets nest more than {MAX_DEPTH} deep")).at(token.line));
        }
    }
    Ok(())
}
