//! Makes a field of one row: its name, its type, its enum and its doc.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::columns::number;
use super::rows::Row;
use crate::author::import::layout::{Layout, StatedField};
use crate::author::import::model::{Count, Enum, Field, MAX_DEPTH, Schema, Type, Width};
use crate::author::import::names::{self, Scope, stems};
use crate::author::import::regex;

/// Words with which a name does not end.
const LINKING_WORDS: [&str; 11] = ["a", "an", "and", "for", "from", "in", "of", "per", "the", "this", "to"];

/// The schema so far, and what is needed to add rows to it.
pub(super) struct FieldBuilder {
    pub(super) schema: Schema,
    pub(super) layout: Layout,
    pub(super) typedefs: IndexMap<String, String>,
    pub(super) type_names: Scope,
    /// The enums whose integer type a field has settled.
    pub(super) used_enums: HashSet<String>,
}

/// Splits `const Foo *[4]` into `Foo` and `*[4]`.
fn split_type(text: &str) -> (String, &str) {
    let (base, suffixes) = text.split_at(text.find(['*', '[']).unwrap_or(text.len()));
    let base = regex!(r"\b(?:const|volatile|struct|enum|class)\b|\(.*").replace_all(base, "");
    (base.trim().to_owned(), suffixes)
}

/// The name of the type that a row holds in place, not behind a pointer.
pub(super) fn held_type(row: &Row) -> Option<String> {
    let (base, suffixes) = split_type(&row.ty);
    names::type_name(&base).filter(|_| !suffixes.contains('*') && !row.name.starts_with('*'))
}

fn is_padding(row: &Row) -> bool {
    let says_so = |text: &str| regex!(r"(?i)^\(?(?:pad|padding|alignment padding)[_ ]?\d*[).]?$").is_match(text);
    says_so(&row.name)
        || says_so(&row.ty)
        || row.name.is_empty() && row.remarks.first().is_some_and(|text| says_so(text))
}

/// Whether a row's description opens by saying that it is text, as against a text's size or place.
fn is_text(row: &Row) -> bool {
    let opening =
        regex!(r"(?i)^(?:an? |the )?(?:(?:nul+|zero)[- ]\w+ )?(?:(?:ascii|utf-8) )?(?:string|text|characters)\b");
    let about_text = regex!(r"(?i)^[^,.;(]*\b(?:length|size|count|offset|pointer|index|id|table|colou?r)\b");
    row.remarks.first().is_some_and(|text| opening.is_match(text) && !about_text.is_match(text))
}

/// The type of a row that has none, if its description shows it: text, a magic in quotes, a float or a signed number.
fn described_type(row: &Row, length: u64) -> Option<Type> {
    let text = row.remarks.first()?;
    let quoted = regex!(r#"^(?:[^'"]*(?i:magic|signature|always)[^'"]*)?['"]([!-~]{2,})['"]"#).captures(text);
    if is_text(row) || quoted.is_some_and(|parts| parts[1].len() as u64 == length) {
        return Some(Type::Char.array(Count::Fixed(length)));
    }
    match length {
        4 | 8 if regex!(r"(?i)(?:^|\()(?:an? )?float(?:ing[- ]point)?\b").is_match(text) => Some(Type::Float(length)),
        1 | 2 | 4 | 8 if regex!(r"(?i)\bsigned\b").is_match(text) => Some(Type::Int { signed: true, size: length }),
        _ => None,
    }
}

/// A row's name, and the remarks that are left for its doc. A row with no name is named by the
/// start of its description.
fn name_and_remarks(row: &Row) -> (String, Vec<String>) {
    let mut remarks = row.remarks.clone();
    let written = row.name.split(['[', '(']).next().unwrap_or("").trim();
    let lower = if written.contains(' ') { written.to_lowercase() } else { written.to_owned() };
    let described = || {
        let first = remarks.first()?.to_lowercase();
        let phrase = first.split(['(', '.', ',', ';', ':', '=']).next()?;
        let phrase = phrase.strip_prefix("the ").unwrap_or(phrase);
        let mut words: Vec<_> = phrase.split_whitespace().take(4).collect();
        while words.len() > 1 && words.last().is_some_and(|word| LINKING_WORDS.contains(word)) {
            words.pop();
        }
        let name = names::identifier(&words.join(" "), "field")?;
        if name.len() == first.len() {
            remarks.remove(0);
        }
        Some(name)
    };
    let name = names::identifier(&lower, "field").or_else(described);
    (name.unwrap_or_else(|| "unknown".into()), remarks)
}

impl FieldBuilder {
    pub(super) fn field(&mut self, owner: &str, row: &Row, width: Width, earlier: &[StatedField]) -> Field {
        if let Some(length) = row.length.or(row.room).filter(|_| is_padding(row) && row.bits.is_none()) {
            return Field::new("", Type::Pad(length));
        }
        let (name, mut remarks) = name_and_remarks(row);
        let mut guesses = Vec::new();
        let listed = listed_values(&remarks, &name);
        let mut ty = self.row_type(row, width, earlier, listed.is_some(), &mut guesses);
        if let Type::Int { .. } = ty {
            if let Some(chosen) = self.mentioned_enum(owner, &name, &remarks) {
                ty = self.use_enum(&chosen, ty, &mut guesses);
                if ty.base_name().is_some() {
                    guesses.push(format!("took {chosen} for its enum"));
                    remarks.retain(|remark| remark.trim_start_matches("See ").trim_end_matches('.') != chosen);
                }
            } else if let Some(values) = listed {
                let title = names::identifier(&names::pascal_case(&name), "Enum").unwrap_or_else(|| "Enum".into());
                let same = self.schema.enums.iter().find(|(_, def)| def.values == values);
                let chosen = same.map_or_else(|| self.type_names.claim(&title), |(name, _)| name.clone());
                let hex = remarks.iter().any(|remark| remark.starts_with("0x"));
                self.schema.enums.entry(chosen.clone()).or_insert(Enum { ty: ty.clone(), flags: false, hex, values });
                ty = self.use_enum(&chosen, ty, &mut guesses);
                guesses.push(format!("made the enum {chosen} of the values that its row lists"));
                remarks.retain(|remark| !remark.split([',', ';']).all(|item| listed_value(item).is_some()));
            }
        }
        self.schema.notes.extend(guesses.iter().map(|guess| format!("{owner}.{name}: {guess}")));
        Field { doc: sentences(&remarks), ..Field::new(name, ty) }
    }

    /// The bytes of the integer that a bit field of this type is cut from.
    pub(super) fn integer_size(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Int { size, .. } => Some(*size),
            Type::Bool => Some(1),
            Type::Named(name) => self.integer_size(&self.schema.enums.get(name)?.ty),
            _ => None,
        }
    }

    /// The type that a row names, made to agree with the row's length.
    fn row_type(
        &mut self,
        row: &Row,
        width: Width,
        earlier: &[StatedField],
        lists_values: bool,
        guesses: &mut Vec<String>,
    ) -> Type {
        let length = row.length.or(row.room);
        let counted = || parse_count(&row.length_text, earlier).unwrap_or(Count::ToEnd);
        let opaque = Type::Bytes(length.map_or_else(counted, Count::Fixed));
        let integer = length.filter(|length| matches!(length, 1 | 2 | 4 | 8)).map(Type::unsigned);
        let stars = &row.name[..row.name.len() - row.name.trim_start_matches('*').len()];
        let counts = row.name.find('[').map_or("", |start| &row.name[start..]);
        let Some(ty) = self.parse(&format!("{}{stars}{counts}", row.ty), row, earlier, guesses) else {
            let described = length.filter(|_| row.ty.is_empty()).and_then(|length| described_type(row, length));
            let ty = described.or(integer.filter(|_| row.ty.is_empty() || lists_values)).unwrap_or(opaque);
            guesses.push(match row.ty.as_str() {
                "" => format!("has no type; wrote {ty}"),
                text => format!("`{text}` is not a known type; wrote {ty}"),
            });
            return ty;
        };

        // `char` or `bytes`, with another field's name for its length.
        match (&ty, counted()) {
            (Type::Char, count @ Count::Field(_)) => return ty.array(count),
            (Type::CString, count @ Count::Field(_)) => return Type::Char.array(count),
            (Type::Bytes(Count::ToEnd) | Type::Int { size: 1, .. }, count @ Count::Field(_)) => {
                return Type::Bytes(count);
            }
            _ => {}
        }
        if let Some((name, def)) = ty.base_name().and_then(|name| self.schema.enums.get_key_value(name)) {
            let (name, stored) = (name.clone(), def.ty.clone());
            if matches!(ty, Type::Named(_)) {
                return self.use_enum(&name, integer.unwrap_or(stored), guesses);
            }
            self.use_enum(&name, stored, guesses);
        }
        let size = self.layout.type_sizes.of(&ty, width).size.filter(|_| row.bits.is_none());
        let length = if ty == Type::Char { length } else { row.length };
        let Some((size, length)) = size.zip(length).filter(|(size, length)| size != length) else {
            return ty;
        };
        let fitted = match ty {
            Type::Char => return ty.array(Count::Fixed(length)),
            Type::Pointer(_) => integer.unwrap_or(opaque),
            _ if size > 0 && length % size == 0 => ty.clone().array(Count::Fixed(length / size)),
            // A struct's table often leaves out its last padding.
            Type::Named(_) if size < length => ty.clone(),
            _ => opaque,
        };
        guesses.push(format!("{ty} takes {size} bytes, but the table says {length}; wrote {fitted}"));
        fitted
    }

    fn parse(&self, text: &str, row: &Row, earlier: &[StatedField], guesses: &mut Vec<String>) -> Option<Type> {
        let mut text = text.to_owned();
        for _ in 0..MAX_DEPTH {
            let (base, suffixes) = split_type(&text);
            let Some(meaning) = names::type_name(&base).and_then(|name| self.typedefs.get(&name)) else { break };
            text = format!("{meaning}{suffixes}");
        }
        let (base, suffixes) = split_type(&text);
        let is_pointed_to = suffixes.contains('*');
        let mut ty = match self.base_type(&base, row, suffixes) {
            Some(Type::Void) if !is_pointed_to => return None,
            Some(ty) => ty,
            None if is_pointed_to => {
                guesses.push(format!("`{base}` is not a known type; wrote a bare address"));
                Type::Void
            }
            None => return None,
        };
        for (depth, run) in regex!(r"\*|(?:\[[^\]]*\] *)+").find_iter(suffixes).enumerate() {
            if depth + run.as_str().matches('[').count() > MAX_DEPTH {
                return None;
            }
            if run.as_str() == "*" {
                ty = ty.pointer();
            }
            for count in run.as_str().rsplit('[').filter_map(|part| part.split_once(']')) {
                let written = count.0.trim();
                // Where the row has a length, bytes of that length keep the later fields in place.
                let to_end = row.length.or(row.room).is_none().then_some(Count::ToEnd);
                let count = parse_count(written, earlier).or_else(|| {
                    guesses.push(format!("the count `{written}` is not an earlier field; fill it in"));
                    to_end
                })?;
                ty = match ty {
                    Type::Void => return None,
                    Type::Bytes(Count::ToEnd) => Type::Bytes(count),
                    item => item.array(count),
                };
            }
        }
        Some(ty)
    }

    fn base_type(&self, base: &str, row: &Row, suffixes: &str) -> Option<Type> {
        if let Some(name) = names::type_name(base) {
            // A struct that is not built yet, held in place, would hold itself.
            let is_usable = suffixes.contains('*') || self.layout.type_sizes.contains(&name);
            if self.schema.structs.contains_key(&name) && is_usable || self.schema.enums.contains_key(&name) {
                return Some(Type::Named(name));
            }
        }
        let lower = base.to_lowercase();
        let length = row.length.or(row.room).filter(|_| suffixes.is_empty());
        let stated = row.length.filter(|_| suffixes.is_empty());
        Some(match (lower.as_str(), length, stated) {
            ("string" | "str" | "text" | "ascii" | "magic" | "fourcc", Some(length), _) => {
                Type::Char.array(Count::Fixed(length))
            }
            ("string" | "str" | "text" | "ascii", ..) if suffixes.starts_with('[') => Type::Char,
            ("string" | "cstring", ..) => Type::CString,
            ("bytes", ..) => Type::Bytes(length.map_or(Count::ToEnd, Count::Fixed)),
            ("byte", _, Some(length @ 2..)) => Type::bytes(length),
            ("pointer" | "ptr", ..) => Type::Void.pointer(),
            // The size of these differs from one machine, or one author, to the next.
            ("int" | "integer" | "long", _, Some(size @ (1..=4 | 8))) => Type::Int { signed: true, size },
            ("uint" | "unsigned" | "ulong" | "unsigned long" | "word" | "bool", _, Some(size @ (2..=4 | 8))) => {
                Type::unsigned(size)
            }
            _ => names::builtin_type(&lower.split_whitespace().collect::<Vec<_>>(), 4)?,
        })
    }

    /// The enum that a row's remarks point to, or that is named like its field, with or without its struct.
    fn mentioned_enum(&self, owner: &str, field: &str, remarks: &[String]) -> Option<String> {
        let cited = remarks.iter().flat_map(|remark| {
            let seen = regex!(r"\b[Ss]ee (?:the )?(?:enum )?([\w: ]+)").captures_iter(remark);
            let phrases = seen.filter_map(|parts| Some(parts.get(1)?.as_str()));
            let words = phrases.flat_map(|phrase| [phrase, phrase.split(' ').next().unwrap_or(phrase)]);
            words.chain([remark.as_str()]).filter_map(names::type_name)
        });
        let enums = &self.schema.enums;
        let likely = [[stems(owner), stems(field)].concat(), stems(field)];
        let alike = || likely.iter().find_map(|words| enums.keys().find(|name| stems(name) == *words)).cloned();
        cited.into_iter().find(|name| enums.contains_key(name)).or_else(alike)
    }

    /// The enum `name`, stored as `integer`; or the integer, if the enum cannot be stored so.
    fn use_enum(&mut self, name: &str, integer: Type, guesses: &mut Vec<String>) -> Type {
        let (Some(def), Type::Int { size, .. }) = (self.schema.enums.get_mut(name), &integer) else {
            return integer;
        };
        if !self.used_enums.contains(name) {
            // A top bit is a flag like any other, not a sign.
            let integer = if def.flags { Type::unsigned(*size) } else { integer.clone() };
            let fits = def.values.values().all(|&value| integer.wrap(value) == value);
            def.ty = if fits { integer } else { Type::holding(&def.values, *size) };
        }
        if !matches!(def.ty, Type::Int { size: stored, .. } if stored == *size) {
            guesses.push(format!("{name} is a {}, which is not this field's size; wrote {integer}", def.ty));
            return integer;
        }
        self.used_enums.insert(name.into());
        self.layout.type_sizes.alias(name, &def.ty);
        Type::Named(name.into())
    }
}

/// A number, nothing, or the name of an earlier integer field.
fn parse_count(text: &str, earlier: &[StatedField]) -> Option<Count> {
    if text.is_empty() {
        return Some(Count::ToEnd);
    }
    if let Some(count) = number(text, 10) {
        return count.try_into().ok().map(Count::Fixed);
    }
    let name = names::identifier(text, "field").filter(|_| !text.contains(['+', '-', '*', '/']))?;
    let mut integers = earlier.iter().map(|placed| &placed.field).filter(|field| matches!(field.ty, Type::Int { .. }));
    integers.find(|field| field.name.eq_ignore_ascii_case(&name)).map(|field| Count::Field(field.name.clone()))
}

/// Reads `0x2 = main memory`.
fn listed_value(text: &str) -> Option<(i128, &str)> {
    let (value, label) = text.split_once(['=', ':'])?;
    Some((number(value, 10)?, label.trim())).filter(|_| label.split_whitespace().count() <= 4)
}

/// The values that remarks list, if there are two or more.
fn listed_values(remarks: &[String], field: &str) -> Option<IndexMap<String, i128>> {
    let mut scope = Scope::default();
    let items = remarks.iter().flat_map(|remark| remark.split([',', ';'])).filter_map(listed_value);
    let named = items.filter_map(|(value, label)| Some((scope.claim(&names::identifier(label, field)?), value)));
    Some(named.collect::<IndexMap<_, _>>()).filter(|values| values.len() >= 2)
}

fn sentences(remarks: &[String]) -> String {
    let mut text = String::new();
    for remark in remarks {
        if !text.is_empty() {
            let runs_on = text.ends_with(['.', ',', ':', ';', '?', '!']) || remark.starts_with(char::is_lowercase);
            text.push_str(if runs_on { " " } else { ". " });
        }
        text.push_str(remark);
    }
    text
}
