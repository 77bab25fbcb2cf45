//! PKCS #7 padding, which fills a block cipher's last block with `n` bytes of the value `n`.

use super::stream::{Output, Stop, damaged};
use super::{Arguments, Packing, Param};

pub(super) const BLOCK: Param = Param::number("block", 1, 255);
const USUAL_BLOCK: usize = 16;

/// The length of the padding that ends these bytes.
pub(super) fn padding(padded: &[u8], block: usize) -> Option<usize> {
    let &last = padded.last()?;
    let tail = padded.get(padded.len().checked_sub(last.into())?..)?;
    let is_valid = (1..=block).contains(&tail.len()) && tail.iter().all(|&byte| byte == last);
    (is_valid && padded.len().is_multiple_of(block)).then_some(tail.len())
}

pub(super) fn pad(bytes: &mut Vec<u8>, block: usize) {
    let length = block - bytes.len() % block;
    bytes.resize(bytes.len() + length, length as u8);
}

pub(super) fn unpack(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    let length = padding(packed, arguments.number(&BLOCK).unwrap_or(USUAL_BLOCK));
    let length = length.ok_or_else(|| damaged("it does not end in valid padding; the cipher's key may be wrong"))?;
    out.extend(&packed[..packed.len() - length]).map(|()| packed.len())
}

pub(super) fn pack(arguments: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    let mut padded = plain.to_vec();
    pad(&mut padded, arguments.number(&BLOCK).unwrap_or(USUAL_BLOCK));
    Ok(padded)
}
