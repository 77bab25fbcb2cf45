//! Optional fields that their struct cannot be read without. A failure in one is no mere warning.
//!
//! This is strictness analysis: a field is needed if a stored field evaluates it whatever the data holds.
//!
//! ```yaml
//! seq: [{ id: body, size: header.length }]    # needs the instance `header`
//! seq: [{ id: body, size: 'a ? b : 0' }]      # needs `a`, but not `b`
//! ```

use super::Resolver;
use crate::ir::{BinaryOp, Expr, Extent, Length, Role, ShapeId, ShapeKind};

impl Resolver<'_> {
    pub(super) fn mark_needed_instances(&mut self) {
        for id in 0..self.program.structs.len() {
            let fields = &self.program.structs[id].fields;
            let mut needed: Vec<bool> = fields.iter().map(|field| field.role == Role::Stored).collect();
            let mut pending: Vec<usize> = (0..fields.len()).filter(|&slot| needed[slot]).collect();
            while let Some(user) = pending.pop() {
                let used = strict_slots(self.strict_exprs(fields[user].shape));
                pending.extend(used.into_iter().filter(|&slot| !std::mem::replace(&mut needed[slot], true)));
            }
            for slot in (0..needed.len()).filter(|&slot| needed[slot]) {
                // A computed value has no parts, so its failure reaches whatever needs it.
                let core = self.innermost(self.program.structs[id].fields[slot].shape);
                if !matches!(self.program[core].kind, ShapeKind::Value(_)) {
                    self.program.structs[id].fields[slot].optional = false;
                }
            }
        }
    }

    /// The expressions that are evaluated whenever `shape` is read.
    fn strict_exprs(&self, shape: ShapeId) -> Vec<&Expr> {
        let mut exprs = Vec::new();
        for shape in std::iter::successors(Some(shape), |&shape| self.underlying(shape)) {
            match &self.program[shape].kind {
                ShapeKind::If { condition, .. } => {
                    exprs.push(condition);
                    break;
                }
                ShapeKind::Value(value) => exprs.push(value),
                ShapeKind::Switch(switch) => exprs.push(&switch.on),
                ShapeKind::Struct { args, .. } => exprs.extend(args),
                ShapeKind::At { offset, data, .. } => exprs.extend(offset.iter().chain(data)),
                ShapeKind::Window(window) => {
                    exprs.extend(if let Extent::Size(size) = &window.extent { Some(size) } else { None })
                }
                ShapeKind::Array(array) => {
                    exprs.extend(if let Length::Count(count) = &array.length { Some(count) } else { None })
                }
                _ => {}
            }
        }
        exprs
    }
}

/// The fields that these expressions read whatever the data holds.
fn strict_slots(mut pending: Vec<&Expr>) -> Vec<usize> {
    let mut slots = Vec::new();
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Slot(slot) => slots.push(*slot as usize),
            Expr::Member { of: first, .. }
            | Expr::Unary(_, first)
            | Expr::Conditional(first, ..)
            | Expr::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::OrElse, first, _) => pending.push(first),
            Expr::Binary(_, left, right) | Expr::Index(left, right) => pending.extend([&**left, right]),
            Expr::Method(_, args) => pending.extend(args.first()),
            _ => {}
        }
    }
    slots
}
