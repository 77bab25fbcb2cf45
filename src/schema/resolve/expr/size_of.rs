//! `sizeof<T>` and `value._sizeof`.

use super::Typed;
use super::members::is_path;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Const, Expr, Method, Parent, Root, ShapeId, ShapeKind, StructId};
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::size_of::Size;
use crate::schema::resolve::ty::Ty;
use crate::schema::resolve::{Resolver, deeper};
use crate::schema::syntax::{self, ExprKind, Extent, Type, TypeKind};

impl<'m> Resolver<'m> {
    pub(super) fn size_of_type(&mut self, ty: &'m Type, in_bits: bool, scope: &Scope<'m>) -> Typed {
        match self.type_size(ty, scope) {
            Size::Bits(bits) => Typed::constant(Const::Int(if in_bits { bits } else { bits.div_ceil(8) }.into())),
            Size::Varying => self.refuse(Diagnostic::new(ty.span, "this type has no fixed size")),
            Size::Circular => {
                self.refuse(Diagnostic::new(ty.span, "the size of this type is needed to work out that very size"))
            }
        }
    }

    fn type_size(&mut self, ty: &'m Type, scope: &Scope<'m>) -> Size {
        let shape = match self.value_type(ty, scope) {
            Ty::Struct(id) if scope.rules.static_types => self.bare_struct(id, ty.span),
            _ => self.shape(ty, scope),
        };
        self.size_of(shape, scope.rules.static_types)
    }

    fn bare_struct(&mut self, id: StructId, span: Span) -> ShapeId {
        let kind = ShapeKind::Struct { id, args: Box::new([]), parent: Parent::Holder, root: Root::Outer };
        self.add_shape(kind, Ty::Struct(id), "", span)
    }

    /// `of._sizeof`. With static types it is the size of the type, which must be fixed; else that of the value.
    pub(super) fn size_of_value(&mut self, of: &'m syntax::Expr, span: Span, scope: &Scope<'m>) -> Typed {
        let value = self.expr(of, scope);
        if !scope.rules.static_types {
            return measured(value);
        }
        let size = self.declared_size(of, scope).or_else(|| {
            let mut shape = self.field_named_by(of, scope)?;
            while let ShapeKind::If { inner, .. } | ShapeKind::At { inner, .. } = self.program[shape].kind {
                shape = inner;
            }
            (!matches!(self.program[self.core(shape)].kind, ShapeKind::Value(_))).then(|| self.size_of(shape, true))
        });
        match size {
            Some(size) => self.fixed_size(size, value, span, scope),
            None => self.size_of_struct(value, span, scope),
        }
    }

    pub(super) fn size_of_struct(&mut self, value: Typed, span: Span, scope: &Scope<'m>) -> Typed {
        let (Ty::Struct(id), true) = (&value.ty, scope.rules.static_types) else { return measured(value) };
        let shape = self.bare_struct(*id, span);
        let size = self.size_of(shape, true);
        self.fixed_size(size, value, span, scope)
    }

    fn fixed_size(&mut self, size: Size, value: Typed, span: Span, scope: &Scope<'m>) -> Typed {
        match size {
            Size::Bits(bits) => Typed::constant(Const::Int(bits.div_ceil(8).into())),
            Size::Varying if scope.is_strict() => {
                self.refuse(Diagnostic::new(span, "`_sizeof` needs a value of a fixed size"))
            }
            _ => measured(value),
        }
    }

    /// The size of what `path` leads to, from declarations alone. So a field may be placed by its own size:
    /// `footer: { pos: _io.size - footer._sizeof }`.
    fn declared_size(&mut self, path: &'m syntax::Expr, scope: &Scope<'m>) -> Option<Size> {
        let (ty, scope) = self.declared_type(path, scope)?;
        match &ty.kind {
            TypeKind::Window(window) => match window.extent {
                Extent::Size(syntax::Expr { kind: ExprKind::Int(bytes), .. }) => {
                    Some(Size::Bits(u64::try_from(bytes).ok()?.checked_mul(8)?))
                }
                _ => None,
            },
            TypeKind::Named { .. } if matches!(self.value_type(ty, &scope), Ty::Struct(_)) => {
                Some(self.type_size(ty, &scope))
            }
            TypeKind::Int { .. } | TypeKind::Float { .. } | TypeKind::Bits { .. } | TypeKind::Magic(_) => {
                Some(self.type_size(ty, &scope))
            }
            _ => None,
        }
    }

    /// The type, as written, of the field or the item that `path` leads to, without the wrappers that take no bytes.
    fn declared_type(&mut self, path: &'m syntax::Expr, scope: &Scope<'m>) -> Option<(&'m Type, Scope<'m>)> {
        let (holder, name) = match &path.kind {
            ExprKind::Name(name) if scope.locals.iter().all(|local| local.name != name) => (self.this(scope).ty, name),
            ExprKind::Index(array, _) => return item(deeper(|| self.declared_type(array, scope))?),
            ExprKind::Member(of, name) => match deeper(|| self.declared_type(of, scope)) {
                Some(array @ (Type { kind: TypeKind::Array { .. }, .. }, _)) => {
                    return item(array).filter(|_| matches!(name.text.as_str(), "first" | "last"));
                }
                Some((Type { kind: TypeKind::Window(window), .. }, inside)) => {
                    (self.value_type(&window.inner, &inside), &name.text)
                }
                Some((ty @ Type { kind: TypeKind::Named { .. }, .. }, inside)) => {
                    (self.value_type(ty, &inside), &name.text)
                }
                _ if is_path(of) => (self.expr(of, scope).ty, &name.text),
                _ => return None,
            },
            _ => return None,
        };
        let Ty::Struct(id) = holder else { return None };
        let (instance, slot) = (self.instances.get(&id)?, self.slot(id, name)?);
        Some((stored(instance.types[slot as usize]), instance.scope.clone()))
    }
}

fn item<'m>((array, scope): (&'m Type, Scope<'m>)) -> Option<(&'m Type, Scope<'m>)> {
    if let TypeKind::Array { item, .. } = &array.kind { Some((stored(item), scope)) } else { None }
}

fn stored(mut ty: &Type) -> &Type {
    while let TypeKind::If { inner, .. }
    | TypeKind::At { inner, .. }
    | TypeKind::Checked { inner, .. }
    | TypeKind::Enum { of: inner, .. } = &ty.kind
    {
        ty = inner;
    }
    ty
}

fn measured(value: Typed) -> Typed {
    Typed::new(Expr::Method(Method::SizeOf, [value.expr].into()), Ty::Int)
}
