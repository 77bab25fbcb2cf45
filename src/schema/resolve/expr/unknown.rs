//! What to say of a name or a member that means nothing.

use super::names::{CORE_NAMES, EXTRA_NAMES};
use super::{Typed, methods};
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Expr, Method, StructId, StructKind};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::Name;

/// The fields of a struct that has more than this are not listed.
const MOST_LISTED: usize = 12;

impl<'m> Resolver<'m> {
    pub(super) fn unknown_name(&mut self, name: &str, span: Span, hint: &Ty, scope: &Scope<'m>) -> Typed {
        if name == "_" {
            return self.refuse(Diagnostic::new(span, "there is no item or value here for `_` to stand for"));
        }
        if self.declarations.may_be_failed_import(scope.home.module, name, false) {
            return Typed::mistake();
        }
        let message = match (hint, self.this(scope).ty) {
            (Ty::Enum(id), _) if !scope.is_strict() => {
                format!("`{name}` is no member of `{}`, and no field", self.program[*id].name)
            }
            (_, Ty::Struct(id)) if self.program[id].kind == StructKind::Record => {
                format!("`{}` has no field `{name}`", self.program[id].name)
            }
            _ => format!("unknown name `{name}`"),
        };
        if self.modules[scope.home.module].functions.iter().any(|function| function.name.text == name) {
            let error = Diagnostic::new(span, format!("`{name}` is a function, which is no value by itself"));
            return self.refuse(error.with_help(format!("call it: `{name}(…)`")));
        }
        let known = self.names_in_scope(hint, scope);
        let error = Diagnostic::new(span, message);
        let mut enums = self.declarations.enums.iter().zip(&self.program.enums);
        let holder =
            enums.find(|((_, home), table)| home.module == scope.home.module && table.value_of(name).is_some());
        let error = match holder {
            Some((_, table)) => error.with_help(format!("did you mean `{}::{name}`?", table.name)),
            None if scope.is_strict() && EXTRA_NAMES.contains(&name) => {
                error.with_help("only a native schema has this name")
            }
            None => Diagnostic { help: self.way_to_field(name, scope), ..error }
                .suggesting(name, known.iter().map(String::as_str)),
        };
        self.refuse(error)
    }

    /// All that a bare name could have been meant as.
    fn names_in_scope(&mut self, hint: &Ty, scope: &Scope<'m>) -> Vec<String> {
        let mut known = scope.owner.map(|owner| self.field_names(&Ty::Struct(owner))).unwrap_or_default();
        for local in &scope.locals {
            known.push(local.name.to_owned());
            known.extend(if local.open { self.field_names(&local.ty) } else { Vec::new() });
        }
        if let Ty::Enum(id) = hint {
            known.extend(self.program[*id].members().map(|(name, _)| name.to_owned()));
        }
        let module = &self.modules[scope.home.module];
        known.extend(module.constants.iter().map(|(name, _)| name.text.clone()));
        known.extend(module.inputs.iter().map(|input| input.name.text.clone()));
        let variables = scope.each.iter().map(|&(name, _)| name);
        let extra = EXTRA_NAMES.into_iter().filter(|_| !scope.is_strict());
        known.extend(variables.chain(CORE_NAMES).chain(extra).chain(scope.words.iter().copied()).map(str::to_owned));
        known.retain(|name| name != "_");
        known
    }

    /// How to reach a field of this name in another struct.
    fn way_to_field(&self, name: &str, scope: &Scope<'m>) -> Option<String> {
        let ids = (0..self.program.structs.len() as u32).map(StructId).filter(|_| !scope.is_query);
        let mut holders =
            ids.filter(|&id| self.program[id].kind == StructKind::Record && self.slot(id, name).is_some());
        let holder = &self.program[holders.next()?].name;
        Some(format!("`{holder}` has one: reach it from `_parent` or `_root`, or pass it as a param"))
    }

    pub(super) fn unknown_member(
        &mut self,
        of: &Typed,
        Name { text, span }: &Name,
        needs_cast: bool,
        scope: &Scope<'m>,
    ) -> Typed {
        let error = |message: String| Diagnostic::new(*span, message);
        let error = match &of.ty {
            ty if methods::find(text, ty, scope).is_some() => error(format!("`{text}` needs an argument")),
            Ty::SomeStruct if needs_cast && matches!(of.expr, Expr::Method(Method::Parent, _)) => {
                error(format!("cannot take `{text}` from `_parent`, since not exactly one type uses this one"))
                    .with_help(format!("say which type it has: `_parent.as<TYPE>.{text}`"))
            }
            ty if needs_cast && ty.may(Ty::is_struct) => {
                error(format!("cannot take `{text}` from a value that may have several types"))
                    .with_help(format!("say which type it has: `.as<TYPE>.{text}`"))
            }
            ty if methods::find(text, ty, &Scope { is_query: true, ..scope.clone() }).is_some() => {
                error(format!("{} has no `{text}` for {}", scope.rules.language, ty.describe(&self.program)))
                    .with_help("only a native schema or a query can use it")
            }
            Ty::Array(item) if self.field_of(item, text).is_some() => {
                let all = if scope.is_strict() { String::new() } else { format!(", or all with `.map(_.{text})`") };
                error(format!("an array has no member `{text}`, but its items do"))
                    .with_help(format!("take one with `[0].{text}`{all}"))
            }
            ty => {
                let message = match ty {
                    Ty::Struct(id) => format!("`{}` has no field `{text}`", self.program[*id].name),
                    _ => format!("there is no member `{text}` in {}", ty.describe(&self.program)),
                };
                let fields = self.field_names(ty);
                let help = (1..=MOST_LISTED).contains(&fields.len()).then(|| format!("it has {}", fields.join(", ")));
                let known = fields.iter().map(String::as_str).chain(methods::names(ty, scope));
                Diagnostic { help, ..error(message) }.suggesting(text, known)
            }
        };
        self.refuse(error)
    }
}
