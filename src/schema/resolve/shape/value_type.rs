//! Types that say only what kind of value something is: those of params, inputs and casts.

use crate::schema::resolve::declarations::{DeclId, Item, ItemKind};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, deeper};
use crate::schema::syntax::{Abstract, Body, BuiltIn, Name, Type, TypeKind};

/// Through more typedefs than this, the type is taken as unknown.
const DEEPEST_TYPEDEF: usize = 16;

impl<'m> Resolver<'m> {
    pub(in crate::schema::resolve) fn value_type(&mut self, ty: &'m Type, scope: &Scope<'m>) -> Ty {
        if let Some(binding) = scope.as_generic(ty) {
            return scope
                .argument_of(binding)
                .map_or(Ty::Any, |(ty, written)| deeper(|| self.value_type(ty, &written)));
        }
        match &ty.kind {
            TypeKind::Named { path, .. } => self.named_value_type(ty, path, scope),
            TypeKind::Bits { count: 1, .. } | TypeKind::Abstract(Abstract::Bool) => Ty::Bool,
            TypeKind::Int { .. } | TypeKind::Bits { .. } => Ty::Int,
            TypeKind::Float { .. } => Ty::Float,
            TypeKind::Bytes => Ty::Bytes,
            TypeKind::Abstract(Abstract::Text) => Ty::Text,
            TypeKind::Abstract(Abstract::Struct) => Ty::SomeStruct,
            TypeKind::Abstract(Abstract::Stream) => Ty::Stream,
            TypeKind::Enum { path, .. } => self.find_enum(path, scope).map_or(Ty::Any, Ty::Enum),
            TypeKind::Array { item, name, .. } => match self.as_built_in(item, scope) {
                Some((BuiltIn::Char, _)) => Ty::Text,
                Some((BuiltIn::Bytes, _)) => Ty::Bytes,
                Some((BuiltIn::Bits, _)) => Ty::Int,
                _ if name.is_some() => Ty::map(self.value_type(item, scope)),
                _ => Ty::array(self.value_type(item, scope)),
            },
            TypeKind::Pointer(pointer)
                if matches!(self.as_built_in(&pointer.target, scope), Some((BuiltIn::Void, _))) =>
            {
                Ty::Int
            }
            TypeKind::Pointer(pointer) => self.value_type(&pointer.target, scope),
            TypeKind::BitField { of: inner, .. }
            | TypeKind::Show { inner, .. }
            | TypeKind::Hinted { inner, .. }
            | TypeKind::Checked { inner, .. } => self.value_type(inner, scope),
            _ => Ty::Any,
        }
    }

    fn named_value_type(&mut self, ty: &'m Type, path: &'m [Name], scope: &Scope<'m>) -> Ty {
        let word = if let [name] = path { name.text.as_str() } else { "" };
        match self.declarations.find(path, ItemKind::Type, scope.home) {
            Some(Item::Type(decl)) => self.declared_value_type(decl, ty, scope),
            Some(Item::Enum(id)) => Ty::Enum(id),
            Some(Item::Module(module)) => match self.declarations.root(module) {
                Some(root) if self.rules(module).lexical => self.declared_value_type(root, ty, scope),
                _ => Ty::Any,
            },
            None if word == "any" || self.is_opaque(path, scope) => Ty::Any,
            None => match self.built_in(word, ty.span, scope) {
                Some(shape) => self.type_of(shape),
                None => {
                    self.report_unknown(path, ItemKind::Type, scope);
                    Ty::Any
                }
            },
        }
    }

    fn declared_value_type(&mut self, decl: DeclId, ty: &'m Type, scope: &Scope<'m>) -> Ty {
        let syntax = self.declarations.syntax(decl);
        let TypeKind::Named { generics, .. } = &ty.kind else { return Ty::Any };
        let Some(generics) = self.bind_generics(syntax, generics, ty.span, scope) else { return Ty::Any };
        match &syntax.body {
            Body::Struct(_) => self.instance(decl, generics, ty.span, scope).map_or(Ty::Any, Ty::Struct),
            Body::Alias(_) if scope.typedefs.len() >= DEEPEST_TYPEDEF || scope.typedefs.contains(&decl) => Ty::Any,
            Body::Alias(body) => {
                let typedefs = [&scope.typedefs[..], &[decl]].concat();
                let home = self.declarations.inside(decl);
                self.value_type(
                    body,
                    &Scope {
                        home,
                        rules: self.rules(home.module),
                        generics: generics.into(),
                        typedefs,
                        ..scope.clone()
                    },
                )
            }
        }
    }
}
