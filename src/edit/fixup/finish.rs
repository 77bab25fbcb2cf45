//! What follows once a result is known to read as was asked: `sorted` arrays are put in order, and `warn` speaks.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::Sealed;
use super::focus::Focus;
use super::sites::Sites;
use crate::edit::Edited;
use crate::edit::area::Area;
use crate::edit::convert::evaluate_about;
use crate::edit::draft::Part;
use crate::edit::guess::Attempt;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::revise::{Reviser, item_area};
use crate::interp::{ArrayId, BufferId, Datum, FrameId, Keep, Machine, Reading, Site, Val};
use crate::ir::{Expr, Field, Length, Shape, ShapeId, ShapeKind};
use crate::value::{Document, Kind, Options};

/// So many warnings of a schema are given in full.
const MOST_WARNINGS: usize = 5;

/// What the hints `warn` and `sorted` find in a file.
#[derive(Default)]
pub(in crate::edit) struct Remarks {
    /// The path and the text of each.
    warnings: Vec<(String, String)>,
    pub(super) has_disorder: bool,
}

impl Remarks {
    fn of(document: &Document) -> Result<Remarks> {
        let (mut remarks, program) = (Remarks::default(), document.schema.program());
        Sites::search(document, &Focus::everything(), |shape| Remarks::are_about(&program[shape]), &mut |reading| {
            remarks.add(document, &reading);
            Ok(false)
        })?;
        Ok(remarks)
    }

    pub(super) fn are_about(shape: &Shape) -> bool {
        shape.hints.as_ref().is_some_and(|hints| hints.sorted || hints.warn.is_some())
    }

    pub(super) fn add(&mut self, document: &Document, reading: &Reading) {
        let Some(hints) = &document.schema.program()[reading.shape].hints else { return };
        self.has_disorder = self.has_disorder || (hints.sorted && disorder(document, reading).is_some());
        self.warnings.extend(warning(document, reading));
    }
}

/// Its path and its text.
fn warning(document: &Document, reading: &Reading) -> Option<(String, String)> {
    let warn = document.schema.program()[reading.shape].hints.as_ref()?.warn.as_ref()?;
    let text = match evaluate_about(document, warn, &reading.site, Datum::Node(reading.node)).map(|value| value.kind())
    {
        Ok(Kind::Text(text)) => text.into_owned(),
        Ok(_) => return None,
        Err(refusal) => format!("its `warn` fails: {}", refusal.message()),
    };
    Some((document.run(|machine| machine.path(&reading.site)), text))
}

/// Each text once, unless `source` has it too. Its long arrays are read only if the rest leaves some.
fn new_warnings(source: &Document, mut warnings: Vec<(String, String)>) -> Result<Vec<(String, String)>> {
    let warns =
        |shape: ShapeId| source.schema.program()[shape].hints.as_ref().is_some_and(|hints| hints.warn.is_some());
    for focus in [Focus::default(), Focus::everything()] {
        if warnings.is_empty() {
            break;
        }
        let mut old = FxHashSet::default();
        Sites::search(source, &focus, warns, &mut |reading| {
            old.extend(warning(source, &reading).map(|(_, text)| text));
            Ok(false)
        })?;
        warnings.retain(|(_, text)| old.insert(text.clone()));
    }
    Ok(warnings)
}

/// `source` is the original, in the layout that was written. What it did not keep to is not asked of the result.
pub(in crate::edit) fn finish(source: &Document, options: &Options, sealed: Sealed) -> Result<Edited> {
    let Sealed { mut edited, remarks } = sealed;
    if edited.bytes == source.memory.bytes(BufferId::MAIN)
        || !source.schema.program().shapes.iter().any(Remarks::are_about)
    {
        return Ok(edited);
    }
    let remarks_on = |bytes: &[u8]| Remarks::of(&Document::new(source.schema, bytes, options)?);
    let mut remarks = remarks.map_or_else(|| remarks_on(&edited.bytes), Ok)?;
    if remarks.has_disorder {
        edited.bytes = sort(source, options, edited.bytes)?;
        remarks = remarks_on(&edited.bytes)?;
    }
    let new = new_warnings(source, remarks.warnings)?;
    let more = new.len().checked_sub(MOST_WARNINGS).filter(|&more| more > 0);
    let lines = new.iter().take(MOST_WARNINGS).map(|(path, text)| format!("{path}: {text}"));
    edited.warnings.extend(lines.chain(more.map(|more| format!("the schema warns of {more} more values"))));
    Ok(edited)
}

/// An array that is not in strictly ascending order.
struct Disorder {
    shape: ShapeId,
    array: ArrayId,
    /// The numbers of its items, by their keys.
    order: Vec<u64>,
    /// Two items with the same key.
    twins: Option<[u64; 2]>,
}

fn sort(source: &Document, options: &Options, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut exempt: Option<FxHashSet<ShapeId>> = None;
    loop {
        let document = Document::new(source.schema, &bytes, options)?;
        let mut found = disorders(&document)?;
        if !found.is_empty() && exempt.is_none() {
            exempt = Some(disorders(source)?.iter().map(|disorder| disorder.shape).collect());
        }
        let exempt = exempt.get_or_insert_default();
        // An array may lie in another's item, so each shape has a round of its own.
        let Some(shape) = found.iter().map(|disorder| disorder.shape).find(|shape| !exempt.contains(shape)) else {
            drop(document);
            return Ok(bytes);
        };
        found.retain(|disorder| disorder.shape == shape);
        exempt.insert(shape);
        let attempt = Attempt::default();
        let mut reviser = Reviser::new(&document, &attempt, options.offset);
        found.iter().try_for_each(|disorder| reorder(&mut reviser, disorder))?;
        let sorted = super::seal(source, options, reviser.finish(false)?.bytes, &[])?.edited.bytes;
        check_sorted(&document, &Document::new(source.schema, &sorted, options)?, &found[0])?;
        drop(reviser);
        drop(document);
        bytes = sorted;
    }
}

/// Refuses a result that moving the items has damaged, or has left out of order.
fn check_sorted(before: &Document, after: &Document, sorted: &Disorder) -> Result<()> {
    let is_unsorted = disorders(after)?.iter().any(|disorder| disorder.shape == sorted.shape);
    if is_unsorted || crate::edit::errors(after).len() > crate::edit::errors(before).len() {
        let path = before.run(|machine| machine.path(&machine.array_site(sorted.array)));
        let refusal = Refusal::new("its items cannot be moved into the order of their keys");
        return Err(refusal.with_help("give them in that order").about(&path));
    }
    Ok(())
}

fn disorders(document: &Document) -> Result<Vec<Disorder>> {
    let is_sorted = |shape: ShapeId| document.schema.program()[shape].hints.as_ref().is_some_and(|hints| hints.sorted);
    Ok(Sites::find(document, is_sorted)?.iter().filter_map(|reading| disorder(document, reading)).collect())
}

fn disorder(document: &Document, reading: &Reading) -> Option<Disorder> {
    let Val::Array(array) = reading.node.val else { return None };
    let (key, site, length) = document.run(|machine| {
        Some((machine.array_shape(array)?.key.as_ref()?, machine.array_site(array), machine.array_length(array)))
    })?;
    let key_of = |index| {
        let mut found = None;
        document.scoped_unless(|| {
            found = document.run(|machine| {
                let item = machine.item(array, index, Keep::No);
                let item = Datum::Node(machine.follow(item, Keep::Yes));
                machine.with_local(item, |machine| machine.eval_plain(key, &Site { array, index, ..site })).ok()
            });
            !matches!(found, Some(Datum::Int(_) | Datum::Enum(..) | Datum::Float(_) | Datum::Text(_)))
        });
        found
    };
    let keys: Vec<Datum> = (0..length).map(key_of).collect::<Option<_>>()?;
    let compare = |a: u64, b: u64| {
        document.run(|machine| machine.compare(&keys[a as usize], &keys[b as usize], &site)).ok().flatten()
    };
    let mut order: Vec<u64> = (0..keys.len() as u64).collect();
    // Keys that have no order, such as NaN, leave the array as it is.
    order.iter().try_for_each(|&index| compare(0, index).map(drop))?;
    order.sort_by(|&a, &b| compare(a, b).unwrap_or(Ordering::Equal));
    let twins = order.windows(2).map(|pair| [pair[0], pair[1]]).find(|&[a, b]| compare(a, b) == Some(Ordering::Equal));
    (twins.is_some() || !order.is_sorted()).then_some(Disorder { shape: reading.shape, array, order, twins })
}

fn reorder(reviser: &mut Reviser, Disorder { array, order, twins, .. }: &Disorder) -> Result<()> {
    let (array, writer) = (*array, &mut reviser.writer);
    let site = writer.run(|machine| machine.array_site(array));
    let path = |index| writer.run(|machine| machine.path(&Site { array, index, ..site }));
    if let Some([first, second]) = *twins {
        let refusal = Refusal::new(format!("it has the same key as `{}`", path(first)));
        return Err(refusal.with_help("the array is sorted, so each key may be there once").about(&path(second)));
    }
    if let Some(name) = writer.run(|machine| stored_beside(machine, &site)) {
        let refusal =
            Refusal::new(format!("it is not in the order of its keys, and `{name}` has an item for each of its own"));
        return Err(refusal.with_help("give both in that order").about(&writer.run(|machine| machine.path(&site))));
    }
    let areas: Option<Vec<Area>> =
        writer.run(|machine| order.iter().map(|&index| item_area(machine, array, index)).collect());
    let areas = areas.ok_or_else(|| Refusal::new("it cannot be moved into the order of the keys").about(&path(0)))?;
    let all = areas.iter().fold(areas[0], |all, area| all.part(all.start.min(area.start), all.end.max(area.end)));
    let owner = writer.run(|machine| all.seen_from(machine, &site, true));
    writer.draft.splice(all, owner, areas.into_iter().map(Part::Kept).collect()).map(drop)
}

/// A field that stores an item for each of the array's at `site`, and so would have to be reordered with it.
fn stored_beside<'a>(machine: &Machine<'a, '_>, site: &Site) -> Option<&'a str> {
    let program = machine.program;
    let fields = &machine.def_of(Some(site.frame).filter(|&frame| frame != FrameId::NONE)?).fields;
    let mut is_array = |part: &Expr| matches!(*part, Expr::Slot(slot) if slot == site.field);
    let goes_through = |field: &&Field| match &program[program.placeless(field.shape)].kind {
        ShapeKind::Array(array) if program[array.item].size != Some(0) => {
            matches!(&array.length, Length::Each(source) if source.any(&mut is_array))
        }
        _ => false,
    };
    fields.iter().find(goes_through).map(|field| field.name.as_str())
}
