//! `image`: a struct that all pictures share.

use crate::bytes::hash::Hash;
use crate::error::source::Span;
use crate::ir::{
    Const, Expr, Field, PICTURE_PARAMS, Parent, Role, Root, ShapeId, ShapeKind, Show, StructId, StructKind,
};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::structs::blank_field;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::{self, ExprKind, Name};

const SHOWN_PARAMS: usize = 3;
const DATA_SLOT: u32 = 3;

fn param_type(name: &str) -> Ty {
    match name {
        "format" | "order" | "palette_format" => Ty::Text,
        "data" | "palette" => Ty::Bytes,
        _ => Ty::Int,
    }
}

impl<'m> Resolver<'m> {
    pub(super) fn picture(&mut self, keys: &'m [(Name, syntax::Expr)], span: Span, scope: &Scope<'m>) -> ShapeId {
        let args = PICTURE_PARAMS.map(|param| match keys.iter().find(|(key, _)| key.text == param) {
            Some((_, value)) => self.picture_argument(param, value, scope),
            None => Expr::Const(Const::Null),
        });
        let id = self.picture.unwrap_or_else(|| self.picture_struct(span));
        let kind = ShapeKind::Struct { id, args: args.into(), parent: Parent::Holder, root: Root::Outer };
        self.add_shape(kind, Ty::Struct(id), "image", span)
    }

    fn picture_argument(&mut self, param: &str, value: &'m syntax::Expr, scope: &Scope<'m>) -> Expr {
        let wanted = param_type(param);
        if wanted == Ty::Int {
            return self.amount(value, &format!("`{param}`"), scope);
        }
        if let (Ty::Text, ExprKind::Name(word)) = (&wanted, &value.kind)
            && !self.names_a_value(word, scope)
        {
            return Expr::Const(Const::Text(word.as_str().into()));
        }
        let given = self.expr(value, scope);
        let expected = format!("{} for `{param}`", wanted.describe(&self.program));
        self.require(&given, value.span, &expected, |ty| match wanted {
            Ty::Text => matches!(ty, Ty::Text | Ty::Enum(_)),
            _ => ty.is_sequence() || ty.is_struct(),
        });
        given.expr
    }

    fn picture_struct(&mut self, span: Span) -> StructId {
        let mut field = |name: &str, value, ty, role, shown| {
            let shape = self.add_shape(ShapeKind::Value(value), ty, "", span);
            self.shape_mut(shape).show = (role == Role::Lazy).then_some(Show::Hex);
            Field { shape, shown, ..blank_field(name, role, span) }
        };
        let params = PICTURE_PARAMS.iter().enumerate();
        let mut fields: Vec<_> = params
            .map(|(at, name)| field(name, Expr::Const(Const::Null), param_type(name), Role::Param, at < SHOWN_PARAMS))
            .collect();
        let crc32 = Hash::named("crc32").map(|hash| Expr::Hash(hash, [Expr::Slot(DATA_SLOT)].into()));
        fields.extend(crc32.map(|sum| field("crc32", sum, Ty::Int, Role::Lazy, true)));
        let id = self.push_struct("image".to_owned(), None, StructKind::Picture, fields);
        self.program.structs[id.0 as usize].size = Some(0);
        *self.picture.insert(id)
    }
}
