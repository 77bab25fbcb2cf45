//! Expressions that are asked of decoded data.

use super::scope::{Local, Scope};
use super::ty::Ty;
use super::{Resolved, Resolver};
use crate::error::source::Diagnostic;
use crate::ir::{self, ShapeId};
use crate::schema::syntax;

impl Resolved {
    /// Compiles `expr` as if it were written in the struct that `root` reads, which is `Local(0)`.
    pub(crate) fn query(&self, root: ShapeId, expr: &syntax::Expr) -> Result<ir::Expr, Vec<Diagnostic>> {
        self.compile(root, expr, false)
    }

    /// The same, with `_` as a further binding: that is `Local(0)`, and the root is `Local(1)`.
    pub(crate) fn query_with(&self, root: ShapeId, expr: &syntax::Expr) -> Result<ir::Expr, Vec<Diagnostic>> {
        self.compile(root, expr, true)
    }

    fn compile(&self, root: ShapeId, expr: &syntax::Expr, has_value: bool) -> Result<ir::Expr, Vec<Diagnostic>> {
        // A cast or a `sizeof` may add shapes, but only to this copy: no expression refers to one.
        let mut resolver =
            Resolver { program: self.program.clone(), types: self.types.clone(), ..Resolver::new(&self.modules) };
        let reads_root =
            |layout: &ir::Layout| layout.root == root || layout.types.iter().any(|&(_, shape)| shape == root);
        let layout = self.program[ir::Program::MAIN].layouts.iter().position(reads_root).unwrap_or(0);
        let scope = Scope { is_query: true, ..resolver.top_scope(0, layout) };
        let scope = scope.with_local(Local { name: "_", ty: resolver.type_of(root), open: true });
        let scope = if has_value { scope.binding("_", Ty::Any) } else { scope };
        let compiled = resolver.expr(expr, &scope);
        resolver.verdict().map(|()| compiled.expr)
    }
}
