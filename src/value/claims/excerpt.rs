//! A part of an outline, at a cost that does not grow with the file: for a view that asks only for what it shows.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::outline::Builder;
use super::survey::survey;
use super::{Claim, Exposure, Listener, Outline};
use crate::interp::{BufferId, Val, Visible};
use crate::value::{Place, Records, Selector, Value};

/// How many values an excerpt may visit.
const BUDGET: u64 = 100_000;
/// So many unpacked bytes count as one value.
const BYTES_PER_VALUE: u64 = 256;
/// How many of its first items an array shows, where it is only inside what was asked for.
const NESTED_ITEMS: u64 = 24;

/// What an excerpt holds. With each value come all that lead to it from the root.
pub(crate) enum Focus {
    /// All values and all runs. It is given up as soon as that would pass the budget.
    Whole,
    /// The values that come after one in tree order, as many as the budget allows.
    After(Vec<Selector>),
    /// A value's fields or some of its items, down to so many levels.
    Inside { route: Vec<Selector>, items: Range<u64>, depth: usize },
    /// The runs of some bytes, and the values that claim them.
    Bytes(Place),
}

impl<'d> Outline<'d> {
    /// The excerpt, and whether it has all that `focus` asks for. If not, a gap may be read by a value that was left out.
    pub(crate) fn excerpt(root: Value<'d>, focus: &Focus, see: &mut dyn FnMut(Value<'d>)) -> (Self, bool) {
        let builder = Builder { outline: Outline::empty(root), see, is_at_item: false };
        let memory = &root.document.memory;
        let (route, wanted) = match focus {
            Focus::After(route) | Focus::Inside { route, .. } => (&route[..], None),
            Focus::Whole => (&[][..], None),
            Focus::Bytes(place) => (&[][..], Some(*place)),
        };
        let source = |place: &Place| {
            memory.packed(place.buffer).map(|block| Place { buffer: block.buffer, start: block.start, end: block.end })
        };
        let (windows, buffers) = (std::iter::successors(wanted, source).collect(), FxHashSet::default());
        let (frames, kept, spent, has_arrived, is_at_item, is_complete) = (Vec::new(), 0, 0, false, false, true);
        let mut excerpt = Excerpt {
            builder,
            focus,
            route,
            windows,
            buffers,
            frames,
            kept,
            spent,
            has_arrived,
            is_at_item,
            is_complete,
        };
        let is_complete = survey(root, &mut excerpt).is_ok() && excerpt.is_complete && !excerpt.is_done();
        let mut outline = excerpt.builder.outline;
        if let Some(Place { buffer, start, end }) = wanted {
            let region = outline.region(buffer);
            let scope = &mut outline.regions[region].scope;
            *scope = scope.start.max(start)..scope.end.min(end);
        }
        let has_runs = wanted.is_some() || matches!(focus, Focus::Whole) && is_complete;
        (if has_runs { outline.settled() } else { outline }, is_complete)
    }
}

struct Excerpt<'d, 's, 'f> {
    builder: Builder<'d, 's>,
    focus: &'f Focus,
    route: &'f [Selector],
    /// The bytes that are asked for, and the packed bytes that they come from.
    windows: Vec<Place>,
    buffers: FxHashSet<BufferId>,
    /// The values that have been entered. The builder has been told of the first `kept`.
    frames: Vec<Frame<'d>>,
    kept: usize,
    spent: u64,
    /// The value at the end of the route has been entered.
    has_arrived: bool,
    is_at_item: bool,
    is_complete: bool,
}

struct Frame<'d> {
    value: Value<'d>,
    name: Option<Cow<'d, str>>,
    index: u64,
    exposure: Exposure,
    is_item: bool,
    /// The route leads to it or through it.
    is_on_route: bool,
    /// How many of its fields so far have the name that the route's next step starts with.
    namesakes: u32,
}

impl<'d> Excerpt<'d, '_, '_> {
    /// Has the builder enter the values that it has not been told of.
    fn keep(&mut self) {
        for frame in &mut self.frames[self.kept..] {
            self.builder.is_at_item = frame.is_item;
            self.builder.enter(frame.value, frame.name.take(), frame.index, frame.exposure);
        }
        self.kept = self.frames.len();
    }

    /// Whether the route goes on to this child of the last frame. The second field called `a` goes by `a#2`.
    fn is_next_step(&mut self, name: Option<&str>, index: u64) -> bool {
        let depth = self.frames.len();
        let Some(parent) = self.frames.last_mut() else { return true };
        match (self.route.get(depth - 1).filter(|_| parent.is_on_route && !self.has_arrived), name) {
            (Some(Selector::Index(wanted)), _) => self.is_at_item && index == *wanted,
            (Some(Selector::Name(wanted)), Some(name)) if wanted == name => true,
            (Some(Selector::Name(wanted)), Some(name)) => {
                let Some(number) = wanted.strip_prefix(name).and_then(|rest| rest.strip_prefix('#')) else {
                    return false;
                };
                parent.namesakes += 1;
                number.parse() == Ok(parent.namesakes)
            }
            _ => false,
        }
    }

    fn is_in_window(&self, place: Option<Place>) -> bool {
        let overlaps = |place: Place, window: &Place| {
            place.buffer == window.buffer && place.start < window.end && window.start <= place.end
        };
        place.is_some_and(|place| self.windows.iter().any(|window| overlaps(place, window)))
    }

    /// The children of a value that the route goes through. `After` also needs those that follow.
    fn children_on_route(&self, value: Value) -> Range<u64> {
        match (&self.route[self.frames.len() - 1], self.focus) {
            (&Selector::Index(index), Focus::After(_)) if !value.is_empty() => index..u64::MAX,
            (&Selector::Index(index), _) if !value.is_empty() => index..index.saturating_add(1),
            (Selector::Name(_), Focus::Inside { .. }) if !value.is_map() && !value.is_empty() => 0..0,
            _ => 0..u64::MAX,
        }
    }

    /// An item that is decided by its own bytes claims no others. Any other item may, so all of those are visited
    /// while the budget lasts.
    fn children_over_window(&mut self, value: Value) -> Range<u64> {
        let (Val::Array(id), document) = (value.child.node.val, value.document) else {
            let is_passed = self.spent > BUDGET
                && self.frames.last().is_some_and(|frame| frame.is_item)
                && !self.is_in_window(value.place());
            self.is_complete &= !is_passed;
            return if is_passed { 0..0 } else { 0..u64::MAX };
        };
        let (buffer, schema) = (value.child.node.buffer, document.schema);
        let item = document.run(|machine| machine.array_shape(id)).map(|array| array.item);
        let isolation = item.and_then(|item| schema.dependencies().isolation(schema.program(), item));
        let is_closed = value.records().is_some() || isolation.is_some_and(|isolation| isolation.inputs.is_empty());
        if !is_closed || document.memory.view(buffer).is_some() {
            if self.spent.saturating_add(value.len()) <= BUDGET {
                return 0..u64::MAX;
            }
            self.is_complete = false;
        }
        let window = self.windows.iter().find(|window| window.buffer == buffer);
        window.map_or(0..0, |window| value.items_over(&(window.start..window.end)))
    }
}

impl<'d> Listener<'d> for Excerpt<'d, '_, '_> {
    const VISIBLE: Visible = Visible::All;

    fn enter(&mut self, value: Value<'d>, name: Option<Cow<'d, str>>, index: u64, exposure: Exposure) {
        let is_on_route = self.is_next_step(name.as_deref(), index);
        let (depth, is_item) = (self.frames.len(), std::mem::take(&mut self.is_at_item));
        self.has_arrived |= is_on_route && depth == self.route.len();
        let is_inside = self.frames.get(self.route.len()).is_some_and(|frame| frame.is_on_route);
        self.frames.push(Frame { value, name, index, exposure, is_item, is_on_route, namesakes: 0 });

        let buffer = value.child.node.buffer;
        let is_new_block = value.document.memory.packed(buffer).is_some() && self.buffers.insert(buffer);
        let unpacked = if is_new_block { value.document.memory.size(buffer) } else { 0 };
        self.spent += if self.has_arrived { 1 + unpacked / BYTES_PER_VALUE } else { 0 };
        let is_kept = match self.focus {
            Focus::Whole => true,
            // A field beside the route is kept, since it tells which of its namesakes the route's is.
            Focus::After(_) => self.has_arrived || is_on_route || !is_item,
            Focus::Inside { .. } => is_inside || is_on_route || !is_item,
            Focus::Bytes(_) => {
                depth == 0 || matches!(value.child.node.val, Val::Fault(_)) && self.is_in_window(value.extent())
            }
        };
        if is_kept {
            self.keep();
        }
    }

    fn leave(&mut self) {
        self.frames.pop();
        if self.kept > self.frames.len() {
            self.kept -= 1;
            self.builder.leave();
        }
    }

    fn claim(&mut self, claim: Claim) {
        let is_wanted = match self.focus {
            Focus::Whole => true,
            Focus::Bytes(window) => window.buffer == claim.place.buffer && self.is_in_window(Some(claim.place)),
            _ => false,
        };
        if is_wanted {
            self.keep();
            self.builder.claim(claim);
        }
    }

    fn children(&mut self, value: Value<'d>, reads: bool) -> Range<u64> {
        let (all, depth) = (0..u64::MAX, self.frames.len() - 1);
        let entered = self.frames[depth].value;
        let is_inside = self.frames.get(self.route.len()).is_some_and(|frame| frame.is_on_route);
        match self.focus {
            _ if value.child.node.val.is_scalar() => 0..0,
            Focus::Whole => {
                self.is_complete &= self.spent.saturating_add(value.len()) <= BUDGET;
                all
            }
            Focus::Bytes(_) if reads => self.children_over_window(value),
            Focus::Bytes(_) => 0..0,
            Focus::After(_) if self.has_arrived => all,
            _ if self.frames[depth].is_on_route && depth < self.route.len() => self.children_on_route(value),
            Focus::Inside { items, depth: levels, .. } if is_inside => match depth - self.route.len() {
                // A struct gives all of its fields, and so all the items of a map that is inline in it.
                0 if entered.found().unwrap_or(entered).is_empty() => all,
                0 => items.clone(),
                level if level >= *levels || self.spent > BUDGET => 0..0,
                _ if value.is_empty() => all,
                _ => 0..NESTED_ITEMS,
            },
            _ => 0..0,
        }
    }

    fn is_done(&self) -> bool {
        match self.focus {
            Focus::Whole => !self.is_complete || self.spent > BUDGET,
            Focus::After(_) => self.spent > BUDGET,
            Focus::Inside { .. } => {
                self.has_arrived && !self.frames.get(self.route.len()).is_some_and(|it| it.is_on_route)
            }
            Focus::Bytes(_) => self.spent > 2 * BUDGET,
        }
    }

    fn begin_item(&mut self, _: Option<&Records>) -> bool {
        self.is_at_item = true;
        false
    }
}
