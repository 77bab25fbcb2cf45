//! Working out computed fields, which are then kept in their slots.

use super::op::Computed;
use super::{FieldCode, Op, Word};
use crate::interp::arena::Cursor;
use crate::interp::{Datum, FrameId, Machine, Node, Site, Val};
use crate::ir::ShapeId;

impl Machine<'_, '_> {
    /// Fills the slot of a field if it is unread and that takes no more than terms, and says whether it did.
    #[inline(always)]
    pub(in crate::interp) fn compute(&mut self, frame: FrameId, index: u32) -> bool {
        let record = &self.arena[frame];
        let (id, slots) = (record.id, record.slots.0 as usize);
        self.code().is_compiled()
            && matches!(self.arena.slots[slots + index as usize].val, Val::Unread)
            && self.try_fill(&self.struct_code(id).fields[index as usize], slots, &self.field_site(frame, index))
    }

    /// The same for the field at `site`, which is unread.
    #[inline(always)]
    pub(in crate::interp) fn try_fill(&mut self, field: &FieldCode, slots: usize, site: &Site) -> bool {
        if !field.is_lazy {
            return self.fill_in_view(field, slots, site);
        }
        let known = field.memo.as_ref().map_or(Word::MISS, |memo| memo.recall(self, slots));
        if let Some(val) = known.scalar() {
            let node = &mut self.arena.slots[slots + field.slot as usize];
            match val {
                Val::Null => node.val = Val::Absent,
                _ => (node.val, node.shape, node.home) = (val, field.shape, site.frame),
            }
            return true;
        }
        self.one_level_in(site, |this| this.fill_lazy(field, slots, site), |_| false)
    }

    #[inline(never)]
    fn fill_lazy(&mut self, field: &FieldCode, slots: usize, site: &Site) -> bool {
        let slot = slots + field.slot as usize;
        self.arena.slots[slot].val = Val::Reading;
        let word = match (field.guard.as_ref().map_or(Some(true), |guard| guard.holds(self, site, slots)), &field.op) {
            (Some(true), Op::Value(computed)) => self.computed(computed, site, slots),
            (Some(false), _) => {
                field.memo.iter().for_each(|memo| memo.learn(self, slots, Word::NULL));
                self.arena.slots[slot].val = Val::Absent;
                return true;
            }
            _ => Word::MISS,
        };
        let Some(val) = word.scalar().filter(|_| !word.is_null()) else {
            return self.fill_with_node(word, field, slot, site);
        };
        field.memo.iter().for_each(|memo| memo.learn(self, slots, word));
        let node = &mut self.arena.slots[slot];
        (node.val, node.shape, node.home) = (val, field.shape, site.frame);
        true
    }

    #[inline(never)]
    fn fill_with_node(&mut self, word: Word, field: &FieldCode, slot: usize, site: &Site) -> bool {
        let node =
            self.node_of(word, field.shape, site).filter(|node| !(field.optional && matches!(node.val, Val::Null)));
        match node {
            Some(node) => self.arena.fill(site.frame, site.field, node),
            None => self.arena.slots[slot].val = Val::Unread,
        }
        node.is_some()
    }

    /// Reads a number of a struct whose fields are read when asked for.
    #[inline(never)]
    fn fill_in_view(&mut self, field: &FieldCode, slots: usize, site: &Site) -> bool {
        let record = &self.arena[site.frame];
        let (Op::Number(number), Some(offset), true, None) = (&field.op, field.offset, record.view, &field.guard)
        else {
            return false;
        };
        let (cursor, before) = (Cursor::at(record.start + offset), self.arena[site.stream].cursor());
        self.arena[site.stream].seek(cursor);
        let is_read = self.read_number(number, site, |this, node| this.arena.slots[slots + field.slot as usize] = node);
        self.arena[site.stream].seek(before);
        is_read
    }

    #[inline(always)]
    pub(super) fn computed(&mut self, computed: &Computed, site: &Site, slots: usize) -> Word {
        match computed {
            Computed::Term(term) => term.run(self, site, slots),
            Computed::Named(id, term) => term.run(self, site, slots).named(*id),
            Computed::Text(term) => self.computed_text(term, site, slots),
        }
    }

    #[inline(never)]
    fn computed_text(&mut self, term: &super::text::TextTerm, site: &Site, slots: usize) -> Word {
        let start = self.text.len();
        let text = term.run(self, site, slots).map(|()| Datum::Text(self.text[start..].into()));
        self.text.truncate(start);
        let Some(Ok(node)) = text.map(|text| self.store(text, site)) else { return Word::MISS };
        self.picked = node;
        Word::PICKED
    }

    /// What a word is as the value of the `Value` shape `shape`.
    pub(super) fn node_of(&self, word: Word, shape: ShapeId, site: &Site) -> Option<Node> {
        let val = match word.is_picked() {
            true if self.picked.keeps_its_place() => return Some(self.picked),
            true => self.picked.val,
            false => word.scalar()?,
        };
        Some(Node { shape, home: site.frame, ..Node::bare(val) })
    }
}
