//! What is looked for, and the forms in which it may be stored.

use memchr::memmem::Finder;

use crate::author::number::{Class, NumberType};
use crate::bytes::encoding::Encoding;
use crate::bytes::{Endian, text_file};

const ENCODINGS: [&str; 8] =
    ["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "shift_jis", "windows-1252", "euc-jp"];

pub(crate) enum Needle {
    /// With the integer that it is, if it is one.
    Number(f64, Option<i128>),
    Text(String),
    /// Each byte with the mask of its bits that count.
    Hex(Vec<(u8, u8)>),
}

#[derive(Copy, Clone)]
pub(super) enum Form {
    Number(NumberType),
    Text(Encoding),
    Hex,
}

/// A needle in one form.
#[derive(PartialEq)]
pub(super) enum Pattern {
    /// Each byte with the mask of its bits that count.
    Bytes(Vec<(u8, u8)>),
    /// Any number from the first to the second.
    Between(f64, f64),
}

impl Needle {
    /// A number if it is spelt as one, and otherwise a text.
    pub(crate) fn parse(text: &str) -> Needle {
        match (text_file::integer(text), text.parse::<f64>()) {
            (Some(integer), _) => Needle::Number(integer as f64, Some(integer)),
            (_, Ok(number)) if number.is_finite() => {
                Needle::Number(number, (number.fract() == 0.0).then_some(number as i128))
            }
            _ => Needle::Text(text.to_owned()),
        }
    }

    /// Pairs of hex digits, with `?` for any digit: `DE AD ?? E?`.
    pub(crate) fn hex(text: &str) -> Result<Needle, String> {
        let digit = |symbol: char| match symbol.to_digit(16) {
            Some(digit) => Ok((digit as u8, 0xF)),
            None if symbol == '?' => Ok((0, 0)),
            None => Err(format!("`{symbol}` is neither a hex digit nor `?`")),
        };
        let mut bytes = Vec::new();
        for word in text.split([' ', ',', ':']) {
            let digits = word.trim_start_matches("0x").chars().map(digit).collect::<Result<Vec<_>, _>>()?;
            if digits.len() % 2 == 1 {
                return Err(format!("`{word}` has an odd number of digits, and a byte takes two"));
            }
            bytes.extend(digits.chunks(2).map(|pair| (pair[0].0 << 4 | pair[1].0, pair[0].1 << 4 | pair[1].1)));
        }
        let has_digit = bytes.iter().any(|&(_, mask)| mask != 0);
        has_digit.then_some(Needle::Hex(bytes)).ok_or_else(|| format!("`{text}` has no hex digit"))
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Needle::Number(..))
    }

    /// None where the form cannot hold it.
    pub(super) fn pattern(&self, form: Form, tolerance: f64) -> Option<Pattern> {
        let exactly = |bytes: Vec<u8>| Pattern::Bytes(bytes.into_iter().map(|byte| (byte, 0xFF)).collect());
        match (self, form) {
            (&Needle::Number(number, _), Form::Number(_)) if tolerance > 0.0 => {
                Some(Pattern::Between(number - tolerance, number + tolerance))
            }
            (&Needle::Number(number, integer), Form::Number(ty)) if ty.class == Class::Float => {
                let (bits, rounding) = (ty.nearest(number), if integer.is_some() { 1e-7 } else { 1e-3 });
                ((ty.float(bits) - number).abs() <= number.abs() * rounding).then(|| exactly(ty.bytes(bits)))
            }
            (&Needle::Number(_, Some(integer)), Form::Number(ty)) => {
                let bytes = ty.bytes(integer as u64);
                (ty.integer(ty.bits(&bytes)) == integer).then(|| exactly(bytes))
            }
            (Needle::Text(text), Form::Text(encoding)) => encoding.encode(text).map(exactly),
            (Needle::Hex(bytes), Form::Hex) => Some(Pattern::Bytes(bytes.clone())),
            _ => None,
        }
    }
}

/// The forms to try, the widest numbers first. Integers are signed only where one of the needles may be negative.
pub(super) fn forms(needles: &[Needle], tolerance: f64) -> Vec<Form> {
    let is_negative = |needle: &Needle| matches!(needle, Needle::Number(number, _) if number - tolerance < 0.0);
    let integer = if needles.iter().any(is_negative) { Class::Signed } else { Class::Unsigned };
    let sizes = [8, 4, 3, 2, 1].into_iter().flat_map(|size| [(integer, size), (Class::Float, size)]);
    let sizes = sizes.filter(|&(class, size)| class != Class::Float || size % 2 == 0);
    let types =
        sizes.flat_map(|(class, size)| [Endian::Little, Endian::Big].map(|order| NumberType { class, size, order }));
    let numbers = types.filter(|ty| ty.size > 1 || ty.order == Endian::Little).map(Form::Number);
    numbers.chain(ENCODINGS.into_iter().filter_map(Encoding::named).map(Form::Text)).chain([Form::Hex]).collect()
}

impl Pattern {
    pub(super) fn size(&self, form: Form) -> usize {
        match (self, form) {
            (Pattern::Bytes(bytes), _) => bytes.len(),
            (_, Form::Number(ty)) => ty.size,
            _ => 0,
        }
    }

    #[inline]
    pub(super) fn is_at(&self, form: Form, data: &[u8], offset: usize) -> bool {
        data.get(offset..offset + self.size(form)).is_some_and(|found| match (self, form) {
            (Pattern::Bytes(bytes), _) => bytes.iter().zip(found).all(|((byte, mask), found)| found & mask == *byte),
            (&Pattern::Between(low, high), Form::Number(ty)) => (low..=high).contains(&ty.float(ty.bits(found))),
            _ => false,
        })
    }

    /// Every offset that it is at, overlapping ones too. The search is for its longest run of whole bytes.
    pub(super) fn offsets<'a>(&'a self, form: Form, data: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        let bytes = if let Pattern::Bytes(bytes) = self { &bytes[..] } else { &[] };
        let whole = |start: usize| bytes[start..].iter().take_while(|(_, mask)| *mask == 0xFF).map(|(byte, _)| *byte);
        let skipped = (0..bytes.len()).max_by_key(|&start| whole(start).count()).unwrap_or(0);
        let (finder, mut from) = (Finder::new(&Vec::from_iter(whole(skipped))).into_owned(), 0);
        let candidates = std::iter::from_fn(move || {
            let rest = data.get(from + skipped..)?;
            let offset = from + if finder.needle().is_empty() { 0 } else { finder.find(rest)? };
            from = offset + 1;
            Some(offset)
        });
        candidates.filter(move |&offset| self.is_at(form, data, offset))
    }
}
