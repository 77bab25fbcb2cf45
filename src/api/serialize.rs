//! A value as serde's data model.

use std::cell::RefCell;

use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use super::Value;
use crate::bytes::encoding::to_hex;
use crate::value::text::non_finite;
use crate::value::{self, Key, Kind, Walk};

/// Streams the JSON form, with its `$ref` and `$error` maps. A format that is not human-readable gets bytes as bytes,
/// and floats that are not finite as floats. It fails where a limit ends the reading.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with(|value| Walked(RefCell::new(&mut Walk::new(value)), value).serialize(serializer))
    }
}

struct Walked<'w, 'd>(RefCell<&'w mut Walk<'d>>, value::Value<'d>);

impl Serialize for Walked<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (walk, value) = (&mut **self.0.borrow_mut(), self.1);
        let as_text = serializer.is_human_readable();
        let name_of = |number: f64| non_finite(number).filter(|_| as_text);
        let whole = |walk: &Walk| walk.limit().map_or(Ok(()), |limit| Err(S::Error::custom(limit)));
        whole(walk)?;
        match value.kind() {
            Kind::Null => serializer.serialize_unit(),
            Kind::Bool(truth) => serializer.serialize_bool(truth),
            Kind::Int(value) | Kind::Enum { value, name: None } => Integer(value).serialize(serializer),
            Kind::BigInt(digits) => match digits.parse() {
                Ok(natural) => serializer.serialize_u128(natural),
                Err(_) => serializer.serialize_i128(digits.parse().map_err(S::Error::custom)?),
            },
            Kind::F32(number) => match name_of(number.into()) {
                Some(name) => serializer.serialize_str(name),
                None => serializer.serialize_f32(number),
            },
            Kind::F64(number) => match name_of(number) {
                Some(name) => serializer.serialize_str(name),
                None => serializer.serialize_f64(number),
            },
            Kind::Text(text) => serializer.serialize_str(&text),
            Kind::Enum { name: Some(name), .. } => serializer.serialize_str(name),
            Kind::Bytes(bytes) if as_text => serializer.serialize_str(&to_hex(&bytes, "")),
            Kind::Bytes(bytes) => serializer.serialize_bytes(&bytes),
            Kind::Flags { names, rest, .. } => {
                let mut list = serializer.serialize_seq(Some(names.len() + usize::from(rest != 0)))?;
                names.iter().try_for_each(|name| list.serialize_element(name))?;
                if rest != 0 {
                    list.serialize_element(&Integer(rest))?;
                }
                list.end()
            }
            Kind::Ref(path) => serializer.collect_map([("$ref", path)]),
            Kind::Error(error) => {
                let mut map = serializer.serialize_map(None)?;
                map.serialize_entry("$error", &error.message)?;
                if let Some(found) = value.found() {
                    map.serialize_entry("found", &Walked(RefCell::new(walk), found))?;
                }
                map.end()
            }
            Kind::Array => {
                let mut list = serializer.serialize_seq(value.len().try_into().ok())?;
                walk.children(value, |walk, _, item| list.serialize_element(&Walked(RefCell::new(walk), item)))?;
                whole(walk).and_then(|()| list.end())
            }
            Kind::Struct | Kind::Map => {
                let mut map = serializer.serialize_map(None)?;
                walk.children(value, |walk, key, field| match key {
                    Key::Name(name) => map.serialize_entry(name, &Walked(RefCell::new(walk), field)),
                    Key::Index(_) => Ok(()),
                })?;
                whole(walk).and_then(|()| map.end())
            }
        }
    }
}

/// Few formats have 128 bits, so this uses 64 where it can.
struct Integer(i128);

impl Serialize for Integer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (u64::try_from(self.0), i64::try_from(self.0)) {
            (Ok(natural), _) => serializer.serialize_u64(natural),
            (_, Ok(negative)) => serializer.serialize_i64(negative),
            _ => serializer.serialize_i128(self.0),
        }
    }
}
