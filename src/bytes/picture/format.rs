//! The table of pixel formats.

use ::dds::Format as Dxgi;

use super::PictureError;
use super::channels::Channels;

pub(super) type Rgba = [u8; 4];

#[derive(Copy, Clone)]
pub(super) enum Format {
    /// Pixels of under 8 bits fill each byte from its highest bit.
    Direct(Channels),
    /// Numbers of a palette's entries.
    Indexed {
        bits: u32,
    },
    Compressed(Blocks),
}

/// Compression in blocks of 4x4 pixels.
#[derive(Copy, Clone)]
pub(super) struct Blocks {
    pub(super) size: usize,
    /// The format's tag in a DDS file, if the header that every reader knows has one.
    pub(super) tag: Option<[u8; 4]>,
    /// What the `dds` crate, which compresses, calls it.
    pub(super) dxgi: Dxgi,
    /// Takes a block, the room for its RGBA pixels, and that room's pitch.
    pub(super) decode: fn(&[u8], &mut [u8], usize),
}

impl Blocks {
    pub(super) const SIDE: usize = 4;
}

pub(super) const OPAQUE: u8 = 0xFF;

#[rustfmt::skip]
static COMPRESSED: &[(&[&str], Blocks)] = &[
    (&["DXT1", "BC1", "COMPRESSED_DXT1"], blocks(8, b"DXT1", Dxgi::BC1_UNORM, bcdec_rs::bc1)),
    (&["DXT3", "BC2", "DXT23", "COMPRESSED_DXT23"], blocks(16, b"DXT3", Dxgi::BC2_UNORM, bcdec_rs::bc2)),
    (&["DXT5", "BC3", "DXT45", "COMPRESSED_DXT45"], blocks(16, b"DXT5", Dxgi::BC3_UNORM, bcdec_rs::bc3)),
    (&["BC4", "ATI1"], blocks(8, b"ATI1", Dxgi::BC4_UNORM, bc4)),
    (&["BC5", "ATI2"], blocks(16, b"ATI2", Dxgi::BC5_UNORM, bc5)),
    (&["BC7"], Blocks { size: 16, tag: None, dxgi: Dxgi::BC7_UNORM, decode: bcdec_rs::bc7 }),
];

static INDEXED: &[(&[&str], u32)] = &[(&["CI1"], 1), (&["CI2"], 2), (&["CI4"], 4), (&["CI8"], 8)];

/// Each with its layout for [`Channels::laid_out`].
static DIRECT: &[(&[&str], &str)] = &[
    // A byte to a channel, in the order of the name.
    (&["RGBA8", "RGBA32"], "r8 g8 b8 a8"),
    (&["RGB8"], "r8 g8 b8"),
    (&["BGRA8"], "b8 g8 r8 a8"),
    (&["BGR8"], "b8 g8 r8"),
    (&["BGRX8"], "b8 g8 r8 x8"),
    (&["LA8"], "l8 a8"),
    (&["L8", "I8", "B8"], "l8"),
    // Little-endian floats.
    (&["RGBA16F"], "le a16f b16f g16f r16f"),
    (&["RGBA32F"], "le a32f b32f g32f r32f"),
    // Nintendo 64.
    (&["RGBA16", "R5G5B5A1"], "r5 g5 b5 a1"),
    (&["I4"], "l4"),
    (&["IA1"], "i1"),
    (&["IA4"], "l3 a1"),
    (&["IA8"], "l4 a4"),
    (&["IA16"], "l8 a8"),
    // PlayStation 3. Its depth and normal-map formats hold no colours.
    (&["A1R5G5B5"], "a1 r5 g5 b5"),
    (&["A4R4G4B4"], "a4 r4 g4 b4"),
    (&["A8R8G8B8"], "a8 r8 g8 b8"),
    (&["R5G6B5"], "r5 g6 b5"),
    (&["R6G5B5"], "r6 g5 b5"),
    (&["X1R5G5B5", "D1R5G5B5"], "x1 r5 g5 b5"),
    (&["X8R8G8B8", "D8R8G8B8"], "x8 r8 g8 b8"),
    (&["G8B8"], "g8 b8"),
    (&["R16", "X16"], "l16"),
    (&["G16R16", "Y16_X16"], "r16 g16"),
    (&["R32F", "X32_FLOAT"], "l32f"),
    (&["G16R16F", "Y16_X16_FLOAT"], "g16f r16f"),
    // These two are stored red first, whatever their names suggest.
    (&["A16B16G16R16F", "W16_Z16_Y16_X16_FLOAT"], "r16f g16f b16f a16f"),
    (&["A32B32G32R32F", "W32_Z32_Y32_X32_FLOAT"], "r32f g32f b32f a32f"),
];

impl Format {
    pub(super) fn named(name: &str) -> Result<Format, PictureError> {
        fn find<T: Copy>(table: &[(&[&str], T)], name: &str) -> Option<T> {
            table.iter().find(|(names, _)| names.iter().any(|known| known.eq_ignore_ascii_case(name))).map(|row| row.1)
        }
        (find(COMPRESSED, name).map(Format::Compressed))
            .or_else(|| find(INDEXED, name).map(|bits| Format::Indexed { bits }))
            .or_else(|| {
                find(DIRECT, name).map_or_else(|| Channels::masked(name), Channels::laid_out).map(Format::Direct)
            })
            .ok_or_else(|| PictureError::UnknownFormat(name.to_owned()))
    }

    /// The first name of each format.
    #[cfg(test)]
    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        let compressed = COMPRESSED.iter().map(|row| row.0[0]);
        compressed.chain(INDEXED.iter().map(|row| row.0[0])).chain(DIRECT.iter().map(|row| row.0[0]))
    }
}

const fn blocks(size: usize, tag: &[u8; 4], dxgi: Dxgi, decode: fn(&[u8], &mut [u8], usize)) -> Blocks {
    Blocks { size, tag: Some(*tag), dxgi, decode }
}

fn bc4(block: &[u8], room: &mut [u8], pitch: usize) {
    let mut levels = [0; 16];
    bcdec_rs::bc4(block, &mut levels, Blocks::SIDE, false);
    put_tile(&levels.map(grey), room, pitch);
}

fn bc5(block: &[u8], room: &mut [u8], pitch: usize) {
    let mut pairs = [[0; 2]; 16];
    bcdec_rs::bc5(block, pairs.as_flattened_mut(), 2 * Blocks::SIDE, false);
    put_tile(&pairs.map(|[r, g]| [r, g, 0, OPAQUE]), room, pitch);
}

fn put_tile(tile: &[Rgba], room: &mut [u8], pitch: usize) {
    for (line, pixels) in room.chunks_mut(pitch).zip(tile.chunks(Blocks::SIDE)) {
        line[..size_of_val(pixels)].copy_from_slice(pixels.as_flattened());
    }
}

pub(super) fn grey(level: u8) -> Rgba {
    [level, level, level, OPAQUE]
}

pub(super) fn swap_red_and_blue([r, g, b, a]: [u8; 4]) -> Rgba {
    [b, g, r, a]
}
