//! Formats whose stream is any number of members, each whole in itself: gzip, bzip2, xz, and zstd and LZ4 frames.

use super::stream::{Input, Output, Stop};
use super::{Arguments, Packing};

pub(super) trait Member {
    /// Whether these bytes, which follow a member, start another.
    fn starts(rest: &[u8]) -> bool;

    /// The length of what starts these bytes, if it belongs to the stream and has no content.
    fn filler(_rest: &[u8]) -> Option<Result<usize, Stop>> {
        None
    }

    /// Unpacks one member, and gives its length.
    fn unpack(packed: &[u8], out: &mut Output) -> Result<usize, Stop>;

    /// Packs one member with the header of an old one, which may be empty.
    fn pack(plain: &[u8], old: &[u8]) -> Packing;
}

/// The length of a skippable frame, which zstd and LZ4 share.
pub(super) fn skippable_frame(rest: &[u8]) -> Option<Result<usize, Stop>> {
    let [0x50..=0x5F, 0x2A, 0x4D, 0x18, rest @ ..] = rest else { return None };
    let mut input = Input::new(rest);
    Some(input.little_endian(4).and_then(|length| input.slice(length)).map(|content| 8 + content.len()))
}

/// Unpacks all members. `note` is told of each one's bytes and, unless it is filler, where its content ends.
fn walk<'p, M: Member>(
    packed: &'p [u8],
    out: &mut Output,
    mut note: impl FnMut(&'p [u8], Option<usize>),
) -> Result<usize, Stop> {
    let mut at = 0;
    loop {
        let rest = &packed[at..];
        let (length, end) = match M::filler(rest) {
            Some(length) => (length?, None),
            None if at == 0 || M::starts(rest) => (M::unpack(rest, out)?, Some(out.len())),
            None => return Ok(at),
        };
        note(&rest[..length], end);
        at += length;
    }
}

pub(super) fn unpack<M: Member>(_: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    walk::<M>(packed, out, |_, _| {})
}

/// Keeps the old stream's members, and packs only those again whose content has changed.
pub(super) fn pack<M: Member>(_: &Arguments, plain: &[u8], old: &[u8]) -> Packing {
    let (mut members, mut before) = (Vec::new(), Output::new(usize::MAX));
    if walk::<M>(old, &mut before, |member, end| members.push((member, end))).is_err() {
        return M::pack(plain, &[]);
    }
    let Some(last) = members.iter().rposition(|(_, end)| end.is_some()) else {
        return Ok([old, &M::pack(plain, &[])?].concat());
    };
    let before = before.bytes;
    let head = before.iter().zip(plain).take_while(|(old, new)| old == new).count();
    let tail = before[head..].iter().rev().zip(plain[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (mut packed, mut old_start, mut start) = (Vec::new(), 0, 0);
    for (index, &(member, old_end)) in members.iter().enumerate() {
        let Some(old_end) = old_end else {
            if member.ends_with(&SEEK_TABLE_MAGIC) && before != plain {
                return Err("it has a seek table, which would no longer be right".to_owned());
            }
            packed.extend_from_slice(member);
            continue;
        };
        let end = match before.len() - old_end {
            _ if index == last => plain.len(),
            left if left <= tail && old_end > 0 => plain.len() - left,
            _ => old_end.min(plain.len() - tail),
        };
        match &plain[start..end] {
            content if *content == before[old_start..old_end] => packed.extend_from_slice(member),
            content => {
                let new = M::pack(content, member)?;
                if index > 0 && members[index - 1].0 == size_frame(member) {
                    packed.splice(packed.len() - size_frame(member).len().., size_frame(&new));
                }
                packed.extend(new);
            }
        }
        (old_start, start) = (old_end, end);
    }
    Ok(packed)
}

/// The skippable frame by which pzstd tells the size of the next one.
fn size_frame(next: &[u8]) -> Vec<u8> {
    [0x184D_2A50, 4, next.len() as u32].map(u32::to_le_bytes).concat()
}

/// It ends the skippable frame in which zstd's seekable format lists the sizes of the other frames.
const SEEK_TABLE_MAGIC: [u8; 4] = [0xB1, 0xEA, 0x92, 0x8F];
