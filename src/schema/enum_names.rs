//! Lists that give an enum more names than its schema has: `VALUE NAME` lines, or an INI file with numbered sections.

use ini::{Ini, ParseOption};
use rustc_hash::FxHashSet;

use crate::bytes::text_file;
use crate::error::Error;
use crate::ir::{Enum, in_range};
use crate::schema::Schema;

type Names = Vec<(i128, String)>;

impl Schema {
    /// Adds the names of a list to each enum called `name`.
    pub(crate) fn add_enum_names(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let is_meant = |known: &str| known == name || known.rsplit([':', '.']).next() == name.rsplit([':', '.']).next();
        if !self.program().enums.iter().any(|known| is_meant(&known.name)) {
            return Err(Error::unknown(
                "enum",
                name,
                self.name(),
                self.program().enums.iter().map(|known| known.name.as_str()),
            ));
        }
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(['#', ';']));
        let is_ini = first.is_some_and(|line| line.starts_with('['));
        let names = if is_ini { from_ini(name, text) } else { from_lines(name, text) }?;
        for known in self.resolved.program.enums.iter_mut().filter(|known| is_meant(&known.name)) {
            for (value, member) in if is_ini { made_distinct(&names, known) } else { names.clone() } {
                known.rename(&member, value);
            }
        }
        Ok(())
    }
}

/// `#` starts a comment line.
fn from_lines(name: &str, text: &str) -> Result<Names, Error> {
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let named_value = |(number, line): (usize, &str)| {
        let halves = line.split_once(char::is_whitespace);
        halves.and_then(|(value, member)| Some((value_of(value)?, member.trim().to_owned()))).ok_or_else(|| {
            let message = format!("line {number} of the names for `{name}` is not `VALUE NAME`: {line}");
            Error::usage(message, "write a number and a name on each line, such as `0x123 Dolphin`".to_owned())
        })
    };
    lines.map(named_value).collect()
}

/// A section for each number, with a `Name` among its keys, as in the object lists of SA Tools.
fn from_ini(name: &str, text: &str) -> Result<Names, Error> {
    let wrong = |why: String| {
        let help = "an INI list has a section for each number, such as `[0]`, with a line such as `Name=Ring`";
        Error::usage(format!("the names for `{name}` {why}"), help.to_owned())
    };
    // The parser takes a comment only at the very start of a line.
    let text = Vec::from_iter(text.lines().map(str::trim)).join("\n");
    let options = ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
    let ini = Ini::load_from_str_opt(&text, options)
        .map_err(|error| wrong(format!("are not INI: line {}: {}", error.line, error.msg)))?;
    let (mut names, mut seen) = (Names::new(), FxHashSet::default());
    for (section, keys) in ini.iter().filter_map(|(section, keys)| Some((section?, keys))) {
        let value =
            value_of(section).ok_or_else(|| wrong(format!("have a section `[{section}]`, which is no number")))?;
        if !seen.insert(value) {
            return Err(wrong(format!("have the section `[{section}]` twice")));
        }
        if let Some((line, _)) = keys.iter().find_map(|(key, _)| key.split_once('\n')) {
            return Err(wrong(format!("have a line with no `=` in `[{section}]`: {line}")));
        }
        let member = keys.iter().find(|(key, _)| key.eq_ignore_ascii_case("name"));
        let member = member.map(|(_, member)| member.trim_matches('"').trim()).filter(|member| !member.is_empty());
        names.extend(member.map(|member| (value, member.to_owned())));
    }
    if names.is_empty() { Err(wrong("have no `Name`".to_owned())) } else { Ok(names) }
}

/// A game's own list may repeat a name, and an edit must know which number is meant. So a repeat gets its number: `WALL#7`.
fn made_distinct(names: &Names, known: &Enum) -> Names {
    let listed: FxHashSet<i128> = names.iter().map(|(value, _)| *value).collect();
    let mut taken: FxHashSet<&str> =
        known.members().filter(|(_, value)| !listed.contains(value)).map(|(name, _)| name).collect();
    let mut distinct = Names::new();
    for (value, name) in names {
        let is_free = text_file::integer(name).is_none() && taken.insert(name);
        distinct.push((*value, if is_free { name.clone() } else { format!("{name}#{value}") }));
    }
    distinct
}

fn value_of(text: &str) -> Option<i128> {
    text_file::integer(text.trim_matches(['"', '\''])).filter(|&number| in_range(number))
}
