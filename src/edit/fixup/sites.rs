//! Finds the values of some shapes in a file, hidden ones too, and reads only what can lead to one.

use rustc_hash::FxHashSet;

use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{ValueId, inner_shapes, shape_at, wrapped};
use crate::interp::{Child, Cycles, Flow, FrameId, Keep, Lifetime, Machine, Node, Reading, Traversal, Val, Visible};
use crate::ir::{Program, Role, ShapeId, ShapeKind, StructId, StructKind};
use crate::value::Document;

pub(super) struct Sites<'s> {
    is_sought: &'s dyn Fn(ShapeId) -> bool,
    /// For each shape, whether it is sought or can hold one that is.
    leads: &'s [bool],
    seen: FxHashSet<ValueId>,
    found: Vec<Reading>,
}

impl Sites<'_> {
    /// Each value once, with its links followed. One that fails its check is what was found there.
    pub(super) fn find(document: &Document, is_sought: impl Fn(ShapeId) -> bool) -> Result<Vec<Reading>> {
        let leads = leading_to(document.schema.program(), &is_sought);
        let mut sites = Sites { is_sought: &is_sought, leads: &leads, seen: FxHashSet::default(), found: Vec::new() };
        let root = document.root().child;
        document.run(|machine| sites.descend(machine, &root));
        Sites::check_limits(document).map(|()| sites.found)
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
        let mut traversal = Traversal::new(Visible::All, Cycles::Cut, Lifetime::Parent);
        traversal.descend(machine, parent, &|shape| leads[shape.0 as usize], &mut |machine, child| {
            self.visit(machine, child)
        });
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
        let mut next = shape_at(machine, &site);
        while let Some(shape) = next {
            if (self.is_sought)(shape) {
                self.found.push(Reading { shape, site, node, buffer: node.buffer, start: node.start, end: node.end });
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
