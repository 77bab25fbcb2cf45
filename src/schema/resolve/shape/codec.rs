//! Codecs: their names, and their arguments by position or by name.

use crate::bytes::codec::{Argument, Codec, Param};
use crate::error::source::Diagnostic;
use crate::ir::{self, Const, Expr, Switch};
use crate::schema::resolve::expr::as_bytes;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, counted};
use crate::schema::syntax::{self, Name, Unpack};

impl<'m> Resolver<'m> {
    pub(super) fn unpack(&mut self, unpack: &'m Unpack, scope: &Scope<'m>) -> ir::Unpack {
        match unpack {
            Unpack::Codec { name, args } => self.codec(name, args, scope),
            Unpack::Chain(links) => ir::Unpack::Chain(links.iter().map(|link| self.unpack(link, scope)).collect()),
            Unpack::Switch { on, cases, default } => {
                let cases = cases.iter().map(|(pattern, unpack)| (pattern, unpack));
                let Switch { on, cases, default } = self.cases(on, cases, default.as_deref(), scope);
                let cases = cases.into_iter().map(|(pattern, case)| (pattern, self.unpack(case, scope))).collect();
                let default = default.map(|default| self.unpack(default, scope));
                ir::Unpack::Switch(Box::new(Switch { on, cases, default }))
            }
        }
    }

    fn codec(&mut self, name: &Name, args: &'m [syntax::Argument], scope: &Scope<'m>) -> ir::Unpack {
        let Name { text, span } = name;
        let error = match Codec::named(text).map(|codec| (codec, bind(codec, name, args, scope))) {
            Some((codec, Ok(bound))) => {
                let params = codec.params().iter().zip(bound);
                let arguments = params.map(|(param, value)| Some(self.codec_argument(param, value?, scope)));
                return ir::Unpack::Codec(codec, arguments.collect());
            }
            Some((_, Err(error))) => error,
            None if scope.rules.late_errors => {
                Diagnostic::new(*span, format!("`{text}` is not built in, so it cannot be run"))
            }
            None => Diagnostic::new(*span, format!("unknown codec `{text}`"))
                .with_help(format!("the codecs are {}", Vec::from_iter(Codec::names()).join(", ")))
                .suggesting(text, Codec::names()),
        };
        args.iter().for_each(|arg| _ = self.lenient(&arg.value, scope));
        self.report_late(error, scope);
        ir::Unpack::Custom(text.clone())
    }

    fn codec_argument(&mut self, param: &Param, given: &'m syntax::Expr, scope: &Scope<'m>) -> Expr {
        let value = self.lenient(given, scope);
        let fits = |ty: &Ty| match ty {
            Ty::Int => param.takes_number(),
            Ty::Bool => param.takes_flag(),
            other => param.takes_bytes() && (other.is_sequence() || matches!(other, Ty::Text)),
        };
        match constant(&value.expr).filter(|_| fits(&value.ty)).map(|known| param.accept(known)) {
            Some(Err(message)) => _ = self.report_late(Diagnostic::new(given.span, message), scope),
            _ if scope.rules.late_errors => {}
            _ => _ = self.require(&value, given.span, &format!("{} for `{}`", param.expected(), param.name), fits),
        }
        value.expr
    }
}

/// The argument for each of the codec's parameters.
fn bind<'m>(
    codec: Codec,
    name: &Name,
    args: &'m [syntax::Argument],
    scope: &Scope,
) -> Result<Vec<Option<&'m syntax::Expr>>, Diagnostic> {
    let (params, text) = (codec.params(), &name.text);
    let names = || params.iter().map(|param| param.name);
    let refuse = |span, message: String| match params {
        [] => Diagnostic::new(span, message),
        _ => {
            Diagnostic::new(span, message).with_help(format!("write `{text}({})`", Vec::from_iter(names()).join(", ")))
        }
    };
    // A process of the user's own may have a codec's name, and its further arguments would mean other things.
    let required = params.iter().filter(|param| param.is_required).count();
    let allowed = if scope.rules.late_errors { required } else { params.len() };
    if args.len() > allowed {
        let (most, wanted) = (if allowed == required { "" } else { "at most " }, counted(allowed, "argument"));
        return Err(refuse(name.span, format!("`{text}` takes {most}{wanted}, found {}", args.len())));
    }
    let mut bound = vec![None; params.len()];
    for (position, arg) in args.iter().enumerate() {
        let index = match &arg.name {
            None => position,
            Some(label) => names().position(|name| name == label.text).ok_or_else(|| {
                refuse(label.span, format!("`{text}` has no parameter `{}`", label.text))
                    .suggesting(&label.text, names())
            })?,
        };
        if bound[index].replace(&arg.value).is_some() {
            return Err(refuse(arg.value.span, format!("`{}` is given twice", params[index].name)));
        }
    }
    match params.iter().zip(&bound).find(|(param, value)| param.is_required && value.is_none()) {
        Some((param, _)) => Err(refuse(name.span, format!("`{text}` needs `{}`: {}", param.name, param.expected()))),
        None => Ok(bound),
    }
}

fn constant(expr: &Expr) -> Option<Argument> {
    match (expr, as_bytes(expr)) {
        (Expr::Const(Const::Int(number)), _) => Some(Argument::Number(*number)),
        (_, Some(Const::Bytes(bytes))) => Some(Argument::Bytes(bytes.to_vec())),
        _ => None,
    }
}
