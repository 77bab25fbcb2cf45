//! Static types: what is known about a value without the data.

use std::sync::Arc;

use crate::ir::{Const, EnumId, Program, StructId};

/// A union of more types than this is taken as unknown.
const MOST_ALTERNATIVES: usize = 256;
/// So are the items of arrays that are nested deeper than this.
const DEEPEST: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ty {
    /// The dynamic type, and also that of an erroneous expression, so that errors do not cascade.
    Any,
    Null,
    Bool,
    Int,
    Float,
    Text,
    Bytes,
    Enum(EnumId),
    Struct(StructId),
    /// A struct, but not known which.
    SomeStruct,
    Stream,
    Array(Arc<Ty>),
    /// Items that are found by name.
    Map(Arc<Ty>),
    /// Two or more, as from a switch.
    Either(Arc<[Ty]>),
}

impl Ty {
    pub(super) fn array(item: Ty) -> Ty {
        Ty::Array(Arc::new(item.bounded()))
    }

    pub(super) fn map(item: Ty) -> Ty {
        Ty::Map(Arc::new(item.bounded()))
    }

    /// Keeps types small enough to compare at once, however they were put together.
    fn bounded(self) -> Ty {
        if self.fits(DEEPEST, &mut (4 * MOST_ALTERNATIVES)) { self } else { Ty::Any }
    }

    fn fits(&self, depth: usize, room: &mut usize) -> bool {
        if depth == 0 || *room == 0 {
            return false;
        }
        *room -= 1;
        match self {
            Ty::Array(item) | Ty::Map(item) => item.fits(depth - 1, room),
            Ty::Either(types) => types.iter().all(|ty| ty.fits(depth - 1, room)),
            _ => true,
        }
    }

    pub(super) fn of(value: &Const) -> Ty {
        match value {
            Const::Null => Ty::Null,
            Const::Bool(_) => Ty::Bool,
            Const::Int(_) => Ty::Int,
            Const::Float(_) => Ty::Float,
            Const::Enum(id, _) => Ty::Enum(*id),
            Const::Text(_) => Ty::Text,
            Const::Bytes(_) => Ty::Bytes,
            Const::List(items) => Ty::array(Ty::union(items.iter().map(Ty::of))),
            Const::Map(entries) => Ty::map(Ty::union(entries.iter().map(|(_, value)| Ty::of(value)))),
        }
    }

    /// The type of a value that has one of these. Any value may be null.
    pub(super) fn union(types: impl IntoIterator<Item = Ty>) -> Ty {
        let mut distinct = Vec::new();
        for ty in types {
            for ty in ty.alternatives() {
                if *ty == Ty::Any || distinct.len() > MOST_ALTERNATIVES {
                    return Ty::Any;
                }
                if *ty != Ty::Null && !distinct.contains(ty) {
                    distinct.push(ty.clone());
                }
            }
        }
        match &distinct[..] {
            [] => Ty::Any,
            [only] => only.clone(),
            _ => Ty::Either(distinct.into()),
        }
    }

    /// A float where this is an integer or a float.
    pub(super) fn promoted(self) -> Ty {
        if matches!(&self, Ty::Either(types) if types.iter().all(Ty::is_number)) { Ty::Float } else { self }
    }

    pub(super) fn alternatives(&self) -> &[Ty] {
        match self {
            Ty::Either(types) => types,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether some value of this type could pass `test`.
    pub(super) fn may(&self, test: impl Fn(&Ty) -> bool) -> bool {
        self.alternatives().iter().any(|ty| matches!(ty, Ty::Any | Ty::Null) || test(ty))
    }

    pub(super) fn may_be(&self, wanted: &Ty) -> bool {
        wanted.may(|wanted| self.may(|ty| ty.is_like(wanted)))
    }

    fn is_like(&self, other: &Ty) -> bool {
        match (self, other) {
            (Ty::Array(a) | Ty::Map(a), Ty::Array(b) | Ty::Map(b)) => a.may_be(b) || (a.is_number() && b.is_number()),
            _ => self == other || (self.is_struct() && other.is_struct()),
        }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Ty::Int | Ty::Float)
    }

    pub(super) fn is_struct(&self) -> bool {
        matches!(self, Ty::Struct(_) | Ty::SomeStruct)
    }

    pub(super) fn is_sequence(&self) -> bool {
        matches!(self, Ty::Bytes | Ty::Array(_) | Ty::Map(_))
    }

    pub(super) fn item(&self) -> Ty {
        Ty::union(self.alternatives().iter().filter_map(|ty| match ty {
            Ty::Bytes => Some(Ty::Int),
            Ty::Array(item) | Ty::Map(item) => Some(Ty::clone(item)),
            Ty::Any => Some(Ty::Any),
            _ => None,
        }))
    }

    /// For messages: "an integer", "a `Point`".
    pub(super) fn describe(&self, program: &Program) -> String {
        match self {
            Ty::Any => "any value",
            Ty::Null => "null",
            Ty::Bool => "a boolean",
            Ty::Int => "an integer",
            Ty::Float => "a float",
            Ty::Text => "text",
            Ty::Bytes => "bytes",
            Ty::Enum(id) => return format!("a value of `{}`", program[*id].name),
            Ty::Struct(id) => return format!("the struct `{}`", program[*id].name),
            Ty::SomeStruct => "a struct",
            Ty::Stream => "a stream",
            Ty::Array(_) => "an array",
            Ty::Map(_) => "a map",
            Ty::Either(types) if types.len() > 3 => "a value of one of several types",
            Ty::Either(types) => return types.iter().map(|ty| ty.describe(program)).collect::<Vec<_>>().join(" or "),
        }
        .to_owned()
    }
}
