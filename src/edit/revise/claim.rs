//! Edits that reach the same bytes by several paths: they count once if they agree, and else are refused.

use super::Reviser;
use crate::edit::area::Area;
use crate::edit::draft::Part;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::ValueId;
use crate::edit::write::Wanted;
use crate::error::source::Span;
use crate::interp::{Node, Site, Val};

/// An edit to some bytes, for telling whether another to the same bytes agrees with it.
pub(super) struct Claim {
    pub(super) bytes: Vec<u8>,
    pub(super) owner: Area,
    /// The number, text or bytes that it changes; else absent.
    pub(super) old: Node,
    pub(super) site: Site,
    pub(super) splice: Option<usize>,
}

impl Reviser<'_> {
    /// Notes an edit, and gives the earlier one that is the same, if there is one.
    pub(super) fn claim(&mut self, place: (Area, u32), claim: Claim, span: Option<Span>) -> Result<Option<usize>> {
        let known = self.claims.entry(place).or_default();
        let is_nested = |earlier: &Claim| earlier.owner.contains(claim.owner) || claim.owner.contains(earlier.owner);
        for (index, earlier) in known.iter().enumerate() {
            let is_one_value =
                self.writer.run(|machine| ValueId::of(machine, &earlier.site) == ValueId::of(machine, &claim.site));
            let is_rival = !place.0.is_empty() || is_one_value;
            if earlier.bytes == claim.bytes && (is_rival || is_nested(earlier)) {
                return Ok(Some(index));
            } else if is_rival {
                let [first, second] =
                    [&earlier.site, &claim.site].map(|site| self.writer.run(|machine| machine.path(site)));
                let refusal =
                    Refusal::new(format!("this edit disagrees with that to `{first}`, which is the same value"));
                return Err(refusal.with_help("edit just one of them, or both alike").about(&second).at(span));
            }
        }
        known.push(claim);
        Ok(None)
    }

    /// Drafts a splice for the value at `site`, unless the same one was drafted through another path.
    pub(super) fn splice(
        &mut self,
        area: Area,
        owner: Area,
        parts: Vec<Part>,
        site: &Site,
        wanted: Wanted,
    ) -> Result<()> {
        let draft = &self.writer.draft;
        let mut bytes = Vec::new();
        for part in &parts {
            match part {
                Part::Kept(area) => draft.copy(*area, &mut bytes),
                Part::Bytes(own) => bytes.extend_from_slice(own),
                _ => {}
            }
        }
        let claim =
            Claim { bytes, owner, old: Node::bare(Val::Absent), site: *site, splice: Some(draft.splices.len()) };
        let place = (Area { is_run: false, ..area }, u32::MAX);
        let Some(earlier) = self.claim(place, claim, Some(wanted.span()))? else {
            let spliced = self.writer.draft.splice(area, owner, parts);
            return spliced.map(drop).map_err(|refusal| self.writer.refuse(site, wanted, refusal));
        };
        let Some(first) = self.claims[&place][earlier].splice else { return Ok(()) };
        let first = &mut self.writer.draft.splices[first];
        if first.owner.contains(owner) && (owner.is_run || !first.owner.is_run) {
            first.owner = owner;
        }
        for pair in parts.iter().zip(&first.parts) {
            if let (Part::Kept(twin), Part::Kept(first)) = pair
                && twin.buffer != first.buffer
            {
                self.writer.dropped.insert(twin.buffer, Some(first.buffer));
            }
        }
        Ok(())
    }
}
