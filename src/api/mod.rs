//! The public face of the library: thin, safe wrappers over the stages before it.
//!
//! Inside the crate a value is valid only until the arena is cut back, and a budget lasts for one command. Here a
//! [`Value`] stays valid as long as its [`Document`], and each call has a budget of its own.

mod document;
mod route;
mod value;

pub use document::Document;
pub use value::{Items, Value};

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
