//! Writes DirectDraw Surface files, with the header that every reader knows, and the DX10 one for blocks that need it.

use ::dds::header::DxgiFormat;

use super::format::{Blocks, Format, swap_red_and_blue};
use super::surface::{Surface, end_of};
use super::{Picture, PictureError, draw};

const CUBE_FACES: u32 = 6;

/// The header has capabilities, a height, a width and a pixel format.
const FLAGS_REQUIRED: u32 = 0x1007;
const FLAG_PITCH: u32 = 0x8;
const FLAG_MIP_COUNT: u32 = 0x2_0000;
const FLAG_LINEAR_SIZE: u32 = 0x8_0000;
const PIXELS_TAGGED: u32 = 0x4;
const PIXELS_RGB_AND_ALPHA: u32 = 0x41;
const CAPS_COMPLEX: u32 = 0x8;
const CAPS_TEXTURE: u32 = 0x1000;
const CAPS_MIPMAP: u32 = 0x40_0000;
const CAPS2_WHOLE_CUBE: u32 = 0xFE00;
const DX10_TEXTURE_2D: u32 = 3;
const DX10_CUBE: u32 = 0x4;

pub(super) fn write(picture: &Picture<'_>, largest: Surface) -> Result<Vec<u8>, PictureError> {
    let (levels, faces) = (picture.levels.max(1), picture.faces.max(1));
    if faces != 1 && faces != CUBE_FACES {
        return Err(PictureError::Invalid(format!("a DDS file holds 1 face or 6, not {faces}")));
    }
    let surfaces = picture.surfaces()?;
    picture.require(end_of(&surfaces))?;

    let mut file = header(&largest, levels, faces == CUBE_FACES);
    for (start, surface) in surfaces.into_iter().flatten() {
        let data = &picture.data[start as usize..];
        if let Format::Compressed(_) = surface.format {
            file.extend(surface.block_rows(data).flatten());
        } else {
            file.extend(draw::pixels(&surface, data)?.into_iter().flat_map(swap_red_and_blue));
        }
    }
    Ok(file)
}

fn header(largest: &Surface, levels: u32, cube: bool) -> Vec<u8> {
    let when = |condition: bool, flags: u32| if condition { flags } else { 0 };
    let (size_flag, size, pixel_format) = match largest.format {
        Format::Compressed(Blocks { tag, .. }) => (
            FLAG_LINEAR_SIZE,
            largest.row_bits() / 8 * u128::from(largest.rows()),
            [32, PIXELS_TAGGED, u32::from_le_bytes(tag.unwrap_or(*b"DX10")), 0, 0, 0, 0, 0],
        ),
        _ => (
            FLAG_PITCH,
            u128::from(largest.width) * 4,
            [32, PIXELS_RGB_AND_ALPHA, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000],
        ),
    };
    let flags = FLAGS_REQUIRED | size_flag | when(levels > 1, FLAG_MIP_COUNT);
    let caps = CAPS_TEXTURE | when(levels > 1, CAPS_COMPLEX | CAPS_MIPMAP) | when(cube, CAPS_COMPLEX);
    // Readers work the size out for themselves, and take 0 as not given.
    let size = u32::try_from(size).unwrap_or(0);

    let mut words = vec![u32::from_le_bytes(*b"DDS "), 124, flags];
    words.extend([largest.height, largest.width, size, 0, levels]);
    words.extend([0; 11]);
    words.extend(pixel_format);
    words.extend([caps, when(cube, CAPS2_WHOLE_CUBE), 0, 0, 0]);
    if let Format::Compressed(Blocks { tag: None, dxgi, .. }) = largest.format {
        let format = DxgiFormat::try_from(dxgi).expect("each format of blocks has a number");
        words.extend([format.into(), DX10_TEXTURE_2D, when(cube, DX10_CUBE), 1, 0]);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}
