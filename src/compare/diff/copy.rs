//! Copies a whole value out as JSON, for a change to keep.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::node::Node;
use super::routes::Step;
use super::scalar::float;
use crate::interp::with_stack;
use crate::output::json;
use crate::output::text::{non_finite, push_hex, push_scalar};
use crate::value::{Identity, Kind, Place};

/// Past this many bytes of JSON, a struct that has been written once is not written again.
const LONGEST_WITH_REPEATS: usize = 1 << 20;
/// A reference keeps only the end of a longer path.
const MOST_STEPS: usize = 100;

/// The structs and arrays that a comparison or a copy is inside of, from the root down.
#[derive(Default)]
pub(super) struct Ancestry<'a> {
    steps: Vec<Step<'a>>,
    /// For each side, how many steps lead to each of them.
    levels: [FxHashMap<Identity, usize>; 2],
}

impl<'a> Ancestry<'a> {
    pub(super) fn depth(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn enter(&mut self, step: Step<'a>, identities: [Option<Identity>; 2]) {
        self.steps.push(step);
        for (levels, identity) in self.levels.iter_mut().zip(identities) {
            identity.into_iter().for_each(|identity| _ = levels.entry(identity).or_insert(self.steps.len()));
        }
    }

    pub(super) fn leave(&mut self, identities: [Option<Identity>; 2]) {
        for (levels, identity) in self.levels.iter_mut().zip(identities) {
            if let Some(identity) = identity.filter(|identity| levels.get(identity) == Some(&self.steps.len())) {
                levels.remove(&identity);
            }
        }
        self.steps.pop();
    }

    fn path(&self, level: usize) -> String {
        let mut path = String::from(if level > MOST_STEPS { "…" } else { "" });
        self.steps[level.saturating_sub(MOST_STEPS)..level].iter().for_each(|step| step.push_to(&mut path));
        if path.is_empty() { "_root".to_owned() } else { path }
    }
}

/// Gives a value's JSON, and the places of it and of what it points to.
pub(super) fn copy<'a>(
    node: Node<'a>,
    side: usize,
    step: Step<'a>,
    ancestry: &mut Ancestry<'a>,
) -> (String, Vec<Place>) {
    let mut copier = Copier { side, ancestry, json: String::new(), places: Vec::new(), written: FxHashMap::default() };
    copier.places.extend(node.slot().into_iter().chain(node.place()));
    copier.value(node, step);
    (copier.json, copier.places)
}

struct Copier<'c, 'a> {
    side: usize,
    ancestry: &'c mut Ancestry<'a>,
    json: String,
    places: Vec<Place>,
    /// The paths of the structs that were written after the JSON had grown long.
    written: FxHashMap<Identity, String>,
}

impl<'a> Copier<'_, 'a> {
    fn value(&mut self, node: Node<'a>, step: Step<'a>) {
        if node.is_indirect() {
            self.places.extend(node.place());
        }
        let kind = node.kind();
        if !matches!(kind, Kind::Struct | Kind::Array) {
            return push_json(&mut self.json, &kind);
        }
        let mut identities = [None; 2];
        let is_lasting;
        (identities[self.side], is_lasting) = node.cycle_key();
        let earlier = identities[self.side].and_then(|identity| {
            let level = self.ancestry.levels[self.side].get(&identity);
            level.map(|&level| self.ancestry.path(level)).or_else(|| self.written.get(&identity).cloned())
        });
        if let Some(path) = earlier {
            return push_json(&mut self.json, &Kind::Ref(path));
        }
        self.ancestry.enter(step, identities);
        if let Some(identity) = identities[self.side].filter(|_| is_lasting && self.json.len() > LONGEST_WITH_REPEATS) {
            self.written.insert(identity, self.ancestry.path(self.ancestry.depth()));
        }
        with_stack(self.ancestry.depth() as u64, || self.parts(node, matches!(kind, Kind::Array)));
        self.ancestry.leave(identities);
    }

    fn parts(&mut self, node: Node<'a>, is_array: bool) {
        let [open, close] = if is_array { ['[', ']'] } else { ['{', '}'] };
        self.json.push(open);
        if is_array {
            for index in 0..node.len() {
                node.with_item(index, |item| self.value(item, Step::Index(index)));
                self.json.push(',');
            }
        } else {
            node.each_field(|name, field| {
                push_string(&mut self.json, &name);
                self.json.push(':');
                self.value(field, Step::Name(name));
                self.json.push(',');
            });
        }
        if self.json.ends_with(',') {
            self.json.pop();
        }
        self.json.push(close);
    }
}

/// Adds the JSON of a value that has no parts.
fn push_json(json: &mut String, kind: &Kind) {
    match kind {
        Kind::Text(text) => push_string(json, text),
        Kind::Enum { name: Some(name), .. } => push_string(json, name),
        Kind::Bytes(bytes) => json.push_str(&hex_json(bytes)),
        Kind::Flags { names, rest, .. } => {
            let parts = names.iter().map(|name| quoted(name)).chain((*rest != 0).then(|| rest.to_string()));
            _ = write!(json, "[{}]", Vec::from_iter(parts).join(","));
        }
        Kind::Ref(path) => _ = write!(json, "{{\"$ref\":{}}}", quoted(path)),
        Kind::Error(error) => _ = write!(json, "{{\"$error\":{}}}", quoted(&error.message)),
        _ => match float(kind).and_then(non_finite) {
            Some(name) => push_string(json, name),
            None => push_scalar(json, kind),
        },
    }
}

fn push_string(json: &mut String, text: &str) {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        json.extend(["\"", text, "\""]);
    } else {
        json.push_str(&quoted(text));
    }
}

pub(super) fn quoted(text: &str) -> String {
    let mut json = Vec::new();
    _ = json::string(&mut json, text);
    String::from_utf8(json).unwrap_or_default()
}

pub(super) fn hex_json(bytes: &[u8]) -> String {
    let mut json = String::from('"');
    push_hex(&mut json, bytes, "");
    json + "\""
}
