//! Errors as people read them, rendered by miette.

mod dump;
mod snippet;

use std::ops::Range;
use std::{fmt, iter};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, Severity, SourceCode, ThemeCharacters, ThemeStyles};

use self::dump::Dump;
use self::snippet::Snippet;
use crate::error::source::{Diagnostic, Sources, Span};
use crate::error::{DataError, Error, cause};
use crate::output::Glossary;
use crate::value::text::escaped;

/// One message, with the bytes and the text that it points into.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    severity: Severity,
    message: String,
    help: Option<String>,
    dump: Option<Dump>,
    snippet: Option<Snippet>,
}

impl Report {
    pub(crate) fn error(message: impl Into<String>) -> Report {
        Report { severity: Severity::Error, message: message.into(), help: None, dump: None, snippet: None }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Report {
        Report::error(message).into_warning()
    }

    pub(crate) fn into_warning(self) -> Report {
        Report { severity: Severity::Warning, ..self }
    }

    pub(crate) fn with_help(self, help: impl Into<Option<String>>) -> Report {
        Report { help: help.into(), ..self }
    }

    /// Points at the bytes `span` of `text`, which goes by `name`.
    pub(crate) fn pointing_at(self, name: &str, text: &str, span: Range<usize>) -> Report {
        Report { snippet: Snippet::new(name, text, span), ..self }
    }

    fn in_sources(self, sources: &Sources, span: Span) -> Report {
        match sources.get(span.file) {
            Some(file) => self.pointing_at(&file.name, &file.text, span.start as usize..span.end as usize),
            None => self,
        }
    }

    /// A mistake in a schema or a query.
    pub(crate) fn diagnostic(diagnostic: &Diagnostic, sources: &Sources) -> Report {
        Report::error(&diagnostic.message).with_help(diagnostic.help.clone()).in_sources(sources, diagnostic.span)
    }

    /// A place where the data in `file` does not fit the schema in `sources`.
    pub(crate) fn data(error: &DataError, file: &str, sources: &Sources) -> Report {
        let path = if error.path.is_empty() { "the root" } else { &error.path };
        let within = error.within.as_ref().map(|data| format!(" in {data}")).unwrap_or_default();
        let message = format!("{file}: {path} at {:#X}{within}: {}", error.offset, error.message);
        let (start, bytes) = error.excerpt.clone();
        let dump = Some(Dump { start, bytes, offset: error.offset, length: error.length });
        let report = Report { dump, ..Report::error(message).with_help(error.help.clone()) };
        error.span.into_iter().fold(report, |report, span| report.in_sources(sources, span))
    }

    /// All that there is to say about `error`. A data error is about `file` and `sources`.
    pub(crate) fn all(error: &Error, file: &str, sources: &Sources) -> Vec<Report> {
        match error {
            Error::Schema(schema) => {
                schema.diagnostics.iter().map(|diagnostic| Report::diagnostic(diagnostic, &schema.sources)).collect()
            }
            Error::Data(error) => vec![Report::data(error, file, sources)],
            Error::Usage { message, help } => vec![Report::error(message).with_help(help.clone())],
            Error::Write(_) => vec![Report::error(error.to_string())],
            Error::Io { path, error } => {
                vec![Report::error(format!("cannot read {}: {}", path.display(), cause(error)))]
            }
        }
    }

    pub(crate) fn reworded(&self, glossary: Glossary) -> Report {
        let help = self.help.as_deref().map(|help| glossary.reword(help));
        Report { message: glossary.reword(&self.message), help, ..self.clone() }
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn help_text(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The name of the text that it points into, and the line there.
    pub(crate) fn line(&self) -> Option<(&str, usize)> {
        self.snippet.as_ref().map(|snippet| (snippet.name.as_str(), snippet.line))
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        let styles = if colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
        let theme = GraphicalTheme { characters: ThemeCharacters::unicode(), styles };
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
        let mut text = String::new();
        match handler.render_report(&mut text, &Shown { report: self, colour }) {
            Ok(()) => text,
            Err(fmt::Error) => format!("{}\n", escaped(&self.message)),
        }
    }
}

/// A report as miette takes it. The dump is part of the message, since its lines have no numbers.
#[derive(Debug)]
struct Shown<'r> {
    report: &'r Report,
    colour: bool,
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escaped(&self.report.message))?;
        self.report.dump.iter().try_for_each(|dump| f.write_str(&dump.render(self.colour)))
    }
}

impl std::error::Error for Shown<'_> {}

impl miette::Diagnostic for Shown<'_> {
    fn severity(&self) -> Option<Severity> {
        Some(self.report.severity)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.report.help.as_ref()?.lines().map(escaped).collect::<Vec<_>>().join("\n")))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.report.snippet.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(iter::once(LabeledSpan::underline(self.report.snippet.as_ref()?.marked.clone()))))
    }
}
