//! Windows: bytes that are marked off, and what is read in them.

use crate::ir::{self, ShapeId, ShapeKind, Trim};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::syntax::{Extent, Window};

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
            Extent::Stream => ir::Extent::Stream,
            Extent::Rest => ir::Extent::Rest,
            Extent::Until(terminator) => ir::Extent::Until(terminator.clone()),
        };
        let position_uses = self.position_uses;
        let unpack = window.unpack.as_ref().map(|unpack| self.unpack(unpack, scope));
        let inner = self.shape(&window.inner, &scope.inside_window());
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
}
