//! The table of methods: their names, what they apply to, and what they take and give.

use crate::ir::Method;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;

#[derive(Copy, Clone)]
pub(super) struct Signature {
    pub(super) name: &'static str,
    pub(super) method: Method,
    receiver: fn(&Ty) -> bool,
    pub(super) params: &'static [Param],
    /// How many of the last params may be left out.
    optional: usize,
    pub(super) gives: Gives,
    in_kaitai: bool,
}

#[derive(Copy, Clone, PartialEq)]
pub(super) enum Param {
    Int,
    Text,
    /// The name of an encoding.
    Encoding,
    /// An item of the receiver, or a run of its text or bytes.
    Part,
    /// A lambda that gives a boolean.
    Test,
    /// A lambda that gives anything.
    Function,
}

#[derive(Copy, Clone, PartialEq)]
pub(super) enum Gives {
    Int,
    Float,
    Bool,
    Text,
    Ints,
    /// An array of values of the receiver's own type.
    Parts,
    Bytes,
    Stream,
    Parent,
    Root,
    /// The receiver's own type.
    Same,
    Item,
    /// An array of the receiver's items.
    Items,
    /// An array of what the lambda gives.
    Mapped,
    /// An array of the items of what the lambda gives.
    Flattened,
}

const fn native(
    name: &'static str,
    method: Method,
    receiver: fn(&Ty) -> bool,
    params: &'static [Param],
    gives: Gives,
) -> Signature {
    Signature { name, method, receiver, params, optional: 0, gives, in_kaitai: false }
}

const fn kaitai(
    name: &'static str,
    method: Method,
    receiver: fn(&Ty) -> bool,
    params: &'static [Param],
    gives: Gives,
) -> Signature {
    Signature { in_kaitai: true, ..native(name, method, receiver, params, gives) }
}

impl Signature {
    const fn optionally(self) -> Signature {
        Signature { optional: 1, ..self }
    }

    pub(super) fn takes(&self, count: usize) -> bool {
        (self.params.len() - self.optional..=self.params.len()).contains(&count)
    }

    fn applies(&self, ty: &Ty, scope: &Scope) -> bool {
        (self.in_kaitai || !scope.is_strict()) && ty.may(self.receiver)
    }
}

fn any(_: &Ty) -> bool {
    true
}

fn text(ty: &Ty) -> bool {
    *ty == Ty::Text
}

fn stream(ty: &Ty) -> bool {
    *ty == Ty::Stream
}

fn run(ty: &Ty) -> bool {
    text(ty) || ty.is_sequence()
}

fn is_enum(ty: &Ty) -> bool {
    matches!(ty, Ty::Enum(_))
}

fn scalar(ty: &Ty) -> bool {
    ty.is_number() || is_enum(ty) || *ty == Ty::Bool
}

/// Of the entries with one name, the first that applies is used.
#[rustfmt::skip]
const METHODS: &[Signature] = &[
    native("_offset", Method::Offset, any, &[], Gives::Int),
    native("_end", Method::End, any, &[], Gives::Int),
    native("_bytes", Method::RawBytes, any, &[], Gives::Bytes),
    kaitai("_parent", Method::Parent, Ty::is_struct, &[], Gives::Parent),
    kaitai("_root", Method::Root, Ty::is_struct, &[], Gives::Root),
    kaitai("_io", Method::Io, Ty::is_struct, &[], Gives::Stream),
    kaitai("pos", Method::Position, stream, &[], Gives::Int),
    kaitai("eof", Method::Eof, stream, &[], Gives::Bool),
    native("peek", Method::Peek, stream, &[Param::Int], Gives::Bytes).optionally(),
    kaitai("to_i", Method::ToInt, text, &[Param::Int], Gives::Int).optionally(),
    kaitai("to_i", Method::ToInt, |ty| scalar(ty) && *ty != Ty::Int, &[], Gives::Int),
    native("to_i", Method::ToInt, scalar, &[], Gives::Int),
    native("to_f", Method::ToFloat, |ty| ty.is_number() || text(ty), &[], Gives::Float),
    native("to_s", Method::ToText, |ty| scalar(ty) || text(ty) || *ty == Ty::Bytes, &[Param::Encoding], Gives::Text).optionally(),
    kaitai("to_s", Method::ToText, |ty| *ty == Ty::Bytes, &[Param::Encoding], Gives::Text),
    kaitai("to_s", Method::ToText, |ty| *ty == Ty::Int, &[], Gives::Text),
    native("to_bytes", Method::ToBytes, run, &[], Gives::Bytes),
    native("name", Method::Name, is_enum, &[], Gives::Text),
    native("abs", Method::Abs, Ty::is_number, &[], Gives::Same),
    kaitai("size", Method::Size, |ty| ty.is_sequence() || stream(ty), &[], Gives::Int),
    native("size", Method::Size, text, &[], Gives::Int),
    kaitai("length", Method::Size, |ty| text(ty) || *ty == Ty::Bytes, &[], Gives::Int),
    native("length", Method::Size, Ty::is_sequence, &[], Gives::Int),
    kaitai("reverse", Method::Reverse, text, &[], Gives::Same),
    native("reverse", Method::Reverse, Ty::is_sequence, &[], Gives::Same),
    native("substring", Method::Slice, text, &[Param::Int, Param::Int], Gives::Same).optionally(),
    kaitai("substring", Method::Slice, text, &[Param::Int, Param::Int], Gives::Same),
    native("slice", Method::Slice, run, &[Param::Int, Param::Int], Gives::Same).optionally(),
    native("contains", Method::Contains, run, &[Param::Part], Gives::Bool),
    native("starts_with", Method::StartsWith, run, &[Param::Part], Gives::Bool),
    native("ends_with", Method::EndsWith, run, &[Param::Part], Gives::Bool),
    native("indexes_of", Method::IndexesOf, run, &[Param::Part], Gives::Ints),
    native("lower", Method::Lower, text, &[], Gives::Text),
    native("upper", Method::Upper, text, &[], Gives::Text),
    native("trim", Method::Trim, text, &[], Gives::Text),
    native("split", Method::Split, |ty| text(ty) || *ty == Ty::Bytes, &[Param::Part], Gives::Parts),
    native("replace", Method::Replace, text, &[Param::Text, Param::Text], Gives::Text),
    kaitai("first", Method::First, Ty::is_sequence, &[], Gives::Item),
    kaitai("last", Method::Last, Ty::is_sequence, &[], Gives::Item),
    kaitai("min", Method::Min, Ty::is_sequence, &[], Gives::Item),
    kaitai("max", Method::Max, Ty::is_sequence, &[], Gives::Item),
    native("sum", Method::Sum, Ty::is_sequence, &[], Gives::Item),
    native("join", Method::Join, Ty::is_sequence, &[Param::Text], Gives::Text).optionally(),
    native("index_of", Method::IndexOf, Ty::is_sequence, &[Param::Part], Gives::Int),
    native("map", Method::Map, Ty::is_sequence, &[Param::Function], Gives::Mapped),
    native("flat_map", Method::FlatMap, Ty::is_sequence, &[Param::Function], Gives::Flattened),
    native("filter", Method::Filter, Ty::is_sequence, &[Param::Test], Gives::Items),
    native("find", Method::Find, Ty::is_sequence, &[Param::Test], Gives::Item),
    native("find_index", Method::FindIndex, Ty::is_sequence, &[Param::Test], Gives::Int),
    native("take_while", Method::TakeWhile, Ty::is_sequence, &[Param::Test], Gives::Items),
    native("any", Method::Any, Ty::is_sequence, &[Param::Test], Gives::Bool),
    native("all", Method::All, Ty::is_sequence, &[Param::Test], Gives::Bool),
    native("count", Method::Count, Ty::is_sequence, &[Param::Test], Gives::Int),
    native("sort_by", Method::SortBy, Ty::is_sequence, &[Param::Function], Gives::Items),
    native("fold", Method::Fold, Ty::is_sequence, &[Param::Part, Param::Function], Gives::Item),
];

pub(super) fn find(name: &str, receiver: &Ty, scope: &Scope) -> Option<Signature> {
    let mut named = METHODS.iter().filter(|method| method.name == name && method.applies(receiver, scope));
    let first = *named.next()?;
    // Where the receiver could be of either kind, so could the arguments.
    Some(if named.any(|other| other.params.is_empty()) && !first.params.is_empty() {
        first.optionally()
    } else {
        first
    })
}

pub(super) fn names(receiver: &Ty, scope: &Scope) -> Vec<&'static str> {
    METHODS.iter().filter(|method| method.applies(receiver, scope)).map(|method| method.name).collect()
}

pub(super) fn takes_lambda(name: &str) -> bool {
    METHODS.iter().any(|method| method.name == name && matches!(method.params, [Param::Test | Param::Function]))
}
