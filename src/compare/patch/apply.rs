//! Makes a patch's changes in a file.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Change, EditId, Field, Hunk, Patch, Script, bytes, parse};
use crate::compare::forest::{
    Forest, Form, Input, InputError, NodeId, Path, Step, Version, unconverted, with_contents,
};
use crate::edit::Edited;
use crate::stack::with_stack;
use crate::value::TextId;

#[derive(Copy, Clone)]
pub(crate) enum Direction {
    Forward,
    Reverse,
}

pub(crate) enum Applied {
    Edited {
        edited: Edited,
        /// How many of the changes the file had already.
        present: usize,
    },
    /// The file has all of the changes.
    Already,
    /// The patch has none.
    Empty,
    /// For each change that does not fit, its path and the cause.
    Rejected(Vec<String>),
}

impl Patch<'_> {
    pub(crate) fn apply(&self, input: &Input, direction: Direction) -> Result<Applied, InputError> {
        let mut versions = Version::all(std::array::from_ref(input));
        let (mut forest, _, (root, tally)) = with_contents(&mut versions, |forest, [root]| {
            let (_, script) = parse::parse(self.text, forest).expect("it has been parsed before");
            let (root, mut tally) = Applier::run(forest, &script, root, direction as usize);
            let wanted = std::mem::take(&mut tally.wanted);
            ((root, tally), wanted)
        })?;
        Ok(match tally {
            Tally { rejects, .. } if !rejects.is_empty() => Applied::Rejected(rejects),
            Tally { made: 0, present: 0, .. } => Applied::Empty,
            Tally { made: 0, .. } => Applied::Already,
            Tally { present, mut warnings, .. } => {
                let mut edited = forest.write(root, &versions[0])?;
                let own = versions[0].layout()?;
                let other = self.header.layout.as_ref().filter(|layout| **layout != own);
                edited.warnings.extend(other.map(|layout| unconverted("the patch", layout, &own)));
                edited.warnings.append(&mut warnings);
                Applied::Edited { edited, present }
            }
        })
    }
}

/// What has become of the changes.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) made: usize,
    pub(super) present: usize,
    rejects: Vec<String>,
    pub(super) warnings: Vec<String>,
    /// The contents to open.
    wanted: Vec<NodeId>,
}

pub(super) struct Applier<'a> {
    pub(super) forest: &'a mut Forest,
    pub(super) script: &'a Script,
    /// The side of the patch that the file is expected to be.
    pub(super) from: usize,
    pub(super) path: Path,
    pub(super) tally: Tally,
    /// For a value of the patch that links lead to, the file's.
    bindings: FxHashMap<NodeId, NodeId>,
    /// The same from the pass before; none in the first, where all links count as equal.
    known: Option<FxHashMap<NodeId, NodeId>>,
    has_met_links: bool,
}

impl<'a> Applier<'a> {
    /// Gives the root of the new tree.
    fn run(forest: &'a mut Forest, script: &'a Script, root: NodeId, from: usize) -> (NodeId, Tally) {
        let (path, tally, bindings) = Default::default();
        let mut applier = Applier { forest, script, from, path, tally, bindings, known: None, has_met_links: false };
        let mut result = applier.edit(0, root);
        if applier.has_met_links {
            (applier.known, applier.tally) = (Some(std::mem::take(&mut applier.bindings)), Tally::default());
            applier.forest.forget_forwards();
            result = applier.edit(0, root);
        }
        applier.bindings.into_iter().for_each(|(label, node)| applier.forest.forward(label, node));
        (result, applier.tally)
    }

    pub(super) fn reject(&mut self, cause: String) {
        self.tally.rejects.push(format!("{}: {cause}", self.path.text(self.forest)));
    }

    pub(super) fn reject_value(&mut self, expected: Option<NodeId>, found: Option<NodeId>) {
        let shown = [self.forest.show(expected, found), self.forest.show(found, expected)];
        self.reject(format!("expected {}, found {}", shown[0], shown[1]));
    }

    pub(super) fn inside<R>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> R) -> R {
        self.path.push(step);
        let result = with_stack(self.path.depth(), || work(self));
        self.path.pop();
        result
    }

    /// Whether a value of the file is one that the patch gives.
    pub(super) fn is(&mut self, literal: NodeId, node: NodeId) -> bool {
        let has_met_links = std::cell::Cell::new(self.has_met_links);
        let agree = |label: NodeId, target: NodeId| {
            has_met_links.set(true);
            self.known.as_ref().is_none_or(|known| known.get(&label) == Some(&target))
        };
        let is_equal = self.forest.are_equal([literal, node], &agree);
        self.has_met_links = has_met_links.get();
        is_equal
    }

    /// Has the labels in a value of the patch stand for the same parts of an equal one.
    pub(super) fn bind(&mut self, literal: NodeId, node: NodeId) {
        let mut waiting = vec![(literal, node)];
        while let Some((literal, node)) = waiting.pop() {
            self.bind_label(literal, node);
            let forest = &*self.forest;
            if forest.form(literal) == Form::Struct {
                let fields = forest.fields(node);
                waiting.extend(
                    forest.parts(literal).filter_map(|part| Some((part, fields.get(forest, forest.name(part))?))),
                );
            } else {
                waiting.extend(forest.parts(literal).zip(forest.parts(node)));
            }
        }
    }

    fn bind_label(&mut self, label: NodeId, node: NodeId) {
        if self.forest.is_target(label) {
            self.bindings.insert(label, node);
            self.forest.expect_link_to(node);
        }
    }

    /// Gives what takes the place of `node`.
    pub(super) fn edit(&mut self, id: EditId, node: NodeId) -> NodeId {
        let edit = &self.script[id];
        edit.anchor.into_iter().for_each(|anchor| self.bind_label(anchor, node));
        let is_for_bytes = match edit.change {
            Change::Replace(both) => self.forest.bytes(both[self.from]).is_some(),
            Change::None | Change::Bytes(_) | Change::Lines(_) => true,
            Change::Fields(_) | Change::Items(_) => false,
        };
        if !is_for_bytes && self.forest.may_open(node) {
            self.tally.wanted.push(node);
        }
        let expected = match (&edit.change, self.forest.form(node)) {
            (Change::None, _) => return node,
            (Change::Replace(both), _) => return self.replace(*both, node),
            (Change::Fields(fields), Form::Struct) => return self.fields(fields, node),
            (Change::Items(items), Form::List) => return self.items(items, edit.length, node, Step::Item),
            (Change::Lines(items), _) if self.forest.text(node).is_some() => {
                let lines = self.forest.lines(node);
                let lines = self.items(items, edit.length, lines, Step::Line);
                let text = self.forest.join(lines, node);
                self.forest.supersede(node, text);
                return text;
            }
            (Change::Bytes(hunks), _) if self.forest.bytes(node).is_some() => {
                return self.hunks(hunks, edit.length, node);
            }
            (Change::Fields(_), _) => "a struct",
            (Change::Items(_), _) => "an array",
            (Change::Lines(_), _) => "text",
            (Change::Bytes(_), _) => "bytes",
        };
        self.reject(format!("expected {expected}, found {}", self.forest.show(Some(node), None)));
        node
    }

    fn replace(&mut self, both: [NodeId; 2], node: NodeId) -> NodeId {
        let [old, new] = [both[self.from], both[1 - self.from]];
        // Another mod may have changed a count too. It is worked out again.
        if self.forest.attributes(node).is_derived {
            if self.forest.are_equal_leaves([old, node], &|_, _| true) != Some(true) {
                self.tally.present +=
                    usize::from(self.forest.are_equal_leaves([new, node], &|_, _| true) == Some(true));
                return node;
            }
        } else if !self.is(old, node) {
            if self.is(new, node) {
                self.tally.present += 1;
                self.bind(new, node);
            } else {
                self.reject_value(Some(old), Some(node));
            }
            return node;
        }
        self.tally.made += 1;
        self.bind(old, node);
        self.forest.supersede(node, new);
        new
    }

    fn fields(&mut self, edits: &IndexMap<TextId, Field>, node: NodeId) -> NodeId {
        let mut parts =
            IndexMap::<_, _>::from_iter(self.forest.parts(node).map(|part| (self.forest.name(part), Some(part))));
        let mut added = FxHashMap::<Option<TextId>, Vec<_>>::default();
        let last = parts.last().and_then(|(name, _)| *name);
        for (&name, field) in edits {
            let own = parts.get(&Some(name)).copied().flatten();
            let result = self.inside(Step::Field(name), |this| match (field, own) {
                (Field::Edited(id), Some(own)) => Some(this.edit(*id, own)),
                (Field::Edited(_), None) => {
                    this.reject("there is no such field".to_owned());
                    None
                }
                (&Field::Sole { side, value, .. }, _) => this.sole_field(value, side == this.from, own),
            });
            match (field, own) {
                (_, Some(_)) => _ = parts.insert(Some(name), result),
                (Field::Sole { after, .. }, None) if result.is_some() => {
                    let is_there = |after: &Option<TextId>| after.is_none() || parts.contains_key(after);
                    added.entry(after.filter(is_there).unwrap_or(last)).or_default().push(Some(name));
                    parts.insert(Some(name), result);
                }
                _ => {}
            }
        }
        // Each added field follows the one that it names, which may be added too.
        let mut waiting =
            Vec::from_iter([None].into_iter().chain(self.forest.parts(node).map(|part| self.forest.name(part))));
        waiting.reverse();
        let mut ordered = Vec::new();
        while let Some(name) = waiting.pop() {
            ordered.extend(parts.get(&name).copied().flatten().map(|part| (name, part)));
            waiting.extend(added.remove(&name).into_iter().flatten().rev());
        }
        self.forest.assemble(node, &ordered)
    }

    fn sole_field(&mut self, value: NodeId, is_removed: bool, own: Option<NodeId>) -> Option<NodeId> {
        match own {
            Some(own) if !self.is(value, own) => {
                self.reject_value(is_removed.then_some(value), Some(own));
                return Some(own);
            }
            Some(own) => self.bind(value, own),
            None => {}
        }
        *(if own.is_some() == is_removed { &mut self.tally.made } else { &mut self.tally.present }) += 1;
        (!is_removed).then(|| own.unwrap_or(value))
    }

    fn hunks(&mut self, hunks: &[Hunk], length: Option<usize>, node: NodeId) -> NodeId {
        let (old, to) = (self.forest.bytes(node).unwrap_or_default(), 1 - self.from);
        let found = match bytes::locate(old, hunks, length, self.from) {
            Ok(found) => found,
            Err(at) => {
                let cause = "the bytes that the patch changes are not there".to_owned();
                self.inside(Step::Offset(hunks[at].offset), |this| this.reject(cause));
                return node;
            }
        };
        let (mut new, mut end) = (Vec::with_capacity(old.len()), 0);
        for (hunk, bytes::Found { start, side }) in hunks.iter().zip(found) {
            *(if side == to { &mut self.tally.present } else { &mut self.tally.made }) += 1;
            new.extend_from_slice(&old[end..start]);
            new.extend_from_slice(&hunk.bytes[to]);
            end = start + hunk.bytes[side].len();
        }
        new.extend_from_slice(&old[end..]);
        let new = self.forest.add_bytes(new);
        self.forest.supersede(node, new);
        new
    }
}
