//! Why a picture cannot be drawn or painted.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PictureError {
    /// The picture has more pixels than the limit allows.
    TooLarge {
        width: u32,
        height: u32,
        max_pixels: u64,
    },
    UnknownFormat(String),
    TooFewBytes {
        needed: u128,
        found: usize,
    },
    /// The picture's description contradicts itself or its pixels.
    Invalid(String),
}

impl PictureError {
    pub(super) fn check_size(width: u32, height: u32, max_pixels: u64) -> Result<(), PictureError> {
        let is_too_large = u64::from(width) * u64::from(height) > max_pixels;
        if is_too_large { Err(PictureError::TooLarge { width, height, max_pixels }) } else { Ok(()) }
    }
}

impl fmt::Display for PictureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { width, height, max_pixels } => {
                write!(f, "a {width}x{height} picture is over the limit of {max_pixels} pixels")
            }
            Self::UnknownFormat(name) => write!(f, "cannot draw the pixel format `{name}`"),
            Self::TooFewBytes { needed, found } => {
                write!(f, "the picture needs {needed} bytes, but has {found}")
            }
            Self::Invalid(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for PictureError {}
