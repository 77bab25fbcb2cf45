//! The keys about writing. They are noted on the shapes that they are about, and add none.

use crate::error::source::{Diagnostic, Span};
use crate::ir::{self, Expr, Length, Role, Scalar, ShapeId, ShapeKind, StructKind};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, Hints, Name, Type};

impl<'m> Resolver<'m> {
    pub(super) fn with_hints(&mut self, hints: &'m Hints, inner: &'m Type, scope: &Scope<'m>) -> ShapeId {
        let shape = self.shape(inner, scope);
        if matches!(self.program[shape].kind, ShapeKind::Absent) {
            return shape;
        }
        // Writing does not read in turn, so it does not matter to reading where these look.
        let position_uses = (self.position_uses, self.foreign_position);
        let (ty, later) = (self.type_of(shape), scope.afterwards());
        let with_value = later.binding("_", ty.clone());
        if let Some(align) = &hints.target_align {
            let value = self.amount(align, "`target_align`", &later);
            if !self.align_targets(shape, &value) {
                let help = "it says where a target is put; to pad before a field that lies in turn, use `align`";
                self.misused(align.span, "`target_align` needs a pointer, `at` or `in`", help);
            }
        }
        if let Some(span) = hints.sorted {
            self.mark_sorted(shape, span);
        }
        self.check_storage(hints, shape);
        let default = hints.default.as_ref().map(|value| self.comparable(value, &ty, &later));
        let write: Vec<Expr> = hints.write.iter().map(|value| self.comparable(value, &ty, &with_value)).collect();
        let inverse = self.inverse(&hints.inverse, &with_value);
        let warn = hints.warn.as_ref().map(|warning| self.converted(warning, &Ty::Text, "`warn`", &with_value));
        (self.position_uses, self.foreign_position) = position_uses;

        self.program.has_inner_fills |= hints.fill.is_some();

        // A typedef's hints are on the same shape already, and give way to the field's.
        let known = self.hints_mut(shape);
        known.fill = hints.fill.or(known.fill);
        known.default = default.or(known.default.take());
        known.warn = warn.or(known.warn.take());
        known.editable |= hints.editable.is_some();
        known.scalar = scalar_of(ty);
        known.inverse.extend(inverse);
        if !write.is_empty() {
            known.write = write;
        }
        shape
    }

    /// Returns a pointer or an `at` the `target_align` of its schema.
    pub(super) fn with_usual_alignment(&mut self, shape: ShapeId, scope: &Scope<'m>) -> ShapeId {
        if let Some(align) = self.modules[scope.home.module].defaults.target_align {
            self.hints_mut(shape).target_align = Some(Expr::int(align));
        }
        shape
    }

    fn hints_mut(&mut self, shape: ShapeId) -> &mut ir::Hints {
        self.shape_mut(shape).hints.get_or_insert_default()
    }

    fn misused(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.report(Diagnostic::new(span, message).with_help(help));
    }

    /// Notes an alignment on the outermost pointers or `at`s of a shape, and says whether it has any.
    fn align_targets(&mut self, shape: ShapeId, align: &Expr) -> bool {
        let inside: Vec<ShapeId> = match &self.program[shape].kind {
            ShapeKind::Pointer(_) | ShapeKind::At { .. } => {
                self.hints_mut(shape).target_align = Some(align.clone());
                return true;
            }
            ShapeKind::Array(array) => vec![array.item],
            ShapeKind::Switch(switch) => switch.cases.iter().map(|case| case.1).chain(switch.default).collect(),
            _ => self.wrapped(shape).into_iter().collect(),
        };
        inside.into_iter().filter(|&inner| self.align_targets(inner, align)).count() > 0
    }

    fn mark_sorted(&mut self, shape: ShapeId, span: Span) {
        let core = self.core(shape);
        match &self.program[core].kind {
            ShapeKind::Pointer(pointer) => self.mark_sorted(pointer.target, span),
            ShapeKind::Array(array) if array.key.is_some() && !matches!(array.length, Length::Each(_)) => {
                self.hints_mut(core).sorted = true;
            }
            _ => {
                let help =
                    "say what the order is by, as in `key: id`; for a field with `for`, sort what it goes through";
                self.misused(span, "`sorted` needs an array with a `key`", help);
            }
        }
    }

    /// Reports the keys for stored fields on a computed one, and the other way round.
    fn check_storage(&mut self, hints: &Hints, shape: ShapeId) {
        let is_computed = self.program.is_computed(shape);
        for (key, value) in [("default", hints.default.as_ref()), ("write", hints.write.first())] {
            if let Some(value) = value.filter(|_| is_computed) {
                self.misused(value.span, format!("`{key}` needs a stored field"), "a computed field has no bytes");
            }
        }
        if let Some(span) = hints.editable.filter(|_| !is_computed) {
            self.misused(span, "`editable` needs a field with `value`", "a stored field can always be edited");
        }
    }

    /// The slots of a typedef's stored fields, each with the expression for its value.
    fn inverse(&mut self, stores: &'m [(Name, syntax::Expr)], scope: &Scope<'m>) -> Vec<(u32, Expr)> {
        let Some((first, _)) = stores.first() else { return Vec::new() };
        let is_own = |&id: &ir::StructId| {
            self.program[id].kind == StructKind::Alias && scope.field == Some(self.program[id].fields.len() as u32 - 1)
        };
        let Some(id) = scope.owner.filter(is_own) else {
            let help =
                "in a struct, mark this field `editable: true`, and give each stored field a `write` that uses it";
            self.misused(first.span, "a map of fields in `write` needs a typedef with `let` and `value`", help);
            return Vec::new();
        };
        let helpers = self.program[id].fields.split_last().map_or(&[][..], |(_, helpers)| helpers);
        let stored: Vec<String> =
            helpers.iter().filter(|field| field.role == Role::Stored).map(|field| field.name.clone()).collect();
        let mut inverse = Vec::new();
        for (name, value) in stores {
            match self.slot(id, &name.text).filter(|_| stored.contains(&name.text)) {
                Some(slot) => {
                    let ty = self.field_type(id, slot);
                    inverse.push((slot, self.comparable(value, &ty, scope)));
                }
                None => self.report(
                    Diagnostic::new(name.span, format!("the `let` has no stored field `{}`", name.text))
                        .suggesting(&name.text, stored.iter().map(String::as_str)),
                ),
            }
        }
        inverse
    }
}

fn scalar_of(ty: Ty) -> Scalar {
    match ty {
        Ty::Array(_) => scalar_of(ty.item()),
        Ty::Bool => Scalar::Bool,
        Ty::Int => Scalar::Int,
        Ty::Float => Scalar::Float,
        Ty::Text => Scalar::Text,
        Ty::Bytes => Scalar::Bytes,
        Ty::Enum(id) => Scalar::Enum(id),
        _ => Scalar::Any,
    }
}
