//! Arrays. Items of a fixed size are not touched until asked for; others are read once to find
//! where each starts, and most are then dropped and read again on demand.

use std::sync::Arc;

use crate::interp::arena::{Array, ArrayId, Cursor, FaultId, OwnedId, Places, Site};
use crate::interp::code::{Op, Term, Word};
use crate::interp::starts::Starts;
use crate::interp::{Datum, Machine, Node, Outcome, Stop, Val};
use crate::ir::{self, Expr, Length, ShapeId};

/// How many of an array's first items are kept once read, while the item around it has few enough slots.
const KEPT_ITEMS: usize = if cfg!(fuzzing) { 2 } else { 256 };
const KEPT_SLOTS: usize = 1 << 14;
/// A skim passes this many items between looks at the limits.
const SKIMMED_ITEMS: u64 = 4096;
const FAILED_SKIMS: u64 = 8;
/// More items than this that read no bytes are taken for a wrong count.
const MOST_EMPTY_ITEMS: u64 = 1 << 20;

/// What ends an array.
#[derive(Copy, Clone)]
enum End<'a> {
    Count(u64),
    Data,
    Item(&'a Expr, &'a Term),
    /// The first place where this is false.
    Condition(&'a Expr),
}

impl<'a> Machine<'a, '_> {
    /// `term` is that of its count or its `until`.
    #[inline(never)]
    pub(in crate::interp) fn read_array(&mut self, shape: ShapeId, term: &'a Term, site: &Site) -> Outcome {
        let ir::ShapeKind::Array(array) = &self.program[shape].kind else { return self.read(shape, site) };
        let first = self.arena[site.stream].position;
        let mut source = None;
        let end = match &array.length {
            Length::Count(count) => {
                End::Count(self.word(term, site).size().map_or_else(|| self.eval_size(count, site, "count"), Ok)?)
            }
            Length::Prefix(prefix) => End::Count(self.read_prefix(*prefix, site)?),
            Length::ToEnd => End::Data,
            Length::Until(condition) => End::Item(condition, term),
            Length::While(condition) => End::Condition(condition),
            Length::Each(each) => {
                let (count, each) = self.source_of(each, site)?;
                source = Some(each);
                End::Count(count)
            }
        };
        let stream = self.arena[site.stream];
        if matches!(end, End::Data) && stream.position > stream.end {
            return Err(self.starts_outside(stream.position, site).into());
        }
        let mut head = Vec::new();
        let places = match (self.program[array.item].size, end) {
            (Some(0), End::Count(count)) if count > MOST_EMPTY_ITEMS + stream.end => {
                return Err(self.too_many_empty_items(count, site));
            }
            (Some(0), End::Count(count)) => Places::Strided { start: stream.position, stride: 0, count },
            (Some(stride @ 1..), End::Count(_) | End::Data) => {
                let most = if let End::Count(count) = end { count } else { u64::MAX };
                let count = most.min(stream.remaining() / stride);
                if count > 0 {
                    self.arena[site.stream].seek(Cursor::at(stream.position + count * stride));
                }
                Places::Strided { start: stream.position, stride, count }
            }
            _ => {
                let starts;
                (head, starts) = self.arena.spare_lists.pop().unwrap_or_default();
                Places::Scanning(starts)
            }
        };
        let length = if let Places::Strided { count, .. } = places { count } else { 0 };
        let id = self.arena.add(Array { shape, length, places, head, source, ..Array::empty(site, self.arena.clock) });
        self.publish(site, self.node(Val::Array(id), shape, site, first));

        let fault = self.read_items(id, array.item, end, site).err();
        self.arena[id].fault = fault;
        let node = self.node(Val::Array(id), shape, site, first);
        match fault {
            None => Ok(node),
            Some(fault) => {
                Err(Stop { fault, partial: Some(Node { end: node.end.min(stream.end).max(first), ..node }) })
            }
        }
    }

    /// What a `for` goes through, and how many items that has.
    #[inline(never)]
    fn source_of(&mut self, each: &Expr, site: &Site) -> Result<(u64, OwnedId), FaultId> {
        let each = self.eval_plain(each, site)?;
        let each = self.indexable(each, site)?;
        self.arena.heap += each.footprint() as u64;
        let count = if matches!(each, Datum::Null) { 0 } else { self.length_of(&each, site)? };
        Ok((count, self.arena.add(each)))
    }

    /// Reads the items that have no place yet.
    #[inline(never)]
    fn read_items(&mut self, id: ArrayId, item: ShapeId, end: End<'a>, site: &Site) -> Result<(), FaultId> {
        let op = self.op(item);
        let mut at = Site { array: id, index: self.arena[id].length, ..*site };
        // Skims that give up are tried only while they are few beside those that do not.
        let mut skims = FAILED_SKIMS;
        loop {
            if let End::Condition(condition) = end
                && !self.goes_on(condition, &at)?
            {
                return Ok(());
            }
            let stream = &self.arena[site.stream];
            match end {
                End::Count(count) if at.index >= count => return Ok(()),
                End::Data if stream.is_at_end() => return Ok(()),
                _ => {}
            }
            let (cursor, record) = (stream.cursor(), &self.arena[id]);
            let is_scanned = !matches!(record.places, Places::Strided { .. });
            let is_kept = !is_scanned
                || (record.head.len() as u64 == at.index
                    && record.head.len() < KEPT_ITEMS
                    && self.arena.slots.len() < self.arena.item_slots + KEPT_SLOTS);
            if !is_kept && skims > 0 {
                let left = match end {
                    End::Count(count) => count - at.index,
                    End::Condition(_) => 0,
                    _ => u64::MAX,
                };
                let skimmed = self.skim_items(id, left.min(SKIMMED_ITEMS), site);
                skims = (skims + skimmed - 1).min(FAILED_SKIMS);
                at.index += skimmed;
                if skimmed > 0 {
                    continue;
                }
            }
            let read = if is_kept {
                self.read_item(op, item, end, is_scanned, &at)
            } else {
                self.pass_item(op, item, end, &at)
            };
            let is_last = read?;
            self.arena.heap += self.arena[id].places.push(cursor);
            at.index += 1;
            if is_last {
                return Ok(());
            }
        }
    }

    /// Tests `while` before the item at `site`. An error takes that item's place.
    fn goes_on(&mut self, condition: &Expr, site: &Site) -> Result<bool, FaultId> {
        let mark = self.arena.mark();
        let goes_on = self.eval_bool(condition, site);
        if goes_on.is_ok() {
            self.arena.release(mark)
        } else {
            self.arena.retain(mark)
        }
        goes_on.map_err(|fault| self.end_with(fault.into(), site))
    }

    /// Reads an item only to find its end.
    #[inline(never)]
    fn pass_item(&mut self, op: &'a Op, item: ShapeId, end: End<'a>, site: &Site) -> Result<bool, FaultId> {
        let mark = self.arena.mark();
        let read = self.in_unkept_item(|this| this.read_item(op, item, end, false, site));
        if read.is_ok() {
            if let Some(&item) = self.arena[site.array].tail.last() {
                self.carry_on(item, site);
            }
            self.arena[site.array].tail.pop();
            self.arena.release(mark);
        } else {
            self.arena.retain(mark);
        }
        read
    }

    /// Adds one item to its array's head or tail, and says whether it meets `until`. An error is added to the tail.
    #[inline(always)]
    fn read_item(
        &mut self,
        op: &'a Op,
        item: ShapeId,
        end: End<'a>,
        to_head: bool,
        site: &Site,
    ) -> Result<bool, FaultId> {
        let cursor = self.arena[site.stream].cursor();
        self.spend(1, site).map_err(|fault| self.end_with(fault.into(), site))?;
        let (mut subject, mut failure) = (Word::MISS, None);
        self.run_into(
            op,
            item,
            site,
            #[inline(always)]
            |this, node| {
                subject = Word::of(&node.val);
                let record = &mut this.arena[site.array];
                record.list(to_head).push(node);
                record.length += 1;
            },
            |this, stop| failure = Some(this.end_with(stop, site)),
        );
        failure.map_or(Ok(()), Err)?;
        let End::Item(condition, term) = end else {
            return if self.arena[site.stream].cursor() == cursor {
                self.judge_empty(end, to_head, site)
            } else {
                Ok(false)
            };
        };
        // The condition sees the array with this item in it.
        self.arena[site.array].is_judging = true;
        let is_last = self.word_about(subject, term, site).truth();
        self.arena[site.array].is_judging = false;
        is_last.map_or_else(|| self.judge(condition, to_head, site), Ok)
    }

    /// Whether the last item meets `until`.
    #[inline(never)]
    fn judge(&mut self, condition: &Expr, in_head: bool, site: &Site) -> Result<bool, FaultId> {
        let Some(&node) = self.arena[site.array].list(in_head).last() else { return Ok(true) };
        // What the item put off is read as it would have been at once.
        self.arena[site.array].withdraw(in_head);
        let value = self.need(node).map_err(|fault| self.end_with(fault.into(), site))?;
        let record = &mut self.arena[site.array];
        record.list(in_head).push(node);
        (record.length, record.is_judging) = (record.length + 1, true);
        let is_last = self.with_local(Datum::Node(value), |this| this.eval_bool(condition, site));
        self.arena[site.array].is_judging = false;
        is_last.map_err(|fault| self.replace_last(fault, in_head, site))
    }

    /// Whether an array may go on after an item that read no bytes.
    #[inline(never)]
    fn judge_empty(&mut self, end: End, in_head: bool, site: &Site) -> Result<bool, FaultId> {
        let fault = match end {
            End::Data => {
                self.fault(site, "this item reads no bytes, so the array would never reach the end of the data")
            }
            End::Count(count) if count - site.index > MOST_EMPTY_ITEMS + self.arena[site.stream].end => {
                self.too_many_empty_items(count, site).fault
            }
            _ => return Ok(false),
        };
        Err(self.replace_last(fault, in_head, site))
    }

    #[cold]
    fn replace_last(&mut self, fault: FaultId, in_head: bool, site: &Site) -> FaultId {
        self.arena[site.array].withdraw(in_head);
        self.end_with(fault.into(), site)
    }

    /// Makes what stopped an item the last item of its array.
    #[cold]
    fn end_with(&mut self, stop: Stop, site: &Site) -> FaultId {
        let (fault, node) = (stop.fault, self.salvage(Err(stop)));
        self.arena[site.array].tail.push(node);
        self.arena[site.array].length += 1;
        fault
    }

    /// Reads an item that will be freed, and so may keep as much of its own as the root may.
    #[inline(always)]
    fn in_unkept_item<R>(&mut self, read: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.arena.item_slots, self.arena.slots.len());
        let result = read(self);
        self.arena.item_slots = outer;
        result
    }

    #[cold]
    fn too_many_empty_items(&mut self, count: u64, site: &Site) -> Stop {
        self.fault(site, format!("the count is {count}, and the items read no bytes")).into()
    }

    /// Reads again an item that was not kept.
    #[inline]
    pub(in crate::interp) fn reread_item(&mut self, id: ArrayId, index: u64) -> Node {
        let record = &self.arena[id];
        let (Some(cursor), Some(array)) = (record.places.cursor(index), self.array_shape(id)) else {
            return Node::bare(Val::Null);
        };
        let site = Site { array: id, index, ..record.site };
        let item = self.in_unkept_item(|this| this.read_at(cursor, array.item, &site));
        self.carry_on(item, &site);
        item
    }

    /// How an array is read; none for a list that an expression made.
    #[inline]
    pub(crate) fn array_shape(&self, id: ArrayId) -> Option<&'a ir::Array> {
        match &self.program.shape(self.arena[id].shape)?.kind {
            ir::ShapeKind::Array(array) => Some(array),
            _ => None,
        }
    }
}

impl Array {
    pub(in crate::interp) fn empty(site: &Site, born: u64) -> Array {
        Array {
            shape: Node::NO_SHAPE,
            site: *site,
            length: 0,
            places: Places::Scanning(Vec::new()),
            head: Vec::new(),
            tail: Vec::new(),
            is_judging: false,
            source: None,
            cache: None,
            fault: None,
            born,
        }
    }

    #[inline(always)]
    fn list(&mut self, is_head: bool) -> &mut Vec<Node> {
        if is_head { &mut self.head } else { &mut self.tail }
    }

    /// Takes back the last item.
    fn withdraw(&mut self, in_head: bool) {
        self.list(in_head).pop();
        self.length -= 1;
    }

    /// An item that need not be read again.
    #[inline]
    pub(in crate::interp) fn at_hand(&self, index: u64) -> Option<Node> {
        let in_tail = || self.tail.get(index.checked_sub(self.length - self.tail.len() as u64)? as usize);
        let in_cache = || self.cache.as_ref()?.items.get(&index);
        self.head.get(usize::try_from(index).ok()?).or_else(in_tail).or_else(in_cache).copied()
    }
}

impl Places {
    /// Where an item starts.
    #[inline]
    pub(crate) fn cursor(&self, index: u64) -> Option<Cursor> {
        match self {
            Places::Strided { start, stride, count } => (index < *count).then(|| Cursor::at(start + index * stride)),
            Places::Scanning(starts) => starts.get(index as usize).copied(),
            Places::Scanned(starts) => starts.get(index),
        }
    }

    /// Adds the start of the next item, and says about how many bytes that takes.
    #[inline(always)]
    fn push(&mut self, cursor: Cursor) -> u64 {
        match self {
            Places::Strided { .. } => 0,
            Places::Scanning(starts) if starts.len() < KEPT_ITEMS => {
                starts.push(cursor);
                size_of::<Cursor>() as u64
            }
            _ => self.starts().map_or(0, |starts| starts.push(cursor)),
        }
    }

    /// The starts of an array that has turned out to be long.
    #[inline(never)]
    pub(in crate::interp) fn starts(&mut self) -> Option<&mut Starts> {
        if let Places::Scanning(first) = self {
            *self = Places::Scanned(Arc::new(first.iter().copied().collect()));
        }
        if let Places::Scanned(starts) = self { Some(Arc::make_mut(starts)) } else { None }
    }
}
