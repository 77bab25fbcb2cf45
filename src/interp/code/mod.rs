//! The program as the machine runs it: each shape lowered to an [`Op`] and each expression to a [`Term`], on first use.
//!
//! Compiled code works on the same arena as the general code in `read` and `eval`, which defines the language and
//! makes all errors. An op or a term either gives the general result, or changes nothing and leaves that one shape or
//! expression to the general code, whose parts run compiled again. So a new construct needs no op.

mod computed;
mod flat;
mod memo;
mod navigation;
mod number;
mod op;
mod pass;
mod record;
mod run;
mod sink;
mod structs;
mod term;
mod text;
mod word;

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(super) use self::flat::{Flat, FlatKind};
pub(super) use self::op::Op;
use self::pass::Pass;
pub(super) use self::pass::{Halt, Purpose, Runner};
pub(super) use self::record::{FIELDS_PER_STEP, FieldCode, StructCode, Visit};
pub(super) use self::sink::Discard;
pub(crate) use self::sink::{MOST_STEPS, Sink, Spot, Step};
pub(super) use self::term::Term;
pub(super) use self::word::Word;
use super::Machine;
use crate::ir::{Endian, Program, ShapeId, ShapeKind, StructId};

/// The compiled form of one program. All files and threads that use the program share it.
pub(crate) struct Code {
    shapes: Box<[OnceLock<Box<ShapeCode>>]>,
    structs: Box<[OnceLock<Box<StructCode>>]>,
    /// For each struct, the place of its first field in [`Names`].
    first_names: Box<[u32]>,
    names: OnceLock<Names>,
    /// How many fields the largest struct has.
    pub(super) most_fields: u64,
    /// The same program with nothing compiled; none where this is that.
    general: Option<OnceLock<Box<Code>>>,
}

struct ShapeCode {
    op: Op,
    flat: OnceLock<Option<Flat>>,
    /// For an array, by purpose and by byte order.
    passes: [[OnceLock<Option<Box<Pass>>>; 2]; 2],
    has_notes: OnceLock<bool>,
}

/// The names of all fields of all structs.
pub(crate) struct Names {
    pub(crate) all: Vec<String>,
    pub(crate) enums: usize,
    rendered: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

impl Names {
    /// The names in a writer's own form, which is made once for each type.
    pub(crate) fn rendered<T: Any + Send + Sync>(&self, render: impl Fn(&Names) -> T) -> Arc<T> {
        let mut forms = self.rendered.lock().unwrap_or_else(PoisonError::into_inner);
        forms.iter().find_map(|form| form.clone().downcast().ok()).unwrap_or_else(|| {
            let form = Arc::new(render(self));
            forms.push(form.clone());
            form
        })
    }
}

impl Code {
    pub(crate) fn new(program: &Program) -> Code {
        Code { general: Some(OnceLock::new()), ..Code::uncompiled(program) }
    }

    /// Leaves everything to the general code: the reference that compiled code is tested against.
    pub(crate) fn uncompiled(program: &Program) -> Code {
        let counts = program.structs.iter().map(|def| def.fields.len() as u32);
        Code {
            shapes: program.shapes.iter().map(|_| OnceLock::new()).collect(),
            structs: program.structs.iter().map(|_| OnceLock::new()).collect(),
            first_names: counts.clone().scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect(),
            names: OnceLock::new(),
            most_fields: counts.max().unwrap_or(0).into(),
            general: None,
        }
    }

    pub(super) fn is_compiled(&self) -> bool {
        self.general.is_some()
    }

    pub(super) fn names(&self, program: &Program) -> &Names {
        self.names.get_or_init(|| {
            let all = program.structs.iter().flat_map(|def| &def.fields).map(|field| field.name.clone()).collect();
            Names { all, enums: program.enums.len(), rendered: Mutex::default() }
        })
    }

    #[cold]
    fn general(&self, program: &Program) -> &Code {
        self.general.as_ref().map_or(self, |general| general.get_or_init(|| Box::new(Code::uncompiled(program))))
    }

    #[inline(always)]
    fn shape(&self, program: &Program, id: ShapeId) -> &ShapeCode {
        self.shapes[id.0 as usize].get_or_init(|| {
            let op = if self.is_compiled() { Op::of(program, id) } else { Op::General };
            Box::new(ShapeCode { op, flat: OnceLock::new(), passes: Default::default(), has_notes: OnceLock::new() })
        })
    }
}

impl<'a> Machine<'a, '_> {
    /// A journal has to see every shape that is read, and only the general code goes through them all.
    #[inline(always)]
    pub(super) fn code(&self) -> &'a Code {
        if self.journal.is_some() { self.memory.code.general(self.program) } else { self.memory.code }
    }

    #[inline(always)]
    pub(super) fn op(&self, id: ShapeId) -> &'a Op {
        &self.code().shape(self.program, id).op
    }

    #[inline(always)]
    pub(super) fn struct_code(&self, id: StructId) -> &'a StructCode {
        let code = self.memory.code;
        code.structs[id.0 as usize].get_or_init(|| Box::new(StructCode::of(code, self.program, id)))
    }

    #[inline]
    pub(super) fn flat(&self, id: ShapeId) -> Option<&'a Flat> {
        let code = self.code();
        let lower = || code.is_compiled().then(|| Flat::of(code, self.program, id))?;
        code.shape(self.program, id).flat.get_or_init(lower).as_ref()
    }

    /// The register code for an array's items.
    fn pass(&self, id: ShapeId, endian: Endian, purpose: Purpose) -> Option<&'a Pass> {
        let code = Some(self.code()).filter(|code| code.is_compiled())?;
        let ShapeKind::Array(array) = &self.program.shape(id)?.kind else { return None };
        let lower = || Pass::of(code, self.program, array, endian, purpose).map(Box::new);
        code.shape(self.program, id).passes[purpose as usize][endian as usize].get_or_init(lower).as_deref()
    }

    /// Whether a value of this shape may hold one that has a `show`, a `to-string` or a `key`.
    pub(super) fn has_notes(&self, id: ShapeId) -> bool {
        *self.code().shape(self.program, id).has_notes.get_or_init(|| crate::ir::has_notes(self.program, id))
    }
}
