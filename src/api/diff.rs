//! Comparing two values.

use std::fmt;

use super::Value;
use crate::compare::diff::{self, Change};
use crate::error::Error;
use crate::output;
use crate::value::Problems;

/// What does not count as a change.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Paths whose changes are left out, such as `xpos` or `objects[*].flags`.
    pub ignore: Vec<String>,
    /// How far apart two floats may be.
    pub tolerance: f64,
    /// Leave out padding and the bytes that no field reads.
    pub fields_only: bool,
}

/// What [`Value::diff`] finds. It prints as one line for each change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// In tree order, and then those in bytes that no field reads.
    pub changes: Vec<Change>,
    /// What could not be read of the old and of the new value. Two such parts count as equal.
    pub problems: [Problems; 2],
}

impl Value<'_> {
    /// The changes from this value to `new`, with the items of arrays aligned. Bytes that no field reads are compared
    /// too where both are the roots of documents with the same [`Schema`](crate::Schema) and layout.
    pub fn diff(&self, new: &Value, options: &DiffOptions) -> Result<Diff, Error> {
        let DiffOptions { ignore, tolerance, fields_only } = options.clone();
        let pattern =
            |text: &String| text.parse().map_err(|help| Error::usage(format!("cannot ignore `{text}`"), help));
        let ignore = ignore.iter().map(pattern).collect::<Result<_, _>>()?;
        let options = diff::Options { ignore, tolerance, fields_only, ..diff::Options::default() };
        let problems = [self.with(diff::problems), new.with(diff::problems)];
        let changes = self.with(|old| new.with(|new| diff::compare(old, new, &options)))?;
        Ok(Diff { changes, problems })
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        output::changes::write_text(&self.changes, false, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
