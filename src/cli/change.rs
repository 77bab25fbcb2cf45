//! What `set` and `encode --like` say of the change that they make.

use super::failure::Failure;
use super::reader::Opened;
use crate::compare::diff;
use crate::output;
use crate::value::{Document, Options};

/// The difference between a file and its new bytes, in a summary where that is long. Bytes that no field shows count
/// only if they are all of it. `without_keys` takes an item whose key has changed for the same item.
pub(super) fn describe(opened: &Opened, bytes: &[u8], without_keys: bool, colour: bool) -> Result<String, Failure> {
    if bytes == opened.file.bytes() {
        return Ok(String::new());
    }
    let before = opened.decode()?;
    let options = Options { layout: Some(before.layout().to_owned()), ..opened.options() };
    let after = Document::new(opened.schema, bytes, &options)?;
    let compare = |fields_only| {
        let options = diff::Options { fields_only, without_keys, ..Default::default() };
        diff::compare(before.root(), after.root(), &options).map_err(|error| opened.failure(&error.into()))
    };
    let fields = compare(true)?;
    let changes = if fields.is_empty() { compare(false)? } else { fields };
    let mut text = Vec::new();
    output::changes::write_summary(&changes, colour, &mut text)
        .map_err(|error| Failure::writing("the change", &error))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
