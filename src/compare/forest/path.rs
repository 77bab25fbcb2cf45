//! Paths in a forest's trees.

use std::fmt::Write;

use super::{Forest, Form, NodeId};
use crate::interp::push_name;
use crate::value::TextId;

/// The way from a root or an item to a value in it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Path(pub(crate) Vec<Step>);

#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Field(TextId),
    Item(usize),
    /// Of a text, from 0.
    Line(usize),
    /// Into bytes.
    Offset(usize),
}

impl Path {
    pub(crate) fn push(&mut self, step: Step) {
        self.0.push(step);
    }

    pub(crate) fn pop(&mut self) {
        self.0.pop();
    }

    pub(crate) fn join(&self, step: Step) -> Path {
        Path([&self.0[..], &[step]].concat())
    }

    pub(crate) fn depth(&self) -> u64 {
        self.0.len() as u64
    }

    pub(crate) fn text(&self, forest: &Forest) -> String {
        let mut path = String::new();
        for step in &self.0 {
            let start = if path.is_empty() { "_" } else { "" };
            match *step {
                Step::Field(name) => push_name(&mut path, forest.buf.text(name)),
                Step::Item(index) => _ = write!(path, "{start}[{index}]"),
                Step::Line(index) => _ = write!(path, "{start}[line {}]", index + 1),
                Step::Offset(offset) => _ = write!(path, "{start}[+0x{offset:X}]"),
            }
        }
        if path.is_empty() { "_root".to_owned() } else { path }
    }
}

impl Forest {
    /// The value at `path` in an item, or in its target if it is a link. The path ends early at unopened bytes.
    pub(crate) fn at(&self, item: NodeId, path: &Path) -> Option<NodeId> {
        path.0.iter().try_fold(self.follow(item), |node, step| match (*step, self.form(node)) {
            _ if self.may_open(node) => Some(node),
            (Step::Field(name), Form::Struct) => self.parts(node).find(|&part| self.name(part) == Some(name)),
            (Step::Item(index), Form::List) if index < self.tree(node).len() => Some(self.part(node, index)),
            _ => None,
        })
    }

    /// A link's target, or any other value itself.
    pub(crate) fn follow(&self, node: NodeId) -> NodeId {
        if let Form::Link(target) = self.form(node) { target } else { node }
    }
}
