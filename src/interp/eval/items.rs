//! Counting, taking and going through the items of arrays, lists, ranges and bytes.

use std::ops::ControlFlow;

use super::{Datum, Evaluated};
use crate::interp::arena::Site;
use crate::interp::{Keep, Machine, Node, Val};
use crate::ir::Expr;

impl Machine<'_, '_> {
    /// How many items a plain value has, counting one that failed and so ended its array.
    pub(crate) fn length_of(&mut self, datum: &Datum, site: &Site) -> Evaluated<u64> {
        match datum {
            Datum::Node(Node { val: Val::Array(array), .. }) => Ok(self.arena[*array].length),
            Datum::List(items) => Ok(items.len() as u64),
            Datum::Map(entries) => Ok(entries.len() as u64),
            Datum::Range(from, to) => Ok((to - from).clamp(0, u64::MAX.into()) as u64),
            Datum::Text(text) => Ok(text.chars().count() as u64),
            other => self
                .bytes_in(other)
                .map(|bytes| bytes.len() as u64)
                .ok_or_else(|| self.mismatch(site, "an array", other)),
        }
    }

    /// How many items a plain value has, unless an error has cut it short.
    pub(in crate::interp) fn whole_length(&mut self, datum: &Datum, site: &Site) -> Evaluated<u64> {
        match datum {
            Datum::Node(Node { val: Val::Array(array), .. }) => {
                self.arena[*array].fault.map_or(Ok(self.length_seen(*array, site)), Err)
            }
            _ => self.length_of(datum, site),
        }
    }

    /// An item of a plain value; `index` is below its length. A constant map's items are its keys.
    pub(in crate::interp) fn item_of(&mut self, datum: &Datum, index: u64, keep: Keep) -> Evaluated {
        let at = index as usize;
        Ok(match datum {
            Datum::Node(Node { val: Val::Array(array), .. }) => {
                let item = self.item(*array, index, keep);
                Datum::Node(self.need(item)?)
            }
            Datum::List(items) => items[at].clone(),
            Datum::Map(entries) => Datum::from(&entries[at].0),
            Datum::Range(from, _) => Datum::Int(from + i128::from(index)),
            Datum::Text(text) => Datum::Text(text.chars().nth(at).map(String::from).unwrap_or_default().into()),
            other => {
                self.bytes_in(other).and_then(|bytes| bytes.get(at)).map_or(Datum::Null, |&byte| Datum::count(byte))
            }
        })
    }

    pub(super) fn all_items(&mut self, datum: &Datum, site: &Site) -> Evaluated<Vec<Datum>> {
        let length = self.whole_length(datum, site)?;
        self.pick(datum, 0..length, site)
    }

    pub(super) fn pick(
        &mut self,
        datum: &Datum,
        indexes: impl IntoIterator<Item = u64>,
        site: &Site,
    ) -> Evaluated<Vec<Datum>> {
        let indexes = indexes.into_iter();
        self.afford(indexes.size_hint().0.saturating_mul(size_of::<Datum>()), site)?;
        indexes.map(|index| self.spend(1, site).and_then(|()| self.item_of(datum, index, Keep::Yes))).collect()
    }

    /// What `lambda` gives for one item, or with no lambda the item itself, as a plain value.
    /// All that was read on the way is freed, unless the result refers to it.
    pub(super) fn project(&mut self, datum: &Datum, index: u64, lambda: Option<&Expr>, site: &Site) -> Evaluated {
        self.spend(1, site)?;
        let mark = self.arena.mark();
        let result = self.item_of(datum, index, Keep::No).and_then(|item| match lambda {
            Some(lambda) => self.with_local(item, |this| this.eval(lambda, site)),
            None => Ok(item),
        });
        // A float keeps its width, and so the digits that it is shown with.
        let result = result.and_then(|value| match value {
            Datum::Node(Node { val: val @ (Val::F16(_) | Val::F32(_)), .. }) => Ok(Datum::Node(Node::bare(val))),
            value => self.plain_counted(value, site),
        });
        match &result {
            Ok(Datum::Node(Node { val: Val::F16(_) | Val::F32(_), .. })) => self.arena.release(mark),
            Ok(value) if value.stands_alone() => self.arena.release(mark),
            _ => self.arena.retain(mark),
        }
        result
    }

    /// Gives `visit` each item's index and projection, until it breaks.
    pub(super) fn scan(
        &mut self,
        datum: &Datum,
        lambda: Option<&Expr>,
        site: &Site,
        mut visit: impl FnMut(&mut Self, u64, Datum) -> Evaluated<ControlFlow<()>>,
    ) -> Evaluated<Option<u64>> {
        let length = match datum {
            Datum::Node(Node { val: Val::Array(array), .. }) => self.length_seen(*array, site),
            _ => self.length_of(datum, site)?,
        };
        for index in 0..length {
            let value = self.project(datum, index, lambda, site)?;
            if visit(self, index, value)?.is_break() {
                return Ok(Some(index));
            }
        }
        self.whole_length(datum, site).map(|_| None)
    }
}
