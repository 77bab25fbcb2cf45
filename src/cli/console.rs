//! Standard output and standard error, and whether each takes colour.

use std::io::{self, Write};

use anstream::AutoStream;
use clap::ColorChoice;

use super::failure::{Failure, Outcome, Status};
use super::glossary::GLOSSARY;
use crate::output::report::Report;
use crate::value::text::escaped;

#[derive(Copy, Clone)]
pub(super) struct Console {
    choice: ColorChoice,
    muted: bool,
}

impl Console {
    pub(super) fn new(choice: ColorChoice) -> Console {
        Console { choice, muted: false }
    }

    /// A console that writes nothing to standard error.
    pub(super) fn muted(self) -> Console {
        Console { muted: true, ..self }
    }

    /// Whether colour was asked for outright, so that even a file gets it.
    pub(super) fn forces_colour(self) -> bool {
        self.choice == ColorChoice::Always
    }

    pub(super) fn output_has_colour(self) -> bool {
        self.has_colour(&io::stdout())
    }

    fn has_colour(self, stream: &impl anstream::stream::RawStream) -> bool {
        match self.choice {
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        }
    }

    /// Writes a command's whole result to standard output.
    pub(super) fn print(self, text: impl AsRef<[u8]>) -> Outcome {
        let mut out = AutoStream::always(io::stdout().lock());
        let written = out.write_all(text.as_ref()).and_then(|()| out.flush());
        written.map(|()| Status::Fine).map_err(|error| Failure::writing("the output", &error))
    }

    /// Writes a line to standard error.
    pub(super) fn note(self, line: &str) {
        self.write_error(&format!("{}\n", escaped(line)));
    }

    pub(super) fn report(self, report: &Report) {
        self.write_error(&report.reworded(GLOSSARY).render(self.has_colour(&io::stderr())));
    }

    pub(super) fn warn(self, message: String) {
        self.warn_with(message, None);
    }

    pub(super) fn warn_with(self, message: String, help: Option<&str>) {
        self.report(&Report::warning(message).with_help(help.map(str::to_owned)));
    }

    /// Warns, where `is_idle`, that an option was given and cannot do what it says.
    pub(super) fn warn_if_idle(self, is_idle: bool, option: &str, why: &str) {
        if is_idle {
            self.warn(format!("`{option}` has no effect: {why}"));
        }
    }

    fn write_error(self, text: &str) {
        if !self.muted {
            _ = AutoStream::always(io::stderr().lock()).write_all(text.as_bytes());
        }
    }

    /// Shows the failure's messages, and gives its status.
    pub(super) fn tell(self, failure: &Failure) -> Status {
        failure.reports.iter().for_each(|report| self.report(report));
        failure.status
    }

    pub(super) fn conclude(self, outcome: Outcome) -> Status {
        outcome.unwrap_or_else(|failure| self.tell(&failure))
    }
}
