//! Functions on plain bytes, which know no schema and no value.

pub(crate) mod codec;
pub(crate) mod encoding;
pub(crate) mod hash;
pub(crate) mod numeral;
pub(crate) mod picture;
pub(crate) mod text_file;

#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Endian {
    Little,
    Big,
}

/// An unsigned integer of up to 8 bytes.
#[inline]
pub(crate) fn unsigned(bytes: &[u8], endian: Endian) -> u64 {
    macro_rules! load {
        ($int:ty, $bytes:expr) => {
            u64::from(if endian == Endian::Big { <$int>::from_be_bytes($bytes) } else { <$int>::from_le_bytes($bytes) })
        };
    }
    match *bytes {
        [a] => u64::from(a),
        [a, b] => load!(u16, [a, b]),
        [a, b, c, d] => load!(u32, [a, b, c, d]),
        [a, b, c, d, e, f, g, h] => load!(u64, [a, b, c, d, e, f, g, h]),
        _ if endian == Endian::Big => bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)),
        _ => bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)),
    }
}
