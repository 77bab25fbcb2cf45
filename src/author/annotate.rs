//! Adds a field for some bytes to the text of a native schema, where a person would have written it.
//!
//! The field goes into the smallest struct around the bytes. Three spellings are tried, and the first is taken that
//! reads those bytes and moves no other field: `name: TYPE` after the field that ends there, the same with an
//! `offset`, and one with `at` after all others.

use std::ops::Range;

use super::infer::declared;
use super::yaml_text::{self, Yaml, offset};
use crate::compare::diff;
use crate::error::source::FileId;
use crate::interp::BufferId;
use crate::schema::yaml::{self, Node};
use crate::value::text::counted;
use crate::value::{Kind, Selector, Value};

/// The search for the struct around some bytes looks at this many values, this deep.
const MOST_VISITED: usize = 20_000;
const DEEPEST: usize = 16;
/// The items of an array that lies elsewhere may point to the bytes. They are looked at if there are this few.
const MOST_ITEMS: u64 = 256;

pub(crate) struct NewField<'a> {
    pub(crate) name: &'a str,
    /// A type as the language spells it, or a field's keys in braces. A name with a capital that the schema lacks
    /// becomes a struct as large as `bytes`.
    pub(crate) ty: &'a str,
    pub(crate) bytes: Range<u64>,
}

/// Reads the data by a schema's text, and has the function judge the root.
pub(crate) type Trial<'t> = &'t dyn Fn(&str, &dyn Fn(Value) -> Result<(), String>) -> Result<(), String>;

/// A schema with no fields, for a file of this name.
pub(crate) fn blank(stem: &str) -> String {
    let name = stem.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
    let name = if name.starts_with(char::is_alphabetic) { &name } else { "unknown" };
    format!("format: {}\n\ntypes:\n  Root:\n    fields: {{}}\n", yaml_text::scalar(name, false))
}

pub(crate) fn check_name(name: &str) -> Result<(), String> {
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_name.then_some(()).ok_or_else(|| "a name has letters, digits and `_`, and does not start with a digit".into())
}

/// `SaveSlots` for `save_slots`.
pub(super) fn type_name(field: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    let name = String::from_iter(field.split('_').map(capitalised));
    if name.starts_with(char::is_alphabetic) { name } else { format!("Part{name}") }
}

/// The schema `text`, by which `root` was read, with the field in it; and what to say of that.
pub(crate) fn add_field(text: &str, root: Value, field: &NewField, trial: Trial) -> Result<(String, String), String> {
    check_name(field.name)?;
    let parse = |text: &str| yaml::parse(text, FileId::default()).map_err(|mistake| mistake.message);
    let keys = field.ty.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let map = keys.map(|_| parse(field.ty)).transpose()?;
    let ty = map.as_ref().map_or(Some(field.ty), |map| map.get("type")?.as_str());
    let new_struct = new_struct(&parse(text)?, ty.unwrap_or_default());
    let size = field.bytes.end - field.bytes.start;
    let text = &match (new_struct, parse(text)?.get("types")) {
        (Some(name), Some(types)) => {
            let body = [("size", Yaml::Raw(offset(size))), ("fields", Yaml::Block(Vec::new()))];
            let body = Yaml::Block(body.map(|(key, value)| (key.to_owned(), value)).into());
            yaml_text::with_entries(text, types, &[(name.to_owned(), body)])
        }
        _ => text.to_owned(),
    };
    let top = parse(text)?;
    let fields_of = |holder: &Value| top.get("types")?.get(holder.stored_fields()?.0)?.get("fields");
    let mut search = Search { bytes: &field.bytes, visits: 0, route: Vec::new(), found: Vec::new() };
    search.visit(root);
    search.found.sort_by_key(|(route, holder)| (holder.range().map(|it| it.end - it.start), usize::MAX - route.len()));
    let (route, holder, fields) = (search.found.into_iter().chain([(Vec::new(), root)]))
        .find_map(|(route, holder)| Some((route, holder, fields_of(&holder)?)))
        .ok_or("the root is no struct of this file, so there is nothing to add a field to")?;
    let (owner, stored) = holder.stored_fields().unwrap_or_default();
    let numbered = (1..).map(|number| format!("_{number}")).take_while(|_| field.name == "_");
    let name = [field.name.to_owned()].into_iter().chain(numbered).find(|name| fields.entry(name).is_none());
    let name = name.ok_or_else(|| format!("`{owner}` has a field `{}` already", field.name))?;

    let errors = diff::problems(root).errors;
    let judge = |root: Value, must_start: bool| {
        let new = root.follow(&route).filter(|new| route.is_empty() || new.range() == holder.range());
        let mut now = new.and_then(|new| new.stored_fields()).ok_or("it would move its struct")?.1;
        let own = now.iter().position(|(known, _)| *known == name).map(|at| now.remove(at).1);
        if now != stored || must_start && own.is_none_or(|own| own.start != field.bytes.start) {
            return Err("it would move other fields".to_owned());
        }
        let mut new_errors = diff::problems(root).errors.into_iter();
        let error = new_errors.find(|error| errors.iter().all(|known| known.path != error.path));
        error.map_or(Ok(()), |error| Err(error.to_string()))
    };
    let mut refusal = String::new();
    let has_place = map.iter().any(|map| ["at", "in", "value", "image"].iter().any(|key| map.entry(key).is_some()));
    let spellings = match has_place {
        true => vec![(fields.as_map().unwrap_or_default().len(), None)],
        false => spellings(holder, route.is_empty(), fields, field.bytes.start),
    };
    for (position, place) in spellings {
        let must_start = place.is_none() && !has_place;
        let value = match (keys.map(|keys| keys.trim().trim_end_matches(',')), place) {
            (None, None) => Yaml::text(field.ty),
            (None, Some(place)) => Yaml::map([("type", Yaml::text(field.ty)), place]),
            (Some(keys), None) => Yaml::Raw(format!("{{ {keys} }}")),
            (Some(keys), Some((key, place))) => Yaml::Raw(format!("{{ {keys}, {key}: {} }}", place.flow())),
        };
        let new = yaml_text::with_entries_at(text, fields, position, &[(yaml_text::scalar(&name, true), value)]);
        match trial(&new, &|root| judge(root, must_start)) {
            Ok(()) => {
                let made = new_struct.map(|name| format!(", and the struct `{name}` of {}", counted(size, "byte")));
                return Ok((new, format!("Added `{name}` to `{owner}`{}", made.unwrap_or_default())));
            }
            Err(why) => refusal = why,
        }
    }
    Err(refusal)
}

/// The name that a type starts with, if it is for a struct that the schema has yet to get.
fn new_struct<'t>(top: &Node, ty: &'t str) -> Option<&'t str> {
    let name = ty.split('[').next()?.trim();
    let is_new = name.starts_with(char::is_uppercase) && check_name(name).is_ok() && !ty.contains('*');
    (is_new && !declared(top).iter().any(|known| known == name)).then_some(name)
}

/// After how many of the struct's `fields` the new one may stand, and the key that then places it at `start`.
fn spellings(holder: Value, is_root: bool, fields: &Node, start: u64) -> Vec<(usize, Option<(&'static str, Yaml)>)> {
    let (keys, stored) = (fields.as_map().unwrap_or_default(), holder.stored_fields().unwrap_or_default().1);
    let before = stored.iter().take_while(|(_, bytes)| bytes.end <= start || bytes.contains(&start)).last();
    let position = before.and_then(|(name, _)| keys.iter().position(|(key, _)| key.as_str() == Some(name)));
    let position = position.map_or(0, |position| position + 1);
    let distance = holder.range().and_then(|bytes| start.checked_sub(bytes.start));
    let at = match distance.filter(|_| !is_root) {
        Some(distance) => Yaml::text(format!("_start + {}", offset(distance))),
        None => Yaml::Raw(offset(start)),
    };
    let is_free = stored.iter().all(|(_, bytes)| !bytes.contains(&start));
    let skipping =
        distance.filter(|_| is_free).map(|distance| (position, Some(("offset", Yaml::Raw(offset(distance))))));
    // Bytes that are taken may still have bits for one more bit field.
    [(position, None)].into_iter().chain(skipping).chain([(keys.len(), Some(("at", at)))]).collect()
}

/// Finds the structs around some bytes of the file, each with its route.
struct Search<'b, 'd> {
    bytes: &'b Range<u64>,
    visits: usize,
    route: Vec<Selector>,
    found: Vec<(Vec<Selector>, Value<'d>)>,
}

impl<'d> Search<'_, 'd> {
    fn visit(&mut self, value: Value<'d>) {
        self.visits += 1;
        if self.visits > MOST_VISITED || self.route.len() > DEEPEST || value.child.node.val.is_scalar() {
            return;
        }
        let is_around = value.place().is_some_and(|place| {
            place.buffer == BufferId::MAIN && place.start <= self.bytes.start && self.bytes.end <= place.end
        });
        let items = |range: Range<u64>| range.filter_map(|index| Some((Selector::Index(index), value.item(index)?)));
        let children: Vec<_> = match value.kind() {
            Kind::Struct => {
                self.found.extend(is_around.then(|| (self.route.clone(), value)));
                value.entries().into_iter().map(|(name, field)| (Selector::Name(name), field)).collect()
            }
            _ if value.len() <= MOST_ITEMS && !(is_around && value.records().is_some()) => {
                items(0..value.len()).collect()
            }
            _ if is_around => items(value.items_over(&(self.bytes.start..self.bytes.start + 1))).collect(),
            _ => return,
        };
        for (step, child) in children {
            self.route.push(step);
            self.visit(child);
            self.route.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schema;
    use crate::value::{Document, Options};

    fn add(text: &str, name: &str, ty: &str, bytes: Range<u64>) -> Result<String, String> {
        let data = Vec::from_iter(0..32);
        let trial = |text: &str, judge: &dyn Fn(Value) -> Result<(), String>| {
            let schema = Schema::parse(text).map_err(|error| error.to_string())?;
            judge(Document::new(&schema, &data, &Options::default()).unwrap().root())
        };
        let schema = Schema::parse(text).unwrap();
        let document = Document::new(&schema, &data, &Options::default()).unwrap();
        add_field(text, document.root(), &NewField { name, ty, bytes }, &trial).map(|(text, _)| text)
    }

    #[test]
    fn fields_come_in_the_order_of_the_file_and_a_new_type_is_a_struct() {
        let steps =
            [("b", "u16", 6..8), ("a", "u32", 0..4), ("rows", "Row[]", 8..16), ("y", "u8", 19..20), ("x", "u8", 8..9)];
        let text =
            steps.into_iter().fold(blank("My File"), |text, (name, ty, bytes)| add(&text, name, ty, bytes).unwrap());
        let expected = "format: my_file\n\ntypes:\n  Root:\n    fields:\n      a: u32\n      b: { type: u16, offset: 6 }\n      \
            rows: Row[]\n\n  Row:\n    size: 8\n    fields:\n      x: u8\n      y: { type: u8, offset: 3 }\n";
        assert_eq!(text, expected);
    }

    #[test]
    fn comments_and_layout_stay() {
        let text = |first: &str, flow: &str| {
            format!(
                "format: a # one\ntypes:\n    A:\n        fields:\n{first}            # two\n            \
                b: {{ type: B, offset: 2 }}  # three\n    B: {{ size: 4, fields: {{ c: u8{flow} }} }}\n"
            )
        };
        assert_eq!(add(&text("", ""), "n", "u8", 0..1), Ok(text("            n: u8\n", "")));
        assert_eq!(add(&text("", ""), "n", "u8[2]", 3..5), Ok(text("", ", n: \"u8[2]\"")));
    }

    #[test]
    fn bytes_that_are_read_already_get_a_field_that_moves_nothing() {
        let text = "format: a\ntypes:\n  A:\n    fields:\n      a: u32\n      b: u32\n";
        assert_eq!(add(text, "low", "u8", 4..5), Ok(format!("{text}      low: {{ type: u8, at: 4 }}\n")));
    }

    #[test]
    fn bit_fields_share_an_integer_and_unnamed_fields_get_numbers() {
        let steps = [("_", "pad[1]", 0..1), ("a", "u8:3", 1..2), ("_", "pad[2]", 2..4), ("b", "u8:5", 1..2)];
        let text = steps.into_iter().fold(blank("a"), |text, (name, ty, bytes)| add(&text, name, ty, bytes).unwrap());
        assert!(text.ends_with("      _: pad[1]\n      a: u8:3\n      b: u8:5\n      _1: pad[2]\n"), "{text}");
    }

    #[test]
    fn keys_in_braces_are_kept_and_may_place_the_field() {
        let text = "format: a\ntypes:\n  A:\n    fields:\n      a: u8\n";
        for (keys, bytes, added) in [
            ("{type: u8, show: hex}", 1..2, "{ type: u8, show: hex }\n"),
            ("{ type: u8, show: hex, }", 3..4, "{ type: u8, show: hex, offset: 3 }\n"),
            ("{value: a + 1}", 0..1, "{ value: a + 1 }\n"),
            ("{type: B, at: a + 8}", 8..12, "{ type: B, at: a + 8 }\n\n  B:\n    size: 4\n    fields: {}\n"),
        ] {
            assert_eq!(add(text, "b", keys, bytes), Ok(format!("{text}      b: {added}")));
        }
    }

    #[test]
    fn what_cannot_be_read_is_refused() {
        let text = "format: a\ntypes:\n  A:\n    fields:\n      a: u32\n";
        let refusals =
            [("a", "u8", "already"), ("b c", "u8", "a name has"), ("b", "u33", "u33"), ("b", "u8[99]", "data ends")];
        for (name, ty, words) in refusals {
            let refusal = add(text, name, ty, 4..5).unwrap_err();
            assert!(refusal.contains(words), "{refusal}");
        }
    }
}
