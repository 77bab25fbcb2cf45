//! Applies `#define`, `#if` and `#pragma pack`. Other directives are skipped, and no `#include` is followed.

use std::collections::HashMap;

use super::lex::{Token, lex};
use super::{Result, expression, split};
use crate::author::import::ImportError;
use crate::author::import::model::MAX_DEPTH;

/// The most tokens that macros may add to a header.
const MAX_EXPANSION: usize = 1 << 20;

/// What these names mean in most projects, which define them in some other header.
const PRELUDE: &str = "
#define __GNUC__ 4
#define PACKED __attribute__((packed))
#define __packed __attribute__((packed))
#define ALIGNED(n) __attribute__((aligned(n)))
";

struct Macro {
    parameters: Option<Vec<String>>,
    body: Vec<Token>,
}

/// Where an `#if` has got to.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Waiting,
    Done,
}

#[derive(Default)]
struct Preprocessor {
    macros: HashMap<String, Macro>,
    branches: Vec<Branch>,
    pack: Option<u64>,
    saved_packs: Vec<Option<u64>>,
    expanded: usize,
}

pub(super) fn run(tokens: &[Token]) -> Result<Vec<Token>> {
    let mut preprocessor = Preprocessor::default();
    preprocessor.read(&lex(PRELUDE)?.0)?;
    preprocessor.read(tokens)
}

impl Preprocessor {
    fn read(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        let (mut output, mut code) = (Vec::new(), Vec::new());
        for line in tokens.split(|token| token.text == "\n") {
            match line {
                [hash, name, rest @ ..] if hash.text == "#" => {
                    output.extend(self.expand(&std::mem::take(&mut code), &mut Vec::new())?);
                    self.directive(&name.text, rest).map_err(|error| error.at(hash.line))?;
                }
                _ if self.is_active() => {
                    code.extend(line.iter().map(|token| Token { pack: self.pack, ..token.clone() }))
                }
                _ => {}
            }
        }
        output.extend(self.expand(&code, &mut Vec::new())?);
        Ok(output)
    }

    fn is_active(&self) -> bool {
        self.branches.last().is_none_or(|&branch| branch == Branch::Taken)
    }

    fn directive(&mut self, name: &str, rest: &[Token]) -> Result<()> {
        let unmatched = || ImportError::new(format!("this `#{name}` has no `#if`"));
        match (name, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                let branch = if self.is_active() { self.branch(name, rest)? } else { Branch::Done };
                self.branches.push(branch);
            }
            ("elif" | "else", _) => {
                let is_waiting = self.branches.pop().ok_or_else(unmatched)? == Branch::Waiting;
                let branch = if is_waiting { self.branch(name, rest)? } else { Branch::Done };
                self.branches.push(branch);
            }
            ("endif", _) => _ = self.branches.pop().ok_or_else(unmatched)?,
            _ if !self.is_active() => {}
            ("define", [name, rest @ ..]) => self.define(name, rest),
            ("undef", [name, ..]) => _ = self.macros.remove(&name.text),
            ("pragma", [kind, rest @ ..]) if kind.text == "pack" => self.pragma_pack(rest)?,
            ("include", [_, header, ..]) => self.include(&header.text),
            _ => {}
        }
        Ok(())
    }

    fn branch(&mut self, directive: &str, condition: &[Token]) -> Result<Branch> {
        let is_defined = |name: Option<&Token>| name.is_some_and(|name| self.macros.contains_key(&name.text));
        let holds = match directive {
            "else" => true,
            "ifdef" => is_defined(condition.first()),
            "ifndef" => !is_defined(condition.first()),
            _ => {
                let mut tokens = condition.to_vec();
                for index in 0..tokens.len() {
                    if tokens[index].text == "defined" {
                        tokens[index].text = "+".into();
                        if let Some(name) = tokens[index..].iter_mut().find(|token| token.is_name()) {
                            name.text = u8::from(is_defined(Some(name))).to_string();
                        }
                    }
                }
                let tokens = self.expand(&tokens, &mut Vec::new())?;
                split::check_nesting(&tokens)?;
                expression::condition(&tokens)
            }
        };
        Ok(if holds { Branch::Taken } else { Branch::Waiting })
    }

    fn define(&mut self, name: &Token, rest: &[Token]) {
        let has_parameters = rest.first().is_some_and(|open| open.text == "(" && !open.follows_space);
        let definition = match arguments(rest).filter(|_| has_parameters) {
            Some((parameters, length)) => {
                let names = parameters.iter().filter_map(|tokens| tokens.first());
                Macro { parameters: Some(names.map(|name| name.text.clone()).collect()), body: rest[length..].to_vec() }
            }
            None => Macro { parameters: None, body: rest.to_vec() },
        };
        self.macros.insert(name.text.clone(), definition);
    }

    /// Windows sets the packing by including `<pshpack2.h>` and `<poppack.h>`.
    fn include(&mut self, header: &str) {
        match header.to_lowercase().as_str() {
            "poppack" => self.pack = self.saved_packs.pop().flatten(),
            name @ ("pshpack1" | "pshpack2" | "pshpack4" | "pshpack8") => {
                self.saved_packs.push(self.pack);
                self.pack = name.trim_start_matches("pshpack").parse().ok();
            }
            _ => {}
        }
    }

    fn pragma_pack(&mut self, rest: &[Token]) -> Result<()> {
        let tokens = self.expand(rest, &mut Vec::new())?;
        if tokens.len() == 2 {
            self.pack = None;
        }
        for token in tokens {
            match (token.text.as_str(), token.text.parse::<u64>()) {
                ("push", _) => self.saved_packs.push(self.pack),
                ("pop", _) => self.pack = self.saved_packs.pop().flatten(),
                (_, Ok(0)) => self.pack = None,
                (_, Ok(pack @ (1 | 2 | 4 | 8 | 16))) => self.pack = Some(pack),
                (_, Ok(pack)) => {
                    return Err(ImportError::new(format!("`#pragma pack` takes 1, 2, 4, 8 or 16, not {pack}")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Replaces macros, but for the `active` ones, which are being replaced already.
    fn expand(&mut self, mut tokens: &[Token], active: &mut Vec<String>) -> Result<Vec<Token>> {
        let mut output = Vec::new();
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            let definition = self.macros.get(&token.text).filter(|_| !active.contains(&token.text));
            let Some((body, used)) = definition.and_then(|definition| definition.substitute(token, rest)) else {
                output.push(token.clone());
                continue;
            };
            self.expanded += body.iter().map(|token| token.text.len().div_ceil(16)).sum::<usize>() + 1;
            if active.len() >= MAX_DEPTH || self.expanded > MAX_EXPANSION {
                let message = format!("macros nest more than {MAX_DEPTH} deep, or grow past {MAX_EXPANSION} tokens");
                return Err(ImportError::new(message).at(token.line));
            }
            // A macro may be called in its own arguments, as in `MAX(a, MAX(b, c))`.
            let is_nested = rest[..used].iter().any(|argument| argument.text == token.text);
            active.push(if is_nested { String::new() } else { token.text.clone() });
            output.extend(self.expand(&body, active)?);
            active.pop();
            tokens = &rest[used..];
        }
        Ok(output)
    }
}

impl Macro {
    /// The body as it stands in for `call`, and how many tokens after that are its arguments.
    fn substitute(&self, call: &Token, after: &[Token]) -> Option<(Vec<Token>, usize)> {
        let (values, used) = if self.parameters.is_some() { arguments(after)? } else { (Vec::new(), 0) };
        let (mut body, mut pasting) = (Vec::<Token>::new(), false);
        for token in &self.body {
            let parameter = self.parameters.iter().flatten().position(|name| *name == token.text);
            let value = parameter.and_then(|index| values.get(index).copied());
            for token in value.unwrap_or(std::slice::from_ref(token)) {
                match body.last_mut() {
                    _ if token.text == "##" => {}
                    Some(last) if pasting => last.text.push_str(&token.text),
                    _ => body.push(Token { text: token.text.clone(), ..*call }),
                }
                pasting = token.text == "##";
            }
        }
        Some((body, used))
    }
}

/// Splits the list in parentheses that opens `tokens`. Gives its items and its length.
fn arguments(tokens: &[Token]) -> Option<(Vec<&[Token]>, usize)> {
    tokens.first().filter(|open| open.text == "(")?;
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, token) in tokens.iter().enumerate().skip(1) {
        match (token.text.as_str(), depth) {
            ("," | ")", 0) => {
                items.push(&tokens[start..index]);
                start = index + 1;
                if token.text == ")" {
                    return Some((items, start));
                }
            }
            ("(", _) => depth += 1,
            (")", _) => depth -= 1,
            _ => {}
        }
    }
    None
}
