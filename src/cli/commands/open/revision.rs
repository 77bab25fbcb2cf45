//! The file as it was decoded at one time, with the pending edits carried out.
//!
//! A document borrows its schema and its bytes, so all three live on a thread of their own, which takes jobs. Each job
//! gets a thread and a clone of the document: a long one holds up no other, and all that it reads is freed after it.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;

use crate::cli::change;
use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::reader::{Opened, Reader};
use crate::cli::schema_args::SchemaArgs;
use crate::error::source::SourceFile;
use crate::output::html::live;
use crate::value::{Document, Opening, Options, PathLog};

/// A smaller file is copied, since another program may rewrite it at any time.
pub(super) const LARGEST_COPIED: u64 = 16 << 20;
/// As much as a program's main thread has.
const STACK: usize = 8 << 20;

/// All that a revision is made from, beside the files.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) file: PathBuf,
    pub(super) args: SchemaArgs,
    /// No schema is to be used, not even one that is for this file.
    pub(super) is_blank: bool,
    /// The pending edits, as `set` takes them.
    pub(super) assignments: Vec<String>,
    /// The paths of the bytes whose content the user has opened.
    pub(super) entered: Vec<String>,
}

/// What the page is told of a revision unasked.
#[derive(Default)]
pub(super) struct Facts {
    pub(super) about: String,
    /// The schema's texts, its own first. There are none where no schema is for the file.
    pub(super) sources: Vec<SourceFile>,
    pub(super) is_native: bool,
    /// The pending edits as a diff, and their warnings.
    pub(super) change: String,
    pub(super) warnings: Vec<String>,
    /// The size of the file on the disk, and its time of change as text.
    pub(super) size: u64,
    pub(super) modified: String,
}

/// What a job works on.
pub(super) struct View<'v> {
    pub(super) plan: &'v Plan,
    pub(super) reader: &'v Reader<'v>,
    /// The file as it is on the disk.
    pub(super) opened: &'v Opened<'v>,
    pub(super) document: &'v Document<'v>,
    /// What the document reads.
    pub(super) bytes: &'v [u8],
}

type Job = Box<dyn FnOnce(&View) + Send>;

pub(super) struct Revision {
    jobs: mpsc::Sender<Job>,
    pub(super) facts: Facts,
    /// The file, if it is mapped.
    mapped: Option<PathBuf>,
}

impl Revision {
    pub(super) fn load(plan: &Plan, console: Console) -> Result<Revision, Failure> {
        let is_large = fs::metadata(&plan.file).is_ok_and(|file| file.len() > LARGEST_COPIED);
        let mapped = (is_large && plan.assignments.is_empty()).then(|| plan.file.clone());
        let ((jobs, waiting), (tell, loaded)) = (mpsc::channel(), mpsc::channel());
        let (plan, may_map) = (plan.clone(), mapped.is_some());
        let work = move || {
            let ready = |facts| _ = tell.send(Ok(facts));
            if let Err(failure) = serve(&plan, may_map, console, ready, waiting) {
                _ = tell.send(Err(failure));
            }
        };
        _ = thread::Builder::new().stack_size(STACK).spawn(work);
        Ok(Revision { jobs, facts: loaded.recv().map_err(|_| lost())??, mapped })
    }

    /// Whether the file has shrunk under its mapping, which must then not be read.
    pub(super) fn is_unreadable(&self) -> bool {
        self.mapped.as_ref().is_some_and(|file| fs::metadata(file).is_ok_and(|file| file.len() < self.facts.size))
    }

    pub(super) fn ask<R: Send + 'static>(
        &self,
        job: impl FnOnce(&View) -> Result<R, Failure> + Send + 'static,
    ) -> Result<R, Failure> {
        let (tell, answer) = mpsc::channel();
        _ = self.jobs.send(Box::new(move |view| _ = tell.send(job(view))));
        answer.recv().map_err(|_| lost())?
    }
}

fn lost() -> Failure {
    Failure::usage("the thread that reads the file could not do its work", None)
}

/// Decodes the file, says that it is `ready`, and does jobs until the revision is dropped.
fn serve(
    plan: &Plan,
    may_map: bool,
    console: Console,
    ready: impl FnOnce(Facts),
    jobs: mpsc::Receiver<Job>,
) -> Result<(), Failure> {
    let mut args = plan.args.clone();
    if plan.is_blank {
        (args.schema, args.layout, args.root_type) = (None, None, None);
        (args.inputs, args.enums, args.overlays) = Default::default();
    }
    let modified = fs::metadata(&plan.file).and_then(|file| file.modified());
    let reader = &if may_map { Reader::new(&args, console) } else { Reader::copying(&args, console) }?;
    let mut opened = if plan.is_blank { reader.open_blank(&plan.file) } else { reader.open_any(&plan.file) }?;
    if !plan.entered.is_empty() && !opened.is_unknown() {
        opened.link_formats()?;
    }
    let assignments = Vec::from_iter(plan.assignments.iter().map(String::as_str));
    // An edit may not take bytes from a file that was not named.
    let edit = (!assignments.is_empty()).then(|| change::assign(&mut opened, &assignments, |options| options, false));
    let (edit, opened) = (edit.transpose()?, &opened);
    let bytes = edit.as_ref().map_or(opened.file.bytes(), |(edited, _)| &edited.bytes);
    let opening = if args.deep { Opening::Deep } else { Opening::Named };
    let options = Options { opening, path_log: Arc::new(PathLog::entering(&plan.entered)), ..opened.options() };
    let document = Document::new(opened.schema, bytes, &options).map_err(|error| opened.failure(&error))?;
    // Every job starts at the root, so its fields are read once for all.
    document.root().entries();

    ready(Facts {
        about: live::about(&opened.title(&document)),
        sources: opened.schema.sources().iter().filter(|_| !opened.is_unknown()).cloned().collect(),
        is_native: opened.schema.is_native(),
        change: edit.as_ref().map(|(_, change)| change.clone()).unwrap_or_default(),
        warnings: edit.iter().flat_map(|(edited, _)| edited.notes.iter().chain(&edited.warnings)).cloned().collect(),
        size: opened.file.bytes().len() as u64,
        modified: format!("{modified:?}"),
    });
    thread::scope(|scope| {
        for job in jobs {
            let document = document.clone();
            _ = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                document.renew_budget();
                job(&View { plan, reader, opened, document: &document, bytes });
            });
        }
    });
    Ok(())
}
