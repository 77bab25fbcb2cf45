//! `*.BIN` on Windows, whose shells leave it to each program to expand wildcards.
//!
//! Only a word that stands for a file is expanded. PowerShell takes the quotes off before the program starts, so they
//! cannot tell such a word from `objects[*].x=1`. No file's name there can hold a `*` or a `?`.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::Command;
use glob::{MatchOptions, Pattern};

use super::failure::Failure;

/// As in a Unix shell, hidden files are left out. As on Windows, letter case does not count.
const MATCHING: MatchOptions =
    MatchOptions { case_sensitive: false, require_literal_separator: true, require_literal_leading_dot: true };

/// A command line with each pattern for files replaced by the paths that match it.
pub(super) fn expanded(command: impl Fn() -> Command, words: &[OsString]) -> Result<Vec<OsString>, Failure> {
    let mut result = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let has_wildcard = |word: &&str| word.trim_start_matches(r"\\?\").contains(['*', '?']);
        match word.to_str().filter(has_wildcard).filter(|_| is_file(command(), words, index)) {
            Some(pattern) => result.extend(matches(pattern)?),
            None => result.push(word.clone()),
        }
    }
    Ok(result)
}

/// Whether the parser takes a word for a path that belongs to no option.
fn is_file(command: Command, words: &[OsString], index: usize) -> bool {
    let mut words = words.to_vec();
    // This tells it from an equal word, since none can hold a NUL.
    words[index].push("\0");
    let mut command = command.ignore_errors(true);
    let Ok(found) = command.try_get_matches_from_mut(&words) else { return false };
    let (mut command, mut found) = (&command, &found);
    while let Some((name, inner)) = found.subcommand()
        && let Some(subcommand) = command.find_subcommand(name)
    {
        (command, found) = (subcommand, inner);
    }
    let paths = command.get_positionals().filter(|arg| arg.get_value_parser().type_id() == TypeId::of::<PathBuf>());
    paths.filter_map(|arg| found.get_raw(arg.get_id().as_str())).flatten().any(|path| path == words[index])
}

fn matches(pattern: &str) -> Result<Vec<OsString>, Failure> {
    // Brackets are common in the names of ROMs, and are no wildcards on Windows.
    let literal = |c: char| if matches!(c, '[' | ']') { Pattern::escape(&c.to_string()) } else { c.into() };
    let found = glob::glob_with(&String::from_iter(pattern.chars().map(literal)), MATCHING)
        .map_err(|error| Failure::usage(format!("cannot read {pattern}: {}", error.msg), None))?;
    let paths: Result<Vec<_>, _> = found.map(|path| path.map(PathBuf::into_os_string)).collect();
    let paths = paths.map_err(|error| Failure::reading(&error.path().display().to_string(), error.error()))?;
    if paths.is_empty() {
        return Err(Failure::usage(format!("cannot read {pattern}: no file matches it"), None));
    }
    // A file's name must not be taken for an option.
    let is_option = |path: &OsString| path.as_encoded_bytes().starts_with(b"-");
    Ok(paths
        .into_iter()
        .map(|path| if is_option(&path) { PathBuf::from(".").join(path).into() } else { path })
        .collect())
}
