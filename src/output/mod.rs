//! Writers that stream a value as text, one file for each [`Format`].

mod captions;
pub(crate) mod changes;
mod csv;
#[cfg(feature = "cli")]
pub(crate) mod extract;
mod gaps;
mod hex;
pub(crate) mod html;
pub(crate) mod json;
mod jsonl;
mod none;
#[cfg(feature = "cli")]
pub(crate) mod owned;
#[cfg(feature = "cli")]
pub(crate) mod report;
#[cfg(feature = "cli")]
mod series;
#[cfg(feature = "cli")]
pub(crate) mod stats;
pub(crate) mod tape;
#[cfg(test)]
mod tests;
pub(crate) mod theme;
mod tree;
mod yaml;

use std::io::{self, BufWriter, Write};

#[cfg(feature = "cli")]
pub(crate) use series::Series;

use self::theme::paint;
use crate::error::Error;
use crate::value::text::{self, DEEPEST_INDENT, escaped, new_line};
use crate::value::{Document, Value, Walk};

/// Where writers write. The buffer's type is known, so that small writes are inlined.
pub(crate) type Out<'o> = BufWriter<&'o mut dyn Write>;

const BUFFER_SIZE: usize = 64 << 10;

/// A form that a value can be written in. It parses from its name in lower case.
#[derive(Copy, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Offsets, names, types and values, for people.
    #[default]
    Tree,
    /// One JSON value.
    Json,
    /// One line of JSON for each item of an array.
    Jsonl,
    /// The same values as JSON, in YAML.
    Yaml,
    /// One row for each item of an array.
    Csv,
    /// A hex dump, with each field named beside its bytes.
    Hex,
    /// The bytes that no field reads, and those that several do.
    Gaps,
    /// A page with the tree and the bytes side by side.
    Html,
    /// Check everything and print nothing.
    None,
}

/// What the user may choose about the text.
#[derive(Copy, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// Text for people has a terminal's colour codes.
    pub colour: bool,
    /// JSON goes on one line.
    pub compact: bool,
    /// Each value is written once, where it lives, with a `$ref` at every other pointer to it.
    pub refs: bool,
    /// The tree cuts long arrays, texts and byte runs short.
    pub(crate) abridged: bool,
    /// How many levels the tree shows.
    pub depth: Option<usize>,
    /// The tree reads the levels that it does not show, to learn of their errors.
    pub(crate) reads_folded: bool,
    pub(crate) glossary: Glossary,
}

impl Style {
    /// The line that stands for what is abridged.
    fn left_out(self, count: u64, noun: &str) -> String {
        self.glossary.reword(&format!("… {} (the unabridged form shows them)", text::counted(count, noun)))
    }
}

/// A program's own words for phrases in the library's advice.
#[derive(Copy, Clone, Debug, Default)]
pub(crate) struct Glossary(pub(crate) &'static [(&'static str, &'static str)]);

impl Glossary {
    pub(crate) fn reword(self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (ours, theirs)| text.replace(ours, theirs))
    }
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
    pub(crate) fn of(document: &Document, file: &str) -> Title {
        let (schema, layout) = (document.schema.name().to_owned(), document.layout().to_owned());
        Title { file: file.to_owned(), schema, layout, summary: document.summary() }
    }

    /// What follows the schema's name.
    fn details(&self) -> String {
        let layout = Some(&self.layout).filter(|layout| !layout.is_empty()).map(|layout| format!(", layout {layout}"));
        let summary =
            self.summary.as_ref().filter(|summary| !summary.is_empty()).map(|summary| format!(" · {summary}"));
        layout.into_iter().chain(summary).collect()
    }

    fn write(&self, colour: bool, out: &mut Out) -> io::Result<()> {
        let [file, schema] = [&self.file, &self.schema].map(|name| escaped(name));
        if !file.is_empty() {
            write!(out, "{}: ", paint(colour, theme::TITLE, file))?;
        }
        write!(out, "{}", paint(colour, theme::TYPE, schema))?;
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

impl std::str::FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Format, Error> {
        let known = Format::ALL.into_iter().find(|format| format.name() == name);
        known.ok_or_else(|| Error::unknown("variant", name, "Format", Format::ALL.map(Format::name)))
    }
}

impl Format {
    pub(crate) const ALL: [Format; 9] = {
        use Format::*;
        [Tree, Json, Jsonl, Yaml, Csv, Hex, Gaps, Html, None]
    };

    pub(crate) fn name(self) -> &'static str {
        ["tree", "json", "jsonl", "yaml", "csv", "hex", "gaps", "html", "none"][self as usize]
    }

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
            Format::Html => html::write(subject, style, walk, out)?,
            Format::None => none::write(subject, walk),
        }
        Ok(out.flush()?)
    }
}

pub(crate) fn buffered(out: &mut dyn Write) -> Out<'_> {
    BufWriter::with_capacity(BUFFER_SIZE, out)
}
