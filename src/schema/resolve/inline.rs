//! Finds inline fields that would give a struct two fields of one name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Resolver;
use crate::error::source::Diagnostic;
use crate::ir::{Field, Program, ShapeKind, StructId, StructKind};

impl Resolver<'_> {
    pub(super) fn check_inline_names(&mut self) {
        let program = &self.program;
        let mut errors = Vec::new();
        for def in program.structs.iter().filter(|def| def.fields.iter().any(|field| field.inline)) {
            let mut givers = FxHashMap::default();
            for field in &def.fields {
                for name in names_given(program, field) {
                    let Some(earlier) = givers.insert(name, field) else { continue };
                    let inline = if field.inline { field } else { earlier };
                    let message = format!("`{}` would have two fields named `{name}`", def.name);
                    let help = format!("rename one, or drop the `inline` of `{}`", inline.name);
                    errors.push(Diagnostic::new(field.span, message).with_help(help));
                }
            }
        }
        errors.into_iter().for_each(|error| self.report(error));
    }
}

/// The names that a field always shows in its struct.
fn names_given<'p>(program: &'p Program, field: &'p Field) -> Vec<&'p str> {
    let (mut names, mut waiting, mut seen) = (Vec::new(), vec![field], FxHashSet::<StructId>::default());
    while let Some(field) = waiting.pop() {
        match program.shape(field.shape).map(|shape| &shape.kind) {
            None | Some(ShapeKind::If { .. } | ShapeKind::Switch(_) | ShapeKind::Absent) => {}
            Some(&ShapeKind::Struct { id, .. }) if field.inline && program[id].kind == StructKind::Record => {
                waiting.extend(if seen.insert(id) { &program[id].fields[..] } else { &[] });
            }
            _ if field.shown && !field.inline => names.push(field.name.as_str()),
            _ => {}
        }
    }
    names
}
