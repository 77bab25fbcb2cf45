//! Numbers as spreadsheets save them: with a decimal comma, in groups of thousands, and rounded.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::edit::refusal::{Refusal, Result};
use crate::edit::tree::Tree;
use crate::value::Kind;

/// A spreadsheet keeps so many digits of a number.
pub(super) const DIGITS_KEPT: usize = 15;
/// From here on, Excel shows and saves a number with an exponent and six digits.
const FIRST_SHORTENED: f64 = 1e11;
/// A number that is opened with an exponent gets the format `0.00E+00`, and is saved with so many digits.
const SCIENTIFIC_DIGITS: usize = 3;
/// Between thousands, besides the point and the comma.
const SPACES: [char; 5] = [' ', '\u{A0}', '\u{202F}', '\'', '’'];

pub(super) const AS_TEXT: &str = "open the table with that column as text, or leave the column out";

pub(super) fn round(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// How many digits Excel's General format has room for, in its 11 characters.
pub(super) fn digits_shown(number: f64) -> usize {
    match number.abs().log10().floor() as i32 {
        power @ -4..=-1 => (10 + power) as usize,
        0..=9 => 10,
        10 => 11,
        _ => 6,
    }
}

/// The decimal number that an `f32` is printed as.
fn as_printed(number: f32) -> f64 {
    zmij::Buffer::new().format(number).parse().unwrap_or(number.into())
}

fn has_exponent(number: impl zmij::Float) -> bool {
    zmij::Buffer::new().format(number).contains('e')
}

/// A float as Excel saves it. Most have so few digits that they stay as they are.
pub(in crate::edit) fn as_saved(number: f32) -> f32 {
    if number == 0.0 || !number.is_finite() || (0.1..FIRST_SHORTENED).contains(&number.abs().into()) {
        return number;
    }
    let printed = as_printed(number);
    round(printed, if has_exponent(number) { SCIENTIFIC_DIGITS } else { digits_shown(printed) }) as f32
}

/// Whether a cell is what a spreadsheet makes of a float that nobody has edited: it rounds, and it has no `-0.0`.
pub(in crate::edit) fn is_rounded(kind: &Kind, cell: Tree) -> bool {
    let Some(asked) = cell.is_table().then(|| cell.as_f64()).flatten() else { return false };
    let (number, is_scientific) = match *kind {
        Kind::F32(number) => (as_printed(number), has_exponent(number)),
        Kind::F64(number) => (number, has_exponent(number)),
        _ => return false,
    };
    if number == 0.0 || !number.is_finite() {
        return number == 0.0 && cell.as_int() == Some(0);
    }
    // Either way of rounding a last 5 will do.
    let is_rounded_to = |digits: usize| {
        let unit = 10f64.powi(number.abs().log10().floor() as i32 + 1 - digits as i32);
        (asked - number).abs() <= 0.5 * unit + 2.0 * f64::EPSILON * number.abs() && round(asked, digits) == asked
    };
    is_rounded_to(DIGITS_KEPT)
        || is_rounded_to(digits_shown(number))
        || (is_scientific && is_rounded_to(SCIENTIFIC_DIGITS))
}

#[derive(Copy, Clone, PartialEq)]
enum Marks {
    /// There is no point and no comma.
    None,
    Decimal(char),
    /// It stands between thousands, and there is no fraction.
    Thousands(char),
    /// As in `1,234`.
    Either(char),
}

/// A decimal number in any country's spelling.
pub(super) struct Numeral<'t> {
    sign: &'t str,
    digits: &'t str,
    marks: Marks,
    /// With its `E`.
    exponent: &'t str,
    /// What follows, as in `90,5°`.
    pub(super) unit: &'t str,
}

impl<'t> Numeral<'t> {
    pub(super) fn parse(text: &'t str) -> Option<Numeral<'t>> {
        let text = text.trim();
        let (sign, text) = match text.strip_prefix(['-', '−']) {
            Some(rest) => ("-", rest),
            None => ("", text.strip_prefix('+').unwrap_or(text)),
        };
        let is_part = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',') || SPACES.contains(&c);
        let digits = text[..text.find(|c| !is_part(c)).unwrap_or(text.len())].trim_end_matches(SPACES);
        let rest = &text[digits.len()..];
        let power = rest.strip_prefix(['e', 'E']).map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
        let has_exponent = power.is_some_and(|power| !power.is_empty() && is_digits(power));
        let (exponent, unit) = if has_exponent { (rest, "") } else { ("", rest) };
        let marks = match marks_of(digits)? {
            Marks::Either(mark) if has_exponent => Marks::Decimal(mark),
            marks => marks,
        };
        Some(Numeral { sign, digits, marks, exponent, unit })
    }

    pub(super) fn is_one(text: &str) -> bool {
        Numeral::parse(text).is_some_and(|numeral| numeral.unit.is_empty())
    }

    /// The decimal mark that it bears witness to.
    pub(super) fn evidence(&self) -> Option<char> {
        match self.marks {
            Marks::Decimal(mark) => Some(mark),
            Marks::Thousands(mark) => Some(if mark == '.' { ',' } else { '.' }),
            Marks::None | Marks::Either(_) => None,
        }
    }

    /// As JSON spells it, if a mark that could be either is decimal.
    pub(super) fn plain(&self) -> String {
        match self.marks {
            Marks::Decimal(mark) | Marks::Either(mark) => self.spelt(Some(mark)),
            Marks::None | Marks::Thousands(_) => self.spelt(None),
        }
    }

    fn spelt(&self, decimal: Option<char>) -> String {
        let keep = |c: char| if Some(c) == decimal { Some('.') } else { Some(c).filter(char::is_ascii_digit) };
        let zero = if self.digits.starts_with(['.', ',']) { "0" } else { "" };
        self.sign
            .chars()
            .chain(zero.chars())
            .chain(self.digits.chars().filter_map(keep))
            .chain(self.exponent.chars())
            .collect()
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether digits stand in groups of three, with one kind of mark between them.
fn is_grouped(text: &str) -> bool {
    let Some(mark) = text.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let is_group = |(index, group): (usize, &str)| {
        is_digits(group)
            && if index == 0 { (1..=3).contains(&group.len()) && !group.starts_with('0') } else { group.len() == 3 }
    };
    text.split(mark).enumerate().all(is_group)
}

fn marks_of(digits: &str) -> Option<Marks> {
    if !digits.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let Some(at) = digits.rfind(['.', ',']) else {
        return (is_digits(digits) || is_grouped(digits)).then_some(Marks::None);
    };
    let (whole, mark, fraction) = (&digits[..at], char::from(digits.as_bytes()[at]), &digits[at + 1..]);
    match (is_grouped(digits), whole.contains(mark)) {
        (true, true) => Some(Marks::Thousands(mark)),
        (true, false) => Some(Marks::Either(mark)),
        (false, false) if is_digits(fraction) && (is_digits(whole) || is_grouped(whole)) => Some(Marks::Decimal(mark)),
        (false, _) => None,
    }
}

/// What the numbers in one column of the original are like.
#[derive(Default)]
pub(super) struct Numbers {
    pub(super) has_integers: bool,
    pub(super) has_floats: bool,
    /// The magnitudes of the integers that a spreadsheet may shorten.
    long: BTreeSet<u128>,
    /// The digits of each float whose point a spreadsheet may take for a mark between thousands.
    pointless: FxHashSet<u128>,
    /// The floats that are whole, and might be mistaken for those.
    whole: FxHashSet<u128>,
}

impl Numbers {
    pub(super) fn learn(&mut self, kind: &Kind) {
        let mut buffer = zmij::Buffer::new();
        let float = match *kind {
            Kind::F32(number) => buffer.format(number),
            Kind::F64(number) => buffer.format(number),
            Kind::Int(value) | Kind::Enum { value, .. } | Kind::Flags { value, .. } => {
                return self.learn_integer(value.unsigned_abs());
            }
            Kind::BigInt(ref digits) => return self.learn_integer(digits.trim_start_matches('-').parse().unwrap_or(0)),
            _ => return,
        };
        self.has_floats = true;
        match float.trim_start_matches('-').split_once('.') {
            Some((whole @ "0", _)) | Some((whole, "0")) => self.whole.extend(whole.parse::<u128>().ok()),
            Some((whole, fraction)) if fraction.len() >= 3 => {
                self.pointless.extend([whole, fraction].concat().parse::<u128>().ok())
            }
            _ => {}
        }
    }

    fn learn_integer(&mut self, magnitude: u128) {
        self.has_integers = true;
        self.long.extend((magnitude as f64 >= FIRST_SHORTENED).then_some(magnitude));
    }

    /// A cell's number as JSON spells it. `decimal` gives the table's decimal mark, if it has one.
    pub(super) fn read(&self, numeral: &Numeral, decimal: impl FnOnce() -> Option<char>) -> Result<String> {
        let joined = || numeral.spelt(None).trim_start_matches('-').parse::<u128>().ok();
        let is_pointless =
            || joined().is_some_and(|digits| self.pointless.contains(&digits) && !self.whole.contains(&digits));
        let written = || [numeral.sign, numeral.digits, numeral.exponent].concat();
        let plain = match numeral.marks {
            Marks::Either(_) if is_pointless() => numeral.plain(),
            Marks::Either(mark) => match decimal() {
                Some(decimal) if decimal == mark => numeral.plain(),
                Some(_) if self.has_integers && !self.has_floats && numeral.unit.is_empty() => numeral.spelt(None),
                _ => {
                    let refusal =
                        Refusal::new(format!("cannot tell whether `{}` has decimals or thousands", written()));
                    return Err(refusal.with_help(format!("write {}0 or {}", written(), numeral.spelt(None))));
                }
            },
            Marks::None | Marks::Thousands(_) if is_pointless() => {
                let message = format!("`{}` is a number of the original that has lost its decimal point", written());
                let help = "a spreadsheet that expects decimal commas does that, so open the table as English; \
                    if the number is meant, write it with a decimal";
                return Err(Refusal::new(message).with_help(help));
            }
            _ => numeral.plain(),
        };
        if self.is_shortened(numeral, &plain) {
            let refusal = Refusal::new(format!("`{}` is an integer that a spreadsheet has rounded", written()));
            return Err(refusal.with_help(format!("{AS_TEXT}; if the number is meant, write it in hex")));
        }
        Ok(plain)
    }

    /// Whether an integer has lost its last digits, to an exponent or to zeros.
    fn is_shortened(&self, numeral: &Numeral, plain: &str) -> bool {
        /// With more digits than this before its zeros, a number is not one that somebody has made round.
        const MOST_IN_ROUND_NUMBERS: usize = 11;
        let digits = plain.trim_start_matches('-');
        let Some(size) = digits.parse::<f64>().ok().filter(|&size| size >= FIRST_SHORTENED) else { return false };
        let is_near = |exact: u128, reach: u128| {
            self.long.range(exact.saturating_sub(reach)..=exact.saturating_add(reach)).next().is_some()
        };
        if !numeral.exponent.is_empty() {
            return !self.has_floats || is_near(size as u128, (size * 1e-5) as u128);
        }
        let whole = digits.split('.').next().unwrap_or_default().trim_start_matches('0');
        let (Some(lost @ 1..), Ok(exact)) = (whole.len().checked_sub(DIGITS_KEPT), whole.parse::<u128>()) else {
            return false;
        };
        let significant = whole.trim_end_matches('0').len();
        let is_new_and_rounded = lost >= 3 && significant > MOST_IN_ROUND_NUMBERS && !self.has_floats;
        significant <= DIGITS_KEPT
            && !self.long.contains(&exact)
            && (is_new_and_rounded || is_near(exact, 10u128.pow(lost as u32)))
    }
}
