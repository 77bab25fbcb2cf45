//! Where red, green, blue and alpha lie in a pixel's bits. One description serves to read a pixel and to write it.

use half::f16;

use super::format::{OPAQUE, Rgba};

const ALPHA: usize = 3;

/// Pixels are taken and given as one big-endian number.
#[derive(Copy, Clone)]
pub(super) struct Channels {
    pub(super) bits: u32,
    is_little_endian: bool,
    /// A grey has the same one for red, green and blue.
    rgba: [Option<Channel>; 4],
}

#[derive(Copy, Clone, PartialEq, Eq)]
struct Channel {
    mask: u128,
    shift: u32,
    width: u32,
    is_float: bool,
}

impl Channels {
    /// Reads a layout such as `le a1 r5 g5 b5`, which names the highest bits first. `l` is a grey, `i` a grey that is
    /// its own alpha, and `x` unused. An `f` after the width makes a float.
    pub(super) fn laid_out(layout: &str) -> Option<Channels> {
        let mut channels = Channels { bits: 0, is_little_endian: layout.starts_with("le "), rgba: [None; 4] };
        for word in layout.trim_start_matches("le ").rsplit(' ') {
            let (letter, size) = word.split_at_checked(1)?;
            let width: u32 = size.trim_end_matches('f').parse().ok()?;
            let places = match letter {
                "l" => 0..3,
                "i" => 0..4,
                _ => "rgba".find(letter).map_or(0..0, |at| at..at + 1),
            };
            channels.rgba[places].fill(Channel::new(((1 << width) - 1) << channels.bits, size.ends_with('f')));
            channels.bits += width;
        }
        Some(channels)
    }

    /// Reads a name such as `LE16_F800_7E0_1F_0`, for a file that has a mask for each channel, as BMP and DDS do.
    pub(super) fn masked(name: &str) -> Option<Channels> {
        let name = name.to_ascii_uppercase();
        let (bits, masks) = name.strip_prefix("LE")?.split_once('_')?;
        let bits = bits.parse().ok().filter(|bits| bits % 8 == 0 && (8..=64).contains(bits))?;
        let channel = |mask| u64::from_str_radix(mask, 16).ok().map(|mask| Channel::new(mask.into(), false));
        let rgba: Vec<_> = masks.split('_').map(channel).collect::<Option<_>>()?;
        Some(Channels { bits, is_little_endian: true, rgba: rgba.try_into().ok()? })
    }

    pub(super) fn color(&self, pixel: u128) -> Rgba {
        let pixel = self.in_order(pixel);
        let level = |at: usize, absent: u8| self.rgba[at].map_or(absent, |channel| channel.level(pixel));
        [level(0, 0), level(1, 0), level(2, 0), level(ALPHA, OPAQUE)]
    }

    /// `pixel` with the nearest to `color`. Unused bits stay, and so does a channel that is right already.
    pub(super) fn recolored(&self, pixel: u128, color: Rgba) -> u128 {
        let is_grey = self.rgba[0].is_some() && self.rgba[0] == self.rgba[1];
        let levels = if is_grey { [luma(color), luma(color), luma(color), color[ALPHA]] } else { color };
        let channels = self.rgba.iter().zip(levels).filter_map(|(channel, level)| Some(((*channel)?, level)));
        // Alpha goes first, so that a grey which shares its bits wins.
        self.in_order(channels.rev().fold(self.in_order(pixel), |pixel, (channel, level)| channel.with(pixel, level)))
    }

    fn in_order(&self, pixel: u128) -> u128 {
        if self.is_little_endian { (pixel << (u128::BITS - self.bits)).swap_bytes() } else { pixel }
    }
}

impl Channel {
    fn new(mask: u128, is_float: bool) -> Option<Channel> {
        let (end, shift) = (mask.checked_ilog2()? + 1, mask.trailing_zeros());
        Some(Channel { mask, shift, width: end - shift, is_float })
    }

    fn level(self, pixel: u128) -> u8 {
        let bits = (pixel & self.mask) >> self.shift;
        // The cast saturates, and makes NaN 0.
        let clamp = |value: f32| (value * 255.0).round() as u8;
        match (self.is_float, self.width) {
            (true, 16) => clamp(f16::from_bits(bits as u16).to_f32()),
            (true, _) => clamp(f32::from_bits(bits as u32)),
            (false, 8) => bits as u8,
            (false, width) => scale(bits >> width.saturating_sub(16), width.min(16)),
        }
    }

    fn with(self, pixel: u128, level: u8) -> u128 {
        let fraction = f32::from(level) / 255.0;
        let bits = match (self.is_float, self.width) {
            _ if self.level(pixel) == level => return pixel,
            (true, 16) => f16::from_f32(fraction).to_bits().into(),
            (true, _) => fraction.to_bits().into(),
            (false, width) => (u128::from(level) * ((1 << width) - 1) + 0x7F) / 0xFF,
        };
        pixel & !self.mask | bits << self.shift & self.mask
    }
}

/// Stretches the lowest `bits` of `pixel`, at most 16, to a byte.
pub(super) fn scale(pixel: u128, bits: u32) -> u8 {
    let most = (1 << bits) - 1;
    (((pixel as u32 & most) * 0xFF + most / 2) / most) as u8
}

/// A colour's brightness, by ITU-R BT.601.
pub(super) fn luma([r, g, b, _]: Rgba) -> u8 {
    ((299 * u32::from(r) + 587 * u32::from(g) + 114 * u32::from(b) + 500) / 1000) as u8
}
