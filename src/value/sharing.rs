//! Decides where each value that pointers lead to is printed, so that all other pointers to it can be references.
//!
//! A value's home is its place as a field or an item, or else the first pointer to it, breadth first. In
//! `{ selected: Item*, items: Item[2] }` it is `items[1]`, though `selected` comes first.

use std::collections::VecDeque;
use std::convert::Infallible;

use rustc_hash::{FxHashMap, FxHashSet};

use super::describe::own_field;
use super::position::Selector;
use super::{Key, Kind, Value, Walk};
use crate::interp::{BufferId, Child, Datum, Keep, Machine, Val, push_name};
use crate::ir::{Expr, Grade, Length};

type Position = (BufferId, u64);

#[derive(Default)]
pub(crate) struct Homes {
    /// The last step of each path, and the number of the path before that. The root's has none.
    paths: Vec<(Option<usize>, Selector)>,
    /// For the slot of each pointer that is a reference, the number of the path that it refers to.
    references: FxHashMap<Position, usize>,
}

impl Homes {
    pub(crate) fn of(root: Value) -> Homes {
        // Each pass needs what the last has found: first where pointers lead, then which of those places lie in
        // another value, which may be met only later.
        let mut search = Search::default();
        for _ in 0..3 {
            let inner =
                search.homes.into_iter().map(|(at, homes)| (at, homes.into_iter().filter(|home| home.is_inner)));
            let inner = inner.map(|(at, homes)| (at, homes.collect())).collect();
            search = Search { targets: search.targets, inner, ..Search::default() };
            search.run(root);
            if search.targets.is_empty() {
                break;
            }
        }
        search.found
    }

    /// Makes a pointer a reference, unless it is its target's home.
    pub(super) fn refer(&self, machine: &mut Machine, child: &mut Child) {
        if let Some(&home) =
            machine.pointer_in(&child.stored).and_then(|slot| self.references.get(&(slot.buffer, slot.start)))
        {
            child.node.val = Val::Ref(machine.arena.add(Datum::Text(self.path(home).into())));
        }
    }

    fn path(&self, last: usize) -> String {
        let numbers = Vec::from_iter(std::iter::successors(Some(last), |&number| self.paths[number].0));
        let mut path = String::new();
        for &number in numbers.iter().rev().skip(1) {
            match &self.paths[number].1 {
                Selector::Name(name) => push_name(&mut path, name),
                Selector::Index(index) => path += &format!("{}[{index}]", if path.is_empty() { "_" } else { "" }),
            }
        }
        if path.is_empty() { "_root".to_owned() } else { path }
    }
}

#[derive(Copy, Clone)]
struct Home<'d> {
    value: Value<'d>,
    path: usize,
    /// It is a field or an item, and no pointer's target.
    is_inner: bool,
    /// Where the array starts and ends that it is an item of.
    array: Option<(u64, u64)>,
}

#[derive(Default)]
struct Search<'d> {
    targets: FxHashSet<Position>,
    /// The fields and items that the last pass found there.
    inner: FxHashMap<Position, Vec<Home<'d>>>,
    homes: FxHashMap<Position, Vec<Home<'d>>>,
    /// The pointers that are still to be followed, with their paths.
    pointers: VecDeque<(Value<'d>, usize)>,
    slots: FxHashSet<Position>,
    found: Homes,
}

fn position(value: Value) -> Position {
    (value.child.node.buffer, value.child.node.start)
}

impl<'d> Search<'d> {
    fn run(&mut self, root: Value<'d>) {
        self.found.paths.push((None, Selector::Index(0)));
        self.settle(&mut Walk::keeping(root), Home { value: root, path: 0, is_inner: true, array: None });
        let mut waiting = VecDeque::new();
        while let Some((value, path, may_wait)) = (self.pointers.pop_front().map(|(value, path)| (value, path, true)))
            .or_else(|| waiting.pop_front().map(|(value, path)| (value, path, false)))
        {
            let fitting = |homes: &FxHashMap<Position, Vec<Home<'d>>>| {
                homes.get(&position(value))?.iter().find(|home| fits(value, home)).map(|home| home.path)
            };
            match (fitting(&self.homes), value.slot()) {
                (Some(home), Some(slot)) => _ = self.found.references.insert((slot.buffer, slot.start), home),
                _ if may_wait && fitting(&self.inner).is_some() => waiting.push_back((value, path)),
                _ => self.settle(&mut Walk::keeping(value), Home { value, path, is_inner: false, array: None }),
            }
        }
    }

    /// Makes this the place where a value is printed, with all that lies in it.
    fn settle(&mut self, walk: &mut Walk<'d>, home: Home<'d>) {
        let (value, node) = (home.value, home.value.child.node);
        if self.targets.contains(&position(value)) && node.start < node.end {
            self.homes.entry(position(value)).or_default().push(home);
        }
        let Ok(()) = walk.children::<Infallible>(value, |walk, key, child| {
            let is_computed = value.document.run(|machine| {
                own_field(machine, &child.child.site).is_some_and(|field| machine.program.is_computed(field.shape))
            });
            let slot = child.slot().filter(|_| !child.is_borrowed());
            let is_target = self.targets.contains(&position(child));
            let is_lost = matches!(child.child.node.val, Val::Null | Val::Absent | Val::Fault(_) | Val::Skipped(_));
            let is_leaf = child.child.node.val.is_scalar() && !is_target && slot.is_none();
            if is_computed || is_lost || is_leaf || (slot.is_none() && child.pointer().is_some()) {
                return Ok(());
            }
            let step = match key {
                Key::Name(name) => Selector::Name(name.into()),
                Key::Index(index) => Selector::Index(index),
            };
            self.found.paths.push((Some(home.path), step));
            let path = self.found.paths.len() - 1;
            if let Some(slot) = slot {
                self.targets.insert(position(child));
                // The walk has cut a cycle short, and with that lost the target's type.
                let node = value.document.run(|machine| machine.follow(child.child.stored, Keep::Yes));
                let is_new = self.slots.insert((slot.buffer, slot.start));
                self.pointers.extend(is_new.then(|| (child.with_node(node), path)));
            } else if !matches!(child.child.node.val, Val::Ref(_)) {
                let array = matches!(node.val, Val::Array(_)).then_some((node.start, node.end));
                self.settle(walk, Home { value: child, path, is_inner: true, array });
            }
            Ok(())
        });
    }
}

/// Whether a pointer's target says nothing that a value which starts at the same place does not say too.
fn fits(target: Value, home: &Home) -> bool {
    let (own, other, program) = (target.child.node, home.value.child.node, target.document.schema.program());
    let is_closed =
        program.shape(own.shape).is_some() && target.document.schema.dependencies().grade(own.shape) > Grade::Open;
    match (target.kind(), home.value.kind()) {
        (Kind::Array | Kind::Map, Kind::Array | Kind::Map) => {
            own.end == other.end && target.part(0).zip(home.value.part(0)).is_some_and(|(a, b)| is_alike(a, b))
        }
        // Some items of a longer array, if the tree still says how many.
        (Kind::Array, _) => {
            home.array.is_some_and(|(start, end)| own.end <= end && own.end - own.start < end - start)
                && target.part(0).is_some_and(|first| is_alike(first, home.value))
                && has_shown_count(target)
        }
        // A pointer may know only the base of a larger struct.
        (Kind::Struct, Kind::Struct) if is_closed => own.end <= other.end,
        (Kind::Text(_), Kind::Text(_)) | (Kind::Bytes(_), Kind::Bytes(_)) => own.end == other.end,
        _ => own.end == other.end && is_alike(target, home.value),
    }
}

/// Whether two values have one type, whatever pointers lead to them.
fn is_alike(one: Value, other: Value) -> bool {
    let label =
        |value: Value| value.document.schema.program().shape(value.child.node.shape).map(|shape| shape.label.clone());
    label(one) == label(other)
}

fn has_shown_count(array: Value) -> bool {
    let Val::Array(id) = array.child.node.val else { return false };
    array.document.run(|machine| match machine.array_shape(id).map(|shape| &shape.length) {
        Some(Length::Count(Expr::Slot(field))) => {
            machine.program[machine.arena[machine.arena[id].site.frame].id].fields[*field as usize].shown
        }
        Some(Length::Count(count)) => count.as_u64().is_some(),
        _ => false,
    })
}
