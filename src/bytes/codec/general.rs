//! bzip2, Brotli, LZO and LZW, by way of the crates that implement them.

use brotli::enc::{BrotliEncoderParams, StandardAlloc};
use brotli::{BrotliResult, BrotliState};
use weezl::{BitOrder, LzwStatus};

use super::members::Member;
use super::stream::{Output, Progress, Stop, damaged, drain};
use super::{Arguments, Packing, Param};

pub(super) struct Bzip2;

impl Member for Bzip2 {
    fn starts(rest: &[u8]) -> bool {
        // The header, then the magic of a block or of the end.
        matches!(rest, [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..])
    }

    fn unpack(packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
        let mut stream = bzip2::Decompress::new(false);
        out.pump(packed, |input, buffer| {
            let before = (stream.total_in(), stream.total_out());
            let status = stream.decompress(input, buffer).map_err(|error| match error {
                bzip2::Error::DataMagic => damaged("it does not start with \"BZh\""),
                _ => damaged("it is damaged, or its checksum does not match"),
            })?;
            let (read, written) = ((stream.total_in() - before.0) as usize, (stream.total_out() - before.1) as usize);
            Ok(Progress { read, written, is_finished: status == bzip2::Status::StreamEnd })
        })
    }

    /// Keeps the size of the blocks.
    fn pack(plain: &[u8], old: &[u8]) -> Packing {
        let level = old.get(3).map_or(9, |digit| digit - b'0');
        drain(bzip2::bufread::BzEncoder::new(plain, bzip2::Compression::new(level.into())))
    }
}

pub(super) fn unpack_brotli(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    let heap = StandardAlloc::default();
    let (mut state, mut total) = (BrotliState::new_strict(heap, heap, heap), 0);
    out.pump(packed, |input, buffer| {
        let (mut available, mut read, mut room, mut written) = (input.len(), 0, buffer.len(), 0);
        let result = brotli::BrotliDecompressStream(
            &mut available,
            &mut read,
            input,
            &mut room,
            &mut written,
            buffer,
            &mut total,
            &mut state,
        );
        match result {
            BrotliResult::ResultFailure => Err(damaged("it is not a valid stream")),
            _ => Ok(Progress { read, written, is_finished: matches!(result, BrotliResult::ResultSuccess) }),
        }
    })
}

/// Keeps the size of the window, which the first bits give (RFC 7932, section 9.1).
pub(super) fn pack_brotli(_: &Arguments, mut plain: &[u8], old: &[u8]) -> Packing {
    let lgwin = match old.first().map(|&bits| (bits & 1, i32::from(bits >> 1 & 7), i32::from(bits >> 4 & 7))) {
        None => 22,
        Some((0, ..)) => 16,
        Some((_, 0, small @ 1..)) => 8 + small,
        Some((_, large, _)) => 17 + large,
    };
    // The last two levels take seconds for each megabyte.
    let quality = if plain.len() <= 1 << 20 { 11 } else { 9 };
    let params = BrotliEncoderParams { quality, lgwin, size_hint: plain.len(), ..Default::default() };
    let mut packed = Vec::new();
    brotli::BrotliCompress(&mut plain, &mut packed, &params).map_err(|error| error.to_string())?;
    Ok(packed)
}

const LZO_END: [u8; 3] = [0x11, 0, 0];

/// LZO1X. The decoder must be given the room, and tells only whether the stream ends before, at or after its input's end.
pub(super) fn unpack_lzo(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    use lzokay::{Error, decompress::decompress};
    let mut buffer = Vec::new();
    let mut result = decompress(packed, &mut buffer);
    while result == Err(Error::OutputOverrun) {
        if buffer.len() == out.room() {
            return Err(Stop::TooLarge);
        }
        buffer.resize(buffer.len().saturating_mul(4).max(1 << 12).min(out.room()), 0);
        result = decompress(packed, &mut buffer);
    }
    let mut consumed = packed.len();
    if result == Err(Error::InputNotConsumed) {
        // No instruction is more than twice as long as what it gives.
        let reach = &packed[..packed.len().min(buffer.len().saturating_mul(2).saturating_add(16))];
        let ends = Vec::from_iter(memchr::memmem::find_iter(reach, &LZO_END).map(|at| at + LZO_END.len()));
        let first = ends.partition_point(|&end| decompress(&packed[..end], &mut buffer) == Err(Error::InputOverrun));
        consumed = ends.get(first).copied().unwrap_or(consumed);
        result = decompress(&packed[..consumed], &mut buffer);
    }
    match result {
        Ok(length) => out.extend(&buffer[..length]).map(|()| consumed),
        Err(Error::InputOverrun) => {
            // What it wrote before the cut is where two runs over unlike buffers agree.
            let mut other = Vec::from_iter(buffer.iter().map(|byte| !byte));
            _ = decompress(packed, &mut other);
            out.extend(&buffer[..buffer.iter().zip(&other).take_while(|(a, b)| a == b).count()])?;
            Err(Stop::Cut)
        }
        Err(Error::LookbehindOverrun) => Err(damaged("a match reaches back before the start")),
        Err(_) => Err(damaged("the mark for its end is not valid")),
    }
}

pub(super) fn pack_lzo(_: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    match plain {
        // The encoder would start with a run of no literals, which is not valid.
        [] => Ok(LZO_END.to_vec()),
        _ => lzokay::compress::compress(plain).map_err(|error| error.to_string()),
    }
}

/// The width of a plain symbol, which GIF calls the minimum code size.
const BITS: Param = Param::number("bits", 2, 8);
const LSB_FIRST: Param = Param::flag("lsb_first");
/// Codes get wider one code early, as in TIFF and PDF.
const EARLY_CHANGE: Param = Param::flag("early_change");
pub(super) const LZW_PARAMS: &[Param] = &[BITS, LSB_FIRST, EARLY_CHANGE];

/// The bit order, the width of a symbol, and whether codes get wider early: TIFF's, or with `lsb_first`, GIF's.
fn lzw_dialect(arguments: &Arguments) -> (BitOrder, u8, bool) {
    let is_lsb_first = arguments.flag(&LSB_FIRST).unwrap_or(false);
    let order = if is_lsb_first { BitOrder::Lsb } else { BitOrder::Msb };
    (order, arguments.number(&BITS).unwrap_or(8) as u8, arguments.flag(&EARLY_CHANGE).unwrap_or(!is_lsb_first))
}

pub(super) fn unpack_lzw(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    use weezl::decode::Decoder;
    let (order, bits, is_early) = lzw_dialect(arguments);
    let run = |packed: &[u8], out: &mut Output| {
        let mut decoder = (if is_early { Decoder::with_tiff_size_switch } else { Decoder::new })(order, bits);
        out.pump(packed, |input, buffer| {
            let (mut read, mut written) = (0, 0);
            loop {
                let step = decoder.decode_bytes(&input[read..], &mut buffer[written..]);
                (read, written) = (read + step.consumed_in, written + step.consumed_out);
                match step.status.map_err(damaged)? {
                    // It has taken a code that gives nothing from the bits that it holds.
                    LzwStatus::Ok if read + written == 0 => {}
                    status => return Ok(Progress { read, written, is_finished: matches!(status, LzwStatus::Done) }),
                }
            }
        })
    };
    // The decoder reads up to a word ahead, so the stream is the shortest start of what it read that still ends.
    let read = run(packed, out)?;
    let lengths = Vec::from_iter(read.saturating_sub(8)..read);
    let too_short = lengths.partition_point(|&length| run(&packed[..length], &mut Output::new(out.len())).is_err());
    Ok(lengths.get(too_short).copied().unwrap_or(read))
}

pub(super) fn pack_lzw(arguments: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    use weezl::encode::Encoder;
    let (order, bits, is_early) = lzw_dialect(arguments);
    if let Some(byte) = plain.iter().find(|&&byte| u32::from(byte) >> bits != 0) {
        return Err(format!("the byte {byte:#04X} does not fit in {bits} bits"));
    }
    let mut encoder = (if is_early { Encoder::with_tiff_size_switch } else { Encoder::new })(order, bits);
    encoder.encode(plain).map_err(|error| error.to_string())
}
