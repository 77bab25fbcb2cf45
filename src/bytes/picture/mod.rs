//! Draws stored pixels, and writes them as PNG or DDS.

mod dds;
mod draw;
mod error;
mod format;
mod masks;
mod surface;
#[cfg(test)]
mod tests;

pub(crate) use error::PictureError;
use format::Format;
use surface::Surface;

/// How pixels follow each other. Compressed blocks are always in rows.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Rows,
    /// Rows, from the lowest one up.
    BottomUp,
    /// The bits of a pixel's number alternate between x and y, from x. Ignores the pitch.
    Morton,
}

/// Stored pixels, and all that it takes to read them.
#[derive(Copy, Clone, Debug)]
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
        draw::rgba(&self.largest(max_pixels)?, self.data)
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
        let Self { width, height, .. } = *self;
        if u64::from(width) * u64::from(height) > max_pixels {
            return Err(PictureError::TooLarge { width, height, max_pixels });
        }
        let surface = Surface::new(self, format)?;
        self.require(surface.used_size())?;
        Ok(surface)
    }

    fn require(&self, needed: u128) -> Result<(), PictureError> {
        let found = self.data.len();
        if needed > found as u128 {
            return Err(PictureError::TooFewBytes { needed, found });
        }
        Ok(())
    }
}
