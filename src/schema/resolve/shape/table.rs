//! The table of shapes: adding to it, and looking through wrappers. No two fields share a shape.

use crate::error::source::{Diagnostic, Span};
use crate::ir::{EnumId, Shape, ShapeId, ShapeKind};
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{MOST_SHAPES, Resolver};

/// Longer labels are cut.
const LONGEST_LABEL: usize = 200;

impl Resolver<'_> {
    pub(in crate::schema::resolve) fn add_shape(
        &mut self,
        kind: ShapeKind,
        ty: Ty,
        label: &str,
        span: Span,
    ) -> ShapeId {
        if self.program.shapes.len() == MOST_SHAPES {
            let error =
                Diagnostic::new(span, format!("the schema expands past the fixed limit of {MOST_SHAPES} types"));
            self.give_up(error.with_help("a typedef is copied to each of its uses; a struct is not"));
        }
        let label = label.char_indices().nth(LONGEST_LABEL).map_or(label, |(end, _)| &label[..end]).into();
        self.program.shapes.push(Shape {
            kind,
            size: None,
            align: 1,
            label,
            show: None,
            holds: None,
            hints: None,
            span,
        });
        self.types.push(ty);
        ShapeId(self.program.shapes.len() as u32 - 1)
    }

    /// Adds a wrapper, which has the type, the label and the place of `inner`.
    pub(in crate::schema::resolve) fn wrap(&mut self, inner: ShapeId, kind: ShapeKind) -> ShapeId {
        let (label, span) = (self.program[inner].label.clone(), self.program[inner].span);
        self.add_shape(kind, self.type_of(inner), &label, span)
    }

    /// Stands for a type whose mistake has been reported.
    pub(in crate::schema::resolve) fn mistake(&mut self, span: Span) -> ShapeId {
        self.add_shape(ShapeKind::Absent, Ty::Any, "", span)
    }

    pub(super) fn enum_shape(&mut self, id: EnumId, of: ShapeId, span: Span) -> ShapeId {
        let label = self.program[id].name.clone();
        self.add_shape(ShapeKind::Enum { id, of }, Ty::Enum(id), &label, span)
    }

    pub(in crate::schema::resolve) fn shape_mut(&mut self, id: ShapeId) -> &mut Shape {
        &mut self.program.shapes[id.0 as usize]
    }

    pub(in crate::schema::resolve) fn type_of(&self, id: ShapeId) -> Ty {
        self.types[id.0 as usize].clone()
    }

    /// What a wrapper wraps.
    pub(in crate::schema::resolve) fn wrapped(&self, id: ShapeId) -> Option<ShapeId> {
        match &self.program[id].kind {
            ShapeKind::Window(window) => Some(window.inner),
            ShapeKind::At { inner, .. }
            | ShapeKind::Offset { inner, .. }
            | ShapeKind::Aligned { inner, .. }
            | ShapeKind::If { inner, .. }
            | ShapeKind::Checked { inner, .. }
            | ShapeKind::Endian { inner, .. } => Some(*inner),
            _ => None,
        }
    }

    /// What a wrapper wraps, or the integer under an enum or a boolean.
    pub(in crate::schema::resolve) fn underlying(&self, id: ShapeId) -> Option<ShapeId> {
        match self.program[id].kind {
            ShapeKind::Bool(of) | ShapeKind::Enum { of, .. } => Some(of),
            _ => self.wrapped(id),
        }
    }

    /// What is inside all wrappers.
    pub(in crate::schema::resolve) fn core(&self, id: ShapeId) -> ShapeId {
        std::iter::successors(Some(id), |&id| self.wrapped(id)).last().unwrap_or(id)
    }

    /// What is inside all wrappers, enums and booleans.
    pub(in crate::schema::resolve) fn innermost(&self, id: ShapeId) -> ShapeId {
        std::iter::successors(Some(id), |&id| self.underlying(id)).last().unwrap_or(id)
    }

    pub(super) fn relabel(&mut self, id: ShapeId, label: &str) {
        let mut next = Some(id);
        while let Some(id) = next {
            self.shape_mut(id).label = label.into();
            next = self.wrapped(id);
        }
    }

    /// The label of a value that is computed or passed in.
    pub(in crate::schema::resolve) fn label_of(&self, ty: &Ty) -> String {
        match ty {
            Ty::Enum(id) => self.program[*id].name.clone(),
            Ty::Struct(id) => self.program[*id].name.clone(),
            _ => String::new(),
        }
    }
}
