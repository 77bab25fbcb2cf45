//! Snappy: a bare block, or the framing format, which starts with a magic.

use super::stream::{Input, Output, Stop, damaged, drain};
use super::{Arguments, Packing};

const MAGIC: &[u8] = b"\xFF\x06\0\0sNaPpY";

pub(super) fn unpack(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    if packed.starts_with(MAGIC) {
        // Nothing marks the last frame.
        return out.read_from(snap::read::FrameDecoder::new(packed)).map(|()| packed.len());
    }
    let mut input = Input::new(packed);
    while input.byte()? & 0x80 != 0 {}
    let (first, size) = (input.position, snap::raw::decompress_len(packed).map_err(invalid)?);
    // The decoder takes only a block that ends with its input, so the elements' lengths are added up first.
    let (mut end, mut length) = (first, 0usize);
    while length < size
        && let Ok(more) = skip_element(&mut input)
    {
        (end, length) = (input.position, length.saturating_add(more));
    }
    if length >= size {
        snap::raw::Decoder::new().decompress(&packed[..end], out.fill(0, size)?).map_err(invalid)?;
        return Ok(end);
    }
    // The whole elements before the cut are a block too, with a size of its own.
    let size = (0..5).map(|group| (length >> (7 * group)) as u8 & 0x7F | if group < 4 { 0x80 } else { 0 });
    let start = Vec::from_iter(size.chain(packed[first..end].iter().copied()));
    snap::raw::Decoder::new().decompress(&start, out.fill(0, length)?).map_err(invalid)?;
    Err(Stop::Cut)
}

/// Moves past literals or a match, and gives how many bytes they stand for.
fn skip_element(input: &mut Input) -> Result<usize, Stop> {
    let tag = usize::from(input.byte()?);
    let (length, follow) = match (tag & 3, tag >> 2) {
        (0, short @ ..60) => (short + 1, short + 1),
        (0, long) => input.little_endian(long - 59)?.checked_add(1).map(|length| (length, length)).ok_or(Stop::Cut)?,
        (1, bits) => (4 + (bits & 7), 1),
        (2, bits) => (bits + 1, 2),
        (_, bits) => (bits + 1, 4),
    };
    input.slice(follow).map(|_| length)
}

fn invalid(error: snap::Error) -> Stop {
    damaged(error.to_string().trim_start_matches("snappy: "))
}

pub(super) fn pack(_: &Arguments, plain: &[u8], old: &[u8]) -> Packing {
    match plain {
        [] if old.starts_with(MAGIC) => Ok(MAGIC.to_vec()),
        _ if old.starts_with(MAGIC) => drain(snap::read::FrameEncoder::new(plain)),
        _ => snap::raw::Encoder::new().compress_vec(plain).map_err(|error| error.to_string()),
    }
}
