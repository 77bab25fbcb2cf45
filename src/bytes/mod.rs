//! Functions on plain bytes, which know no schema and no value.

pub(crate) mod codec;
pub(crate) mod encoding;
pub(crate) mod hash;
pub(crate) mod numeral;
pub(crate) mod picture;
pub(crate) mod text_file;

#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Endian {
    Little,
    Big,
}
