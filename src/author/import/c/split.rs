//! Picks out the declarations that define types, so that one that cannot be read spoils no other.

use super::lex::Token;
use super::{Pair, Result};
use crate::author::import::ImportError;
use crate::author::import::model::MAX_DEPTH;

/// One declaration at file scope, as text for the grammar.
pub(super) struct Declaration {
    pub(super) text: String,
    /// Each token, and where it starts in the text.
    tokens: Vec<(usize, Token)>,
}

impl Declaration {
    fn new(tokens: &[Token]) -> Self {
        let mut text = String::new();
        let tokens = tokens.iter().map(|token| {
            let start = text.len();
            text.extend([&token.text, " "]);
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

pub(super) fn declarations(tokens: Vec<Token>) -> Result<Vec<Declaration>> {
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
                let is_attribute = |word: &Token| word.text.starts_with("__") || word.text.ends_with("lignas");
                closes_parameters = token.text == ")" && !current[..start].last().is_some_and(is_attribute);
                if open.is_empty() && std::mem::take(&mut in_function) {
                    current.clear();
                    continue;
                }
            }
            ";" if open.is_empty() => {
                if let Some(tokens) = type_definition(&current) {
                    check_nesting(tokens)?;
                    found.push(Declaration::new(tokens));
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
    found.extend(type_definition(&current).filter(|tokens| check_nesting(tokens).is_ok()).map(Declaration::new));
    Ok(found)
}

/// Whether a `{` after these tokens opens `extern "C"` or a namespace.
fn opens_scope(tokens: &[Token]) -> bool {
    let mut last = tokens.iter().rev().take(2);
    last.any(|token| token.text == "namespace" || token.text == "\"C\"")
}

/// The part of a declaration that defines a type: no macros before it, and no initializer.
fn type_definition(tokens: &[Token]) -> Option<&[Token]> {
    let find = |tokens: &[Token], words: &[&str]| tokens.iter().position(|token| words.contains(&token.text.as_str()));
    let tokens = &tokens[find(tokens, &["typedef", "struct", "union", "enum", "class"])?..];
    if tokens[0].text == "typedef" {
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
