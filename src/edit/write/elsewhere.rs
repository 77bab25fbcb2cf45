//! Values that do not lie at the cursor: the targets of pointers, and fields with `at` or `in`.

use super::runs::Run;
use super::{Wanted, Writer};
use crate::edit::area::Area;
use crate::edit::draft::{Part, is_sheet};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{is_computed, outwards, wrapped};
use crate::edit::solve::{Gap, Term};
use crate::interp::{ArrayId, BufferId, Datum, Fact, FrameId, Node, Reading, Site, StreamId, Val};
use crate::ir::{Expr, Field, Length, Pointer, Role, ShapeId, ShapeKind};

/// Writing that is put off, since it may depend on fields that come later.
#[derive(Copy, Clone)]
pub(super) enum Job<'a> {
    Field { shape: ShapeId, site: Site, wanted: Wanted<'a> },
    Target { pointer: &'a Pointer, slot: Reading, link: Node, wanted: Wanted<'a> },
}

/// A sheet that is to lie in some data: at an offset, or else after all that is there.
#[derive(Copy, Clone)]
pub(super) struct Tail {
    sheet: BufferId,
    offset: Option<u64>,
    align: u64,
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
        let mut tails = self.open.remove(&stream).unwrap_or_default();
        tails.sort_by_key(|tail| tail.offset.is_none());
        let mut length = self.run(|machine| Area::of_stream(machine, stream)).len();
        let mut gaps = Vec::new();
        for Tail { sheet, offset: fixed, align } in tails {
            let area = self.draft.whole(sheet);
            let offset = fixed.unwrap_or(length.next_multiple_of(align));
            self.draft.embed(area.buffer, start.point(start.start.saturating_add(offset)))?;
            if fixed.is_none() && align > 1 {
                gaps.push((start.part(start.start + length, start.start + offset), align));
            }
            length = length.max(offset + area.len());
        }
        let origin = start.part(start.start, start.start + length);
        self.rules.gaps.extend(gaps.into_iter().map(|(area, align)| Gap { area, origin, align }));
        self.run(|machine| machine.arena[stream].end = origin.end);
        Ok((node, origin))
    }

    /// Does the jobs after the `earlier` ones, as they get ready; with `must`, in the end all of them.
    pub(super) fn drain(&mut self, earlier: usize, must: bool) -> Result<()> {
        let mut is_forced = false;
        while self.jobs.len() > earlier {
            let mut has_advanced = false;
            for job in self.jobs.split_off(earlier) {
                if is_forced || self.is_ready(&job) {
                    self.carry_out(job)?;
                    has_advanced = true;
                } else {
                    self.jobs.push(job);
                }
            }
            if !has_advanced && !must {
                break;
            }
            is_forced = !has_advanced;
            if must {
                self.forget_faults();
            }
        }
        Ok(())
    }

    /// A computed field that failed may have needed one that is written by now.
    fn forget_faults(&self) {
        let is_stale = |field: &Field| field.role == Role::Lazy && is_computed(self.program, field.shape);
        self.run(|machine| self.computing.iter().for_each(|&frame| machine.forget_faults(frame, is_stale)));
    }

    /// Whether it can be told how and in which data a job's value is written.
    fn is_ready(&self, job: &Job) -> bool {
        let (mut shape, site) = match *job {
            Job::Field { shape, site, .. } => (shape, site),
            Job::Target { pointer, slot, .. } => (pointer.target, slot.site),
        };
        self.run(|machine| {
            loop {
                let kind = &self.program[shape].kind;
                match (kind, wrapped(machine, kind, &site)) {
                    (ShapeKind::At { data: Some(data), .. }, _) if machine.eval(data, &site).is_err() => return false,
                    (ShapeKind::Pointer(_), _) => return true,
                    (_, Some(inner)) => shape = inner,
                    (kind, None) => return !matches!(kind, ShapeKind::Switch(_)),
                }
            }
        })
    }

    fn carry_out(&mut self, job: Job<'a>) -> Result<()> {
        match job {
            Job::Field { shape, site, wanted } => {
                let node = self.apart(shape, &site, wanted, 0)?.node;
                self.run(|machine| machine.set_field(site.frame, site.field, node));
            }
            Job::Target { pointer, slot, link, wanted } => {
                let node = self.target(pointer, slot, wanted)?;
                self.run(|machine| machine.fulfil(&link, node));
            }
        }
        Ok(())
    }

    pub(super) fn pointer(
        &mut self,
        id: ShapeId,
        pointer: &'a Pointer,
        site: &Site,
        wanted: Wanted<'a>,
    ) -> Result<Node> {
        let is_null = match wanted {
            Wanted::Given(tree) => tree.is_null(),
            Wanted::Blank(_) => true,
            _ => return Err(self.lack(site, wanted)),
        };
        let number = if is_null { self.null_values(pointer, site).first().copied().unwrap_or(0) } else { 0 };
        let written = self.put_number(pointer.slot, site, Val::int(number), number);
        let (node, _) = written.map_err(|refusal| self.refuse(site, wanted, refusal))?;
        if is_null {
            if let ShapeKind::Array(array) = &self.program[pointer.target].kind
                && let Length::Count(count) = &array.length
            {
                self.idle_counts.push((count, *site));
            }
            return Ok(Node { val: Val::Null, ..node });
        }
        let link = self.run(|machine| machine.promise(id, node, site));
        let slot = Reading { shape: id, site: *site, node, buffer: node.buffer, start: node.start, end: node.end };
        self.jobs.push(Job::Target { pointer, slot, link, wanted });
        Ok(link)
    }

    pub(super) fn null_values(&self, pointer: &Pointer, site: &Site) -> Vec<i128> {
        match pointer.none.as_ref().map(|none| self.run(|machine| machine.eval_plain(none, site))) {
            Some(Ok(Datum::List(values))) => values.iter().filter_map(Datum::number).collect(),
            Some(value) => value.ok().and_then(|value| value.number()).into_iter().collect(),
            None => vec![0],
        }
    }

    fn target(&mut self, pointer: &'a Pointer, slot: Reading, wanted: Wanted<'a>) -> Result<Node> {
        let (site, Wanted::Given(tree)) = (&slot.site, wanted) else { return Ok(slot.node) };
        if let Some(path) = tree.reference() {
            let lost = || Refusal::new(format!("it refers to `{path}`, which is not a struct that it lies in"));
            let (frame, area) = self.ancestor(site, path).ok_or_else(|| self.refuse(site, wanted, lost()))?;
            let node = super::placed(Val::Struct(frame), pointer.target, site, area);
            let target =
                Reading { shape: pointer.target, node, buffer: area.buffer, start: area.start, end: area.end, ..slot };
            self.journal.facts.push(Fact { outer: slot, inner: Some(target), opened: true });
            return Ok(node);
        }
        let target = self.apart(pointer.target, site, wanted, 0)?;
        let is_null = |index| matches!(self.run(|machine| machine.eval_plain(index, site)), Ok(Datum::Null));
        if let Some(index) = pointer.index.as_ref().filter(|index| !is_null(index)) {
            self.runs.push(Run { pointer, index, slot, target, tree });
            return Ok(target.node);
        }
        self.journal.facts.push(Fact { outer: slot, inner: Some(target), opened: true });
        let to = pointer.to.as_ref().and_then(|to| {
            self.run(|machine| self.context.term(machine, to, (site, Area::taken(&slot)), Some(slot.node)))
        });
        let align = to.map_or(1, |to| to.step()).max(self.program[pointer.target].align);
        self.place(site.stream, Tail { sheet: target.buffer, offset: None, align }).map(|()| target.node)
    }

    /// The struct around a site that has this path.
    fn ancestor(&self, site: &Site, path: &str) -> Option<(FrameId, Area)> {
        self.run(|machine| {
            let inside =
                outwards(machine, site).filter(|site| site.array == ArrayId::NONE && site.frame != FrameId::NONE);
            let frame = inside
                .map(|site| site.frame)
                .filter(|&frame| machine.path(&machine.arena[frame].site) == path)
                .last()?;
            Some((frame, Area::of_frame(machine, frame)))
        })
    }

    pub(super) fn at(
        &mut self,
        offset: Option<&Expr>,
        data: Option<&Expr>,
        inner: ShapeId,
        site: &Site,
        wanted: Wanted<'a>,
    ) -> Result<Node> {
        let stream = data.map_or(Ok(Some(site.stream)), |data| self.data(data, site, wanted))?;
        let Some(stream) = stream else { return Ok(Node::bare(Val::Null)) };
        let term = offset.map_or(Some(Term::Constant(0)), |offset| self.term(offset, site));
        let target = self.apart(inner, &Site { stream, ..*site }, wanted, 0)?;
        // A view on the start of a struct that is written apart goes wherever that struct does.
        let (holder, home) =
            self.run(|machine| (Area::of_frame(machine, site.frame), machine.arena[site.frame].site.stream));
        if matches!((offset, data), (Some(Expr::Start), None)) && self.context.host(home) != home {
            self.draft.embed(target.buffer, holder)?;
            self.journal.last = Some(target);
            return Ok(target.node);
        }
        let given = offset.map_or(Some(0), |offset| self.run(|machine| machine.eval_size(offset, site, "offset").ok()));
        let is_movable = term.as_ref().is_none_or(|term| !term.unknowns().is_empty() || term.has_positions());
        let is_unsaid = term
            .iter()
            .flat_map(Term::unknowns)
            .any(|cell| self.unsaid_numbers.iter().rev().take(1024).any(|(unsaid, _)| unsaid.key() == cell.key()));
        let is_new = is_sheet(self.run(|machine| self.context.data(machine, stream)).buffer);
        let has_choice = is_movable && is_new && !is_unsaid;
        self.had_choice |= has_choice;
        let offset = given.filter(|_| !is_movable || (has_choice && self.trust.offsets));
        let align = term.as_ref().map_or(1, Term::step).max(self.program[inner].align);
        // Fields that take their offset from one cell are views on the same bytes.
        let first = match term {
            Some(Term::Cell(cell)) => {
                *self.views.entry((cell.key(), self.context.host(stream))).or_insert(target.buffer)
            }
            _ => target.buffer,
        };
        if first == target.buffer || offset.is_some() {
            self.place(stream, Tail { sheet: target.buffer, offset, align })?;
        } else {
            self.draft.embed(target.buffer, Area::new(first, 0, 0))?;
        }
        self.journal.last = Some(target);
        Ok(target.node)
    }

    /// The data that `in` names; none where that is null.
    fn data(&mut self, data: &Expr, site: &Site, wanted: Wanted) -> Result<Option<StreamId>> {
        let value = self.decide(data, site, wanted, |machine| machine.eval(data, site))?;
        self.run(|machine| match (machine.plain(value.clone()), value) {
            (Datum::Null, _) => Ok(None),
            (Datum::Stream(stream), _) => Ok(Some(stream)),
            (Datum::Node(Node { val: Val::Struct(frame), .. }), _) => Ok(Some(machine.arena[frame].site.stream)),
            (_, Datum::Node(node)) if node.has_bytes() => {
                Ok(Some(machine.new_stream(node.buffer, node.start, node.end)))
            }
            _ => Err(Refusal::new("it lies in bytes that are computed")),
        })
        .map_err(|refusal| self.refuse(site, wanted, refusal))
    }

    fn place(&mut self, stream: StreamId, tail: Tail) -> Result<()> {
        if let Some(tails) = self.open.get_mut(&self.context.host(stream)) {
            tails.push(tail);
            return Ok(());
        }
        let data = self.run(|machine| self.context.data(machine, stream));
        let area = self.draft.whole(tail.sheet);
        self.unsaid_bytes.retain(|(area, _)| *area != data);
        let place = tail.offset.filter(|offset| offset.saturating_add(area.len()) <= data.len());
        match place.map(|offset| data.part(data.start + offset, data.start + offset + area.len())) {
            Some(place) if is_sheet(data.buffer) => self.draft.embed(area.buffer, place),
            Some(place) if place.is_empty() => Ok(()),
            Some(place) => self.draft.splice(place, place, vec![Part::Kept(area)]).map(drop),
            None => {
                let parts = vec![Part::Align { origin: data, align: tail.align }, Part::Sheet(tail.sheet)];
                self.draft.splice(data.point(data.end), data, parts).map(drop)
            }
        }
    }
}
