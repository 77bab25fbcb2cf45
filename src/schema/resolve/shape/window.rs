//! Windows and their codecs.

use crate::bytes::codec::Codec;
use crate::error::source::Diagnostic;
use crate::ir::{self, ShapeId, ShapeKind, Switch, Trim};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, counted};
use crate::schema::syntax::{self, Extent, Name, Unpack, Window};

impl<'m> Resolver<'m> {
    pub(super) fn window(&mut self, window: &'m Window, scope: &Scope<'m>) -> ShapeId {
        let extent = match &window.extent {
            Extent::Size(size) => {
                let amount = self.amount(size, "size", scope);
                if !scope.is_strict() {
                    let help = "`size` is a number of bytes; if the data gives it, read it in a field before";
                    self.advise_on_word(size, help);
                }
                ir::Extent::Size(amount)
            }
            Extent::Rest => ir::Extent::Rest,
            Extent::Until(terminator) => ir::Extent::Until(terminator.clone()),
        };
        let position_uses = self.position_uses;
        let unpack = window.unpack.as_ref().map(|unpack| self.unpack(unpack, scope));
        let inner = self.shape(&window.inner, scope);
        let eager = self.position_uses > position_uses;
        // `bytes[]` or `char[]` with a `size` needs only one window.
        if let ShapeKind::Window(rest) = &mut self.shape_mut(inner).kind
            && matches!((&rest.extent, &rest.unpack), (ir::Extent::Rest, None))
            && window.trim == Trim::default()
            && (unpack.is_none() || rest.trim == Trim::default())
        {
            (rest.extent, rest.unpack, rest.eager) = (extent, unpack, eager);
            return inner;
        }
        self.wrap(
            inner,
            ShapeKind::Window(Box::new(ir::Window { extent, trim: window.trim.clone(), unpack, inner, eager })),
        )
    }

    fn unpack(&mut self, unpack: &'m Unpack, scope: &Scope<'m>) -> ir::Unpack {
        match unpack {
            Unpack::Codec { name, args } => self.codec(name, args, scope),
            Unpack::Switch { on, cases, default } => {
                let cases = cases.iter().map(|(pattern, unpack)| (pattern, unpack));
                let Switch { on, cases, default } = self.cases(on, cases, default.as_deref(), scope);
                let cases = cases.into_iter().map(|(pattern, case)| (pattern, self.unpack(case, scope))).collect();
                let default = default.map(|default| self.unpack(default, scope));
                ir::Unpack::Switch(Box::new(Switch { on, cases, default }))
            }
        }
    }

    fn codec(&mut self, Name { text, span }: &Name, args: &'m [syntax::Expr], scope: &Scope<'m>) -> ir::Unpack {
        let values: Vec<_> = args.iter().map(|arg| self.lenient(arg, scope)).collect();
        let fits = |codec: &Codec| args.len() == usize::from(codec.takes_argument());
        match Codec::named(text) {
            Some(codec) if fits(&codec) => {
                let argument = values.into_iter().zip(args).next().map(|(value, arg)| {
                    let is_key = |ty: &Ty| ty.is_sequence() || matches!(ty, Ty::Int | Ty::Text);
                    self.require(&value, arg.span, "an integer or bytes", is_key);
                    value.expr
                });
                return ir::Unpack::Codec(codec, argument);
            }
            None if scope.rules.late_errors => {
                self.report_late(
                    Diagnostic::new(*span, format!("`{text}` is not built in, so it cannot be run")),
                    scope,
                );
            }
            Some(codec) => {
                let wanted = counted(codec.takes_argument().into(), "argument");
                self.report_late(
                    Diagnostic::new(*span, format!("`{text}` takes {wanted}, found {}", args.len())),
                    scope,
                );
            }
            None => {
                let error = Diagnostic::new(*span, format!("unknown codec `{text}`"));
                let error =
                    error.with_help(format!("the codecs are {}", Codec::names().collect::<Vec<_>>().join(", ")));
                self.report(error.suggesting(text, Codec::names()));
            }
        }
        ir::Unpack::Custom(text.clone())
    }
}
