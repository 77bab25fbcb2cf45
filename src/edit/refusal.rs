//! Why a file is not written.

use crate::error::source::{Diagnostic, Sources, Span, closest};
use crate::error::{Error, SchemaError};

#[derive(Clone, Debug)]
pub(super) struct Refusal {
    message: String,
    help: Option<String>,
    /// The place in the tree.
    span: Option<Span>,
}

pub(super) type Result<T, E = Refusal> = std::result::Result<T, E>;

impl Refusal {
    pub(super) fn new(message: impl Into<String>) -> Refusal {
        Refusal { message: message.into(), help: None, span: None }
    }

    pub(super) fn message(&self) -> &str {
        &self.message
    }

    pub(super) fn with_help(self, help: impl Into<String>) -> Refusal {
        Refusal { help: Some(help.into()), ..self }
    }

    pub(super) fn suggesting<'c>(self, word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Refusal {
        match closest(word, candidates) {
            Some(best) => self.with_help(format!("did you mean `{best}`?")),
            None => self,
        }
    }

    /// Names the value that it is about.
    pub(super) fn about(self, path: &str) -> Refusal {
        Refusal { message: format!("{path}: {}", self.message), ..self }
    }

    pub(super) fn at(self, span: impl Into<Option<Span>>) -> Refusal {
        Refusal { span: self.span.or(span.into().filter(|span| span.end > 0)), ..self }
    }

    pub(super) fn moved_to(self, span: Span) -> Refusal {
        Refusal { span: Some(span), ..self }
    }

    /// For what is refused of a tree that the user has not written.
    pub(super) fn placeless(self) -> Refusal {
        Refusal { span: None, ..self }
    }

    /// For a tree that was read from CSV.
    pub(super) fn about_a_table(self) -> Refusal {
        let reword = |text: String| {
            text.replace("has an error here, and no value", "has no value for it").replace("the tree", "the table")
        };
        let message = reword(self.message);
        let advice = [
            ("has no field", "a column whose name starts with `#` is passed over"),
            ("has no value for it", "a new row needs a cell for each of its fields"),
        ];
        let advice = advice.into_iter().find(|(cause, _)| message.contains(cause)).map(|(_, help)| help.to_owned());
        Refusal { message, help: self.help.map(reword).or(advice), ..self }
    }

    /// How far into the tree it is; one that has no place is about the whole.
    pub(super) fn progress(&self) -> u32 {
        self.span.map_or(u32::MAX, |span| span.start)
    }

    /// The error to show, which points into the tree's text if there is one.
    pub(super) fn into_error(self, tree: Option<&Sources>) -> Error {
        let Refusal { message, help, span } = self;
        match tree.zip(span) {
            Some((sources, span)) => {
                let diagnostics = vec![Diagnostic { span, message, help }];
                Error::Schema(SchemaError { sources: sources.clone(), diagnostics })
            }
            None => Error::usage(message, help),
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::new(error.to_string())
    }
}
