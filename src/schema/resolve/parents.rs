//! Infers the type of `_parent` under `Rules::static_types`: the one type that uses this one, if there is just one.

use rustc_hash::FxHashMap;

use super::declarations::{DeclId, Item, ItemKind};
use super::scope::Scope;
use super::ty::Ty;
use super::{Resolver, deeper};
use crate::ir::StructId;
use crate::schema::syntax::{self, Body, ExprKind, Type, TypeKind};

/// A type that uses another, with the field's `parent:`.
type Use<'m> = (DeclId, Option<&'m syntax::Expr>);

#[derive(Default)]
pub(super) struct Parents<'m> {
    /// Gathered when first needed.
    uses: Option<FxHashMap<DeclId, Vec<Use<'m>>>>,
    known: FxHashMap<DeclId, Ty>,
}

impl<'m> Resolver<'m> {
    pub(super) fn parent_type(&mut self, id: StructId) -> Ty {
        let Some(instance) = self.instances.get(&id).filter(|instance| instance.scope.rules.static_types) else {
            return Ty::Any;
        };
        let (decl, scope) = (instance.decl, instance.scope.clone());
        if let Some(known) = self.parents.known.get(&decl) {
            return known.clone();
        }
        self.parents.known.insert(decl, Ty::Any);
        let uses = self.parents.uses.take().unwrap_or_else(|| self.gather_uses());
        let own = uses.get(&decl).cloned().unwrap_or_default();
        self.parents.uses = Some(uses);

        let candidates: Vec<_> = own.into_iter().filter_map(|usage| deeper(|| self.parent_in(usage, &scope))).collect();
        let is_top = self.declarations.types[decl.0].outer.decl.is_none();
        let parent = match Ty::union(candidates.iter().filter(|&ty| *ty != Ty::Any).cloned()) {
            only @ Ty::Struct(_) if !is_top => only,
            Ty::Any if !candidates.is_empty() => Ty::Any,
            _ => Ty::SomeStruct,
        };
        self.parents.known.insert(decl, parent.clone());
        parent
    }

    fn parent_in(&mut self, (user, given): Use<'m>, scope: &Scope<'m>) -> Option<Ty> {
        let user = self.instance(user, Vec::new(), self.declarations.syntax(user).name.span, scope)?;
        match given {
            None => Some(Ty::Struct(user)),
            Some(syntax::Expr { kind: ExprKind::Bool(false), .. }) => None,
            Some(parent) => {
                Some(self.expr(parent, &Scope { in_array: true, ..self.instances[&user].scope.clone() }).ty)
            }
        }
    }

    /// The uses of each type within its own file.
    fn gather_uses(&self) -> FxHashMap<DeclId, Vec<Use<'m>>> {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for user in (0..self.declarations.types.len()).map(DeclId) {
            let Body::Struct(body) = &self.declarations.syntax(user).body else { continue };
            let home = self.declarations.inside(user);
            let mut pending: Vec<&Type> = body.fields.iter().map(|field| &field.ty).collect();
            while let Some(ty) = pending.pop() {
                match &ty.kind {
                    TypeKind::Named { path, parent, .. } => {
                        if let Some(Item::Type(used)) = self.declarations.find(path, ItemKind::Type, home)
                            && self.declarations.inside(used).module == home.module
                        {
                            uses.entry(used).or_default().push((user, parent.as_ref()));
                        }
                    }
                    TypeKind::Switch { cases, default, .. } => {
                        pending.extend(cases.iter().map(|case| &case.ty).chain(default.as_deref()));
                    }
                    TypeKind::Window(window) => pending.push(&window.inner),
                    TypeKind::Array { item: inner, .. }
                    | TypeKind::At { inner, .. }
                    | TypeKind::If { inner, .. }
                    | TypeKind::Checked { inner, .. } => pending.push(inner),
                    _ => {}
                }
            }
        }
        uses
    }
}
