//! Packed streams that announce themselves, confirmed by unpacking them.

use crate::bytes::codec::{Codec, Pipeline, Stage, Unpacked};

/// How each stream starts, and its codec.
const SIGNATURES: [(&[u8], &str); 14] = [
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
    let stage = Stage::new(Codec::named(name)?, []).ok()?;
    let unpacked = Pipeline::from_iter([stage]).unpack(bytes, limit).ok()?;
    (!unpacked.bytes.is_empty()).then_some((name, unpacked))
}
