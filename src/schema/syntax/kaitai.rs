//! The names of the types that Kaitai Struct has built in. Its front end meets them in fields, and the
//! resolver in params, casts and `sizeof`.

use super::TypeKind;
use crate::ir::Endian;

/// What a param or a cast can name without declaring it.
pub(crate) enum BuiltIn {
    Int {
        bits: u32,
    },
    Float {
        bits: u32,
    },
    /// `b1`, a boolean with a size.
    Bit,
    Bool,
    Text,
    Bytes,
    Struct,
    Stream,
    Any,
}

impl BuiltIn {
    pub(crate) fn named(name: &str) -> Option<BuiltIn> {
        Some(match name {
            "bool" => BuiltIn::Bool,
            "str" => BuiltIn::Text,
            "bytes" => BuiltIn::Bytes,
            "struct" => BuiltIn::Struct,
            "io" => BuiltIn::Stream,
            "any" => BuiltIn::Any,
            _ => match number(name, None)? {
                TypeKind::Int { size, .. } => BuiltIn::Int { bits: u32::from(size) * 8 },
                TypeKind::Float { size, .. } => BuiltIn::Float { bits: u32::from(size) * 8 },
                TypeKind::Bits { count: 1, .. } => BuiltIn::Bit,
                TypeKind::Bits { count, .. } => BuiltIn::Int { bits: count },
                _ => return None,
            },
        })
    }

    /// Its size in bits, if it has one.
    pub(crate) fn bits(&self) -> Option<u64> {
        match *self {
            BuiltIn::Int { bits } | BuiltIn::Float { bits } => Some(bits.into()),
            BuiltIn::Bit => Some(1),
            _ => None,
        }
    }
}

/// `u1`, `s4le`, `f8`, `b12be` and their like.
pub(crate) fn number(name: &str, bit_order: Option<Endian>) -> Option<TypeKind> {
    let suffixed = |suffix, order| Some((name.strip_suffix(suffix)?, Some(order)));
    let (stem, endian) = suffixed("le", Endian::Little).or(suffixed("be", Endian::Big)).unwrap_or((name, None));
    Some(match *stem.as_bytes() {
        [sign @ (b'u' | b's'), b'1'] if endian.is_none() => TypeKind::Int { size: 1, signed: sign == b's', endian },
        [sign @ (b'u' | b's'), size @ (b'2' | b'4' | b'8')] => {
            TypeKind::Int { size: size - b'0', signed: sign == b's', endian }
        }
        [b'f', size @ (b'4' | b'8')] => TypeKind::Float { size: size - b'0', endian },
        [b'b', _, ..] if stem.bytes().skip(1).all(|byte| byte.is_ascii_digit()) => {
            let count = stem[1..].parse().unwrap_or(u32::MAX);
            TypeKind::Bits { count, order: endian.or(bit_order).unwrap_or(Endian::Big) }
        }
        _ => return None,
    })
}
