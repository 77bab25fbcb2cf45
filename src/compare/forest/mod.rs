//! Several versions of a file as owned trees in one buffer, from whose parts a patch or a merge makes another.
//!
//! A tree holds what an edit can set: no computed value, each shared value once with links to it, and a mark on each
//! count, offset and checksum. A content stays bytes until it is asked for.

mod equality;
mod leaves;
mod matching;
mod path;
mod record;
mod write;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::leaves::Leaf;
pub(crate) use self::matching::{Aligned, Matching, alignment};
pub(crate) use self::path::{Path, Step};
pub(crate) use self::record::{Input, InputError, Version, with_contents};
pub(crate) use self::write::unconverted;
use super::diff::scalar;
use crate::value::{Content, Entry, Kind, TextId, Tree, TreeBuf};

/// A value, by its place in a struct or an array. One that is in neither has an array to itself.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId {
    group: u32,
    index: u32,
}

#[derive(Copy, Clone, Default, PartialEq)]
pub(crate) struct Attributes {
    /// It follows from other values.
    pub(crate) is_derived: bool,
    /// It stands for the bytes that hold it.
    pub(crate) is_content: bool,
    /// Its parts are items with names.
    pub(crate) is_map: bool,
    /// The schema says how many items it has.
    pub(crate) is_fixed: bool,
    /// It was typed, and may leave out fields that have defaults.
    pub(crate) is_partial: bool,
}

#[derive(Copy, Clone, PartialEq, Eq)]
pub(crate) enum Form {
    Scalar,
    Link(NodeId),
    Struct,
    List,
}

/// A part of a struct or an array that is being made: its name or key, and its value.
pub(crate) type Part = (Option<TextId>, NodeId);

#[derive(Default)]
pub(crate) struct Forest {
    pub(crate) buf: TreeBuf<'static>,
    attributes: FxHashMap<NodeId, Attributes>,
    /// For each empty group that stands for a pointer, the value that it leads to.
    links: FxHashMap<usize, NodeId>,
    targets: FxHashSet<NodeId>,
    /// What stands for a target in the tree that is being made.
    forwards: FxHashMap<NodeId, NodeId>,
    /// The paths of the bytes that may be opened.
    holders: FxHashMap<NodeId, String>,
    /// The numbers that the names of enums were seen to have.
    symbols: FxHashSet<(TextId, i128)>,
    /// By group; 0 until it is needed.
    hashes: RefCell<Vec<u64>>,
}

impl Forest {
    fn entry(&self, node: NodeId) -> Entry {
        self.buf.groups[node.group as usize].entries[node.index as usize]
    }

    pub(crate) fn tree(&self, node: NodeId) -> Tree<'_> {
        self.buf.entry(node.group as usize, node.index as usize)
    }

    pub(crate) fn content(&self, node: NodeId) -> Content {
        self.entry(node).content
    }

    /// A field's name, or an item's key.
    pub(crate) fn name(&self, node: NodeId) -> Option<TextId> {
        self.entry(node).name
    }

    pub(crate) fn attributes(&self, node: NodeId) -> Attributes {
        self.attributes.get(&node).copied().unwrap_or_default()
    }

    pub(crate) fn mark(&mut self, node: NodeId, attributes: Attributes) {
        self.attributes.extend((attributes != Attributes::default()).then_some((node, attributes)));
    }

    pub(crate) fn form(&self, node: NodeId) -> Form {
        match self.content(node) {
            Content::Group(group) if self.buf.groups[group].is_array => Form::List,
            Content::Group(group) => self.links.get(&group).map_or(Form::Struct, |&target| Form::Link(target)),
            _ => Form::Scalar,
        }
    }

    pub(crate) fn parts(&self, node: NodeId) -> impl ExactSizeIterator<Item = NodeId> + Clone + use<> {
        let group = self.tree(node).identity().unwrap_or_default() as u32;
        (0..self.tree(node).len() as u32).map(move |index| NodeId { group, index })
    }

    /// `index` is below the number of its parts.
    pub(crate) fn part(&self, node: NodeId, index: usize) -> NodeId {
        NodeId { group: self.tree(node).identity().unwrap_or_default() as u32, index: index as u32 }
    }

    /// A struct's fields by their names.
    pub(crate) fn fields(&self, node: NodeId) -> Fields {
        const MOST_SEARCHED: usize = 16;
        let is_long = self.tree(node).len() > MOST_SEARCHED;
        Fields { node, index: is_long.then(|| self.parts(node).map(|part| (self.name(part), part)).collect()) }
    }

    pub(crate) fn bytes(&self, node: NodeId) -> Option<&[u8]> {
        self.tree(node).as_bytes()
    }

    pub(crate) fn may_open(&self, node: NodeId) -> bool {
        self.holders.contains_key(&node)
    }

    /// Whether a link leads to it.
    pub(crate) fn is_target(&self, node: NodeId) -> bool {
        self.targets.contains(&node)
    }

    /// A value that is in no struct or array.
    pub(crate) fn add(&mut self, content: Content) -> NodeId {
        let group = self.buf.add_group(true);
        self.push(group, None, content)
    }

    pub(crate) fn push(&mut self, group: usize, name: Option<TextId>, content: Content) -> NodeId {
        let entries = &mut self.buf.groups[group].entries;
        entries.reserve_exact(usize::from(entries.is_empty()));
        entries.push(Entry { name, content });
        NodeId { group: group as u32, index: entries.len() as u32 - 1 }
    }

    pub(crate) fn add_bytes(&mut self, bytes: Vec<u8>) -> NodeId {
        let content = self.buf.add_bytes(bytes);
        self.add(content)
    }

    /// Makes an empty group a link.
    pub(crate) fn aim(&mut self, link: usize, target: NodeId) {
        self.links.insert(link, target);
        self.targets.insert(target);
    }

    /// Keeps track of what takes the place of a value, to which a link is going to lead.
    pub(crate) fn expect_link_to(&mut self, target: NodeId) {
        self.targets.insert(target);
    }

    /// A struct or an array that takes the place of `like`. It is `like` itself if that has just these parts.
    pub(crate) fn assemble(&mut self, like: NodeId, parts: &[Part]) -> NodeId {
        if self.parts(like).eq(parts.iter().map(|part| part.1)) {
            return like;
        }
        let group = self.buf.add_group(self.form(like) == Form::List);
        for &(name, part) in parts {
            let node = self.push(group, name, self.content(part));
            self.supersede(part, node);
        }
        let node = self.add(Content::Group(group));
        self.supersede(like, node);
        node
    }

    /// Gives `new` the attributes of `old`, and the links that lead there.
    pub(crate) fn supersede(&mut self, old: NodeId, new: NodeId) {
        self.mark(new, self.attributes(old));
        self.forward(old, new);
    }

    /// Has the links to `old` lead to `new`.
    pub(crate) fn forward(&mut self, old: NodeId, new: NodeId) {
        if old != new && self.is_target(old) && self.resolve(new) != old {
            self.forwards.insert(old, new);
            self.targets.insert(new);
        }
    }

    pub(crate) fn resolve(&self, mut target: NodeId) -> NodeId {
        while let Some(&next) = self.forwards.get(&target) {
            target = next;
        }
        target
    }

    /// Starts on another tree.
    pub(crate) fn forget_forwards(&mut self) {
        self.forwards.clear();
    }

    /// Each value in `root`, and that itself.
    pub(crate) fn descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![root];
        std::iter::from_fn(move || waiting.pop().inspect(|&node| waiting.extend(self.parts(node))))
    }

    /// Whether it is text, or bytes that are, with no NUL.
    pub(crate) fn text(&self, node: NodeId) -> Option<&str> {
        let tree = self.tree(node);
        let is_text = |text: &&str| !text.contains('\0');
        tree.as_text().or_else(|| str::from_utf8(tree.as_bytes()?).ok()).filter(is_text)
    }

    /// Whether all are text of one kind, and the first has enough lines to be compared by those.
    pub(crate) fn have_lines(&self, nodes: &[NodeId]) -> bool {
        const FEWEST_LINES: usize = 3;
        let is_bytes = |node: NodeId| self.bytes(node).is_some();
        nodes.iter().all(|&node| is_bytes(node) == is_bytes(nodes[0]) && self.text(node).is_some())
            && self.text(nodes[0]).is_some_and(|text| text.lines().nth(FEWEST_LINES - 1).is_some())
    }

    /// A list of the lines of a text, each with its end.
    pub(crate) fn lines(&mut self, node: NodeId) -> NodeId {
        let text = self.text(node).unwrap_or_default().to_owned();
        let lines = Vec::from_iter(text.split_inclusive('\n').map(|line| self.buf.add_text(line)));
        let list = self.buf.add_list(lines);
        self.add(list)
    }

    /// The text, or the bytes if `like` is that, which has these lines.
    pub(crate) fn join(&mut self, lines: NodeId, like: NodeId) -> NodeId {
        let text = String::from_iter(self.tree(lines).parts().filter_map(Tree::as_text));
        let content =
            if self.bytes(like).is_some() { self.buf.add_bytes(text.into_bytes()) } else { self.buf.add_text(&text) };
        self.add(content)
    }

    /// A value for a message. Of long bytes or text, it is the part where `other` starts to differ.
    pub(crate) fn show(&self, node: Option<NodeId>, other: Option<NodeId>) -> String {
        const LONGEST: usize = 160;
        let Some(node) = node else { return "nothing".to_owned() };
        if self.form(node) == Form::Scalar {
            let other = other.map(|other| self.tree(other).kind());
            return scalar::show(&self.tree(node).kind(), other.as_ref());
        }
        let mut line = String::new();
        self.outline(node, &mut line, LONGEST);
        if line.len() > LONGEST {
            line = String::from_iter(line.chars().take(LONGEST)) + "…";
        }
        line
    }

    fn outline(&self, node: NodeId, line: &mut String, longest: usize) {
        let (open, close) = match self.form(node) {
            _ if line.len() > longest => return,
            Form::Scalar => return line.push_str(&self.show(Some(node), None)),
            Form::Link(target) => {
                line.push_str("a pointer to ");
                return self.outline(target, line, longest);
            }
            Form::Struct => ('{', '}'),
            Form::List => ('[', ']'),
        };
        line.push(open);
        for (index, part) in self.parts(node).enumerate().take(longest) {
            line.push_str(if index > 0 { ", " } else { "" });
            line.extend(self.tree(part).name().filter(|_| open == '{').into_iter().flat_map(|name| [name, ": "]));
            self.outline(part, line, longest);
        }
        line.push(close);
    }

    fn is_number(&self, node: NodeId) -> bool {
        self.form(node) == Form::Scalar
            && !matches!(self.tree(node).kind(), Kind::Text(_) | Kind::Bytes(_) | Kind::Null)
    }
}

/// Finds a struct's fields by name.
pub(crate) struct Fields {
    node: NodeId,
    index: Option<FxHashMap<Option<TextId>, NodeId>>,
}

impl Fields {
    pub(crate) fn get(&self, forest: &Forest, name: Option<TextId>) -> Option<NodeId> {
        match &self.index {
            Some(index) => index.get(&name).copied(),
            None => forest.parts(self.node).find(|&part| forest.name(part) == name),
        }
    }
}
