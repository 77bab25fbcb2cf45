//! Neighbouring bit fields, and the storage units that they share.

use super::Resolver;
use crate::ir::{BitField, Endian, Int, Role, ShapeId, ShapeKind, StructId};

/// A field that is a bit field.
struct Member {
    shape: ShapeId,
    field: BitField,
    /// A `bool` has no unit of its own, and takes that of its neighbours.
    is_bool: bool,
    /// Its `if`, in a form that can be compared.
    condition: Option<String>,
    /// It has an `offset` or an `align`.
    is_placed: bool,
}

/// The integer that is being split.
struct Unit<'a> {
    int: Int,
    used: u8,
    condition: &'a Option<String>,
}

impl Unit<'_> {
    fn takes(&self, member: &Member) -> bool {
        let is_alike = (member.field.unit.size, member.field.unit.order) == (self.int.size, self.int.order);
        (is_alike || member.is_bool)
            && !member.is_placed
            && self.used + member.field.width <= self.int.size * 8
            && (self.condition.is_none() || *self.condition == member.condition)
    }
}

impl Resolver<'_> {
    pub(super) fn group_bit_fields(&mut self, id: StructId, order: Option<Endian>) {
        let stored = self.program[id].fields.iter().filter(|field| field.role == Role::Stored);
        let present = stored.filter(|field| !matches!(self.program[field.shape].kind, ShapeKind::Absent));
        let members: Vec<_> = present.map(|field| self.as_bit_field(field.shape)).collect();
        let mut open: Option<Unit> = None;
        for (at, member) in members.iter().enumerate() {
            let Some(member) = member else {
                open = None;
                continue;
            };
            let joined = open.take().filter(|unit| unit.takes(member));
            let shared = joined.is_some();
            let unit = open.insert(joined.unwrap_or_else(|| Unit {
                int: unit_after_bools(&members[at..]).unwrap_or(member.field.unit),
                used: 0,
                condition: &member.condition,
            }));
            let BitField { unit: own, width, .. } = member.field;
            let shift = shift(unit.int, unit.used, width, order);
            unit.used += width;
            let field = BitField { unit: Int { signed: own.signed, ..unit.int }, shift, width, shared };
            self.shape_mut(member.shape).kind = ShapeKind::BitField(field);
        }
    }

    fn as_bit_field(&self, mut shape: ShapeId) -> Option<Member> {
        let (mut is_bool, mut condition, mut is_placed) = (false, None, false);
        loop {
            match &self.program[shape].kind {
                &ShapeKind::BitField(field) => return Some(Member { shape, field, is_bool, condition, is_placed }),
                ShapeKind::Bool(_) => is_bool = true,
                ShapeKind::If { condition: own, .. } => condition = Some(format!("{own:?}")),
                ShapeKind::Offset { .. } | ShapeKind::Aligned { .. } => is_placed = true,
                ShapeKind::Window(_) | ShapeKind::At { .. } => return None,
                _ => {}
            }
            shape = self.underlying(shape)?;
        }
    }
}

/// Where a field of `width` bits lies once `used` bits of the unit are taken.
pub(super) fn shift(unit: Int, used: u8, width: u8, order: Option<Endian>) -> u8 {
    if order == Some(Endian::Big) { unit.size * 8 - used - width } else { used }
}

/// The unit of the field that follows some leading `bool`s, if they are meant to share it.
fn unit_after_bools(members: &[Option<Member>]) -> Option<Int> {
    let mut bits = 0;
    for member in members.iter().take(64) {
        let Member { field, is_bool, is_placed, .. } = member.as_ref()?;
        bits += u32::from(field.width);
        if !is_bool {
            return (!is_placed && bits <= u32::from(field.unit.size) * 8).then_some(field.unit);
        }
    }
    None
}
