//! Records or checks one file.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::Args;
use super::plan::{Job, Plan};
use crate::cli::commands::diff::all_hint;
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::files::Listed;
use crate::cli::reader::{Opened, Reader};
use crate::cli::save::destination::Destination;
use crate::cli::snapshot_file::{self, header_for};
use crate::compare::diff::{self};
use crate::compare::snapshot::{Recording, is_snapshot};
use crate::error::Error;
use crate::output;
use crate::output::changes::{Brevity, Tally};
use crate::output::theme::{TITLE, paint};
use crate::value::Document;
use crate::value::text::escaped;

#[derive(Copy, Clone, PartialEq)]
pub(super) enum State {
    Recorded,
    Updated,
    Matching,
    Differing,
    Missing,
    Orphaned,
    Failed,
    /// No schema is for the file.
    Skipped,
}

impl State {
    pub(super) const NAMED: [(State, &str); 7] = [
        (State::Recorded, "recorded"),
        (State::Updated, "updated"),
        (State::Matching, "up to date"),
        (State::Differing, "out of date"),
        (State::Missing, "missing"),
        (State::Orphaned, "orphaned"),
        (State::Failed, "failed"),
    ];
}

pub(super) struct JobResult {
    pub(super) state: State,
    /// For standard output.
    pub(super) text: Vec<u8>,
    pub(super) verdict: Failure,
}

impl From<State> for JobResult {
    fn from(state: State) -> JobResult {
        JobResult { state, text: Vec::new(), verdict: Failure::default() }
    }
}

/// Prints a file's snapshot. Its paths count from the current folder.
pub(super) fn print(args: &Args, path: &Path, console: Console) -> Outcome {
    let reader = Reader::new(&args.schema, console)?;
    let opened = reader.open(path)?;
    let document = opened.decode()?;
    let (mut header, mut verdict) = Default::default();
    if !args.textconv {
        verdict = opened.verdict(&diff::problems(document.root()));
        header = header_for(Path::new("-"), &opened, document.layout(), &args.schema, None)?.text();
    }
    Text::new(header, &opened, &document)?.put(Destination::open(None, reader.paths(), console)?)?;
    Ok(console.tell(&verdict))
}

/// A snapshot's text, which is made as it is written.
struct Text<'t> {
    header: String,
    recording: Recording<'t>,
    opened: &'t Opened<'t>,
}

impl<'t> Text<'t> {
    fn new(header: String, opened: &'t Opened, document: &'t Document) -> Result<Self, Failure> {
        let recording = Recording::of(document.root()).map_err(|limit| opened.failure(&limit.into()))?;
        Ok(Text { header, recording, opened })
    }

    fn write(&self, out: &mut dyn Write) -> Result<(), Error> {
        out.write_all(self.header.as_bytes()).map_err(Error::Write)?;
        self.recording.write(out)
    }

    fn put(&self, mut out: Destination) -> Result<(), Failure> {
        match self.write(&mut out) {
            Ok(()) => out.finish(),
            Err(Error::Write(error)) => Err(out.failure(&error)),
            Err(error) => Err(self.opened.failure(&error)),
        }
    }

    /// Whether `stored` is this text, whatever its line ends.
    fn is(&self, stored: &[u8]) -> bool {
        let mut rest = Expected(stored.iter().filter(|&&byte| byte != b'\r'));
        self.write(&mut rest).is_ok() && rest.0.next().is_none()
    }
}

/// Takes only these bytes.
struct Expected<I>(I);

impl<'b, I: Iterator<Item = &'b u8>> Write for Expected<I> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(if self.0.by_ref().take(bytes.len()).eq(bytes) { bytes.len() } else { 0 })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct Worker<'w> {
    pub(super) args: &'w Args,
    pub(super) plan: &'w Plan,
    /// One for each of the plan's options.
    pub(super) readers: &'w [Result<Reader<'w>, Failure>],
    pub(super) console: Console,
    pub(super) colour: bool,
}

impl Worker<'_> {
    pub(super) fn run(&self, job: &Job) -> JobResult {
        self.attempt(job).unwrap_or_else(|verdict| JobResult { verdict, ..State::Failed.into() })
    }

    fn attempt(&self, job: &Job) -> Result<JobResult, Failure> {
        let old = job.snapshot.is_file().then(|| DataFile::copy(&job.snapshot)).transpose()?;
        if old.is_some() && !is_standard(&job.source) && job.source.try_exists().is_ok_and(|exists| !exists) {
            let message = format!("is orphaned: there is no {}", job.source.display());
            return Ok(self.with_message(State::Orphaned, &job.snapshot, &message));
        }
        let reader = self.readers[job.options].as_ref().map_err(Failure::clone)?;
        let Some(opened) = reader.open_listed(&Listed { path: job.source.clone(), in_folder: job.is_optional })? else {
            return Ok(State::Skipped.into());
        };
        if self.args.check && old.is_none() {
            return Ok(self.with_message(State::Missing, &job.source, "is missing a snapshot"));
        }
        let document = opened.decode()?;
        let verdict = opened.verdict(&diff::problems(document.root()));
        if verdict.status != Status::Fine {
            return Err(verdict);
        }
        let done = match old {
            Some(old) if self.args.check => self.compare(job, &old, &opened, &document)?,
            old => self.record(job, old, reader, &opened, &document)?,
        };
        Ok(JobResult { verdict, ..done })
    }

    fn record(
        &self,
        job: &Job,
        old: Option<DataFile>,
        reader: &Reader,
        opened: &Opened,
        document: &Document,
    ) -> Result<JobResult, Failure> {
        let options = &self.plan.options[job.options];
        let header = header_for(&job.snapshot, opened, document.layout(), options, job.folder.as_deref())?;
        let text = Text::new(header.text(), opened, document)?;
        // An empty file, such as `mktemp` makes, has nothing to lose.
        let state = match old.filter(|old| !old.bytes().is_empty()) {
            None => State::Recorded,
            Some(old) if text.is(old.bytes()) => return Ok(State::Matching.into()),
            Some(old) if self.args.update => refuse_other_file(&old).map(|()| State::Updated)?,
            Some(old) => {
                let done = self.compare(job, &old, opened, document)?;
                let message = "has the same values, but would be written differently";
                return Ok(if done.state == State::Matching {
                    self.with_message(State::Differing, &job.snapshot, message)
                } else {
                    done
                });
            }
        };
        if let Some(folder) = job.snapshot.parent() {
            fs::create_dir_all(folder).map_err(|error| Failure::writing(&folder.display().to_string(), &error))?;
        }
        text.put(Destination::open(Some(&job.snapshot), reader.paths().chain([job.source.as_path()]), self.console)?)?;
        Ok(state.into())
    }

    fn compare(&self, job: &Job, old: &DataFile, opened: &Opened, document: &Document) -> Result<JobResult, Failure> {
        refuse_other_file(old)?;
        let (header, snapshot) = snapshot_file::read(old)?;
        let changes = diff::compare(&snapshot, document.root(), &self.args.ignored.options());
        let changes = changes.map_err(|limit| opened.failure(&limit.into()))?;
        let mut differences = Vec::from_iter((!changes.is_empty()).then(|| Tally::of(&changes).to_string()));
        if let Some(layout) = header.layout.filter(|layout| layout != document.layout()) {
            differences.push(format!("layout {layout} → {}", document.layout()));
        }
        if differences.is_empty() {
            return Ok(State::Matching.into());
        }
        let brevity = Brevity::BRIEF.unless(self.args.all);
        let message =
            format!("differs from {}: {}{}", old.name, differences.join(", "), all_hint(brevity.shortens(&changes)));
        let mut done = self.with_message(State::Differing, &job.source, &message);
        _ = output::changes::write_summary(&changes, brevity, self.colour, &mut done.text);
        Ok(done)
    }

    /// A line that says `message` of a file.
    fn with_message(&self, state: State, path: &Path, message: &str) -> JobResult {
        let mut done = JobResult::from(state);
        _ = writeln!(done.text, "{} {}", paint(self.colour, TITLE, escaped(&path.to_string_lossy())), escaped(message));
        done
    }
}

fn refuse_other_file(file: &DataFile) -> Result<(), Failure> {
    let help = "move it away, or keep the snapshot elsewhere with `-o` or `--dir`".to_owned();
    is_snapshot(file.bytes())
        .then_some(())
        .ok_or_else(|| Failure::usage(format!("{} is not a snapshot", file.name), help))
}
