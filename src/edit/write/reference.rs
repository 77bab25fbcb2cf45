//! Pointers that a `$ref` aims at a value which is written, or kept, in another place.

use rustc_hash::FxHashMap;

use super::{Wanted, Writer};
use crate::edit::area::Area;
use crate::edit::reference::steps;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::content_of;
use crate::edit::tree::{Tree, TreeId};
use crate::interp::{Fact, Node, Reading, Site, Val};
use crate::ir::{Extent, Length, Pointer, ShapeId, ShapeKind};
use crate::value::Value;

/// What has become of each part of the tree. It is kept only if the tree has a `$ref`.
#[derive(Default)]
pub(in crate::edit) struct Referents<'a> {
    /// What paths start from. With none, they name the original's values.
    root: Option<Tree<'a>>,
    kept: FxHashMap<TreeId, (Value<'a>, Node)>,
    written: FxHashMap<TreeId, (Area, Node)>,
    pending: Vec<(&'a Pointer, Reading, Tree<'a>)>,
}

/// The value that a path names.
pub(in crate::edit) struct Referent<'a> {
    /// The bytes that a pointer to it leads to.
    area: Area,
    /// As expressions are to see it.
    node: Node,
    pub(in crate::edit) old: Option<Value<'a>>,
}

impl<'a> Referents<'a> {
    pub(in crate::edit) fn start_from(&mut self, root: Tree<'a>) {
        self.root = Some(root).filter(|root| root.may_hold("$ref"));
    }

    /// Notes that a part of the tree is an old value, which is now `node`.
    pub(in crate::edit) fn keep(&mut self, tree: Tree, old: Value<'a>, node: Node) {
        self.kept.extend(self.root.map(|_| (tree.id(), (old, node))));
    }
}

impl<'a> Writer<'a> {
    /// Notes where a part of the tree was written, from `start` to the cursor.
    pub(super) fn note_referent(&mut self, id: ShapeId, site: &Site, wanted: Wanted, node: Node, start: u64) {
        use ShapeKind::*;
        let (Some(_), Wanted::Given(tree)) = (self.referents.root, wanted) else { return };
        let area = self.cursor(site);
        let is_elsewhere = node.buffer != area.buffer || self.run(|machine| machine.pointer_in(&node)).is_some();
        let only_wraps = matches!(
            self.program[id].kind,
            At { .. } | Offset { .. } | Aligned { .. } | If { .. } | Switch(_) | Checked { .. } | Endian { .. }
        );
        if !is_elsewhere && !only_wraps {
            self.referents.written.insert(tree.id(), (area.part(start, area.end), node));
        }
    }

    /// The value at a path of the tree. Where the tree leaves it out, the path goes on in the original.
    pub(in crate::edit) fn referent(&self, path: &str) -> Option<Referent<'a>> {
        let Referents { root, kept, written, .. } = &self.referents;
        let known = |tree: Tree| kept.get(&tree.id()).copied();
        let mut steps = steps(path)?;
        steps.reverse();
        let own = |value: Value<'a>| (value, value.child.node);
        let start = (*root, root.map_or(Some(own(self.document.root())), known));
        let ((mut tree, mut old), mut followed) = (start, Vec::new());
        loop {
            if let Some(link) = tree.filter(|tree| tree.reference().is_some()) {
                if followed.contains(&link.id()) {
                    return None;
                }
                followed.push(link.id());
                steps.extend(self::steps(link.reference()?)?.into_iter().rev());
                (tree, old) = start;
                continue;
            }
            let Some(step) = steps.pop() else { break };
            let is_listed = tree.is_some_and(Tree::is_list);
            tree = tree.and_then(|tree| step.in_tree(tree));
            old = match tree {
                Some(tree) if written.contains_key(&tree.id()) => None,
                None if is_listed => None,
                _ => tree.and_then(known).or_else(|| step.in_value(old?.0).map(own)),
            };
        }
        if let Some(&(area, node)) = tree.and_then(|tree| written.get(&tree.id())) {
            return Some(Referent { area, node, old: None });
        }
        let (old, node) = old.filter(|_| !tree.is_some_and(Tree::is_null))?;
        let place = old.found().unwrap_or(old).child.node;
        let area = Some(Area::of(&place)).filter(|_| place.has_bytes() && !matches!(place.val, Val::Null))?;
        let prefix = match &self.program.shape(place.shape).map(|shape| &shape.kind) {
            Some(ShapeKind::Window(window)) => match window.extent {
                Extent::Prefix(prefix) => {
                    self.program[prefix].size.unwrap_or(u64::from(area.len().max(1).ilog2() / 7 + 1))
                }
                _ => 0,
            },
            _ => 0,
        };
        Some(Referent { area: area.part(area.start.saturating_sub(prefix), area.end), node, old: Some(old) })
    }

    /// Puts off aiming a pointer until all is written, and gives what expressions see of its target meanwhile.
    pub(super) fn refer(&mut self, pointer: &'a Pointer, slot: Reading, tree: Tree<'a>) -> Node {
        self.referents.pending.push((pointer, slot, tree));
        let known = tree.reference().and_then(|path| self.referent(path));
        known.map_or(Node::bare(Val::Reading), |referent| referent.node)
    }

    pub(super) fn aim_pointers(&mut self) -> Result<()> {
        for (pointer, slot, tree) in std::mem::take(&mut self.referents.pending) {
            let path = tree.reference().unwrap_or_default();
            let Referent { area, node, .. } = self.referent(path).ok_or_else(|| {
                let refusal = Refusal::new(format!("it refers to `{path}`, and no value with bytes is there"));
                self.refuse(&slot.site, Wanted::Given(tree), refusal.with_help("a path looks like `items[1].next`"))
            })?;
            let node = self.run(|machine| machine.follow(node, crate::interp::Keep::Yes));
            let (buffer, start, end) = (area.buffer, area.start, area.end);
            let target = Reading { shape: pointer.target, node, buffer, start, end, ..slot };
            if self.is_index(pointer, &slot.site) {
                self.aim_into_table(pointer, slot, area, tree)?;
            } else {
                self.journal.facts.push(Fact { outer: slot, inner: Some(target), opened: true });
            }
            // The count or the size that the pointer reads its target with follows that target.
            let has_length = match (&self.program[pointer.target].kind, node.val) {
                (ShapeKind::Array(array), Val::Array(_)) => matches!(array.length, Length::Count(_)),
                (ShapeKind::Window(window), Val::Bytes { .. } | Val::Text { .. } | Val::Owned(_)) => {
                    matches!(window.extent, Extent::Size(_)) && content_of(self.program, window).is_some()
                }
                _ => false,
            };
            self.journal.facts.extend(has_length.then_some(Fact { outer: target, inner: None, opened: false }));
        }
        Ok(())
    }
}
