//! Running ops, and working out computed fields.

use super::op::{Cases, Computed, Content, Switch, case_in};
use super::{FieldCode, Op, Term, Word};
use crate::interp::arena::Cursor;
use crate::interp::{Datum, FaultId, FrameId, Machine, Node, Outcome, Site, Val, with_stack};
use crate::ir::{Expr, Role, ShapeId};

impl<'a> Machine<'a, '_> {
    /// Reads the shape `id`, whose op is `op`, at the cursor.
    #[inline(always)]
    pub(in crate::interp) fn run(&mut self, op: &'a Op, id: ShapeId, site: &Site) -> Outcome {
        match op {
            Op::Struct { args, root } => self.nested(site, |this| this.read_struct(id, args, *root, site)),
            _ => self.run_other(op, id, site),
        }
    }

    fn run_other(&mut self, op: &'a Op, id: ShapeId, site: &Site) -> Outcome {
        let node = match op {
            Op::General | Op::Struct { .. } => None,
            Op::Array(term) => return self.nested(site, |this| this.read_array(id, term, site)),
            Op::Absent => Some(Node::bare(Val::Absent)),
            Op::Number(number) => self.read_number(number, site),
            Op::Checked { passes, number } => number.as_ref().and_then(|number| {
                let before = self.arena[site.stream].cursor();
                let node = self.read_number(number, site)?;
                if self.word_about(&node, passes, site).truth() == Some(true) {
                    return Some(node);
                }
                self.arena[site.stream].seek(before);
                None
            }),
            Op::Value(computed) => self.computed(computed, id, site, self.first_slot(site)),
            Op::If { condition, inner } => match self.word(condition, site).truth() {
                Some(true) => return self.read(*inner, site),
                truth => truth.map(|_| Node::bare(Val::Absent)),
            },
            Op::Switch(switch) => match self.case_of(switch, site) {
                Some(case) => return self.read(case, site),
                None => None,
            },
            Op::Window { size, content } => self.window(size.as_ref(), *content, id, site),
            Op::At { offset, data, inner } => self.at(offset, data.as_ref(), *inner, site),
        };
        node.map_or_else(|| self.read_general(id, site), Ok)
    }

    #[inline(always)]
    fn case_of(&mut self, switch: &Switch, site: &Site) -> Option<ShapeId> {
        let on = self.word(&switch.on, site);
        let case = match &switch.cases {
            Cases::Numbers { table, ranges } => match on.size().and_then(|number| table.get(number as usize)) {
                Some(case) => *case,
                None => case_in(ranges, on.number()?),
            },
            Cases::Contents(cases) => cases.get(self.picked_bytes(on)?).copied(),
        };
        case.or(switch.default)
    }

    #[inline(always)]
    fn window(&mut self, size: Option<&Term>, content: Content, shape: ShapeId, site: &Site) -> Option<Node> {
        let size = size.map(|size| self.word(size, site));
        let stream = self.arena[site.stream];
        let (buffer, start, room) = (stream.buffer, stream.position, stream.end.checked_sub(stream.position)?);
        let length = size.map_or(Some(room), Word::size).filter(|&length| length <= room)?;
        let val = match content {
            Content::Text(encoding) => {
                self.spend(length / 256, site).ok()?;
                let is_valid = encoding.is_valid(self.memory.slice(buffer, start, start + length));
                is_valid.then_some(Val::Text { encoding, length })?
            }
            _ => Val::Bytes { length },
        };
        let stream = &mut self.arena[site.stream];
        (stream.position, stream.spare_bits) = (start + length, 0);
        let place = Node { val, shape, home: site.frame, buffer, start, end: start + length, spare_bits: 0 };
        Some(if let Content::Deferred = content { self.defer(shape, site, place, place) } else { place })
    }

    fn at(&mut self, offset: &Term, data: Option<&Term>, inner: ShapeId, site: &Site) -> Option<Node> {
        let stream = match data.map(|data| self.word(data, site)) {
            Some(data) => data.stream().or_else(|| Some(self.arena[data.frame()?].site.stream))?,
            None => site.stream,
        };
        let position = self.word(offset, site).size()?.saturating_add(self.arena[stream].start);
        let cursor = Some(Cursor::at(position)).filter(|cursor| cursor.position() == position)?;
        Some(self.read_at(cursor, inner, &Site { stream, ..*site }))
    }

    /// The value of a `Value` shape.
    #[inline(always)]
    fn computed(&mut self, computed: &Computed, shape: ShapeId, site: &Site, slots: usize) -> Option<Node> {
        let val = match computed {
            Computed::Term(term) => match term.run(self, site, slots) {
                word if !word.is_picked() => word.scalar()?,
                _ if self.picked.keeps_its_place() => return Some(self.picked),
                _ => self.picked.val,
            },
            Computed::Named(id, term) => term.run(self, site, slots).named(*id).scalar()?,
            Computed::Text(term) => {
                let start = self.text.len();
                let text = term.run(self, site, slots).map(|()| Datum::Text(self.text[start..].into()));
                self.text.truncate(start);
                self.store(text?, site).ok()?.val
            }
        };
        Some(Node { shape, home: site.frame, ..Node::bare(val) })
    }

    /// Fills the slot of a field that is unread, where that takes no more than terms, and says whether it did.
    #[inline(always)]
    pub(in crate::interp) fn compute(&mut self, frame: FrameId, index: u32) -> bool {
        let field = &self.struct_code(self.arena[frame].id).fields[index as usize];
        matches!(self.arena[self.arena.slot(frame, index)].val, Val::Unread)
            && self.try_fill(field, &self.field_site(frame, index))
    }

    /// The same for the field at `site`, which is unread.
    #[inline(always)]
    pub(in crate::interp) fn try_fill(&mut self, field: &FieldCode, site: &Site) -> bool {
        let slots = self.arena[site.frame].slots.0 as usize;
        let slot = slots + site.field as usize;
        if field.role != Role::Lazy || field.at_cursor || self.depth >= self.memory.limits.depth {
            return self.fill_in_view(field, site);
        }
        self.arena.slots[slot].val = Val::Reading;
        self.depth += 1;
        let is_filled = with_stack(
            self.depth,
            #[inline(always)]
            || {
                let is_present = field.guard.as_ref().map_or(Some(true), |guard| guard.run(self, site, slots).truth());
                let node = match (is_present, &field.op) {
                    (Some(false), _) => Node::bare(Val::Absent),
                    (Some(true), Op::Value(computed)) => match self.computed(computed, field.shape, site, slots) {
                        Some(Node { val: Val::Null, .. }) if field.optional => return false,
                        Some(node) if node.val.is_scalar() && node.home == site.frame => node,
                        Some(node) => {
                            self.arena.changed(self.arena[site.frame].born);
                            node
                        }
                        None => return false,
                    },
                    _ => return false,
                };
                self.arena.slots[slot] = node;
                true
            },
        );
        self.depth -= 1;
        if !is_filled {
            self.arena.slots[slot].val = Val::Unread;
        }
        is_filled
    }

    /// Reads a number of a struct whose fields are read when asked for.
    fn fill_in_view(&mut self, field: &FieldCode, site: &Site) -> bool {
        let record = &self.arena[site.frame];
        let (Op::Number(number), Some(offset), true, None) = (&field.op, field.offset, record.view, &field.guard)
        else {
            return false;
        };
        let (cursor, before) = (Cursor::at(record.start + offset), self.arena[site.stream].cursor());
        self.arena[site.stream].seek(cursor);
        let node = self.read_number(number, site);
        self.arena[site.stream].seek(before);
        let slot = self.arena.slot(site.frame, site.field);
        node.map(|node| self.arena[slot] = node).is_some()
    }

    /// An argument of a struct.
    #[inline(always)]
    pub(in crate::interp) fn argument_of(&mut self, term: &Term, expr: &Expr, site: &Site) -> Result<Node, FaultId> {
        let word = self.word(term, site);
        match word.scalar() {
            Some(val) => Ok(Node::bare(val)),
            None if word.is_picked() => Ok(self.picked),
            None => self.eval(expr, site).and_then(|value| self.store(value, site)),
        }
    }

    /// Whether compiled code can tell that `value` passes the check of the shape `id`.
    #[inline]
    pub(in crate::interp) fn passes(&mut self, id: ShapeId, value: &Node, site: &Site) -> bool {
        matches!(self.op(id), Op::Checked { passes, .. } if self.word_about(value, passes, site).truth() == Some(true))
    }
}
