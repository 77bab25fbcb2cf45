//! The public face of the library: thin, safe wrappers over the stages before it.
//!
//! Inside the crate a value is valid only until the arena is cut back, and a budget lasts for one command. Here a
//! [`Value`] stays valid as long as its [`Document`], and each call has a budget of its own.

mod cache;
mod deserialize;
mod diff;
mod document;
mod owned;
mod picture;
mod route;
mod serialize;
mod table;
mod value;
mod visit;

pub use cache::SchemaCache;
pub use diff::{Diff, DiffOptions};
pub use document::{Bookmark, Document};
pub use owned::OwnedDocument;
pub use table::Table;
pub use value::{Items, Value};
pub use visit::Visitor;

use crate::author::import::{self, ImportError, Imported, Width as PointerWidth};
use crate::error::Error;
use crate::schema::Schema;
use crate::value::Options;

impl Schema {
    /// Starts on `bytes`. Values are read when they are asked for, and one that does not fit is
    /// a [`Kind::Error`](crate::Kind::Error) in its place.
    pub fn decode<'d>(&'d self, bytes: &'d [u8]) -> Result<Document<'d>, Error> {
        self.decode_with(bytes, &Options::default())
    }

    /// Like [`Schema::decode`], with a choice of layout, root type, further inputs or limits.
    pub fn decode_with<'d>(&'d self, bytes: &'d [u8], options: &Options<'d>) -> Result<Document<'d>, Error> {
        crate::value::Document::new(self, bytes, options).map(Document::new)
    }
}

impl Imported {
    /// A first schema for the format `name`, from the structs, unions and enums of a C header. Pointers have the
    /// `width` that is given, or else the one that fits the header's comments and assertions.
    pub fn from_c(header: &str, name: &str, width: Option<PointerWidth>) -> Result<Imported, ImportError> {
        import::c(header, name, width)
    }

    /// A first schema for the format `name`, from offset tables as they are copied from a wiki.
    pub fn from_tables(page: &str, name: &str) -> Result<Imported, ImportError> {
        import::table(page, name)
    }
}
