//! Text and hex digits, which a spreadsheet rewrites where it takes them for a number, a date or a formula.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::number::{AS_TEXT, DIGITS_KEPT, Numeral, digits_shown, round};
use crate::edit::refusal::{Refusal, Result};
use crate::value::table::{push_text, starts_like_a_formula};
use crate::value::text::needs_escape;

/// Excel and LibreOffice cut a longer text short.
const LONGEST_CELLS: [usize; 2] = [32_767, 65_535];
/// How it shows a number that was written with an exponent: `1.23E+08`.
const DIGITS_WITH_EXPONENT: usize = 3;

const TRUTHS: [[&str; 2]; 8] = [
    ["FALSE", "TRUE"],
    ["FALSCH", "WAHR"],
    ["FAUX", "VRAI"],
    ["FALSO", "VERDADERO"],
    ["FALSO", "VERDADEIRO"],
    ["FALSO", "VERO"],
    ["ONWAAR", "WAAR"],
    ["ЛОЖЬ", "ИСТИНА"],
];
const FORMULA_ERRORS: [&str; 9] =
    ["#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#N/A", "#WERT!", "#NOM?", "#BEZUG!"];
const MONTHS: &str = "jan feb mar mär mrz apr may mai jun jul aug sep oct okt nov dec dez";
/// With `9` for digits and `a` for a month.
const DATE_PATTERNS: [&str; 13] =
    ["9-9", "9/9", "9-9-9", "9/9/9", "9.9.9", "9-a", "9-a-9", "9. a", "a-9", "a 9", "a9", "9:9", "9:9:9"];

fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// A boolean in the words of a spreadsheet.
pub(super) fn truth(cell: &str) -> Option<bool> {
    let word = (cell.len() < 16).then(|| cell.trim().to_uppercase())?;
    TRUTHS.iter().find_map(|pair| pair.iter().position(|known| *known == word)).map(|index| index == 1)
}

fn is_formula_error(cell: &str) -> bool {
    FORMULA_ERRORS.contains(&cell) || (cell.len() == 7 && cell.starts_with("Err:5"))
}

/// The pattern of a text that a spreadsheet takes for a date or a time, or saves one as.
pub(super) fn date_pattern(cell: &str) -> Option<&'static str> {
    if cell.len() > 20 || !cell.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let cell = cell.trim_end_matches(" AM").trim_end_matches(" PM");
    let month = String::from_iter(cell.chars().filter(|c| c.is_alphabetic()).take(3)).to_lowercase();
    let mut pattern = Vec::from_iter(cell.chars().map(|c| {
        if c.is_ascii_digit() {
            '9'
        } else if c.is_alphabetic() {
            'a'
        } else {
            c
        }
    }));
    pattern.dedup();
    let is_date = month.is_empty() || MONTHS.split(' ').any(|known| known == month);
    DATE_PATTERNS.into_iter().find(|known| is_date && known.chars().eq(pattern.iter().copied()))
}

/// What a spreadsheet takes a text for.
#[derive(PartialEq, Eq, Hash)]
enum Reading {
    Number(u64),
    Truth(bool),
}

impl Reading {
    fn of(cell: &str) -> Option<Reading> {
        let numeral = Numeral::parse(cell).filter(|numeral| numeral.unit.is_empty());
        let number =
            numeral.and_then(|numeral| numeral.plain().parse::<f64>().ok()).filter(|number| number.is_finite());
        number.map(|number| Reading::Number(number.to_bits())).or_else(|| truth(cell).map(Reading::Truth))
    }
}

/// What the texts in one column of the original are like.
#[derive(Default)]
pub(super) struct Texts {
    pub(super) is_seen: bool,
    /// The cells that are not simply their text, or that might be mistaken, each with its text.
    odd: FxHashMap<String, String>,
    /// What a spreadsheet makes of a text, with that text.
    readings: FxHashMap<Reading, String>,
    /// How many characters the longest has, as a spreadsheet counts them.
    longest: usize,
    date_patterns: FxHashSet<&'static str>,
    has_escapes: bool,
    /// How many digits each has, if all are bytes of one fixed size.
    width: Option<usize>,
}

impl Texts {
    pub(super) fn learn(&mut self, text: &str) {
        (self.is_seen, self.width, self.longest) = (true, None, self.longest.max(length(text)));
        let has_escapes = text.contains(|c| needs_escape(c) && !matches!(c, '\n' | '\t'));
        let (reading, date) = (Reading::of(text), date_pattern(text));
        let is_odd = has_escapes || reading.is_some() || date.is_some() || text.starts_with(['\'', '[', '{']);
        if !(is_odd || is_formula_error(text) || text == "null") {
            return;
        }
        let mut cell = String::new();
        push_text(&mut cell, text);
        self.has_escapes |= has_escapes;
        self.date_patterns.extend(date);
        let readings = match reading.filter(|_| !starts_like_a_formula(text)) {
            Some(Reading::Number(bits)) => {
                let number = f64::from_bits(bits);
                let with_exponent = text.contains(['e', 'E']).then_some(DIGITS_WITH_EXPONENT);
                let digits = [DIGITS_KEPT, digits_shown(number)].into_iter().chain(with_exponent);
                digits.map(|digits| Reading::Number(round(number, digits).to_bits())).collect()
            }
            other => Vec::from_iter(other),
        };
        self.readings.extend(readings.into_iter().map(|reading| (reading, text.to_owned())));
        self.odd.insert(cell, text.to_owned());
    }

    pub(super) fn learn_hex(&mut self, digits: &str, has_fixed_size: bool) {
        let is_alike = has_fixed_size && (!self.is_seen || self.width == Some(digits.len()));
        self.learn(digits);
        self.width = is_alike.then_some(digits.len());
    }

    /// Whether the original prints just this, where that could be taken for something else.
    pub(super) fn has(&self, cell: &str) -> bool {
        self.odd.contains_key(cell)
    }

    /// The text that a cell stands for.
    pub(super) fn read<'t>(&'t self, cell: &'t str) -> Result<Cow<'t, str>> {
        if let Some(text) = self.odd.get(cell) {
            return Ok(text.into());
        }
        let is_guarded = |rest: &&str| {
            rest.is_empty()
                || starts_like_a_formula(rest)
                || Reading::of(rest).is_some()
                || date_pattern(rest).is_some()
        };
        let text = match cell.strip_prefix('\'').filter(is_guarded) {
            Some(rest) => rest,
            None => match self.with_its_zeros(cell) {
                Some(digits) => digits,
                None => self.check(cell).map(|()| cell)?,
            },
        };
        Ok(if self.has_escapes { unescaped(text).into() } else { text.into() })
    }

    /// Bytes of a fixed size whose digits were taken for a number.
    fn with_its_zeros(&self, cell: &str) -> Option<&str> {
        let is_number = (1..=DIGITS_KEPT).contains(&cell.len()) && cell.bytes().all(|byte| byte.is_ascii_digit());
        let zeros = self.width.filter(|_| is_number)?.checked_sub(cell.len())?;
        self.odd.get(&("0".repeat(zeros) + cell)).map(String::as_str)
    }

    fn check(&self, cell: &str) -> Result<()> {
        if let Some(most) = LONGEST_CELLS.into_iter().find(|&most| self.longest > most && length(cell) == most) {
            let refusal = Refusal::new(format!("a spreadsheet has cut this cell short, at {most} characters"));
            return Err(refusal.with_help("leave the column out"));
        }
        let cause = match Reading::of(cell).and_then(|reading| self.readings.get(&reading)) {
            _ if is_formula_error(cell) => {
                let refusal = Refusal::new(format!("`{cell}` is what a spreadsheet gives for a formula that fails"));
                return Err(refusal.with_help(format!("it takes `-Infinity` for a formula too; {AS_TEXT}")));
            }
            // Bytes that are all there have been edited, and not rewritten.
            Some(_)
                if self.width == Some(cell.len())
                    && cell.bytes().all(|byte| byte.is_ascii_hexdigit())
                    && !cell.ends_with('0') =>
            {
                return Ok(());
            }
            Some(text) => format!("`{cell}` is what a spreadsheet makes of the original's `{text}`"),
            None if !self.date_patterns.is_empty()
                && date_pattern(cell).is_some_and(|new| !self.date_patterns.contains(new)) =>
            {
                format!("`{cell}` looks like a text that a spreadsheet has taken for a date")
            }
            None => return Ok(()),
        };
        Err(Refusal::new(cause).with_help(format!("{AS_TEXT}; if it is meant, write `'{cell}`")))
    }
}

/// Undoes the `\r`, `\x1b` and `\u202e` that stand for characters which a terminal would act on.
fn unescaped(cell: &str) -> String {
    let mut pieces = cell.split('\\');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let coded = |end: usize| Some((char::from_u32(u32::from_str_radix(piece.get(1..end)?, 16).ok()?)?, end));
        let escape = match piece.as_bytes().first() {
            Some(b'r') => Some(('\r', 1)),
            Some(b'x') => coded(3),
            Some(b'u') => coded(5),
            _ => None,
        };
        let (first, used) = escape.filter(|&(c, _)| needs_escape(c)).unwrap_or(('\\', 0));
        text.push(first);
        text.push_str(&piece[used..]);
    }
    text
}
