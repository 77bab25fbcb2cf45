//! Codecs that keep the length: XOR, bit rotation and byte swaps.

use super::{CodecError, Unpacked, damaged};

/// Unpacks all of `packed` with a `transform` that keeps its length.
pub(super) fn whole(
    packed: &[u8],
    limit: usize,
    transform: impl FnOnce(&[u8]) -> Vec<u8>,
) -> Result<Unpacked, CodecError> {
    if packed.len() > limit {
        return Err(CodecError::TooLarge);
    }
    Ok(Unpacked { bytes: transform(packed), consumed: packed.len() })
}

pub(super) fn unpack_none(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    whole(packed, limit, <[u8]>::to_vec)
}

pub(super) fn check_key(key: &[u8]) -> Result<(), CodecError> {
    match key {
        [] => Err(damaged("the key is empty")),
        _ => Ok(()),
    }
}

pub(super) fn xor(bytes: &[u8], key: &[u8]) -> Vec<u8> {
    bytes.iter().zip(key.iter().cycle()).map(|(byte, key)| byte ^ key).collect()
}

pub(super) fn check_count(count: &[u8]) -> Result<(), CodecError> {
    match count.len() {
        1 => Ok(()),
        length => Err(damaged(format!("the count must be 1 byte, not {length}"))),
    }
}

pub(super) fn rol(bytes: &[u8], count: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| byte.rotate_left(count[0].into())).collect()
}

pub(super) fn ror(bytes: &[u8], count: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| byte.rotate_right(count[0].into())).collect()
}

pub(super) fn unpack_swap<const WORD: usize>(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    let length = packed.len();
    if !length.is_multiple_of(WORD) {
        return Err(damaged(format!("its size, {length}, is not a multiple of {WORD}")));
    }
    whole(packed, limit, swap::<WORD>)
}

/// Reverses each whole word.
pub(super) fn swap<const WORD: usize>(bytes: &[u8]) -> Vec<u8> {
    let mut swapped = bytes.to_vec();
    swapped.chunks_exact_mut(WORD).for_each(<[u8]>::reverse);
    swapped
}
