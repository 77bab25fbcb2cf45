//! What writing needs to know of shapes and sites.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::area::Area;
use crate::bytes::encoding::Encoding;
use crate::interp::{ArrayId, Datum, FrameId, Machine, Node, Site};
use crate::ir::{
    Check, Expr, Extent, Field, Hints, Holds, Program, Role, Shape, ShapeId, ShapeKind, Struct, StructId, StructKind,
    Unpack, Window,
};
use crate::value::Document;

/// No chain of wrappers or typedefs is followed further than this.
const DEEPEST: u32 = 64;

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

/// The shapes of arrays whose items are isolated and not inert, each with the inputs of its items.
pub(super) fn isolated_arrays(document: &Document, inert: &[bool]) -> FxHashMap<ShapeId, Vec<Expr>> {
    let (program, dependencies) = (document.schema.program(), document.schema.dependencies());
    let inputs = |(id, shape): (u32, &Shape)| match &shape.kind {
        ShapeKind::Array(array) if !inert[array.item.0 as usize] && program[array.item].size != Some(0) => {
            Some((ShapeId(id), dependencies.isolation(program, array.item)?.inputs.clone()))
        }
        _ => None,
    };
    (0..).zip(&program.shapes).filter_map(inputs).collect()
}

fn is_inert(program: &Program, id: ShapeId, known: &[bool]) -> bool {
    let inert = |id: ShapeId| known[id.0 as usize];
    let is_fixed = program[id].size.is_some();
    match &program[id].kind {
        _ if program.is_computed(id) => true,
        _ if !super::fixup::formulas(program, id).is_empty() => false,
        ShapeKind::Int(_) | ShapeKind::Float { .. } | ShapeKind::BitField(_) | ShapeKind::Magic(_) => true,
        ShapeKind::Int128 { .. } | ShapeKind::Digits { .. } => is_fixed,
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

/// The shape at a site and all that it wraps there, from the outside in.
pub(super) fn layers<'a>(machine: &mut Machine<'a, '_>, site: &Site) -> Vec<&'a ShapeKind> {
    let mut layers = Vec::new();
    let mut next = machine.shape_at(site);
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
        ShapeKind::Switch(switch) => machine.choose(switch, site).ok().copied(),
        kind => only_inner(kind),
    }
}

fn only_inner(kind: &ShapeKind) -> Option<ShapeId> {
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
            Some(machine.array_site(site.array))
        } else {
            (site.frame != FrameId::NONE).then(|| machine.frame_site(site.frame))
        }
    })
}

/// What identifies a field or an item, whichever path leads to it and however often it is read.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(super) struct ValueId(u64);

impl ValueId {
    pub(super) fn of(machine: &Machine, site: &Site) -> ValueId {
        let mut hasher = DefaultHasher::new();
        if site.frame != FrameId::NONE {
            let area = Area::of_frame(machine, site.frame);
            (area.buffer, area.start, machine.struct_id(site.frame), site.field).hash(&mut hasher);
        }
        for item in outwards(machine, site).take_while(|site| site.array != ArrayId::NONE) {
            item.index.hash(&mut hasher);
        }
        ValueId(hasher.finish())
    }
}

/// The shapes that a shape holds or leads to.
pub(super) fn inner_shapes(program: &Program, id: ShapeId) -> Vec<ShapeId> {
    match &program[id].kind {
        ShapeKind::Struct { id, .. } => program[*id].fields.iter().map(|field| field.shape).collect(),
        ShapeKind::Unit { id, .. } => program[*id].layouts.iter().map(|layout| layout.root).collect(),
        ShapeKind::Array(array) => vec![array.item],
        ShapeKind::Switch(switch) => switch.cases.iter().map(|case| case.1).chain(switch.default).collect(),
        ShapeKind::Bytes => {
            let overlays = program.contents.overlays.iter().map(|overlay| overlay.shape);
            overlays.chain(program[id].holds.iter().flat_map(|holds| content_shapes(program, holds))).collect()
        }
        kind => only_inner(kind).into_iter().collect(),
    }
}

fn content_shapes(program: &Program, holds: &Holds) -> Vec<ShapeId> {
    match holds {
        Holds::Type(shape) => vec![*shape],
        Holds::Auto => program.contents.formats.iter().map(|format| format.shape).collect(),
        Holds::Switch(switch) => {
            let cases = switch.cases.iter().map(|case| &case.1).chain(&switch.default);
            cases.flat_map(|case| content_shapes(program, case)).collect()
        }
        Holds::Nothing => Vec::new(),
    }
}

/// The hints of a typedef that has `write`.
pub(super) fn inverse_of<'p>(program: &'p Program, def: &Struct) -> Option<&'p Hints> {
    let value = def.fields.last().filter(|_| def.kind == StructKind::Alias)?;
    program.hint(value.shape, |hints| (!hints.inverse.is_empty()).then_some(hints))
}

/// Whether a site is in a field that the schema hides, up to the nearest that lies elsewhere.
pub(super) fn is_hidden(machine: &Machine, site: &Site) -> bool {
    let mut fields = outwards(machine, site).filter_map(|site| machine.field_at(&site));
    fields.find(|field| !field.shown || field.role != Role::Stored).is_some_and(|field| !field.shown)
}

/// For a struct or an array that starts its data, as one `in` some bytes does, all of that data.
pub(super) fn own_data(machine: &Machine, node: &Node) -> Option<Area> {
    Some(Area::of_stream(machine, machine.site_of(node)?.stream)).filter(|data| data.start == node.start)
}

/// The `target_align` of a pointer or an `at`.
pub(super) fn stated_alignment(machine: &mut Machine, shape: ShapeId, site: &Site) -> Option<u64> {
    let align = machine.program[shape].hints.as_ref()?.target_align.as_ref()?;
    machine.eval_size(align, site, "alignment").ok().map(|align| align.clamp(1, u32::MAX.into()))
}

/// The `fill` of the field or the item at a site.
pub(super) fn own_fill(machine: &Machine, site: &Site) -> Option<u8> {
    machine.program.hint(machine.shape_at(site)?, |hints| hints.fill)
}

/// Whether a field says what it is, so that it is written even if the schema hides it.
pub(super) fn is_stated(program: &Program, field: &Field) -> bool {
    program.hint(field.shape, |hints| hints.default.as_ref().or(hints.write.first())).is_some()
}

/// The byte of new padding at a site: the `fill` of the nearest field or struct that has one, or else the schema's.
pub(super) fn fill_at(machine: &Machine, site: &Site) -> u8 {
    let program = machine.program;
    let stated = |site: Site| {
        let own = own_fill(machine, &site);
        let is_field = site.array == ArrayId::NONE && site.frame != FrameId::NONE;
        own.or_else(|| is_field.then(|| machine.def_of(site.frame).fill)?)
    };
    let nearest = program.has_inner_fills.then(|| outwards(machine, site).find_map(stated)).flatten();
    nearest.unwrap_or(program[machine.scope(site.scope).unit].fill)
}

/// Whether the value of a field can choose a codec anywhere.
pub(super) fn has_codec_switch(program: &Program) -> bool {
    let is_switch = |window: &Window| matches!(window.unpack, Some(Unpack::Switch(_)));
    program.shapes.iter().any(|shape| matches!(&shape.kind, ShapeKind::Window(window) if is_switch(window)))
}

/// Whether a codec's switch may name a field of a struct.
pub(super) fn may_choose_codec(program: &Program, id: StructId, field: u32) -> bool {
    let is_field = |def: &Struct, name: u64| def.slots.get(&name) == Some(&field);
    let names_it = |owner: StructId, part: &Expr| match part {
        Expr::Slot(slot) => (owner, *slot) == (id, field),
        Expr::Member { of, name, .. } if is_field(&program[id], name.hash) => {
            match stored_shape(program, owner, of).map(|shape| &program[shape].kind) {
                Some(&ShapeKind::Struct { id: holder, .. }) if program[holder].kind == StructKind::Record => {
                    holder == id || !program[holder].slots.contains_key(&name.hash)
                }
                _ => true,
            }
        }
        _ => false,
    };
    (0..).map(StructId).zip(&program.structs).any(|(owner, def)| {
        let mut shapes = Vec::from_iter(def.fields.iter().map(|field| field.shape));
        while let Some(shape) = shapes.pop() {
            match &program[shape].kind {
                ShapeKind::Struct { .. } | ShapeKind::Unit { .. } => continue,
                ShapeKind::Bytes => {
                    shapes.extend(program[shape].holds.iter().flat_map(|holds| content_shapes(program, holds)));
                    continue;
                }
                ShapeKind::Window(window) => {
                    if let Some(Unpack::Switch(switch)) = &window.unpack
                        && switch.on.any(&mut |part| names_it(owner, part))
                    {
                        return true;
                    }
                }
                _ => {}
            }
            shapes.extend(inner_shapes(program, shape));
        }
        false
    })
}

/// The shape of a field of `owner` or of an item of one, if an expression is just that.
fn stored_shape(program: &Program, owner: StructId, expr: &Expr) -> Option<ShapeId> {
    let shape = match expr {
        Expr::Slot(slot) => program[owner].fields.get(*slot as usize)?.shape,
        Expr::Index(of, _) => match &program[stored_shape(program, owner, of)?].kind {
            ShapeKind::Array(array) => array.item,
            _ => return None,
        },
        _ => return None,
    };
    Some(program.placeless(shape))
}
