//! The values that a walk is inside of, to notice when one is met again.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::arena::{ArrayId, FrameId, Site};
use super::fault::Cause;
use super::{Child, Datum, Machine, Node, Val};
use crate::ir::{Length, Role, ShapeId, ShapeKind, StructId};

/// Up to this depth, a search along the trail is quicker than a map.
const SHALLOW: usize = 16;
/// What errors, and long text and bytes, count for against the limit on values.
const STEPS_PER_ERROR: u64 = 8;
pub(super) const BYTES_PER_STEP: u64 = 16;

/// What makes two values the same one: the same type and arguments, on the same bytes.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    kind: Category,
    buffer: u32,
    start: u64,
    rest: u64,
}

#[derive(Copy, Clone, PartialEq, Eq, Hash)]
enum Category {
    Struct(StructId),
    Structs(StructId),
    Computed(ArrayId),
    Each(ShapeId),
    Typedef(ShapeId),
}

#[derive(Clone)]
struct Ancestor {
    identity: Option<Identity>,
    site: Site,
    jumps: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Trail {
    ancestors: Vec<Ancestor>,
    /// The place of each ancestor past the shallow ones.
    deep: FxHashMap<Identity, usize>,
    /// How many pointers and computed fields the walk has gone through.
    pub(crate) jumps: u32,
}

impl Trail {
    pub(crate) fn depth(&self) -> u64 {
        self.ancestors.len() as u64
    }

    #[inline]
    pub(crate) fn enter(&mut self, machine: &Machine, node: &Node, site: &Site) {
        let identity = machine.identity(node);
        if let Some(identity) = identity.filter(|_| self.ancestors.len() >= SHALLOW) {
            self.deep.entry(identity).or_insert(self.ancestors.len());
        }
        self.ancestors.push(Ancestor { identity, site: *site, jumps: self.jumps });
    }

    #[inline]
    pub(crate) fn leave(&mut self) {
        if let Some(Ancestor { identity: Some(identity), .. }) = self.ancestors.pop()
            && self.ancestors.len() >= SHALLOW
            && self.deep.get(&identity) == Some(&self.ancestors.len())
        {
            self.deep.remove(&identity);
        }
    }

    /// Where the ancestors start; none far down, where they are too many to go through.
    pub(super) fn starts(&self) -> Option<impl Iterator<Item = u64>> {
        let starts = self.ancestors.iter().filter_map(|ancestor| Some(ancestor.identity?.start));
        (self.ancestors.len() <= 2 * SHALLOW).then_some(starts)
    }

    /// Whether any of these structs, each with whether a jump leads to it, might be one of the ancestors.
    pub(super) fn may_meet_again(&self, structs: &[(StructId, bool)]) -> bool {
        let is_like = |ancestor: &Ancestor, &(id, jumped): &(StructId, bool)| match ancestor.identity.map(|it| it.kind)
        {
            _ if !jumped && ancestor.jumps >= self.jumps => false,
            Some(Category::Struct(own) | Category::Structs(own)) => own == id,
            Some(Category::Typedef(_)) => true,
            _ => false,
        };
        self.ancestors.len() > 2 * SHALLOW
            || self.ancestors.iter().any(|ancestor| structs.iter().any(|it| is_like(ancestor, it)))
    }

    /// Whether a value that is reached after so many jumps is an ancestor.
    pub(super) fn includes(&self, identity: Identity, jumps: u32) -> bool {
        self.find(identity, jumps).is_some()
    }

    /// The child, or in its place a reference to the ancestor that it is, or the error of a limit.
    #[inline]
    pub(crate) fn admit(&self, machine: &mut Machine, mut child: Child) -> Child {
        let steps = match child.node.val {
            Val::Fault(fault) if machine.arena[fault].cause == Cause::Limit => return child,
            Val::Fault(_) => STEPS_PER_ERROR,
            Val::Bytes { length } | Val::Text { length, .. } => 1 + length / BYTES_PER_STEP,
            Val::Owned(id) => machine.arena[id].footprint() as u64 / BYTES_PER_STEP,
            _ => 1,
        };
        if let Err(fault) = machine.spend(steps, &child.site) {
            let fault = machine.moved_to(fault, &child.site, &child.node);
            child.node = machine.failed(fault);
        } else if let Val::Struct(_) | Val::Array(_) = child.node.val {
            if self.depth() > machine.memory.limits.depth {
                let fault = machine.too_deep(&child.site, &child.node);
                child.node = machine.failed(fault);
            } else if let Some(ancestor) = self.ancestor(machine, &child) {
                let path = Datum::Text(machine.path(&ancestor.site).into());
                child.node.val = Val::Ref(machine.arena.add(path));
            }
        }
        child
    }

    fn ancestor(&self, machine: &Machine, child: &Child) -> Option<&Ancestor> {
        let jumps = self.jumps + u32::from(child.jumped);
        let identity = (jumps > 0).then(|| machine.identity(&child.node))??;
        self.find(identity, jumps)
    }

    fn find(&self, identity: Identity, jumps: u32) -> Option<&Ancestor> {
        let shallow = self.ancestors.iter().take(SHALLOW).find(|ancestor| ancestor.identity == Some(identity));
        shallow.or_else(|| Some(&self.ancestors[*self.deep.get(&identity)?])).filter(|ancestor| ancestor.jumps < jumps)
    }
}

impl Machine<'_, '_> {
    #[inline]
    pub(crate) fn identity(&self, node: &Node) -> Option<Identity> {
        let (kind, rest) = match node.val {
            Val::Struct(frame) => (Category::Struct(self.arena[frame].id), self.fingerprint(frame)),
            Val::Array(id) => {
                let record = &self.arena[id];
                match self.array_shape(id) {
                    None => (Category::Computed(id), 0),
                    Some(array) => match (&array.length, &self.program[array.item].kind) {
                        (Length::Each(_), _) => {
                            (Category::Each(record.shape), self.fingerprint(record.site.frame) ^ record.site.index)
                        }
                        (_, ShapeKind::Struct { id, args, .. }) if args.is_empty() => {
                            (Category::Structs(*id), record.length)
                        }
                        // A typedef can lead back to itself with no struct on the way: `List: List*[2]`.
                        _ => {
                            let frame = Some(record.site.frame).filter(|&frame| frame != FrameId::NONE)?;
                            let typedef = &self.arena[frame];
                            let in_same_struct = || self.fingerprint(frame) ^ u64::from(typedef.parent.0);
                            (Category::Typedef(record.shape), (typedef.typedef != Node::NO_SHAPE).then(in_same_struct)?)
                        }
                    },
                }
            }
            _ => return None,
        };
        Some(Identity { kind, buffer: node.buffer.0, start: node.start, rest })
    }

    /// A hash of a struct's window and arguments.
    fn fingerprint(&self, frame: FrameId) -> u64 {
        if frame == FrameId::NONE {
            return 0;
        }
        let record = &self.arena[frame];
        let stream = &self.arena[record.site.stream];
        let mut hasher = FxHasher::default();
        (stream.start, stream.end, record.start).hash(&mut hasher);
        for (index, _) in (0..).zip(&self.program[record.id].fields).take_while(|(_, field)| field.role == Role::Param)
        {
            let arg = self.arena[self.arena.slot(frame, index)];
            match arg.val {
                Val::Int { bits, .. } | Val::Enum { bits, .. } => bits.hash(&mut hasher),
                Val::Bool(value) => value.hash(&mut hasher),
                Val::F64(value) => value.to_bits().hash(&mut hasher),
                Val::Owned(id) => self.quote(&self.arena[id]).hash(&mut hasher),
                Val::Array(id) => (arg.buffer, arg.start, self.arena[id].length).hash(&mut hasher),
                _ => (arg.buffer, arg.start).hash(&mut hasher),
            }
        }
        hasher.finish()
    }
}
