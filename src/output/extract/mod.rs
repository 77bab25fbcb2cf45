//! Turns the pictures and the bytes in a value into files. It touches no disk.

mod names;

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

pub(crate) use self::names::{Names, Stem, is_reserved, safe};
use crate::error::DataError;
use crate::value::{Key, Kind, Problems, Value, Walk};

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum PictureFormat {
    Png,
    Dds,
}

/// What to extract, and how.
#[derive(Copy, Clone, Debug)]
pub(crate) struct Extraction {
    pub(crate) format: PictureFormat,
    pub(crate) pictures: bool,
    pub(crate) bytes: bool,
}

/// A picture or some bytes, ready to be written.
pub(crate) struct File<'d> {
    /// The value that it was made from.
    pub(crate) value: Value<'d>,
    /// A relative path of plain names, which no other file of the extraction has in any letter case.
    pub(crate) path: PathBuf,
    pub(crate) content: Cow<'d, [u8]>,
    /// Roughly how much of the work lies before it, from 0 to 1.
    pub(crate) progress: f64,
}

impl Extraction {
    /// The file that a value is, if it is a picture or bytes.
    pub(crate) fn content<'d>(self, value: Value<'d>) -> Option<Result<Cow<'d, [u8]>, DataError>> {
        match value.kind() {
            Kind::Bytes(bytes) if self.bytes => Some(Ok(bytes)),
            Kind::Struct if self.pictures => {
                let max_pixels = value.document.memory.limits.pixels;
                let drawn = value.picture(|picture| match self.format {
                    PictureFormat::Png => picture.png(max_pixels),
                    PictureFormat::Dds => picture.dds(max_pixels),
                })?;
                Some(drawn.map(Cow::Owned).map_err(|error| value.error(error.to_string())))
            }
            _ => None,
        }
    }

    /// Hands each file in `root` to `take`, and gives the errors met. One error spoils only its own file.
    pub(crate) fn each<'d, E>(
        self,
        root: Value<'d>,
        mut take: impl FnMut(File<'d>) -> Result<(), E>,
    ) -> Result<Problems, E> {
        let mut search =
            Search { extraction: self, names: Names::default(), undrawn: Problems::default(), take: &mut take };
        let mut walk = Walk::new(root);
        search.visit(&mut walk, root, &Stem::default(), 0.0..1.0)?;
        let mut problems = walk.finish();
        problems.extend(search.undrawn);
        Ok(problems)
    }

    fn extension(self, value: Value) -> &'static str {
        match (value.kind(), self.format) {
            (Kind::Bytes(_), _) => "bin",
            (_, PictureFormat::Png) => "png",
            (_, PictureFormat::Dds) => "dds",
        }
    }
}

struct Search<'t, 'd, E> {
    extraction: Extraction,
    names: Names,
    undrawn: Problems,
    take: &'t mut dyn FnMut(File<'d>) -> Result<(), E>,
}

impl<'d, E> Search<'_, 'd, E> {
    /// `share` is the part of the whole work that `value` stands for.
    fn visit(&mut self, walk: &mut Walk<'d>, value: Value<'d>, stem: &Stem, share: Range<f64>) -> Result<(), E> {
        match self.extraction.content(value) {
            Some(Ok(content)) if content.is_empty() || value.is_magic() => Ok(()),
            Some(Ok(content)) => {
                let path = self.names.claim(stem, self.extraction.extension(value));
                (self.take)(File { value, path, content, progress: share.start })
            }
            Some(Err(error)) => {
                self.undrawn.add_error(error);
                Ok(())
            }
            None => self.visit_children(walk, value, stem, share),
        }
    }

    fn visit_children(
        &mut self,
        walk: &mut Walk<'d>,
        parent: Value<'d>,
        stem: &Stem,
        share: Range<f64>,
    ) -> Result<(), E> {
        let is_struct = matches!(parent.kind(), Kind::Struct);
        let step = (share.end - share.start) / parent.len().max(1) as f64;
        let mut start = share.start;
        walk.children(parent, |walk, key, child| {
            let share = start..start + step;
            start += if is_struct { 0.0 } else { step };
            let may_hold_files = matches!(child.kind(), Kind::Bytes(_) | Kind::Struct | Kind::Array | Kind::Map);
            if !may_hold_files || child.is_borrowed() {
                return Ok(());
            }
            let stem = match key {
                Key::Name(name) if is_struct => stem.field(name),
                Key::Name(name) => stem.item(name),
                Key::Index(index) => stem.item(&item_name(child).unwrap_or_else(|| index.to_string())),
            };
            self.visit(walk, child, &stem, share)
        })
    }
}

/// An item's own `name`, or else what its array's `key` gives.
pub(crate) fn item_name(item: Value) -> Option<String> {
    match item.get("name").map(|name| name.kind()) {
        Some(Kind::Text(name)) if !name.is_empty() => Some(name.into_owned()),
        _ => item.label(),
    }
}
