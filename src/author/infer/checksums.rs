//! Words that are the hash of other bytes.

use crate::bytes::hash::{Hash, Sum};

/// A match must be at least this many bits' worth of chance, beyond what trying every hash and range costs.
const SURE_BITS: usize = 28;

/// The hash that gives each value from its bytes, if one does. `size` is the value's, in bytes.
pub(super) fn hash_of(pairs: &[(u64, &[u8])], size: usize) -> Option<Hash> {
    let mut values = Vec::from_iter(pairs.iter().map(|&(value, _)| value).filter(|&value| value > 0xFF));
    values.sort_unstable();
    values.dedup();
    if 8 * size * values.len() < SURE_BITS {
        return None;
    }
    let mut hashes = Hash::names().filter_map(Hash::named).filter(|hash| hash.bits() as usize == 8 * size);
    hashes.find(|hash| pairs.iter().all(|&(value, bytes)| hash.of(bytes) == Sum::Number(value)))
}
