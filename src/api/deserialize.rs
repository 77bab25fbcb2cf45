//! Reading a value into the user's own type.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::SeqDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};

use super::Value;
use crate::bytes::encoding::to_hex;
use crate::error::{DataError, Error};
use crate::interp::{Child, Cycles, Level, Lifetime, Traversal, Visible, with_stack};
use crate::value::{self, Kind};

impl Value<'_> {
    /// Reads it into a `#[derive(Deserialize)]` type. Only the fields that the type names are read, hidden ones too.
    ///
    /// | a value | goes into |
    /// |---|---|
    /// | an absent field, a null pointer | `None` |
    /// | an enum | an integer, a `String`, or an enum with a unit variant of its name |
    /// | flags | an integer, or a list of names |
    /// | bytes | `Vec<u8>`, `[u8; N]`, or a `String` of hex digits |
    ///
    /// It fails with the path of the first value that cannot be read, does not fit its type, or leads back to itself.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.with(|value| {
            let traversal = &mut Traversal::new(Visible::Shown, Cycles::Cut, Lifetime::Visit);
            let read = Reader { traversal, value }.read(std::marker::PhantomData);
            read.map_err(|failure| failure.at(&value).into())
        })
    }
}

#[derive(Debug)]
enum Failure {
    Placed(DataError),
    /// What serde says, until the innermost value has added its place.
    Unplaced(String),
}

impl Failure {
    fn at(self, value: &value::Value) -> DataError {
        match self {
            Failure::Placed(error) => error,
            Failure::Unplaced(message) => value.error_in_bytes(message),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Placed(error) => error.fmt(f),
            Failure::Unplaced(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Failure {}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Failure::Unplaced(message.to_string())
    }
}

type Read<T> = Result<T, Failure>;

struct Reader<'t, 'd> {
    traversal: &'t mut Traversal,
    value: value::Value<'d>,
}

impl<'d> Reader<'_, 'd> {
    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        let value = self.value;
        with_stack(self.traversal.trail.depth(), || seed.deserialize(self))
            .map_err(|why| Failure::Placed(why.at(&value)))
    }

    fn items<'de, V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let Reader { traversal, value } = self;
        let level = value.document.run(|machine| traversal.enter(machine, &value.child, 0..u64::MAX));
        let mut items = Items { traversal, array: value, level };
        let read = visitor.visit_seq(&mut items);
        let Some(level) = items.level else { return read };
        let left = level.indexes.end - level.indexes.start;
        value.document.run(|machine| items.traversal.leave(machine, level));
        match read {
            Ok(_) if left > 0 => {
                Err(Failure::Unplaced(format!("expected {} items, found {}", value.len() - left, value.len())))
            }
            read => read,
        }
    }

    fn fields<'de, V: Visitor<'de>>(self, fields: Vec<(Cow<str>, value::Value<'d>)>, visitor: V) -> Read<V::Value> {
        let Reader { traversal, value } = self;
        value.document.run(|machine| traversal.trail.enter(machine, &value.child.node, &value.child.site));
        traversal.trail.jumps += 1;
        let read = visitor.visit_map(Fields { traversal, fields: fields.into_iter(), next: None });
        traversal.trail.jumps -= 1;
        traversal.trail.leave();
        read
    }
}

fn integer<'de, V: Visitor<'de>>(value: i128, visitor: V) -> Read<V::Value> {
    match (u64::try_from(value), i64::try_from(value)) {
        (Ok(natural), _) => visitor.visit_u64(natural),
        (_, Ok(negative)) => visitor.visit_i64(negative),
        _ => visitor.visit_i128(value),
    }
}

/// Methods that take some kinds in a way of their own, and the others as `deserialize_any` does.
macro_rules! hints {
    ($($($method:ident)+ ($this:ident, $visitor:ident): $kind:pat => $read:expr;)*) => {$($(
        fn $method<V: Visitor<'de>>($this, $visitor: V) -> Read<V::Value> {
            match $this.value.kind() {
                $kind => $read,
                _ => $this.deserialize_any($visitor),
            }
        }
    )+)*};
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value.kind() {
            Kind::Null => visitor.visit_unit(),
            Kind::Bool(truth) => visitor.visit_bool(truth),
            Kind::Int(value) | Kind::Enum { value, name: None } => integer(value, visitor),
            Kind::BigInt(digits) => match digits.parse() {
                Ok(natural) => visitor.visit_u128(natural),
                Err(_) => visitor.visit_i128(digits.parse().map_err(<Failure as de::Error>::custom)?),
            },
            Kind::F32(number) => visitor.visit_f32(number),
            Kind::F64(number) => visitor.visit_f64(number),
            Kind::Text(text) => visitor.visit_str(&text),
            Kind::Enum { name: Some(name), .. } => visitor.visit_str(name),
            Kind::Bytes(bytes) => visitor.visit_string(to_hex(&bytes, "")),
            Kind::Flags { names, rest: 0, .. } => SeqDeserializer::new(names.into_iter()).deserialize_any(visitor),
            Kind::Flags { rest, .. } => Err(Failure::Unplaced(format!("the flags {rest:#X} have no names"))),
            Kind::Ref(path) => Err(Failure::Unplaced(format!("this leads back to {path}, so it has no end"))),
            Kind::Error(error) => Err(Failure::Placed(error)),
            Kind::Array => self.items(visitor),
            Kind::Struct | Kind::Map => {
                let entries = self.value.entries().into_iter().map(|(name, entry)| (name.into(), entry)).collect();
                self.fields(entries, visitor)
            }
        }
    }

    hints! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 (self, visitor):
            Kind::Enum { value, .. } | Kind::Flags { value, .. } => integer(value, visitor);
        deserialize_bytes deserialize_byte_buf (self, visitor): Kind::Bytes(bytes) => visitor.visit_bytes(&bytes);
        deserialize_seq (self, visitor):
            Kind::Bytes(bytes) => SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor);
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if matches!(self.value.kind(), Kind::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, names: &'static [&str], visitor: V) -> Read<V::Value> {
        if !matches!(self.value.kind(), Kind::Struct | Kind::Map) {
            return self.deserialize_any(visitor);
        }
        let fields = names.iter().filter_map(|&name| Some((name.into(), self.value.get(name)?))).collect();
        self.fields(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        match self.value.kind() {
            Kind::Enum { name: Some(name), .. } => visitor.visit_enum(name.into_deserializer()),
            Kind::Text(text) => visitor.visit_enum(text.into_deserializer()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { bool f32 f64 char str string unit unit_struct tuple_struct map identifier }
}

struct Items<'t, 'd> {
    traversal: &'t mut Traversal,
    array: value::Value<'d>,
    /// None if it is empty.
    level: Option<Level>,
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let document = self.array.document;
        let next = self.level.as_mut().and_then(|level| document.run(|machine| self.traversal.next(machine, level)));
        next.map(|(_, item)| Reader { traversal: self.traversal, value: document.value(item) }.read(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        self.level.as_ref().and_then(|level| level.indexes.size_hint().1)
    }
}

struct Fields<'t, 'n, 'd> {
    traversal: &'t mut Traversal,
    fields: std::vec::IntoIter<(Cow<'n, str>, value::Value<'d>)>,
    next: Option<value::Value<'d>>,
}

impl<'de> MapAccess<'de> for Fields<'_, '_, '_> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some((name, value)) = self.fields.next() else { return Ok(None) };
        self.next = Some(value);
        seed.deserialize(name.into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        let value = self.next.take().ok_or_else(|| Failure::Unplaced("a value is asked for before its key".into()))?;
        let child: Child = value.document.run(|machine| self.traversal.trail.admit(machine, value.child));
        Reader { traversal: self.traversal, value: value.document.value(child) }.read(seed)
    }
}
