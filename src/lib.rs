//! Reads binary formats from YAML schemas, with no compile step.
//!
//! Load a [`Schema`], give it bytes to get a [`Document`], then walk or query its [`Value`]s.
//!
//! ```
//! use schema_decode::{Kind, Schema};
//!
//! let schema = Schema::parse(
//!     "
//!     format: scores
//!     endian: big
//!     types:
//!       Table:
//!         fields:
//!           count: u8
//!           rows: Row[count]
//!       Row:
//!         fields:
//!           name: char[3]
//!           points: u16
//!     ",
//! )?;
//! let document = schema.decode(b"\x02AMY\x01\x00BIG\x00\x07")?;
//!
//! let points = document.query("rows[1].points")?;
//! assert!(matches!(points.kind(), Kind::Int(7)));
//! assert_eq!(points.range(), Some(9..11));
//!
//! let total = document.query("rows.map(_.points).sum")?;
//! assert!(matches!(total.kind(), Kind::Int(263)));
//! # Ok::<(), schema_decode::Error>(())
//! ```
//!
//! [`Schema::open`] takes a native schema, a Kaitai Struct `.ksy`, a Torch config or the name of a
//! bundled schema. `docs/language.md` describes the native language.
//!
//! Values are read when they are asked for. One that does not fit is a [`Kind::Error`] in its place,
//! and all that does not depend on it can still be read. [`Limits`] bounds what a file can cost.
//!
//! | to | use |
//! |---|---|
//! | load schemas with no file system | [`Loader`] |
//! | load each schema once, for many files | [`SchemaCache`] |
//! | keep a document, or send it to another thread | [`OwnedDocument`], [`Value::bookmark`] |
//! | go through values | [`Value::get`], [`Value::items`], [`Value::entries`], [`Value::visit`] |
//! | read into your own types | [`Value::deserialize`]; [`Value::table`] for numeric libraries, [`Value::tape`] for other languages |
//! | write text | [`Value::write`], or any serde format |
//! | open the formats inside a format | [`Options::deep`] |
//! | draw an `image` | [`Value::png`], [`Value::dds`] |
//! | compare | [`Value::diff`], [`Value::write_snapshot`], [`Value::diff_from_snapshot`] |
//! | edit | [`Schema::set`], [`Schema::encode`], [`OwnedDocument::assign`] |
//! | start a schema from a C header or a wiki | [`Imported`] |
//! | show errors your own way | [`SchemaError::mistakes`], [`Schema::locate`] |
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `cli`, on by default | the `decode` program and its crates, and `threads` |
//! | `threads` | long arrays and diffs use all cores |
//!
//! With neither, the library also builds for `wasm32-unknown-unknown`. The stack cannot grow there, so values nest
//! at most 200 levels deep.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod author;
mod bytes;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compare;
mod edit;
mod error;
#[cfg(feature = "cli")]
mod folder;
#[cfg(all(feature = "cli", any(fuzzing, test)))]
#[doc(hidden)]
pub mod fuzz;
mod interp;
mod ir;
mod output;
mod pool;
mod schema;
mod stack;
mod value;

pub use api::{Bookmark, Diff, DiffOptions, Document, Items, OwnedDocument, SchemaCache, Table, Value, Visitor};
pub use author::import::{ImportError, Imported, Width as PointerWidth};
pub use compare::diff::{Change, Op, Side};
pub use edit::Edited;
pub use error::source::Location;
pub use error::{DataError, Error, ErrorDetails, Mistake, SchemaError};
pub use interp::{Flow, Limits};
pub use output::tape::{Tape, Token};
pub use output::{Format, Style};
pub use schema::Schema;
pub use schema::load::Loader;
pub use value::{Column, InputFile, Key, Kind, Options, Problems, Storage};
