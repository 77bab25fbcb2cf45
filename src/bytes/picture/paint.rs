//! Puts a file's picture into stored pixels, with all their faces and mip levels.

use std::borrow::Cow;

use super::file::{Level, PictureFile};
use super::format::{Format, Rgba};
use super::loss::Loss;
use super::surface::{Surface, end_of};
use super::{Picture, PictureError, draw, store};

/// No picture is taken to be padded to a multiple of more than this.
const LARGEST_ALIGNMENT: u32 = 4096;
/// A picture that lacks bytes may gain so many for each pixel, which is enough for six faces in any format.
const MOST_BYTES_PER_PIXEL: u128 = 256;

pub(crate) struct Painting {
    pub(crate) data: Vec<u8>,
    /// A sentence for each thing of the file's that the data does not keep.
    pub(crate) losses: Vec<String>,
}

impl Picture<'_> {
    /// Its data with the pixels of `file`, which has its size. Levels that the file lacks are made again below one that
    /// has changed, or with `is_stale` in any case. Data that is too short grows.
    pub(crate) fn painted(&self, file: &PictureFile, is_stale: bool) -> Result<Painting, PictureError> {
        let faces = self.surfaces()?;
        let (needed, pixels) = (end_of(&faces), u128::from(self.width) * u128::from(self.height));
        self.require(needed.saturating_sub(MOST_BYTES_PER_PIXEL * (pixels + u128::from(LARGEST_ALIGNMENT))))?;
        let mut data = self.data.to_vec();
        data.resize(data.len().max(needed as usize), 0);
        let (mut loss, mut has_changed) = (Loss::default(), is_stale);
        for (surfaces, given) in faces.iter().zip(&file.faces) {
            let (mut above, mut is_outdated) = (Cow::Borrowed(&[][..]), is_stale);
            for (level, (start, surface)) in surfaces.iter().enumerate() {
                let room = &mut data[*start as usize..][..surface.used_size() as usize];
                if let Some(given) = given.get(level) {
                    is_outdated |= put(surface, room, given, (level == 0).then_some(&mut loss))?;
                    above = Cow::Borrowed(&given.pixels);
                } else if is_outdated {
                    above = Cow::Owned(halved(&above, &surfaces[level - 1].1, surface));
                    store::pixels(surface, room, &above)?;
                }
            }
            has_changed |= is_outdated;
        }
        if !has_changed && self.check(u64::MAX).is_ok() {
            data.truncate(self.data.len());
        }
        let is_indexed = matches!(faces[0][0].1.format, Format::Indexed { .. });
        let mut losses = Vec::from_iter(loss.describe(if is_indexed { "the picture's palette" } else { self.format }));
        let (own, given) = ((faces.len(), faces[0].len()), (file.faces.len(), file.faces[0].len()));
        let remarks = [
            (file.was_deep, "the file is read with 8 bits to a channel, though it has more".to_owned()),
            (
                given.0 < own.0,
                format!("the file has {} of the picture's {} faces, and the others stay", given.0, own.0),
            ),
            (given.0 > own.0, format!("the picture has room for {} of the file's {} faces", own.0, given.0)),
            (given.1 > own.1, format!("the picture has room for {} of the file's {} mip levels", own.1, given.1)),
        ];
        losses.extend(remarks.into_iter().filter_map(|(holds, remark)| (holds && has_changed).then_some(remark)));
        Ok(Painting { data, losses })
    }

    /// Whether it has all that `file` has.
    pub(crate) fn shows(&self, file: &PictureFile) -> bool {
        let has = |((start, surface), level): (&(u128, Surface), &Level)| {
            self.require(start + surface.used_size()).is_ok() && shows(surface, &self.data[*start as usize..], level)
        };
        let has_all =
            |faces: Vec<Vec<_>>| faces.iter().zip(&file.faces).all(|(own, given)| own.iter().zip(given).all(has));
        (self.width, self.height) == (file.width, file.height) && self.surfaces().is_ok_and(has_all)
    }

    /// The levels that it would have at the size of `file`: all if it has all now, and else as many as it has.
    pub(crate) fn levels_for(&self, file: &PictureFile) -> u32 {
        let most = most_levels(file.width, file.height);
        if self.levels > 1 && self.levels >= most_levels(self.width, self.height) {
            most
        } else {
            self.levels.min(most)
        }
    }

    /// The pitch that it would have at another width, with its rows aligned as they are now.
    pub(crate) fn pitch_for(&self, width: u32) -> Result<u32, PictureError> {
        if self.pitch == 0 {
            return Ok(0);
        }
        let row = |width| Ok(Picture { width, pitch: 0, ..*self }.largest_surface()?.row_bits().div_ceil(8));
        let pitch = row(width)?.next_multiple_of(alignment(row(self.width)?, self.pitch.into()).unwrap_or(1));
        Ok(pitch.try_into().unwrap_or(u32::MAX))
    }

    /// The data of `resized`, which is this picture at the size of `file`. It is padded as this one's is.
    pub(crate) fn painted_as(&self, resized: &Picture, file: &PictureFile) -> Result<Painting, PictureError> {
        let faces = self.surfaces()?;
        if file.faces.len() < faces.len() {
            return Err(PictureError::Invalid(format!(
                "it has {} faces, so a new size needs a DDS with all",
                faces.len()
            )));
        }
        let (start, last) = faces.iter().flatten().last().expect("a picture has a level");
        let (end, length) = (start + last.size(), self.data.len() as u128);
        let rest = self.data.get(end as usize..).unwrap_or_default();
        let alignment = alignment(end, length).filter(|_| length < 2 * end || rest.iter().all(|&byte| byte == 0));
        if alignment.is_none() && rest.iter().any(|&byte| byte != 0) {
            let message = format!("{} more bytes follow its pixels, and may depend on its size", rest.len());
            return Err(PictureError::Invalid(message));
        }
        let mut painting = Picture { data: &[], ..*resized }.painted(file, true)?;
        let (start, last) = resized.surfaces()?.into_iter().flatten().last().expect("a picture has a level");
        let end = start + last.size();
        painting.data.resize(alignment.map_or(end + rest.len() as u128, |step| end.next_multiple_of(step)) as usize, 0);
        Ok(painting)
    }
}

pub(super) fn most_levels(width: u32, height: u32) -> u32 {
    width.max(height).max(1).ilog2() + 1
}

/// The least power of two that pads `size` to `padded`.
fn alignment(size: u128, padded: u128) -> Option<u128> {
    (0..=LARGEST_ALIGNMENT.ilog2()).map(|power| 1 << power).find(|&step| size.next_multiple_of(step) == padded)
}

/// A level's blocks, if they can be stored as they are.
fn own_blocks<'f>(surface: &Surface, level: &Level<'f>) -> Option<&'f [u8]> {
    let (format, bytes) = level.stored?;
    matches!(surface.format, Format::Compressed(blocks) if blocks.dxgi == format).then_some(bytes)
}

fn shows(surface: &Surface, data: &[u8], level: &Level) -> bool {
    match own_blocks(surface, level) {
        Some(blocks) => surface.block_rows(data).flatten().eq(blocks),
        None => draw::pixels(surface, data).is_ok_and(|pixels| pixels == level.pixels),
    }
}

/// Stores a level, and says whether that has changed anything.
fn put(surface: &Surface, room: &mut [u8], level: &Level, loss: Option<&mut Loss>) -> Result<bool, PictureError> {
    if shows(surface, room, level) {
        return Ok(false);
    }
    let before = room.to_vec();
    if let Some(blocks) = own_blocks(surface, level) {
        store::blocks(surface, room, blocks);
    } else {
        store::pixels(surface, room, &level.pixels)?;
        if let Some(loss) = loss {
            loss.add(&level.pixels, &draw::pixels(surface, room)?);
        }
    }
    Ok(before != room)
}

/// The next mip level, by a box filter. Pixels that cannot be seen do not tint those that can.
fn halved(pixels: &[Rgba], from: &Surface, to: &Surface) -> Vec<Rgba> {
    let span = |at: u32, old: u32, new: u32| {
        let [at, old, new] = [at, old, new].map(u64::from);
        (at * old / new) as usize..((at + 1) * old).div_ceil(new) as usize
    };
    let average = |x: u32, y: u32| {
        // The sums of the channels and the number of pixels: of all, and of those that can be seen.
        let (mut all, mut seen) = ([0u32; 5], [0u32; 5]);
        for row in span(y, from.height, to.height) {
            for &[r, g, b, a] in &pixels[row * from.width as usize..][span(x, from.width, to.width)] {
                for (at, level) in [r, g, b, a, 1].into_iter().enumerate() {
                    all[at] += u32::from(level);
                    seen[at] += if a > 0 { level.into() } else { 0 };
                }
            }
        }
        let mean = |sums: [u32; 5], at: usize| ((sums[at] + sums[4] / 2) / sums[4]) as u8;
        let colors = if seen[4] > 0 { seen } else { all };
        [mean(colors, 0), mean(colors, 1), mean(colors, 2), mean(all, 3)]
    };
    (0..to.height).flat_map(|y| (0..to.width).map(move |x| average(x, y))).collect()
}
