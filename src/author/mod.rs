//! Help with writing a schema.

pub(crate) mod import;
