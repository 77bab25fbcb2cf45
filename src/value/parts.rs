//! Values as a graph: their parts with no cycle cut, and what tells that two are the same one.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::walk::Names;
use crate::interp::{
    ArrayId, BufferId, Child, Cycles, FrameId, Keep, Lifetime, Machine, Node, Places, Site, Traversal, Val, Visible,
};
use crate::ir::{Endian, Grade, ShapeId, ShapeKind, StructKind};
use crate::pool;
use crate::value::{Kind, Value};

/// An `inline` field may lead back to its own struct. This deep, it is listed as a field.
const DEEPEST_INLINE: u32 = 16;
/// How many enclosing structs that take no bytes help to tell values apart.
const LONGEST_CONTEXT: usize = 8;

/// Some bytes of the file, of an input or of an unpacked block.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) buffer: BufferId,
    pub(crate) start: u64,
    pub(crate) end: u64,
}

impl Place {
    fn of(node: &Node) -> Option<Place> {
        node.has_bytes().then_some(Place { buffer: node.buffer, start: node.start, end: node.end })
    }
}

/// Equal for values of one document that have the same type and arguments, on the same bytes.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity(pub(crate) u64);

/// The items of an array, where each is decided by its own bytes.
#[derive(Copy, Clone)]
pub(crate) struct Records<'d> {
    pub(crate) bytes: &'d [u8],
    pub(crate) stride: usize,
    pub(crate) place: Place,
    /// No item can fail to be read.
    pub(crate) is_plain: bool,
    /// Within one schema, equal bytes are equal items if this is equal.
    pub(crate) reading: (ShapeId, Endian),
}

impl<'d> Value<'d> {
    /// Its bytes, wherever they lie.
    pub(crate) fn place(&self) -> Option<Place> {
        Place::of(&self.child.node)
    }

    /// Like [`Value::place`], but for an error, what was found or else the bytes in question.
    pub(super) fn extent(&self) -> Option<Place> {
        self.found().unwrap_or(*self).place().or_else(|| {
            let Val::Fault(fault) = self.child.node.val else { return None };
            let (buffer, range) = self.document.run(|machine| machine.arena[fault].place());
            (buffer != BufferId::NONE).then_some(Place { buffer, start: range.start, end: range.end })
        })
    }

    /// The bytes of the pointer that led to it.
    pub(crate) fn slot(&self) -> Option<Place> {
        let Val::Link(_) = self.child.stored.val else { return None };
        Place::of(&self.document.run(|machine| machine.pointer_in(&self.child.stored))?)
    }

    /// Whether a pointer or a computed field led to it, so that other paths may too.
    pub(crate) fn is_indirect(&self) -> bool {
        self.child.jumped
    }

    /// An item that lasts until the enclosing [`Document::scoped`](crate::value::Document::scoped) ends.
    pub(crate) fn part(&self, index: u64) -> Option<Value<'d>> {
        let child = self.document.run(|machine| machine.child(&self.child.node, index, Keep::No))?;
        Some(Value { child, ..*self })
    }

    /// Visits the fields or entries that the JSON form shows, and a picture's bytes. They last as
    /// a [`Value::part`] does.
    pub(crate) fn named_parts(&self, visit: &mut dyn FnMut(Cow<'d, str>, Value<'d>)) {
        self.visit_named(0, visit);
    }

    fn visit_named(&self, depth: u32, visit: &mut dyn FnMut(Cow<'d, str>, Value<'d>)) {
        let document = self.document;
        let mut traversal = Traversal::new(Visible::Shown, Cycles::Uncut, Lifetime::Scope);
        let Some(mut level) = document.run(|machine| traversal.enter(machine, &self.child, 0..u64::MAX)) else {
            return;
        };
        let def = match self.child.node.val {
            Val::Struct(frame) => Some(document.run(|machine| &machine.program[machine.arena[frame].id])),
            _ => None,
        };
        let mut names = Names::default();
        while let Some((index, child)) = document.run(|machine| traversal.next(machine, &mut level)) {
            let part = document.value(child);
            match def.map(|def| &def.fields[index as usize]) {
                None => visit(names.of(*self, index, &child, |_| {}).unwrap_or_default().into(), part),
                Some(field) if field.inline && depth < DEEPEST_INLINE && part.is_spliced() => {
                    part.visit_named(depth + 1, visit);
                }
                Some(field) => visit(field.name.as_str().into(), part),
            }
        }
        if def.is_some_and(|def| def.kind == StructKind::Picture) {
            for name in ["data", "palette"] {
                if let Some(bytes) = self.get(name).filter(|bytes| !matches!(bytes.kind(), Kind::Null)) {
                    visit(name.into(), Value { child: Child { jumped: true, ..bytes.child }, ..bytes });
                }
            }
        }
    }

    /// Has `work` read the value on another thread, while this one runs `meanwhile`.
    pub(crate) fn beside<R: Send, S>(&self, work: impl Fn(Value) -> R + Sync, meanwhile: impl FnOnce() -> S) -> (R, S) {
        let (document, child, work) = (self.document.clone(), self.child, &work);
        pool::join(move || work(Value { document: &document, child }), meanwhile)
    }

    /// Whether it is an array that has a `key`.
    pub(crate) fn has_key(&self) -> bool {
        let Val::Array(array) = self.child.node.val else { return false };
        self.document.run(|machine| machine.array_shape(array)).is_some_and(|shape| shape.key.is_some())
    }

    /// What its array's `key` gives for it, whatever style that is shown in.
    pub(crate) fn key(&self) -> Option<String> {
        let site = &self.child.site;
        self.document.run(|machine| {
            let key = machine.array_shape(Some(site.array).filter(|&array| array != ArrayId::NONE)?)?.key.as_ref()?;
            machine.label(key, self.child.node, site).ok()
        })
    }

    /// The items as bytes, if it is an array of whole items that their bytes decide.
    pub(crate) fn records(&self) -> Option<Records<'d>> {
        let (Val::Array(id), buffer) = (self.child.node.val, self.child.node.buffer) else { return None };
        self.document.run(|machine| {
            let (array, item) = (&machine.arena[id], machine.array_shape(id)?.item);
            let Places::Strided { start, stride: stride @ 1.., count } = array.places else { return None };
            let (grade, end) = (self.document.schema.dependencies().grade(item), start + stride * count);
            (grade > Grade::Open && count == array.length).then(|| Records {
                bytes: machine.memory.slice(buffer, start, end),
                stride: stride as usize,
                place: Place { buffer, start, end },
                is_plain: grade == Grade::Plain,
                reading: (item, array.site.endian),
            })
        })
    }

    /// What tells a map or an array that has no [`Value::identity`] when it is met again inside itself. It holds only
    /// among a value's ancestors.
    pub(crate) fn cycle_key(&self) -> Option<Identity> {
        let Val::Array(array) = self.child.node.val else { return None };
        self.document.run(|machine| {
            let item = machine.array_shape(array).map(|shape| &machine.program[shape.item].kind);
            let holds_records =
                matches!(item, Some(&ShapeKind::Struct { id, .. }) if machine.program[id].kind == StructKind::Record);
            let identity = machine.identity(&self.child.node).filter(|_| !holds_records)?;
            Some(Identity(FixedState::default().hash_one(identity)))
        })
    }

    /// That of a struct, or of an array of numbers. Other arrays are told apart by their items.
    pub(crate) fn identity(&self) -> Option<Identity> {
        let (node, hasher) = (&self.child.node, FixedState::default());
        if let Val::Struct(frame) = node.val {
            let dependencies = self.document.schema.dependencies();
            return self.document.run(|machine| {
                let record = &machine.arena[frame];
                let context = (node.start == node.end || dependencies.looks_outward(record.id))
                    .then(|| context(machine, &record.site));
                Some(Identity(hasher.hash_one((machine.identity(node)?, node.end, record.site.endian, context))))
            });
        }
        let Records { place, reading: (item, endian), .. } = self.records().filter(|items| !items.bytes.is_empty())?;
        let program = self.document.schema.program();
        let holds_structs =
            self.document.scoped(|| Some(matches!(self.part(0)?.kind(), Kind::Struct | Kind::Array)))?;
        (!holds_structs).then(|| Identity(hasher.hash_one((place, &program[item].label, endian))))
    }
}

/// A hash of where a struct is read: in which field and item of which struct that has bytes.
fn context<'m>(machine: &'m Machine, mut site: &'m Site) -> u64 {
    let mut hash = 0;
    for _ in 0..LONGEST_CONTEXT {
        if site.frame == FrameId::NONE {
            break;
        }
        let holder = &machine.arena[site.frame];
        let buffer = machine.arena[holder.site.stream].buffer;
        hash = FixedState::default().hash_one((hash, holder.id, buffer, holder.start, site.field, site.index));
        if holder.end > holder.start {
            break;
        }
        site = &holder.site;
    }
    hash
}
