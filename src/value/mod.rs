//! The value tree: all that writers, diffs and users of the library see of decoded data.

pub(crate) mod align;
mod bulk;
mod claims;
mod columns;
pub(crate) mod date;
mod describe;
mod document;
mod lockstep;
mod overlay;
mod parts;
mod pick;
mod position;
mod printer;
mod problems;
mod sharing;
pub(crate) mod table;
pub(crate) mod text;
mod tree;
mod unchanged;
mod walk;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use bulk::Writer;
pub(crate) use claims::{Audit, Coverage, EntryId, Finding, Opaque, Outline, Region, Run, Share, Usage};
#[cfg(feature = "cli")]
pub(crate) use claims::{Focus, Reach};
pub(crate) use columns::Columns;
pub use columns::{Column, Storage};
pub(crate) use describe::Bits;
pub(crate) use document::{Checkpoint, Document};
pub use document::{InputFile, Options};
pub(crate) use lockstep::differing_items;
pub(crate) use parts::{Identity, Place, Records};
#[cfg(feature = "cli")]
pub(crate) use position::Selector;
pub(crate) use printer::{Names, Number, Preview, Printer, Silent, Spot, Step};
pub use problems::Problems;
pub(crate) use sharing::Homes;
#[cfg(feature = "cli")]
pub(crate) use tree::LABEL;
pub(crate) use tree::{Content, Entry, Files, Placed, TextId, Tree, TreeBuf, TreeId};
pub(crate) use unchanged::Unchanged;
pub use walk::Key;
pub(crate) use walk::Walk;

#[cfg(feature = "cli")]
pub(crate) use crate::interp::{Opening, PathLog};

use crate::bytes::picture::Picture;
use crate::error::DataError;
use crate::interp::{Child, Datum, FrameId, Keep, Node, Selected, Val, number};
use crate::ir::{Program, StructKind, Symbol};

/// One value of a [`Document`]. A pointer stands for its target.
#[derive(Copy, Clone)]
pub(crate) struct Value<'d> {
    pub(crate) document: &'d Document<'d>,
    pub(crate) child: Child,
}

/// What a [`Value`](crate::Value) is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind<'d> {
    /// A null pointer, or a field that is absent.
    Null,
    /// True or false.
    Bool(bool),
    /// An integer from -2^63 to 2^64-1.
    Int(i128),
    /// A `u128` or an `s128` that lies outside that range, in decimal digits.
    BigInt(Cow<'d, str>),
    /// A float of 16 or 32 bits.
    F32(f32),
    /// A float of 64 bits, the nearest to one of 80, or a computed one.
    F64(f64),
    /// Text.
    Text(Cow<'d, str>),
    /// Raw bytes.
    Bytes(Cow<'d, [u8]>),
    /// A value of an enum.
    Enum {
        /// The number.
        value: i128,
        /// Its name, if it has one.
        name: Option<&'d str>,
    },
    /// A set of flags.
    Flags {
        /// The flags that are set.
        names: Vec<&'d str>,
        /// The bits that no name covers.
        rest: i128,
        /// The whole number.
        value: i128,
    },
    /// Named fields.
    Struct,
    /// Numbered items.
    Array,
    /// Items that have names.
    Map,
    /// A value that is met again inside itself, by its path.
    Ref(String),
    /// A value that could not be read.
    Error(DataError),
}

impl<'d> Value<'d> {
    /// What it is, with its content unless it holds other values.
    #[inline]
    pub(crate) fn kind(&self) -> Kind<'d> {
        let (node, document) = (&self.child.node, self.document);
        match node.val {
            Val::Bytes { .. } => Kind::Bytes(document.memory.content(node).into()),
            Val::Text { .. } => Kind::Text(document.memory.text(node)),
            Val::Struct(_) => Kind::Struct,
            Val::Array(array) => match document.run(|machine| machine.array_shape(array)) {
                Some(shape) if shape.name.is_some() => Kind::Map,
                _ => Kind::Array,
            },
            Val::Owned(id) => document.run(|machine| match &machine.arena[id] {
                Datum::Bytes(bytes) => Kind::Bytes(bytes.to_vec().into()),
                Datum::Map(_) => Kind::Map,
                Datum::BigInt(digits) => Kind::BigInt(digits.to_string().into()),
                Datum::Text(text) => Kind::Text(text.to_string().into()),
                other => Kind::Text(machine.display(other).into()),
            }),
            Val::Stream(stream) => {
                let stream = document.run(|machine| machine.arena[stream]);
                Kind::Bytes(document.memory.slice(stream.buffer, stream.start, stream.end).into())
            }
            Val::Ref(path) => Kind::Ref(document.run(|machine| machine.display(&machine.arena[path]))),
            Val::Fault(fault) | Val::Skipped(fault) => {
                Kind::Error(document.run(|machine| machine.arena[fault].error.clone()))
            }
            other => Kind::number(document.schema.program(), other),
        }
    }

    /// How many items an array or a map has; 0 for any other value.
    pub(crate) fn len(&self) -> u64 {
        match self.child.node.val {
            Val::Struct(_) => 0,
            _ => self.document.run(|machine| machine.child_count(&self.child.node)),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An item of an array or a map.
    pub(crate) fn item(&self, index: u64) -> Option<Value<'d>> {
        let child = (index < self.len())
            .then(|| self.document.run(|machine| machine.child(&self.child.node, index, Keep::Yes)))??;
        Some(Value { child, ..*self })
    }

    /// A struct's field or a map's entry, hidden ones too. None where it is absent.
    pub(crate) fn get(&self, name: &str) -> Option<Value<'d>> {
        let child = self.document.run(|machine| {
            let (stored, site) = match machine.select_named(&Datum::Node(self.child.node), &Symbol::new(name)) {
                Ok(selected) => match selected? {
                    Selected::Part(stored, site) => (stored, site),
                    Selected::Computed(datum) => (machine.store(datum, &self.child.site).ok()?, self.child.site),
                },
                Err(fault) => (machine.failed(fault), self.child.site),
            };
            let node = machine.follow(stored, Keep::Yes);
            (!matches!(node.val, Val::Absent)).then(|| machine.shown(Child { stored, node, site, jumped: false }))
        })?;
        Some(Value { child, ..*self })
    }

    /// A struct's fields or a map's entries, as the JSON form shows them.
    pub(crate) fn entries(&self) -> Vec<(String, Value<'d>)> {
        Walk::keeping(*self).entries(*self)
    }

    /// One of its [`Value::entries`].
    pub(crate) fn entry(&self, index: u64) -> Option<Value<'d>> {
        if let Val::Struct(_) = self.child.node.val {
            return Some(self.entries().get(index as usize)?.1);
        }
        Walk::keeping(*self)
            .items(*self, index..index + 1, |_, _, entry| Err(Box::new(entry)))
            .err()
            .map(|entry| *entry)
    }

    /// Its place in `array`, if it is an item of that.
    pub(crate) fn index_in(&self, array: &Value) -> Option<u64> {
        matches!(array.child.node.val, Val::Array(id) if id == self.child.site.array).then_some(self.child.site.index)
    }

    /// Its bytes in the data, or in what [`Value::within`] names. A computed value has none.
    pub(crate) fn range(&self) -> Option<Range<u64>> {
        self.child.node.has_bytes().then(|| self.origin(&self.child.node).range)
    }

    /// The input or the unpacked block that it lies in, unless that is the file being decoded.
    pub(crate) fn within(&self) -> Option<&'d str> {
        self.document.memory.describe(self.origin(&self.child.node).buffer)
    }

    /// Where a node lies; for one in pieces, as far as it lies in the first.
    fn origin(&self, node: &Node) -> crate::interp::Piece {
        self.document.memory.origin(node.buffer, node.start..node.end)
    }

    pub(crate) fn is_map(&self) -> bool {
        matches!(self.child.node.val, Val::Array(_) | Val::Owned(_)) && matches!(self.kind(), Kind::Map)
    }

    /// Whether, as an `inline` field, it gives its own entries in its place.
    fn is_spliced(&self) -> bool {
        matches!(self.child.node.val, Val::Struct(_) | Val::Null) || self.is_map()
    }

    /// The name of the file being decoded.
    pub(crate) fn file_name(&self) -> &'d str {
        self.document.memory.file_name()
    }

    /// The expression that leads to it from the root.
    pub(crate) fn path(&self) -> String {
        self.document.run(|machine| machine.path(&self.child.site))
    }

    /// The bytes of the pointer that led to it, if one did.
    pub(crate) fn pointer(&self) -> Option<Range<u64>> {
        let Val::Link(_) = self.child.stored.val else { return None };
        self.document.run(|machine| machine.pointer_in(&self.child.stored)).map(|slot| self.origin(&slot).range)
    }

    /// What was read, where it failed a check.
    pub(crate) fn found(&self) -> Option<Value<'d>> {
        let Val::Fault(fault) = self.child.node.val else { return None };
        self.document.run(|machine| machine.arena[fault].found).map(|node| self.with_node(node))
    }

    /// An error that names this value's place.
    pub(crate) fn error(&self, message: String) -> DataError {
        self.document.run(|machine| {
            let fault = machine.fault(&self.child.site, message);
            machine.arena[fault].error.clone()
        })
    }

    /// The same, about its own bytes.
    pub(crate) fn error_in_bytes(&self, message: String) -> DataError {
        self.document.run(|machine| {
            let fault = machine.fault(&self.child.site, message);
            let fault = machine.moved_to(fault, &self.child.site, &self.child.node);
            machine.arena[fault].error.clone()
        })
    }

    /// An error in this value's place.
    pub(crate) fn failure(&self, message: String) -> Value<'d> {
        self.with_node(self.document.run(|machine| {
            let fault = machine.fault(&self.child.site, message);
            machine.failed(fault)
        }))
    }

    /// Whether a pointer's `to` took it from another place in the tree.
    pub(crate) fn is_borrowed(&self) -> bool {
        let Child { node, site, .. } = self.child;
        if self.pointer().is_none() || node.home == FrameId::NONE || node.home == site.frame {
            return false;
        }
        let owner = self.document.run(|machine| machine.path(&machine.inside(node.home)));
        let path = self.path();
        // A very long path has lost its start.
        !(path.starts_with(&owner) || owner == "_root" || path.starts_with('…'))
    }

    fn with_node(&self, node: Node) -> Value<'d> {
        Value { child: Child { node, ..self.child }, ..*self }
    }

    /// Lets `work` see the picture, if the value is an `image`.
    pub(crate) fn picture<R>(&self, work: impl FnOnce(&Picture) -> R) -> Option<R> {
        let Val::Struct(frame) = self.child.node.val else { return None };
        self.document.run(|machine| {
            let is_picture = machine.program[machine.arena[frame].id].kind == StructKind::Picture;
            is_picture.then(|| machine.with_picture(frame, &self.child.site, work).ok())??
        })
    }
}

impl<'d> Kind<'d> {
    /// A number, a boolean or an enum's value; null for anything else.
    #[inline(always)]
    fn number(program: &'d Program, value: Val) -> Kind<'d> {
        match value {
            Val::Bool(truth) => Kind::Bool(truth),
            Val::Int { .. } => Kind::Int(value.number().unwrap_or_default()),
            Val::Enum { id, .. } => Kind::named(&program[id], value.number().unwrap_or_default()),
            Val::F16(bits) => Kind::F32(number::shortest_half(bits)),
            Val::F32(number) => Kind::F32(number),
            Val::F64(number) => Kind::F64(number),
            _ => Kind::Null,
        }
    }

    /// A number under its enum's or its flags' names.
    #[inline]
    pub(crate) fn named(names: &'d crate::ir::Enum, value: i128) -> Kind<'d> {
        if names.flags {
            let (names, rest) = names.split(value);
            Kind::Flags { names, rest, value }
        } else {
            Kind::Enum { value, name: names.name_of(value) }
        }
    }
}
