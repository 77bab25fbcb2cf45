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
//! # Features
//!
//! `cli`, which is on by default, builds the `decode` program and adds `Schema::set` and
//! `Schema::encode`. To decode only, set `default-features = false`.

#![deny(unsafe_code)]
#![warn(missing_docs)]
// The core keeps docs, places and records that only the program reads. They are single fields and methods in many
// files, so they are not gated one by one. The default build still finds what nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "cli")]
mod author;
mod bytes;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod compare;
#[cfg(feature = "cli")]
mod edit;
mod error;
#[cfg(all(feature = "cli", any(fuzzing, test)))]
#[doc(hidden)]
pub mod fuzz;
mod interp;
mod ir;
#[cfg(feature = "cli")]
mod output;
mod pool;
mod schema;
mod value;

pub use api::{Document, Items, Value};
#[cfg(feature = "cli")]
pub use edit::Edited;
pub use error::{DataError, Error, ErrorDetails, SchemaError};
pub use interp::Limits;
pub use schema::Schema;
pub use schema::load::Loader;
pub use value::{InputFile, Kind, Options};
