//! Fields and items that are written anew, because nothing of their old bytes can be kept.

use super::Reviser;
use crate::edit::area::Area;
use crate::edit::draft::Part;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{ValueId, outwards, wrapped};
use crate::edit::write::Wanted;
use crate::interp::{ArrayId, Datum, FrameId, Keep, Machine, Node, Site};
use crate::ir::{Expr, Role, ShapeId, ShapeKind};
use crate::value::Value;

impl<'a> Reviser<'a> {
    pub(super) fn rewrite(&mut self, old: Value<'a>, site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        let was = old.child.site;
        let lost = || self.writer.refuse(site, wanted, Refusal::new("it has no place in the original"));
        let OldPlace { shape, area, owner, lead } =
            self.writer.run(|machine| place_of(machine, &was)).ok_or_else(lost)?;
        self.changes.replaced.insert(self.writer.run(|machine| ValueId::of(machine, &was)));
        let written = self.writer.apart(shape, site, wanted, lead)?;
        if !area.is_empty() || written.start < written.end {
            self.splice(area, owner, vec![Part::Kept(Area::taken(&written))], site, wanted)?;
        }
        Ok(written.node)
    }

    /// Whether the edits to other fields make the schema read a shape in another way.
    pub(super) fn is_laid_out_anew(&self, shape: ShapeId, old: &Site, new: &Site) -> bool {
        self.writer.run(|machine| differs(machine, shape, old, new, 0))
    }
}

fn differs(machine: &mut Machine, id: ShapeId, old: &Site, new: &Site, depth: u32) -> bool {
    let has_changed = |machine: &mut Machine, expr: &Expr| match [old, new].map(|site| machine.eval_plain(expr, site)) {
        [Ok(Datum::Node(_) | Datum::Stream(_) | Datum::List(_)), _] => false,
        [Ok(before), Ok(after)] => machine.equal(&before, &after, old) == Ok(false),
        _ => false,
    };
    let inner = match &machine.program[id].kind {
        _ if depth > 64 => return false,
        ShapeKind::If { condition, .. } if has_changed(machine, condition) => return true,
        ShapeKind::If { condition, .. } if machine.eval_bool(condition, old) != Ok(true) => return false,
        ShapeKind::Endian { order, .. } if has_changed(machine, order) => return true,
        ShapeKind::Bits { count, .. } => return has_changed(machine, count),
        ShapeKind::Struct { args, .. } => return args.iter().any(|arg| has_changed(machine, arg)),
        ShapeKind::Switch(switch) => match [old, new].map(|site| machine.choose(switch, site).ok().copied()) {
            [Some(before), Some(after)] if before == after => before,
            [_, after] => return after.is_some(),
        },
        ShapeKind::Window(window) => {
            let mut codec = |site| machine.pipeline(window.unpack.as_ref()?, site).ok();
            if codec(old).zip(codec(new)).is_some_and(|(before, after)| before != after) {
                return true;
            }
            window.inner
        }
        ShapeKind::Array(array) => array.item,
        kind => match wrapped(machine, kind, old) {
            Some(inner) => inner,
            None => return false,
        },
    };
    differs(machine, inner, old, new, depth + 1)
}

/// Where a field or an item of the original lies at the cursor.
pub(in crate::edit) struct OldPlace {
    pub(in crate::edit) shape: ShapeId,
    pub(in crate::edit) area: Area,
    /// The value that grows and shrinks with it.
    pub(in crate::edit) owner: Area,
    /// Its distance from the start of its struct.
    pub(in crate::edit) lead: u64,
}

pub(in crate::edit) fn place_of(machine: &mut Machine, site: &Site) -> Option<OldPlace> {
    let (shape, area, holder) =
        (machine.shape_at(site)?, stored_area(machine, site)?, Area::of_frame(machine, site.frame));
    let lead = if holder.contains(area) { area.start - holder.start } else { 0 };
    Some(OldPlace { shape, area, owner: surroundings(machine, site, area), lead })
}

/// The bytes that an item takes in its array.
pub(in crate::edit) fn item_area(machine: &mut Machine, array: ArrayId, index: u64) -> Option<Area> {
    let size = machine.program[machine.array_shape(array)?.item].size;
    let (buffer, start) = (machine.stream(machine.array_site(array).stream).buffer, machine.item_start(array, index)?);
    let end = size.map(|size| start + size).or(machine.item_start(array, index + 1));
    Some(Area::new(buffer, start, end.unwrap_or_else(|| machine.item(array, index, Keep::Yes).end)))
}

/// The bytes that a field or an item takes at the cursor, with any length or padding before it.
fn stored_area(machine: &mut Machine, site: &Site) -> Option<Area> {
    if site.array != ArrayId::NONE {
        return item_area(machine, site.array, site.index);
    }
    let (holder, def) = (Area::of_frame(machine, site.frame), machine.def_of(site.frame));
    let mut area = holder.point(holder.start);
    for (index, field) in (0..=site.field).zip(&def.fields) {
        let start = field.offset.filter(|_| def.size.is_some()).map_or(area.end, |offset| holder.start + offset);
        let end = match machine.program[field.shape].size {
            _ if field.role != Role::Stored => start,
            Some(size) => start + size,
            None => Some(machine.field(site.frame, index, Keep::Yes))
                .filter(|node| node.buffer == holder.buffer)
                .map_or(start, |node| node.end),
        };
        area = holder.part(start, end);
    }
    Some(area)
}

/// The nearest struct that has bytes and holds an area, or else its data.
fn surroundings(machine: &Machine, site: &Site, area: Area) -> Area {
    let around = outwards(machine, site).filter(|site| site.frame != FrameId::NONE);
    let holders = around.map(|site| Area::of_frame(machine, site.frame)).take_while(|holder| holder.contains(area));
    holders.into_iter().find(|holder| !holder.is_empty()).unwrap_or(Area::of_stream(machine, site.stream))
}
