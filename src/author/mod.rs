//! Help with writing a schema.

pub(crate) mod import;
#[cfg(feature = "cli")]
pub(crate) mod infer;
#[cfg(feature = "cli")]
mod streams;
mod yaml_text;
