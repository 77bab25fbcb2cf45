//! Writing: changes to single values, and whole files from the trees that decoding prints.
//!
//! 1. `revise` walks the original's values beside the tree, and `write` runs shapes backwards for
//!    values that are new. Both only add patches, sheets and splices to a `draft`.
//! 2. `solve` turns each count, size and offset into an equation, and `render`s the draft until all hold.
//! 3. `conclude` recomputes each `checksum`, and `compare`s the result with what was asked.

mod area;
mod assignment;
mod caution;
mod cell;
mod compare;
mod conclude;
mod convert;
mod draft;
mod encode;
mod explain;
mod first_of;
mod fixup;
mod guess;
mod precedent;
mod preserve;
mod reference;
mod refusal;
mod render;
mod revise;
mod set;
mod shapes;
mod solve;
mod tree;
mod write;

use self::refusal::Refusal;
use crate::error::source::{SourceFile, Sources};
use crate::error::{DataError, Error, SchemaError};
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
    fn new(bytes: Vec<u8>, warnings: Vec<String>) -> Edited {
        Edited { bytes, notes: Vec::new(), warnings }
    }
}

impl Schema {
    /// A copy of `bytes` with each `PATH=VALUE` carried out, such as `objects[*].ypos=_ + 10`.
    pub fn set(&self, bytes: &[u8], assignments: &[&str], options: &Options) -> Result<Edited, Error> {
        set::set(self, bytes, assignments, options)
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
            .and_then(|mut tree| tree.load_files(&options.files).map(|()| tree))
            .map_err(|mistake| Error::Schema(SchemaError { sources: sources(), diagnostics: vec![mistake] }))?;
        self.encode_refusing(&tree, like, options).map_err(|refusal| refusal.into_error(Some(&sources())))
    }

    fn encode_refusing(&self, tree: &TreeBuf, like: Option<&[u8]>, options: &Options) -> Result<Edited, Refusal> {
        // The values are gone through several times, and a tree may have many more than its original.
        let mut options = options.clone();
        let size = (tree.size() + like.map_or(0, <[u8]>::len)) as u64;
        options.limits.values = options.limits.values.or(Some(50_000_000 + 256 * size));
        match like {
            Some(original) => encode::like(self, tree.root(), original, &options),
            None => encode::afresh(self, tree.root(), &options),
        }
    }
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
