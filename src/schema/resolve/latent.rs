//! Latent mistakes: under `Rules::late_errors`, those that fail only the values which they spoil.
//!
//! Kaitai's compiler never looks at some parts of a schema, and a file that does not reach them reads well:
//!
//! ```yaml
//! spare: { value: 'no_such_field.as<header>' }   # loads; `spare` becomes `fail("… has no field …")`
//! ```

use super::Resolver;
use super::scope::Scope;
use crate::error::source::Diagnostic;
use crate::ir::{Const, Expr, Method};

/// What checking the schema, as against reading with it, makes of a latent mistake.
#[derive(Copy, Clone, PartialEq)]
pub(crate) enum Severity {
    Warning,
    /// The language's own test suite lists it as an error, although the released compiler misses it.
    Error,
}

/// An expression that fails with `message`.
pub(super) fn failure(message: &str) -> Expr {
    Expr::Method(Method::Fail, [Expr::Const(Const::Text(message.into()))].into())
}

impl<'m> Resolver<'m> {
    /// What `resolve` gives. Where it reports a mistake that may be latent, an expression that fails with that.
    pub(super) fn catching<T>(
        &mut self,
        severity: Severity,
        scope: &Scope<'m>,
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Expr> {
        if !scope.rules.late_errors || scope.is_query {
            return Ok(resolve(self));
        }
        let outer = self.caught.replace(Vec::new());
        let resolved = resolve(self);
        let caught = std::mem::replace(&mut self.caught, outer).unwrap_or_default();
        let first = caught.first().map(|mistake| failure(&mistake.message));
        caught.into_iter().for_each(|mistake| self.note_latent(severity, mistake));
        first.map_or(Ok(resolved), Err)
    }

    /// [`Self::catching`] for an expression.
    pub(super) fn or_failure(
        &mut self,
        severity: Severity,
        scope: &Scope<'m>,
        resolve: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        self.catching(severity, scope, resolve).unwrap_or_else(|failure| failure)
    }

    /// Reports a mistake that may be latent, and gives the expression that stands for it.
    pub(super) fn report_late(&mut self, mistake: Diagnostic, scope: &Scope<'m>) -> Expr {
        self.catching(Severity::Warning, scope, |this| this.report(mistake)).err().unwrap_or(Expr::This)
    }

    pub(super) fn note_latent(&mut self, severity: Severity, mistake: Diagnostic) {
        self.latent.entry(mistake.span).or_insert((severity, mistake));
    }
}
