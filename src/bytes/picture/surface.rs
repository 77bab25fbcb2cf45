//! The shape of one mip level of one face.

use super::channels::scale;
use super::format::{self, Blocks, Format, Rgba};
use super::{Order, Picture, PictureError};

/// One level, with a description that was checked. Its sizes are `u128` so as never to overflow.
#[derive(Clone)]
pub(super) struct Surface {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) format: Format,
    pub(super) order: Order,
    /// Empty unless the format is indexed.
    pub(super) palette: Vec<Rgba>,
    /// How many of its first entries are known to be colours.
    pub(super) colors: usize,
    pitch: u32,
}

impl Surface {
    /// The largest level of `picture`.
    pub(super) fn new(picture: &Picture<'_>, format: Format) -> Result<Surface, PictureError> {
        let Picture { width, height, .. } = *picture;
        let invalid = |message| Err(PictureError::Invalid(message));
        if width == 0 || height == 0 {
            return invalid(format!("a {width}x{height} picture has no pixels"));
        }
        let order = match format {
            Format::Compressed(_) if picture.order == Order::BottomUp => {
                return invalid("compressed blocks cannot be in the order `bottom_up`".to_owned());
            }
            Format::Compressed(_) => Order::Rows,
            _ => picture.order,
        };
        if order == Order::Morton && !(width.is_power_of_two() && height.is_power_of_two()) {
            return invalid(format!("Morton order needs sides that are powers of two, not {width}x{height}"));
        }
        let palette = match format {
            Format::Indexed { bits } => palette(picture, bits)?,
            _ => Vec::new(),
        };
        let pitch = if picture.order == Order::Morton { 0 } else { picture.pitch };
        let colors = if picture.colors == 0 { palette.len() } else { picture.colors as usize };
        let surface = Surface { width, height, format, order, palette, colors, pitch };
        let row = surface.row_bits().div_ceil(8);
        if pitch != 0 && u128::from(pitch) < row {
            return invalid(format!("the pitch is {pitch} bytes, but a row takes {row}"));
        }
        Ok(surface)
    }

    /// The mip level that is `level` halvings smaller.
    pub(super) fn level(&self, level: u32) -> Surface {
        let [width, height] = [self.width, self.height].map(|side| (side >> level).max(1));
        Surface { width, height, ..self.clone() }
    }

    /// How many rows of pixels, or of blocks, there are.
    pub(super) fn rows(&self) -> u32 {
        match self.format {
            Format::Compressed(_) => self.height.div_ceil(Blocks::SIDE as u32),
            _ => self.height,
        }
    }

    pub(super) fn row_bits(&self) -> u128 {
        let width = u128::from(self.width);
        match self.format {
            Format::Direct(channels) => width * u128::from(channels.bits),
            Format::Indexed { bits } => width * u128::from(bits),
            Format::Compressed(blocks) => width.div_ceil(Blocks::SIDE as u128) * blocks.size as u128 * 8,
        }
    }

    /// Bits from one row to the next. Without a pitch, a row may start inside a byte.
    pub(super) fn stride_bits(&self) -> u128 {
        self.row_bits().max(u128::from(self.pitch) * 8)
    }

    /// Bytes from this level to the next.
    pub(super) fn size(&self) -> u128 {
        (self.stride_bits() * u128::from(self.rows())).div_ceil(8)
    }

    /// Bytes up to the last pixel: the last row's padding need not be there.
    pub(super) fn used_size(&self) -> u128 {
        (self.stride_bits() * u128::from(self.rows() - 1) + self.row_bits()).div_ceil(8)
    }

    /// The rows of a compressed surface, without their padding.
    pub(super) fn block_rows<'a>(&self, data: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let [row, stride] = [self.row_bits(), self.stride_bits()].map(|bits| (bits / 8) as usize);
        data.chunks(stride).take(self.rows() as usize).map(move |padded| &padded[..row])
    }
}

/// Where the last pixel of a picture's surfaces ends.
pub(super) fn end_of(faces: &[Vec<(u128, Surface)>]) -> u128 {
    faces.iter().flatten().last().map_or(0, |(start, surface)| start + surface.used_size())
}

/// The colours that indexes of `index_bits` can reach.
fn palette(picture: &Picture<'_>, index_bits: u32) -> Result<Vec<Rgba>, PictureError> {
    let indexes = 0..1 << index_bits;
    let Some(bytes) = picture.palette else {
        return Ok(indexes.map(|index| format::grey(scale(index, index_bits))).collect());
    };
    let name = picture.palette_format.unwrap_or("RGBA16");
    match Format::named(name)? {
        Format::Direct(channels) if channels.bits >= 8 => {
            let entries = bytes.chunks_exact(channels.bits as usize / 8).zip(indexes);
            Ok(entries.map(|(entry, _)| channels.color(big_endian(entry))).collect())
        }
        _ => Err(PictureError::Invalid(format!("`{name}` cannot be a palette's format"))),
    }
}

pub(super) fn big_endian(bytes: &[u8]) -> u128 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u128::from(byte))
}
