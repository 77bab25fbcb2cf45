//! Numbers from their bytes.

use super::Val;
use crate::bytes::unsigned;
use crate::ir::{BitField, Endian, Int, VarInt, in_range};

/// No integer of 64 bits takes more groups of 7.
const LONGEST_VARINT: usize = 10;

/// The integer in the low `width` bits, from 1 to 64.
#[inline]
fn low_bits(bits: u64, width: u8, signed: bool) -> Val {
    let unused = 64 - u32::from(width.clamp(1, 64));
    if signed {
        let value = (bits << unused) as i64 >> unused;
        Val::Int { negative: value < 0, bits: value as u64 }
    } else {
        Val::Int { negative: false, bits: bits << unused >> unused }
    }
}

#[inline]
pub(crate) fn int(bytes: &[u8], int: Int, inherited: Endian) -> Val {
    low_bits(unsigned(bytes, int.order.or(inherited)), int.size * 8, int.signed)
}

/// `bytes` is the whole unit.
#[inline]
pub(crate) fn bit_field(bytes: &[u8], field: BitField, inherited: Endian) -> Val {
    low_bits(unsigned(bytes, field.unit.order.or(inherited)) >> field.shift, field.width, field.unit.signed)
}

/// `count` bits of a bit stream, and how many are then left in the last byte. `bytes` are those
/// that the bits lie in, and the first has `spare` bits unread, unless that is 0.
#[inline]
pub(super) fn bits(bytes: &[u8], spare: u8, count: u64, order: Endian) -> (Val, u8) {
    let used = u64::from((8 - spare) % 8);
    let left = bytes.len() as u64 * 8 - used - count;
    let bits = match order {
        Endian::Big => bytes.iter().fold(0u128, |bits, &byte| bits << 8 | u128::from(byte)) >> left,
        Endian::Little => bytes.iter().rfold(0u128, |bits, &byte| bits << 8 | u128::from(byte)) >> used,
    };
    (Val::Int { negative: false, bits: (bits & ((1 << count) - 1)) as u64 }, left as u8)
}

/// The variable-length integer that `bytes` start with, or none if it does not fit in 64 bits.
/// Beside it, how many bytes it takes; where they end too soon, one more than there are.
#[inline]
pub(super) fn varint(bytes: &[u8], kind: VarInt) -> (Option<Val>, u64) {
    let mut value = 0i128;
    for (group, &byte) in (0..).zip(bytes).take(LONGEST_VARINT) {
        let bits = i128::from(byte & 0x7F);
        value = if kind == VarInt::Vlq { value << 7 | bits } else { value | bits << (7 * group) };
        if byte & 0x80 == 0 {
            if kind == VarInt::Sleb128 && byte & 0x40 != 0 {
                value -= 1 << (7 * (group + 1));
            }
            return (in_range(value).then(|| Val::int(value)), group + 1);
        }
    }
    (None, LONGEST_VARINT.min(bytes.len() + 1) as u64)
}

#[inline]
pub(crate) fn float(bytes: &[u8], endian: Endian) -> Val {
    let bits = unsigned(bytes, endian);
    match bytes.len() {
        2 => Val::F16(bits as u16),
        4 => Val::F32(f32::from_bits(bits as u32)),
        _ => Val::F64(f64::from_bits(bits)),
    }
}

/// The `f32` that prints as the shortest text which reads back as this half-precision float.
pub(crate) fn shortest_half(bits: u16) -> f32 {
    let exact = half::f16::from_bits(bits).to_f32();
    (0..5)
        .filter_map(|digits| format!("{exact:.digits$e}").parse::<f32>().ok())
        .find(|&short| half::f16::from_f32(short).to_bits() == bits)
        .unwrap_or(exact)
}
