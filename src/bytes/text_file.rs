//! Text as people write it: a file's bytes, whichever editor saved it, and the spellings of an integer.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Reads UTF-8, UTF-16 or Windows-1252, drops a BOM and ends every line with LF.
///
/// The error says why the bytes are not text.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, String> {
    borrow(bytes).map(Cow::into_owned)
}

/// Like [`decode`], with no copy where the bytes are that text already.
pub(crate) fn borrow(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(&bytes[bom..])
        .ok_or_else(|| format!("it starts as {} but does not go on so", encoding.name()))?;
    let is_plain = |block: &[u8]| block.iter().fold(true, |all, &byte| all & (byte >= b' ' || byte == b'\n'));
    if encoding == UTF_8 && text.as_bytes().chunks(4096).all(is_plain) {
        return Ok(text);
    }
    // The bytes that Windows-1252 leaves unassigned come out as control characters too.
    let is_binary = |c: char| c.is_control() && !matches!(c, '\t'..='\r') && (c < ' ' || encoding == WINDOWS_1252);
    if let Some((at, control)) = text.char_indices().find(|&(_, c)| is_binary(c)) {
        let line = text[..at].matches('\n').count() + 1;
        return Err(format!("line {line} holds the control character {:#x}", u32::from(control)));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").into())
}

/// A warning for a file that [`decode`] reads as Windows-1252, since one stray byte in UTF-8 has that effect too.
pub(crate) fn legacy_warning(name: &str, bytes: &[u8]) -> Option<String> {
    std::str::from_utf8(bytes).err()?;
    let start = bytes.utf8_chunks().next()?;
    let byte =
        start.invalid().first().filter(|_| Encoding::for_bom(bytes).is_none() && guess(bytes) == WINDOWS_1252)?;
    let line = start.valid().replace("\r\n", "\n").matches(['\n', '\r']).count() + 1;
    Some(format!(
        "{name}: line {line} holds the byte {byte:#X}, which is not UTF-8, so all of it is read as Windows-1252"
    ))
}

/// Without a BOM, UTF-16 shows by the zeros in its mostly ASCII start.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let units = || bytes.chunks_exact(2).take(64);
    let mostly_zero = |half: usize| units().filter(|unit| unit[half] == 0).count() * 2 > units().count();
    if bytes.len().is_multiple_of(2) && mostly_zero(1) {
        UTF_16LE
    } else if bytes.len().is_multiple_of(2) && mostly_zero(0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

/// The value of an integer in any of its spellings, which YAML, expressions, options and name lists share.
pub(crate) fn integer(text: &str) -> Option<i128> {
    match magnitude(text)? {
        (true, magnitude) => 0i128.checked_sub_unsigned(magnitude),
        (false, magnitude) => magnitude.try_into().ok(),
    }
}

/// Whether an [`integer`] has a minus sign, and its magnitude.
pub(crate) fn magnitude(text: &str) -> Option<(bool, u128)> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0'..=b'9', ..] => (10, unsigned),
        _ => return None,
    };
    if digits.contains(['-', '+']) {
        return None;
    }
    Some((text.starts_with('-'), u128::from_str_radix(&digits.replace('_', ""), radix).ok()?))
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn reads_what_editors_save() {
        let units = || "größe: 1\r\n".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let marked = [&[0xFF, 0xFE], &little[..]].concat();
        for bytes in [&little[..], &big, &marked, "\u{FEFF}größe: 1\n".as_bytes(), b"gr\xF6\xDFe: 1\r\n"] {
            assert_eq!(decode(bytes).unwrap(), "größe: 1\n");
        }
    }

    #[test]
    fn refuses_binary_data() {
        assert_eq!(decode(b"\x89PNG\r\n\x1A\n").unwrap_err(), "line 2 holds the control character 0x1a");
        assert_eq!(decode(b"\x80\x81").unwrap_err(), "line 1 holds the control character 0x81");
    }
}
