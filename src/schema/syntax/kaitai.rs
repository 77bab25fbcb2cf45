//! The types that Kaitai Struct has built in. Its front end meets them in fields and params, and the
//! grammar in casts and `sizeof`.

use super::{Abstract, Type, TypeKind};
use crate::ir::Endian;

/// Replaces a built-in name in the type of a param, a cast or a `sizeof` with what it stands for.
pub(crate) fn lower(ty: &mut Type) {
    let name = match &mut ty.kind {
        TypeKind::Array { item, .. } => return lower(item),
        TypeKind::Named { path, .. } if path.len() == 1 => path[0].text.as_str(),
        _ => return,
    };
    ty.kind = match name {
        "bytes" => TypeKind::Bytes,
        "bool" => TypeKind::Abstract(Abstract::Bool),
        "str" => TypeKind::Abstract(Abstract::Text),
        "struct" => TypeKind::Abstract(Abstract::Struct),
        "io" => TypeKind::Abstract(Abstract::Stream),
        "any" => TypeKind::Abstract(Abstract::Any),
        // Nothing is read, so any byte order will do.
        _ => match number(&format!("{name}le"), None).or(number(name, None)) {
            Some(number) => number,
            None => return,
        },
    };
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
