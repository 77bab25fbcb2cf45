//! Help with writing a schema.

#[cfg(feature = "cli")]
pub(crate) mod annotate;
#[cfg(feature = "cli")]
pub(crate) mod changes;
#[cfg(feature = "cli")]
pub(crate) mod find;
pub(crate) mod import;
#[cfg(feature = "cli")]
pub(crate) mod infer;
#[cfg(feature = "cli")]
mod number;
#[cfg(feature = "cli")]
pub(crate) mod scan;
#[cfg(feature = "cli")]
mod streams;
mod yaml_text;

/// A JSON list of these objects, one to a line.
#[cfg(feature = "cli")]
fn json_list(objects: impl Iterator<Item = String>) -> String {
    let lines = Vec::from_iter(objects).join(",\n  ");
    if lines.is_empty() { "[]\n".to_owned() } else { format!("[\n  {lines}\n]\n") }
}
