//! The first scalars of an item, by which it is told from others.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::equality::mix;
use super::{Forest, Form, NodeId, Path, Step};

const MOST_LEAVES: usize = 32;
/// So many structs and arrays are looked into.
const MOST_GROUPS: usize = 16;
/// Longer text or bytes are left out.
const LONGEST: usize = 200;

#[derive(Clone)]
pub(crate) struct Leaf {
    /// From the item; empty for the item itself.
    pub(crate) path: Path,
    pub(crate) node: NodeId,
}

impl Forest {
    /// Its scalars, breadth first, without derived values and contents. A link has those of its target.
    pub(crate) fn leaves(&self, item: NodeId) -> Vec<Leaf> {
        let (mut leaves, mut waiting) = (Vec::new(), VecDeque::new());
        let mut visit = |path: Path, node: NodeId, waiting: &mut VecDeque<_>| {
            let (tree, attributes) = (self.tree(node), self.attributes(node));
            let length = tree.as_bytes().or(tree.as_text().map(str::as_bytes)).map_or(0, <[u8]>::len);
            match self.form(node) {
                _ if attributes.is_derived || attributes.is_content || self.may_open(node) || length > LONGEST => {}
                Form::Scalar if leaves.len() < MOST_LEAVES => leaves.push(Leaf { path, node }),
                Form::Struct | Form::List => waiting.push_back((path, node)),
                Form::Scalar | Form::Link(_) => {}
            }
        };
        visit(Path::default(), self.follow(item), &mut waiting);
        for _ in 0..MOST_GROUPS {
            let Some((path, holder)) = waiting.pop_front() else { break };
            let is_struct = self.form(holder) == Form::Struct;
            for (index, node) in self.parts(holder).enumerate().take(MOST_LEAVES) {
                let step = self.name(node).filter(|_| is_struct).map_or(Step::Item(index), Step::Field);
                visit(path.join(step), node, &mut waiting);
            }
        }
        leaves
    }

    /// A hash of a leaf's path and value.
    pub(crate) fn feature(&self, leaf: &Leaf) -> u64 {
        mix(FxBuildHasher.hash_one(&leaf.path), self.hash_scalar(leaf.node, true))
    }
}
