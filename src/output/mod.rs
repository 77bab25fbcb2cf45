//! Writers that stream a value as text, one file for each [`Format`].

mod captions;
mod csv;
mod digits;
pub(crate) mod extract;
mod gaps;
mod hex;
pub(crate) mod html;
pub(crate) mod json;
mod jsonl;
mod none;
mod padded;
pub(crate) mod report;
mod series;
pub(crate) mod stats;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub(crate) mod theme;
mod tree;
mod yaml;

use std::io::{self, BufWriter, Write};

pub(crate) use series::Series;

use self::text::escaped;
use self::theme::paint;
use crate::error::Error;
use crate::value::{Value, Walk};

/// Where writers write. The buffer's type is known, so that small writes are inlined.
pub(crate) type Out<'o> = BufWriter<&'o mut dyn Write>;

const BUFFER_SIZE: usize = 64 << 10;

/// Levels deeper than this are indented no further, so that the size of a long linked list's
/// text is linear in its length.
const DEEPEST_INDENT: usize = 64;

#[derive(Copy, Clone, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Offsets, names, types and values, for people
    #[default]
    Tree,
    /// One JSON value
    Json,
    /// One line of JSON for each item of an array
    Jsonl,
    /// The same values as JSON, in YAML
    Yaml,
    /// One row for each item of an array
    Csv,
    /// A hex dump, with each field named beside its bytes
    Hex,
    /// The bytes that no field reads, and those that several do
    Gaps,
    /// A page with the tree and the bytes side by side
    Html,
    /// Check everything and print nothing
    None,
}

/// What the user may choose about the text.
#[derive(Copy, Clone, Debug, Default)]
pub(crate) struct Style {
    pub(crate) colour: bool,
    /// JSON goes on one line.
    pub(crate) compact: bool,
    /// The tree cuts long arrays, texts and byte runs short.
    pub(crate) abridged: bool,
    /// How many levels the tree shows.
    pub(crate) depth: Option<usize>,
    /// The tree reads the levels that it does not show, to learn of their errors.
    pub(crate) reads_folded: bool,
}

/// A value to write, and where it comes from.
#[derive(Copy, Clone)]
pub(crate) struct Subject<'s, 'd> {
    pub(crate) value: Value<'d>,
    /// Set where the value is a file's root, as against the answer to a query.
    pub(crate) title: Option<&'s Title>,
    /// The file's name, where it is one of a [`Series`].
    pub(crate) among_others: Option<&'s str>,
}

/// What the first line of a tree says.
#[derive(Clone, Debug)]
pub(crate) struct Title {
    pub(crate) file: String,
    pub(crate) schema: String,
    /// Empty where the schema has only one.
    pub(crate) layout: String,
    pub(crate) summary: Option<String>,
}

impl Title {
    /// What follows the schema's name.
    fn details(&self) -> String {
        let layout = Some(&self.layout).filter(|layout| !layout.is_empty()).map(|layout| format!(", layout {layout}"));
        let summary =
            self.summary.as_ref().filter(|summary| !summary.is_empty()).map(|summary| format!(" · {summary}"));
        layout.into_iter().chain(summary).collect()
    }

    fn write(&self, colour: bool, out: &mut Out) -> io::Result<()> {
        let [file, schema] = [&self.file, &self.schema].map(|name| escaped(name));
        write!(out, "{}: {}", paint(colour, theme::TITLE, file), paint(colour, theme::TYPE, schema))?;
        writeln!(out, "{}", escaped(&self.details()))
    }
}

impl Subject<'_, '_> {
    /// Writes the title, or else the file's name if it is one of several.
    fn write_heading(&self, colour: bool, out: &mut Out) -> io::Result<()> {
        match (self.title, self.among_others) {
            (Some(title), _) => title.write(colour, out),
            (None, Some(file)) => writeln!(out, "{}", paint(colour, theme::TITLE, escaped(file))),
            (None, None) => Ok(()),
        }
    }
}

#[derive(Debug)]
pub(crate) enum WriteError {
    Io(io::Error),
    /// The format cannot hold this value.
    Unfit(Error),
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        WriteError::Io(error)
    }
}

impl Format {
    /// Writes the subject. All of it but what the tree folds is visited, shown or not, so `walk` learns of its problems.
    pub(crate) fn write<'d>(
        self,
        subject: Subject<'_, 'd>,
        style: Style,
        walk: &mut Walk<'d>,
        out: &mut dyn Write,
    ) -> Result<(), WriteError> {
        let out = &mut buffered(out);
        match self {
            Format::Tree => tree::write(subject, style, walk, out)?,
            Format::Json => json::write(subject, style, walk, out)?,
            Format::Jsonl => jsonl::write(subject, walk, out)?,
            Format::Yaml => yaml::write(subject, walk, out)?,
            Format::Csv => csv::write(subject, walk, out)?,
            Format::Hex => hex::write(subject, style, walk, out)?,
            Format::Gaps => gaps::write(subject, style, walk, out)?,
            Format::Html => html::write(subject, walk, out)?,
            Format::None => none::write(subject, walk),
        }
        Ok(out.flush()?)
    }
}

pub(crate) fn buffered(out: &mut dyn Write) -> Out<'_> {
    BufWriter::with_capacity(BUFFER_SIZE, out)
}

/// A line break and the indentation of a value at `depth`.
#[inline]
fn new_line(depth: usize) -> &'static [u8] {
    static LINE: [u8; 1 + 2 * DEEPEST_INDENT] = {
        let mut line = [b' '; 1 + 2 * DEEPEST_INDENT];
        line[0] = b'\n';
        line
    };
    &LINE[..1 + 2 * depth.min(DEEPEST_INDENT)]
}
