//! Visiting a value's fields and items as the JSON form shows them, in constant memory.

use std::convert::Infallible;
use std::io;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::describe::field_at;
use super::{Kind, Preview, Problems, Silent, Value, Writer};
use crate::interp::{Child, Datum, Keep, Node, Trail, Val, with_stack};

/// What a child is called in its parent.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key<'k> {
    Name(&'k str),
    Index(u64),
}

/// One pass through a value. It cuts cycles, keeps to the limits and gathers the errors.
///
/// What a child refers to is freed when its visit returns, so a child must not be kept.
#[derive(Clone)]
pub(crate) struct Walk<'d> {
    pub(super) trail: Trail,
    pub(super) problems: Problems,
    /// How many optional fields the walk is inside: errors there are only warnings.
    pub(super) optional: u32,
    /// The error of the limit that ended all reading is among the problems.
    has_told_limit: bool,
    keep: Keep,
    values: std::marker::PhantomData<Value<'d>>,
}

type Visit<'v, 'd, E> = &'v mut dyn FnMut(&mut Walk<'d>, Key, Value<'d>) -> Result<(), E>;

impl<'d> Walk<'d> {
    pub(crate) fn new(start: Value<'d>) -> Self {
        let mut walk = Walk {
            trail: Trail::default(),
            problems: Problems::default(),
            optional: 0,
            has_told_limit: false,
            keep: Keep::No,
            values: Default::default(),
        };
        walk.notice(&start);
        walk
    }

    /// A walk that frees nothing, so that children may be kept.
    pub(crate) fn keeping(start: Value<'d>) -> Self {
        Walk { keep: Keep::Yes, ..Walk::new(start) }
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

    /// Whether it has met no error and no warning so far.
    pub(crate) fn is_clean(&self) -> bool {
        self.problems.errors.is_empty() && self.problems.warnings.is_empty()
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
        let count = document.run(|machine| machine.child_count(&parent.child.node));
        if count == 0 {
            return Ok(());
        }
        document.run(|machine| self.trail.enter(machine, &parent.child.node, &parent.child.site));
        let mut names = FxHashMap::default();
        let result = with_stack(self.trail.depth(), || {
            for index in range.start..range.end.min(count) {
                if self.has_ended() {
                    break;
                }
                let mut visit_one = |walk: &mut Self| walk.visit_child(parent, index, &mut names, visit);
                if self.keep == Keep::Yes { visit_one(self) } else { document.scoped(|| visit_one(self)) }?;
            }
            Ok(())
        });
        self.trail.leave();
        result
    }

    fn visit_child<E>(
        &mut self,
        parent: Value<'d>,
        index: u64,
        names: &mut FxHashMap<String, u32>,
        visit: Visit<'_, 'd, E>,
    ) -> Result<(), E> {
        let found = parent.document.run(|machine| {
            let child = machine.child(&parent.child.node, index, self.keep)?;
            let field =
                matches!(parent.child.node.val, Val::Struct(_)).then(|| field_at(machine, &child.site)).flatten();
            Some((self.trail.admit(machine, child), field))
        });
        let Some((child, field)) = found else { return Ok(()) };
        let value = Value { child, ..parent };
        let optional = u32::from(field.is_some_and(|field| field.optional));
        self.optional += optional;
        self.trail.jumps += u32::from(child.jumped);
        self.notice(&value);
        let result = match (field, child.node.val) {
            (None, _) => match self.name_in(parent, index, &child, names) {
                Some(name) => visit(self, Key::Name(&name), value),
                None => visit(self, Key::Index(index), value),
            },
            (Some(field), Val::Fault(_)) => visit(self, Key::Name(&field.name), value),
            (Some(field), Val::Null) if field.inline => Ok(()),
            (Some(field), _) if field.inline && matches!(value.kind(), Kind::Struct | Kind::Map) => {
                self.visit_range(value, 0..u64::MAX, visit)
            }
            (Some(field), _) if field.shown || field.inline => visit(self, Key::Name(&field.name), value),
            (Some(_), _) => {
                self.check(value);
                Ok(())
            }
        };
        self.trail.jumps -= u32::from(child.jumped);
        self.optional -= optional;
        result
    }

    /// What a map calls an item. A name that an earlier item has gets a number: `name#2`.
    pub(super) fn name_in(
        &mut self,
        parent: Value<'d>,
        index: u64,
        child: &Child,
        names: &mut FxHashMap<String, u32>,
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
            self.notice(&parent.with_node(parent.document.run(|machine| machine.failed(fault))));
            format!("#{index}")
        });
        while let Some(count) = names.get_mut(&name) {
            *count += 1;
            name = format!("{name}#{count}");
        }
        names.insert(name.clone(), 1);
        Some(name)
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

struct Checker;

impl<'d> Writer<'d> for Checker {
    type Printer = Silent;

    fn child(&mut self, walk: &mut Walk<'d>, _: Key, value: Value<'d>) -> io::Result<()> {
        walk.check(value);
        Ok(())
    }

    fn printer(&mut self, _: &Preview) -> Option<Silent> {
        Some(Silent::default())
    }
}
