//! From the paths on the command line to the pairs of a file and its snapshot.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Args;
use crate::cli::console::Console;
use crate::cli::data_file::DataFile;
use crate::cli::failure::Failure;
use crate::cli::files;
use crate::cli::reader::Reader;
use crate::cli::schema_args::SchemaArgs;
use crate::cli::snapshot_file::{self, EXTENSION, canonical, canonical_folder, has_extension, locate};
use crate::compare::snapshot::{Header, is_snapshot};

pub(super) struct Job {
    pub(super) source: PathBuf,
    pub(super) snapshot: PathBuf,
    /// Which of the plan's options read the source.
    pub(super) options: usize,
    /// The folder that is recorded as a whole, where the snapshot lies outside it.
    pub(super) folder: Option<PathBuf>,
    /// It was only found in a folder, so it is passed over if no schema is for it.
    pub(super) is_optional: bool,
}

pub(super) struct Plan {
    /// By the sources' paths.
    pub(super) jobs: Vec<Job>,
    /// Those of the command line, then those that snapshots name.
    pub(super) options: Vec<SchemaArgs>,
}

impl Plan {
    pub(super) fn new(args: &Args, reader: &Reader, console: Console) -> Result<Plan, Failure> {
        let plan = Plan { jobs: Vec::new(), options: vec![args.schema.clone()] };
        let mut planner = Planner {
            args,
            reader,
            console,
            plan,
            sources: FxHashMap::default(),
            folders: Vec::new(),
            kinds: FxHashMap::default(),
        };
        for path in &args.files {
            if path.is_dir() {
                planner.folder(path)?;
            } else {
                planner.named(path)?;
            }
        }
        planner.unrecorded()?;
        planner.plan.jobs.sort_by(|a, b| a.source.cmp(&b.source));
        Ok(planner.plan)
    }
}

struct Planner<'a> {
    args: &'a Args,
    /// Picks schemas as the command line does.
    reader: &'a Reader<'a>,
    console: Console,
    plan: Plan,
    /// The source of each snapshot in the plan, both by their canonical paths.
    sources: FxHashMap<PathBuf, PathBuf>,
    /// The folders in which each file should have a snapshot, and the folder for those if it is another.
    folders: Vec<(PathBuf, Option<PathBuf>)>,
    /// The options that files are recorded with, by their kind and, if their schema was picked for them, by that.
    kinds: FxHashMap<(Kind, Option<PathBuf>), usize>,
}

impl Planner<'_> {
    fn named(&mut self, path: &Path) -> Result<(), Failure> {
        if has_extension(path)
            && let Some(header) = header_of(path)?
        {
            let why = format!("{} is itself a snapshot", path.display());
            self.console.warn_if_idle(self.args.dir.is_some(), "--dir", &why);
            self.console.warn_if_idle(self.args.output.is_some(), "--output", &why);
            return self.recorded(path, &header);
        }
        let snapshot = match (&self.args.output, &self.args.dir, path.file_name()) {
            (Some(output), ..) => output.clone(),
            (_, Some(dir), Some(name)) => with_extension(&dir.join(name)),
            _ => with_extension(path),
        };
        let header = header_of(&snapshot)?;
        let options = header.as_ref().map_or(0, |header| self.options(header, &snapshot));
        let folder = header.and_then(|header| Some(locate(&snapshot, &header.folder?)));
        self.add(Job { source: path.to_owned(), snapshot, options, folder, is_optional: false })
    }

    fn folder(&mut self, folder: &Path) -> Result<(), Failure> {
        let (dir, inside) = (self.args.dir.as_deref(), canonical_folder(folder));
        self.folders.push((folder.to_owned(), dir.map(Path::to_owned)));
        let home = dir.unwrap_or(folder);
        let snapshots = if home.is_dir() { files::under(home)? } else { Vec::new() };
        for snapshot in snapshots.iter().filter(|path| has_extension(path)) {
            let Some(header) = header_of(snapshot)? else { continue };
            let Some(source) = header.source.as_deref().map(|source| locate(snapshot, source)) else { continue };
            if dir.is_some() && !canonical(&source).starts_with(&inside) {
                continue;
            }
            self.recorded(snapshot, &header)?;
            if let Some(whole) = header.folder.map(|whole| locate(snapshot, &whole)).filter(|_| dir.is_none()) {
                self.note_recorded_folder(whole, &source, snapshot);
            }
        }
        Ok(())
    }

    /// Notes that the files under `folder` have their snapshots where `source` has its own.
    fn note_recorded_folder(&mut self, folder: PathBuf, source: &Path, snapshot: &Path) {
        let depth = canonical(source).strip_prefix(canonical_folder(&folder)).map(|name| name.iter().count());
        let dir = depth.ok().and_then(|depth| snapshot.ancestors().nth(depth));
        let known = (folder, dir.map(Path::to_owned));
        if dir.is_some() && known.0.is_dir() && !self.folders.contains(&known) {
            self.folders.insert(0, known);
        }
    }

    /// Adds a snapshot with the source and the options that it names.
    fn recorded(&mut self, snapshot: &Path, header: &Header) -> Result<(), Failure> {
        let source = header.source.as_deref().ok_or_else(|| {
            let help = "compare it with a file by `decode diff`".to_owned();
            Failure::usage(format!("{} names no source", snapshot.display()), help)
        })?;
        let (source, options) = (locate(snapshot, source), self.options(header, snapshot));
        let recorded_by = self.plan.options[options].schema.as_deref().map(canonical);
        let picked = self.picked_schema(&source).filter(|picked| Some(picked) == recorded_by.as_ref());
        self.kinds.insert((kind(&source), picked), options);
        let folder = header.folder.as_deref().map(|folder| locate(snapshot, folder));
        self.add(Job { source, snapshot: snapshot.to_owned(), options, folder, is_optional: false })
    }

    /// Adds the files of the folders that no snapshot names. One that is like a recorded neighbour
    /// is read as that is. Where the neighbour's schema was picked by its name or magic, the same must go for it.
    fn unrecorded(&mut self) -> Result<(), Failure> {
        let mut known = FxHashSet::from_iter(self.sources.values().cloned());
        for options in &self.plan.options {
            known.extend(options.paths().map(|path| canonical(path)));
        }
        for (folder, dir) in std::mem::take(&mut self.folders) {
            for source in files::under(&folder)? {
                if has_extension(&source) || !known.insert(canonical(&source)) {
                    continue;
                }
                let under = |dir: &PathBuf| dir.join(source.strip_prefix(&folder).unwrap_or(&source));
                let snapshot = with_extension(&dir.as_ref().map_or(source.clone(), under));
                let picked = if self.kinds.is_empty() { None } else { self.picked_schema(&source) };
                let options = [picked, None].into_iter().find_map(|picked| self.kinds.get(&(kind(&source), picked)));
                let options = options.copied().unwrap_or(0);
                let folder = dir.is_some().then(|| folder.clone());
                self.add(Job { source, snapshot, options, folder, is_optional: true })?;
            }
        }
        Ok(())
    }

    /// The schema that a file gets with no snapshot to go by, as a canonical path or name.
    fn picked_schema(&self, source: &Path) -> Option<PathBuf> {
        let file = DataFile::open(source.is_file().then_some(source)?).ok()?;
        let opened = self.reader.adopt_as(file.clone(), self.reader.pick(&file, true).ok()??).ok()?;
        let path = opened.schema.sources().iter().next().and_then(|source| source.path.as_deref());
        Some(canonical(opened.name_in_library().map(Path::new).or(path)?))
    }

    fn options(&mut self, header: &Header, snapshot: &Path) -> usize {
        let options = snapshot_file::options_of(header, snapshot, &self.args.schema);
        self.plan.options.iter().position(|known| *known == options).unwrap_or_else(|| {
            self.plan.options.push(options);
            self.plan.options.len() - 1
        })
    }

    fn add(&mut self, job: Job) -> Result<(), Failure> {
        let source = canonical(&job.source);
        match self.sources.insert(canonical(&job.snapshot), source.clone()) {
            None => self.plan.jobs.push(job),
            Some(other) if other == source => {}
            Some(other) => {
                let [snapshot, first, second] = [&job.snapshot, &other, &source].map(|path| path.display());
                let message = format!("{snapshot} would be the snapshot of both {first} and {second}");
                return Err(Failure::usage(message, "move it away, or record them under different folders".to_owned()));
            }
        }
        Ok(())
    }
}

fn with_extension(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.extend([".", EXTENSION].map(OsString::from));
    name.into()
}

/// A file's folder and extension.
type Kind = (PathBuf, Option<OsString>);

fn kind(source: &Path) -> Kind {
    (
        canonical_folder(source.parent().unwrap_or(source)),
        source.extension().map(|extension| extension.to_ascii_lowercase()),
    )
}

/// None where there is no snapshot at `path`.
fn header_of(path: &Path) -> Result<Option<Header>, Failure> {
    let file = path.is_file().then(|| DataFile::open(path)).transpose()?;
    file.filter(|file| is_snapshot(file.bytes())).map(|file| snapshot_file::read_header(&file)).transpose()
}
