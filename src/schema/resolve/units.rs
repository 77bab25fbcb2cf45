//! Whole schemas: their layouts, roots and inputs, and the types that nothing uses.

use super::Resolver;
use super::declarations::{DeclId, Home, Item, ItemKind};
use super::generics::Binding;
use super::scope::{Scope, Setting};
use super::ty::Ty;
use crate::error::source::Diagnostic;
use crate::ir::{self, Const, EnumId, Expr, Order, Parent, Root, ShapeId, ShapeKind, UnitId};
use crate::schema::syntax::{self, Body, TypeKind};

impl<'m> Resolver<'m> {
    pub(super) fn resolve_units(&mut self) {
        let Some(main) = self.modules.first() else { return };
        let mut done = Progress::default();
        self.used_units.insert(0);
        self.resolve_pending(&mut done);
        let own = (0..self.declarations.types.len()).map(DeclId);
        let own: Vec<_> = own.filter(|&id| self.declarations.inside(id).module == 0).collect();
        for layout in 0..main.layouts.len() {
            let scope = self.top_scope(0, layout);
            self.resolve_functions(&scope);
            let mut types = vec![None; own.len()];
            // Structs come first, since a typedef is best checked in a field that uses it.
            for in_place in [false, true] {
                for (entry, &id) in types.iter_mut().zip(&own) {
                    if self.is_expanded_in_place(id) == in_place {
                        *entry =
                            self.check_declaration(id, &scope).map(|shape| (self.declarations.full_name(id), shape));
                        self.resolve_pending(&mut done);
                    }
                }
            }
            self.program.units[0].layouts[layout].types = types.into_iter().flatten().collect();
        }
        let scope = self.top_scope(0, 0);
        for id in 0..self.declarations.enums.len() {
            let (syntax, home) = self.declarations.enums[id];
            if home.module == 0 && syntax.ty.is_some() {
                self.stored_enum(EnumId(id as u32), syntax.name.span, &scope);
            }
        }
        if let Some(name) = &main.encoding {
            self.encoding(name);
        }
        self.resolve_pending(&mut done);
    }

    /// Resolves all units and structs that have been named so far, and all that they name.
    fn resolve_pending(&mut self, done: &mut Progress) {
        loop {
            if let Some(&module) = self.used_units.get_index(done.units) {
                done.units += 1;
                self.resolve_unit(module);
            } else if done.structs < self.program.structs.len() {
                self.complete(ir::StructId(done.structs as u32));
                done.structs += 1;
            } else {
                return;
            }
        }
    }

    /// The scope of what is written at the top of a module.
    pub(super) fn top_scope(&self, module: usize, layout: usize) -> Scope<'m> {
        let syntax = &self.modules[module];
        let (decl, order) = match syntax.rules.lexical {
            true => (self.declarations.root(module), None),
            false => (None, Some(Order::Fixed(syntax.layouts[layout].endian))),
        };
        Scope::new(Home { module, decl }, syntax.rules, Setting { unit: module, layout, order, encoding: None })
    }

    fn resolve_unit(&mut self, module: usize) {
        let syntax = &self.modules[module];
        let root = self.declarations.root(module);
        if let (Some(name), None) = (&syntax.root, root) {
            let error = Diagnostic::new(name.span, format!("unknown type `{}`", name.text));
            self.report(error.suggesting(&name.text, syntax.types.iter().map(|ty| ty.name.text.as_str())));
        }
        for (index, layout) in syntax.layouts.iter().enumerate() {
            let scope = self.top_scope(module, index);
            let root = match root {
                Some(root) => self.root_shape(root, &scope),
                None => self.add_shape(ShapeKind::Absent, Ty::Any, "", syntax.name.span),
            };
            let summary = syntax.summary.as_ref().map(|summary| {
                let owner = if let Ty::Struct(id) = self.type_of(root) { Some(id) } else { None };
                self.expr(summary, &Scope { owner, ..scope }).expr
            });
            let layout =
                ir::Layout { name: layout.name.clone(), endian: layout.endian, root, summary, types: Vec::new() };
            self.program.units[module].layouts.push(layout);
        }
        self.program.units[module].inputs = syntax.inputs.iter().map(|input| self.input(input, module)).collect();
    }

    fn root_shape(&mut self, id: DeclId, scope: &Scope<'m>) -> ShapeId {
        let syntax = self.declarations.syntax(id);
        if !syntax.generics.is_empty() {
            let error = Diagnostic::new(syntax.name.span, "the root type cannot be generic");
            self.report(error.with_help("put another type first, or name one with `root:`"));
        }
        self.standalone(id, scope)
    }

    /// A declared type with nothing given for its params.
    fn standalone(&mut self, id: DeclId, scope: &Scope<'m>) -> ShapeId {
        let syntax = self.declarations.syntax(id);
        let generics: Vec<_> = syntax.generics.iter().map(|name| Binding::unknown(&name.text)).collect();
        if self.is_expanded_in_place(id) {
            return self.expand_typedef(id, generics, syntax.name.span, scope);
        }
        let Some(instance) = self.instance(id, generics, syntax.name.span, scope) else {
            return self.mistake(syntax.name.span);
        };
        let args = syntax.params.iter().map(|_| Expr::Const(Const::Null)).collect();
        let kind = ShapeKind::Struct { id: instance, args, parent: Parent::Holder, root: Root::Outer };
        let ty = self.value_of(instance);
        self.add_shape(kind, ty, &syntax.name.text, syntax.name.span)
    }

    /// Checks a type whether or not anything uses it, and gives its shape if it can be read alone.
    fn check_declaration(&mut self, id: DeclId, scope: &Scope<'m>) -> Option<ShapeId> {
        let syntax = self.declarations.syntax(id);
        let is_used = self.used_declarations.contains(&id);
        let takes_arguments = !syntax.generics.is_empty() || !syntax.params.is_empty();
        if takes_arguments && is_used {
            return None;
        }
        if !self.is_expanded_in_place(id) {
            return Some(self.standalone(id, scope)).filter(|_| !takes_arguments);
        }
        // A typedef may name fields of the structs that use it, and then cannot be read alone.
        let known = self.errors.len();
        let shape = self.standalone(id, scope);
        if is_used && self.errors.len() > known && !self.exhausted {
            self.errors.truncate(known);
            return None;
        }
        (!takes_arguments).then_some(shape)
    }

    fn input(&mut self, input: &'m syntax::Input, module: usize) -> ir::Input {
        let scope = self.top_scope(module, 0);
        let root = self.declarations.root(module).map(Item::Type);
        let shape = match &input.ty.kind {
            TypeKind::Named { path, .. }
                if root.is_some() && self.declarations.find(path, ItemKind::Type, scope.home) == root =>
            {
                let kind = ShapeKind::Unit { id: UnitId(module as u32), inputs: Box::new([]) };
                self.add_shape(kind, Ty::Any, &path[0].text, input.ty.span)
            }
            // Only an importer can give such a value; a file is taken as its bytes.
            TypeKind::Named { path, .. } if matches!(&path[..], [name] if name.text == "any") => {
                self.add_shape(ShapeKind::Bytes, Ty::Any, "any", input.ty.span)
            }
            _ => self.shape(&input.ty, &scope),
        };
        ir::Input { name: input.name.text.clone(), shape, many: input.many }
    }

    /// The type of `_root`. In a type that is imported, that is the importer's root.
    pub(super) fn root_type(&mut self, scope: &Scope<'m>) -> Ty {
        let Setting { unit, layout, .. } = scope.setting;
        let root = self.declarations.root(unit).filter(|_| unit == scope.home.module);
        let Some(root) = root else { return Ty::Any };
        let syntax = self.declarations.syntax(root);
        if !matches!(syntax.body, Body::Struct(_)) || !syntax.generics.is_empty() {
            return Ty::Any;
        }
        self.instance(root, Vec::new(), syntax.name.span, &self.top_scope(unit, layout)).map_or(Ty::Any, Ty::Struct)
    }
}

/// How many of the used units and of the structs are resolved.
#[derive(Default)]
struct Progress {
    units: usize,
    structs: usize,
}
