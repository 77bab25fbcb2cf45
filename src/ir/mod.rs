//! A resolved schema: what the resolver produces and the interpreter runs.
//!
//! Each struct exists once for every layout and list of generic arguments that it is used
//! with, so sizes, offsets and byte orders are plain numbers here.

mod arithmetic;
mod content;
mod dependencies;
mod detect;
mod enums;
mod expr;
mod hints;
mod isolation;
mod method;
mod shape;

use std::ops::Index;

use rustc_hash::FxHashMap;

pub(crate) use arithmetic::{BinaryOp, UnaryOp, in_range};
pub(crate) use content::{Contents, Format, Holds, Overlay};
pub(crate) use dependencies::{Dependencies, Grade, has_notes};
pub(crate) use detect::{Detect, Evidence};
pub(crate) use enums::Enum;
pub(crate) use expr::{Const, Expr, FormatSpec, Piece, Symbol};
pub(crate) use hints::{Hints, Scalar};
pub(crate) use isolation::Isolation;
pub(crate) use method::{Math, Method};
pub(crate) use shape::{
    Array, BitField, Check, DateFormat, Endian, Extent, Int, Length, Order, Parent, Pattern, Pointer, Root, Shape,
    ShapeKind, Show, Switch, Terminator, Trim, Unpack, VarInt, Window,
};

use crate::error::source::Span;

macro_rules! ids {
    ($($id:ident => $table:ident: $item:ty),*) => {$(
        #[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $id(pub(crate) u32);

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0 as usize]
            }
        }
    )*};
}

ids!(ShapeId => shapes: Shape, StructId => structs: Struct, EnumId => enums: Enum, UnitId => units: Unit, FunctionId => functions: Function);

/// A schema with all that it imports.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) shapes: Vec<Shape>,
    pub(crate) structs: Vec<Struct>,
    /// One for each declaration, whatever the layout.
    pub(crate) enums: Vec<Enum>,
    /// One for each module, in the same order: the schema itself comes first.
    pub(crate) units: Vec<Unit>,
    /// Some field or struct has a `fill` of its own.
    pub(crate) has_inner_fills: bool,
    pub(crate) functions: Vec<Function>,
    pub(crate) contents: Contents,
}

impl Program {
    /// The schema that was asked for, as against those that it imports.
    pub(crate) const MAIN: UnitId = UnitId(0);

    /// None for the id that stands for no shape, which is that of a value that an expression made.
    #[inline]
    pub(crate) fn shape(&self, id: ShapeId) -> Option<&Shape> {
        self.shapes.get(id.0 as usize)
    }

    /// Whether a shape reads no bytes of its own, and only shows what expressions give.
    pub(crate) fn is_computed(&self, id: ShapeId) -> bool {
        match &self[id].kind {
            ShapeKind::Value(_) | ShapeKind::Absent => true,
            ShapeKind::If { inner, .. } | ShapeKind::Checked { inner, .. } => self.is_computed(*inner),
            ShapeKind::Enum { of, .. } | ShapeKind::Bool(of) => self.is_computed(*of),
            ShapeKind::Struct { id, .. } => match self[*id].kind {
                StructKind::Picture => true,
                StructKind::Alias => self[*id]
                    .fields
                    .iter()
                    .all(|field| self.shape(field.shape).is_some_and(|it| matches!(it.kind, ShapeKind::Value(_)))),
                StructKind::Record => false,
            },
            ShapeKind::Array(array) => matches!(array.length, Length::Each(_)) && self.is_computed(array.item),
            ShapeKind::Switch(switch) => {
                switch.cases.iter().map(|case| &case.1).chain(&switch.default).all(|&case| self.is_computed(case))
            }
            _ => false,
        }
    }

    /// Whether a field is neither a param nor computed.
    pub(crate) fn reads_bytes(&self, field: &Field) -> bool {
        field.role != Role::Param && !self.is_computed(field.shape)
    }

    /// Whether bytes of this shape may have a content.
    pub(crate) fn may_hold(&self, id: ShapeId) -> bool {
        !self.contents.overlays.is_empty() || self.shape(id).is_some_and(|shape| shape.holds.is_some())
    }

    /// A shape without the `at`, `if` and checks around it.
    pub(crate) fn placeless(&self, id: ShapeId) -> ShapeId {
        let inner = |&id: &ShapeId| match self[id].kind {
            ShapeKind::At { inner, .. } | ShapeKind::If { inner, .. } | ShapeKind::Checked { inner, .. } => Some(inner),
            _ => None,
        };
        std::iter::successors(Some(id), inner).last().unwrap_or(id)
    }

    /// The bit field that a shape is, perhaps as a `bool`, as an enum or with a check.
    pub(crate) fn bit_field(&self, id: ShapeId) -> Option<BitField> {
        match self.shape(id)?.kind {
            ShapeKind::BitField(field) => Some(field),
            ShapeKind::Bool(inner) | ShapeKind::Enum { of: inner, .. } | ShapeKind::Checked { inner, .. } => {
                self.bit_field(inner)
            }
            _ => None,
        }
    }

    /// The bytes of a length prefix that holds `length`. A variable-length one is taken to be as short as it can be.
    pub(crate) fn prefix_size(&self, prefix: ShapeId, length: u64) -> u64 {
        self[prefix].size.unwrap_or_else(|| u64::from(length.max(1).ilog2() / 7 + 1))
    }
}

/// A whole schema as a type: it has its own `_root`, offset 0, inputs and choice of layout.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) name: String,
    pub(crate) layouts: Vec<Layout>,
    /// False where any but the first must be asked for.
    pub(crate) detects_layout: bool,
    pub(crate) inputs: Vec<Input>,
    /// The byte of new padding, where no field or struct says otherwise.
    pub(crate) fill: u8,
    /// False where no edit may move any of its bytes.
    pub(crate) is_resizable: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// Empty where the schema has no `layouts`.
    pub(crate) name: String,
    pub(crate) endian: Endian,
    pub(crate) root: ShapeId,
    /// Evaluated in the root struct.
    pub(crate) summary: Option<Expr>,
    /// Every declared type that takes no arguments, by name (`a::b` when nested), for
    /// `--type` and `check --sizes`. Filled for the main unit only.
    pub(crate) types: Vec<(String, ShapeId)>,
}

/// An entry of `functions`, once for each layout in which it is called.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) name: String,
    /// The module that declares it.
    pub(crate) module: usize,
    /// The schema whose `_root` it sees, and which of that schema's layouts.
    pub(crate) layout: (usize, usize),
    /// Its last param is `Local(0)`. It uses no other locals and no fields, only `_root` and inputs.
    pub(crate) body: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub(crate) name: String,
    /// How a file given for it is read; the unit itself where its type is the root type.
    pub(crate) shape: ShapeId,
    pub(crate) many: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Struct {
    pub(crate) name: String,
    pub(crate) doc: Option<String>,
    pub(crate) kind: StructKind,
    /// Params first. A field's place here is its slot.
    pub(crate) fields: Vec<Field>,
    /// The slot of each named field, by [`Symbol::hash`].
    pub(crate) slots: FxHashMap<u64, u32>,
    /// Set where every stored field has its `offset`; it includes the padding at the end.
    pub(crate) size: Option<u64>,
    /// The size is rounded up to a multiple of this.
    pub(crate) align: u64,
    /// The byte of new padding inside it.
    pub(crate) fill: Option<u8>,
    /// `size:`, evaluated after the fields.
    pub(crate) stride: Option<Expr>,
    /// Sets the order that [`Order::Inherited`] means inside; evaluated before the fields.
    pub(crate) endian: Option<Expr>,
    /// Shown beside the value; evaluated in the struct.
    pub(crate) show: Option<Expr>,
}

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum StructKind {
    Record,
    /// A typedef with `params` or `let`: its last field is its value, and it adds no level to the tree.
    Alias,
    /// An `image`: its params are [`PICTURE_PARAMS`], null where not given.
    Picture,
}

/// The keys of an `image`, in slot order. The first three are shown; they and `data` are needed.
pub(crate) const PICTURE_PARAMS: [&str; 12] = [
    "format",
    "width",
    "height",
    "data",
    "order",
    "pitch",
    "palette",
    "palette_format",
    "levels",
    "faces",
    "face_align",
    "colors",
];

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) doc: Option<String>,
    /// For a param, a [`ShapeKind::Value`] of null that gives it a label.
    pub(crate) shape: ShapeId,
    pub(crate) role: Role,
    /// From the struct's start, where that is the same in every value.
    pub(crate) offset: Option<u64>,
    /// It says where it lies, so the bytes before it are unknown rather than padding.
    pub(crate) states_offset: bool,
    /// It is lazy and asks where the cursor stands, which is where the fields before it left that.
    pub(crate) at_cursor: bool,
    pub(crate) shown: bool,
    pub(crate) inline: bool,
    /// Its failure is a warning, unless something needs it.
    pub(crate) optional: bool,
    /// Where its counts, sizes and offsets are written, each after its noun, for messages.
    pub(crate) amounts: Vec<(Box<str>, Span)>,
    pub(crate) span: Span,
}

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Param,
    /// Read in turn, at the cursor.
    Stored,
    /// Takes no bytes at the cursor, and is read when asked for.
    Lazy,
}
