//! PackBits, the run-length code of TIFF, PSD and IFF.
//!
//! A signed byte `n` starts each packet: `n + 1` literals follow, or for a negative one, a byte to repeat `1 - n` times.

use super::stream::{Input, Output, Stop, damaged};
use super::{Arguments, Packing, Param, UNPACKED_SIZE};

/// Pictures are packed a row at a time, and their readers refuse a packet that runs into the next.
const ROW: Param = Param::number("row", 1, i64::MAX as u64);
pub(super) const PARAMS: &[Param] = &[UNPACKED_SIZE, ROW];
const LONGEST: usize = 128;

pub(super) fn unpack(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    let (mut input, size) = (Input::new(packed), arguments.number(&UNPACKED_SIZE));
    while size.map_or(!input.rest().is_empty(), |size| out.len() < size) {
        packet(&mut input, out)?;
    }
    match size {
        Some(size) if out.len() > size => Err(damaged(format!("it holds more than its {size} bytes"))),
        _ => Ok(input.position),
    }
}

fn packet(input: &mut Input, out: &mut Output) -> Result<(), Stop> {
    match usize::from(input.byte()?) {
        count @ ..128 => out.copy(input, count + 1),
        128 => Ok(()),
        negative => out.fill(input.byte()?, 257 - negative).map(drop),
    }
}

pub(super) fn pack(arguments: &Arguments, plain: &[u8], old: &[u8]) -> Packing {
    let mut ends = match arguments.number(&ROW) {
        Some(row) => (row..plain.len()).step_by(row).collect(),
        // Wherever the rows end, an old packet does.
        None => Some(packet_ends(old)).filter(|ends| ends.last() == Some(&plain.len())).unwrap_or_default(),
    };
    ends.push(plain.len());
    let (mut packed, mut start) = (Vec::new(), 0);
    for end in ends {
        pack_row(&plain[start..end], &mut packed);
        start = end;
    }
    Ok(packed)
}

/// Where the content of each packet ends.
fn packet_ends(packed: &[u8]) -> Vec<usize> {
    let (mut input, mut out) = (Input::new(packed), Output::new(usize::MAX));
    std::iter::from_fn(|| packet(&mut input, &mut out).ok().map(|()| out.len())).collect()
}

fn pack_row(mut row: &[u8], packed: &mut Vec<u8>) {
    while let Some(&first) = row.first() {
        let reach = &row[..row.len().min(LONGEST)];
        let mut length = reach.iter().take_while(|&&byte| byte == first).count();
        if length > 1 {
            packed.extend([(257 - length) as u8, first]);
        } else {
            // Among literals, only a run of three saves a byte.
            length = reach.windows(3).position(|three| three[1..] == three[..2]).unwrap_or(reach.len());
            packed.push((length - 1) as u8);
            packed.extend_from_slice(&row[..length]);
        }
        row = &row[length..];
    }
}
