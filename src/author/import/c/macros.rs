//! Macro definitions and their expansion, as in C17 6.10.3.
//!
//! A macro's replacement is pushed back on the input and rescanned. The macro is disabled until that has
//! been read, and a name met while it is disabled is never expanded later:
//!
//! ```text
//! #define size size + 1
//! size * 2        gives    size + 1 * 2
//! ```

use std::collections::HashMap;
use std::rc::Rc;

use super::Result;
use super::lex::Token;
use crate::author::import::ImportError;
use crate::author::import::model::MAX_DEPTH;

/// The most tokens that macros may add to a header.
const MAX_EXPANSION: usize = 1 << 20;

pub(super) struct Macro {
    parameters: Option<Vec<String>>,
    /// The last parameter takes all further arguments.
    is_variadic: bool,
    body: Vec<Token>,
}

#[derive(Default)]
pub(super) struct Macros {
    pub(super) defined: HashMap<String, Rc<Macro>>,
    /// Those being rescanned, each with the length that its input has once it has been read.
    disabled: Vec<(String, usize)>,
    /// How many arguments are being expanded, one within the other.
    depth: usize,
    expanded: usize,
    counter: usize,
}

impl Macros {
    pub(super) fn define(&mut self, name: &Token, rest: &[Token]) {
        let has_parameters = rest.first().is_some_and(|open| open.text == "(" && !open.follows_space);
        let definition = match arguments(rest.iter(), usize::MAX).filter(|_| has_parameters) {
            Some((parameters, length)) => {
                let names = parameters.iter().filter_map(|tokens| tokens.first());
                Macro {
                    parameters: Some(names.map(|name| name.text.replace("...", "__VA_ARGS__")).collect()),
                    is_variadic: rest[length - 2].text == "...",
                    body: rest[length..].to_vec(),
                }
            }
            None => Macro { parameters: None, is_variadic: false, body: rest.to_vec() },
        };
        self.defined.insert(name.text.clone(), definition.into());
    }

    pub(super) fn expand(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        // The next token is the last.
        let mut input = Vec::from_iter(tokens.iter().rev().cloned());
        let (mut output, outer) = (Vec::new(), self.disabled.len());
        while let Some(mut token) = input.pop() {
            self.enable(outer, input.len());
            match token.text.as_str() {
                "__LINE__" => token.text = token.line.to_string(),
                "__COUNTER__" => (token.text, self.counter) = (self.counter.to_string(), self.counter + 1),
                _ => token.is_painted |= self.disabled.iter().any(|(name, _)| *name == token.text),
            }
            let definition = self.defined.get(&token.text).filter(|_| !token.is_painted).cloned();
            let call = definition.as_ref().and_then(|definition| match &definition.parameters {
                Some(names) => {
                    arguments(input.iter().rev(), if definition.is_variadic { names.len() } else { usize::MAX })
                }
                None => Some((Vec::new(), 0)),
            });
            let Some((definition, (values, length))) = definition.zip(call) else {
                if input.last().is_some_and(|open| open.text == "(")
                    && !token.is_painted
                    && self.defined.contains_key(&token.text)
                {
                    return Err(
                        ImportError::new(format!("this call of `{}` is never closed", token.text)).at(token.line)
                    );
                }
                output.push(token);
                continue;
            };
            input.truncate(input.len() - length);
            self.enable(outer, input.len());
            if self.disabled.len().max(self.depth) >= MAX_DEPTH {
                return Err(too_much(&token));
            }
            let body = self.substitute(&definition, &definition.body, &values, &token)?;
            self.disabled.push((token.text, input.len()));
            input.extend(body.into_iter().rev());
        }
        self.disabled.truncate(outer);
        Ok(output)
    }

    /// Enables the macros, past the first `outer`, whose replacements lie wholly before the token just read.
    fn enable(&mut self, outer: usize, left: usize) {
        while self.disabled[outer..].last().is_some_and(|&(_, end)| end > left) {
            self.disabled.pop();
        }
    }

    /// `body` with the arguments put in, and `#` and `##` applied.
    fn substitute(
        &mut self,
        definition: &Macro,
        mut body: &[Token],
        values: &[Vec<Token>],
        call: &Token,
    ) -> Result<Vec<Token>> {
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let value_at = |index: usize| values.get(index).map_or(&[][..], Vec::as_slice);
        let value = |token: &Token| parameters.iter().position(|name| *name == token.text).map(value_at);
        let (mut output, mut is_pasted, mut was_empty) = (Vec::<Token>::new(), false, true);
        while let [token, rest @ ..] = body {
            body = rest;
            let placed = |text: String| Token { text, line: call.line, ..token.clone() };
            let mut operand = match (token.text.as_str(), value(token), rest.first()) {
                ("##", ..) => {
                    is_pasted = true;
                    continue;
                }
                ("#", _, Some(next)) if value(next).is_some() => {
                    body = &rest[1..];
                    vec![placed(stringify(value(next).unwrap_or_default()))]
                }
                ("__VA_OPT__", ..) if definition.is_variadic => {
                    let length = arguments(rest.iter(), 1).map_or(0, |(_, length)| length);
                    body = &rest[length..];
                    let inner = rest.get(1..length.saturating_sub(1)).unwrap_or_default();
                    if value_at(parameters.len() - 1).is_empty() || inner.iter().any(|inner| inner.text == token.text) {
                        Vec::new()
                    } else {
                        self.substitute(definition, inner, values, call)?
                    }
                }
                (_, Some(value), next) if is_pasted || next.is_some_and(|next| next.text == "##") => value.to_vec(),
                (_, Some(value), _) => {
                    self.depth += 1;
                    let expanded = self.expand(value)?;
                    self.depth -= 1;
                    expanded
                }
                _ => vec![placed(token.text.clone())],
            };
            self.expanded += operand.iter().map(|token| token.text.len().div_ceil(16)).sum::<usize>() + 1;
            if self.expanded > MAX_EXPANSION {
                return Err(too_much(call));
            }
            let is_empty = operand.is_empty() && (was_empty || !is_pasted);
            match output.last_mut().filter(|_| is_pasted && !was_empty) {
                // In gcc, `, ## __VA_ARGS__` pastes nothing, and drops the comma where there are no arguments.
                Some(last) if last.text == "," && operand.is_empty() => _ = output.pop(),
                Some(last) if last.text != "," && !operand.is_empty() => {
                    last.text.push_str(&operand.remove(0).text);
                    last.is_painted = false;
                }
                _ => {}
            }
            output.append(&mut operand);
            (is_pasted, was_empty) = (false, is_empty);
        }
        Ok(output)
    }
}

fn too_much(call: &Token) -> ImportError {
    ImportError::new(format!("macros nest more than {MAX_DEPTH} deep, or grow past {MAX_EXPANSION} tokens"))
        .at(call.line)
}

fn stringify(tokens: &[Token]) -> String {
    format!("\"{}\"", super::lex::spell(tokens).replace('\\', "\\\\").replace('"', "\\\""))
}

/// Splits the list in parentheses that opens `tokens` into at most `most` items. Gives them and its length.
pub(super) fn arguments<'t>(
    mut tokens: impl Iterator<Item = &'t Token>,
    most: usize,
) -> Option<(Vec<Vec<Token>>, usize)> {
    tokens.next().filter(|open| open.text == "(")?;
    let (mut items, mut depth) = (vec![Vec::new()], 0);
    for (length, token) in (2..).zip(tokens) {
        match (token.text.as_str(), depth) {
            (")", 0) => return Some((items, length)),
            (",", 0) if items.len() < most => {
                items.push(Vec::new());
                continue;
            }
            ("(", _) => depth += 1,
            (")", _) => depth -= 1,
            _ => {}
        }
        items.last_mut()?.push(token.clone());
    }
    None
}
