//! Fields with `at` or `in`.

use super::{Wanted, Writer};
use crate::edit::area::Area;
use crate::edit::draft::is_fragment;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{fill_at, is_hidden, stated_alignment};
use crate::edit::solve::{Placement, Term};
use crate::edit::variable::Variable;
use crate::interp::{Datum, Keep, Node, Reading, Site, StreamId, Val};
use crate::ir::{Expr, Extent, ShapeId, ShapeKind};

impl<'a> Writer<'a> {
    pub(super) fn at(&mut self, id: ShapeId, site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        let program = self.program;
        let ShapeKind::At { offset, data, inner } = &program[id].kind else { return self.write(id, site, wanted) };
        let stream = data.as_ref().map_or(Ok(Some(site.stream)), |data| self.data(data, site, wanted))?;
        let Some(stream) = stream else { return Ok(Node::bare(Val::Null)) };
        let term = offset.as_ref().map_or(Some(Term::Constant(0)), |offset| self.term(offset, site));
        let inside = Site { stream, ..*site };
        let target = match wanted {
            // A file's bytes stand for any value that has some data to itself.
            Wanted::Given(tree) if offset.is_none() && tree.as_bytes().is_some() && !self.is_window(*inner) => {
                let site = self.on_new_fragment(&inside);
                let node = self.content(Node::NO_SHAPE, None, None, &site, wanted)?;
                Reading { shape: *inner, site, node, buffer: node.buffer, start: node.start, end: node.end }
            }
            _ => self.apart(*inner, &inside, wanted, 0)?,
        };
        // A view on the start of a struct that is written apart goes wherever that struct does.
        let (holder, home) =
            self.run(|machine| (Area::of_frame(machine, site.frame), machine.frame_site(site.frame).stream));
        if matches!((offset, data), (Some(Expr::Start), None)) && self.context.host(home) != home {
            self.draft.embed(target.buffer, holder)?;
            self.journal.last = Some(target);
            return Ok(target.node);
        }
        let placement = self.placement(id, term.as_ref(), &target, stream);
        // Fields that take their offset from one variable are views on the same bytes.
        let first = match term {
            Some(Term::Variable(variable)) => {
                *self.views.entry((variable.key(), self.context.host(stream))).or_insert(target.buffer)
            }
            _ => target.buffer,
        };
        if first == target.buffer || placement.offset.is_some() {
            self.place(stream, placement)?;
        } else {
            self.draft.embed(target.buffer, Area::new(first, 0, 0))?;
        }
        // A hidden struct that tells where this lies, such as a trailer, comes after it.
        let is_struct = |shape| matches!(program[program.placeless(shape)].kind, ShapeKind::Struct { .. });
        offset.iter().try_for_each(|offset| self.wake(offset, site, is_struct))?;
        self.journal.last = Some(target);
        Ok(target.node)
    }

    fn is_window(&self, shape: ShapeId) -> bool {
        matches!(self.program[shape].kind, ShapeKind::Window(_))
    }

    /// How the target of the `at` with this shape is to be placed, given the term for its offset.
    fn placement(&mut self, id: ShapeId, term: Option<&Term>, target: &Reading, stream: StreamId) -> Placement {
        let site = &Site { stream, ..target.site };
        let (stated, fill, is_hidden, data, base, node) = self.run(|machine| {
            let base = term.and_then(|term| term.section_base(machine, site));
            let node = machine.follow(target.node, Keep::Yes);
            let data = self.context.data(machine, stream);
            (stated_alignment(machine, id, site), fill_at(machine, site), is_hidden(machine, site), data, base, node)
        });
        let is_unsaid = |variable: &Variable| self.unsaid_numbers.contains_key(&variable.key());
        let is_movable = term.is_none_or(|term| !term.unknowns().is_empty() || term.has_positions());
        let is_free = stated > Some(1) || term.is_none_or(|term| term.unknowns().into_iter().any(is_unsaid));
        let has_choice = is_movable && is_fragment(data.buffer) && !is_free;
        let given = term.and_then(Term::first_value).and_then(|offset| u64::try_from(offset).ok());
        let is_rest = self.program.shape(node.shape).map_or(node.has_bytes(), |shape| match &shape.kind {
            ShapeKind::Window(window) => matches!(window.extent, Extent::Rest) && window.unpack.is_none(),
            kind => matches!(kind, ShapeKind::Bytes),
        });
        let placement = Placement {
            offset: given.filter(|_| !is_movable || (has_choice && self.attempt.keeps_offsets)),
            section: base.filter(|base| is_unsaid(base) || stated.is_some()),
            field: Some(id),
            is_hidden,
            is_rest,
            pool: self.pools.contains_key(&node.buffer).then_some(node.buffer),
            ..Placement::new(target, term, stated, fill, self.program)
        };
        self.had_choice |= has_choice;
        placement
    }

    /// The data that `in` names; none where that is null.
    fn data(&mut self, data: &Expr, site: &Site, wanted: Wanted<'a>) -> Result<Option<StreamId>> {
        self.wake(data, site, |_| true)?;
        let value = match self.renew(data, site, wanted)? {
            Some(renewed) => renewed,
            None => self.decide(data, site, wanted, |machine| machine.eval(data, site))?,
        };
        self.run(|machine| match (machine.plain(value.clone()), value) {
            (Datum::Null, _) => Ok(None),
            // The pieces are written, and reading back tells whether the value agrees with them.
            (list, _) if machine.is_list_of_pieces(&list, site) == Ok(true) => Ok(None),
            (Datum::Stream(stream), _) => Ok(Some(stream)),
            (Datum::Node(Node { val: Val::Struct(frame), .. }), _) => Ok(Some(machine.frame_site(frame).stream)),
            (_, Datum::Node(node)) if node.has_bytes() => {
                Ok(Some(machine.new_stream(node.buffer, node.start, node.end)))
            }
            _ => Err(Refusal::new("it lies in bytes that are computed")),
        })
        .map_err(|refusal| self.refuse(site, wanted, refusal))
    }
}
