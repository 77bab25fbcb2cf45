//! Moving along a fragment, and putting bytes on it.

use super::Writer;
use crate::edit::area::Area;
use crate::edit::refusal::Result;
use crate::edit::shapes::fill_at;
use crate::interp::{FrameId, Site};

impl Writer<'_> {
    pub(in crate::edit) fn cursor(&self, site: &Site) -> Area {
        let stream = self.run(|machine| machine.stream(site.stream));
        Area::new(stream.buffer, stream.position, stream.position)
    }

    /// Where the struct of a site starts. A fragment of its own starts where the struct does.
    pub(super) fn struct_start(&self, site: &Site) -> u64 {
        let holder = (site.frame != FrameId::NONE).then(|| self.run(|machine| Area::of_frame(machine, site.frame)));
        holder.filter(|holder| holder.buffer == self.cursor(site).buffer).map_or(0, |holder| holder.start)
    }

    pub(super) fn seek(&mut self, site: &Site, position: u64) -> Result<()> {
        self.draft.extend(self.cursor(site).buffer, position)?;
        self.run(|machine| {
            let stream = machine.stream_mut(site.stream);
            (stream.position, stream.spare_bits, stream.end) = (position, 0, stream.end.max(position));
        });
        Ok(())
    }

    pub(super) fn skip(&mut self, site: &Site, length: u64) -> Result<Area> {
        let here = self.cursor(site);
        let area = here.part(here.start, here.start.saturating_add(length));
        self.seek(site, area.end).map(|()| area)
    }

    pub(super) fn align(&mut self, site: &Site, origin: u64, align: u64) -> Result<()> {
        let distance = self.cursor(site).start.saturating_sub(origin);
        self.pad_to(site, origin + distance.next_multiple_of(align.max(1)))
    }

    pub(super) fn put(&mut self, site: &Site, bytes: &[u8]) -> Result<Area> {
        let area = self.skip(site, bytes.len() as u64)?;
        self.lay(area, bytes).map(|()| area)
    }

    /// Puts a value's bytes in their place.
    pub(super) fn lay(&mut self, area: Area, bytes: &[u8]) -> Result<()> {
        let has_fills = self.program.has_inner_fills || self.program.units.iter().any(|unit| unit.fill != 0);
        self.laid.extend(has_fills.then_some(area));
        self.draft.lay(area, bytes)
    }

    /// Moves to a position. Any bytes that it passes are padding.
    pub(super) fn pad_to(&mut self, site: &Site, position: u64) -> Result<()> {
        let here = self.cursor(site);
        self.seek(site, position)?;
        if position > here.start {
            let fill = self.run(|machine| fill_at(machine, site));
            self.padding.extend((fill != 0).then_some((here.part(here.start, position), fill)));
        }
        Ok(())
    }
}
