//! Turns one surface into rows of RGBA.

use super::format::{Blocks, Format, Rgba};
use super::surface::{Surface, big_endian};
use super::{Order, PictureError};

/// `data` must hold the surface's [`Surface::used_size`].
pub(super) fn pixels(surface: &Surface, data: &[u8]) -> Result<Vec<Rgba>, PictureError> {
    let stored = |bits: u32| bit_offsets(surface, bits).map(move |bit| load(data, bit, bits));
    match surface.format {
        Format::Compressed(blocks) => Ok(decompress(surface, blocks, data)),
        Format::Direct(channels) => Ok(stored(channels.bits).map(|pixel| channels.color(pixel)).collect()),
        Format::Indexed { bits } => {
            stored(bits).enumerate().map(|(number, index)| look_up(surface, number, index as usize)).collect()
        }
    }
}

fn look_up(surface: &Surface, number: usize, index: usize) -> Result<Rgba, PictureError> {
    surface.palette.get(index).copied().ok_or_else(|| {
        let (width, colors) = (surface.width as usize, surface.palette.len());
        let (x, y) = (number % width, number / width);
        PictureError::Invalid(format!("the pixel at ({x}, {y}) has index {index}, but the palette's size is {colors}"))
    })
}

/// The bit at which each pixel starts, from the top left in rows.
pub(super) fn bit_offsets(surface: &Surface, bits: u32) -> impl Iterator<Item = u64> {
    let Surface { width, height, order, .. } = *surface;
    let (bits, stride) = (u64::from(bits), surface.stride_bits() as u64);
    let shared_bits = width.min(height).ilog2();
    let places = (0..u64::from(height)).flat_map(move |y| (0..u64::from(width)).map(move |x| (x, y)));
    places.map(move |(x, y)| match order {
        Order::Rows => y * stride + x * bits,
        Order::BottomUp => (u64::from(height) - 1 - y) * stride + x * bits,
        Order::Morton => morton(x, y, shared_bits) * bits,
    })
}

pub(super) fn load(data: &[u8], bit: u64, bits: u32) -> u128 {
    let at = (bit / 8) as usize;
    if bits < 8 {
        u128::from(data[at] << (bit % 8) >> (8 - bits))
    } else {
        big_endian(&data[at..at + bits as usize / 8])
    }
}

/// Interleaves the `shared_bits` that both sides have; the longer side's other bits go on top.
fn morton(x: u64, y: u64, shared_bits: u32) -> u64 {
    let top = (x | y) >> shared_bits;
    (0..shared_bits).rev().fold(top, |number, bit| number << 2 | (y >> bit & 1) << 1 | x >> bit & 1)
}

fn decompress(surface: &Surface, blocks: Blocks, data: &[u8]) -> Vec<Rgba> {
    const SIDE: usize = Blocks::SIDE;
    let width = surface.width as usize;
    let mut pixels = vec![[0; 4]; width * surface.height as usize];
    let mut tile = [[0; 4]; SIDE * SIDE];
    for (band, row) in pixels.chunks_mut(width * SIDE).zip(surface.block_rows(data)) {
        for (left, block) in (0..width).step_by(SIDE).zip(row.chunks_exact(blocks.size)) {
            (blocks.decode)(block, tile.as_flattened_mut(), SIDE * size_of::<Rgba>());
            let visible = SIDE.min(width - left);
            for (line, tile_line) in band.chunks_mut(width).zip(tile.chunks(SIDE)) {
                line[left..left + visible].copy_from_slice(&tile_line[..visible]);
            }
        }
    }
    pixels
}
