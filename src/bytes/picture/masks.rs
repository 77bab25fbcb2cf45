//! Pixel formats that a file describes by a mask for each channel, as BMP and DDS do.

use super::format::{OPAQUE, Rgba, scale};

/// Where red, green, blue and alpha lie in a little-endian pixel.
#[derive(Copy, Clone)]
pub(super) struct Masks([u64; 4]);

impl Masks {
    /// Reads a name such as `LE16_F800_7E0_1F_0`, and gives the bits of a pixel too.
    pub(super) fn named(name: &str) -> Option<(u32, Masks)> {
        let name = name.to_ascii_uppercase();
        let (bits, masks) = name.strip_prefix("LE")?.split_once('_')?;
        let bits = bits.parse().ok().filter(|bits| bits % 8 == 0 && (8..=64).contains(bits))?;
        let masks: Vec<_> = masks.split('_').map(|mask| u64::from_str_radix(mask, 16).ok()).collect::<Option<_>>()?;
        Some((bits, Masks(masks.try_into().ok()?)))
    }

    /// The colour of a pixel whose `bits` were read as one big-endian number.
    pub(super) fn color(self, bits: u32, pixel: u128) -> Rgba {
        let pixel = (pixel << (u128::BITS - bits)).swap_bytes() as u64;
        let [r, g, b, a] = self.0.map(|mask| channel(pixel, mask));
        [r.unwrap_or(0), g.unwrap_or(0), b.unwrap_or(0), a.unwrap_or(OPAQUE)]
    }
}

fn channel(pixel: u64, mask: u64) -> Option<u8> {
    let end = mask.checked_ilog2()? + 1;
    let width = (end - mask.trailing_zeros()).min(16);
    Some(scale(((pixel & mask) >> (end - width)).into(), width))
}
