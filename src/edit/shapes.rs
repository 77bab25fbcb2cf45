//! What writing needs to know of shapes and sites.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::area::Area;
use crate::bytes::encoding::Encoding;
use crate::interp::{ArrayId, Datum, FrameId, Machine, Site};
use crate::ir::{Check, Extent, Field, Length, Program, ShapeId, ShapeKind, StructKind, Window};

/// No chain of wrappers or typedefs is followed further than this.
const DEEPEST: u32 = 64;

/// Whether a shape only ever gives values that are worked out from others.
pub(super) fn is_computed(program: &Program, id: ShapeId) -> bool {
    computed_within(program, id, 0)
}

fn computed_within(program: &Program, id: ShapeId, depth: u32) -> bool {
    let inside = |inner: &ShapeId| computed_within(program, *inner, depth + 1);
    match &program[id].kind {
        _ if depth > DEEPEST => false,
        ShapeKind::Value(_) | ShapeKind::Absent => true,
        ShapeKind::If { inner, .. } | ShapeKind::Checked { inner, .. } => inside(inner),
        ShapeKind::Enum { of, .. } | ShapeKind::Bool(of) => inside(of),
        ShapeKind::Switch(switch) => switch.cases.iter().map(|(_, case)| case).chain(&switch.default).all(inside),
        ShapeKind::Array(array) => matches!(array.length, Length::Each(_)) && inside(&array.item),
        ShapeKind::Struct { id, .. } => match program[*id].kind {
            StructKind::Picture => true,
            StructKind::Alias => {
                program[*id].fields.iter().all(|field| matches!(program[field.shape].kind, ShapeKind::Value(_)))
            }
            StructKind::Record => false,
        },
        _ => false,
    }
}

/// For each shape, whether nothing in it depends on where or how large any value is.
pub(super) fn inert_shapes(program: &Program) -> Vec<bool> {
    let mut inert = vec![false; program.shapes.len()];
    loop {
        let mut has_grown = false;
        for index in 0..inert.len() {
            if !inert[index] && is_inert(program, ShapeId(index as u32), &inert) {
                (inert[index], has_grown) = (true, true);
            }
        }
        if !has_grown {
            return inert;
        }
    }
}

fn is_inert(program: &Program, id: ShapeId, known: &[bool]) -> bool {
    let inert = |id: ShapeId| known[id.0 as usize];
    let is_fixed = program[id].size.is_some();
    match &program[id].kind {
        _ if is_computed(program, id) => true,
        ShapeKind::Int(_) | ShapeKind::Float { .. } | ShapeKind::BitField(_) | ShapeKind::Magic(_) => true,
        ShapeKind::VarInt(_) | ShapeKind::Bits { .. } | ShapeKind::Padding(_) => true,
        ShapeKind::Bool(of) | ShapeKind::Enum { of, .. } => inert(*of),
        ShapeKind::Checked { check: Check::OneOf(_) | Check::Between { .. } | Check::InEnum, inner, .. } => {
            inert(*inner)
        }
        ShapeKind::Window(window) => is_fixed && content_of(program, window).is_some(),
        ShapeKind::Array(array) => is_fixed && inert(array.item),
        ShapeKind::Struct { id, .. } => is_fixed && program[*id].fields.iter().all(|field| inert(field.shape)),
        _ => false,
    }
}

/// For a window that is just text or bytes, the text's encoding.
pub(super) fn content_of(program: &Program, window: &Window) -> Option<Option<Encoding>> {
    match program[window.inner].kind {
        _ if window.unpack.is_some() => None,
        ShapeKind::Bytes => Some(None),
        ShapeKind::Text(encoding) => Some(Some(encoding)),
        _ => None,
    }
}

/// Whether a window can be filled up behind its content without that showing.
pub(super) fn can_pad(window: &Window) -> bool {
    matches!(window.extent, Extent::Size(_)) && (window.trim.terminator.is_some() || window.trim.padding.is_some())
}

/// The field that a site is in.
pub(super) fn field_at<'a>(machine: &Machine<'a, '_>, site: &Site) -> Option<&'a Field> {
    let frame = (site.frame != FrameId::NONE).then(|| &machine.arena[site.frame])?;
    machine.program[frame.id].fields.get(site.field as usize)
}

/// The shape of the field or the item at a site.
pub(super) fn shape_at(machine: &Machine, site: &Site) -> Option<ShapeId> {
    if site.array == ArrayId::NONE {
        field_at(machine, site).map(|field| field.shape)
    } else {
        machine.array_shape(site.array).map(|array| array.item)
    }
}

/// The shape at a site and all that it wraps there, from the outside in.
pub(super) fn layers<'a>(machine: &mut Machine<'a, '_>, site: &Site) -> Vec<&'a ShapeKind> {
    let mut layers = Vec::new();
    let mut next = shape_at(machine, site);
    while let Some(id) = next.filter(|_| layers.len() < DEEPEST as usize) {
        let kind = &machine.program[id].kind;
        layers.push(kind);
        next = wrapped(machine, kind, site);
    }
    layers
}

/// The shape that a wrapper leads to at a site.
pub(super) fn wrapped(machine: &mut Machine, kind: &ShapeKind, site: &Site) -> Option<ShapeId> {
    match kind {
        ShapeKind::At { inner, .. }
        | ShapeKind::Offset { inner, .. }
        | ShapeKind::Aligned { inner, .. }
        | ShapeKind::If { inner, .. }
        | ShapeKind::Checked { inner, .. }
        | ShapeKind::Endian { inner, .. }
        | ShapeKind::Enum { of: inner, .. } => Some(*inner),
        ShapeKind::Window(window) => Some(window.inner),
        ShapeKind::Pointer(pointer) => Some(pointer.target),
        ShapeKind::Switch(switch) => machine.choose(switch, site).ok().copied(),
        _ => None,
    }
}

/// Whether the value at a site is the target of an `index` pointer.
pub(super) fn is_run(machine: &mut Machine, site: &Site) -> bool {
    layers(machine, site).into_iter().any(|layer| match layer {
        ShapeKind::Pointer(pointer) => {
            pointer.index.as_ref().is_some_and(|index| !matches!(machine.eval_plain(index, site), Ok(Datum::Null)))
        }
        _ => false,
    })
}

/// A site and those of the arrays and structs around it, from the inside out.
pub(super) fn outwards<'m>(machine: &'m Machine, site: &Site) -> impl Iterator<Item = Site> + 'm {
    std::iter::successors(Some(*site), |site| {
        if site.array != ArrayId::NONE {
            Some(machine.arena[site.array].site)
        } else {
            (site.frame != FrameId::NONE).then(|| machine.arena[site.frame].site)
        }
    })
}

/// What identifies a field or an item, whichever path leads to it and however often it is read.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(super) struct Seat(u64);

impl Seat {
    pub(super) fn of(machine: &Machine, site: &Site) -> Seat {
        let mut hasher = DefaultHasher::new();
        if site.frame != FrameId::NONE {
            let area = Area::of_frame(machine, site.frame);
            (area.buffer, area.start, machine.arena[site.frame].id, site.field).hash(&mut hasher);
        }
        for item in outwards(machine, site).take_while(|site| site.array != ArrayId::NONE) {
            item.index.hash(&mut hasher);
        }
        Seat(hasher.finish())
    }
}
