//! Lays out the targets of pointers and `at`s in new data: first those with an offset, then the others in turn.

use indexmap::IndexMap;

use super::Writer;
use crate::edit::area::Area;
use crate::edit::draft::{Part, is_fragment};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::solve::{Constraint, Gap, Placement, Term};
use crate::interp::{BufferId, Node, Site, StreamId};

/// Hidden bytes of no known length, which are made of the values that lie `in` them.
#[derive(Default)]
pub(super) struct Pool {
    placements: Vec<Placement>,
    /// What to say if it gets no values.
    pub(super) lack: Option<Refusal>,
}

impl<'a> Writer<'a> {
    /// Lets `work` write some data of its own from `start` on, and adds all that points into it.
    pub(super) fn enclose(
        &mut self,
        start: Area,
        work: impl FnOnce(&mut Self, StreamId) -> Result<Node>,
    ) -> Result<(Node, Area)> {
        let stream = self.run(|machine| machine.new_stream(start.buffer, start.start, start.start));
        self.open.insert(stream, Vec::new());
        let earlier = self.jobs.len();
        let node = work(self, stream)?;
        self.drain(earlier, false)?;
        let placements = self.open.remove(&stream).unwrap_or_default();
        let data = self.lay_out(self.run(|machine| Area::of_stream(machine, stream)), placements)?;
        self.run(|machine| machine.stream_mut(stream).end = data.end);
        Ok((node, data))
    }

    /// Opens a pool at the cursor, and gives the area that it grows from. One byte stands in for it, so that it
    /// has a place of its own between its neighbours.
    pub(super) fn open_pool(&mut self, site: &Site, lack: Refusal) -> Result<Area> {
        let (fragment, stand_in) = (self.draft.new_fragment(), self.skip(site, 1)?);
        self.draft.splice(stand_in, stand_in, vec![Part::Fragment(fragment)])?;
        self.pools.insert(fragment, Pool { lack: Some(lack), ..Pool::default() });
        Ok(Area::new(fragment, 0, 0))
    }

    /// Whether any value with bytes has come to lie in a pool.
    pub(super) fn is_filled(&self, pool: BufferId) -> bool {
        let has_bytes = |placement: &Placement| !self.draft.whole(placement.fragment).is_empty();
        self.pools.get(&pool).is_some_and(|pool| pool.placements.iter().any(has_bytes))
    }

    pub(super) fn close_pools(&mut self) -> Result<()> {
        let hollow: Vec<bool> = self.constraints.placements.iter().map(|placement| self.is_hollow(placement)).collect();
        self.constraints.placements.iter_mut().zip(hollow).for_each(|(placement, hollow)| placement.is_hollow = hollow);
        for (fragment, Pool { mut placements, lack }) in std::mem::take(&mut self.pools) {
            if let Some(lack) = lack {
                self.unsaid_bytes.insert(Area::new(fragment, 0, 0), lack);
                continue;
            }
            self.overlay(&mut placements);
            // The tables that a value's fields lead to come after all of the value.
            placements.sort_by_key(|placement| placement.field.is_some());
            let (start, content) = (Area::new(fragment, 0, 0), self.draft.new_fragment());
            self.lay_out(Area::new(content, 0, 0), placements)?;
            self.draft.splice(start, start, vec![Part::Fragment(content)])?;
        }
        Ok(())
    }

    /// Where the tree gives all of a pool as bytes too, another value lies where those have it last.
    fn overlay(&self, placements: &mut [Placement]) {
        let bytes = |placement: &Placement| self.draft.slice(self.draft.whole(placement.fragment));
        let all = placements.iter().find(|placement| placement.is_rest && placement.offset == Some(0)).map(bytes);
        for placement in placements.iter_mut().filter(|placement| placement.offset.is_none()) {
            placement.offset =
                all.as_ref().and_then(|all| memchr::memmem::rfind(all, &bytes(placement))).map(|at| at as u64);
        }
    }

    fn is_hollow(&self, placement: &Placement) -> bool {
        placement.pool.is_some_and(|pool| !self.is_filled(pool))
    }

    /// Gives a target a place in the data of a stream, now or once more is known.
    pub(super) fn place(&mut self, stream: StreamId, placement: Placement) -> Result<()> {
        if let Some(placements) = self.open.get_mut(&self.context.host(stream)) {
            placements.push(placement);
            return Ok(());
        }
        let (data, area) =
            (self.run(|machine| self.context.data(machine, stream)), self.draft.whole(placement.fragment));
        if let Some(pool) = self.pools.get_mut(&data.buffer) {
            pool.lack = None;
            pool.placements.push(placement);
            return Ok(());
        }
        self.unsaid_bytes.swap_remove(&data);
        let Some(start) = placement.offset.filter(|&offset| offset <= data.len()).map(|offset| data.start + offset)
        else {
            self.constraints.placements.push(Placement { data, ..placement });
            return Ok(());
        };
        let end = start + area.len();
        let (place, owner) = match end > data.end || (placement.is_rest && !is_fragment(data.buffer)) {
            true => (data.part(start, data.end), data),
            false if is_fragment(data.buffer) => return self.draft.embed(area.buffer, data.point(start)),
            false => (data.part(start, end), data.part(start, end)),
        };
        if place.is_empty() && area.is_empty() {
            return Ok(());
        }
        self.draft.splice(place, owner, vec![Part::Kept(area)]).map(drop)
    }

    /// Adds targets to the data that has the bytes `own` so far, and gives all of that data.
    fn lay_out(&mut self, own: Area, placements: Vec<Placement>) -> Result<Area> {
        let mut sections: IndexMap<_, Vec<Placement>> = IndexMap::new();
        let (mut end, mut others) = (own.end, Vec::new());
        for placement in placements {
            match (placement.offset, placement.section) {
                (Some(offset), _) => {
                    let start = own.start.saturating_add(offset);
                    end = end.max(start.saturating_add(self.draft.whole(placement.fragment).len()));
                    self.draft.embed(placement.fragment, own.point(start))?;
                }
                (None, Some(base)) => sections.entry(base.key()).or_default().push(placement),
                (None, None) => others.push(placement),
            }
        }
        sections.sort_keys();
        let mut bases = Vec::new();
        for (_, mut members) in sections {
            members.sort_by_key(|member| !self.is_hollow(member));
            let marker = self.draft.new_fragment();
            self.draft.extend(marker, 1)?;
            let stand_in = self.draft.whole(marker);
            self.draft.splice(stand_in, stand_in, Vec::new())?;
            bases.extend(members[0].section.map(|base| (base, stand_in)));
            others.push(Placement { fragment: marker, ..members[0] });
            others.append(&mut members);
        }
        let mut gaps = Vec::new();
        for Placement { fragment, align, fill, .. } in others {
            let start = own.start + (end - own.start).next_multiple_of(align);
            gaps.extend((align > 1).then_some((own.part(end, start), align, fill)));
            end = start + self.draft.whole(fragment).len();
            self.draft.embed(fragment, own.point(start))?;
        }
        let origin = own.part(own.start, end);
        self.constraints.gaps.extend(gaps.into_iter().map(|(area, align, fill)| Gap {
            area,
            origin,
            align,
            fill,
            guess: None,
        }));
        let base_constraint =
            |(base, marker)| Constraint::new(Term::variable(base), Term::offset(marker, origin), "offset", base.site);
        self.constraints.constraints.extend(bases.into_iter().map(base_constraint));
        Ok(origin)
    }
}
