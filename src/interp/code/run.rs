//! Running ops.

use rustc_hash::FxHashMap;

use super::op::{Cases, Content, Switch};
use super::structs::Opened;
use super::{Op, Term, Word};
use crate::interp::arena::Cursor;
use crate::interp::{Machine, Node, Outcome, Site, Stop, Val};
use crate::ir::{ShapeId, Terminator};

impl<'a> Machine<'a, '_> {
    /// Reads the shape `id`, whose op is `op`, at the cursor, and gives its value to `put`.
    ///
    /// A node is too large for registers. With `put` inline in each arm, it is built where it is to stay.
    #[inline(always)]
    pub(in crate::interp) fn run_into(
        &mut self,
        mut op: &'a Op,
        mut id: ShapeId,
        site: &Site,
        mut put: impl FnMut(&mut Self, Node),
        fail: impl FnOnce(&mut Self, Stop),
    ) -> bool {
        loop {
            match op {
                Op::Number(number) if self.read_number(number, site, &mut put) => {}
                Op::Struct(call) => match self.read_record(call, site) {
                    Opened::Whole(frame) => {
                        let record = &self.arena[frame];
                        let node = Node { end: record.end, ..self.node(Val::Struct(frame), id, site, record.start) };
                        put(self, node);
                    }
                    Opened::Declined => break,
                    failed => {
                        let stop = self.stop_of(failed, id, site);
                        fail(self, stop);
                        return false;
                    }
                },
                Op::Switch(switch) => {
                    let Some(case) = self.case_of(switch, site, self.first_slot(site)) else { break };
                    (op, id) = (self.op(case), case);
                    continue;
                }
                Op::Absent => put(self, Node::bare(Val::Absent)),
                _ => break,
            }
            return true;
        }
        match self.run_rest(op, id, site) {
            Ok(node) => put(self, node),
            Err(stop) => {
                fail(self, stop);
                return false;
            }
        }
        true
    }

    #[inline(never)]
    pub(in crate::interp) fn run(&mut self, op: &'a Op, id: ShapeId, site: &Site) -> Outcome {
        let (mut value, mut failure) = (Node::bare(Val::Absent), None);
        self.run_into(op, id, site, |_, node| value = node, |_, stop| failure = Some(stop));
        failure.map_or(Ok(value), Err)
    }

    /// The ops that [`Self::run_into`] does not have inline, and those that it could not finish.
    #[inline(always)]
    fn run_rest(&mut self, op: &'a Op, id: ShapeId, site: &Site) -> Outcome {
        match op {
            Op::Array(term) => self.nested(site, |this| this.read_array(id, term, site)),
            Op::Window { size, content } => self.window(size.as_ref(), *content, id, site),
            Op::Terminated(terminator, content) => self.terminated(terminator, *content, id, site),
            _ => self.run_rare(op, id, site),
        }
    }

    #[inline(never)]
    fn run_rare(&mut self, op: &'a Op, id: ShapeId, site: &Site) -> Outcome {
        match op {
            Op::Value(computed) => {
                let word = self.computed(computed, site, self.first_slot(site));
                self.node_of(word, id, site).map_or_else(|| self.read_general(id, site), Ok)
            }
            Op::If { condition, inner } => match self.word(condition, site).truth() {
                Some(true) => self.read(*inner, site),
                Some(false) => Ok(Node::bare(Val::Absent)),
                None => self.read_general(id, site),
            },
            Op::At { offset, data, inner } => match self.place_of(offset, data.as_ref(), site) {
                Some((site, cursor)) => Ok(self.read_at(cursor, *inner, &site)),
                None => self.read_general(id, site),
            },
            _ => self.read_general(id, site),
        }
    }

    #[inline(always)]
    fn case_of(&mut self, switch: &Switch, site: &Site, slots: usize) -> Option<ShapeId> {
        let on = switch.on.run(self, site, slots);
        let case = match &switch.cases {
            Cases::Numbers(ranges) => ranges.find(on)?,
            Cases::Contents(cases) => self.case_of_content(cases, on)?,
        };
        case.or(switch.default)
    }

    #[inline(never)]
    fn case_of_content(&self, cases: &FxHashMap<Box<[u8]>, ShapeId>, on: Word) -> Option<Option<ShapeId>> {
        Some(cases.get(self.picked_bytes(on)?).copied())
    }

    #[inline(never)]
    fn window(&mut self, size: Option<&Term>, content: Content, shape: ShapeId, site: &Site) -> Outcome {
        let size = size.map(|size| self.word(size, site));
        let stream = &self.arena[site.stream];
        let room = stream.end.checked_sub(stream.position);
        let Some(length) = size.map_or(room, Word::size).filter(|&length| Some(length) <= room) else {
            return self.read_general(shape, site);
        };
        self.take_window(length, length, content, shape, site)
    }

    #[inline(never)]
    fn terminated(&mut self, terminator: &Terminator, content: Content, shape: ShapeId, site: &Site) -> Outcome {
        match self.terminated_run(terminator, site) {
            Some((length, taken)) => self.take_window(length, taken, content, shape, site),
            None => self.read_general(shape, site),
        }
    }

    /// The length of the run at the cursor that `terminator` ends, and how far to move on.
    #[inline(always)]
    fn terminated_run(&mut self, terminator: &Terminator, site: &Site) -> Option<(u64, u64)> {
        let stream = &self.arena[site.stream];
        let run = terminator
            .run_in(self.memory.contiguous(stream.buffer)?.get(stream.position as usize..stream.end as usize)?)?;
        self.spend(run.0 / 256, site).ok().map(|()| run)
    }

    /// Moves past `taken` bytes that lie in the data, of which the first `length` are the value.
    #[inline(always)]
    fn take_window(&mut self, length: u64, taken: u64, content: Content, shape: ShapeId, site: &Site) -> Outcome {
        let (buffer, start) = (self.arena[site.stream].buffer, self.arena[site.stream].position);
        let val = match content {
            Content::Text(encoding) => {
                let bytes = self.memory.slice(buffer, start, start + length);
                if self.spend(length / 256, site).is_err() || !encoding.is_valid(bytes) {
                    return self.read_general(shape, site);
                }
                Val::Text { encoding, length }
            }
            _ => Val::Bytes { length },
        };
        let stream = &mut self.arena[site.stream];
        (stream.position, stream.spare_bits) = (start + taken, 0);
        let place = Node { val, shape, home: site.frame, buffer, start, end: start + taken, spare_bits: 0 };
        Ok(if let Content::Deferred = content { self.defer(shape, site, place, place) } else { place })
    }

    /// Where `at` and `in` lead.
    fn place_of(&mut self, offset: &Term, data: Option<&Term>, site: &Site) -> Option<(Site, Cursor)> {
        let stream = match data.map(|data| self.word(data, site)) {
            Some(data) => data.stream().or_else(|| Some(self.arena[data.frame()?].site.stream))?,
            None => site.stream,
        };
        let position = self.word(offset, site).size()?.saturating_add(self.arena[stream].start);
        Some((Site { stream, ..*site }, Cursor::at(position))).filter(|(_, cursor)| cursor.position() == position)
    }

    /// Whether compiled code can tell that `value` passes the check of the shape `id`.
    #[inline]
    pub(in crate::interp) fn passes(&mut self, id: ShapeId, value: &Node, site: &Site) -> bool {
        let Op::Checked { passes, .. } = self.op(id) else { return false };
        self.word_about(Word::of(&value.val), passes, site).truth() == Some(true)
    }
}
