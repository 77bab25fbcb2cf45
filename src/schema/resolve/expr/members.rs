//! `a.b`: fields, flags, entries of maps, and methods that take no arguments.

use super::names::field;
use super::{Typed, fold, methods};
use crate::bytes::hash::Hash;
use crate::error::source::Diagnostic;
use crate::ir::{Const, Expr, Method, ShapeId, Symbol};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::declarations::{Item, ItemKind};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, ExprKind, Name};

impl<'m> Resolver<'m> {
    pub(super) fn member(&mut self, of: &'m syntax::Expr, name: &Name, scope: &Scope<'m>) -> Typed {
        if let Some(found) = self.namespace_member(of, name, scope) {
            return found;
        }
        if name.text == "_sizeof" {
            return self.size_of_value(of, name.span, scope);
        }
        let is_own = methods::find(&name.text, &Ty::Bytes, scope).is_some() || Hash::named(&name.text).is_some();
        let of = match name.text.starts_with('_') {
            true => self.expr(of, scope),
            false => self.receiver(of, is_own, scope),
        };
        self.member_of(of, name, scope)
    }

    /// A member of what is no value: `_layout`, `_file`, an imported schema or an enum.
    fn namespace_member(&mut self, of: &'m syntax::Expr, name: &Name, scope: &Scope<'m>) -> Option<Typed> {
        let ExprKind::Name(space) = &of.kind else { return None };
        let text = name.text.as_str();
        let missing = || Diagnostic::new(name.span, format!("`{space}` has no member `{text}`"));
        Some(match space.as_str() {
            _ if scope.is_strict() => return None,
            "_layout" => self.layout_constant(name, scope),
            "_file" if text == "name" => Typed::new(Expr::FileName, Ty::Text),
            "_file" => self.refuse(missing().with_help("it has only `name`")),
            _ if self.names_a_value(space, scope) => return None,
            _ => match self.declarations.import(scope.home.module, space) {
                Some(module) => self.constant(text, module).map(Typed::constant).unwrap_or_else(|| {
                    let known = self.modules[module].constants.iter().map(|(name, _)| name.text.as_str());
                    self.refuse(missing().suggesting(text, known))
                }),
                None => match self.declarations.find(
                    &[Name { text: space.clone(), span: of.span }],
                    ItemKind::Enum,
                    scope.home,
                ) {
                    Some(Item::Enum(id)) => self.member_of_enum(id, text, name.span),
                    _ => return None,
                },
            },
        })
    }

    pub(super) fn member_of(&mut self, of: Typed, name: &Name, scope: &Scope<'m>) -> Typed {
        let text = name.text.as_str();
        if let Some(entry) = fold::item(&of.expr, &Expr::Const(Const::Text(text.into()))) {
            return Typed::constant(entry);
        }
        if text == "_sizeof" {
            return self.size_of_struct(of, name.span, scope);
        }
        if text == "_index" && scope.is_strict() && of.ty.is_struct() {
            let error = Diagnostic::new(name.span, "`_index` is no member of a struct").with_help("pass it as a param");
            return Typed::new(self.report_late(error, scope), Ty::Int);
        }
        let method = methods::find(text, &of.ty, scope).filter(|method| method.takes(0));
        let needs_cast = scope.is_strict() && matches!(of.ty, Ty::Either(_) | Ty::SomeStruct);
        let own = if needs_cast { None } else { self.field_of(&of.ty, text) };
        let is_dynamic = !needs_cast
            && !text.starts_with('_')
            && of.ty.may(|ty| match ty {
                Ty::Struct(id) => self.is_open_ended(*id),
                _ => matches!(ty, Ty::SomeStruct | Ty::Map(_)),
            });
        match (own, method) {
            (None, Some(method)) if !is_dynamic => self.apply(method, of, Vec::new(), scope),
            (Some(ty), _) if !matches!(of.ty, Ty::Either(_)) => Typed::new(field(of.expr, text), ty),
            (None, None) if !is_dynamic => {
                extra_member(&of, text, scope).unwrap_or_else(|| self.unknown_member(&of, name, needs_cast, scope))
            }
            (own, method) => {
                if let Some(method) = method {
                    self.note_position(method.method, &of.expr, scope);
                }
                let ty = match (own, method, &of.ty) {
                    (Some(ty), None, _) if !is_dynamic => ty,
                    (_, None, Ty::Map(item)) => Ty::clone(item),
                    _ => Ty::Any,
                };
                let fallback = method.map(|method| method.method);
                Typed::new(Expr::Member { of: of.expr.into(), name: Symbol::new(text), fallback }, ty)
            }
        }
    }

    /// The shape of the field that a plain path such as `header.count` leads to.
    pub(in crate::schema::resolve) fn field_named_by(
        &mut self,
        path: &'m syntax::Expr,
        scope: &Scope<'m>,
    ) -> Option<ShapeId> {
        let (holder, name) = match &path.kind {
            ExprKind::Name(name) => (self.this(scope).ty, name),
            ExprKind::Member(holder, name) if is_path(holder) => (self.expr(holder, scope).ty, &name.text),
            _ => return None,
        };
        let Ty::Struct(id) = holder else { return None };
        self.field_shape(id, self.slot(id, name)?)
    }

    /// Keeps track of expressions whose value depends on when they are evaluated.
    pub(super) fn note_position(&mut self, method: Method, stream: &Expr, scope: &Scope<'m>) {
        if matches!(method, Method::Position | Method::Eof | Method::Peek) {
            self.position_uses += 1;
            self.foreign_position |=
                !matches!(stream, Expr::Method(Method::Io, of) if matches!(**of, [] | [Expr::This]));
            if let Some(instance) = scope.owner.and_then(|owner| self.instances.get_mut(&owner)) {
                instance.uses_position = true;
            }
        }
    }
}

/// A hash of bytes or text, or a nameless field such as `_1`. A strict language has neither.
fn extra_member(of: &Typed, name: &str, scope: &Scope) -> Option<Typed> {
    let is_nameless = name.strip_prefix('_').is_some_and(|number| number.parse::<u32>().is_ok());
    match Hash::named(name) {
        _ if scope.is_strict() => None,
        Some(hash) if matches!(of.ty, Ty::Bytes | Ty::Text) => Some(Typed::new(
            Expr::Hash(hash, [of.expr.clone()].into()),
            if hash.gives_bytes() { Ty::Bytes } else { Ty::Int },
        )),
        _ => (is_nameless && of.ty.may(Ty::is_struct)).then(|| Typed::new(field(of.expr.clone(), name), Ty::Any)),
    }
}

pub(super) fn is_path(expr: &syntax::Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(_) => true,
        ExprKind::Member(of, name) => name.text != "_sizeof" && is_path(of),
        ExprKind::Cast(of, _) => is_path(of),
        _ => false,
    }
}
