//! Visiting a value's fields and items as the JSON form shows them, in constant memory.

use std::convert::Infallible;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::describe::own_field;
use super::{Homes, Kind, Preview, Problems, Silent, Value, Writer};
use crate::error::DataError;
use crate::interp::{Child, Cycles, Datum, Lifetime, Node, Traversal, Val, Visible, with_stack};
use crate::ir::Field;

/// A longer array is checked in batches, with no search for plain records inside its items.
const MOST_CHECKED_SINGLY: u64 = 1024;

/// What a child is called in its parent.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub enum Key<'k> {
    /// A struct's field or a map's entry.
    Name(&'k str),
    /// An array's item.
    Index(u64),
}

/// One pass through a value. It cuts cycles, keeps to the limits and gathers the errors.
///
/// What a child refers to is freed when its visit returns, so a child must not be kept.
#[derive(Clone)]
pub(crate) struct Walk<'d> {
    pub(super) traversal: Traversal,
    pub(super) problems: Problems,
    /// How many optional fields the walk is inside: errors there are only warnings.
    pub(super) optional: u32,
    /// The error of the limit that ended all reading is among the problems.
    has_told_limit: bool,
    /// How many steps may yet be lost in emitters that give up.
    pub(super) credit: i64,
    /// With these, a pointer is a reference unless it is its target's home.
    pub(super) homes: Option<Arc<Homes>>,
    values: std::marker::PhantomData<Value<'d>>,
}

type Visit<'v, 'd, E> = &'v mut dyn FnMut(&mut Walk<'d>, Key, Value<'d>) -> Result<(), E>;

impl<'d> Walk<'d> {
    pub(crate) fn new(start: Value<'d>) -> Self {
        let mut walk = Walk {
            traversal: Traversal::new(Visible::Checked, Cycles::Cut, Lifetime::Visit),
            problems: Problems::default(),
            optional: 0,
            has_told_limit: false,
            credit: super::bulk::FIRST_CREDIT,
            homes: None,
            values: Default::default(),
        };
        walk.notice(&start);
        walk
    }

    /// A walk that frees nothing, so that children may be kept.
    pub(crate) fn keeping(start: Value<'d>) -> Self {
        Walk { traversal: Traversal::new(Visible::Checked, Cycles::Cut, Lifetime::Parent), ..Walk::new(start) }
    }

    /// A walk that meets each value once, where it lives, and a [`Kind::Ref`] at every other pointer to it.
    pub(crate) fn sharing(start: Value<'d>) -> Self {
        Walk { homes: Some(Arc::new(Homes::of(start))), ..Walk::new(start) }
    }

    pub(crate) fn finish(self) -> Problems {
        self.problems
    }

    /// Visits each field of a struct, or each item of an array or a map.
    pub(crate) fn children<E>(
        &mut self,
        parent: Value<'d>,
        visit: impl FnMut(&mut Self, Key, Value<'d>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.items(parent, 0..u64::MAX, visit)
    }

    /// Visits the children in a range. A struct's are counted with its hidden fields.
    pub(crate) fn items<E>(
        &mut self,
        parent: Value<'d>,
        range: Range<u64>,
        mut visit: impl FnMut(&mut Self, Key, Value<'d>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.visit_range(parent, range, &mut visit)
    }

    /// Reads all of a value, only to learn of its errors.
    pub(crate) fn check(&mut self, value: Value<'d>) {
        self.check_from(value, 0);
    }

    /// Like [`Walk::check`], but arrays of records that cannot fail are not read.
    pub(crate) fn check_fallible(&mut self, value: Value<'d>) {
        match value.records() {
            Some(records) if records.is_plain => {}
            _ if value.len() > MOST_CHECKED_SINGLY => self.check(value),
            _ => {
                let Ok(()) = self.children::<Infallible>(value, |walk, _, child| {
                    walk.check_fallible(child);
                    Ok(())
                });
            }
        }
    }

    /// Learns of a value's errors, and then makes another pass. None where a limit ends either.
    pub(super) fn check_then<R>(&mut self, value: Value<'d>, pass: impl FnOnce() -> Result<R, DataError>) -> Option<R> {
        value.document.renew_budget();
        self.check_fallible(value);
        (!value.document.is_exhausted()).then(pass)?.map_err(|limit| self.problems.add_last(limit)).ok()
    }

    /// Leaves a value unread, and takes note only of an error that has cut it short.
    pub(crate) fn pass_over(&mut self, value: Value<'d>) {
        if let Some(fault) = value.document.run(|machine| machine.fault_behind(&value.child.node)) {
            self.notice(&value.with_node(Node::bare(Val::Fault(fault))));
        }
    }

    /// Reads the children from `first` on, only to learn of their errors.
    pub(crate) fn check_from(&mut self, value: Value<'d>, first: u64) {
        if !value.child.node.val.is_scalar() {
            _ = self.write_children(value, first, &mut Checker);
        }
    }

    /// Whether a limit has ended all reading.
    pub(crate) fn has_ended(&self) -> bool {
        self.has_told_limit
    }

    /// The error of that limit.
    pub(crate) fn limit(&self) -> Option<&DataError> {
        self.problems.errors.last().filter(|_| self.has_ended())
    }

    /// What it has met so far.
    pub(crate) fn problems(&self) -> &Problems {
        &self.problems
    }

    /// Whether it has met no error and no warning so far.
    pub(crate) fn is_clean(&self) -> bool {
        self.problems.errors.is_empty() && self.problems.warnings.is_empty()
    }

    /// How many errors it has met so far.
    #[cfg(feature = "cli")]
    pub(crate) fn error_count(&self) -> usize {
        self.problems.errors.len() + self.problems.more_errors as usize
    }

    /// The named children, for a walk that keeps them.
    pub(crate) fn entries(&mut self, parent: Value<'d>) -> Vec<(String, Value<'d>)> {
        let mut entries = Vec::new();
        if !matches!(parent.kind(), Kind::Array) {
            let Ok(()) = self.children::<Infallible>(parent, |_, key, child| {
                if let Key::Name(name) = key {
                    entries.push((name.to_owned(), child));
                }
                Ok(())
            });
        }
        entries
    }

    fn visit_range<E>(&mut self, parent: Value<'d>, range: Range<u64>, visit: Visit<'_, 'd, E>) -> Result<(), E> {
        let document = parent.document;
        let Some(mut level) = document.run(|machine| self.traversal.enter(machine, &parent.child, range)) else {
            return Ok(());
        };
        let (is_struct, mut names) = (matches!(parent.child.node.val, Val::Struct(_)), Names::default());
        let result = with_stack(self.traversal.trail.depth(), || {
            while !self.has_ended() {
                let next = document.run(|machine| {
                    let (index, mut child) = self.traversal.next(machine, &mut level)?;
                    self.homes.iter().for_each(|homes| homes.refer(machine, &mut child));
                    Some((index, child, is_struct.then(|| own_field(machine, &child.site)).flatten()))
                });
                match next {
                    Some((_, child, Some(field))) => self.visit_field(field, document.value(child), visit)?,
                    Some((index, child, None)) => {
                        self.notice(&document.value(child));
                        let name = names.of(parent, index, &child, |failure| self.notice(&failure));
                        visit(self, name.as_deref().map_or(Key::Index(index), Key::Name), document.value(child))?;
                    }
                    None => break,
                }
            }
            Ok(())
        });
        document.run(|machine| self.traversal.leave(machine, level));
        result
    }

    fn visit_field<E>(&mut self, field: &Field, value: Value<'d>, visit: Visit<'_, 'd, E>) -> Result<(), E> {
        self.optional += u32::from(field.optional);
        self.notice(&value);
        let result = if field.inline && value.is_spliced() {
            self.visit_range(value, 0..u64::MAX, visit)
        } else if field.shown || field.inline || matches!(value.child.node.val, Val::Fault(_)) {
            visit(self, Key::Name(&field.name), value)
        } else {
            self.check(value);
            Ok(())
        };
        self.optional -= u32::from(field.optional);
        result
    }

    /// Takes note of a value that is an error.
    #[inline]
    fn notice(&mut self, value: &Value) {
        let (Val::Fault(fault) | Val::Skipped(fault)) = value.child.node.val else { return };
        let (error, is_limit) =
            value.document.run(|machine| (machine.arena[fault].error.clone(), machine.arena[fault].is_limit()));
        if is_limit && value.document.is_exhausted() {
            self.has_told_limit = true;
            self.problems.add_last(error);
        } else if !is_limit
            && (self.optional > 0 || value.document.run(|machine| machine.is_in_unasked_content(&value.child.site)))
        {
            self.problems.add_warning(error);
        } else {
            self.problems.add_error(error);
        }
    }
}

/// The names of one map's entries so far.
#[derive(Default)]
pub(super) struct Names(FxHashMap<String, u32>);

impl Names {
    /// What `parent` calls its next item, if it is a map. A name that an earlier item has gets a number: `name#2`.
    pub(super) fn of<'d>(
        &mut self,
        parent: Value<'d>,
        index: u64,
        child: &Child,
        on_failure: impl FnOnce(Value<'d>),
    ) -> Option<String> {
        let named = parent.document.run(|machine| match parent.child.node.val {
            Val::Array(array) => {
                Some(machine.label(machine.array_shape(array)?.name.as_ref()?, child.node, &child.site))
            }
            Val::Owned(map) => match &machine.arena[map] {
                Datum::Map(entries) => Some(Ok(machine.display(&Datum::from(&entries[index as usize].0)))),
                _ => None,
            },
            _ => None,
        })?;
        let mut name = named.unwrap_or_else(|fault| {
            on_failure(parent.with_node(parent.document.run(|machine| machine.failed(fault))));
            format!("#{index}")
        });
        while let Some(count) = self.0.get_mut(&name) {
            *count += 1;
            name = format!("{name}#{count}");
        }
        self.0.insert(name.clone(), 1);
        Some(name)
    }
}

struct Checker;

impl<'d> Writer<'d> for Checker {
    type Printer = Silent;
    const TAKES_ALL_AT_ONCE: bool = true;

    fn child(&mut self, walk: &mut Walk<'d>, _: Key, value: Value<'d>) -> io::Result<()> {
        walk.check(value);
        Ok(())
    }

    fn printer(&mut self, _: &Preview) -> Option<Silent> {
        Some(Silent::default())
    }
}
