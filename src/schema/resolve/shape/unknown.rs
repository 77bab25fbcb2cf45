//! What to say of a type or an enum that is declared nowhere.

use crate::error::source::Diagnostic;
use crate::schema::resolve::Resolver;
use crate::schema::resolve::declarations::ItemKind;
use crate::schema::resolve::scope::Scope;
use crate::schema::syntax::Name;

impl<'m> Resolver<'m> {
    pub(super) fn report_unknown(&mut self, path: &[Name], wanted: ItemKind, scope: &Scope<'m>) {
        let (at, mut known) = self.declarations.unknown_part(path, wanted, scope.home);
        let Name { text, span } = &path[at];
        if at == 0 && self.declarations.may_be_failed_import(scope.home.module, text, path.len() > 1) {
            return;
        }
        let noun = if wanted == ItemKind::Enum && at + 1 == path.len() { "enum" } else { "type" };
        let error = Diagnostic::new(
            *span,
            match at {
                0 => format!("unknown {noun} `{text}`"),
                _ => format!("`{}` has no {noun} `{text}`", path[at - 1].text),
            },
        );
        let is_bare_type = path.len() == 1 && wanted == ItemKind::Type;
        if is_bare_type {
            known.extend(scope.generics.iter().map(|binding| binding.name));
            known.extend_from_slice(scope.rules.prelude.common);
        }
        let imported = self.declarations.imported_spelling(scope.home.module, text).filter(|_| at == 0);
        let help = imported.map(|spelling| format!("did you mean `{spelling}`?"));
        self.report(match help.or_else(|| (scope.rules.prelude.advice)(text).filter(|_| is_bare_type)) {
            Some(help) => error.with_help(help),
            None => error.suggesting(text, known),
        });
    }
}
