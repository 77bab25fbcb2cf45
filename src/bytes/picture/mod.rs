//! Stored pixels: they are drawn and written as PNG or DDS, and painted from such a file.

mod channels;
mod dds;
mod draw;
mod error;
mod file;
mod format;
mod loss;
mod paint;
mod store;
mod surface;
#[cfg(test)]
mod tests;

pub(crate) use error::PictureError;
pub(crate) use file::PictureFile;
use format::Format;
use surface::Surface;

/// How pixels follow each other. Compressed blocks are always in rows.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Order {
    Rows,
    /// Rows, from the lowest one up.
    BottomUp,
    /// The bits of a pixel's number alternate between x and y, from x. Ignores the pitch.
    Morton,
}

/// Stored pixels, and all that it takes to read them.
#[derive(Copy, Clone, Debug, Hash)]
pub(crate) struct Picture<'a> {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// A pixel format's name, in any letter case.
    pub(crate) format: &'a str,
    pub(crate) order: Order,
    /// Bytes from one row of pixels or blocks to the next, in every level; 0 for no padding.
    pub(crate) pitch: u32,
    /// The colours of an indexed format. Without them, indexes are drawn as greys.
    pub(crate) palette: Option<&'a [u8]>,
    /// RGBA16 if absent.
    pub(crate) palette_format: Option<&'a str>,
    /// How many of the palette's entries are colours, where other data follows them; 0 for all.
    pub(crate) colors: u32,
    /// Mip levels in each face, largest first; 0 counts as 1.
    pub(crate) levels: u32,
    /// 6 for a cube; 0 counts as 1.
    pub(crate) faces: u32,
    /// Each face starts on a multiple of this; 0 counts as 1.
    pub(crate) face_align: u32,
    pub(crate) data: &'a [u8],
}

impl Picture<'_> {
    /// Checks the largest level of the first face, without reading a pixel.
    pub(crate) fn check(&self, max_pixels: u64) -> Result<(), PictureError> {
        self.largest(max_pixels).map(drop)
    }

    /// The largest level of the first face, in rows of 8-bit R, G, B and A.
    pub(crate) fn rgba(&self, max_pixels: u64) -> Result<Vec<u8>, PictureError> {
        Ok(draw::pixels(&self.largest(max_pixels)?, self.data)?.into_flattened())
    }

    /// [`Picture::rgba`] as a PNG file.
    pub(crate) fn png(&self, max_pixels: u64) -> Result<Vec<u8>, PictureError> {
        let rgba = self.rgba(max_pixels)?;
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_depth(png::BitDepth::Eight);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&rgba)?;
            writer.finish()
        });
        written.map_err(|error| PictureError::Invalid(format!("cannot write a PNG: {error}")))?;
        Ok(file)
    }

    /// Every level of every face as a DDS file. DXT blocks are kept; other pixels become 32-bit.
    pub(crate) fn dds(&self, max_pixels: u64) -> Result<Vec<u8>, PictureError> {
        dds::write(self, self.largest(max_pixels)?)
    }

    fn largest(&self, max_pixels: u64) -> Result<Surface, PictureError> {
        let format = Format::named(self.format)?;
        PictureError::check_size(self.width, self.height, max_pixels)?;
        let surface = Surface::new(self, format)?;
        self.require(surface.used_size())?;
        Ok(surface)
    }

    fn largest_surface(&self) -> Result<Surface, PictureError> {
        Surface::new(self, Format::named(self.format)?)
    }

    /// The levels of each face, with their offsets in the data, which may be too short for them.
    fn surfaces(&self) -> Result<Vec<Vec<(u128, Surface)>>, PictureError> {
        const MOST_FACES: u32 = 2048;
        let (largest, Self { width, height, .. }) = (self.largest_surface()?, *self);
        let (levels, faces, most) = (self.levels.max(1), self.faces.max(1), paint::most_levels(width, height));
        if levels > most {
            let message = format!("a {width}x{height} picture has at most {most} mip levels, not {levels}");
            return Err(PictureError::Invalid(message));
        } else if faces > MOST_FACES {
            return Err(PictureError::Invalid(format!("a picture has at most {MOST_FACES} faces, not {faces}")));
        }
        let mut at = 0u128;
        let mut place = |level: u32| {
            let start = if level == 0 { at.next_multiple_of(self.face_align.max(1).into()) } else { at };
            let surface = largest.level(level);
            at = start + surface.size();
            (start, surface)
        };
        Ok((0..faces).map(|_| (0..levels).map(&mut place).collect()).collect())
    }

    fn require(&self, needed: u128) -> Result<(), PictureError> {
        let found = self.data.len();
        if needed > found as u128 {
            return Err(PictureError::TooFewBytes { needed, found });
        }
        Ok(())
    }
}
