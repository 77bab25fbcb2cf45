//! Checks every codec on other programs' streams, round trips and damage.

use super::{Argument, Codec, CodecError, Pipeline, Stage};

const LIMIT: usize = 1 << 20;
/// The codecs whose streams take all that they are given.
const ENDLESS: [&str; 4] = ["lz4_block", "packbits", "lzss", "pkcs7"];

fn sample() -> Vec<u8> {
    [&b"ring ring ring spring! "[..], &[b'z'; 300], b" ring ring spring, ding dong!"].concat()
}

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

fn unhex(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

/// `rc4 key=x6b6579+lzss window=256`. A key that is left out is 16 bytes, or else a number.
fn pipeline(text: &str) -> Pipeline {
    let stage = |text: &str| {
        let codec = Codec::named(text.split(' ').next().unwrap()).unwrap();
        let arguments = codec.params().iter().map(|param| {
            match text.split(' ').find_map(|word| word.strip_prefix(param.name)?.strip_prefix('=')) {
                Some(hex) if hex.starts_with('x') => Some(Argument::Bytes(unhex(&hex[1..]))),
                Some(number) => Some(Argument::Number(number.parse().unwrap())),
                None if param.is_required => {
                    param.accept(Argument::Bytes(mixed(16))).ok().or(Some(Argument::Number(3)))
                }
                None => None,
            }
        });
        Stage::new(codec, arguments).unwrap()
    };
    text.split('+').map(stage).collect()
}

fn vectors() -> impl Iterator<Item = (&'static str, usize, Vec<u8>)> {
    include_str!("vectors.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let [codecs, kept, hex] = Vec::from_iter(line.split(" | "))[..] else { panic!("{line}") };
        (codecs, kept.parse().unwrap(), unhex(hex))
    })
}

/// The codecs that mark their own end, and some chains that do.
fn streams() -> impl Iterator<Item = &'static str> {
    let plain = Codec::names().filter(|name| !pipeline(name).keeps_length() && !ENDLESS.contains(name));
    plain.chain(["xor+zlib", "aes_cbc+swap32+lz11", "zlib+prs"])
}

fn pack(codecs: &str, plain: &[u8]) -> Vec<u8> {
    pipeline(codecs).pack(plain, &[]).unwrap()
}

fn unpack(codecs: &str, packed: &[u8]) -> Vec<u8> {
    pipeline(codecs).unpack(packed, LIMIT).unwrap_or_else(|error| panic!("{codecs}: {error}")).bytes
}

#[test]
fn names_ignore_letter_case() {
    for name in Codec::names() {
        assert_eq!(Codec::named(&name.to_uppercase()).unwrap().name(), name);
    }
}

#[test]
fn other_programs_streams_are_read_whole_and_keep_their_form() {
    for (codecs, kept, packed) in vectors() {
        let pipeline = pipeline(codecs);
        let mut plain = sample();
        plain.truncate(if pipeline.keeps_length() { 32 } else { usize::MAX });
        let unpacked = pipeline.unpack(&packed, LIMIT).unwrap_or_else(|error| panic!("{codecs}: {error}"));
        assert_eq!((&unpacked.bytes, unpacked.consumed), (&plain, packed.len()), "{codecs}");
        if pipeline.keeps_length() {
            assert_eq!(pack(codecs, &plain), packed, "{codecs}");
        }
        let edits = [[&plain[..8], &mixed(64), &plain[8..]].concat(), plain[16..].to_vec(), Vec::new()];
        for (index, edited) in edits.iter().enumerate() {
            let repacked = pipeline.pack(edited, &packed).unwrap();
            assert_eq!(unpack(codecs, &repacked), *edited, "{codecs}");
            assert!(index > 0 || repacked[..kept] == packed[..kept], "{codecs}");
        }
    }
}

#[test]
fn members_that_have_not_changed_stay_as_they_are() {
    let (_, _, packed) = vectors().filter(|(codecs, ..)| *codecs == "gzip").nth(1).unwrap();
    let second = memchr::memmem::rfind(&packed, b"\x1F\x8B\x08").unwrap();
    let repack = |parts: [&[u8]; 2]| pipeline("gzip").pack(&parts.concat(), &packed).unwrap();
    assert!(second > 0 && repack([b"new", &sample()]).ends_with(&packed[second..]));
    assert!(repack([&sample(), b"new"]).starts_with(&packed[..second]));
}

#[test]
fn a_small_zlib_window_is_kept_to() {
    let block = Vec::from_iter((0..600u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 24) as u8));
    let (_, _, small) = vectors().next().unwrap();
    assert!(pack("zlib", &block.repeat(4)).len() < 800);
    assert!(pipeline("zlib").pack(&block.repeat(4), &small).unwrap().len() > 2000, "it repeats only outside 512 bytes");
}

#[test]
fn every_codec_round_trips_up_to_the_limit() {
    let dialects = ["lzss window=256 min_length=2", "lzss window=32768", "lzss max_length=9 start=0", "packbits row=7"];
    for codecs in Codec::names().skip(1).chain(dialects) {
        let lengths = if pipeline(codecs).keeps_length() { &[0, 16][..] } else { &[0, 1, 2, 3, 4, 5, 16] };
        for &length in lengths.iter().chain(&[20_000]) {
            let (plain, pipeline) = (mixed(length), pipeline(codecs));
            let packed = pack(codecs, &plain);
            assert_eq!(pipeline.unpack(&packed, length).map(|unpacked| unpacked.bytes), Ok(plain), "{codecs}");
            if length > 0 {
                assert_eq!(pipeline.unpack(&packed, length - 1), Err(CodecError::TooLarge), "{codecs}");
            }
        }
    }
}

#[test]
fn streams_shrink_data_and_stop_at_their_end() {
    let sized = ["lz4_block", "lzss", "packbits", "lzma"].map(|name| format!("{name} unpacked_size=20000"));
    for codecs in streams().map(str::to_owned).chain(sized) {
        let mut packed = pack(&codecs, &mixed(20_000));
        let length = packed.len();
        assert!(length < 10_000, "{codecs}");
        packed.extend(b"\x11\0\0 and other trailing bytes\x11\0\0");
        let unpacked = pipeline(&codecs).unpack(&packed, LIMIT).unwrap();
        assert_eq!((unpacked.consumed, unpacked.bytes), (length, mixed(20_000)), "{codecs}");
    }
}

#[test]
fn a_stream_cut_anywhere_gives_its_start() {
    let plain = mixed(900);
    for codecs in streams() {
        let (packed, mut longest) = (pack(codecs, &plain), 0);
        for length in 0..packed.len() {
            match pipeline(codecs).unpack(&packed[..length], LIMIT) {
                Err(CodecError::Cut { start, .. }) if plain.starts_with(&start) => longest = longest.max(start.len()),
                other => panic!("{codecs} at {length}: {other:?}"),
            }
        }
        assert!(longest > 0, "{codecs}");
    }
}

#[test]
fn a_changed_byte_never_passes_the_limit() {
    for (codecs, _, packed) in vectors() {
        for (at, bits) in (0..packed.len()).flat_map(|at| [(at, 0xA5), (at, 0x01)]) {
            let mut changed = packed.clone();
            changed[at] ^= bits;
            let result = pipeline(codecs).unpack(&changed, 400);
            assert!(result.map_or(0, |unpacked| unpacked.bytes.len()) <= 400);
        }
    }
}

#[test]
fn known_streams() {
    assert_eq!(unpack("xor key=x01f0", &[1, 2, 3]), [0, 0xF2, 2]);
    assert_eq!(unpack("rol count=1", &[0x81]), [0x03]);
    assert_eq!(unpack("ror count=9", &[0x81]), [0xC0]);
    assert_eq!(unpack("swap16", b"abcd"), b"badc");
    assert_eq!(unpack("swap32", b"abcd"), b"dcba");
    assert_eq!(unpack("lzss fill=0", b"\x01a\xEC\xF2"), b"a\0\0a\0\0");
    assert_eq!(unpack("lz11", b"\x11\x13\x01\0\x40a\x10\0\x10\0"), [b'a'; 0x113]);
}

#[test]
fn lz10_suits_video_memory_unless_the_old_stream_did_not() {
    let near = b"\x10\x08\0\0\x40a\x40\0";
    assert_eq!(pack("lz10", b"bbbbbbbb"), b"\x10\x08\0\0\x20bb\x30\x01");
    assert_eq!(pipeline("lz10").pack(b"bbbbbbbb", near).unwrap(), b"\x10\x08\0\0\x40b\x40\0");
}

#[test]
fn packbits_keeps_to_the_old_rows() {
    assert_eq!(pipeline("packbits").pack(b"cccccc", b"\xFEa\xFEb").unwrap(), b"\xFEc\xFEc");
}

#[test]
fn messages_name_the_codec_and_the_cause() {
    let message = |codecs, packed: &[u8]| pipeline(codecs).unpack(packed, LIMIT).unwrap_err().to_string();
    assert_eq!(
        message("mio0", b"MIO0\xFF\xFF\xFF\xFF\0\0\0\x10\0\0\0\x10"),
        "cannot unpack MIO0 data: it is cut short after 16 bytes"
    );
    assert_eq!(
        message("yay0", &pack("yaz0", b"abc")),
        "cannot unpack Yay0 data: it starts with \"Yaz0\", not \"Yay0\""
    );
    assert_eq!(
        message("yaz0", b"Yaz0\0\0\0\x08\0\0\0\0\0\0\0\0\x80a\x30\x04"),
        "cannot unpack Yaz0 data: a match at unpacked offset 0x1 reaches 5 bytes back, before the start"
    );
    assert_eq!(message("swap32", b"abcde"), "cannot unpack swap32 data: its size, 5, is not a multiple of 4");
    assert_eq!(
        pipeline("lzw bits=2").pack(&[1, 4], &[]).unwrap_err(),
        "cannot pack lzw data: the byte 0x04 does not fit in 2 bits"
    );
}
