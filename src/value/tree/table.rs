//! Building a tree whose source is CSV, so that a complaint about a value points at its cell.

use super::{Content, Entry, Spans, TextId, Tree, TreeBuf};
use crate::error::source::Span;
use crate::interp::with_stack;

/// A value with its name, if it is a map's, and with where each is written.
#[derive(Copy, Clone)]
pub(crate) struct Placed {
    pub(crate) name: Option<(TextId, Span)>,
    pub(crate) content: Content,
    pub(crate) span: Span,
}

impl Placed {
    pub(crate) fn new(content: Content, span: Span) -> Placed {
        Placed { name: None, content, span }
    }

    fn spans(&self) -> Spans {
        let key = self.name.map_or(self.span, |(_, span)| span);
        Spans { key: [key.start, key.end], value: [self.span.start, self.span.end] }
    }
}

impl<'s> TreeBuf<'s> {
    pub(crate) fn of_table(source: &'s str) -> Self {
        TreeBuf { source, is_table: true, ..TreeBuf::default() }
    }

    pub(crate) fn place_root(&mut self, root: Placed) {
        (self.root.content, self.root_spans) = (root.content, root.spans());
    }

    pub(crate) fn add_placed(&mut self, is_array: bool, parts: &[Placed]) -> Content {
        let entry = |part: &Placed| Entry { name: part.name.map(|(name, _)| name), content: part.content };
        self.add_entries(is_array, parts.iter().map(entry).collect(), parts.iter().map(Placed::spans).collect())
    }

    /// An item of a list that says nothing, as an error with nothing found does.
    pub(crate) fn add_left_out(&mut self) -> Content {
        self.add_map([("$error", Content::Null)])
    }

    /// A copy of a tree that was read from JSON.
    pub(crate) fn add_json(&mut self, tree: Tree, depth: u64) -> Content {
        match (tree.content(), tree.as_text()) {
            (_, Some(text)) => self.add_text(text),
            (Content::Group(_), _) => {
                let mut copy = |part: Tree| {
                    let name = part.name().map(|name| self.intern(name));
                    Entry { name, content: with_stack(depth, || self.add_json(part, depth + 1)) }
                };
                let entries = tree.parts().map(&mut copy).collect();
                self.add_entries(tree.is_list(), entries, Box::default())
            }
            (scalar, _) => scalar,
        }
    }
}

impl Tree<'_> {
    /// Whether it is a part of a tree that was read from CSV.
    pub(crate) fn is_table(self) -> bool {
        self.buf.is_table
    }

    /// Whether it is an item that such a table has no column for.
    pub(crate) fn is_left_out(self) -> bool {
        self.is_table() && self.len() == 1 && self.get("$error").is_some_and(Tree::is_null)
    }
}
