//! Deflate: bare, and in the wrappers of zlib and gzip.

use std::io;

use flate2::{Compress, Compression, Crc, FlushCompress, Status, bufread};

use super::members::Member;
use super::stream::{Output, Stop, drain};
use super::{Arguments, Packing};

const LARGEST_WINDOW: usize = 1 << 15;

pub(super) fn unpack_raw(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    let mut rest = packed;
    out.read_from(bufread::DeflateDecoder::new(&mut rest))?;
    Ok(packed.len() - rest.len())
}

pub(super) fn pack_raw(_: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    deflate(plain, Compression::best())
}

fn deflate(plain: &[u8], level: Compression) -> Packing {
    drain(bufread::DeflateEncoder::new(plain, level))
}

pub(super) fn unpack_zlib(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    let mut rest = packed;
    out.read_from(bufread::ZlibDecoder::new(&mut rest))?;
    Ok(packed.len() - rest.len())
}

/// Keeps the header, with its window and its level. No reader acts on the level, so all but level 0, which stores
/// the bytes as they are, are packed as tightly as possible: the result may have to fit where the old stream was.
pub(super) fn pack_zlib(_: &Arguments, plain: &[u8], old: &[u8]) -> Packing {
    let (header, is_stored) = match *old {
        [method, flags, block, ..] => ([method, flags], flags >> 6 == 0 && block & 0b110 == 0),
        _ => ([0x78, 0xDA], false),
    };
    let body = match 256 << (header[0] >> 4) {
        _ if is_stored => deflate(plain, Compression::none())?,
        window if window < plain.len().min(LARGEST_WINDOW) => {
            deflate_within(window, plain).map_err(|error| error.to_string())?
        }
        _ => deflate(plain, Compression::best())?,
    };
    Ok([&header[..], &body, &adler2::adler32_slice(plain).to_be_bytes()].concat())
}

/// The encoder's window is fixed, but no match reaches back past a full flush.
fn deflate_within(window: usize, plain: &[u8]) -> io::Result<Vec<u8>> {
    let (mut encoder, mut packed) = (Compress::new(Compression::best(), false), Vec::new());
    let mut buffer = Vec::with_capacity(2 * window + 1024);
    for chunk in plain.chunks(window) {
        let is_last = encoder.total_in() as usize + chunk.len() == plain.len();
        let flush = if is_last { FlushCompress::Finish } else { FlushCompress::Full };
        buffer.clear();
        let status = encoder.compress_vec(chunk, &mut buffer, flush)?;
        debug_assert_eq!(status == Status::StreamEnd, is_last, "the buffer holds any chunk");
        packed.extend_from_slice(&buffer);
    }
    Ok(packed)
}

pub(super) struct Gzip;

impl Member for Gzip {
    fn starts(rest: &[u8]) -> bool {
        rest.starts_with(&[0x1F, 0x8B, 8])
    }

    fn unpack(packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
        let mut rest = packed;
        out.read_from(bufread::GzDecoder::new(&mut rest))?;
        Ok(packed.len() - rest.len())
    }

    /// Keeps the header byte for byte: the name, the time, the comment and the extra field.
    fn pack(plain: &[u8], old: &[u8]) -> Packing {
        const USUAL_HEADER: &[u8] = &[0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 2, 0xFF];
        // A new decoder has read the header, and no more.
        let body = bufread::GzDecoder::new(old).into_inner();
        let header = if old.is_empty() { USUAL_HEADER } else { &old[..old.len() - body.len()] };
        let mut crc = Crc::new();
        crc.update(plain);
        let body = deflate(plain, Compression::best())?;
        let mut packed = [header, &body, &crc.sum().to_le_bytes(), &crc.amount().to_le_bytes()].concat();
        // The extra field of BGZF, the gzip of BAM files, gives the member's own size.
        if let [_, _, _, 4, _, _, _, _, _, _, 6, 0, b'B', b'C', 2, 0, _, _] = header {
            let size = u16::try_from(packed.len() - 1).ok().filter(|_| plain.len() <= 1 << 16);
            packed[16..18].copy_from_slice(&size.ok_or("a BGZF member holds at most 64 KiB")?.to_le_bytes());
        }
        Ok(packed)
    }
}
