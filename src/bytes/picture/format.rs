//! The table of pixel formats.

use half::f16;

use super::PictureError;
use super::masks::Masks;

pub(super) type Rgba = [u8; 4];

/// How a pixel's bits make a colour.
#[derive(Copy, Clone)]
pub(super) enum Color {
    Fixed(fn(u128) -> Rgba),
    Masked { bits: u32, masks: Masks },
}

impl Color {
    /// The colour of a pixel whose bytes were read as one big-endian number.
    pub(super) fn of(self, pixel: u128) -> Rgba {
        match self {
            Color::Fixed(color) => color(pixel),
            Color::Masked { bits, masks } => masks.color(bits, pixel),
        }
    }
}

#[derive(Copy, Clone)]
pub(super) enum Format {
    /// Pixels of under 8 bits fill each byte from its highest bit.
    Direct {
        bits: u32,
        color: Color,
    },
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
    /// Takes a block, the room for its RGBA pixels, and that room's pitch.
    pub(super) decode: fn(&[u8], &mut [u8], usize),
}

impl Blocks {
    pub(super) const SIDE: usize = 4;
}

pub(super) const OPAQUE: u8 = 0xFF;

#[rustfmt::skip]
static FORMATS: &[(&[&str], Format)] = &[
    (&["DXT1", "BC1", "COMPRESSED_DXT1"], blocks(8, b"DXT1", bcdec_rs::bc1)),
    (&["DXT3", "BC2", "DXT23", "COMPRESSED_DXT23"], blocks(16, b"DXT3", bcdec_rs::bc2)),
    (&["DXT5", "BC3", "DXT45", "COMPRESSED_DXT45"], blocks(16, b"DXT5", bcdec_rs::bc3)),
    (&["BC4", "ATI1"], blocks(8, b"ATI1", bc4)),
    (&["BC5", "ATI2"], blocks(16, b"ATI2", bc5)),
    (&["BC7"], Format::Compressed(Blocks { size: 16, tag: None, decode: bcdec_rs::bc7 })),

    // A byte to a channel, in the order of the name.
    (&["RGBA8", "RGBA32"], direct(32, |p| split(p, [8; 4]))),
    (&["RGB8"], direct(24, |p| opaque(split(p, [8; 3])))),
    (&["BGRA8"], direct(32, |p| swap_red_and_blue(split(p, [8; 4])))),
    (&["BGR8"], direct(24, |p| swap_red_and_blue(opaque(split(p, [8; 3]))))),
    (&["BGRX8"], direct(32, |p| swap_red_and_blue(opaque(split(p >> 8, [8; 3]))))),
    (&["LA8"], direct(16, |p| grey_and_alpha(split(p, [8, 8])))),
    (&["L8", "I8", "B8"], direct(8, |p| grey(scale(p, 8)))),

    // Several pixels to a byte, beside those of the Nintendo 64.
    (&["CI1"], Format::Indexed { bits: 1 }),
    (&["CI2"], Format::Indexed { bits: 2 }),

    // Little-endian floats.
    (&["RGBA16F"], direct(64, |p| [64, 80, 96, 112].map(|n| half(p.swap_bytes() >> n)))),
    (&["RGBA32F"], direct(128, |p| [0, 32, 64, 96].map(|n| float(p.swap_bytes() >> n)))),

    // Nintendo 64.
    (&["RGBA16", "R5G5B5A1"], direct(16, |p| split(p, [5, 5, 5, 1]))),
    (&["CI4"], Format::Indexed { bits: 4 }),
    (&["CI8"], Format::Indexed { bits: 8 }),
    (&["I4"], direct(4, |p| grey(scale(p, 4)))),
    (&["IA1"], direct(1, |p| [scale(p, 1); 4])),
    (&["IA4"], direct(4, |p| grey_and_alpha(split(p, [3, 1])))),
    (&["IA8"], direct(8, |p| grey_and_alpha(split(p, [4, 4])))),
    (&["IA16"], direct(16, |p| grey_and_alpha(split(p, [8, 8])))),

    // PlayStation 3. Its depth and normal-map formats hold no colours.
    (&["A1R5G5B5"], direct(16, |p| alpha_first(split(p, [1, 5, 5, 5])))),
    (&["A4R4G4B4"], direct(16, |p| alpha_first(split(p, [4; 4])))),
    (&["A8R8G8B8"], direct(32, |p| alpha_first(split(p, [8; 4])))),
    (&["R5G6B5"], direct(16, |p| opaque(split(p, [5, 6, 5])))),
    (&["R6G5B5"], direct(16, |p| opaque(split(p, [6, 5, 5])))),
    (&["X1R5G5B5", "D1R5G5B5"], direct(16, |p| opaque(split(p, [5; 3])))),
    (&["X8R8G8B8", "D8R8G8B8"], direct(32, |p| opaque(split(p, [8; 3])))),
    (&["G8B8"], direct(16, |p| [0, scale(p >> 8, 8), scale(p, 8), OPAQUE])),
    (&["R16", "X16"], direct(16, |p| grey(scale(p, 16)))),
    (&["G16R16", "Y16_X16"], direct(32, |p| [scale(p >> 16, 16), scale(p, 16), 0, OPAQUE])),
    (&["R32F", "X32_FLOAT"], direct(32, |p| grey(float(p)))),
    (&["G16R16F", "Y16_X16_FLOAT"], direct(32, |p| [half(p), half(p >> 16), 0, OPAQUE])),
    // These two are stored red first, whatever their names suggest.
    (&["A16B16G16R16F", "W16_Z16_Y16_X16_FLOAT"], direct(64, |p| [48, 32, 16, 0].map(|n| half(p >> n)))),
    (&["A32B32G32R32F", "W32_Z32_Y32_X32_FLOAT"], direct(128, |p| [96, 64, 32, 0].map(|n| float(p >> n)))),
];

impl Format {
    pub(super) fn named(name: &str) -> Result<Format, PictureError> {
        FORMATS
            .iter()
            .find(|(names, _)| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
            .map(|&(_, format)| format)
            .or_else(|| {
                Masks::named(name).map(|(bits, masks)| Format::Direct { bits, color: Color::Masked { bits, masks } })
            })
            .ok_or_else(|| PictureError::UnknownFormat(name.to_owned()))
    }
}

const fn direct(bits: u32, color: fn(u128) -> Rgba) -> Format {
    Format::Direct { bits, color: Color::Fixed(color) }
}

const fn blocks(size: usize, tag: &[u8; 4], decode: fn(&[u8], &mut [u8], usize)) -> Format {
    Format::Compressed(Blocks { size, tag: Some(*tag), decode })
}

fn bc4(block: &[u8], room: &mut [u8], pitch: usize) {
    let mut levels = [0; 16];
    bcdec_rs::bc4(block, &mut levels, Blocks::SIDE, false);
    put_tile(&levels.map(grey), room, pitch);
}

fn bc5(block: &[u8], room: &mut [u8], pitch: usize) {
    let mut pairs = [[0; 2]; 16];
    bcdec_rs::bc5(block, pairs.as_flattened_mut(), 2 * Blocks::SIDE, false);
    put_tile(&pairs.map(|[r, g]| opaque([r, g, 0])), room, pitch);
}

fn put_tile(tile: &[Rgba], room: &mut [u8], pitch: usize) {
    for (line, pixels) in room.chunks_mut(pitch).zip(tile.chunks(Blocks::SIDE)) {
        line[..size_of_val(pixels)].copy_from_slice(pixels.as_flattened());
    }
}

/// Stretches the lowest `bits` of `pixel`, at most 16, to a byte.
pub(super) fn scale(pixel: u128, bits: u32) -> u8 {
    let most = (1 << bits) - 1;
    (((pixel as u32 & most) * 0xFF + most / 2) / most) as u8
}

/// Cuts the low bits of `pixel` into channels of the given widths, the highest first.
fn split<const N: usize>(pixel: u128, widths: [u32; N]) -> [u8; N] {
    let mut shift: u32 = widths.iter().sum();
    widths.map(|bits| {
        shift -= bits;
        scale(pixel >> shift, bits)
    })
}

fn float(pixel: u128) -> u8 {
    clamp(f32::from_bits(pixel as u32))
}

fn half(pixel: u128) -> u8 {
    clamp(f16::from_bits(pixel as u16).to_f32())
}

/// Maps 0 to 1 onto a byte. The cast saturates, and makes NaN 0.
fn clamp(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

pub(super) fn grey(level: u8) -> Rgba {
    opaque([level; 3])
}

fn grey_and_alpha([level, alpha]: [u8; 2]) -> Rgba {
    [level, level, level, alpha]
}

fn opaque([r, g, b]: [u8; 3]) -> Rgba {
    [r, g, b, OPAQUE]
}

fn alpha_first([a, r, g, b]: [u8; 4]) -> Rgba {
    [r, g, b, a]
}

pub(super) fn swap_red_and_blue([r, g, b, a]: [u8; 4]) -> Rgba {
    [b, g, r, a]
}
