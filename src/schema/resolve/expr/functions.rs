//! The schema's own `functions`, and calls of them.

use super::Typed;
use crate::error::source::Diagnostic;
use crate::ir::{self, Const, Expr, FunctionId};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::declarations::Home;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, ExprKind, Function, Name};

impl<'m> Resolver<'m> {
    /// Resolves all functions that `top` can name, used or not: a query cannot add one to the program.
    pub(in crate::schema::resolve) fn resolve_functions(&mut self, top: &Scope<'m>) {
        let (modules, own) = (self.modules, top.home.module);
        let imported = modules[own].imports.iter().filter_map(|import| import.module);
        for module in [own].into_iter().chain(imported) {
            for function in &modules[module].functions {
                self.function_id(module, function, top);
            }
        }
    }

    /// `f(x)` or `schema.f(x)`, if a schema declares that function.
    pub(super) fn declared_call(
        &mut self,
        receiver: Option<&syntax::Expr>,
        name: &Name,
        args: &'m [syntax::Expr],
        scope: &Scope<'m>,
    ) -> Option<Typed> {
        let module = match receiver.map(|receiver| &receiver.kind) {
            None => scope.home.module,
            Some(ExprKind::Name(schema)) if !self.names_a_value(schema, scope) => {
                self.declarations.import(scope.home.module, schema)?
            }
            Some(_) => return None,
        };
        let function = self.modules[module].functions.iter().find(|known| known.name.text == name.text)?;
        if args.len() != function.params.len() {
            return Some(self.wrong_count(name, function.params.len(), args.len()));
        }
        let args = args.iter().map(|arg| self.hinted(arg, &Ty::Any, scope).expr).collect();
        let id = self.function_id(module, function, scope);
        Some(Typed::new(Expr::Call(id, args), self.function_types.get(&id).cloned().unwrap_or(Ty::Any)))
    }

    /// The function as `caller` sees it. It has its id before its body, which so may call it.
    fn function_id(&mut self, module: usize, function: &'m Function, caller: &Scope<'m>) -> FunctionId {
        let (name, layout) = (&function.name.text, (caller.setting.unit, caller.setting.layout));
        let functions = &mut self.program.functions;
        let is_same = |known: &ir::Function| (known.module, known.layout) == (module, layout) && known.name == *name;
        if let Some(known) = functions.iter().position(is_same) {
            return FunctionId(known as u32);
        }
        let id = FunctionId(functions.len() as u32);
        functions.push(ir::Function { name: name.clone(), module, layout, body: Expr::Const(Const::Null) });

        let top = Scope::new(Home { module, decl: None }, self.rules(module), caller.setting);
        let mut scope = Scope { in_function: true, ..top };
        for param in &function.params {
            if scope.locals.iter().any(|earlier| earlier.name == param.text) {
                self.report(Diagnostic::new(
                    param.span,
                    format!("`{name}` already has a param named `{}`", param.text),
                ));
            }
            scope = scope.binding(&param.text, Ty::Any);
        }
        let body = self.hinted(&function.body, &Ty::Any, &scope);
        self.program.functions[id.0 as usize].body = body.expr;
        self.function_types.insert(id, body.ty);
        id
    }
}
