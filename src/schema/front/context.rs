//! What the front ends share: reading nodes as values, and collecting every mistake on the way.

use std::ops::Range;

use crate::error::source::{Diagnostic, Span};
use crate::schema::grammar::Snippet;
use crate::schema::syntax::{Dialect, Expr, ExprKind, Name, Type};
use crate::schema::yaml::{Kind, Node, places};

const QUOTE_COMMAS: &str = "inside `{ }` and `[ ]`, YAML ends a value at a comma; quote the whole value";
const SPACE_AFTER_COLON: &str = "YAML needs an ordinary space after the `:` of a key";

/// The state of reading one file. A method that gives `None` has recorded why.
pub(crate) struct Context<'t> {
    /// The file's name, without its folder and extension.
    pub(crate) stem: &'t str,
    /// The names that a `holds` has used, which may be those of schemas.
    pub(super) held: Vec<Name>,
    text: &'t str,
    dialect: Dialect,
    diagnostics: Vec<Diagnostic>,
}

impl<'t> Context<'t> {
    /// `text` is what the nodes were parsed from.
    pub(crate) fn new(stem: &'t str, text: &'t str, dialect: Dialect) -> Self {
        Context { stem, held: Vec::new(), text, dialect, diagnostics: Vec::new() }
    }

    pub(crate) fn finish(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// What `read` gives, or else its mistakes, which are then not recorded.
    pub(crate) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Result<T, Vec<Diagnostic>> {
        let known = self.diagnostics.len();
        read(self).ok_or_else(|| self.diagnostics.split_off(known))
    }

    pub(crate) fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::new(span, message));
    }

    /// Passes on `value`; if there is none, reports that `node` is not `what`.
    pub(crate) fn expect<T>(&mut self, node: &Node, what: &str, value: Option<T>) -> Option<T> {
        if value.is_none() {
            let error = Diagnostic::new(node.span, format!("expected {what}, found {}", node.describe()));
            let is_empty = node.is_null() && node.as_str().is_none();
            self.report(if is_empty {
                error.with_help("if the lines below belong to this key, indent them")
            } else {
                error
            });
        }
        value
    }

    /// Refuses text in curly quotes, which YAML would keep as a part of it.
    pub(crate) fn refuse_curly_quotes(&mut self, node: &Node) -> Option<()> {
        let is_curly = |text: &str| text.starts_with(['“', '‘', '„']) && text.ends_with(['”', '’', '“']);
        if node.is_plain() && node.as_str().is_some_and(is_curly) {
            let error = Diagnostic::new(node.span, "YAML does not take curly quotes as quotes");
            self.report(error.with_help("quote with the straight ' or \""));
            return None;
        }
        Some(())
    }

    pub(crate) fn str<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        self.expect(node, "text", node.as_str())
    }

    /// Any scalar's spelling, with its place.
    pub(crate) fn name(&mut self, node: &Node) -> Option<Name> {
        let text = self.expect(node, "a name", node.as_str())?;
        Some(Name { text: text.to_owned(), span: node.span })
    }

    pub(crate) fn int(&mut self, node: &Node) -> Option<i128> {
        self.expect(node, "an integer of up to 64 bits", node.as_int().filter(|&value| crate::ir::in_range(value)))
    }

    pub(crate) fn bool(&mut self, node: &Node) -> Option<bool> {
        self.expect(node, "`true` or `false`", node.as_bool())
    }

    pub(crate) fn list<'n>(&mut self, node: &'n Node) -> Option<&'n [Node]> {
        self.expect(node, "a list", node.as_list())
    }

    pub(crate) fn map<'n>(&mut self, node: &'n Node) -> Option<&'n [(Node, Node)]> {
        let entries = self.expect(node, "a map", node.as_map());
        let help = match node.as_str() {
            _ if entries.is_some() => return entries,
            Some(text) if lacks_space(text) => SPACE_AFTER_COLON,
            None if !node.is_null() && self.written(node).starts_with('-') => "write `name: …` with no `-` before it",
            _ => return None,
        };
        self.diagnostics.last_mut()?.help = Some(help.to_owned());
        None
    }

    /// The value of a key that `map` must have.
    pub(crate) fn required<'n>(&mut self, map: &'n Node, key: &str) -> Option<&'n Node> {
        let value = map.get(key);
        if value.is_none() {
            let first = map.as_map().and_then(<[_]>::first);
            self.error(first.map_or(map.span, |(key, _)| key.span), format!("the key `{key}` is missing"));
        }
        value
    }

    /// The value that goes with the word in `node`.
    pub(crate) fn choice<T: Copy>(&mut self, node: &Node, choices: &[(&str, T)]) -> Option<T> {
        let chosen = choices.iter().find(|(word, _)| node.as_str() == Some(word));
        if chosen.is_none() {
            let words = || choices.iter().map(|&(word, _)| word);
            let message = format!("expected one of {}, found {}", quoted(words()), node.describe());
            self.report(Diagnostic::new(node.span, message).suggesting(node.as_str().unwrap_or(""), words()));
        }
        chosen.map(|&(_, value)| value)
    }

    /// Reports each key of `map` that is not `known`, and tells whether all were.
    ///
    /// Keys that start with `x-`, or in a `.ksy` with `-`, are the user's own.
    pub(crate) fn check_keys(&mut self, map: &Node, known: &[&str]) -> bool {
        let own = if self.dialect == Dialect::Kaitai { "-" } else { "x-" };
        let before = self.diagnostics.len();
        // The last known key, if nothing stands under it.
        let mut empty = None;
        for (key, value) in map.as_map().unwrap_or_default() {
            let Some(word) = self.expect(key, "a key", key.as_str()) else { continue };
            if known.contains(&word) || word.starts_with(own) {
                empty = (value.is_null() && value.as_str().is_none()).then_some(word);
                continue;
            }
            let error = Diagnostic::new(key.span, format!("unknown key `{word}`"));
            if let Some(empty) = empty {
                self.report(error.with_help(format!("if it belongs to `{empty}`, indent it further than that")));
                continue;
            }
            let help = if lacks_space(word) {
                SPACE_AFTER_COLON.to_owned()
            } else if value.is_null() && self.source(0..key.span.start).trim_end().ends_with(',') {
                QUOTE_COMMAS.to_owned()
            } else {
                format!("the keys here are {}", quoted(known.iter().copied()))
            };
            self.report(error.with_help(help).suggesting(word, known.iter().copied()));
        }
        self.diagnostics.len() == before
    }

    /// A scalar, quoted or not, as an expression; a YAML list as a list of them.
    pub(crate) fn expr(&mut self, node: &Node) -> Option<Expr> {
        let kind = match &node.kind {
            Kind::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.expr(item)).collect();
                ExprKind::List(items.into_iter().collect::<Option<_>>()?)
            }
            Kind::Null(text) if text == "~" && self.dialect == Dialect::Native => ExprKind::Null,
            _ => return self.parse(node, "an expression", |snippet| snippet.expr()),
        };
        Some(Expr { kind, span: node.span })
    }

    /// A native type, or in a `.ksy` a reference such as `a::b(argument)`, which is `TypeKind::Named`.
    pub(crate) fn ty(&mut self, node: &Node) -> Option<Type> {
        self.parse(node, "a type", |snippet| snippet.ty())
    }

    /// Parses a scalar that should be `what`, with spans that point at its very characters.
    pub(crate) fn parse<T>(
        &mut self,
        node: &Node,
        what: &str,
        parse: impl FnOnce(Snippet) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let text = self.expect(node, what, node.as_str())?;
        let places = places(text, self.written(node), node.is_plain());
        let locate = |range: Range<usize>| {
            let place = |at: usize| node.span.start + places.get(at).copied().unwrap_or(at as u32);
            Span { file: node.span.file, start: place(range.start), end: place(range.end) }
        };
        let mut error = match parse(Snippet { text, dialect: self.dialect, locate: &locate }) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        let cut_at_comma = node.is_plain() && self.source(node.span.end..self.text.len() as u32).starts_with(',');
        if cut_at_comma && error.help.is_none() {
            error = error.with_help(QUOTE_COMMAS);
        } else if !node.is_plain()
            && error.help.is_none()
            && text.contains(' ')
            && text.chars().all(|c| c == ' ' || c.is_alphanumeric())
        {
            error = error.with_help(format!("if text is meant, YAML needs two pairs of quotes: '\"{text}\"'"));
        }
        self.report(error);
        None
    }

    /// A node's characters in the file, with any quotes and escapes.
    pub(crate) fn written(&self, node: &Node) -> &'t str {
        self.source(node.span.start..node.span.end)
    }

    fn source(&self, range: Range<u32>) -> &'t str {
        self.text.get(range.start as usize..range.end as usize).unwrap_or("")
    }
}

/// Whether `text` starts like `key:value`.
fn lacks_space(text: &str) -> bool {
    text.split_once(':').is_some_and(|(key, _)| crate::schema::grammar::is_name(key))
}

fn quoted<'w>(words: impl Iterator<Item = &'w str>) -> String {
    words.map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::source::FileId;

    #[test]
    fn spans_point_at_the_very_characters() {
        for text in [
            "v: größe + wanted",
            "v: '''a'' + wanted'",
            "v: \"\\\"\\u00e9\\\" + wanted\"",
            "v: a\n  + wanted",
            "v: |\n  'é' +\n    wanted\n",
            "v: >-\n  a\n\n  + wanted\n",
        ] {
            let root = crate::schema::yaml::parse(text, FileId(0)).unwrap();
            let expr = Context::new("", text, Dialect::Native).expr(root.get("v").unwrap()).unwrap();
            let ExprKind::Binary(_, _, right) = expr.kind else { panic!("{text} is a sum") };
            assert_eq!(&text[right.span.start as usize..right.span.end as usize], "wanted", "{text}");
        }
    }
}
