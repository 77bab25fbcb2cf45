//! Zstandard frames (RFC 8878).

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::Packing;
use super::members::{Member, skippable_frame};
use super::stream::{Input, Output, Stop, damaged};

const MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];
// The bits of a frame's descriptor.
const SIZE_WIDTH: u8 = 0xC0;
const SINGLE_SEGMENT: u8 = 0x20;
const CHECKSUM: u8 = 0x04;

pub(super) struct Zstd;

impl Member for Zstd {
    fn starts(rest: &[u8]) -> bool {
        rest.starts_with(&MAGIC)
    }

    fn filler(rest: &[u8]) -> Option<Result<usize, Stop>> {
        skippable_frame(rest)
    }

    fn unpack(packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
        /// An empty last block, and room for a checksum.
        const EARLY_END: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
        let (mut input, mut frame, start) = (Input::new(packed), FrameDecoder::new(), out.len());
        frame.init(&mut input).map_err(|error| if input.ran_out { Stop::Cut } else { damaged(error) })?;
        loop {
            let is_finished = frame.decode_blocks(&mut input, BlockDecodingStrategy::UptoBlocks(1));
            if input.ran_out {
                // The decoder holds back a window of its output until the frame ends.
                _ = frame.decode_blocks(EARLY_END, BlockDecodingStrategy::All);
                out.read_from(&mut frame)?;
                return Err(Stop::Cut);
            }
            let is_finished = is_finished.map_err(damaged)?;
            out.read_from(&mut frame)?;
            if is_finished {
                break;
            }
        }
        if frame.get_checksum_from_data().is_some_and(|stored| Some(stored) != frame.get_calculated_checksum()) {
            return Err(damaged("its checksum does not match"));
        }
        match (frame.content_size(), (out.len() - start) as u64) {
            (stated, found) if packed[4] & (SIZE_WIDTH | SINGLE_SEGMENT) != 0 && stated != found => {
                Err(damaged(format!("its header gives a size of {stated} bytes, and it holds {found}")))
            }
            _ => Ok(input.position),
        }
    }

    /// The encoder always writes a checksum and never the content's size, so the header is made here.
    fn pack(plain: &[u8], old: &[u8]) -> Packing {
        let flags = old.get(4).map_or(SINGLE_SEGMENT | CHECKSUM, |old| old & (SIZE_WIDTH | SINGLE_SEGMENT | CHECKSUM));
        let mut frame = compress_to_vec(plain, CompressionLevel::Fastest);
        // No block may be larger than its window, which for a single segment is the content.
        if frame.len() > plain.len() {
            frame = compress_to_vec(plain, CompressionLevel::Uncompressed);
        }
        let (own_window, blocks) = (frame[5], &frame[6..frame.len() - if flags & CHECKSUM == 0 { 4 } else { 0 }]);
        let size = plain.len() as u64;
        // A reader holds a single segment in memory, and may refuse one of more than 8 MiB.
        let is_single = flags & SINGLE_SEGMENT != 0 && size <= 8 << 20;
        let (width, size) = match size {
            _ if flags & (SIZE_WIDTH | SINGLE_SEGMENT) == 0 => (0, Vec::new()),
            0..=0xFF if is_single => (0, vec![size as u8]),
            0x100..=0x1_00FF => (1, ((size - 0x100) as u16).to_le_bytes().to_vec()),
            0..=0xFFFF_FFFF => (2, (size as u32).to_le_bytes().to_vec()),
            _ => (3, size.to_le_bytes().to_vec()),
        };
        let mut header = vec![width << 6 | if is_single { SINGLE_SEGMENT } else { 0 } | flags & CHECKSUM];
        if !is_single {
            let suffices = |window: &u8| *window >= own_window || 1024 << (window >> 3) >= plain.len();
            let old_window = old.get(5).copied().filter(|_| flags & SINGLE_SEGMENT == 0);
            header.push(old_window.filter(suffices).unwrap_or(own_window));
        }
        Ok([&MAGIC[..], &header, &size, blocks].concat())
    }
}
