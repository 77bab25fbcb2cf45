//! Comparing a value with another, or with a snapshot.

use std::fmt;
use std::io::Write;

use super::Value;
use crate::compare::diff::{self, Change};
use crate::compare::snapshot::{self, Header, Recording};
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
        let (options, problems) = (options.compiled()?, [self.with(diff::problems), new.with(diff::problems)]);
        let changes = self.with(|old| new.with(|new| diff::compare(old, new, &options)))?;
        Ok(Diff { changes, problems })
    }

    /// Streams a snapshot to `out`: text that keeps the value apart from its file and its schema.
    pub fn write_snapshot(&self, out: &mut dyn Write) -> Result<Problems, Error> {
        self.with(|value| {
            let layout = Some(value.document.layout().to_owned()).filter(|layout| !layout.is_empty());
            let header = Header { schema: value.document.schema.name().to_owned(), layout, ..Header::default() };
            let (problems, recording) = (diff::problems(value), Recording::of(value)?);
            out.write_all(header.text().as_bytes()).map_err(Error::Write)?;
            recording.write(out).map(|()| problems)
        })
    }

    /// The changes from the value of a snapshot to this one.
    pub fn diff_from_snapshot(&self, text: &str, options: &DiffOptions) -> Result<Diff, Error> {
        if !snapshot::is_snapshot(text.as_bytes()) {
            return Err(Error::usage("this text is not a snapshot", None));
        }
        let text = text.trim_start_matches('\u{feff}');
        let (_, old) = snapshot::parse(text).map_err(|malformed| {
            let line = text.as_bytes()[..malformed.span.end].split(|&byte| byte == b'\n').count();
            Error::usage(format!("line {line} of the snapshot: {}", malformed.message), None)
        })?;
        let (options, problems) = (options.compiled()?, [Problems::default(), self.with(diff::problems)]);
        Ok(Diff { changes: self.with(|new| diff::compare(&old, new, &options))?, problems })
    }
}

impl DiffOptions {
    fn compiled(&self) -> Result<diff::Options, Error> {
        let pattern =
            |text: &String| text.parse().map_err(|help| Error::usage(format!("cannot ignore `{text}`"), help));
        let ignore = self.ignore.iter().map(pattern).collect::<Result<_, _>>()?;
        Ok(diff::Options { ignore, tolerance: self.tolerance, fields_only: self.fields_only, ..Default::default() })
    }
}

impl Diff {
    /// The changes as a JSON list, with an `op`, a `path`, and an `old` or a `new` for each.
    pub fn to_json(&self) -> String {
        let mut text = Vec::new();
        _ = output::changes::write_json(&self.changes, None, &mut text);
        format!("[\n{}\n]\n", String::from_utf8_lossy(&text))
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        output::changes::write_text(&self.changes, false, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
