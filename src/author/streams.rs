//! Packed streams that announce themselves, confirmed by unpacking them.

use crate::bytes::codec::{Codec, Pipeline, Stage, Unpacked};

/// How each stream starts, and its codec.
pub(super) const SIGNATURES: [(&[u8], &str); 14] = [
    (b"\x78\x01", "zlib"),
    (b"\x78\x5E", "zlib"),
    (b"\x78\x9C", "zlib"),
    (b"\x78\xDA", "zlib"),
    (b"\x1F\x8B\x08", "gzip"),
    (b"\x28\xB5\x2F\xFD", "zstd"),
    (b"\x04\x22\x4D\x18", "lz4_frame"),
    (b"\xFD7zXZ\0", "xz"),
    (b"\x5D\0\0", "lzma"),
    (b"BZh", "bzip2"),
    (b"MIO0", "mio0"),
    (b"Yay0", "yay0"),
    (b"Yay1", "yay1"),
    (b"Yaz0", "yaz0"),
];

/// The codec and the content of the stream that `bytes` start with, if one unpacks whole to at most `limit` bytes.
pub(super) fn stream_at(bytes: &[u8], limit: usize) -> Option<(&'static str, Unpacked)> {
    let (_, name) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature))?;
    if *name == "lzma" && !is_usual_lzma(bytes) {
        return None;
    }
    let stage = Stage::new(Codec::named(name)?, []).ok()?;
    let unpacked = Pipeline::from_iter([stage]).unpack(bytes, limit).ok()?;
    (!unpacked.bytes.is_empty()).then_some((name, unpacked))
}

/// LZMA has no checksum, and even zeros unpack, so the header must be one that an encoder writes.
fn is_usual_lzma(bytes: &[u8]) -> bool {
    let Some(&[_, a, b, c, d, size @ .., 0, e, f, g, h]) = bytes.first_chunk::<18>() else { return false };
    let (dictionary, size) = (u32::from_le_bytes([a, b, c, d]), u64::from_le_bytes(size));
    let is_round = dictionary.is_power_of_two() || (dictionary % 3 == 0 && (dictionary / 3).is_power_of_two());
    is_round && (size == u64::MAX || (16..1 << 32).contains(&size)) && [e, f, g, h] != [0; 4]
}
