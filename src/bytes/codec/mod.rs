//! Turns packed bytes into plain ones and back: compression, ciphers and byte swaps.
//!
//! A [`Codec`] is a row of the table below. With its arguments it is a [`Stage`], and a [`Pipeline`] runs stages in turn.

mod argument;
mod cipher;
mod deflate;
mod general;
mod lz10;
mod lz4;
mod lz77;
mod lzma;
mod lzss;
mod members;
mod nintendo;
mod packbits;
mod pipeline;
mod pkcs7;
mod prs;
mod refpack;
mod snappy;
mod stream;
#[cfg(test)]
mod tests;
mod zstd;

use std::fmt;

pub(crate) use argument::{Argument, Param};
pub(crate) use pipeline::{CodecError, Pipeline, Stage, Unpacked};

use argument::{Arguments, UNPACKED_SIZE};
use nintendo::{MIO0, YAY0, YAY1, YAZ0};
use stream::{Output, Stop};

/// Unpacks the stream at the start of the bytes, and gives how many of them it took.
type Unpack = fn(&Arguments, &[u8], &mut Output) -> Result<usize, Stop>;
/// Packs plain bytes in the form of an old stream, which is one that unpacks, or else is empty.
type Pack = fn(&Arguments, &[u8], &[u8]) -> Packing;
/// Packed bytes, or why there are none.
type Packing = Result<Vec<u8>, String>;

static CODECS: &[Definition] = &[
    cipher::<cipher::Unchanged>("none"),
    codec("zlib", deflate::unpack_zlib, deflate::pack_zlib),
    codec("deflate", deflate::unpack_raw, deflate::pack_raw),
    codec("gzip", members::unpack::<deflate::Gzip>, members::pack::<deflate::Gzip>),
    codec("zstd", members::unpack::<zstd::Zstd>, members::pack::<zstd::Zstd>),
    codec("lz4", lz4::unpack_either, lz4::pack_either),
    codec("lz4_block", lz4::unpack_block, lz4::pack_block).params(&[UNPACKED_SIZE]),
    codec("lz4_frame", members::unpack::<lz4::Frame>, members::pack::<lz4::Frame>),
    codec("lzma", lzma::unpack, lzma::pack).params(lzma::PARAMS),
    codec("lzma2", lzma::unpack_lzma2, lzma::pack_lzma2).params(&[lzma::DICTIONARY]),
    codec("xz", members::unpack::<lzma::Xz>, members::pack::<lzma::Xz>),
    codec("bzip2", members::unpack::<general::Bzip2>, members::pack::<general::Bzip2>),
    codec("brotli", general::unpack_brotli, general::pack_brotli),
    codec("snappy", snappy::unpack, snappy::pack),
    codec("lzo", general::unpack_lzo, general::pack_lzo),
    codec("lzw", general::unpack_lzw, general::pack_lzw).params(general::LZW_PARAMS),
    codec("packbits", packbits::unpack, packbits::pack).params(packbits::PARAMS),
    codec("lzss", lzss::unpack, lzss::pack).params(lzss::PARAMS),
    codec("lz10", lz10::unpack::<0x10>, lz10::pack::<0x10>),
    codec("lz11", lz10::unpack::<0x11>, lz10::pack::<0x11>),
    codec("refpack", refpack::unpack, refpack::pack),
    codec("prs", prs::unpack, prs::pack),
    codec("mio0", |_, packed, out| MIO0.unpack(packed, out), |_, plain, old| MIO0.pack(plain, old)).titled("MIO0"),
    codec("yay0", |_, packed, out| YAY0.unpack(packed, out), |_, plain, old| YAY0.pack(plain, old)).titled("Yay0"),
    codec("yay1", |_, packed, out| YAY1.unpack(packed, out), |_, plain, old| YAY1.pack(plain, old)).titled("Yay1"),
    codec("yaz0", |_, packed, out| YAZ0.unpack(packed, out), |_, plain, old| YAZ0.pack(plain, old)).titled("Yaz0"),
    cipher::<cipher::Xor>("xor"),
    cipher::<cipher::Rotate<true>>("rol"),
    cipher::<cipher::Rotate<false>>("ror"),
    cipher::<cipher::Swap<2>>("swap16"),
    cipher::<cipher::Swap<4>>("swap32"),
    cipher::<cipher::Swap<8>>("swap64"),
    cipher::<cipher::AesEcb>("aes_ecb"),
    cipher::<cipher::AesCbc>("aes_cbc"),
    cipher::<cipher::AesCtr>("aes_ctr"),
    cipher::<cipher::Rc4>("rc4"),
    cipher::<cipher::BlowfishEcb>("blowfish_ecb"),
    cipher::<cipher::Xtea>("xtea"),
    codec("pkcs7", pkcs7::unpack, pkcs7::pack).params(&[pkcs7::BLOCK]),
];

/// A reversible way of storing bytes.
#[derive(Copy, Clone)]
pub(crate) struct Codec(&'static Definition);

struct Definition {
    name: &'static str,
    /// How messages spell the name.
    title: &'static str,
    params: &'static [Param],
    /// For a codec that keeps the length, and so has no end of its own: the size of the words that it works on.
    word: Option<usize>,
    unpack: Unpack,
    pack: Pack,
}

const fn codec(name: &'static str, unpack: Unpack, pack: Pack) -> Definition {
    Definition { name, title: name, params: &[], word: None, unpack, pack }
}

const fn cipher<C: cipher::Cipher>(name: &'static str) -> Definition {
    Definition { params: C::PARAMS, word: Some(C::BLOCK), ..codec(name, cipher::unpack::<C>, cipher::pack::<C>) }
}

impl Definition {
    const fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    const fn params(self, params: &'static [Param]) -> Self {
        Self { params, ..self }
    }
}

impl Codec {
    /// Finds a codec by its name, in any letter case.
    pub(crate) fn named(name: &str) -> Option<Codec> {
        CODECS.iter().find(|codec| codec.name.eq_ignore_ascii_case(name)).map(Codec)
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        CODECS.iter().map(|codec| codec.name)
    }

    /// The name that schemas use.
    pub(crate) fn name(self) -> &'static str {
        self.0.name
    }

    pub(crate) fn params(self) -> &'static [Param] {
        self.0.params
    }

    /// Which of its parameters, if any, is the size of what it gives.
    pub(crate) fn size_param(self) -> Option<usize> {
        self.params().iter().position(|param| param.name == UNPACKED_SIZE.name)
    }

    /// Whether it gives as many bytes as it takes. Only the others can mark their own end.
    pub(crate) fn keeps_length(self) -> bool {
        self.0.word.is_some()
    }
}

impl PartialEq for Codec {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Codec {}

impl std::hash::Hash for Codec {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Debug for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
