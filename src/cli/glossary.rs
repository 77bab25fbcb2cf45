//! The command's words for what the library's messages call by their names in Rust.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::output::{Format, Glossary};

pub(super) const GLOSSARY: Glossary = Glossary(&[
    ("`Limits::depth`", "`--max-depth`"),
    ("`Limits::memory`", "`--max-memory`"),
    ("`Limits::pixels`", "`--max-pixels`"),
    ("`Limits::unpacked`", "`--max-unpacked`"),
    ("`Limits::values`", "`--max-values`"),
    ("`Format::Hex` and `Format::Gaps`", "`--format hex` and `--gaps`"),
    ("the original of `Schema::encode`", "`--like`"),
    ("an original for `Schema::encode`", "`--like ORIGINAL`"),
    ("choose one, as in the query `", "choose one, as in `--get "),
    (", unlike jq's filters", "; `--jq` takes jq's filters"),
    ("the unabridged form shows", "--all shows"),
]);

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        &Format::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Format::Tree => "Offsets, names, types and values, for people",
            Format::Json => "One JSON value",
            Format::Jsonl => "One line of JSON for each item of an array",
            Format::Yaml => "The same values as JSON, in YAML",
            Format::Csv => "One row for each item of an array",
            Format::Hex => "A hex dump, with each field named beside its bytes",
            Format::Gaps => "The bytes that no field reads, and those that several do",
            Format::Html => "A page with the tree and the bytes side by side",
            Format::None => "Check everything and print nothing",
        }))
    }
}
