//! Getting at fields, items and targets, and reading them if they are not at hand.

use super::arena::{ArrayId, Cursor, FaultId, FrameId, Site};
use super::{Datum, Machine, Node, Selected, Val};
use crate::ir::{Expr, Role, ShapeKind, Symbol};

/// Whether a value that has to be read is remembered for next time. Expressions keep what they
/// read; a walk through the whole tree does not.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(crate) enum Keep {
    Yes,
    No,
}

/// A field or an item.
#[derive(Copy, Clone)]
pub(crate) struct Child {
    /// As it stands in its parent: perhaps a link.
    pub(crate) stored: Node,
    /// With all links followed.
    pub(crate) node: Node,
    pub(crate) site: Site,
    /// It was reached through a pointer or a computed field, so it may be met again inside itself.
    pub(crate) jumped: bool,
}

impl Child {
    /// A value that no link leads to.
    pub(crate) fn at(node: Node, site: Site) -> Child {
        Child { stored: node, node, site, jumped: false }
    }
}

impl<'a> Machine<'a, '_> {
    /// A struct's field, with links not followed.
    #[inline]
    pub(crate) fn field(&mut self, frame: FrameId, index: u32, keep: Keep) -> Node {
        let node = self.arena[self.arena.slot(frame, index)];
        match node.val {
            Val::Unread | Val::Reading => self.unread_field(frame, index, keep),
            _ => node,
        }
    }

    fn unread_field(&mut self, frame: FrameId, index: u32, keep: Keep) -> Node {
        if keep == Keep::Yes && self.compute(frame, index) {
            return self.arena[self.arena.slot(frame, index)];
        }
        self.read_field(frame, index, keep)
    }

    /// Reads a field whose slot is not filled.
    pub(super) fn read_field(&mut self, frame: FrameId, index: u32, keep: Keep) -> Node {
        let record = &self.arena[frame];
        let field = &self.program[record.id].fields[index as usize];
        let site = self.field_site(frame, index);
        let slot = self.arena.slot(frame, index);
        let cursor = match (field.role, field.offset) {
            _ if matches!(self.arena[slot].val, Val::Reading) => {
                let fault = self.fault(&site, format!("`{}` is needed while it is itself being read", field.name));
                return self.failed(fault);
            }
            (Role::Param, _) => return Node::bare(Val::Null),
            (Role::Lazy, _) => self.cursor_of_lazy(self.arena[slot], &site),
            (Role::Stored, Some(offset)) if record.view => Cursor::at(record.start + offset),
            (Role::Stored, _) => {
                let fault = self.fault(&site, format!("`{}` is needed before it has been read", field.name));
                return self.failed(fault);
            }
        };
        if keep == Keep::Yes {
            self.arena[slot].val = Val::Reading;
        }
        let read = self.nested(&site, |this| Ok(this.read_at(cursor, field.shape, &site)));
        let mut node = read.unwrap_or_else(|fault| {
            let start = if field.role == Role::Stored { cursor.position() } else { self.arena[frame].start };
            let place = Node { buffer: self.arena[site.stream].buffer, start, end: start, ..Node::bare(Val::Null) };
            let fault = self.moved_to(fault, &site, &place);
            self.failed(fault)
        });
        if field.optional && matches!(node.val, Val::Null) {
            node.val = Val::Absent;
        }
        if keep == Keep::Yes {
            self.arena.fill(frame, index, node);
        }
        node
    }

    /// An array's item, with links not followed. `index` must be below the length.
    #[inline]
    pub(crate) fn item(&mut self, array: ArrayId, index: u64, keep: Keep) -> Node {
        if let Some(node) = self.arena[array].at_hand(index) {
            return node;
        }
        let node = self.reread_item(array, index);
        if keep == Keep::Yes {
            self.keep_item(array, index, node);
        }
        node
    }

    /// The value that a link leads to, and any other value itself.
    #[inline]
    pub(crate) fn follow(&mut self, mut node: Node, keep: Keep) -> Node {
        while let Val::Link(id) = node.val {
            let link = self.arena[id].clone();
            node = match link.target.val {
                Val::Unread if keep == Keep::No => self.open(&node, link.stored, &link.site),
                Val::Unread => {
                    self.arena[id].target.val = Val::Reading;
                    let target = self.open(&node, link.stored, &link.site);
                    self.arena[id].target = target;
                    self.arena.changed(link.born);
                    target
                }
                Val::Reading => {
                    let fault = self.fault(&link.site, "this value is needed while it is itself being read");
                    self.failed(fault)
                }
                _ => link.target,
            };
        }
        node
    }

    /// What a link leads to, which may be another link.
    pub(crate) fn follow_once(&mut self, node: Node) -> Node {
        let Val::Link(id) = node.val else { return node };
        let link = self.arena[id].clone();
        if matches!(link.target.val, Val::Unread) { self.open(&node, link.stored, &link.site) } else { link.target }
    }

    /// The value for an expression to use, or the error that it is.
    #[inline]
    pub(crate) fn need(&mut self, node: Node) -> Result<Node, FaultId> {
        let node = self.follow(node, Keep::Yes);
        match node.val {
            Val::Fault(fault) | Val::Skipped(fault) => Err(fault),
            _ => Ok(node),
        }
    }

    /// Where a struct or an array was read.
    pub(crate) fn site_of(&self, node: &Node) -> Option<Site> {
        match node.val {
            Val::Struct(frame) => Some(self.arena[frame].site),
            Val::Array(array) => Some(self.arena[array].site),
            _ => None,
        }
    }

    /// How many fields or items a value has, hidden ones included.
    #[inline]
    pub(crate) fn child_count(&self, node: &Node) -> u64 {
        match node.val {
            Val::Struct(frame) => self.program[self.arena[frame].id].fields.len() as u64,
            Val::Array(array) => self.arena[array].length,
            Val::Owned(id) => {
                if let Datum::Map(entries) = &self.arena[id] {
                    entries.len() as u64
                } else {
                    0
                }
            }
            _ => 0,
        }
    }

    /// A field or an item, unless it is a field that is absent or was never reached.
    #[inline]
    pub(crate) fn child(&mut self, parent: &Node, index: u64, keep: Keep) -> Option<Child> {
        let child = self.stored_child(parent, index, keep)?;
        let node = self.follow(child.stored, keep);
        let gone = matches!(parent.val, Val::Struct(_)) && matches!(node.val, Val::Absent | Val::Skipped(_));
        (!gone).then(|| self.shown(Child { node, ..child }))
    }

    /// Any field or item, with links not followed.
    #[inline]
    pub(super) fn stored_child(&mut self, parent: &Node, index: u64, keep: Keep) -> Option<Child> {
        let (stored, site, computed) = match parent.val {
            Val::Struct(frame) => {
                let field = &self.program[self.arena[frame].id].fields[index as usize];
                let stored = self.field(frame, index as u32, keep);
                (stored, self.field_site(frame, index as u32), field.role != Role::Stored)
            }
            Val::Array(array) => {
                let computed = self.are_items_computed(array);
                (self.item(array, index, keep), Site { array, index, ..self.arena[array].site }, computed)
            }
            Val::Owned(id) => {
                let Datum::Map(entries) = &self.arena[id] else { return None };
                let site = (parent.home != FrameId::NONE).then(|| self.inside(parent.home))?;
                let stored = self.store(Datum::from(&entries[index as usize].1), &site);
                (Node { home: parent.home, ..stored.unwrap_or_else(|fault| self.failed(fault)) }, site, false)
            }
            _ => return None,
        };
        Some(Child { stored, node: stored, site, jumped: computed || self.pointer_in(&stored).is_some() })
    }

    #[inline]
    pub(super) fn are_items_computed(&self, array: ArrayId) -> bool {
        self.array_shape(array).is_none_or(|array| self.program[array.item].size == Some(0))
    }

    /// A struct's field, even one that is hidden, absent or padding.
    pub(crate) fn any_field(&mut self, frame: FrameId, index: u32, keep: Keep) -> Child {
        let stored = self.field(frame, index, keep);
        let is_stored = self.program[self.arena[frame].id].fields[index as usize].role == Role::Stored;
        let jumped = !is_stored || self.pointer_in(&stored).is_some();
        let node = self.follow(stored, keep);
        self.shown(Child { stored, node, site: self.field_site(frame, index), jumped })
    }

    /// The slot of the pointer that a stored value is, if it is one.
    #[inline]
    pub(crate) fn pointer_in(&self, stored: &Node) -> Option<Node> {
        let mut node = *stored;
        while let Val::Link(id) = node.val {
            if matches!(self.program[node.shape].kind, ShapeKind::Pointer(_)) {
                return Some(Node { shape: node.shape, ..self.arena[id].stored });
            }
            node = self.arena[id].stored;
        }
        None
    }

    /// A struct's field and its site, by name, looking into inline fields too.
    pub(crate) fn find_field(&mut self, frame: FrameId, name: &Symbol) -> Result<Option<(Node, Site)>, FaultId> {
        let def = &self.program[self.arena[frame].id];
        if let Some(&index) = def.slots.get(&name.hash) {
            return Ok(Some((self.field(frame, index, Keep::Yes), self.field_site(frame, index))));
        }
        for (index, _) in (0..).zip(&def.fields).filter(|(_, field)| field.inline) {
            let inline = self.field(frame, index, Keep::Yes);
            let inline = self.need(inline)?;
            if let Val::Struct(_) | Val::Array(_) = inline.val
                && let Some(Selected::Part(node, site)) =
                    self.nested(&self.inside(frame), |this| this.select_named(&Datum::Node(inline), name))?
            {
                return Ok(Some((node, site)));
            }
        }
        Ok(None)
    }

    /// What an array's `key` or `name` gives for one of its items.
    pub(crate) fn label(&mut self, label: &Expr, item: Node, site: &Site) -> Result<String, FaultId> {
        let value = self.with_local(Datum::Node(item), |this| this.eval(label, site))?;
        // Labels are kept, to tell them apart, so each byte counts as a value.
        let label = self.display_whole(&value, site)?;
        self.spend(label.len() as u64, site).map(|()| label)
    }

    /// The place of the first item that a map calls `name`.
    pub(crate) fn find_entry(&mut self, array: ArrayId, name: &str) -> Result<Option<u64>, FaultId> {
        let Some(label) = self.array_shape(array).and_then(|shape| shape.name.as_ref()) else { return Ok(None) };
        let uses_item = label.any(&mut |expr| matches!(expr, Expr::Local(_)));
        for index in 0..self.arena[array].length {
            let site = Site { array, index, ..self.arena[array].site };
            self.spend(1, &site)?;
            let item = if uses_item { self.item(array, index, Keep::Yes) } else { Node::bare(Val::Null) };
            let item = self.follow(item, Keep::Yes);
            if self.label(label, item, &site).is_ok_and(|found| found == name) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
