//! Finds a schema and all that it imports, and hands each file to its front end.

pub(crate) mod bundled;
mod disk;
mod library;
mod link;
mod search;
#[cfg(test)]
mod tests;
mod torch;

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use rustc_hash::FxHashMap;

pub(crate) use self::library::{Candidate, Entry};
pub(crate) use self::link::Linking;
#[cfg(feature = "cli")]
pub(crate) use self::{disk::schemas_in, torch::Release};
use crate::bytes::text_file;
use crate::error::source::{self, Diagnostic, SourceFile, Sources};
use crate::schema::front::{self, Context};
use crate::schema::syntax::{Dialect, Linked, Module};
use crate::schema::yaml::{self, Node};

/// Loads schemas, and what they import, through a function that is handed in. It also knows the bundled ones by name.
///
/// ```
/// use schema_decode::Loader;
///
/// let loader = Loader::new(|path| match path.to_str() {
///     Some("shapes.yaml") => Ok(b"{format: shapes, types: {Point: {fields: {x: u8, y: u8}}}}".to_vec()),
///     _ => Err(std::io::ErrorKind::NotFound.into()),
/// });
/// let schema = loader.include("").parse("{format: line, imports: [shapes], types: {Line: 'shapes.Point[2]'}}")?;
/// assert_eq!(schema.decode(&[1, 2, 3, 4])?.root().len(), 2);
/// # Ok::<(), schema_decode::Error>(())
/// ```
#[derive(Clone)]
pub struct Loader {
    read: Arc<ReadFile>,
    /// Gives the same for all paths to one file.
    canonical: fn(&Path) -> PathBuf,
    /// Gives the schemas under a folder.
    list: Arc<ListFolder>,
    /// Further folders to look for imports in.
    include: Vec<PathBuf>,
    /// More of them, for a `.ksy` only.
    kaitai_folders: Vec<PathBuf>,
    library: Arc<OnceLock<Vec<Entry>>>,
    /// Every format of the library is linked into a schema that has `holds: auto`.
    pub(super) links_formats: bool,
}

type ReadFile = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;
type ListFolder = dyn Fn(&Path) -> Vec<PathBuf> + Send + Sync;

/// Where the main schema comes from.
#[derive(Copy, Clone, Debug)]
pub(crate) enum Origin<'a> {
    /// A file, or else a schema of the library: `vfx` or `vfx.yaml`.
    Named(&'a Path),
    /// A place in the library.
    Entry(usize),
    Text {
        name: &'a str,
        text: &'a str,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Loaded {
    pub(crate) sources: Sources,
    /// The main one first; empty if that could not be parsed. An import is left without its
    /// module only where it is optional or there is a diagnostic.
    pub(crate) modules: Vec<Module>,
    pub(crate) linked: Vec<Linked>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Warnings about the files: their encodings, and those of a folder that were passed over.
    pub(crate) notices: Vec<String>,
}

/// Why there is no text to parse.
#[derive(Debug)]
pub(crate) enum LoadError {
    Io { path: PathBuf, error: io::Error },
    NotText { path: PathBuf, reason: String },
    NoConfigs { path: PathBuf, notices: Vec<String> },
    Unknown { name: String, suggestion: Option<String> },
}

impl LoadError {
    /// Whether there is no file at that path, so that the search may go on.
    fn is_absence(&self) -> bool {
        use io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
        matches!(self, LoadError::Io { error, .. } if matches!(error.kind(), NotFound | IsADirectory | NotADirectory | InvalidFilename))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::Io { path, error } => write!(f, "cannot read the schema {}: {error}", path.display()),
            LoadError::NotText { path, reason } => write!(f, "the schema {} is not text: {reason}", path.display()),
            LoadError::NoConfigs { path, .. } => {
                write!(f, "the schema {} is a folder with no Torch config in it", path.display())
            }
            LoadError::Unknown { name, .. } => write!(f, "no file and no bundled schema is named `{name}`"),
        }
    }
}

/// Where a schema's text is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    File(PathBuf),
    Bundled(&'static bundled::Bundled),
    Memory,
}

impl Loader {
    /// A loader that gets each file's bytes from `read`, which gives [`io::ErrorKind::NotFound`] where there is none.
    pub fn new(read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Loader {
        Loader {
            read: Arc::new(read),
            canonical: normalized,
            list: Arc::new(|_| Vec::new()),
            include: Vec::new(),
            kaitai_folders: Vec::new(),
            library: Arc::default(),
            links_formats: false,
        }
    }

    /// Looks for imports in this folder too.
    #[must_use]
    pub fn include(mut self, folder: impl AsRef<Path>) -> Loader {
        self.include.push(folder.as_ref().to_owned());
        self
    }

    /// Knows these schema files by their names and their `detect`, before the bundled ones. A `.ksy` among them finds
    /// its imports in `folders`.
    #[must_use]
    pub fn with_library(mut self, folders: Vec<PathBuf>, files: Vec<PathBuf>) -> Loader {
        self.kaitai_folders.extend(folders);
        Loader { library: Arc::new(library::entries(files).into()), ..self }
    }

    /// Has `holds: auto` pick from all the formats that the loader knows. Loading a schema with one then loads them all.
    #[must_use]
    pub fn with_formats(self) -> Loader {
        Loader { links_formats: true, ..self }
    }

    /// Takes a folder of Torch configs to have those of `files` that lie under it.
    #[cfg(feature = "cli")]
    pub(crate) fn with_configs(self, files: Vec<PathBuf>) -> Loader {
        let list = move |folder: &Path| files.iter().filter(|file| file.starts_with(folder)).cloned().collect();
        Loader { list: Arc::new(list), ..self }
    }

    /// Gets each file's bytes from `read` instead.
    #[cfg(feature = "cli")]
    pub(crate) fn with_read(self, read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Loader {
        Loader { read: Arc::new(read), ..self }
    }

    /// The user's own schemas, and then the bundled ones.
    pub(crate) fn library(&self) -> &[Entry] {
        self.library.get_or_init(|| library::entries(Vec::new()))
    }

    /// Where it looks for imports, other than beside the schema.
    #[cfg(feature = "cli")]
    pub(crate) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.include.iter().chain(&self.kaitai_folders).map(PathBuf::as_path)
    }

    /// The files of a schema and its imports, even where it has errors.
    #[cfg(feature = "cli")]
    pub(crate) fn files_of(&self, name: &Path) -> Vec<PathBuf> {
        let load = |name: &PathBuf| self.modules(Origin::Named(name), &Linking::default()).unwrap_or_default().sources;
        let sources = Vec::from_iter(self.alternatives(name).iter().map(load));
        sources.iter().flat_map(Sources::iter).filter_map(|file| file.path.clone()).collect()
    }

    /// Where [`Origin::Named`] leads.
    pub(crate) fn location_of(&self, name: &Path) -> Location {
        let is_absent = self.text(name, &mut Vec::new()).is_err_and(|error| error.is_absence());
        let entry = self.entry(&name.to_string_lossy()).filter(|_| is_absent);
        entry.map_or_else(|| Location::File(name.to_owned()), |entry| entry.location.clone())
    }

    /// Whether the files among `sources` have the same text as when they were read.
    pub(crate) fn still_reads(&self, sources: &Sources) -> bool {
        let is_same = |path: &Path, old: &str| self.text(path, &mut Vec::new()).is_ok_and(|text| text == old);
        sources.iter().all(|file| file.path.as_deref().is_none_or(|path| is_same(path, &file.text)))
    }

    pub(super) fn modules(&self, origin: Origin, linking: &Linking) -> Result<Loaded, LoadError> {
        let mut loading =
            Loading { loader: self, loaded: Loaded::default(), locations: Vec::new(), seen: FxHashMap::default() };
        match origin {
            Origin::Named(path) => loading.open_named(path)?,
            Origin::Entry(index) => loading.open(self.library()[index].location.clone())?,
            Origin::Text { name, text } => {
                let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
                loading.add(Location::Memory, SourceFile { name: name.to_owned(), path: None, text: text.into() })
            }
        };
        loading.link(linking)?;
        loading.follow_imports();
        Ok(loading.loaded)
    }

    fn text(&self, path: &Path, notices: &mut Vec<String>) -> Result<String, LoadError> {
        let bytes = (self.read)(path).map_err(|error| LoadError::Io { path: path.to_owned(), error })?;
        if bytes.len() > yaml::MAX_BYTES {
            let error = io::Error::other(format!("it is larger than the fixed limit of {} MiB", yaml::MAX_BYTES >> 20));
            return Err(LoadError::Io { path: path.to_owned(), error });
        }
        notices.extend(text_file::legacy_warning(&path.display().to_string(), &bytes));
        text_file::decode(&bytes).map_err(|reason| LoadError::NotText { path: path.to_owned(), reason })
    }
}

/// A path without its `.` and `..`.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    plain
}

struct Loading<'l> {
    loader: &'l Loader,
    loaded: Loaded,
    /// Where each module came from.
    locations: Vec<Location>,
    /// The module made of each text tried, if one was.
    seen: FxHashMap<Location, Option<usize>>,
}

impl Loading<'_> {
    fn follow_imports(&mut self) {
        let mut importer = 0;
        while importer < self.loaded.modules.len() {
            let mut imports = std::mem::take(&mut self.loaded.modules[importer].imports);
            for import in imports.iter_mut().filter(|import| import.module.is_none()) {
                let mistakes = self.loaded.diagnostics.len();
                import.module = self.open_import(importer, import).unwrap_or_else(|error| {
                    self.loaded.diagnostics.push(error);
                    None
                });
                import.optional &= self.loaded.diagnostics.len() == mistakes;
            }
            self.loaded.modules[importer].imports = imports;
            importer += 1;
        }
    }

    /// The same for all paths to one file.
    fn identity(&self, location: &Location) -> Location {
        match location {
            Location::File(path) => Location::File((self.loader.canonical)(path)),
            other => other.clone(),
        }
    }

    fn open(&mut self, location: Location) -> Result<Option<usize>, LoadError> {
        if let Some(&module) = self.seen.get(&self.identity(&location)) {
            return Ok(module);
        }
        let file = match &location {
            Location::File(path) => self.source(path)?,
            Location::Bundled(schema) => {
                SourceFile { name: format!("{}.yaml", schema.name), path: None, text: schema.text.into() }
            }
            Location::Memory => return Ok(None),
        };
        Ok(self.add(location, file))
    }

    fn source(&mut self, path: &Path) -> Result<SourceFile, LoadError> {
        let text = self.loader.text(path, &mut self.loaded.notices)?.into();
        Ok(SourceFile { name: path.display().to_string(), path: Some(path.to_owned()), text })
    }

    fn add(&mut self, location: Location, file: SourceFile) -> Option<usize> {
        let (id, name) = (self.loaded.sources.add(file.clone()), Path::new(&file.name));
        self.seen.insert(self.identity(&location), None);
        let parse_yaml = if is_ksy(name) { yaml::parse_loosely } else { yaml::parse };
        let added = parse_yaml(&file.text, id).and_then(|root| match Form::of(&root, name) {
            Some(Form::Native) => Ok(self.add_parsed(location, &file, &root, front::native::parse, Dialect::Native)),
            Some(Form::Kaitai) => Ok(self.add_parsed(location, &file, &root, front::kaitai::parse, Dialect::Kaitai)),
            Some(Form::TorchConfig) => Ok(Some(self.add_config(location, &file, root))),
            Some(Form::TorchProject) => self.add_project(&file, &root),
            None => Err(not_a_schema(&root)),
        });
        added.map_err(|mistake| self.loaded.diagnostics.push(mistake)).ok()?
    }

    fn add_parsed(
        &mut self,
        location: Location,
        file: &SourceFile,
        root: &Node,
        parse: fn(&Node, &mut Context) -> Option<Module>,
        dialect: Dialect,
    ) -> Option<usize> {
        let stem = Path::new(&file.name).file_stem().unwrap_or_default().to_string_lossy();
        let mut cx = Context::new(&stem, &file.text, dialect);
        let module = parse(root, &mut cx);
        self.loaded.diagnostics.extend(cx.finish());
        Some(self.push(location, module?))
    }

    fn push(&mut self, location: Location, module: Module) -> usize {
        let index = self.loaded.modules.len();
        self.seen.insert(self.identity(&location), Some(index));
        self.loaded.modules.push(module);
        self.locations.push(location);
        index
    }
}

fn is_ksy(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ksy"))
}

/// The kinds of schema, which are told by their shape.
#[derive(Copy, Clone, PartialEq)]
enum Form {
    Native,
    Kaitai,
    TorchConfig,
    TorchProject,
}

impl Form {
    fn of(root: &Node, name: &Path) -> Option<Form> {
        if is_ksy(name) || root.get("meta").is_some() && root.get("format").is_none() {
            Some(Form::Kaitai)
        } else if root.get("format").is_some() {
            Some(Form::Native)
        } else if front::torch::is_config(root) {
            Some(Form::TorchConfig)
        } else {
            (!front::torch::project::roms(root).is_empty()).then_some(Form::TorchProject)
        }
    }
}

fn not_a_schema(root: &Node) -> Diagnostic {
    let mut keys = root.as_map().unwrap_or_default().iter().map(|(key, _)| key);
    let slip = keys.find_map(|key| Some((key, source::closest(key.as_str()?, ["format", "meta"])?)));
    let (span, help) = match slip {
        Some((key, word)) => (key.span, format!("did you mean `{word}`?")),
        None => (root.start(), "start a native schema with `format: NAME`".to_owned()),
    };
    Diagnostic::new(span, "this is not a schema: it has neither `format:` nor Kaitai Struct's `meta:`").with_help(help)
}
