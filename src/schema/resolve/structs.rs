//! Struct instantiation: one for each layout, byte order, encoding and list of generic arguments,
//! with fields resolved on demand.

use super::declarations::{DeclId, Item, ItemKind};
use super::generics::{self, Binding};
use super::scope::{Scope, Setting};
use super::ty::Ty;
use super::{Resolver, Severity, deeper};
use crate::error::source::{Diagnostic, Span};
use crate::ir::{self, Const, Expr, Order, Role, ShapeId, ShapeKind, StructId, StructKind, Symbol};
use crate::schema::syntax::{self, Body, ByteOrder, Length, Name, Packing, Type, TypeKind};

const MOST_STRUCTS: usize = 50_000;
/// The shape of a field that has not been resolved yet.
const UNRESOLVED: ShapeId = ShapeId(u32::MAX);
/// The shape of a field that is being resolved.
const IN_PROGRESS: ShapeId = ShapeId(u32::MAX - 1);

/// What sets one use of a declaration apart from another.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    decl: DeclId,
    layout: (usize, usize),
    order: Option<Order>,
    encoding: Option<&'static str>,
    generics: Vec<String>,
}

pub(super) struct Instance<'m> {
    pub(super) decl: DeclId,
    pub(super) scope: Scope<'m>,
    /// As written, for each slot.
    pub(super) types: Vec<&'m Type>,
    pub(super) packing: Packing,
    /// An expression in it asks where a stream stands, so its fields must be read in turn.
    pub(super) uses_position: bool,
    stride_begun: bool,
}

impl<'m> Resolver<'m> {
    /// The struct that `decl` is when used in `user`; none once a limit has been passed.
    pub(super) fn instance(
        &mut self,
        decl: DeclId,
        generics: Vec<Binding<'m>>,
        span: Span,
        user: &Scope<'m>,
    ) -> Option<StructId> {
        let home = self.declarations.inside(decl);
        let setting = self.setting_in(decl, user);
        // `_parent` skips a typedef, so it is no further in than the struct that holds it.
        let in_typedef = user.owner.is_some_and(|owner| self.program[owner].kind == StructKind::Alias);
        let generics: Vec<_> =
            generics.iter().map(|binding| binding.moved_in(u32::from(!in_typedef || binding.is_unmoved()))).collect();
        let key = Key {
            decl,
            layout: (setting.unit, setting.layout),
            order: setting.order,
            encoding: setting.encoding.map(|encoding| encoding.name()),
            generics: generics.iter().map(Binding::identity).collect(),
        };
        if let Some(&id) = self.instance_ids.get(&key) {
            return Some(id);
        }
        if self.exhausted || self.program.structs.len() >= MOST_STRUCTS {
            self.give_up(Diagnostic::new(
                span,
                format!("the schema expands past the fixed limit of {MOST_STRUCTS} structs"),
            ));
            return None;
        }
        let id = StructId(self.program.structs.len() as u32);
        self.instance_ids.insert(key, id);
        self.used_declarations.insert(decl);
        self.add_struct(
            decl,
            Scope { owner: Some(id), generics: generics.into(), ..Scope::new(home, self.rules(home.module), setting) },
        );
        Some(id)
    }

    /// A struct takes its byte order from its user, or under `Rules::lexical` from the types around it.
    fn setting_in(&self, decl: DeclId, user: &Scope<'m>) -> Setting {
        let order = self.declarations.nesting(Some(decl)).find_map(|id| match &self.declarations.syntax(id).body {
            Body::Struct(syntax::Struct { endian: Some(ByteOrder::Fixed(endian)), .. }) => Some(Order::Fixed(*endian)),
            Body::Struct(syntax::Struct { endian: Some(ByteOrder::Computed(_)), .. }) => Some(Order::Inherited),
            _ => None,
        });
        let module = self.declarations.inside(decl).module;
        let outer = if self.rules(module).lexical || user.rules.lexical {
            self.top_scope(module, 0).setting
        } else {
            user.setting
        };
        Setting { order: order.or(outer.order), ..outer }
    }

    fn add_struct(&mut self, decl: DeclId, scope: Scope<'m>) {
        let syntax = self.declarations.syntax(decl);
        let blank = |name: &Name, role| blank_field(&name.text, role, name.span);
        let mut members: Vec<_> =
            syntax.params.iter().map(|param| (blank(&param.name, Role::Param), &param.ty)).collect();
        let (kind, own, written) = match &syntax.body {
            Body::Alias(_) => (StructKind::Alias, Packing::default(), &syntax.helpers),
            Body::Struct(body) => (StructKind::Record, body.packing, &body.fields),
        };
        for field in written {
            let role = if field.instance || self.takes_no_bytes(&field.ty, &scope) { Role::Lazy } else { Role::Stored };
            let (doc, shown, inline, optional) = (field.doc.clone(), !field.hidden, field.inline, field.instance);
            members.push((ir::Field { doc, shown, inline, optional, ..blank(&field.name, role) }, &field.ty));
        }
        if let Body::Alias(ty) = &syntax.body {
            members.push((ir::Field { name: String::new(), shown: true, ..blank(&syntax.name, Role::Stored) }, ty));
        }
        let (fields, types): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let name = generics::label(&syntax.name.text, &scope.generics);
        let id = self.push_struct(name, syntax.doc.clone(), kind, fields);
        self.program.structs[id.0 as usize].fill = own.fill;
        self.program.has_inner_fills |= own.fill.is_some();
        let usual = if kind == StructKind::Record { self.modules[scope.home.module].defaults } else { own };
        let packing = Packing {
            natural: own.natural.or(usual.natural),
            least: own.least.or(usual.least),
            greatest: own.greatest.or(usual.greatest),
            bits: own.bits.or(self.modules[scope.home.module].defaults.bits),
            ..own
        };
        self.instances.insert(id, Instance { decl, scope, types, packing, uses_position: false, stride_begun: false });
    }

    pub(super) fn push_struct(
        &mut self,
        name: String,
        doc: Option<String>,
        kind: StructKind,
        fields: Vec<ir::Field>,
    ) -> StructId {
        let mut slots = rustc_hash::FxHashMap::default();
        for (slot, field) in (0..).zip(&fields).filter(|(_, field)| !matches!(field.name.as_str(), "" | "_")) {
            if slots.insert(Symbol::hash(&field.name), slot).is_some() {
                self.error(field.span, format!("`{name}` already has a field or param named `{}`", field.name));
            }
        }
        let def = ir::Struct {
            name,
            doc,
            kind,
            fields,
            slots,
            size: None,
            align: 1,
            fill: None,
            stride: None,
            endian: None,
            show: None,
        };
        self.program.structs.push(def);
        StructId(self.program.structs.len() as u32 - 1)
    }

    fn takes_no_bytes(&mut self, ty: &'m Type, scope: &Scope<'m>) -> bool {
        match &ty.kind {
            TypeKind::Value(_) | TypeKind::At { .. } | TypeKind::Picture(_) => true,
            TypeKind::If { inner, .. }
            | TypeKind::Checked { inner, .. }
            | TypeKind::Endian { inner, .. }
            | TypeKind::Encoding { inner, .. }
            | TypeKind::Show { inner, .. }
            | TypeKind::Holds { inner, .. }
            | TypeKind::Hinted { inner, .. }
            | TypeKind::Enum { of: inner, .. }
            | TypeKind::Array { item: inner, length: Length::Each { .. }, .. } => self.takes_no_bytes(inner, scope),
            TypeKind::Switch { cases, default, .. } => {
                cases.iter().map(|case| &case.ty).chain(default.as_deref()).all(|ty| self.takes_no_bytes(ty, scope))
            }
            TypeKind::Named { path, .. } if scope.as_generic(ty).is_none() => {
                let Some(Item::Type(decl)) = self.declarations.find(path, ItemKind::Type, scope.home) else {
                    return false;
                };
                let syntax = self.declarations.syntax(decl);
                let Body::Alias(body) = &syntax.body else { return false };
                if !self.lazy_typedefs.contains_key(&decl) {
                    self.lazy_typedefs.insert(decl, false);
                    let inside = Scope::new(self.declarations.inside(decl), scope.rules, scope.setting);
                    let mut parts = syntax.helpers.iter().map(|helper| &helper.ty).chain([body]);
                    let is_lazy = deeper(|| parts.all(|ty| self.takes_no_bytes(ty, &inside)));
                    self.lazy_typedefs.insert(decl, is_lazy);
                }
                self.lazy_typedefs[&decl]
            }
            _ => false,
        }
    }

    /// A field's shape; none while that is being worked out.
    pub(super) fn field_shape(&mut self, id: StructId, slot: u32) -> Option<ShapeId> {
        // A query finds every field resolved, and must not copy the program by asking to change it.
        let ir::Field { shape, role, .. } = self.program[id].fields[slot as usize];
        match shape {
            IN_PROGRESS => return None,
            UNRESOLVED => self.program.structs[id.0 as usize].fields[slot as usize].shape = IN_PROGRESS,
            shape => return Some(shape),
        }
        let instance = &self.instances[&id];
        let ty = instance.types[slot as usize];
        let is_sequential = role == Role::Stored && !instance.scope.rules.late_errors;
        let scope = Scope { unread: is_sequential.then_some(slot), field: Some(slot), ..instance.scope.clone() };
        // Its mistakes are its own, whatever expression asked for it.
        let caught = self.caught.take();
        let position_uses = self.position_uses;
        let shape = deeper(|| if role == Role::Param { self.param_shape(ty, &scope) } else { self.shape(ty, &scope) });
        if is_sequential {
            // So is its use of the cursor: it has been read by the time that the expression sees it.
            self.position_uses = position_uses;
        }
        self.caught = caught;

        let is_padding = matches!(self.program[self.core(shape)].kind, ShapeKind::Padding(_));
        let value = self.type_of(shape);
        let field = &mut self.program.structs[id.0 as usize].fields[slot as usize];
        field.shape = shape;
        field.shown &= !is_padding;
        field.at_cursor = role == Role::Lazy && !scope.is_strict() && self.position_uses > position_uses;
        if field.inline && !value.may(|ty| ty.is_struct() || matches!(ty, Ty::Map(_))) {
            let found = value.describe(&self.program);
            self.error(ty.span, format!("only a struct can be `inline`, and this is {found}"));
        }
        Some(shape)
    }

    fn param_shape(&mut self, ty: &'m Type, scope: &Scope<'m>) -> ShapeId {
        let value = self.value_type(ty, scope);
        let label = self.label_of(&value);
        self.add_shape(ShapeKind::Value(Expr::Const(Const::Null)), value, &label, ty.span)
    }

    pub(super) fn field_type(&mut self, id: StructId, slot: u32) -> Ty {
        self.field_shape(id, slot).map_or(Ty::Any, |shape| self.type_of(shape))
    }

    pub(super) fn slot(&self, id: StructId, name: &str) -> Option<u32> {
        self.program[id].slots.get(&Symbol::hash(name)).copied()
    }

    /// The type of a struct's values: a typedef's is that of its last field.
    pub(super) fn value_of(&mut self, id: StructId) -> Ty {
        match &self.program[id] {
            ir::Struct { kind: StructKind::Alias, fields, .. } => self.field_type(id, fields.len() as u32 - 1),
            _ => Ty::Struct(id),
        }
    }

    /// Resolves whatever is left of a struct, but for its size.
    pub(super) fn complete(&mut self, id: StructId) {
        for slot in 0..self.program[id].fields.len() as u32 {
            self.field_shape(id, slot);
        }
        let Some(Instance { decl, scope, .. }) = self.instances.get(&id) else { return };
        let (syntax, scope) = (self.declarations.syntax(*decl), scope.clone());
        let Body::Struct(body) = &syntax.body else { return };
        self.resolve_stride(id);
        let show = body.show.as_ref().map(|show| match scope.is_strict() {
            true => {
                self.or_failure(Severity::Error, &scope, |this| this.converted(show, &Ty::Text, "`to-string`", &scope))
            }
            false => self.expr(show, &scope).expr,
        });
        let endian = match &body.endian {
            Some(ByteOrder::Computed(order)) => {
                let unread = (!scope.rules.late_errors).then_some(syntax.params.len() as u32);
                let scope = Scope { unread, ..scope };
                Some(self.or_failure(Severity::Error, &scope, |this| this.byte_order(order, &scope)))
            }
            _ => None,
        };
        let def = &mut self.program.structs[id.0 as usize];
        (def.endian, def.show) = (endian, show);
    }

    /// Resolves a struct's `size:`, unless that is under way.
    pub(super) fn resolve_stride(&mut self, id: StructId) -> bool {
        let Some(instance) = self.instances.get_mut(&id) else { return true };
        let Body::Struct(syntax::Struct { size: Some(size), .. }) = &self.declarations.syntax(instance.decl).body
        else {
            return true;
        };
        if !std::mem::replace(&mut instance.stride_begun, true) {
            let scope = instance.scope.clone();
            self.program.structs[id.0 as usize].stride = Some(self.amount(size, "size", &scope));
        }
        self.program[id].stride.is_some()
    }
}

/// A hidden field whose shape is still to be resolved.
pub(super) fn blank_field(name: &str, role: Role, span: Span) -> ir::Field {
    ir::Field {
        name: name.to_owned(),
        doc: None,
        shape: UNRESOLVED,
        role,
        offset: None,
        shown: false,
        inline: false,
        states_offset: false,
        at_cursor: false,
        optional: false,
        amounts: Vec::new(),
        span,
    }
}
