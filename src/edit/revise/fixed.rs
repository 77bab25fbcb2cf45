//! `resizable: false`: data in which nothing may move, since code or tables that the schema cannot see lead into it.

use indexmap::IndexMap;

use super::Reviser;
use crate::edit::area::Area;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::render::{Packs, render};
use crate::interp::BufferId;
use crate::value::Value;

/// Such data that the edit reaches into, each with its schema's name.
pub(super) type FixedData<'a> = IndexMap<Area, &'a str>;

impl<'a> Reviser<'a> {
    pub(super) fn note_fixed_data(&mut self, changed: Value<'a>) {
        let program = self.writer.program;
        changed.document.run(|machine| {
            let fixed = machine.scopes(changed.child.site.scope).filter(|scope| !program[scope.unit].is_resizable);
            self.fixed.extend(fixed.map(|scope| (Area::of_stream(machine, scope.stream), &*program[scope.unit].name)));
        });
    }

    pub(super) fn refuse_moves_in_fixed_data(&self) -> Result<()> {
        let (draft, Some(first)) = (&self.writer.draft, self.fixed.values().next()) else { return Ok(()) };
        let refusal = |what: String, schema: &str| {
            let help = "keep each length as it is: what the schema cannot see depends on where the bytes lie";
            Err(Refusal::new(format!("{what}, and nothing may move in a file of `{schema}`")).with_help(help))
        };
        if self.writer.has_placements() {
            return refusal("a new value needs room".into(), first);
        }
        if draft.splices.is_empty() {
            return Ok(());
        }
        let (_, positions) = render(draft, BufferId::MAIN, &mut Packs::default())?;
        for (area, length) in positions.resized() {
            if let Some((_, schema)) = self.fixed.iter().find(|(data, _)| data.contains(area)) {
                let (verb, by) = (if length > area.len() { "grow" } else { "shrink" }, length.abs_diff(area.len()));
                return refusal(format!("the data at 0x{:X} would {verb} by {by}", area.start), schema);
            }
        }
        Ok(())
    }
}
