//! From the parse tree to [`Type`].

use super::{Pair, Parsed, Rule, Snippet, next};
use crate::error::source::Diagnostic;
use crate::schema::syntax::{Argument, Length, Pointer, Type, TypeKind, kaitai};

impl Snippet<'_> {
    pub(super) fn build_type(self, pair: Pair) -> Parsed<Type> {
        if pair.as_rule() == Rule::named {
            return self.named(pair);
        }
        let mut parts = pair.into_inner();
        let mut ty = self.named(next(&mut parts))?;
        let suffixes: Vec<Pair> = parts.collect();
        // As in C, the first of neighbouring brackets is the outermost array.
        for run in suffixes.chunk_by(|a, b| a.as_rule() == Rule::array && b.as_rule() == Rule::array) {
            for suffix in run.iter().rev() {
                ty = Type { span: ty.span.to(self.span(suffix)), kind: self.suffixed(ty, suffix)? };
            }
        }
        Ok(ty)
    }

    /// The type in a cast or a `sizeof`.
    pub(super) fn value_type(self, pair: Pair) -> Parsed<Type> {
        let mut ty = self.build_type(pair)?;
        if !self.is_native() {
            kaitai::lower(&mut ty);
        }
        Ok(ty)
    }

    fn suffixed(self, inner: Type, suffix: &Pair) -> Parsed<TypeKind> {
        let mut parts = suffix.clone().into_inner();
        Ok(match suffix.as_rule() {
            Rule::array => {
                let count = parts.next().map(|count| self.build_expr(count)).transpose()?;
                let length = count.map_or(Length::ToEnd, Length::Count);
                TypeKind::Array { item: Box::new(inner), length, key: None, name: None }
            }
            Rule::pointer => {
                self.native_only(suffix, "pointers", "read the target with an instance that has a `pos`")?;
                let pointer = Pointer { target: inner, base: None, index: None, none: None, width: None, to: None };
                TypeKind::Pointer(Box::new(pointer))
            }
            _ => {
                self.native_only(suffix, "bit fields", "write a type such as `b12`")?;
                match self.integer(&next(&mut parts))? {
                    width @ 1..=64 => TypeKind::BitField { of: Box::new(inner), width: width as u8 },
                    width => {
                        let message = format!("a bit field is 1 to 64 bits wide, not {width}");
                        return Err(Diagnostic::new(self.span(suffix), message));
                    }
                }
            }
        })
    }

    fn named(self, pair: Pair) -> Parsed<Type> {
        let span = self.span(&pair);
        let (mut path, mut generics, mut args) = (Vec::new(), Vec::new(), Vec::new());
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::name => path.push(self.name(&part)),
                Rule::generics => generics = part.into_inner().map(|ty| self.build_type(ty)).collect::<Parsed<_>>()?,
                _ => args.push(self.argument(part)?),
            }
        }
        Ok(Type { kind: TypeKind::Named { path, generics, args, parent: None }, span })
    }

    fn argument(self, pair: Pair) -> Parsed<Argument> {
        let mut parts = pair.into_inner().rev();
        let value = self.build_expr(next(&mut parts))?;
        Ok(Argument { name: parts.next().map(|label| self.name(&next(&mut label.into_inner()))), value })
    }
}
