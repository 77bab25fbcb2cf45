//! Changing the schema's file: a field that the user has named, what `infer` suggests, or a text that was typed.

use std::fs;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::revision::View;
use crate::author::annotate::{self, NewField};
use crate::author::infer::{self, Opening};
use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::save::destination::Destination;
use crate::cli::schema_args::SchemaArgs;
use crate::cli::{library, watch};
use crate::compare::diff;
use crate::error::Error;
use crate::schema::Schema;
use crate::value::{Document, Value};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The schema's file as it was read. It need not exist.
#[derive(Clone)]
pub(super) struct SchemaFile {
    pub(super) path: PathBuf,
    content: Option<String>,
}

impl SchemaFile {
    pub(super) fn read(path: &Path) -> Result<SchemaFile, Failure> {
        let content = match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.map_err(|error| Failure::reading(&path.display().to_string(), &error))?),
        };
        Ok(SchemaFile { path: path.to_owned(), content })
    }

    pub(super) fn exists(&self) -> bool {
        self.content.is_some()
    }

    /// Its text as the loader sees it; where it has none, that of a schema with no fields.
    pub(super) fn text(&self) -> String {
        let stem = self.path.file_name().unwrap_or_default().to_string_lossy();
        match self.content.as_deref().filter(|content| !content.trim().is_empty()) {
            Some(content) => content.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n"),
            None => annotate::blank(stem.split('.').next().unwrap_or_default()),
        }
    }

    /// The same file with another text, in the line ends that it has.
    pub(super) fn with_text(&self, text: &str) -> SchemaFile {
        let old = self.content.as_deref().unwrap_or_default();
        let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() };
        SchemaFile { path: self.path.clone(), content: Some(format!("{mark}{text}")) }
    }

    /// Makes the file `new`, unless it has been changed since it was read.
    pub(super) fn replace(&self, new: &SchemaFile, console: Console) -> Result<(), Failure> {
        let name = self.path.display().to_string();
        let check = || match SchemaFile::read(&self.path)?.content == self.content {
            true => Ok(()),
            false => Err(Failure::usage(format!("{name} has been changed by another program"), None)),
        };
        match &new.content {
            Some(text) => Destination::open(Some(&self.path), [""; 0], console)?.put_if(text.as_bytes(), check),
            None => check().and_then(|()| fs::remove_file(&self.path).map_err(|error| Failure::writing(&name, &error))),
        }
    }

    /// Loads texts as if they were this file's. They come from a request, so they may import only the files that the
    /// schema on the disk imports.
    pub(super) fn loader(&self, args: &SchemaArgs) -> impl Fn(&str) -> Result<Schema, Error> {
        let known = Vec::from_iter(watch::paths(&[], args).iter().flat_map(fs::canonicalize));
        let loader = library::loader(&args.include);
        move |text| {
            let (own, text, known) = (self.path.clone(), text.to_owned(), known.clone());
            let read = move |path: &Path| match fs::canonicalize(path) {
                _ if path == own => Ok(text.clone().into_bytes()),
                Ok(file) if known.contains(&file) => fs::read(file),
                Ok(file) if file.is_file() => Err(io::Error::other("the page names no new file; use your editor")),
                _ => Err(ErrorKind::NotFound.into()),
            };
            loader.clone().with_read(read).open(&self.path)
        }
    }

    /// Its text with a field for some bytes, and what to say of that. With no type, the field is inferred.
    pub(super) fn with_field(
        &self,
        view: &View,
        name: &str,
        ty: &str,
        bytes: Range<u64>,
    ) -> Result<(String, String), Failure> {
        let refuse = |why: String| Failure::usage(why, None);
        let data = view.bytes.get(bytes.start as usize..bytes.end as usize).filter(|data| !data.is_empty());
        let data = data.ok_or_else(|| refuse("select some bytes of the file first".to_owned()))?;
        let load = self.loader(&view.plan.args);
        let trial = |text: &str, judge: &dyn Fn(Value) -> Result<(), String>| {
            let schema = load(text).map_err(first_mistake)?;
            judge(Document::new(&schema, view.bytes, &view.opened.options()).map_err(first_mistake)?.root())
        };
        let text = self.text();
        let schema = load(&text).map_err(|error| refuse(first_mistake(error)))?;
        let document = Document::new(&schema, view.bytes, &view.opened.options())?;
        if !ty.is_empty() {
            return annotate::add_field(&text, document.root(), &NewField { name, ty, bytes }, &trial).map_err(refuse);
        }

        let errors = |root: Value| diff::problems(root).errors.len();
        let before = errors(document.root());
        let reads =
            |text: &str| trial(text, &|root| (errors(root) <= before).then_some(()).ok_or_else(String::new)).is_ok();
        let inferred = match name {
            _ if view.opened.is_unknown() && data.len() == view.bytes.len() => {
                infer::infer(&[data], schema.name(), reads)
            }
            "" => infer::fill_in(&text, &[Opening::Gap(bytes.start, data)], reads),
            _ => {
                annotate::check_name(name).map_err(refuse)?;
                infer::fill_in(&text, &[Opening::Named(name, bytes.start, data)], reads)
            }
        };
        match inferred.explained {
            (0, _) => Err(refuse("`infer` finds no structure in these bytes".to_owned())),
            (explained, size) => Ok((inferred.schema, format!("`infer` explains {explained} of {size} bytes"))),
        }
    }
}

/// Without its place, which is in a text that was never saved.
fn first_mistake(error: Error) -> String {
    let Error::Schema(mistakes) = &error else { return error.to_string() };
    let words = mistakes.mistakes().take(1).flat_map(|mistake| [Some(mistake.message), mistake.help]).flatten();
    Vec::from_iter(words).join("; ")
}
