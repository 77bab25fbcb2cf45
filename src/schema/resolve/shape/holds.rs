//! `holds`, and the schemas that are linked in to read contents.

use crate::error::source::Diagnostic;
use crate::ir::{Expr, Format, Holds, Method, Overlay, ShapeId, ShapeKind, Switch, UnitId};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::declarations::ItemKind;
use crate::schema::resolve::expr::Typed;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, Linked, Purpose, Type, TypeKind};

impl<'m> Resolver<'m> {
    /// The bytes `inner`, marked as containing `content`.
    pub(super) fn holding(&mut self, content: &'m Type, inner: &'m Type, scope: &Scope<'m>) -> ShapeId {
        let shape = self.shape(inner, scope);
        let parts = self.bytes_in(shape);
        if parts.is_empty() && self.type_of(shape) != Ty::Any {
            let error = Diagnostic::new(inner.span, "`holds` needs a field of bytes");
            self.report(
                error.with_help("write its type as `bytes[n]` or `bytes[]`; computed bytes are read with `in`"),
            );
        }
        let holds = self.content(content, &scope.afterwards());
        for part in parts {
            self.shape_mut(part).holds = Some(Box::new(holds.clone()));
        }
        self.program.contents.are_declared = true;
        shape
    }

    /// The shapes that a value of `id`, or an item or a target of it, ends up with, where that is bytes.
    fn bytes_in(&self, id: ShapeId) -> Vec<ShapeId> {
        let (mut pending, mut found) = (vec![id], Vec::new());
        while let Some(id) = pending.pop() {
            match &self.program[id].kind {
                ShapeKind::Bytes => found.push(id),
                ShapeKind::Window(window) if matches!(self.program[window.inner].kind, ShapeKind::Bytes) => {
                    found.extend([id, window.inner]);
                }
                _ => pending.extend(self.outcomes(id)),
            }
        }
        found
    }

    fn content(&mut self, ty: &'m Type, scope: &Scope<'m>) -> Holds {
        match &ty.kind {
            TypeKind::Named { path, .. }
                if matches!(&path[..], [name] if name.text == "auto")
                    && self.declarations.find(path, ItemKind::Type, scope.home).is_none() =>
            {
                self.program.contents.has_auto = true;
                Holds::Auto
            }
            TypeKind::Switch { on, cases, default, .. } => {
                let cases = cases.iter().map(|case| (&case.pattern, &case.ty));
                let Switch { on, cases, default } = self.cases(on, cases, default.as_deref(), scope);
                let cases = cases.into_iter().map(|(pattern, case)| (pattern, self.content(case, scope))).collect();
                let default = Some(default.map_or(Holds::Nothing, |default| self.content(default, scope)));
                Holds::Switch(Box::new(Switch { on, cases, default }))
            }
            _ => match self.shape(ty, scope) {
                shape if self.type_of(shape) == Ty::Bytes => Holds::Nothing,
                shape => Holds::Type(shape),
            },
        }
    }

    pub(in crate::schema::resolve) fn link(&mut self, linked: &[Linked]) {
        self.used_units.insert(0);
        for Linked { module, purpose } in linked {
            let name = &self.modules[*module].name;
            self.used_units.insert(*module);
            let unit = ShapeKind::Unit { id: UnitId(*module as u32), inputs: Box::new([]) };
            let shape = self.add_shape(unit, Ty::Any, &name.text, name.span);
            let contents = &mut self.program.contents;
            match purpose.clone() {
                Purpose::Format { detect, is_users } => contents.formats.push(Format { detect, is_users, shape }),
                Purpose::Overlay { path, is_asked_for } => {
                    contents.overlays.push(Overlay { path, is_asked_for, shape })
                }
            }
        }
    }

    /// What a path goes on from: `of`, or else its content. `is_own` says that the next step has a meaning for bytes.
    ///
    /// In a schema that meaning always wins, so that opening contents changes no value. In a query it wins only
    /// where the content is not shown.
    pub(in crate::schema::resolve) fn receiver(
        &mut self,
        of: &'m syntax::Expr,
        is_own: bool,
        scope: &Scope<'m>,
    ) -> Typed {
        let whole = self.expr(of, scope);
        let may_hold = match scope.is_query {
            true => self.program.contents.are_possible() && whole.ty.may(|ty| *ty == Ty::Bytes),
            false => !is_own && whole.ty == Ty::Bytes && self.names_a_holder(of, scope),
        };
        let method = if is_own { Method::ShownContent } else { Method::Content };
        if may_hold { Typed { expr: Expr::Method(method, [whole.expr].into()), ty: Ty::Any } } else { whole }
    }

    fn names_a_holder(&mut self, path: &'m syntax::Expr, scope: &Scope<'m>) -> bool {
        let Some(field) = self.field_named_by(path, scope) else { return false };
        self.bytes_in(field).iter().any(|&part| self.program[part].holds.is_some())
    }
}
