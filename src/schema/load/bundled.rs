//! The schemas under `schemas/`, which are built into the program, and choosing one for a file.

use crate::error::source::FileId;
use crate::schema::front::{Context, native};
use crate::schema::syntax::{Detect, Dialect};
use crate::schema::yaml;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bundled {
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
}

macro_rules! bundle {
    ($($name:literal,)*) => {
        &[$(Bundled { name: $name, text: include_str!(concat!("../../../schemas/", $name, ".yaml")) }),*]
    };
}

/// One line for each schema, such as `"vfx",`, in alphabetical order.
#[rustfmt::skip]
static SCHEMAS: &[Bundled] = bundle![
    "bnd2",
    "garr",
    "genesys",
    "n64",
    "o2r",
    "otr",
    "ps3_texture",
    "sadx_cam",
    "sadx_set",
    "vfx",
];

pub(crate) fn all() -> &'static [Bundled] {
    SCHEMAS
}

/// The schema called `vfx` or `vfx.yaml`.
pub(crate) fn get(name: &str) -> Option<&'static Bundled> {
    let name = name.strip_suffix(".yaml").unwrap_or(name);
    SCHEMAS.iter().find(|schema| schema.name == name)
}

/// The name of the schema for a file that starts with `head`. `file_name` has no folder.
pub(crate) fn detect(file_name: Option<&str>, head: &[u8]) -> Option<&'static str> {
    best_match(SCHEMAS, file_name, head)
}

/// The longest magic wins, then the most exact name pattern, then the first schema.
fn best_match(schemas: &[Bundled], file_name: Option<&str>, head: &[u8]) -> Option<&'static str> {
    let scored = schemas.iter().filter_map(|schema| {
        let Detect { names, magic } = detect_block(schema.text)?;
        let is_there = |at: u64, bytes: &[u8]| Some(head.get(usize::try_from(at).ok()?..)?.starts_with(bytes));
        let magic = magic.iter().filter(|(at, bytes)| is_there(*at, bytes) == Some(true)).map(|(_, bytes)| bytes.len());
        let names = names.iter().filter(|pattern| file_name.is_some_and(|name| matches(pattern, name)));
        let score = (magic.max(), names.map(|pattern| pattern.replace(['*', '?'], "").len()).max());
        (score != (None, None)).then_some((score, schema.name))
    });
    scored.rev().max_by_key(|&(score, _)| score).map(|(_, name)| name)
}

/// Parses only the lines of the `detect` key, since every schema is asked about every file.
fn detect_block(schema: &str) -> Option<Detect> {
    let rest = &schema[memchr::memmem::find(schema.as_bytes(), b"\ndetect:")? + 1..];
    let mut line_starts = rest.match_indices('\n').map(|(newline, _)| newline + 1);
    let block = &rest[..line_starts.find(|&at| rest[at..].starts_with(char::is_alphabetic)).unwrap_or(rest.len())];
    let root = yaml::parse(block, FileId::default()).ok()?;
    Some(native::detect(root.get("detect")?, &mut Context::new("", block, Dialect::Native)))
}

/// Whether `name` fits a pattern with `*` and `?`, in any letter case.
fn matches(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.to_lowercase().chars().collect();
    // For each length of the name's start, whether the pattern so far covers it.
    let mut covered = vec![false; name.len() + 1];
    covered[0] = true;
    for symbol in pattern.to_lowercase().chars() {
        if symbol == '*' {
            let shortest = covered.iter().position(|&fits| fits).unwrap_or(covered.len());
            covered[shortest..].fill(true);
            continue;
        }
        for (at, &letter) in name.iter().enumerate().rev() {
            covered[at + 1] = covered[at] && (symbol == '?' || symbol == letter);
        }
        covered[0] = false;
    }
    covered[name.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_match_wins() {
        let schemas = [
            Bundled { name: "any", text: "format: any\ndetect:\n  names: ['*.bin']\n  magic: AB\ntypes: {" },
            Bundled { name: "save", text: "format: save\ndetect: { names: ['save?*.bin'] }" },
            Bundled { name: "long", text: "format: long\ndetect: { magic: { at: 1, bytes: BCD } }\n" },
        ];
        assert_eq!(best_match(&schemas, Some("save.bin"), b""), Some("any"));
        assert_eq!(best_match(&schemas, Some("SAVE12.BIN"), b""), Some("save"));
        assert_eq!(best_match(&schemas, Some("save1.bin"), b"AB"), Some("any"));
        assert_eq!(best_match(&schemas, None, b"ABCD"), Some("long"));
        assert_eq!(best_match(&schemas, Some("a.bins"), b"A"), None);
    }
}
