//! The items of long arrays that an edit is about. They are told by their paths, which hold in each version of the file.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Asked;
use crate::edit::shapes::outwards;
use crate::interp::{ArrayId, FrameId, Site};
use crate::ir::StructKind;
use crate::value::Document;

/// An edit to more values than this is taken to be about all.
const MOST_ASKED: usize = 4096;

/// A step of a path, as the JSON form has it.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(super) enum Step<'p> {
    Field(&'p str),
    Item(u64),
}

/// The hash of a path. A collision only widens a focus.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(super) struct PathId(u64);

impl PathId {
    const ROOT: PathId = PathId(0);

    fn then(self, step: Step) -> PathId {
        PathId(FixedState::default().hash_one((self, step)))
    }
}

#[derive(Clone, Default)]
pub(super) struct Focus {
    /// The values that it takes in with all that they hold.
    whole: FxHashSet<PathId>,
    items: FxHashMap<PathId, BTreeSet<u64>>,
}

impl Focus {
    pub(super) fn everything() -> Focus {
        Focus { whole: FxHashSet::from_iter([PathId::ROOT]), ..Focus::default() }
    }

    pub(super) fn on(asked: &[Asked]) -> Focus {
        if asked.len() > MOST_ASKED {
            return Focus::everything();
        }
        let mut focus = Focus::default();
        for (value, _) in asked {
            let mut id = PathId::ROOT;
            for step in path(value.document, &value.child.site) {
                if let Step::Item(index) = step {
                    focus.add(id, index);
                }
                id = id.then(step);
            }
            focus.whole.insert(id);
        }
        focus
    }

    pub(super) fn add(&mut self, array: PathId, index: u64) {
        self.items.entry(array).or_default().insert(index);
    }

    /// The path of the array at `site`, and its items that are in focus: none if all are.
    pub(super) fn items_at(&self, document: &Document, site: &Site) -> (PathId, Option<Vec<u64>>) {
        let (mut id, mut is_whole) = (PathId::ROOT, self.whole.contains(&PathId::ROOT));
        for step in path(document, site) {
            id = id.then(step);
            is_whole |= self.whole.contains(&id);
        }
        (id, (!is_whole).then(|| self.items.get(&id).into_iter().flatten().copied().collect()))
    }
}

pub(super) fn path<'d>(document: &'d Document<'d>, site: &Site) -> Vec<Step<'d>> {
    let mut steps: Vec<Step> = document.run(|machine| {
        let step = |site: Site| match site.frame {
            _ if site.array != ArrayId::NONE => Some(Step::Item(site.index)),
            FrameId::NONE => None,
            frame if machine.def_of(frame).kind == StructKind::Alias => None,
            _ => machine.field_at(&site).filter(|field| !field.inline).map(|field| Step::Field(&field.name)),
        };
        outwards(machine, site).filter_map(step).collect()
    });
    steps.reverse();
    steps
}
