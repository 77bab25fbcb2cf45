//! Turns a source's names into names that a schema may use, and knows the usual type names.

use std::collections::HashSet;

use pest::unicode::{XID_CONTINUE, XID_START};

use super::model::Type;
use super::regex;

/// Joins the words of `text` with `_`. A name that would start with a digit gets `prefix`.
pub(super) fn identifier(text: &str, prefix: &str) -> Option<String> {
    let words = text.split(|c: char| !XID_CONTINUE(c));
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let name = name.trim_start_matches('_');
    let first = name.chars().next()?;
    Some(if XID_START(first) { name.into() } else { format!("{prefix}_{name}") })
}

/// `Game::Header` gives `Header`, and `File header` gives `FileHeader`.
pub(super) fn type_name(text: &str) -> Option<String> {
    let text = text.rsplit("::").next()?.trim();
    if text.contains(' ') { identifier(&pascal_case(text), "Type") } else { identifier(text, "Type") }
}

pub(super) fn pascal_case(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let capitalized = words.flat_map(|word| {
        let mut rest = word.chars();
        rest.next().into_iter().flat_map(char::to_uppercase).chain(rest)
    });
    capitalized.collect()
}

/// The words of a name, in lower case and singular, with no Hungarian prefix.
pub(super) fn stems(name: &str) -> Vec<String> {
    let name = regex!(r"^(?:m_?[a-z]{0,2}|p[ap]?|e|E|u)([A-Z][A-Za-z])|^m_").replace(name, "$1");
    let name = regex!("([a-z0-9])([A-Z])").replace_all(&name, "$1 $2");
    let name = regex!("([A-Z])([A-Z][a-z]{2})").replace_all(&name, "$1 $2").to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(singular).collect()
}

fn singular(word: &str) -> String {
    let endings = [("ies", "y"), ("ices", "ex"), ("shes", "sh"), ("xes", "x"), ("ss", "ss"), ("s", "")];
    let mut forms = endings
        .iter()
        .filter_map(|(plural, singular)| word.strip_suffix(plural).map(|stem| format!("{stem}{singular}")));
    forms.next().unwrap_or_else(|| word.into())
}

/// Names that are taken.
#[derive(Default)]
pub(super) struct Scope {
    taken: HashSet<String>,
    /// Names that are kept for those who have them in the source, so that `_size` cannot take `size`.
    reserved: HashSet<String>,
}

impl Scope {
    /// A scope in which no type can hide a built-in one.
    pub(super) fn of_types() -> Self {
        let numbers = [8, 16, 24, 32, 64].into_iter().flat_map(|n| ["u", "s", "f"].map(|k| format!("{k}{n}")));
        let others = ["bytes", "pad", "bits", "char", "cstring", "bool", "void", "usize"];
        Self { taken: numbers.chain(others.map(String::from)).collect(), ..Self::default() }
    }

    pub(super) fn reserving<'n>(self, written: impl Iterator<Item = &'n str>) -> Self {
        Self { reserved: written.map(String::from).collect(), ..self }
    }

    /// Takes a name for what the source calls `written`.
    pub(super) fn claim_for(&mut self, written: &str, fallback: &str) -> String {
        self.reserved.remove(written);
        self.claim(&identifier(written, fallback).unwrap_or_else(|| fallback.into()))
    }

    /// Takes `name`, with a number after it if it is taken already.
    pub(super) fn claim(&mut self, name: &str) -> String {
        let (mut unique, mut number) = (name.to_owned(), 1);
        while self.reserved.contains(&unique) || !self.taken.insert(unique.clone()) {
            number += 1;
            unique = format!("{name}_{number}");
        }
        unique
    }
}

/// The type that a name such as `u16`, `uint32_t` or `Float32` means everywhere.
pub(super) fn sized_type(name: &str) -> Option<Type> {
    let pattern = regex!(r"(?i)^(?:__|v)?(u|s|i|f|u_?int|s?int|float)(8|16|24|32|64)(?:_t|_?(be|le))?$");
    let parts = pattern.captures(name)?;
    let size = parts[2].parse::<u64>().ok()? / 8;
    let number = match parts[1].as_bytes()[0].to_ascii_lowercase() {
        b'f' if size % 2 == 0 => Type::Float(size),
        b'f' => return None,
        kind => Type::Int { signed: kind != b'u', size },
    };
    Some(match parts.get(3).filter(|_| size > 1) {
        Some(order) if order.as_str().eq_ignore_ascii_case("be") => Type::Ordered(number.into(), "be"),
        Some(_) => Type::Ordered(number.into(), "le"),
        None => number,
    })
}

/// The type that C's keywords, or a well-known typedef, mean where a `long` has `long` bytes.
pub(super) fn builtin_type(words: &[&str], long: u64) -> Option<Type> {
    let count = |keyword| words.iter().filter(|&&word| word == keyword).count();
    Some(match words {
        [] => return None,
        ["void"] => Type::Void,
        ["char" | "CHAR"] => Type::Char,
        ["bool" | "_Bool"] => Type::Bool,
        ["float" | "FLOAT"] => Type::Float(4),
        ["double"] => Type::Float(8),
        ["size_t" | "uintptr_t" | "usize"] => Type::Usize,
        ["ssize_t" | "intptr_t" | "ptrdiff_t"] => Type::Int { signed: true, size: long },
        ["byte" | "BYTE" | "uchar" | "UCHAR" | "ubyte"] => Type::unsigned(1),
        ["word" | "WORD" | "ushort" | "USHORT" | "WCHAR"] => Type::unsigned(2),
        ["dword" | "DWORD" | "uint" | "UINT" | "ULONG"] => Type::unsigned(4),
        ["qword" | "QWORD" | "ULONGLONG"] => Type::unsigned(8),
        ["SHORT"] => Type::Int { signed: true, size: 2 },
        ["INT" | "LONG"] => Type::Int { signed: true, size: 4 },
        ["LONGLONG"] => Type::Int { signed: true, size: 8 },
        ["ulong"] => Type::unsigned(long),
        _ if words.iter().all(|word| is_integer_keyword(word)) => {
            let size = match (count("char"), count("short"), count("long")) {
                (1.., _, _) => 1,
                (_, 1.., _) => 2,
                (_, _, 0) => 4,
                (_, _, 1) => long,
                _ => 8,
            };
            Type::Int { signed: count("unsigned") == 0, size }
        }
        [name] => return sized_type(name),
        _ => return None,
    })
}

pub(super) fn is_integer_keyword(word: &str) -> bool {
    matches!(word, "signed" | "unsigned" | "char" | "short" | "int" | "long")
}
