//! Reads the PNG and DDS files that go into pictures.

use std::io::Cursor;

use ::dds::header::{Header, ParseOptions};
use ::dds::{ColorFormat, DataLayout, DataRegion, Format as Dxgi, ImageViewMut, Precision, Texture};

use super::PictureError;
use super::format::{OPAQUE, Rgba, grey};

pub(crate) struct PictureFile<'f> {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// The mip levels of each face, largest first. There is at least one of each.
    pub(super) faces: Vec<Vec<Level<'f>>>,
    /// Its channels had more than 8 bits.
    pub(super) was_deep: bool,
}

pub(super) struct Level<'f> {
    pub(super) pixels: Vec<Rgba>,
    /// Its bytes in a DDS file.
    pub(super) stored: Option<(Dxgi, &'f [u8])>,
}

impl<'f> PictureFile<'f> {
    pub(crate) fn read(bytes: &'f [u8], max_pixels: u64) -> Result<Self, PictureError> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => png(bytes, max_pixels),
            [b'D', b'D', b'S', b' ', ..] => dds(bytes, max_pixels),
            _ => Err(PictureError::Invalid("the file is neither a PNG nor a DDS".to_owned())),
        }
    }
}

fn unreadable(kind: &str, why: impl std::fmt::Display) -> PictureError {
    PictureError::Invalid(format!("cannot read the {kind} file: {why}"))
}

fn png(bytes: &[u8], max_pixels: u64) -> Result<PictureFile<'static>, PictureError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(|error| unreadable("PNG", error))?;
    let ((width, height), was_deep) = (reader.info().size(), reader.info().bit_depth == png::BitDepth::Sixteen);
    PictureError::check_size(width, height, max_pixels)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or_else(|| unreadable("PNG", "it is too large"))?];
    let frame = reader.next_frame(&mut samples).map_err(|error| unreadable("PNG", error))?;
    if (frame.width, frame.height) != (width, height) {
        return Err(unreadable("PNG", "its first frame is not the whole picture"));
    }
    let color = |pixel: &[u8]| match *pixel {
        [r, g, b, a] => [r, g, b, a],
        [r, g, b] => [r, g, b, OPAQUE],
        [level, alpha] => [level, level, level, alpha],
        _ => grey(pixel[0]),
    };
    let pixels = samples.chunks_exact(frame.color_type.samples()).map(color).collect();
    Ok(PictureFile { width, height, faces: vec![vec![Level { pixels, stored: None }]], was_deep })
}

fn dds(bytes: &[u8], max_pixels: u64) -> Result<PictureFile<'_>, PictureError> {
    let failed = |error: ::dds::DecodingError| unreadable("DDS", error);
    let mut data = bytes;
    let header = Header::read(&mut data, &ParseOptions::new_permissive(Some(bytes.len() as u64)));
    let header = header.map_err(|error| failed(error.into()))?;
    let format = Dxgi::from_header(&header).map_err(|error| failed(error.into()))?;
    let layout = DataLayout::from_header(&header).map_err(failed)?;
    let ::dds::Size { width, height } = layout.main_size();
    PictureError::check_size(width, height, max_pixels)?;
    if layout.data_len() > data.len() as u64 {
        return Err(unreadable("DDS", format!("its pixels need {} bytes, but have {}", layout.data_len(), data.len())));
    }
    let textures = match layout {
        DataLayout::Texture(texture) => vec![texture],
        DataLayout::TextureArray(faces) if [1, 6].contains(&faces.len()) => faces.iter().collect(),
        _ => return Err(unreadable("DDS", "it has several layers, and is not one cube")),
    };
    let level = |surface: ::dds::SurfaceDescriptor| {
        let stored = &data[surface.data_offset() as usize..surface.data_end() as usize];
        let mut pixels = vec![[0; 4]; surface.width() as usize * surface.height() as usize];
        let room = ImageViewMut::new(pixels.as_flattened_mut(), surface.size(), ColorFormat::RGBA_U8);
        let room = room.ok_or_else(|| unreadable("DDS", "it is too large"))?;
        ::dds::decode(&mut { stored }, room, format, &Default::default()).map_err(failed)?;
        Ok(Level { pixels, stored: Some((format, stored)) })
    };
    let faces = textures.iter().map(|face: &Texture| face.iter_mips().map(level).collect());
    let was_deep = format.precision() != Precision::U8;
    Ok(PictureFile { width, height, faces: faces.collect::<Result<_, _>>()?, was_deep })
}
