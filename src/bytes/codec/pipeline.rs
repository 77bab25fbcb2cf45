//! Codecs with their arguments, run one after another.

use std::fmt;

use super::argument::{Argument, Arguments, UNPACKED_SIZE};
use super::stream::{Output, Stop};
use super::{Codec, Packing, pkcs7};

/// A codec with accepted arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stage {
    codec: Codec,
    arguments: Arguments,
}

/// Stages in the order of unpacking. With none, the bytes are stored as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pipeline(Vec<Stage>);

/// What [`Pipeline::unpack`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unpacked {
    pub(crate) bytes: Vec<u8>,
    /// How many of the packed bytes the stream took.
    pub(crate) consumed: usize,
}

/// Why bytes could not be unpacked. A message names the codec and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CodecError {
    /// The result would be longer than the limit.
    TooLarge,
    /// The bytes end before the stream does, and gave this `start` of its content.
    Cut { message: String, start: Vec<u8> },
    /// About `after` bytes had come out by then.
    Damaged { message: String, after: usize },
}

impl fmt::Display for CodecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str("the unpacked data is larger than the limit"),
            Self::Cut { message, .. } | Self::Damaged { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for CodecError {}

impl Stage {
    /// Takes the arguments in the order of [`Codec::params`], with none for one that is left out.
    pub(crate) fn new(codec: Codec, given: impl IntoIterator<Item = Option<Argument>>) -> Result<Stage, String> {
        let complain = |cause| format!("cannot unpack {} data: {cause}", codec.0.title);
        let (mut given, mut arguments) = (given.into_iter(), Arguments::default());
        for param in codec.params() {
            match given.next().flatten() {
                Some(argument) => arguments.0.push((param.name, param.accept(argument).map_err(complain)?)),
                None if param.is_required => return Err(complain(format!("`{}` is missing", param.name))),
                None => {}
            }
        }
        Ok(Stage { codec, arguments })
    }

    fn unpack(&self, packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
        let mut out = Output::new(limit);
        let message = |cause: &str| format!("cannot unpack {} data: {cause}", self.codec.0.title);
        match (self.codec.0.unpack)(&self.arguments, packed, &mut out) {
            Ok(consumed) => Ok(Unpacked { bytes: out.bytes, consumed }),
            Err(Stop::TooLarge) => Err(CodecError::TooLarge),
            Err(Stop::Damaged(cause)) => Err(CodecError::Damaged { message: message(&cause), after: out.len() }),
            Err(Stop::Cut) => {
                let message = message(&format!("it is cut short after {} bytes", packed.len()));
                Err(CodecError::Cut { message, start: out.bytes })
            }
        }
    }

    fn pack(&self, plain: &[u8], old: &[u8]) -> Packing {
        let packed = (self.codec.0.pack)(&self.arguments, plain, old);
        packed.map_err(|cause| format!("cannot pack {} data: {cause}", self.codec.0.title))
    }
}

impl FromIterator<Stage> for Pipeline {
    fn from_iter<I: IntoIterator<Item = Stage>>(stages: I) -> Self {
        Pipeline(stages.into_iter().filter(|stage| stage.codec.name() != "none").collect())
    }
}

/// The codecs' names: `xor+zlib`.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(|stage| stage.codec.name())).join("+"))
    }
}

impl Pipeline {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it gives as many bytes as it takes, and so takes all that it is given.
    pub(crate) fn keeps_length(&self) -> bool {
        keeps_length(&self.0)
    }

    /// Whether a stream's header tells of that one content, with a name and a time, and so is no model for another's.
    pub(crate) fn names_its_content(&self) -> bool {
        self.0.iter().any(|stage| stage.codec.name() == "gzip")
    }

    /// Unpacks the stream at the start of `packed`. No stage gives more than `limit` bytes.
    pub(crate) fn unpack(&self, packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
        unpack(&self.0, packed, limit)
    }

    /// Packs `plain` in the form of `old`: a whole stream that this pipeline unpacks, or nothing for the usual form.
    /// The last stage's `unpacked_size` is the caller's to put right.
    pub(crate) fn pack(&self, plain: &[u8], old: &[u8]) -> Result<Vec<u8>, String> {
        pack(&self.0, plain, old)
    }
}

fn keeps_length(stages: &[Stage]) -> bool {
    stages.iter().all(|stage| stage.codec.keeps_length())
}

fn unpack(stages: &[Stage], packed: &[u8], limit: usize) -> Result<Unpacked, CodecError> {
    let (first, inner) = match stages {
        [] => return Ok(Unpacked { bytes: packed.to_vec(), consumed: packed.len() }),
        [only] => return only.unpack(packed, limit),
        [first, inner @ ..] => (first, inner),
    };
    if let Some(word) = first.codec.0.word.filter(|_| !keeps_length(inner)) {
        return unpack_under_cipher(first, word, inner, packed, limit);
    }
    match first.unpack(packed, limit) {
        Ok(outer) => Ok(Unpacked { consumed: outer.consumed, ..unpack(inner, &outer.bytes, limit)? }),
        Err(CodecError::Cut { message, start }) => Err(match unpack(inner, &start, limit) {
            Ok(Unpacked { bytes: start, .. }) | Err(CodecError::Cut { start, .. }) => {
                CodecError::Cut { message, start }
            }
            Err(CodecError::Damaged { after, .. }) => CodecError::Damaged { message, after: after.max(start.len()) },
            Err(CodecError::TooLarge) => CodecError::TooLarge,
        }),
        Err(error) => Err(error),
    }
}

/// Unpacks a stream under a stage that keeps the length. Only the stream inside knows where it ends, so ever longer
/// starts of `packed` are tried: a short stream in a long file costs no more than its own length.
fn unpack_under_cipher(
    cipher: &Stage,
    word: usize,
    inner: &[Stage],
    packed: &[u8],
    limit: usize,
) -> Result<Unpacked, CodecError> {
    /// A stream that ends this near the end of a try may have another member.
    const MARGIN: usize = 64;
    let (whole, mut length) = (packed.len() - packed.len() % word, 1 << 10);
    loop {
        length = whole.min(length);
        // These bytes are no more than the input, so the limit is left to the stages that make more.
        let middle = cipher.unpack(&packed[..length], usize::MAX)?.bytes;
        match unpack(inner, &middle, limit) {
            Ok(stream) if length == whole || stream.consumed + MARGIN <= length => {
                let padded = stream.consumed + padding(&middle, stream.consumed, word).unwrap_or(0);
                return Ok(Unpacked { consumed: padded.next_multiple_of(word), ..stream });
            }
            Err(error) if length == whole || error == CodecError::TooLarge => return Err(error),
            _ => length = length.saturating_mul(4),
        }
    }
}

/// How much PKCS #7 padding follows a stream of `length` bytes in a block cipher's plain text.
fn padding(middle: &[u8], length: usize, word: usize) -> Option<usize> {
    let padding = word - length % word;
    (word > 1 && pkcs7::padding(middle.get(..length + padding)?, word) == Some(padding)).then_some(padding)
}

fn pack(stages: &[Stage], plain: &[u8], old: &[u8]) -> Packing {
    let (first, inner) = match stages {
        [] => return Ok(plain.to_vec()),
        [only] => return only.pack(plain, old),
        [first, inner @ ..] => (first, inner),
    };
    let old_middle = first.unpack(old, usize::MAX).map(|outer| outer.bytes).unwrap_or_default();
    let length = unpack(inner, &old_middle, usize::MAX).map_or(0, |stream| stream.consumed);
    let mut middle = pack(inner, plain, &old_middle[..length])?;
    match first.codec.0.word {
        _ if keeps_length(inner) => {}
        Some(word) if padding(&old_middle, length, word).is_some() => pkcs7::pad(&mut middle, word),
        Some(word) => middle.resize(middle.len().next_multiple_of(word), 0),
        None => middle.extend_from_slice(&old_middle[length..]),
    }
    if let Some(size) = first.arguments.number(&UNPACKED_SIZE).filter(|&size| size != middle.len()) {
        let (name, length) = (first.codec.name(), middle.len());
        return Err(format!("the `unpacked_size` of {name} is {size}, and the stream in it now takes {length} bytes"));
    }
    first.pack(&middle, old)
}
