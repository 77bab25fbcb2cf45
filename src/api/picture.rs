//! The pictures that a schema's `image` fields describe.

use super::Value;
use crate::bytes::picture::{Picture, PictureError};
use crate::error::Error;

impl Value<'_> {
    /// Its largest level as a PNG file. None unless it is an `image`.
    pub fn png(&self) -> Option<Result<Vec<u8>, Error>> {
        self.drawn(|picture, max_pixels| picture.png(max_pixels))
    }

    /// All its levels and faces as a DDS file, in which DXT blocks stay as they are. None unless it is an `image`.
    pub fn dds(&self) -> Option<Result<Vec<u8>, Error>> {
        self.drawn(|picture, max_pixels| picture.dds(max_pixels))
    }

    fn drawn(&self, draw: fn(&Picture, u64) -> Result<Vec<u8>, PictureError>) -> Option<Result<Vec<u8>, Error>> {
        self.with(|value| {
            let file = value.picture(|picture| draw(picture, value.document.memory.limits.pixels))?;
            Some(file.map_err(|error| value.error(error.to_string()).into()))
        })
    }
}
