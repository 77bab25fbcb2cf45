//! General-purpose compression, by way of the crates that implement it.

use std::io::{self, Read};

use flate2::{Compression, bufread};
use lz4_flex::block::DecompressError;
use ruzstd::{decoding::StreamingDecoder, encoding::CompressionLevel};

use super::{CodecError, Unpacked, cut_short, damaged};

const LZ4_FRAME_MAGIC: [u8; 4] = [0x04, 0x22, 0x4D, 0x18];
const IN_MEMORY: &str = "packing from memory to memory cannot fail";

pub(super) fn unpack_zlib(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    inflate(packed, limit, |rest, bytes| read_limited(bufread::ZlibDecoder::new(rest), limit, bytes))
}

pub(super) fn unpack_deflate(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    inflate(packed, limit, |rest, bytes| read_limited(bufread::DeflateDecoder::new(rest), limit, bytes))
}

pub(super) fn unpack_gzip(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    inflate(packed, limit, |rest, bytes| read_limited(bufread::GzDecoder::new(rest), limit, bytes))
}

pub(super) fn unpack_zstd(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    read_frame(packed, limit, |input, bytes| {
        let mut stream = StreamingDecoder::new(input).map_err(io::Error::other)?;
        read_limited(&mut stream, limit, bytes)?;
        let frame = stream.into_frame_decoder();
        let stored = frame.get_checksum_from_data();
        if bytes.len() <= limit && stored.is_some() && stored != frame.get_calculated_checksum() {
            return Err(io::Error::other("its checksum does not match"));
        }
        Ok(())
    })
}

/// Unpacks a frame or, where the frame's magic is absent, a raw block that fills `packed`.
pub(super) fn unpack_lz4(packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    if packed.starts_with(&LZ4_FRAME_MAGIC) || LZ4_FRAME_MAGIC.starts_with(packed) {
        return read_frame(packed, limit, |input, bytes| {
            read_limited(lz4_flex::frame::FrameDecoder::new(input), limit, bytes)
        });
    }
    // A raw block does not state its size, so the room grows until the block fits.
    let mut room = packed.len().saturating_mul(4).min(limit);
    loop {
        match lz4_flex::block::decompress(packed, room) {
            Ok(bytes) => {
                return Ok(Unpacked { bytes, consumed: packed.len() });
            }
            Err(DecompressError::OutputTooSmall { .. }) if room < limit => {
                room = room.max(1).saturating_mul(2).min(limit);
            }
            Err(DecompressError::OutputTooSmall { .. }) => return Err(CodecError::TooLarge),
            Err(DecompressError::ExpectedAnotherByte | DecompressError::LiteralOutOfBounds) => {
                return Err(cut_short(packed).after(room));
            }
            Err(error) => return Err(damaged(error).after(room)),
        }
    }
}

pub(super) fn pack_zlib(plain: &[u8]) -> Vec<u8> {
    drain(bufread::ZlibEncoder::new(plain, Compression::best()))
}

pub(super) fn pack_deflate(plain: &[u8]) -> Vec<u8> {
    drain(bufread::DeflateEncoder::new(plain, Compression::best()))
}

pub(super) fn pack_gzip(plain: &[u8]) -> Vec<u8> {
    drain(bufread::GzEncoder::new(plain, Compression::best()))
}

pub(super) fn pack_zstd(plain: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(plain, CompressionLevel::Fastest)
}

/// Packs as a frame.
pub(super) fn pack_lz4(mut plain: &[u8]) -> Vec<u8> {
    let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
    io::copy(&mut plain, &mut encoder).expect(IN_MEMORY);
    encoder.finish().expect(IN_MEMORY)
}

fn drain(mut encoder: impl Read) -> Vec<u8> {
    let mut packed = Vec::new();
    encoder.read_to_end(&mut packed).expect(IN_MEMORY);
    packed
}

/// Reads all that `decoder` gives, or one byte more than `limit`.
fn read_limited(decoder: impl Read, limit: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
    decoder.take((limit as u64).saturating_add(1)).read_to_end(bytes).map(drop)
}

/// Runs a decoder of the deflate family, which reports a missing end by itself.
fn inflate(
    packed: &[u8],
    limit: usize,
    decode: impl FnOnce(&mut &[u8], &mut Vec<u8>) -> io::Result<()>,
) -> Result<Unpacked, CodecError> {
    let (mut rest, mut bytes) = (packed, Vec::new());
    match decode(&mut rest, &mut bytes) {
        Ok(()) if bytes.len() > limit => Err(CodecError::TooLarge),
        Ok(()) => Ok(Unpacked { bytes, consumed: packed.len() - rest.len() }),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(cut_short(packed).after(bytes.len())),
        Err(error) => Err(damaged(error).after(bytes.len())),
    }
}

/// Runs a decoder that asks for exactly the bytes it needs, but may take their absence for the end.
fn read_frame(
    packed: &[u8],
    limit: usize,
    decode: impl FnOnce(&mut Input<'_>, &mut Vec<u8>) -> io::Result<()>,
) -> Result<Unpacked, CodecError> {
    let (mut input, mut bytes) = (Input { rest: packed, ran_out: false }, Vec::new());
    match decode(&mut input, &mut bytes) {
        _ if input.ran_out => Err(cut_short(packed).after(bytes.len())),
        Ok(()) if bytes.len() > limit => Err(CodecError::TooLarge),
        Ok(()) => Ok(Unpacked { bytes, consumed: packed.len() - input.rest.len() }),
        Err(error) => Err(damaged(error).after(bytes.len())),
    }
}

/// Packed bytes that remember a read past their end.
struct Input<'a> {
    rest: &'a [u8],
    ran_out: bool,
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.ran_out |= self.rest.is_empty() && !buffer.is_empty();
        self.rest.read(buffer)
    }
}
