//! Finds the values of some shapes in a file, hidden ones too, and reads only what can lead to one.

use rustc_hash::FxHashSet;

use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{Seat, inner_shapes, wrapped};
use crate::interp::{Child, FrameId, Keep, Machine, Node, Reading, Site, Trail, Val, with_stack};
use crate::ir::{Program, Role, ShapeId, ShapeKind, StructId, StructKind};
use crate::value::Document;

pub(super) struct Sites<'s> {
    is_sought: &'s dyn Fn(ShapeId) -> bool,
    /// For each shape, whether it is sought or can hold one that is.
    leads: Vec<bool>,
    seen: FxHashSet<(Seat, ShapeId)>,
    trail: Trail,
    found: Vec<Reading>,
}

impl Sites<'_> {
    /// Each value once, with its links followed. One that fails its check is what was found there.
    pub(super) fn find(document: &Document, is_sought: impl Fn(ShapeId) -> bool) -> Result<Vec<Reading>> {
        let leads = leading_to(document.schema.program(), &is_sought);
        let (seen, trail) = Default::default();
        let mut sites = Sites { is_sought: &is_sought, leads, seen, trail, found: Vec::new() };
        let root = document.root().child;
        document.run(|machine| sites.inside(machine, root.node, &root.site));
        Sites::check_limits(document).map(|()| sites.found)
    }

    pub(super) fn check_limits(document: &Document) -> Result<()> {
        if document.is_exhausted() {
            let refusal = Refusal::new("working out the checksums and other derived values of this file passes a limit");
            return Err(refusal.with_help("raise it with `--max-memory`, `--max-values` or `--max-depth`"));
        }
        Ok(())
    }

    fn inside(&mut self, machine: &mut Machine, node: Node, site: &Site) {
        self.trail.enter(machine, &node, site);
        match node.val {
            Val::Struct(frame) => self.fields(machine, frame),
            Val::Array(array) => {
                let item = machine.array_shape(array).map(|shape| shape.item);
                for (index, item) in (0..machine.child_count(&node)).zip(item.filter(|&item| self.leads(item)).iter().cycle()) {
                    let Some(child) = machine.child(&node, index, Keep::Yes) else { break };
                    self.value(machine, *item, child);
                }
            }
            _ => {}
        }
        self.trail.leave();
    }

    fn fields(&mut self, machine: &mut Machine, frame: FrameId) {
        for (index, field) in (0..).zip(&machine.program[machine.arena[frame].id].fields) {
            if field.role != Role::Param && self.leads(field.shape) {
                let child = machine.any_field(frame, index, Keep::Yes);
                self.value(machine, field.shape, child);
            }
        }
    }

    fn value(&mut self, machine: &mut Machine, shape: ShapeId, child: Child) {
        if machine.arena.exhausted || !self.seen.insert((Seat::of(machine, &child.site), shape)) {
            return;
        }
        let node = match child.node.val {
            Val::Fault(fault) => machine.arena[fault].found,
            Val::Absent | Val::Skipped(_) => None,
            _ => Some(child.node),
        };
        let Some(node) = node else { return };
        self.layers(machine, shape, child.site, node);
        let child = machine.shown(Child { node, ..child });
        let child = self.trail.admit(machine, child);
        self.trail.jumps += u32::from(child.jumped);
        with_stack(self.trail.depth(), || self.inside(machine, child.node, &child.site));
        self.trail.jumps -= u32::from(child.jumped);
    }

    /// Goes through the wrappers of a value, and through the typedef that it may be the value of.
    fn layers(&mut self, machine: &mut Machine, shape: ShapeId, site: Site, node: Node) {
        let mut next = Some(shape);
        while let Some(shape) = next {
            if (self.is_sought)(shape) {
                self.found.push(Reading { shape, site, node, buffer: node.buffer, start: node.start, end: node.end });
            }
            let kind = &machine.program[shape].kind;
            if let ShapeKind::Struct { id, .. } = kind
                && let Some(typedef) = typedef_frame(machine, &node, *id)
            {
                self.fields(machine, typedef);
            }
            next = wrapped(machine, kind, &site);
        }
    }

    fn leads(&self, shape: ShapeId) -> bool {
        self.leads[shape.0 as usize]
    }
}

/// The use of the typedef `id` that gave a value. Typedefs may give each other's values.
fn typedef_frame(machine: &Machine, node: &Node, id: StructId) -> Option<FrameId> {
    let first = machine.site_of(node).map_or(node.home, |site| site.frame);
    let frames = std::iter::successors(Some(first), |&frame| (frame != FrameId::NONE).then(|| machine.arena[frame].site.frame));
    let is_typedef = |&frame: &FrameId| {
        frame != FrameId::NONE && machine.program[machine.arena[frame].id].kind == StructKind::Alias
    };
    frames.take_while(is_typedef).find(|&frame| machine.arena[frame].id == id)
}

/// Reachability, from the shapes that are sought back to all that hold them.
fn leading_to(program: &Program, is_sought: impl Fn(ShapeId) -> bool) -> Vec<bool> {
    let all = || (0..program.shapes.len() as u32).map(ShapeId);
    let mut holders = vec![Vec::new(); program.shapes.len()];
    for shape in all() {
        inner_shapes(program, shape).into_iter().for_each(|inner| holders[inner.0 as usize].push(shape));
    }
    let (mut leads, mut waiting) = (vec![false; holders.len()], Vec::from_iter(all().filter(|&shape| is_sought(shape))));
    while let Some(shape) = waiting.pop() {
        if !std::mem::replace(&mut leads[shape.0 as usize], true) {
            waiting.append(&mut holders[shape.0 as usize]);
        }
    }
    leads
}
