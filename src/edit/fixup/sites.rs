//! Finds the values of some shapes in a file, hidden ones too, and reads only what can lead to one.

use rustc_hash::FxHashSet;

use super::focus::{Focus, PathId};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{ValueId, inner_shapes, wrapped};
use crate::interp::{
    ArrayId, Child, Cycles, Flow, FrameId, Identity, Keep, Lifetime, Machine, Node, Reading, Site, Traversal, Val,
    Visible, with_stack,
};
use crate::ir::{Program, Role, ShapeId, ShapeKind, StructId, StructKind};
use crate::value::Document;

/// The items of a shorter array are all visited and all kept.
const FEWEST_STREAMED: u64 = if cfg!(fuzzing) { 4 } else { 1024 };

/// Is given each value that is sought, and says whether that must stay in the arena.
pub(super) type Take<'t> = &'t mut dyn FnMut(Reading) -> Result<bool>;

/// What a search has come by in the long arrays.
#[derive(Default)]
pub(super) struct Coverage {
    /// Some items were out of focus.
    pub(super) is_partial: bool,
    /// The items that hold a value which has to stay.
    pub(super) kept: Vec<(PathId, u64)>,
}

enum Found {
    Value(Reading),
    /// A long array whose items are yet to be searched.
    Items(ArrayId, Option<Identity>),
}

pub(super) struct Sites<'s> {
    document: &'s Document<'s>,
    focus: &'s Focus,
    is_sought: &'s dyn Fn(ShapeId) -> bool,
    /// For each shape, whether it is sought or can hold one that is.
    leads: &'s [bool],
    seen: FxHashSet<ValueId>,
    found: Vec<Found>,
    /// The long arrays that the search is in.
    ancestors: FxHashSet<Identity>,
    coverage: Coverage,
}

impl Sites<'_> {
    /// Each value once, with its links followed. One that fails its check is what was found there.
    pub(super) fn find(document: &Document, is_sought: impl Fn(ShapeId) -> bool) -> Result<Vec<Reading>> {
        let mut found = Vec::new();
        Sites::search(document, &Focus::everything(), is_sought, &mut |reading| {
            found.push(reading);
            Ok(true)
        })?;
        Ok(found)
    }

    /// The same values one by one, and of a long array only those in the items in `focus`. Each of those items is then
    /// freed, unless one of its values has to stay.
    pub(super) fn search(
        document: &Document,
        focus: &Focus,
        is_sought: impl Fn(ShapeId) -> bool,
        take: Take,
    ) -> Result<Coverage> {
        let leads = &leading_to(document.schema.program(), &is_sought);
        let (seen, found, ancestors, coverage) = Default::default();
        let mut sites = Sites { document, focus, is_sought: &is_sought, leads, seen, found, ancestors, coverage };
        let root = document.root().child;
        document.run(|machine| sites.descend(machine, &root));
        sites.hand_over(take, 0).map(|_| sites.coverage)
    }

    /// Says whether anything that was found has to stay.
    fn hand_over(&mut self, take: Take, depth: u64) -> Result<bool> {
        Sites::check_limits(self.document)?;
        let mut stays = false;
        for found in std::mem::take(&mut self.found) {
            stays |= match found {
                Found::Value(reading) => take(reading)?,
                Found::Items(_, Some(identity)) if !self.ancestors.insert(identity) => false,
                Found::Items(array, identity) => {
                    let stays = with_stack(depth, || self.items(array, take, depth + 1))?;
                    identity.iter().for_each(|identity| _ = self.ancestors.remove(identity));
                    stays
                }
            };
        }
        Ok(stays)
    }

    fn items(&mut self, array: ArrayId, take: Take, depth: u64) -> Result<bool> {
        let document = self.document;
        let (site, length) = document.run(|machine| (machine.array_site(array), machine.array_length(array)));
        let (path, chosen) = self.focus.items_at(document, &site);
        // A search of most items would only have to be followed by one of all.
        let chosen = chosen.filter(|chosen| (chosen.len() as u64) < length / 4);
        self.coverage.is_partial |= chosen.is_some();
        let all = 0..if chosen.is_some() { 0 } else { length };
        let known = self.coverage.kept.len();
        for index in chosen.into_iter().flatten().filter(|&index| index < length).chain(all) {
            let mut stays = Ok(false);
            document.scoped_unless(|| {
                let item = document.run(|machine| self.item(machine, Site { array, index, ..site }));
                stays = self.hand_over(take, depth);
                if let Ok(true) = stays {
                    document.run(|machine| machine.keep_item(array, index, item));
                }
                !matches!(stays, Ok(false))
            });
            self.coverage.kept.extend(stays?.then_some((path, index)));
        }
        Ok(self.coverage.kept.len() > known)
    }

    fn item(&mut self, machine: &mut Machine, site: Site) -> Node {
        let stored = machine.item(site.array, site.index, Keep::No);
        let node = machine.follow(stored, Keep::Yes);
        let child = machine.shown(Child { stored, node, site, jumped: false });
        if machine.spend(1, &site).is_ok() && self.visit(machine, &child) == Flow::Continue {
            self.descend(machine, &child);
        }
        stored
    }

    pub(super) fn check_limits(document: &Document) -> Result<()> {
        if document.is_exhausted() {
            let refusal =
                Refusal::new("working out the checksums and other derived values of this file passes a limit");
            return Err(refusal.with_help("raise it with `Limits::memory`, `Limits::values` or `Limits::depth`"));
        }
        Ok(())
    }

    fn descend(&mut self, machine: &mut Machine, parent: &Child) {
        let leads = self.leads;
        if self.put_off(machine, &parent.node) {
            return;
        }
        let mut traversal = Traversal::new(Visible::All, Cycles::Cut, Lifetime::Parent);
        traversal.descend(machine, parent, &|shape| leads[shape.0 as usize], &mut |machine, child| match self
            .visit(machine, child)
        {
            Flow::Continue if self.put_off(machine, &child.node) => Flow::Skip,
            flow => flow,
        });
    }

    /// Leaves the items of a long array for later, and says whether the value is one.
    fn put_off(&mut self, machine: &Machine, node: &Node) -> bool {
        let Val::Array(array) = node.val else { return false };
        let is_long = machine.array_length(array) >= FEWEST_STREAMED
            && machine.array_shape(array).is_some_and(|shape| self.leads[shape.item.0 as usize]);
        if is_long {
            self.found.push(Found::Items(array, machine.identity(node)));
        }
        is_long
    }

    /// Goes through the wrappers of a value, and through the `let` of a typedef that it is the value of.
    fn visit(&mut self, machine: &mut Machine, child: &Child) -> Flow {
        let site = child.site;
        let node = match machine.follow(child.stored, Keep::Yes) {
            Node { val: Val::Fault(fault), .. } => machine.found(fault),
            Node { val: Val::Absent | Val::Skipped(_), .. } => None,
            node => Some(node),
        };
        let Some(node) = node.filter(|_| self.seen.insert(ValueId::of(machine, &site))) else { return Flow::Skip };
        let mut next = machine.shape_at(&site);
        while let Some(shape) = next {
            if (self.is_sought)(shape) {
                let Node { buffer, start, end, .. } = node;
                self.found.push(Found::Value(Reading { shape, site, node, buffer, start, end }));
            }
            let kind = &machine.program[shape].kind;
            if let ShapeKind::Struct { id, .. } = *kind
                && let Some(typedef) = typedef_frame(machine, &node, id)
            {
                self.visit_typedef(machine, typedef);
            }
            next = wrapped(machine, kind, &site);
        }
        Flow::Continue
    }

    fn visit_typedef(&mut self, machine: &mut Machine, frame: FrameId) {
        let fields = &machine.def_of(frame).fields;
        let leads = self.leads;
        for (index, field) in
            (0..).zip(fields).filter(|(_, field)| field.role != Role::Param && leads[field.shape.0 as usize])
        {
            let child = machine.any_field(frame, index, Keep::Yes);
            if self.visit(machine, &child) == Flow::Continue && !field.shown && field.role == Role::Stored {
                self.descend(machine, &child);
            }
        }
    }
}

/// The use of the typedef `id` that gave a value. Typedefs may give each other's values.
fn typedef_frame(machine: &Machine, node: &Node, id: StructId) -> Option<FrameId> {
    let first = machine.site_of(node).map_or(node.home, |site| site.frame);
    let frames =
        std::iter::successors(Some(first), |&frame| (frame != FrameId::NONE).then(|| machine.frame_site(frame).frame));
    let is_typedef = |&frame: &FrameId| frame != FrameId::NONE && machine.def_of(frame).kind == StructKind::Alias;
    frames.take_while(is_typedef).find(|&frame| machine.struct_id(frame) == id)
}

/// Reachability, from the shapes that are sought back to all that hold them.
fn leading_to(program: &Program, is_sought: impl Fn(ShapeId) -> bool) -> Vec<bool> {
    let all = || (0..program.shapes.len() as u32).map(ShapeId);
    let mut holders = vec![Vec::new(); program.shapes.len()];
    for shape in all() {
        inner_shapes(program, shape).into_iter().for_each(|inner| holders[inner.0 as usize].push(shape));
    }
    let (mut leads, mut waiting) =
        (vec![false; holders.len()], Vec::from_iter(all().filter(|&shape| is_sought(shape))));
    while let Some(shape) = waiting.pop() {
        if !std::mem::replace(&mut leads[shape.0 as usize], true) {
            waiting.append(&mut holders[shape.0 as usize]);
        }
    }
    leads
}
