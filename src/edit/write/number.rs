//! Integers, floats, booleans and enums.

use extended::Extended;

use super::{Wanted, Writer, placed};
use crate::bytes::numeral::Numeral;
use crate::edit::convert::value_at;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shown;
use crate::edit::tree::{self, Content, Tree, TreeBuf};
use crate::edit::variable::{Variable, varint};
use crate::interp::{Node, Site, Val};
use crate::ir::{Extent, Program, ShapeId, ShapeKind, in_range};

/// The value that a tree spells for a numeric shape, and the integer whose bits store it.
pub(in crate::edit) fn parse_number(program: &Program, shape: ShapeId, tree: Tree) -> Result<(Val, i128)> {
    let (val, bits) = match program[shape].kind {
        ShapeKind::Int128 { signed, .. } => {
            let bits = tree::integer128(tree, signed)?;
            // Expressions cannot compute with a larger one, so here they need not see it.
            return Ok((if in_range(bits) && (signed || bits >= 0) { Val::int(bits) } else { Val::Null }, bits));
        }
        ShapeKind::Float { size: 10, .. } => {
            let val = tree::float(tree, 8)?;
            let wide = Extended::from(f64::from_bits(tree::float_bits(val).map_or(0, |(_, bits, _)| bits)));
            return Ok((val, wide.to_be_bytes().into_iter().fold(0, |bits, byte| bits << 8 | i128::from(byte))));
        }
        ShapeKind::Float { size, .. } => {
            let val = tree::float(tree, size.into())?;
            (val, tree::float_bits(val).map_or(0, |(_, bits, _)| bits.into()))
        }
        ShapeKind::Bool(_) => tree::truth(tree).map(|truth| (Val::Bool(truth), truth.into()))?,
        ShapeKind::Enum { id, .. } => {
            tree::integer(tree, Some(&program[id])).map(|value| (Val::named(id, value), value))?
        }
        _ => tree::integer(tree, None).map(|value| (Val::int(value), value))?,
    };
    if in_range(bits) { Ok((val, bits)) } else { Err(Refusal::new(format!("{bits} does not fit in 64 bits"))) }
}

impl<'a> Writer<'a> {
    pub(super) fn number(&mut self, id: ShapeId, site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        let zero = TreeBuf::build(|_| Content::Natural(0));
        let given = if let Wanted::Given(tree) = wanted { tree } else { zero.root() };
        let unwritten = value_at(self.document, Node { shape: id, home: site.frame, ..Node::bare(Val::Null) }, *site);
        let (val, bits) = shown::parse(unwritten, given).map_err(|refusal| self.refuse(site, wanted, refusal))?;
        let (node, variable) =
            self.put_number(id, site, val, bits).map_err(|refusal| self.refuse(site, wanted, refusal))?;
        if let Wanted::Missing(_) | Wanted::Hidden(_) = wanted {
            self.unsaid_numbers.insert(variable.key(), self.lack(site, wanted));
        }
        Ok(node)
    }

    pub(super) fn put_number(&mut self, id: ShapeId, site: &Site, val: Val, bits: i128) -> Result<(Node, Variable)> {
        let mut stored = id;
        while let ShapeKind::Enum { of, .. } | ShapeKind::Bool(of) = self.program[stored].kind {
            stored = of;
        }
        let mut spare_bits = 0;
        let area = match &self.program[stored].kind {
            ShapeKind::VarInt(kind) => self.skip(site, varint(*kind, bits).len() as u64)?,
            ShapeKind::Digits { radix, extent } => {
                let size = match extent {
                    Extent::Size(size) => self.run(|machine| machine.eval_size(size, site, "size")).unwrap_or(0),
                    _ => {
                        Numeral::new(*radix, None).spell(bits).len() as u64 - u64::from(matches!(extent, Extent::Rest))
                    }
                };
                self.skip(site, size)?
            }
            ShapeKind::BitField(field) if field.shared => {
                let here = self.cursor(site);
                here.part(here.start.saturating_sub(field.unit.size.into()), here.start)
            }
            ShapeKind::Bits { count, .. } => {
                let count = self.run(|machine| machine.eval_size(count, site, "count")).unwrap_or(0).min(64);
                let spare = u64::from(self.run(|machine| machine.stream(site.stream).spare_bits));
                let fresh = self.skip(site, count.saturating_sub(spare).div_ceil(8))?;
                spare_bits = (spare + fresh.len() * 8 - count) as u8;
                self.run(|machine| machine.stream_mut(site.stream).spare_bits = spare_bits);
                fresh.part(fresh.start - u64::from(spare > 0), fresh.end)
            }
            _ => self.skip(site, self.program[stored].size.unwrap_or(0))?,
        };
        let node = Node { spare_bits, ..placed(val, id, site, area) };
        let variable = self.run(|machine| Variable::of(machine, &node, site));
        let variable = variable.ok_or_else(|| Refusal::new("its type is not one that a number can be written in"))?;
        variable.check(bits, &self.program[id].label)?;
        self.lay(area, &variable.bytes(&vec![0; area.len() as usize], bits))?;
        Ok((node, variable))
    }
}
