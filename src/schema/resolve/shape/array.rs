//! Arrays, and the built-in types that are written like them: `char[n]`, `bytes[n]`, `pad[n]`, `bits[n]`.

use super::named::Reference;
use crate::error::source::Span;
use crate::ir::{self, BinaryOp, Endian, Expr, Extent, Method, ShapeId, ShapeKind};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::declarations::{Item, ItemKind};
use crate::schema::resolve::scope::{Local, Scope};
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, BuiltIn, ExprKind, Length, Name, Type, TypeKind};

impl<'m> Resolver<'m> {
    /// `labels` are the array's `key` and `name`.
    pub(super) fn array(
        &mut self,
        item: &'m Type,
        length: &'m Length,
        labels: [Option<&'m syntax::Expr>; 2],
        span: Span,
        scope: &Scope<'m>,
    ) -> ShapeId {
        if let Some((unit @ (BuiltIn::Char | BuiltIn::Bytes | BuiltIn::Pad | BuiltIn::Bits), name)) =
            self.as_built_in(item, scope)
            && !matches!(length, Length::Each { .. })
        {
            if let Some(label) = labels.into_iter().flatten().next() {
                self.error(label.span, format!("`{name}[…]` is one value, so it has no items to label"));
            }
            return self.run(unit, name, length, span, scope);
        }
        let mut inside = Scope { in_array: true, ..scope.clone() };
        let known = match length {
            Length::Count(count) => Some(self.count(count, scope)),
            Length::Clamped(count) => Some(ir::Length::Count(self.clamped(count, scope))),
            Length::ToEnd | Length::Until(_) => None,
            Length::While(more) => Some(ir::Length::While(self.condition(more, &inside))),
            Length::Each { variable, source } => {
                let each = self.expr(source, scope);
                self.require(&each, source.span, "an array or a range to go through", Ty::is_sequence);
                inside.each.push((&variable.text, each.ty.item()));
                Some(ir::Length::Each(each.expr))
            }
        };
        let written = item;
        let item = self.shape(item, &inside);
        self.advise_on_brackets(written, length, scope);
        let item_type = self.type_of(item);
        let length = known.unwrap_or_else(|| match length {
            Length::Until(last) => ir::Length::Until(self.condition(last, &inside.binding("_", item_type.clone()))),
            _ => ir::Length::ToEnd,
        });
        let labelling = inside.afterwards().with_local(Local { name: "_", ty: item_type.clone(), open: true });
        let [key, name] = labels.map(|label| Some(self.expr(label?, &labelling).expr));
        let label = self.array_label(&self.program[item].label, &length);
        let ty = if name.is_some() { Ty::map(item_type) } else { Ty::array(item_type) };
        self.add_shape(ShapeKind::Array(Box::new(ir::Array { item, length, key, name })), ty, &label, span)
    }

    /// A count, or the integer type of one that comes first.
    fn count(&mut self, count: &'m syntax::Expr, scope: &Scope<'m>) -> ir::Length {
        if let ExprKind::Name(text) = &count.kind
            && !self.names_a_value(text, scope)
            && let Some(prefix) = self.type_named(&Name { text: text.clone(), span: count.span }, scope)
        {
            if !self.type_of(prefix).may_be(&Ty::Int) {
                self.error(count.span, format!("a leading count needs an integer type, found `{text}`"));
            }
            return ir::Length::Prefix(prefix);
        }
        ir::Length::Count(self.amount(count, "count", scope))
    }

    /// `max(count, 0)`, unless the count cannot be negative.
    fn clamped(&mut self, count: &'m syntax::Expr, scope: &Scope<'m>) -> Expr {
        let amount = self.amount(count, "count", scope);
        if amount.as_u64().is_some() || self.is_unsigned_field(count, scope) {
            return amount;
        }
        let is_positive = Expr::Binary(BinaryOp::Greater, amount.clone().into(), Expr::int(0).into());
        Expr::Conditional(is_positive.into(), amount.into(), Expr::int(0).into())
    }

    /// Adds the right order to the error for `bits[12][]`, which is twelve of `bits[]`.
    fn advise_on_brackets(&mut self, item: &'m Type, outer: &Length, scope: &Scope<'m>) {
        if let TypeKind::Array { item: unit, length: inner, .. } = &item.kind
            && let Some((BuiltIn::Bits, name)) = self.as_built_in(unit, scope)
            && let Length::Count(_) = outer
            && let Some(error) = self.errors.iter_mut().find(|error| error.span == item.span)
        {
            let [outer, inner] = [outer, inner].map(|length| match length {
                Length::Count(syntax::Expr { kind: ExprKind::Int(count), .. }) => count.to_string(),
                Length::Count(syntax::Expr { kind: ExprKind::Name(count), .. }) => count.clone(),
                Length::Count(_) => "…".to_owned(),
                _ => String::new(),
            });
            error.help =
                Some(format!("as in C, the outer array's brackets come first: write `{name}[{inner}][{outer}]`"));
        }
    }

    fn is_unsigned_field(&mut self, expr: &'m syntax::Expr, scope: &Scope<'m>) -> bool {
        self.field_named_by(expr, scope).is_some_and(|shape| {
            matches!(
                self.program[self.innermost(shape)].kind,
                ShapeKind::Int(ir::Int { signed: false, .. }) | ShapeKind::Bits { .. }
            )
        })
    }

    fn type_named(&mut self, name: &Name, scope: &Scope<'m>) -> Option<ShapeId> {
        if let Some(binding) = scope.generic(&name.text) {
            return Some(match scope.argument_of(binding) {
                Some((ty, written)) => self.shape(ty, &written),
                None => self.mistake(name.span),
            });
        }
        match self.declarations.find(std::slice::from_ref(name), ItemKind::Type, scope.home) {
            Some(Item::Type(decl)) => {
                let path = std::slice::from_ref(&self.declarations.syntax(decl).name);
                Some(self.named(Reference { path, generics: &[], args: &[], parent: None, span: name.span }, scope))
            }
            Some(_) => None,
            None => self.built_in(&name.text, name.span, scope),
        }
    }

    /// A run of characters, bytes or bits, which is one value.
    fn run(&mut self, unit: BuiltIn, name: &str, length: &'m Length, span: Span, scope: &Scope<'m>) -> ShapeId {
        let length = match length {
            Length::Count(count) => self.count(count, scope),
            Length::Until(condition) | Length::While(condition) => {
                let key = if matches!(length, Length::Until(_)) { "until" } else { "while" };
                self.error(condition.span, format!("`{name}[]` cannot have `{key}`; read `u8[]` instead"));
                return self.mistake(span);
            }
            _ => ir::Length::ToEnd,
        };
        let label = self.array_label(name, &length);
        let extent = match length {
            ir::Length::Count(count) => Extent::Size(count),
            ir::Length::Prefix(prefix) => Extent::Prefix(prefix),
            _ => Extent::Rest,
        };
        match (unit, extent) {
            (BuiltIn::Char, extent) => self.text(Some(extent), &label, span, scope),
            (BuiltIn::Bytes, extent) => self.bytes(extent, &label, span),
            (BuiltIn::Pad, Extent::Size(size)) => self.add_shape(ShapeKind::Padding(size), Ty::Bytes, &label, span),
            (BuiltIn::Pad, Extent::Rest) => {
                let data = Expr::Method(Method::Io, if scope.in_window { [].into() } else { [Expr::This].into() });
                let ask = |method| Box::new(Expr::Method(method, [data.clone()].into()));
                let rest = Expr::Binary(BinaryOp::Subtract, ask(Method::Size), ask(Method::Position));
                self.add_shape(ShapeKind::Padding(rest), Ty::Bytes, &label, span)
            }
            (BuiltIn::Bits, Extent::Size(count)) if count.as_u64() <= Some(64) => {
                let order = self.bit_order(scope).unwrap_or(Endian::Little);
                self.add_shape(ShapeKind::Bits { count, order }, Ty::Int, &label, span)
            }
            _ => {
                let most = if unit == BuiltIn::Bits { ", of at most 64" } else { "" };
                self.error(span, format!("`{name}` needs a count{most}"));
                self.mistake(span)
            }
        }
    }

    /// The `bits:` of the struct or of its schema.
    pub(super) fn bit_order(&self, scope: &Scope<'m>) -> Option<Endian> {
        let own = scope.owner.and_then(|owner| self.instances.get(&owner)?.packing.bits);
        own.or(self.modules[scope.home.module].defaults.bits)
    }

    /// As in C, the outermost array's brackets come first: `f32[3][4]`.
    fn array_label(&self, item: &str, length: &ir::Length) -> String {
        let count = match length {
            ir::Length::Count(count) => count.as_u64().map(|count| count.to_string()).unwrap_or_default(),
            ir::Length::Prefix(prefix) => self.program[*prefix].label.to_string(),
            _ => String::new(),
        };
        let mut stem = item;
        while let Some((before, _)) = stem.strip_suffix(']').and_then(|open| open.rsplit_once('[')) {
            stem = before;
        }
        format!("{stem}[{count}]{}", &item[stem.len()..])
    }
}
