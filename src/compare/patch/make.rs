//! Finds the changes between two files, and tries the patch on the old one.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::apply::{Applied, Direction};
use super::{Change, Edit, EditId, Field, Header, Item, Patch, Script, bytes, context, print};
use crate::compare::diff;
use crate::compare::forest::{Aligned, Forest, Form, Input, InputError, Matching, NodeId, Version};
use crate::compare::forest::{alignment, with_contents};
use crate::error::Error;
use crate::stack::with_stack;

pub(crate) struct Made {
    pub(crate) text: String,
    pub(crate) has_changes: bool,
    /// What it leaves out: the changes in padding, unread bytes and hidden fields.
    pub(crate) left_out: Vec<diff::Change>,
    /// How many derived values come out otherwise than the new file has them.
    stale: usize,
}

/// How much a patch says.
#[derive(Copy, Clone)]
struct Detail {
    /// Contents are changed by their fields, and not as bytes.
    opens_contents: bool,
    has_derived: bool,
}

/// The patch from the first input to the second.
///
/// It is the most portable one that gives the new file: a derived value is stated only if it would not follow, as a
/// picture's width may not, and contents are taken as bytes only if their fields do not say it all.
pub(crate) fn make(inputs: &[Input; 2], header: &Header) -> Result<Made, InputError> {
    let faults = |made: &Result<Made, _>| made.as_ref().map_or((2, 0), |made| (made.left_out.len().min(1), made.stale));
    let mut has_opened = false;
    let mut best_of = |opens_contents| {
        let mut attempt =
            |has_derived| attempt(inputs, header, Detail { opens_contents, has_derived }, &mut has_opened);
        let first = attempt(false);
        let second = (!matches!(faults(&first), (0 | 1, 0))).then(|| attempt(true));
        (second.filter(|second| faults(second) < faults(&first)).unwrap_or(first), has_opened)
    };
    let (first, has_opened) = best_of(true);
    let second = (has_opened && faults(&first).0 > 0).then(|| best_of(false).0);
    second.filter(|second| faults(second).0 < faults(&first).0).unwrap_or(first)
}

fn attempt(inputs: &[Input; 2], header: &Header, detail: Detail, has_opened: &mut bool) -> Result<Made, InputError> {
    let mut versions = Version::all(inputs);
    let layout = versions[1].layout()?;
    let (_, _, (text, has_changes)) = with_contents(&mut versions, |forest, roots| {
        let mut differ = Differ::new(forest, roots, detail);
        differ.run(roots);
        let Differ { forest, script, matching, wanted, has_bytes, .. } = differ;
        let header = &Header { layout: has_bytes.then(|| layout.clone()), ..header.clone() };
        let text = if wanted.is_empty() { print::print(header, &script, forest, &matching) } else { String::new() };
        ((text, !matches!(script[0].change, Change::None)), wanted)
    })?;
    let [old, new] = &mut versions;
    *has_opened |= old.has_opened();
    let unfit = |why: String| old.error(Error::usage(format!("no patch can say this change: {why}"), None));
    let patch = Patch::parse(&text).map_err(|malformed| unfit(malformed.message.into()))?;
    let bytes = match patch.apply(&inputs[0], Direction::Forward)? {
        Applied::Edited { edited, .. } => edited.bytes,
        Applied::Already | Applied::Empty => inputs[0].bytes.to_vec(),
        Applied::Rejected(rejects) => return Err(unfit(rejects.concat())),
    };
    let (mut left_out, mut stale) = (Vec::new(), 0);
    if bytes != inputs[1].bytes {
        let (mut forest, like) = (Forest::default(), new.clone());
        let mut result = like.with_bytes(&bytes);
        result.input.options.layout = Some(old.layout()?);
        let roots = [forest.record(new)?, forest.record(&mut result)?];
        let mismatch = forest.mismatch(roots);
        if let Some((path, _)) = mismatch.first {
            return Err(unfit(format!("{path} would not get its new value")));
        }
        // Padding that only the writer's choices made differ is no change of the user's.
        if !result.hidden_changes(new)?.is_empty() {
            left_out = old.hidden_changes(new)?;
        }
        stale = mismatch.derived;
    }
    Ok(Made { text, has_changes, left_out, stale })
}

struct Differ<'f> {
    forest: &'f mut Forest,
    matching: Matching,
    detail: Detail,
    script: Script,
    /// The values that the patch holds whole.
    literals: Vec<NodeId>,
    /// Some of those have bytes.
    has_bytes: bool,
    /// The old values that links in those lead to.
    anchors: FxHashSet<NodeId>,
    /// The contents to open.
    wanted: Vec<NodeId>,
    depth: u64,
}

impl<'f> Differ<'f> {
    fn new(forest: &'f mut Forest, roots: [NodeId; 2], detail: Detail) -> Self {
        let mut matching = Matching::default();
        matching.add(forest, roots);
        let (script, literals, anchors, wanted) = Default::default();
        Differ { forest, matching, detail, script, literals, has_bytes: false, anchors, wanted, depth: 0 }
    }

    /// The first pass finds which values links lead to, and the second gives those their context too.
    fn run(&mut self, roots: [NodeId; 2]) {
        for _ in 0..2 {
            self.script = vec![Edit::default()];
            if self.value(roots).is_some() {
                self.script.swap_remove(0);
            }
            let nodes = self.literals.drain(..).flat_map(|literal| self.forest.descendants(literal));
            let nodes = nodes.inspect(|&node| self.has_bytes |= self.forest.bytes(node).is_some_and(|it| it.len() > 1));
            let targets = nodes.filter_map(|node| match self.forest.form(node) {
                Form::Link(target) => Some(self.matching.origin(target)),
                _ => None,
            });
            self.anchors = targets.collect();
            if self.anchors.is_empty() {
                break;
            }
        }
    }

    fn value(&mut self, both @ [old, new]: [NodeId; 2]) -> Option<EditId> {
        self.depth += 1;
        let (change, length) = with_stack(self.depth, || match both.map(|node| self.forest.form(node)) {
            [Form::Struct, Form::Struct] => (self.fields(both), None),
            [Form::List, Form::List] => {
                let aligned = self.matching.alignment(self.forest, new);
                let (items, length) = self.items(both, &aligned);
                (if items.is_empty() { Change::None } else { Change::Items(items) }, length)
            }
            _ => self.leaf(both),
        });
        self.depth -= 1;
        let anchor = self.anchors.contains(&old).then_some(old);
        (anchor.is_some() || !matches!(change, Change::None)).then(|| {
            self.script.push(Edit { anchor, length, change });
            self.script.len() - 1
        })
    }

    fn leaf(&mut self, both @ [old, _]: [NodeId; 2]) -> (Change, Option<usize>) {
        let forest = &mut *self.forest;
        let is_derived = both.iter().all(|&node| forest.attributes(node).is_derived);
        if forest.are_equal_leaves(both, &self.matching.agree()) == Some(true) || is_derived && !self.detail.has_derived
        {
            return (Change::None, None);
        }
        if self.detail.opens_contents && both.iter().all(|&node| forest.may_open(node)) {
            self.wanted.extend(both);
            return (Change::None, None);
        }
        if forest.have_lines(&both) {
            let lists = both.map(|text| forest.lines(text));
            let aligned = alignment(forest, lists);
            let (lines, length) = self.items(lists, &aligned);
            return (Change::Lines(lines), length);
        }
        if let [Some(before), Some(after)] = both.map(|node| forest.bytes(node))
            && let Some(hunks) = bytes::hunks(before, after)
        {
            return (Change::Bytes(hunks), forest.bytes(old).map(<[u8]>::len));
        }
        self.literals.extend(both);
        (Change::Replace(both), None)
    }

    fn fields(&mut self, both: [NodeId; 2]) -> Change {
        let (indexes, mut fields) = (both.map(|node| self.forest.fields(node)), IndexMap::new());
        for side in [0, 1] {
            let (is_map, mut previous) = (self.forest.attributes(both[side]).is_map, None);
            for value in self.forest.parts(both[side]) {
                let Some(name) = self.forest.name(value) else { continue };
                match indexes[1 - side].get(self.forest, Some(name)) {
                    Some(new) if side == 0 => {
                        fields.extend(self.value([value, new]).map(|id| (name, Field::Edited(id))))
                    }
                    Some(_) => {}
                    None => {
                        self.literals.push(value);
                        fields.insert(name, Field::Sole { side, value, after: is_map.then_some(previous) });
                    }
                }
                previous = Some(name);
            }
        }
        if fields.is_empty() { Change::None } else { Change::Fields(fields) }
    }

    /// The changed items with their context, and the old length if that is context too.
    fn items(&mut self, lists: [NodeId; 2], aligned: &[Aligned]) -> (Vec<Item>, Option<usize>) {
        let mut changed = FxHashMap::default();
        for (row, &pair) in aligned.iter().enumerate() {
            let numbers = pair.numbers();
            let mut item = Item { numbers, is_moved: matches!(pair, Aligned::Moved(_)), ..Item::default() };
            match [0, 1].map(|side| numbers[side].map(|number| self.forest.part(lists[side], number))) {
                [Some(old), Some(new)] => item.edit = self.value([old, new]),
                [old, new] => item.value = old.or(new),
            }
            self.literals.extend(item.value);
            changed.extend((item.edit.is_some() || !item.stays()).then_some((row, item)));
        }
        if changed.is_empty() { Default::default() } else { context::add(self.forest, lists, aligned, changed) }
    }
}
