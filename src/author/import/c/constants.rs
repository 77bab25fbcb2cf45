//! Enums, and what a header's names mean in its constant expressions.

use indexmap::IndexMap;

use super::attribute::Attributes;
use super::declare::{Header, unknown_type};
use super::expression::{Scope, evaluate};
use super::integer::{self, Integer};
use super::split::Declaration;
use super::{Pair, Result, Rule, child, children};
use crate::author::import::model::{Count, Enum, Type};
use crate::author::import::{ImportError, names};

impl Header<'_> {
    pub(super) fn enumeration(&mut self, pair: &Pair, source: &Declaration) -> Result<Type> {
        let key = self.key("enum", pair);
        let Some(body) = child(pair, Rule::enum_body) else { return Ok(Type::Named(key)) };
        self.check_is_new(&key)?;
        let written = children(&body, Rule::enumerator).filter_map(|enumerator| child(&enumerator, Rule::name));
        let mut scope = names::Scope::default().reserving(written.map(|name| name.as_str()));
        let (mut values, mut declared) = (IndexMap::new(), Vec::new());
        let mut next = Integer::int(0);
        for enumerator in children(&body, Rule::enumerator) {
            let name = child(&enumerator, Rule::name).map_or("", |name| name.as_str());
            let written = child(&enumerator, Rule::expression).map(|value| evaluate(value, self));
            let value = written.unwrap_or(Ok(next)).map_err(|error| error.at(source.first_line(&enumerator)))?;
            self.constants.insert(name.into(), value.narrowed());
            declared.push((name, value.value));
            values.insert(scope.claim_for(name, "value"), value.value);
            let same_type = value.with(value.value + 1);
            next = if same_type.value > value.value { same_type } else { Integer::new(value.value + 1, true, 8) };
        }
        let attributes = self.attributes(pair, Attributes::default())?;
        if attributes.align.is_some() {
            self.note(source.first_line(pair), "ignored the alignment of this enum");
        }
        let stored_as = child(pair, Rule::stored_as).and_then(|pair| pair.into_inner().next());
        let mut ty = match stored_as {
            Some(name) => self.integer(&self.simple_type(&name)).ok_or_else(|| unknown_type(name.as_str()))?,
            None => Type::holding(&values, if attributes.packed { 1 } else { 4 }),
        };
        if let Type::Int { signed, size } = ty {
            // Once the enum is complete, a constant that is too large for an `int` has the enum's type.
            for (name, value) in declared {
                self.constants.insert(name.into(), Integer::new(value, signed, size).narrowed());
            }
            self.enum_types.insert(key.clone(), ty.clone());
            // `1 << 31` is negative, and as a flag it is the top bit.
            if values.values().all(|&value| value >= 0 && value.count_ones() <= 1 || value == -1 << (8 * size - 1))
                && body.as_str().contains("<<")
                && values.values().any(|&value| value < 0)
            {
                ty = Type::unsigned(size);
            }
        }
        values.values_mut().for_each(|value| *value = ty.wrap(*value));
        let are_masks = values.values().all(|&value| value >= 0 && value.count_ones() <= 1);
        let flags = are_masks && body.as_str().contains("<<");
        self.c_sizes.alias(&key, &ty);
        self.layout.type_sizes.alias(&key, &ty);
        self.schema.enums.insert(key.clone(), Enum { ty, flags, hex: body.as_str().contains("0x"), values });
        Ok(Type::Named(key))
    }

    /// The value of the expression in `pair`, which may not be negative.
    pub(super) fn count(&self, pair: &Pair) -> Result<Option<u64>> {
        let Some(expression) = child(pair, Rule::expression) else { return Ok(None) };
        let value = evaluate(expression, self)?.value;
        value.try_into().map(Some).map_err(|_| ImportError::new(format!("a size cannot be {value}")))
    }

    fn type_named(&self, pair: &Pair) -> Result<Type> {
        let mut ty = match child(pair, Rule::keywords).or_else(|| child(pair, Rule::name)) {
            _ if child(pair, Rule::pointer).is_some() => Type::Void.pointer(),
            Some(tag) if child(pair, Rule::record_kind).is_some() => Type::Named(format!("struct {}", tag.as_str())),
            Some(tag) if child(pair, Rule::enum_word).is_some() => Type::Named(format!("enum {}", tag.as_str())),
            Some(base) => self.simple_type(&base),
            None => Type::Void,
        };
        if let Some(array) = child(pair, Rule::array) {
            ty = ty.array(self.count(&array)?.map_or(Count::ToEnd, Count::Fixed));
        }
        Ok(ty)
    }

    /// The size and the alignment of a `type_name`.
    pub(super) fn size_and_align(&self, type_name: &Pair) -> Result<(u64, u64)> {
        let ty = self.type_named(type_name)?;
        let extent = self.c_sizes.of(&ty, self.width);
        Ok((extent.size.ok_or_else(|| unknown_type(&ty.to_string()))?, extent.align))
    }
}

impl Scope for Header<'_> {
    fn constant(&self, name: &str) -> Result<Integer> {
        self.constants.get(name).copied().ok_or_else(|| {
            ImportError::new(format!("the value of `{name}` is not known"))
                .help("`#include` is not followed: paste its `#define` above its first use")
        })
    }

    fn literal(&self, text: &str) -> Result<Integer> {
        integer::literal(text, self.width.bytes())
    }

    fn cast(&self, type_name: Pair, operand: Integer) -> Result<Integer> {
        let ty = self.type_named(&type_name)?;
        match self.integer(&ty) {
            _ if *self.unaliased(&ty) == Type::Bool => Ok(Integer::int(operand.value != 0)),
            Some(Type::Int { signed, size }) => Ok(Integer::new(operand.value, signed, size)),
            _ => Err(ImportError::new(format!("cannot work out a cast to `{}`", type_name.as_str().trim()))),
        }
    }

    fn measure(&self, operation: Pair) -> Result<Integer> {
        let bytes = match (child(&operation, Rule::type_name), child(&operation, Rule::text)) {
            (Some(name), _) if operation.as_rule() == Rule::size_of => Some(self.size_and_align(&name)?.0),
            (Some(name), _) => Some(self.size_and_align(&name)?.1),
            (_, text) => text.and_then(|text| integer::unescape(text.as_str())).map(|quoted| quoted.len() as u64 - 1),
        };
        let bytes = bytes.ok_or_else(|| ImportError::new(format!("cannot work out `{}`", operation.as_str())))?;
        Ok(Integer::new(bytes.into(), false, self.width.bytes()))
    }
}
