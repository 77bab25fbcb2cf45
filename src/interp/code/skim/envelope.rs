//! The commonest item whose size varies: fields of a fixed size around a body whose size is one of them.

use super::{Record, Step};
use crate::interp::arena::{Cursor, Stream};
use crate::interp::code::number::Number;
use crate::interp::code::{Term, Word};
use crate::ir::Endian;

/// Its end is found with one load.
pub(super) struct Envelope {
    /// The size of all but the body.
    fixed: u64,
    length: Number,
    length_at: u64,
}

impl Envelope {
    pub(super) fn of(item: &Step, records: &[Record]) -> Option<Envelope> {
        let Step::Struct { record, args, .. } = item else { return None };
        let record = &records[*record];
        (args.is_empty() && record.is_big_endian.is_none() && record.size.is_none() && record.align <= 1)
            .then_some(())?;
        let (mut fixed, mut numbers, mut length) = (0u64, Vec::new(), None);
        for field in &record.fields {
            let size = match &field.step {
                _ if field.guard.is_some() => return None,
                Step::Number(number) => {
                    numbers.push((field.slot, *number, fixed));
                    number.whole_size()?
                }
                Step::Checked(number, _) => number.whole_size()?,
                Step::Bytes(size) => *size,
                Step::Sized(Term::Slot(slot)) if length.is_none() => {
                    length = Some(*numbers.iter().find(|(own, ..)| *own == *slot as usize)?);
                    0
                }
                _ => return None,
            };
            fixed = fixed.checked_add(size)?;
        }
        length.map(|(_, length, length_at)| Envelope { fixed, length, length_at })
    }

    /// Moves past up to `most` items that lie wholly in the data, and adds their starts.
    pub(super) fn pass(&self, buffer: &[u8], stream: &mut Stream, endian: Endian, most: u64, starts: &mut Vec<Cursor>) {
        let end_of = |start: u64| {
            let body = Word::of(&self.length.at(buffer, start.checked_add(self.length_at)?, endian)?).size()?;
            start.checked_add(self.fixed)?.checked_add(body)
        };
        while stream.spare_bits == 0
            && (starts.len() as u64) < most
            && let Some(end) = end_of(stream.position).filter(|&end| end <= stream.end)
        {
            starts.push(Cursor::at(std::mem::replace(&mut stream.position, end)));
        }
    }
}
