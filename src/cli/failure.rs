//! How a command ends: an exit status, and what to tell the user.

use std::io;

use crate::error::source::Sources;
use crate::error::{Error, cause};
use crate::output::report::Report;

/// The exit status. That of several files is the greatest of theirs.
#[derive(Copy, Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Fine = 0,
    /// The data does not fit the schema, or there are differences.
    Mismatch = 1,
    /// A bad schema, bad usage or an I/O failure.
    Trouble = 2,
}

pub(super) type Outcome = Result<Status, Failure>;

/// Messages for standard error, and the status that they amount to.
#[derive(Clone, Debug, Default)]
pub(super) struct Failure {
    pub(super) status: Status,
    pub(super) reports: Vec<Report>,
}

impl Failure {
    pub(super) fn usage(message: impl Into<String>, help: impl Into<Option<String>>) -> Failure {
        Report::error(message).with_help(help).into()
    }

    /// `error`, met while decoding `file` by the schema in `sources`.
    pub(super) fn of(error: &Error, file: &str, sources: &Sources) -> Failure {
        let status = if matches!(error, Error::Data(_)) { Status::Mismatch } else { Status::Trouble };
        Failure { status, reports: Report::all(error, file, sources) }
    }

    /// Gives its last message this help, if there is any.
    pub(super) fn with_help(mut self, help: impl Into<Option<String>>) -> Failure {
        let last = help.into().and_then(|help| Some(self.reports.pop()?.with_help(help)));
        self.reports.extend(last);
        self
    }

    /// For a command whose status 1 has another meaning, or that writes a file: damaged data is trouble there.
    pub(super) fn into_trouble(self) -> Failure {
        Failure { status: Status::Trouble, ..self }
    }

    pub(super) fn is_closed_pipe(&self) -> bool {
        self.status == Status::Fine
    }

    pub(super) fn reading(name: &str, error: &io::Error) -> Failure {
        Failure::usage(format!("cannot read {name}: {}", cause(error)), None)
    }

    /// A closed pipe means that the reader has all it wants, so that ends the command quietly.
    pub(super) fn writing(name: &str, error: &io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::default(),
            _ => Failure::usage(format!("cannot write {name}: {}", cause(error)), None),
        }
    }
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Failure { status: Status::Trouble, reports: vec![report] }
    }
}

/// For errors that are not about data. Those that may be go through `Opened::failure`.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::of(&error, "the data", &Sources::default())
    }
}
