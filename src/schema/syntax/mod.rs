//! A schema as written: what every front end produces and the resolver reads.
//!
//! Names are still text here, and nothing is checked beyond its form.

mod expr;
mod hints;
pub(crate) mod kaitai;
mod rules;
mod types;

pub(crate) use expr::{Argument, Expr, ExprKind, Piece};
pub(crate) use hints::Hints;
pub(crate) use rules::{BuiltIn, Prelude, Rules};
pub(crate) use types::{Abstract, Case, Check, Extent, Length, Pointer, Show, Type, TypeKind, Unpack, Window};

use crate::error::source::Span;
use crate::ir::{Const, Detect, Endian};

/// A word and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// Whose grammar a module's types and expressions follow, and how its imports are found.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Native,
    Kaitai,
}

/// One schema file.
#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub(crate) name: Name,
    pub(crate) dialect: Dialect,
    pub(crate) rules: &'static Rules,
    pub(crate) doc: Option<String>,
    pub(crate) imports: Vec<Import>,
    /// At least one, the preferred first.
    pub(crate) layouts: Vec<Layout>,
    /// False where any but the first must be asked for.
    pub(crate) detects_layout: bool,
    /// The root type; the first of `types` if none is named.
    pub(crate) root: Option<Name>,
    /// A Kaitai module has one type here, named as the module, which holds all others.
    pub(crate) types: Vec<TypeDecl>,
    pub(crate) enums: Vec<EnumDecl>,
    pub(crate) constants: Vec<(Name, Const)>,
    pub(crate) functions: Vec<Function>,
    pub(crate) is_resizable: bool,
    pub(crate) inputs: Vec<Input>,
    pub(crate) summary: Option<Expr>,
    /// What structs that do not say otherwise are laid out by.
    pub(crate) defaults: Packing,
    /// The encoding of text that does not name one.
    pub(crate) encoding: Option<Name>,
    /// Things that the user should hear once, which are not mistakes.
    pub(crate) notices: Vec<String>,
    /// A type that is found nowhere is no mistake until it is read.
    pub(crate) opaque_types: bool,
}

impl Module {
    /// One that declares nothing.
    pub(crate) fn new(name: Name, dialect: Dialect, rules: &'static Rules) -> Module {
        Module {
            name,
            dialect,
            rules,
            doc: None,
            imports: Vec::new(),
            layouts: vec![Layout::default()],
            detects_layout: true,
            root: None,
            types: Vec::new(),
            enums: Vec::new(),
            constants: Vec::new(),
            functions: Vec::new(),
            is_resizable: true,
            inputs: Vec::new(),
            summary: None,
            defaults: Packing::default(),
            encoding: None,
            notices: Vec::new(),
            opaque_types: false,
        }
    }
}

/// Another schema that this one uses.
#[derive(Clone, Debug)]
pub(crate) struct Import {
    /// As written: `vfx`, `../common/vlq`, `/image/png`, `png.ksy`.
    pub(crate) path: Name,
    /// A Kaitai type or a `holds` that is declared nowhere is looked for as a schema; it is no
    /// mistake of the import if there is none. The loader clears this for one that is there but broken.
    pub(crate) optional: bool,
    /// Its place in the list of loaded modules. The loader fills this in.
    pub(crate) module: Option<usize>,
}

impl Import {
    /// The file's name, without its folder and extension.
    pub(crate) fn stem(&self) -> &str {
        let file = self.path.text.rsplit(['/', '\\']).next().unwrap_or_default();
        file.split('.').next().unwrap_or_default()
    }
}

/// One platform's byte order, pointer width and constants.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// Empty where the schema has no `layouts`.
    pub(crate) name: String,
    pub(crate) endian: Endian,
    pub(crate) pointer: u8,
    pub(crate) constants: Vec<(Name, Const)>,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout { name: String::new(), endian: Endian::Little, pointer: 4, constants: Vec::new() }
    }
}

/// An entry of `functions`.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) name: Name,
    pub(crate) params: Vec<Name>,
    pub(crate) body: Expr,
}

/// A further file that the schema may be given.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) many: bool,
}

/// A module that is linked into a schema to read its contents, and what for.
#[derive(Clone, Debug)]
pub(crate) struct Linked {
    pub(crate) module: usize,
    pub(crate) purpose: Purpose,
}

/// See [`ir::Format`](crate::ir::Format) and [`ir::Overlay`](crate::ir::Overlay).
#[derive(Clone, Debug)]
pub(crate) enum Purpose {
    Format { detect: Detect, is_users: bool },
    Overlay { path: String, is_asked_for: bool },
}

/// How a struct places its fields. What is unset comes from the module.
#[derive(Copy, Clone, Debug, Default)]
pub(crate) struct Packing {
    /// `align: natural` or `align: packed`.
    pub(crate) natural: Option<bool>,
    /// `align: N`.
    pub(crate) least: Option<u64>,
    /// `pack: N`.
    pub(crate) greatest: Option<u64>,
    /// `bits: msb` is big, `bits: lsb` little.
    pub(crate) bits: Option<Endian>,
    /// The byte of new padding.
    pub(crate) fill: Option<u8>,
    /// For a module, where the targets of its pointers are put.
    pub(crate) target_align: Option<u64>,
}

/// A named type.
#[derive(Clone, Debug)]
pub(crate) struct TypeDecl {
    pub(crate) name: Name,
    pub(crate) doc: Option<String>,
    pub(crate) generics: Vec<Name>,
    pub(crate) params: Vec<Param>,
    /// A typedef's `let`: hidden fields that come before its value.
    pub(crate) helpers: Vec<Field>,
    pub(crate) body: Body,
    /// Types and enums in this one's scope.
    pub(crate) types: Vec<TypeDecl>,
    pub(crate) enums: Vec<EnumDecl>,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Struct(Struct),
    /// A field's description with a name; it adds no level to the tree.
    Alias(Type),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Struct {
    pub(crate) fields: Vec<Field>,
    pub(crate) packing: Packing,
    pub(crate) endian: Option<ByteOrder>,
    /// The stride.
    pub(crate) size: Option<Expr>,
    /// What to show beside a value of this type: Kaitai's `to-string`.
    pub(crate) show: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum ByteOrder {
    Fixed(Endian),
    /// Gives the text `big` or `little` (or `be`, `le`), or an enum member of that name.
    /// Anything else is a data error. Kaitai's switch becomes a chain of conditionals.
    Computed(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub(crate) name: Name,
    /// Only its kind of value counts: `u8` is any integer, `T[]` any array of `T`.
    pub(crate) ty: Type,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) doc: Option<String>,
    /// Also set for nameless fields. Padding is hidden by the resolver.
    pub(crate) hidden: bool,
    pub(crate) inline: bool,
    /// A Kaitai instance: read only when asked for, and its failure is a warning.
    pub(crate) instance: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct EnumDecl {
    pub(crate) name: Name,
    /// What is stored. Kaitai's enums have none.
    pub(crate) ty: Option<Type>,
    /// The values are masks.
    pub(crate) flags: bool,
    pub(crate) members: Vec<(Name, i128)>,
}
