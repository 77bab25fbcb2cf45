//! The arguments of generic types. Each keeps the scope in which it was written, like a closure.
//!
//! Generics are monomorphized: there is one struct for each list of arguments with a distinct `identity`.
//!
//! ```text
//! a: Slice<u8>   b: Slice<u8>          one struct
//! c: Slice<u8[n]>                      its own, since `n` is a free variable: a field of the struct that has `c`
//! ```

use super::scope::Scope;
use super::{Resolver, counted};
use crate::error::source::{Diagnostic, Span};
use crate::schema::syntax::{ExprKind, Length, Type, TypeDecl, TypeKind};

/// A generic type that is given ever larger arguments is stopped by one of these.
const DEEPEST: usize = 24;
const LONGEST_LABEL: usize = 1000;

#[derive(Clone)]
pub(super) struct Binding<'m> {
    pub(super) name: &'m str,
    /// None where a generic type that nothing uses is being checked.
    pub(super) argument: Option<(&'m Type, Scope<'m>)>,
    pub(super) label: String,
    /// Equal for arguments that read alike.
    identity: String,
    /// It has free variables: expressions that may name fields of the struct where it was written.
    is_open: bool,
    depth: usize,
    /// How many structs further in it has been passed.
    moved: u32,
}

impl<'m> Binding<'m> {
    pub(super) fn unknown(name: &'m str) -> Self {
        Binding {
            name,
            argument: None,
            label: name.to_owned(),
            identity: String::new(),
            is_open: false,
            depth: 0,
            moved: 0,
        }
    }

    fn new(name: &'m str, ty: &'m Type, scope: &Scope<'m>, is_global: &dyn Fn(&str) -> bool) -> Self {
        if let Some(passed_on) = scope.as_generic(ty) {
            return Binding { name, ..passed_on.clone() };
        }
        let depth = 1 + scope.generics.iter().map(|binding| binding.depth).max().unwrap_or(0);
        let mut binding =
            Binding { argument: Some((ty, scope.clone())), label: String::new(), depth, ..Binding::unknown(name) };
        binding.identity = format!("{}:", scope.home.module);
        binding.spell(ty, scope, is_global);
        binding
    }

    fn write(&mut self, text: &str) {
        self.label.push_str(text);
        self.identity.push_str(text);
    }

    /// `is_global` tells the names that mean the same all over the module.
    fn spell(&mut self, ty: &Type, scope: &Scope, is_global: &dyn Fn(&str) -> bool) {
        if let Some(inner) = scope.as_generic(ty) {
            self.label.push_str(&inner.label);
            self.identity.push_str(&inner.identity());
            self.is_open |= inner.is_open;
            return;
        }
        match &ty.kind {
            TypeKind::Named { path, generics, args, .. } => {
                self.write(&path.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join("."));
                for (at, generic) in generics.iter().enumerate() {
                    self.write(if at == 0 { "<" } else { ", " });
                    self.spell(generic, scope, is_global);
                }
                self.write(if generics.is_empty() { "" } else { ">" });
                if !args.is_empty() {
                    self.open(ty.span, scope);
                }
            }
            TypeKind::Array { item, length, .. } => {
                self.spell(item, scope, is_global);
                match length {
                    Length::Count(count) => match &count.kind {
                        ExprKind::Name(name) if is_global(name) => self.write(&format!("[{name}]")),
                        ExprKind::Int(count) => self.write(&format!("[{count}]")),
                        _ => {
                            self.write("[]");
                            self.open(count.span, scope);
                        }
                    },
                    _ => self.write("[]"),
                }
            }
            TypeKind::Pointer(pointer) => {
                self.spell(&pointer.target, scope, is_global);
                self.write("*");
            }
            TypeKind::BitField { of, width } => {
                self.spell(of, scope, is_global);
                self.write(&format!(":{width}"));
            }
            _ => self.open(ty.span, scope),
        }
    }

    fn open(&mut self, span: Span, scope: &Scope) {
        self.is_open = true;
        let owner = scope.owner.map(|owner| owner.0);
        self.identity.push_str(&format!("@{}/{owner:?}/{}", span.start, scope.each.len()));
    }

    pub(super) fn identity(&self) -> String {
        if self.is_open { format!("{}^{}", self.identity, self.moved) } else { self.identity.clone() }
    }

    pub(super) fn is_unmoved(&self) -> bool {
        self.moved == 0
    }

    /// The binding as seen from a struct that is `hops` further in.
    pub(super) fn moved_in(&self, hops: u32) -> Self {
        Binding { moved: self.moved.saturating_add(hops), ..self.clone() }
    }
}

impl<'m> Scope<'m> {
    /// The binding that `ty` names, if it is a generic's parameter.
    pub(super) fn as_generic(&self, ty: &Type) -> Option<&Binding<'m>> {
        match &ty.kind {
            TypeKind::Named { path, .. } if path.len() == 1 => self.generic(&path[0].text),
            _ => None,
        }
    }

    /// An argument of this scope's generic type, with the scope in which to resolve it here.
    pub(super) fn argument_of(&self, binding: &Binding<'m>) -> Option<(&'m Type, Scope<'m>)> {
        let (ty, written) = binding.argument.as_ref()?;
        let mut scope = Scope { setting: self.setting, radix: self.radix.or(written.radix), ..written.clone() };
        // The arguments that this one mentions have moved as far in as it has.
        scope.generics = written.generics.iter().map(|inner| inner.moved_in(binding.moved)).collect();
        scope.hops = written.hops.saturating_add(binding.moved);
        if binding.moved == 0 {
            scope.unread = self.unread;
            scope.each.extend(self.each.iter().skip(written.each.len()).map(|(_, ty)| ("", ty.clone())));
        } else {
            scope.unread = None;
            scope.outer_each = if written.hops == 0 { written.each.len() } else { written.outer_each };
            scope.each.truncate(scope.outer_each);
        }
        Some((ty, scope))
    }
}

impl<'m> Resolver<'m> {
    /// Pairs a type's generic parameters with the arguments written at `span`.
    pub(super) fn bind_generics(
        &mut self,
        syntax: &'m TypeDecl,
        given: &'m [Type],
        span: Span,
        scope: &Scope<'m>,
    ) -> Option<Vec<Binding<'m>>> {
        let name = &syntax.name.text;
        if given.len() != syntax.generics.len() {
            let wanted = counted(syntax.generics.len(), "type");
            self.error(span, format!("`{name}` takes {wanted} in `<>`, found {}", given.len()));
            return None;
        }
        let fields = scope.owner.map_or(&[][..], |owner| &self.program[owner].fields);
        let is_global = |name: &str| {
            let is_field = fields.iter().any(|field| field.inline || field.name == name);
            !is_field
                && !name.starts_with('_')
                && scope.generic(name).is_none()
                && scope.each.iter().all(|&(own, _)| own != name)
        };
        let bindings: Vec<_> = syntax
            .generics
            .iter()
            .zip(given)
            .map(|(name, ty)| Binding::new(&name.text, ty, scope, &is_global))
            .collect();
        let Some(error) = endless_expansion(name, &bindings, span) else { return Some(bindings) };
        self.give_up(error);
        None
    }
}

/// The error for arguments that show the generic type `name` to be expanding without end.
fn endless_expansion(name: &str, bindings: &[Binding], span: Span) -> Option<Diagnostic> {
    if bindings.iter().any(|binding| binding.depth > DEEPEST || binding.identity.len() > LONGEST_LABEL) {
        let message = format!(
            "the arguments of the generic type `{name}` are nested too deeply, \
             past the fixed limit of {DEEPEST} levels or {LONGEST_LABEL} characters"
        );
        let help = "a generic type that uses itself must pass on its arguments unchanged";
        return Some(Diagnostic::new(span, message).with_help(help));
    }
    bindings.iter().any(|binding| binding.is_open && binding.moved as usize > DEEPEST).then(|| {
        let message = format!("`{name}` is given an argument that depends on the fields of a struct too far out");
        Diagnostic::new(span, message).with_help("a generic type that uses itself must take such values as params")
    })
}

/// `Slice<Point>`.
pub(super) fn label(name: &str, generics: &[Binding]) -> String {
    let labels: Vec<_> = generics.iter().map(|binding| binding.label.as_str()).collect();
    if labels.is_empty() { name.to_owned() } else { format!("{name}<{}>", labels.join(", ")) }
}
