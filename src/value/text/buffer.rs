//! A buffer for text that comes in short pieces.
//!
//! A copy of a fixed size is much quicker than one of any size. So a piece is written with its padding into room
//! that lies ready, and only its own length is then counted as used.

use std::io;

/// How many bytes a writer may touch at once.
pub(crate) const ROOM: usize = 128;
/// In `used`: the vector was lent out, and its length is that of the text.
const LENT: usize = usize::MAX / 2;

#[derive(Clone, Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    used: usize,
}

impl Buffer {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.used.min(self.bytes.len())
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.used = length;
    }

    /// The text, which may be changed or taken.
    pub(crate) fn text(&mut self) -> &mut Vec<u8> {
        self.bytes.truncate(self.used);
        self.used = LENT;
        &mut self.bytes
    }

    /// Adds as many bytes as `write` says that it has put at the start of its room.
    #[inline(always)]
    pub(crate) fn add(&mut self, write: impl FnOnce(&mut [u8; ROOM]) -> usize) {
        loop {
            if let Some(room) = self.bytes.get_mut(self.used..).and_then(|rest| rest.first_chunk_mut()) {
                self.used += write(room);
                return;
            }
            self.grow(ROOM);
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.used = self.len();
        self.bytes.resize(self.used + needed + self.used.clamp(2 * ROOM, 8 << 10), 0);
    }
}

impl io::Write for Buffer {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.write_all(text).map(|()| text.len())
    }

    #[inline(always)]
    fn write_all(&mut self, text: &[u8]) -> io::Result<()> {
        if self.used + text.len() > self.bytes.len() {
            self.grow(text.len());
        }
        self.bytes[self.used..][..text.len()].copy_from_slice(text);
        self.used += text.len();
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A short text, with padding. `length` is 0 for one that does not fit.
#[derive(Copy, Clone)]
pub(crate) struct Padded {
    bytes: [u8; Padded::SIZE + 1],
    length: u8,
}

impl Padded {
    pub(crate) const SIZE: usize = 48;

    pub(crate) fn new(text: &[u8]) -> Padded {
        let (mut bytes, length) = ([0; Padded::SIZE + 1], if text.len() > Padded::SIZE { 0 } else { text.len() });
        bytes[..length].copy_from_slice(&text[..length]);
        Padded { bytes, length: length as u8 }
    }

    #[inline(always)]
    pub(crate) fn fits(&self) -> bool {
        self.length > 0
    }

    /// Writes the text, perhaps without its first byte, and says how long that is.
    #[inline(always)]
    pub(crate) fn put(&self, without_first: bool, room: &mut [u8]) -> usize {
        room[..Padded::SIZE].copy_from_slice(&self.bytes[usize::from(without_first)..][..Padded::SIZE]);
        (usize::from(self.length) - usize::from(without_first)) % 64
    }
}
