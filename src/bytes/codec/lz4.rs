//! LZ4: bare blocks, and frames of them.

use std::io::Write;

use lz4_flex::frame::{BlockMode, BlockSize, FrameDecoder, FrameEncoder, FrameInfo};

use super::members::{self, Member, skippable_frame};
use super::stream::{Input, Output, Stop, damaged};
use super::{Arguments, Packing, UNPACKED_SIZE};

const MAGIC: [u8; 4] = [0x04, 0x22, 0x4D, 0x18];
/// The frame that Linux kernels still use: blocks of 8 MiB, each after its size, with no mark for the end.
const LEGACY_MAGIC: [u8; 4] = [0x02, 0x21, 0x4C, 0x18];
const LEGACY_BLOCK: usize = 8 << 20;

/// No block starts with either magic, since it would have a match and no bytes to copy.
fn is_framed(packed: &[u8]) -> bool {
    Frame::starts(packed) || MAGIC.starts_with(packed) || Frame::filler(packed).is_some()
}

pub(super) fn unpack_either(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    (if is_framed(packed) { members::unpack::<Frame> } else { unpack_block })(arguments, packed, out)
}

pub(super) fn pack_either(arguments: &Arguments, plain: &[u8], old: &[u8]) -> Packing {
    (if is_framed(old) { members::pack::<Frame> } else { pack_block })(arguments, plain, old)
}

pub(super) fn unpack_block(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    block(packed, arguments.number(&UNPACKED_SIZE), out)
}

pub(super) fn pack_block(_: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    Ok(lz4_flex::block::compress(plain))
}

/// A block ends with its input, or else when it has given `size` bytes.
fn block(packed: &[u8], size: Option<usize>, out: &mut Output) -> Result<usize, Stop> {
    let mut whole = (0, 0);
    let measured = measure(packed, size, &mut whole);
    let (consumed, length) = whole;
    if consumed > 0 {
        lz4_flex::block::decompress_into(&packed[..consumed], out.fill(0, length)?).map_err(damaged)?;
    }
    measured.map(|()| consumed)
}

/// Adds up the lengths of a block's sequences, since the decoder must be told both of its sizes.
/// `whole` is kept at the packed and the plain size after the last literals, where a block may end.
fn measure(packed: &[u8], size: Option<usize>, whole: &mut (usize, usize)) -> Result<(), Stop> {
    fn length(input: &mut Input, nibble: u8) -> Result<usize, Stop> {
        let (mut length, mut goes_on) = (usize::from(nibble), nibble == 15);
        while goes_on {
            let byte = input.byte()?;
            (length, goes_on) = (length.saturating_add(byte.into()), byte == 255);
        }
        Ok(length)
    }
    let (mut input, mut total) = (Input::new(packed), 0usize);
    loop {
        let token = input.byte()?;
        let literals = length(&mut input, token >> 4)?;
        total = total.saturating_add(input.slice(literals)?.len());
        *whole = (input.position, total);
        match size {
            Some(size) if total > size => return Err(damaged(format!("it holds more than its {size} bytes"))),
            Some(size) if total == size => return Ok(()),
            None if input.rest().is_empty() => return Ok(()),
            _ => input.slice(2)?,
        };
        total = total.saturating_add(length(&mut input, token & 15)?).saturating_add(4);
    }
}

pub(super) struct Frame;

impl Member for Frame {
    fn starts(rest: &[u8]) -> bool {
        rest.starts_with(&MAGIC) || rest.starts_with(&LEGACY_MAGIC)
    }

    fn filler(rest: &[u8]) -> Option<Result<usize, Stop>> {
        skippable_frame(rest)
    }

    fn unpack(packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
        let mut input = Input::new(packed);
        if packed.starts_with(&LEGACY_MAGIC) {
            input.slice(LEGACY_MAGIC.len())?;
            // Four last bytes are no block: a kernel's build puts the unpacked size there.
            while input.rest().len() > 4 && !Frame::starts(input.rest()) && Frame::filler(input.rest()).is_none() {
                let length = input.little_endian(4)?;
                if length == 0 || length > lz4_flex::block::get_maximum_output_size(LEGACY_BLOCK) {
                    return Ok(input.position - 4);
                }
                block(input.slice(length)?, None, out)?;
            }
            return Ok(input.position);
        }
        match out.read_from(FrameDecoder::new(&mut input)) {
            Ok(()) | Err(Stop::Damaged(_)) if input.ran_out => Err(Stop::Cut),
            result => result.map(|()| input.position),
        }
    }

    fn pack(plain: &[u8], old: &[u8]) -> Packing {
        if old.starts_with(&LEGACY_MAGIC) {
            let blocks = plain.chunks(LEGACY_BLOCK).map(lz4_flex::block::compress);
            let sized = blocks.flat_map(|block| (block.len() as u32).to_le_bytes().into_iter().chain(block));
            return Ok(LEGACY_MAGIC.into_iter().chain(sized).collect());
        }
        let mut info = FrameInfo::new();
        if let [_, _, _, _, flags, block_size, ..] = *old {
            let sizes = [BlockSize::Max64KB, BlockSize::Max256KB, BlockSize::Max1MB, BlockSize::Max4MB];
            info = info
                .block_size(sizes[usize::from(block_size >> 4 & 3)])
                .block_mode(if flags & 0x20 == 0 { BlockMode::Linked } else { BlockMode::Independent })
                .block_checksums(flags & 0x10 != 0)
                .content_size((flags & 0x08 != 0).then_some(plain.len() as u64))
                .content_checksum(flags & 0x04 != 0);
        }
        let mut encoder = FrameEncoder::with_frame_info(info, Vec::new());
        encoder.write_all(plain).map_err(|error| error.to_string())?;
        encoder.finish().map_err(|error| error.to_string())
    }
}
