//! `image` fields: a picture's description, gathered from its struct's params.

use crate::bytes::picture::{Order, Picture, PictureError};
use crate::interp::arena::{FaultId, FrameId, Site};
use crate::interp::{Datum, Keep, Machine, Node, Val};
use crate::ir::PICTURE_PARAMS;

impl Machine<'_, '_> {
    /// The picture's node; null where it has no bytes, and an error where they do not fit it.
    /// A pixel format that cannot be drawn is no fault of the data, and passes.
    pub(super) fn checked_picture(&mut self, node: Node, site: &Site) -> Node {
        let Val::Struct(frame) = node.val else { return node };
        self.arena[frame].view = true;
        match self.with_picture(frame, site, |picture| picture.check(u64::MAX)) {
            Ok(None) => Node::bare(Val::Null),
            Ok(Some(Ok(()) | Err(PictureError::UnknownFormat(_)))) => {
                Node { home: node.home, shape: node.shape, ..Node::bare(node.val) }
            }
            Ok(Some(Err(error))) => {
                let fault = self.fault(site, error.to_string());
                self.failed(fault)
            }
            Err(fault) => self.failed(fault),
        }
    }

    /// Lets `work` see the picture that a picture struct describes, if it has bytes.
    pub(crate) fn with_picture<R>(
        &mut self,
        frame: FrameId,
        site: &Site,
        work: impl FnOnce(&Picture) -> R,
    ) -> Result<Option<R>, FaultId> {
        let (data, palette) = (self.picture_key(frame, "data")?, self.picture_key(frame, "palette")?);
        if matches!(data, Datum::Null) {
            return Ok(None);
        }
        let data = self.bytes_of(&data, site)?;
        let palette = if matches!(palette, Datum::Null) { None } else { Some(self.bytes_of(&palette, site)?) };
        let (format, palette_format) =
            (self.picture_word(frame, "format")?, self.picture_word(frame, "palette_format")?);
        let order = match self.picture_word(frame, "order")?.map(|order| order.to_lowercase()).as_deref() {
            None | Some("rows") => Order::Rows,
            Some("bottom_up") => Order::BottomUp,
            Some("morton") => Order::Morton,
            Some(other) => {
                let message =
                    format!("expected `rows`, `bottom_up` or `morton` for the pixels' order, found `{other}`");
                return Err(self.fault(site, message));
            }
        };
        let mut number = |key: &str| match self.picture_key(frame, key)? {
            Datum::Null => Ok(0),
            value => value.number().and_then(|number| u32::try_from(number).ok()).ok_or_else(|| {
                self.mismatch(site, &format!("a number from 0 to {} for the picture's {key}", u32::MAX), &value)
            }),
        };
        Ok(Some(work(&Picture {
            width: number("width")?,
            height: number("height")?,
            format: format.as_deref().unwrap_or("null"),
            order,
            pitch: number("pitch")?,
            palette: palette.as_deref(),
            palette_format: palette_format.as_deref(),
            colors: number("colors")?,
            levels: number("levels")?,
            faces: number("faces")?,
            face_align: number("face_align")?,
            data: &data,
        })))
    }

    fn picture_key(&mut self, frame: FrameId, key: &str) -> Result<Datum, FaultId> {
        let Some(slot) = PICTURE_PARAMS.iter().position(|&param| param == key) else { return Ok(Datum::Null) };
        let node = self.field(frame, slot as u32, Keep::Yes);
        self.need(node).map(|node| self.plain(Datum::Node(node)))
    }

    /// A key that is text, or the name of an enum's value.
    fn picture_word(&mut self, frame: FrameId, key: &str) -> Result<Option<String>, FaultId> {
        let value = self.picture_key(frame, key)?;
        Ok((!matches!(value, Datum::Null)).then(|| self.display(&value)))
    }
}
