//! What to say of a constraint that cannot be made to hold.

use super::constraints::Constraint;
use super::route::Route;
use super::term::Term;
use crate::interp::{FrameId, Site};
use crate::value::Document;

const SOLVABLE: &str = "`a + b`, `a - b`, `a ^ b`, and `a` with `*`, `/`, `<<`, `>>` or `&` and a constant";

/// The help for a constraint whose expression gives no field a value that would do.
pub(super) fn unsolved(document: &Document, constraint: &Constraint) -> String {
    let expression = written(document, constraint).map_or("its expression".to_owned(), |text| format!("`{text}`"));
    match constraint.expression.unknowns().first() {
        _ if !constraint.expression.any(&|term| matches!(term, Term::Variable(_) | Term::Found(_))) => {
            format!("the schema fixes this {}", constraint.noun)
        }
        Some(variable) => {
            let field = path(document, variable.place());
            format!("no value of `{field}` makes {expression} come to that")
        }
        None => format!(
            "{expression} cannot be solved for one field, so set the fields that it uses. It can be solved in the forms \
             {SOLVABLE}; or store the {} in a typedef whose `write` gives its fields, as in `write: {{ raw: … }}`",
            constraint.noun
        ),
    }
}

pub(super) fn path(document: &Document, (site, route): (Site, Route)) -> String {
    document.run(|machine| {
        let site = route.follow(machine, site);
        machine.path(&site)
    })
}

/// A constraint's expression as the schema has it, unless its field has several that may be meant.
fn written(document: &Document, constraint: &Constraint) -> Option<String> {
    let site = document.run(|machine| constraint.route.follow(machine, constraint.site));
    let frame = Some(site.frame).filter(|&frame| frame != FrameId::NONE)?;
    let field = &document.schema.program()[document.run(|machine| machine.struct_id(frame))].fields;
    let all = &field.get(site.field as usize)?.amounts;
    let named = |noun: &str| Vec::from_iter(all.iter().filter(|(own, _)| **own == *noun).map(|(_, span)| span));
    // The size of text or bytes is written as their count.
    let spans = Some(named(constraint.noun)).filter(|spans| !spans.is_empty()).unwrap_or_else(|| named("count"));
    let [span] = spans[..] else { return None };
    let text = document.schema.sources().get(span.file)?.text.get(span.start as usize..span.end as usize)?;
    Some(Vec::from_iter(text.split_whitespace()).join(" "))
}
