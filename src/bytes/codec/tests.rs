//! Checks every codec on known streams, round trips and damage.

use super::Codec::{self, *};
use super::CodecError;

const COMPRESSORS: [Codec; 8] = [Zlib, Deflate, Gzip, Zstd, Lz4, Mio0, Yay0, Yaz0];
const LIMIT: usize = 1 << 20;

/// Runs, noise and far repeats, from a fixed seed.
fn mixed(length: usize) -> Vec<u8> {
    let mut state = 7u32;
    let mut random = |below: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as usize % below
    };
    let mut bytes = vec![1];
    while bytes.len() < length {
        match random(3) {
            0 => bytes.resize(bytes.len() + random(300), random(256) as u8),
            1 => bytes.extend((0..random(40)).map(|_| random(256) as u8)),
            _ => {
                let from = random(bytes.len());
                bytes.extend_from_within(from..bytes.len().min(from + random(30)));
            }
        }
    }
    bytes.truncate(length);
    bytes
}

fn unpack(codec: Codec, packed: &[u8], argument: &[u8]) -> Vec<u8> {
    codec.unpack(packed, argument, LIMIT).unwrap().bytes
}

fn message(codec: Codec, packed: &[u8], argument: &[u8]) -> String {
    codec.unpack(packed, argument, LIMIT).unwrap_err().to_string()
}

#[test]
fn names_ignore_letter_case() {
    for name in Codec::names() {
        assert_eq!(Codec::named(&name.to_uppercase()).unwrap().name(), name);
    }
    assert!(Codec::named("lzma").is_none());
    assert!(Xor.takes_argument() && !Zlib.takes_argument());
}

#[test]
fn every_codec_round_trips_up_to_the_limit() {
    for &codec in Codec::ALL {
        for length in [0, 8, 20_000] {
            let plain = mixed(length);
            let packed = codec.pack(&plain, &[3]);
            assert_eq!(codec.unpack(&packed, &[3], length).unwrap().bytes, plain, "{codec:?}");
            if length > 0 {
                assert_eq!(codec.unpack(&packed, &[3], length - 1), Err(CodecError::TooLarge));
            }
        }
    }
}

#[test]
fn compressors_shrink_data_and_stop_at_their_end() {
    let plain = mixed(20_000);
    for codec in COMPRESSORS {
        let mut packed = codec.pack(&plain, &[]);
        let length = packed.len();
        assert!(length < plain.len() / 2, "{codec:?}");
        packed.extend(b"trailing bytes");
        assert_eq!(codec.unpack(&packed, &[], LIMIT).unwrap().consumed, length, "{codec:?}");
    }
}

#[test]
fn a_stream_cut_anywhere_is_damaged() {
    for codec in COMPRESSORS {
        let packed = codec.pack(&mixed(900), &[]);
        for length in 0..packed.len() {
            let result = codec.unpack(&packed[..length], &[], LIMIT);
            assert!(matches!(result, Err(CodecError::Damaged { .. })), "{codec:?} at {length}");
        }
    }
}

#[test]
fn a_changed_byte_never_passes_the_limit() {
    for codec in COMPRESSORS {
        let packed = codec.pack(&mixed(900), &[]);
        for at in 0..packed.len() {
            let mut changed = packed.clone();
            changed[at] ^= 0xA5;
            let result = codec.unpack(&changed, &[], 900);
            assert!(result.map_or(0, |unpacked| unpacked.bytes.len()) <= 900);
        }
    }
}

#[test]
fn known_streams() {
    let mio0 = b"MIO0\0\0\0\x07\0\0\0\x14\0\0\0\x16\xC0\0\0\0\x20\x01ab";
    assert_eq!(unpack(Mio0, mio0, &[]), b"abababa");
    let yay0 = b"Yay0\0\0\0\x15\0\0\0\x14\0\0\0\x16\x80\0\0\0\0\0a\x02";
    assert_eq!(unpack(Yay0, yay0, &[]), [b'a'; 21]);
    let yaz0 = b"Yaz0\0\0\0\x08\0\0\0\0\0\0\0\0\xD0ab\x30\x01c";
    assert_eq!(unpack(Yaz0, yaz0, &[]), b"abababac");
    assert_eq!(unpack(Xor, &[1, 2, 3], &[1, 0xF0]), [0, 0xF2, 2]);
    assert_eq!(unpack(Rol, &[0x81], &[1]), [0x03]);
    assert_eq!(unpack(Ror, &[0x81], &[9]), [0xC0]);
    assert_eq!(unpack(Swap16, b"abcd", &[]), b"badc");
    assert_eq!(unpack(Swap32, b"abcd", &[]), b"dcba");
}

#[test]
fn lz4_reads_a_raw_block() {
    let block = lz4_flex::block::compress(&[9; 5000]);
    assert_eq!(unpack(Lz4, &block, &[]), [9; 5000]);
    assert_eq!(Lz4.unpack(&block, &[], 4999), Err(CodecError::TooLarge));
}

#[test]
fn messages_name_the_codec_and_the_cause() {
    assert_eq!(
        message(Mio0, b"MIO0\xFF\xFF\xFF\xFF\0\0\0\x10\0\0\0\x10", &[]),
        "cannot unpack MIO0 data: it is cut short after 16 bytes"
    );
    assert_eq!(
        message(Yay0, &Yaz0.pack(b"abc", &[]), &[]),
        "cannot unpack Yay0 data: it starts with \"Yaz0\", not \"Yay0\""
    );
    assert_eq!(
        message(Yaz0, b"Yaz0\0\0\0\x08\0\0\0\0\0\0\0\0\x80a\x30\x04", &[]),
        "cannot unpack Yaz0 data: a match at unpacked offset 0x1 reaches 5 bytes back, before the start"
    );
    assert_eq!(message(Xor, b"a", &[]), "cannot unpack xor data: the key is empty");
    assert_eq!(message(Swap32, b"abcde", &[]), "cannot unpack swap32 data: its size, 5, is not a multiple of 4");
}
