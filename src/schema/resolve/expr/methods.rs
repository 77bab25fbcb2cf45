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
    pub(super) returns: Returns,
    is_core: bool,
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
pub(super) enum Returns {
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

/// A method that a strict language lacks.
const fn extra(
    name: &'static str,
    method: Method,
    receiver: fn(&Ty) -> bool,
    params: &'static [Param],
    returns: Returns,
) -> Signature {
    Signature { name, method, receiver, params, optional: 0, returns, is_core: false }
}

const fn core(
    name: &'static str,
    method: Method,
    receiver: fn(&Ty) -> bool,
    params: &'static [Param],
    returns: Returns,
) -> Signature {
    Signature { is_core: true, ..extra(name, method, receiver, params, returns) }
}

impl Signature {
    const fn optionally(self) -> Signature {
        Signature { optional: 1, ..self }
    }

    pub(super) fn takes(&self, count: usize) -> bool {
        (self.params.len() - self.optional..=self.params.len()).contains(&count)
    }

    fn applies(&self, ty: &Ty, scope: &Scope) -> bool {
        (self.is_core || !scope.is_strict()) && ty.may(self.receiver)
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
    extra("_offset", Method::Offset, any, &[], Returns::Int),
    extra("_end", Method::End, any, &[], Returns::Int),
    extra("_bytes", Method::RawBytes, any, &[], Returns::Bytes),
    core("_parent", Method::Parent, Ty::is_struct, &[], Returns::Parent),
    core("_root", Method::Root, Ty::is_struct, &[], Returns::Root),
    core("_io", Method::Io, Ty::is_struct, &[], Returns::Stream),
    core("pos", Method::Position, stream, &[], Returns::Int),
    core("eof", Method::Eof, stream, &[], Returns::Bool),
    extra("peek", Method::Peek, stream, &[Param::Int], Returns::Bytes).optionally(),
    core("to_i", Method::ToInt, text, &[Param::Int], Returns::Int).optionally(),
    core("to_i", Method::ToInt, |ty| scalar(ty) && *ty != Ty::Int, &[], Returns::Int),
    extra("to_i", Method::ToInt, scalar, &[], Returns::Int),
    extra("to_f", Method::ToFloat, |ty| ty.is_number() || text(ty), &[], Returns::Float),
    extra("to_s", Method::ToText, |ty| scalar(ty) || text(ty) || *ty == Ty::Bytes, &[Param::Encoding], Returns::Text).optionally(),
    core("to_s", Method::ToText, |ty| *ty == Ty::Bytes, &[Param::Encoding], Returns::Text),
    core("to_s", Method::ToText, |ty| *ty == Ty::Int, &[], Returns::Text),
    extra("to_bytes", Method::ToBytes, run, &[], Returns::Bytes),
    extra("name", Method::Name, is_enum, &[], Returns::Text),
    extra("abs", Method::Abs, Ty::is_number, &[], Returns::Same),
    core("size", Method::Size, |ty| ty.is_sequence() || stream(ty), &[], Returns::Int),
    extra("size", Method::Size, text, &[], Returns::Int),
    core("length", Method::Size, |ty| text(ty) || *ty == Ty::Bytes, &[], Returns::Int),
    extra("length", Method::Size, Ty::is_sequence, &[], Returns::Int),
    core("reverse", Method::Reverse, text, &[], Returns::Same),
    extra("reverse", Method::Reverse, Ty::is_sequence, &[], Returns::Same),
    extra("substring", Method::Slice, text, &[Param::Int, Param::Int], Returns::Same).optionally(),
    core("substring", Method::Slice, text, &[Param::Int, Param::Int], Returns::Same),
    extra("slice", Method::Slice, run, &[Param::Int, Param::Int], Returns::Same).optionally(),
    extra("contains", Method::Contains, run, &[Param::Part], Returns::Bool),
    extra("starts_with", Method::StartsWith, run, &[Param::Part], Returns::Bool),
    extra("ends_with", Method::EndsWith, run, &[Param::Part], Returns::Bool),
    extra("indexes_of", Method::IndexesOf, run, &[Param::Part], Returns::Ints),
    extra("lower", Method::Lower, text, &[], Returns::Text),
    extra("upper", Method::Upper, text, &[], Returns::Text),
    extra("trim", Method::Trim, text, &[], Returns::Text),
    extra("split", Method::Split, |ty| text(ty) || *ty == Ty::Bytes, &[Param::Part], Returns::Parts),
    extra("replace", Method::Replace, text, &[Param::Text, Param::Text], Returns::Text),
    core("first", Method::First, Ty::is_sequence, &[], Returns::Item),
    core("last", Method::Last, Ty::is_sequence, &[], Returns::Item),
    core("min", Method::Min, Ty::is_sequence, &[], Returns::Item),
    core("max", Method::Max, Ty::is_sequence, &[], Returns::Item),
    extra("sum", Method::Sum, Ty::is_sequence, &[], Returns::Item),
    extra("join", Method::Join, Ty::is_sequence, &[Param::Text], Returns::Text).optionally(),
    extra("index_of", Method::IndexOf, Ty::is_sequence, &[Param::Part], Returns::Int),
    extra("map", Method::Map, Ty::is_sequence, &[Param::Function], Returns::Mapped),
    extra("flat_map", Method::FlatMap, Ty::is_sequence, &[Param::Function], Returns::Flattened),
    extra("filter", Method::Filter, Ty::is_sequence, &[Param::Test], Returns::Items),
    extra("find", Method::Find, Ty::is_sequence, &[Param::Test], Returns::Item),
    extra("find_index", Method::FindIndex, Ty::is_sequence, &[Param::Test], Returns::Int),
    extra("take_while", Method::TakeWhile, Ty::is_sequence, &[Param::Test], Returns::Items),
    extra("any", Method::Any, Ty::is_sequence, &[Param::Test], Returns::Bool),
    extra("all", Method::All, Ty::is_sequence, &[Param::Test], Returns::Bool),
    extra("count", Method::Count, Ty::is_sequence, &[Param::Test], Returns::Int),
    extra("sort_by", Method::SortBy, Ty::is_sequence, &[Param::Function], Returns::Items),
    extra("fold", Method::Fold, Ty::is_sequence, &[Param::Part, Param::Function], Returns::Item),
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
