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
        let (mut resolver, compiled) = self.resolve_query(root, expr, has_value);
        resolver.finish().map(|()| compiled)
    }

    fn resolve_query<'m>(&'m self, root: ShapeId, expr: &'m syntax::Expr, has_value: bool) -> (Resolver<'m>, ir::Expr) {
        // A type that the query names may add shapes, but only to a copy: no expression refers to one.
        let mut resolver = Resolver::new(&self.modules, Some(self));
        let reads_root =
            |layout: &ir::Layout| layout.root == root || layout.types.iter().any(|&(_, shape)| shape == root);
        let layout = self.program[ir::Program::MAIN].layouts.iter().position(reads_root).unwrap_or(0);
        let scope = Scope { is_query: true, ..resolver.top_scope(0, layout) };
        let scope = scope.with_local(Local { name: "_", ty: resolver.type_of(root), open: true });
        let scope = if has_value { scope.binding("_", Ty::Any) } else { scope };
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
            let (resolver, compiled) = resolved.resolve_query(root, expr, false);
            assert!(matches!((&resolver.program.0, &resolver.types.0), (Cow::Borrowed(_), Cow::Borrowed(_))));
            Ok(compiled)
        });
        compiled.unwrap();
    }
}
