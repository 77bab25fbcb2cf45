//! What all unpackers share: an input that may run out, and an output with a limit.

use std::io::{self, Read};

use crate::bytes::{Endian, unsigned};

/// Why an unpacker gave up.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Stop {
    TooLarge,
    /// The input ends before the stream does.
    Cut,
    /// With the cause, which does not name the codec.
    Damaged(String),
}

pub(super) fn damaged(cause: impl ToString) -> Stop {
    Stop::Damaged(cause.to_string())
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        if error.kind() == io::ErrorKind::UnexpectedEof { Stop::Cut } else { damaged(error) }
    }
}

/// Packed bytes, read from the front.
pub(super) struct Input<'a> {
    bytes: &'a [u8],
    pub(super) position: usize,
    /// A decoder has asked for bytes past the end. Some take their absence for the end of the stream.
    pub(super) ran_out: bool,
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Input { bytes, position: 0, ran_out: false }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Result<u8, Stop> {
        let byte = *self.bytes.get(self.position).ok_or(Stop::Cut)?;
        self.position += 1;
        Ok(byte)
    }

    pub(super) fn slice(&mut self, length: usize) -> Result<&'a [u8], Stop> {
        let slice = self.rest().get(..length).ok_or(Stop::Cut)?;
        self.position += length;
        Ok(slice)
    }

    #[inline]
    pub(super) fn big_endian(&mut self, size: usize) -> Result<usize, Stop> {
        Ok(unsigned(self.slice(size)?, Endian::Big) as usize)
    }

    #[inline]
    pub(super) fn little_endian(&mut self, size: usize) -> Result<usize, Stop> {
        Ok(unsigned(self.slice(size)?, Endian::Little) as usize)
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.ran_out |= self.rest().is_empty() && !buffer.is_empty();
        let length = self.rest().read(buffer)?;
        self.position += length;
        Ok(length)
    }
}

/// Unpacked bytes. They are kept when the unpacker stops, as the start of what it would have given.
pub(super) struct Output {
    pub(super) bytes: Vec<u8>,
    limit: usize,
}

/// What one call of a streaming decoder did.
pub(super) struct Progress {
    pub(super) read: usize,
    pub(super) written: usize,
    pub(super) is_finished: bool,
}

impl Output {
    pub(super) fn new(limit: usize) -> Self {
        Output { bytes: Vec::new(), limit }
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn room(&self) -> usize {
        self.limit.saturating_sub(self.len())
    }

    #[inline]
    fn admit(&self, length: usize) -> Result<(), Stop> {
        if length > self.room() { Err(Stop::TooLarge) } else { Ok(()) }
    }

    fn check_limit(&self) -> Result<(), Stop> {
        if self.len() > self.limit { Err(Stop::TooLarge) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn push(&mut self, byte: u8) -> Result<(), Stop> {
        self.admit(1).map(|()| self.bytes.push(byte))
    }

    pub(super) fn extend(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.admit(bytes.len()).map(|()| self.bytes.extend_from_slice(bytes))
    }

    /// Appends copies of a byte, and gives them.
    pub(super) fn fill(&mut self, byte: u8, length: usize) -> Result<&mut [u8], Stop> {
        self.admit(length)?;
        let start = self.len();
        self.bytes.resize(start + length, byte);
        Ok(&mut self.bytes[start..])
    }

    /// Appends bytes of the input, or those that it has left.
    pub(super) fn copy(&mut self, input: &mut Input, length: usize) -> Result<(), Stop> {
        self.extend(&input.rest()[..length.min(input.rest().len())])?;
        input.slice(length).map(drop)
    }

    /// Appends `length` bytes from `distance` back, which is not 0. The copy may overlap what it appends.
    #[inline]
    pub(super) fn repeat(&mut self, distance: usize, length: usize) -> Result<(), Stop> {
        let at = self.len();
        let start = at.checked_sub(distance).ok_or_else(|| {
            damaged(format!("a match at unpacked offset {at:#X} reaches {distance} bytes back, before the start"))
        })?;
        self.admit(length)?;
        while self.len() < at + length {
            let run = (self.len() - start).min(at + length - self.len());
            self.bytes.extend_from_within(start..start + run);
        }
        Ok(())
    }

    /// Appends all that a decoder gives.
    pub(super) fn read_from(&mut self, decoder: impl Read) -> Result<(), Stop> {
        let result = decoder.take((self.room() as u64).saturating_add(1)).read_to_end(&mut self.bytes);
        self.check_limit()?;
        Ok(result.map(drop)?)
    }

    /// Calls a streaming decoder with the input that is left and a buffer, until it is finished. Gives how much it read.
    pub(super) fn pump(
        &mut self,
        packed: &[u8],
        mut step: impl FnMut(&[u8], &mut [u8]) -> Result<Progress, Stop>,
    ) -> Result<usize, Stop> {
        let mut consumed = 0;
        loop {
            let start = self.len();
            self.bytes.resize(start + start.clamp(1 << 10, 1 << 16).min(self.room().saturating_add(1)), 0);
            let progress = step(&packed[consumed..], &mut self.bytes[start..]);
            self.bytes.truncate(start + progress.as_ref().map_or(0, |progress| progress.written));
            self.check_limit()?;
            match progress? {
                Progress { read, is_finished: true, .. } => return Ok(consumed + read),
                Progress { read: 0, written: 0, .. } => return Err(Stop::Cut),
                Progress { read, .. } => consumed += read,
            }
        }
    }
}

/// All that an encoder gives.
pub(super) fn drain(mut encoder: impl Read) -> super::Packing {
    let mut packed = Vec::new();
    encoder.read_to_end(&mut packed).map_err(|error| error.to_string())?;
    Ok(packed)
}

/// A size as the last `width` bytes of a big-endian number, for a header.
pub(super) fn size_field(size: usize, width: usize) -> super::Packing {
    let most = (1u64 << (8 * width)) - 1;
    if size as u64 > most {
        return Err(format!("its header holds a size of at most {most} bytes, and this takes {size}"));
    }
    Ok((size as u64).to_be_bytes()[8 - width..].to_vec())
}
