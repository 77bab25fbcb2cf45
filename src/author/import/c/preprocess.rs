//! Applies directives and pragmas. No `#include` is followed, so whatever one might have changed gets a note.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexSet;

use super::lex::{Token, lex, spell};
use super::macros::{Macro, Macros, arguments};
use super::pack::Packing;
use super::{Result, attribute, expression, integer, predefined, split};
use crate::author::import::model::Width;
use crate::author::import::{ImportError, regex};

/// Names that gcc counts as defined, though they are no macros of ours.
const BUILT_IN: [&str; 6] =
    ["__has_attribute", "__has_include", "__has_builtin", "__COUNTER__", "__LINE__", "__FILE__"];

/// Where an `#if` has got to.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Waiting,
    Done,
}

#[derive(Default)]
struct Preprocessor {
    macros: Macros,
    /// What `#pragma push_macro` saved.
    saved: HashMap<String, Vec<Option<Rc<Macro>>>>,
    /// Each open `#if`, with its line.
    branches: Vec<(Branch, usize)>,
    packing: Packing,
    has_skipped_include: bool,
    /// Names that conditions took to be undefined, and that may not be.
    assumed_undefined: IndexSet<String>,
    notes: Vec<String>,
}

/// The code that is left, and notes.
pub(super) fn run(tokens: &[Token], width: Width) -> Result<(Vec<Token>, Vec<String>)> {
    let mut preprocessor = Preprocessor::default();
    preprocessor.read(&lex(&(predefined::compiler(width) + &predefined::conventions()))?.0)?;
    let code = preprocessor.read(tokens)?;
    if let Some(&(_, line)) = preprocessor.branches.first() {
        preprocessor.note(line, "this `#if` has no `#endif`");
    }
    let Preprocessor { assumed_undefined, mut notes, .. } = preprocessor;
    if !assumed_undefined.is_empty() {
        let names = Vec::from_iter(assumed_undefined).join(", ");
        notes.push(format!(
            "took these to be undefined, though another header or the compiler may define them: {names}"
        ));
    }
    Ok((code, notes))
}

impl Preprocessor {
    fn read(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        let (mut output, mut code) = (Vec::new(), Vec::new());
        for line in tokens.split(|token| token.text == "\n") {
            match line {
                [hash] if hash.text == "#" => {}
                [hash, name, rest @ ..] if hash.text == "#" => {
                    self.emit(&std::mem::take(&mut code), &mut output)?;
                    self.directive(name, rest).map_err(|error| error.at(hash.line))?;
                }
                _ if self.is_active() => code.extend_from_slice(line),
                _ => {}
            }
        }
        self.emit(&code, &mut output)?;
        Ok(output)
    }

    /// Expands code, runs the pragmas in it, and marks each token with the packing in force.
    fn emit(&mut self, code: &[Token], output: &mut Vec<Token>) -> Result<()> {
        let mut rest = &self.macros.expand(code)?[..];
        while let [token, after @ ..] = rest {
            rest = after;
            if !matches!(token.text.as_str(), "_Pragma" | "__pragma") {
                output.push(Token { pack: self.packing.current, ..token.clone() });
                continue;
            }
            let malformed = || ImportError::new(format!("cannot read this `{}`", token.text)).at(token.line);
            let (mut operands, length) = arguments(after.iter(), 1).ok_or_else(malformed)?;
            let mut words = operands.remove(0);
            if token.text == "_Pragma" {
                let text = spell(&words);
                let quoted = text.strip_prefix('"').and_then(|text| integer::unescape(text.strip_suffix('"')?));
                words = lex(&String::from_utf8_lossy(&quoted.ok_or_else(malformed)?)).map_err(|_| malformed())?.0;
            }
            self.pragma(&words, token.line).map_err(|error| error.at(token.line))?;
            rest = &after[length..];
        }
        Ok(())
    }

    fn is_active(&self) -> bool {
        self.branches.last().is_none_or(|&(branch, _)| branch == Branch::Taken)
    }

    fn note(&mut self, line: usize, note: &str) {
        self.notes.push(format!("line {line}: {note}"));
    }

    fn directive(&mut self, directive: &Token, rest: &[Token]) -> Result<()> {
        let (name, line) = (directive.text.as_str(), directive.line);
        let unmatched = || ImportError::new(format!("this `#{name}` has no `#if`"));
        match (name, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                let branch = if self.is_active() { self.branch(directive, rest)? } else { Branch::Done };
                self.branches.push((branch, line));
            }
            ("elif" | "elifdef" | "elifndef" | "else", _) => {
                let (branch, line) = self.branches.pop().ok_or_else(unmatched)?;
                let branch = if branch == Branch::Waiting { self.branch(directive, rest)? } else { Branch::Done };
                self.branches.push((branch, line));
            }
            ("endif", _) => _ = self.branches.pop().ok_or_else(unmatched)?,
            _ if !self.is_active() => {}
            ("define", [name, rest @ ..]) => {
                // This is an include guard.
                if rest.iter().all(|token| token.text == "1") && self.assumed_undefined.last() == Some(&name.text) {
                    self.assumed_undefined.pop();
                }
                self.macros.define(name, rest);
            }
            ("undef", [name, ..]) => _ = self.macros.defined.remove(&name.text),
            ("pragma", _) => self.pragma(rest, line)?,
            ("include" | "include_next" | "import", _) => self.include(&spell(rest), line)?,
            ("error", _) => self.note(line, &format!("gcc would stop here: #error {}", spell(rest))),
            _ => {}
        }
        Ok(())
    }

    fn branch(&mut self, directive: &Token, condition: &[Token]) -> Result<Branch> {
        let holds = match directive.text.trim_start_matches("el") {
            "ifdef" => condition.first().is_some_and(|name| self.is_defined(name)),
            "ifndef" => !condition.first().is_some_and(|name| self.is_defined(name)),
            "if" => self.condition(condition)?.unwrap_or_else(|| {
                self.note(directive.line, &format!("cannot work out `{}`, and took it to be false", spell(condition)));
                false
            }),
            _ => true,
        };
        Ok(if holds { Branch::Taken } else { Branch::Waiting })
    }

    fn is_defined(&mut self, name: &Token) -> bool {
        let name = name.text.as_str();
        let is_defined = self.macros.defined.contains_key(name) || BUILT_IN.contains(&name);
        let may_be = self.has_skipped_include || name.starts_with('_') || ["linux", "unix", "i386"].contains(&name);
        if !is_defined && may_be && !predefined::NEVER_DEFINED.contains(&name) {
            self.assumed_undefined.insert(name.to_owned());
        }
        is_defined
    }

    fn condition(&mut self, tokens: &[Token]) -> Result<Option<bool>> {
        // The operand of `defined` is not expanded.
        let mut tokens = tokens.to_vec();
        for index in 1..tokens.len() {
            let before = &tokens[..index - usize::from(tokens[index - 1].text == "(")];
            tokens[index].is_painted |= before.last().is_some_and(|operator| operator.text == "defined");
        }
        let tokens = self.macros.expand(&tokens)?;
        split::check_nesting(&tokens)?;
        let (mut rest, mut resolved) = (&tokens[..], Vec::new());
        while let [token, after @ ..] = rest {
            let call = token.is_name().then(|| arguments(after.iter(), 1)).flatten();
            let (operand, length) =
                call.as_ref().map_or((after.first(), 1), |(items, length)| (items[0].first(), *length));
            let (holds, length) = match (token.text.as_str(), operand) {
                ("defined", Some(name)) => (Some(self.is_defined(name)), length),
                ("__has_attribute", Some(name)) if attribute::is_known(&name.text) => (Some(true), length),
                _ if call.is_some() => {
                    self.assumed_undefined.insert(spell(&rest[..=length]));
                    (Some(false), length)
                }
                _ if token.is_name() => {
                    self.is_defined(token);
                    (Some(false), 0)
                }
                _ => (None, 0),
            };
            let text = holds.map_or(token.text.clone(), |holds| u8::from(holds).to_string());
            resolved.push(Token { text, ..token.clone() });
            rest = &after[length..];
        }
        Ok(expression::condition(&resolved))
    }

    fn include(&mut self, operand: &str, line: usize) -> Result<()> {
        let name = operand.trim_matches(['<', '>', '"']).to_lowercase();
        // Windows sets the packing by including `<pshpack2.h>` and `<poppack.h>`.
        if let Some(parts) = regex!(r"^(?:pshpack(1|2|4|8|16)|poppack)\.h$").captures(&name) {
            let pragma = parts.get(1).map_or("pack(pop)".into(), |bytes| format!("pack(push, {})", bytes.as_str()));
            return self.pragma(&lex(&pragma)?.0, line);
        }
        if regex!(r"pack(?:ed|ing|on|off|\d)?(?:[^a-z]|$)").is_match(&name) {
            self.note(line, &format!("did not follow {operand}, which may set the packing"));
        }
        if let Some(definitions) = predefined::header(&name) {
            self.read(&lex(&definitions)?.0)?;
        }
        self.has_skipped_include |= !regex!(r"^std(?:int|def|bool|align|arg)\.h$").is_match(&name);
        Ok(())
    }

    fn pragma(&mut self, tokens: &[Token], line: usize) -> Result<()> {
        let [kind, rest @ ..] = tokens else { return Ok(()) };
        let quoted = || rest.get(1).map_or("", |name| name.text.trim_matches('"')).to_owned();
        match kind.text.as_str() {
            "pack" => {
                let expanded = self.macros.expand(rest)?;
                if expanded.iter().map(|token| &token.text).ne(rest.iter().map(|token| &token.text)) {
                    self.note(line, "expanded a macro in `#pragma pack`, as MSVC and clang do; gcc does not");
                }
                if let Some(note) = self.packing.apply(&expanded)? {
                    self.note(line, note);
                }
            }
            "push_macro" => self.saved.entry(quoted()).or_default().push(self.macros.defined.get(&quoted()).cloned()),
            "pop_macro" => match self.saved.get_mut(&quoted()).and_then(Vec::pop) {
                Some(Some(definition)) => _ = self.macros.defined.insert(quoted(), definition),
                Some(None) => _ = self.macros.defined.remove(&quoted()),
                None => {}
            },
            "scalar_storage_order"
            | "ms_struct"
            | "options"
            | "align"
            | "enum"
            | "enumsalwaysint"
            | "reverse_bitfields" => {
                self.note(line, &format!("ignored `#pragma {}`, which may change the layout", spell(tokens)));
            }
            _ => {}
        }
        Ok(())
    }
}
