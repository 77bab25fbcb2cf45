//! Cyclic definitions: structs that hold themselves, and values that need themselves.

use super::Resolver;
use super::ty::Ty;
use crate::error::source::Diagnostic;
use crate::ir::{Expr, Length, Role, ShapeId, ShapeKind, StructId};

/// A step from one node of a graph: the slot of the field that takes it, and the node that it leads to.
type Edge = (usize, usize);

impl Resolver<'_> {
    pub(super) fn check_cycles(&mut self) {
        let holds = self.program.structs.iter().map(|def| {
            let stored = def.fields.iter().enumerate().filter(|(_, field)| field.role == Role::Stored);
            stored.filter_map(|(slot, field)| Some((slot, self.always_held(field.shape)?.0 as usize))).collect()
        });
        for (holder, (slot, held)) in back_edges(&holds.collect::<Vec<_>>()) {
            let message = format!("`{}` always holds itself, so it would never end", self.program.structs[held].name);
            let span = self.program[self.program.structs[holder].fields[slot].shape].span;
            let help = "put it behind a pointer or an `if`, or in an array that can be empty";
            let scope = self.instances[&StructId(holder as u32)].scope.clone();
            let failure = self.report_late(Diagnostic::new(span, message).with_help(help), &scope);
            self.program.structs[holder].fields[slot].shape = self.unreadable(failure, "", span);
        }
        for id in (0..self.program.structs.len() as u32).map(StructId) {
            let needs: Vec<_> = self.program[id].fields.iter().map(|field| self.needed_slots(field.shape)).collect();
            for (user, (_, needed)) in back_edges(&needs) {
                let (user, needed) = (&self.program[id].fields[user], &self.program[id].fields[needed]);
                let through =
                    if user.name == needed.name { String::new() } else { format!(", through `{}`", needed.name) };
                let message = format!("the value of `{}` depends on itself{through}", user.name);
                let error = Diagnostic::new(self.program[user.shape].span, message);
                // A cast or an enum gives it a type, and then only reading it fails.
                match self.instances.get(&id).filter(|_| self.type_of(user.shape) != Ty::Any) {
                    Some(instance) => _ = self.report_late(error, &instance.scope.clone()),
                    None => self.report(error),
                }
            }
        }
    }

    fn always_held(&self, mut shape: ShapeId) -> Option<StructId> {
        loop {
            shape = match &self.program[shape].kind {
                ShapeKind::Struct { id, .. } => return Some(*id),
                ShapeKind::Array(array) => match &array.length {
                    Length::Count(count) if count.as_u64() > Some(0) => array.item,
                    Length::Until(_) => array.item,
                    _ => return None,
                },
                ShapeKind::If { .. } | ShapeKind::At { .. } | ShapeKind::Window(_) => return None,
                _ => self.wrapped(shape)?,
            }
        }
    }

    /// The fields of its own struct that a computed value names.
    fn needed_slots(&self, shape: ShapeId) -> Vec<Edge> {
        let mut slots = Vec::new();
        if let ShapeKind::Value(value) = &self.program[self.innermost(shape)].kind {
            value.any(&mut |expr| {
                if let Expr::Slot(slot) = expr {
                    slots.push((0, *slot as usize));
                }
                false
            });
        }
        slots
    }
}

/// The back edges of a depth-first search, each with the node that it starts from. Each closes a cycle.
fn back_edges(graph: &[Vec<Edge>]) -> Vec<(usize, Edge)> {
    let (mut seen, mut on_path) = (vec![false; graph.len()], vec![false; graph.len()]);
    let mut closing = Vec::new();
    for start in 0..graph.len() {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        on_path[start] = true;
        let mut path = vec![(start, graph[start].iter())];
        while let Some((node, edges)) = path.last_mut() {
            match edges.next() {
                Some(&edge @ (_, next)) if on_path[next] => closing.push((*node, edge)),
                Some(&(_, next)) if seen[next] => {}
                Some(&(_, next)) => {
                    (seen[next], on_path[next]) = (true, true);
                    path.push((next, graph[next].iter()));
                }
                None => {
                    on_path[*node] = false;
                    path.pop();
                }
            }
        }
    }
    closing
}
