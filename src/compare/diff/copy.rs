//! Copies a whole value out as JSON, for a change to keep.

use rustc_hash::FxHashMap;

use super::node::Node;
use super::routes::Step;
use crate::interp::with_stack;
use crate::value::text::json::Json;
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
    let mut copier = Copier {
        side,
        ancestry,
        json: Json { out: Vec::new(), compact: true, depth: 0 },
        places: Vec::new(),
        written: FxHashMap::default(),
    };
    copier.places.extend(node.slot().into_iter().chain(node.place()));
    copier.value(node, step);
    (String::from_utf8(copier.json.out).unwrap_or_default(), copier.places)
}

struct Copier<'c, 'a> {
    side: usize,
    ancestry: &'c mut Ancestry<'a>,
    /// Writing to a `Vec` cannot fail.
    json: Json<Vec<u8>>,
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
            _ = self.json.scalar(&kind);
            return;
        }
        let mut identities = [None; 2];
        let is_lasting;
        (identities[self.side], is_lasting) = node.cycle_key();
        let earlier = identities[self.side].and_then(|identity| {
            let level = self.ancestry.levels[self.side].get(&identity);
            level.map(|&level| self.ancestry.path(level)).or_else(|| self.written.get(&identity).cloned())
        });
        if let Some(path) = earlier {
            _ = self.json.scalar(&Kind::Ref(path));
            return;
        }
        self.ancestry.enter(step, identities);
        if let Some(identity) =
            identities[self.side].filter(|_| is_lasting && self.json.out.len() > LONGEST_WITH_REPEATS)
        {
            self.written.insert(identity, self.ancestry.path(self.ancestry.depth()));
        }
        with_stack(self.ancestry.depth() as u64, || self.parts(node, matches!(kind, Kind::Array)));
        self.ancestry.leave(identities);
    }

    fn parts(&mut self, node: Node<'a>, is_array: bool) {
        _ = self.json.open(is_array);
        if is_array {
            for index in 0..node.len() {
                _ = self.json.separate(index == 0);
                node.with_item(index, |item| self.value(item, Step::Index(index)));
            }
        } else {
            let mut is_first = true;
            node.each_field(|name, field| {
                _ = self.json.separate(std::mem::take(&mut is_first)).and_then(|()| self.json.key(&name));
                self.value(field, Step::Name(name));
            });
        }
        _ = self.json.close(is_array, false);
    }
}
