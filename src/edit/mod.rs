//! Writing: changes to single values, and whole files from the trees that decoding prints.
//!
//! 1. `revise` walks the original's values beside the tree, and `write` runs shapes backwards for
//!    values that are new. Both only add patches, fragments and splices to a `draft`.
//! 2. `solve` turns each count, size and offset into a constraint, and `render`s the draft until all hold.
//! 3. Each `fixup`, such as a checksum, is applied, and `check` compares the result with what was asked.
//! 4. `pictures` that were given as files are painted on that result.
//!
//! What a schema leaves unsaid is guessed in `guess`, and nowhere else.

mod area;
mod assignment;
mod check;
mod convert;
mod draft;
mod encode;
mod first_of;
mod fixup;
mod guess;
mod hoist;
#[cfg(feature = "cli")]
mod origin;
mod pages;
mod pictures;
mod precedent;
pub(crate) mod reference;
mod refusal;
mod render;
mod revise;
mod set;
mod shapes;
mod shown;
mod solve;
mod sweep;
mod table;
mod target;
mod tree;
mod variable;
mod write;

#[cfg(feature = "cli")]
pub(crate) use self::origin::{Origin, Origins};
use self::refusal::Refusal;
pub(crate) use self::set::Targets;
pub(crate) use self::sweep::Overwrite;
use crate::error::source::{SourceFile, Sources};
use crate::error::{DataError, Error, SchemaError};
use crate::interp::Limits;
use crate::schema::Schema;
use crate::value::{Document, Options, TreeBuf, Walk};

/// A file that was written, and found to decode to what was asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edited {
    /// Its content.
    pub bytes: Vec<u8>,
    /// What the user should hear: counts and sizes that differ from the tree's, and edits that were ignored.
    pub notes: Vec<String>,
    /// What may be wrong with it, and the schema cannot tell: such as a number that looks like an offset to bytes
    /// that have moved.
    pub warnings: Vec<String>,
}

impl Edited {
    pub(crate) fn new(bytes: Vec<u8>, warnings: Vec<String>) -> Edited {
        Edited { bytes, notes: Vec::new(), warnings }
    }
}

impl Schema {
    /// A copy of `bytes` with each `PATH=VALUE` carried out, such as `objects[*].ypos=_ + 10`.
    pub fn set(&self, bytes: &[u8], assignments: &[&str], options: &Options) -> Result<Edited, Error> {
        self.set_reviewed(bytes, assignments, options, &mut |_, _| {})
    }

    pub(crate) fn set_reviewed(
        &self,
        bytes: &[u8],
        assignments: &[&str],
        options: &Options,
        review: set::Review,
    ) -> Result<Edited, Error> {
        let requests = Vec::from_iter(assignments.iter().copied().map(set::Request::Text));
        set::set(self, bytes, &requests, &with_room(options, bytes.len()), review)
    }

    /// A copy of `bytes` in which each of the `targets` is its item of `list`, a list in JSON.
    pub(crate) fn assign(
        &self,
        bytes: &[u8],
        targets: Targets,
        list: &str,
        options: &Options,
    ) -> Result<Edited, Error> {
        let options = with_room(options, bytes.len() + list.len());
        set::set(self, bytes, &[set::Request::Trees(targets, list)], &options, &mut |_, _| {})
    }

    /// The file that decodes to a tree in JSON or YAML. With an original to be `like`, all that
    /// the tree does not say is kept from there.
    pub fn encode(&self, tree: &str, like: Option<&[u8]>, options: &Options) -> Result<Edited, Error> {
        self.encode_named("tree", tree, like, options)
    }

    /// The same, with a name for the tree in errors.
    pub(crate) fn encode_named(
        &self,
        name: &str,
        text: &str,
        like: Option<&[u8]>,
        options: &Options,
    ) -> Result<Edited, Error> {
        self.candidates(options)?;
        let sources = || {
            let mut sources = Sources::default();
            sources.add(SourceFile { name: name.into(), path: None, text: text.into() });
            sources
        };
        let tree = TreeBuf::parse(text, &options.limits)
            .and_then(|mut tree| tree.resolve_labels(&options.limits).map(|()| tree))
            .and_then(|mut tree| tree.load_files(&options.files).map(|()| tree))
            .map_err(|mistake| Error::Schema(SchemaError { sources: sources(), diagnostics: vec![mistake] }))?;
        self.encode_refusing(&tree, like, options).map_err(|refusal| refusal.into_error(Some(&sources())))
    }

    fn encode_refusing(&self, tree: &TreeBuf, like: Option<&[u8]>, options: &Options) -> Result<Edited, Refusal> {
        let options = with_room(options, tree.size() + like.map_or(0, <[u8]>::len));
        match like {
            Some(original) => encode::like(self, tree.root(), original, &options),
            None => encode::afresh(self, tree.root(), &options),
        }
    }
}

/// Whether a value is computed, so that nothing comes of an edit to it.
#[cfg(feature = "cli")]
pub(crate) fn is_ignored(value: crate::value::Value) -> bool {
    check::compare::is_worked_out(value) && !fixup::is_editable(value)
}

/// An edit goes through the values several times, and keeps a record of each size and offset. That is work in
/// proportion to the `size` of its input, so the limits grow with that. Its versions of the file share their
/// unpacked blocks.
fn with_room<'o>(options: &Options<'o>, size: usize) -> Options<'o> {
    const STEPS_PER_BYTE: u64 = 256;
    const MEMORY_PER_BYTE: u64 = 64;
    const MOST_ADDED: u64 = 768 << 20;
    let (mut options, size) = (options.clone(), size as u64);
    options.shared_blocks.get_or_insert_default();
    options.limits.values = options.limits.values.or(Some(50_000_000 + STEPS_PER_BYTE * size));
    // A limit that was lowered is taken at its word.
    if options.limits.memory >= Limits::default().memory {
        options.limits.memory = options.limits.memory.saturating_add((MEMORY_PER_BYTE * size).min(MOST_ADDED));
    }
    options
}

/// The options that read an edited file in the layout of the original.
fn pinned<'o>(original: &Document, options: &Options<'o>) -> Options<'o> {
    Options { layout: Some(original.layout().to_owned()), ..options.clone() }
}

fn errors(document: &Document) -> Vec<DataError> {
    let mut walk = Walk::new(document.root());
    walk.check(document.root());
    walk.finish().errors
}
