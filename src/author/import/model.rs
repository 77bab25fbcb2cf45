//! The part of the native language that the importers write.

use std::collections::HashSet;
use std::fmt;

use indexmap::IndexMap;

use super::names::stems;

/// How deeply brackets, macros and types may nest.
pub(super) const MAX_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Schema {
    /// One width is one layout; two are `le32`, `be32` and `le64`.
    pub(super) widths: Vec<Width>,
    pub(super) big_endian: bool,
    pub(super) natural: bool,
    pub(super) structs: IndexMap<String, Struct>,
    pub(super) aliases: IndexMap<String, Type>,
    pub(super) enums: IndexMap<String, Enum>,
    pub(super) notes: Vec<String>,
}

/// The width of a pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Width {
    /// Four bytes.
    Bits32,
    /// Eight bytes.
    Bits64,
}

impl Width {
    pub(super) const ALL: [Self; 2] = [Self::Bits32, Self::Bits64];

    pub(super) fn bytes(self) -> u64 {
        match self {
            Self::Bits32 => 4,
            Self::Bits64 => 8,
        }
    }

    pub(super) fn bits(self) -> u64 {
        self.bytes() * 8
    }
}

#[derive(Debug, Default, Clone)]
pub(super) struct Struct {
    pub(super) doc: String,
    pub(super) packed: bool,
    pub(super) least_align: Option<u64>,
    pub(super) pack: Option<u64>,
    pub(super) size: Option<u64>,
    pub(super) fields: Vec<Field>,
}

impl Struct {
    fn starts_with_magic(&self) -> bool {
        let words = self.fields.first().map(|field| stems(&field.name)).unwrap_or_default();
        words.iter().any(|word| matches!(word.as_str(), "magic" | "signature" | "ident"))
    }
}

#[derive(Debug, Clone)]
pub(super) struct Field {
    /// Empty for a nameless field.
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) doc: String,
    /// Read this far from the struct's start, without moving on.
    pub(super) at: Option<u64>,
    /// Present only in layouts of this width.
    pub(super) only: Option<Width>,
    pub(super) inline: bool,
    /// The bit fields that split this integer, lowest first, and are written in its place.
    pub(super) bits: Vec<(Field, u64)>,
}

impl Field {
    pub(super) fn new(name: impl Into<String>, ty: Type) -> Self {
        let (name, doc) = (name.into(), String::new());
        Self { name, ty, doc, at: None, only: None, inline: false, bits: Vec::new() }
    }

    pub(super) fn is_in(&self, width: Width) -> bool {
        self.only.is_none_or(|only| only == width)
    }
}

#[derive(Debug)]
pub(super) struct Enum {
    pub(super) ty: Type,
    pub(super) flags: bool,
    pub(super) hex: bool,
    pub(super) values: IndexMap<String, i128>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Type {
    Int {
        signed: bool,
        size: u64,
    },
    Float(u64),
    /// A number whose name fixes its byte order, such as `u32be`.
    Ordered(Box<Type>, &'static str),
    Bool,
    Char,
    Usize,
    Void,
    CString,
    Bytes(Count),
    Pad(u64),
    Named(String),
    Array(Box<Type>, Count),
    Pointer(Box<Type>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Count {
    Fixed(u64),
    Field(String),
    ToEnd,
}

impl Type {
    pub(super) fn unsigned(size: u64) -> Self {
        Self::Int { signed: false, size }
    }

    pub(super) fn bytes(size: u64) -> Self {
        Self::Bytes(Count::Fixed(size))
    }

    pub(super) fn pointer(self) -> Self {
        Self::Pointer(Box::new(self))
    }

    pub(super) fn array(self, count: Count) -> Self {
        Self::Array(Box::new(self), count)
    }

    /// The smallest integer of at least `size` bytes that holds all the values.
    pub(super) fn holding(values: &IndexMap<String, i128>, size: u64) -> Self {
        let signed = values.values().any(|&value| value < 0);
        let fitting = [1, 2, 4].into_iter().filter(|&n| n >= size);
        fitting
            .map(|size| Self::Int { signed, size })
            .find(|ty| values.values().all(|&value| ty.wrap(value) == value))
            .unwrap_or(Self::Int { signed, size: 8 })
    }

    /// The value as an integer of this type stores it.
    pub(super) fn wrap(&self, value: i128) -> i128 {
        let Self::Int { signed, size } = *self else { return value };
        let spare = 128 - 8 * size;
        if signed { value << spare >> spare } else { value & ((1 << (8 * size)) - 1) }
    }

    /// This type, its items or target, theirs, and so on.
    pub(super) fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |ty| match ty {
            Self::Array(inner, _) | Self::Pointer(inner) => Some(inner),
            _ => None,
        })
    }

    pub(super) fn has_pointer(&self) -> bool {
        self.levels().any(|ty| matches!(ty, Self::Pointer(_)))
    }

    /// The name of the user's type that this one is built from.
    pub(super) fn base_name(&self) -> Option<&str> {
        match self.levels().last()? {
            Self::Named(name) => Some(name),
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int { signed: true, size } => write!(f, "s{}", size * 8),
            Self::Int { signed: false, size } => write!(f, "u{}", size * 8),
            Self::Float(size) => write!(f, "f{}", size * 8),
            Self::Ordered(number, order) => write!(f, "{number}{order}"),
            Self::Bool => f.write_str("bool"),
            Self::Char => f.write_str("char"),
            Self::Usize => f.write_str("usize"),
            Self::Void => f.write_str("void"),
            Self::CString => f.write_str("cstring"),
            Self::Bytes(count) => write!(f, "bytes[{count}]"),
            Self::Pad(size) => write!(f, "pad[{}]", Count::Fixed(*size)),
            Self::Named(name) => f.write_str(name),
            Self::Pointer(target) => write!(f, "{target}*"),
            Self::Array(..) => {
                // As in C, a run of counts is written outermost first.
                let (mut item, mut counts) = (self, Vec::new());
                while let Self::Array(inner, count) = item {
                    counts.push(count);
                    item = inner;
                }
                write!(f, "{item}")?;
                counts.iter().try_for_each(|count| write!(f, "[{count}]"))
            }
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(count) => write!(f, "{count}"),
            Self::Field(name) => f.write_str(name),
            Self::ToEnd => Ok(()),
        }
    }
}

impl Schema {
    /// Every field, with the bit fields that split it.
    pub(super) fn fields(&self) -> impl Iterator<Item = &Field> {
        let fields = self.structs.values().flat_map(|def| &def.fields);
        fields.flat_map(|field| field.bits.iter().map(|(part, _)| part).chain([field]))
    }

    /// The names of the types that `roots` lead to, themselves included.
    pub(super) fn reach<'a>(&'a self, roots: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
        let (mut seen, mut pending) = (HashSet::new(), Vec::from_iter(roots));
        while let Some(name) = pending.pop() {
            if seen.insert(name) {
                let fields = self.structs.get(name).into_iter().flat_map(|def| &def.fields);
                let types = fields.map(|field| &field.ty).chain(self.aliases.get(name));
                pending.extend(types.filter_map(Type::base_name));
            }
        }
        seen
    }

    pub(super) fn drop_unused_aliases(&mut self) {
        let used = self.reach(self.structs.keys().map(String::as_str));
        let used: HashSet<String> = used.into_iter().map(String::from).collect();
        self.aliases.retain(|name, _| used.contains(name));
    }

    /// Makes the root the first of the structs that lead to the most others, where one that leads to a magic
    /// comes before all that do not. No other struct uses that one, unless they use each other.
    pub(super) fn put_root_first(&mut self) {
        let reach = |name: &str| {
            let names = self.reach(std::iter::once(name));
            let structs: Vec<_> = names.into_iter().filter_map(|name| self.structs.get(name)).collect();
            (structs.iter().any(|def| def.starts_with_magic()), structs.len())
        };
        let reaches = self.structs.keys().map(|name| reach(name)).enumerate();
        let Some((root, (_, reached))) = reaches.rev().max_by_key(|&(_, reached)| reached) else {
            return;
        };
        self.structs.move_index(root, 0);
        if reached < self.structs.len() {
            let name = &self.structs.keys()[0];
            self.notes.push(format!("took {name} for the root; `root:` names another"));
        }
    }
}
