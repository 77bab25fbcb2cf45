//! Compares decoded values with a tree.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conclude::Derived;
use super::explain;
use crate::bytes::encoding::Encoding;
use crate::bytes::text_file::magnitude;
use crate::edit::pictures::is_painting;
use crate::edit::reference::{is_cycle, leads_to};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::revise::source_of;
use crate::edit::shapes::own_data;
use crate::edit::shown;
use crate::edit::table::is_rounded;
use crate::edit::tree::{self, Tree, TreeId};
use crate::interp::{BufferId, Keep, Val};
use crate::ir::{Field, Grade, Role, ShapeId};
use crate::value::{Key, Kind, Unchanged, Value, Walk};
use uuid::Uuid;

/// The parts of a tree that need not be read back as they stand.
#[derive(Default)]
pub(in crate::edit) struct Exemptions<'e> {
    /// Those that were left alone, and whose bytes have changed all the same.
    pub(in crate::edit) parts: FxHashMap<TreeId, Exemption>,
    pub(in crate::edit) skimmed: FxHashMap<TreeId, &'e Skimmed<'e>>,
}

/// A long array of the original. Where the result has the bytes of one of its items, that is proof enough.
pub(in crate::edit) struct Skimmed<'s> {
    pub(in crate::edit) old: Value<'s>,
    pub(in crate::edit) tree: Tree<'s>,
    /// For each item of the tree, the old one that it was found to equal.
    pub(in crate::edit) same: Vec<Option<u64>>,
}

#[derive(Copy, Clone, PartialEq, Eq)]
pub(in crate::edit) enum Exemption {
    /// It is a value that was edited by another path.
    Alias,
    /// It is a count, a size or an offset that was worked out again.
    Derived,
    /// It only shares bytes with an edited value. That explains a difference, and does not excuse it.
    Overlaps,
}

/// Whether a tree says nothing new of a value. What it leaves out does not count.
pub(in crate::edit) fn is_same(value: Value, tree: Tree) -> bool {
    Comparison { counts_computed: true, ..Comparison::default() }.value(&mut Walk::new(value), value, tree).is_ok()
}

/// A part of a tree, beside the value of some shape at some place.
type Pair = (TreeId, ShapeId, BufferId, u64);

fn pair_of(value: Value, tree: Tree) -> Pair {
    let node = &value.child.node;
    (tree.id(), node.shape, node.buffer, node.start)
}

/// The long ways to differences that have been found. An edit at the end of a linked list would
/// otherwise be searched for anew from each node.
#[derive(Default)]
pub(in crate::edit) struct Differences(RefCell<FxHashSet<Pair>>);

impl Differences {
    const SHORTEST_KEPT: usize = 32;

    /// Like [`is_same`].
    pub(in crate::edit) fn is_same(&self, value: Value, tree: Tree) -> bool {
        if self.0.borrow().contains(&pair_of(value, tree)) {
            return false;
        }
        let mut comparison = Comparison { counts_computed: true, ..Comparison::default() };
        let is_same = comparison.value(&mut Walk::new(value), value, tree).is_ok();
        if comparison.way_out.len() >= Self::SHORTEST_KEPT {
            self.0.borrow_mut().extend(comparison.way_out);
        }
        is_same
    }
}

/// Like [`is_same`], but for computed fields.
pub(in crate::edit) fn is_equivalent(value: Value, tree: Tree) -> bool {
    Comparison::default().value(&mut Walk::new(value), value, tree).is_ok()
}

/// Checks a result against what was asked, and gives a line for each derived number that differs.
pub(in crate::edit) fn verify(value: Value, tree: Tree, stale: &Exemptions, derived: &Derived) -> Result<Vec<String>> {
    let mut comparison = Comparison { leeway: Some((stale, derived)), ..Comparison::default() };
    match comparison.value(&mut Walk::new(value), value, tree) {
        Ok(()) => Ok(comparison.adjusted),
        Err(refusal) => Err(refusal.unwrap_or_else(|| Refusal::new("the result reads back differently"))),
    }
}

/// Whether a value is worked out from others, and has no bytes of its own.
pub(in crate::edit) fn is_worked_out(value: Value) -> bool {
    let node = &value.child.node;
    let is_nothing = matches!(node.val, Val::Absent | Val::Null | Val::Fault(_) | Val::Skipped(_));
    (!node.has_bytes() && !is_nothing && source_of(value).is_none())
        || value
            .document
            .run(|machine| machine.shape_at(&value.child.site).is_some_and(|shape| machine.program.is_computed(shape)))
}

/// Visits each child of a value with what the tree has for it, and gives how many of those there were.
pub(in crate::edit) fn beside<'d, 't, E>(
    walk: &mut Walk<'d>,
    value: Value<'d>,
    tree: Tree<'t>,
    mut visit: impl FnMut(&mut Walk<'d>, Value<'d>, Option<Tree<'t>>) -> Result<(), E>,
) -> Result<usize, E> {
    let mut met = 0;
    walk.children(value, |walk, key, child| {
        let part = match key {
            Key::Index(index) => tree.part(index as usize).filter(|_| tree.is_list()),
            Key::Name(name) => tree.part(met).filter(|part| part.name() == Some(name)).or_else(|| tree.get(name)),
        };
        met += usize::from(part.is_some());
        visit(walk, child, part)
    })?;
    Ok(met)
}

/// A difference is explained only when verifying.
type Difference = Option<Refusal>;

#[derive(Default)]
struct Comparison<'c> {
    counts_computed: bool,
    /// When verifying: the parts that other edits have reached, and the variables that follow from others.
    leeway: Option<(&'c Exemptions<'c>, &'c Derived<'c>)>,
    adjusted: Vec<String>,
    /// The values that hold the difference, from the innermost on.
    way_out: Vec<Pair>,
}

impl Comparison<'_> {
    fn value<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, tree: Tree) -> Result<(), Difference> {
        if (!self.counts_computed && is_worked_out(value)) || self.exemption(tree) == Some(Exemption::Alias) {
            return Ok(());
        }
        if is_plainly_same(value, tree) || is_painting(value, tree) {
            return Ok(());
        }
        let was_error = tree.get("$error").is_some();
        let Some(tree) = tree::found(tree) else { return Ok(()) };
        let value = value.found().filter(|_| was_error).unwrap_or(value);
        match value.kind() {
            _ if tree.reference().is_some() => self.reference(value, tree),
            Kind::Ref(_) if !tree.is_scalar() => Ok(()),
            Kind::Array if tree.is_list() && value.len() == tree.len() as u64 => self.children(walk, value, tree),
            Kind::Struct | Kind::Map if tree.is_map() => self.children(walk, value, tree),
            kind if is_same_scalar(value, &kind, tree) => Ok(()),
            kind => self.differ(value, &kind, tree),
        }
    }

    fn reference(&self, value: Value, tree: Tree) -> Result<(), Difference> {
        let path = tree.reference().unwrap_or_default();
        // A path names a place in the tree, so only the result can tell whether a pointer leads there.
        let is_right = is_cycle(value, path)
            || is_worked_out(value)
            || (self.leeway.is_some() && leads_to(value, path) == Some(true));
        if is_right { Ok(()) } else { Err(self.leeway.map(|_| explain::misdirected(value, tree))) }
    }

    fn exemption(&self, tree: Tree) -> Option<Exemption> {
        self.leeway?.0.parts.get(&tree.id()).copied()
    }

    fn children<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>, tree: Tree) -> Result<(), Difference> {
        if let Some(skimmed) = self.leeway.and_then(|(exemptions, _)| exemptions.skimmed.get(&tree.id()))
            && let Some(unchanged) = Unchanged::of(skimmed.old, value)
        {
            let parts = (0..).zip(tree.parts()).zip(&skimmed.same);
            let mut others = parts.filter(|&((index, _), was)| !was.is_some_and(|was| unchanged.has(was, index)));
            return others.try_for_each(|((index, part), _)| {
                walk.items(value, index..index + 1, |walk, _, item| self.value(walk, item, part))
            });
        }
        let mut reached = 0;
        let met = beside(walk, value, tree, |walk, child, part| {
            reached = child.child.site.field as usize;
            match (part, child.child.node.val) {
                (Some(part), _) => {
                    self.value(walk, child, part).inspect_err(|_| self.way_out.push(pair_of(child, part)))
                }
                (None, Val::Fault(_)) if self.leeway.is_some() && is_needed(child) => {
                    self.differ(child, &child.kind(), tree)
                }
                (None, _) if matches!(value.child.node.val, Val::Array(_)) => {
                    Err(self.leeway.map(|_| explain::unnamed(child, tree)))
                }
                (None, _) => Ok(()),
            }
        });
        match met {
            Ok(met) if !tree.is_map() || tree.len() <= met => Ok(()),
            Ok(_) => self.leftovers(value, tree, None),
            // A field that is not read shifts those behind it, and so is the cause of their difference.
            Err(difference) => self.leftovers(value, tree, Some(reached)).and(Err(difference)),
        }
    }

    /// Refuses an entry of the tree that the value lacks; with `before`, only a field that comes before that one.
    fn leftovers(&self, value: Value, tree: Tree, before: Option<usize>) -> Result<(), Difference> {
        let Some((stale, _)) = self.leeway else { return Err(None) };
        let asked = tree.parts().filter(|part| tree.is_map() && !stale.parts.contains_key(&part.id()));
        explain::leftover(value, asked, before).map_or(Ok(()), |refusal| Err(Some(refusal)))
    }

    fn differ(&mut self, value: Value, kind: &Kind, tree: Tree) -> Result<(), Difference> {
        let Some((_, derived)) = self.leeway else { return Err(None) };
        let exemption = self.exemption(tree);
        let is_derived = exemption == Some(Exemption::Derived) || derived.has(value);
        if !is_derived || matches!(kind, Kind::Error(_)) {
            let refusal = explain::mismatch(value, kind, tree);
            return Err(Some(if exemption == Some(Exemption::Overlaps) {
                refusal.with_help(explain::OVERLAPS)
            } else {
                refusal
            }));
        }
        self.adjusted.push(explain::adjustment(value, kind, tree));
        Ok(())
    }
}

/// A shortcut for a struct of numbers, whose fields the tree has in their order. False where it cannot tell.
fn is_plainly_same(value: Value, tree: Tree) -> bool {
    let (Val::Struct(frame), true) = (value.child.node.val, tree.is_map()) else { return false };
    let (dependencies, mut parts) = (value.document.schema.dependencies(), tree.parts());
    value.document.run(|machine| {
        let (program, fields) = (machine.program, &machine.def_of(frame).fields);
        let is_plain = |field: &Field| {
            field.role == Role::Stored && !field.inline && dependencies.grade(field.shape) == Grade::Plain
        };
        let mut is_same = |(index, field): (u32, &Field)| {
            let part = parts.next().filter(|part| part.name() == Some(&field.name))?;
            Some(match machine.field(frame, index, Keep::No).val {
                val @ Val::Int { .. } => part.as_int() == val.number(),
                val @ Val::Enum { id, .. } => tree::integer(part, Some(&program[id])).ok() == val.number(),
                Val::F32(number) => number.is_finite() && part.as_f32()?.to_bits() == number.to_bits(),
                _ => false,
            })
        };
        fields.iter().all(is_plain)
            && (0..).zip(fields).filter(|(_, field)| field.shown).all(|field| is_same(field) == Some(true))
    }) && parts.next().is_none()
}

/// Whether a field's failure makes the file fail.
fn is_needed(value: Value) -> bool {
    !is_worked_out(value)
        && value.document.run(|machine| machine.field_at(&value.child.site)).is_none_or(|field| !field.optional)
}

fn is_same_scalar(value: Value, kind: &Kind, tree: Tree) -> bool {
    let val = value.child.node.val;
    let names = if let Val::Enum { id, .. } = val { Some(&value.document.schema.program()[id]) } else { None };
    match kind {
        Kind::Null => tree.is_null(),
        Kind::Bool(truth) => tree::truth(tree).is_ok_and(|asked| asked == *truth),
        // A list of names may have given one name to several numbers.
        Kind::Enum { name: name @ Some(_), .. } if tree.as_text() == *name => true,
        Kind::Int(number) | Kind::Enum { value: number, .. } | Kind::Flags { value: number, .. } => {
            let asked = tree::integer(tree, names).ok().or_else(|| shown::stored(value, tree)?.ok()?.number());
            asked == Some(*number)
        }
        Kind::F32(_) | Kind::F64(_) if is_rounded(kind, tree) => true,
        Kind::F32(_) | Kind::F64(_) => tree::float_bits(val).is_some_and(|(size, bits, is_nan)| {
            let asked = tree::float(tree, size).ok().or_else(|| shown::stored(value, tree)?.ok());
            let asked = asked.and_then(tree::float_bits);
            asked.is_some_and(|(_, asked, asks_nan)| asked == bits || (is_nan && asks_nan))
        }),
        Kind::BigInt(digits) => tree.spelling().is_some_and(|asked| magnitude(&asked) == magnitude(digits)),
        Kind::Text(text) if matches!(val, Val::Text { encoding: Encoding::Uuid(_), .. }) => {
            tree.as_text().is_some_and(|asked| Uuid::try_parse(asked) == Uuid::try_parse(text))
        }
        Kind::Text(text) => !tree.is_null() && tree.spelling().as_ref() == Some(text),
        // A file's bytes may stand for a value that has its data to itself.
        Kind::Struct | Kind::Array | Kind::Map => tree.as_bytes().is_some_and(|asked| {
            let data = value.document.run(|machine| own_data(machine, &value.child.node));
            data.is_some_and(|data| value.document.memory.slice(data.buffer, data.start, data.end) == asked)
        }),
        Kind::Bytes(bytes) => tree::content(tree, None).is_ok_and(|asked| asked == **bytes),
        _ => false,
    }
}
