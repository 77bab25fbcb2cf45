//! The one way through a value's fields and items. Every walk over decoded data is a loop on it:
//!
//! ```text
//! let mut level = traversal.enter(machine, &parent, 0..u64::MAX)?;
//! while let Some((index, child)) = traversal.next(machine, &mut level) { /* perhaps enter the child */ }
//! traversal.leave(machine, level);
//! ```

use std::ops::Range;

use super::arena::Mark;
use super::{Child, Keep, Machine, Node, Trail, Val, with_stack};
use crate::ir::{Field, Program, Role, ShapeId, ShapeKind};

/// Which of a struct's fields are met. All items of an array are.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(crate) enum Visible {
    /// Those that the JSON form shows.
    Shown,
    /// Those whose errors count: the shown ones, and hidden ones that are stored or have a check.
    Checked,
    /// Those that read bytes, even if they are hidden, absent or padding.
    Stored,
    /// The stored ones and the shown ones.
    All,
}

/// What becomes of a value that is met again.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(crate) enum Cycles {
    /// Inside itself, it is a [`Val::Ref`]. Each child also counts against the limits.
    Cut,
    /// Nothing: the caller goes by identities of its own.
    Uncut,
}

/// How long a child's records stay in the arena.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(crate) enum Lifetime {
    /// Until the next child, so that memory stays constant.
    Visit,
    /// Until the caller cuts the arena back.
    Scope,
    /// As long as its parent, which caches it.
    Parent,
}

/// What a visitor wants next.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Go on, into this value if it holds others.
    Continue,
    /// Go on after this value, and leave what it holds unread.
    Skip,
    /// End the visit.
    Stop,
}

#[derive(Clone)]
pub(crate) struct Traversal {
    pub(crate) trail: Trail,
    visible: Visible,
    cycles: Cycles,
    lifetime: Lifetime,
    /// Where fields that read bytes are visible for one visit: the pointers, windows and checks that led to the last
    /// child, each with its own bytes.
    pub(crate) links: Vec<Node>,
}

/// How far a traversal is through one value's children.
pub(crate) struct Level {
    parent: Node,
    /// The children to come. A struct's are counted with its hidden fields.
    pub(crate) indexes: Range<u64>,
    mark: Option<Mark>,
    jumped: bool,
}

impl Visible {
    #[inline]
    fn includes(self, program: &Program, field: &Field) -> bool {
        let is_shown = field.shown || field.inline;
        match self {
            Visible::Shown => is_shown,
            Visible::Checked => is_shown || is_checked_unseen(program, field),
            Visible::Stored => program.reads_bytes(field),
            Visible::All => is_shown || program.reads_bytes(field),
        }
    }
}

impl Traversal {
    pub(crate) fn new(visible: Visible, cycles: Cycles, lifetime: Lifetime) -> Traversal {
        Traversal { trail: Trail::default(), visible, cycles, lifetime, links: Vec::new() }
    }

    /// Starts on the children in `range`. None where the value has no children at all.
    #[inline]
    pub(crate) fn enter(&mut self, machine: &Machine, parent: &Child, range: Range<u64>) -> Option<Level> {
        let count = Some(machine.child_count(&parent.node)).filter(|&count| count > 0)?;
        if self.cycles == Cycles::Cut {
            self.trail.enter(machine, &parent.node, &parent.site);
        }
        Some(Level { parent: parent.node, indexes: range.start..range.end.min(count), mark: None, jumped: false })
    }

    #[inline]
    pub(crate) fn leave(&mut self, machine: &mut Machine, mut level: Level) {
        self.end_visit(machine, &mut level);
        if self.cycles == Cycles::Cut {
            self.trail.leave();
        }
    }

    /// The next visible child, with its index.
    #[inline]
    pub(crate) fn next(&mut self, machine: &mut Machine, level: &mut Level) -> Option<(u64, Child)> {
        self.next_of(machine, level, |_| true)
    }

    /// The same, but fields and items are left unread unless their shape `is_wanted`.
    #[inline]
    pub(super) fn next_of(
        &mut self,
        machine: &mut Machine,
        level: &mut Level,
        is_wanted: impl Fn(ShapeId) -> bool,
    ) -> Option<(u64, Child)> {
        loop {
            self.end_visit(machine, level);
            let index = level.indexes.next()?;
            match level.parent.val {
                Val::Struct(frame) => {
                    let field = &machine.program[machine.arena[frame].id].fields[index as usize];
                    if !self.visible.includes(machine.program, field) || !is_wanted(field.shape) {
                        continue;
                    }
                }
                Val::Array(array) if machine.array_shape(array).is_some_and(|array| !is_wanted(array.item)) => {
                    return None;
                }
                _ => {}
            }
            level.mark = (self.lifetime == Lifetime::Visit).then(|| machine.arena.mark());
            let Some(child) = self.read(machine, &level.parent, index) else { continue };
            level.jumped = child.jumped;
            let child = if self.cycles == Cycles::Cut { self.trail.admit(machine, child) } else { child };
            self.trail.jumps += u32::from(level.jumped);
            return Some((index, child));
        }
    }

    /// The same, but whatever the traversal's lifetime, the parent does not cache the child.
    pub(super) fn next_uncached(
        &mut self,
        machine: &mut Machine,
        level: &mut Level,
        is_wanted: impl Fn(ShapeId) -> bool,
    ) -> Option<(u64, Child)> {
        let lifetime = std::mem::replace(&mut self.lifetime, Lifetime::Scope);
        let next = self.next_of(machine, level, is_wanted);
        self.lifetime = lifetime;
        next
    }

    #[inline]
    fn read(&mut self, machine: &mut Machine, parent: &Node, index: u64) -> Option<Child> {
        let keep = if self.lifetime == Lifetime::Parent { Keep::Yes } else { Keep::No };
        if matches!(self.visible, Visible::Shown | Visible::Checked) {
            return machine.child(parent, index, keep);
        }
        let child = machine.stored_child(parent, index, keep)?;
        let node =
            if keep == Keep::Yes { machine.follow(child.stored, keep) } else { self.retrace(machine, child.stored) };
        Some(machine.shown(Child { node, ..child }))
    }

    /// Follows a stored value's links, and sets [`Traversal::links`] to them.
    pub(crate) fn retrace(&mut self, machine: &mut Machine, mut node: Node) -> Node {
        self.links.clear();
        let mut failure = None;
        while let Val::Link(link) = node.val {
            let stored = machine.arena[link].stored;
            self.links.push(Node { shape: node.shape, ..stored });
            node = machine.follow_once(node);
            // What fails a check has still been read.
            if let (Val::Fault(_), Val::Link(_)) = (node.val, stored.val) {
                failure.get_or_insert(std::mem::replace(&mut node, stored));
            }
        }
        failure.unwrap_or(node)
    }

    #[inline]
    fn end_visit(&mut self, machine: &mut Machine, level: &mut Level) {
        self.trail.jumps -= u32::from(std::mem::take(&mut level.jumped));
        if let Some(mark) = level.mark.take() {
            machine.arena.release(mark);
        }
    }

    /// Visits all that is inside `parent` and whose shape `is_wanted`, depth first, until a limit ends the reading.
    pub(crate) fn descend(
        &mut self,
        machine: &mut Machine,
        parent: &Child,
        is_wanted: &impl Fn(ShapeId) -> bool,
        visit: &mut impl FnMut(&mut Machine, &Child) -> Flow,
    ) -> Flow {
        let Some(mut level) = self.enter(machine, parent, 0..u64::MAX) else { return Flow::Continue };
        let mut flow = Flow::Continue;
        while flow != Flow::Stop && !machine.arena.exhausted {
            let Some((_, child)) = self.next_of(machine, &mut level, is_wanted) else { break };
            flow = visit(machine, &child);
            if flow == Flow::Continue {
                flow = with_stack(self.trail.depth(), || self.descend(machine, &child, is_wanted, visit));
            }
        }
        self.leave(machine, level);
        flow
    }
}

/// Whether a hidden field's errors count even where nothing uses it.
pub(super) fn is_checked_unseen(program: &Program, field: &Field) -> bool {
    fn has_check(program: &Program, id: ShapeId) -> bool {
        match &program[id].kind {
            ShapeKind::Checked { .. } | ShapeKind::Magic(_) => true,
            ShapeKind::If { inner, .. } | ShapeKind::At { inner, .. } => has_check(program, *inner),
            _ => false,
        }
    }
    field.role == Role::Stored || (field.role == Role::Lazy && has_check(program, field.shape))
}
