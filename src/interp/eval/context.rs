//! What an expression learns from where it stands: its struct, its index, its `for` variables.

use super::{Datum, Evaluated};
use crate::interp::arena::{ArrayId, FrameId, OwnedId, Places, Site};
use crate::interp::{Keep, Machine, Node, Val};
use crate::ir::{Expr, Role, ShapeKind, StructId};

/// How many levels up an item looks for an array that is still being read.
const REACH: usize = 32;

impl Machine<'_, '_> {
    /// A struct as a value; null for none.
    pub(super) fn struct_value(&self, frame: FrameId) -> Datum {
        if frame == FrameId::NONE {
            return Datum::Null;
        }
        let record = &self.arena[frame];
        let buffer = self.arena[record.site.stream].buffer;
        let place = Node {
            home: record.site.frame,
            buffer,
            start: record.start,
            end: record.end,
            ..Node::bare(Val::Struct(frame))
        };
        Datum::Node(place)
    }

    /// The site of the array or the struct that `site` is in.
    fn outer(&self, site: &Site) -> Option<Site> {
        if site.array != ArrayId::NONE {
            Some(self.arena[site.array].site)
        } else {
            (site.frame != FrameId::NONE).then(|| self.arena[site.frame].site)
        }
    }

    pub(crate) fn outwards(&self, site: &Site) -> impl Iterator<Item = Site> {
        std::iter::successors(Some(*site), |site| self.outer(site))
    }

    /// The nearest item that `site` is in, for the built-in `name`.
    pub(super) fn own_item(&mut self, name: &str, site: &Site) -> Evaluated<Site> {
        let found = self.outwards(site).enumerate().find(|(_, site)| site.array != ArrayId::NONE);
        let Some((levels, item)) = found else {
            return Err(self.fault(site, format!("`{name}` has no value: this is in no array")));
        };
        self.spend(levels as u64 / 16, site).map(|()| item)
    }

    /// The index of the item that `site` is part of, if that is near.
    #[inline]
    pub(in crate::interp) fn index_at(&self, site: &Site) -> Option<u64> {
        if site.array != ArrayId::NONE {
            return Some(site.index);
        }
        self.outwards(site).take(REACH).find(|site| site.array != ArrayId::NONE).map(|item| item.index)
    }

    pub(super) fn item_index(&mut self, site: &Site) -> Evaluated {
        self.own_item("_index", site).map(|item| Datum::count(item.index))
    }

    /// The place in the nearest `id` from which the struct of `site` was reached.
    pub(super) fn enclosing(&self, id: StructId, site: &Site) -> Option<Site> {
        let up = |site: &Site| (site.frame != FrameId::NONE).then(|| self.arena[site.frame].site);
        std::iter::successors(up(site), up).find(|site| site.frame != FrameId::NONE && self.arena[site.frame].id == id)
    }

    /// What each `for` around `site` goes through and how far it has got, from the inside out.
    fn loops(&self, site: &Site) -> impl Iterator<Item = (OwnedId, u64)> {
        self.outwards(site)
            .take_while(|site| site.array != ArrayId::NONE)
            .filter_map(|site| Some((self.arena[site.array].source?, site.index)))
    }

    pub(super) fn each_variable(&mut self, out: u32, site: &Site) -> Evaluated {
        let found = self.loops(site).nth(out as usize);
        self.variable(found, site)
    }

    pub(super) fn each_variable_of(&mut self, id: StructId, place: u32, site: &Site) -> Evaluated {
        let found = self.enclosing(id, site).and_then(|outer| {
            let out = self.loops(&outer).count().checked_sub(place as usize + 1)?;
            self.loops(&outer).nth(out)
        });
        self.variable(found, site)
    }

    fn variable(&mut self, found: Option<(OwnedId, u64)>, site: &Site) -> Evaluated {
        let Some((source, index)) = found else { return Err(self.fault(site, "the `for` variable has no value here")) };
        let source = self.arena[source].clone();
        // A tree that is being written may have more items than what its `for` goes through.
        if index >= self.length_of(&source, site)? {
            return Err(self.fault(site, "the `for` variable has no value for this item"));
        }
        self.item_of(&source, index, Keep::Yes)
    }

    /// Evaluates an expression about a value that has been read, such as its `show` or its `write`. The value is `_`.
    pub(crate) fn eval_about(&mut self, value: Datum, expr: &Expr, site: &Site) -> Evaluated {
        let outer = self.hindsight.replace(*site);
        let result = self.with_local(value, |this| this.eval(expr, site));
        self.hindsight = outer;
        result
    }

    /// How many items an array had when `site` was first read. Items that are read one after
    /// another see only those before them, and must see the same when they are read again.
    pub(in crate::interp) fn length_seen(&self, array: ArrayId, site: &Site) -> u64 {
        let record = &self.arena[array];
        if record.is_judging || matches!(record.places, Places::Strided { .. }) || self.hindsight == Some(*site) {
            return record.length;
        }
        let read_in_turn = |site: &Site| {
            self.field_at(site).is_some_and(|field| {
                (field.role == Role::Stored || site.array == array)
                    && !matches!(self.program[field.shape].kind, ShapeKind::Pointer(_))
            })
        };
        let own = self.outwards(site).take(REACH).take_while(read_in_turn).find(|site| site.array == array);
        own.map_or(record.length, |item| item.index.min(record.length))
    }
}
