//! The values that expressions work on, and their conversion to and from nodes.

use std::borrow::Cow;
use std::sync::Arc;

use super::Evaluated;
use crate::interp::arena::{Site, StreamId};
use crate::interp::{Machine, Node, Val};
use crate::ir::{Const, EnumId};

#[derive(Clone, Debug)]
pub(crate) enum Datum {
    Null,
    Bool(bool),
    Int(i128),
    /// The decimal digits of an integer of over 64 bits. It can be compared and shown, but not computed with.
    BigInt(Arc<str>),
    Float(f64),
    Enum(EnumId, i128),
    Text(Arc<str>),
    Bytes(Arc<[u8]>),
    List(Arc<[Datum]>),
    Map(Arc<[(Const, Const)]>),
    /// The integers from the first up to but without the second.
    Range(i128, i128),
    Stream(StreamId),
    Node(Node),
}

impl From<&Const> for Datum {
    #[inline]
    fn from(value: &Const) -> Datum {
        match value {
            Const::Null => Datum::Null,
            Const::Bool(truth) => Datum::Bool(*truth),
            Const::Int(number) => Datum::Int(*number),
            Const::Float(number) => Datum::Float(*number),
            Const::Enum(id, number) => Datum::Enum(*id, *number),
            Const::Text(text) => Datum::Text(text.clone()),
            Const::Bytes(bytes) => Datum::Bytes(bytes.clone()),
            Const::List(items) => Datum::List(items.iter().map(Datum::from).collect()),
            Const::Map(entries) => Datum::Map(entries.clone()),
        }
    }
}

impl Datum {
    /// The number of an integer or an enum value.
    #[inline]
    pub(crate) fn number(&self) -> Option<i128> {
        match self {
            Datum::Int(number) | Datum::Enum(_, number) => Some(*number),
            Datum::Node(node) => node.val.number(),
            _ => None,
        }
    }

    /// Any plain number, as a float.
    pub(super) fn float(&self) -> Option<f64> {
        match self {
            Datum::Float(number) => Some(*number),
            other => other.number().map(|number| number as f64),
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self, Datum::Null | Datum::Node(Node { val: Val::Null | Val::Absent, .. }))
    }

    /// Whether it refers to no record in the arena.
    pub(super) fn stands_alone(&self) -> bool {
        !matches!(self, Datum::List(_) | Datum::Stream(_) | Datum::Node(_))
    }

    /// Roughly how many bytes it takes to keep.
    pub(in crate::interp) fn footprint(&self) -> usize {
        size_of::<Datum>()
            + match self {
                Datum::Text(text) | Datum::BigInt(text) => text.len(),
                Datum::Bytes(bytes) => bytes.len(),
                Datum::List(items) => items.iter().map(Datum::footprint).sum(),
                _ => 0,
            }
    }

    pub(super) fn count(count: impl Into<i128>) -> Datum {
        Datum::Int(count.into())
    }
}

impl<'a> Machine<'a, '_> {
    /// A value without its place. Only structs, arrays and bytes that were read stay nodes.
    #[inline]
    pub(crate) fn plain(&self, datum: Datum) -> Datum {
        let Datum::Node(node) = datum else { return datum };
        match node.val {
            Val::Absent | Val::Null => Datum::Null,
            Val::Bool(truth) => Datum::Bool(truth),
            Val::Int { .. } => Datum::Int(node.val.number().unwrap_or_default()),
            Val::Enum { id, .. } => Datum::Enum(id, node.val.number().unwrap_or_default()),
            Val::F16(_) | Val::F32(_) | Val::F64(_) => Datum::Float(node.val.float().unwrap_or_default()),
            Val::Text { .. } => Datum::Text(self.memory.text(&node).into()),
            Val::Owned(id) => self.arena[id].clone(),
            Val::Stream(stream) => Datum::Stream(stream),
            _ => datum,
        }
    }

    /// Like [`Self::plain`], but text counts against the limit on values, since it is copied.
    #[inline]
    pub(super) fn plain_counted(&mut self, datum: Datum, site: &Site) -> Evaluated {
        let plain = self.plain(datum);
        if let Datum::Text(text) = &plain {
            self.spend(text.len() as u64 / 64, site)?;
        }
        Ok(plain)
    }

    /// A plain value whose items can each be had at once: text becomes a list of its characters.
    pub(in crate::interp) fn indexable(&mut self, datum: Datum, site: &Site) -> Evaluated {
        let Datum::Text(text) = datum else { return Ok(datum) };
        self.afford(text.len().saturating_mul(2 * size_of::<Datum>()), site)?;
        Ok(Datum::List(text.chars().map(|letter| Datum::Text(letter.to_string().into())).collect()))
    }

    /// Makes a value a node, so that it can be a field, an argument or an item.
    pub(crate) fn store(&mut self, datum: Datum, site: &Site) -> Evaluated<Node> {
        let size = match &datum {
            Datum::Node(node) => return Ok(*node),
            Datum::Null => return Ok(Node::bare(Val::Null)),
            Datum::Bool(truth) => return Ok(Node::bare(Val::Bool(*truth))),
            Datum::Int(number) => return Ok(Node::bare(Val::int(*number))),
            Datum::Float(number) => return Ok(Node::bare(Val::F64(*number))),
            Datum::Enum(id, number) => return Ok(Node::bare(Val::named(*id, *number))),
            Datum::Stream(stream) => return Ok(Node::bare(Val::Stream(*stream))),
            Datum::List(_) | Datum::Range(..) => return self.nested(site, |this| this.store_list(&datum, site)),
            Datum::Text(text) | Datum::BigInt(text) => text.len(),
            Datum::Bytes(bytes) => bytes.len(),
            Datum::Map(_) => 0,
        };
        self.afford(size, site)?;
        self.arena.heap += size as u64;
        Ok(Node { home: site.frame, ..Node::bare(Val::Owned(self.arena.add(datum))) })
    }

    fn store_list(&mut self, list: &Datum, site: &Site) -> Evaluated<Node> {
        let items = self.all_items(list, site)?;
        let nodes = items.into_iter().map(|item| self.store(item, site)).collect::<Evaluated<_>>()?;
        Ok(self.list(nodes, site))
    }

    /// The bytes of a plain value that is bytes.
    #[inline]
    pub(crate) fn bytes_in<'d>(&self, datum: &'d Datum) -> Option<&'d [u8]>
    where
        'a: 'd,
    {
        match datum {
            Datum::Bytes(bytes) => Some(bytes),
            Datum::Node(node @ Node { val: Val::Bytes { .. }, .. }) => Some(self.memory.content(node)),
            _ => None,
        }
    }

    /// Plain bytes as they are, text as UTF-8, or a list of numbers.
    pub(crate) fn bytes_of<'d>(&mut self, datum: &'d Datum, site: &Site) -> Evaluated<Cow<'d, [u8]>>
    where
        'a: 'd,
    {
        if let Some(bytes) = self.bytes_in(datum) {
            self.spend(bytes.len() as u64 / 256, site)?;
            return Ok(bytes.into());
        }
        match datum {
            Datum::Text(text) => Ok(text.as_bytes().into()),
            Datum::List(_) | Datum::Range(..) | Datum::Node(Node { val: Val::Array(_), .. }) => {
                let mut bytes = Vec::new();
                for index in 0..self.whole_length(datum, site)? {
                    self.spend(1, site)?;
                    let item = self.item_of(datum, index, crate::interp::Keep::No)?;
                    match item.number() {
                        Some(number @ -128..=255) => bytes.push(number as u8),
                        _ => return Err(self.mismatch(site, "a number from 0 to 255", &item)),
                    }
                }
                Ok(bytes.into())
            }
            other => Err(self.mismatch(site, "bytes", other)),
        }
    }
}
