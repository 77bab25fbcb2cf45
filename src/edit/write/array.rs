//! Arrays and maps.

use super::{Wanted, Writer, placed};
use crate::edit::convert::evaluate;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::tree;
use crate::interp::{ArrayId, Datum, Node, Site, Val};
use crate::ir::{Array, Expr, Field, Length, ShapeId, ShapeKind};
use crate::value::text::counted;

/// No more items than this are made up for an array that the tree lacks.
const MOST_UNSAID: u64 = 1 << 16;

/// Refuses another number of items than the schema fixes.
pub(in crate::edit) fn check_length(array: &Array, length: usize) -> Result<()> {
    let fixed = if let Length::Count(count) = &array.length { count.as_u64() } else { None };
    match fixed.filter(|&fixed| fixed != length as u64) {
        Some(fixed) => Err(Refusal::new(format!("expected {}, found {length}", counted(fixed, "item")))
            .with_help("the schema fixes this count")),
        None => Ok(()),
    }
}

impl<'a> Writer<'a> {
    /// For a table that the tree lacks, such as one of offsets: the length of the array beside it
    /// that goes through the table, or shares its count.
    pub(in crate::edit) fn implied_length(&self, site: &Site, wanted: Wanted) -> Option<usize> {
        let (Wanted::Missing(map) | Wanted::Hidden(map)) = wanted else { return None };
        let frame = Some(site.frame).filter(|_| site.array == ArrayId::NONE)?;
        let fields = self.run(|machine| &machine.def_of(frame).fields);
        let length_of = |field: &Field| match &self.program[self.program.placeless(field.shape)].kind {
            ShapeKind::Array(array) => Some(&array.length),
            _ => None,
        };
        let Length::Count(count) = length_of(fields.get(site.field as usize)?)? else { return None };
        let is_count = |other: &Expr| matches!((count, other), (Expr::Slot(own), Expr::Slot(other)) if own == other);
        let is_beside = |field: &&Field| match length_of(field) {
            Some(Length::Each(Expr::Slot(table))) => *table == site.field,
            Some(Length::Each(Expr::Range(from, to))) => from.as_u64() == Some(0) && is_count(to),
            Some(Length::Count(other)) => is_count(other),
            _ => false,
        };
        let given = fields.iter().filter(is_beside).find_map(|field| map.get(&field.name))?;
        (!given.is_scalar()).then(|| given.len())
    }

    pub(super) fn array(&mut self, id: ShapeId, array: &Array, site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        let implied = self.implied_length(site, wanted);
        let items: Vec<Wanted> = match (wanted, &array.length) {
            (Wanted::Given(tree), _) => {
                let items = tree::items(tree, array.name.is_some());
                items.map_err(|refusal| self.refuse(site, wanted, refusal))?.into_iter().map(Wanted::Given).collect()
            }
            _ if implied.is_some() => vec![wanted; implied.unwrap_or(0)],
            (Wanted::Hidden(_) | Wanted::Blank(_), Length::Count(count)) => {
                let count = self.run(|machine| machine.eval_size(count, site, "count")).ok();
                let count = count.filter(|&count| count <= MOST_UNSAID).ok_or_else(|| self.lack(site, wanted))?;
                vec![wanted; count as usize]
            }
            (Wanted::Hidden(_) | Wanted::Blank(_), Length::Each(each)) => {
                let count =
                    evaluate(self.document, each, site, Datum::Null).map_err(|_| self.lack(site, wanted))?.len();
                vec![wanted; count as usize]
            }
            _ => return Err(self.lack(site, wanted)),
        };
        let (start, count) = (self.cursor(site), items.len() as i128);
        check_length(array, items.len()).map_err(|refusal| self.refuse(site, wanted, refusal))?;
        let source = match &array.length {
            Length::Prefix(prefix) => {
                let written = self.put_number(*prefix, site, Val::int(count), count);
                written.map_err(|refusal| {
                    self.refuse(site, wanted, refusal.with_help("that is the number of its items"))
                })?;
                None
            }
            Length::Each(Expr::Range(from, _)) => {
                let first = self.decide(from, site, wanted, |machine| machine.eval_int(from, site))?;
                Some(Datum::Range(first, first + count))
            }
            Length::Each(each) => Some(self.decide(each, site, wanted, |machine| machine.eval_plain(each, site))?),
            _ => None,
        };
        let record = self.run(|machine| machine.new_array(id, source, site));
        for (index, item) in (0..).zip(items) {
            let node = self.write(array.item, &Site { array: record, index, ..*site }, item)?;
            self.run(|machine| machine.push_item(record, node));
        }
        Ok(placed(Val::Array(record), id, site, start.part(start.start, self.cursor(site).start)))
    }
}
