//! Numbers that are no machine word: 128-bit integers, 80-bit floats, and digits.

use extended::Extended;

use crate::bytes::numeral;
use crate::interp::arena::Site;
use crate::interp::{Datum, Machine, Node, Outcome, Val};
use crate::ir::{Endian, Extent, ShapeId, in_range};

impl Machine<'_, '_> {
    /// One that fits in 64 bits is an integer like any other.
    pub(super) fn read_int128(&mut self, id: ShapeId, site: &Site, signed: bool, endian: Endian) -> Outcome {
        let (bytes, start) = self.take(id, site, 16)?;
        let bits = u128::from_be_bytes(big_endian(bytes, endian));
        let val = match bits as i128 {
            value if in_range(value) && (signed || value >= 0) => Val::int(value),
            value => {
                let digits = if signed { value.to_string() } else { bits.to_string() };
                self.store(Datum::BigInt(digits.into()), site)?.val
            }
        };
        Ok(self.node(val, id, site, start))
    }

    /// The x87's extended precision, rounded to the nearest `f64`.
    pub(super) fn read_f80(&mut self, id: ShapeId, site: &Site, endian: Endian) -> Outcome {
        let (bytes, start) = self.take(id, site, 10)?;
        let bytes = big_endian::<10>(bytes, endian);
        let value = Extended::from_be_bytes(bytes).to_f64();
        let is_finite = u16::from_be_bytes([bytes[0], bytes[1]]) & 0x7FFF != 0x7FFF;
        if is_finite && value.is_infinite() {
            let place = self.node(Val::Bytes { length: 10 }, id, site, start);
            return Ok(self.reject(site, place, "this `f80` is beyond the range of 64-bit floats".to_owned()));
        }
        Ok(self.node(Val::F64(value), id, site, start))
    }

    pub(super) fn read_digits(&mut self, id: ShapeId, site: &Site, radix: u8, extent: &Extent) -> Outcome {
        let size = match extent {
            Extent::Size(size) => self.eval_size(size, site, "size")?,
            Extent::Until(terminator) => self.find_end(terminator, site)?.1,
            _ => self.arena[site.stream].remaining(),
        };
        self.spend(size / 256, site)?;
        let (bytes, start) = self.take(id, site, size)?;
        let place = self.node(Val::Bytes { length: size }, id, site, start);
        let expected = match numeral::parse(bytes, radix) {
            Some(value) if in_range(value) => return Ok(Node { val: Val::int(value), ..place }),
            Some(_) => "a number of at most 64 bits".to_owned(),
            None => format!("a number in base {radix}"),
        };
        let found = self.quote(&Datum::Text(String::from_utf8_lossy(&bytes[..bytes.len().min(256)]).into()));
        Ok(self.reject(site, place, format!("expected {expected}, found {found}")))
    }
}

fn big_endian<const N: usize>(bytes: &[u8], endian: Endian) -> [u8; N] {
    std::array::from_fn(|at| bytes[if endian == Endian::Big { at } else { N - 1 - at }])
}
