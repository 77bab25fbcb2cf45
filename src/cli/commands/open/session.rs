//! What lasts from one revision to the next: the pending edits, what can be undone, and the state that pages wait for.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::queries::{self, Answer, Arguments};
use super::revision::{LARGEST_COPIED, Plan, Revision};
use super::schema_file::SchemaFile;
use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::glossary::GLOSSARY;
use crate::cli::save::destination::Destination;
use crate::cli::save::in_place::InPlace;
use crate::cli::schema_args::SchemaArgs;
use crate::cli::watch;
use crate::interp::Val;
use crate::value::text::escaped;

/// A page that waits for the next state is answered after this long in any case (long polling).
const LONGEST_WAIT: Duration = Duration::from_secs(25);
/// A page may still ask about a revision that has just been replaced.
const REVISIONS_KEPT: usize = 4;

pub(super) struct Session {
    console: Console,
    /// Held from the start of a change until its state is published.
    work: Mutex<Work>,
    published: Mutex<Published>,
    news: Condvar,
}

struct Work {
    plan: Plan,
    /// The file that `--schema` names, or else where a schema would be started.
    schema_path: PathBuf,
    is_named: bool,
    /// The last good one.
    revision: Arc<Revision>,
    /// Why the files as they are now give no revision.
    failure: Option<Failure>,
    history: Vec<Step>,
}

/// Something that can be undone.
enum Step {
    Assignment { path: String },
    Schema { before: SchemaFile, after: SchemaFile },
}

impl Step {
    fn edited_path(&self) -> Option<&str> {
        match self {
            Step::Assignment { path } => Some(path),
            Step::Schema { .. } => None,
        }
    }
}

#[derive(Default)]
struct Published {
    serial: u64,
    state: Json,
    /// Each with its number, the newest last.
    revisions: VecDeque<(u64, Arc<Revision>)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each message as a `Problem` of `page/live.js`.
pub(super) fn describe(failure: &Failure) -> Vec<Json> {
    let describe = |report: crate::output::report::Report| {
        let (file, line) = report.line().unzip();
        json!({ "message": escaped(report.message()), "help": report.help_text(), "file": file, "line": line })
    };
    failure.reports.iter().map(|report| report.reworded(GLOSSARY)).map(describe).collect()
}

/// Whether a schema may be started at this path: it is called as one, and is not there or is empty.
fn is_unwritten(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
        && path.metadata().ok().is_none_or(|file| file.len() == 0)
}

impl Session {
    /// A schema file with mistakes is no failure, since the page is the place to mend those.
    pub(super) fn new(file: &Path, args: &SchemaArgs, console: Console) -> Result<Session, Failure> {
        let mut beside = file.as_os_str().to_owned();
        beside.push(".yaml");
        let (is_named, schema_path) = (args.schema.is_some(), args.schema.clone().unwrap_or(beside.into()));
        let is_blank = is_named && is_unwritten(&schema_path);
        let plan =
            Plan { file: file.into(), args: args.clone(), is_blank, assignments: Vec::new(), entered: Vec::new() };
        let (revision, failure) = match Revision::load(&plan, console) {
            Err(failure)
                if is_named && schema_path.is_file() && failure.reports.iter().any(|it| it.line().is_some()) =>
            {
                console.tell(&failure);
                (Revision::load(&Plan { is_blank: true, ..plan.clone() }, console)?, Some(failure))
            }
            loaded => (loaded?, None),
        };
        if is_blank {
            console.note(&format!("{} will be started with the first field that you add", schema_path.display()));
        }
        let work = Work { plan, schema_path, is_named, revision: Arc::new(revision), failure, history: Vec::new() };
        let session = Session { console, work: work.into(), published: Mutex::default(), news: Condvar::new() };
        session.publish(&lock(&session.work));
        Ok(session)
    }

    /// The files to watch, among them the schema that may yet be started.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let work = lock(&self.work);
        let sources = work.revision.facts.sources.iter().filter_map(|source| source.path.clone());
        let files = Vec::from_iter(sources.chain([work.plan.file.clone(), work.schema_path.clone()]));
        watch::paths(&files, &work.plan.args)
    }

    pub(super) fn reload(&self) {
        let work = &mut *lock(&self.work);
        self.load(work);
        self.publish(work);
    }

    pub(super) fn answer(&self, verb: &str, arguments: Json) -> Result<Answer, Failure> {
        let arguments = Arguments(arguments);
        let change: fn(&Session, &mut Work, Arguments) -> Result<String, Failure> = match verb {
            "state" => return Ok(Answer::Json(self.state_after(arguments.number("serial")?))),
            "suggest" => return self.suggest(arguments),
            "set" => Session::set,
            "undo" => Session::undo,
            "discard" => Session::discard,
            "save" => Session::save,
            "enter" => Session::enter,
            "add" => Session::add,
            "rewrite" => Session::rewrite,
            _ => {
                let (revision, verb) = (self.revision(arguments.number("revision")?), verb.to_owned());
                let Some(revision) = revision.filter(|it| !it.is_unreadable()) else { return Ok(Answer::Stale) };
                return revision.ask(move |view| queries::answer(view, &verb, &arguments));
            }
        };
        let work = &mut *lock(&self.work);
        let said = change(self, work, arguments)?;
        Ok(Answer::Json(json!({ "said": said, "state": self.publish(work) })))
    }

    /// Once a page asks about a revision, it has done with the older ones. The last of those stays for another page,
    /// unless it is large.
    fn revision(&self, number: u64) -> Option<Arc<Revision>> {
        let revisions = &mut lock(&self.published).revisions;
        let at = revisions.iter().position(|known| known.0 == number)?;
        let stays = at.checked_sub(1).filter(|&last| revisions[last].1.facts.size <= LARGEST_COPIED);
        revisions.drain(..stays.unwrap_or(at));
        revisions.iter().find(|known| known.0 == number).map(|known| known.1.clone())
    }

    fn state_after(&self, serial: u64) -> Json {
        let waited = self.news.wait_timeout_while(lock(&self.published), LONGEST_WAIT, |now| now.serial <= serial);
        waited.unwrap_or_else(PoisonError::into_inner).0.state.clone()
    }

    /// Reads the files again. If that fails, the last good revision stays.
    fn load(&self, work: &mut Work) {
        work.plan.is_blank &= is_unwritten(&work.schema_path);
        work.failure = self.adopt(work, work.plan.clone()).err().map(|failure| self.blame_edits(&work.plan, failure));
    }

    /// Says that the pending edits are the cause of a failure, if the files load without them.
    fn blame_edits(&self, plan: &Plan, failure: Failure) -> Failure {
        let unedited = Plan { assignments: Vec::new(), ..plan.clone() };
        if plan.assignments.is_empty() || Revision::load(&unedited, self.console.muted()).is_err() {
            return failure;
        }
        let cause = failure.reports.first().map(|report| report.message()).unwrap_or_default();
        Failure::usage(format!("a pending edit no longer applies: {cause}"), "undo or discard it".to_owned())
    }

    /// Goes by another plan, if that gives a revision.
    fn adopt(&self, work: &mut Work, plan: Plan) -> Result<(), Failure> {
        work.revision = Arc::new(Revision::load(&plan, self.console.muted())?);
        (work.plan, work.failure) = (plan, None);
        Ok(())
    }

    /// Tells the pages of a new `State` of `page/live.js`.
    fn publish(&self, work: &Work) -> Json {
        let (facts, plan) = (&work.revision.facts, &work.plan);
        let mut sources = Vec::from_iter(facts.sources.iter().map(|it| (it.name.clone(), it.text.to_string())));
        // A mistake is at a line of the text as it is now.
        for path in work.failure.iter().flat_map(|_| watch::paths(&[], &plan.args)) {
            let name = path.display().to_string();
            let is_meant = work.failure.iter().flat_map(|it| &it.reports).any(|it| it.line().unzip().0 == Some(&name));
            if let Some(file) = is_meant.then(|| SchemaFile::read(&path).ok()).flatten() {
                match sources.iter_mut().find(|source| source.0 == name) {
                    Some(source) => source.1 = file.text(),
                    None => sources.push((name, file.text())),
                }
            }
        }
        let schema_file = work.schema_file();
        let published = &mut *lock(&self.published);
        published.serial += 1;
        if published.revisions.back().is_none_or(|last| !Arc::ptr_eq(&last.1, &work.revision)) {
            published.revisions.push_back((published.serial, work.revision.clone()));
            published.revisions.drain(..published.revisions.len().saturating_sub(REVISIONS_KEPT));
        }
        published.state = json!({
            "serial": published.serial,
            "revision": published.revisions.back().map(|last| last.0),
            "name": escaped(&plan.file.file_name().unwrap_or_default().to_string_lossy()),
            "about": facts.about,
            "stamp": format!("{} {}", facts.size, facts.modified),
            "problems": work.failure.iter().flat_map(describe).collect::<Vec<_>>(),
            "sources": Vec::from_iter(sources.iter().map(|(name, text)| json!({ "name": name, "text": text }))),
            "schemaFile": work.schema_path.display().to_string(),
            "schemaText": schema_file.as_ref().ok().map(SchemaFile::text),
            "obstacle": schema_file.and_then(|_| work.check_loaded()).err().as_ref().map(describe),
            "assignments": plan.assignments,
            "editedPaths": Vec::from_iter(work.history.iter().filter_map(Step::edited_path)),
            "change": facts.change,
            "warnings": facts.warnings,
            "canUndo": !work.history.is_empty(),
        });
        self.news.notify_all();
        published.state.clone()
    }

    fn set(&self, work: &mut Work, arguments: Arguments) -> Result<String, Failure> {
        let (mut plan, path) = (work.plan.clone(), arguments.text("path")?.to_owned());
        plan.assignments.push(format!("{path}={}", arguments.text("value")?));
        self.adopt(work, plan)?;
        work.history.push(Step::Assignment { path });
        Ok(String::new())
    }

    fn undo(&self, work: &mut Work, _: Arguments) -> Result<String, Failure> {
        let said = match work.history.pop().ok_or_else(|| Failure::usage("there is nothing to undo", None))? {
            Step::Assignment { .. } => format!("Undid {}", work.plan.assignments.pop().unwrap_or_default()),
            Step::Schema { before, after } => {
                after.replace(&before, self.console)?;
                if is_unwritten(&before.path) {
                    (work.plan.is_blank, work.plan.args.schema) = (true, work.is_named.then(|| before.path.clone()));
                }
                format!("Undid the last change to {}", before.path.display())
            }
        };
        self.load(work);
        Ok(said)
    }

    fn discard(&self, work: &mut Work, _: Arguments) -> Result<String, Failure> {
        work.plan.assignments.clear();
        work.history.retain(|step| step.edited_path().is_none());
        self.load(work);
        Ok("Discarded the pending changes".to_owned())
    }

    /// Writes what the page shows, and only over the file that those edits were made to.
    fn save(&self, work: &mut Work, arguments: Arguments) -> Result<String, Failure> {
        work.check_loaded()?;
        let console = self.console;
        let is_written = work.revision.ask(move |view| {
            let (path, old) = (&view.plan.file, view.opened.file.bytes());
            if view.plan.assignments.is_empty() || view.bytes == old {
                return Ok(false);
            }
            let file = InPlace::lock(path, path, console);
            let file = file.ok_or_else(|| Failure::usage(format!("{} is no longer there", path.display()), None))?;
            file.replace(Destination::open(Some(path), view.reader.paths(), console)?, old, view.bytes, true)?;
            Ok(true)
        })?;
        self.discard(work, arguments)?;
        let name = work.plan.file.file_name().unwrap_or_default().to_string_lossy();
        Ok(if is_written { format!("Saved {name}; the old file is {name}.bak") } else { "Nothing changes".to_owned() })
    }

    /// Opens what some bytes hold.
    fn enter(&self, work: &mut Work, arguments: Arguments) -> Result<String, Failure> {
        let (mut plan, again) = (work.plan.clone(), Arguments(arguments.0.clone()));
        plan.entered.push(work.revision.ask(move |view| Ok(arguments.value(view)?.path()))?);
        let revision = Revision::load(&plan, self.console.muted())?;
        if revision.ask(move |view| Ok(matches!(again.value(view)?.child.node.val, Val::Bytes { .. })))? {
            return Err(Failure::usage("these bytes are in no format that is known", None));
        }
        (work.plan, work.revision) = (plan, Arc::new(revision));
        Ok(String::new())
    }

    /// The lines that `infer` would add.
    fn suggest(&self, arguments: Arguments) -> Result<Answer, Failure> {
        let (file, (text, said)) = lock(&self.work).with_field(arguments)?;
        let old = file.text();
        let lines = similar::TextDiff::from_lines(&old, &text);
        let added = lines.iter_all_changes().filter(|line| line.tag() == similar::ChangeTag::Insert);
        Ok(Answer::Json(json!({ "said": said, "lines": String::from_iter(added.map(|line| line.value())) })))
    }

    fn add(&self, work: &mut Work, arguments: Arguments) -> Result<String, Failure> {
        let (before, (text, said)) = work.with_field(arguments)?;
        self.write_schema(work, before, &text, said)
    }

    /// Replaces the schema's `old` text with one that was typed, if that has no mistake.
    fn rewrite(&self, work: &mut Work, arguments: Arguments) -> Result<String, Failure> {
        let (before, text) = (work.schema_file()?, arguments.text("text")?);
        let name = before.path.display().to_string();
        if before.text() != arguments.text("old")? {
            let help = "copy what you have typed, close the editor and open it again".to_owned();
            return Err(Failure::usage(format!("{name} has changed since you began to edit it"), help));
        }
        before.loader(&work.plan.args)(text)?;
        self.write_schema(work, before, text, "Saved the schema".to_owned())
    }

    fn write_schema(&self, work: &mut Work, before: SchemaFile, text: &str, said: String) -> Result<String, Failure> {
        let after = before.with_text(text);
        before.replace(&after, self.console)?;
        let started = if before.exists() { String::new() } else { format!(". Started {}", after.path.display()) };
        work.plan.args.schema = Some(after.path.clone());
        work.history.push(Step::Schema { before, after });
        self.load(work);
        Ok(said + &started)
    }
}

impl Work {
    fn check_loaded(&self) -> Result<(), Failure> {
        let refusal = || Failure::usage("the files do not load as they are", "mend that first".to_owned());
        self.failure.as_ref().map_or(Ok(()), |_| Err(refusal()))
    }

    /// The schema that may be written to: the one that was named, or one that the page starts.
    fn schema_file(&self) -> Result<SchemaFile, Failure> {
        let (path, facts) = (self.schema_path.display(), &self.revision.facts);
        let refuse = |why: &str, help: &str| Err(Failure::usage(why, help.to_owned()));
        let is_foreign = match facts.sources.is_empty() {
            true => self.schema_path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ksy")),
            false => !facts.is_native,
        };
        match (facts.sources.first(), self.plan.args.schema.is_some()) {
            (None, false) if self.schema_path.symlink_metadata().is_ok() => {
                refuse(&format!("{path} is there already"), &format!("to work on it, give `--schema {path}`"))
            }
            _ if is_foreign => refuse("the schema is not a native one", "change it in your editor"),
            (Some(source), is_given) if !is_given || source.path.is_none() => refuse(
                "only a file that `--schema` names is written to",
                "`--schema mine.yaml` starts an empty one, and `decode list NAME > mine.yaml` copies a bundled one",
            ),
            _ => SchemaFile::read(facts.sources.first().and_then(|it| it.path.as_ref()).unwrap_or(&self.schema_path)),
        }
    }

    fn with_field(&self, arguments: Arguments) -> Result<(SchemaFile, (String, String)), Failure> {
        self.check_loaded()?;
        let file = self.schema_file()?;
        self.revision.ask(move |view| {
            let (name, ty) = (arguments.text("name")?.trim(), arguments.text("type")?.trim());
            file.with_field(view, name, ty, arguments.range()?).map(|added| (file.clone(), added))
        })
    }
}
