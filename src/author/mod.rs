//! Help with writing a schema.

pub(crate) mod import;
pub(crate) mod infer;
mod streams;
mod yaml_text;
