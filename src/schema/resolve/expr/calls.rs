//! Calls: methods with arguments, hash functions, `fail` and `Kind(n)`.

use std::sync::Arc;

use regex_lite::Regex;

use super::methods::{self, Param, Returns, Signature};
use super::{Typed, fold, mentions};
use crate::bytes::hash::Hash;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{BinaryOp, Const, EnumId, Expr, Math, Method};
use crate::schema::resolve::declarations::{Item, ItemKind};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, counted};
use crate::schema::syntax::{self, ExprKind, Name};

impl<'m> Resolver<'m> {
    pub(super) fn call(
        &mut self,
        receiver: Option<&'m syntax::Expr>,
        name: &Name,
        args: &'m [syntax::Expr],
        scope: &Scope<'m>,
    ) -> Typed {
        if let Some(call) = self.declared_call(receiver, name, args, scope) {
            return call;
        }
        if let Some(id) = self.called_enum(receiver, name, scope) {
            let [number] = args else { return self.wrong_count(name, 1, args.len()) };
            return Typed::new(self.converted(number, &Ty::Int, "an enum's value", scope), Ty::Int).into_enum(id);
        }
        let Some(receiver) = receiver else { return self.function(name, args, scope) };
        let of = self.expr(receiver, scope);
        let text = name.text.as_str();
        if text == "match" && !scope.is_strict() {
            self.require(&of, receiver.span, "text to match", |ty| *ty == Ty::Text);
            return self.regex_match(of, name, args, scope);
        }
        let Some(method) = methods::find(text, &of.ty, scope) else {
            let error = Diagnostic::new(
                name.span,
                format!("there is no method `{text}` for {}", of.ty.describe(&self.program)),
            );
            return self.refuse(error.suggesting(text, methods::names(&of.ty, scope)));
        };
        if matches!((method.method, args), (Method::Sum | Method::Min | Method::Max, [_])) {
            let error = Diagnostic::new(name.span, format!("`{text}` takes no arguments, found 1"));
            return self.refuse(error.with_help(format!("write `.map(…).{text}`")));
        }
        if !method.takes(args.len()) {
            return self.wrong_count(name, method.params.len(), args.len());
        }
        if let (Method::Fold, [start, step]) = (method.method, args) {
            return self.fold(of, start, step, scope);
        }
        if let Some(span) = args.iter().find_map(has_several_variables) {
            return self.refuse(Diagnostic::new(span, format!("`{text}` takes a function of one item")));
        }
        if let (Method::Find, [test]) = (method.method, args)
            && let Some((key, wanted)) = self.lookup(test, &of.ty.item(), scope)
        {
            return Typed::new(
                Expr::Lookup { array: of.expr.into(), key: key.into(), wanted: wanted.into() },
                of.ty.item(),
            );
        }
        let args = args
            .iter()
            .zip(method.params)
            .map(|(arg, &param)| self.argument(arg, param, &of.ty, name, scope))
            .collect();
        self.apply(method, of, args, scope)
    }

    pub(super) fn wrong_count(&mut self, name: &Name, wanted: usize, found: usize) -> Typed {
        self.refuse(Diagnostic::new(
            name.span,
            format!("`{}` takes {}, found {found}", name.text, counted(wanted, "argument")),
        ))
    }

    /// The enum in `Kind(n)` or `schema.Kind(n)`.
    fn called_enum(&mut self, receiver: Option<&syntax::Expr>, name: &Name, scope: &Scope<'m>) -> Option<EnumId> {
        let mut path = match receiver.map(|receiver| (&receiver.kind, receiver.span)) {
            None => Vec::new(),
            Some((ExprKind::Name(text), span)) if !self.names_a_value(text, scope) => {
                vec![Name { text: text.clone(), span }]
            }
            Some((ExprKind::Path(path), _)) => path.clone(),
            _ => return None,
        };
        path.push(name.clone());
        if let Some(Item::Enum(id)) = self.declarations.find(&path, ItemKind::Enum, scope.home) {
            Some(id)
        } else {
            None
        }
    }

    fn function(&mut self, name: &Name, args: &'m [syntax::Expr], scope: &Scope<'m>) -> Typed {
        let text = name.text.as_str();
        if text == "fail" && !scope.is_strict() {
            let [message] = args else { return self.wrong_count(name, 1, args.len()) };
            let message = self.converted(message, &Ty::Text, "the message", scope);
            // It gives no value, so like null it goes with any type.
            return Typed::new(Expr::Method(Method::Fail, [message].into()), Ty::Null);
        }
        if text == "chain" {
            return self.chain(name, args, scope);
        }
        if let Some(&(_, math)) = Math::NAMED.iter().find(|(known, _)| *known == text) {
            return self.math(math, name, args, scope);
        }
        let hash = Hash::named(text);
        if hash.is_none() && !matches!(text, "min" | "max") {
            let error = Diagnostic::new(name.span, format!("unknown function or enum `{text}`"));
            let enums = self.program.enums.iter().map(|table| table.name.as_str());
            let declared = self.modules[scope.home.module].functions.iter().map(|known| known.name.text.as_str());
            let enums = enums.chain(declared).chain(Math::NAMED.iter().map(|(name, _)| -> &str { name }));
            return self.refuse(match methods::find(text, &Ty::Any, scope) {
                Some(_) => error.with_help(format!("it is a method: write `value.{text}`")),
                None => {
                    error.suggesting(text, enums.chain(Hash::names().map(|name| -> &str { name })).chain(["chain"]))
                }
            });
        }
        if args.is_empty() {
            return self.refuse(Diagnostic::new(name.span, format!("`{text}` needs an argument")));
        }
        let Some(hash) = hash else {
            let list = if let [only] = args { self.expr(only, scope) } else { self.list(args, &Ty::Null, scope) };
            return self.member_of(list, name, scope);
        };
        let args: Box<[Expr]> = args.iter().map(|arg| self.expr(arg, scope).expr).collect();
        match (&*args, fold::as_bytes(&args[0])) {
            ([_], Some(Const::Bytes(bytes))) => Typed::constant(hash.of(&bytes).into()),
            _ => Typed::new(Expr::Hash(hash, args), if hash.gives_bytes() { Ty::Bytes } else { Ty::Int }),
        }
    }

    fn regex_match(&mut self, text: Typed, name: &Name, args: &'m [syntax::Expr], scope: &Scope<'m>) -> Typed {
        let [pattern] = args else { return self.wrong_count(name, 1, args.len()) };
        let Expr::Const(Const::Text(source)) = self.expr(pattern, scope).expr else {
            return self.refuse(Diagnostic::new(pattern.span, "the regular expression must be a constant text"));
        };
        match Regex::new(&source) {
            Ok(regex) => Typed::new(Expr::Match(text.expr.into(), Arc::new(regex)), Ty::array(Ty::Text)),
            Err(error) => {
                self.refuse(Diagnostic::new(pattern.span, format!("this is not a regular expression: {error}")))
            }
        }
    }

    fn argument(
        &mut self,
        arg: &'m syntax::Expr,
        param: Param,
        receiver: &Ty,
        method: &Name,
        scope: &Scope<'m>,
    ) -> Typed {
        let purpose = format!("`{}`", method.text);
        let (variable, body) = lambda(arg);
        match param {
            Param::Int => Typed::new(self.converted(arg, &Ty::Int, &purpose, scope), Ty::Int),
            Param::Text => Typed::new(self.converted(arg, &Ty::Text, &purpose, scope), Ty::Text),
            Param::Encoding => {
                let name = self.converted(arg, &Ty::Text, &purpose, scope);
                match &name {
                    Expr::Const(Const::Text(_)) if scope.is_strict() => {}
                    Expr::Const(Const::Text(text)) => {
                        _ = self.encoding(&Name { text: text.to_string(), span: arg.span })
                    }
                    _ if scope.is_strict() => self.error(arg.span, "the encoding must be a literal text"),
                    _ => {}
                }
                Typed::new(name, Ty::Text)
            }
            Param::Part
                if matches!(receiver, Ty::Array(_)) && !matches!(method.text.as_str(), "starts_with" | "ends_with") =>
            {
                Typed::new(self.comparable(arg, &receiver.item(), scope), Ty::Any)
            }
            Param::Part => {
                let part = self.expr(arg, scope);
                self.adapted(part, receiver, arg.span, scope)
            }
            Param::Test => Typed::new(self.condition(body, &scope.binding(variable, receiver.item())), Ty::Bool),
            Param::Function => self.expr(body, &scope.binding(variable, receiver.item())),
        }
    }

    /// The two sides of a `find` that compares something of the item with something else.
    fn lookup(&mut self, test: &'m syntax::Expr, item: &Ty, scope: &Scope<'m>) -> Option<(Expr, Expr)> {
        let (variable, body) = lambda(test);
        let ExprKind::Binary(BinaryOp::Equal, left, right) = &body.kind else { return None };
        let (key, wanted) = if mentions(right, variable) { (right, left) } else { (left, right) };
        if mentions(wanted, variable) || !is_path_from(key, variable) {
            return None;
        }
        Some(self.compared(BinaryOp::Equal, (key, &scope.binding(variable, item.clone())), (wanted, scope), body.span))
    }

    pub(super) fn apply(&mut self, signature: Signature, of: Typed, args: Vec<Typed>, scope: &Scope<'m>) -> Typed {
        self.note_position(signature.method, &of.expr, scope);
        let last = args.last().map_or(Ty::Any, |arg| arg.ty.clone());
        let ty = match (signature.returns, &of.ty) {
            (Returns::Int, _) => Ty::Int,
            (Returns::Float, _) => Ty::Float,
            (Returns::Bool, _) => Ty::Bool,
            (Returns::Text, _) => Ty::Text,
            (Returns::Ints, _) => Ty::array(Ty::Int),
            (Returns::Parts, ty) => Ty::array(ty.clone()),
            (Returns::Bytes, _) => Ty::Bytes,
            (Returns::Stream, _) => Ty::Stream,
            (Returns::Parent, &Ty::Struct(id)) => self.parent_type(id),
            (Returns::Root, Ty::Struct(id)) if self.instances.contains_key(id) => {
                self.root_type(&self.instances[id].scope.clone())
            }
            (Returns::Parent | Returns::Root, _) => Ty::Any,
            (Returns::Same, Ty::Map(_)) | (Returns::Items, _) => Ty::array(of.ty.item()),
            (Returns::Same, ty) => ty.clone(),
            (Returns::Item, ty) => ty.item(),
            (Returns::Mapped, _) => Ty::array(last),
            (Returns::Flattened, _) => Ty::array(last.item()),
        };
        match (signature.method, &of.expr) {
            (Method::ToInt, &Expr::Const(Const::Enum(_, value))) => Typed::constant(Const::Int(value)),
            (Method::Size, Expr::Const(Const::List(items))) => Typed::constant(Const::Int(items.len() as i128)),
            (method, _) => {
                Typed::new(Expr::Method(method, [of].into_iter().chain(args).map(|arg| arg.expr).collect()), ty)
            }
        }
    }
}

/// The variable and the body of `r => r.id`, or of `_.id`.
pub(super) fn lambda(arg: &syntax::Expr) -> (&str, &syntax::Expr) {
    match &arg.kind {
        ExprKind::Lambda(variables, body) if variables.len() == 1 => (&variables[0].text, body),
        _ => ("_", arg),
    }
}

/// The place of a lambda that does not have exactly one variable.
pub(super) fn has_several_variables(arg: &syntax::Expr) -> Option<Span> {
    matches!(&arg.kind, ExprKind::Lambda(variables, _) if variables.len() != 1).then_some(arg.span)
}

/// Whether `expr` is made of `variable`, its members and literals alone.
fn is_path_from(expr: &syntax::Expr, variable: &str) -> bool {
    match &expr.kind {
        ExprKind::Name(name) => name == variable,
        ExprKind::Member(of, _) => is_path_from(of, variable),
        ExprKind::Index(of, literal) | ExprKind::Binary(_, of, literal) => {
            matches!(literal.kind, ExprKind::Int(_)) && is_path_from(of, variable)
        }
        ExprKind::Call { receiver: Some(of), args, .. } => {
            args.iter().all(|arg| matches!(arg.kind, ExprKind::Int(_) | ExprKind::Text(_)))
                && is_path_from(of, variable)
        }
        _ => false,
    }
}
