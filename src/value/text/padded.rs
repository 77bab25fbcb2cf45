//! Short text that is added to a buffer many times.

/// A copy of a fixed size is much quicker than one of any size, so the padding is copied too and then cut off.
#[derive(Clone)]
pub(crate) enum Padded {
    Short([u8; 33], u8),
    Long(Box<[u8]>),
}

impl Padded {
    pub(crate) fn new(text: &[u8]) -> Padded {
        let mut padded = [0; 33];
        let Some(start) = padded[..32].get_mut(..text.len()) else { return Padded::Long(text.into()) };
        start.copy_from_slice(text);
        Padded::Short(padded, text.len() as u8)
    }

    /// Adds the text from its byte `first` on, which is 0 or 1.
    #[inline(always)]
    pub(crate) fn add_from(&self, first: usize, buffer: &mut Vec<u8>) {
        match self {
            Padded::Short(padded, length) => {
                let end = buffer.len() + usize::from(*length) - first;
                buffer.extend_from_slice(&padded[first % 2..][..32]);
                buffer.truncate(end);
            }
            Padded::Long(text) => buffer.extend_from_slice(&text[first..]),
        }
    }
}
