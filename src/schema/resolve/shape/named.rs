//! Types that are written as a name: structs, typedefs, enums and whole schemas.

use crate::error::source::{Diagnostic, Span};
use crate::ir::{Const, EnumId, Expr, Parent, Root, ShapeId, ShapeKind, StructId, UnitId};
use crate::schema::resolve::declarations::{DeclId, Item, ItemKind};
use crate::schema::resolve::generics::{self, Binding};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, counted};
use crate::schema::syntax::{self, Argument, Body, ExprKind, Name, Type};

/// Typedefs of typedefs may go this deep.
const DEEPEST_TYPEDEF: usize = 200;

/// A use of a type by its name.
#[derive(Copy, Clone)]
pub(super) struct Reference<'m> {
    pub(super) path: &'m [Name],
    pub(super) generics: &'m [Type],
    pub(super) args: &'m [Argument],
    pub(super) parent: Option<&'m syntax::Expr>,
    pub(super) span: Span,
}

impl<'m> Resolver<'m> {
    pub(super) fn named(&mut self, used: Reference<'m>, scope: &Scope<'m>) -> ShapeId {
        let Reference { path, span, .. } = used;
        if let [name] = path
            && let Some(binding) = scope.generic(&name.text)
        {
            self.refuse_arguments(used);
            return match scope.argument_of(binding) {
                Some((ty, written)) => self.shape(ty, &written),
                None => self.mistake(span),
            };
        }
        let shape = match self.declarations.find(path, ItemKind::Type, scope.home) {
            Some(Item::Type(decl)) => self.declared(decl, used, scope),
            Some(Item::Module(module)) => self.imported(module, used, scope),
            Some(Item::Enum(id)) => {
                self.refuse_arguments(used);
                Some(self.stored_enum(id, span, scope))
            }
            None if self.is_opaque(path, scope) => Some(self.opaque(&path[0])),
            None => {
                let built_in = if let [name] = path { self.built_in(&name.text, span, scope) } else { None };
                match built_in {
                    Some(_) => self.refuse_arguments(used),
                    None => self.report_unknown(path, ItemKind::Type, scope),
                }
                built_in
            }
        };
        shape.unwrap_or_else(|| self.mistake(span))
    }

    fn refuse_arguments(&mut self, used: Reference<'m>) {
        if let Some(name) = used.path.last().filter(|_| !used.args.is_empty() || !used.generics.is_empty()) {
            self.error(used.span, format!("`{}` takes no arguments", name.text));
        }
    }

    pub(in crate::schema::resolve) fn find_enum(&mut self, path: &[Name], scope: &Scope<'m>) -> Option<EnumId> {
        match self.declarations.find(path, ItemKind::Enum, scope.home) {
            Some(Item::Enum(id)) => return Some(id),
            Some(_) => {}
            None => self.report_unknown(path, ItemKind::Enum, scope),
        }
        None
    }

    /// An enum, read as the integer that its declaration names.
    pub(in crate::schema::resolve) fn stored_enum(&mut self, id: EnumId, span: Span, scope: &Scope<'m>) -> ShapeId {
        let (syntax, home) = self.declarations.enums[id.0 as usize];
        let Some(ty) = &syntax.ty else {
            let error = Diagnostic::new(span, format!("`{}` does not say how it is stored", syntax.name.text));
            self.report(error.with_help(format!("read an integer, and convert it with `{}(n)`", syntax.name.text)));
            return self.mistake(span);
        };
        if scope.in_enum {
            self.error(span, format!("an enum needs an integer type, found the enum `{}`", syntax.name.text));
            return self.mistake(span);
        }
        let inside = Scope {
            typedefs: scope.typedefs.clone(),
            in_enum: true,
            ..Scope::new(home, self.rules(home.module), scope.setting)
        };

        let of = self.integer(ty, "an enum", &inside);
        self.enum_shape(id, of, span)
    }

    /// A type that has to be an integer.
    pub(super) fn integer(&mut self, ty: &'m Type, user: &str, scope: &Scope<'m>) -> ShapeId {
        let shape = self.shape(ty, scope);
        if !self.type_of(shape).may_be(&Ty::Int) {
            self.error(ty.span, format!("{user} needs an integer type, found `{}`", self.program[shape].label));
        }
        shape
    }

    pub(in crate::schema::resolve) fn is_expanded_in_place(&self, decl: DeclId) -> bool {
        let syntax = self.declarations.syntax(decl);
        matches!(syntax.body, Body::Alias(_)) && syntax.params.is_empty() && syntax.helpers.is_empty()
    }

    fn declared(&mut self, decl: DeclId, used: Reference<'m>, scope: &Scope<'m>) -> Option<ShapeId> {
        let syntax = self.declarations.syntax(decl);
        let generics = self.bind_generics(syntax, used.generics, used.span, scope)?;
        // A typedef that uses itself cannot be expanded in place for ever, and becomes a struct.
        if self.is_expanded_in_place(decl) && !scope.typedefs.contains(&decl) {
            self.used_declarations.insert(decl);
            self.refuse_arguments(Reference { generics: &[], ..used });
            return Some(self.expand_typedef(decl, generics, used.span, scope));
        }
        let id = self.instance(decl, generics, used.span, scope)?;
        let args = self.struct_arguments(id, &syntax.params, used, scope);
        let module = self.declarations.inside(decl).module;
        let root = match self.rules(module).lexical && module != scope.home.module {
            true if self.declarations.root(module) == Some(decl) => Root::Own,
            true => Root::None,
            false => Root::Outer,
        };
        let parent = match used.parent {
            None if root != Root::Outer => Parent::None,
            None => Parent::Holder,
            Some(syntax::Expr { kind: ExprKind::Bool(false), .. }) => Parent::None,
            Some(given) => {
                let parent = self.expr(given, scope);
                self.require(&parent, given.span, "a struct or `false` for `parent`", Ty::is_struct);
                Parent::Given(parent.expr)
            }
        };

        let (ty, label) = (self.value_of(id), self.program[id].name.clone());
        Some(self.add_shape(ShapeKind::Struct { id, args, parent, root }, ty, &label, used.span))
    }

    /// A typedef's expressions see the fields of the struct that uses it.
    pub(in crate::schema::resolve) fn expand_typedef(
        &mut self,
        decl: DeclId,
        generics: Vec<Binding<'m>>,
        span: Span,
        user: &Scope<'m>,
    ) -> ShapeId {
        let syntax = self.declarations.syntax(decl);
        let Body::Alias(body) = &syntax.body else { return self.mistake(span) };
        if user.typedefs.len() >= DEEPEST_TYPEDEF {
            self.give_up(Diagnostic::new(
                span,
                format!("typedefs are nested deeper than the fixed limit of {DEEPEST_TYPEDEF}"),
            ));
        }
        let label = generics::label(&syntax.name.text, &generics);
        let home = self.declarations.inside(decl);
        let mut scope = Scope { home, rules: self.rules(home.module), generics: generics.into(), ..user.clone() };
        scope.typedefs.push(decl);
        let shape = self.shape(body, &scope);
        self.relabel(shape, &label);
        shape
    }

    fn imported(&mut self, module: usize, used: Reference<'m>, scope: &Scope<'m>) -> Option<ShapeId> {
        let syntax = &self.modules[module];
        let Some(root) = self.declarations.root(module) else {
            self.error(used.span, format!("the schema `{}` has no type to read", syntax.name.text));
            return None;
        };
        let takes_params = !self.declarations.syntax(root).params.is_empty();
        if syntax.rules.lexical && (scope.rules.lexical || takes_params) {
            return self.declared(root, used, scope);
        }
        self.refuse_arguments(Reference { args: &[], ..used });
        self.used_units.insert(module);
        let names: Vec<_> = syntax.inputs.iter().map(|input| input.name.text.as_str()).collect();
        let given = self.match_arguments(&names, "input", used)?;
        let inputs = given.into_iter().filter(|_| !used.args.is_empty());
        let inputs = inputs.map(|arg| arg.map_or(Expr::Const(Const::Null), |arg| self.expr(arg, scope).expr)).collect();
        Some(self.add_shape(
            ShapeKind::Unit { id: UnitId(module as u32), inputs },
            Ty::Any,
            &syntax.name.text,
            used.span,
        ))
    }

    fn struct_arguments(
        &mut self,
        id: StructId,
        params: &'m [syntax::Param],
        used: Reference<'m>,
        scope: &Scope<'m>,
    ) -> Box<[Expr]> {
        let names: Vec<_> = params.iter().map(|param| param.name.text.as_str()).collect();
        let Some(given) = self.match_arguments(&names, "param", used) else { return Box::new([]) };
        if let Some(missing) = given.iter().position(Option::is_none) {
            let name = &self.program[id].name;
            let error =
                Diagnostic::new(used.span, format!("`{name}` needs a value for its param `{}`", names[missing]));
            self.report(error.with_help(format!("write `{name}({})`", names.join(", "))));
            return Box::new([]);
        }
        let given = (0..).zip(given.into_iter().flatten());
        given
            .map(|(slot, arg)| {
                let wanted = self.field_type(id, slot);
                self.converted(arg, &wanted, &format!("the param `{}`", names[slot as usize]), scope)
            })
            .collect()
    }

    /// What is given, by place or by name, for each of `names`.
    fn match_arguments(
        &mut self,
        names: &[&str],
        noun: &str,
        used: Reference<'m>,
    ) -> Option<Vec<Option<&'m syntax::Expr>>> {
        let callee = &used.path.last()?.text;
        let mut given = vec![None; names.len()];
        for (place, Argument { name, value }) in used.args.iter().enumerate() {
            let place = name.as_ref().map_or(Some(place), |name| names.iter().position(|known| *known == name.text));
            let error = match (place.and_then(|place| Some((given.get_mut(place)?, names[place]))), name) {
                (Some((slot @ None, _)), _) => {
                    *slot = Some(value);
                    continue;
                }
                (Some((_, name)), _) => Diagnostic::new(value.span, format!("the {noun} `{name}` is given twice")),
                (None, Some(Name { text, span })) => {
                    Diagnostic::new(*span, format!("`{callee}` has no {noun} `{text}`"))
                        .suggesting(text, names.iter().copied())
                }
                (None, None) => {
                    let wanted = counted(names.len(), "argument");
                    Diagnostic::new(value.span, format!("`{callee}` takes {wanted}, found {}", used.args.len()))
                }
            };
            self.report(error);
            return None;
        }
        Some(given)
    }
}
