//! `_previous`: state that runs from one item of an array to the next.
//!
//! Items are dropped once read, and item 900 may need a field of item 899, which needs one of
//! item 898. So the array memoises each part that is taken of `_previous`: the last few values,
//! and a checkpoint in every 256. Any other value is found by replaying from the checkpoint
//! before it, in a loop, so going through the items takes linear time and no depth.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Datum, Evaluated};
use crate::interp::arena::{ArrayId, FrameId, Site};
use crate::interp::fault::Fault;
use crate::interp::{Keep, Machine, Node, Val};
use crate::ir::Expr;

const RECENT: u64 = 4;
const CHECKPOINT: u64 = 256;
/// So many rewinds may just be further walks from the first item on.
const PASSES: u64 = 16;

/// What an array remembers for `_previous`.
#[derive(Clone, Default)]
pub(in crate::interp) struct Carry {
    memos: Vec<Memo>,
    /// An earlier item is being evaluated, so its own `_previous` must not recurse.
    is_nested: bool,
}

/// The values of one expression, by the number of the item.
#[derive(Clone)]
struct Memo {
    part: Arc<Expr>,
    values: BTreeMap<u64, Result<Datum, Arc<Fault>>>,
    /// Their bytes.
    size: usize,
    /// The item whose value was worked out last.
    latest: u64,
    /// How often that went backwards. Once the replays for it outweigh one pass through the array,
    /// the items are being visited in no order, and all values are kept while there is room.
    rewinds: u64,
}

impl Machine<'_, '_> {
    pub(super) fn eval_previous(&mut self, part: &Arc<Expr>, site: &Site) -> Evaluated {
        let item = self.own_item("_previous", site)?;
        let Some(index) = item.index.checked_sub(1) else {
            return self.with_local(Datum::Null, |this| this.eval(part, site));
        };
        let array = item.array;
        let known = self.memo(array, part).values.range(..=index).next_back().map(|(&at, _)| at);
        if known != Some(index) {
            if !std::mem::replace(&mut self.carry(array).is_nested, true) {
                let value = self.part_of_item(array, index, part);
                self.carry(array).is_nested = false;
                return self.remember(array, index, part, &value, Keep::No).and(value);
            }
            for earlier in known.map_or(0, |known| known + 1)..=index {
                self.replay(array, earlier, part)?;
            }
        }
        match self.memo(array, part).values[&index].clone() {
            Ok(value) => Ok(value),
            Err(fault) => Err(self.arena.add(Fault::clone(&fault))),
        }
    }

    /// Takes from an item that has just been read what the next one is likely to ask for, to save reading it again.
    #[inline]
    pub(in crate::interp) fn carry_on(&mut self, item: Node, site: &Site) {
        if self.arena[site.array]
            .cache
            .as_ref()
            .is_some_and(|cache| !cache.carry.memos.is_empty() && !cache.carry.is_nested)
        {
            self.advance_memos(item, site);
        }
    }

    #[inline(never)]
    fn advance_memos(&mut self, item: Node, site: &Site) {
        for at in 0..self.carry(site.array).memos.len() {
            let memo = &self.carry(site.array).memos[at];
            if (memo.latest + 1..=memo.latest + 2).contains(&site.index) {
                let part = memo.part.clone();
                let value = self.with_local(Datum::Node(item), |this| this.eval(&part, site));
                // An error is left to whatever really needs the value.
                if value.is_ok() {
                    _ = self.remember(site.array, site.index, &part, &value, Keep::No);
                }
            }
        }
    }

    fn carry(&mut self, array: ArrayId) -> &mut Carry {
        &mut self.arena[array].cache.get_or_insert_default().carry
    }

    fn memo(&mut self, array: ArrayId, part: &Arc<Expr>) -> &mut Memo {
        let memos = &mut self.carry(array).memos;
        let at = memos.iter().position(|memo| Arc::ptr_eq(&memo.part, part)).unwrap_or_else(|| {
            memos.push(Memo { part: part.clone(), values: BTreeMap::new(), size: 0, latest: 0, rewinds: 0 });
            memos.len() - 1
        });
        &mut memos[at]
    }

    fn part_of_item(&mut self, array: ArrayId, index: u64, part: &Arc<Expr>) -> Evaluated {
        let site = Site { array, index, ..self.arena[array].site };
        self.spend(1, &site)?;
        let item = self.item(array, index, Keep::No);
        self.with_local(Datum::Node(item), |this| this.eval(part, &site))
    }

    /// Works out one value and remembers it. An error is a value too, unless it ends all reading.
    fn replay(&mut self, array: ArrayId, index: u64, part: &Arc<Expr>) -> Evaluated<()> {
        let mark = self.arena.mark();
        let value = self.part_of_item(array, index, part);
        let remembered = self.remember(array, index, part, &value, Keep::Yes);
        if remembered.is_ok() {
            self.arena.release(mark)
        } else {
            self.arena.retain(mark)
        }
        remembered
    }

    /// A struct or an array lives in the arena: only with [`Keep::Yes`] is it remembered, and so never freed.
    fn remember(
        &mut self,
        array: ArrayId,
        index: u64,
        part: &Arc<Expr>,
        value: &Evaluated,
        keep: Keep,
    ) -> Evaluated<()> {
        let value = match value {
            Err(fault) if self.arena.exhausted => return Err(*fault),
            Err(fault) => Err(Arc::new(Fault { found: None, ..self.arena[*fault].clone() })),
            Ok(value) => match self.detached(value) {
                Some(value) => Ok(value),
                None if keep == Keep::No => return Ok(()),
                None => {
                    self.arena.changed(self.arena[array].born);
                    Ok(value.clone())
                }
            },
        };
        let size_of = |value: &Result<Datum, _>| value.as_ref().map_or(size_of::<Fault>(), Datum::footprint);
        let (site, length, own) = (self.arena[array].site, self.arena[array].length, size_of(&value));
        let room = self.room() / 8;
        let memo = self.memo(array, part);
        memo.rewinds += u64::from(index < std::mem::replace(&mut memo.latest, index));
        memo.size += own;
        let replaced = memo.values.insert(index, value);
        let keeps_all = memo.rewinds > PASSES + length / CHECKPOINT && memo.size < room;
        let old = index.checked_sub(RECENT).filter(|old| old % CHECKPOINT != 0 && !keeps_all);
        let dropped = old.and_then(|old| memo.values.remove(&old));
        memo.size -= replaced.iter().chain(&dropped).map(size_of).sum::<usize>();
        let size = memo.size;
        self.has_room(size, &site)?;
        self.spend(own as u64 / 128, &site)
    }

    /// The same value, if it can do without the arena.
    fn detached(&self, value: &Datum) -> Option<Datum> {
        let each = |item: &Datum| self.detached(item);
        match value {
            Datum::Node(node) if node.val.is_scalar() => {
                Some(Datum::Node(Node { shape: Node::NO_SHAPE, home: FrameId::NONE, ..*node }))
            }
            Datum::Node(Node { val: Val::Owned(id), .. }) => each(&self.arena[*id]),
            Datum::Node(Node { val: Val::Array(list), .. }) if self.array_shape(*list).is_none() => self.arena[*list]
                .head
                .iter()
                .map(|&item| each(&Datum::Node(item)))
                .collect::<Option<_>>()
                .map(Datum::List),
            Datum::List(items) => items.iter().map(each).collect::<Option<_>>().map(Datum::List),
            other => other.stands_alone().then(|| other.clone()),
        }
    }
}
