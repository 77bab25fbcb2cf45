//! Turns packed bytes into plain ones and back: compression, ciphers and byte swaps.

mod bytewise;
mod nintendo;
mod standard;
#[cfg(test)]
mod tests;

use std::fmt;

/// Declares [`Codec`] and its behaviour from one list.
macro_rules! codecs {
    ($($variant:ident => $definition:expr,)*) => {
        /// A reversible way of storing bytes.
        #[derive(Copy, Clone, Debug, PartialEq, Eq)]
        pub(crate) enum Codec {
            $($variant,)*
        }

        impl Codec {
            const ALL: &[Codec] = &[$(Codec::$variant,)*];

            fn definition(self) -> Definition {
                match self {
                    $(Codec::$variant => $definition,)*
                }
            }
        }
    };
}

codecs! {
    None => simple("none", bytewise::unpack_none, <[u8]>::to_vec),
    Zlib => simple("zlib", standard::unpack_zlib, standard::pack_zlib),
    Deflate => simple("deflate", standard::unpack_deflate, standard::pack_deflate),
    Gzip => simple("gzip", standard::unpack_gzip, standard::pack_gzip),
    Zstd => simple("zstd", standard::unpack_zstd, standard::pack_zstd),
    Lz4 => simple("lz4", standard::unpack_lz4, standard::pack_lz4),
    Xor => keyed("xor", bytewise::check_key, bytewise::xor, bytewise::xor),
    Rol => keyed("rol", bytewise::check_count, bytewise::rol, bytewise::ror),
    Ror => keyed("ror", bytewise::check_count, bytewise::ror, bytewise::rol),
    Mio0 => simple("mio0", nintendo::unpack_mio0, nintendo::pack_mio0).titled("MIO0"),
    Yay0 => simple("yay0", nintendo::unpack_yay0, nintendo::pack_yay0).titled("Yay0"),
    Yaz0 => simple("yaz0", nintendo::unpack_yaz0, nintendo::pack_yaz0).titled("Yaz0"),
    Swap16 => simple("swap16", bytewise::unpack_swap::<2>, bytewise::swap::<2>),
    Swap32 => simple("swap32", bytewise::unpack_swap::<4>, bytewise::swap::<4>),
    Swap64 => simple("swap64", bytewise::unpack_swap::<8>, bytewise::swap::<8>),
}

/// What [`Codec::unpack`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unpacked {
    pub(crate) bytes: Vec<u8>,
    /// How many of the packed bytes the stream took.
    pub(crate) consumed: usize,
}

/// Why bytes could not be unpacked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CodecError {
    /// The result would be longer than the limit.
    TooLarge,
    Damaged {
        /// It names the codec and the cause.
        message: String,
        /// About how many bytes had come out by then.
        after: usize,
    },
}

impl CodecError {
    fn after(mut self, length: usize) -> Self {
        if let Self::Damaged { after, .. } = &mut self {
            *after = length;
        }
        self
    }
}

impl fmt::Display for CodecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str("the unpacked data is larger than the limit"),
            Self::Damaged { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for CodecError {}

impl Codec {
    /// Finds a codec by its name, in any letter case.
    pub(crate) fn named(name: &str) -> Option<Codec> {
        let mut all = Self::ALL.iter().copied();
        all.find(|codec| codec.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|codec| codec.name())
    }

    /// The name that schemas use.
    pub(crate) fn name(self) -> &'static str {
        self.definition().name
    }

    /// Whether the codec needs a key or a count. The others ignore their `argument`.
    pub(crate) fn takes_argument(self) -> bool {
        matches!(self.definition().method, Method::Keyed { .. })
    }

    /// Unpacks the stream at the start of `packed` into at most `limit` bytes.
    pub(crate) fn unpack(self, packed: &[u8], argument: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
        let Definition { title, method, .. } = self.definition();
        let result = match method {
            Method::Simple { unpack, .. } => unpack(packed, limit),
            Method::Keyed { check, unpack, .. } => {
                check(argument).and_then(|()| bytewise::whole(packed, limit, |bytes| unpack(bytes, argument)))
            }
        };
        result.map_err(|error| match error {
            CodecError::TooLarge => error,
            CodecError::Damaged { message, after } => {
                damaged(format!("cannot unpack {title} data: {message}")).after(after)
            }
        })
    }

    /// Packs `plain`. With an argument that [`Codec::unpack`] refuses, the bytes stay as they are.
    pub(crate) fn pack(self, plain: &[u8], argument: &[u8]) -> Vec<u8> {
        match self.definition().method {
            Method::Simple { pack, .. } => pack(plain),
            Method::Keyed { check, pack, .. } if check(argument).is_ok() => pack(plain, argument),
            Method::Keyed { .. } => plain.to_vec(),
        }
    }
}

/// Takes the packed bytes and the limit. An error holds only the cause, not the codec's name.
type Unpack = fn(&[u8], usize) -> Result<Unpacked, CodecError>;
type Pack = fn(&[u8]) -> Vec<u8>;
type CheckArgument = fn(&[u8]) -> Result<(), CodecError>;
/// Takes the bytes and a checked argument, and keeps the length.
type Transform = fn(&[u8], &[u8]) -> Vec<u8>;

struct Definition {
    name: &'static str,
    /// How messages spell the name.
    title: &'static str,
    method: Method,
}

enum Method {
    Simple { unpack: Unpack, pack: Pack },
    Keyed { check: CheckArgument, unpack: Transform, pack: Transform },
}

impl Definition {
    fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
    }
}

fn simple(name: &'static str, unpack: Unpack, pack: Pack) -> Definition {
    Definition { name, title: name, method: Method::Simple { unpack, pack } }
}

fn keyed(name: &'static str, check: CheckArgument, unpack: Transform, pack: Transform) -> Definition {
    Definition { name, title: name, method: Method::Keyed { check, unpack, pack } }
}

fn damaged(cause: impl ToString) -> CodecError {
    CodecError::Damaged { message: cause.to_string(), after: 0 }
}

fn cut_short(packed: &[u8]) -> CodecError {
    damaged(format!("it is cut short after {} bytes", packed.len()))
}
