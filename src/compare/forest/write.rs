//! Writes a tree of a forest as an edit of a file, and checks that the result has just its values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Forest, Form, InputError, NodeId, Path, Step, Version};
use crate::edit::Edited;
use crate::error::Error;
use crate::stack::with_stack;
use crate::value::{Content, Entry, TreeBuf};

/// How a file differs from a tree.
#[derive(Default)]
pub(crate) struct Mismatch {
    /// The first value that is another: its path, and what the tree and the file have.
    pub(crate) first: Option<(String, [Option<NodeId>; 2])>,
    /// How many derived values are.
    pub(crate) derived: usize,
}

/// The warning where a file of the layout `to` gets bytes from `source`.
pub(crate) fn unconverted(source: &str, from: &str, to: &str) -> String {
    format!("{source} has the layout {from}, and what it gives as bytes is not converted to {to}")
}

impl Forest {
    /// The file `like` with the values of `root`.
    pub(crate) fn write(&mut self, root: NodeId, like: &Version) -> Result<Edited, InputError> {
        let mut copier = Copier::new(self);
        let content = copier.copy(root);
        let Copier { mut out, links, paths, entered, .. } = copier;
        out.set_root(content);
        for (group, target, own) in links {
            let help = "keep that value, or aim the pointer at another".to_owned();
            let lost = || Error::usage(format!("{} would lead to a value that is gone", own.text(self)), help);
            let path = paths.get(&self.resolve(target)).ok_or_else(|| like.error(lost()))?;
            let entry = Entry { name: Some(out.intern("$ref")), content: out.add_text(path) };
            out.groups[group].entries.push(entry);
        }
        let (input, mut after) = (&like.input, like.becomes(&[], entered));
        after.input.options.layout = Some(like.layout()?);
        let edited = input.schema.revise(&out, input.bytes, [&like.options(), &after.options()]);
        let edited = edited.map_err(|error| like.error(error))?;
        drop(out);
        let written = self.record(&mut after.with_bytes(&edited.bytes))?;
        if let Some((path, [wanted, found])) = self.mismatch([root, written]).first {
            let (found, wanted) = (self.show(found, wanted), self.show(wanted, found));
            let help = "it may share its bytes with another value that changes".to_owned();
            return Err(like.error(Error::usage(format!("{path}: it would read back as {found}, not {wanted}"), help)));
        }
        Ok(edited)
    }

    /// Items with keys may come in any order, since an edit may sort them.
    pub(crate) fn mismatch(&self, roots: [NodeId; 2]) -> Mismatch {
        let mut check = Check::new(self);
        check.value(roots);
        let Check { mut found, links, counterparts, .. } = check;
        for (path, links, [wanted, target]) in links {
            // A target that several pointers share may have its home at another of them.
            let wanted = self.resolve(wanted);
            if counterparts.get(&wanted) != Some(&target) && !self.are_equal([wanted, target], &|_, _| true) {
                found.first.get_or_insert((path.text(self), links.map(Some)));
            }
        }
        found
    }
}

/// Makes the tree that an edit takes.
struct Copier<'c> {
    forest: &'c Forest,
    out: TreeBuf<'static>,
    path: Path,
    /// The same with numbers for the entries of maps, as contents are known by.
    numbered: Path,
    paths: FxHashMap<NodeId, String>,
    /// Each link's group in `out`, its target and its path.
    links: Vec<(usize, NodeId, Path)>,
    entered: FxHashSet<String>,
}

impl<'c> Copier<'c> {
    fn new(forest: &'c Forest) -> Self {
        let (out, path, numbered, paths, links, entered) = Default::default();
        Copier { forest, out, path, numbered, paths, links, entered }
    }

    fn copy(&mut self, node: NodeId) -> Content {
        let (forest, attributes) = (self.forest, self.forest.attributes(node));
        self.paths.extend(forest.is_target(node).then(|| (node, self.path.text(forest))));
        self.entered.extend(attributes.is_content.then(|| self.numbered.text(forest)));
        let form = forest.form(node);
        if form == Form::Scalar {
            return self.scalar(node);
        }
        let group = self.out.add_group(form == Form::List);
        if let Form::Link(target) = form {
            self.links.push((group, target, self.path.clone()));
        }
        let mut entries = Vec::with_capacity(forest.tree(node).len());
        for (index, part) in forest.parts(node).enumerate() {
            let name = forest.name(part).filter(|_| form == Form::Struct);
            self.path.push(name.map_or(Step::Item(index), Step::Field));
            self.numbered.push(name.filter(|_| !attributes.is_map).map_or(Step::Item(index), Step::Field));
            let content = with_stack(self.path.depth(), || self.copy(part));
            entries.push(Entry { name: name.map(|name| self.out.intern(forest.buf.text(name))), content });
            self.path.pop();
            self.numbered.pop();
        }
        self.out.groups[group].entries = entries;
        Content::Group(group)
    }

    fn scalar(&mut self, node: NodeId) -> Content {
        let (buf, out) = (&self.forest.buf, &mut self.out);
        match self.forest.content(node) {
            Content::Flags(flags) => {
                let (names, rest) = &buf.flags[flags];
                let names = Vec::from_iter(names.iter().map(|&name| out.add_text(buf.text(name))));
                out.add_list(names.into_iter().chain((*rest != 0).then(|| Content::integer(*rest))))
            }
            Content::Error(_) => out.add_map([("$error", Content::Null)]),
            digits @ Content::Decimal(..) => digits,
            _ => out.add_scalar(self.forest.tree(node).kind()),
        }
    }
}

struct Check<'c> {
    forest: &'c Forest,
    path: Path,
    found: Mismatch,
    /// Each pair of links: where they are, they, and their targets.
    links: Vec<(Path, [NodeId; 2], [NodeId; 2])>,
    counterparts: FxHashMap<NodeId, NodeId>,
}

impl<'c> Check<'c> {
    fn new(forest: &'c Forest) -> Self {
        let (path, found, links, counterparts) = Default::default();
        Check { forest, path, found, links, counterparts }
    }

    fn value(&mut self, both @ [wanted, found]: [NodeId; 2]) {
        let forest = self.forest;
        self.counterparts.extend(forest.is_target(wanted).then_some((wanted, found)));
        let attributes = both.map(|node| forest.attributes(node));
        let target = |node: NodeId| if let Form::Link(target) = forest.form(node) { Some(target) } else { None };
        if both.iter().any(|&node| target(node).is_some()) {
            return self.links.push((self.path.clone(), both, both.map(|node| target(node).unwrap_or(node))));
        }
        match forest.are_equal_leaves(both, &|_, _| true) {
            Some(true) => {}
            // The edit has checked a content that sorting gave another path.
            Some(false) if attributes[0].is_content != attributes[1].is_content => {}
            Some(false) if attributes.iter().any(|attributes| attributes.is_derived) => self.found.derived += 1,
            None if forest.form(wanted) == Form::Struct => {
                let [wanteds, founds] = both.map(|node| forest.fields(node));
                let extra = forest.parts(found).filter(|&part| wanteds.get(forest, forest.name(part)).is_none());
                let extra = extra.filter(|_| !attributes[0].is_partial);
                for name in forest.parts(wanted).chain(extra).filter_map(|part| forest.name(part)) {
                    self.part(Step::Field(name), [&wanteds, &founds].map(|fields| fields.get(forest, Some(name))));
                }
            }
            None if forest.tree(wanted).len() == forest.tree(found).len() => {
                let keys = forest.keys(found);
                for (index, item) in forest.parts(wanted).enumerate() {
                    let at = forest.name(item).and_then(|key| *keys.get(&key)?).unwrap_or(index);
                    self.part(Step::Item(index), [Some(item), Some(forest.part(found, at))]);
                }
            }
            _ => self.differ(both.map(Some)),
        }
    }

    fn part(&mut self, step: Step, both: [Option<NodeId>; 2]) {
        self.path.push(step);
        match both {
            [Some(wanted), Some(found)] => with_stack(self.path.depth(), || self.value([wanted, found])),
            _ if both.iter().flatten().any(|&node| self.forest.attributes(node).is_derived) => {}
            _ => self.differ(both),
        }
        self.path.pop();
    }

    fn differ(&mut self, both: [Option<NodeId>; 2]) {
        self.found.first.get_or_insert_with(|| (self.path.text(self.forest), both));
    }
}
