//! The schemas that one run of a command uses. Each is loaded once, however many files and threads call for it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::console::Console;
use super::data_file::{DataFile, is_standard};
use super::failure::Failure;
use super::releases::Releases;
use super::schema_args::SchemaArgs;
use super::{idle_options, library};
use crate::error::Error;
use crate::output::report::Report;
use crate::schema::Schema;
use crate::schema::load::{Linking, Loader, Origin};

/// What a `--type` is read in that needs no schema.
const BLANK: &str = "format: unknown format\ntypes: { Unknown: 'bytes[]' }";

/// Which schema: that of `--schema`, one of its folders if it is a project, or one at a place in the library.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Choice {
    Given,
    Folder(usize),
    Entry(usize),
}

type Slot = OnceLock<Result<Arc<Schema>, Failure>>;
/// A schema by itself, and with every format linked in.
type Slots = [Slot; 2];

pub(super) struct Schemas<'a> {
    args: &'a SchemaArgs,
    console: Console,
    loader: Loader,
    enums: Vec<(&'a str, DataFile)>,
    /// The name and the text of a schema on standard input.
    piped: Option<(String, String)>,
    given: Slots,
    releases: Option<Releases>,
    folders: Vec<Slots>,
    /// No schema is picked: there is `--schema`, or a `--type` that needs none.
    is_given: bool,
    library: Vec<Slots>,
    /// The library's schemas as they are tried on files: without the options, which are for the one that is picked.
    on_trial: Vec<Slot>,
    passed_over_common: AtomicBool,
}

impl<'a> Schemas<'a> {
    /// Fails if the schema of `--schema` does.
    pub(super) fn new(
        loader: Loader,
        args: &'a SchemaArgs,
        enums: Vec<(&'a str, DataFile)>,
        console: Console,
    ) -> Result<Self, Failure> {
        idle_options::missing_folders(&args.include, console);
        let library = loader.library().iter().map(|_| Slots::default()).collect();
        let on_trial = loader.library().iter().map(|_| Slot::new()).collect();
        let piped =
            args.schema.as_deref().filter(|name| is_standard(name)).map(|name| piped(name, console)).transpose()?;
        let is_given = args.schema.is_some();
        let releases = args.schema.as_deref().and_then(|schema| Releases::of(schema, &loader));
        let folders = releases.iter().flat_map(|releases| &releases.folders).map(|_| Slots::default()).collect();
        let given = Slots::default();
        let passed_over_common = AtomicBool::new(false);
        let mut schemas = Schemas {
            args,
            console,
            loader,
            enums,
            piped,
            given,
            releases,
            folders,
            is_given,
            library,
            on_trial,
            passed_over_common,
        };
        if is_given && schemas.releases.is_none() {
            schemas.get(Choice::Given, false)?;
        } else if !is_given && args.root_type.is_some() && args.layout.is_none() {
            schemas.is_given = schemas.get(Choice::Given, false).is_ok();
        }
        Ok(schemas)
    }

    /// `with_formats` lets `holds: auto` be opened, as `--deep` always does.
    pub(super) fn get(&self, choice: Choice, with_formats: bool) -> Result<&Schema, Failure> {
        let slots = match choice {
            Choice::Given => &self.given,
            Choice::Folder(index) => &self.folders[index],
            Choice::Entry(index) => &self.library[index],
        };
        let with_formats = with_formats || self.args.deep;
        slots[usize::from(with_formats)]
            .get_or_init(|| self.load(choice, with_formats))
            .as_deref()
            .map_err(Failure::clone)
    }

    fn load(&self, choice: Choice, with_formats: bool) -> Result<Arc<Schema>, Failure> {
        let has_options =
            with_formats || !self.args.overlays.is_empty() || self.args.root_type.is_some() || !self.enums.is_empty();
        let schema = match choice {
            Choice::Entry(index) if !has_options => self.on_trial(index).clone()?,
            _ => Arc::new(self.load_with_options(choice, with_formats)?),
        };
        if with_formats == self.args.deep {
            show_notices(&schema, self.console);
            idle_options::with_schema(self.args, &schema, self.console);
        }
        Ok(schema)
    }

    fn on_trial(&self, index: usize) -> &Result<Arc<Schema>, Failure> {
        self.on_trial[index].get_or_init(|| Ok(Arc::new(self.loader.load(Origin::Entry(index), &[])?)))
    }

    fn load_with_options(&self, choice: Choice, with_formats: bool) -> Result<Schema, Failure> {
        let origin = match (choice, &self.piped) {
            (Choice::Entry(index), _) => Origin::Entry(index),
            (Choice::Folder(index), _) => {
                Origin::Named(&self.releases.as_ref().expect("it is a project").folders[index])
            }
            (Choice::Given, Some((name, text))) => Origin::Text { name, text },
            (Choice::Given, None) => {
                self.args.schema.as_deref().map_or(Origin::Text { name: "no schema", text: BLANK }, Origin::Named)
            }
        };
        let loader = if with_formats { self.loader.clone().with_formats() } else { self.loader.clone() };
        let (overlays, root_type) = (self.args.overlays.clone(), self.args.root_type.clone());
        let mut schema = loader.load_with(origin, Linking { overlays, root_type, ..Linking::default() })?;
        for (name, file) in &self.enums {
            schema.add_enum_names(name, &file.text(self.console)?).map_err(|error| match error {
                Error::Usage { message, help } => Failure::usage(format!("{}: {message}", file.name), help),
                other => other.into(),
            })?;
        }
        Ok(schema)
    }

    /// The schema for a file. In a folder, a common format is passed over unless `--all-formats` asks for it.
    pub(super) fn pick(&self, file: &DataFile, in_folder: bool) -> Result<Option<Choice>, Failure> {
        let (file_name, bytes) = (file.file_name(), file.bytes());
        let file_name = file_name.as_deref();
        if let Some(releases) = &self.releases {
            return Ok(Some(Choice::Folder(releases.pick(&file.name, bytes, None, self.console)?)));
        }
        if self.is_given {
            return Ok(Some(Choice::Given));
        }
        let takes_common = !in_folder || self.args.all_formats;
        let candidates = self.loader.candidates(file_name, bytes, |entry| takes_common || !entry.is_common());
        if candidates.is_empty()
            && !takes_common
            && !self.passed_over_common()
            && self.loader.candidates(file_name, bytes, |_| true).iter().any(|candidate| candidate.is_sure)
        {
            self.passed_over_common.store(true, Ordering::Relaxed);
        }
        let load = |index: usize| self.on_trial(index).as_deref().map_err(Failure::clone);
        // With no schema to declare it, what is wrong is the type.
        let fallback = (self.args.root_type.is_some() && !in_folder).then_some(Choice::Given);
        match candidates[..] {
            [] => Ok(fallback),
            [first, ..] if !first.must_fit && !self.loader.library()[first.entry].is_users() => {
                Ok(Some(Choice::Entry(first.entry)))
            }
            _ => {
                let picked = self.loader.pick(&candidates, file_name.unwrap_or_default(), bytes, load)?;
                Ok(picked.map(|(index, _)| Choice::Entry(index)).or(fallback))
            }
        }
    }

    /// Whether a folder has had a file that `--all-formats` would read.
    pub(super) fn passed_over_common(&self) -> bool {
        self.passed_over_common.load(Ordering::Relaxed)
    }

    /// The schema for one of two versions of a file. A copy may have a name that tells nothing, and a mod another hash.
    pub(super) fn pick_beside(&self, file: &DataFile, other: &DataFile) -> Result<Option<Choice>, Failure> {
        if let Some(releases) = &self.releases {
            let index = releases.pick(&file.name, file.bytes(), Some(other.bytes()), self.console)?;
            return Ok(Some(Choice::Folder(index)));
        }
        self.pick(file, false)?.map_or_else(|| self.pick(other, false), |own| Ok(Some(own)))
    }

    /// The schema for a file that is yet to be written.
    pub(super) fn pick_by_name(&self, file_name: Option<&str>) -> Option<Choice> {
        let candidates = self.loader.candidates(file_name, &[], |_| true);
        let named = candidates.first().filter(|candidate| candidate.evidence.has_name());
        self.is_given.then_some(Choice::Given).or(named.map(|candidate| Choice::Entry(candidate.entry)))
    }

    /// The files read so far: the schemas with their imports, and the enums' names.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        let loaded = self
            .library
            .iter()
            .chain(&self.folders)
            .chain([&self.given])
            .flatten()
            .filter_map(|slot| slot.get()?.as_ref().ok());
        let sources = loaded.flat_map(|schema| schema.sources().iter()).filter_map(|source| source.path.as_deref());
        sources.chain(self.enums.iter().map(|(_, file)| file.path.as_path()))
    }

    /// The name under which the library has a schema, if that is how it was come by.
    pub(super) fn name_in_library(&self, choice: Choice) -> Option<&str> {
        let entry = match choice {
            Choice::Entry(index) => &self.loader.library()[index],
            Choice::Folder(_) => return None,
            Choice::Given => {
                self.loader.entry(self.args.schema.as_deref().filter(|path| !path.is_file())?.to_str()?)?
            }
        };
        Some(&entry.name)
    }
}

fn piped(name: &Path, console: Console) -> Result<(String, String), Failure> {
    let file = DataFile::copy(name)?;
    Ok((file.name.clone(), file.text(console)?))
}

/// Loads a schema file or one of the library, or for `-` the text on standard input.
pub(super) fn open_schema(name: &Path, include: &[PathBuf], console: Console) -> Result<Schema, Failure> {
    idle_options::missing_folders(include, console);
    let loader = library::loader(include);
    if !is_standard(name) {
        return Ok(loader.open(name)?);
    }
    let (name, text) = piped(name, console)?;
    Ok(loader.load(Origin::Text { name: &name, text: &text }, &[])?)
}

pub(super) fn show_notices(schema: &Schema, console: Console) {
    for notice in schema.notices() {
        console.report(&Report::warning(notice));
    }
}
