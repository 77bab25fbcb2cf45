//! Writes a first native schema from a wiki's offset tables or from a C header.

mod c;
mod layout;
mod model;
mod names;
mod pairing;
mod table;
#[cfg(test)]
mod tests;
mod yaml;

use std::fmt;

pub use model::Width;

/// A schema's text, and what its reader should check.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// A native schema.
    pub schema: String,
    /// What was guessed or left out, and offsets that disagree with the source's.
    pub notes: Vec<String>,
}

/// Why no schema could be written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportError {
    /// What is wrong.
    pub message: String,
    /// Where, counted from 1.
    pub line: Option<usize>,
    /// A likely fix.
    pub help: Option<String>,
}

impl ImportError {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), line: None, help: None }
    }

    /// Sets the line, unless a more exact one is already known.
    fn at(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for ImportError {}

/// Imports the offset tables of a page as the format `name`.
pub(crate) fn table(text: &str, name: &str) -> Result<Imported, ImportError> {
    table::import(&normalize(text), name).map(|schema| finish(schema, name))
}

/// Imports the structs, unions and enums of a C header as the format `name`. Where `width` is not given,
/// it is the one that fits the header's comments and assertions.
pub(crate) fn c(text: &str, name: &str, width: Option<Width>) -> Result<Imported, ImportError> {
    c::import(&normalize(text), width).map(|schema| finish(schema, name))
}

fn finish(mut schema: model::Schema, name: &str) -> Imported {
    pairing::pair_pointers_with_counts(&mut schema);
    schema.drop_unused_aliases();
    schema.put_root_first();
    let name = names::identifier(name, "format").unwrap_or_else(|| "imported".into());
    Imported { schema: yaml::write(&schema, &name), notes: schema.notes }
}

/// Removes what browsers and editors add to copied text.
fn normalize(text: &str) -> String {
    text.replace("\r\n", "\n")
        .chars()
        .filter_map(|c| match c {
            '\n' | '\t' => Some(c),
            '\r' => Some('\n'),
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{ad}' => None,
            c if c.is_whitespace() || c.is_control() => Some(' '),
            c => Some(c),
        })
        .collect()
}

/// A regular expression, compiled at its first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}
use regex;
