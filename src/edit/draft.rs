//! The file in the making: the old bytes with patches, fragments of new bytes, and splices that join them.
//!
//! As in an assembler, a fragment is a run of bytes whose address is not known yet. Nothing moves until the draft is
//! rendered, so an [`Area`] stays valid through all edits.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::area::Area;
use super::pages::Pages;
use super::refusal::{Refusal, Result};
use super::variable::{Format, Variable, VariableKey};
use crate::bytes::codec::Pipeline;
use crate::interp::{BufferId, Memory};

/// Fragments have the ids from here on, which the interpreter's memory never reaches.
const FIRST_FRAGMENT: u32 = 1 << 31;
/// So many zeros after a packed stream may be padding, where other data follows them.
const MOST_PADDING: usize = 15;

/// Bytes that take the place of an area, which may be empty.
pub(super) struct Splice {
    pub(super) area: Area,
    /// The value that it changes. Bytes added at an area's edge are inside it if the owner is.
    pub(super) owner: Area,
    pub(super) parts: Vec<Part>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Part {
    Bytes(Vec<u8>),
    /// Old or new bytes, with their own splices.
    Kept(Area),
    /// All of a fragment, however long it gets.
    Fragment(BufferId),
    Packed(Packing),
    /// A piece's share of the data that it is part of, once that has been rendered.
    Share(BufferId, Range<u64>),
    /// Filler of this length. It keeps what it can of the bytes that it replaces.
    Fill {
        length: u64,
        fill: u8,
    },
    /// Filler up to a multiple of `align` from the start of `origin`.
    Align {
        origin: Area,
        align: u64,
        fill: u8,
    },
}

#[derive(Clone, PartialEq)]
pub(super) struct Packing {
    pub(super) buffer: BufferId,
    pub(super) pipeline: Pipeline,
    /// The result is padded to the first, and must not pass the second.
    pub(super) room: (u64, u64),
    /// No content is stored as no bytes, and not as an empty stream.
    pub(super) omits_empty: bool,
}

impl Packing {
    /// For a block that may have any length.
    pub(super) fn new(buffer: BufferId, pipeline: Pipeline) -> Packing {
        Packing { buffer, pipeline, room: (0, u64::MAX), omits_empty: false }
    }
}

pub(super) struct Draft<'a> {
    pub(super) memory: &'a Memory<'a>,
    /// Those of the fragments.
    bytes: FxHashMap<BufferId, Vec<u8>>,
    /// The patches of each old buffer that has changed.
    pages: FxHashMap<BufferId, Pages>,
    fragments: u32,
    /// Where each fragment lies that was copied into another.
    homes: FxHashMap<BufferId, (BufferId, u64)>,
    pub(super) splices: Vec<Splice>,
    /// The views whose pieces have splices.
    shared_out: FxHashSet<BufferId>,
    /// The old bytes that were overwritten.
    pub(super) patched: Vec<Area>,
    /// Each item that was alone in an array which gains others, with its label. The two had the same bytes.
    pub(super) sole_items: FxHashMap<Area, &'a str>,
    numbers: FxHashMap<VariableKey, i128>,
    /// The splice of each variable-length integer that has changed.
    pub(super) respelled: FxHashMap<VariableKey, usize>,
}

pub(super) fn is_fragment(buffer: BufferId) -> bool {
    buffer.0 >= FIRST_FRAGMENT && buffer != BufferId::NONE
}

impl<'a> Draft<'a> {
    pub(super) fn new(memory: &'a Memory<'a>) -> Self {
        Draft {
            memory,
            bytes: FxHashMap::default(),
            pages: FxHashMap::default(),
            fragments: 0,
            homes: FxHashMap::default(),
            splices: Vec::new(),
            shared_out: FxHashSet::default(),
            patched: Vec::new(),
            sole_items: FxHashMap::default(),
            numbers: FxHashMap::default(),
            respelled: FxHashMap::default(),
        }
    }

    pub(super) fn is_untouched(&self) -> bool {
        self.patched.is_empty() && self.splices.is_empty()
    }

    pub(super) fn new_fragment(&mut self) -> BufferId {
        self.fragments += 1;
        BufferId(FIRST_FRAGMENT + self.fragments)
    }

    /// The same bytes, in the fragment where they have ended up.
    pub(super) fn settled(&self, mut area: Area) -> Area {
        while let Some(&(buffer, offset)) = self.homes.get(&area.buffer) {
            area = Area { buffer, start: area.start + offset, end: area.end + offset, ..area };
        }
        area
    }

    pub(super) fn whole(&self, buffer: BufferId) -> Area {
        Area::new(buffer, 0, self.buffer(buffer).len() as u64)
    }

    /// A fragment, or an old buffer without its patches.
    fn buffer(&self, buffer: BufferId) -> &[u8] {
        self.bytes.get(&buffer).map_or_else(|| self.memory.bytes(buffer), Vec::as_slice)
    }

    /// As much of the area as there is.
    pub(super) fn slice(&self, area: Area) -> Cow<'_, [u8]> {
        let (start, bytes, pages) = self.unpatched(area);
        pages.map_or(bytes.into(), |pages| pages.over(start, bytes))
    }

    /// Adds the same to `out`.
    pub(super) fn copy(&self, area: Area, out: &mut Vec<u8>) {
        let ((start, bytes, pages), length) = (self.unpatched(area), out.len());
        out.extend_from_slice(bytes);
        pages.iter().for_each(|pages| pages.apply(start, &mut out[length..]));
    }

    fn unpatched(&self, area: Area) -> (usize, &[u8], Option<&Pages>) {
        let area = self.settled(area);
        let bytes = self.buffer(area.buffer);
        let [start, end] = [area.start, area.end].map(|at| at.min(bytes.len() as u64) as usize);
        (start, &bytes[start.min(end)..end], self.pages.get(&area.buffer).filter(|_| start < end))
    }

    /// About how long `root` will be with all that is added to it.
    pub(super) fn estimate(&self, root: BufferId) -> usize {
        let fragments: usize = self.bytes.values().map(Vec::len).sum();
        let size = fragments + if is_fragment(root) { 0 } else { self.buffer(root).len() };
        size + size / 16
    }

    /// The patches to the file, if they are all that there is.
    pub(super) fn take_mere_patches(&mut self) -> Option<Pages> {
        (self.splices.is_empty() && self.fragments == 0).then(|| self.pages.remove(&BufferId::MAIN).unwrap_or_default())
    }

    /// Makes a fragment at least so long.
    pub(super) fn extend(&mut self, fragment: BufferId, length: u64) -> Result<()> {
        let most = self.memory.limits.unpacked;
        if length > most {
            let refusal = Refusal::new(format!("the data would be {length} bytes long, and the limit is {most}"));
            return Err(refusal.with_help("if it is meant to be, raise the limit with `Limits::unpacked`"));
        }
        let bytes = self.bytes.entry(fragment).or_default();
        bytes.resize(bytes.len().max(length as usize), 0);
        Ok(())
    }

    /// Lays bytes on a fragment. Two views of one place add up: each gives zeros where it knows nothing.
    pub(super) fn lay(&mut self, place: Area, bytes: &[u8]) -> Result<()> {
        let Area { buffer, start, .. } = self.settled(place);
        self.extend(buffer, start.saturating_add(bytes.len() as u64))?;
        let fragment = self.bytes.entry(buffer).or_default();
        fragment[start as usize..].iter_mut().zip(bytes).for_each(|(old, new)| *old |= new);
        Ok(())
    }

    /// Copies a whole fragment to a place on another.
    pub(super) fn embed(&mut self, fragment: BufferId, place: Area) -> Result<()> {
        let bytes = self.bytes.remove(&fragment).unwrap_or_default();
        self.lay(place, &bytes)?;
        self.homes.insert(fragment, (place.buffer, place.start));
        Ok(())
    }

    /// Gives padding on fragments its byte, wherever none of the `values` lies in it.
    pub(super) fn fill(&mut self, padding: &[(Area, u8)], values: &[Area]) {
        let kept: Vec<_> = values.iter().map(|&area| (self.settled(area), self.slice(area).to_vec())).collect();
        let padding: Vec<_> =
            padding.iter().map(|&(area, fill)| (self.settled(area), vec![fill; area.len() as usize])).collect();
        for (area, bytes) in padding.into_iter().chain(kept) {
            let fragment = self.bytes.entry(area.buffer).or_default();
            fragment.iter_mut().skip(area.start as usize).zip(bytes).for_each(|(old, new)| *old = new);
        }
    }

    pub(super) fn patch(&mut self, area: Area, bytes: &[u8]) -> Result<()> {
        let area = self.settled(area);
        if self.slice(area) == bytes {
            return Ok(());
        }
        self.touch(area.buffer)?;
        if self.memory.view(area.buffer).is_some() {
            self.patch_pieces(area, bytes)?;
        }
        if is_fragment(area.buffer) {
            let fragment = self.bytes.entry(area.buffer).or_default();
            fragment.iter_mut().skip(area.start as usize).zip(bytes).for_each(|(old, new)| *old = *new);
        } else {
            self.patched.push(area);
            self.pages.entry(area.buffer).or_default().write(
                self.memory.bytes(area.buffer),
                area.start as usize,
                bytes,
            );
        }
        Ok(())
    }

    /// Adds a splice, and gives its number.
    pub(super) fn splice(&mut self, area: Area, owner: Area, parts: Vec<Part>) -> Result<usize> {
        self.touch(area.buffer)?;
        self.share_out(area.buffer)?;
        self.splices.push(Splice { area, owner, parts });
        Ok(self.splices.len() - 1)
    }

    fn patch_pieces(&mut self, area: Area, mut bytes: &[u8]) -> Result<()> {
        let memory = self.memory;
        for piece in memory.locate(area.buffer, area.start..area.end) {
            let (own, rest) = bytes.split_at(bytes.len().min(piece.len() as usize));
            self.patch(Area::new(piece.buffer, piece.range.start, piece.range.end), own)?;
            bytes = rest;
        }
        Ok(())
    }

    /// Data in pieces whose bytes move is dealt out to them again. Each keeps its size while the data
    /// lasts, and the last takes all that is left.
    fn share_out(&mut self, buffer: BufferId) -> Result<()> {
        let memory = self.memory;
        let Some(view) = memory.view(buffer).filter(|_| self.shared_out.insert(buffer)) else { return Ok(()) };
        for (offset, piece) in &view.pieces {
            let end = Some(offset + piece.len()).filter(|&end| end < view.size).unwrap_or(u64::MAX);
            let area = Area::new(piece.buffer, piece.range.start, piece.range.end);
            self.splice(area, area, vec![Part::Share(buffer, *offset..end)])?;
        }
        Ok(())
    }

    pub(super) fn load(&self, variable: &Variable) -> i128 {
        self.numbers.get(&self.key(variable)).copied().unwrap_or(variable.value)
    }

    pub(super) fn key(&self, variable: &Variable) -> VariableKey {
        Variable { area: self.settled(variable.area), ..*variable }.key()
    }

    /// Notes what a typedef shows, now that its stored fields have changed.
    pub(super) fn assume(&mut self, variable: &Variable, value: i128) {
        self.numbers.insert(self.key(variable), value);
    }

    /// Puts a number that fits into its variable.
    pub(super) fn store(&mut self, variable: &Variable, value: i128) -> Result<()> {
        let key = self.key(variable);
        self.numbers.insert(key, value);
        let bytes = variable.bytes(&self.slice(variable.area), value);
        self.spell(variable, bytes)
    }

    /// Gives a variable its new bytes, which in some formats may be more or fewer.
    pub(super) fn spell(&mut self, variable: &Variable, bytes: Vec<u8>) -> Result<()> {
        let key = self.key(variable);
        match (variable.format, self.respelled.get(&key)) {
            (_, Some(&splice)) => self.splices[splice].parts = vec![Part::Bytes(bytes)],
            (Format::Varint(_) | Format::Digits(_) | Format::Typedef(_), None)
                if bytes.len() as u64 != variable.area.len() =>
            {
                let splice = self.splice(variable.area, variable.area, vec![Part::Bytes(bytes)])?;
                self.respelled.insert(key, splice);
            }
            _ => self.patch(variable.area, &bytes)?,
        }
        Ok(())
    }

    /// Readies an old buffer for change. One that was unpacked will be packed again.
    fn touch(&mut self, buffer: BufferId) -> Result<()> {
        if is_fragment(buffer) || self.pages.contains_key(&buffer) {
            return Ok(());
        }
        if buffer != BufferId::MAIN && self.memory.view(buffer).is_none() {
            self.pack_again(buffer)?;
        }
        self.pages.insert(buffer, Pages::default());
        Ok(())
    }

    fn pack_again(&mut self, buffer: BufferId) -> Result<()> {
        let data = self.memory.describe(buffer).unwrap_or("other data");
        let packed = match self.memory.packed(buffer) {
            None => return Err(Refusal::new(format!("it lies in {data}, not in the file that is being written"))),
            Some(packed) if packed.is_cut => {
                return Err(Refusal::new(format!("it lies in {data}, which is cut short")));
            }
            Some(packed) => packed,
        };
        let rest = self.memory.slice(packed.buffer, packed.end, packed.window_end);
        let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
        // Nothing says where the data behind the stream is used, so that must not move.
        let length =
            packed.end - packed.start + (if zeros == rest.len() { zeros } else { zeros.min(MOST_PADDING) }) as u64;
        let room = (if rest.is_empty() { 0 } else { length }, if zeros == rest.len() { u64::MAX } else { length });
        let area = Area::new(packed.buffer, packed.start, packed.start + length);
        let packing = Packing { room, ..Packing::new(buffer, packed.pipeline.clone()) };
        self.splice(area, area, vec![Part::Packed(packing)]).map(drop)
    }
}
