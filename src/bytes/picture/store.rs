//! Stores rows of RGBA in one surface. A pixel or a block that looks right already keeps its bits.

use ::dds::{ColorFormat, EncodeOptions, Format as Dxgi, ImageView, Size};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::PictureError;
use super::channels::luma;
use super::draw::{self, bit_offsets, load};
use super::format::{Blocks, Format, Rgba, grey};
use super::surface::Surface;
use crate::pool;

const SIDE: usize = Blocks::SIDE;
const TILES_PER_JOB: usize = 512;

type Tile = [Rgba; SIDE * SIDE];

/// `data` must hold the surface's [`Surface::used_size`].
pub(super) fn pixels(surface: &Surface, data: &mut [u8], pixels: &[Rgba]) -> Result<(), PictureError> {
    let usable = usable_colors(surface, data);
    let mut change_each = |bits: u32, change: &mut dyn FnMut(u128, Rgba) -> u128| {
        for (bit, &color) in bit_offsets(surface, bits).zip(pixels) {
            let pixel = change(load(data, bit, bits), color);
            store(data, bit, bits, pixel);
        }
    };
    match surface.format {
        Format::Direct(channels) => change_each(channels.bits, &mut |old, color| channels.recolored(old, color)),
        Format::Indexed { .. } if surface.palette.is_empty() => {
            return Err(PictureError::Invalid("the palette has no colours".to_owned()));
        }
        Format::Indexed { bits } => {
            let mut known: FxHashMap<Rgba, u128> = FxHashMap::default();
            change_each(bits, &mut |old, color| match surface.palette.get(old as usize) {
                Some(&shown) if shown == color => old,
                _ => *known.entry(color).or_insert_with(|| nearest(usable, color)),
            });
        }
        Format::Compressed(blocks) => compress(surface, blocks, data, pixels)?,
    }
    Ok(())
}

/// Stores blocks that are in the surface's own format.
pub(super) fn blocks(surface: &Surface, data: &mut [u8], blocks: &[u8]) {
    let [row, stride] = [surface.row_bits(), surface.stride_bits()].map(|bits| (bits / 8) as usize);
    data.chunks_mut(stride).zip(blocks.chunks(row)).for_each(|(room, blocks)| room[..row].copy_from_slice(blocks));
}

fn store(data: &mut [u8], bit: u64, bits: u32, pixel: u128) {
    let (at, size) = ((bit / 8) as usize, bits as usize / 8);
    if bits < 8 {
        let shift = 8 - bits - (bit % 8) as u32;
        data[at] = data[at] & !(((1 << bits) - 1) << shift) | (pixel as u8) << shift;
    } else {
        data[at..at + size].copy_from_slice(&pixel.to_be_bytes()[size_of::<u128>() - size..]);
    }
}

/// The palette's entries that are known to be colours: those that the schema counts, and those that pixels use.
fn usable_colors<'s>(surface: &'s Surface, data: &[u8]) -> &'s [Rgba] {
    let Format::Indexed { bits } = surface.format else { return &[] };
    let used = bit_offsets(surface, bits).map(|bit| load(data, bit, bits) as usize + 1).max().unwrap_or(0);
    &surface.palette[..used.max(surface.colors).min(surface.palette.len())]
}

/// The index of the palette's nearest entry. Colours count as far as both can be seen, and then to break ties.
fn nearest(palette: &[Rgba], color: Rgba) -> u128 {
    let distance = |entry: &Rgba| {
        let [r, g, b, a] = [0, 1, 2, 3].map(|at| u32::from(entry[at].abs_diff(color[at])).pow(2));
        ((r + g + b) * u32::from(entry[3].min(color[3])) / 0xFF + 3 * a, r + g + b)
    };
    (0..).zip(palette).min_by_key(|(_, entry)| distance(entry)).map_or(0, |(index, _)| index)
}

/// Compresses each tile that has changed, and equal tiles only once.
fn compress(surface: &Surface, blocks: Blocks, data: &mut [u8], pixels: &[Rgba]) -> Result<(), PictureError> {
    let (width, height, stride) = (surface.width as usize, surface.height as usize, surface.stride_bits() as usize / 8);
    let old = draw::pixels(surface, data)?;
    let (mut tiles, mut places) = (IndexSet::<Tile, FxBuildHasher>::default(), Vec::new());
    for (row, column) in (0..height.div_ceil(SIDE)).flat_map(|row| (0..width.div_ceil(SIDE)).map(move |x| (row, x))) {
        // A tile that overhangs repeats the edge.
        let index =
            |at: usize| (row * SIDE + at / SIDE).min(height - 1) * width + (column * SIDE + at % SIDE).min(width - 1);
        let tile: Tile = std::array::from_fn(|at| pixels[index(at)]);
        if tile.iter().enumerate().any(|(at, &pixel)| pixel != old[index(at)]) {
            let tile = if blocks.dxgi == Dxgi::BC4_UNORM { tile.map(luma).map(grey) } else { tile };
            places.push((row * stride + column * blocks.size, tiles.insert_full(tile).0));
        }
    }
    let (tiles, mut compressed) = (Vec::from_iter(tiles), Vec::new());
    let jobs = Vec::from_iter(tiles.chunks(TILES_PER_JOB));
    let take = |part: Result<Vec<u8>, PictureError>| part.map(|part| compressed.extend(part)).map(|()| true);
    pool::in_order(jobs.len() as u64, |job| encode(jobs[job as usize], blocks), take)?;
    for (at, number) in places {
        data[at..at + blocks.size].copy_from_slice(&compressed[number * blocks.size..][..blocks.size]);
    }
    Ok(())
}

/// The tiles are compressed as one column.
fn encode(tiles: &[Tile], blocks: Blocks) -> Result<Vec<u8>, PictureError> {
    let size = Size::new(SIDE as u32, (SIDE * tiles.len()) as u32);
    let column = ImageView::new(tiles.as_flattened().as_flattened(), size, ColorFormat::RGBA_U8);
    let mut bytes = Vec::new();
    ::dds::encode(
        &mut bytes,
        column.expect("the size is that of the tiles"),
        blocks.dxgi,
        None,
        &EncodeOptions::default(),
    )
    .map_err(|error| PictureError::Invalid(format!("cannot compress the picture: {error}")))?;
    Ok(bytes)
}
