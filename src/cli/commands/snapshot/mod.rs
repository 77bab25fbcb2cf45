//! `decode snapshot FILE…`: records what files hold as text, and checks them against it.

mod plan;
mod work;

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::plan::Plan;
use self::work::{JobResult, State, Worker};
use super::diff::IgnoreArgs;
use crate::cli::console::Console;
use crate::cli::data_file::is_standard;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::files;
use crate::cli::reader::Reader;
use crate::cli::save::extension::{self, Content};
use crate::cli::schema_args::SchemaArgs;
use crate::pool;
use crate::value::text::counted;

#[derive(clap::Args)]
#[group(id = "snapshot")]
pub(in crate::cli) struct Args {
    /// Data files, their snapshots, or folders of either
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    schema: SchemaArgs,

    /// Write nothing: show how files differ from their snapshots, and exit with 1 if any does
    #[arg(long, conflicts_with = "update")]
    check: bool,

    /// Replace the snapshots that differ
    #[arg(short, long)]
    update: bool,

    /// Keep the snapshots under this folder [default: beside the files]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,

    /// Keep the snapshot of one file here; `-` prints it
    #[arg(short, long, value_name = "OUT", conflicts_with = "dir")]
    output: Option<PathBuf>,

    #[command(flatten)]
    ignored: IgnoreArgs,

    /// Show every change, where many would be summed up by field
    #[arg(long)]
    all: bool,

    /// Print one file's values for git, with no header, and exit with 0 even if it is damaged
    #[arg(long, conflicts_with_all = ["check", "update", "dir", "output"], hide_short_help = true)]
    textconv: bool,
}

pub(in crate::cli) fn run(args: &Args, console: Console) -> Outcome {
    let is_piped = args.output.as_deref().map_or(is_standard(&args.files[0]), is_standard);
    if args.textconv || is_piped || args.output.is_some() {
        let file = sole_file(args)?;
        if args.check && is_piped {
            return Err(Failure::usage("there is no snapshot to check against", "name it with `-o`".to_owned()));
        } else if args.textconv || is_piped {
            let why = "the snapshot is only printed";
            console.warn_if_idle(args.update, "--update", why);
            console.warn_if_idle(args.dir.is_some(), "--dir", why);
            console.warn_if_idle(args.textconv && args.schema.strict, "--strict", "`--textconv` passes damaged files");
            args.ignored.warn_as_idle(why, console);
            return work::print(args, file, console);
        }
    }
    if !args.check {
        extension::check(args.output.as_deref(), Content::Text("snapshot"), console);
    }
    let reader = Reader::new(&args.schema, console)?;
    let plan = Plan::new(args, &reader, console)?;
    let recorded = plan.options[1..].iter().map(|options| Reader::new(options, console));
    let readers = Vec::from_iter([Ok(reader)].into_iter().chain(recorded));
    let worker = Worker { args, plan: &plan, readers: &readers, console, colour: console.output_has_colour() };

    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {wide_msg}").expect("the template is valid");
    let bar = ProgressBar::new(plan.jobs.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    let mut summary = Summary::default();
    let finished = pool::map(
        &plan.jobs,
        |job| worker.run(job),
        |job, done| {
            bar.inc(1);
            bar.set_message(job.source.display().to_string());
            let is_silent = done.text.is_empty() && done.verdict.reports.is_empty();
            if is_silent { summary.add(done, console) } else { bar.suspend(|| summary.add(done, console)) }
        },
    );
    drop(bar);
    let reader = readers[0].as_ref().map_err(Failure::clone)?;
    finished.and_then(|()| summary.finish(args, reader, console))
}

fn sole_file(args: &Args) -> Result<&Path, Failure> {
    match &args.files[..] {
        [file] if !file.is_dir() => Ok(file),
        _ => {
            Err(Failure::usage("one snapshot holds one file", "to record several in one place, use `--dir`".to_owned()))
        }
    }
}

/// What has become of the files so far.
#[derive(Default)]
struct Summary {
    status: Status,
    states: Vec<State>,
    /// The last failure's messages. A bad schema gives the same for each of its files.
    last: Vec<String>,
}

impl Summary {
    fn add(&mut self, JobResult { state, text, verdict }: JobResult, console: Console) -> Result<(), Failure> {
        let is_mismatch = matches!(state, State::Differing | State::Missing | State::Orphaned);
        self.status = self.status.max(verdict.status).max(if is_mismatch { Status::Mismatch } else { Status::Fine });
        self.states.push(state);
        let messages = Vec::from_iter(verdict.reports.iter().map(|report| report.message().to_owned()));
        if !messages.is_empty() && messages != self.last {
            console.tell(&verdict);
            self.last = messages;
        }
        // A reader that has left must not stop files from being recorded, or pass a check.
        console.print(text).map(drop).or_else(|failure| if failure.is_closed_pipe() { Ok(()) } else { Err(failure) })
    }

    fn finish(self, args: &Args, reader: &Reader, console: Console) -> Outcome {
        let count = |state: State| self.states.iter().filter(|&&known| known == state).count();
        let total = (self.states.len() - count(State::Skipped)) as u64;
        if total == 0 && args.check {
            return Err(Failure::usage("there are no snapshots to check", "record them without `--check`".to_owned()));
        } else if self.states.is_empty() {
            return Err(files::none_in(&args.files[0]));
        } else if total == 0 {
            return Err(reader.no_schema_for_any());
        }
        if !args.check && count(State::Differing) == 0 {
            args.ignored.warn_as_idle("a snapshot holds every value; give it with `--check`", console);
        }
        let counts = State::NAMED.iter().filter(|(state, _)| count(*state) > 0);
        let counts = Vec::from_iter(counts.map(|(state, name)| format!("{} {name}", count(*state))));
        console.note(&format!("{}: {}", counted(total, "snapshot"), counts.join(", ")));
        if count(State::Differing) + count(State::Missing) > 0 {
            console.note("if the files are right as they are, record them with `decode snapshot --update`");
        }
        Ok(self.status)
    }
}
