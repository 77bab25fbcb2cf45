//! Values as text: in f-strings, beside values in the tree, and in messages.

use super::{Datum, Evaluated};
use crate::bytes::encoding::{hex_digits, to_hex};
use crate::interp::arena::Site;
use crate::interp::{Machine, Node, Val, number};
use crate::ir::{FormatSpec, Piece};

/// How much of a text, of bytes or of a list a message quotes.
const QUOTED_CHARACTERS: usize = 60;
const QUOTED_ITEMS: usize = 16;
/// In bytes.
const LONGEST_NOTE: usize = 4096;

impl Machine<'_, '_> {
    /// A value as an f-string gives it, for a note or a message. A very long one is cut short.
    pub(crate) fn display(&self, datum: &Datum) -> String {
        let mut text = String::new();
        self.push_display(datum, &mut text, LONGEST_NOTE);
        if let Some((end, _)) = text.char_indices().find(|&(at, _)| at >= LONGEST_NOTE) {
            text.replace_range(end.., "…");
        }
        text
    }

    /// A value as an f-string gives it, all of it, within the limits.
    pub(crate) fn display_whole(&mut self, datum: &Datum, site: &Site) -> Evaluated<String> {
        let mut text = String::new();
        self.push_display(datum, &mut text, self.room());
        self.afford(text.len(), site)?;
        Ok(text)
    }

    /// Stops soon after `text` is longer than `most`: a short list can hold the same long value many times.
    fn push_display(&self, datum: &Datum, text: &mut String, most: usize) {
        match (datum, self.bytes_in(datum)) {
            (_, Some(bytes)) => {
                let digits = |&byte: &u8| hex_digits(byte).map(char::from);
                text.extend(bytes.iter().take(most.saturating_sub(text.len()) / 2 + 1).flat_map(digits));
            }
            (Datum::Node(Node { val: Val::Owned(id), .. }), _) => self.push_display(&self.arena[*id], text, most),
            (Datum::List(items), _) => {
                text.push('[');
                for (index, item) in items.iter().enumerate() {
                    if text.len() > most {
                        return;
                    }
                    text.push_str(if index == 0 { "" } else { ", " });
                    self.push_display(item, text, most);
                }
                text.push(']');
            }
            (Datum::Text(own), _) => text.push_str(own),
            _ => text.push_str(&self.display_single(datum)),
        }
    }

    fn display_single(&self, datum: &Datum) -> String {
        match datum {
            Datum::Node(Node { val: Val::F16(bits), .. }) => return float(number::shortest_half(*bits)),
            Datum::Node(Node { val: Val::F32(number), .. }) => return float(*number),
            _ => {}
        }
        match &self.plain(datum.clone()) {
            Datum::Null => "null".into(),
            Datum::Bool(truth) => truth.to_string(),
            Datum::Int(number) => number.to_string(),
            Datum::Float(number) => float(*number),
            Datum::Enum(id, value) if self.program[*id].flags && *value != 0 => {
                let (names, rest) = self.program[*id].split(*value);
                let rest = (rest != 0).then(|| format!("0x{rest:X}"));
                names.into_iter().chain(rest.as_deref()).collect::<Vec<_>>().join(" | ")
            }
            Datum::Enum(id, value) => {
                self.program[*id].name_of(*value).map_or_else(|| value.to_string(), str::to_owned)
            }
            Datum::Text(text) | Datum::BigInt(text) => text.to_string(),
            Datum::Range(from, to) => format!("{from}..{to}"),
            Datum::Map(_) => "a map".into(),
            Datum::Stream(_) => "a stream".into(),
            Datum::Node(Node { val: Val::Struct(frame), .. }) => {
                format!("a `{}`", self.program[self.arena[*frame].id].name)
            }
            Datum::Node(Node { val: Val::Array(array), .. }) => format!("an array of {}", self.arena[*array].length),
            Datum::Node(_) | Datum::Bytes(_) | Datum::List(_) => "a value that was not read".into(),
        }
    }

    /// A plain value as a message gives it: short, with text in quotes.
    pub(crate) fn quote(&self, datum: &Datum) -> String {
        let more = |is_cut: bool| if is_cut { "…" } else { "" };
        if let Some(bytes) = self.bytes_in(datum) {
            let shown = to_hex(&bytes[..bytes.len().min(QUOTED_ITEMS)], " ");
            return format!("[{shown}{}]", more(bytes.len() > QUOTED_ITEMS));
        }
        match datum {
            Datum::Text(text) => {
                let shown: String = text.chars().take(QUOTED_CHARACTERS).collect();
                format!("{shown:?}{}", more(shown.len() < text.len()))
            }
            Datum::Enum(id, value) => match self.program[*id].name_of(*value) {
                Some(name) => format!("{name} ({value})"),
                None => value.to_string(),
            },
            Datum::BigInt(digits) => format!("{digits} (over 64 bits)"),
            Datum::List(items) if items.len() > QUOTED_ITEMS => format!("an array of {}", items.len()),
            other => self.display(other),
        }
    }

    pub(super) fn eval_format(&mut self, pieces: &[Piece], site: &Site) -> Evaluated {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(literal) => text.push_str(literal),
                Piece::Value(value, spec) => {
                    let value = self.eval(value, site)?;
                    text.push_str(&self.formatted(value, *spec, site)?);
                    self.has_room(text.len(), site)?;
                }
            }
        }
        self.make_text(text, site)
    }

    fn formatted(&mut self, value: Datum, spec: FormatSpec, site: &Site) -> Evaluated<String> {
        let plain = self.plain(value.clone());
        let text = match (spec.style, spec.precision) {
            _ if plain.is_null() => return Ok(self.display(&plain)),
            (None, None) => self.display_whole(&value, site)?,
            (None | Some('f'), precision) => {
                let number = plain.float().ok_or_else(|| self.mismatch(site, "a number to format", &plain))?;
                format!("{number:.*}", precision.unwrap_or(6).into())
            }
            (Some(style), _) => {
                let number = self.integer(&plain, site)?;
                let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
                match style {
                    'x' => format!("{sign}{size:x}"),
                    'X' => format!("{sign}{size:X}"),
                    'b' => format!("{sign}{size:b}"),
                    'o' => format!("{sign}{size:o}"),
                    _ => number.to_string(),
                }
            }
        };
        let width = usize::from(spec.width);
        Ok(match text.strip_prefix('-') {
            Some(digits) if spec.zero_padded => format!("-{digits:0>0$}", width.saturating_sub(1)),
            _ if spec.zero_padded => format!("{text:0>width$}"),
            _ if plain.float().is_some() => format!("{text:>width$}"),
            _ => format!("{text:<width$}"),
        })
    }
}

fn float(number: impl zmij::Float + Into<f64> + Copy) -> String {
    match number.into() {
        wide if wide.is_nan() => "NaN".into(),
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ => zmij::Buffer::new().format_finite(number).to_owned(),
    }
}
