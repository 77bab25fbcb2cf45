//! A document whose memory and budget do not run out with use.
//!
//! Values are `Copy`, so nothing tells when the last one is gone. The arena is therefore a cache: when it has grown,
//! it is put back as it was at the start, and its generation changes. A value of an older generation is read again by
//! its [`Route`].

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::Value;
use super::route::{Route, Routes, Step};
use crate::error::Error;
use crate::interp::Child;
use crate::value::{self, Checkpoint};

/// The arena may grow by this much before it is put back,
const LEAST_ROOM: u64 = 1 << 20;
/// or by this many times the most that one call has added, since that may have to be read again each time.
const ROOM_PER_CALL: u64 = 8;
/// The generation of a value that is always read again.
const NO_GENERATION: u64 = 0;

/// Some data under a schema. Its values are read when they are asked for.
///
/// Each call on it or on one of its values has [`Limits::values`](crate::Limits::values) to itself, and what earlier
/// calls have read is dropped as it piles up. Unpacked blocks stay.
///
/// A clone is cheap and independent: give one to each thread.
pub struct Document<'d> {
    pub(super) inner: value::Document<'d>,
    start: Checkpoint,
    /// No two documents have the same.
    pub(super) id: u64,
    /// Values of earlier generations are from before an edit.
    first_generation: u64,
    generation: Cell<u64>,
    pub(super) routes: RefCell<Routes>,
    /// The answers of this generation's queries.
    answers: RefCell<FxHashMap<u64, Child>>,
    /// How many calls are under way. A visitor may make some inside another.
    calls: Cell<u32>,
    largest_growth: Cell<u64>,
}

/// A [`Value`] that borrows nothing, to be kept beside its document. [`Document::at`] gives the value back.
#[derive(Copy, Clone)]
pub struct Bookmark {
    pub(super) document: u64,
    pub(super) handle: Handle,
}

/// A value apart from its document.
#[derive(Copy, Clone)]
pub(super) struct Handle {
    pub(super) route: Route,
    /// Its records in the arena are gone unless the document is still in this generation.
    pub(super) child: Child,
    generation: u64,
}

/// What an edited document needs to honour the bookmarks of the original.
pub(super) struct Lineage {
    id: u64,
    generation: u64,
    routes: Routes,
}

fn new_id() -> u64 {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    NEXT_ID.fetch_add(1, Relaxed)
}

impl<'d> Document<'d> {
    pub(super) fn new(inner: value::Document<'d>) -> Self {
        Document::starting_at(inner.checkpoint(), inner)
    }

    fn starting_at(start: Checkpoint, inner: value::Document<'d>) -> Self {
        let (routes, answers, calls, largest_growth) = Default::default();
        let (id, first_generation) = (new_id(), NO_GENERATION + 1);
        Document {
            inner,
            start,
            id,
            first_generation,
            generation: first_generation.into(),
            routes,
            answers,
            calls,
            largest_growth,
        }
    }

    /// The value of the whole file.
    pub fn root(&self) -> Value<'_> {
        self.value(Route::ROOT, self.inner.root().child)
    }

    /// The name of the layout in use; empty where the schema has only one.
    pub fn layout(&self) -> &str {
        self.inner.layout()
    }

    /// The value of an expression in the schema's dialect, such as `objects[3].xpos`. Only what
    /// it needs is read.
    pub fn query(&self, expression: &str) -> Result<Value<'_>, Error> {
        let _call = self.call();
        let answer = self.inner.query(expression)?.child;
        let text = self.routes.borrow_mut().intern(expression);
        self.remember(text, answer);
        Ok(self.reached(Route::ROOT, Step::Query(text), answer))
    }

    /// The value that a bookmark was made of. None if that was in another document, even a clone.
    pub fn at(&self, bookmark: Bookmark) -> Option<Value<'_>> {
        let Bookmark { document, handle } = bookmark;
        (document == self.id).then(|| match handle.generation < self.first_generation {
            true => self.with(&handle, |value| self.value(handle.route, value.child)),
            false => Value { document: self, handle },
        })
    }

    fn remember(&self, query: u64, answer: Child) {
        if !self.is_nested() {
            self.answers.borrow_mut().insert(query, answer);
        }
    }

    /// What is read inside another call is freed when that one moves on.
    fn is_nested(&self) -> bool {
        self.calls.get() > 1
    }

    pub(super) fn value(&self, route: Route, child: Child) -> Value<'_> {
        let generation = if self.is_nested() { NO_GENERATION } else { self.generation.get() };
        Value { document: self, handle: Handle { route, child, generation } }
    }

    /// The value that the present call has read, one step on from `route`.
    pub(super) fn reached(&self, route: Route, step: Step, child: Child) -> Value<'_> {
        let route = self.routes.borrow_mut().extended(route, step);
        self.value(route, child)
    }

    /// Runs one call on a value.
    pub(super) fn with<'s, R>(&'s self, handle: &Handle, work: impl FnOnce(value::Value<'s>) -> R) -> R {
        let _call = self.call();
        let is_current = handle.generation == self.generation.get();
        work(if is_current { self.inner.value(handle.child) } else { self.read_again(&handle.route) })
    }

    fn read_again(&self, route: &Route) -> value::Value<'_> {
        let (routes, mut value) = (self.routes.borrow(), self.inner.root());
        for (index, step) in routes.steps(route).into_iter().enumerate() {
            let follow = || routes.follow(value, index, step).unwrap_or_else(|failure| *failure);
            value = match step {
                Step::Query(text) if index == 0 => {
                    let known = self.answers.borrow().get(&text).map(|&answer| self.inner.value(answer));
                    let answer = known.unwrap_or_else(follow);
                    self.remember(text, answer.child);
                    answer
                }
                _ => follow(),
            };
            if !self.is_nested() {
                self.inner.renew_budget();
            }
        }
        value
    }

    /// Takes over the bookmarks of the document that this one is an edit of.
    pub(super) fn succeed(&mut self, Lineage { id, generation, routes }: Lineage) {
        (self.id, self.first_generation, self.generation, self.routes) =
            (id, generation + 1, Cell::new(generation + 1), routes.into());
    }

    /// Gives up its bookmarks, which then lead nowhere in it.
    pub(super) fn retire(&mut self) -> Lineage {
        let id = std::mem::replace(&mut self.id, new_id());
        Lineage { id, generation: self.generation.get(), routes: self.routes.take() }
    }

    fn call(&self) -> Call<'_, 'd> {
        if self.calls.replace(self.calls.get() + 1) == 0 {
            let has_failed = self.inner.is_exhausted() && !self.start.is_exhausted();
            if has_failed || self.size() > self.most_size() {
                self.inner.restore(&self.start);
                self.answers.borrow_mut().clear();
                self.generation.set(self.generation.get() + 1);
            }
            self.inner.renew_budget();
        }
        Call { document: self, size_before: self.size() }
    }

    fn size(&self) -> u64 {
        self.inner.size() + (self.answers.borrow().len() * size_of::<Child>()) as u64
    }

    /// The room leaves half of what the limit on memory allows to the next call.
    fn most_size(&self) -> u64 {
        let needed = self.start.size() + self.largest_growth.get();
        let room = (ROOM_PER_CALL * self.largest_growth.get()).max(LEAST_ROOM);
        needed + room.min(self.inner.memory.limits.memory.saturating_sub(needed) / 2)
    }
}

impl Clone for Document<'_> {
    fn clone(&self) -> Self {
        let inner = self.inner.clone();
        inner.restore(&self.start);
        Document::starting_at(self.start.clone(), inner)
    }
}

/// A call that is under way.
struct Call<'s, 'd> {
    document: &'s Document<'d>,
    size_before: u64,
}

impl Drop for Call<'_, '_> {
    fn drop(&mut self) {
        let Document { calls, largest_growth, inner, .. } = self.document;
        calls.set(calls.get() - 1);
        if !inner.is_exhausted() {
            largest_growth.set(largest_growth.get().max(self.document.size().saturating_sub(self.size_before)));
        }
    }
}
