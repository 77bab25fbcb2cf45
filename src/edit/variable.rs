//! The solver's variables: each is the bits that hold one stored number, and knows how a number is put into them.

use std::ops::RangeInclusive;

use super::area::Area;
use super::draft::is_fragment;
use super::refusal::{Refusal, Result};
use super::shapes::{fill_at, inverse_of, layers};
use super::solve::Route;
use crate::bytes::numeral::Numeral;
use crate::interp::{BufferId, FrameId, Keep, Machine, Node, Site, Val};
use crate::ir::{Endian, Extent, Order, Role, ShapeId, ShapeKind, VarInt};

#[derive(Copy, Clone)]
pub(super) struct Variable {
    pub(super) area: Area,
    pub(super) format: Format,
    /// What it held when it was read or first written.
    pub(super) value: i128,
    pub(super) shape: ShapeId,
    pub(super) site: Site,
    /// The way on from `site`, once its own is freed.
    pub(super) route: Route,
    /// It lies in the same struct as the value that its constraint is about.
    pub(super) is_near: bool,
    /// An expression has reached it by searching a table.
    pub(super) is_looked_up: bool,
}

#[derive(Copy, Clone)]
pub(super) enum Format {
    /// `width` bits of the integer that the whole area is, above its lowest `shift`.
    Fixed {
        endian: Endian,
        shift: u32,
        width: u32,
        signed: bool,
    },
    Varint(VarInt),
    Digits(Numeral),
    /// The value of this use of a typedef with `write`. The area is that of its first stored field.
    Typedef(FrameId),
}

/// A variable's buffer, first byte and lowest bit.
pub(super) type VariableKey = (BufferId, u64, u32);

/// The key of a value that is no number, such as a digest.
pub(super) fn key_of_bytes(node: &Node) -> VariableKey {
    (node.buffer, node.start, u32::MAX)
}

impl Variable {
    /// The variable of a number that lies in bytes. A float's value is left 0.
    pub(super) fn of(machine: &mut Machine, node: &Node, site: &Site) -> Option<Variable> {
        if !node.has_bytes() || node.shape == Node::NO_SHAPE {
            return Variable::of_typedef(machine, node, site);
        }
        let (area, site) = (Area::of(node), &home_of(machine, node, site));
        let bits = u32::try_from(area.len() * 8).ok()?;
        let mut shape = node.shape;
        while let ShapeKind::Enum { of, .. } | ShapeKind::Bool(of) = machine.program[shape].kind {
            shape = of;
        }
        let (order, shift, width, signed) = match &machine.program[shape].kind {
            ShapeKind::Int(int) => (int.order, 0, bits, int.signed),
            ShapeKind::Int128 { signed, order } => (*order, 0, bits, *signed),
            ShapeKind::Digits { radix, extent } => {
                let mut style =
                    Numeral::new(*radix, (!matches!(extent, Extent::Until(_))).then_some(area.len() as usize));
                if !is_fragment(area.buffer) {
                    style = style.like(machine.memory.slice(area.buffer, area.start, area.end));
                } else if fill_at(machine, site) == b' ' {
                    style = style.like(&vec![b' '; area.len() as usize]);
                }
                return Some(Variable::new(area, Format::Digits(style), node, site));
            }
            ShapeKind::Float { order, .. } => (*order, 0, bits, false),
            ShapeKind::BitField(field) => (field.unit.order, field.shift.into(), field.width.into(), field.unit.signed),
            ShapeKind::Bits { count, order } => {
                let width = machine.eval_size(count, site, "count").ok()?.min(64) as u32;
                let after = u32::from(node.spare_bits);
                let shift = if *order == Endian::Big { after } else { bits.checked_sub(after + width)? };
                (Order::Fixed(*order), shift, width, false)
            }
            ShapeKind::VarInt(kind) => return Some(Variable::new(area, Format::Varint(*kind), node, site)),
            _ => return None,
        };
        let endian = match order {
            Order::Fixed(endian) => endian,
            Order::Inherited => inherited_order(machine, site),
        };
        Some(Variable::new(area, Format::Fixed { endian, shift, width, signed }, node, site))
    }

    fn of_typedef(machine: &mut Machine, node: &Node, site: &Site) -> Option<Variable> {
        let frame = Some(node.home).filter(|&home| home != FrameId::NONE && home != site.frame)?;
        let hints = inverse_of(machine.program, machine.def_of(frame))?;
        let first = machine.any_field(frame, hints.inverse.first()?.0, Keep::Yes).node;
        let is_integer = matches!(node.val, Val::Int { .. }) && first.has_bytes();
        is_integer.then(|| Variable::new(Area::of(&first), Format::Typedef(frame), node, site))
    }

    fn new(area: Area, format: Format, node: &Node, site: &Site) -> Variable {
        Variable {
            area,
            format,
            value: node.val.number().unwrap_or(0),
            shape: node.shape,
            site: *site,
            route: Route::default(),
            is_near: false,
            is_looked_up: false,
        }
    }

    pub(super) fn place(&self) -> (Site, Route) {
        (self.site, self.route)
    }

    pub(super) fn key(&self) -> VariableKey {
        let shift = match self.format {
            Format::Fixed { shift, .. } => shift,
            Format::Typedef(_) => u32::MAX - 1,
            _ => 0,
        };
        (self.area.buffer, self.area.start, shift)
    }

    pub(super) fn is_bit_field(&self) -> bool {
        matches!(self.format, Format::Fixed { width, .. } if u64::from(width) < 8 * self.area.len())
    }

    /// The numbers that it can hold.
    pub(super) fn range(&self) -> RangeInclusive<i128> {
        let (width, signed) = match self.format {
            // Any bits: a `u128` is checked when it is parsed.
            Format::Fixed { width: 128, .. } => return i128::MIN..=i128::MAX,
            Format::Digits(style) => return style.range(),
            Format::Fixed { width, signed, .. } => (width, signed),
            Format::Typedef(_) => (65, true),
            Format::Varint(kind) => (64, kind == VarInt::Sleb128),
        };
        let least = if signed { -((1i128 << width) / 2) } else { 0 };
        least..=least + (1 << width) - 1
    }

    pub(super) fn check(&self, value: i128, label: &str) -> Result<()> {
        let (least, most) = self.range().into_inner();
        if (least..=most).contains(&value) {
            return Ok(());
        }
        Err(Refusal::new(format!("{value} does not fit in `{label}`, which holds {least} to {most}")))
    }

    /// Puts `value` into the bytes of a variable that has a fixed size.
    pub(super) fn put(&self, bytes: &mut [u8], value: i128) {
        let Format::Fixed { endian, shift, width, .. } = self.format else { return };
        let mask = u128::MAX.unbounded_shr(128 - width) << shift;
        let (bits, last) = ((value as u128) << shift & mask, bytes.len().saturating_sub(1));
        for (index, byte) in bytes.iter_mut().enumerate() {
            let low = 8 * if endian == Endian::Big { last - index } else { index };
            *byte = *byte & !((mask >> low) as u8) | (bits >> low) as u8;
        }
    }

    /// The area's bytes with `value` in the variable, given those that it has now.
    pub(super) fn bytes(&self, now: &[u8], value: i128) -> Vec<u8> {
        match self.format {
            Format::Fixed { .. } | Format::Typedef(_) => {
                let mut bytes = now.to_vec();
                self.put(&mut bytes, value);
                bytes
            }
            Format::Varint(kind) => varint(kind, value),
            Format::Digits(style) => style.spell(value),
        }
    }
}

/// The site in which a node's own shape is read: `site`, unless a typedef or an argument lies between.
pub(super) fn home_of(machine: &mut Machine, node: &Node, site: &Site) -> Site {
    if node.home == site.frame || node.home == FrameId::NONE {
        return *site;
    }
    let fields = &machine.def_of(node.home).fields;
    let own = (0..).zip(fields).find(|&(index, field)| {
        field.shape == node.shape
            && field.role == Role::Stored
            && machine.field(node.home, index, Keep::No).start == node.start
    });
    machine.field_site(node.home, own.map_or(fields.len().saturating_sub(1) as u32, |(index, _)| index))
}

fn inherited_order(machine: &mut Machine, site: &Site) -> Endian {
    layers(machine, site).into_iter().fold(site.endian, |endian, layer| match layer {
        ShapeKind::Endian { order, .. } => machine.eval_endian(order, site).unwrap_or(endian),
        _ => endian,
    })
}

pub(super) fn varint(kind: VarInt, mut value: i128) -> Vec<u8> {
    let mut groups = Vec::new();
    loop {
        let group = (value & 0x7F) as u8;
        groups.push(group);
        value >>= 7;
        let is_sign_set = group & 0x40 != 0;
        if (value == 0 || value == -1) && (kind != VarInt::Sleb128 || is_sign_set == (value < 0)) {
            break;
        }
    }
    if kind == VarInt::Vlq {
        groups.reverse();
    }
    groups.iter_mut().rev().skip(1).for_each(|group| *group |= 0x80);
    groups
}
