//! From types as written to shapes. Their sizes are left for later.

mod array;
mod built_in;
mod check;
mod codec;
mod hints;
mod holds;
mod named;
mod picture;
mod pointer;
mod primitive;
mod show;
mod switch;
mod table;
mod unknown;
mod value_type;
mod window;

pub(super) use built_in::as_stored;

use super::expr::{Typed, mentions};
use super::scope::{Scope, Setting};
use super::ty::Ty;
use super::{Resolver, Severity, bit_fields, deeper};
use crate::error::source::{Diagnostic, Span};
use crate::ir::{BitField, Const, Expr, Order, ShapeId, ShapeKind};
use crate::schema::syntax::{self, ByteOrder, Length, Type, TypeKind};

impl<'m> Resolver<'m> {
    pub(super) fn shape(&mut self, ty: &'m Type, scope: &Scope<'m>) -> ShapeId {
        if self.exhausted { self.mistake(ty.span) } else { deeper(|| self.shape_of_kind(ty, scope)) }
    }

    fn shape_of_kind(&mut self, ty: &'m Type, scope: &Scope<'m>) -> ShapeId {
        let span = ty.span;
        match &ty.kind {
            TypeKind::Named { path, generics, args, parent } => {
                self.named(named::Reference { path, generics, args, parent: parent.as_ref(), span }, scope)
            }
            &TypeKind::Int { size, signed, endian } => self.int(size, signed, endian, span, scope),
            &TypeKind::Float { size, endian } => self.float(size, endian, span, scope),
            &TypeKind::Bits { count: 1, order } => {
                let bit = self.bits(1, order, span);
                self.add_shape(ShapeKind::Bool(bit), Ty::Bool, "b1", span)
            }
            &TypeKind::Bits { count, order } => self.bits(count, order, span),
            TypeKind::Bytes | TypeKind::Abstract(_) => self.add_shape(ShapeKind::Bytes, Ty::Bytes, "bytes", span),
            TypeKind::Text { encoding } => self.rest_as_text(encoding, span),
            TypeKind::Enum { path, of } => self.named_by_enum(path, of, scope),
            TypeKind::BitField { of, width } => self.bit_field(of, *width, span, scope),
            TypeKind::Array { item, length, key, name } => {
                self.array(item, length, [key.as_ref(), name.as_ref()], span, scope)
            }
            TypeKind::Pointer(pointer) => {
                let shape = self.pointer(pointer, span, scope);
                self.with_usual_alignment(shape, scope)
            }
            TypeKind::Switch { on, cases, default, exhaustive } => {
                self.switch(on, cases, default.as_deref(), *exhaustive, span, scope)
            }
            TypeKind::FirstOf(choices) => self.first_of(choices, span, scope),
            TypeKind::Window(window) => self.window(window, scope),
            TypeKind::At { offset, data, inner } => {
                let offset = offset.as_ref().map(|offset| self.amount(offset, "offset", scope));
                let data = data.as_ref().map(|data| self.data(data, scope));
                let inner = self.shape(inner, &if data.is_some() { scope.inside_window() } else { scope.clone() });
                let shape = self.wrap(inner, ShapeKind::At { offset, data, inner });
                self.with_usual_alignment(shape, scope)
            }
            TypeKind::Offset { offset, inner } => {
                let (offset, inner) = (self.amount(offset, "offset", scope), self.shape(inner, scope));
                self.wrap(inner, ShapeKind::Offset { offset, inner })
            }
            &TypeKind::Aligned { align, ref inner } => {
                let inner = self.shape(inner, scope);
                self.wrap(inner, ShapeKind::Aligned { align, inner })
            }
            TypeKind::If { condition, inner } => self.if_present(condition, inner, span, scope),
            TypeKind::Value(written) => {
                let value = self.computed(written, scope);
                let label = self.label_of(&value.ty);
                self.add_shape(ShapeKind::Value(value.expr), value.ty, &label, span)
            }
            TypeKind::Magic(bytes) => {
                self.add_shape(ShapeKind::Magic(bytes.as_slice().into()), Ty::Bytes, "magic", span)
            }
            TypeKind::Checked { check, inner } => self.checked(check, inner, scope),
            TypeKind::Endian { order, inner } => self.ordered(order, inner, scope),
            TypeKind::Encoding { encoding, inner } => {
                let setting = Setting { encoding: Some(self.encoding(encoding)), ..scope.setting };
                self.shape(inner, &Scope { setting, ..scope.clone() })
            }
            &TypeKind::Radix { radix, ref inner } => self.with_radix(radix, inner, scope),
            TypeKind::Show { show, inner } => {
                let inner = self.shape(inner, scope);
                self.pass_show_down(show, inner, scope);
                inner
            }
            TypeKind::Holds { content, inner } => self.holding(content, inner, scope),
            TypeKind::Hinted { hints, inner } => self.with_hints(hints, inner, scope),
            TypeKind::Picture(keys) => self.picture(keys, span, scope),
        }
    }

    /// The expression of a `value`.
    fn computed(&mut self, written: &'m syntax::Expr, scope: &Scope<'m>) -> Typed {
        let value = self.expr(written, scope);
        self.advise_on_word(written, "if text is meant, YAML needs two pairs of quotes: '\"text\"'");
        value
    }

    fn if_present(&mut self, condition: &'m syntax::Expr, inner: &'m Type, span: Span, scope: &Scope<'m>) -> ShapeId {
        if self.refuse_if_on_item(condition, inner, scope) {
            return self.mistake(span);
        }
        let is_value = |ty: &Type| matches!(ty.kind, TypeKind::Value(_));
        let condition = match is_value(inner) || matches!(&inner.kind, TypeKind::Enum { of, .. } if is_value(of)) {
            true => self.or_failure(Severity::Error, scope, |this| this.condition(condition, scope)),
            false => self.condition(condition, scope),
        };
        match condition {
            Expr::Const(Const::Bool(true)) if !scope.is_strict() => self.shape(inner, scope),
            Expr::Const(Const::Bool(false)) if !scope.is_strict() => {
                self.add_shape(ShapeKind::Absent, Ty::Any, "", span)
            }
            condition => {
                let inner = self.shape(inner, scope);
                self.wrap(inner, ShapeKind::If { condition, inner })
            }
        }
    }

    /// Reports an `if` that uses the variable of its field's `for`, and says whether it does.
    fn refuse_if_on_item(&mut self, condition: &syntax::Expr, inner: &Type, scope: &Scope<'m>) -> bool {
        let TypeKind::Array { length: Length::Each { variable, .. }, .. } = &inner.kind else { return false };
        let name = &variable.text;
        let is_on_item = mentions(condition, name) && !self.names_a_value(name, scope);
        if is_on_item {
            let error =
                Diagnostic::new(condition.span, format!("`if` decides on the whole array, so it cannot use `{name}`"));
            self.report(error.with_help(format!("leave items out with `for: {name} in ….filter({name} => …)`")));
        }
        is_on_item
    }

    /// A bit field with a unit of its own. Its struct lets it share that with its neighbours.
    fn bit_field(&mut self, of: &'m Type, width: u8, span: Span, scope: &Scope<'m>) -> ShapeId {
        let shape = self.shape(of, scope);
        let (number, label) = (self.innermost(shape), self.program[shape].label.clone());
        match self.program[number].kind {
            ShapeKind::Int(unit) if width <= unit.size * 8 => {
                let shift = bit_fields::shift(unit, 0, width, self.bit_order(scope));
                self.shape_mut(number).kind = ShapeKind::BitField(BitField { unit, shift, width, shared: false });
            }
            ShapeKind::Int(unit) => {
                self.error(span, format!("`{label}` has {} bits, so {width} do not fit", unit.size * 8))
            }
            ShapeKind::Int128 { .. } => self.error(of.span, "the integer of a bit field has at most 64 bits"),
            _ if self.type_of(shape) == Ty::Any => {}
            _ => self.error(of.span, format!("a bit field needs an integer, an enum or `bool`, found `{label}`")),
        }
        self.relabel(shape, &format!("{label}:{width}"));
        shape
    }

    fn ordered(&mut self, order: &'m ByteOrder, inner: &'m Type, scope: &Scope<'m>) -> ShapeId {
        let order = match order {
            ByteOrder::Fixed(endian) => return self.shape(inner, &scope.with_order(Order::Fixed(*endian))),
            ByteOrder::Computed(order) => self.byte_order(order, scope),
        };
        let inner = self.shape(inner, &scope.with_order(Order::Inherited));
        self.wrap(inner, ShapeKind::Endian { order, inner })
    }

    pub(super) fn byte_order(&mut self, order: &'m syntax::Expr, scope: &Scope<'m>) -> Expr {
        let value = self.expr(order, &Scope { words: &["big", "little", "be", "le"], ..scope.clone() });
        self.require(&value, order.span, "\"big\" or \"little\" for the byte order", |ty| {
            matches!(ty, Ty::Text | Ty::Enum(_))
        });
        value.expr
    }

    /// The data that a placed value is read in.
    fn data(&mut self, data: &'m syntax::Expr, scope: &Scope<'m>) -> Expr {
        let value = self.expr(data, scope);
        if scope.is_strict() {
            self.require(&value, data.span, "a stream, such as `_root._io`", |ty| *ty == Ty::Stream);
        } else {
            let holds_data = |ty: &Ty| ty.is_struct() || ty.is_sequence() || matches!(ty, Ty::Stream | Ty::Text);
            self.require(&value, data.span, "bytes, an input or `_root` to read in", holds_data);
        }
        value.expr
    }
}
