//! A schema that is loaded, checked and ready to decode with.

#[cfg(feature = "cli")]
mod enum_names;
pub(crate) mod front;
pub(crate) mod grammar;
pub(crate) mod load;
pub(crate) mod resolve;
pub(crate) mod syntax;
pub(crate) mod yaml;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::error::source::{Diagnostic, Location, SourceFile, Sources};
use crate::error::{DataError, Error, Mistake, SchemaError};
use crate::interp::Code;
use crate::ir::{self, Dependencies, Program};
use crate::schema::load::{Entry, Linking, LoadError, Loader, Origin};
use crate::schema::resolve::Resolved;
use crate::schema::syntax::{Dialect, Module};

/// The description of a format: a native schema, a Kaitai `.ksy` or Torch's configs.
pub struct Schema {
    pub(crate) resolved: Resolved,
    sources: Sources,
    dependencies: OnceLock<Dependencies>,
    /// The program as it is run.
    pub(crate) code: Code,
}

impl Schema {
    /// Loads a schema file, or else the bundled schema of that name.
    pub fn open(name: impl AsRef<Path>) -> Result<Schema, Error> {
        Schema::open_with(name, &[])
    }

    /// Like [`Schema::open`], with further folders to look for imports in.
    pub fn open_with(name: impl AsRef<Path>, include: &[PathBuf]) -> Result<Schema, Error> {
        include.iter().fold(Loader::file_system(), Loader::include).open(name)
    }

    /// Loads a schema from its text. It may import bundled schemas.
    pub fn parse(text: &str) -> Result<Schema, Error> {
        Loader::file_system().parse(text)
    }

    /// The format's name.
    pub fn name(&self) -> &str {
        &self.main().name.text
    }

    /// The format's description.
    pub fn doc(&self) -> Option<&str> {
        self.main().doc.as_deref()
    }

    /// Where the field is declared that an error of one of this schema's documents is about.
    pub fn locate(&self, error: &DataError) -> Option<Location<'_>> {
        self.sources.locate(error.span?)
    }

    /// The parts that can never be read. The schema loads, and each is an error only where a file has it.
    pub fn warnings(&self) -> impl Iterator<Item = Mistake<'_>> {
        self.resolved.latent.iter().map(|(_, mistake)| Mistake::new(mistake, &self.sources))
    }

    /// Things that the user should hear once, which are not mistakes.
    #[cfg(feature = "cli")]
    pub(crate) fn notices(&self) -> &[String] {
        &self.main().notices
    }

    /// The warnings for parts that can never be read. Some such parts are errors here, although the schema loads.
    #[cfg(feature = "cli")]
    pub(crate) fn check(&self) -> Result<Vec<Diagnostic>, Error> {
        let [errors, warnings] = [resolve::Severity::Error, resolve::Severity::Warning].map(|wanted| {
            let latent = self.resolved.latent.iter().filter(|(severity, _)| *severity == wanted);
            Vec::from_iter(latent.map(|(_, mistake)| mistake.clone()))
        });
        if errors.is_empty() {
            return Ok(warnings);
        }
        Err(Error::Schema(SchemaError { sources: self.sources.clone(), diagnostics: errors }))
    }

    /// Whether it is written in the native language.
    #[cfg(feature = "cli")]
    pub(crate) fn is_native(&self) -> bool {
        self.sources
            .iter()
            .next()
            .and_then(|source| yaml::parse(&source.text, Default::default()).ok())
            .is_some_and(|top| top.get("format").is_some())
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn program(&self) -> &Program {
        &self.resolved.program
    }

    pub(crate) fn dependencies(&self) -> &Dependencies {
        self.dependencies.get_or_init(|| Dependencies::of(self.program()))
    }

    /// Whether it is a `.ksy`, or imports one.
    pub(crate) fn has_kaitai(&self) -> bool {
        self.resolved.modules().iter().any(|module| module.dialect == Dialect::Kaitai)
    }

    fn main(&self) -> &Module {
        &self.resolved.modules()[0]
    }

    /// Parses `text` in the schema's own dialect, and has `compile` resolve it.
    pub(crate) fn compile(
        &self,
        text: &str,
        compile: impl FnOnce(&Resolved, &syntax::Expr) -> Result<ir::Expr, Vec<Diagnostic>>,
    ) -> Result<ir::Expr, Error> {
        let mut sources = self.sources.clone();
        let file = sources.add(SourceFile { name: "expression".into(), path: None, text: text.into() });
        let parsed = grammar::expr(text, file, self.main().dialect).map_err(|diagnostic| vec![diagnostic]);
        parsed
            .and_then(|expr| compile(&self.resolved, &expr))
            .map_err(|diagnostics| Error::Schema(SchemaError { sources, diagnostics }))
    }
}

impl Loader {
    /// Loads a schema file, or else the schema of that name.
    pub fn open(&self, name: impl AsRef<Path>) -> Result<Schema, Error> {
        self.load(Origin::Named(name.as_ref()), &[])
    }

    /// Loads a schema from its text.
    pub fn parse(&self, text: &str) -> Result<Schema, Error> {
        self.load(Origin::Text { name: "schema", text }, &[])
    }

    /// Loads a schema with those that read its contents. `overlays` are paths of bytes, each with a schema.
    pub(crate) fn load(&self, origin: Origin, overlays: &[(String, PathBuf)]) -> Result<Schema, Error> {
        self.load_with(origin, Linking { overlays: overlays.to_vec(), ..Linking::default() })
    }

    /// Like [`Loader::load`], with all that the user has asked to link in.
    pub(crate) fn load_with(&self, origin: Origin, mut linking: Linking) -> Result<Schema, Error> {
        let alone = self.linked(origin, &linking)?;
        let library = self.library().iter().enumerate();
        // A `.ksy` has no `detect`, and a large library of them is slow to parse.
        let claims = |entry: &Entry| self.detect_of(entry).within.iter().any(|(name, _)| name == alone.name());
        let claimants = library.clone().filter(|(_, entry)| entry.is_users() && !entry.is_ksy() && claims(entry));
        linking.claimants = claimants.map(|(index, _)| index).collect();
        if self.links_formats && (alone.program().contents.has_auto || !linking.claimants.is_empty()) {
            let formats = library.filter(|(_, entry)| !self.detect_of(entry).magic.is_empty());
            linking.formats = formats.map(|(index, _)| index).collect();
        }
        if linking.claimants.is_empty() && linking.formats.is_empty() {
            return Ok(alone);
        }
        self.linked(origin, &linking).or_else(|_| {
            // A broken schema spoils only itself.
            let loads = |&index: &usize| self.linked(Origin::Entry(index), &Linking::default()).is_ok();
            linking.claimants.retain(loads);
            linking.formats.retain(loads);
            self.linked(origin, &linking)
        })
    }

    fn linked(&self, origin: Origin, linking: &Linking) -> Result<Schema, Error> {
        let mut loaded = self.modules(origin, linking)?;
        let (sources, mut diagnostics) = (loaded.sources, loaded.diagnostics);
        if let Some(main) = loaded.modules.first_mut() {
            main.notices.extend_from_slice(&loaded.notices);
            match resolve::resolve(loaded.modules, &loaded.linked) {
                Ok(resolved) if diagnostics.is_empty() => {
                    let code = Code::new(&resolved.program);
                    return Ok(Schema { resolved, sources, code, dependencies: OnceLock::new() });
                }
                Ok(_) => {}
                Err(more) => diagnostics.extend(more),
            }
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        diagnostics.dedup_by_key(|diagnostic| (diagnostic.span, diagnostic.message.clone()));
        // A wrong encoding may be the cause.
        if let Some(first) = diagnostics.first_mut().filter(|_| !loaded.notices.is_empty()) {
            first.help = Some(Vec::from_iter(first.help.take().into_iter().chain(loaded.notices)).join("; "));
        }
        Err(Error::Schema(SchemaError { sources, diagnostics }))
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Error {
        let message = error.to_string();
        match error {
            LoadError::Io { path, error } => Error::Io { path, error },
            LoadError::NotText { .. } => Error::usage(message, None),
            LoadError::NoConfigs { notices, .. } => Error::usage(message, notices.into_iter().next()),
            LoadError::Unknown { suggestion: Some(best), .. } => {
                Error::usage(message, format!("did you mean `{best}`?"))
            }
            LoadError::Unknown { .. } => Error::usage(message, "`decode list` names the bundled schemas".to_owned()),
        }
    }
}
