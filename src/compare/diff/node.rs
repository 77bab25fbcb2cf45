//! A value to compare: decoded from a file, or read from a snapshot.

use std::borrow::Cow;

use crate::compare::snapshot::Snapshot;
use crate::value::{Identity, Kind, Place, Tree, Value};

#[derive(Copy, Clone)]
pub(crate) enum Node<'a> {
    Decoded(Value<'a>),
    Stored(Tree<'a>),
}

impl<'a> From<Value<'a>> for Node<'a> {
    fn from(value: Value<'a>) -> Self {
        Node::Decoded(value)
    }
}

impl<'a> From<&'a Snapshot> for Node<'a> {
    fn from(snapshot: &'a Snapshot) -> Self {
        Node::Stored(snapshot.root())
    }
}

impl<'a> Node<'a> {
    pub(super) fn value(&self) -> Option<Value<'a>> {
        match self {
            Node::Decoded(value) => Some(*value),
            Node::Stored(_) => None,
        }
    }

    /// A map is a struct here, as it is in JSON, and an enum's value with no name is a number.
    #[inline]
    pub(super) fn kind(&self) -> Kind<'a> {
        match self {
            Node::Decoded(value) => match value.kind() {
                Kind::Map => Kind::Struct,
                Kind::Enum { value, name: None } => Kind::Int(value),
                kind => kind,
            },
            Node::Stored(stored) => stored.kind(),
        }
    }

    pub(super) fn is_container(&self) -> bool {
        matches!(self.kind(), Kind::Struct | Kind::Array)
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Node::Decoded(value) => value.len() as usize,
            Node::Stored(stored) => stored.parts().len(),
        }
    }

    /// Lends an array's item to `work`, and then frees what was read for it.
    #[inline]
    pub(super) fn with_item<R>(&self, index: usize, work: impl FnOnce(Node<'a>) -> R) -> Option<R> {
        match self {
            Node::Decoded(value) => value.document.scoped(|| value.part(index as u64).map(Node::Decoded).map(work)),
            Node::Stored(stored) => stored.part(index).map(Node::Stored).map(work),
        }
    }

    #[inline]
    pub(super) fn each_field(&self, mut visit: impl FnMut(Cow<'a, str>, Node<'a>)) {
        match self {
            Node::Decoded(value) => value.named_parts(&mut |name, part| visit(name, Node::Decoded(part))),
            Node::Stored(stored) => {
                stored.parts().for_each(|part| visit(part.name().unwrap_or_default().into(), Node::Stored(part)));
            }
        }
    }

    pub(super) fn fields(&self) -> Vec<(Cow<'a, str>, Node<'a>)> {
        let mut fields = Vec::new();
        self.each_field(|name, field| fields.push((name, field)));
        fields
    }

    /// Whether it is an array whose items have keys.
    pub(super) fn has_key(&self) -> bool {
        match self {
            Node::Decoded(value) => value.has_key(),
            Node::Stored(stored) => stored.part(0).is_some_and(|item| item.name().is_some()),
        }
    }

    /// An item's key.
    pub(super) fn key(&self) -> Cow<'a, str> {
        match self {
            Node::Decoded(value) => value.key().unwrap_or_default().into(),
            Node::Stored(stored) => stored.name().unwrap_or_default().into(),
        }
    }

    pub(super) fn identity(&self) -> Option<Identity> {
        match self {
            Node::Decoded(value) => value.identity(),
            Node::Stored(stored) => stored.identity().map(|group| Identity(group as u64)),
        }
    }

    /// What tells it when it is met again inside itself, and whether that also tells it anywhere else.
    pub(super) fn cycle_key(&self) -> (Option<Identity>, bool) {
        self.identity().map_or_else(|| (self.value().and_then(|value| value.cycle_key()), false), |id| (Some(id), true))
    }

    pub(super) fn place(&self) -> Option<Place> {
        self.value()?.place()
    }

    pub(super) fn slot(&self) -> Option<Place> {
        self.value()?.slot()
    }

    pub(super) fn is_indirect(&self) -> bool {
        self.value().is_some_and(|value| value.is_indirect())
    }
}
