//! Checksums and name hashes, for `checksum` fields, expressions and `decode hash`.

use std::fmt;

use crc::*;
use twox_hash::{XxHash32, XxHash64};

/// A function from bytes to a number of at most 64 bits, or to a digest of more.
#[derive(Copy, Clone)]
pub(crate) struct Hash(&'static Definition);

struct Definition {
    /// An identifier, since it is also a function in expressions.
    name: &'static str,
    bits: u32,
    of: Function,
}

enum Function {
    Number(fn(&[u8]) -> u64),
    Digest(fn(&[u8]) -> Vec<u8>),
}

/// What a hash gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Sum {
    Number(u64),
    Digest(Vec<u8>),
}

const fn hash(name: &'static str, bits: u32, of: fn(&[u8]) -> u64) -> Definition {
    Definition { name, bits, of: Function::Number(of) }
}

const fn digest<D: sha2::Digest>(name: &'static str, bits: u32) -> Definition {
    Definition { name, bits, of: Function::Digest(|bytes| D::digest(bytes).to_vec()) }
}

/// Defines a CRC by its name in the `crc` crate's catalogue. `slices` trades table size for speed.
macro_rules! crc {
    ($name:literal, $width:ty, $algorithm:ident) => {
        crc!($name, $width, $algorithm, slices = 1)
    };
    ($name:literal, $width:ty, $algorithm:ident, slices = $slices:literal) => {
        hash($name, <$width>::BITS, |bytes| {
            static CRC: Crc<$width, Table<$slices>> = Crc::<$width, Table<$slices>>::new(&$algorithm);
            CRC.checksum(bytes).into()
        })
    };
}

const CRC_32_OGG: Algorithm<u32> = Algorithm { xorout: 0, check: 0x89A1_897F, residue: 0, ..CRC_32_CKSUM };

static HASHES: &[Definition] = &[
    crc!("crc32", u32, CRC_32_ISO_HDLC, slices = 16),
    crc!("crc32c", u32, CRC_32_ISCSI),
    crc!("crc32_bzip2", u32, CRC_32_BZIP2),
    crc!("crc32_mpeg2", u32, CRC_32_MPEG_2),
    crc!("crc32_jamcrc", u32, CRC_32_JAMCRC),
    crc!("crc32_ogg", u32, CRC_32_OGG, slices = 16),
    crc!("crc16_arc", u16, CRC_16_ARC),
    // The variant that starts from 0xFFFF, also known as CCITT-FALSE.
    crc!("crc16_ccitt", u16, CRC_16_IBM_3740),
    crc!("crc16_xmodem", u16, CRC_16_XMODEM),
    crc!("crc16_modbus", u16, CRC_16_MODBUS),
    crc!("crc16_kermit", u16, CRC_16_KERMIT),
    crc!("crc16_cms", u16, CRC_16_CMS),
    crc!("crc16_flac", u16, CRC_16_UMTS),
    // Also the one of FLAC's frame headers.
    crc!("crc8", u8, CRC_8_SMBUS),
    crc!("crc64_xz", u64, CRC_64_XZ),
    hash("adler32", 32, |bytes| adler2::adler32_slice(bytes).into()),
    hash("xxh32", 32, |bytes| XxHash32::oneshot(0, bytes).into()),
    hash("xxh64", 64, |bytes| XxHash64::oneshot(0, bytes)),
    hash("internet", 16, internet),
    hash("sum8", 8, sum),
    hash("sum16", 16, sum),
    hash("sum32", 32, sum),
    hash("xor8", 8, |bytes| fold(bytes, 0, |hash, byte| hash ^ byte)),
    hash("fnv1_32", 32, fnv1_32),
    hash("fnv1a32", 32, fnv1a32),
    hash("fnv1a64", 64, fnv1a64),
    hash("djb2", 32, djb2),
    hash("genesys", 32, |bytes| genesys(bytes).into()),
    digest::<md5::Md5>("md5", 128),
    digest::<sha1::Sha1>("sha1", 160),
    digest::<sha2::Sha256>("sha256", 256),
];

impl Hash {
    /// Finds a hash by its name, in any letter case.
    pub(crate) fn named(name: &str) -> Option<Hash> {
        HASHES.iter().find(|hash| hash.name.eq_ignore_ascii_case(name)).map(Hash)
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        HASHES.iter().map(|hash| hash.name)
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name
    }

    /// The width of the result.
    pub(crate) fn bits(self) -> u32 {
        self.0.bits
    }

    pub(crate) fn gives_bytes(self) -> bool {
        matches!(self.0.of, Function::Digest(_))
    }

    pub(crate) fn of(self, bytes: &[u8]) -> Sum {
        match self.0.of {
            Function::Number(of) => Sum::Number(of(bytes) & (u64::MAX >> (u64::BITS - self.bits()))),
            Function::Digest(of) => Sum::Digest(of(bytes)),
        }
    }
}

impl PartialEq for Hash {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Hash {}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Works in 64 bits, which [`Hash::of`] cuts to the hash's width.
fn fold(bytes: &[u8], start: u64, step: impl Fn(u64, u64) -> u64) -> u64 {
    bytes.iter().copied().map(u64::from).fold(start, step)
}

fn sum(bytes: &[u8]) -> u64 {
    fold(bytes, 0, u64::wrapping_add)
}

/// The checksum of IP, TCP and UDP (RFC 1071): the complement of the ones' complement sum of big-endian words.
fn internet(bytes: &[u8]) -> u64 {
    let word = |pair: &[u8]| u64::from(u16::from_be_bytes([pair[0], pair.get(1).copied().unwrap_or(0)]));
    let total: u64 = bytes.chunks(2).map(word).sum();
    // Adding the carries back in is a remainder, in which only a sum of nothing but zeros is 0.
    !total.checked_sub(1).map_or(0, |less| less % 0xFFFF + 1)
}

const FNV32_BASIS: u64 = 0x811C_9DC5;
const FNV32_PRIME: u64 = 0x0100_0193;
const FNV64_BASIS: u64 = 0xCBF2_9CE4_8422_2325;
const FNV64_PRIME: u64 = 0x0100_0000_01B3;

fn fnv1_32(bytes: &[u8]) -> u64 {
    fold(bytes, FNV32_BASIS, |hash, byte| hash.wrapping_mul(FNV32_PRIME) ^ byte)
}

fn fnv1a32(bytes: &[u8]) -> u64 {
    fold(bytes, FNV32_BASIS, |hash, byte| (hash ^ byte).wrapping_mul(FNV32_PRIME))
}

fn fnv1a64(bytes: &[u8]) -> u64 {
    fold(bytes, FNV64_BASIS, |hash, byte| (hash ^ byte).wrapping_mul(FNV64_PRIME))
}

fn djb2(bytes: &[u8]) -> u64 {
    fold(bytes, 5381, |hash, byte| hash.wrapping_mul(33).wrapping_add(byte))
}

/// The id of a GeneSys property's name. Names of under four bytes have a rule of their own.
fn genesys(bytes: &[u8]) -> u32 {
    static BZIP2: Crc<u32> = Crc::<u32>::new(&CRC_32_BZIP2);
    if let Some((head, tail)) = bytes.split_last_chunk() {
        return BZIP2.checksum(head) ^ u32::from_be_bytes(*tail);
    }
    let [table] = BZIP2.table();
    let start = bytes.first().copied().map_or(0, u32::from);
    bytes.iter().fold(start, |hash, &byte| (hash << 8 | u32::from(byte)) ^ table[(hash & 0xFF) as usize])
}

#[cfg(test)]
mod tests {
    use super::{Hash, Sum};

    #[test]
    fn every_hash_gives_its_check_value() {
        let checks = [
            ("crc32", 0xCBF4_3926),
            ("crc32c", 0xE306_9283),
            ("crc32_bzip2", 0xFC89_1918),
            ("crc32_mpeg2", 0x0376_E6E7),
            ("crc32_jamcrc", 0x340B_C6D9),
            ("crc16_arc", 0xBB3D),
            ("crc16_ccitt", 0x29B1),
            ("crc16_xmodem", 0x31C3),
            ("crc16_modbus", 0x4B37),
            ("crc16_kermit", 0x2189),
            ("crc16_cms", 0xAEE7),
            ("crc32_ogg", 0x89A1_897F),
            ("crc16_flac", 0xFEE8),
            ("xxh32", 0x937B_AD67),
            ("xxh64", 0x8CB8_41DB_40E6_AE83),
            ("internet", 0xF62A),
            ("crc8", 0xF4),
            ("crc64_xz", 0x995D_C9BB_DF19_39FA),
            ("adler32", 0x091E_01DE),
            ("sum8", 0xDD),
            ("sum16", 0x1DD),
            ("sum32", 0x1DD),
            ("xor8", 0x31),
            ("fnv1_32", 0x2414_8816),
            ("fnv1a32", 0xBB86_B11C),
            ("fnv1a64", 0x06D5_5739_23C6_CDFC),
            ("djb2", 0x35CD_BB82),
        ];
        for (name, check) in checks {
            assert_eq!(Hash::named(name).unwrap().of(b"123456789"), Sum::Number(check), "{name}");
        }
        let digests = [
            ("md5", "25f9e794323b453885f5181f1b624d0b"),
            ("sha1", "f7c3bc1d808e04732adf679965ccc34ca7ae3441"),
            ("sha256", "15e2b0d3c33891ebb0f1ef609ec419420c20e320ce94c65fbc8c3312448eb225"),
        ];
        for (name, check) in digests {
            let Sum::Digest(bytes) = Hash::named(name).unwrap().of(b"123456789") else { panic!("{name}") };
            assert_eq!(String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))), check);
        }
        assert_eq!(Hash::names().count(), checks.len() + digests.len() + 1, "genesys has a test of its own");
    }

    #[test]
    fn genesys_hashes_long_and_short_names() {
        let genesys = Hash::named("GeneSys").unwrap();
        assert_eq!(genesys.of(b"GameChangerID"), Sum::Number(0x655D_3F5F));
        assert_eq!(genesys.of(b"Who"), Sum::Number(0xED91_72B3));
        assert_eq!(genesys.of(b""), Sum::Number(0));
    }
}
