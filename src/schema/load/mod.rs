//! Finds a schema and all that it imports, and hands each file to its front end.

pub(crate) mod bundled;
mod search;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use rustc_hash::FxHashMap;

use crate::bytes::text_file;
use crate::error::source::{self, Diagnostic, SourceFile, Sources, Span};
use crate::schema::front::{self, Context};
use crate::schema::syntax::{Dialect, Import, Module};
use crate::schema::yaml::{self, Node};

#[derive(Clone, Debug, Default)]
pub(crate) struct Loader {
    /// Further folders to look for imports in.
    pub(crate) include: Vec<PathBuf>,
}

/// Where the main schema comes from.
#[derive(Copy, Clone, Debug)]
pub(crate) enum Origin<'a> {
    /// A file, or else a bundled schema: `vfx` or `vfx.yaml`.
    Named(&'a Path),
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
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Warnings about the files' encodings.
    pub(crate) notices: Vec<String>,
}

/// Why there is no text to parse.
#[derive(Debug)]
pub(crate) enum LoadError {
    Io { path: PathBuf, error: io::Error },
    NotText { path: PathBuf, reason: String },
    Unknown { name: String, suggestion: Option<&'static str> },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::Io { path, error } => write!(f, "cannot read the schema {}: {error}", path.display()),
            LoadError::NotText { path, reason } => write!(f, "the schema {} is not text: {reason}", path.display()),
            LoadError::Unknown { name, .. } => write!(f, "no file and no bundled schema is named `{name}`"),
        }
    }
}

/// Where a schema's text is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    File(PathBuf),
    Bundled(&'static bundled::Bundled),
    Memory,
}

impl Place {
    /// The same for all paths to one file.
    fn identity(&self) -> Place {
        match self {
            Place::File(path) => Place::File(fs::canonicalize(path).unwrap_or_else(|_| path.clone())),
            other => other.clone(),
        }
    }
}

impl Loader {
    pub(crate) fn load(&self, origin: Origin) -> Result<Loaded, LoadError> {
        let mut loading =
            Loading { loader: self, loaded: Loaded::default(), places: Vec::new(), seen: FxHashMap::default() };
        match origin {
            Origin::Named(path) => loading.open(search::named(path)?)?,
            Origin::Text { name, text } => {
                let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
                loading.add(Place::Memory, SourceFile { name: name.to_owned(), path: None, text: text.into() })
            }
        };
        loading.follow_imports();
        Ok(loading.loaded)
    }
}

struct Loading<'l> {
    loader: &'l Loader,
    loaded: Loaded,
    /// Where each module came from.
    places: Vec<Place>,
    /// The module made of each text tried, if one was.
    seen: FxHashMap<Place, Option<usize>>,
}

impl Loading<'_> {
    fn follow_imports(&mut self) {
        let mut importer = 0;
        while importer < self.loaded.modules.len() {
            let mut imports = std::mem::take(&mut self.loaded.modules[importer].imports);
            for import in &mut imports {
                import.module = self.import(importer, import).unwrap_or_else(|error| {
                    self.loaded.diagnostics.push(error);
                    None
                });
            }
            self.loaded.modules[importer].imports = imports;
            importer += 1;
        }
    }

    fn import(&mut self, importer: usize, import: &Import) -> Result<Option<usize>, Diagnostic> {
        let dialect = self.loaded.modules[importer].dialect;
        match search::import(import, dialect, &self.places[importer], &self.loader.include) {
            Ok(place) => self.open(place).map_err(|error| Diagnostic::new(import.path.span, error.to_string())),
            Err(_) if import.optional => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn open(&mut self, place: Place) -> Result<Option<usize>, LoadError> {
        if let Some(&module) = self.seen.get(&place.identity()) {
            return Ok(module);
        }
        let file = match &place {
            Place::File(path) => {
                let text = read(path, &mut self.loaded.notices)?.into();
                SourceFile { name: path.display().to_string(), path: Some(path.clone()), text }
            }
            Place::Bundled(schema) => {
                SourceFile { name: format!("{}.yaml", schema.name), path: None, text: schema.text.into() }
            }
            Place::Memory => return Ok(None),
        };
        Ok(self.add(place, file))
    }

    fn add(&mut self, place: Place, file: SourceFile) -> Option<usize> {
        let id = self.loaded.sources.add(file.clone());
        let parse_yaml = if is_ksy(Path::new(&file.name)) { yaml::parse_loosely } else { yaml::parse };
        let (module, diagnostics) = match parse_yaml(&file.text, id) {
            Ok(root) => parse(&root, &file),
            Err(error) => (None, vec![error]),
        };
        self.loaded.diagnostics.extend(diagnostics);
        let index = module.is_some().then_some(self.loaded.modules.len());
        self.seen.insert(place.identity(), index);
        self.loaded.modules.push(module?);
        self.places.push(place);
        index
    }
}

fn read(path: &Path, notices: &mut Vec<String>) -> Result<String, LoadError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(yaml::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| LoadError::Io { path: path.to_owned(), error })?;
    if bytes.len() > yaml::MAX_BYTES {
        let error = io::Error::other(format!("it is larger than the fixed limit of {} MiB", yaml::MAX_BYTES >> 20));
        return Err(LoadError::Io { path: path.to_owned(), error });
    }
    notices.extend(text_file::legacy_warning(&path.display().to_string(), &bytes));
    text_file::decode(&bytes).map_err(|reason| LoadError::NotText { path: path.to_owned(), reason })
}

fn is_ksy(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ksy"))
}

type FrontEnd = fn(&Node, &mut Context) -> Option<Module>;

/// Tells the kind of a schema by its shape.
fn front_end(root: &Node, name: &Path) -> Option<(FrontEnd, Dialect)> {
    if is_ksy(name) || root.get("meta").is_some() && root.get("format").is_none() {
        Some((front::kaitai::parse, Dialect::Kaitai))
    } else if root.get("format").is_some() {
        Some((front::native::parse, Dialect::Native))
    } else if front::torch::is_config(root) {
        Some((front::torch::parse, Dialect::Native))
    } else {
        None
    }
}

fn parse(root: &Node, file: &SourceFile) -> (Option<Module>, Vec<Diagnostic>) {
    let name = Path::new(&file.name);
    let Some((parse, dialect)) = front_end(root, name) else { return (None, vec![not_a_schema(root)]) };
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let mut cx = Context::new(&stem, &file.text, dialect);
    (parse(root, &mut cx), cx.finish())
}

fn not_a_schema(root: &Node) -> Diagnostic {
    let mut keys = root.as_map().unwrap_or_default().iter().map(|(key, _)| key);
    let slip = keys.find_map(|key| Some((key, source::closest(key.as_str()?, ["format", "meta"])?)));
    let start = Span { end: root.span.start, ..root.span };
    let (span, help) = match slip {
        Some((key, word)) => (key.span, format!("did you mean `{word}`?")),
        None if front::torch::is_project(root) => {
            (start, "this is a Torch project's config.yml; give one of the asset configs under its `path`".to_owned())
        }
        None => (start, "start a native schema with `format: NAME`".to_owned()),
    };
    Diagnostic::new(span, "this is not a schema: it has neither `format:` nor Kaitai Struct's `meta:`").with_help(help)
}
