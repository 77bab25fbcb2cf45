//! What the schema says about a value: its type, its doc, and what to show beside it.

use std::borrow::Cow;

use super::{Value, date};
use crate::error::source::Span;
use crate::interp::{ArrayId, Datum, FrameId, Machine, Node, Site, Val};
use crate::ir::{BitField, Const, Endian, Expr, Field, Program, Shape, ShapeId, ShapeKind, Show, StructKind};

/// How far to look through typedefs of typedefs, which may use themselves.
const MOST_TYPEDEFS: usize = 8;

/// Some bits of the integer that a value's bytes make.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Bits {
    /// From the lowest bit.
    pub(crate) shift: u8,
    pub(crate) width: u8,
    pub(crate) is_big_endian: bool,
}

impl<'d> Value<'d> {
    /// Its type as the schema writes it, such as `u16`, `Point[]` or `Point*`.
    pub(crate) fn type_name(&self) -> Cow<'d, str> {
        self.document.run(|machine| {
            match machine.pointer_in(&self.child.stored).and_then(|slot| shape_of(machine, &slot)) {
                Some(Shape { kind: ShapeKind::Pointer(pointer), .. }) if is_choice(machine.program, pointer.target) => {
                    let target = match self.child.node.val {
                        Val::Null | Val::Fault(_) | Val::Ref(_) => Cow::Borrowed(""),
                        _ => self.own_type_name(machine),
                    };
                    format!("{}*", target.trim_end_matches('*')).into()
                }
                Some(pointer) if !pointer.label.is_empty() => Cow::Borrowed(&*pointer.label),
                _ => self.own_type_name(machine),
            }
        })
    }

    /// The name of its type, whatever pointer led to it.
    fn own_type_name(&self, machine: &Machine<'d, '_>) -> Cow<'d, str> {
        let (node, program) = (&self.child.node, machine.program);
        let label = |shape: Option<&'d Shape>| shape.map(|shape| &*shape.label).filter(|label| !label.is_empty());
        let shape = shape_of(machine, node);
        if let Some(Shape { kind: ShapeKind::Array(array), .. }) = shape
            && is_choice(program, array.item)
        {
            let typedef = typedefs(machine, node).next().filter(|_| array.name.is_some());
            return Cow::Borrowed(typedef.map_or("[]", |(typedef, _)| &typedef.label));
        }
        Cow::Borrowed(label(shape).unwrap_or_else(|| match node.val {
            Val::Struct(frame) => &program[machine.arena[frame].id].name,
            Val::Enum { id, .. } => &program[id].name,
            Val::Fault(_) => label(declared_shape(machine, &self.child.site)).unwrap_or_default(),
            Val::Bytes { .. } => "bytes",
            Val::Array(_) => "[]",
            _ => "",
        }))
    }

    /// The doc of its field, or else of its struct.
    pub(crate) fn doc(&self) -> Option<&'d str> {
        self.document.run(|machine| {
            let of_field = own_field(machine, &self.child.site).and_then(|field| field.doc.as_deref());
            of_field.or(match self.child.node.val {
                Val::Struct(frame) => machine.program[machine.arena[frame].id].doc.as_deref(),
                _ => None,
            })
        })
    }

    /// Where its field is declared.
    pub(crate) fn span(&self) -> Option<Span> {
        self.document.run(|machine| Some(own_field(machine, &self.child.site)?.span))
    }

    /// For a bit field, which bits it has.
    pub(crate) fn bits(&self) -> Option<Bits> {
        let (program, node) = (self.document.schema.program(), self.child.node);
        if let Some(BitField { unit, shift, width, .. }) = program.bit_field(node.shape) {
            return Some(Bits { shift, width, is_big_endian: unit.order.or(self.child.site.endian) == Endian::Big });
        }
        let mut kind = &program.shape(node.shape)?.kind;
        while let ShapeKind::Bool(of) | ShapeKind::Enum { of, .. } = kind {
            kind = &program[*of].kind;
        }
        let &ShapeKind::Bits { count: Expr::Const(Const::Int(count)), order } = kind else { return None };
        let (width, is_big_endian) = (u8::try_from(count).ok()?, order == Endian::Big);
        let before = u8::try_from(8 * (node.end - node.start)).ok()?.checked_sub(width + node.spare_bits)?;
        Some(Bits { shift: if is_big_endian { node.spare_bits } else { before }, width, is_big_endian })
    }

    /// Whether it is bytes whose field says that they hold something.
    pub(crate) fn has_content(&self) -> bool {
        let shape = self.document.schema.program().shape(self.child.node.shape);
        matches!(self.child.node.val, Val::Bytes { length: 1.. }) && shape.is_some_and(|shape| shape.holds.is_some())
    }

    /// Whether it could not be read because the file or the block ends before it does.
    pub(crate) fn is_cut_off(&self) -> bool {
        let (Val::Fault(fault), is_target) = (self.child.node.val, self.slot().is_some()) else { return false };
        self.document.run(|machine| {
            let (buffer, range) = machine.arena[fault].place();
            let end = if is_target { machine.stream(self.child.site.stream).end } else { range.end };
            machine.arena[fault].is_overrun() && end >= machine.memory.size(buffer)
        })
    }

    /// Whether it is a `magic` field, whose bytes the schema gives.
    pub(crate) fn is_magic(&self) -> bool {
        let shape = self.document.run(|machine| shape_of(machine, &self.child.node));
        shape.is_some_and(|shape| matches!(shape.kind, ShapeKind::Magic(_)))
    }

    /// Whether it is bytes that `holds` something, or a content that is shown in place of those.
    #[cfg(feature = "cli")]
    pub(crate) fn is_holder(&self) -> bool {
        self.document.run(|machine| {
            let stored = machine.follow(self.child.stored, crate::interp::Keep::No);
            matches!(stored.val, Val::Bytes { length: 1.. })
                && shape_of(machine, &stored).is_some_and(|shape| shape.holds.is_some())
        })
    }

    /// Whether it is an array whose length is a constant of the schema.
    #[cfg(feature = "cli")]
    pub(crate) fn has_fixed_length(&self) -> bool {
        let Val::Array(array) = self.child.node.val else { return false };
        let shape = self.document.run(|machine| machine.array_shape(array));
        shape.is_some_and(|shape| matches!(&shape.length, crate::ir::Length::Count(count) if count.as_u64().is_some()))
    }

    /// What its array's `key` gives for it; in hex if that is how the key's field is shown.
    pub(crate) fn label(&self) -> Option<String> {
        let site = &self.child.site;
        if site.array == ArrayId::NONE {
            return None;
        }
        self.document.run(|machine| {
            let key = machine.array_shape(site.array)?.key.as_ref()?;
            let key = machine.with_local(Datum::Node(self.child.node), |machine| machine.select(key, site)).ok()?;
            let key = machine.settle(key.into_datum()).ok()?;
            let in_style = |node: &Node| match show_of(machine, node, site)?.0 {
                Show::Expr(_) | Show::Date(_) => None,
                style => styled(machine, style, node),
            };
            let styled = if let Datum::Node(node) = &key { in_style(node) } else { None };
            Some(styled.unwrap_or_else(|| machine.display(&key)))
        })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_shown_in_hex(&self) -> bool {
        self.document
            .run(|machine| matches!(show_of(machine, &self.child.node, &self.child.site), Some((Show::Hex, _))))
    }

    /// What `show` or `to-string` puts beside it.
    pub(crate) fn note(&self) -> Option<String> {
        let node = self.child.node;
        self.document.run(|machine| {
            let shown =
                match (self.computed_show(machine).or_else(|| show_of(machine, &node, &self.child.site)), node.val) {
                    (_, Val::Fault(_) | Val::Null | Val::Ref(_)) => return None,
                    (Some((Show::Expr(expr), site)), _) => machine.eval_about(Datum::Node(node), expr, &site),
                    (Some((style, _)), _) => return styled(machine, style, &node),
                    (None, Val::Struct(frame)) => {
                        machine.eval(machine.program[machine.arena[frame].id].show.as_ref()?, &machine.inside(frame))
                    }
                    (None, _) => return None,
                };
            match shown {
                Ok(value) if matches!(machine.plain(value.clone()), Datum::Null) => None,
                Ok(value) => Some(machine.display(&value)),
                Err(fault) => Some(format!("cannot be shown: {}", machine.arena[fault].error.message)),
            }
        })
    }

    /// The `show` of a stored value, and where to evaluate it.
    pub(crate) fn show(&self) -> Option<(&'d Show, Site)> {
        self.document.run(|machine| show_of(machine, &self.child.node, &self.child.site))
    }

    /// The `show` of a computed field, whose text, bytes or struct keeps the shape that read it.
    fn computed_show(&self, machine: &Machine<'d, '_>) -> Option<(&'d Show, Site)> {
        let shape = &machine.program[machine.program.placeless(own_field(machine, &self.child.site)?.shape)];
        Some((shape.show.as_ref().filter(|_| matches!(shape.kind, ShapeKind::Value(_)))?, self.child.site))
    }
}

/// The `show` of a value that is met at `site`, and where to evaluate it. That of a field which
/// names a typedef comes before the typedef's own, and is for the items of an array.
fn show_of<'d>(machine: &Machine<'d, '_>, node: &Node, site: &Site) -> Option<(&'d Show, Site)> {
    let outer = typedefs(machine, node).filter(|_| !matches!(node.val, Val::Array(_)));
    outer.filter_map(|(shape, site)| Some((shape.show.as_ref()?, site))).last().or_else(|| {
        let show = shape_of(machine, node)?.show.as_ref()?;
        let is_home = node.home == site.frame || node.home == FrameId::NONE;
        Some((show, if is_home { *site } else { machine.inside(node.home) }))
    })
}

/// Each use of a typedef with params that a value was read through, from the inside out.
fn typedefs<'d>(machine: &Machine<'d, '_>, node: &Node) -> impl Iterator<Item = (&'d Shape, Site)> {
    let typedef = move |frame: FrameId| {
        let frame = (frame != FrameId::NONE).then(|| &machine.arena[frame])?;
        Some((machine.program.shape(frame.typedef)?, frame.site))
    };
    std::iter::successors(typedef(node.home), move |(_, site)| typedef(site.frame))
}

/// Whether this is a typedef with params that chooses among types. Its name says nothing of a value.
fn is_choice(program: &Program, id: ShapeId) -> bool {
    let kind = |id: ShapeId| &program[program.placeless(id)].kind;
    let body = |&shape: &ShapeId| match *kind(shape) {
        ShapeKind::Struct { id, .. } if program[id].kind == StructKind::Alias => Some(program[id].fields.last()?.shape),
        _ => None,
    };
    let mut bodies = std::iter::successors(body(&id), body).take(MOST_TYPEDEFS);
    bodies.any(|shape| matches!(kind(shape), ShapeKind::Switch(_)))
}

fn shape_of<'d>(machine: &Machine<'d, '_>, node: &Node) -> Option<&'d Shape> {
    machine.program.shape(node.shape)
}

/// The field that a site is, as against an item of one.
pub(super) fn own_field<'d>(machine: &Machine<'d, '_>, site: &Site) -> Option<&'d Field> {
    machine.field_at(site).filter(|_| site.array == ArrayId::NONE)
}

fn declared_shape<'d>(machine: &Machine<'d, '_>, site: &Site) -> Option<&'d Shape> {
    Some(&machine.program[machine.shape_at(site)?])
}

/// A number in hex, in binary or as a date, or a number or bytes as four characters.
fn styled(machine: &Machine, style: &Show, node: &Node) -> Option<String> {
    let size = if node.has_bytes() { node.end.saturating_sub(node.start).clamp(1, 16) as usize } else { 8 };
    if let Show::Date(format) = *style {
        let shown = match machine.plain(Datum::Node(*node)) {
            Datum::Float(seconds) => date::of_seconds(seconds),
            other => date::of_integer(other.number()?, format, size),
        };
        return Some(shown.unwrap_or_else(|| "not a date".to_owned()));
    }
    let bits = match node.val {
        Val::Owned(id) => {
            let Datum::BigInt(digits) = &machine.arena[id] else { return None };
            digits.parse().or(digits.parse().map(i128::cast_unsigned)).ok()?
        }
        Val::F32(number) => u128::from(number.to_bits()),
        Val::F64(number) => number.to_bits().into(),
        Val::Bytes { .. } if matches!(style, Show::FourCc) => {
            return Some(format!("'{}'", machine.memory.content(node).escape_ascii()));
        }
        val => match val.number()? {
            negative @ ..0 => negative as u128 & u128::MAX >> (128 - 8 * size),
            number => number as u128,
        },
    };
    Some(match style {
        Show::Binary => format!("0b{bits:b}"),
        Show::FourCc if node.has_bytes() => {
            format!("'{}'", machine.memory.slice(node.buffer, node.start, node.end).escape_ascii())
        }
        Show::FourCc => format!("'{}'", (bits as u32).to_be_bytes().escape_ascii()),
        _ => format!("0x{bits:X}"),
    })
}
