//! Text encodings, by the names that schemas use.

use std::borrow::Cow;

use encoding_rs as rs;
use oem_cp::code_table::{DECODING_TABLE_CP_MAP, ENCODING_TABLE_CP_MAP};
use uuid::Uuid;

use super::Endian;

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Ascii,
    Latin1,
    Utf16(Endian),
    Utf32(Endian),
    /// A byte order mark, which is no part of the text, tells the order. Without one, it is this.
    MarkedUtf16(Endian),
    MarkedUtf32(Endian),
    /// A DOS code page, as a place in [`DOS`].
    Dos(u8),
    /// A place in [`LEGACY`], so that an encoding stays two bytes wide.
    Legacy(u8),
    /// Sixteen bytes as hex digits with dashes, in this order of the first three parts. A GUID is little-endian.
    Uuid(Endian),
}

#[rustfmt::skip]
static LEGACY: [&rs::Encoding; 35] = [
    rs::SHIFT_JIS, rs::EUC_JP, rs::ISO_2022_JP, rs::EUC_KR, rs::GBK, rs::GB18030, rs::BIG5, rs::IBM866,
    rs::KOI8_R, rs::KOI8_U, rs::MACINTOSH, rs::X_MAC_CYRILLIC, rs::WINDOWS_874, rs::WINDOWS_1250,
    rs::WINDOWS_1251, rs::WINDOWS_1252, rs::WINDOWS_1253, rs::WINDOWS_1254, rs::WINDOWS_1255,
    rs::WINDOWS_1256, rs::WINDOWS_1257, rs::WINDOWS_1258, rs::ISO_8859_2, rs::ISO_8859_3, rs::ISO_8859_4,
    rs::ISO_8859_5, rs::ISO_8859_6, rs::ISO_8859_7, rs::ISO_8859_8, rs::ISO_8859_8_I, rs::ISO_8859_10,
    rs::ISO_8859_13, rs::ISO_8859_14, rs::ISO_8859_15, rs::ISO_8859_16,
];

#[rustfmt::skip]
const DOS: [(u16, &str); 16] = [
    (437, "IBM437"), (720, "IBM720"), (737, "IBM737"), (775, "IBM775"), (850, "IBM850"), (852, "IBM852"),
    (855, "IBM855"), (857, "IBM857"), (858, "IBM858"), (860, "IBM860"), (861, "IBM861"), (862, "IBM862"),
    (863, "IBM863"), (864, "IBM864"), (865, "IBM865"), (869, "IBM869"),
];

impl Encoding {
    /// The names to suggest when one is misspelt.
    pub(crate) const COMMON: [&str; 9] =
        ["utf-8", "ascii", "latin1", "utf-16le", "utf-16be", "utf-32le", "shift_jis", "windows-1252", "cp437"];

    /// Takes the names of the Encoding Standard, of IANA and of Kaitai's compiler, in any case and punctuation.
    pub(crate) fn named(name: &str) -> Option<Encoding> {
        let plain = plain(name);
        let bare = plain.strip_prefix("cs").unwrap_or(&plain);
        let page = ["cp", "ibm", "windows", "pc8codepage", ""]
            .iter()
            .find_map(|prefix| bare.strip_prefix(prefix)?.parse::<u16>().ok());
        if let Some(at) = DOS.iter().position(|&(known, _)| Some(known) == page) {
            return Some(Encoding::Dos(at as u8));
        }
        let label = match (bare, page) {
            ("utf8" | "iso10646utf8" | "unicode11utf8" | "unicode20utf8", _) | (_, Some(65001)) => {
                return Some(Encoding::Utf8);
            }
            ("ascii" | "usascii" | "isoir6" | "ansix341968", _) | (_, Some(367)) => return Some(Encoding::Ascii),
            // The Encoding Standard takes these for Windows-1252.
            ("latin1" | "isolatin1" | "l1" | "iso88591" | "iso885911987" | "88591" | "isoir100", _)
            | (_, Some(819 | 28591)) => {
                return Some(Encoding::Latin1);
            }
            ("utf16" | "ucs2", _) => return Some(Encoding::MarkedUtf16(Endian::Little)),
            ("utf16le" | "ucs2le" | "unicode", _) => return Some(Encoding::Utf16(Endian::Little)),
            ("utf16be" | "ucs2be", _) => return Some(Encoding::Utf16(Endian::Big)),
            ("utf32", _) => return Some(Encoding::MarkedUtf32(Endian::Little)),
            ("utf32le", _) => return Some(Encoding::Utf32(Endian::Little)),
            ("utf32be", _) => return Some(Encoding::Utf32(Endian::Big)),
            ("pck", _) | (_, Some(932)) => "sjis".to_owned(),
            (_, Some(936)) => "gbk".to_owned(),
            (_, Some(949)) => "euckr".to_owned(),
            (_, Some(950)) => "big5".to_owned(),
            ("thai" | "tis620", _) | (_, Some(874)) => "windows874".to_owned(),
            ("macroman", _) => "macintosh".to_owned(),
            (_, Some(1111)) => "iso88592".to_owned(),
            (_, Some(page @ 28592..=28606)) => format!("iso8859{}", page - 28590),
            ("latin7" | "l7", _) => "iso885913".to_owned(),
            ("latin8" | "l8" | "isoir199" | "isoceltic", _) => "iso885914".to_owned(),
            ("latin9", _) => "iso885915".to_owned(),
            ("latin10" | "l10", _) => "iso885916".to_owned(),
            _ if bare.starts_with("8859") => format!("iso{bare}"),
            _ => bare.to_owned(),
        };
        let found = [name, &plain, &label].into_iter().find_map(|label| rs::Encoding::for_label(label.as_bytes()));
        let at = LEGACY.iter().position(|&known| found == Some(known) || self::plain(known.name()) == label)?;
        Some(Encoding::Legacy(at as u8))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "UTF-8",
            Encoding::Ascii => "ASCII",
            Encoding::Latin1 => "ISO-8859-1",
            Encoding::MarkedUtf16(_) => "UTF-16",
            Encoding::MarkedUtf32(_) => "UTF-32",
            Encoding::Utf16(Endian::Little) => "UTF-16LE",
            Encoding::Utf16(Endian::Big) => "UTF-16BE",
            Encoding::Utf32(Endian::Little) => "UTF-32LE",
            Encoding::Utf32(Endian::Big) => "UTF-32BE",
            Encoding::Uuid(Endian::Little) => "GUID",
            Encoding::Uuid(Endian::Big) => "UUID",
            Encoding::Dos(at) => DOS[usize::from(at)].1,
            Encoding::Legacy(at) => LEGACY[usize::from(at)].name(),
        }
    }

    /// The size in bytes of a code unit, and so of a NUL.
    pub(crate) fn unit(self) -> usize {
        match self {
            Encoding::Utf16(_) | Encoding::MarkedUtf16(_) => 2,
            Encoding::Utf32(_) | Encoding::MarkedUtf32(_) => 4,
            Encoding::Uuid(_) => 16,
            _ => 1,
        }
    }

    /// Whether ASCII bytes are that same text in it.
    #[inline(always)]
    pub(crate) fn extends_ascii(self) -> bool {
        matches!(self, Encoding::Utf8 | Encoding::Ascii | Encoding::Latin1)
    }

    #[inline]
    pub(crate) fn is_valid(self, bytes: &[u8]) -> bool {
        (self.unit() == 1 && !matches!(self, Encoding::Legacy(_)) && bytes.is_ascii()) || self.decode(bytes).is_some()
    }

    /// The text, unless the bytes are not valid in this encoding.
    pub(crate) fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        let strict = |encoding: &'static rs::Encoding, bytes| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes)
        };
        match self {
            Encoding::Ascii if !bytes.is_ascii() => None,
            Encoding::Utf8 | Encoding::Ascii => str::from_utf8(bytes).ok().map(Cow::Borrowed),
            Encoding::Latin1 => Some(rs::mem::decode_latin1(bytes)),
            Encoding::Utf16(Endian::Little) => strict(rs::UTF_16LE, bytes),
            Encoding::Utf16(Endian::Big) => strict(rs::UTF_16BE, bytes),
            Encoding::MarkedUtf16(_) | Encoding::MarkedUtf32(_) => {
                let (encoding, mark) = self.as_marked(bytes);
                encoding.decode(&bytes[mark.len()..])
            }
            Encoding::Utf32(endian) => {
                let from = if endian == Endian::Big { u32::from_be_bytes } else { u32::from_le_bytes };
                bytes.chunks(4).map(|unit| char::from_u32(from(unit.try_into().ok()?))).collect()
            }
            Encoding::Dos(at) => {
                DECODING_TABLE_CP_MAP.get(&DOS[usize::from(at)].0)?.decode_string_checked(bytes).map(Cow::Owned)
            }
            Encoding::Uuid(endian) => {
                let from = if endian == Endian::Big { Uuid::from_slice } else { Uuid::from_slice_le };
                Some(from(bytes).ok()?.to_string().into())
            }
            Encoding::Legacy(at) => strict(LEGACY[usize::from(at)], bytes),
        }
    }

    /// The same encoding, for data whose numbers are big-endian.
    pub(crate) fn in_big_endian_data(self) -> Encoding {
        if let Encoding::MarkedUtf16(_) = self { Encoding::MarkedUtf16(Endian::Big) } else { self }
    }

    /// The encoding that these bytes are in, and their byte order mark, if that is no part of their text.
    fn as_marked(self, bytes: &[u8]) -> (Encoding, &[u8]) {
        let (encoding, length) = match (self, bytes) {
            (Encoding::MarkedUtf16(_), [0xFE, 0xFF, ..]) => (Encoding::Utf16(Endian::Big), 2),
            (Encoding::MarkedUtf16(_), [0xFF, 0xFE, ..]) => (Encoding::Utf16(Endian::Little), 2),
            (Encoding::MarkedUtf16(usual), _) => (Encoding::Utf16(usual), 0),
            (Encoding::MarkedUtf32(_), [0, 0, 0xFE, 0xFF, ..]) => (Encoding::Utf32(Endian::Big), 4),
            (Encoding::MarkedUtf32(_), [0xFF, 0xFE, 0, 0, ..]) => (Encoding::Utf32(Endian::Little), 4),
            (Encoding::MarkedUtf32(usual), _) => (Encoding::Utf32(usual), 0),
            _ => (self, 0),
        };
        (encoding, &bytes[..length])
    }

    /// Encodes text that takes the place of `old`, with that one's byte order mark and order.
    pub(crate) fn encode_like(self, text: &str, old: &[u8]) -> Option<Vec<u8>> {
        let (encoding, mark) = self.as_marked(old);
        Some([mark, &encoding.encode(text)?].concat())
    }

    /// The bytes, unless the text has a character that this encoding lacks.
    pub(crate) fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Encoding::Ascii if !text.is_ascii() => None,
            Encoding::Utf8 | Encoding::Ascii => Some(text.into()),
            Encoding::Latin1 => text.chars().map(|c| u8::try_from(c).ok()).collect(),
            Encoding::Utf16(Endian::Big) => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Encoding::MarkedUtf16(_) | Encoding::MarkedUtf32(_) => self.encode_like(text, &[]),
            Encoding::Utf16(Endian::Little) => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Encoding::Utf32(Endian::Big) => Some(text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect()),
            Encoding::Utf32(Endian::Little) => Some(text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
            Encoding::Dos(at) => {
                oem_cp::encode_string_checked(text, ENCODING_TABLE_CP_MAP.get(&DOS[usize::from(at)].0)?)
            }
            Encoding::Uuid(Endian::Big) => Some(Uuid::try_parse(text).ok()?.into_bytes().into()),
            Encoding::Uuid(Endian::Little) => Some(Uuid::try_parse(text).ok()?.to_bytes_le().into()),
            Encoding::Legacy(at) => {
                let (bytes, _, lossy) = LEGACY[usize::from(at)].encode(text);
                (!lossy).then(|| bytes.into_owned())
            }
        }
    }
}

/// A byte in lower-case hex.
#[inline]
pub(crate) fn hex_digits(byte: u8) -> [u8; 2] {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    [DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]
}

/// Adds `bytes` in hex, with `between` between them.
pub(crate) fn push_hex(line: &mut String, bytes: &[u8], between: &str) {
    for (index, &byte) in bytes.iter().enumerate() {
        if index > 0 {
            line.push_str(between);
        }
        line.extend(hex_digits(byte).map(char::from));
    }
}

pub(crate) fn to_hex(bytes: &[u8], between: &str) -> String {
    let mut text = String::new();
    push_hex(&mut text, bytes, between);
    text
}

/// A name without its capitals and punctuation, in which languages differ.
fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
