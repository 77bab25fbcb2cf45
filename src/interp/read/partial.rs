//! What expressions see of a struct that is still being read.

use crate::interp::arena::{ArrayId, Cursor, FrameId, LinkId, Site, Stream};
use crate::interp::{Machine, Node, Val};

/// The places that wait for a field's value: its own slot, or links that are being opened.
#[derive(Default)]
pub(super) struct Waiting {
    slot: bool,
    links: Vec<LinkId>,
}

impl Machine<'_, '_> {
    /// Lets expressions see a field's struct or array while it is still being read, also
    /// behind a window, a pointer or a check. That is how an item sees those before it.
    #[inline(always)]
    pub(in crate::interp) fn publish(&mut self, site: &Site, node: Node) {
        if site.array == ArrayId::NONE && site.frame != FrameId::NONE && site.field != u32::MAX {
            match self.arena[self.arena.slot(site.frame, site.field)].val {
                Val::Reading => self.arena.fill(site.frame, site.field, node),
                // A link that is opened and not kept waits for nothing.
                Val::Link(link) if !matches!(self.arena[link].target.val, Val::Unread) => {
                    self.publish_in_links(site, node)
                }
                _ => {}
            }
        }
    }

    #[inline(never)]
    fn publish_in_links(&mut self, site: &Site, node: Node) {
        self.show_partial(&self.waiting(site), site, node);
    }

    #[inline]
    pub(super) fn waiting(&self, site: &Site) -> Waiting {
        let mut waiting = Waiting::default();
        // The content of a typedef's bytes belongs to no field.
        if site.frame == FrameId::NONE || site.field == u32::MAX || site.array != ArrayId::NONE {
            return waiting;
        }
        let mut val = self.arena[self.arena.slot(site.frame, site.field)].val;
        waiting.slot = matches!(val, Val::Reading);
        while let Val::Link(id) = val {
            let link = &self.arena[id];
            let is_open = matches!(link.target.val, Val::Reading);
            waiting.links.extend(is_open.then_some(id));
            val = if is_open { link.stored.val } else { link.target.val };
        }
        waiting
    }

    #[inline]
    pub(super) fn show_partial(&mut self, waiting: &Waiting, site: &Site, node: Node) {
        if waiting.slot {
            self.arena.fill(site.frame, site.field, node);
        }
        for &link in &waiting.links {
            self.arena[link].target = node;
            self.arena.changed(self.arena[link].born);
        }
    }

    /// Has a link count as being opened during `work`, even if its target will not be kept.
    pub(super) fn while_open<R>(&mut self, link: &Node, work: impl FnOnce(&mut Self) -> R) -> R {
        match link.val {
            Val::Link(id)
                if matches!((self.arena[id].target.val, self.arena[id].stored.val), (Val::Unread, Val::Link(_))) =>
            {
                self.arena[id].target.val = Val::Reading;
                let result = work(self);
                self.arena[id].target = Node::bare(Val::Unread);
                result
            }
            _ => work(self),
        }
    }

    /// Reading passes a lazy field that asks for the cursor, which is kept in its unread slot.
    pub(super) fn keep_cursor(&mut self, frame: FrameId, index: u32) {
        let slot = self.arena.slot(frame, index);
        if matches!(self.arena[slot].val, Val::Unread) {
            let Stream { buffer, position, spare_bits, .. } = self.arena[self.arena[frame].site.stream];
            self.arena[slot] = Node { buffer, start: position, spare_bits, ..Node::bare(Val::Unread) };
        }
    }

    /// Where the cursor stands for a lazy field with this unread slot.
    #[inline]
    pub(in crate::interp) fn cursor_of_lazy(&self, slot: Node, site: &Site) -> Cursor {
        let stream = self.arena[site.stream];
        let passed = Stream { position: slot.start, spare_bits: slot.spare_bits, ..stream };
        if slot.has_bytes() { passed.cursor() } else { stream.cursor() }
    }
}
