//! Expressions that are asked of decoded data.

use super::scope::{Local, Scope};
use super::ty::Ty;
use super::{Resolved, Resolver};
use crate::error::source::Diagnostic;
use crate::ir::{self, ShapeId};
use crate::schema::syntax;

/// Whether `_` is another value than the root, with its shape if that is known.
type Bound = Option<Option<ShapeId>>;

impl Resolved {
    /// Compiles `expr` as if it were written in the struct that `root` reads, which is `Local(0)`.
    pub(crate) fn query(&self, root: ShapeId, expr: &syntax::Expr) -> Result<ir::Expr, Vec<Diagnostic>> {
        self.compile(root, expr, None)
    }

    /// The same, with `_` as a further binding: that is `Local(0)`, and the root is `Local(1)`.
    pub(crate) fn query_with(&self, root: ShapeId, expr: &syntax::Expr) -> Result<ir::Expr, Vec<Diagnostic>> {
        self.compile(root, expr, Some(None))
    }

    /// The same, where `_` is known to be read by `shape`, and its fields come before the root's.
    pub(crate) fn query_in(
        &self,
        root: ShapeId,
        shape: ShapeId,
        expr: &syntax::Expr,
    ) -> Result<ir::Expr, Vec<Diagnostic>> {
        self.compile(root, expr, Some(self.program.shape(shape).map(|_| shape)))
    }

    fn compile(&self, root: ShapeId, expr: &syntax::Expr, value: Bound) -> Result<ir::Expr, Vec<Diagnostic>> {
        let (mut resolver, compiled) = self.resolve_query(root, expr, value);
        resolver.finish().map(|()| compiled)
    }

    fn resolve_query<'m>(&'m self, root: ShapeId, expr: &'m syntax::Expr, value: Bound) -> (Resolver<'m>, ir::Expr) {
        // A type that the query names may add shapes, but only to a copy: no expression refers to one.
        let mut resolver = Resolver::new(&self.modules, Some(self));
        let reads_root =
            |layout: &ir::Layout| layout.root == root || layout.types.iter().any(|&(_, shape)| shape == root);
        let layout = self.program[ir::Program::MAIN].layouts.iter().position(reads_root).unwrap_or(0);
        let scope = Scope { is_query: true, ..resolver.top_scope(0, layout) };
        let scope = scope.with_local(Local { name: "_", ty: resolver.type_of(root), open: true });
        let scope = match value {
            Some(Some(shape)) => scope.with_local(Local { name: "_", ty: resolver.type_of(shape), open: true }),
            Some(None) => scope.binding("_", Ty::Any),
            None => scope,
        };
        let compiled = resolver.expr(expr, &scope);
        (resolver, compiled.expr)
    }
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use crate::ir::Program;
    use crate::schema::Schema;

    #[test]
    fn a_query_borrows_the_program() {
        let schema = Schema::open("sadx_set").unwrap();
        let root = schema.program()[Program::MAIN].layouts[0].root;
        let compiled = schema.compile("objects.count(_.type == Ring) + objects[3].xpos", |resolved, expr| {
            let (resolver, compiled) = resolved.resolve_query(root, expr, None);
            assert!(matches!((&resolver.program.0, &resolver.types.0), (Cow::Borrowed(_), Cow::Borrowed(_))));
            Ok(compiled)
        });
        compiled.unwrap();
    }
}
